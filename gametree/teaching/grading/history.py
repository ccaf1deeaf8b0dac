"""A student's names after each of their statements, and the readings of an answer that they allow.

A notebook may give one name several values: an answer is defined twice, or `max = 9` hides the
function that an answer calls. A reading is one choice of values, with which a test can be run.
"""

import ast
import builtins
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import pairwise
from typing import Any, NamedTuple

from gametree.teaching.cell_code import DEFINITIONS, names_assigned, names_read, names_set
from gametree.tracing.wording import listed

Names = dict[str, Any]
UNDEFINED = object()
BLANKS: list[object] = [UNDEFINED, ..., {...}, {}, None]


class NamesAfter(NamedTuple):
    cell: int
    statement: ast.stmt
    names: Names  # as that statement left them

    def value(self, name: str) -> Any:
        return _value(name, self.names)


class NameHistory:
    def __init__(self, handed_out: Names, by_hand: list[str]) -> None:
        self.start, self.by_hand = dict(handed_out), by_hand
        self.snapshots: list[NamesAfter] = []
        self.record(0, ast.Pass(lineno=1, col_offset=0), handed_out)

    def record(self, cell: int, statement: ast.stmt, names: Names) -> None:
        names = dict(names)
        for name in self.by_hand:
            with suppress(Exception):  # a copy, since a trace is often filled in place
                names[name] = deepcopy(names[name])
        self.snapshots.append(NamesAfter(cell, statement, names))

    def changes(self, name: str) -> list[NamesAfter]:
        pairs = pairwise(self.snapshots)
        return [new for old, new in pairs if not _same(old.value(name), new.value(name))]

    def describe(self, names: set[str]) -> str:
        """Return words that say where these names got their values: "max is redefined in cell
        5"."""
        cells = sorted({change.cell for name in names for change in self.changes(name)})
        verb, noun = "are" if len(names) > 1 else "is", "cells" if len(cells) > 1 else "cell"
        return f"{listed(sorted(names))} {verb} redefined in {noun} {listed(map(str, cells))}"

    def needed_by(self, names: set[str]) -> set[str]:
        """Return these names, and all that the statements which set them read, directly or not."""
        setters = (s.statement for s in self.snapshots if names_set(s.statement) & names)
        more = names.union(*map(names_read, setters))
        return names if more == names else self.needed_by(more)

    def readings(self, answers: set[str], test_cell: int) -> list[Names]:
        """Return the readings that earn marks, because the student could have seen their test use
        them: after the answer's cell, at the end of the notebook, and at the test's cell."""
        latest = {name: self._latest(name, test_cell) for name in answers}
        values = {name: s.names[name] for name, s in latest.items() if name in s.names}
        answered = self._after(max((s.cell for s in latest.values()), default=test_cell))
        end = self.snapshots[-1]
        return [answered.names | values, end.names | values, self._after(test_cell).names]

    def other_readings(self, answers: set[str], marked: Names) -> Iterator[Names]:
        """Yield readings that earn only a flag: as if one statement had replaced no needed value,
        as if none had replaced a helper's, and with a trace that was typed again below its test."""
        needed = self.needed_by(answers)
        originals: Names = {}
        for old, new in pairwise(self.snapshots):
            replaced = differing(needed, old.names, new.names)
            lost = {name: old.value(name) for name in replaced if not _is_blank(old.value(name))}
            originals = {name: lost[name] for name in lost.keys() - answers} | originals
            yield marked | lost
        yield marked | originals
        yield self.snapshots[-1].names

    def hidden_when_used(self, answers: set[str], ours: set[str]) -> set[str]:
        """Return those of our names that had another value when a needed statement ran and used
        them. No reading can undo that, because the statement is not run again."""
        needed, hidden = self.needed_by(answers), set[str]()
        for before, (_, statement, _) in pairwise(self.snapshots):
            if names_set(statement) & needed:
                if isinstance(statement, DEFINITIONS):
                    used = names_read(statement, in_bodies=False)
                else:
                    used = self.needed_by(names_read(statement))
                hidden |= differing(used & ours, self.start, before.names)
        return hidden

    def changed_below(self, answers: set[str], test_cell: int) -> Iterator[tuple[str, int]]:
        """Yield each needed object that a cell below the test alters in place, as `Coins.result =
        f` does, with that cell. No reading can undo that either, because only traces are copied."""
        needed = self.needed_by(answers) - {"gt", *self.by_hand}  # gt is restored before the tests
        for cell, statement, _ in self.snapshots:
            altered = names_set(statement) - names_assigned(statement)
            yield from ((name, cell) for name in sorted(altered & needed) if cell > test_cell)

    def _after(self, cell: int) -> NamesAfter:
        return [snapshot for snapshot in self.snapshots if snapshot.cell <= cell][-1]

    def _latest(self, name: str, test_cell: int) -> NamesAfter:
        """Return where an answer got its last value. Below its test, a trace may only be added
        to."""
        latest = self.snapshots[0]
        for change in self.changes(name):
            replaces = name in names_assigned(change.statement) - names_read(change.statement)
            settled = name in self.by_hand and not _is_blank(latest.value(name))
            if replaces and settled and change.cell > test_cell:
                break
            if name in change.names:
                latest = change
        return latest


def differing(names: set[str], a: Names, b: Names) -> set[str]:
    """Return those of the names to which two readings give different values."""
    return {name for name in names if not _same(_value(name, a), _value(name, b))}


def _value(name: str, names: Names) -> Any:
    return names.get(name, vars(builtins).get(name, UNDEFINED))


def _same(a: object, b: object) -> bool:
    """Return whether they are one object, or equal plain data."""
    with suppress(Exception):  # a list of arrays cannot be compared
        plain = type(a) is type(b) and isinstance(a, int | float | str | tuple | list | set | dict)
        return a is b or plain and a == b
    return False


def _is_blank(value: object) -> bool:
    return any(_same(value, blank) for blank in BLANKS)
