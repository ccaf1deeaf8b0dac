"""Finds out whether a function fails because of what its earlier calls left behind."""

import linecache
import re
from collections import deque
from functools import cached_property
from random import Random

from gametree.confinement import confined
from gametree.tracing.listing import Listing
from gametree.tracing.wording import listed
from gametree.tutor.blame.evidence import Spot
from gametree.tutor.blame.suspects import MOST_LINES, Findings, Suspect
from gametree.tutor.by_code.examiner import Examiner, Trial
from gametree.tutor.by_code.failures import Failure
from gametree.tutor.by_code.memory import Memory, Snapshot, Variable, restore

REPEATED = 12  # how many cases are run a second time
ADDS = r"\b{0}(\.(add|append\w*|extend|update|insert|setdefault)\(|\[.*\] *=[^=])|heappush\({0}\b"
CHANGES = ADDS + r"|\b{0}(\[.*\])? *[-+|]?=[^=]"


class Survival(Failure):
    """A function that passes `trials` from a clean start, and fails `trial` after other calls."""

    def __init__(
        self, examiner: Examiner, trials: list[Trial], trial: Trial, changed: Memory, when: str
    ) -> None:
        # Containers first, since a counter that is only counted does no harm.
        changed = sorted(changed, key=lambda saved: not saved.variable.name)
        names = (variable for saved in changed for variable in saved.changed_variables())
        self.variables = list({str(variable): variable for variable in names}.values())
        super().__init__(examiner, trials, "state-survives", trial)
        self.case = f"A case that goes wrong only {when}"
        self.sentence = (
            f"What one call leaves in {listed(map(str, self.variables))} is still there at the "
            "next. From a clean start it passes every case."
        )

    @cached_property
    def findings(self) -> Findings:
        spots, found = _source(self.trials), dict[Spot, str]()
        for variable in self.variables:
            name = variable.name
            for spot in _definitions(variable, spots)[-1:]:
                found[spot] = f"{name!r} is made here once, and not again for each search."
            for spot in _matching(CHANGES, variable, spots):
                found.setdefault(spot, f"This changes {name!r}, and the change outlives it.")
        return Findings([Suspect(*pair) for pair in found.items()][:MOST_LINES])


def examine(examiner: Examiner, found: Snapshot) -> tuple[list[Trial], Survival | None]:
    """Returns the trials, which each start afresh if the function changes what it `found`."""
    trials = examiner.try_all()
    changed = [s for s in found.memory if s.has_changed() and not isinstance(s.thing, Random)]
    if not _fails(trials):
        # It may rightly remember an answer, and so do none of the work the second time.
        again = (examiner.try_on(trial.subject) for trial in trials[:REPEATED] if changed)
        if all(trial.fault in ("", "work") for trial in again):
            return trials, None
    if changed:
        examiner.memory = changed
        if not _fails(fresh := examiner.try_all()):
            return _with_example(examiner, fresh) or (trials, None)
        trials = fresh
    # The student's own calls may have filled a container already.
    if not found.unsaved and (emptied := _emptied(found.memory, trials)):
        examiner.memory = emptied + [s for s in changed if all(s.read != e.read for e in emptied)]
        with confined():  # or it might save an empty table over the student's file
            mended = not examiner.try_on(next(t for t in trials if t.fault).subject).fault
            passes = mended and not _fails(fresh := examiner.try_all())
            if passes and (shown := _with_example(examiner, fresh)):
                return shown
        restore(found.memory)
    examiner.memory = changed
    return trials, None


def _fails(trials: list[Trial]) -> bool:
    return any(trial.fault for trial in trials)


def _emptied(memory: Memory, trials: list[Trial]) -> Memory:
    """The containers that the function adds to, as they were before its first call."""
    spots = _source(trials)
    filled = [
        s for s in memory if s.variable.name and isinstance(s.thing, list | dict | set | deque)
    ]
    added_to = {v for v in {saved.variable for saved in filled} if _matching(ADDS, v, spots)}
    return [
        saved._replace(copy=type(saved.copy)())
        for saved in filled
        if saved.copy and (saved.variable in added_to or len(saved.thing) > len(saved.copy))
    ]


def _with_example(examiner: Examiner, fresh: list[Trial]) -> tuple[list[Trial], Survival] | None:
    """Finds the plainest case that fails after itself, or else one that fails after the others."""
    clean, cases = examiner.memory, [trial.subject for trial in fresh]
    examiner.memory = []
    for calls in [*([case, case] for case in sorted(cases, key=examiner.size)), cases * 2]:
        restore(clean)
        for index, trial in enumerate(map(examiner.try_on, calls)):
            if trial.fault and any(saved.has_changed() for saved in clean):
                restore(clean)
                for earlier in calls[:index]:  # so that the failure can be recorded in full
                    examiner.try_on(earlier)
                when = "after other searches" if calls[2:] else "when it is called a second time"
                return fresh, Survival(examiner, fresh, trial, clean, when)
    return None


def _source(trials: list[Trial]) -> list[Spot]:
    codes = (call.code for trial in trials for call in trial.outcome.run.calls)
    return [Spot(*row) for row in Listing(codes).rows]


def _matching(pattern: str, variable: Variable, spots: list[Spot]) -> list[Spot]:
    pattern = pattern.format(re.escape(variable.name))
    return [s for s in spots if re.search(pattern, s.text) and not s.text.startswith("def ")]


def _definitions(variable: Variable, spots: list[Spot]) -> list[Spot]:
    code, name = variable.code, re.escape(variable.name)
    if code and variable.kind == "the default argument":
        below = [s for s in spots if s[0] == code.co_filename and s[1] >= code.co_firstlineno]
        return [spot for spot in below if re.search(rf"\b{name}\b", spot.text)][:1]
    margin = "" if variable.kind == "the global" else r"\s+(self\.)?"
    return [
        Spot(filename, number)
        for filename in dict.fromkeys(spot[0] for spot in spots)
        for number, text in enumerate(linecache.getlines(filename), 1)
        if re.match(rf"{margin}(\w+, *)*{name}\b[^=(.]*=[^=]", text)
        and Spot(filename, number) not in spots
        and number < max(line for file, line in spots if file == filename)
    ]
