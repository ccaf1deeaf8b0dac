"""The passes that iterative deepening and IDA* make over a graph, rightly or with given slips."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import inf, isfinite
from typing import Any, Literal, NamedTuple

from gametree.paths.graph import Graph
from gametree.paths.protocol import State

MOST_VISITS = 300
WRONG_SUMS = (1, -1, 2, -2, 3, -3)  # tried as well as any error that lands on a bound


class Arrival(NamedTuple):
    """A state, with how the search came to it."""

    path: tuple[State, ...]
    g: float
    f: float  # in iterative deepening, the depth

    @property
    def state(self) -> State:
        return self.path[-1]

    def __str__(self) -> str:
        return str(self.state)


@dataclass
class Pass:
    bound: float
    visited: list[Arrival] = field(default_factory=list)  # tested for the goal
    cut_off: list[Arrival] = field(default_factory=list)  # by the bound


class Change(NamedTuple):
    """A slip at the node that ends `path`: a wrong g or f, or a wrong turn among its siblings."""

    path: tuple[State, ...]
    what: Literal["g", "f", "turn", "bound"]
    by: float
    only_in: int | None  # which pass, unless the slip is copied into every pass


class Passes:
    """It gives up after too many visits, or at the first visit that is not the one `expected`."""

    def __init__(
        self,
        graph: Graph,
        informed: bool,
        ties: str = "fifo",
        change: Change | None = None,
        expected: Sequence[str] | None = None,
    ) -> None:
        self.graph, self.informed, self.ties = graph, informed, ties
        self.change, self.expected = change, expected
        self.passes: list[Pass] = []
        self.visits: list[Arrival] = []
        self.route: list[State] = []
        start = Arrival((graph.initial,), 0, self._h(graph.initial))
        bound = start.f
        while bound < inf:
            self.passes.append(Pass(bound))
            self.passes[-1].bound += self._error((), "bound")
            if self._search(start):
                break
            bound = self._next_bound(self.passes[-1])

    @property
    def bounds(self) -> list[float]:
        return [each.bound for each in self.passes]

    def possible_slips(self, last: int, bounds: Sequence[float]) -> Iterator[Change]:
        """Those that could first show in the pass `last`, for a student who wrote these bounds."""
        for index in range(max(0, last - 1), last + 1):
            each, own = self.passes[index], bounds[index : index + 2]
            yield from (Change((), "bound", bound - each.bound, index) for bound in own[:1])
            for node, only_in in product([*each.visited[1:], *each.cut_off], (index, None)):
                yield from (Change(node.path, "turn", by, only_in) for by in (-1, 1))
                yield Change(node.path, "f", inf, only_in)  # it is overlooked
                errors = WRONG_SUMS if self.informed else (-1,)
                for by in (*errors, *(bound - node.f for bound in own if node.f < inf)):
                    yield Change(node.path, "f", by, only_in)
                    yield Change(node.path, "g", by, only_in)

    def _search(self, node: Arrival) -> bool:
        """Whether the search ends at or below this node."""
        this = self.passes[-1]
        this.visited.append(node)
        self.visits.append(node)
        if self.graph.is_goal(node.state):
            self.route = list(node.path)
        place = len(self.visits) - 1
        strayed = self.expected is not None and str(node) not in self.expected[place : place + 1]
        if self.route or strayed or place >= MOST_VISITS:
            return True
        for child in self._children(node):
            if child.f > this.bound:
                this.cut_off.append(child)
            elif self._search(child):
                return True
        return False

    def _children(self, node: Arrival) -> Iterator[Arrival]:
        costs = self.graph.successors[node.state]
        states = sorted(costs, key=str) if self.ties == "alphabetical" else costs
        paths = [(*node.path, state) for state in states if state not in node.path]
        for path in sorted(paths, key=lambda path: self._error(path, "turn")):
            g = (
                node.g
                + (as_fraction(costs[path[-1]]) if self.informed else 1)
                + self._error(path, "g")
            )
            yield Arrival(path, g, g + self._h(path[-1]) + self._error(path, "f"))

    def _next_bound(self, last: Pass) -> float:
        if self.informed:
            return min((node.f for node in last.cut_off), default=inf)
        return last.bound + 1 if any(node.f == last.bound for node in last.visited) else inf

    def _error(self, path: tuple[State, ...], what: str) -> float:
        change = self.change
        if change and change[:2] == (path, what) and change.only_in in (None, len(self.passes) - 1):
            return change.by
        return 0

    def _h(self, state: State) -> float:
        return as_fraction(self.graph.heuristic(state)) if self.informed else 0


def as_fraction(value: Any) -> Any:
    """As typed, so that 0.1 + 0.2 is within a bound of 0.3."""
    return Fraction(str(value)) if isinstance(value, float) and isfinite(value) else value
