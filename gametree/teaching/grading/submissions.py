"""Picks a student's own work out of their notebook, whatever has happened to its cells."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from gametree.teaching.cell_code import statements, syntax_fault
from gametree.teaching.grading.assignments import Assignment, Part, rules_of
from gametree.teaching.grading.collecting import Upload
from gametree.teaching.grading.notebooks import Cell, literal_assignments


@dataclass
class Submission:
    file: str
    id: str = ""  # as typed
    gradable: bool = False
    flags: list[str] = field(default_factory=list)  # for a person to look at
    code: list[str] = field(default_factory=list)
    by_hand: dict[str, int] = field(default_factory=dict)  # how many cells come before its test
    written: dict[str, str] = field(default_factory=dict)
    cell_numbers: list[int] = field(default_factory=list)  # of `code`, among all the cells
    points: dict[str, float] = field(default_factory=dict)  # the scale of each part's feedback

    def job(self) -> dict[str, Any]:
        """The submission's part of the worker's job."""
        names = "id", "code", "by_hand", "cell_numbers", "points"
        return {name: getattr(self, name) for name in names}

    @property
    def student(self) -> str:
        return self.id.strip() or PurePosixPath(self.file).name.removesuffix(".ipynb")


def read_submission(upload: Upload, assignment: Assignment) -> Submission:
    if upload.fault:
        return Submission(upload.file, flags=[f"unreadable file: {upload.fault}"])
    cells = upload.cells
    own = [cell for cell in cells if _is_own(cell, assignment)]
    ids = (ast.literal_eval(text) for text in _assigned("STUDENT_ID", own) if text)
    typed = [str(id) for id in ids if isinstance(id, str | int) and str(id).strip()]
    submission = Submission(upload.file, typed[-1] if typed else "")
    submission.flags += [] if typed else ["blank ID"]
    rules, due = rules_of(cells), rules_of(assignment.blank)
    if rules and due and rules[0] != due[0]:
        submission.flags.append(f"another assignment: {rules[0]}")
        return submission
    if not rules and not any(_is_ours(cell, assignment) for cell in cells):
        submission.flags.append("another assignment: none of its cells are here")
        return submission
    if rules and rules != due:
        submission.flags.append("another version: the rules cell differs")
    submission.gradable = True
    code = {n: c.source for n, c in enumerate(cells, 1) if c.is_code and _is_own(c, assignment)}
    submission.code, submission.cell_numbers = list(code.values()), list(code)
    submission.flags += _syntax_errors(code)
    submission.points = {part.name: part.points for part in assignment.parts}
    for name in assignment.by_hand:
        tested_at = _tested_at(name, cells, assignment)
        submission.by_hand[name] = sum(number <= tested_at for number in code)
    submission.written = {p.name: _written(p, cells, own) for p in assignment.parts if p.written}
    return submission


def _syntax_errors(code: dict[int, str]) -> list[str]:
    flags = []
    for number, source in code.items():
        if fault := syntax_fault(source):
            line = f", line {fault.line}" if fault.line else ""
            flags.append(f"syntax error in cell {number}{line}: {fault.what}")
    return flags


def _tested_at(name: str, cells: list[Cell], assignment: Assignment) -> int:
    """The number of this variable's test cell, or of its answer cell if that comes later."""
    tests = [p for p in assignment.parts if not p.written and re.search(rf"\b{name}\b", p.source)]
    ids = {assignment.by_hand[name], *(part.name for part in tests)}
    places = (
        number
        for number, cell in enumerate(cells, 1)
        if assignment.read_only.get(cell.source, cell.id) in ids
    )
    return max(places, default=len(cells))


def _is_ours(cell: Cell, assignment: Assignment) -> bool:
    """Whether it is a graded or answer cell of this assignment, or the words before one."""
    return any(
        cell.id == part.name or cell.source == part.prompt.source for part in assignment.parts
    )


def _is_own(cell: Cell, assignment: Assignment) -> bool:
    """Not a cell left as it was handed out, and not a test or a read-only cell, even if edited."""
    if cell.source in assignment.read_only or rules_of([cell]):
        return False
    answers = {blank.id for blank in assignment.blank} - set(assignment.read_only.values())
    if cell.id in answers or not cell.is_code:
        return cell.source not in assignment.stubs
    headings = {source.split("\n")[0] for source in assignment.read_only if source.startswith("#")}
    edited = cell.id in assignment.read_only.values() or cell.source.split("\n")[0] in headings
    return not edited and cell.source not in assignment.stubs


def _assigned(name: str, cells: list[Cell]) -> list[str | None]:
    naming = (cell for cell in cells if cell.is_code and name in cell.source)
    found = (pair for cell in naming for pair in literal_assignments(statements(cell.source)))
    return [text for assigned, text in found if assigned == name]


def _written(part: Part, cells: list[Cell], own: list[Cell]) -> str:
    """The answer's own cell and those added after the question. Failing that, all added prose."""
    answer, after_prompt = [], False
    for cell in cells:
        if cell in own and (cell.id == part.name or after_prompt and not cell.is_code):
            answer.append(cell.source)
        after_prompt = (
            cell.source == part.prompt.source
            or after_prompt
            and (cell in own or cell.id == part.name)
        )
    answer = answer or [cell.source for cell in own if not cell.is_code]
    return re.sub(r"YOUR ANSWER HERE", "", "\n\n".join(dict.fromkeys(answer))).strip()
