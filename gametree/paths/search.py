"""The textbook searches that keep a frontier. Each returns a Route, or None if there is none.

Books differ on three rules, so they are keywords:

- `goal_test`: BFS tests a state when it is "generated", or when it is to be "expanded".
- `ties`: among equals take the first in ("fifo"), the first in "alphabetical" order, or the
  "deepest" (largest g).
- `repeats`: an expanded state may "reopen" for a cheaper route, or stays "closed". A "tree"
  search does not look for repeats at all.

`@checks_input` refuses bad input.
"""

from collections import deque

from gametree.checks import checks_input
from gametree.paths.nodes import TIE_BREAKS, Node, Priority, PriorityQueue, expand, is_repeat
from gametree.paths.protocol import ANY_PROBLEM, Heuristic, Problem, Route, State, heuristic_for


@checks_input(ANY_PROBLEM)
def bfs(
    problem: Problem, *, goal_test: str = "generated", ties: str = "fifo", repeats: str = "closed"
) -> Route | None:
    """Return a route with the fewest steps, by breadth-first search: oldest node first."""
    node = Node(problem.initial)
    if goal_test == "generated" and problem.is_goal(node.state):
        return node.route()
    frontier = deque([node])
    reached = {node.state: node.g}
    while frontier:
        node = frontier.popleft()
        if goal_test == "expanded" and problem.is_goal(node.state):
            return node.route()
        for child in expand(problem, node, ties):
            if goal_test == "generated" and problem.is_goal(child.state):
                return child.route()
            if not is_repeat(child, reached, repeats):
                reached[child.state] = child.g
                frontier.append(child)
    return None


@checks_input(ANY_PROBLEM)
def dfs(problem: Problem, *, ties: str = "fifo", repeats: str = "closed") -> Route | None:
    """Return a route, by depth-first search: newest node first. It may be long and costly."""
    frontier = [Node(problem.initial)]
    expanded: dict[State, float] = {}
    while frontier:
        node = frontier.pop()
        if is_repeat(node, expanded, repeats):
            continue
        if problem.is_goal(node.state):
            return node.route()
        expanded[node.state] = node.g
        # Add the first successor last, so that it ends up on top.
        for child in reversed([*expand(problem, node, ties)]):
            if not is_repeat(child, expanded, repeats):
                frontier.append(child)
    return None


def ucs(problem: Problem, *, ties: str = "fifo", repeats: str = "reopen") -> Route | None:
    """Return a cheapest route, by uniform-cost search: cheapest route so far first."""
    return best_first(problem, lambda node: node.g, ties=ties, repeats=repeats)


def greedy(
    problem: Problem, h: Heuristic | None = None, *, ties: str = "fifo", repeats: str = "closed"
) -> Route | None:
    """Return a route, by greedy best-first search: whatever looks nearest to a goal first."""
    h = heuristic_for(problem, h)
    return best_first(problem, lambda node: h(node.state), ties=ties, repeats=repeats)


def astar(
    problem: Problem, h: Heuristic | None = None, *, ties: str = "fifo", repeats: str = "reopen"
) -> Route | None:
    """Return a route, by A*: lowest estimate of the whole route's cost first."""
    h = heuristic_for(problem, h)
    return best_first(problem, lambda node: node.g + h(node.state), ties=ties, repeats=repeats)


@checks_input(ANY_PROBLEM)
def best_first(problem: Problem, f: Priority, *, ties: str, repeats: str) -> Route | None:
    """Return a route, found by always expanding the frontier's node of lowest f."""
    node = Node(problem.initial)
    frontier = PriorityQueue([node], f, TIE_BREAKS[ties])
    reached, expanded = {node.state: node}, set()
    while frontier:
        node = frontier.pop()
        if problem.is_goal(node.state):
            return node.route()
        expanded.add(node.state)
        for child in expand(problem, node):
            state = child.state
            if repeats == "tree":
                frontier.add(child)
            elif repeats == "closed" and state in expanded:
                continue
            elif state not in reached or child.g < reached[state].g:
                frontier.discard(reached.get(state))  # the costlier route, if it is still waiting
                reached[state] = child
                frontier.add(child)
    return None
