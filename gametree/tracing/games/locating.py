"""Finds the position in the tree that each question, and each searching call, is about."""

from collections.abc import Hashable, Iterator
from heapq import merge
from typing import Any, NamedTuple

from gametree.games.protocol import State
from gametree.tracing.games.positions import GameTree, Position
from gametree.tracing.games.searchers import SEARCH_QUESTIONS, same, searching_calls
from gametree.tracing.runs import Call, GameCall, Run
from gametree.tracing.stories import key_of


class Sighting(NamedTuple):
    """The search at a position: a touch, or with the name "call", the start of a call."""

    name: str
    position: Position
    at: int  # the index of the Line
    touch_count: int  # how many touches there have been
    detail: Any  # the touch's answer, or the Call


class Locator:
    """Equal states can sit at many nodes, so it looks where a depth-first search would be."""

    def __init__(self, game: Any, root: State) -> None:
        self.tree = GameTree(game, root)
        self.current = self.tree.root
        self.open_calls: list[tuple[Call, Position]] = []
        self.latest: dict[Hashable, Position] = {key_of(root): self.tree.root}
        self.remade: Position | None = None  # generated again, to be searched again
        self.moves_made_lazily = False  # each only when the search comes to it
        self.guessed = False  # play came back to a state, and no call said which visit was meant

    def sightings(self, run: Run, last_pass_start: int) -> Iterator[Sighting]:
        """From the touch with that index on."""
        since = run.game_calls[last_pass_start].at if last_pass_start else 0
        calls = [  # dressed as touches, so that the two merge into one stream
            GameCall("call", (state,), call, call.start)
            for call, state in searching_calls(run).items()
            if call.start > since or call.end is None or call.end >= since
        ]
        calls.sort(key=lambda touch: touch.at)
        touch_count = last_pass_start
        for touch in merge(calls, run.game_calls[last_pass_start:], key=lambda touch: touch.at):
            touch_count += touch.name != "call"
            if touch.name in ("call", "result", *SEARCH_QUESTIONS) and (
                position := self._follow(touch)
            ):
                yield Sighting(touch.name, position, touch.at, touch_count, touch.answer)

    def _follow(self, touch: GameCall) -> Position | None:
        while self.open_calls and has_ended(self.open_calls[-1][0], touch.at):
            left = self.open_calls.pop()[1]
            self.current = self.open_calls[-1][1] if self.open_calls else left.parent or left
        position = self._find(touch)
        if position is None:
            return None
        self.current, self.remade, position.visited = position, None, True
        if touch.name == "call":
            self.open_calls.append((touch.answer, position))
        elif touch.name == "actions":
            position.expanded = True
            self.tree.add_children(position)
        elif touch.name == "result":
            child = self.tree.note_result(position, touch.arguments[1], touch.answer)
            self.latest[key_of(child.state)] = child
            self.remade = child if child.visited else None
            self.moves_made_lazily |= child.rank > 0 and position.children[child.rank - 1].visited
        return position

    def _find(self, touch: GameCall) -> Position | None:
        """Likeliest first: the open call's position, a child just made again, one on the way up to
        the root or a child of that, and last wherever the state was most recently made."""
        state, key = touch.state, key_of(touch.state)
        if touch.name != "call" and self.open_calls and same(self.open_calls[-1][1].state, state):
            return self.open_calls[-1][1]
        if self.remade and same(self.remade.state, state):
            return self.remade
        for position in self.current.upward():
            twins = position.by_state.get(key, [])
            if fresh := next((child for child in twins if not child.visited), None):
                return fresh
            if same(position.state, state) and not self._is_done_with(position, touch):
                return position
            if twins and touch.name == "call":
                return twins[-1]
        return self.latest.get(key)

    def _is_done_with(self, position: Position, touch: GameCall) -> bool:
        """Where play can repeat, a move from this state may belong to a position further up."""
        if touch.name != "result" or position.parent is None:
            return False
        if not any(same(above.state, position.state) for above in position.parent.upward()):
            return False
        self.guessed = True
        return all(c.generated for c in position.by_move.get(key_of(touch.arguments[1]), []))


def has_ended(call: Call, at: int) -> bool:
    return call.end is not None and call.end < at


def start_of_last_pass(run: Run, game: Any, root: State) -> int:
    """If the search deepens, the index of the touch that begins its last pass. Otherwise 0."""
    if not run.states("evaluate"):
        return 0
    deepens, latest, estimated = False, 0, dict[Position, int]()
    for name, position, _, touch_count, _ in Locator(game, root).sightings(run, 0):
        if name == "actions" and position.parent is None:
            latest = touch_count - 1
        elif name == "evaluate" and position.parent:
            estimated[position] = touch_count - 1
        elif name == "actions" and estimated.pop(position, latest) < latest:
            deepens = True  # this pass goes on from where an earlier one stopped
    return latest if deepens else 0


def ordering_estimates(sightings: list[Sighting]) -> set[int]:
    """The indexes of the estimates that only ordered the moves, or made a first guess."""
    found, first = set[int](), dict[Position, int]()
    branching = {s.position.parent for s in sightings if s.name == "actions"}
    uses_utility = any(sighting.name == "utility" for sighting in sightings)
    for index, (name, position, *_) in enumerate(sightings):
        if name == "actions":
            first = {}
        elif name in ("utility", "evaluate") and position in first and position.parent:
            if len(first) >= len(position.parent.children):  # one for each, and then it tries them
                found |= set(first.values())
            first = {}
        elif name == "evaluate":
            first[position] = index
        final = position.place.leaf is not None and not uses_utility  # it scores those so too
        called = index > 0 and sightings[index - 1][:2] == ("call", position)
        answers = final or called and not position.expanded
        if name == "evaluate" and not answers and position.parent in branching:
            found.add(index)
    return found
