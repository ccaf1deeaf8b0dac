"""The table that is written when a search is traced by hand: a row for each node taken."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from gametree.errors import GametreeError
from gametree.paths.frontiers import PriorityQueue, Queue
from gametree.paths.nodes import Node, Reached
from gametree.tracing.paths.events import Fate, Taken, label_of
from gametree.tracing.paths.phrasing import (
    REASONS,
    DeepeningPhrasing,
    FrontierPhrasing,
    Phrasing,
    StudentPhrasing,
    phrasing_for,
)
from gametree.tracing.paths.reader_choice import choose_path_reader
from gametree.tracing.paths.student_frontier import Contents, StudentFrontier
from gametree.tracing.runs import Run
from gametree.tracing.stand_in import is_game
from gametree.tracing.value_text import number

MOST_EXPANSIONS = 500  # each row lists every state reached, so the table grows as the square
REMARKS = {Fate.GOAL: " is a goal", Fate.PASSED_OVER: " is dropped"}


class StepsTable(NamedTuple):
    headings: list[str]
    rows: list[list[str]]

    def __repr__(self) -> str:
        lines = [self.headings, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)

    def _repr_html_(self) -> str:
        table = Element("table", {"class": "tex2jax_ignore mathjax_ignore"})
        for part, tag, lines in ("thead", "th", [self.headings]), ("tbody", "td", self.rows):
            section = SubElement(table, part)
            for line in lines:
                row = SubElement(section, "tr")
                for text in line:
                    SubElement(row, tag, style="text-align: left").text = text
        return tostring(table, encoding="unicode", method="html")


def steps_table(run: Run, subject: Any) -> StepsTable:
    """Expansions are numbered from 1, and each row shows how things stand after its own."""
    if subject is None or is_game(subject):
        raise GametreeError("Only a search for a path has a table. Print this trace to read it.")
    if (expansions := len(run.states("actions"))) > MOST_EXPANSIONS:
        raise GametreeError(
            f"This search makes {expansions:,} expansions, and a table holds "
            f"{MOST_EXPANSIONS} at most. Use a smaller problem."
        )
    reader = choose_path_reader(run, subject)
    phrasing, events = phrasing_for(reader), list(reader.events())
    taken = [event for event in events if isinstance(event, Taken)]
    if phrasing.is_textbook and not events:  # it saw at once that the start is a goal
        return StepsTable(["Step", "Node expanded"], [["", phrasing.name(0) + REMARKS[Fate.GOAL]]])
    if isinstance(phrasing, FrontierPhrasing):
        table = _with_a_frontier(phrasing, taken)
        if events[-1].fate is Fate.FOUND:
            table.rows[-1][1] += f", which generates the goal, {phrasing.name(events[-1].place)}"
        return table
    if isinstance(phrasing, StudentPhrasing):
        return _of_a_student(phrasing)
    return (_by_pass if isinstance(phrasing, DeepeningPhrasing) else _of_a_climb)(phrasing, taken)


def _with_a_frontier(phrasing: FrontierPhrasing, taken: list[Taken]) -> StepsTable:
    # Each search has its own name for the states that it remembers.
    remembered = "Expanded" if phrasing.order == "newest" else "Reached"
    ranked = "" if phrasing.order in REASONS else f", with {phrasing.order}"
    headings = ["Step", "Node expanded", f"Frontier, next out first{ranked}", remembered]
    rounds = _rounds(phrasing)
    waiting, reached = next(rounds)
    expanded: dict[str, None] = {}
    rows = [["0", "", waiting, "" if phrasing.order == "newest" else reached]]
    turns = iter(range(1, len(taken) + 1))
    for event, (waiting, reached) in zip(taken, rounds, strict=True):
        turn = str(next(turns)) if event.fate is Fate.EXPANDED else ""
        if turn:
            expanded[phrasing.name(event.place)] = None
        node = _entry(phrasing, event.place) + REMARKS.get(event.fate, "")
        rows.append(
            [turn, node, waiting, _listed(expanded) if phrasing.order == "newest" else reached]
        )
    columns = 3 if _is_tree_search(phrasing) else 4  # a tree search remembers nothing
    return StepsTable(headings[:columns], [row[:columns] for row in rows])


def _rounds(phrasing: FrontierPhrasing) -> Iterator[tuple[str, str]]:
    """The frontier and the states reached, just before each pop and at the end.

    A run keeps only the front of the frontier, so its adds and pops are played into a new one.
    """
    frontier, indexes = _empty_frontier(phrasing), phrasing.reader.indexes
    reached: dict[object, str] = {}

    def written() -> tuple[str, str]:
        waiting = _listed(_entry(phrasing, indexes[node]) for node, _ in frontier)
        return waiting or "(empty)", _listed(reached.values())

    for touch in phrasing.run.game_calls:
        if touch.name == "pop":
            yield written()
            frontier.pop()
        elif touch.name == "add" and touch.state in indexes:
            frontier.add(touch.state)
            reached[touch.state.state] = phrasing.name(indexes[touch.state])
    yield written()


def _empty_frontier(phrasing: FrontierPhrasing) -> Queue | PriorityQueue:
    def priority(node: Node) -> float:
        return phrasing.value(phrasing.reader.indexes[node])

    used = next(held for held in _held(phrasing) if isinstance(held, Queue | PriorityQueue))
    if isinstance(used, Queue):
        return type(used)()
    return PriorityQueue(priority, used.ties, "tree" if used.tree else "reopen")


def _is_tree_search(phrasing: Phrasing) -> bool:
    return any(
        held.repeats == "tree" if isinstance(held, Reached) else held.tree
        for held in _held(phrasing)
        if isinstance(held, Reached | PriorityQueue)
    )


def _held(phrasing: Phrasing) -> list[object]:
    """The search's variables as it first takes a node."""
    first = next(touch for touch in phrasing.run.game_calls if touch.name == "pop")
    return [variable.value for variable in phrasing.run.lines[first.at].variables]


