"""A path search of any kind, as a tree of nodes and what became of each."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from gametree.checks import has_board
from gametree.paths.protocol import State
from gametree.paths.puzzle import SlidingPuzzle
from gametree.tracing.runs import Run
from gametree.tracing.stories import PictureNode, key_of
from gametree.tracing.value_text import preview
from gametree.tracing.wording import shortened


class Fate(Enum):
    # Of a node that is taken:
    EXPANDED = auto()
    GOAL = auto()
    PASSED_OVER = auto()  # as a repeat, or as beyond a limit
    UNFINISHED = auto()  # the run ends first
    # Of a node that is generated:
    JOINS = auto()
    REPLACES = auto()
    FOUND = auto()  # it is a goal, and is tested at once
    DROPPED = auto()  # its state has been seen before, and it is not seen to join the frontier
    NEW = auto()  # no more is known than that its state has not been seen before
    UNUSED = auto()  # the run ends first


@dataclass(slots=True)
class Taken:
    place: int
    fate: Fate
    at: int
    barren: bool = False  # it has no successors
    bound: float | None = None  # the depth left or the bound on f, in a deepening search
    neighbours: tuple[int, ...] = ()  # what a climber weighs here
    joined: tuple[int, ...] = ()  # seen by now to have joined the frontier, with no word said
    left: tuple[int, ...] = ()  # and to have left it


@dataclass(slots=True)
class Generated:
    place: int  # if it is dropped, its rival's
    fate: Fate
    at: int
    parent: int | None = None
    g: float | None = None
    rival: int | None = None  # the latest earlier node for the same state


Event = Taken | Generated


class SearchTree:
    """A Place for each node. A state that is reached by several routes has several."""

    def __init__(self, run: Run, problem: Any) -> None:
        self.problem = problem
        self.estimates = {
            key_of(t.state): t.answer for t in run.game_calls if t.name == "heuristic"
        }
        self.places: list[PictureNode] = []
        self.latest: dict[Hashable, int] = {}  # by state
        self._children: dict[tuple[int | None, Hashable], int] = {}
        self.add(None, problem.initial)

    def add(self, parent: int | None, state: State, g: float | None = None) -> int:
        key, index = key_of(state), len(self.places)
        place = PictureNode(parent, key, label=label_of(state), g=g, h=self.estimates.get(key))
        place.board = self._board(state) or place.label
        if isinstance(self.problem, SlidingPuzzle):  # its tuples are hard to read
            place.label = f"[{' / '.join(' '.join(r.split()) for r in place.board.splitlines())}]"
        self.places.append(place)
        if parent is not None:
            self.places[parent].children.append(index)
        self.latest[key] = self._children[parent, key] = index
        return index

    def child(self, parent: int | None, state: State, g: float | None = None) -> int:
        """As `add`, but a route that has been taken before keeps its Place."""
        index = self._children.get((parent, key_of(state)))
        if index is None or g is not None and self.places[index].g not in (g, None):
            return self.add(parent, state, g)
        if g is not None:
            self.places[index].g = g
        return index

    def name(self, index: int) -> str:
        return self.places[index].label

    def _board(self, state: State) -> str:
        try:
            return str(self.problem.board(state)) if has_board(self.problem) else ""
        except Exception:  # a faulty function may hand over anything
            return ""


class PathReader:
    """Reads a run as events. They come one at a time, and `tree` grows as they do."""

    def __init__(self, run: Run, problem: Any, order: str = "") -> None:
        self.run, self.tree = run, SearchTree(run, problem)
        self.order = order  # what one of our searches goes by, from its row in algorithms.py

    def events(self) -> Iterator[Event]:
        raise NotImplementedError


def label_of(state: State) -> str:
    return shortened(state if isinstance(state, str) else preview(state), 40)
