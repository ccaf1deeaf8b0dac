"""Two cheap clues to a faulty line: what led to the first wrong step, and what runs in failures."""

import linecache
import re
from collections import Counter
from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

from gametree.errors import is_number
from gametree.tracing.runs import Line, Run

MOST_STEPS_BACK = 5


class Spot(NamedTuple):
    """A line of source."""

    filename: str
    number: int

    @property
    def text(self) -> str:
        return linecache.getline(*self).strip()


def spot_of(line: Line) -> Spot | None:
    return Spot(line.call.code.co_filename, line.number) if line.call else None


def spots_run(run: Run) -> set[Spot]:
    return set(filter(None, map(spot_of, run.lines)))


def peculiar_to_failure(failing: Iterable[Run], passing: Iterable[Run]) -> dict[Spot, float]:
    """From 0 to 1: Ochiai's measure of how well running a line goes with failing."""
    failures = [spots_run(run) for run in failing]
    bad = Counter(spot for spots in failures for spot in sorted(spots))
    good = Counter(spot for run in passing for spot in spots_run(run))
    return {spot: n / sqrt(len(failures) * (n + good[spot])) for spot, n in bad.items()}


def leading_to(run: Run, at: int) -> dict[Spot, int]:
    """The lines that fed the Line `at`, or let it run, each with how many steps back it is."""
    distances, level = dict[Spot, int](), [min(at, run.last_line)]
    for distance in range(MOST_STEPS_BACK):
        for index in level:
            if spot := spot_of(run.lines[index]):
                distances.setdefault(spot, distance)
        level = sorted({cause for index in level for cause in _causes(run, index)}, reverse=True)
    return distances


def bare_return(run: Run) -> Spot | None:
    """The line that returned a number, if the run then failed by taking that number for a pair."""
    if not re.search("cannot unpack non-iterable|is not subscriptable", str(run.error)):
        return None
    ends = {call.end: call.returned for call in run.calls if call.returns and call.end}
    if not ends or not is_number(ends[last := max(ends)]):
        return None
    return spot_of(run.lines[last])


def _causes(run: Run, at: int) -> list[int]:
    line, spot = run.lines[at], spot_of(run.lines[at])
    if not (line.call and spot):
        return []
    if at == line.call.start:
        return [at - 1]
    earlier = [i for i in range(at - 1, line.call.start - 1, -1) if run.lines[i].call is line.call]
    causes = [at - 1] if run.lines[at - 1].call is not line.call else []  # a call's result
    indent = _indent(line)
    causes += [i for i in earlier if _indent(run.lines[i]) < indent][:1]  # its `if`, loop or `def`
    for name in set(re.findall(r"\w+", spot.text)):
        changes = zip(earlier, earlier[1:], strict=False)
        causes += [i for i, before in changes if _text(run, i, name) != _text(run, before, name)][
            :1
        ]
    return causes


def _text(run: Run, at: int, name: str) -> tuple[str, int | None] | None:
    return next(((v.text, v.size) for v in run.lines[at].variables if v.name == name), None)


def _indent(line: Line) -> int:
    source = linecache.getline(line.call.code.co_filename, line.number) if line.call else ""
    return len(source) - len(source.lstrip())
