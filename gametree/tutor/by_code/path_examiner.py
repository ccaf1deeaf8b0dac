"""Judges a student's path search, and recognises its mistake by what it does."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, groupby, pairwise
from math import inf, isclose
from operator import contains

from gametree.algorithms import ROWS
from gametree.errors import is_number
from gametree.paths.graph import Graph
from gametree.paths.protocol import Route, State
from gametree.tracing.paths.rules import Breach, breach_of, distance
from gametree.tracing.paths.steered_search import BY_AGE, SteeredSearch
from gametree.tracing.value_text import number, preview
from gametree.tutor.by_code.examiner import Examiner, Trial
from gametree.tutor.by_code.outcomes import Outcome, oddity_of, outcome_of
from gametree.tutor.by_code.path_cases import Unordered, path_cases, thinned
from gametree.tutor.by_code.variations import variation_of
from gametree.tutor.by_code.varied_graphs import VariedGraph
from gametree.tutor.mistakes import MISTAKES, path_models


class PathExaminer(Examiner):
    def cases(self) -> Iterable[Graph]:
        unordered = self.row.best_first and self.rules.get("ties") != "alphabetical"
        name = Unordered if unordered else str
        return list(path_cases(name, self.row.informed, self.rules.get("repeats")))

    def size(self, subject: Graph) -> tuple[int, ...]:
        costly = variation_of(subject).scale == 1 and max(c for *_, c in subject.edges) > 1000
        return subject.is_goal(subject.initial), costly, len(subject.successors), len(subject.edges)

    def smaller(self, subject: Graph) -> Iterable[Graph]:
        if not isinstance(subject, VariedGraph):
            return thinned(subject)
        plain, variation, informed = subject.plain, subject.variation, subject.informed
        milder = (VariedGraph(plain, milder, informed) for milder in variation.milder())
        return chain(milder, (VariedGraph(graph, variation, informed) for graph in thinned(plain)))

    def may_be_slow(self, subject: Graph, outcome: Outcome) -> bool:
        return super().may_be_slow(subject, outcome) and not _goes_round(subject, outcome)

    def expected(self, subject: Graph, fault: str) -> str:
        return _told(subject, self._ours(subject))

    def actual(self, subject: Graph, outcome: Outcome, fault: str) -> str:
        return preview(outcome.run.result) if fault == "shape" else _told(subject, outcome)

    def fault_in(self, subject: Graph, outcome: Outcome) -> str:
        states = _states(subject, outcome.run.result)
        if states is None and outcome.run.result is not None:
            return "shape"
        if self._wrong_route(subject, states, outcome.run.result):
            return "answer"
        return "work" if self._wrong_order(subject, outcome) else ""

    def _wrong_route(self, graph: Graph, states: list[State] | None, result: object) -> str:
        if states is None:
            is_possible = self.once(distance, graph, graph.goals) < inf
            return "It returns None, but there is a route." if is_possible else ""
        if not states or states[0] != graph.initial or not graph.is_goal(states[-1]):
            return "A route lists the start and the goal too. If there is none, return None."
        for a, b in pairwise(states):
            if b not in graph.successors.get(a, ()):
                return f"Its route goes from {a} to {b}, but no edge does."
        cost = _cost(graph, states)
        if isinstance(result, Route):
            if wrong := _wrong_actions(graph, states, result):
                return wrong
            cost = _cost_of_actions(graph, states, result)
        return self._longer_than_needed(graph, len(states) - 1, cost)

    def _longer_than_needed(self, graph: Graph, steps: int, cost: float) -> str:
        if self.row.order == "oldest" and steps > self.once(distance, graph, graph.goals, True):
            return "Its route does not have the fewest steps."
        if self.row.finds_cheapest and not isclose(cost, self.once(distance, graph, graph.goals)):
            return "Its route is not the cheapest."
        return ""

    def _wrong_order(self, graph: Graph, outcome: Outcome) -> str:
        # The rules are slow on a large graph, and they expect one action for each edge.
        if variation_of(graph).is_large or variation_of(graph).moves == "doubled":
            return ""
        order, rules = _order(graph, outcome), self.rules
        if breach := self.once(self._breach, graph, *order):
            return breach.sentence
        if outcome.run.result is None and rules.get("repeats") in ("closed", "tree"):
            mine, due = (
                sorted(map(str, _expansions(o))) for o in (outcome, self.once(self._ours, graph))
            )
            if mine != due:
                return (
                    f"It does not expand each state as often as repeats={rules['repeats']!r} does."
                )
        return ""

    def _breach(self, graph: Graph, *order: State) -> Breach | None:
        return breach_of(graph, list(order), self.task, self.rules)

    def _ours(self, graph: Graph) -> Outcome:
        return outcome_of(lambda problem: self.row.function(problem, **self.rules), graph)

    def mistakes(self, trials: list[Trial]) -> set[str]:
        trials = [trial for trial in trials if not oddity_of(trial.subject)]
        failures = [trial for trial in trials if trial.fault]
        kinds = {trial.fault for trial in failures}
        if kinds == {"endless"}:
            cycling = all(_goes_round(trial.subject, trial.outcome) for trial in failures)
            return {"no-repeat-check"} if cycling else set()
        if kinds == {"error"} and self.row.best_first:
            # If it never gets past two states on the frontier, ties are not the cause.
            chooses = any(len(t.subject.successors["S"]) > 1 for t in trials if not t.fault)
            return {"compares-states"} if chooses and all(map(_compares, failures)) else set()
        if not kinds or kinds - {"answer", "work"}:
            return set()
        return {
            name
            for name, model, priority in path_models(self.row)
            if MISTAKES[name].is_wrong_under(self.rules) and self._fits(model, priority, trials)
        }

    def _fits(self, model: type[SteeredSearch], priority: str, trials: list[Trial]) -> bool:
        alike = next((row for row in ROWS if row.task and row.order == priority), None)
        if alike and priority in BY_AGE:  # these come in many orders, so go by their rules
            other = PathExaminer(self.function, alike, {})
            return not any(other.fault_in(trial.subject, trial.outcome) for trial in trials)
        evidence = 0
        for trial in trials:
            graph = trial.subject
            wrong, right = model(graph, priority), SteeredSearch(graph, self.row.order)
            goal, states = wrong.finish(), _states(graph, trial.outcome.run.result)
            # Which of two routes to a state an odd priority keeps is a matter of style.
            if wrong.tied or not alike and _has_rival_routes(graph):
                continue
            # A wrong priority shows in the order, and the other mistakes in the cost.
            if priority != self.row.order:
                right.finish()
                same = _order(graph, trial.outcome) == wrong.order
                evidence += wrong.order != right.order
            else:
                same = (goal and goal.g) == (states and _cost(graph, states))
                same &= _order(graph, trial.outcome) == wrong.order
                evidence += bool(trial.fault)
            if not same:
                return False
        return evidence > 0


def _states(graph: Graph, result: object) -> list[State] | None:
    states, known = result.states if isinstance(result, Route) else result, list(graph.successors)
    if not isinstance(states, list | tuple):
        return None
    kind = type(graph.initial)
    are_states = all(isinstance(s, str) or isinstance(s, kind) and s in known for s in states)
    return list(states) if are_states else None


def _wrong_actions(graph: Graph, states: list[State], route: Route) -> str:
    """What is wrong with a Route's actions, or with its cost."""
    steps = [
        [action for action in graph.actions(a) if graph.result(a, action) == b]
        for a, b in pairwise(states)
    ]
    listed = isinstance(route.actions, list | tuple) and len(route.actions) == len(steps)
    if not (listed and all(map(contains, steps, route.actions))):
        expected = preview([step[0] for step in steps])
        return f"Its Route's actions are {preview(route.actions)}, but its steps take {expected}."
    cost = _cost_of_actions(graph, states, route)
    if not (is_number(route.cost) and cost * (1 - 1e-9) <= route.cost <= cost * (1 + 1e-9)):
        return f"Its Route says that the cost is {number(route.cost)}, but it is {number(cost)}."
    return ""


