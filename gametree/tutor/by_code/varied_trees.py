"""A plain tree with other states, moves, values or size."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf
from typing import Any

from gametree.errors import GametreeError, brief
from gametree.games.protocol import MAX, MIN, opponent
from gametree.games.tree import Spec, Tree, TreeNode
from gametree.tutor.by_code.game_cases import Estimated, spec
from gametree.tutor.by_code.variations import HUGE, MANY, TINY, Variation

MOVES: dict[str, list[Any]] = {
    "words": ["left", "right", "middle"],
    "numbers": [-1, 0, 1],
    "tuples": [(1, 0), (0, 0), (0, 1)],
}


class VariedTree(Estimated):
    def __init__(self, plain: Tree, variation: Variation) -> None:
        self.plain, self.variation, self.scale = plain, variation, variation.scale
        nested, player = spec(plain.initial, variation.scaled), plain.initial.player
        if variation.before or variation.after:
            worst = [variation.scaled(-9 if player == MAX else 9)]
            children = worst * variation.before + nested.content + worst * variation.after
            nested = replace(nested, content=children)
        for _ in range(variation.steps):
            nested = Spec([nested], player := opponent(player))
        super().__init__(nested, MAX, getattr(plain, "depth", inf) + variation.steps)

    def actions(self, state: TreeNode) -> list[Any]:
        moves = MOVES.get(self.variation.moves, range(len(state.children)))[: len(state.children)]
        # Sorted, "middle" comes between "left" and "right".
        return sorted(moves) if self.variation.moves == "words" else list(moves)

    def result(self, state: TreeNode, action: Any) -> TreeNode:
        return state.children[self._index(state, action)]

    def probability(self, state: TreeNode, action: Any) -> float:
        return state.chances[self._index(state, action)]

    def _index(self, state: TreeNode, action: Any) -> int:
        if action not in (moves := self.actions(state)):
            raise GametreeError(f"{brief(action)} is not a move at {state}. Choose from {moves}.")
        return moves.index(action)

    @property
    def oddity(self) -> str:
        said, kind = self.variation.sentences("values"), self.variation.moves
        if kind:
            examples = f"{MOVES[kind][0]!r} and {MOVES[kind][1]!r}"
            said.insert(0, f"In this game the moves are {kind}, such as {examples}, not indexes.")
        return " ".join(said)


@dataclass(frozen=True, repr=False)
class OpaqueState:
    """It is false, as 0 is. Unlike 0 it belongs to one game, so a cache of states does no harm."""

    _node: TreeNode

    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        return repr(self._node)


class OpaqueGame:
    """A tree that can be read only by asking the game."""

    def __init__(self, plain: Tree, variation: Variation) -> None:
        self.plain, self.variation, self.tree = plain, variation, VariedTree(plain, variation)
        self.initial, self.depth = OpaqueState(self.tree.initial), self.tree.depth
        self.oddity = (
            "In this game a state has no attributes to read. It also counts as false in an if, as "
            f"a state such as 0 or () does. {self.tree.oddity}"
        ).strip()

    def to_move(self, state: OpaqueState) -> str:
        return self.tree.to_move(state._node)

    def actions(self, state: OpaqueState) -> list[Any]:
        return self.tree.actions(state._node)

    def result(self, state: OpaqueState, action: Any) -> OpaqueState:
        return OpaqueState(self.tree.result(state._node, action))

    def is_terminal(self, state: OpaqueState) -> bool:
        return self.tree.is_terminal(state._node)

    def utility(self, state: OpaqueState) -> float:
        return self.tree.utility(state._node)

    def evaluate(self, state: OpaqueState) -> float:
        return self.tree.evaluate(state._node)

    def probability(self, state: OpaqueState, action: Any) -> float:
        return self.tree.probability(state._node, action)

    def __str__(self) -> str:
        return str(self.tree)


def varied(plain: Tree, variation: Variation) -> VariedTree | OpaqueGame:
    return (OpaqueGame if variation.states else VariedTree)(plain, variation)


def varied_trees(plain: list[Tree], limited: bool) -> Iterator[VariedTree | OpaqueGame]:
    for index, tree in enumerate(plain):
        states = "opaque" if index % 5 == 4 else ""
        yield varied(tree, Variation(states, [*MOVES][index % 3], [HUGE, TINY][index % 2]))
    # Each player is first far behind, and then far ahead, at the root and below it.
    for root in MAX, MIN:
        for nested in [[3, 5], [6, 4], [1, 2]], [[-4, -2], [-3, -1], [-6, -5]]:
            small = Estimated(nested, root, 2 if limited else inf)
            yield from (varied(small, Variation(scale=scale)) for scale in (HUGE, TINY))
        yield from (varied(small, wide) for wide in (Variation(before=MANY), Variation(after=MANY)))
    yield varied(small, Variation(steps=MANY))
