"""Games between players: the limits on a move, the openings, and the scores."""
