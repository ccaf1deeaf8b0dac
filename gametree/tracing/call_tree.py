"""The tree of calls that a run makes. `watch` draws it as it is, and a game search extends it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, Literal, NamedTuple, Self, TypeVar

from gametree.tracing.runs import Call

STARTS, ASKS, ENDS = range(3)  # the order in which things happen within one Line


@dataclass(eq=False)
class CallNode:
    """One call that the picture shows, from when it starts until it returns."""

    index: int  # of its PictureNode
    parent: Self | None
    start: int  # the index of a Line
    end: int | None = None  # unless the run ended inside it
    calls: list[Call] = field(default_factory=list)  # the outermost first
    children: list[Self] = field(default_factory=list)

    def path(self) -> list[Self]:
        """Return the nodes from the root down to this one."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]


AnyNode = TypeVar("AnyNode", bound=CallNode)


class CallEvent(NamedTuple, Generic[AnyNode]):
    name: Literal["enter", "score", "leave"]
    node: AnyNode
    at: int  # the index of a Line
    asked: int = 0  # how many game calls there have been


class CallTree(Generic[AnyNode]):
    """Holds the nodes in the order entered, and their events in the order that they happened."""

    def __init__(self) -> None:
        self.nodes: list[AnyNode] = []
        self.events: list[CallEvent[AnyNode]] = []
        self.stack: list[AnyNode] = []  # entered, and not yet left
        self.asked = 0

    def enter(self, node: AnyNode) -> None:
        if node.parent:
            node.parent.children.append(node)
        self.nodes.append(node)
        self.stack.append(node)
        self.events.append(CallEvent("enter", node, node.start, self.asked))

    def leave(self, at: int) -> None:
        node = self.stack.pop()
        node.end = at
        self.events.append(CallEvent("leave", node, at, self.asked))


def starts_and_ends(calls: Iterable[Call]) -> list[tuple[int, int, Call]]:
    """Return each call's Line with STARTS, and its Line with ENDS, in the order of the run."""
    moments = [(at, edge, c) for c in calls for at, edge in ((c.start, STARTS), (c.end, ENDS))]
    return sorted([(at, e, c) for at, e, c in moments if at is not None], key=lambda m: m[:2])


def tree_of(calls: Iterable[Call]) -> CallTree[CallNode]:
    """Return the tree with a node for each of these calls."""
    tree = CallTree[CallNode]()
    for at, edge, call in starts_and_ends(calls):
        if edge == ENDS:
            tree.leave(at)
        else:
            parent = tree.stack[-1] if tree.stack else None
            tree.enter(CallNode(len(tree.nodes), parent, at, calls=[call]))
    return tree
