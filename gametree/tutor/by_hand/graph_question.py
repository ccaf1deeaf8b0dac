"""The question that asks for a graph to be searched by hand."""

from functools import cached_property
from typing import Any

from gametree.algorithms import ALGORITHMS
from gametree.errors import GametreeError
from gametree.paths.graph import Graph
from gametree.tracing.paths.steered_search import SteeredSearch
from gametree.tracing.paths.table import MOST_EXPANSIONS
from gametree.tracing.pipeline import trace
from gametree.tracing.traces import Trace
from gametree.tracing.value_text import number
from gametree.tutor.by_hand.base import Question, Rules, SchemeRow, Worked
from gametree.tutor.by_hand.drill_sheets import GraphSheet
from gametree.tutor.by_hand.graph_marker import GraphMarker
from gametree.tutor.by_hand.graph_task import task_for
from gametree.tutor.by_hand.marking import Marking
from gametree.tutor.by_hand.slips import SHORT, rule
from gametree.views.pictures.drawing import draw


class GraphQuestion(Question[Graph]):
    def __init__(self, kind: str, subject: Graph, rules: Rules | None = None) -> None:
        super().__init__(kind, subject, rules)
        self.algorithm = ALGORITHMS[kind]
        if self.algorithm.informed and not subject.estimates:
            raise GametreeError(
                f"{kind!r} does not suit a graph with no heuristic. Give each state's h, or "
                "choose 'ucs', 'bfs' or 'dfs'."
            )
        if self.rules.get("repeats") == "tree":  # a state alone would not say which node is meant
            self.rules.setdefault("ties", "fifo")
        self.rehearsal = SteeredSearch(subject, self.algorithm.order, self.rules)
        self.rehearsal.finish(MOST_EXPANSIONS)
        if len(self.rehearsal.order) > MOST_EXPANSIONS:
            cure = "Use a smaller graph."
            if self.rehearsal.repeats == "tree":
                cure = 'A tree search can go round a cycle for ever. Use repeats="closed".'
            raise GametreeError(
                f"On this graph, {self.algorithm.title} has not ended after {MOST_EXPANSIONS} "
                f"expansions, which is too many to work by hand. {cure}"
            )

    @cached_property
    def marker(self) -> GraphMarker:
        return GraphMarker(self.subject, self.algorithm, self.rules, self.trace)

    @cached_property
    def trace(self) -> Trace:
        return trace(self.algorithm.function, self.subject, **self.rules)

    def solve(self) -> dict[str, Any]:
        return self.marker.key()

    def judge(self, answer: object) -> Marking:
        return self.marker.mark(answer)

    def sheet(self) -> GraphSheet:
        return GraphSheet(self.subject)

    @property
    def task(self) -> str:
        return task_for(self.algorithm, self.rehearsal)

    @property
    def form(self) -> str:
        return (
            'Answer with a dict: {"order": [...], "route": [...], "cost": ...}. '
            'Write states in quotes, as in ["S", "A"].'
        )

    @property
    def blanks(self) -> list[str]:
        return [""] * min(20, max(10, len(self.subject.successors))) + [
            "Order expanded:",
            "Route:",
            "Cost:",
        ]

    @property
    def worked(self) -> Worked:
        run = self.trace
        return Worked([draw(run)], [step.sentence for step in run.told], run.table)

    @property
    def scheme(self) -> list[SchemeRow]:
        order, route, cost = self.key.values()
        ending = f"Route: {' → '.join(map(str, route))}. Cost: {number(cost)}" if route else ""
        answer = f"Order: {', '.join(map(str, order)) or 'none'}. {ending or 'There is no route'}"
        how = (
            "A slip is a wrong choice from their own frontier, or a wrong or missing route or "
            "cost. If it gives fewer, count the states to add, remove, change or move to get this "
            "order. If one overlooked edge, or one g or h that is out by up to 10, explains the "
            "whole answer, that is one slip. (If the order only copies the route, allow just a g "
            "or h that is out by up to 3.) The goal may be listed last, or left out."
        )
        if self.rehearsal.tied and not self.rehearsal.ties:
            how += " Any way of breaking a tie is right. This one takes the first in."
        how += f" {rule(self.marker.steps)}"
        if self.marker.steps > SHORT:
            how += " Wrong choices cost a full quarter each, if they are the fewer."
        return [SchemeRow(10, answer, how)]
