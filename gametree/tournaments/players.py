"""Asks a player for one move, within its limits, and turns whatever goes wrong into a reason."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from math import inf
from typing import Any

from gametree.built_in import BuiltIn, is_built_in
from gametree.discarded_output import discarded_output
from gametree.errors import brief
from gametree.games.protocol import Game, Move, State
from gametree.tracing.runner import record, stop, untraced
from gametree.tracing.runs import Limits
from gametree.tracing.stand_in import Watched
from gametree.tracing.wording import plural, shortened

Player = Callable[[Game, State], Any]
SECONDS, SECONDS_ONCE_LATE = 10, 1  # so that an endless loop is not waited for in every game
WAITED = "waited for an item from a queue that is empty"


class Forfeit(Exception):
    """Its message follows the player's name: "raised ValueError"."""


class WatchedBuiltIn(Watched, BuiltIn):
    """Searches trust it, as they do the game that it stands for."""


class LimitedPlayer:
    def __init__(self, player: Player, game: Game, nodes: int | None, timed: bool) -> None:
        self.player, self.game, self.nodes = player, game, nodes
        self.seconds = SECONDS if timed else inf

    def new_game(self) -> None:
        """Nothing is carried over, but for the shorter time of a player that has been late."""

    def choose(self, state: State, moves: Sequence[Move]) -> int:
        """The index of the player's move."""
        meter = Meter(self.game, self.nodes)
        call = partial(self.player, meter.game, state)
        with discarded_output():
            limits = Limits(lines=inf, seconds=self.seconds, kept=0, patience=3)
            run = record(call, limits) if self.seconds < inf else untraced(call)
        if meter.left < 0:
            raise Forfeit(meter.overrun)
        if run.stopped and not isinstance(run.error, RecursionError):
            allowed, self.seconds = self.seconds, min(self.seconds, SECONDS_ONCE_LATE)
            late = isinstance(run.error, TimeoutError)
            raise Forfeit(f"was still thinking after {allowed:g} s" if late else WAITED)
        choice = raised(run.error) if run.error else _index_of(run.result, moves)
        if isinstance(choice, str):
            raise Forfeit(choice)
        return choice


class Meter:
    """`game` is a stand-in for one move, which counts the calls of `result` as nodes."""

    def __init__(self, game: Game, nodes: int | None) -> None:
        self.left = inf if nodes is None else nodes
        self.overrun = f"went over its budget of {plural(nodes or 0, 'node')}"
        self.game = (WatchedBuiltIn if is_built_in(game) else Watched)(copy(game), self._wrap)

    def _wrap(self, name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def result(*arguments: Any, **keywords: Any) -> Any:
            self.left -= 1
            if self.left < 0:
                stop(Forfeit(self.overrun))
            return method(*arguments, **keywords)

        return result if name == "result" else method


def _index_of(answer: object, moves: Sequence[Move]) -> int | str:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        return f"returned {brief(answer)}, which is not a pair (value, move)"
    move = answer[1]
    with suppress(Exception):
        index = moves.index(move)
        if isinstance(move, bool) == isinstance(moves[index], bool):  # since True == 1
            return index
    return f"chose {brief(move)}, which is not a legal move"


def raised(error: BaseException) -> str:
    message = ""
    with suppress(BaseException):  # str runs the player's code
        message = shortened(" ".join(str(error).split()), 300)
    return f"raised {type(error).__name__}: {message}".removesuffix(": ")
