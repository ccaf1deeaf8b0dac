"""What the two questions about pruning share: alpha-beta, run on a tree that has been altered."""

from collections.abc import Mapping, Sequence
from math import isfinite

from gametree.errors import GametreeError
from gametree.games.search import alphabeta
from gametree.games.tree import Spec, Tree, TreeNode, leaves
from gametree.tracing.pipeline import trace
from gametree.tracing.traces import Trace
from gametree.tutor.by_hand.base import Rules
from gametree.tutor.by_hand.kinds.parts import PartsQuestion

MOST_LEAVES = 64
Orders = Mapping[TreeNode, Sequence[TreeNode]]  # some nodes' children, in the order visited
Values = Mapping[TreeNode, float]  # some leaves' new values


class Altered:
    """A tree as a game whose moves are its nodes. It notes each node that a search comes to."""

    def __init__(self, root: TreeNode, orders: Orders, values: Values, backwards: bool) -> None:
        self.initial, self.orders, self.values, self.backwards = root, orders, values, backwards
        self.visited: list[TreeNode] = []

    def to_move(self, state: TreeNode) -> str:
        return state.player

    def actions(self, state: TreeNode) -> Sequence[TreeNode]:
        return self.orders.get(state) or state.children[:: -1 if self.backwards else 1]

    def result(self, state: TreeNode, action: TreeNode) -> TreeNode:
        self.visited.append(action)
        return action

    def is_terminal(self, state: TreeNode) -> bool:
        return not state.children

    def utility(self, state: TreeNode) -> float:
        return self.values.get(state, state.value)

    def drawn(self, node: TreeNode) -> Spec:
        """The altered tree from `node` down, with its nodes still called what they were."""
        if not node.children:
            return Spec(self.utility(node), name=node.name)
        children = self.actions(node)[:: -1 if self.backwards else 1]
        return Spec(list(map(self.drawn, children)), node.player, node.label)


class PruningQuestion(PartsQuestion[Tree]):
    def __init__(self, kind: str, subject: Tree, rules: Rules | None = None) -> None:
        super().__init__(kind, subject, rules)
        self.root, self.leaves = subject.initial, leaves(subject)
        finite = all(isfinite(leaf.value) for leaf in self.leaves)
        if subject.has_chance or not finite or not 2 <= len(self.leaves) <= MOST_LEAVES:
            raise GametreeError(
                f"{kind!r} needs a tree of 2 to {MOST_LEAVES} leaves, with no infinite leaf and "
                "no chance node."
            )
        self.on_equal = bool(self.rules.get("prune_on_equal", True))
        self.backwards = self.rules.get("right_to_left", subject.right_to_left)
        if self.backwards:  # so that a drill's later questions go the same way
            self.rules["right_to_left"] = True

    @property
    def convention(self) -> str:
        way = "right to left" if self.backwards else "left to right"
        return f"Alpha-beta goes from {way}, and cuts when α {'≥' if self.on_equal else '>'} β."

    def altered(self, orders: Orders | None = None, values: Values | None = None) -> Altered:
        return Altered(self.root, orders or {}, values or {}, self.backwards)

    def visited(self, game: Altered) -> list[TreeNode]:
        alphabeta(game, prune_on_equal=self.on_equal)
        return game.visited

    def traced(self, game: Altered) -> Trace:
        tree = Tree(game.drawn(self.root), right_to_left=self.backwards)
        rules = {} if self.on_equal else {"prune_on_equal": False}
        return trace(alphabeta, tree, **rules)
