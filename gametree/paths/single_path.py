"""Searches that remember only the path they are on, and so need very little memory."""

from itertools import count
from math import inf

from gametree.checks import checks_input
from gametree.paths.nodes import Node, expand
from gametree.paths.protocol import ANY_PROBLEM, Heuristic, Problem, Route, heuristic_for


@checks_input(ANY_PROBLEM)
def depth_limited(problem: Problem, limit: int, *, ties: str = "fifo") -> Route | None:
    """Return a route of at most `limit` steps, by depth-first search."""
    route, _ = limited_search(problem, Node(problem.initial), limit, ties)
    return route


@checks_input(ANY_PROBLEM)
def iterative_deepening(problem: Problem, *, ties: str = "fifo") -> Route | None:
    """Return a route with the fewest steps, by depth-limited search with limits 0, 1, 2..."""
    for limit in count():
        route, cut_off = limited_search(problem, Node(problem.initial), limit, ties)
        if route or not cut_off:
            break
    return route


def limited_search(
    problem: Problem, node: Node, steps_left: int, ties: str
) -> tuple[Route | None, bool]:
    """Return a route on from `node` if there is one, and whether the limit cut anything off."""
    if problem.is_goal(node.state):
        return node.route(), False
    if steps_left == 0:
        return None, True
    cut_off = False
    for child in expand(problem, node, ties):
        if not child.makes_a_loop():
            route, cut_below = limited_search(problem, child, steps_left - 1, ties)
            if route:
                return route, False
            cut_off = cut_off or cut_below
    return None, cut_off


@checks_input(ANY_PROBLEM)
def ida_star(problem: Problem, h: Heuristic | None = None, *, ties: str = "fifo") -> Route | None:
    """Return a route, by IDA*: depth-first passes under a rising bound on f = g + h."""
    h = heuristic_for(problem, h)

    def search(node: Node, bound: float) -> tuple[Route | None, float]:
        f = node.g + h(node.state)
        if f > bound:
            return None, f
        if problem.is_goal(node.state):
            return node.route(), f
        next_bound = inf  # the lowest f that this pass cuts off
        for child in expand(problem, node, ties):
            if not child.makes_a_loop():
                route, f = search(child, bound)
                if route:
                    return route, f
                next_bound = min(next_bound, f)
        return None, next_bound

    route, bound = None, h(problem.initial)
    while route is None and bound < inf:
        route, bound = search(Node(problem.initial), bound)
    return route


@checks_input(ANY_PROBLEM)
def hill_climbing(problem: Problem, h: Heuristic | None = None, *, ties: str = "fifo") -> Route:
    """Return the walk that steps to the neighbour of lowest h while h falls. It may stop short."""
    h = heuristic_for(problem, h)
    node = Node(problem.initial)
    while not problem.is_goal(node.state):
        children = [*expand(problem, node, ties)]
        best = min(children, key=lambda child: h(child.state), default=node)
        if h(best.state) >= h(node.state):
            break
        node = best
    return node.route()
