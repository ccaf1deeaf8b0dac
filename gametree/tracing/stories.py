"""A story: the places in a picture, and steps that change how they are marked."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Edge = tuple[int, int]


@dataclass(slots=True)
class PictureNode:
    """A node of a game tree, or of a search for a path. Places are known by their index."""

    parent: int | None
    state: Any = None
    move: str = ""  # written on the edge from the parent
    player: str = ""
    label: str = ""
    board: str = ""
    leaf: str | None = None  # a leaf's value as the question shows it; None for an inner node
    cells: tuple[str, ...] = ()  # a 3 x 3 board among a call's arguments
    children: list[int] = field(default_factory=list)
    g: float | None = None  # only in our own path searches: a student's g is never worked out
    h: float | None = None
    expansion_turns: list[int] = field(default_factory=list)  # among all expansions, from 1


class NodeStyle(NamedTuple):
    """How a place or an edge looks from some step on."""

    status: str  # such as "current", "done" or "cut". Each has its look in pictures/scene.py.
    note: str = ""  # a value, a bound or a cost
    window: tuple[str, str] = ("", "")  # alpha and beta
    due: str = ""  # the second voice, where the note is wrong: "due 3"
    turn: str = ""  # in a search tree, where the node comes in the order of expansion


@dataclass(slots=True)
class Step:
    sentence: str
    line: int  # its moment in the run, which elsewhere is called `at`
    focus: int  # the place to look at
    changes: dict[int | Edge, NodeStyle]  # by the index of a place, or the two of an edge
    counts: str  # the work so far, in words
    frontier: tuple[str, ...] | None = None  # the rows of a path search's side pane
    minor: bool = False  # seen only when stepping by line
    wrong: bool = False  # it is the first wrong step


@dataclass
class Story:
    """What a narrator makes of a run."""

    places: list[PictureNode]
    steps: list[Step]
    frontier_title: str = ""
    legend: str = ""  # a remark beside the heading
    meanings: dict[str, str] = field(default_factory=dict)  # of each status, for the key
    estimates: dict[Any, Any] = field(default_factory=dict)  # what h said, by state


def key_of(value: object) -> Hashable:
    """A faulty function may hand over anything as a state, and a student's may not mind a list."""
    try:
        hash(value)
    except TypeError:
        return repr(value)
    return value
