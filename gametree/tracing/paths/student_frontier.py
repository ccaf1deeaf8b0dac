"""Finds the variable that plainly holds a student's frontier, by what it holds and when.

It goes by the snapshot of each collection at every line. An Entry is one item, flattened. In a
dict, the key is the entry, and the parts of its value start with VALUE.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from types import CodeType
from typing import Any, NamedTuple

from gametree.errors import is_number
from gametree.tracing.paths.events import label_of
from gametree.tracing.runs import Run
from gametree.tracing.snapshots import Address, VariableSnapshot, snapshot
from gametree.tracing.stories import key_of
from gametree.tracing.value_text import number

Entry = dict[Address, Any]
VALUE: Address = (...,)


class Contents(NamedTuple):
    entries: tuple[Entry, ...]
    size: int

    @property
    def all_noted(self) -> bool:
        return len(self.entries) == self.size


def _entry(item: Any, value: Any = None) -> Entry:
    return snapshot(item).flattened | {VALUE + a: v for a, v in snapshot(value).flattened.items()}


def _contents(collection: VariableSnapshot, known: dict[Hashable, Entry]) -> Contents:
    entries = []
    for key, part in zip(collection.keys, collection.parts, strict=True):
        if isinstance(collection.value, dict):
            entry = known.get((id(key), id(part.value))) or _entry(key, part.value)
            entries.append(known.setdefault((id(key), id(part.value)), entry))
        else:
            entries.append(part.flattened)
    return Contents(tuple(entries), collection.size or 0)


History = list[tuple[int, Contents]]  # each change, with the index of its Line


@dataclass
class StudentFrontier:
    name: str
    history: History
    where: Address  # the state's place in an entry
    _rows: dict[int, str] = field(default_factory=dict)  # by the entry's id

    def contents_at(self, line: int) -> Contents:
        return self.history[max(self._changes_by(line) - 1, 0)][1]

    def changes(self, after: int, until: int) -> History:
        return self.history[self._changes_by(after) : self._changes_by(until)]

    def state(self, entry: Entry) -> Hashable:
        return key_of(entry.get(self.where))

    def states(self, contents: Contents) -> list[Hashable]:
        return [self.state(entry) for entry in contents.entries]

    def row(self, entry: Entry) -> str:
        if id(entry) not in self._rows:
            self._rows[id(entry)] = self._written(entry)
        return self._rows[id(entry)]

    def _written(self, entry: Entry) -> str:
        """The state, and the numbers kept beside it, unless they were changed in place later."""
        first = self.history[0][1].entries[0]
        now = _entry(entry[()], entry.get(VALUE))
        figures = [
            f"{where[-1]} = {number(value)}" if isinstance(where[-1], str) else number(value)
            for where, value in entry.items()
            if where in first and self._is_beside(where) and is_number(value)
            if now.get(where) is value and type(value) is not bool
        ]
        return f"{label_of(entry.get(self.where))}\t{', '.join(figures)}"

    def _is_beside(self, where: Address) -> bool:
        if not where or where[: len(self.where)] == self.where and where[:1] != VALUE:
            return False
        return where[:-1] in (VALUE, self.where[: len(where) - 1])

    def _changes_by(self, line: int) -> int:
        return bisect_right(self.history, line, key=lambda change: change[0])


def student_frontier(run: Run, start: Hashable) -> StudentFrontier | None:
    return next(
        (found for found in _candidates(run, start) if _acts_as_a_frontier(found, run, start)), None
    )


def _candidates(run: Run, start: Hashable) -> Iterator[StudentFrontier]:
    """Each variable whose first entry holds the start, and is alone there."""
    histories: dict[tuple[CodeType, str], History] = {}
    latest: dict[tuple[CodeType, str], VariableSnapshot] = {}
    known: dict[Hashable, Entry] = {}
    for at, line in enumerate(run.lines):
        for variable in line.variables:
            held = variable.collection
            if line.call and held and isinstance(held.value, list | deque | set | dict):
                name = variable.name
                if name == "self" and held is not variable:
                    name = f"self.{variable.keys[variable.parts.index(held)]}"
                key = line.call.code, name
                history = histories.setdefault(key, [])
                if latest.get(key) is not held and (held.size or history):
                    history.append((at, _contents(held, known)))
                    latest[key] = held
    for (_, name), history in histories.items():
        if history and history[0][1].size == 1:
            for where, part in history[0][1].entries[0].items():
                if type(part) is type(start) and key_of(part) == start:
                    yield StudentFrontier(name, history, where)


def _acts_as_a_frontier(frontier: StudentFrontier, run: Run, start: Hashable) -> bool:
    """It gives up the start, holds only states that have been generated, and takes in each state
    that it ever holds, or that is expanded, during the round that first generates it."""
    expansions = [touch for touch in run.game_calls if touch.name == "actions"]
    lines = [*(touch.at for touch in expansions), run.last_line]
    if not expansions or frontier.history[0][0] > lines[0]:
        return False
    if all(start in frontier.states(contents) for _, contents in frontier.changes(-1, lines[1])):
        return False
    born = {start: -1}
    for touch in run.game_calls:
        if touch.name == "result":
            born.setdefault(key_of(touch.answer), touch.at)
    entered: dict[Hashable, int] = {}
    for at, contents in frontier.history:
        for state in frontier.states(contents):
            if born.get(state, at + 1) > at:
                return False
            entered.setdefault(state, at)
    used = {*entered, *(key_of(touch.state) for touch in expansions)}
    for state in used & born.keys() - {start}:
        ending = lines[min(bisect_right(lines, born[state]), len(lines) - 1)]
        during = [
            frontier.contents_at(born[state]),
            *(c for _, c in frontier.changes(born[state], ending)),
        ]
        if entered.get(state, ending + 1) > ending and all(c.all_noted for c in during):
            return False
    return len(entered) > 1 or all(a[1].size != b[1].size for a, b in pairwise(frontier.history))
