"""Says whose a file is, by three rules:

1. the student or group whose number the platform put in the file's name;
2. otherwise the student whose ID is typed in the notebook;
3. otherwise nobody's, and the instructor is told.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from gametree.teaching.grading.ledger import Work
from gametree.teaching.grading.rosters import Person, Roster

CANVAS_FILE = re.compile(r"(?:^|[_/])(?=(LATE_|late_)?(\d+|anon_[^\W_]{5})_(\d+)_)")
CANVAS_PREFIX = re.compile(r"(?:^|(?<=/))[^/]*?(?:\d|anon_[^\W_]{5})(?:_\d+)+_")
# Moodle's default group has no number.
MOODLE_FILE = re.compile(r"([^/]*?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(?=/))?")
COPY_NUMBER = re.compile(r"(?:-| ?\()(\d{1,3})\)?\.ipynb$")


@dataclass(frozen=True)
class Sender:
    """What the platform's name for a file says."""

    number: str = ""
    certain: bool = False  # only a roster tells Canvas's names from one like hw_1_2026_final
    people: tuple[Person, ...] = ()  # on the roster: one student, or the members of a group
    is_group: bool = False
    late: bool = False
    serial: int = 0  # Canvas numbers files as they arrive


@dataclass(frozen=True)
class Owner:
    sender: Sender
    id: str  # without its case
    named: Person | None  # who has that ID on the roster

    @property
    def people(self) -> tuple[Person, ...]:
        return self.sender.people or ((self.named,) if self.named else ())

    def is_surely_not(self, other: "Owner") -> bool:
        numbers = self.sender.number, other.sender.number
        return all(numbers) and numbers[0] != numbers[1]

    def is_same(self, other: "Owner") -> bool:
        if self.is_surely_not(other):
            return False
        if self.sender.certain and other.sender.certain:
            return True
        if self.people and other.people:
            return self.people == other.people
        return bool(self.id) and self.id == other.id


def owner_of(file: str, id: str, roster: Roster | None) -> Owner:
    named = roster.with_id(id) if roster else None
    return Owner(sender_of(file, roster), id.strip().casefold(), named)


def sender_of(file: str, roster: Roster | None) -> Sender:
    """Return what a platform's name for this file says. The first number in a name counts, since
    the student chose the rest of it."""
    if moodle := MOODLE_FILE.search(file):
        name, number = moodle[1], moodle[2] or moodle[1]
        if not roster or roster.is_canvas:
            return Sender(number, certain=True)
        return Sender(number, True, *roster.senders(name, number))
    known = roster.people if roster and roster.is_canvas else {}
    readings = []
    for late, number, serial in CANVAS_FILE.findall("/".join(CANVAS_PREFIX.findall(file))):
        people = (known[number],) if number in known else ()
        certain = bool(people) or number.startswith("anon_")
        readings.append(Sender(number, certain, people, late=bool(late), serial=int(serial)))
    return max(readings, key=lambda reading: reading.certain, default=Sender())


def by_owner(works: Iterable[Work], roster: Roster | None) -> list[list[Work]]:
    """Return the files of each student, newest first. A file that is nobody's stands alone."""
    groups: list[tuple[Owner, list[Work]]] = []
    for work in sorted(works, key=lambda work: newness(work, roster), reverse=True):
        owner = owner_of(work.submission.file, work.submission.id, roster)
        if files := next((files for first, files in groups if first.is_same(owner)), None):
            files.append(work)
        else:
            groups.append((owner, [work]))
    return [files for _, files in groups]


def newness(work: Work, roster: Roster | None) -> tuple[bool, int, float, list[int]]:
    """Return a key by which one student's files are sorted, the one that counts last."""
    file = work.submission.file
    copy = [int(number) for number in COPY_NUMBER.findall(file)]
    return work.submission.gradable, sender_of(file, roster).serial, work.modified, copy
