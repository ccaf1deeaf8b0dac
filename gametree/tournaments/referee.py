"""Draws the openings, and plays each game out."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import combinations
from typing import NamedTuple, Protocol

from gametree.games.checks import CheckedGame, starting_state
from gametree.games.protocol import CHANCE, MAX, MIN, Game, Move, State, opponent
from gametree.tournaments.players import Forfeit

OPENING_PLIES = range(2, 9)
MOST_PLIES = 2000


class Contestant(Protocol):
    def new_game(self) -> None: ...

    def choose(self, state: State, moves: Sequence[Move]) -> int:
        """The index of its move, unless it raises Forfeit."""


class Fixture(NamedTuple):
    max: str
    min: str
    opening: tuple[Move, ...]
    luck: str  # seeds the dice. The two games of an opening share it.


class Played(NamedTuple):
    """One game of a tournament."""

    number: int
    max: str
    min: str
    opening: tuple[Move, ...]
    moves: tuple[Move, ...]  # all of them: the opening's and chance's too
    winner: str | None
    reason: str  # empty if it was played to its end

    def points(self, name: str) -> float:
        return 0.5 if self.winner is None else float(self.winner == name)

    @property
    def outcome(self) -> str:
        result = "a draw" if self.winner is None else f"{self.winner} won"
        return f"{result}, as {self.reason}" if self.reason else result


class Referee:
    def __init__(self, game: Game) -> None:
        self.start = starting_state(game, None)
        self.rules = CheckedGame(game, chance=True)

    def fixtures(self, names: Sequence[str], games: int, seed: object) -> list[Fixture]:
        """Each pair has its own openings, which do not depend on who else is playing."""
        fixtures = []
        for pair in combinations(sorted(names), 2):
            dice = random.Random(repr((seed, pair)))
            openings = self._openings((games + 1) // 2, dice)
            first = _pick([0, 1], dice)  # who is MAX in an odd game
            for index in range(games):
                turn, side = index // 2, (index + first) % 2
                opening, luck = openings[turn % len(openings)], repr((seed, pair, turn))
                fixtures.append(Fixture(pair[side], pair[1 - side], opening, luck))
        return fixtures

    def play(self, number: int, fixture: Fixture, seats: Mapping[str, Contestant]) -> Played:
        names, moves = {MAX: fixture.max, MIN: fixture.min}, list(fixture.opening)
        for name in names.values():
            seats[name].new_game()
        with _seeded(f"players {fixture.luck}"):
            winner, reason = self._play_out(moves, names, seats, random.Random(fixture.luck))
        return Played(number, *fixture[:3], tuple(moves), winner, reason)

    def _play_out(
        self,
        moves: list[Move],
        names: dict[str, str],
        seats: Mapping[str, Contestant],
        dice: random.Random,
    ) -> tuple[str | None, str]:
        rules, state = self.rules, self.start
        for move in moves:
            state = rules.result(state, move)
        while not rules.is_terminal(state):
            if len(moves) >= MOST_PLIES:
                return None, f"it had not ended after {MOST_PLIES:,} moves"
            side, legal = rules.to_move(state), rules.actions(state)
            if side == CHANCE:
                moves.append(self._random_move(state, dice))
            else:
                try:
                    moves.append(legal[seats[names[side]].choose(state, legal)])
                except Forfeit as forfeit:
                    return names[opponent(side)], f"{names[side]} {forfeit}"
            state = rules.result(state, moves[-1])
        utility = rules.utility(state)
        return names[MAX if utility > 0 else MIN] if utility else None, ""

    def _openings(self, wanted: int, dice: random.Random) -> list[tuple[Move, ...]]:
        """Short ways to different positions. A small game may have fewer than are wanted."""
        found: dict[State, tuple[Move, ...]] = {}
        for plies in OPENING_PLIES:
            for _ in range(5 * wanted):
                found.setdefault(*self._wander(plies, dice))
                if len(found) == wanted:
                    return list(found.values())
        return list(found.values())

    def _wander(self, plies: int, dice: random.Random) -> tuple[State, tuple[Move, ...]]:
        """Random moves, stopping short of one that would end the game."""
        state, moves = self.start, list[Move]()
        while len(moves) < plies and not self.rules.is_terminal(state):
            move = self._random_move(state, dice)
            child = self.rules.result(state, move)
            if self.rules.is_terminal(child):
                break
            state = child
            moves.append(move)
        return state, tuple(moves)

    def _random_move(self, state: State, dice: random.Random) -> Move:
        moves = self.rules.actions(state)
        if self.rules.to_move(state) == CHANCE:
            return dice.choices(moves, [self.rules.probability(state, m) for m in moves])[0]
        return _pick(moves, dice)


def _pick(options: Sequence[Move], dice: random.Random) -> Move:
    """Of a generator's methods, only `random` is promised to stay the same in every Python."""
    return options[int(dice.random() * len(options))]


@contextmanager
def _seeded(seed: str) -> Iterator[None]:
    """So that a player that uses the `random` module plays the same game again."""
    before = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(before)
