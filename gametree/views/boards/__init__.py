"""How each game is drawn and played: classes in built_in.py, and a row in positions.py."""
