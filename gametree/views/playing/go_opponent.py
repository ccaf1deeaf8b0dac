"""The computer's move at Go: `mcts`, on a game that leaves out the moves that throw it away."""

from collections.abc import Sequence
from random import Random
from time import monotonic

from gametree.built_in import BuiltIn
from gametree.games.go import PASS, Go, Position
from gametree.games.monte_carlo import mcts
from gametree.games.protocol import MAX, Decision

HOPELESS = -0.9  # a mean utility: one win in twenty play-outs
STANDOFF = 2  # with so few points left, playing on either may be worse than passing


class SensibleGo(BuiltIn):
    """Nobody fills an eye of their own, or passes early. A pass that wins is always played."""

    def __init__(self, game: Go) -> None:
        self.game, self.initial = game, game.initial
        self.to_move, self.result = game.to_move, game.result
        self.is_terminal, self.utility = game.is_terminal, game.utility

    def actions(self, state: Position) -> Sequence[str]:
        if state.passes and self.for_mover(state, self.utility(state)) > 0:
            return [PASS]
        points = list(self.game.actions(state))
        for move in PASS, *self.game.eyes(state):
            if move in points:
                points.remove(move)
        may_pass = not points or (len(points) <= STANDOFF and not state.passes)
        return [*points, PASS] if may_pass else points

    def for_mover(self, state: Position, value: float) -> float:
        return value if self.to_move(state) == MAX else -value


def go_move(game: Go, state: Position, seconds: float, random: Random) -> str:
    """With no time to think, any sensible move."""
    sensible = SensibleGo(game)
    moves = sensible.actions(state)
    if len(moves) == 1 or not seconds:
        return random.choice(moves)
    value, move = _search_for(seconds, sensible, state, seed=random.getrandbits(32))
    return PASS if state.passes and sensible.for_mover(state, value) < HOPELESS else str(move)


def _search_for(seconds: float, game: SensibleGo, state: Position, seed: int) -> Decision:
    """Short searches measure how many iterations this machine can fit into the time left."""
    start, done = monotonic(), 0
    while (spent := monotonic() - start) < seconds / 10:
        mcts(game, state, iterations=10, seed=seed + done)
        done += 10
    iterations = max(10, round(done * (seconds - spent) / spent))
    return mcts(game, state, iterations=iterations, exploration=0.7, seed=seed)
