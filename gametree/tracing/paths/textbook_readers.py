"""Reads a run of one of our searches. Nodes and frontiers are found by type, never by name."""

from collections import Counter, deque
from collections.abc import Iterator
from typing import Any

from gametree.errors import is_number
from gametree.paths.frontiers import PriorityQueue, Queue
from gametree.paths.nodes import Node
from gametree.tracing.paths.events import Event, Fate, Generated, PathReader, Taken
from gametree.tracing.runs import Call, GameCall, Run


class FrontierReader(PathReader):
    """For the searches that keep a frontier. A round runs from one `pop` to the next."""

    def __init__(self, run: Run, problem: Any, order: str) -> None:
        super().__init__(run, problem, order)
        self.indexes: dict[Node, int] = {}

    def events(self) -> Iterator[Event]:
        opening, *rounds = _split(self.run.game_calls, "pop")
        for add in _named(opening, "add"):
            self.indexes[add.state] = self.tree.child(None, add.state.state, 0)
            yield Generated(0, Fate.JOINS, add.at)
        for pop, *game_calls in rounds:
            yield self._taken(pop, game_calls)
            yield from self._successors(pop.answer, game_calls)

    def front(self, at: int) -> tuple[list[tuple[int, float | None]], int]:
        """The first few places on the frontier with their priorities, and how many there are."""
        for variable in self.run.lines[at].variables:
            if isinstance(variable.value, Queue | PriorityQueue):
                items = [part.value for part in variable.parts[:16]]
                return [(self.indexes[n], f) for n, f in items], variable.size or 0
        return [], 0

    def _taken(self, pop: GameCall, game_calls: list[GameCall]) -> Taken:
        fate = _fate(game_calls)
        if fate is Fate.PASSED_OVER and self.run.error and pop is self.run.game_calls[-1]:
            fate = Fate.UNFINISHED
        barren = any(not touch.answer for touch in _named(game_calls, "actions"))
        return Taken(self.indexes[pop.answer], fate, pop.at, barren)

    def _successors(self, node: Node, game_calls: list[GameCall]) -> Iterator[Generated]:
        parent, results = self.indexes[node], _named(game_calls, "result")
        adds: dict[tuple[object, float], deque[GameCall]] = {}
        for add in _named(game_calls, "add"):
            adds.setdefault((add.state.state, add.state.g), deque()).append(add)
        goals = {touch.state: touch for touch in _named(game_calls, "is_goal") if touch.answer}
        on_line = Counter(result.at for result in results)
        settled = []  # each successor, with the line and the touch that settle its fate
        for result, cost in zip(results, _named(game_calls, "action_cost"), strict=False):
            state, g = result.answer, node.g + cost.answer
            touch = adds[state, g].popleft() if adds.get((state, g)) else goals.pop(state, None)
            at = result.at if on_line[result.at] > 1 else self._end_of_turn(result.at)
            settled.append((touch.at if touch else at, state, g, touch))
        for at, state, g, touch in sorted(settled, key=lambda entry: entry[0]):
            rival = self.tree.latest.get(state)
            fate = self._arrival(touch, rival)
            if fate is Fate.DROPPED and rival is not None:
                yield Generated(rival, fate, at, parent, g, rival)
                continue
            index = self.tree.add(parent, state, g)
            if touch and touch.name == "add":
                self.indexes[touch.state] = index
            yield Generated(index, fate, at, parent, g, rival)

    def _arrival(self, touch: GameCall | None, rival: int | None) -> Fate:
        if touch is None or touch.answer is False:
            return Fate.UNUSED if rival is None else Fate.DROPPED
        if touch.name == "is_goal":
            return Fate.FOUND
        before, after = (self._size(at) for at in (touch.at - 1, touch.at))
        return Fate.REPLACES if rival is not None and before == after else Fate.JOINS

    def _size(self, at: int) -> int | None:
        variables = self.run.lines[at].variables
        return next((v.size for v in variables if isinstance(v.value, Queue | PriorityQueue)), None)

    def _end_of_turn(self, at: int) -> int:
        """The last line before the loop comes round again."""
        lines, call = self.run.lines, self.run.lines[at].call
        while at < self.run.last_line and lines[at + 1].call is call:
            if lines[at + 1].number <= lines[at].number:
                break
            at += 1
        return at


class DeepeningReader(PathReader):
    """For the recursive searches, in which each call takes one node."""

    def events(self) -> Iterator[Event]:
        asked: dict[Call | None, list[GameCall]] = {}
        for touch in self.run.game_calls:
            asked.setdefault(self.run.lines[touch.at].call, []).append(touch)
        indexes: dict[Node | None, int] = {}
        for call, node in calls_on_nodes(self.run):
            index = indexes[node] = self.tree.child(indexes.get(node.parent), node.state, node.g)
            game_calls = asked.get(call, [])
            fate = _fate(game_calls)
            if fate is Fate.PASSED_OVER and not call.returns:
                fate = Fate.UNFINISHED
            at = next((t.at for t in _named(game_calls, "actions")), call.end or self.run.last_line)
            yield Taken(index, fate, at, bound=next(filter(is_number, call.arguments.values())))


class ClimbingReader(PathReader):
    """For hill climbing, which weighs the neighbours of each node that it takes."""

    def events(self) -> Iterator[Event]:
        here, g = None, {self.tree.places[0].state: 0.0}
        for expansion, *game_calls in _split(self.run.game_calls, "actions")[1:]:
            here = self.tree.child(here, expansion.state, g[expansion.state])
            so_far, g = g[expansion.state], {}
            for cost in _named(game_calls, "action_cost"):
                g.setdefault(cost.arguments[-1], so_far + cost.answer)
            neighbours = tuple(self.tree.child(here, state, g[state]) for state in g)
            at = max((touch.at for touch in _named(game_calls, "heuristic")), default=expansion.at)
            yield Taken(here, Fate.EXPANDED, at, neighbours=neighbours)


def calls_on_nodes(run: Run) -> list[tuple[Call, Node]]:
    """The calls of a recursive search: those that are handed a node."""
    return [(c, a) for c in run.calls for a in c.arguments.values() if isinstance(a, Node)]


def _fate(game_calls: list[GameCall]) -> Fate:
    if _named(game_calls, "actions"):
        return Fate.EXPANDED
    return Fate.GOAL if any(t.answer for t in _named(game_calls, "is_goal")) else Fate.PASSED_OVER


def _named(game_calls: list[GameCall], name: str) -> list[GameCall]:
    return [touch for touch in game_calls if touch.name == name]


def _split(game_calls: list[GameCall], name: str) -> list[list[GameCall]]:
    """What comes before the first touch of that name, then each of them with what follows it."""
    parts: list[list[GameCall]] = [[]]
    for touch in game_calls:
        if touch.name == name:
            parts.append([])
        parts[-1].append(touch)
    return parts
