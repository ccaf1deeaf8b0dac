"""The one rule by which every answer is marked: count its slips, and take marks off for each."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

QUARTER = 2.5  # of the 10 marks
SHORT = 12  # with more steps than this, a small slip costs less than a quarter


class Tally(NamedTuple):
    slips: int
    steps: int  # in the key
    major: int = 0  # how many of the slips cost a quarter, however long the trace is

    @property
    def lost(self) -> float:
        each = QUARTER * SHORT / max(SHORT, self.steps)
        return each * (self.slips - self.major) + QUARTER * self.major

    @property
    def marks(self) -> float:
        right = self.steps - self.slips
        return max(10 - self.lost, 5 * right / self.steps) if right > 0 else 0


def rule(steps: int, all_major: bool = False) -> str:
    """What `Tally.marks` does, for someone who marks on paper."""
    each = "a quarter" if all_major or steps <= SHORT else f"3/{steps}"
    return (
        f"Take off {each} of the marks for each slip. There are {steps} steps: give at least "
        f"({steps} − slips)/{2 * steps} of the marks, and give 0 for {steps} slips or more."
    )


def corrections(given: Sequence[object], right: Sequence[object]) -> int:
    """The fewest entries to add, remove or change, or else to move, to put a list right."""
    edits = _edit_distance(given, right, change=1)
    if Counter(given) == Counter(right):
        return min(edits, _edit_distance(given, right, change=2) // 2)
    return edits


def _edit_distance(given: Sequence[object], right: Sequence[object], change: int) -> int:
    row = list(range(len(right) + 1))
    for entry in given:
        above, row = row, [row[0] + 1]
        for i, expected in enumerate(right):
            row.append(min(above[i] + change * (entry != expected), above[i + 1] + 1, row[i] + 1))
    return row[-1]
