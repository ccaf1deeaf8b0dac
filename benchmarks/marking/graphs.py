"""Students who work BFS, DFS, UCS, greedy search and A*."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import inf
from random import Random
from typing import Any, NamedTuple

from benchmarks.marking.common import Answer, Answers, edits

SEARCHES = ("bfs", "dfs", "ucs", "greedy", "astar")


class Entry(NamedTuple):
    path: tuple[str, ...]
    g: float


class Student:
    def __init__(self, question: Any, dice: Random) -> None:
        self.question, self.dice, self.rules = question, dice, question.rules
        self.edges, self.h = question.subject.successors, question.subject.estimates or {}
        self.kind = question.kind
        self.key: Answer = question.key

    def work(
        self,
        kind: str = "",
        picks: Mapping[int, str] = {},
        g_error: Mapping[tuple[str, str], float] = {},
        h_error: Mapping[str, float] = {},
        backwards: bool = False,
    ) -> Answer:
        """Also counts, in `self.wrong`, the `picks` that were not due."""
        kind, self.wrong = kind or self.kind, 0
        repeats = self.rules.get("repeats", "reopen" if kind == "astar" else "closed")
        early_goal = kind == "bfs" and self.rules.get("goal_test") != "expanded"

        def rank(entry: Entry) -> tuple[float, Any]:
            state, place = entry.path[-1], frontier.index(entry)
            if kind in ("bfs", "dfs"):
                return -inf if early_goal and state == "G" else place * (
                    1 if kind == "bfs" else -1
                ), 0
            f = entry.g * (kind != "greedy") + self.h.get(state, 0) * (kind != "ucs")
            tie = {"alphabetical": state, "deepest": -entry.g}.get(self.rules.get("ties"), 0)
            return f + h_error.get(state, 0), tie

        frontier, best = [Entry(("S",), 0)], {"S": 0.0}
        order: list[str] = []
        while frontier and len(order) < 60:
            ranked = sorted(frontier, key=rank)
            entry = next((e for e in ranked if e.path[-1] == picks.get(len(order))), ranked[0])
            self.wrong += rank(entry) != rank(ranked[0])
            here = entry.path[-1]
            if here == "G":
                cost = entry.g if kind in ("ucs", "astar") else self.cost(entry.path)
                return {"order": order, "route": list(entry.path), "cost": cost}
            frontier.remove(entry)
            order.append(here)
            if kind == "dfs" and repeats == "closed":
                frontier = [e for e in frontier if e.path[-1] != here]
            for to, step in sorted(self.edges[here].items(), reverse=(kind == "dfs") != backwards):
                g = entry.g + step + g_error.get((here, to), 0)
                if repeats == "tree":
                    joins = True
                elif kind in ("bfs", "dfs"):
                    joins = to not in (order if kind == "dfs" else best)
                else:
                    joins = g < best.get(to, inf) and (repeats == "reopen" or to not in order)
                if joins and g < inf:
                    if repeats != "tree" and kind != "dfs":
                        frontier = [e for e in frontier if e.path[-1] != to]
                    frontier.append(Entry((*entry.path, to), g))
                    best[to] = g
        return {"order": order, "route": [], "cost": None}

    def cost(self, route: Sequence[str]) -> float:
        return float(sum(self.edges[a].get(b, inf) for a, b in pairwise(route)))

    def one_slip(self, errors: Sequence[int] = (-7, -3, -1, 1, 2, 3, 10)) -> Answers:
        """A large error that leaves only the route is left out: it looks just like that guess."""
        key, order = self.key, self.key["order"]
        found = [("a wrong cost", key | {"cost": key["cost"] + 1}, 0.0)]
        for i, state in enumerate(order):
            found.append(("a state left off", key | {"order": order[:i] + order[i + 1 :]}, 0))
            found += [("a wrong pick", self.work(picks={i: other}), 0) for other in self.edges]
            for to, step in self.edges[state].items():
                found.append(("an edge overlooked", self.work(g_error={(state, to): inf}), inf))
                for by in errors if self.kind in ("ucs", "astar") else ():
                    if step + by > 0:
                        found.append(("a wrong g", self.work(g_error={(state, to): by}), by))
        for state in self.h if self.kind in ("greedy", "astar") else ():
            found += [("a wrong f", self.work(h_error={state: by}), by) for by in errors]
        return [
            (name, answer)
            for name, answer, by in found
            if answer["route"] and (abs(by) <= 3 or answer["order"] != answer["route"][:-1])
        ]

    def two_slips(self) -> Answer:
        order = self.key["order"]
        left_off = self.dice.choice(range(1, len(order)))
        return self.key | {
            "order": order[:left_off] + order[left_off + 1 :],
            "cost": self.key["cost"] + 1,
        }

    def guesses(self, other_key: Answer) -> list[tuple[str, Answer, int]]:
        """Each with how many slips away from the key it is."""
        key, states = self.key, sorted(self.edges.keys() - {"S", "G"})
        kinds = [k for k in SEARCHES[: 5 if self.h else 3] if k != self.kind]
        found = [(f"{kind} instead", self.work(kind)) for kind in kinds]
        found += [
            ("the route as the order", key | {"order": key["route"][:-1]}),
            ("alphabetical order", key | {"order": ["S", *states]}),
            ("random order", key | {"order": ["S", *self.dice.sample(states, len(states))]}),
            ("random picks", self.work(picks={i: self.dice.choice(states) for i in range(9)})),
            ("neighbours backwards", self.work(backwards=True)),
            ("another seed's key", other_key),
        ]
        slips = [answer for _, answer in self.one_slip(range(-10, 11))]
        return [
            (name, answer, 1 if answer in slips else self.away(answer)) for name, answer in found
        ]

    def away(self, answer: Answer) -> int:
        """The wrong picks, or else the edits, and then a wrong route and a wrong cost."""
        own = self.work(picks=dict(enumerate([*answer["order"], "G"])))
        count = edits(answer["order"], self.key["order"])
        count = min(count, self.wrong) if own["order"] == answer["order"] else count
        count += answer["route"] not in (own["route"], self.key["route"])
        return count + (answer["cost"] not in (self.key["cost"], self.cost(answer["route"])))
