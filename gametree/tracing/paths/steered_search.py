"""A frontier that somebody else steers: to follow a student's working, or to act out a mistake.

Questions are chosen by what this gives, so changing it changes the questions that seeds stand for.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import count
from math import inf

from gametree.paths.graph import Graph
from gametree.paths.nodes import Node, expand
from gametree.paths.protocol import Heuristic, State

BY_AGE = {"oldest": 1, "newest": -1}  # the sign of a place in the frontier
# "g", "h" and "f" are orders in the table of algorithms. The rest are mistakes.
PRIORITIES: dict[str, Callable[[Node, Node, Heuristic], float]] = {
    "g": lambda node, parent, h: node.g,
    "h": lambda node, parent, h: h(node.state),
    "f": lambda node, parent, h: node.g + h(node.state),
    "edge": lambda node, parent, h: node.g - parent.g,
    "edge + h": lambda node, parent, h: node.g - parent.g + h(node.state),
    "parent's h": lambda node, parent, h: h(parent.state),
    "g + parent's h": lambda node, parent, h: node.g + h(parent.state),
}


class SteeredSearch:
    """A right search by `priority`, which is a key of BY_AGE or PRIORITIES.

    `rules` are the algorithms' keywords. To expand a state is to expand its foremost node.
    """

    def __init__(self, graph: Graph, priority: str, rules: Mapping[str, str] | None = None) -> None:
        self.graph, self.priority, self.rules = graph, priority, rules or {}
        self.ties = self.rules.get("ties", "")
        self.repeats = self.rules.get("repeats", "reopen" if priority == "f" else "closed")
        # Whether a second node for a state waits beside the first, and not in its place.
        self.keeps_both = self.repeats == "tree" or self.repeats == "reopen" and priority in BY_AGE
        start = Node(graph.initial)
        self.reached = {graph.initial: start}
        self.waiting = {start: 0}  # each node, with its number in the order of arrival
        self.frontier = dict(self.reached)  # each state's foremost node
        self.expanded: dict[State, Node] = {}
        self.arrivals = count(1)
        self.order: list[State] = []
        self.tied = False  # whether any choice so far has rested on a tie

    def rank(self, node: Node) -> float:
        """Lowest goes first."""
        if self.tests_on_generation() and self.graph.is_goal(node.state):
            return -inf
        if self.priority in BY_AGE:
            return self.waiting[node] * BY_AGE[self.priority]
        return PRIORITIES[self.priority](node, node.parent or node, self.graph.heuristic)

    def turn(self, node: Node) -> tuple[float, float | str, int]:
        """The rank, and then what settles a tie."""
        ties = None if self.priority in BY_AGE else self.ties
        tie = str(node.state) if ties == "alphabetical" else -node.g if ties == "deepest" else 0
        return self.rank(node), tie, self.waiting[node]

    def foremost(self, states: Iterable[State]) -> list[State]:
        """Which of these may leave the frontier first: one, unless ties are left open."""
        nodes = sorted((self.frontier[state] for state in states), key=self.turn)
        if self.ties or self.priority in BY_AGE:
            return [node.state for node in nodes[:1]]
        return [node.state for node in nodes if self.rank(node) == self.rank(nodes[0])]

    def expand(self, state: State) -> None:
        node = self.expanded[state] = self.frontier[state]
        self.order.append(state)
        del self.waiting[node]
        children = list(expand(self.graph, node, self.ties if self.priority in BY_AGE else "fifo"))
        for child in reversed(children) if self.priority == "newest" else children:
            if self._admits(child):
                if not self.keeps_both and child.state in self.reached:
                    self.waiting.pop(self.reached[child.state], None)
                self.reached[child.state], self.waiting[child] = child, next(self.arrivals)
        if self.priority == "newest":  # it drops a node that an expansion has made needless
            self.waiting = {n: at for n, at in self.waiting.items() if self._admits(n)}
        self.frontier.clear()
        for waiter in sorted(self.waiting, key=self.turn) if self.keeps_both else self.waiting:
            self.frontier.setdefault(waiter.state, waiter)

    def finish(self, most_steps: float = inf) -> Node | None:
        """Carry on by the rules. Gives the goal's node, if one is reached."""
        while self.frontier and len(self.order) <= most_steps:
            state, *equals = self.foremost(self.frontier)
            self.tied |= bool(equals)
            if self.graph.is_goal(state):
                return self.frontier[state]
            self.expand(state)
        return None

    def _admits(self, child: Node) -> bool:
        old = (self.expanded if self.priority == "newest" else self.reached).get(child.state)
        if old is None or self.repeats == "tree":
            return True
        waiting = old in self.waiting and self.priority not in BY_AGE
        self.tied |= waiting and child.g == old.g
        return self.improves(child, old) and (waiting or self.reopens())

    def tests_on_generation(self) -> bool:
        return self.priority == "oldest" and self.rules.get("goal_test") != "expanded"

    def improves(self, child: Node, old: Node) -> bool:
        return child.g < old.g

    def reopens(self) -> bool:
        return self.repeats == "reopen"


class GoalOnGeneration(SteeredSearch):
    def tests_on_generation(self) -> bool:
        return True


class KeepsFirstRoute(SteeredSearch):
    def improves(self, child: Node, old: Node) -> bool:
        return False


class NeverReopens(SteeredSearch):
    def reopens(self) -> bool:
        return False
