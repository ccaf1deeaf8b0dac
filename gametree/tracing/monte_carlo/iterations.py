"""The iterations of a Monte Carlo tree search, read from the calls of its four phases."""

from collections import Counter
from inspect import unwrap
from typing import NamedTuple

from gametree.games.monte_carlo import back_up, expand, mcts, select, simulate
from gametree.tracing.functions import Algorithm, underlying
from gametree.tracing.runs import Call, Limits, Run

SEARCH = unwrap(mcts)
PHASES = [phase.__code__ for phase in (select, expand, simulate, back_up)]
# A long search is run to its end, but only its beginning is kept.
SAMPLING_LIMITS = Limits(lines=80_000, seconds=20, game_calls=400_000, kept=20_000)


class Iteration(NamedTuple):
    select: Call
    expand: Call
    simulate: Call
    back_up: Call
    moves: int  # that the play-out was seen to make


def is_monte_carlo(algorithm: Algorithm) -> bool:
    return underlying(algorithm) is SEARCH


def mcts_calls_in(run: Run) -> list[Call]:
    """A function of the student's may call ours, even more than once."""
    return [call for call in run.calls if call.code is SEARCH.__code__]


def iterations_of(search: Call, run: Run) -> list[Iteration]:
    """Those that were recorded to their end."""
    phases = [c for c in run.calls if c.caller is search and c.code in PHASES and c.returns]
    asked = (t.at for t in run.game_calls if t.name == "result" and t.at <= run.last_line)
    moves = Counter(run.lines[at].call for at in asked)
    fours = zip(*(phases[offset::4] for offset in range(4)), strict=False)
    return [Iteration(a, b, c, d, moves[c]) for a, b, c, d in fours]
