"""Right game searches in unusual styles: model-written and model-labelled."""

from collections import deque
from functools import cache
from math import inf

import gametree as gt


def sign_of(game, state):
    return 1 if game.to_move(state) == gt.MAX else -1


def with_root_loop(value_of):
    def search(game, state):
        if game.is_terminal(state):
            return game.utility(state), None
        table = {}
        scored = [(value_of(game, game.result(state, a), table), a) for a in game.actions(state)]
        return max(scored, key=lambda pair: sign_of(game, state) * pair[0])

    search.__name__ = value_of.__name__
    return search


@with_root_loop
def zero_windows(game, root, table):
    """MTD(f), with a table of bounds."""

    def bounded(state, alpha, beta):
        low, high = table.get(state, (-inf, inf))
        if low >= beta or low == high:
            return low
        if high <= alpha:
            return high
        if game.is_terminal(state):
            return game.utility(state)
        alpha, beta = max(alpha, low), min(beta, high)
        a, b, sign = alpha, beta, sign_of(game, state)
        best = -sign * inf
        for move in game.actions(state):
            best = sign * max(sign * best, sign * bounded(game.result(state, move), a, b))
            a, b = (max(a, best), b) if sign > 0 else (a, min(b, best))
            if a >= b:
                break
        table[state] = best if best > alpha else low, best if best < beta else high
        return best

    guess, low, high = 0, -inf, inf
    while low < high:
        beta = guess + 1 if guess == low else guess
        guess = bounded(root, beta - 1, beta)
        low, high = (low, guess) if guess < beta else (guess, high)
    return guess


def scout(game, state):
    def pvs(s, alpha, beta, colour):
        if game.is_terminal(s):
            return colour * game.utility(s), None
        choice = None
        for index, move in enumerate(game.actions(s)):
            child = game.result(s, move)
            score = -pvs(child, -alpha - 1 if index else -beta, -alpha, -colour)[0]
            if index and alpha < score < beta:
                score = -pvs(child, -beta, -alpha, -colour)[0]
            if score > alpha:
                alpha, choice = score, move
            if alpha >= beta:
                break
        return alpha, choice

    value, move = pvs(state, -(10**9), 10**9, sign_of(game, state))
    return sign_of(game, state) * value, move


def move_first(game, state):
    def search(s):
        if game.is_terminal(s):
            return None, game.utility(s)
        options = [(a, search(game.result(s, a))[1]) for a in game.actions(s)]
        return max(options, key=lambda option: sign_of(game, s) * option[1])

    return search(state)[::-1]


def passes_one_dict_up(game, state):
    def search(s):
        if game.is_terminal(s):
            return {"move": None, "score": game.utility(s)}
        best = None
        for a in game.actions(s):
            reply = search(game.result(s, a))
            reply["move"] = a
            if best is None or sign_of(game, s) * (reply["score"] - best["score"]) > 0:
                best = reply
        return best

    found = search(state)
    return found["score"], found["move"]


@with_root_loop
def in_thousands(game, root, table):
    def search(s):
        if game.is_terminal(s):
            return 1000 * game.utility(s)
        pick = max if game.to_move(s) == gt.MAX else min
        return pick(search(game.result(s, a)) for a in game.actions(s))

    return search(root) / 1000


def for_whoever_starts(game, state):
    me = sign_of(game, state)

    def search(s, mine):
        if game.is_terminal(s):
            return me * game.utility(s), None
        options = [(search(game.result(s, a), not mine)[0], a) for a in game.actions(s)]
        return (max if mine else min)(options, key=lambda option: option[0])

    value, move = search(state, True)
    return me * value, move


def infinity_for_a_cut(game, state, lo=-inf, hi=inf):
    if game.is_terminal(state):
        return game.utility(state), None
    sign, best = sign_of(game, state), None
    for move in game.actions(state):
        value, _ = infinity_for_a_cut(game, game.result(state, move), lo, hi)
        if best is None or sign * value > sign * best[0]:
            best = value, move
        lo, hi = (max(lo, value), hi) if sign > 0 else (lo, min(hi, value))
        if lo >= hi:
            return sign * inf, move
    return best


def level_by_level(game, state):
    order, waiting, children, decided = [], deque([state]), {}, {}
    while waiting:
        order.append(s := waiting.popleft())
        if not game.is_terminal(s) and s not in children:
            children[s] = [(game.result(s, a), a) for a in game.actions(s)]
            waiting.extend(child for child, _ in children[s])
    for s in reversed(order):
        if s in children:
            options = [(decided[child][0], a) for child, a in children[s]]
            decided[s] = max(options, key=lambda option, s=s: sign_of(game, s) * option[0])
        else:
            decided[s] = game.utility(s), None
    return decided[state]


def memoised(game, state):
    @cache
    def search(s):
        if game.is_terminal(s):
            return game.utility(s), None
        options = [(search(game.result(s, a))[0], a) for a in game.actions(s)]
        return max(options, key=lambda option: sign_of(game, s) * option[0])

    return search(state)


def guesses_for_itself(game, state, depth=2, alpha=-inf, beta=inf):
    """Depth-limited, with an estimate that never asks the game."""
    if game.is_terminal(state):
        return game.utility(state), None
    if depth == 0:
        return len(repr(state)) % 3 / 4, None
    sign, best = sign_of(game, state), None
    for move in game.actions(state):
        value, _ = guesses_for_itself(game, game.result(state, move), depth - 1, alpha, beta)
        if best is None or sign * value > sign * best[0]:
            best = value, move
        alpha, beta = (max(alpha, value), beta) if sign > 0 else (alpha, min(beta, value))
        if alpha >= beta:
            break
    return best


STYLES = [
    zero_windows,
    scout,
    move_first,
    passes_one_dict_up,
    in_thousands,
    for_whoever_starts,
    infinity_for_a_cut,
    level_by_level,
    memoised,
    guesses_for_itself,
]
