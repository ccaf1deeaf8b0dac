"""Is h admissible, is it consistent, and for which values of h(B)?"""

import re
from collections.abc import Callable, Mapping
from copy import copy
from functools import partial
from math import inf
from typing import Any

from gametree.errors import GametreeError, brief, require_choice
from gametree.paths.graph import Graph, goal_names
from gametree.paths.heuristics import HeuristicReport, check_heuristic
from gametree.paths.protocol import Route, State
from gametree.paths.search import ucs
from gametree.tracing.value_text import number
from gametree.tutor.by_hand.base import Rules, Worked
from gametree.tutor.by_hand.kinds.parts import Credit, Part, PartsQuestion, plain
from gametree.tutor.by_hand.kinds.ranges import HOW, NOTHING, Range, range_credit, read_range
from gametree.tutor.by_hand.marking import spelling

ALLOWED = Range(0, inf)
HINTS = {
    "admissible": "Find the cost of the cheapest route from {} to a goal, and compare h with it.",
    "consistent": "Along each edge into or out of {}, h may fall by no more than the edge's cost.",
}


class HeuristicQuestion(PartsQuestion[Graph]):
    """The rule `state` says whose h varies. Without it: B, unless only another can mend h."""

    typing = 'Write "yes" or "no", and a range as "2 <= h <= 5", "h <= 5" or "none".'
    how = (
        "A wrong yes or no is a slip, unless it follows from their own range. "
        f"{HOW} A lower limit of 0 may be left out."
    )

    def __init__(self, kind: str, subject: Graph, rules: Rules | None = None) -> None:
        super().__init__(kind, subject, rules)
        states = [state for state in subject.successors if not subject.is_goal(state)]
        if not subject.estimates or not states:
            raise GametreeError(
                f"{kind!r} needs a graph with a heuristic, and a state that is not a goal."
            )
        self.h = subject.estimates
        if "state" in self.rules:
            states = [_named(self.rules["state"], states)]
        states.sort(key=lambda state: (state != "B", state == subject.initial))
        self.state = next((s for s in states if self.consistent(s) != NOTHING), states[0])
        self.name, self._drawn = f"h({self.state})", self.h[self.state]

    def admissible(self, state: State) -> Range:
        if not self._report(state, 0).admissible:
            return NOTHING
        route = self._cheapest(state)
        return Range(0, plain(route.cost) if route else inf)

    def consistent(self, state: State) -> Range:
        low = max([0, *(plain(self.h[s] - cost) for s, cost in self._into(state))])
        high = min([inf, *(plain(cost + self.h[s]) for s, cost in self._out_of(state))])
        return Range(low, high) if low < inf and self._report(state, low).consistent else NOTHING

    @property
    def task(self) -> str:
        goals = goal_names(self.subject)
        ways = "only along its arrow" if self.subject.directed else "in either direction"
        return (
            f"h estimates the cost to {goals}, and an edge can be taken {ways}. Is h admissible? "
            f"Is it consistent? Now let {self.name} be any real number, 0 or more, while the rest "
            f"of h stays as it is. For which values of {self.name} is h admissible, and for which "
            "is it consistent?"
        )

    def ask(self) -> list[Part]:
        ranges = {"admissible": self.admissible, "consistent": self.consistent}
        return [
            *map(self._yes_or_no, ranges),
            *(self._range_part(quality, of(self.state)) for quality, of in ranges.items()),
        ]

    def followed_through(self, given: Mapping[str, Any], slips: dict[str, int]) -> int:
        for quality in HINTS:
            if quality in given and slips[f"{quality}_for"] == 1:
                own = read_range(given[f"{quality}_for"], self.name)
                if _read_yes(given[quality], quality) == own.holds(self._drawn):
                    slips[quality] = 0
        return sum(slips.values())

    @property
    def worked(self) -> Worked:
        state, name = self.state, self.name
        route = self._cheapest(state)
        cheapest = f"No route leads from {state} to a goal, so {name} cannot be too high."
        if route:
            states = " → ".join(map(str, route.states))
            cheapest = f"The cheapest route from {state}, {states}, costs {number(route.cost)}."
        lines = [f"As drawn, {self._why(quality, self._drawn)}" for quality in HINTS]
        lines += [cheapest, self._conclusion("admissible", self.admissible(state))]
        for other, cost in self._out_of(state):
            total = f"{number(cost)} + {number(self.h[other])} = {number(cost + self.h[other])}"
            lines.append(f"The step from {state} to {other} needs {name} ≤ {total}.")
        for other, cost in self._into(state):
            rest = f"{number(self.h[other])} − {number(cost)} = {number(self.h[other] - cost)}"
            lines.append(f"The step from {other} to {state} needs {name} ≥ {rest}.")
        lines.append(self._conclusion("consistent", self.consistent(state)))
        return Worked([self.figure], lines)

    def _yes_or_no(self, quality: str) -> Part:
        right = getattr(check_heuristic(self.subject), quality)

        def credit(given: Any) -> Credit:
            said = _read_yes(given, quality)
            return Credit(int(said != right), f"As drawn, {self._why(quality, self._drawn)}")

        word, hint = "yes" if right else "no", HINTS[quality].format("each state")
        return Part(quality, f"{quality.title()} as drawn", 1, word, word, credit, hint)

    def _range_part(self, quality: str, right: Range) -> Part:
        def why(value: float) -> str:
            return f"With that value, {self._why(quality, value)}"

        credit: Callable[[Any], Credit] = partial(
            range_credit, right=right, name=self.name, why=why, allowed=ALLOWED
        )
        label, hint = f"{quality.title()} for", HINTS[quality].format(self.state)
        typed, shown = right.typed(self.name), right.written(self.name)
        return Part(f"{quality}_for", label, 2, typed, shown, credit, hint)

    def _conclusion(self, quality: str, right: Range) -> str:
        if right != NOTHING:
            return (
                f"No other part of h is at fault, so h is {quality} for {right.written(self.name)}."
            )
        return f"No value makes h {quality}. With {self.name} = 0, say, {self._why(quality, 0)}"

    def _why(self, quality: str, value: float) -> str:
        on_admissible, on_consistent = str(self._report(self.state, value)).split("\n", 1)
        verdict = on_admissible if quality == "admissible" else on_consistent
        return f"h is {verdict[0].lower()}{verdict[1:]}"

    def _report(self, state: State, value: float) -> HeuristicReport:
        return check_heuristic(self.subject, (self.h | {state: value}).__getitem__)

    def _cheapest(self, state: State) -> Route | None:
        from_there = copy(self.subject)
        from_there.initial = state
        return ucs(from_there)

    def _out_of(self, state: State) -> list[tuple[State, float]]:
        return [(s, cost) for s, cost in self.subject.successors[state].items() if s != state]

    def _into(self, state: State) -> list[tuple[State, float]]:
        edges = self.subject.successors.items()
        return [(s, onward[state]) for s, onward in edges if state in onward and s != state]


def _named(name: object, states: list[State]) -> State:
    """The command line gives any name as text, in lower case."""
    if name not in states:
        name = {spelling(state): state for state in states}.get(spelling(name), name)
    require_choice("state", name, states)
    return name


def _read_yes(given: Any, quality: str) -> bool:
    """By the first word, so that a reason may follow."""
    text = re.sub(r"^\W*(?:(?:it|h)(?: is|'s) )?", "", str(given).casefold())
    if re.match(rf"(?:no?|not|f|false|(?:in|non-?){quality})\b", text):
        return False
    if re.match(rf"(?:y|yes|t|true|{quality})\b", text):
        return True
    raise GametreeError(f"{quality!r} must be yes or no, but it is {brief(given)}.")
