"""The question that asks for a game tree to be searched by hand."""

import json
from copy import copy
from functools import cached_property
from typing import Any

from gametree.algorithms import ALGORITHMS
from gametree.errors import GametreeError
from gametree.games.tree import Tree
from gametree.tracing.pipeline import trace
from gametree.tracing.traces import Trace
from gametree.tracing.value_text import number
from gametree.tutor.by_hand.base import Question, Rules, SchemeRow, Worked
from gametree.tutor.by_hand.drill_sheets import TreeSheet
from gametree.tutor.by_hand.marking import Marking
from gametree.tutor.by_hand.slips import SHORT, rule
from gametree.tutor.by_hand.tree_marker import TreeMarker
from gametree.tutor.by_hand.tree_slips import steps_in
from gametree.views.pictures.drawing import draw


class TreeQuestion(Question[Tree]):
    def __init__(self, kind: str, subject: Tree, rules: Rules | None = None) -> None:
        super().__init__(kind, subject, rules)
        self.algorithm = ALGORITHMS[kind]
        if not subject.initial.children:
            raise GametreeError("This tree is one leaf, with no move to make. Give it children.")
        if subject.has_chance and not self.algorithm.chance:
            raise GametreeError(
                f"{kind!r} does not suit a tree with chance nodes. Choose 'expectiminimax'."
            )
        self.subject = facing(subject, self.rules.get("right_to_left", subject.right_to_left))
        if self.subject.right_to_left:
            self.rules["right_to_left"] = True  # so that a drill's later questions go the same way
        self.prune_on_equal = self.rules.get("prune_on_equal", True)

    @cached_property
    def marker(self) -> TreeMarker:
        return TreeMarker(self.subject, self.algorithm.prunes, self.prune_on_equal)

    @cached_property
    def trace(self) -> Trace:
        keywords = {name: self.rules[name] for name in self.algorithm.rules if name in self.rules}
        return trace(self.algorithm.function, self.subject, **keywords)

    def solve(self) -> dict[str, Any]:
        return self.marker.key(self.trace)

    def judge(self, answer: object) -> Marking:
        return self.marker.mark(answer)

    def sheet(self) -> TreeSheet:
        return TreeSheet(self.subject, self.marker.form)

    @property
    def task(self) -> str:
        form, root = self.marker.form, self.subject.initial
        text = self.algorithm.task.format(
            direction="right to left" if form.backwards else "left to right",
            backwards=", from right to left" if form.backwards else "",
            when="when α ≥ β" if self.prune_on_equal else "only when α > β",
            lettered="inner" if any(node.name for node in form.inner) else "lettered",
        )
        return f"{text}, and {root.player}'s move." if form.move_part else f"{text}."

    @property
    def paper_task(self) -> str:
        text = f"{self.task} Write each value beside its node."
        if self.algorithm.chance:
            text += " Two decimal places are enough."
        if self.algorithm.prunes and self.marker.form.by_place:
            text += " Give pruned leaves by their places from the left: L1, L2 and so on."
        return text

    @property
    def form(self) -> str:
        form = self.marker.form
        blanks = ", ".join(
            f"{_quoted(part)}: {'[...]' if part == form.pruned_part else '...'}"
            for part in form.parts
        )
        text = f"Answer with a dict: {{{blanks}}}."
        if any(form.names[node] != node.label for node in form.inner):
            text += " Nodes that share a name are numbered, level by level from the left."
        if form.move_part:
            example = form.names[form.twins[self.subject.initial.children[0]]]
            text += f" The move is the node moved to, such as {_quoted(example)}."
        named = any(form.names[leaf] == leaf.name for leaf in form.leaves)
        leaves = "by name or value" if named else "by value"
        leaves = 'by place from the left ("L1", "L2"...)' if form.by_place else leaves
        if form.pruned_part:
            text += (
                f' List pruned leaves {leaves}, write a bound as "<= 2" or ">= 6", and leave out '
                "a node that is never visited."
            )
        return text

    @property
    def blanks(self) -> list[str]:
        form = self.marker.form
        asked = [(form.pruned_part, "Pruned leaves:"), (form.move_part, "Move:")]
        # Most of the working goes on the figure.
        return [""] * 4 + [label for part, label in asked if part]

    @property
    def worked(self) -> Worked:
        return Worked([draw(self.trace)], [step.sentence for step in self.trace.told])

    @property
    def scheme(self) -> list[SchemeRow]:
        form, steps = self.marker.form, steps_in(self.marker.right)
        answer = [self.values]
        how = "A slip is a wrong or missing value or move. Two decimal places are enough."
        if form.pruned_part:
            pruned = ", ".join(map(self._printed, self.key[form.pruned_part]))
            answer.append(f"Pruned leaves: {pruned or 'none'}")
            how = (
                "A slip is a wrong or missing value or move, or a node whose cut is wrong or "
                "missed. A bound may be given as its number alone. A value at a pruned node costs "
                "nothing. If the pruned leaves are not given, every cut is missed, and that is one "
                "slip in a cut more. Never give less than that would earn."
            )
        if form.move_part:
            answer.append(f"Move: to {self._printed(self.key[form.move_part])}")
        cuts = (
            " A slip in a cut costs a full quarter." if form.pruned_part and steps > SHORT else ""
        )
        return [SchemeRow(10, ". ".join(answer), f"{how} {rule(steps)}{cuts}")]

    @property
    def values(self) -> str:
        """The key's values as they are printed: "A = 3, B ≤ 2"."""
        others = self.marker.form.pruned_part, self.marker.form.move_part
        nodes = {name: entry for name, entry in self.key.items() if name not in others}
        pairs = (
            f"{name} {'' if isinstance(entry, str) else '= '}{shown(entry)}"
            for name, entry in nodes.items()
        )
        return ", ".join(pair.replace(" ", "\N{NO-BREAK SPACE}") for pair in pairs)

    def _printed(self, name: str | int) -> str:
        """Where the question asks for places, each leaf has its place and its value."""
        form = self.marker.form
        for place, leaf in form.places.items() if form.by_place else ():
            if form.names[leaf] == name:
                return f"{place} ({number(leaf.value)})"
        return name if isinstance(name, str) else number(name)


def facing(tree: Tree, right_to_left: bool) -> Tree:
    """The same nodes, to be visited in that direction."""
    if tree.right_to_left == right_to_left:
        return tree
    turned = copy(tree)
    turned.right_to_left = right_to_left
    return turned


def _quoted(name: str | int) -> str:
    return json.dumps(name, ensure_ascii=False)


def shown(value: float | str) -> str:
    text = value if isinstance(value, str) else number(value)
    return text.replace("<=", "≤").replace(">=", "≥").replace("-", "−")