def _by_pass(phrasing: Phrasing, taken: list[Taken]) -> StepsTable:
    starts = [at for at, event in enumerate(taken) if phrasing.places[event.place].parent is None]
    rows = []
    for count, (start, end) in enumerate(pairwise([*starts, len(taken)]), 1):
        events = taken[start:end]
        visited = _listed(_entry(phrasing, event.place) for event in events)
        expanded = _listed(phrasing.name(e.place) for e in events if e.fate is Fate.EXPANDED)
        rows.append([str(count), number(events[0].bound), visited, expanded])
    if phrasing.order == "f":
        return StepsTable(["Pass", "Bound", "Nodes visited, with f", "Nodes expanded"], rows)
    return StepsTable(["Pass", "Limit", "Nodes visited", "Nodes expanded"], rows)


def _of_a_climb(phrasing: Phrasing, taken: list[Taken]) -> StepsTable:
    rows = [
        [
            str(turn),
            _entry(phrasing, event.place),
            _listed(_entry(phrasing, i) for i in event.neighbours),
        ]
        for turn, event in enumerate(taken, 1)
    ]
    return StepsTable(["Step", "Node expanded", "Neighbours, with h"], rows)


def _of_a_student(phrasing: StudentPhrasing) -> StepsTable:
    """What it was seen to do. Whether it keeps a set of states reached is its own affair."""
    rows: list[list[str]] = []
    generated: list[list[str]] = []
    lines = []
    for touch in phrasing.run.game_calls:
        if touch.name == "actions":
            rows.append([str(len(rows) + 1), label_of(touch.state)])
            generated.append([])
            lines.append(touch.at)
        elif touch.name == "result" and generated:
            generated[-1].append(label_of(touch.answer))
    for row, names, span in zip(
        rows, generated, pairwise([*lines, phrasing.run.last_line]), strict=True
    ):
        row.append(_listed(names))
        if phrasing.frontier:
            row.append(_student_entries(phrasing.frontier, _once_filled(phrasing.frontier, *span)))
    kept = [f"Frontier: {phrasing.frontier.name}, as stored"] if phrasing.frontier else []
    return StepsTable(["Step", "Node expanded", "Generated", *kept], rows)


def _once_filled(frontier: StudentFrontier, start: int, end: int) -> Contents:
    """The frontier after an expansion's last addition, before the next node is taken out."""
    filled = before = frontier.contents_at(start)
    for _, contents in frontier.changes(start, end):
        if contents.size >= before.size:
            filled = contents
        before = contents
    return filled


def _student_entries(frontier: StudentFrontier, contents: Contents) -> str:
    rows = (frontier.row(entry).partition("\t") for entry in contents.entries)
    entries = [f"{name} ({figures})" if figures else name for name, _, figures in rows]
    more = [] if contents.all_noted else [f"and {contents.size - len(entries):,} more"]
    return _listed(entries + more) or "(empty)"


def _entry(phrasing: Phrasing, index: int) -> str:
    figure = phrasing.note(index).partition("=")[2]
    return f"{phrasing.name(index)} ({figure})" if figure else phrasing.name(index)


def _listed(entries: Iterable[str]) -> str:
    return ", ".join(entries)
