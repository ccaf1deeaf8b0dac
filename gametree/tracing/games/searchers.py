"""Finds the calls that each search one position, by what they do and not by their names."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from inspect import CO_GENERATOR
from types import CodeType
from typing import Any

from gametree.games.protocol import State
from gametree.tracing.runs import Call, Run

SEARCH_QUESTIONS = ("actions", "utility", "evaluate")


def searching_calls(run: Run) -> dict[Call, State]:
    """Each call of a function that searches, with the state that it was given.

    A function searches if its work reaches beyond listing moves or estimating, and always begins
    with the state in one of its parameters. Any other helper's results are no node's value.
    """
    game_calls = [touch for touch in run.game_calls if touch.name in SEARCH_QUESTIONS]
    times = [touch.at for touch in game_calls]
    calls_of: dict[CodeType, list[Call]] = defaultdict(list)
    for call in run.calls:
        calls_of[call.code].append(call)
    states: dict[Call, State] = {}
    for code, calls in calls_of.items():
        parameters, goes_deeper = list(calls[0].arguments), False
        for call in calls:
            first = bisect_left(times, call.start)
            last = len(times) if call.end is None else bisect_right(times, call.end)
            if work := game_calls[first : min(last, first + 2)]:
                given = call.arguments
                parameters = [name for name in parameters if same(given.get(name), work[0].state)]
                goes_deeper |= work[-1].name == "utility" or not same(work[0].state, work[-1].state)
        if parameters and goes_deeper and not code.co_flags & CO_GENERATOR:
            states |= {call: call.arguments[parameters[0]] for call in calls}
    return states


def same(a: Any, b: Any) -> bool:
    return a is b or type(a) is type(b) and (a == b) is True  # arrays compare cell by cell
