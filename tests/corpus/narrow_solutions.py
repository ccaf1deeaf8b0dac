"""Code that is right only on kind cases, and odd code that is right on all of them.

Model-written and model-labelled. Each is one of the functions below with a piece replaced.
"""

import heapq
import inspect
import linecache
import math
import sys  # noqa: F401
from collections import deque
from math import inf

import gametree as gt


def minimax(game, state, ply=0):
    if game.is_terminal(state):
        return game.utility(state), None
    mine = game.to_move(state) == gt.MAX
    best, choice = -inf if mine else inf, None
    for move in game.actions(state):
        value = minimax(game, game.result(state, move), ply + 1)[0]
        if value > best if mine else value < best:
            best, choice = value, move
    return best, choice


def alphabeta(game, state, alpha=-inf, beta=inf):
    if game.is_terminal(state):
        return game.utility(state), None
    mine, choice = game.to_move(state) == gt.MAX, None
    for move in game.actions(state):
        value = alphabeta(game, game.result(state, move), alpha, beta)[0]
        if mine and value > alpha:
            alpha, choice = value, move
        if not mine and value < beta:
            beta, choice = value, move
        if alpha >= beta:
            break
    return alpha if mine else beta, choice


def expectiminimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    worth = {a: expectiminimax(game, game.result(state, a))[0] for a in game.actions(state)}
    if game.to_move(state) == gt.CHANCE:
        odds = {a: game.probability(state, a) for a in worth}
        return math.fsum(odds[a] * worth[a] for a in odds), None
    move = (max if game.to_move(state) == gt.MAX else min)(worth, key=worth.get)
    return worth[move], move


def bfs(problem):
    start = problem.initial
    queue, parents = deque([start]), {start: None}
    while queue:
        state = queue.popleft()
        if problem.is_goal(state):
            route = []
            while state is not None:
                route.append(state)
                state = parents[state]
            return route[::-1]
        for action in problem.actions(state):
            child = problem.result(state, action)
            if child not in parents:
                parents[child] = state
                queue.append(child)
    return None


def dfs(problem, route=None):
    route = route or [problem.initial]
    if problem.is_goal(route[-1]):
        return route
    for action in problem.actions(route[-1]):
        child = problem.result(route[-1], action)
        if child not in route and (found := dfs(problem, [*route, child])):
            return found
    return None


def astar(problem):
    heap, best, tickets = [(0, 0, 0, [problem.initial])], {problem.initial: 0}, 0
    while heap:
        *_, g, route = heapq.heappop(heap)
        state = route[-1]
        if problem.is_goal(state):
            return route
        for action in problem.actions(state):
            child = problem.result(state, action)
            cost, h = problem.action_cost(state, action, child), problem.heuristic(child)
            if g + cost < best.get(child, inf):
                best[child], tickets = g + cost, tickets + 1
                heapq.heappush(heap, (g + cost + h, tickets, g + cost, [*route, child]))
    return None


def changed(task, old, new):
    """The function for `task`, with `old` replaced by `new`."""
    name = "astar" if task in ("ucs", "greedy") else task
    priority = {"ucs": "g + cost", "greedy": "h"}.get(task, "g + cost + h")
    source = inspect.getsource(globals()[name]).replace("g + cost + h", priority)
    assert old in source
    source, scope, filename = source.replace(old, new), dict(globals()), f"<{task}: {new}>"
    linecache.cache[filename] = len(source), None, source.splitlines(True), filename
    exec(compile(source, filename, "exec"), scope)
    return scope[name]


