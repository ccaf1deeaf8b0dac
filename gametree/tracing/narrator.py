"""What every narrator does: collecting changes of style, and turning them into steps."""

from gametree.tracing.judging import WrongStep, accident
from gametree.tracing.runs import Run
from gametree.tracing.stories import Edge, NodeStyle, Step


class Narrator:
    """`wrong` is the first wrong step. It becomes a step of its own, at the line that it names."""

    def __init__(self, run: Run, wrong: WrongStep | None) -> None:
        self.run, self.wrong = run, wrong
        self.untold = wrong
        self.steps: list[Step] = []
        self.changes: dict[int | Edge, NodeStyle] = {}
        self.pane_rows: tuple[str, ...] | None = None
        self.now = 0

    def counts(self) -> str:
        raise NotImplementedError

    def say(self, sentence: str, at: int, focus: int, minor: bool = False) -> None:
        """Add a step that says `sentence`, with every style changed since the last step."""
        self.now = min(max(self.now, at), self.run.last_line)
        step = Step(sentence, self.now, focus, self.changes, self.counts(), self.pane_rows, minor)
        self.steps.append(step)
        self.changes = {}

    def tell_wrong_step_if_reached(self, at: int, focus: int) -> None:
        """Tell the first wrong step, if it has happened by that line."""
        if self.untold and self.untold.at <= at:
            self.say(self.untold.sentence, self.untold.at, focus)
            self.steps[-1].wrong, self.untold = True, None

    def conclude(self, sentence: str, focus: int) -> None:
        """Add the last step, which says `sentence` or else the error that ended the run."""
        ending, last = accident(self.run) if self.run.error else sentence, self.run.last_line
        self.tell_wrong_step_if_reached(last - 1, focus)
        if not (self.untold and self.untold.sentence == ending):
            self.say(ending, last, focus)
        self.tell_wrong_step_if_reached(last, focus)
