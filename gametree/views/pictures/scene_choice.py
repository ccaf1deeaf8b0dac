"""Chooses the kind of scene for a trace, or for a game or problem that has not been searched."""

from typing import Any

from gametree.errors import GametreeError, require_members
from gametree.games.tree import Tree
from gametree.paths.graph import Graph
from gametree.paths.grid import Grid
from gametree.tracing.games.positions import GameTree
from gametree.tracing.stand_in import is_game
from gametree.tracing.traces import Trace
from gametree.tracing.value_text import board_text
from gametree.tracing.wording import shortened
from gametree.views.boards.base import FULL_CELL
from gametree.views.boards.positions import board_size, draw_board
from gametree.views.pictures import graph_scene, grid_scene
from gametree.views.pictures.call_scene import CallScene
from gametree.views.pictures.monte_carlo_scene import MonteCarloScene
from gametree.views.pictures.scene import (
    NODE_LOOKS,
    Scene,
    box,
    text_width,
    write,
)
from gametree.views.pictures.search_tree_scene import SearchTreeScene
from gametree.views.pictures.tree_scene import TreeScene

MOST_BARE_NODES = 400


def trace_scene(trace: Trace) -> Scene:
    """The picture before the first step, with room for all that the steps will show."""
    subject, story = trace.subject, trace.story
    marks = [change for step in trace.steps for change in step.changes.items()]
    scene: Scene
    if story.kind == "calls":
        scene = CallScene(story.nodes, marks) if story.nodes else _last_words(trace)
    elif story.kind == "monte_carlo":
        scene = MonteCarloScene(story.nodes, marks)
    elif story.kind == "search_tree":
        scene = SearchTreeScene(story, marks, subject)
    elif isinstance(subject, Graph) and _fits(subject):
        # Show the graph's whole heuristic only if that is the one that the search consulted.
        own = subject.estimates or {}
        consulted = story.estimates and story.estimates.items() <= own.items()
        estimates = own if consulted else story.estimates
        scene = graph_scene.GraphScene(subject, estimates, story.nodes, marks)
    elif isinstance(subject, Grid) and _fits(subject):
        scene = grid_scene.GridScene(subject, story.nodes, marks)
    else:  # any game, and any problem that has no map
        scene = TreeScene(story.nodes, marks, subject)
    if story.meanings:
        used = {mark.status for key, mark in marks if isinstance(key, int)}
        scene.add_meanings(
            {status: meaning for status, meaning in story.meanings.items() if status in used}
        )
    return scene


def bare_scene(subject: Any) -> Scene:
    if isinstance(subject, Tree):
        tree = GameTree(subject, subject.initial)
        tree.add_unseen(MOST_BARE_NODES)
        return TreeScene(tree.places)
    if not _fits(subject):
        raise GametreeError(
            f"{subject!r} is too big to draw. The limits are {graph_scene.MOST_STATES} states and "
            f"{graph_scene.MOST_ROADS} edges for a graph, and {grid_scene.MOST_CELLS:,} cells "
            "for a grid. It can still be searched and counted."
        )
    if isinstance(subject, Graph):
        return graph_scene.GraphScene(subject, subject.estimates or {}, [])
    if isinstance(subject, Grid):
        return grid_scene.GridScene(subject, [])
    kind = "game" if is_game(subject) else "problem"
    require_members(subject, kind, ["initial"], "Give it the starting state as self.initial.")
    text = board_text(subject, subject.initial)
    width, height = board_size(text, FULL_CELL, subject)
    scene = Scene(width + 28, height + 28)
    box(scene.back, scene.centre(0), (width + 8, height + 8), NODE_LOOKS["plain"], rx=4)
    draw_board(scene.middle, text, scene.centre(0), FULL_CELL, subject)
    return scene


def is_on_a_map(trace: Trace) -> bool:
    on_one = isinstance(trace.subject, Graph | Grid) and _fits(trace.subject)
    return on_one and trace.story.kind == "search"


def _last_words(trace: Trace) -> Scene:
    """Code that is stepped line by line has no picture, but its saved cell says how it ended."""
    ending = shortened(trace.steps[-1].sentence)
    scene = Scene(text_width(ending) + 20, 24)
    write(scene.front, ending, 10, 10, text_anchor="start")
    return scene


def _fits(subject: object) -> bool:
    if isinstance(subject, Grid):
        return subject.width * subject.height <= grid_scene.MOST_CELLS
    return graph_scene.fits(subject) if isinstance(subject, Graph) else True
