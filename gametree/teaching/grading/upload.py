"""upload.csv: the instructor's own export from Canvas or Moodle, with the marks filled in."""

import re
from pathlib import Path

from gametree.errors import GametreeError, suggestion
from gametree.teaching.grading.assignments import Assignment
from gametree.teaching.grading.gradebook import Graded
from gametree.teaching.grading.rosters import Roster
from gametree.teaching.grading.tables import Table, as_cell, defused, number

TEST_STUDENT = ("Student, Test", "Test Student")  # Canvas adds it for "Student View"


def choose_column(roster: Roster, name: str, wanted: str | None) -> None:
    """Canvas heads an assignment "Title (12345)", and makes a new one for any other header."""
    if not roster.is_canvas:
        if wanted:
            raise GametreeError("--column is for Canvas. Moodle's worksheet has one grade column.")
        return
    titled = (re.fullmatch(r"(.*) \(\d+\)\s*", header) for header in roster.lines[0])
    titles = {found[0]: _words(found[1]) for found in titled if found}
    exact = [h for h, title in titles.items() if _words(wanted or name) in (title, _words(h))]
    if wanted and len(exact) != 1:
        raise GametreeError(
            f"The roster has no one assignment {wanted!r}.{suggestion(wanted, list(titles))} "
            f"It has: {', '.join(titles) or 'none'}."
        )
    if wanted or not roster.column:
        # A title that merely mentions the name is trusted only if no grade could be overwritten.
        near = [h for h, title in titles.items() if _words(name) in title and _is_empty(roster, h)]
        found = exact or near
        roster.column = found[0] if len(found) == 1 else ""


def write_upload(
    assignment: Assignment, roster: Roster, graded: list[Graded], out: Path
) -> list[str]:
    """Gives what the instructor should know before importing it."""
    points = sum(part.points for part in assignment.parts)
    lines, at, maximum = _blank_upload(roster, assignment.name, points)
    comma = "," in maximum or roster.is_canvas and roster.delimiter == ";"
    most = number(maximum) or points
    scale, written = most / (points or 1), [part.name for part in assignment.parts if part.written]
    rows = {g.person.number: g for g in graded if g.person and g.counts}
    lists: dict[str, list[str]] = {}
    for person in roster.people.values():
        line = lines[person.line]
        mark, remark = _mark(rows.get(person.number), line[at].strip(), scale, written)
        if mark is not None and not roster.is_canvas and not 0 <= mark <= most:
            mark, remark = min(max(mark, 0), most), f"Brought within Moodle's 0 to {most:g}"
        if mark is not None:
            line[at] = as_cell(mark).replace(".", "," if comma else ".")
        if remark and person.name not in TEST_STUDENT:
            lists.setdefault(remark, []).append(person.name)
    if roster.is_canvas and not any(map(_is_points, lines)):
        lines.insert(1, ["    Points Possible", *[""] * (at - 1), maximum])
    Table([_defused(line) for line in lines], roster.delimiter).save(out / "upload.csv")
    if unmatched := [g.entry.file or g.row["student"] for g in graded if not g.person]:
        lists["Unmatched, so not in upload.csv"] = unmatched
    report = [f"{remark} ({len(names)}): {'; '.join(names)}" for remark, names in lists.items()]
    if most != points:
        report.append(f"In upload.csv, marks out of {points:g} are scaled to {most:g}.")
    if roster.is_canvas and roster.column:
        report.append(f'upload.csv fills in the assignment "{roster.column}".')
    elif roster.is_canvas:
        report.append(
            f'upload.csv makes a new assignment, "{assignment.name}". To fill in one that '
            "exists, give its title with --column."
        )
    return report


def _blank_upload(roster: Roster, name: str, points: float) -> tuple[list[list[str]], int, str]:
    """The lines, the place of the grade in them, and the platform's maximum as it is spelled."""
    if not roster.is_canvas:
        first = roster.lines[next(iter(roster.people.values())).line]
        return [list(line) for line in roster.lines], roster.grade_at, first[roster.grade_at + 1]
    at = roster.names.index("section") + 1
    if roster.column:
        place = roster.lines[0].index(roster.column)
        cells = [line[place] for line in roster.lines]
    else:
        cells = [name, *(as_cell(points) if _is_points(line) else "" for line in roster.lines[1:])]
    lines = [[*line[:at], cell] for line, cell in zip(roster.lines, cells, strict=True)]
    return lines, at, next((line[at] for line in lines if _is_points(line)), as_cell(points))


def _mark(
    graded: Graded | None, present: str, scale: float, written: list[str]
) -> tuple[float | None, str]:
    """With no mark the cell stays as it was exported, since a blank can erase a grade."""
    left = "left as exported" if present else "left blank"
    if not graded:
        return None, f"No submission, so {left}"
    if present.upper() == "EX":
        return None, "Excused, and left so"
    entry, total = graded.entry, number(graded.row["total"])
    if total is None or any(number(entry.typed[c]) is None for c in _faulty(graded)):
        return None, f"A typed mark is not a number, so {left}"
    marked = any(number(entry.typed.get(c, "")) for c in ("adjustment", *entry.work.marks))
    marked = marked or bool(entry.typed.keys() & {"total", "score", *written})
    if not (entry.work.submission.gradable or total or marked):
        return None, f"No file could be graded, so {left}"
    mark = round(total * scale, 2)
    if _faulty(graded):
        return mark, "Uploaded with a mark that is outside its part's range"
    return mark, "" if number(present) in (None, mark) else "The exported grade is replaced"


def _faulty(graded: Graded) -> list[str]:
    return [c for c in graded.entry.typed if f"{c} should be a number" in graded.row["status"]]


def _defused(line: list[str]) -> list[str]:
    """The last column is the mark, or the instructor's comments. Moodle writes "-" for no date."""
    safe = (c if c == "-" or number(c) is not None else defused(c) for c in line[:-1])
    return [*safe, line[-1]]


def _is_points(line: list[str]) -> bool:
    return line[0].strip().casefold() == "points possible"


def _is_empty(roster: Roster, header: str) -> bool:
    place = roster.lines[0].index(header)
    return all(number(roster.lines[p.line][place]) is None for p in roster.people.values())


def _words(title: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", title.casefold()), ""])
