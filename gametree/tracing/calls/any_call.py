"""Records any function, called in any way."""

from functools import partial
from math import inf
from typing import Any

from gametree.errors import require_function
from gametree.tracing.calls.narrator import story_of
from gametree.tracing.functions import Algorithm, name_of
from gametree.tracing.runner import record
from gametree.tracing.runs import Limits
from gametree.tracing.traces import Trace

LIMITS = Limits(lines=inf, seconds=15, kept=15_000)


def trace_of_call(
    function: Algorithm, arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> Trace:
    require_function("The first argument", function)
    run = record(partial(function, *arguments, **keywords), LIMITS, variables=True)
    return Trace(name_of(function), None, run, story_of(run))
