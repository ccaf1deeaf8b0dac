"""The picture of a game tree, unfolded as far as it is needed."""

from contextlib import suppress
from typing import Any

from gametree.games.protocol import CHANCE, Move, State
from gametree.games.tree import Tree
from gametree.tracing.stories import PictureNode
from gametree.tracing.value_text import board_text, number, odds
from gametree.tracing.wording import shortened


class GameTree:
    """Nodes are known by their index. Two lines of play that reach one state are two nodes."""

    def __init__(self, game: Any, root: State) -> None:
        self.game = game
        self.nodes = [PictureNode(None, root)]
        self.moves: list[Move] = [None]  # that leads to each node
        self.chances: dict[int, float] = {}  # of each child of a chance node
        with suppress(Exception):
            self._describe(self.nodes[0])

    def children(self, index: int) -> list[int]:
        """Return the node's children in the order of its moves, adding them if they are new."""
        node = self.nodes[index]
        if not node.children:
            # A faulty game may raise here. The run then ends with that same error, which is shown.
            with suppress(Exception):
                for move in self.game.actions(node.state):
                    self.add(index, move)
        return sorted(node.children)

    def add_unseen(self, most: int) -> None:
        """Add the parts of an explicit tree that no search saw, level by level while they fit."""
        level = [0] if isinstance(self.game, Tree) else []
        while level:
            unseen = [self.nodes[index] for index in level if not self.nodes[index].children]
            if len(self.nodes) + sum(len(node.state.children) for node in unseen) > most:
                return
            level = [child for index in level for child in self.children(index)]

    def add(self, parent: int, move: Move) -> int:
        """Add the node to which this move leads, and return its index."""
        game, above, index = self.game, self.nodes[parent], len(self.nodes)
        node, position = PictureNode(parent), len(above.children)
        self.nodes.append(node)
        self.moves.append(move)
        backwards = isinstance(game, Tree) and game.right_to_left
        above.children.insert(0 if backwards else position, index)
        with suppress(Exception):
            position = len(above.state.children) - 1 - position if backwards else position
            if not (isinstance(game, Tree) and move == position):  # else its position shows it
                node.move = shortened(str(move), 14)
            if above.player == CHANCE:
                chance = self.chances[index] = game.probability(above.state, move)
                node.move = f"{node.move} ({odds(chance)})" if node.move else odds(chance)
            node.state = game.result(above.state, move)
            self._describe(node)
        return index

    def _describe(self, node: PictureNode) -> None:
        game, state = self.game, node.state
        if isinstance(game, Tree):
            node.label = state.label
        else:
            node.board = board_text(game, state)
        if game.is_terminal(state):
            node.leaf = number(state.value) if isinstance(game, Tree) else ""
        else:
            node.player = game.to_move(state)
