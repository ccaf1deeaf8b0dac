"""Decides whose each file is, and whether it replaces the one that they handed in before.

Where that cannot be told, the file gets a row of its own: a spare row is seen and mended, and a
mark on the wrong student is not.
"""

import re
from collections.abc import Callable

from gametree.teaching.grading.ledger import Entry, Work
from gametree.teaching.grading.rosters import Roster, Sender, sender
from gametree.teaching.grading.tables import is_resaved, number

CLOCK_SLACK = 24 * 3600  # a zip's times have no zone
COPY_NUMBER = re.compile(r"(?:-| ?\()(\d{1,3})\)?\.ipynb$")


class Matcher:
    def __init__(self, entries: list[Entry], roster: Roster | None) -> None:
        self.entries, self.roster = entries, roster
        self.senders: dict[str, Sender] = {}
        self.set_aside: list[str] = []  # files older than the one that counts

    def add(self, batch: list[Work]) -> None:
        works = self._one_for_each_sender(batch)
        owners: dict[int, Entry] = {}
        for rule in self._rules():
            for place, work in enumerate(works):
                if place not in owners and (entry := self._owner(rule, work, owners)):
                    owners[place] = entry
        for place, work in enumerate(works):
            if place in owners:
                self._update(owners[place], work)
            else:
                self.entries.append(self._new_entry(work))

    def newness(self, work: Work) -> tuple[bool, int, float, list[int]]:
        file = work.submission.file
        copy = [int(n) for n in COPY_NUMBER.findall(file)]
        return work.submission.gradable, self._sender(work).serial, work.modified, copy

    def _rules(self) -> list[Callable[[Entry, Work], bool]]:
        """The surest first."""
        return [
            lambda entry, work: _same_bytes(entry, work) and entry.file == work.submission.file,
            self._same_sender,
            _moved,
            lambda entry, work: _same_id(entry, work) and _same_name(entry, work),
            lambda entry, work: work.digest in entry.replaced and not entry.work.submission.id,
            _same_id,
            lambda entry, work: work.digest in entry.replaced and bool(work.submission.id),
            self._same_person,
            self._same_slip,
            _in_place_of_nameless,
        ]

    def _owner(
        self, rule: Callable[[Entry, Work], bool], work: Work, owners: dict[int, Entry]
    ) -> Entry | None:
        taken = set(map(id, owners.values()))
        found = [
            entry
            for entry in self.entries
            if id(entry) not in taken and rule(entry, work) and not self._differ(entry.work, work)
        ]
        if len(found) > 1 and rule == self._same_sender:
            return max(found, key=lambda entry: self.newness(entry.work))
        if len(found) > 1:
            found = [e for e in found if work.digest in (e.work.digest, *e.replaced)]
        return found[0] if found else None

    def _sender(self, work: Work) -> Sender:
        file = work.submission.file
        if file not in self.senders:
            self.senders[file] = sender(file, self.roster)
        return self.senders[file]

    def _same_sender(self, entry: Entry, work: Work) -> bool:
        new = self._sender(work)
        return new.certain and new.number == self._sender(entry.work).number

    def _differ(self, old: Work, new: Work) -> bool:
        numbers = self._sender(old).number, self._sender(new).number
        return all(numbers) and numbers[0] != numbers[1]

    def _same_person(self, entry: Entry, work: Work) -> bool:
        if not self.roster:
            return False
        person = self.roster.person(work.submission.file, work.submission.id)
        return person is not None and person is self.roster.person(entry.file, entry.id)

    def _same_slip(self, entry: Entry, work: Work) -> bool:
        """The ID that was corrected on this row, where the roster shows that it is nobody's."""
        if not self.roster or self.roster.person(work.submission.file, work.submission.id):
            return False
        return _same_notebook_id(entry, work) and bool(self.roster.with_id(entry.id))

    def _one_for_each_sender(self, batch: list[Work]) -> list[Work]:
        groups: dict[tuple[str, str], list[Work]] = {}
        for work in batch:
            who, id = self._sender(work), work.submission.id.strip().casefold()
            known = who.certain or who.number and id
            key = (who.number, "" if who.certain else id) if known else ("", work.submission.file)
            groups.setdefault(key, []).append(work)
        return [self._choose(works) for works in groups.values()]

    def _choose(self, works: list[Work]) -> Work:
        """The newest, unless it earns nothing and came with another: the blank copy, say."""
        works = sorted(works, key=lambda work: (self.newness(work), work.score), reverse=True)
        rivals = [work for work in works if _title(work) != _title(works[0])]
        best = next((work for work in [works[0], *rivals] if work.score), works[0])
        for other in works:
            if other is best:
                continue
            file = other.submission.file
            self.set_aside.append(file)
            earlier = self._sender(other).serial < self._sender(best).serial
            is_notebook = other.submission.gradable or ".ipynb" in file
            if is_notebook and not (earlier and _title(other) == _title(best)):
                best.submission.flags.append(f"also handed in {file}, which scores {other.score:g}")
        return best

    def _update(self, entry: Entry, work: Work) -> None:
        old, file = entry.work, work.submission.file
        if not old.batch and old.digest in ("", work.digest) and entry.file:
            _recognise(entry, work)
        elif old.digest == work.digest or not entry.file:
            entry.work = work
        elif old.submission.gradable and not work.submission.gradable:
            entry.note(f"{file} cannot be graded, so the earlier file counts")
        elif old.submission.gradable == work.submission.gradable and self._is_older(entry, work):
            self.set_aside.append(file)
            dated_later = work.modified > old.modified + CLOCK_SLACK
            if work.digest not in entry.replaced and not self._sender(work).serial:
                entry.note(f"{file} is dated earlier, so it does not count")
            elif dated_later and not self._sender(work).serial:
                entry.note(f"{file} is dated later, but repeats an earlier file: it does not count")
        else:
            elsewhere = (old.batch, entry.file) != (work.batch, file)
            if elsewhere and old.submission.gradable and not self._sender(work).number:
                # It may be another student's, with the same ID.
                entry.note(f"resubmitted in place of {entry.file}, which scored {old.score:g}")
            entry.replaced.append(old.digest)
            entry.work = work
            for column in entry.unsure:
                entry.typed_for[column] = old.digest

    def _is_older(self, entry: Entry, work: Work) -> bool:
        old, new = self._sender(entry.work).serial, self._sender(work).serial
        if old and new and old != new:
            return new < old
        return work.digest in entry.replaced or work.modified < entry.work.modified - CLOCK_SLACK

    def _new_entry(self, work: Work) -> Entry:
        """A file that comes beside the one that replaced it takes back the marks typed for it."""
        new = Entry(work)
        for entry in self.entries:
            corrected = entry.id.casefold() != work.submission.id.strip().casefold()
            if corrected and _same_notebook_id(entry, work) and not self._differ(entry.work, work):
                new.note(f"this ID was corrected to {entry.id} on another row: check whose it is")
            if work.submission.id and work.digest in entry.replaced:
                entry.replaced.remove(work.digest)
                for column in [c for c, digest in entry.typed_for.items() if digest == work.digest]:
                    new.typed[column] = entry.typed.pop(column)
                    new.typed_for[column] = entry.typed_for.pop(column)
        return new


