"""A player's score over some games, and how far to trust it."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from gametree.tournaments.referee import Played

Z = 1.96  # for 95%


class Score(NamedTuple):
    points: float
    games: int
    low: float  # the 95% interval for `share`
    high: float

    @property
    def share(self) -> float:
        return self.points / self.games

    @property
    def fraction(self) -> str:
        return f"{self.points:.10g}/{self.games}"

    @property
    def interval(self) -> str:
        return f"{100 * self.low:.0f}–{self.high:.0%}"


def score_of(name: str, games: Sequence[Played]) -> Score:
    """Wilson's interval. A pair's games from one opening are not independent, so together they
    are one trial. A trial may score between 0 and 1, which only makes the interval cautious."""
    points = sum(game.points(name) for game in games)
    sizes = Counter((frozenset((g.max, g.min)), repr(g.opening)) for g in games).values()
    trials = len(games) ** 2 / sum(size**2 for size in sizes)  # Kish's, as sizes may differ
    share, pull = points / len(games), Z**2 / trials
    middle = (share + pull / 2) / (1 + pull)
    reach = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Score(points, len(games), max(0, middle - reach), min(1, middle + reach))
