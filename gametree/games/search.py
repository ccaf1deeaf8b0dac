"""The textbook searches for games.

`search` is Russell and Norvig's MAX-VALUE and MIN-VALUE in one. It asks whose turn it is, since
some games give an extra turn. `@checks_input` only raises a clear error for bad input.

To change a search, paste it into a cell with the imports below.
"""

from math import inf

from gametree.checks import checks_input
from gametree.decimals import average
from gametree.games.protocol import (
    ANY_GAME,
    CHANCE,
    GAME_WITHOUT_CHANCE,
    MAX,
    Decision,
    Evaluation,
    Game,
    GameOfChance,
    Move,
    State,
    evaluation_for,
)


@checks_input(GAME_WITHOUT_CHANCE)
def minimax(
    game: Game,
    state: State = None,
    *,
    depth: int | None = None,
    evaluate: Evaluation | None = None,
) -> Decision:
    """Return the value of `state` under best play, and the first move that achieves it.

    With `depth`, it looks that many plies ahead and scores unfinished positions with
    `evaluate`, which defaults to the game's own.
    """
    root = game.initial if state is None else state
    limit = inf if depth is None else depth
    estimate = evaluation_for(game, evaluate)  # `evaluate`, or else the game's own

    def search(state: State, depth: float) -> tuple[float, Move]:
        if game.is_terminal(state):
            return game.utility(state), None
        if depth == 0:
            return estimate(state), None
        moves = game.actions(state)
        if game.to_move(state) == MAX:
            best, choice = -inf, moves[0]
            for move in moves:
                child = game.result(state, move)
                value, _ = search(child, depth - 1)
                if value > best:
                    best, choice = value, move
        else:
            best, choice = +inf, moves[0]
            for move in moves:
                child = game.result(state, move)
                value, _ = search(child, depth - 1)
                if value < best:
                    best, choice = value, move
        return best, choice

    return Decision(*search(root, limit))


@checks_input(GAME_WITHOUT_CHANCE)
def alphabeta(
    game: Game,
    state: State = None,
    *,
    depth: int | None = None,
    evaluate: Evaluation | None = None,
    prune_on_equal: bool = True,
) -> Decision:
    """Return minimax's value and move, found without reading what cannot change them.

    On the path from the root, MAX is already sure of `alpha` and MIN of `beta`. A node is
    cut once alpha >= beta, or with `prune_on_equal=False` only once alpha > beta.
    """
    root = game.initial if state is None else state
    limit = inf if depth is None else depth
    estimate = evaluation_for(game, evaluate)  # `evaluate`, or else the game's own

    def search(state: State, depth: float, alpha: float, beta: float) -> tuple[float, Move]:
        if game.is_terminal(state):
            return game.utility(state), None
        if depth == 0:
            return estimate(state), None
        moves = game.actions(state)
        if game.to_move(state) == MAX:
            best, choice = -inf, moves[0]
            for move in moves:
                child = game.result(state, move)
                value, _ = search(child, depth - 1, alpha, beta)
                if value > best:
                    best, choice = value, move
                    alpha = max(alpha, best)
                if alpha > beta or (alpha == beta and prune_on_equal):
                    break  # MIN has no need to let play come here
        else:
            best, choice = +inf, moves[0]
            for move in moves:
                child = game.result(state, move)
                value, _ = search(child, depth - 1, alpha, beta)
                if value < best:
                    best, choice = value, move
                    beta = min(beta, best)
                if alpha > beta or (alpha == beta and prune_on_equal):
                    break  # MAX has no need to let play come here
        return best, choice

    return Decision(*search(root, limit, -inf, +inf))


@checks_input(ANY_GAME)
def expectiminimax(
    game: GameOfChance,
    state: State = None,
    *,
    depth: int | None = None,
    evaluate: Evaluation | None = None,
) -> Decision:
    """Return the value and best move, where a chance node is worth the average of its outcomes.

    A chance level uses up a ply of `depth`. At a chance root the move is None.
    """
    root = game.initial if state is None else state
    limit = inf if depth is None else depth
    estimate = evaluation_for(game, evaluate)  # `evaluate`, or else the game's own

    def search(state: State, depth: float) -> tuple[float, Move]:
        if game.is_terminal(state):
            return game.utility(state), None
        if depth == 0:
            return estimate(state), None
        player, moves = game.to_move(state), game.actions(state)
        values = []
        for move in moves:
            child = game.result(state, move)
            value, _ = search(child, depth - 1)
            values.append(value)
        if player == CHANCE:
            return average(values, [game.probability(state, move) for move in moves]), None
        best = max(values) if player == MAX else min(values)
        return best, moves[values.index(best)]

    return Decision(*search(root, limit))
