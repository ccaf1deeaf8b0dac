"""Checks on a game's rules, kept apart so that the algorithms read like their pseudocode."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from inspect import signature
from math import inf, isclose
from typing import Any, TypeVar, cast

from gametree.built_in import has_board, is_built_in, watched_with
from gametree.errors import (
    GametreeError,
    brief,
    is_number,
    require_choice,
    require_function,
    require_hashable,
    require_members,
    require_whole,
)
from gametree.games.protocol import CHANCE, MAX, MIN, Decision, Evaluation, Game, Move, State

MEMBERS = ("initial", "to_move", "actions", "result", "is_terminal", "utility")
Search = TypeVar("Search", bound=Callable[..., Decision])


class CheckedGame:
    """Passes each question on to a game, and refuses an answer that makes no sense."""

    def __init__(self, game: Any, chance: bool) -> None:
        self.game, self.chance = game, chance
        self.initial = self.latest = game.initial
        self.is_terminal = game.is_terminal

    def to_move(self, state: State) -> str:
        player: str = self.game.to_move(state)
        if player == CHANCE and not self.chance:
            raise GametreeError(
                f"Chance moves at {describe(self.game, state)}, and this search only knows "
                "MAX and MIN. Use gt.expectiminimax for a game with chance."
            )
        if player not in (MAX, MIN, CHANCE):
            raise GametreeError(
                f"to_move gave {brief(player)} for {describe(self.game, state)}. "
                "Return gt.MAX, gt.MIN or gt.CHANCE."
            )
        return player

    def actions(self, state: State) -> Sequence[Move]:
        offered = self.game.actions(state)
        moves = () if offered is None else tuple(offered)
        if not moves:
            raise GametreeError(
                f"There are no moves from {describe(self.game, state)}, yet is_terminal says "
                "the game goes on. Make is_terminal true there, or offer a 'pass' move."
            )
        if self.chance and self.game.to_move(state) == CHANCE:
            require_probabilities(self.game, state, moves)
        return moves

    def result(self, state: State, action: Move) -> State:
        self.latest = self.game.result(state, action)
        require_hashable(self.latest)
        return self.latest

    def utility(self, state: State) -> float:
        return require_score("utility", self.game.utility(state), self.game, state)

    def probability(self, state: State, action: Move) -> Any:
        return self.game.probability(state, action)


def describe(game: Any, state: State) -> str:
    if has_board(game):
        return "the position " + " / ".join(str(game.board(state)).splitlines())
    return f"the state {brief(state)}"


def require_score(kind: str, score: float, game: Game, state: State) -> float:
    if not is_number(score):
        raise GametreeError(
            f"The {kind} of {describe(game, state)} is {brief(score)}. "
            "Return a number: the higher, the better for MAX."
        )
    return score


def require_probabilities(game: Any, state: State, outcomes: Sequence[Move]) -> None:
    if not hasattr(game, "probability"):
        raise GametreeError(
            f"Chance moves at {describe(game, state)}, but the game does not say how likely "
            "each outcome is. Give it a method probability(state, action)."
        )
    chances = [game.probability(state, move) for move in outcomes]
    require_distribution(chances, describe(game, state))


def require_distribution(chances: Sequence[float], place: str) -> None:
    valid = all(is_number(chance) and chance >= 0 for chance in chances)
    if not valid or not isclose(sum(chances), 1, abs_tol=1e-9):
        total = f", which sum to {float(sum(chances)):.10g}" if valid else ""
        raise GametreeError(
            f"The probabilities at {place} are {', '.join(map(str, chances[:12]))}{total}. "
            "Each must be a number from 0 to 1, and together they must sum to 1."
        )


def require_game(game: object) -> None:
    require_members(game, "game", MEMBERS, "To search nested lists, wrap them: gt.Tree([...]).")


def starting_state(game: Game, state: State) -> State:
    require_game(game)
    if state is None:
        state = game.initial
    elif is_built_in(game) and type(state) is not type(game.initial):
        raise GametreeError(
            f"{brief(state)} is not a state of this game. Use game.initial or a state from "
            f"game.result, or give the position to {type(game).__name__}(...)."
        )
    require_hashable(state)
    return state


def checked_evaluation(game: Game, evaluate: Evaluation | None) -> Evaluation:
    estimate = getattr(game, "evaluate", None) if evaluate is None else evaluate
    if estimate is not None:
        require_function("evaluate", estimate)
    if evaluate is not None:
        estimate = watched_with(game, "evaluate", evaluate)

    def checked_estimate(state: State) -> float:
        if estimate is None:
            raise GametreeError(
                f"The depth limit stops the search at {describe(game, state)}, which is "
                "unfinished and so has no utility. Pass evaluate=, a function that "
                "estimates a state's value, or leave depth= out."
            )
        return require_score("estimate", estimate(state), game, state)

    return checked_estimate


@contextmanager
def checked(
    game: Game, state: State, depth: int | None, evaluate: Evaluation | None, chance: bool = False
) -> Iterator[tuple[Any, State, float, Evaluation]]:
    """A search's arguments with their defaults filled in, and set to catch bad input."""
    state = starting_state(game, state)
    if depth is not None:
        require_whole("depth", depth)
    safe = is_built_in(game) and not getattr(game, "has_chance", False)
    rules = game if safe else CheckedGame(game, chance)
    try:
        yield rules, state, inf if depth is None else depth, checked_evaluation(game, evaluate)
    except RecursionError:
        raise GametreeError(
            "The game never seems to end: hundreds of moves deep, it was still going at "
            f"{describe(game, getattr(rules, 'latest', state))}. Check is_terminal and result. "
            "If positions can repeat, limit the search with depth=."
        ) from None


def checks_input(*, chance: bool) -> Callable[[Search], Search]:
    """Runs a search inside `checked`, so that it is never handed None or a senseless answer."""

    def decorate(search: Search) -> Search:
        as_written = signature(search)

        @wraps(search)
        def checked_search(
            game: Game,
            state: State = None,
            *,
            depth: int | None = None,
            evaluate: Evaluation | None = None,
            **switches: bool,
        ) -> Decision:
            for name in switches.keys() & as_written.parameters.keys():
                require_choice(name, switches[name], (True, False))
            with checked(game, state, depth, evaluate, chance) as (rules, root, plies, estimate):
                return search(rules, root, depth=plies, evaluate=estimate, **switches)

        checked_search.__signature__ = as_written  # type: ignore[attr-defined]
        return cast(Search, checked_search)

    return decorate
