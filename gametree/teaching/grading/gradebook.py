"""A folder of marks. Its sheet is built from what we computed and what a person typed."""

from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from gametree.errors import GametreeError
from gametree.teaching.grading.assignments import Assignment
from gametree.teaching.grading.edits import take_edits
from gametree.teaching.grading.first_release import MEMO, OldFolder
from gametree.teaching.grading.ledger import Entry, Ledger, Row, Work, read_ledger
from gametree.teaching.grading.matching import Matcher
from gametree.teaching.grading.rosters import Person, Roster, sender
from gametree.teaching.grading.sheet import STAMP, STAMPED, read_sheet, stamp
from gametree.teaching.grading.tables import as_cell, number


@dataclass
class Graded:
    entry: Entry
    row: Row
    person: Person | None
    counts: bool  # whether it is the row that goes to the platform for that person
    name: str  # on their page: the ID, unless the roster says that it is another student's


class Gradebook:
    def __init__(self, assignment: Assignment, out: Path, roster: Roster | None = None) -> None:
        """Reads the folder, and refuses one whose marks could not be kept."""
        self.assignment, self.out = assignment, out
        self.ledger_path = out / ".ledger.json"
        self.sheet = read_sheet(out / "grades.csv", assignment)
        self.old, ledger = OldFolder(out), read_ledger(self.ledger_path)
        self._refuse_another_assignment(ledger)
        self.ledger = ledger or Ledger(assignment.name)
        last = Roster(**self.ledger.roster) if self.ledger.roster else None
        self.roster = roster or last
        if roster and last and not roster.column and last.column in roster.lines[0]:
            roster.column = last.column
        self.matcher = Matcher(self.ledger.entries, self.roster)

    def add(self, batch: list[Work]) -> list[Graded]:
        """Gives every student, in the order in which they were first seen."""
        entries = self.ledger.entries
        on_sheet = take_edits(self.sheet, entries, self.old)
        self.matcher.add(batch)
        entries[:] = [entry for entry in entries if entry.file or entry.typed]
        graded = self._graded(entries)
        places = {id(entry): place for place, entry in enumerate(on_sheet)}
        rows = [g.row for g in sorted(graded, key=lambda g: places.get(id(g.entry), len(places)))]
        self.ledger.roster = asdict(self.roster) if self.roster else None
        # The ledger goes first. Should the sheet not follow, it is merely an older copy.
        self.ledger.save(self.ledger_path)
        self.sheet.save(rows, self.out / "grades.csv")
        (self.out / MEMO).unlink(missing_ok=True)  # it is out of date from here on
        return graded

    def _refuse_another_assignment(self, ledger: Ledger | None) -> None:
        stamps = (STAMPED.fullmatch(row.get(STAMP, "")) for row in self.sheet.rows)
        names = {found["assignment"] for found in stamps if found}
        if name := ledger.assignment if ledger else self.old.assignment:
            names.add(name)
        header = self.sheet.header
        if not names and header and set(self.sheet.parts) - set(header):
            names.add("another assignment")
        if others := names - {self.assignment.name}:
            raise GametreeError(
                f"{self.out} holds the marks of {min(others)}, and is left as it is. Give each "
                f"assignment its own folder, such as --out {self.out}-{self.assignment.name}"
            )

    def _graded(self, entries: list[Entry]) -> list[Graded]:
        people = [self.roster.person(e.file, e.id) if self.roster else None for e in entries]
        counting = self._counting(entries, people)
        ids = Counter(entry.id.casefold() for entry in entries if entry.id)
        # If no ID is on the roster, it lacks the kind of ID that this course uses.
        has_ids = len(ids) < 3 or bool(self.roster and any(map(self.roster.with_id, ids)))
        graded = []
        for entry, person in zip(entries, people, strict=True):
            counts = person is not None and counting[person.number] is entry
            row, problems = self._cells(entry)
            flags = self._work_flags(entry)
            if ids[entry.id.casefold()] > 1:
                flags.append("duplicate ID")
            flags += self._platform_flags(entry, person, has_ids)
            if person and not counts:
                flags.append(f"not uploaded: another row counts for {person.name}")
            row["status"] = "; ".join(dict.fromkeys(flags + problems + entry.notes)) or "ok"
            named = self.roster.with_id(entry.id) if self.roster else None
            name = person.name if person and named and named is not person else row["student"]
            graded.append(Graded(entry, self._stamped(entry, row), person, counts, name))
        return graded

    def _counting(self, entries: list[Entry], people: list[Person | None]) -> dict[str, Entry]:
        """For each person, the newest row, but the platform's word for whose it is comes first."""

        def rank(pair: tuple[Entry, Person]) -> tuple[object, ...]:
            entry, person = pair
            gradable, *newness = self.matcher.newness(entry.work)
            return gradable, sender(entry.file, self.roster).number == person.number, *newness

        pairs = [(entry, person) for entry, person in zip(entries, people, strict=True) if person]
        return {person.number: entry for entry, person in sorted(pairs, key=rank)}

    def _cells(self, entry: Entry) -> tuple[Row, list[str]]:
        parts, problems = self.assignment.parts, []
        row = {"student": entry.work.submission.student, "file": entry.file}
        row |= {name: mark for name, mark in entry.work.marks.items() if name in self.sheet.parts}
        row |= entry.typed
        mark = {column: number(row.get(column) or "0") for column in self.sheet.marks}
        for part in parts:
            if (given := mark[part.name]) is None or not 0 <= given <= part.points:
                problems.append(f"{part.name} should be a number from 0 to {part.points:g}")
        sums = "score", "total", "adjustment"
        problems += [f"{column} should be a number" for column in sums if mark[column] is None]
        score = sum(mark[part.name] or 0 for part in parts if not part.written)
        by_hand = {"adjustment", *self.sheet.parts} - {p.name for p in parts if not p.written}
        total = mark["score"] or 0 if "score" in row else score
        total += sum(mark[column] or 0 for column in sorted(by_hand))
        for column, due in ("score", score), ("total", total):
            if column in row and mark[column] not in (None, round(due, 2)):
                problems.append(f"{column} is typed, and the marks add up to {as_cell(due)}")
        out_of = sum(part.points for part in parts if not part.written)
        computed = {"score": as_cell(score), "out_of": as_cell(out_of), "total": as_cell(total)}
        return computed | row, problems

    def _work_flags(self, entry: Entry) -> list[str]:
        if not entry.file:
            return ["added by hand"]
        work = entry.work
        flags = work.submission.flags + work.result.flags
        flags += [flag for part in work.result.parts.values() for flag in part.get("flags", [])]
        if "student" in entry.typed:
            flags = [flag for flag in flags if flag != "blank ID"]
        outdated = [
            column
            for column in dict.fromkeys([*self.sheet.marks, "comment"])
            if column in entry.typed and entry.typed_for[column] != work.digest
        ]
        if outdated:
            flags.append(f"resubmitted: {', '.join(outdated)} typed before this file came")
        return flags

    def _platform_flags(self, entry: Entry, person: Person | None, has_ids: bool) -> list[str]:
        who = sender(entry.file, self.roster)
        flags = ["late"] if who.late or person and person.late else []
        if not self.roster:
            return flags
        named = self.roster.with_id(entry.id)
        if not person:
            flags.append("unmatched: not on the roster")
        elif who.number.isdecimal() and who.number != person.number:
            flags.append(f"matched by ID: the file's number {who.number} is not on the roster")
        elif named and named is not person:
            flags.append(f"ID disagrees: it is {named.name}'s, but the file is {person.name}'s")
        elif entry.id and not named and has_ids and person.ids:
            flags.append(f"ID disagrees: the roster has another for {person.name}")
        return flags

    def _stamped(self, entry: Entry, row: Row) -> Row:
        """A row keeps its stamp for as long as it, and its file, stay the same."""
        same_file = f"#{entry.work.digest}-" in entry.stamp
        if not same_file or row != entry.written[entry.stamp]:
            entry.stamp = stamp(self.assignment.name, entry, row)
            entry.written[entry.stamp] = row
        entry.read.pop(entry.stamp, None)
        return row | {STAMP: entry.stamp}
