"""The plainest case on which a function fails, recorded in full."""

from functools import cached_property
from math import inf

from gametree.tracing.functions import name_of, takes
from gametree.tracing.judging import Task, WrongStep
from gametree.tracing.pipeline import trace, trace_of_run
from gametree.tracing.traces import Trace
from gametree.tutor.blame.suspects import Findings, blame
from gametree.tutor.by_code.examiner import Examiner, Trial
from gametree.tutor.by_code.memory import restore
from gametree.tutor.by_code.outcomes import LIMITS, outcome_of, start_of

LINES_OF_AN_ENDLESS_RUN = 400


class Failure:
    case = "The smallest case found"

    def __init__(
        self,
        examiner: Examiner,
        trials: list[Trial],
        mistake: str | None,
        trial: Trial | None = None,
    ) -> None:
        self.examiner, self.trials, self.mistake = examiner, trials, mistake
        self.trial = trial or examiner.plainest([each for each in trials if each.fault])
        self.subject, self.fault = self.trial.subject, self.trial.fault
        self.depth: float = getattr(self.subject, "depth", inf)
        # Now, since by the time that it is looked at the student may have changed a helper.
        most = LINES_OF_AN_ENDLESS_RUN if self.trial.outcome.run.stopped else LIMITS.lines
        limits, more = LIMITS._replace(lines=most), examiner.arguments(self.subject)
        restore(examiner.memory)
        outcome = outcome_of(examiner.function, self.subject, *more, limits=limits, variables=True)
        self.run = outcome.run

    @cached_property
    def theirs(self) -> Trace:
        examiner = self.examiner
        task = Task(examiner.row.name, examiner.rules, self.depth, wasteful=self.fault == "work")
        return trace_of_run(
            name_of(examiner.function), self.run, self.subject, start_of(self.subject), task
        )

    @cached_property
    def ours(self) -> Trace:
        function = self.examiner.row.function
        rules = {name: rule for name, rule in self.examiner.rules.items() if takes(function, name)}
        if hasattr(self.subject, "start"):
            rules["state"] = self.subject.start
        return trace(
            function, self.subject, **rules | ({"depth": self.depth} if self.depth < inf else {})
        )

    @property
    def first_wrong(self) -> WrongStep:
        """The judge's explanation, or else the plain fact that the end of the run is wrong."""
        fact = "The check cannot tell at which step this goes wrong. Compare the two results."
        return self.theirs.first_wrong or WrongStep(fact, self.run.last_line)

    @property
    def expected(self) -> str:
        return self.examiner.expected(self.subject, self.fault)

    @property
    def actual(self) -> str:
        if self.fault in ("endless", "error"):
            return "no end" if self.fault == "endless" else "an error"
        return self.examiner.actual(self.subject, self.trial.outcome, self.fault)

    @cached_property
    def findings(self) -> Findings:
        """The lines to look at. This takes a second or two, so it waits until it is asked for."""
        at = self.first_wrong.at
        return blame(self.examiner, self.trials, self.trial, self.run, at, self.mistake)
