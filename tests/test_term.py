"""Plays a term against a simple model: no mark is lost or moved."""

from contextlib import suppress
from copy import deepcopy
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule
from marking_desk import Desk

from gametree.teaching.grading.ledger import Ledger
from gametree.teaching.grading.running import Runner
from gametree.teaching.grading.sheet import Sheet

IN_EXCEL = {"007": "7", "123456789012": "1.23457E+11", "123456789013": "1.23457E+11"}
STUDENTS = st.sampled_from([*IN_EXCEL, "李明"])
COLUMNS = st.sampled_from(["written", "minimax", "adjustment", "notes"])
SHARES = st.sampled_from([0, 0.5, 1])


def interrupt(*_):
    raise KeyboardInterrupt


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch, self.patch = TemporaryDirectory(), pytest.MonkeyPatch()
        self.desk = Desk(Path(self.scratch.name), self.patch)
        self.serial = count(1)
        self.batches = {}  # each holds {student: (serial, share)}
        self.counting, self.earned, self.typed = {}, {}, {}  # the model
        self.outdated = set()  # students with a written mark for an earlier file
        self.window, self.unread = None, False

    def teardown(self):
        self.patch.undo()
        self.scratch.cleanup()

    def _hand_in(self, batch, file, student, share):
        serial = next(self.serial)
        self.desk.hand_in(f"{batch}/{file}", student, share, f"Answer {serial}")
        self.batches.setdefault(batch, {})[student] = serial, share

    @initialize()
    def start(self):
        self.hand_in("007", 1)

    @rule(student=STUDENTS, share=SHARES)
    def hand_in(self, student, share):
        """Or resubmit, over the earlier file."""
        self._hand_in("in", f"{student}.ipynb", student, share)
        self._grade("in")

    @rule(student=STUDENTS, share=SHARES)
    def hand_in_late(self, student, share):
        batch = f"late {next(self.serial)}"
        self._hand_in(batch, "hw.ipynb", student, share)
        self._grade(batch)

    @rule(data=st.data(), leniency=st.sampled_from([1, 0.5]), at=st.integers(0, 5))
    def regrade(self, data, leniency, at):
        """Any download, perhaps with other tests, perhaps after an interruption."""
        batch = data.draw(st.sampled_from(sorted(self.batches)))
        self.desk.leniency = leniency
        with suppress(IndexError), pytest.MonkeyPatch.context() as patch:
            patch.setattr(*[(Runner, "result"), (Ledger, "save"), (Sheet, "save")][at], interrupt)
            assert self.desk.grade(batch) == 130
        self._grade(batch)

    @precondition(lambda self: not self.unread)
    @rule(data=st.data(), column=COLUMNS, clear=st.booleans(), excel=st.booleans())
    def type(self, data, column, clear, excel):
        rows = self.desk.sheet()
        row = data.draw(st.sampled_from(rows))
        if not clear or (row["student"], column) in self.typed:
            self._type(row, column, clear)
        self._save(rows, excel)

    @precondition(lambda self: not self.unread)
    @rule()
    def leave_the_sheet_open(self):
        self.window = self.desk.sheet(), dict(self.counting)

    @precondition(lambda self: self.window and not self.unread)
    @rule(data=st.data(), column=COLUMNS, typing=st.booleans(), excel=st.booleans())
    def save_the_stale_copy(self, data, column, typing, excel):
        rows, counting = self.window
        if typing:
            row = data.draw(st.sampled_from(rows))
            self._type(row, column, clear=False)
            if column == "written" and counting[row["student"]] != self.counting[row["student"]]:
                self.outdated.add(row["student"])
        self._save(deepcopy(rows), excel)
        self._grade("in")

    def _type(self, row, column, clear):
        row[column] = "" if clear else f"{next(self.serial)}.01"
        self.typed[row["student"], column] = row[column]
        if clear:
            del self.typed[row["student"], column]
        if column == "written":
            self.outdated.discard(row["student"])

    def _save(self, rows, excel):
        if excel:
            rows = [row | {"student": IN_EXCEL.get(row["student"], "??")} for row in rows[::-1]]
        self.desk.save(rows)
        self.unread = True

    def _grade(self, batch):
        assert self.desk.grade(batch) == 0
        self.unread = False
        for student, (serial, share) in self.batches[batch].items():
            if serial > self.counting.get(student, 0) and (student, "written") in self.typed:
                self.outdated.add(student)
            if serial >= self.counting.get(student, 0):
                self.counting[student], self.earned[student] = serial, share * self.desk.leniency
        rows = self.desk.sheet()
        assert sorted(row["student"] for row in rows) == sorted(self.counting)
        for row in rows:
            self._check(row, row["student"])

    def _check(self, row, student):
        share = self.earned[student]
        due = {"minimax": f"{3 * share:g}", "written": "", "adjustment": "", "notes": ""}
        due |= {column: text for (who, column), text in self.typed.items() if who == student}
        assert {column: row.get(column, "") for column in due} == due
        typed = sum(float(due[column] or 0) for column in ("minimax", "written", "adjustment"))
        assert float(row["total"]) == pytest.approx(14 * share + typed)
        flags = [flag for flag in row["status"].split("; ") if flag.startswith("resubmitted:")]
        assert ("written" in "".join(flags)) == (student in self.outdated)


TestTerm = Term.TestCase
TestTerm.settings = settings(max_examples=15, stateful_step_count=20)
