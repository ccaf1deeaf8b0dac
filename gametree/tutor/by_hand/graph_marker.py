"""Marks a graph search worked by hand. It counts the fewest slips that explain the answer."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from itertools import pairwise, product
from typing import Any, NamedTuple

from gametree.algorithms import Row
from gametree.errors import GametreeError, brief
from gametree.paths.graph import Graph
from gametree.paths.protocol import State
from gametree.tracing.paths.steered_search import SteeredSearch
from gametree.tracing.traces import Trace
from gametree.tracing.value_text import number
from gametree.tutor.by_hand.graph_working import Following
from gametree.tutor.by_hand.marking import (
    Entries,
    Marking,
    Slip,
    close,
    read_list,
    read_number,
    spelling,
)
from gametree.tutor.by_hand.slips import Tally, corrections
from gametree.tutor.mistakes import path_models

PARTS = ("order", "route", "cost")
SMALL_ERROR, LARGE_ERROR = 3, 10  # by how much one g or h may be out


class GraphAnswer(NamedTuple):
    order: list[State]
    route: list[State]
    cost: float | None
    blank: Sequence[str] = ()  # an empty list is an answer, and a missing one is not
    unread: Sequence[str] = ()


class GraphMarker:
    def __init__(self, graph: Graph, row: Row, rules: Mapping[str, str], run: Trace) -> None:
        self.graph, self.row, self.rules = graph, row, rules
        route, cost = (run.result.states, run.result.cost) if run.result else ([], None)
        self.right = GraphAnswer(run.expansion_order, route, cost)
        self.expansions = max(1, len(self.right.order))  # saying that there are none is a step
        self.steps = self.expansions + (2 if route else 1)

    def key(self) -> dict[str, Any]:
        order, route, cost = self.right.order, self.right.route, self.right.cost
        plain = cost if isinstance(cost, int | None) else float(cost)
        return {"order": list(order), "route": list(route), "cost": plain}

    def mark(self, given: object) -> Marking:
        answer = self._read(given)
        following = Following(self._search(self.graph), answer.order)
        (count, _, major), slips = self._judge_order(following, answer)
        ending = [self._judge_route(following, answer), self._judge_cost(answer)]
        slips += filter(None, ending)
        count += sum(map(bool, ending))
        if count > 1 and any(self._gives(graph, answer) for graph in self._misreadings(answer)):
            count, major = 1, 0
        tally = Tally(count, self.steps, major)
        return Marking.of(tally, slips[:count], self._mistakes(answer), "", answer.unread)

    def _search(self, graph: Graph) -> SteeredSearch:
        return SteeredSearch(graph, self.row.order, self.rules)

    def _read(self, given: object) -> GraphAnswer:
        entries = Entries(given, PARTS)
        lists = {part: entries.read(part, self._states) for part in PARTS[:2]}
        for part, states in lists.items():
            strangers = [state for state in states or [] if state not in self.graph.successors]
            entries.unread += [
                f"In {part!r}, {brief(name)} is not a state of this graph." for name in strangers
            ]
        order, route = (states or [] for states in lists.values())
        if order and self.graph.is_goal(order[-1]):  # some books count the goal as expanded
            order.pop()
        blank = [part for part, states in lists.items() if states is None]
        return GraphAnswer(order, route, entries.read("cost", read_number), blank, entries.unread)

    def _states(self, given: object, part: str) -> list[State]:
        """A name that is no state's stays in the list, as a wrong entry."""
        known = {spelling(state): state for state in self.graph.successors}
        known |= {str(state): state for state in self.graph.successors}
        if isinstance(given, str) and spelling(given) in known:
            given = [given]
        elif isinstance(given, str) and all(len(name) == 1 for name in known):
            given = re.findall(r"\w", given)
        elif isinstance(given, str) and re.search(r"[,→>]", given):
            given = re.split(r",|→|-?>", given)
        if isinstance(given, set | frozenset):
            raise GametreeError(
                f"{part!r} must be a list in square brackets, as a set has no order."
            )
        names = map(str, read_list(given, part))
        return [known.get(name, known.get(spelling(name), name)) for name in names]

    def _judge_order(self, following: Following, answer: GraphAnswer) -> tuple[Tally, list[Slip]]:
        """The slips by the student's own frontier, or by the key, whichever are fewer."""
        if "order" in answer.blank:
            text = "No order is given. If no state is expanded, write []."
            slip = Slip("order", 0, text, "Which state is expanded first?")
            return Tally(self.expansions, self.steps), [slip]
        count = min(self.expansions, corrections(answer.order, self.right.order))
        choices = len(following.slips)
        if choices < count and not following.unfinished:
            return Tally(choices, self.steps, major=choices), following.slips
        return Tally(count, self.steps), following.slips[:count]

    def _misreadings(self, answer: GraphAnswer) -> Iterator[Graph]:
        """The graph with one h or one cost that is wrong, or with one edge overlooked."""
        # A large enough error would excuse any route that is copied out with no search at all.
        searched = answer.order != answer.route[:-1]
        most = LARGE_ERROR if searched else SMALL_ERROR
        errors: list[float] = [*range(-most, 0), *range(1, most + 1)]
        h = (self.graph.estimates or {}) if self.row.informed else {}
        for state, error in product(h, errors):
            yield self._altered(estimates={**h, state: h[state] + error})
        if answer.cost is not None and (own := _cost_of(answer.route, self.graph)) is not None:
            errors.append(answer.cost - own)
        if self.row.order not in ("g", "f"):
            errors = []
        edges = self.graph.successors
        for state in filter(answer.order.__contains__, edges):
            for to, cost in edges[state].items():
                wrong = [{**edges[state], to: cost + e} for e in errors if cost + e >= 0]
                wrong += [{s: c for s, c in edges[state].items() if s != to}] * searched
                yield from (self._altered(successors={**edges, state: each}) for each in wrong)

    def _altered(self, **changes: object) -> Graph:
        graph = copy(self.graph)
        vars(graph).update(changes)
        return graph

    def _gives(self, graph: Graph, answer: GraphAnswer) -> bool:
        """Whether a right search of that graph gives the whole of this answer."""
        search = self._search(graph)
        for state in answer.order:
            if state not in search.foremost(search.frontier) or graph.is_goal(state):
                return False
            search.expand(state)
        goals = [search.frontier[s] for s in search.foremost(search.frontier) if graph.is_goal(s)]
        costs = [_cost_of(answer.route, each) for each in (graph, self.graph)]
        routes = [list(goal.route().states) for goal in goals]
        return answer.route in routes and any(_same(answer.cost, cost) for cost in costs)

    def _judge_route(self, following: Following, answer: GraphAnswer) -> Slip | None:
        own = following.routes
        if answer.route in [self.right.route, *own] and "route" not in answer.blank:
            return None
        route = " → ".join(map(str, own[0] if own else self.right.route))
        text = "Each state remembers which state's expansion last put it on the frontier. "
        if following.search.keeps_both:
            text = "Each node remembers which node's expansion put it on the frontier. "
        text += f"Following those back from the goal gives {route}."
        text = text if route else "No goal is reached."
        hint = "Which expansion last put the goal on the frontier? Work back from there."
        if following.search.keeps_both:
            hint = "Which node of the goal ends the search? Work back through its parents."
        if not answer.route:
            text = "No route is given." if self.right.route else "If there is no route, write []."
        return Slip("route", None, text, hint)

    def _judge_cost(self, answer: GraphAnswer) -> Slip | None:
        own = _cost_of(answer.route, self.graph)
        if not self.right.route or _same(answer.cost, own) or _same(answer.cost, self.right.cost):
            return None
        whose, cost = (
            ("The right route's", self.right.cost) if own is None else ("The route's", own)
        )
        text = f"{whose} edges add up to {number(cost)}, not {number(answer.cost)}."
        hint = "Add up the costs of the route's edges, and leave h out."
        return Slip("cost", None, "No cost is given." if answer.cost is None else text, hint)

    def _mistakes(self, answer: GraphAnswer) -> set[str]:
        fitting = set()
        for name, model, priority in path_models(self.row):
            wrong = model(self.graph, priority, self.rules)
            goal = wrong.finish(len(answer.order))
            route = goal.route().states if goal else []
            shows = wrong.order != self.right.order or answer.route not in ([], self.right.route)
            if shows and wrong.order == answer.order and answer.route in ([], route):
                fitting.add(name)
        return fitting


def _cost_of(route: Sequence[State], graph: Graph) -> float | None:
    """None if it has no edges, or has one that the graph lacks."""
    costs = [graph.successors.get(a, {}).get(b) for a, b in pairwise(route)]
    return None if None in costs or not costs else sum(filter(None, costs))


def _same(given: float | None, cost: float | None) -> bool:
    return given is not None and cost is not None and close(given, cost)
