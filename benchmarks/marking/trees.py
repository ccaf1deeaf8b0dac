"""Students who work minimax, alpha-beta and expectiminimax."""

from collections.abc import Callable, Mapping
from math import inf
from random import Random
from statistics import mean
from typing import Any

from benchmarks.marking.common import Answer, Answers
from gametree import MAX, MIN

Value = Callable[[Any, list[float]], float]  # of a node, from the children that were read
Cut = Callable[[Any, int, bool], bool]  # before this child, given whether a cut is due


def right_value(node: Any, values: list[float]) -> float:
    if node.chances:
        return float(sum(p * value for p, value in zip(node.chances, values, strict=True)))
    return max(values) if node.player == MAX else min(values)


def leaves(node: Any) -> list[float]:
    return [value for child in node.children for value in leaves(child)] or [node.value]


class Student:
    def __init__(self, question: Any, dice: Random) -> None:
        self.question, self.dice, self.root = question, dice, question.subject.initial
        self.way = -1 if question.rules.get("right_to_left") else 1
        self.prunes = question.kind == "alphabeta"
        self.visited: list[Any] = []
        self.wrong: set[tuple[Any, str]] = set()
        self.work()
        self.asked = self.visited

    def work(self, value: Value = right_value, cut: Cut = lambda n, i, due: due) -> Answer:
        """Also counts, in `self.wrong`, the steps that do not follow from the ones before."""
        answer: Answer = {"pruned": []} if self.prunes else {}
        self.visited, self.wrong = [], set()

        def search(node: Any, alpha: float, beta: float) -> float:
            if not node.children:
                return float(node.value)
            self.visited.append(node)
            children, window = node.children[:: self.way], (alpha, beta)
            values: list[float] = []
            for i, child in enumerate(children):
                if values and self.prunes:
                    best = right_value(node, values)
                    low = max(alpha, best) if node.player == MAX else alpha
                    high = min(beta, best) if node.player == MIN else beta
                    due = low > high or low == high and self.question.prune_on_equal
                    if cut(node, i, due) != due:
                        self.wrong.add((node, "cut"))
                    if cut(node, i, due):
                        answer["pruned"] += [v for rest in children[i:] for v in leaves(rest)]
                        break
                    window = window if due else (low, high)
                values.append(search(child, *window))
            drawn = values[:: self.way]
            result = answer[node.label] = value(node, drawn)
            if abs(result - right_value(node, drawn)) > 0.005:
                self.wrong.add((node, "value"))
            if node is self.root:
                chosen = result if result in values else right_value(node, values)
                answer["move"] = children[values.index(chosen)].label
            return result

        search(self.root, -inf, inf)
        return answer

    def with_values(self, wrong: Mapping[Any, float]) -> Answer:
        return self.work(lambda node, values: wrong.get(node, right_value(node, values)))

    def one_slip(self) -> Answers:
        key, found = self.question.key, []
        for node in self.asked:
            found.append(("a wrong value", self.with_values({node: self.dice.randint(-9, 20)})))
            for pick in min, max:
                answer = self.work(lambda n, v: pick(v) if n is node else right_value(n, v))  # noqa: B023
                found.append(("a wrong child", answer))
            found.append(("a value left out", key | {node.label: None}))
            if self.prunes:
                for at in 1, 2, None:
                    answer = self.work(cut=lambda n, i, due: i == at if n is node else due)  # noqa: B023
                    found.append(("a wrong or missed cut", answer))
        found += [("a wrong move", key | {"move": child.label}) for child in self.root.children]
        for leaf in leaves(self.root) if self.prunes else ():
            found.append(("a leaf wrongly listed", key | {"pruned": [*{*key["pruned"]} ^ {leaf}]}))
        return found

    def two_slips(self) -> Answer:
        nodes = self.dice.sample(self.asked, 2)
        return self.work(lambda node, values: right_value(node, values) + (node in nodes))

    def guesses(self, other_key: Answer) -> list[tuple[str, Answer, int]]:
        """Each with how many slips away from the key it is."""
        dice = self.dice

        def choosing(for_max: Any, for_min: Any) -> Value:
            picks = {MAX: for_max, MIN: for_min}
            return lambda n, v: picks[n.player](v) if n.player in picks else right_value(n, v)

        values: dict[str, Value] = {
            "first child": lambda n, v: v[0],
            "last child": lambda n, v: v[-1],
            "any child": lambda n, v: dice.choice(v),
            "all max": choosing(max, max),
            "all min": choosing(min, min),
            "max and min swapped": choosing(min, max),
            "averages": lambda n, v: right_value(n, v) if n is self.root else mean(v),
            "random numbers": lambda n, v: dice.randint(-9, 20),
        }
        cuts: dict[str, Cut] = {
            "nothing pruned": lambda n, i, due: False,
            "everything pruned": lambda n, i, due: True,
            "last leaves pruned": lambda n, i, due: (
                n.children[i:] == n.children[-1:] and not n.children[0].children
            ),
            "only MIN cuts": lambda n, i, due: due and n.player == MIN,
            "only MAX cuts": lambda n, i, due: due and n.player == MAX,
        }
        found = [(name, self.work(value), len(self.wrong)) for name, value in values.items()]
        if self.prunes:
            found += [(name, self.work(cut=cut), len(self.wrong)) for name, cut in cuts.items()]
            key, second = self.question.key, leaves(self.root)[1::2]
            wrong = {*second} ^ {*key["pruned"]}
            nodes = sum(
                any(c.value in wrong for c in n.children if not c.children) for n in self.asked
            )
            found.append(("every leaf listed", key | {"pruned": leaves(self.root)}, 2))
            found.append(("every second leaf", key | {"pruned": second}, nodes))
        differing = sum(other_key.get(part) != entry for part, entry in self.question.key.items())
        return [*found, ("another seed's key", other_key, differing)]
