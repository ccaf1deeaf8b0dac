"""What a run is judged against, and what judging it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Any

from gametree.tracing.runs import Run
from gametree.tracing.wording import shortened


@dataclass(frozen=True)
class Task:
    """What `check` asked of a run that failed. With no task, any correct search will do."""

    algorithm: str
    fault: str  # what `check` found, to be said at the last step if no earlier one is to blame
    rules: Mapping[str, Any] = field(default_factory=dict)
    depth: float = inf
    wasteful: bool = False  # its answer is right, and the fault is in the work that it did


@dataclass(frozen=True, repr=False)
class WrongStep:
    """The first step that no correct search could have taken."""

    sentence: str  # what happened, and what was due
    at: int  # the index of its Line

    def __repr__(self) -> str:
        return self.sentence


def ending_badly(run: Run, task: Task | None) -> WrongStep | None:
    """For a run in which no earlier step is to blame."""
    if run.error:
        return WrongStep(accident(run), run.last_line)
    return WrongStep(task.fault, run.last_line) if task else None


def accident(run: Run) -> str:
    if run.stopped and not isinstance(run.error, RecursionError):
        return str(run.error)
    problem = shortened(f"{type(run.error).__name__}: {run.error}", 300).removesuffix(": ")
    return f"The function stops here with an error. {problem}"
