"""Numbers, variables and boards, as the narration and the pictures write them."""

from fractions import Fraction
from math import inf, isclose
from typing import Any

from gametree.checks import has_board
from gametree.errors import is_number
from gametree.tracing.snapshots import snapshot
from gametree.tracing.wording import decimal


def number(value: Any) -> str:
    if not is_number(value):
        return preview(value)
    if abs(value) == inf:
        text = "∞"
    elif isinstance(value, Fraction | int) or value == int(value) and abs(value) < 1e15:
        text = str(abs(value if isinstance(value, Fraction) else int(value)))
    else:
        text = decimal(float(abs(value)))
    return "−" + text if value < 0 else text


def odds(chance: Any) -> str:
    """Return a probability as text: 0.25 as it is, but a sixth as 1/6."""
    fraction = Fraction(chance).limit_denominator(1000)
    recurring = round(chance, 4) != chance and isclose(fraction, chance, rel_tol=1e-12)
    return str(fraction) if recurring else number(chance)


def preview(value: Any) -> str:
    """Return a short repr. Unlike reprlib's, it takes no longer for a huge set or dict."""
    return snapshot(value).text


def board_text(subject: Any, state: Any) -> str:
    return str(subject.board(state)) if has_board(subject) else preview(state)
