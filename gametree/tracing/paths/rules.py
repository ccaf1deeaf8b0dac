"""What makes an order of expansion right for each search, whatever its style.

Each rule takes the states in the order first expanded, and gives the first breach, if any.
`check` and the stepper's judge both go by these.
"""

from collections.abc import Mapping
from math import inf
from typing import Any, NamedTuple

from gametree.algorithms import ALGORITHMS
from gametree.paths.graph import Graph
from gametree.paths.protocol import State
from gametree.paths.search import ucs
from gametree.tracing.runner import as_game_call, record
from gametree.tracing.runs import Limits
from gametree.tracing.stand_in import call_on_stand_in
from gametree.tracing.value_text import number

Rules = Mapping[str, Any]


class Breach(NamedTuple):
    state: State  # whose expansion is to blame, or None if it is the ending
    sentence: str


def distance(graph: Graph, goal: Any, steps: bool = False) -> float:
    edges = [(a, b, 1 if steps else cost) for a, b, cost in graph.edges]
    route = ucs(Graph(edges, start=graph.initial, goal=goal, directed=graph.directed))
    return route.cost if route else inf


def breadth_first(graph: Graph, order: list[State]) -> Breach | None:
    depths = [distance(graph, state, steps=True) for state in order]
    for index in range(1, len(order)):
        if depths[index] < depths[index - 1]:
            early, late = order[index - 1 : index + 1]
            return Breach(early, f"It expands {early} before {late}, which is shallower.")
    return None


def depth_first(graph: Graph, order: list[State]) -> Breach | None:
    """It may back up from a state only once all that was first generated there is expanded."""
    path: list[tuple[State, set[State]]] = []
    generated, expanded = {graph.initial}, set[State]()
    for state in order:
        while path and state not in graph.successors[path[-1][0]]:
            left, fresh = path.pop()
            if waiting := sorted(map(str, fresh - expanded)):
                text = f"It turns to {state} while {waiting[0]}, below {left}, is still waiting."
                return Breach(state, text)
        path.append((state, set(graph.successors[state]) - generated))
        generated |= set(graph.successors[state])
        expanded.add(state)
    return None


def lowest_h_first(graph: Graph, order: list[State]) -> Breach | None:
    h, frontier = graph.heuristic, [graph.initial]
    for index, state in enumerate(order):
        best = min(frontier, key=h, default=state)
        if h(state) > h(best):
            text = f"It expands {state} (h = {h(state)}) while {best} (h = {h(best)}) is waiting."
            return Breach(state, text)
        frontier = [s for s in [*frontier, *graph.successors[state]] if s not in order[: index + 1]]
    return None


def within_the_optimal_cost(graph: Graph, order: list[State]) -> Breach | None:
    optimal = distance(graph, graph.goals)
    for state in order:
        if (f := distance(graph, state) + graph.heuristic(state)) > optimal:
            return Breach(
                state,
                f"It expands {state}, whose f should be at least {number(f)}. That is above the "
                f"cheapest route's cost of {number(optimal)}, so A* never expands it.",
            )
    return None


def tests_for_the_goal(graph: Graph, order: list[State], when: str) -> Breach | None:
    """For BFS on a tree."""
    finders = [state for state in order if graph.goals & set(graph.successors[state])]
    if when == "generated" and finders and finders[0] != order[-1]:
        text = f"It goes on after {finders[0]} generates the goal, but this task stops there."
        return Breach(order[order.index(finders[0]) + 1], text)
    depth = distance(graph, graph.goals, steps=True)
    skipped = [s for s in graph.successors if distance(graph, s, True) < depth and s not in order]
    if when == "expanded" and skipped:
        text = f"It stops before {skipped[0]} is expanded, but this task tests on expansion."
        return Breach(None, text)
    return None


def breaks_ties(graph: Graph, order: list[State], algorithm: str, rules: Rules) -> Breach | None:
    """For a tree: with one route to each state, nothing but the ties can differ from ours."""
    ours = call_on_stand_in(ALGORITHMS[algorithm].function, graph, dict(rules), as_game_call)
    for state, due in zip(order, record(ours, Limits(inf, inf)).states("actions"), strict=False):
        if state != due:
            text = f"Its order is not that of ties={rules['ties']!r}: {due} is due before {state}."
            return Breach(state, text)
    return None


ORDER_RULES = {
    "oldest": breadth_first,
    "newest": depth_first,
    "h": lowest_h_first,
    "f": within_the_optimal_cost,
}


def breach_of(graph: Graph, order: list[State], algorithm: str, rules: Rules) -> Breach | None:
    rule = ORDER_RULES.get(ALGORITHMS[algorithm].order)
    breach = rule(graph, order) if rule else None
    arrivals = {b for _, b, _ in graph.edges} - {graph.initial}
    is_tree = graph.directed and len(arrivals) == len(graph.edges)
    if is_tree and "goal_test" in rules:
        breach = breach or tests_for_the_goal(graph, order, rules["goal_test"])
    if is_tree and "ties" in rules:
        breach = breach or breaks_ties(graph, order, algorithm, rules)
    return breach
