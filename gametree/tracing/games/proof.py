"""What the leaves read so far prove about each position, whoever's function read them."""

from collections.abc import Hashable
from contextlib import suppress
from math import inf, isclose
from typing import NamedTuple

from gametree.decimals import average
from gametree.errors import GametreeError
from gametree.games.protocol import CHANCE, MAX, MIN
from gametree.tracing.games.positions import Position
from gametree.tracing.stories import key_of


class Range(NamedTuple):
    """The value is somewhere from `low` to `high`."""

    low: float = -inf
    high: float = inf

    @property
    def exact(self) -> bool:
        return self.low == self.high

    def within(self, other: "Range") -> "Range":
        return Range(max(self.low, other.low), min(self.high, other.high))


class Guarantee(NamedTuple):
    """What a player is already sure of on the current path, and where."""

    value: float
    source: Position | None = None


class Window(NamedTuple):
    """The narrowest window that the leaves read would justify."""

    alpha: Guarantee = Guarantee(-inf)
    beta: Guarantee = Guarantee(inf)

    @property
    def shut(self) -> bool:
        return self.alpha.value >= self.beta.value


class Proof:
    """`score_range` holds every score. With `by_state`, equal states have equal values."""

    def __init__(self, score_range: Range, by_state: bool) -> None:
        self.score_range, self.by_state = score_range, by_state
        self.ranges: dict[Position, Range] = {}
        self.of_states: dict[Hashable, Range] = {}

    def of(self, position: Position) -> Range:
        known = self.ranges.get(position, Range())
        return known.within(self.recalled(position) or known)

    def recalled(self, position: Position) -> Range | None:
        """What a table could hold for its state."""
        return self.of_states.get(key_of(position.state)) if position.generated else None

    def window(self, position: Position, inherited: Window) -> Window:
        (alpha, beta), (low, high) = inherited, self.of(position)
        return Window(
            Guarantee(low, position) if low > alpha.value else alpha,
            Guarantee(high, position) if high < beta.value else beta,
        )

    def score(self, position: Position, score: float) -> None:
        self.ranges[position] = Range(score, score)

    def back_up(self, child: Position) -> None:
        """One move is enough to prove a bound for the player who can choose it."""
        if parent := child.parent:
            low, high = self.of(child)
            gain = {MAX: Range(low=low), MIN: Range(high=high)}.get(parent.place.player, Range())
            self.ranges[parent] = self.ranges.get(parent, Range()).within(gain)

    def settle(self, position: Position) -> Range:
        known = self.of(position)
        if position.children and not known.exact:
            known = self.ranges[position] = known.within(self._from_children(position))
        if self.by_state and known != Range():
            self.of_states[key_of(position.state)] = known
        return known

    def is_unbeatable(self, position: Position) -> bool:
        (low, high), player = self.of(position), position.place.player
        worst, best = self.score_range
        return low >= best if player == MAX else player == MIN and high <= worst

    def _from_children(self, position: Position) -> Range:
        player = position.place.player
        children = [c for c in position.children if c.chance or player != CHANCE]
        lows, highs = zip(*map(self.of, children), strict=True) if children else ((-inf,), (inf,))
        if player == CHANCE:
            with suppress(GametreeError):
                mean = average(lows, [child.chance for child in children])
                return Range(mean, mean) if lows == highs else Range()
            return Range()
        best = max if player == MAX else min
        if self.is_unbeatable(position):
            lows = highs = lows if player == MAX else highs
        return Range(best(lows), best(highs))


def equal(a: float, b: float) -> bool:
    try:
        return isclose(a, b, abs_tol=1e-9)
    except OverflowError:  # a whole number too big for a float
        return a == b
