"""Students who answer the questions in parts."""

import re
from collections.abc import Mapping
from itertools import count
from math import inf
from random import Random
from typing import Any

import gametree as gt
from benchmarks.marking.common import Answer, Answers, edits

Guesses = list[tuple[str, Answer, int]]  # each with how many slips away from the key it is
Path = tuple[str, ...]


class Student:
    def __init__(self, question: Any, dice: Random) -> None:
        self.question, self.dice = question, dice
        self.key: Answer = question.key

    def two_slips(self) -> Answer | None:
        return None


class Deepening(Student):
    def work(
        self, errors: Mapping[Path, float] = {}, first: Path = (), style: str = "", only: int = 0
    ) -> Answer:
        """`errors` are added to g, in `only` one pass or in all. `first` jumps its turn."""
        graph, informed = self.question.subject, "bounds" in self.key
        h = graph.estimates if informed and style != "no h" else {}
        self.paths: set[Path] = set()

        def search(path: Path, g: float) -> Path:
            self.paths.add(path)
            f = g * (style != "no g") + h.get(path[-1], 0)
            if f > bounds[-1]:
                above.append(f)
                return ()
            visits.append(path)
            if path[-1] == "G":
                return path
            onward = sorted(graph.successors[path[-1]].items(), reverse=style == "backwards")
            for to, cost in sorted(onward, key=lambda edge: (*path, edge[0]) != first):
                seen = [p[-1] for p in visits] if style == "no state twice" else path
                step = cost if informed else 1
                step += errors.get((*path, to), 0) if only in (0, len(bounds)) else 0
                if to not in seen and (found := search((*path, to), g + step)):
                    return found
            return ()

        bounds, passes = [h.get("S", 0)], []
        for _ in count():
            visits: list[Path] = []
            above: list[float] = [inf]
            route = search(("S",), 0)
            passes.append(
                [p[-1] for p in (sorted(visits, key=len) if style == "by level" else visits)]
            )
            if route or min(above) == inf:
                break
            bounds.append(min(above))
        return {"passes": passes, "route": list(route)} | ({"bounds": bounds} if informed else {})

    def one_slip(self) -> Answers:
        key, found = self.key, []
        self.work()
        for path in sorted(self.paths)[1:]:
            found.append(("a node overlooked", self.work({path: inf})))
            for only in range(2, len(key["passes"]) + 1):
                found.append(("a node overlooked once", self.work({path: inf}, only=only)))
            found.append(("a node out of turn", self.work(first=path)))
            if "bounds" in key:
                found.append(("a wrong g", self.work({path: self.dice.choice([-1, 1, 2, 3])})))
        states = flat(key)
        for i in range(len(states)):
            found.append(
                ("a state left off the list", key | {"passes": states[:i] + states[i + 1 :]})
            )
        return found

    def two_slips(self) -> Answer:
        states = flat(self.key)
        left_off = self.dice.sample(range(len(states)), 2)
        return self.key | {"passes": [s for i, s in enumerate(states) if i not in left_off]}

    def guesses(self, other_key: Answer) -> Guesses:
        key, route = self.key, self.key["route"]
        styles = ["backwards", "no state twice", "by level"] + ["no h", "no g"] * ("bounds" in key)
        found = [(style, self.work(style=style)) for style in styles] + [
            ("only the last pass", key | {"passes": key["passes"][-1:]}),
            (
                "the route as the passes",
                key | {"passes": [route[: i + 1] for i in range(len(route))]},
            ),
            (
                "alphabetical order",
                key | {"passes": [["S", *sorted(p[1:])] for p in key["passes"]]},
            ),
            ("another seed's key", other_key),
        ]
        slips = [answer for _, answer in self.one_slip()]

        def away(answer: Answer) -> Any:
            bounds = edits(answer.get("bounds", []), key.get("bounds", []))
            return edits(flat(answer), flat(key)) + bounds + (answer["route"] != route)

        return [(name, answer, 1 if answer in slips else away(answer)) for name, answer in found]


def flat(answer: Answer) -> list[str]:
    return [state for states in answer["passes"] for state in states]


