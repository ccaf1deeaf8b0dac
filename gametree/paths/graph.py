"""A problem given as an explicit graph, as in a textbook figure."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from gametree.built_in import BuiltIn
from gametree.decimals import exact
from gametree.errors import (
    GametreeError,
    brief,
    require_choice,
    require_hashable,
    suggestion,
)
from gametree.paths.checks import require_cost, require_estimate
from gametree.paths.graph_text import summary, written
from gametree.paths.protocol import State


class Graph(BuiltIn):
    """`edges` are (a, b, cost) triples, two-way unless `directed`, or a networkx graph.

    `goal` is a name or a set of them, and `heuristic` a dict. An action is the name of the next
    state. Successors come in the order listed; of two edges between the same pair, the cheaper
    is kept. `(a,)` adds a state that has no edges. Decimals add up exactly.
    """

    def __init__(
        self,
        edges: Any,
        *,
        start: State,
        goal: Any,
        heuristic: Mapping[State, float] | None = None,
        directed: bool | None = None,
    ) -> None:
        require_choice("directed", directed, (None, True, False))
        self.successors: dict[State, dict[State, float]] = {}
        self.positions: dict[State, tuple[float, float]] = {}  # for drawing; y is upward
        if hasattr(edges, "is_directed"):
            directed = edges.is_directed() if directed is None else directed
            self.successors = {state: {} for state in edges.nodes}
            edges = edges.edges(data="weight", default=1)
        self.directed = bool(directed)
        self.edges: list[tuple[State, State, float]] = []
        for edge in _checked(edges):
            if len(edge) == 1:
                self.successors.setdefault(edge[0], {})
                continue
            a, b, cost = edge
            self.edges.append((a, b, require_cost(cost, a, b)))
            cost = exact(cost)
            onward, back = self.successors.setdefault(a, {}), self.successors.setdefault(b, {})
            if cost <= onward.get(b, cost):
                onward[b] = cost
                if not directed:
                    back[a] = cost
        self.initial = self._known("start", start)
        self.goals = frozenset(self._known("goal", name) for name in self._goal_names(goal))
        self.estimates = None if heuristic is None else self._estimates(heuristic)

    def actions(self, state: State) -> Sequence[State]:
        return list(self.successors[self._known("state", state)])

    def result(self, state: State, action: State) -> State:
        return action

    def action_cost(self, state: State, action: State, next_state: State) -> float:
        return self.successors[state][next_state]

    def is_goal(self, state: State) -> bool:
        return state in self.goals

    def heuristic(self, state: State) -> float:
        return 0 if self.estimates is None else self.estimates[state]

    def _known(self, role: str, name: State) -> State:
        require_hashable(name)
        if name not in self.successors:
            names = list(self.successors)
            raise GametreeError(
                f"The {role} {brief(name)} is not in the graph.{suggestion(name, names[:2000])} "
                f"Use one of its states: {brief(names)}."
            )
        return name

    def _goal_names(self, goal: Any) -> Iterable[State]:
        if isinstance(goal, Hashable) and goal in self.successors:
            return [goal]
        if not isinstance(goal, set | frozenset | list | tuple):
            return [goal]
        if not goal:
            raise GametreeError("The set of goals is empty. Name at least one goal state.")
        return goal

    def _estimates(self, heuristic: Mapping[State, float]) -> dict[State, float]:
        if not isinstance(heuristic, Mapping):
            raise GametreeError(
                "heuristic= takes a dict such as {'S': 3, 'A': 1}. To use a function, "
                "pass it to the search: gt.astar(graph, h=function)."
            )
        given = {self._known("heuristic's state", name): h for name, h in heuristic.items()}
        given = dict.fromkeys(self.goals, 0) | given
        missing = [state for state in self.successors if state not in given]
        if missing:
            raise GametreeError(
                f"The heuristic has no value for {brief(missing)[1:-1]}. "
                "Give one for every state; only a goal's may be left out."
            )
        return {state: exact(require_estimate(given[state], state)) for state in self.successors}

    def _essence(self) -> tuple[object, ...]:
        # The order of a state's successors changes what a search does, so it counts.
        successors = {state: list(onward.items()) for state, onward in self.successors.items()}
        return successors, self.initial, self.goals, self.estimates, self.directed

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Graph) and self._essence() == other._essence()

    def __hash__(self) -> int:
        return hash((self.initial, self.goals))

    def __str__(self) -> str:
        return written(self)

    def __repr__(self) -> str:
        return f"<Graph of {summary(self)}>"


def _checked(edges: Any) -> Iterator[Sequence[Any]]:
    if isinstance(edges, str | Mapping) or not isinstance(edges, Iterable):
        raise GametreeError(
            f"{brief(edges)} is not a list of edges. Write [('S', 'A', 2), ('A', 'G', 3)], "
            "or give it as text to gt.read_graph."
        )
    for edge in edges:
        if not isinstance(edge, (tuple, list)) or len(edge) not in (1, 3):
            raise GametreeError(
                f"{brief(edge)} is not an edge. Write (from, to, cost), such as ('S', 'A', 2)."
            )
        require_hashable(tuple(edge[:2]))
        yield edge
