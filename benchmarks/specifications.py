"""What each task of `check` specifies, tested on random games and problems.

This shares no case and no judge with `check`, so that it can give a second opinion.
"""

from collections.abc import Callable
from itertools import pairwise
from math import inf, isclose
from random import Random
from typing import Any

Search = Callable[..., Any]
NAMES: list[Callable[[int], Any]] = [int, lambda n: f"n{n}", lambda n: divmod(n, 3)]
SCALES = [1, 1, 2**-3, 2**-18, 2**10, 2**20]  # powers of two, so that sums are exact


class RandomGame:
    """A state is the moves so far. The game is bushy, or else deep, or else wide."""

    initial = ()

    def __init__(self, random: Random, chance: bool, extra_turns: bool) -> None:
        self.players: dict[Any, str] = {}
        self.moves: dict[Any, list[Any]] = {}
        self.values: dict[Any, float] = {}
        self.odds: dict[Any, float] = {}
        self.read: set[Any] = set()
        name, scale, spread = random.choice(NAMES), random.choice(SCALES), random.choice([2, 50])
        shapes = [(4, [1, 2, 2, 3])] * 6 + [(30, [1] * 12 + [2]), (1, [40]), (2, [9]), (0, [])]
        self.plies, widths = random.choice(shapes)

        def grow(state: tuple[Any, ...], turn: str) -> None:
            player = "CHANCE" if chance and random.random() < 0.3 else turn
            self.players[state], self.values[state] = (
                player,
                random.randint(-spread, spread) * scale,
            )
            ends = len(state) == self.plies or state and random.random() < 0.4 / self.plies
            moves = self.moves[state] = [] if ends else [*map(name, range(random.choice(widths)))]
            random.shuffle(moves)
            weights = [random.randint(int(move == moves[0]), 30) for move in moves]
            for move, weight in zip(moves, weights, strict=True):
                self.odds[state, move] = weight / sum(weights)
                again = player == "CHANCE" or extra_turns and random.random() < 0.3
                grow((*state, move), turn if again else {"MAX": "MIN", "MIN": "MAX"}[turn])

        grow((), random.choice(["MAX", "MIN"]))

    def to_move(self, state: Any) -> str:
        return self.players[state]

    def actions(self, state: Any) -> list[Any]:
        return list(self.moves[state])

    def result(self, state: Any, action: Any) -> Any:
        return (*state, action)

    def is_terminal(self, state: Any) -> bool:
        return not self.moves[state]

    def utility(self, state: Any) -> float:
        assert not self.moves[state]
        return self.evaluate(state)

    def evaluate(self, state: Any) -> float:
        self.read.add(state)
        return self.values[state]

    def probability(self, state: Any, action: Any) -> float:
        return self.odds[state, action]

    def value(self, state: Any, depth: float) -> float:
        if not (depth and self.moves[state]):
            return self.values[state]
        below = {move: self.value((*state, move), depth - 1) for move in self.moves[state]}
        if self.players[state] == "CHANCE":
            return sum(self.odds[state, move] * value for move, value in below.items())
        return (max if self.players[state] == "MAX" else min)(below.values())

    def readable(self, state: Any, depth: float, alpha: float, beta: float) -> set[Any]:
        """What a search that cuts only at alpha > beta may read, if it is fail-hard."""
        read = set()

        def search(state: Any, depth: float, alpha: float, beta: float) -> float:
            if not (depth and self.moves[state]):
                read.add(state)
                return self.values[state]
            mine = self.players[state] == "MAX"
            for move in self.moves[state]:
                value = search((*state, move), depth - 1, alpha, beta)
                if value > beta if mine else value < alpha:
                    return beta if mine else alpha
                alpha, beta = (max(alpha, value), beta) if mine else (alpha, min(beta, value))
            return alpha if mine else beta

        search(state, depth, alpha, beta)
        return read


def plays_rightly(search: Search, task: str, rules: dict[str, Any], random: Random) -> bool:
    game = RandomGame(random, task == "expectiminimax", "extra_turns" in rules)
    depth = random.randint(0, game.plies + 1) if "depth_limited" in rules else inf
    value, move = search(game, (), *([depth] if depth < inf else []))
    values = [value]
    if depth and game.moves[()] and game.players[()] != "CHANCE":
        values.append(game.value((move,), depth - 1))
    if task == "alphabeta" and not game.read <= game.readable((), depth, -inf, inf):
        return False
    return all(isclose(each, game.value((), depth), abs_tol=1e-9) for each in values)