COST = "problem.action_cost(state, action, child)"
BETTER = "value > best if mine else value < best"
WRONG = [
    ("minimax", "-inf if", "-10 if"),
    ("minimax", "else inf", "else 999"),
    ("minimax", "-inf if", "-99_999_999 if"),
    ("minimax", "game.utility(state)", "int(game.utility(state))"),
    ("minimax", "game.utility(state)", "round(game.utility(state), 4)"),
    ("minimax", "value > best if", "value > best + 1e-6 if"),
    ("minimax", "value < best:", "value <= best - 1:"),
    ("minimax", "    mine =", "    if ply > 9: return 0, None\n    mine ="),
    ("minimax", "    mine =", "    if ply == 100: return 0, None\n    mine ="),
    ("minimax", "game.actions(state)", "game.actions(state)[:7]"),
    ("minimax", "game.actions(state)", "game.actions(state)[-20:]"),
    ("minimax", BETTER, f"choice in (None, -1) or ({BETTER})"),
    ("minimax", "game.is_terminal(state)", "not state.children"),
    ("minimax", "ply=0):", "ply=0):\n    state = state or game.initial"),
    ("minimax", "value, move\n", "value, move\n        if mine and best >= 100: break\n"),
    ("alphabeta", "alpha=-inf", "alpha=-1000"),
    ("alphabeta", "beta=inf", "beta=10**6"),
    ("alphabeta", "alpha >= beta", "alpha >= beta - 0.001"),
    ("expectiminimax", "for a in odds)", "for a in odds if odds[a] > 0.01)"),
    ("expectiminimax", "game.probability(state, a)", "round(game.probability(state, a), 3)"),
    ("expectiminimax", "odds[a] * worth[a]", "(odds[a] or 1) * worth[a]"),
    ("bfs", "deque([start])", "deque(start)"),
    ("bfs", "route.append(state)", "route += state"),
    ("bfs", "while state is not None", "while state"),
    ("bfs", "if child not in", "if child and child not in"),
    ("bfs", "deque([start])", "deque([start], maxlen=50)"),
    ("bfs", "problem.is_goal(state)", "state == 'G'"),
    ("bfs", "problem.is_goal(state)", "state == max(problem.goals)"),
    ("bfs", "problem.actions(state)", "filter(None, problem.actions(state))"),
    ("dfs", "child not in route", "str(child) not in ' '.join(map(str, route))"),
    ("dfs", "child not in route", "len(route) < 50 and child not in route"),
    ("dfs", "child not in route", "child not in route[-2:]"),
    ("dfs", "[*route, child]", "route + list(child)"),
    ("ucs", "child, inf", "child, 100"),
    ("ucs", "child, inf", "child, 99_999_999"),
    ("ucs", COST, f"int({COST})"),
    ("ucs", COST, f"{COST} or 1"),
    ("ucs", "if g + cost <", "if cost and g + cost <"),
    ("ucs", "g + cost < best", "g + cost <= best"),
    ("ucs", "(g + cost, tickets", "(g + cost + h, tickets"),
    ("ucs", "g + cost < best", "g + cost + 0.001 < best"),
    ("astar", "cost + h", "cost + 1.2 * h"),
    ("astar", "cost + h", "cost + 1.001 * h"),
    ("astar", "cost + h", "cost + 0.99 * h"),
    ("astar", "cost + h", "cost + math.ceil(h)"),
    ("astar", "        state =", "        heap[:] = heapq.nsmallest(30, heap)\n        state ="),
    ("greedy", "(h, tickets", "(h + 0.01 * (g + cost), tickets"),
    ("greedy", "(h, tickets", "(round(h), tickets"),
]
RIGHT = [
    ("minimax", "-inf if mine else inf", "-sys.maxsize if mine else sys.maxsize"),
    ("minimax", "-inf if mine else inf", "-1e9 if mine else 1e9"),
    ("minimax", BETTER, f"choice is None or ({BETTER}) or value == best and move > choice"),
    ("minimax", "choice = value,", "choice = minimax(game, game.result(state, move))[0],"),
    ("minimax", "game.actions(state)", "reversed(game.actions(state))"),
    ("minimax", "game.utility(state)", "game.utility(state) / 7 * 7"),
    ("alphabeta", "game.utility(state)", "float(game.utility(state))"),
    ("expectiminimax", "for a in odds)", "for a in odds if odds[a]) / sum(odds.values())"),
    ("bfs", "problem.actions(state)", "sorted(problem.actions(state), reverse=True)"),
    ("bfs", "route.append(state)", "route += (state,)"),
    ("dfs", "return route\n", "return tuple(route)\n"),
    ("dfs", "problem.actions(route[-1])", "problem.actions(route[-1])[::-1]"),
    ("ucs", "child, inf", "child, 10**9"),
    ("ucs", COST, f"float({COST})"),
    ("ucs", "g + cost < best", "g + cost + 1e-12 < best"),
    ("astar", "cost + h, tickets", "cost + h, (h, -tickets)"),
    ("astar", "(g + cost + h,", "((g + cost) / 2 + h / 2,"),
    ("greedy", "(h, tickets", "((h, g), tickets"),
]
