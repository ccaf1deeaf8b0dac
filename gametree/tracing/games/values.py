"""The value that a function returned for each node, and the window that it held there.

It also holds the test of a value, `could_be_right`, which the judge and the narrator share.
"""

from collections.abc import Callable
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from gametree.errors import is_number
from gametree.games.protocol import CHANCE, MIN
from gametree.tracing.games.proof import Proof, equal
from gametree.tracing.games.reader import GameNode, GameSearch

STANDS_FOR_INFINITY = 99  # as in `alpha = -1000`, if no score is that far out


def _mover_sign(node: GameNode) -> int:
    """Return 1 for MAX and -1 for MIN. At a leaf, it is the turn of whoever did not move there."""
    if node.player or not node.parent:
        return -1 if node.player == MIN else 1
    return -_mover_sign(node.parent)


def _root_sign(node: GameNode) -> int:
    return _mover_sign(node.path()[0])


# From whose side a function may count, each with the sign that brings a value to MAX's side.
MAXS_SIDE = "MAX's side"
SIDES: dict[str, Callable[[GameNode], int]] = {
    MAXS_SIDE: lambda node: 1,
    "the side of the player to move": _mover_sign,
    "the side of the player who has just moved": lambda node: _mover_sign(node.parent or node),
    "the side of the player at the root": _root_sign,
}


class ValueStyle(NamedTuple):
    """How a function writes its values."""

    side: str
    slot: Any  # where the value is, in a result that is more than a number


class HeldWindow(NamedTuple):
    """A window, under the function's own names."""

    names: tuple[str, str]
    low: float
    high: float