class Admissible(Student):
    def limits(self, answer: Answer) -> list[int]:
        """The highest admissible h(B), and the lowest and highest consistent."""
        ranges = answer["admissible_for"], answer["consistent_for"]
        return [int(n) for n in re.findall(r"\d+", " ".join(ranges))[1:]]

    def work(self, true: int, low: int, high: int) -> Answer:
        h = self.question.subject.estimates["B"]
        return {
            "admissible": "yes" if h <= true else "no",
            "consistent": "yes" if low <= h <= high else "no",
            "admissible_for": f"0 <= h <= {true}",
            "consistent_for": f"{low} <= h <= {high}",
        }

    def one_slip(self) -> Answers:
        true, low, high = self.limits(self.key)
        wrong = [
            (true - 1, low, high),
            (true + 2, low, high),
            (true, low + 1, high),
            (true, low, high + 2),
        ]
        verdicts = [
            self.key | {q: say} for q in ("admissible", "consistent") for say in ("yes", "no")
        ]
        return [("a wrong limit", self.work(*each)) for each in wrong] + [
            ("a wrong yes or no", answer) for answer in verdicts
        ]

    def guesses(self, other_key: Answer) -> Guesses:
        right, h = self.limits(self.key), int(self.question.subject.estimates["B"])
        found = {
            "up to h as drawn": [h, 0, h],
            "consistent if admissible": [right[0], 0, right[0]],
            "random numbers": [self.dice.randint(1, 25), *sorted(self.dice.sample(range(25), 2))],
            "another seed's key": self.limits(other_key),
        }
        return [
            (name, self.work(*limits), sum(a != b for a, b in zip(limits, right, strict=True)))
            for name, limits in found.items()
        ]


class LeafRange(Student):
    def one_slip(self) -> Answers:
        right = self.key["pruned_for"]
        other = right.replace("=", "") if "=" in right else re.sub("([<>])", r"\1=", right)
        return [("< for ≤", {"pruned_for": other})]

    def guesses(self, other_key: Answer) -> Guesses:
        random = f"x {self.dice.choice(['<=', '>='])} {self.dice.randint(-9, 20)}"
        found = {
            "all": "all",
            "none": "none",
            "random numbers": random,
            "another seed's key": other_key["pruned_for"],
        }
        right = self.key["pruned_for"].replace("=", "")
        return [
            (name, {"pruned_for": text}, 2 * (text.replace("=", "") != right))
            for name, text in found.items()
        ]


class Reorder(Student):
    def nested(self, order: Any) -> Any:
        """The tree as lists, with each node's children as `order` puts them."""

        def below(node: Any) -> Any:
            return [below(child) for child in order(node)] or node.value

        return below(self.question.subject.initial)

    def answer(self, nested: Any) -> Answer:
        rules, read = self.question.rules, []

        def search(node: Any, alpha: float, beta: float, sign: int) -> float:
            if not isinstance(node, list):
                read.append(node)
                return float(sign * node)
            for child in node[:: -1 if rules.get("right_to_left") else 1]:
                alpha = max(alpha, -search(child, -beta, -alpha, -sign))
                if alpha >= beta:  # the leaves differ, so the rule for ties does not matter
                    break
            return alpha

        search(nested, -inf, inf, 1)
        row = [int(n) for n in re.findall(r"-?\d+", str(nested))]
        return {"leaves": row, "pruned": len(row) - len(read)}

    def moved(self, nested: Any) -> list[Any]:
        """With one child of one node in another place."""
        found = []
        for i, child in enumerate(nested if isinstance(nested, list) else ()):
            rest = nested[:i] + nested[i + 1 :]
            found += [[*rest[:j], child, *rest[j:]] for j in range(len(nested)) if j != i]
            found += [[*rest[:i], each, *rest[i:]] for each in self.moved(child)]
        return found

    def one_slip(self) -> Answers:
        def place(node: Any) -> Any:
            return (
                place(node.children[0]) if node.children else self.key["leaves"].index(node.value)
            )

        drawn = self.nested(lambda node: node.children)
        best = self.nested(lambda node: sorted(node.children, key=place))
        found = [
            ("a child out of place", self.answer(each))
            for each in self.moved(best)
            if each != drawn
        ]
        return [*found, ("a wrong count", self.key | {"pruned": self.key["pruned"] + 1})]

    def guesses(self, other_key: Answer) -> Guesses:
        def value(node: Any) -> float:
            return gt.minimax(self.question.subject, node).value

        orders = {
            "as drawn": lambda n: n.children,
            "mirror image": lambda n: n.children[::-1],
            "lowest first": lambda n: sorted(n.children, key=value),
            "highest first": lambda n: sorted(n.children, key=value, reverse=True),
            "random order": lambda n: self.dice.sample(n.children, len(n.children)),
        }
        found = []
        for name, order in orders.items():
            nested = self.nested(order)
            near = any(
                self.answer(each)["pruned"] == self.key["pruned"]
                for each in [nested, *self.moved(nested)]
            )
            found.append((name, self.answer(nested), 1 if near else 2))
        return found
