"""Finds the fewest slips that explain an answer about a tree.

A later step may rest on an earlier entry as it is written, or on what should be there. So writing
an entry adds ways to read the answer and removes none, and the key is always one of them.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from math import inf
from typing import NamedTuple, TypeVar

from gametree.games.protocol import CHANCE, MAX
from gametree.games.tree import TreeNode
from gametree.tutor.by_hand.marking import close
from gametree.tutor.by_hand.slips import Tally
from gametree.tutor.by_hand.tree_answers import TreeAnswer, leaves_under
from gametree.tutor.faulty_games import ModelSearch

MOST_SUMS = 500  # each wrong child doubles a chance node's readings
Key = TypeVar("Key")
Faults = frozenset[tuple[str, TreeNode]]  # "value", "pruned" or "move", and at which node
NONE: Faults = frozenset()


class Best(NamedTuple):
    """The best child so far."""

    value: float
    move: TreeNode | None = None  # kept at the root only


Reading = tuple[Best, Faults]


def steps_in(right: ModelSearch) -> int:
    """Each value, each cut and the move. Saying that there is no cut is a step too."""
    inner = [node for node in right.values if node.children]
    cuts = sum(node.children[-1] not in right.values for node in inner)
    return len(inner) + max(cuts, right.prunes) + (right.tree.initial.player != CHANCE)


class TreeSlips:
    def __init__(self, answer: TreeAnswer, right: ModelSearch, truth: dict[TreeNode, float]):
        self.answer, self.right, self.truth = answer, right, truth
        self.root: TreeNode = right.tree.initial
        self.steps = steps_in(right)
        self._skips, self._values = cache(answer.skips), cache(self._handed_up)
        self.faults = min(self._values(self.root, -inf, inf).values(), key=self._cost)

    @property
    def tally(self) -> Tally:
        """A missing list of pruned leaves is a slip, as well as each cut that it would give."""
        slips, steps, cuts = self._tally(self.faults)
        more = 0
        if self.right.prunes and not self.answer.lists_pruned:
            more = 2 if len(self.right.values) == len(self.truth) else 1  # "none" is missed too
        return Tally(slips + more, steps, cuts + more)

    def _handed_up(self, node: TreeNode, alpha: float, beta: float) -> dict[float, Faults]:
        """The values that the node may give its parent."""
        if not node.children:
            return {node.value: NONE}
        ends = self._averages(node) if node.player == CHANCE else self._picks(node, alpha, beta)
        found = [
            (best.value, faults | self._judged(node, best, alpha, beta)) for best, faults in ends
        ]
        if claim := self.answer.claims.get(node):
            if self._misread_a_leaf(node, alpha, beta):
                found.append((claim.value, self._judged(node, Best(inf), alpha, beta)))
            key = self.right.values.get(node, claim.value)
            rounded = self.right.prunes and close(claim.value, key)  # 0.33 ties with a third
            fewest = min((faults for _, faults in found), key=self._cost)
            found.insert(0, (key if rounded else claim.value, fewest))
        return self._fewest(found)

    def _averages(self, node: TreeNode) -> list[Reading]:
        sums = {0.0: NONE}
        for child, chance in zip(node.children, node.chances, strict=True):
            values = self._values(child, -inf, inf)
            sums = self._fewest(
                (total + chance * value if chance else total, faults | more)
                for total, faults in sums.items()
                for value, more in values.items()
            )
            if len(sums) > MOST_SUMS:  # keep those nearest to what is written, and to the key
                pairs = list(sums.items())
                sums = dict(pairs[: MOST_SUMS // 2] + pairs[-MOST_SUMS // 2 :])
        return [(Best(total), faults) for total, faults in sums.items()]

    def _picks(self, node: TreeNode, alpha: float, beta: float) -> list[Reading]:
        """Every way to go through the children. However its cut is wrong, that is one slip."""
        miscut = frozenset({("pruned", node)})
        going = {Best(-inf if node.player == MAX else inf): NONE}
        ended: list[Reading] = []
        for place, child in enumerate(node.children):
            onward: list[Reading] = []
            rest_skipped = all(map(self._skips, node.children[place:]))
            skipped = self._skips(child)
            for best, faults in going.items():
                window = self._narrowed(node, best.value, alpha, beta)
                shut = place > 0 and self.right.cuts(MAX, *window)
                if shut:
                    ended.append((best, faults if rest_skipped else faults | miscut))
                # If an inner node is read although it is listed as pruned, the slip is below it.
                spoilt = faults | miscut if shut or skipped and not child.children else faults
                # A slip in the cut excuses the nodes that it skips, if the value here follows.
                if skipped and place and (not rest_skipped or self._claims(node, best.value)):
                    (ended if rest_skipped else onward).append((best, faults | miscut))
                for bounds in {window, (alpha, beta)} if shut else [window]:
                    values = self._values(child, *bounds)
                    onward += self._compared(node, best, spoilt, child, values)
            going = self._fewest(onward)
        return [*ended, *going.items()]

    def _compared(
        self,
        node: TreeNode,
        best: Best,
        faults: Faults,
        child: TreeNode,
        values: dict[float, Faults],
    ) -> Iterator[Reading]:
        for value, more in values.items():
            better = value > best.value if node.player == MAX else value < best.value
            # With pruning, an equal number may be only a bound.
            if better or child is node.children[0] or value == best.value and not self.right.prunes:
                yield Best(value, child if node is self.root else None), faults | more
            if not better and child is not node.children[0]:
                yield best, faults | more

    def _judged(self, node: TreeNode, best: Best, alpha: float, beta: float) -> Faults:
        """The slips in what is written at this node, if its children come to `best`."""
        claim, pruned = self.answer.claims.get(node), self.answer.pruned
        miscut = any(x in pruned and x in self.right.read for x in leaves_under(node))
        signs = {"": True, "≤": miscut or best.value <= alpha, "≥": miscut or best.value >= beta}
        right = claim is not None and close(claim.value, best.value) and signs[claim.sign]
        faults = NONE if right else frozenset({("value", node)})
        if node is self.root and node.player != CHANCE and not self._move_follows(best):
            faults |= {("move", node)}
        return faults

    def _move_follows(self, best: Best) -> bool:
        move = self.answer.move
        if move is None:
            return False
        claim = self.answer.claims.get(move)
        values = [self.right.values.get(move, self.truth[move]), *([claim.value] if claim else [])]
        # Picking the wrong child spoils both the root's value and the move, but is one slip.
        picked = not self._claims(self.root, best.value) and any(
            self._claims(self.root, v) for v in values
        )
        return move is best.move or close(self.truth[move], self.right.value) or picked

    def _misread_a_leaf(self, node: TreeNode, alpha: float, beta: float) -> bool:
        """Whether the value is no leaf's, but the cut is right for that value."""
        leaves, value = node.children, self.answer.claims[node].value
        if leaves_under(node) != list(leaves) or any(close(value, x.value) for x in leaves):
            return False
        skipped = list(map(self._skips, leaves))
        shut = self.right.cuts(MAX, *self._narrowed(node, value, alpha, beta))
        return not any(skipped) or shut and not skipped[0] and skipped == sorted(skipped)

    def _claims(self, node: TreeNode, value: float) -> bool:
        return node in self.answer.claims and close(self.answer.claims[node].value, value)

    def _narrowed(
        self, node: TreeNode, best: float, alpha: float, beta: float
    ) -> tuple[float, float]:
        if not self.right.prunes:
            return alpha, beta
        return (max(alpha, best), beta) if node.player == MAX else (alpha, min(beta, best))

    def _tally(self, faults: Faults) -> Tally:
        return Tally(len(faults), self.steps, sum(part == "pruned" for part, _ in faults))

    def _cost(self, faults: Faults) -> tuple[float, int]:
        return self._tally(faults).lost, len(faults)

    def _fewest(self, readings: Iterable[tuple[Key, Faults]]) -> dict[Key, Faults]:
        fewest: dict[Key, Faults] = {}
        for key, faults in readings:
            fewest[key] = min(fewest.get(key, faults), faults, key=self._cost)
        return fewest
