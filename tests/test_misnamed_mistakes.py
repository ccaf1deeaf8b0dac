"""Feedback describes only what the student did."""

from math import inf

import gametree as gt


def replaces_on_ties_and_drops_alpha(game, state, alpha=-inf, beta=inf):
    if game.is_terminal(state):
        return game.utility(state), None
    maximising = game.to_move(state) == gt.MAX
    best, choice = (-inf if maximising else inf), None
    for move in game.actions(state):
        child, passed = game.result(state, move), alpha if maximising else -inf
        value, _ = replaces_on_ties_and_drops_alpha(game, child, passed, beta)
        if maximising and value >= best:
            best, choice, alpha = value, move, max(alpha, value)
        if not maximising and value < best:
            best, choice, beta = value, move, min(beta, value)
        if alpha >= beta:
            break
    return best, choice


def test_a_move_that_is_last_by_chance_is_not_called_the_last_one_tried():
    report = str(gt.check(replaces_on_ties_and_drops_alpha, "alphabeta"))
    assert "only a bound" in report
    assert "wrong-move" not in report
