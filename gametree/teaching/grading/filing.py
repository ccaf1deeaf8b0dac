"""Gives each file of a download its row, and decides whether it replaces the file that is there.

Where that cannot be told, the file gets a row of its own. A spare row is seen and corrected, and a
mark on the wrong student is not.
"""

import re
from functools import cache, partial

from gametree.teaching.grading import migration
from gametree.teaching.grading.ledger import Entry, Work
from gametree.teaching.grading.owners import COPY_NUMBER, Owner, by_owner, newness, owner_of
from gametree.teaching.grading.rosters import Roster, plain_id

CLOCK_SLACK = 24 * 3600  # a zip's times have no zone


class Filing:
    def __init__(self, entries: list[Entry], roster: Roster | None) -> None:
        self.entries, self.roster = entries, roster
        self.owner_of = cache(partial(owner_of, roster=roster))
        self.set_aside: list[str] = []  # files older than the one that counts

    def add(self, batch: list[Work]) -> None:
        waiting = [work for files in by_owner(batch, self.roster) for work in self._kept(files)]
        waiting.sort(key=lambda work: work.submission.file)
        free = sorted(self.entries, key=lambda e: newness(e.work, self.roster), reverse=True)
        for belongs in _is_same_file, self._is_seen_file, self._is_same_owner, _is_repaired:
            for work in list(waiting):
                if entry := next((entry for entry in free if belongs(entry, work)), None):
                    free = [other for other in free if other is not entry]
                    waiting.remove(work)
                    self._update(entry, work)
        self.entries += [self._new_entry(work) for work in waiting]

    def _owner(self, work: Work) -> Owner:
        return self.owner_of(work.submission.file, work.submission.id)

    def _is_seen_file(self, entry: Entry, work: Work) -> bool:
        """Return whether it is this row's file under another name. With no ID in them, two
        students' files can be the very same, so then the names must differ only by a folder."""
        if entry.work.digest != work.digest:
            return False
        shorter, longer = sorted([f"/{entry.file}", f"/{work.submission.file}"], key=len)
        is_named = bool(work.submission.id) or longer.endswith(shorter)
        return is_named and not self._owner(entry.work).is_surely_not(self._owner(work))

    def _is_same_owner(self, entry: Entry, work: Work) -> bool:
        old, new = self.owner_of(entry.file, entry.id), self._owner(work)
        if old.is_surely_not(new):
            return False
        typed_in_a_spreadsheet = not entry.work.batch and old.id and old.id == plain_id(new.id)
        return old.is_same(new) or work.digest in entry.replaced or bool(typed_in_a_spreadsheet)

    def _kept(self, files: list[Work]) -> list[Work]:
        """Return those of one student's files that get a row. The platform's number shows that
        they are one student's. A typed ID does not, as it may have been copied."""
        sent = [work for work in files if self._owner(work).sender.number]
        if not sent:
            return files
        # The newest may be the blank copy, handed in beside the real one.
        rivals = [work for work in sent if work is sent[0] or _title(work) != _title(sent[0])]
        best = next((work for work in rivals if work.score), sent[0])
        for other in sent:
            if other is not best:
                self._set_aside_for(best, other)
        return [best, *(work for work in files if work not in sent)]

    def _set_aside_for(self, best: Work, other: Work) -> None:
        file = other.submission.file
        self.set_aside.append(file)
        earlier = self._owner(other).sender.serial < self._owner(best).sender.serial
        is_notebook = other.submission.gradable or ".ipynb" in file
        if is_notebook and not (earlier and _title(other) == _title(best)):
            best.submission.flags.append(f"also handed in {file}, which scores {other.score:g}")

    def _update(self, entry: Entry, work: Work) -> None:
        old, file = entry.work, work.submission.file
        if not old.batch and (old.digest == work.digest or migration.is_file_of(entry, work)):
            migration.settle(entry, work)
        elif old.digest == work.digest or not entry.file:
            entry.work = work
        elif old.submission.gradable and not work.submission.gradable:
            entry.note(f"{file} cannot be graded, so the earlier file counts")
        elif old.submission.gradable == work.submission.gradable and self._is_older(entry, work):
            self._keep_the_newer(entry, work)
        else:
            self._replace(entry, work)

    def _is_older(self, entry: Entry, work: Work) -> bool:
        old, new = self._owner(entry.work).sender.serial, self._owner(work).sender.serial
        if old and new and old != new:
            return new < old
        return work.digest in entry.replaced or work.modified < entry.work.modified - CLOCK_SLACK

    def _keep_the_newer(self, entry: Entry, work: Work) -> None:
        self.set_aside.append(file := work.submission.file)
        if self._owner(work).sender.serial:
            return
        if work.digest not in entry.replaced:
            entry.note(f"{file} is dated earlier, so it does not count")
        elif work.modified > entry.work.modified + CLOCK_SLACK:
            entry.note(f"{file} is dated later, but repeats an earlier file: it does not count")

    def _replace(self, entry: Entry, work: Work) -> None:
        old, sender = entry.work, self._owner(work).sender
        in_place = (old.batch, entry.file) == (work.batch, work.submission.file)
        is_surely_newer = sender.serial or sender.number and work.modified >= old.modified
        if old.submission.gradable and not (in_place or is_surely_newer):
            entry.note(f"resubmitted in place of {entry.file}, which scored {old.score:g}")
        entry.replaced.append(old.digest)
        entry.work = work

    def _new_entry(self, work: Work) -> Entry:
        """A file that comes beside the one that replaced it takes back the marks typed for it."""
        new, owner = Entry(work), self._owner(work)
        for entry in self.entries:
            if self._owner(entry.work).is_same(owner) and entry.id.casefold() != owner.id:
                new.note(f"this ID was corrected to {entry.id} on another row: check whose it is")
            if owner.id and work.digest in entry.replaced:
                entry.replaced.remove(work.digest)
                for column in [c for c, digest in entry.typed_for.items() if digest == work.digest]:
                    new.type(column, entry.typed[column], work.digest)
                    entry.type(column, "", "")
        return new


def _is_same_file(entry: Entry, work: Work) -> bool:
    same = (entry.work.digest, entry.file) == (work.digest, work.submission.file)
    return same or migration.is_file_of(entry, work)


def _is_repaired(entry: Entry, work: Work) -> bool:
    """Return whether it takes the place of a damaged file, whose row holds nothing to lose."""
    is_empty = not (entry.work.submission.gradable or entry.id or entry.typed)
    return is_empty and entry.file == work.submission.file


def _title(work: Work) -> str:
    """Return what stays of a file's name from one version to the next."""
    name = re.sub(r".*(/|_\d+_\d+_|_assignsubmission_file_)", "", work.submission.file)
    return COPY_NUMBER.sub(".ipynb", name)
