"""A drill's answer sheet: the drawing, where its controls go, and what their entries mean.

The browser knows nodes and states only by index.
"""

from itertools import islice
from typing import Any

from gametree.errors import GametreeError
from gametree.games.tree import Tree, preorder
from gametree.paths.graph import Graph
from gametree.paths.protocol import State
from gametree.tracing.games.positions import GameTree
from gametree.tracing.stories import NodeStyle
from gametree.tracing.value_text import number
from gametree.tracing.wording import listed
from gametree.tutor.by_hand.marking import Slip
from gametree.tutor.by_hand.tree_answers import TreeForm
from gametree.views.pictures.drawing import MOST_BARE_NODES
from gametree.views.pictures.map_scenes import MOST_ROADS, MOST_STATES, GraphScene, fits
from gametree.views.pictures.node_painters import TRIANGLE
from gametree.views.pictures.picture import svg_text
from gametree.views.pictures.tree_scene import TreeScene
from gametree.views.scene import text_width


class TreeSheet:
    def __init__(self, tree: Tree, form: TreeForm) -> None:
        if next(islice(preorder(tree.initial), MOST_BARE_NODES, None), None):
            raise GametreeError(
                f"This tree is too big to draw. Use one of at most {MOST_BARE_NODES} nodes."
            )
        self.pruning, self.parts = bool(form.pruned_part), (form.pruned_part, form.move_part)
        bound = ", or a bound such as <=2" if self.pruning else ""
        self.form = f"Type a number, such as 4 or -2.5{bound}."
        unfolded = GameTree(tree, tree.initial)
        unfolded.add_unseen(MOST_BARE_NODES)
        self.places, self.names = unfolded.places, form.names
        self.nodes = [form.twins[place.state] for place in self.places]
        # The scene leaves room for a note on both sides of a node, and its box takes both shares.
        room = "00"
        marks = [(index, NodeStyle("plain", room)) for index in range(len(self.nodes))]
        self.scene = TreeScene(self.places, marks)
        self.scene.width += text_width(room, 15)
        self.view = {
            "nodes": [self._node(index) for index in range(len(self.nodes))],
            "box": [TRIANGLE[0] / 2 + 1, 2 * text_width(room, 15) + 5],  # its offset and width
            "pruning": self.pruning,
            "mover": tree.initial.player if form.move_part else "",
            "svg": svg_text(self.scene, f"The tree {tree}"),
        }

    def _node(self, index: int) -> dict[str, Any]:
        """Also makes the node plain, and tags its parts so that the browser can fade them."""
        place, node, scene = self.places[index], self.nodes[index], self.scene
        scene.apply({index: NodeStyle("plain")})
        for part in scene.shapes[index]:
            part.set("data-node", str(index))
        if place.parent is not None:
            scene.apply({(place.parent, index): NodeStyle("plain")})
            scene.edges[index].set("data-edge", str(index))
        name = self.names[node]
        leaf = f"leaf {place.leaf} ({name})" if isinstance(name, str) else f"leaf {place.leaf}"
        return {
            "name": name if node.children else leaf,
            "player": place.player,
            "children": place.children,
            "centre": scene.centre(index),
        }

    def answer(self, entries: dict[str, Any]) -> dict[str, Any]:
        names = [self.names[node] for node in self.nodes]
        answer = {names[index]: text for index, text in entries["values"]}
        pruned, move = self.parts
        if pruned:
            answer[pruned] = [names[index] for index in entries["cuts"]]
        if entries["move"] is not None:
            answer[move] = names[entries["move"]]
        return answer

    def place(self, slip: Slip) -> str:
        return "move" if slip.part == "move" else f"{slip.part} {self.nodes.index(slip.place)}"


class GraphSheet:
    form = "Type the cost as a number, such as 12."

    def __init__(self, graph: Graph) -> None:
        if not fits(graph):
            raise GametreeError(
                f"This graph is too big to draw. Use one of at most {MOST_STATES} states and "
                f"{MOST_ROADS} edges."
            )
        self.graph, self.states = graph, list(graph.successors)
        self.scene = GraphScene(graph, graph.estimates or {}, [])
        self.view = {
            "states": [self._state(state) for state in self.states],
            "svg": svg_text(self.scene, "The graph. Each state's button describes its edges."),
        }

    def _state(self, state: State) -> dict[str, Any]:
        centre, size = self.scene.boxes[state]
        edges = [f"{to} for {number(cost)}" for to, cost in self.graph.successors[state].items()]
        estimate = f"h = {number(self.graph.heuristic(state))}. " if self.graph.estimates else ""
        return {
            "name": str(state),
            "about": f"{estimate}Leads to {listed(edges or ['nothing'])}.",
            "centre": [a + b for a, b in zip(centre, self.scene.shift, strict=True)],
            "size": size,
        }

    def answer(self, entries: dict[str, Any]) -> dict[str, Any]:
        lists = {part: [self.states[i] for i in entries[part]] for part in ("order", "route")}
        return lists | {"cost": entries["cost"]}

    def place(self, slip: Slip) -> str:
        return f"order {slip.place}" if slip.part == "order" else slip.part
