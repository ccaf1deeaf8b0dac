"""Reads notebooks as plain data, forgiving whatever does not stop them being read."""

import ast
import re
from collections.abc import Iterator
from typing import Any, NamedTuple


class Cell(NamedTuple):
    id: str  # nbgrader's, or else Jupyter's, or else ''
    is_code: bool
    source: str


def cells_of(notebook: Any) -> list[Cell]:
    cells = []
    for cell in notebook["cells"]:
        source = "".join(cell.get("source") or "").replace("\r\n", "\n").strip("\n").rstrip()
        role = (cell.get("metadata") or {}).get("nbgrader") or {}
        name = str(role.get("grade_id") or cell.get("id") or "")
        cells.append(Cell(name, cell.get("cell_type") == "code", source))
    return cells


def python_version_of(notebook: Any) -> tuple[int, ...]:
    """The Python that last ran it, such as (3, 12), or () if it does not say."""
    match notebook:
        case {"metadata": {"language_info": {"version": str(version)}}}:
            return tuple(map(int, re.findall(r"\d{1,3}", version)[:2]))
    return ()


def literal_assignments(found: list[ast.stmt]) -> Iterator[tuple[str, str | None]]:
    """Each `name = value`, with the value's code if it is a literal, and otherwise None."""
    for statement in found:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if (
                value
            ):
                try:
                    ast.literal_eval(value)
                    yield name, ast.unparse(value)
                except (ValueError, TypeError, RecursionError):
                    yield name, None
