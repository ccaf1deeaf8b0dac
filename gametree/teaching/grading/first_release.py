"""What a folder of marks from release 1.0 tells of its sheet. It had no ledger, but it kept its
own last marks, and its pages hold the rest."""

import json
import re
from contextlib import suppress
from html import unescape
from pathlib import Path

from gametree.teaching.grading.ledger import Row, Work
from gametree.teaching.grading.submissions import Submission

MEMO = ".results/last-written.json"
PAGE = re.compile(
    r": feedback for (?P<student>[^<]*)</h1><p>Marks so far: <b>(?P<total>\S+) out of [^<]*</b></p>"
    r'<p class="text">File: (?P<file>[^<\n]*)'
)
PART = re.compile(r"([^<]*): [^<]*</h2>(.*)</section>", re.DOTALL)
ANSWER = re.compile(r'<h3>[^<]*<small>\(([^<]*)\)</small></h3><p class="text">([^<]*)</p>')


class OldFolder:
    def __init__(self, out: Path) -> None:
        self.works: dict[str, Work] = {}  # by file
        self.totals: Row = {}
        with suppress(ValueError, TypeError, AttributeError):
            for file, marks in json.loads(_text(out / MEMO)).items():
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


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
