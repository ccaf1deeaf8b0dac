"""The pages that grading writes: one for each student, and one of written answers."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from gametree.teaching.grading.assignments import Assignment, Part
from gametree.teaching.grading.submissions import Submission
from gametree.teaching.grading.tables import number
from gametree.teaching.templating import render

ROUNDING = 0.00501  # the sheet holds marks to two decimal places


class Section(NamedTuple):
    part: Part
    mark: str  # as it stands in the sheet
    overruled: bool
    text: str  # as much of the automatic feedback as agrees with that mark
    verdict: dict[str, Any]


def student_page(
    assignment: Assignment,
    submission: Submission,
    verdicts: dict[str, dict[str, Any]],
    row: dict[str, str],
) -> str:
    """Of the columns that an instructor adds, only `comment` and `adjustment` are shown."""
    cells = {column.strip().casefold(): text.strip() for column, text in row.items()}
    flags = [flag for verdict in verdicts.values() for flag in verdict.get("flags", [])]
    status = cells.get("status", "").split("; ")
    notes = [note for note in submission.flags + flags + status if note not in ("", "ok")]
    sections = [
        _section(part, verdicts.get(part.name), row.get(part.name, "").strip())
        for part in assignment.parts
    ]
    added = [number(cells.get("adjustment", "")), *(number(s.mark) for s in sections)]
    gap = (number(cells.get("total", "")) or 0) - sum(filter(None, added))
    return render(
        "student.html",
        assignment=assignment,
        submission=submission,
        student=cells.get("student") or submission.student,
        out_of=sum(part.points for part in assignment.parts),
        notes=dict.fromkeys(notes),
        sections=sections,
        total_overruled=abs(gap) > ROUNDING * len(added),
        **{column: cells.get(column, "") for column in ("total", "adjustment", "comment")},
    )


def written_page(assignment: Assignment, submissions: Iterable[Submission]) -> str:
    return render("written.html", assignment=assignment, submissions=list(submissions))


def _section(part: Part, verdict: dict[str, Any] | None, mark: str) -> Section:
    verdict = verdict or {"share": 0, "text": "This part could not be run."}
    earned, given = verdict["share"] * part.points, number(mark)
    if given is None:
        return Section(part, "", False, verdict.get("without_marks", verdict["text"]), verdict)
    overruled = abs(given - earned) > ROUNDING
    text = verdict["text"].removeprefix(f"{given:g} out of {part.points:g}.").strip()  # the heading
    if overruled or verdict.get("out_of", part.points) != part.points:
        text = verdict.get("without_marks", text)
    if overruled and max(given, earned) >= part.points:
        text = ""
    return Section(part, mark, overruled, text, verdict)