def _recognise(entry: Entry, work: Work) -> None:
    """Gives its file to an entry that was known only from the sheet."""
    old, entry.work = entry.work, work
    if old.digest or _same_answers(old, work) and _same_name(Entry(old), work):
        entry.typed_for = {c: d if old.digest else work.digest for c, d in entry.typed_for.items()}
    if old.digest and not is_resaved(shown := old.submission.student, work.submission.student):
        entry.typed.setdefault("student", shown)
    for column in entry.unsure:
        if number(entry.typed.get(column, "")) in (None, number(work.marks[column])):
            entry.typed.pop(column, None)
            entry.typed_for.pop(column, None)
        else:
            entry.note(f"{column} is kept from the sheet, but is graded {work.marks[column]}")
    entry.unsure = []


def _title(work: Work) -> str:
    """What stays of a file's name from one version to the next."""
    name = re.sub(r".*(/|_\d+_\d+_|_assignsubmission_file_)", "", work.submission.file)
    return COPY_NUMBER.sub(".ipynb", name)


def _same_bytes(entry: Entry, work: Work) -> bool:
    return entry.work.digest == work.digest


def _same_name(entry: Entry, work: Work) -> bool:
    """Allowing for a folder around one of them."""
    shorter, longer = sorted(["/" + entry.file, "/" + work.submission.file], key=len)
    return longer.endswith(shorter) or is_resaved(entry.file, work.submission.file)


def _moved(entry: Entry, work: Work) -> bool:
    """Without an ID, two students can hand in the very same bytes."""
    near = _same_name(entry, work) or entry.work.batch == work.batch
    return _same_bytes(entry, work) and (bool(work.submission.id) or near)


def _same_notebook_id(entry: Entry, work: Work) -> bool:
    old, new = (one.submission.id.strip().casefold() for one in (entry.work, work))
    return bool(new) and new == old


def _same_id(entry: Entry, work: Work) -> bool:
    new = work.submission.id.strip().casefold()
    if not new:
        return False
    if not entry.work.batch:  # its ID has been through a spreadsheet
        lossy = "?" in entry.id or "E+" in entry.id
        if is_resaved(entry.id, work.submission.id.strip()):
            return not lossy or _same_name(entry, work)
    # Once an ID is corrected, the old one may be somebody else's.
    return new == entry.id.casefold() or _same_notebook_id(entry, work) and _in_place(entry, work)


def _in_place(entry: Entry, work: Work) -> bool:
    if entry.work.batch:
        return (entry.work.batch, entry.file) == (work.batch, work.submission.file)
    return not entry.work.digest and _same_name(entry, work) and _same_answers(entry.work, work)


def _in_place_of_nameless(entry: Entry, work: Work) -> bool:
    if entry.work.submission.id or not _same_name(entry, work):
        return False
    nothing_to_lose = not entry.work.submission.gradable and not entry.typed
    if not entry.work.batch and work.submission.id:
        return nothing_to_lose
    return nothing_to_lose or _in_place(entry, work)


def _same_answers(old: Work, new: Work) -> bool:
    """As far as the written answers of the old are known."""
    answers = new.submission.written
    return all(
        text.split() == answers.get(part, "").split()
        for part, text in old.submission.written.items()
    )
