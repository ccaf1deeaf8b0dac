"""Nodes, and a queue of them. A node is one way of getting to a state, so several may share one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

from gametree.decimals import plain
from gametree.paths.protocol import Action, Problem, Route, State


@dataclass(slots=True, eq=False)
class Node:
    state: State
    g: float = 0  # the cost of the route from the start
    parent: "Node | None" = None
    action: Action = None

    def route(self) -> Route:
        """Return the route from the start to this node."""
        nodes = [self]
        while nodes[-1].parent:
            nodes.append(nodes[-1].parent)
        nodes.reverse()
        actions = [node.action for node in nodes[1:]]
        return Route([node.state for node in nodes], actions, plain(self.g))

    def makes_a_loop(self) -> bool:
        """Return whether this route has been to its last state before."""
        earlier = self.parent
        while earlier and earlier.state != self.state:
            earlier = earlier.parent
        return earlier is not None

    def __repr__(self) -> str:
        return f"{self.state} (g={float(self.g):.12g})"


Priority = Callable[[Node], float]
TieBreak = Callable[[Node], float | str]

TIE_BREAKS: dict[str, TieBreak] = {
    "fifo": lambda node: 0,
    "alphabetical": lambda node: str(node.state),
    "deepest": lambda node: -node.g,
}


def expand(problem: Problem, node: Node, ties: str = "fifo") -> Iterator[Node]:
    """Yield the nodes one action further on. Unless sorted, each is made only when asked for."""
    if ties == "alphabetical":
        yield from sorted(expand(problem, node), key=TIE_BREAKS["alphabetical"])
        return
    here = node.state
    for action in problem.actions(here):
        state = problem.result(here, action)
        yield Node(state, node.g + problem.action_cost(here, action, state), node, action)


def is_repeat(node: Node, costs: dict[State, float], repeats: str) -> bool:
    """Return whether to drop `node`, given the cost at which each state was seen before."""
    if repeats == "tree" or node.state not in costs:
        return False
    return repeats == "closed" or node.g >= costs[node.state]


class PriorityQueue:
    """Nodes that leave by lowest `f`, then by lowest `tie_break`, then in order of arrival."""

    def __init__(self, nodes: Iterable[Node], f: Priority, tie_break: TieBreak) -> None:
        self.f, self.tie_break = f, tie_break
        self.arrivals = count()
        self.heap: list[tuple[float, float | str, int, Node]] = []
        self.waiting: set[Node] = set()  # a heap cannot remove a node, so `pop` skips the others
        for node in nodes:
            self.add(node)

    def add(self, node: Node) -> None:
        heappush(self.heap, (self.f(node), self.tie_break(node), next(self.arrivals), node))
        self.waiting.add(node)

    def discard(self, node: Node | None) -> None:
        """Remove the node, if it is waiting."""
        self.waiting.discard(node)

    def pop(self) -> Node:
        """Remove the first node, and return it."""
        while True:
            node = heappop(self.heap)[-1]
            if node in self.waiting:
                self.waiting.remove(node)
                return node

    def __len__(self) -> int:
        return len(self.waiting)

    def __repr__(self) -> str:
        return "1 node" if len(self) == 1 else f"{len(self):,} nodes"
