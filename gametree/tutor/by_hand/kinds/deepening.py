"""Trace iterative deepening or IDA*, pass by pass."""

import re
from collections.abc import Mapping
from typing import Any

from gametree.algorithms import ALGORITHMS
from gametree.errors import GametreeError, brief
from gametree.paths.graph import Graph, goal_names
from gametree.tracing.value_text import number
from gametree.tracing.wording import listed, shortened
from gametree.tutor.by_hand.base import Rules, Worked
from gametree.tutor.by_hand.kinds.parts import (
    Credit,
    Part,
    PartsQuestion,
    first_difference,
    plain,
)
from gametree.tutor.by_hand.kinds.passes import MOST_VISITS, Arrival, Passes, as_fraction
from gametree.tutor.by_hand.marking import read_list, read_number
from gametree.tutor.by_hand.slips import corrections

NO_ROUTE = re.compile(r"\W*(none|no route|no path|no solution|fail(s|ure)?)?\W*", re.I)


class DeepeningQuestion(PartsQuestion[Graph]):
    typing = 'Write the passes as "S; S A B", or each on its own line, and the route as "S A G".'
    how = (
        "Count the states and bounds to add, remove, change or move. Each is a slip, and so is a "
        "wrong or missing route. If the whole answer follows from one wrong number, or from one "
        "node that is overlooked or tried out of turn, that is one slip."
    )
    all_major = True  # passes repeat each other, so even a wrong method gets most entries right
    working_lines = 4

    def __init__(self, kind: str, subject: Graph, rules: Rules | None = None) -> None:
        super().__init__(kind, subject, rules)
        self.informed = ALGORITHMS[kind].informed
        if self.informed and not subject.estimates:
            raise GametreeError(
                f"{kind!r} does not suit a graph with no heuristic. Give each state's h, or "
                "choose 'iterative_deepening'."
            )
        if self.informed:
            self.typing = f'Write the bounds as "4, 7". {self.typing}'
        self.run = Passes(subject, self.informed, self.rules.get("ties", "fifo"))
        if len(self.run.visits) > MOST_VISITS:
            raise GametreeError(
                f"This search visits over {MOST_VISITS} nodes, which is too many to work by hand. "
                "Use a smaller graph, or a start nearer to the goal."
            )
        if not self.run.passes:
            raise GametreeError("h is infinite at the start, so IDA* makes no pass. Lower it.")

    @property
    def task(self) -> str:
        goals = goal_names(self.subject)
        title, limits, asked = "iterative deepening", "The depth limits are 0, 1, 2 and so on.", ""
        if self.informed:
            title, asked = "IDA*", "the bound of each pass, "
            limits = "A node whose f = g + h is above the bound is cut off, and is not visited."
        return (
            f"Search from {self.subject.initial} to {goals} with {title}. {limits} Neighbours are "
            f"tried in {self._neighbours()}. A state that is already on the current path is "
            "skipped, but no other repeat is. A state is tested for the goal when it is visited. "
            f"Give {asked}the states that each pass visits, in order and with the start and any "
            "goal, and the route returned."
        )

    def ask(self) -> list[Part]:
        run = self.run
        passes = [[visit.state for visit in each.visited] for each in run.passes]
        shown = "; ".join(" ".join(map(str, states)) for states in passes)
        hint = "Draw each pass as a tree. Each starts afresh, and remembers only its current path."
        steps = len(run.visits)
        lines = max(6, len(passes))  # more than most need, so as not to tell how many there are
        route = " → ".join(map(str, run.route)) or "none"
        last = "Which path is the search on when it stops?"
        parts = [
            Part("passes", "Passes", steps, passes, shown, self._passes_credit, hint, lines),
            Part("route", "Route", 1, run.route, route, self._route_credit, last),
        ]
        if self.informed:
            bounds = list(map(plain, run.bounds))
            shown = ", ".join(map(number, bounds))
            hint = "Begin with f at the start. After each pass, look at the f of what it cut off."
            parts.insert(
                0, Part("bounds", "Bounds", len(bounds), bounds, shown, self._bounds_credit, hint)
            )
        return parts

    def followed_through(self, given: Mapping[str, Any], slips: dict[str, int]) -> int:
        """1 if a search with one slip in it gives the whole answer."""
        count, run = sum(slips.values()), self.run
        if count < 2 or len(given) < len(self.parts):
            return count
        states, bounds = self._read_states(given["passes"]), _read_bounds(given.get("bounds", []))
        answer = states, bounds, self._read_route(given["route"])
        step = first_difference(states, list(map(str, run.visits)))
        last = sum(len(node.path) == 1 for node in run.visits[: step + 1]) - 1
        if self.informed:
            last = min(last, first_difference(bounds, list(map(plain, run.bounds))))
        for change in dict.fromkeys(run.possible_slips(last, list(map(as_fraction, bounds)))):
            own = Passes(self.subject, self.informed, run.ties, change, states)
            own_bounds = list(map(plain, own.bounds)) if self.informed else []
            if (list(map(str, own.visits)), own_bounds, list(map(str, own.route))) == answer:
                return 1
        return count

    @property
    def worked(self) -> Worked:
        lines = []
        for index, each in enumerate(self.run.passes):
            lines += [self._why_bound(index)] if self.informed else []
            lines.append(
                f"{self._title(index)} visits {', '.join(map(self._noted, each.visited))}."
            )
            if self.informed and each.cut_off:
                lines[-1] += f" It cuts off {listed(map(self._noted, each.cut_off))}."
        return Worked([self.figure], [*lines, self._ending()])

    def _passes_credit(self, given: Any) -> Credit:
        """Every pass begins at the start, so the passes can be marked as one list."""
        theirs, visits = self._read_states(given), self.run.visits
        right = list(map(str, visits))
        step = first_difference(theirs, right)
        wrote = f"You wrote {shortened(theirs[step], 30)}." if theirs[step:] else "You stop there."
        if step == len(visits):
            fault = f"The search ends at {right[-1]}, but your list goes on."
        else:
            due, starts = visits[step], [i for i in range(step + 1) if right[i] == right[0]]
            title = self._title(len(starts) - 1)
            if len(due.path) == 1:
                after = f" once the pass before has ended at {right[step - 1]}" if step else ""
                fault = f"{title} begins at {due}{after}. {wrote}"
            else:
                fault = (
                    f"{title} visits {', '.join(right[starts[-1] : step])}, and then "
                    f"{self._noted(due)}, from {due.path[-2]}. {wrote}"
                )
        return Credit(corrections(theirs, right), fault)

    def _bounds_credit(self, given: Any) -> Credit:
        theirs = _read_bounds(given)
        right = list(map(plain, self.run.bounds))
        index = first_difference(theirs, right)
        fault = f"The last bound is {number(right[-1])}, but your list goes on."
        if index < len(right):
            wrote = f"You wrote {number(theirs[index])}." if theirs[index:] else "You stop short."
            fault = f"{self._why_bound(index)} {wrote}"
        return Credit(corrections(theirs, right), fault)

    def _route_credit(self, given: Any) -> Credit:
        right = list(map(str, self.run.route))
        return Credit(int(self._read_route(given) != right), self._ending())

    def _read_route(self, given: Any) -> list[str]:
        return [] if NO_ROUTE.fullmatch(str(given)) else self._read_states(given)

    def _read_states(self, given: Any) -> list[str]:
        """A word that is no state stays in the list, and so is just one wrong entry."""
        names = [str(state) for state in self.subject.successors]
        known = {name.casefold(): name for name in names} | {name: name for name in names}
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        # Passed over: a label such as "limit 2:" or "1.", and a note after a state, as in A(7).
        numbered = "" if any(name.isdigit() for name in names) else r"|\b\d+[.)]"
        aside = rf"(?:^|(?<=[;|]))[^:;|\n]*:|(?<=\w) ?\((?:[fg] ?= ?|depth )?[\d.+= ]+\){numbered}"
        text = _flattened(given)
        if len(text) > 10_000:
            raise GametreeError(f"{brief(given)} is too long to be an answer.")
        pattern = rf"(?<!\w)({longest_first})(?!\w)|(\w+)"
        if not any(":" in name for name in names):
            text = re.sub(aside, " ", text, flags=re.M)
        states: list[str] = []
        for name, word in re.findall(pattern, text, re.I):
            whole = known.get(name or word) or known.get((name or word).casefold())
            letters = [known.get(letter) or known.get(letter.casefold(), "") for letter in word]
            states += [whole] if whole else letters if all(letters) else [word]
        return states

    def _why_bound(self, index: int) -> str:
        bound = number(plain(self.run.bounds[index]))
        if not index:
            return f"The first bound is f at the start, which is {bound}."
        lowest = min(self.run.passes[index - 1].cut_off, key=lambda node: node.f)
        return (
            f"Pass {index} cut off no f lower than {bound}, at {lowest}, so that is the next bound."
        )

    def _ending(self) -> str:
        if not self.run.route:
            return "The last pass finds no goal and leaves nothing to try, so there is no route."
        return f"The search stops at the goal, on the path {' → '.join(map(str, self.run.route))}."

    def _title(self, index: int) -> str:
        limit = (
            f"bound {number(plain(self.run.bounds[index]))}" if self.informed else f"limit {index}"
        )
        return f"Pass {index + 1}, with {limit},"

    def _noted(self, arrival: Arrival) -> str:
        if not self.informed:
            return f"{arrival} (depth {len(arrival.path) - 1})"
        terms = arrival.g, self.subject.heuristic(arrival.state), arrival.f
        return "{} ({} + {} = {})".format(arrival, *(number(plain(term)) for term in terms))

    def _neighbours(self) -> str:
        """A picture does not show the order listed, so that order is written out."""
        lists = {s: list(map(str, onward)) for s, onward in self.subject.successors.items()}
        if self.rules.get("ties") == "alphabetical" or all(n == sorted(n) for n in lists.values()):
            return "alphabetical order"
        orders = "; ".join(f"from {s}: {', '.join(n)}" for s, n in lists.items() if n[1:])
        return f"this order ({orders})"


def _flattened(given: Any, depth: int = 0) -> str:
    items = list(given.values()) if isinstance(given, Mapping) else given
    if depth < 3 and (isinstance(items, list) or isinstance(items, tuple) and items):
        inner = (_flattened(item, depth + 1) for item in items)
        return "\n".join(inner) if isinstance(items, list) else f"({', '.join(inner)})"
    return str(given)


def _read_bounds(given: Any) -> list[float]:
    return [plain(read_number(bound, "bounds")) for bound in read_list(given, "bounds")]