class RandomProblem:
    """A small tangle, or else a long line or a wide star with a few more edges."""

    def __init__(self, random: Random, consistent: bool, ordered: bool) -> None:
        size, shape = random.choice([(5, ""), (8, ""), (8, ""), (30, "line"), (30, "star")])
        states = [*map(random.choice(NAMES if ordered else [*NAMES, complex]), range(size))]
        random.shuffle(states)
        scale, most = random.choice(SCALES), random.choice([2, 9, 25])
        pairs = {"line": [*pairwise(states)], "star": [(states[0], s) for s in states]}
        more = [
            (random.choice(states), random.choice(states)) for _ in range(3 if shape else 2 * size)
        ]
        self.edges: dict[Any, list[tuple[Any, float]]] = {state: [] for state in states}
        more += pairs.get(shape, [])
        for a, b in random.sample(more, len(more)):
            self.edges[a].append((b, random.randint(0, most) * scale))
        self.initial, self.goals = states[0], {states[-1], random.choice(states)}
        self.expanded: list[Any] = []
        self.h = dict.fromkeys(states, 0.0)
        for state in states:
            left = min(self.distances(state).get(goal, 30 * scale) for goal in self.goals)
            self.h[state] = left * random.choice([0, 0.5, 0.875, 1, 1])
        while consistent and (steep := self._steep_edges()):
            self.h.update(steep)

    def _steep_edges(self) -> dict[Any, float]:
        bounds = ((a, cost + self.h[b]) for a in self.edges for b, cost in self.edges[a])
        return {state: bound for state, bound in bounds if bound < self.h[state]}

    def actions(self, state: Any) -> list[int]:
        self.expanded.append(state)
        return list(range(len(self.edges[state])))

    def result(self, state: Any, action: int) -> Any:
        return self.edges[state][action][0]

    def action_cost(self, state: Any, action: int, next_state: Any) -> float:
        assert self.result(state, action) == next_state
        return self.edges[state][action][1]

    def is_goal(self, state: Any) -> bool:
        return state in self.goals

    def heuristic(self, state: Any) -> float:
        return self.h[state]

    def successors(self, state: Any) -> set[Any]:
        return {end for end, _ in self.edges[state]}

    def distances(self, start: Any, in_steps: bool = False) -> dict[Any, float]:
        best, changed = {start: 0.0}, [start]
        for state in changed:
            for end, cost in self.edges[state]:
                if (total := best[state] + (1 if in_steps else cost)) < best.get(end, inf):
                    best[end] = total
                    changed.append(end)
        return best


def routes_rightly(search: Search, task: str, rules: dict[str, Any], random: Random) -> bool:
    problem = RandomProblem(random, task == "astar" and not rules, ordered=task in ("bfs", "dfs"))
    route, best = search(problem), problem.distances(problem.initial, task == "bfs")
    optimal = min(best.get(goal, inf) for goal in problem.goals)
    order = [state for state in dict.fromkeys(problem.expanded) if state not in problem.goals]
    if not _is_in_order(problem, task, order, best, optimal):
        return False
    if route is None:
        return optimal == inf
    costs = [min(c for end, c in problem.edges[a] if end == b) for a, b in pairwise(route)]
    length = {"bfs": len(costs), "ucs": sum(costs), "astar": sum(costs)}.get(task, optimal)
    return route[0] == problem.initial and route[-1] in problem.goals and length == optimal


def _is_in_order(
    problem: RandomProblem, task: str, order: list[Any], best: dict[Any, float], optimal: float
) -> bool:
    if task == "bfs":
        return all(best[a] <= best[b] for a, b in pairwise(order))
    if task == "astar":
        return all(best[state] + problem.h[state] <= optimal for state in order)
    waiting = {problem.initial: -1}  # each state, and the expansion that first generated it
    for turn, state in enumerate(order):
        if task == "greedy" and problem.h[state] > min(problem.h[s] for s in waiting):
            return False
        parents = [t for t in range(turn) if state in problem.successors(order[t])]
        if task == "dfs" and max(parents, default=-1) < max(waiting.values()):
            return False
        fresh = dict.fromkeys(problem.successors(state), turn)
        waiting = {s: t for s, t in (fresh | waiting).items() if s not in order[: turn + 1]}
    return True
