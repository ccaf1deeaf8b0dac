"""Each line of a run as the stepper's panes show it: the source row, and the call stack."""

from collections import Counter
from typing import Any, NamedTuple

from gametree.checks import has_board, is_built_in
from gametree.tracing.listing import Listing
from gametree.tracing.origins import globals_used, is_textbook
from gametree.tracing.runs import Line, Run
from gametree.tracing.snapshots import VariableSnapshot

WIDEST_BOARD = 20


class Frame(NamedTuple):
    """A frame of the call stack, and through `caller` all those under it."""

    function: str
    row: int | None  # in the listing
    variables: tuple[tuple[Any, ...], ...]  # name and text, and under `watch` rows and cells
    returned: str | None
    caller: int | None  # the index of the Frame in which its caller waits


def frames_of(run: Run, listing: Listing, subject: Any) -> list[Frame]:
    boards, constants = _boards(run, subject), _constants(run)

    def entry(variable: VariableSnapshot) -> tuple[Any, ...]:
        if subject is None:
            return variable.name, variable.text, variable.rows, variable.cells
        return variable.name, boards.get(id(variable.value), variable.text)

    def frame(line: Line) -> Frame:
        call = line.call
        if call is None:
            return Frame("", None, (), None, None)
        hidden = {"_", *constants.intersection(globals_used(call.code))}
        shown = (v for v in line.variables if v.name not in hidden and not _is_clutter(v, line))
        return Frame(
            call.code.co_name,
            listing.row(call.code, line.number),
            tuple(map(entry, shown)),
            line.returned,
            call.start - 1 if call.caller else None,
        )

    return [frame(line) for line in run.lines]


def _constants(run: Run) -> set[str]:
    """The variables that never change."""
    seen = {(v.name, v.text, v.size) for line in run.lines for v in line.variables}
    return {name for name, count in Counter(name for name, *_ in seen).items() if count == 1}


def _is_clutter(variable: VariableSnapshot, line: Line) -> bool:
    """In our own searches: the options that were left unset, and those of an outer function."""
    if not (line.call and is_textbook(line.call.code)):
        return False
    return variable.value is None or variable.name in line.call.code.co_freevars


def _boards(run: Run, subject: Any) -> dict[int, str]:
    """A supplied game's states mean nothing to a reader, so variables show their boards."""
    if not (is_built_in(subject) and has_board(subject) and hasattr(subject, "to_move")):
        return {}
    made = (touch for touch in run.game_calls if touch.name == "result")
    states = {id(state): state for touch in made for state in (touch.state, touch.answer)}
    boards = {key: "/".join(subject.board(state).splitlines()) for key, state in states.items()}
    return {k: text if len(text) < WIDEST_BOARD else "(a position)" for k, text in boards.items()}
