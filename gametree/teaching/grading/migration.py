"""Makes the ledger of a folder that has none: release 1.0 wrote it, or the ledger was lost.

The sheet alone does not say which cells were typed. Release 1.0 also kept its last marks, and its
pages hold the feedback. Where nothing tells, a mark is kept as if it was typed, until the file
is graded again.
"""

import json
import re
from contextlib import suppress
from copy import deepcopy
from html import unescape
from pathlib import Path

from gametree.teaching.grading.ledger import LedgerEntry, SheetRow, Work
from gametree.teaching.grading.merge import added_by_hand
from gametree.teaching.grading.sheet import STAMP, MarkSheet, checksum, digest_in
from gametree.teaching.grading.submissions import Submission
from gametree.teaching.grading.tables import is_resaved, number

LAST_MARKS = ".results/last-written.json"
PAGE = re.compile(
    r": feedback for (?P<student>[^<]*)</h1><p>Marks so far: <b>(?P<total>\S+) out of [^<]*</b></p>"
    r'<p class="text">File: (?P<file>[^<\n]*)'
)
PART = re.compile(r"([^<]*): [^<]*</h2>(.*)</section>", re.DOTALL)
ANSWER = re.compile(r'<h3>[^<]*<small>\(([^<]*)\)</small></h3><p class="text">([^<]*)</p>')
FILE_FLAGS = ("blank ID", "another ", "unreadable", "time-out", "out of memory", "crash")
WORKED_OUT_AFRESH = re.compile(
    r"ok$|late$|duplicate ID|unmatched|ID disagrees|not uploaded|matched by ID"
    r"|.* (should be a number|is typed, and)"
)


class OldFolder:
    def __init__(self, out: Path) -> None:
        self.works: dict[str, Work] = {}  # by file
        self.totals: SheetRow = {}
        with suppress(ValueError, TypeError, AttributeError):
            for file, marks in json.loads(_text(out / LAST_MARKS)).items():
                self._work(file).marks = dict(marks)
        written = _text(out / "written.html")
        title = re.search("<title>(.*): written answers</title>", written)
        self.assignment = unescape(title[1]) if title else None
        for column in written.split("<h2>Column ")[1:]:
            part = unescape(column.partition(", out of")[0])
            for file, answer in ANSWER.findall(column):
                answer = unescape(answer).replace("(No answer was found.)", "")
                self._work(unescape(file)).submission.written[part] = answer
        # 1.0 left outdated pages behind, so the newest is read last.
        for page in sorted(out.glob("feedback/*.html"), key=lambda page: page.stat().st_mtime):
            self._read_page(_text(page))

    def entry(self, sheet: MarkSheet, row: SheetRow) -> LedgerEntry:
        """Return the ledger's entry for a row of the sheet."""
        if not (row.get("file") and (row.get("status") or row.get("out_of"))):
            return added_by_hand(sheet, row)
        work = self._work_of(row)
        automatic = {part: row.get(part, "") for part in sheet.automatic}
        if row.get(STAMP, "").endswith(checksum(automatic)):
            work.marks = automatic
        stamp = row.get(STAMP) or "release 1.0"
        entry = LedgerEntry(work, stamp=stamp, written={stamp: row})
        ours = work.marks | {"student": work.submission.student}
        ours["total"] = self.totals.get(entry.file) or _our_total(sheet, row)
        for column in row.keys() - {STAMP, "score", "out_of", "status", "file"}:
            if not sheet.same(column, row[column], ours.get(column, "")):
                entry.type(column, row[column], work.digest)
        entry.unsure = [part for part in automatic if part not in work.marks]
        for words in filter(None, row.get("status", "").split("; ")):
            if not (words.startswith(FILE_FLAGS) or WORKED_OUT_AFRESH.match(words)):
                entry.note(words)
        return entry

    def _work_of(self, row: SheetRow) -> Work:
        files = [file for file in self.works if is_resaved(row["file"], file)]
        if len(files) > 1:
            students = {file: self.works[file].submission.id for file in files}
            files = [file for file in files if is_resaved(row.get("student", ""), students[file])]
        known = len(files) == 1 and not row.get(STAMP)
        work = deepcopy(self.works[files[0]]) if known else Work(Submission(row["file"]))
        work.digest, submission = digest_in(row), work.submission
        flags = row.get("status", "").split("; ")
        submission.flags = [flag for flag in flags if flag.startswith(FILE_FLAGS)]
        submission.gradable = not any(f.startswith(("unreadable", "another a")) for f in flags)
        nameless = any(flag.startswith(("blank ID", "unreadable")) for flag in flags)
        submission.id = "" if nameless else submission.id or row.get("student", "")
        return work

    def _read_page(self, page: str) -> None:
        if found := PAGE.search(page):
            file = unescape(found["file"])
            self.totals[file] = found["total"]
            work = self._work(file)
            work.submission.id = unescape(found["student"])
            for part in filter(None, map(PART.match, page.split("<section><h2>")[1:])):
                work.result.parts[unescape(part[1])] = {"text": "", "html": part[2]}

    def _work(self, file: str) -> Work:
        return self.works.setdefault(file, Work(Submission(file)))


def is_file_of(entry: LedgerEntry, work: Work) -> bool:
    """Return whether this is the file that release 1.0 graded. It kept no digest to tell by."""
    old, new = entry.work.submission, work.submission
    if entry.work.digest or not is_resaved(old.file, new.file):
        return False
    answers = (text.split() == new.written.get(p, "").split() for p, text in old.written.items())
    return is_resaved(old.id, new.id.strip()) and all(answers)


def settle(entry: LedgerEntry, work: Work) -> None:
    """Tell what was typed in an entry known only from the sheet, now that its file is graded."""
    shown = entry.id
    entry.typed_for = dict.fromkeys(entry.typed, work.digest)
    if shown and not is_resaved(shown, work.submission.student):
        entry.type("student", shown, work.digest)
    for part in entry.unsure:
        if number(entry.typed.get(part, "")) in (None, number(work.marks[part])):
            entry.type(part, "", "")
        else:
            entry.note(f"{part} is kept from the sheet, but is graded {work.marks[part]}")
    entry.unsure = []


def _our_total(sheet: MarkSheet, row: SheetRow) -> str:
    """Return the row's total if we may have written it, before or after marks were typed."""
    mark = {column: number(row.get(column, "")) or 0 for column in sheet.marks}
    written = sum(mark[part] for part in sheet.parts if part not in sheet.automatic)
    sums = mark["score"], mark["score"] + written, sum(mark[part] for part in sheet.parts)
    ours = {round(amount + extra, 2) for amount in sums for extra in (0, mark["adjustment"])}
    return row.get("total", "") if mark["total"] in ours else ""


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
