"""Chooses how to read a search for a path.

If the code that ran is one of our searches, the story can say why each node is taken. Of any
other function, only what it was seen to do is known.
"""

from inspect import unwrap
from typing import Any

from gametree.algorithms import ALGORITHMS
from gametree.checks import behind_proxies
from gametree.tracing.paths.events import PathReader
from gametree.tracing.paths.student_reader import StudentReader
from gametree.tracing.paths.textbook_readers import (
    ClimbingReader,
    DeepeningReader,
    FrontierReader,
    calls_on_nodes,
)
from gametree.tracing.runs import Run


def choose_path_reader(run: Run, problem: Any) -> PathReader:
    order = _textbook_order(run, problem)
    if not order:
        return StudentReader(run, problem)
    if any(touch.name == "add" for touch in run.game_calls):  # to one of our frontiers
        return FrontierReader(run, problem, order)
    if calls_on_nodes(run):
        return DeepeningReader(run, problem, order)
    return ClimbingReader(run, problem, order)


def _textbook_order(run: Run, problem: Any) -> str:
    """What the search goes by, if the run is one of ours on this problem, perhaps in a wrapper."""
    orders = {unwrap(row.function).__code__: row.order for row in ALGORITHMS.values()}
    calls = [call for call in run.calls if orders.get(call.code)]
    if len(calls) != 1 or run.truncated:
        return ""
    call = calls[0]
    end = run.last_line if call.end is None else call.end
    inside = all(
        call.start <= t.at <= end for t in run.game_calls if t.name in ("actions", "result")
    )
    searched = behind_proxies(next(iter(call.arguments.values())))
    return orders[call.code] if inside and searched is problem else ""
