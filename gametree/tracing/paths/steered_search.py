"""The one model of a frontier. Its caller chooses which node is expanded next.

Steered by a recorded run, it narrates our searches, fills their tables and judges a student's code.
Steered by an answer on paper, it marks that answer. With one rule changed, it acts out a mistake.

Questions are chosen by what this gives, so changing it changes the questions that seeds stand for.
"""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from math import inf

from gametree.paths.graph import Graph
from gametree.paths.nodes import TIE_BREAKS, Node, expand
from gametree.paths.protocol import Heuristic, State

BY_AGE = {"oldest": 1, "newest": -1}  # the sign by which the order of arrival is a priority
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
    """A correct search by `priority`, which is a key of BY_AGE or PRIORITIES.

    `rules` are the algorithms' keywords. `expand` makes a whole expansion, as it is done on paper.
    `take` and `offer` make one a node at a time, as the code does it.
    """

    def __init__(self, graph: Graph, priority: str, rules: Mapping[str, str] | None = None) -> None:
        self.graph, self.priority, self.rules = graph, priority, rules or {}
        self.ties = self.rules.get("ties", "")
        self.repeats = self.rules.get("repeats", "reopen" if priority == "f" else "closed")
        # Whether a second node for a state waits beside the first, and does not replace it.
        self.keeps_both = self.repeats == "tree" or self.repeats == "reopen" and priority in BY_AGE
        start = Node(graph.initial)
        self.reached = {graph.initial: start}
        self.waiting = {start: 0}  # each node on the frontier, with its number in order of arrival
        self.queue = [start]  # the same nodes, next out first
        self.expanded: dict[State, Node] = {}
        self.arrivals = count(1)
        self.order: list[State] = []
        self.tied = False  # whether any choice so far has rested on a tie

    @property
    def frontier(self) -> dict[State, Node]:
        """Each waiting state, with the first of its nodes to leave."""
        return {node.state: node for node in reversed(self.queue)}

    def rank(self, node: Node) -> float:
        """Return the priority of a waiting node. The lowest leaves first."""
        if self.tests_on_generation() and self.graph.is_goal(node.state):
            return -inf
        if self.priority in BY_AGE:
            return self.waiting[node] * BY_AGE[self.priority]
        return PRIORITIES[self.priority](node, node.parent or node, self.graph.heuristic)

    def turn(self, node: Node) -> tuple[float, float | str, int]:
        """Return the key by which waiting nodes are sorted: the rank, then what breaks a tie."""
        ties = self.ties if self.ties and self.priority not in BY_AGE else "fifo"
        return self.rank(node), TIE_BREAKS[ties](node), self.waiting[node]

    def foremost(self, states: Iterable[State]) -> list[State]:
        """Return those of `states` that may leave first: one, unless ties are left open."""
        nodes = sorted(map(self.frontier.__getitem__, states), key=self.turn)
        if self.ties or self.priority in BY_AGE:
            return [node.state for node in nodes[:1]]
        return [node.state for node in nodes if self.rank(node) == self.rank(nodes[0])]

    def expand(self, state: State) -> None:
        """Expand the first node that is waiting for `state`."""
        node = self.first_node(state)
        self.take(node)
        for child in self.in_order(expand(self.graph, node)):
            self.offer(child)
        if self.priority == "newest":  # on paper, a node is crossed out once it is needless
            for needless in [waiter for waiter in self.queue if not self.admits(waiter)]:
                self.remove(needless)

    def finish(self, most_steps: float = inf) -> Node | None:
        """Carry on by the rules, and return the goal's node if one is reached."""
        while self.queue and len(self.order) <= most_steps:
            state, *equals = self.foremost(self.frontier)
            self.tied |= bool(equals)
            if self.graph.is_goal(state):
                return self.first_node(state)
            self.expand(state)
        return None

    def first_node(self, state: State) -> Node:
        return next(node for node in self.queue if node.state == state)

    def take(self, node: Node) -> None:
        """Take a node off the frontier, to expand it."""
        self.remove(node)
        self.expanded[node.state] = node
        self.order.append(node.state)

    def remove(self, node: Node) -> None:
        del self.queue[bisect_left(self.queue, self.turn(node), key=self.turn)]
        del self.waiting[node]

    def in_order(self, children: Iterable[Node]) -> list[Node]:
        """Return the children in the order in which they are offered to the frontier."""
        ordered = list(children)
        if self.priority in BY_AGE and self.ties == "alphabetical":
            ordered.sort(key=TIE_BREAKS["alphabetical"])
        return ordered[::-1] if self.priority == "newest" else ordered

    def offer(self, child: Node) -> bool:
        """Put a child on the frontier if the rules admit it, and return whether they do."""
        if not self.admits(child):
            return False
        if not self.keeps_both and (old := self.reached.get(child.state)) in self.waiting:
            self.remove(old)
        self.reached[child.state], self.waiting[child] = child, next(self.arrivals)
        insort(self.queue, child, key=self.turn)
        return True

    def admits(self, child: Node) -> bool:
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
