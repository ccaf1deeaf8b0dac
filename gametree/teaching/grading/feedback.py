"""Decides which pages a folder of marks holds, and their names."""

import re
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from gametree.teaching.files import replace_file
from gametree.teaching.grading.assignments import Assignment
from gametree.teaching.grading.feedback_pages import student_page, written_page
from gametree.teaching.grading.gradebook import Graded
from gametree.teaching.grading.owners import MOODLE_FILE
from gametree.teaching.grading.tables import number

OUR_TITLE = re.compile(rb"<title>[^<]*: feedback for ")


def write_feedback(assignment: Assignment, graded: list[Graded], out: Path) -> list[Path]:
    """Gives each student's page, and removes ours that are nobody's now."""
    pages = [out / "feedback" / name for name in _names(graded)]
    for old in set(out.glob("feedback/*.html")) - set(pages):
        if OUR_TITLE.search(old.read_bytes()):
            old.unlink()
    for one, path in zip(graded, pages, strict=True):
        replace_file(path, _page(assignment, one))
    return pages


def write_written_answers(assignment: Assignment, graded: list[Graded], out: Path) -> None:
    submissions = (replace(g.entry.work.submission, id=g.name) for g in graded)
    replace_file(
        out / "written.html", written_page(assignment, [s for s in submissions if s.written])
    )


def write_moodle_zip(graded: list[Graded], pages: list[Path], path: Path) -> list[str]:
    """Write the pages in folders that Moodle knows, and return the students who can have none."""
    in_groups, left_out = any(one.owner.sender.is_group for one in graded), []
    draft = path.with_name(f".{path.name}")
    with ZipFile(draft, "w", ZIP_DEFLATED) as archive:
        for one, page in zip(graded, pages, strict=True):
            if not one.counts_for:
                continue
            if folder := _moodle_folder(one, in_groups):
                archive.write(page, f"{folder}/feedback.html")
            else:
                left_out.append(one.name)
    draft.replace(path)
    return left_out


def _moodle_folder(graded: Graded, in_groups: bool) -> str | None:
    """Moodle reads the number after the first underscore. Where students hand in as groups, it
    would take a student's number for a group's."""
    found = MOODLE_FILE.search(graded.entry.file)
    if found and graded.owner.sender.people:
        return found[0]
    person = graded.counts_for[0]
    name = re.sub(r"[_/\\]", " ", person.name)
    return None if found or in_groups else f"{name}_{person.number}_assignsubmission_file"


def _names(graded: list[Graded]) -> list[str]:
    names: dict[str, str] = {}
    for one in graded:
        stem = re.sub(r"[^\w.-]+", "_", one.name)[:60].strip("._") or "unnamed"
        if re.fullmatch(r"(?i)(con|prn|aux|nul|(com|lpt)\d)(\..*)?", stem):  # Windows' devices
            stem = f"_{stem}"
        name, copy = f"{stem}.html", 1
        while name.casefold() in names:
            copy += 1
            name = f"{stem}-{copy}.html"
        names[name.casefold()] = name
    return list(names.values())


def _page(assignment: Assignment, graded: Graded) -> str:
    """The row's status and added columns may name other students, so they stay private."""
    work, parts = graded.entry.work, [part.name for part in assignment.parts]
    shown = ["student", "file", "score", "out_of", "total", "adjustment", "comment", *parts]
    row = {column: graded.row.get(column, "") for column in shown}
    row["student"] = graded.name
    row["status"] = "; ".join(work.submission.flags + work.result.flags) or "ok"
    verdicts = work.result.parts
    if not work.batch:
        verdicts = {
            part.name: {"text": "Only the mark is on record."}
            | {
                "share": (number(work.marks.get(part.name) or row[part.name]) or 0)
                / (part.points or 1)
            }
            | verdicts.get(part.name, {})
            for part in assignment.parts
            if not part.written
        }
    return student_page(assignment, work.submission, verdicts, row)
