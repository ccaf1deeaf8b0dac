"""Builds each of these kinds to its specification, by drawing subjects until one meets it.

Marks depend on the subject that a seed gives, so nothing here may change. Golden tests hold it.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from gametree.errors import GametreeError
from gametree.games.protocol import MAX
from gametree.games.tree import Spec, Tree, inner_nodes, leaves
from gametree.paths.graph import Graph
from gametree.paths.search import ucs
from gametree.tutor.by_hand.kinds.heuristic import HeuristicQuestion
from gametree.tutor.by_hand.kinds.leaf_range import LeafRangeQuestion
from gametree.tutor.by_hand.kinds.passes import Passes
from gametree.tutor.by_hand.kinds.reorder import ReorderQuestion
from gametree.tutor.by_hand.question_graphs import COLUMNS, consistent_estimates, random_roads
from gametree.tutor.dice import Dice

# By level. Each pair is the fewest and the most.
DEEPENING_VISITS = {1: (12, 17), 2: (18, 25), 3: (26, 38)}
IDA_PASSES = {1: 3, 2: 4, 3: 5}
IDA_VISITS = {1: (7, 12), 2: (12, 18), 3: (18, 28)}
BRANCHING = {1: [(3, 3), (2, 4)], 2: [(2, 3), (2, 2), (2, 3)], 3: [(2, 2)] * 3 + [(2, 3)]}
MOST_LEAVES = {1: 10, 2: 14, 3: 18}


def build_heuristic(level: int, dice: Dice) -> Graph:
    """The two ranges end apart, and from level 2 an edge into B sets a lower limit.

    As drawn, h is as often consistent as only admissible, or neither.
    """
    verdict, graphs = dice.between(0, 2), _graphs(level, dice, informed=True)
    while True:
        graph = next(graphs)
        posed = HeuristicQuestion("admissible", graph)
        low, high = map(int, posed.consistent("B")[:2])
        true = int(posed.admissible("B").high)
        if low < high < true and (low > 0 or level == 1) and "G" not in graph.successors["B"]:
            choices = [(low, high), (high + 1, true), (true + 1, true + 3)]
            h = posed.h | {"B": dice.between(*choices[verdict])}
            return Graph(graph.edges, start="S", goal="G", heuristic=h)


def build_deepening(level: int, dice: Dice) -> Graph:
    """Some pass visits a state twice, and the route found is not the cheapest."""

    def suits(graph: Graph) -> bool:
        run, (fewest, most), cheapest = Passes(graph, False), DEEPENING_VISITS[level], ucs(graph)
        repeats = any(
            len({node.state for node in each.visited}) < len(each.visited) for each in run.passes
        )
        cost = sum(graph.successors[a][b] for a, b in pairwise(run.route))
        dearer = cheapest is not None and cost > cheapest.cost
        return fewest <= len(run.visits) <= most and repeats and dearer

    return next(filter(suits, _graphs(level, dice, informed=False)))


def build_ida_star(level: int, dice: Dice) -> Graph:
    """The last pass backs out of a wrong turn. From level 2, an earlier one cuts off the goal."""

    def suits(graph: Graph) -> bool:
        run, (fewest, most) = Passes(graph, True), IDA_VISITS[level]
        tempts = any(cut.state == "G" for each in run.passes for cut in each.cut_off)
        sized = len(run.passes) == IDA_PASSES[level] and fewest <= len(run.visits) <= most
        return sized and len(run.passes[-1].visited) > len(run.route) and (tempts or level == 1)

    return next(filter(suits, _graphs(level, dice, informed=True)))


def build_leaf_range(level: int, dice: Dice) -> Tree:
    """x decides a cut, from either side. From level 2, the marked branch is not beside it."""
    while True:
        tree = _tree(level, dice, unknown=dice.between(0, MOST_LEAVES[level] - 2))
        if not any(leaf.name for leaf in leaves(tree)):
            continue
        try:
            posed = LeafRangeQuestion("leaf_range", tree)
            LeafRangeQuestion("leaf_range", tree, {"right_to_left": True})
        except GametreeError:  # x decides nothing
            continue
        if level == 1 or posed.parents[posed.x] is not posed.parents[posed.branch]:
            return tree


def build_reorder(level: int, dice: Dice) -> Tree:
    """Best child first prunes the most, and neither the tree as drawn nor its mirror comes near."""
    while True:
        posed = ReorderQuestion("reorder", _tree(level, dice))
        inner, most = inner_nodes(posed.root), posed.pruned(posed.best)
        mirror = {node: node.children[::-1] for node in inner}
        best_first = {
            node: sorted(node.children, key=posed.values.__getitem__, reverse=node.player == MAX)
            for node in inner
        }
        if posed.pruned(best_first) == most >= max(posed.pruned({}), posed.pruned(mirror)) + 2:
            return posed.subject


def _graphs(level: int, dice: Dice, informed: bool) -> Iterator[Graph]:
    while True:
        edges = random_roads(COLUMNS[level], dice)
        h = next(consistent_estimates(edges, dice)) if informed else None
        yield Graph(edges, start="S", goal="G", heuristic=h)


def _tree(level: int, dice: Dice, unknown: int | None = None) -> Tree:
    """Its leaves differ. The one at the index `unknown`, if there is one, is named x."""

    def grown(plies: list[tuple[int, int]]) -> Any:
        if plies:
            return [grown(plies[1:]) for _ in range(dice.between(*plies[0]))]
        index, value = next(values)
        return Spec(value, name="x") if index == unknown else value

    while True:
        values = enumerate(dice.shuffled(range(-9, 21)))
        tree = Tree(grown(BRANCHING[level]))
        if len(leaves(tree)) <= MOST_LEAVES[level]:
            return tree
