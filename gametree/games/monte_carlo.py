"""Monte Carlo tree search, in the form called UCT.

Its nodes, its dice and its scale of results come first, and then the algorithm, `mcts`. To change
it, paste this whole file into a cell.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from math import floor, inf, log, sqrt
from random import Random
from typing import Any, TypeVar

from gametree.checks import checks_input
from gametree.errors import GametreeError, brief
from gametree.games.protocol import ANY_GAME, CHANCE, LARGEST, MAX, Decision, Game, Move, State

Option = TypeVar("Option")
LONGEST_PLAY_OUT = 10_000  # moves
NEVER_ENDS = (
    f"The game never seems to end: random play was still going after {LONGEST_PLAY_OUT:,} "
    "moves. Check is_terminal and result. If positions can repeat, count the moves in the "
    "state, and call a long game a draw."
)


@dataclass(slots=True, eq=False, repr=False)
class MonteCarloNode:
    """A position in the tree, with the results of the games that were played through it."""

    state: State
    parent: "MonteCarloNode | None" = None
    move: Move = None  # that led here
    player: str = ""  # who is to move, unless the game is over
    moves: Sequence[Move] = ()  # as the game lists them
    untried: list[Move] = field(default_factory=list)
    chances: Sequence[float] = ()  # of each outcome, where chance is to move
    children: list["MonteCarloNode"] = field(default_factory=list)
    visits: int = 0
    total: float = 0  # of the utilities, so from MAX's side

    @classmethod
    def of(
        cls, game: Any, state: State, parent: "MonteCarloNode | None" = None, move: Move = None
    ) -> "MonteCarloNode":
        if game.is_terminal(state):
            return cls(state, parent, move)
        player, moves = game.to_move(state), game.actions(state)
        chances = _chances(game, state, moves) if player == CHANCE else ()
        return cls(state, parent, move, player, moves, list(moves), chances)

    @property
    def mean(self) -> float:
        return self.total / self.visits

    def add_child(self, game: Game, move: Move) -> "MonteCarloNode":
        self.untried.remove(move)
        self.children.append(MonteCarloNode.of(game, game.result(self.state, move), self, move))
        return self.children[-1]

    def path_to_root(self) -> Iterator["MonteCarloNode"]:
        node: MonteCarloNode | None = self
        while node:
            yield node
            node = node.parent

    def __repr__(self) -> str:
        name = f"after {self.move!r}" if self.parent else "root"
        return f"Node({name}, visits={self.visits}, total={float(self.total):g})"


class PlayOutDice:
    """Seeded choices. They use only `random()`, whose sequence is the same in every Python."""

    def __init__(self, seed: int) -> None:
        self.seed, self.random = seed, Random(int(seed)).random

    def pick(self, options: Sequence[Option]) -> Option:
        return options[floor(self.random() * len(options))]

    def roll(self, options: Sequence[Option], chances: Sequence[float]) -> Option:
        bounds = list(accumulate(chances))
        drawn = self.random() * bounds[-1]
        return next(option for option, bound in zip(options, bounds, strict=True) if drawn < bound)

    def move(self, game: Any, state: State) -> Move:
        """Return any of a player's moves, all equally likely, or an outcome by its probability."""
        moves = game.actions(state)
        if hasattr(game, "probability") and game.to_move(state) == CHANCE:
            return self.roll(moves, _chances(game, state, moves))
        return moves[floor(self.random() * len(moves))]

    def __repr__(self) -> str:
        return f"Dice(seed={self.seed})"


class Scale:
    """Turns utilities into win rates from 0 to 1, so that one `exploration` suits every game.

    1, 0 and -1 are a win, half a win and a loss for MAX. Once any other utility has come up, the
    scale runs from the lowest seen so far to the highest.
    """

    def __init__(self) -> None:
        self.lowest, self.highest = inf, -inf
        self.win_or_lose = True
        self.ends: tuple[float, float] = -1, 1

    def include(self, utility: float) -> None:
        if abs(utility) > LARGEST:
            raise GametreeError(
                f"A game ended with a utility of {brief(utility)}, which is too large to average. "
                "Monte Carlo tree search needs finite utilities, such as 1 for a win and -1 for "
                "a loss."
            )
        self.lowest, self.highest = min(self.lowest, utility), max(self.highest, utility)
        self.win_or_lose = self.win_or_lose and utility in (1, 0, -1)
        self.ends = (-1, 1) if self.win_or_lose else (self.lowest, self.highest)

    def win_rate(self, mean: float, player: str) -> float:
        low, high = self.ends
        if low == high:
            return 0.5
        return (mean - low if player == MAX else high - mean) / (high - low)

    def __repr__(self) -> str:
        return f"Scale({self.ends[0]} to {self.ends[1]})"


def _chances(game: Any, state: State, outcomes: Sequence[Move]) -> list[float]:
    return [game.probability(state, outcome) for outcome in outcomes]


@checks_input(ANY_GAME)
def mcts(
    game: Game,
    state: State = None,
    *,
    iterations: int = 1000,
    exploration: float = 2**0.5,
    seed: int = 0,
) -> Decision:
    """Return the move that was tried most, with the mean utility of the games played through it."""
    root = MonteCarloNode.of(game, game.initial if state is None else state)
    if not root.untried:  # the game is over
        return Decision(game.utility(root.state), None)
    dice, scale = PlayOutDice(seed), Scale()

    def select(node: MonteCarloNode) -> MonteCarloNode:
        """Go down the tree, until a node has an untried move or ends the game."""
        while node.children and not node.untried:
            if node.player == CHANCE:
                node = dice.roll(node.children, node.chances)
            else:
                node = max(node.children, key=partial(ucb, node))
        return node

    def ucb(parent: MonteCarloNode, child: MonteCarloNode) -> float:
        """Return how well a move has done for its player, plus a bonus if it was tried little."""
        win_rate = scale.win_rate(child.total / child.visits, parent.player)
        return win_rate + exploration * sqrt(log(parent.visits) / child.visits)

    def expand(node: MonteCarloNode) -> MonteCarloNode:
        """Add a child for one untried move. Chance gets all its outcomes, and one is drawn."""
        if not node.untried:  # the game is over
            return node
        if node.player != CHANCE:
            return node.add_child(game, dice.pick(node.untried))
        for outcome in tuple(node.untried):
            node.add_child(game, outcome)
        return dice.roll(node.children, node.chances)

    def simulate(state: State) -> float:
        """Play at random to the end of the game, and return its utility."""
        for _ in range(LONGEST_PLAY_OUT):
            if game.is_terminal(state):
                return game.utility(state)
            state = game.result(state, dice.move(game, state))
        raise GametreeError(NEVER_ENDS)

    def back_up(leaf: MonteCarloNode, utility: float) -> None:
        """Count the result at every node from the leaf to the root."""
        scale.include(utility)
        for node in leaf.path_to_root():
            node.visits += 1
            node.total += utility

    for _ in range(iterations):
        leaf = select(root)
        child = expand(leaf)
        utility = simulate(child.state)
        back_up(child, utility)
    if root.player == CHANCE:
        return Decision(root.mean, None)
    # The most visited move. The win rate settles a tie.
    best = max(root.children, key=lambda c: (c.visits, scale.win_rate(c.mean, root.player)))
    return Decision(best.mean, best.move)
