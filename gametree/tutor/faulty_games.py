"""Alpha-beta in small steps, and each mistake as that search with one step changed.

Questions are chosen by what these give, so changing one changes the questions that seeds stand for.
"""

from dataclasses import dataclass
from math import inf
from typing import Self

from gametree.decimals import average
from gametree.games.protocol import CHANCE, MAX, MIN, opponent
from gametree.games.tree import Tree, TreeNode

Window = list[float]  # alpha and beta


@dataclass
class ModelSearch:
    """A right search, in any of the usual styles. After `on(...)`, it holds what it did."""

    strict: bool = False  # cuts only at alpha > beta
    hard: bool = False  # fail-hard: never returns a number outside the window
    own_best: bool = False  # tests its best value against the far bound, not alpha against beta
    prunes: bool = True

    def on(self, tree: Tree, depth: float = inf) -> Self:
        self.tree = tree
        self.read: set[TreeNode] = set()
        self.values: dict[TreeNode, float] = {}
        self.move: int | None = None
        self.value = self.search(tree.initial, self.plies(depth), [-inf, inf])
        return self

    def search(self, node: TreeNode, depth: float, window: Window) -> float:
        if not node.children or depth <= 0:
            self.read.add(node)
            value = self.score(node)
        elif node.player == CHANCE:
            outcomes = [self.search(child, depth - 1, [-inf, inf]) for child in node.children]
            value = average(outcomes, node.chances)
        else:
            value = self.best_value(node, depth, window)
        self.values[node] = value
        return value

    def best_value(self, node: TreeNode, depth: float, window: Window) -> float:
        player = self.player(node)
        own, far, sign = (0, 1, +1) if player == MAX else (1, 0, -1)
        best = self.first_best(player, window[own] if self.hard else -sign * inf)
        for move, child in enumerate(node.children):
            value = self.search(child, depth - 1, self.passed_down(node, window, best))
            if self.improves(sign * value, sign * best):
                best = value
                if node is self.tree.initial:
                    self.move = move
            window[own] = sign * max(sign * window[own], sign * best)
            secured = best if self.own_best else window[own]
            if self.cuts(player, sign * secured, sign * window[far]):
                return window[far] if self.hard and not self.own_best else best
        return best

    def plies(self, depth: float) -> float:
        return depth

    def score(self, node: TreeNode) -> float:
        # Only a tree that is searched to a depth has estimates.
        score: float = self.tree.evaluate(node) if node.children else node.value  # type: ignore[attr-defined]
        return score

    def player(self, node: TreeNode) -> str:
        return node.player

    def first_best(self, player: str, worst: float) -> float:
        return worst

    def passed_down(self, node: TreeNode, window: Window, best: float) -> Window:
        return window.copy()

    def improves(self, value: float, best: float) -> bool:
        return value > best

    def cuts(self, player: str, secured: float, allowed: float) -> bool:
        return self.prunes and (secured > allowed if self.strict else secured >= allowed)


class BothMaximise(ModelSearch):
    def player(self, node: TreeNode) -> str:
        return MAX


class BothMinimise(ModelSearch):
    def player(self, node: TreeNode) -> str:
        return MIN


class SidesSwapped(ModelSearch):
    def player(self, node: TreeNode) -> str:
        return opponent(node.player)


class UnsignedNegamax(ModelSearch):
    def score(self, node: TreeNode) -> float:
        return -super().score(node) if node.player == MIN else super().score(node)


class StartsAtZero(ModelSearch):
    def first_best(self, player: str, worst: float) -> float:
        return 0


class MaxStartsAtZero(ModelSearch):
    def first_best(self, player: str, worst: float) -> float:
        return 0 if player == MAX else worst


class MinStartsAtZero(ModelSearch):
    def first_best(self, player: str, worst: float) -> float:
        return 0 if player == MIN else worst


class TieReplacesMove(ModelSearch):
    def improves(self, value: float, best: float) -> bool:
        return value >= best


class NeverCuts(ModelSearch):
    def cuts(self, player: str, secured: float, allowed: float) -> bool:
        return False


class OnlyMaxCuts(ModelSearch):
    def cuts(self, player: str, secured: float, allowed: float) -> bool:
        return player == MAX and super().cuts(player, secured, allowed)


class OnlyMinCuts(ModelSearch):
    def cuts(self, player: str, secured: float, allowed: float) -> bool:
        return player == MIN and super().cuts(player, secured, allowed)


class RootKeepsNoBound(ModelSearch):
    def passed_down(self, node: TreeNode, window: Window, best: float) -> Window:
        return [-inf, inf] if node is self.tree.initial else window.copy()


class ParentBoundOnly(ModelSearch):
    def passed_down(self, node: TreeNode, window: Window, best: float) -> Window:
        return [best, inf] if node.player == MAX else [-inf, best]


class UnswappedWindow(ModelSearch):
    def passed_down(self, node: TreeNode, window: Window, best: float) -> Window:
        return window[::-1]


class OnePlyMore(ModelSearch):
    def plies(self, depth: float) -> float:
        return depth + 1


class OnePlyFewer(ModelSearch):
    def plies(self, depth: float) -> float:
        return depth - 1


class CountsRounds(ModelSearch):
    def plies(self, depth: float) -> float:
        return 2 * depth


class CountsRoundsAndOnePlyMore(ModelSearch):
    def plies(self, depth: float) -> float:
        return 2 * depth + 1


class CountsRoundsAndOnePlyFewer(ModelSearch):
    def plies(self, depth: float) -> float:
        return 2 * depth - 1


@dataclass
class AssumesAlternation(ModelSearch):
    def __post_init__(self) -> None:
        self.turns: dict[TreeNode, str] = {}

    def search(self, node: TreeNode, depth: float, window: Window) -> float:
        turn = self.turns.setdefault(node, node.player)
        onward = turn if node.player == CHANCE else opponent(turn)
        self.turns |= dict.fromkeys(node.children, onward)
        return super().search(node, depth, window)

    def player(self, node: TreeNode) -> str:
        return self.turns[node]


@dataclass
class BoundsNeverReset(ModelSearch):
    """One window serves every node, and is carried over from each tree to the next."""

    def __post_init__(self) -> None:
        self.shared = [-inf, inf]

    def best_value(self, node: TreeNode, depth: float, window: Window) -> float:
        return super().best_value(node, depth, self.shared)


class SharedBounds(BoundsNeverReset):
    def on(self, tree: Tree, depth: float = inf) -> Self:
        self.shared = [-inf, inf]
        return super().on(tree, depth)
