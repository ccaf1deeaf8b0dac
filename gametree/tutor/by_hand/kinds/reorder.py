"""Reorder the children so that alpha-beta prunes the most."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from gametree.errors import GametreeError, brief
from gametree.games.protocol import MAX, opponent
from gametree.games.search import minimax
from gametree.games.tree import TreeNode, inner_nodes, preorder
from gametree.notation.text import is_numeral
from gametree.tracing.value_text import number
from gametree.tracing.wording import listed, plural
from gametree.tutor.by_hand.base import Worked
from gametree.tutor.by_hand.kinds.parts import Credit, Part
from gametree.tutor.by_hand.kinds.pruning import Orders, PruningQuestion
from gametree.tutor.by_hand.marking import read_number
from gametree.tutor.by_hand.tree_answers import leaves_under
from gametree.views.pictures.drawing import draw

Plan = tuple[int, dict[TreeNode, Sequence[TreeNode]]]  # the leaves read, under these orders
ORDER_STEPS = 4
MOST_READINGS = 50  # of one answer, where equal leaves allow several


class ReorderQuestion(PruningQuestion):
    typing = 'List every leaf of your tree from the left, as in "5, 8, 2, 9". Brackets may stay in.'
    how = (
        "Any order that prunes the most is right. The order counts as four steps. It is one slip "
        "if moving one child would put it right, unless it is the tree as drawn. Otherwise it is "
        "two if it prunes more than the tree as drawn, and four if not. A wrong number is a slip, "
        "unless it is right for their own order."
    )
    working_lines = 9  # room to redraw the tree

    @cached_property
    def values(self) -> dict[TreeNode, float]:
        return {node: minimax(self.subject, node).value for node in preorder(self.root)}

    @cached_property
    def best(self) -> Orders:
        return self._plan(self.root, None)[1]

    def pruned(self, orders: Orders) -> int:
        return len(set(self.leaves).difference(self.visited(self.altered(orders))))

    @property
    def task(self) -> str:
        return (
            f"{self.convention} Reorder the children of any nodes so that it prunes as many leaves "
            "as possible. Each node keeps its own children. Give all the leaves of your new tree "
            "from left to right, and the number of leaves pruned."
        )

    def ask(self) -> list[Part]:
        most, row = self.pruned(self.best), self._row(self.root)
        hint = "Work out each node's minimax value. Which child would its player want seen first?"

        def count_credit(given: Any) -> Credit:
            count = _read_count(given)
            fault = f"The best order prunes {plural(most, 'leaf', 'leaves')}, not {number(count)}."
            return Credit(int(count != most), fault)

        shown, recount = ", ".join(map(number, row)), "Run alpha-beta on your tree, and count."
        return [
            Part("leaves", "Leaves, from the left", ORDER_STEPS, row, shown, self._credit, hint),
            Part("pruned", "Number pruned", 1, most, str(most), count_credit, recount),
        ]

    def followed_through(self, given: Mapping[str, Any], slips: dict[str, int]) -> int:
        orders = self._kindest(self._read(given["leaves"])) if "leaves" in given else None
        if orders and "pruned" in given and _read_count(given["pruned"]) == self.pruned(orders):
            return slips["leaves"]
        return sum(slips.values())

    @property
    def worked(self) -> Worked:
        values = [f"{node.label} = {number(self.values[node])}" for node in inner_nodes(self.root)]
        run, row = self.traced(self.altered(self.best)), self._row(self.root)
        lines = [
            f"By minimax, {listed(values)}. No order changes these.",
            "Along the line of best play, visit the best child first. Elsewhere, visit first a "
            "child that is good enough to cut, and of those the one that needs the fewest leaves.",
            f"One such order is {self.parts[0].shown}. It prunes {self.pruned(self.best)} of the "
            f"{len(self.leaves)} leaves, where the tree as drawn prunes {self.pruned({})}.",
            f"That order reads {listed(number(row[index]) for index in run.leaves_read)}.",
        ]
        return Worked([draw(run)], lines)

    def _plan(self, node: TreeNode, side: str | None) -> Plan:
        """The cheapest way to show that `node` suits `side` as well as the root's value does.

        With no side, `node` has the root's value, and that must be shown exactly. Sorting by
        value is not enough: a worse move may cut as well, and have fewer leaves under it.
        """
        if not node.children:
            return 1, {}
        children = list(self.altered().actions(node))
        if side == opponent(node.player):
            return _joined(node, children, [self._plan(child, side) for child in children])
        if side:
            cutting = [child for child in children if self._cuts(child, side)]
            plans = [_joined(node, _first(c, children), [self._plan(c, side)]) for c in cutting]
            return min(plans, key=lambda plan: plan[0])
        rival, value = opponent(node.player), self.values[node]
        exact = {c: self._plan(c, None) for c in children if self.values[c] == value}
        rest = {c: self._plan(c, rival) if self._cuts(c, rival) else exact[c] for c in children}
        first = min(exact, key=lambda child: exact[child][0] - rest[child][0])
        return _joined(node, _first(first, children), list((rest | {first: exact[first]}).values()))

    def _cuts(self, node: TreeNode, side: str) -> bool:
        value, target = self.values[node], self.values[self.root]
        return self.on_equal if value == target else (value > target) == (side == MAX)

    def _row(self, node: TreeNode) -> list[float]:
        children = self.altered(self.best).actions(node)[:: -1 if self.backwards else 1]
        return [value for child in children for value in self._row(child)] or [node.value]

    def _credit(self, given: Any) -> Credit:
        row = self._read(given)
        due, theirs = _bag(self.root), Counter(row)
        if missing := due - theirs:
            names = listed(map(number, missing.elements()))
            return Credit(ORDER_STEPS, f"Your list lacks {names}. Give every leaf, pruned or not.")
        if surplus := theirs - due:
            return Credit(ORDER_STEPS, f"Your list has a {number(next(iter(surplus)))} too many.")
        orders = self._kindest(row)
        if orders is None:
            return Credit(
                ORDER_STEPS, "No reordering gives your list. The leaves under a node stay together."
            )
        pruned, most = self.pruned(orders), self.pruned(self.best)
        slips = 0 if pruned == most else 2 if pruned > self.pruned({}) else ORDER_STEPS
        copied = row == [leaf.value for leaf in leaves_under(self.root)]
        if slips and not copied and most in map(self.pruned, _one_move_from(orders)):
            slips = 1
        count = plural(pruned, "leaf", "leaves")
        return Credit(slips, f"Your order prunes {count}, and another order prunes more.")

    def _kindest(self, row: list[float]) -> Orders | None:
        """Of the reorderings that give this row, the one that prunes the most."""
        readings = self._readings(self.root, row) if Counter(row) == _bag(self.root) else ()
        return max(islice(readings, MOST_READINGS), key=self.pruned, default=None)

    def _read(self, given: Any) -> list[float]:
        """The names of inner nodes are passed over."""
        named = {node.label.casefold(): node for node in preorder(self.root)}
        row = []
        for word in re.findall(r"[^\s,;:=|\[\](){}'\"]+", str(given)[:5_000].replace("−", "-")):
            node = named.get(word.casefold())
            if is_numeral(word):
                row.append(read_number(word, "leaves"))
            elif node and not node.children:
                row.append(node.value)
            elif not node and word.casefold() not in ("max", "min", "and"):
                raise GametreeError(f"In 'leaves', {brief(word)} is not a leaf.")
        return row

    def _readings(self, node: TreeNode, row: list[float]) -> Iterator[Orders]:
        """The reorderings under `node` that give this row, which holds just its leaves."""
        for children, orders in self._fillings(list(node.children), row):
            yield {**orders, node: children[:: -1 if self.backwards else 1]}

    def _fillings(
        self, children: list[TreeNode], row: list[float]
    ) -> Iterator[tuple[list[TreeNode], Orders]]:
        if not children:
            yield [], {}
        # Children that are alike can swap to no effect, so only one of them is tried.
        for child in {_shape(child): child for child in children}.values():
            size = len(leaves_under(child))
            if Counter(row[:size]) == _bag(child):
                others = [other for other in children if other is not child]
                for inside in self._readings(child, row[:size]):
                    for rest, orders in self._fillings(others, row[size:]):
                        yield [child, *rest], {**inside, **orders}


def _read_count(given: Any) -> float:
    return read_number(re.sub(r"\s*lea(f|ves).*", "", str(given)), "pruned")


def _one_move_from(orders: Orders) -> Iterator[Orders]:
    for node, children in orders.items():
        for child in children:
            others = [other for other in children if other is not child]
            for place in range(len(children)):
                yield {**orders, node: [*others[:place], child, *others[place:]]}


def _first(child: TreeNode, children: list[TreeNode]) -> list[TreeNode]:
    return sorted(children, key=lambda other: other is not child)


def _joined(node: TreeNode, order: list[TreeNode], plans: list[Plan]) -> Plan:
    orders = {inner: children for _, plan in plans for inner, children in plan.items()}
    return sum(read for read, _ in plans), orders | {node: order}


def _bag(node: TreeNode) -> Counter[float]:
    return Counter(leaf.value for leaf in leaves_under(node))


def _shape(node: TreeNode) -> str:
    inside = " ".join(sorted(map(_shape, node.children)))
    return f"{node.player}({inside})" if node.children else str(node.value)