class Values:
    """Reads a function's values. Functions differ in whose side they count from, and in where they
    put the value in what they return. `style` says how this one does both."""

    def __init__(self, search: GameSearch, proof: Proof) -> None:
        self.search, self.lines = search, search.run.lines
        self.scores = set(proof.scores)
        self.lowest, self.highest = min(self.scores, default=0), max(self.scores, default=0)
        self.returning = [v for v in search.nodes if v.parent and v.calls and v.calls[0].returns]
        self.has_cuts = any(node.skipped for node in search.nodes)
        slots = dict.fromkeys([0, *(slot for v in self.returning for slot in v.calls[0].numbers)])
        styles = [ValueStyle(side, slot) for side in SIDES for slot in list(slots)[:4]]
        self.style = max(styles, key=self._support)

    def returned(self, node: GameNode, style: ValueStyle | None = None) -> float | None:
        """Return the number itself, from whichever side the function counts."""
        if not node.parent:
            return decision(self.search.run.result)[0]
        numbers = node.calls[0].numbers if node.calls else {}
        return numbers.get(None, numbers.get((style or self.style).slot))

    def signs(self, node: GameNode, style: ValueStyle | None = None) -> tuple[int, ...]:
        """Return what brings its value to MAX's side. Next to a chance node, either sign may."""
        side = (style or self.style).side
        if side == MAXS_SIDE or not node.parent:
            return (1,)
        return (1, -1) if CHANCE in (node.player, node.parent.player) else (SIDES[side](node),)

    def could_be_right(
        self, node: GameNode, style: ValueStyle | None = None, trusting: bool = False
    ) -> bool:
        """Return whether a correct search could have returned this. If `trusting`, the function's
        own window is taken to be sound, as a null window is."""
        value = self.returned(node, style)
        return value is not None and any(
            self._allows(node, sign * value, sign, trusting) for sign in self.signs(node, style)
        )

    def window_at(self, at: int) -> HeldWindow | None:
        """Return the window in the variables of that Line."""
        if not self.window_names:
            return None
        values = {v.name: v.value for v in self.lines[min(at, len(self.lines) - 1)].variables}
        for names in self.window_names:
            if all(is_number(values.get(name)) for name in names):
                return HeldWindow(names, values[names[0]], values[names[1]])
        return None

    def window_given(self, node: GameNode) -> HeldWindow | None:
        return next(filter(None, (self.window_at(call.start) for call in node.calls)), None)

    @cached_property
    def window_names(self) -> list[tuple[str, str]]:
        """Pairs of variables that are called alpha and beta, or that start out as −∞ and ∞."""
        pairs = {}
        for call in (call for node in self.search.nodes for call in node.calls):
            numbers = {v.name: v.value for v in self.lines[call.start].variables}
            numbers = {name: value for name, value in numbers.items() if is_number(value)}
            lows = [n for n in numbers if n.lower().startswith(("alpha", "α"))]
            highs = [n for n in numbers if n.lower().startswith(("beta", "β"))]
            if not (lows and highs):
                endless = [
                    n
                    for n in numbers
                    if n in call.arguments and self.stands_for_infinity(numbers[n])
                ]
                lows, highs = ([n for n in endless if numbers[n] * sign > 0] for sign in (-1, 1))
            if len(lows) == len(highs) == 1 and (highs[0], lows[0]) not in pairs:
                pairs[lows[0], highs[0]] = True
        return list(pairs)

    def stands_for_infinity(self, value: float) -> bool:
        beyond = not self.lowest <= value <= self.highest
        return abs(value) == inf or abs(value) >= STANDS_FOR_INFINITY and beyond

    def _allows(self, node: GameNode, value: float, sign: int, trusting: bool) -> bool:
        (low, high), (alpha, beta) = node.proven, (end.value for end in node.window_on_entry)
        if low == high and equal(value, low):
            return True
        if not node.parent:
            return False
        given = self.window_given(node)
        if trusting and given:
            ends = sorted((sign * given.low, sign * given.high))
            alpha, beta = max(alpha, ends[0]), min(beta, ends[1])
        elif trusting and self.has_cuts and value in (low, high):
            return True
        # Outside the window, any number on the right side of it does no harm. With no window in
        # sight, only fail-soft's and fail-hard's are allowed.
        if high <= alpha and value <= alpha:
            return bool(given) or value in (high, alpha)
        return low >= beta and value >= beta and (bool(given) or value in (low, beta))

    def is_on_the_games_scale(self, node: GameNode) -> bool:
        """Return whether its value is one that a search can get by choosing among the scores."""
        value, given = self.returned(node), self.window_given(node)
        if value is None or node.player == CHANCE and not node.score:
            return True
        if node.score:
            return not node.proven.exact or equal(abs(value), abs(node.proven.low))
        starts = (0, inf, given.low, given.high) if given else (0, inf)
        return abs(value) in self._magnitudes or any(equal(abs(value), abs(s)) for s in starts)

    @cached_property
    def _magnitudes(self) -> set[float]:
        """The sizes of the scores, of the averages, and of the bounds that the leaves prove."""
        averages = [self.returned(n) or 0 for n in self.search.nodes if n.player == CHANCE]
        proven = [end for node in self.search.nodes for end in node.proven]
        return set(map(abs, [*self.scores, *averages, *proven]))

    def _support(self, style: ValueStyle) -> tuple[bool, bool, bool, int]:
        """Return how well a style fits. Unless it makes every value right, what counts is how
        values are passed up, since a style that only excuses more of a bug is a false reading."""

        def for_max(node: GameNode) -> float | None:
            value = self.returned(node, style)
            return None if value is None else self.signs(node, style)[0] * value

        def is_passed_up(node: GameNode) -> bool:
            offers = [for_max(c) if c.calls else c.proven.low for c in node.children]
            return for_max(node) in ([node.proven.low] if node.score else offers)

        def is_move(node: GameNode) -> bool:
            return self.returned(node, style) in [child.move for child in node.children]

        found = [node for node in self.returning if for_max(node) is not None]
        return (
            len(found) == len(self.returning),
            all(self.could_be_right(node, style, trusting=True) for node in found),
            not all(is_move(node) for node in found if node.children),
            sum(map(is_passed_up, [*found, self.search.root])),
        )


def decision(result: Any) -> tuple[float | None, Any]:
    """Return the value and the move, or two Nones if `result` is not that pair."""
    if isinstance(result, tuple | list) and len(result) == 2 and is_number(result[0]):
        return result[0], result[1]
    return None, None
