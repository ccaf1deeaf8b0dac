"""Graphs written as an adjacency matrix: a row for each state, and a column for where it leads."""

import re
from math import inf

from gametree.notation.brackets import unquoted
from gametree.notation.cells import AMOUNT, amount, cells, delimiter_of
from gametree.notation.columns import TO, headed
from gametree.notation.literals import WrittenEdge
from gametree.notation.text import MOST_TITLES, Number, Text

ENTRY = re.compile(rf"{AMOUNT}|[-.x]?", re.I)
MOST_STATES = 700

MatrixRow = tuple[int, list[str]]  # where it starts, and its cells


def read_matrix(text: Text) -> list[WrittenEdge] | None:
    """The edges of a matrix, or None if the text is not one."""
    if text.rest.count("\n") > 3 * MOST_STATES:
        return None
    rows = [(at, _cells(line)) for at, line in text.lines() if re.search(r"\w", line)]
    inner = re.finditer(r"\[[^\[\]]*\]", text.rest) if len(rows) < 3 else ()
    _refuse_unnamed(text, [(row.start(), _cells(row[0])) for row in inner])
    for first in range(min(MOST_TITLES, len(rows))):
        if not (first and headed(TO, rows[first - 1][1])):  # or else they are edges
            _refuse_unnamed(text, rows[first:])
        if roads := _named(text, rows[first], rows[first + 1 :]):
            for at, _ in rows[:first]:
                text.skip_title(at, rows[first][1])
            return roads
    return None


def _cells(line: str) -> list[str]:
    line = re.sub(r"^\s*\w+\s*=(?=\s*\[)|[\[\]]", "", line).strip(" ").removeprefix("|")
    parted = re.search(r"[\t;|,]", line)
    row = cells(line, delimiter_of(line)) if parted else line.split()
    return [unquoted(cell.rstrip(":")) for cell in row] or [""]


def _named(text: Text, header: MatrixRow, body: list[MatrixRow]) -> list[WrittenEdge] | None:
    """The edges, if the header, but for its corner, names the same states as the rows do."""
    top, full = header[1], [row for _, row in body if _holds_costs(row) and row[0] in header[1]]
    widest = max(map(len, full), default=0)
    numbered = all(ENTRY.fullmatch(cell) for cell in top)
    if len(full) < max(2, len(body) - 1) or widest < (4 if numbered or top[3:] else 3):
        return None
    if len(top) < widest - 2 or _holds_costs(top) and not numbered:
        return None
    names = top[-len(body) :] if len(top) <= len(body) + 1 else top
    if numbered and sorted(names) != sorted(row[0] for _, row in body):
        return None
    heads = set()
    for at, row in body:
        if row[0] not in names or row[0] in heads:
            raise text.error(
                at, "A row of a matrix begins with a state of its own from the header."
            )
        heads.add(row[0])
        short = len(row) <= len(names) and not re.search(r"[\t;|,]", text.line_at(text.rest, at))
        if short or len(row) > len(names) + 1 or not _holds_costs(row):
            raise text.error(at, f"This row needs {len(names)} costs, with - for no edge.")
    if len(heads) < len(names):
        raise text.error(header[0], "A matrix needs a row for each of these states.")
    return _roads(text, names, body)


def _holds_costs(row: list[str]) -> bool:
    return all(map(ENTRY.fullmatch, row[1:]))


def _refuse_unnamed(text: Text, body: list[MatrixRow]) -> None:
    """Refuses a square of numbers with an empty diagonal, which does not name its states."""
    size = len(body)
    if size < 3 or any(len(row) != size or not all(map(ENTRY.fullmatch, row)) for _, row in body):
        return
    if not any(_cost(text, row[index], at) for index, (at, row) in enumerate(body)):
        raise text.error(
            body[0][0],
            "Is this a matrix, with states from 0 or from 1, or a list of edges? For a matrix, put "
            "the states' names above the columns and before the rows. Write edges as in 0 - 1: 5.",
        )


def _roads(text: Text, names: list[str], body: list[MatrixRow]) -> list[WrittenEdge]:
    entries = [
        WrittenEdge(at, (row[0], name), _cost(text, cell, at))
        for at, row in body
        for name, cell in zip(names, row[1:] + [""] * len(names), strict=False)
    ]
    between = [road for road in entries if road.ends[0] != road.ends[1]]
    free = [road for road in between if road.cost == 0]
    if free and any(road.cost is None for road in between):
        raise text.error(
            free[0].at,
            "Is a 0 in this row no edge, or an edge that costs nothing? For no edge, write -. For "
            "a cost of 0, write the graph with an edge on each line, such as S A 0.",
        )
    costs = {road.ends: road.cost for road in entries if road.cost}
    one_way = any(costs.get(ends[::-1]) != cost for ends, cost in costs.items()) or None
    roads = [road._replace(one_way=one_way) for road in entries if road.cost]
    return [WrittenEdge(at, (row[0],)) for at, row in body] + roads


def _cost(text: Text, cell: str, at: int) -> Number | None:
    cost = amount(text, cell, text.rest.find(cell, at)) if re.fullmatch(AMOUNT, cell) else inf
    return None if cost == inf else cost
