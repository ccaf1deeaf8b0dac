"""A run with its story. The stepper, the pictures and the narration are all made from this."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gametree.checks import Pictured
from gametree.errors import GametreeError
from gametree.games.protocol import State
from gametree.games.tree import Tree, leaves
from gametree.paths.protocol import Route
from gametree.tracing.frames import Frame, frames_of
from gametree.tracing.judging import WrongStep
from gametree.tracing.listing import Listing
from gametree.tracing.paths.narrator import StepsTable
from gametree.tracing.paths.textbook_narrators import path_narrator
from gametree.tracing.runs import Run
from gametree.tracing.stand_in import is_game
from gametree.tracing.stories import Edge, NodeStyle, Step, Story
from gametree.tracing.value_text import number


@dataclass(repr=False)
class Trace(Pictured):
    name: str
    subject: Any  # the game or problem, or None under `watch`
    run: Run
    story: Story
    first_wrong: WrongStep | None = None

    @property
    def result(self) -> Any:
        return self.run.result

    @property
    def error(self) -> BaseException | None:
        """Return what a student's function raised, if it did."""
        return self.run.error

    @property
    def steps(self) -> list[Step]:
        return self.story.steps

    @property
    def told(self) -> list[Step]:
        """Return the steps that the narration and the stepper number, from 1."""
        return [step for step in self.steps if not step.minor]

    @property
    def leaves_read(self) -> list[int]:
        """Return the left-to-right indexes of a Tree's leaves, in the order read."""
        if not isinstance(self.subject, Tree):
            return []
        indexes = {id(leaf): index for index, leaf in enumerate(leaves(self.subject))}
        read = map(id, self.run.states("utility", "evaluate"))
        return [indexes[leaf] for leaf in read if leaf in indexes]

    @property
    def expansion_order(self) -> list[State]:
        return self.run.states("actions")

    @property
    def table(self) -> StepsTable:
        """Return a path search's table: each node expanded, the frontier and the states reached."""
        if self.subject is None or is_game(self.subject):
            raise GametreeError(
                "Only a search for a path has a table. Print this trace to read it."
            )
        return path_narrator(self.run, self.subject).table()

    @cached_property
    def listing(self) -> Listing:
        return Listing(call.code for call in self.run.calls)

    @property
    def source(self) -> list[str]:
        return self.listing.lines

    @cached_property
    def frames(self) -> list[Frame]:
        """Return the innermost frame at each line that was run."""
        return frames_of(self.run, self.listing, self.subject)

    @property
    def caption(self) -> str:
        cost = f", route cost {number(self.result.cost)}" if isinstance(self.result, Route) else ""
        return f"{self.name}: {self.steps[-1].counts}{cost}"

    def final_styles(self) -> dict[int | Edge, NodeStyle]:
        """Return the last styles, in the order changed: of two on one road, the later shows."""
        styles: dict[int | Edge, NodeStyle] = {}
        for step in self.steps:
            for key, style in step.changes.items():
                styles.pop(key, None)
                styles[key] = style
        return styles

    def __str__(self) -> str:
        return "\n".join(f"{number}. {step.sentence}" for number, step in enumerate(self.told, 1))

    def __repr__(self) -> str:
        return f"<Trace of {self.caption}>"
