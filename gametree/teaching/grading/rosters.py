"""The gradebook that Canvas or Moodle exports."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gametree.errors import GametreeError
from gametree.teaching.grading.tables import CsvTable, number, read_table

PARTICIPANT = re.compile(r"[^\W\d][^\d,;\t]*(\d+)")  # "Participant 5512", in any language
# In any language, lateness is a length of time. An extension has a date in its place.
MOODLE_LATE = re.compile(r" [-–—] (?!.*(\d{4}|\d:\d\d|early)).*\d|\blate\b")
CANVAS_IDS = ("sis user id", "sis login id", "integration id")


@dataclass(eq=False)
class Person:
    number: str
    name: str
    ids: set[str]
    late: bool
    line: int  # in the roster
    groups: Sequence[str] = ()  # the cells that may be Moodle's Group, in any language


@dataclass
class Roster:
    lines: list[list[str]]  # from the header on
    delimiter: str
    column: str = ""  # of Canvas's gradebook, once it is chosen

    @property
    def is_canvas(self) -> bool:
        return _is_canvas_header(self.lines[0])

    @cached_property
    def names(self) -> list[str]:
        return [name.strip().casefold() for name in self.lines[0]]

    @cached_property
    def people(self) -> dict[str, Person]:
        read = self._canvas_person if self.is_canvas else self._moodle_person
        found = filter(None, map(read, range(1, len(self.lines))))
        return {person.number: person for person in found}

    def with_id(self, id: str) -> Person | None:
        found = [person for person in self.people.values() if plain_id(id) in person.ids]
        if not found and self.is_canvas:
            return self.people.get(plain_id(id))
        return found[0] if len(found) == 1 else None

    def senders(self, folder_name: str, number: str) -> tuple[tuple[Person, ...], bool]:
        """Return who handed in a Moodle folder, and whether they are a group. A group's number can
        also be a student's, so the folder's name must fit too."""
        name, person = _as_folder_name(folder_name), self.people.get(number)
        own = _as_folder_name(person.name) if person else ""
        anonymous = (
            _as_folder_name(self.lines[person.line][0].strip("0123456789")) if person else ""
        )
        if person and name in (own, anonymous):
            return (person,), False
        if members := tuple(other for other in self.people.values() if name in other.groups):
            return members, True
        # Older versions put the group before the student's name.
        return (person,) if person and name.endswith((f"-{own}", f" {own}")) else (), False

    @cached_property
    def grade_at(self) -> int:
        """Return the index of the grade's column. Moodle translates its headers, but the grade is
        always just before its maximum."""
        for place in reversed(range(1, len(self.names) - 1)):
            rows = [line for line in self.lines[1:] if _is_participant(line)]
            grades, maxima = ({line[at].strip() for line in rows} for at in (place, place + 1))
            numeric = all(number(grade) is not None for grade in grades - {"", "-"})
            if numeric and len(maxima) == 1 and number(maxima.pop()):
                return place
        raise GametreeError(
            "The Moodle worksheet has no grade column followed by its maximum. Set the "
            "assignment's grade type to Point, and download the grading worksheet again."
        )

    def _canvas_person(self, at: int) -> Person | None:
        line, id_at = [cell.strip() for cell in self.lines[at]], self.names.index("id")
        if not line[id_at].isdecimal():  # "Points Possible" or "Manual Posting"
            return None
        ids = [cell for name, cell in zip(self.names, line, strict=True) if name in CANVAS_IDS]
        return Person(line[id_at], ", ".join(line[:id_at]), _spellings(ids), False, at)

    def _moodle_person(self, at: int) -> Person | None:
        line = [cell.strip() for cell in self.lines[at]]
        if not (found := PARTICIPANT.fullmatch(line[0])):
            return None
        named = (at for at in range(1, self.grade_at) if re.match("e?sta[td]", self.names[at]))
        status_at = next(named, self.grade_at - 1)
        ids = line[1:status_at]  # none, under anonymous grading
        late = bool(MOODLE_LATE.search(line[status_at]))
        cells = line[min(status_at + 1, self.grade_at - 1) : self.grade_at]
        groups = [_as_folder_name(cell) for cell in cells if cell]
        return Person(found[1], ids[0] if ids else line[0], _spellings(ids), late, at, groups)


def read_roster(path: Path) -> Roster:
    if not path.is_file():
        raise GametreeError(f"There is no roster {path}. Check its name.")
    table = read_table(path, lambda line: _is_canvas_header(line) or _is_participant(line))
    roster = _from_header(table) if table else None
    if not roster or not roster.people:
        raise GametreeError(
            f"{path} lists no students as Canvas or Moodle does. Give the CSV from Canvas's "
            'Grades > Export, or from the Moodle assignment\'s "Download grading worksheet".'
        )
    if roster.is_canvas and "section" not in roster.names:
        raise GametreeError(f"{path} has no Section column, which Canvas needs. Export it again.")
    return roster


def _from_header(table: CsvTable) -> Roster | None:
    starts = [at for at, line in enumerate(table.lines) if _is_canvas_header(line)]
    starts += [at - 1 for at, line in enumerate(table.lines) if at and _is_participant(line)]
    if not starts or _is_participant(table.lines[starts[0]]):
        return None
    return Roster(table.lines[starts[0] :], table.delimiter)


def plain_id(id: str) -> str:
    """Return the ID without its case or its leading zeros, which Excel drops from a roster."""
    id = id.strip().casefold()
    return id.lstrip("0") or id if id.isdecimal() else id


def _as_folder_name(name: str) -> str:
    """Return the name without the characters that Moodle takes out of a folder's name."""
    kept = re.sub(r"&?amp;|[&<>\"`|':\\/]", "", unicodedata.normalize("NFC", name))
    return " ".join(kept.replace("_", " ").split())


def _spellings(ids: list[str]) -> set[str]:
    return {plain_id(text) for id in ids for text in (id, id.partition("@")[0])} - {""}


def _is_canvas_header(line: list[str]) -> bool:
    names = [name.strip().casefold() for name in line]
    return names[:2] == ["student", "id"] or names[:3] == ["lastname", "firstname", "id"]


def _is_participant(line: list[str]) -> bool:
    return sum(map(bool, line)) > 3 and bool(PARTICIPANT.fullmatch(line[0].strip()))
