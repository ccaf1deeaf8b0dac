"""Builds each tree question to its specification, by drawing trees until one meets it.

Marks depend on the tree that a seed gives, so nothing here may change. Golden tests hold it.
"""

from itertools import combinations
from math import prod
from typing import Any

from gametree.algorithms import Row
from gametree.games.protocol import CHANCE, MAX, MIN
from gametree.games.search import minimax
from gametree.games.tree import Spec, Tree, preorder
from gametree.tutor.dice import Dice
from gametree.tutor.faulty_games import Model, ModelSearch
from gametree.tutor.mistakes import game_mistakes

SHAPES = {1: (3, 3), 2: (3, 2, 2), 3: (2, 2, 2, 2)}  # the branching at each ply
PRUNED = {1: (2, 3), 2: (3, 4, 5), 3: (4, 5, 6, 7)}  # how many leaves
# The mistakes to expose, the most often hidden first. Any cut exposes never-prunes, and at two
# plies the deeper ones too. Under four plies, parent-bound-only is no mistake.
DEEPER = ("root-keeps-no-bound", "prunes-one-side", "shared-bounds")
EXPOSED = {1: ("shared-bounds",), 2: DEEPER, 3: ("parent-bound-only", *DEEPER)}
BOTH_MAXIMISE, SIDES_SWAPPED = Model(maximisers=(MAX, MIN)), Model(maximisers=(MIN,))
DICE_LEVELS = {1: (MAX, CHANCE), 2: (MAX, CHANCE, MIN), 3: (MAX, CHANCE, MIN, CHANCE)}
ODDS = [(0.25, 0.75), (0.75, 0.25), (0.2, 0.8), (0.8, 0.2), (0.4, 0.6), (0.6, 0.4)]


def build_tree(row: Row, level: int, dice: Dice) -> Tree:
    while True:
        # Distinct leaves give one best move, and the same cuts under either tie rule.
        leaves = dice.shuffled(range(-9, 21))[: prod(SHAPES[level])]
        if row.chance:
            tree = Tree(_with_dice(leaves, SHAPES[level], DICE_LEVELS[level], dice))
            if _needs_the_probabilities(tree):
                return tree
            continue
        nested: list[Any] = leaves
        for size in reversed(SHAPES[level]):
            nested = [nested[first : first + size] for first in range(0, len(nested), size)]
        tree = Tree(nested[0])
        if row.prunes:
            telling = _exposes_bad_pruning(tree, level)
        else:  # chasing the best leaf must lead astray
            telling = ModelSearch(BOTH_MAXIMISE).on(tree).move != minimax(tree).move
        if telling and _needs_both_sides(tree):
            return tree


def _needs_both_sides(tree: Tree) -> bool:
    right = minimax(tree).value
    return all(ModelSearch(m).on(tree).value != right for m in (BOTH_MAXIMISE, SIDES_SWAPPED))


def _exposes_bad_pruning(tree: Tree, level: int) -> bool:
    right = ModelSearch().on(tree)
    if prod(SHAPES[level]) - len(right.read) not in PRUNED[level]:
        return False
    mistakes = game_mistakes(pruning=True)
    models = (model for name in EXPOSED[level] for model in mistakes[name].models)
    return all(ModelSearch(model).on(tree).read != right.read for model in models)


def _with_dice(
    leaves: list[int], shape: tuple[int, ...], players: tuple[str, ...], dice: Dice
) -> Spec | int:
    if not shape:
        return leaves.pop()
    children = [_with_dice(leaves, shape[1:], players[1:], dice) for _ in range(shape[0])]
    odds = dice.choice(ODDS) if shape[0] == 2 else dice.shuffled([0.2, 0.3, 0.5])
    return Spec(children, players[0], chances=odds if players[0] == CHANCE else ())


def _needs_the_probabilities(tree: Tree) -> bool:
    """No two children are nearly equal, so there is one best move and the weights matter."""
    right = ModelSearch(prunes=False).on(tree)
    for node in preorder(tree.initial):
        values = [right.values.get(child, child.value) for child in node.children]
        if any(abs(a - b) < 0.5 for a, b in combinations(values, 2)):
            return False
    return True
