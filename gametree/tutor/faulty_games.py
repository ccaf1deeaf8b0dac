"""Alpha-beta in small steps, any of which a `Model` of a mistake can change.

Questions are chosen by what these give, so changing one changes the questions that seeds stand for.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from operator import gt
from typing import Literal, NamedTuple, Self

from gametree.decimals import average
from gametree.games.protocol import CHANCE, MAX, MIN, opponent
from gametree.games.tree import Tree, TreeNode

Bounds = list[float]  # alpha and beta


class Model(NamedTuple):
    """How a search differs from the correct one. `Model()` is correct."""

    maximisers: tuple[str, ...] = (MAX,)  # the players who take the greatest value
    cutters: tuple[str, ...] = (MAX, MIN)  # those at whose nodes a cut is made
    start_at_zero: tuple[str, ...] = ()  # those whose best value so far starts at 0
    negated_leaves: tuple[str, ...] = ()  # those at whose turn a score has the wrong sign
    improves: Callable[[float, float], bool] = gt
    plies: Callable[[float], float] = lambda depth: depth
    alternates: bool = False  # flips the player at every ply, and does not ask the game
    # What a child is given, if not a copy of its parent's window.
    window: Literal["copy", "shared", "swapped", "fresh below root", "parent's best"] = "copy"
    # The move returned, if not the root's best: "latest" is set by any node that improves.
    move: Literal["best", "last", "leaf's", "latest", "MAX's latest"] = "best"


@dataclass
class ModelSearch:
    """A search in any of the usual styles. After `on(...)`, it holds what it did."""

    model: Model = Model()
    strict: bool = False  # cuts only at alpha > beta
    hard: bool = False  # fail-hard: never returns a number outside the window
    own_best: bool = False  # tests its best value against the far bound, not alpha against beta
    prunes: bool = True

    def on(self, tree: Tree, depth: float = inf, start: TreeNode | None = None) -> Self:
        """Search the tree from its root, or from `start`, and return self."""
        self.tree = tree
        self.read: set[TreeNode] = set()
        self.values: dict[TreeNode, float] = {}
        self._improvements: list[tuple[TreeNode, int]] = []
        self._shared = [-inf, inf]
        root = start or tree.initial
        self.value = self._search(root, root.player, self.model.plies(depth), [-inf, inf])
        return self

    @property
    def move(self) -> int | None:
        """The move that it returns."""
        node, kind, best = self.tree.initial, self.model.move, dict(self._improvements)
        if kind == "last":
            return len(node.children) - 1
        if kind in ("latest", "MAX's latest"):
            moves = [m for at, m in self._improvements if kind == "latest" or at.player == MAX]
            return moves[-1] if moves else None
        while kind == "leaf's" and node in best and node.children[best[node]] in best:
            node = node.children[best[node]]
        return best.get(node)

    def _search(self, node: TreeNode, turn: str, depth: float, window: Bounds) -> float:
        if not node.children or depth <= 0:
            self.read.add(node)
            # Only a tree that is searched to a depth has estimates.
            score: float = self.tree.evaluate(node) if node.children else node.value  # type: ignore[attr-defined]
            value = -score if node.player in self.model.negated_leaves else score
        elif node.player == CHANCE:
            outcomes = [self._search(c, turn, depth - 1, [-inf, inf]) for c in node.children]
            value = average(outcomes, node.chances)
        else:
            turn = turn if self.model.alternates and turn != CHANCE else node.player
            window = self._shared if self.model.window == "shared" else window
            value = self._best_value(node, turn, depth, window)
        self.values[node] = value
        return value

    def _best_value(self, node: TreeNode, turn: str, depth: float, window: Bounds) -> float:
        model = self.model
        own, far, sign = (0, 1, +1) if turn in model.maximisers else (1, 0, -1)
        best = 0 if turn in model.start_at_zero else window[own] if self.hard else -sign * inf
        for move, child in enumerate(node.children):
            given = self._passed_down(node, window, best)
            value = self._search(child, opponent(turn), depth - 1, given)
            if model.improves(sign * value, sign * best):
                best = value
                self._improvements.append((node, move))
            window[own] = sign * max(sign * window[own], sign * best)
            if self.cuts(turn, sign * (best if self.own_best else window[own]), sign * window[far]):
                return window[far] if self.hard and not self.own_best else best
        return best

    def _passed_down(self, node: TreeNode, window: Bounds, best: float) -> Bounds:
        match self.model.window:
            case "swapped":
                return window[::-1]
            case "fresh below root" if node is self.tree.initial:
                return [-inf, inf]
            case "parent's best":
                return [best, inf] if node.player == MAX else [-inf, best]
        return window.copy()

    def cuts(self, turn: str, secured: float, allowed: float) -> bool:
        shut = secured > allowed if self.strict else secured >= allowed
        return shut and self.prunes and turn in self.model.cutters
