"""One engine for any game: alpha-beta with iterative deepening, a table and move ordering.

None of these changes the answer: given a depth, it finds the value that minimax would.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import inf
from time import monotonic
from typing import Any, NamedTuple

from gametree.checks import checks_input
from gametree.decimals import average
from gametree.games.protocol import (
    ANY_GAME,
    CHANCE,
    MAX,
    Decision,
    Evaluation,
    Game,
    Move,
    State,
    evaluation_for,
)

MOST_ENTRIES = 300_000
MOST_PLIES = 300

# (value, win distance), compared in that order. The win distance is minus the length of a game that
# MAX wins, and plus the length of one that MIN wins, so each side hurries a win and delays a loss.
RankedValue = tuple[float, float]
WORST, BEST = (-inf, -inf), (inf, inf)


class Verdict(Decision):
    """A Decision, with the `depth` searched, and whether the value is `exact` or an estimate."""

    depth: int = 0
    exact: bool = False

    def __repr__(self) -> str:
        search = f"depth={self.depth}, exact={self.exact}"
        return f"Decision(value={self.value}, move={self.move!r}, {search})"


class TableEntry(NamedTuple):
    """What a search of `depth` plies found. After a cut that is only a bound."""

    depth: int
    low: RankedValue
    high: RankedValue
    move: Move
    proven: bool  # no estimate went into it

    def serves(self, depth: int, limited: bool) -> bool:
        return self.depth == depth or self.proven and (self.depth < depth or not limited)


class TimeUp(Exception):
    pass


@checks_input(ANY_GAME)
def best_move(
    game: Game, state: State = None, *, seconds: float | None = 1.0, depth: int | None = None
) -> Verdict:
    """Return the value and move that ever deeper searches find.

    It stops when `seconds` or `depth` runs out, or the result is proven. It takes the quickest win
    and the slowest loss. With `seconds=None` it is deterministic. If the game has no `evaluate`, an
    unfinished position counts as 0.
    """
    root = game.initial if state is None else state
    if game.is_terminal(root):
        return _verdict(game.utility(root), None, 0, exact=True)
    deadline = inf if seconds is None else monotonic() + seconds
    limit = MOST_PLIES if depth is None else min(depth, MOST_PLIES)
    estimate = evaluation_for(game, None if hasattr(game, "evaluate") else lambda state: 0)
    decisive = inf, getattr(game, "greatest_utility", inf)
    any_move = None if game.to_move(root) == CHANCE else game.actions(root)[0]
    verdict = _verdict(estimate(root), any_move, 0, exact=False)
    search = Search(game, estimate, deadline, limited=depth is not None)
    with suppress(TimeUp):
        while verdict.depth < limit and not verdict.exact:
            deeper = verdict.depth + 1
            (value, win_distance), proven = search.score(root, deeper, 0, WORST, BEST)
            won = abs(value) in decisive and 0 < abs(win_distance) <= deeper
            verdict = _verdict(value, search.table[root].move, deeper, proven or won)
    return verdict


class Search:
    def __init__(self, game: Any, estimate: Evaluation, deadline: float, limited: bool) -> None:
        self.game, self.estimate, self.deadline = game, estimate, deadline
        self.limited = limited  # if so, it may not use what it proved by looking past the limit
        self.table: dict[State, TableEntry] = {}

    def score(
        self, state: State, depth: int, ply: int, alpha: RankedValue, beta: RankedValue
    ) -> tuple[RankedValue, bool]:
        """Return the fail-soft alpha-beta score, and whether it rests on no estimate."""
        game = self.game
        if monotonic() > self.deadline:
            raise TimeUp
        if game.is_terminal(state):
            value = game.utility(state)
            return (value, -ply if value > 0 else ply if value < 0 else 0), True

        known = self.table.get(state)
        if known and known.serves(depth, self.limited):
            low, high = _delayed(known.low, ply), _delayed(known.high, ply)
            if low == high or low >= beta or high <= alpha:
                return high if high <= alpha else low, known.proven
        if depth == 0:
            return (self.estimate(state), 0), False

        player, choice = game.to_move(state), None
        if player == CHANCE:
            best, proven = self._average(state, depth, ply)
            low = high = best
        else:
            children = self._ordered(state, player, depth, known)
            best, choice, proven = self._choose(children, player, depth, ply, alpha, beta)
            low, high = WORST if best <= alpha else best, BEST if best >= beta else best

        if len(self.table) >= MOST_ENTRIES:  # keep the newer half
            self.table = dict(islice(self.table.items(), MOST_ENTRIES // 2, None))
        self.table[state] = TableEntry(
            depth, _delayed(low, -ply), _delayed(high, -ply), choice, proven
        )
        return best, proven

    def _choose(
        self,
        children: Iterator[tuple[Move, State]],
        player: str,
        depth: int,
        ply: int,
        alpha: RankedValue,
        beta: RankedValue,
    ) -> tuple[RankedValue, Move, bool]:
        """Return the player's best score, the move that gives it, and whether it is proven."""
        best, choice, proven = WORST if player == MAX else BEST, None, True
        for move, child in children:
            score, sure = self.score(child, depth - 1, ply + 1, alpha, beta)
            if player == MAX and score > best:
                best, choice, alpha = score, move, max(alpha, score)
            elif player != MAX and score < best:
                best, choice, beta = score, move, min(beta, score)
            if alpha >= beta:
                return best, choice, sure  # this one move is all that the bound rests on
            proven = proven and sure
        return best, choice, proven

    def _average(self, state: State, depth: int, ply: int) -> tuple[RankedValue, bool]:
        """Return a chance node's score, and whether it is proven. Each outcome has a new window."""
        game = self.game
        outcomes = game.actions(state)
        children = (game.result(state, outcome) for outcome in outcomes)
        found = [self.score(child, depth - 1, ply + 1, WORST, BEST) for child in children]
        chances = [game.probability(state, outcome) for outcome in outcomes]
        mean = average([value for (value, _), _ in found], chances)
        return (mean, 0), all(sure for _, sure in found)

    def _ordered(
        self, state: State, player: str, depth: int, known: TableEntry | None
    ) -> Iterator[tuple[Move, State]]:
        """Yield each move and its child: the best of last time, then the rest by estimate."""
        game = self.game
        moves: Sequence[Move] = game.actions(state)
        if known:
            yield known.move, game.result(state, known.move)
            moves = [move for move in moves if move != known.move]
        children = ((move, game.result(state, move)) for move in moves)
        if depth < 2:  # sorting would cost as much as searching
            yield from children
        else:
            yield from sorted(children, key=self._promise, reverse=player == MAX)

    def _promise(self, pair: tuple[Move, State]) -> float:
        if monotonic() > self.deadline:
            raise TimeUp
        game, child = self.game, pair[1]
        return game.utility(child) if game.is_terminal(child) else self.estimate(child)


def _delayed(score: RankedValue, plies: int) -> RankedValue:
    """Return the score of a game that is `plies` longer.

    The table counts a game's length from the state, since that may recur at another ply.
    """
    value, win_distance = score
    if not win_distance:
        return score
    return value, win_distance + (plies if win_distance > 0 else -plies)


def _verdict(value: float, move: Move, depth: int, exact: bool) -> Verdict:
    verdict = Verdict(value, move)
    verdict.depth, verdict.exact = depth, exact
    return verdict
