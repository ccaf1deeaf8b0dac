"""The game tree that a search walked, grown from the moves that it listed and made."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from gametree.games.protocol import CHANCE, Move, State
from gametree.games.tree import Tree
from gametree.tracing.stories import PictureNode, key_of
from gametree.tracing.value_text import board_text, number, odds
from gametree.tracing.wording import shortened

UNKNOWN = object()


@dataclass(eq=False)
class Position:
    """A node of the tree. Two lines of play that reach one state are two positions."""

    index: int
    parent: "Position | None"
    place: PictureNode
    move: Move = None
    state: State = UNKNOWN
    chance: float = 0
    rank: int = 0  # among its siblings
    children: list["Position"] = field(default_factory=list)
    by_move: dict[Hashable, list["Position"]] = field(default_factory=dict)
    by_state: dict[Hashable, list["Position"]] = field(default_factory=dict)  # those generated
    generated: bool = False
    visited: bool = False  # the search has asked about it, or made a call for it
    expanded: bool = False

    def upward(self) -> Iterator["Position"]:
        position: Position | None = self
        while position:
            yield position
            position = position.parent


class GameTree:
    def __init__(self, game: Any, root: State) -> None:
        self.game = game
        self.places: list[PictureNode] = []
        self.root = self._add(None, None, root)
        self.root.generated = True

    def add_unseen(self, most: int) -> None:
        """Add the parts of an explicit tree that no search saw, level by level while they fit."""
        level = [self.root] if isinstance(self.game, Tree) else []
        while level:
            unseen = [position for position in level if not position.children]
            if len(self.places) + sum(len(p.state.children) for p in unseen) > most:
                return
            for position in unseen:
                self.add_children(position)
            level = [child for position in level for child in position.children]

    def add_children(self, position: Position) -> None:
        # A faulty game may raise here. The run then ends with that same error, which is shown.
        if not position.children:
            with suppress(Exception):
                for move in self.game.actions(position.state):
                    self._add(position, move)

    def note_result(self, position: Position, move: Move, state: State) -> Position:
        self.add_children(position)
        matches = position.by_move.get(key_of(move)) or [self._add(position, move, state)]
        child = min(matches, key=lambda match: match.generated)  # a die may list a face twice
        if not child.generated:
            position.by_state.setdefault(key_of(state), []).append(child)
        child.state, child.generated = state, True
        return child

    def _add(self, parent: Position | None, move: Move, state: State = UNKNOWN) -> Position:
        place = PictureNode(parent.index if parent else None)
        position = Position(len(self.places), parent, place, move, state)
        self.places.append(place)
        if parent:
            position.rank = len(parent.children)
            parent.children.append(position)
            parent.by_move.setdefault(key_of(move), []).append(position)
            drawn = parent.place.children
            drawn.insert(0 if _is_backwards(self.game) else len(drawn), position.index)
        with suppress(Exception):
            self._describe(position)
        return position

    def _describe(self, position: Position) -> None:
        game, parent, place = self.game, position.parent, position.place
        if parent:
            place.move = "" if _is_index(game, position) else shortened(str(position.move), 14)
            if parent.place.player == CHANCE:
                position.chance = game.probability(parent.state, position.move)
                chance = odds(position.chance)
                place.move = f"{place.move} ({chance})" if place.move else chance
            if position.state is UNKNOWN:
                position.state = game.result(parent.state, position.move)
        state = place.state = position.state
        if isinstance(game, Tree):
            place.label = state.label
        else:
            place.board = board_text(game, state)
        if game.is_terminal(state):
            place.leaf = number(state.value) if isinstance(game, Tree) else ""
        else:
            place.player = game.to_move(state)


def _is_index(game: Any, position: Position) -> bool:
    """A tree's picture shows such a move by where the child is."""
    if _is_backwards(game) and position.parent:
        return bool(position.move == len(position.parent.state.children) - 1 - position.rank)
    return isinstance(game, Tree) and position.move == position.rank


def _is_backwards(game: Any) -> bool:
    return isinstance(game, Tree) and game.right_to_left
