"""Decimals that add up as they do on paper, where 0.1 + 0.7 is 0.8 and not 0.7999999999999999."""

from collections.abc import Sequence
from decimal import Context, Decimal
from functools import lru_cache
from math import isfinite
from typing import Any

from gametree.errors import GametreeError, is_number

ON_PAPER = Context(prec=60)
MOST_DIGITS = 12  # a float with more, such as 1/3 or a square root, was computed and not typed


class ExactFloat(float):
    """A float whose sums are rounded once, from the exact sum of the decimals."""

    __slots__ = ()

    def __add__(self, other: Any) -> Any:
        if (digits := as_decimal(other)) is None:
            return float(self) + other
        return ExactFloat(ON_PAPER.add(Decimal(repr(self)), digits))

    __radd__ = __add__

    def __neg__(self) -> "ExactFloat":
        return ExactFloat(-float(self))

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other


def as_decimal(number: object) -> Decimal | None:
    """Return the decimal that `number` was typed as, if it could have been."""
    if isinstance(number, int | ExactFloat):
        return Decimal(number if isinstance(number, int) else repr(number))
    return _typed(float(number)) if isinstance(number, float) else None


@lru_cache(maxsize=1024)
def _typed(number: float) -> Decimal | None:
    digits = f"{number:.{MOST_DIGITS}g}"
    return Decimal(digits) if isfinite(number) and float(digits) == number else None


def exact(number: float) -> float:
    """Return `number`, made to add up exactly if it has a few decimal places."""
    has_places = isinstance(number, float) and not number.is_integer()
    return ExactFloat(number) if has_places and as_decimal(number) else number


def plain(number: float) -> float:
    return float(number) if type(number) is ExactFloat else number


def average(values: Sequence[float], chances: Sequence[float]) -> float:
    """Return the weighted mean. An outcome that cannot happen is ignored, even if infinite."""
    outcomes = [(chance, value) for chance, value in zip(chances, values, strict=True) if chance]
    # Only a Tree's `probability` asks for this. Which question a seed gives hangs on float sums.
    mean = _on_paper(outcomes) if ExactFloat in map(type, chances) else None
    if mean is None:
        mean = sum(chance * value for chance, value in outcomes)
    if not is_number(mean):
        raise GametreeError(
            "A chance node has both ∞ and −∞ among its outcomes, so it has no average. "
            "Use finite utilities in a game with chance."
        )
    return mean


def _on_paper(outcomes: list[tuple[float, float]]) -> float | None:
    """Return the average with no error from rounding, if the numbers are all decimals."""
    mean = Decimal(0)
    for chance, value in outcomes:
        weight, worth = as_decimal(chance), as_decimal(value)
        if weight is None or worth is None:
            return None
        mean = ON_PAPER.fma(weight, worth, mean)
    return float(mean)
