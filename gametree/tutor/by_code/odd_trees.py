"""Trees that take away something that code may lean on, but that other games do not offer."""

from collections.abc import Iterator
from math import inf
from typing import Any

from gametree.games.protocol import CHANCE, MAX, MIN
from gametree.games.tree import Spec, Tree, TreeNode, inner_nodes
from gametree.tracing.wording import listed
from gametree.tutor.by_code.game_cases import Estimated, negated, spec
from gametree.tutor.dice import Dice

# The first search of each shared part is cut short, and the second needs its true value.
HIGHER, LOWER, CUT_BELOW = [4, 7], [4, -2], [[4, -2], [3, -1]]
BOUNDED = [
    [[3, HIGHER, 0], [HIGHER, 9]],
    [[[5, LOWER], 1], [[LOWER, 0], 9]],
    [[[5, [CUT_BELOW, 8]], 1], [[[CUT_BELOW, 9], 0], 9]],
]
# Met first near the limit, so that a table may still reuse a deeper search for a shallower one.
TWICE = [[3, 5], [6, 9]]
AT_TWO_DEPTHS = [[[TWICE, -9], -8], TWICE]
ROLL = Spec([1, 2, 3, 4, 5, -9], CHANCE, chances=[1 / 6] * 6)
ODD_CHANCES = {
    "Here an outcome is very unlikely.": Spec([1, -9], CHANCE, chances=[0.9999, 0.0001]),
    "Here an outcome has a probability of 0.": Spec([9, 2, 4], CHANCE, chances=[0, 0.5, 0.5]),
    "Here each outcome has a probability of 1/6.": ROLL,
    "Here one chance node follows another.": Spec([ROLL, 3], CHANCE, chances=[0.25, 0.75]),
}


class OddChances(Estimated):
    def __init__(self, oddity: str, depth: float) -> None:
        super().__init__([-2, ODD_CHANCES[oddity]], MAX, depth)
        self.oddity = oddity


class EvenEstimates(Estimated):
    oddity = "In this game every estimate is 0."

    def evaluate(self, state: TreeNode) -> float:
        return 0


class StartsBelow(Estimated):
    @property
    def start(self) -> TreeNode:
        return self.initial.children[0]

    @property
    def oddity(self) -> str:
        return (
            f"Here the search starts at {self.start}, the root's first child, and not at "
            "game.initial. To repeat it, pass the counter-example's .start as the state."
        )


class Transposed(Estimated):
    """Equal subtrees are one state, as when two orders of moves lead to one position."""

    def __init__(self, nested: Any, root: str, depth: float) -> None:
        super().__init__(nested, root, depth)
        known: dict[object, TreeNode] = {}

        def merged(node: TreeNode) -> TreeNode:
            node.children = tuple(merged(c) if c.children else c for c in node.children)
            parts = tuple(c if c.children else c.value for c in node.children)
            return known.setdefault((node.player, parts), node)

        merged(self.initial)

    @property
    def oddity(self) -> str:
        inner = inner_nodes(self.initial)
        shared = dict.fromkeys(node.label for node in inner if inner.count(node) > 1)
        return (
            f"In this game more than one line of play leads to {listed(shared)}: equal subtrees "
            "are the same state."
        )


def odd_trees(plain: list[Tree], chance: bool, limited: bool) -> Iterator[Tree]:
    deep = [tree for tree in plain if any(c.children for c in tree.initial.children[:1])]
    for tree in deep[:24:4]:
        yield StartsBelow(spec(tree.initial), MAX, getattr(tree, "depth", inf))
    depth, dice = 6 if limited else inf, Dice("transpositions")
    if chance:
        yield from (OddChances(oddity, depth) for oddity in ODD_CHANCES)
    for nested in BOUNDED:
        yield Transposed(nested, MAX, depth)
        yield Transposed(negated(nested), MIN, depth)
    if limited:
        yield EvenEstimates([-1, [3, 5]], MAX, depth=1)
        yield from (Transposed(AT_TWO_DEPTHS, MAX, plies) for plies in (3, 4))
    for _ in range(6):
        level: list[Any] = dice.shuffled(range(-9, 10))
        for _ in range(4):
            level = [dice.shuffled(level)[:2] for _ in range(3)]
        yield Transposed(level[0], MAX, depth)
