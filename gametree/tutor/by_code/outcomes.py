"""What came of running a student's function on one case, with its printing hidden."""

import linecache
import traceback
from dataclasses import dataclass
from typing import Any

from gametree.confinement import discarded_output
from gametree.tracing.functions import Algorithm
from gametree.tracing.origins import TEXTBOOK, Origin, origin_of
from gametree.tracing.runner import as_game_call, record
from gametree.tracing.runs import Limits, Run
from gametree.tracing.stand_in import call_on_stand_in
from gametree.tracing.wording import shortened

# Cases are tiny: a right answer uses a small part of these.
LIMITS = Limits(lines=60_000, seconds=3, game_calls=6_000)
OURS = {
    *TEXTBOOK,
    "gametree.games.engine",
    "gametree.tutor.faulty_games",
    "gametree.tracing.paths.steered_search",
}


@dataclass
class Outcome:
    run: Run
    printed: int  # lines

    @property
    def borrowed(self) -> bool:
        """Whether it called one of our algorithms."""
        return not self.run.modules.isdisjoint(OURS)

    @property
    def accident(self) -> str:
        """What went wrong, if it did not return."""
        error = self.run.error
        if isinstance(error, RecursionError):
            return "It calls itself without end. Does each call move on to a new state, and stop?"
        if error is None or self.run.stopped:
            return str(error or "")
        raised = shortened(f"{type(error).__name__}: {error}".removesuffix(": "), 300)
        line = _line_that_raised(error)
        raised = raised.removesuffix(".") if line else raised
        return f"It raised {raised}, at the line: {line}" if line else f"It raised {raised}"


def start_of(subject: Any) -> Any:
    return getattr(subject, "start", subject.initial)


def oddity_of(subject: Any) -> str:
    """What sets a case apart from a plain Tree or Graph, if anything does."""
    return getattr(subject, "oddity", "")


def outcome_of(
    function: Algorithm,
    subject: Any,
    *more: Any,
    limits: Limits = LIMITS,
    variables: bool = False,
) -> Outcome:
    options = {"state": subject.start} if hasattr(subject, "start") else {}
    call = call_on_stand_in(function, subject, options, as_game_call, *more)
    with discarded_output() as output:
        run = record(call, limits, variables)
    return Outcome(run, output.lines)


def _line_that_raised(error: BaseException) -> str:
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if origin_of(frame, None) in (Origin.STUDENT, Origin.EXPRESSION):
            return linecache.getline(frame.f_code.co_filename, number).strip()
    return ""