def _cost_of_actions(graph: Graph, states: list[State], route: Route) -> float:
    return sum(map(graph.action_cost, states, route.actions, states[1:]))


def _cost(graph: Graph, states: list[State]) -> float:
    return sum(graph.successors.get(a, {}).get(b, inf) for a, b in pairwise(states))


def _expansions(outcome: Outcome) -> list[State]:
    """Asking twice running for a state's actions is one expansion."""
    return [state for state, _ in groupby(outcome.run.states("actions"))]


def _order(graph: Graph, outcome: Outcome) -> list[State]:
    return [state for state in dict.fromkeys(_expansions(outcome)) if not graph.is_goal(state)]


def _has_rival_routes(graph: Graph) -> bool:
    arrivals = [b for onward in graph.successors.values() for b in onward]
    return len(arrivals) > len(set(arrivals))


def _goes_round(graph: Graph, outcome: Outcome) -> bool:
    """An endless loop elsewhere, as in following parents back, expands nothing again."""
    times = Counter(map(str, _expansions(outcome)))
    return _has_cycle(graph) and max(times.values(), default=0) > len(graph.edges)


def _compares(trial: Trial) -> bool:
    """Two things of one kind, and not, say, a number and None."""
    pattern = r"not supported between (two states|instances of ('\w+') and \2)"
    return bool(re.search(pattern, str(trial.outcome.run.error)))


def _has_cycle(graph: Graph) -> bool:
    states = set(graph.successors)
    while ends := {state for state in states if not states & set(graph.successors[state])}:
        states -= ends
    return bool(states)


def _told(graph: Graph, outcome: Outcome) -> str:
    states, route = _states(graph, outcome.run.result), "None"
    if states is not None:
        route = (
            f"{_joined(states, ' → ')} at cost {number(_cost(graph, states))}" if states else "[]"
        )
    return f"{route}, after expanding {_joined(_expansions(outcome), ', ') or 'nothing'}"


def _joined(states: list[State], separator: str) -> str:
    shown = states if len(states) <= 12 else [*states[:9], "…", *states[-2:]]
    return separator.join(map(str, shown))
