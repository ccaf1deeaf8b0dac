"""What checking a game search and checking a path search share."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from gametree.algorithms import Row
from gametree.tracing.functions import Algorithm
from gametree.tracing.runs import Limits
from gametree.tutor.by_code.memory import Memory, restore
from gametree.tutor.by_code.outcomes import LIMITS, Outcome, oddity_of, outcome_of
from gametree.tutor.by_code.variations import variation_of

MOST_ENDLESS, MOST_SHRINKS = 3, 100
Fact = TypeVar("Fact")


@dataclass
class Fault:
    kind: str  # the gravest are first in KINDS
    sentence: str
    expected: str
    actual: str


KINDS = ("endless", "error", "shape", "answer", "move", "work")


@dataclass
class Trial:
    subject: Any
    outcome: Outcome
    fault: Fault | None
    is_judged: bool = True


class Examiner:
    def __init__(self, function: Algorithm, row: Row, rules: dict[str, Any]) -> None:
        self.function, self.row, self.task, self.rules = function, row, row.name, rules
        self.memory: Memory = []  # put back before each trial
        self._facts: dict[Hashable, tuple[Any, Any]] = {}

    def once(self, find: Callable[..., Fact], subject: Any, *more: Hashable) -> Fact:
        """`find(subject, *more)`, remembered by identity, since equal trees have other nodes."""
        key = find, id(subject), more
        if key not in self._facts:
            self._facts[key] = find(subject, *more), subject
        fact: Fact = self._facts[key][0]
        return fact

    def cases(self) -> Iterable[Any]:
        raise NotImplementedError

    def expected(self, subject: Any) -> str:
        raise NotImplementedError

    def judge(self, subject: Any, outcome: Outcome) -> Fault | None:
        """What is wrong with a run that returned."""
        raise NotImplementedError

    def mistakes(self, trials: list[Trial]) -> set[str]:
        """Each known mistake that would explain all of this behaviour."""
        raise NotImplementedError

    def size(self, subject: Any) -> tuple[int, ...]:
        raise NotImplementedError

    def smaller(self, subject: Any) -> Iterable[Any]:
        raise NotImplementedError

    def arguments(self, subject: Any) -> tuple[Any, ...]:
        """What the function takes after the game and state, or after the problem."""
        return ()

    def remark(self, trials: list[Trial]) -> str:
        """A pattern in the failures that was seen, and is worth knowing."""
        return ""

    def may_be_slow(self, subject: Any, outcome: Outcome) -> bool:
        """Whether a run that was stopped could be right but slow, as Bellman-Ford is."""
        return variation_of(subject).is_large

    def try_on(self, subject: Any, limits: Limits = LIMITS) -> Trial:
        restore(self.memory)
        outcome = outcome_of(self.function, subject, *self.arguments(subject), limits=limits)
        if not outcome.accident:
            return Trial(subject, outcome, self.judge(subject, outcome))
        if outcome.run.stopped and self.may_be_slow(subject, outcome):
            return Trial(subject, outcome, None, is_judged=False)
        kind, actual = ("endless", "no end") if outcome.run.stopped else ("error", "an error")
        return Trial(
            subject,
            outcome,
            Fault(kind, outcome.accident, self.once(self.expected, subject), actual),
        )

    def try_all(self) -> list[Trial]:
        trials, endless = [], 0
        for subject in self.cases():
            trials.append(self.try_on(subject))
            endless += kind_of(trials[-1]) == "endless"
            if endless == MOST_ENDLESS or trials[-1].outcome.borrowed:
                break
        return trials

    def plainest(self, failures: list[Trial]) -> Trial:
        """The gravest kind of failure, on the smallest case that can be found to show it."""
        failures = [t for t in failures if not oddity_of(t.subject)] or failures
        worst = min(failures, key=lambda t: (KINDS.index(kind_of(t)), self.size(t.subject)))
        tries = MOST_ENDLESS * 3 if worst.outcome.run.stopped else MOST_SHRINKS
        candidates = iter(self.smaller(worst.subject))
        for _ in range(tries):
            if (subject := next(candidates, None)) is None:
                break
            if kind_of(trial := self.try_on(subject)) == kind_of(worst):
                worst, candidates = trial, iter(self.smaller(subject))
        return worst


def kind_of(trial: Trial) -> str:
    return trial.fault.kind if trial.fault else ""
