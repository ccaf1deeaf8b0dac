"""Gives each file of a download its row, and decides whether it replaces the file that is there.

Where that cannot be told, the file gets a row of its own. A spare row is seen and corrected, and a
mark on the wrong student is not.
"""

import re
from functools import cache, partial

from gametree.teaching.grading import migration
from gametree.teaching.grading.ledger import LedgerEntry, Work
from gametree.teaching.grading.owners import COPY_NUMBER, Owner, by_owner, newness, owner_of
from gametree.teaching.grading.rosters import Roster, plain_id
from gametree.teaching.grading.tables import number

ZIP_TICK = 2  # a zip rounds its times down to this many seconds


class Filing:
    def __init__(self, entries: list[LedgerEntry], roster: Roster | None) -> None:
        self.entries, self.roster = entries, roster
        self.owner_of = cache(partial(owner_of, roster=roster))
        self.set_aside: list[str] = []  # files older than the one that counts

    def add(self, batch: list[Work]) -> None:
        waiting = [work for files in by_owner(batch, self.roster) for work in self._kept(files)]
        waiting.sort(key=lambda work: work.submission.file)
        free = sorted(self.entries, key=lambda e: newness(e.work, self.roster), reverse=True)
        for belongs in _has_same_name, self._has_same_bytes, self._has_same_owner:
            for work in list(waiting):
                if entry := next((entry for entry in free if belongs(entry, work)), None):
                    free = [other for other in free if other is not entry]
                    waiting.remove(work)
                    self._update(entry, work)
        self.entries += [self._new_entry(work) for work in waiting]

    def _owner(self, work: Work) -> Owner:
        return self.owner_of(work.submission.file, work.submission.id)

    def _has_same_bytes(self, entry: LedgerEntry, work: Work) -> bool:
        """Return whether it is this row's file under another name. With no ID in them, two
        students' files can be the very same. Then only a folder around one of them may differ."""
        if entry.work.digest != work.digest:
            return False
        shorter, longer = sorted([f"/{entry.file}", f"/{work.submission.file}"], key=len)
        is_named = bool(work.submission.id) or longer.endswith(shorter)
        return is_named and not self._owner(entry.work).is_surely_not(self._owner(work))

    def _has_same_owner(self, entry: LedgerEntry, work: Work) -> bool:
        """Return whether the file is from this row's student. A typed ID may have been copied, so
        it never displaces a notebook that the platform vouches for, nor is it displaced by one."""
        old, new = self.owner_of(entry.file, entry.id), self._owner(work)
        are_notebooks = entry.work.submission.gradable and work.submission.gradable
        if old.is_surely_not(new) or are_notebooks and old.sender.certain != new.sender.certain:
            return False
        from_a_spreadsheet = not entry.work.batch and old.id and old.id == plain_id(new.id)
        return old.is_same(new) or bool(from_a_spreadsheet)

    def _kept(self, files: list[Work]) -> list[Work]:
        """Return those of one student's files that get a row: one from the platform, and each that
        is theirs only by its typed ID."""
        sent = [work for work in files if self._owner(work).sender.number]
        if not sent:
            return files
        # The newest may be the blank copy, handed in beside the real one.
        rivals = [work for work in sent if work is sent[0] or _title(work) != _title(sent[0])]
        best = next((work for work in rivals if work.score), sent[0])
        self.set_aside += [work.submission.file for work in sent if work is not best]
        for other in rivals:
            if other is not best and ".ipynb" in (file := other.submission.file):
                best.submission.flags.append(f"also handed in {file}, which scores {other.score:g}")
        return [best, *(work for work in files if work not in sent)]

    def _update(self, entry: LedgerEntry, work: Work) -> None:
        old, file = entry.work, work.submission.file
        if old.digest == work.digest or migration.is_file_of(entry, work):
            _regrade(entry, work)
        elif not entry.file:
            entry.work = work
        elif old.submission.gradable and not work.submission.gradable:
            entry.note(f"{file} cannot be graded, so the earlier file counts")
        elif old.submission.gradable == work.submission.gradable and self._is_older(entry, work):
            self.set_aside.append(file)
            is_new = work.digest not in entry.replaced or work.modified > old.modified
            if is_new and not self._owner(work).sender.serial:
                entry.note(
                    f"{file} does not count: it is dated earlier, or repeats an earlier file"
                )
        else:
            in_place = (old.batch, entry.file) == (work.batch, file)
            if old.submission.gradable and not (in_place or self._owner(work).sender.number):
                entry.note(f"resubmitted in place of {entry.file}, which scored {old.score:g}")
            entry.replaced.append(old.digest)
            entry.work = work

    def _is_older(self, entry: LedgerEntry, work: Work) -> bool:
        old, new = self._owner(entry.work).sender.serial, self._owner(work).sender.serial
        if old and new and old != new:
            return new < old
        return work.digest in entry.replaced or work.modified < entry.work.modified - ZIP_TICK

    def _new_entry(self, work: Work) -> LedgerEntry:
        new, owner = LedgerEntry(work), self._owner(work)
        for entry in self.entries:
            if self._owner(entry.work).is_same(owner) and entry.id.casefold() != owner.id:
                new.note(f"this ID was corrected to {entry.id} on another row: check whose it is")
        return new


def _regrade(entry: LedgerEntry, work: Work) -> None:
    """Put in the new grading of the same file. The student may have been told the old marks, so
    each one that changes is flagged."""
    old = entry.work
    changed = [
        f"{part} was {mark}"
        for part, mark in old.marks.items()
        if number(mark) != number(work.marks.get(part, "")) and part not in entry.typed
    ]
    if changed and not old.result.unfinished:
        entry.note(f"regraded: {', '.join(changed)}")
    if not old.batch:
        migration.settle(entry, work)
    entry.work = work


def _has_same_name(entry: LedgerEntry, work: Work) -> bool:
    """Return whether the file's name ties it to this row. A name is enough only for the very same
    file, or in place of a damaged one with no marks."""
    is_empty = not (entry.work.submission.gradable or entry.id or entry.typed)
    if entry.file == work.submission.file and (entry.work.digest == work.digest or is_empty):
        return True
    return migration.is_file_of(entry, work)


def _title(work: Work) -> str:
    """Return what stays of a file's name from one version to the next."""
    name = re.sub(r".*(/|_\d+_\d+_|_assignsubmission_file_)", "", work.submission.file)
    return COPY_NUMBER.sub(".ipynb", name)
