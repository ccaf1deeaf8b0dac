"""The textbook searches that keep a frontier. Each returns a Route, or None if there is none.

Books differ on three rules, so they are keywords:

- `goal_test`: BFS tests a state when it is "generated", or when it is to be "expanded".
- `ties`: among equals take the first in ("fifo"), the first in "alphabetical" order, or the
  "deepest" (largest g).
- `repeats`: an expanded state may "reopen" for a cheaper route, or stays "closed". A "tree"
  search does not look for repeats at all.

`@checks_input` refuses bad input, and the frontier and `reached` apply the last two rules.
"""

from gametree.checks import checks_input
from gametree.paths.frontiers import Priority, PriorityQueue, Queue, Stack
from gametree.paths.nodes import Node, Reached, expand, reached_table
from gametree.paths.protocol import ANY_PROBLEM, Heuristic, Problem, Route, heuristic_for


@checks_input(ANY_PROBLEM)
def bfs(
    problem: Problem, *, goal_test: str = "generated", ties: str = "fifo", repeats: str = "closed"
) -> Route | None:
    """Breadth-first search: oldest node first. It finds a route with the fewest steps."""
    node = Node(problem.initial)
    if goal_test == "generated" and problem.is_goal(node.state):
        return node.route()
    frontier, reached = Queue(), Reached(repeats)
    reached.add(node)
    frontier.add(node)
    while frontier:
        node = frontier.pop()
        if goal_test == "expanded" and problem.is_goal(node.state):
            return node.route()
        for child in expand(problem, node, ties):
            if goal_test == "generated" and problem.is_goal(child.state):
                return child.route()
            if reached.allows(child):
                reached.add(child)
                frontier.add(child)
    return None


@checks_input(ANY_PROBLEM)
def dfs(problem: Problem, *, ties: str = "fifo", repeats: str = "closed") -> Route | None:
    """Depth-first search: newest node first. Its route may be neither short nor cheap."""
    frontier, expanded = Stack(), Reached(repeats)
    frontier.add(Node(problem.initial))
    while frontier:
        node = frontier.pop()
        if not expanded.allows(node):
            continue
        if problem.is_goal(node.state):
            return node.route()
        expanded.add(node)
        # Add the first successor last, so that it ends up on top.
        for child in reversed([*expand(problem, node, ties)]):
            if expanded.allows(child):
                frontier.add(child)
    return None


def ucs(problem: Problem, *, ties: str = "fifo", repeats: str = "reopen") -> Route | None:
    """Uniform-cost search: cheapest route so far first. It finds a cheapest route."""
    return best_first(problem, lambda node: node.g, ties=ties, repeats=repeats)


def greedy(
    problem: Problem, h: Heuristic | None = None, *, ties: str = "fifo", repeats: str = "closed"
) -> Route | None:
    """Greedy best-first search: whatever looks nearest to a goal first."""
    h = heuristic_for(problem, h)
    return best_first(problem, lambda node: h(node.state), ties=ties, repeats=repeats)


def astar(
    problem: Problem, h: Heuristic | None = None, *, ties: str = "fifo", repeats: str = "reopen"
) -> Route | None:
    """A*: lowest estimate of the whole route's cost first."""
    h = heuristic_for(problem, h)
    return best_first(problem, lambda node: node.g + h(node.state), ties=ties, repeats=repeats)


@checks_input(ANY_PROBLEM)
def best_first(problem: Problem, f: Priority, *, ties: str, repeats: str) -> Route | None:
    """Always expand the frontier's node of lowest f."""
    node = Node(problem.initial)
    frontier = PriorityQueue(f, ties, repeats)
    frontier.add(node)
    reached = reached_table(node, repeats)
    while frontier:
        node = frontier.pop()
        if problem.is_goal(node.state):
            return node.route()
        for child in expand(problem, node):
            state = child.state
            if state not in reached or child.g < reached[state].g:
                reached[state] = child
                frontier.add(child)
    return None
