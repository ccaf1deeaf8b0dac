"""Draws the tree of a Monte Carlo search as it grows, with each node's figures beneath it."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from gametree.games.protocol import MAX, MIN
from gametree.tracing.digits import Rounding
from gametree.tracing.stories import Edge, NodeStyle, PictureNode
from gametree.views.pictures.tree_layout import spread
from gametree.views.pictures.tree_scene import draw_player, label_levels
from gametree.views.scene import (
    BLUE,
    EDGE_PAINT,
    MUTED,
    NODE_PAINT,
    PAPER,
    Point,
    Scene,
    SvgChanges,
    add,
    box,
    path,
    text_width,
    write,
)

WIDTH, HEIGHT, ROW, FONT = 30, 25, 13, 12
PITCH, GAP, MARGIN = 98, 8, 12
SHOWN = {"opacity": "1"}


class MonteCarloScene(Scene):
    """A node is invisible until it is first marked, since the search has yet to make it."""

    def __init__(
        self, places: list[PictureNode], marks: Iterable[tuple[int | Edge, NodeStyle]]
    ) -> None:
        super().__init__()
        self.places = places
        texts = [{place.leaf or "", place.move, self._caption(place)} for place in places]
        for key, mark in marks:
            if isinstance(key, int):
                texts[key].update(mark.note.split("\n"))
        self.rounded = Rounding(text for own in texts for text in own)
        widths = [max(WIDTH, *(text_width(self.rounded(t), FONT) for t in own)) for own in texts]
        xs, levels, span = spread(places, [width + GAP for width in widths])
        indent = MARGIN + label_levels(self.back, places, levels, _y(0), PITCH)
        self.centres = [(indent + x, _y(level)) for x, level in zip(xs, levels, strict=True)]
        self.width = indent + span + MARGIN
        self.height = _y(max(levels)) + HEIGHT / 2 + 3 * ROW + MARGIN
        self.edges = {
            i: self._draw_edge(p.parent, i) for i, p in enumerate(places) if p.parent is not None
        }
        self.nodes = [self._draw_node(index) for index in range(len(places))]

    def centre(self, index: int) -> Point:
        return self.centres[index]

    def node_changes(self, index: int, mark: NodeStyle) -> SvgChanges:
        group, shape, rows = self.nodes[index]
        texts = [{"text": self.rounded(text)} for text in mark.note.split("\n")]
        return [(group, SHOWN), (shape, NODE_PAINT[mark.status]), *zip(rows, texts, strict=True)]

    def edge_changes(self, edge: Edge, mark: NodeStyle) -> SvgChanges:
        return [(self.edges[edge[1]], EDGE_PAINT[mark.status] | SHOWN)]

    def _caption(self, place: PictureNode) -> str:
        """What is written above a node: its move, and a name that would not fit inside it."""
        named_inside = len(place.label) <= 2 and place.leaf is None
        return place.move if named_inside else f"{place.label} {place.move}".strip()

    def _draw_edge(self, parent: int, index: int) -> Element:
        (x0, y0), (x1, y1) = self.centres[parent], self.centres[index]
        rows = 2 if self.places[parent].parent is not None else 1
        top = y1 - HEIGHT / 2 - (ROW if self._caption(self.places[index]) else 0)
        line = path("M{} {}L{} {}", x0, y0 + HEIGHT / 2 + rows * ROW + 5, x1, top - 2)
        return add(self.back, "path", EDGE_PAINT["plain"], d=line, opacity=0)

    def _draw_node(self, index: int) -> tuple[Element, Element, list[Element]]:
        place, (x, y), look = self.places[index], self.centres[index], NODE_PAINT["plain"]
        group = add(self.middle, "g", opacity=0 if index else 1)
        if place.player:
            shape = draw_player(group, place.player, (x, y), (WIDTH, HEIGHT), look)
            if 0 < len(place.label) <= 2:
                write(group, place.label, x, y + {MAX: 4, MIN: -4}.get(place.player, 0), 10)
        else:
            value = self.rounded(place.leaf or "")
            shape = box(group, (x, y), (max(22, text_width(value) + 6), HEIGHT), look, rx=3)
            write(group, value, x, y)
        if caption := self._caption(place):
            box(group, (x, y - HEIGHT / 2 - 8), (text_width(caption, FONT), ROW), {"fill": PAPER})
            write(group, caption, x, y - HEIGHT / 2 - 8, FONT, fill=MUTED)
        styles = [{"font_weight": "bold"}, {"fill": BLUE}, {"font_weight": "bold"}]
        ys = [y + HEIGHT / 2 + 9 + row * ROW for row in range(3)]
        rows = [write(group, "", x, at, FONT, **s) for at, s in zip(ys, styles, strict=True)]
        return group, shape, rows


def _y(level: int) -> float:
    return MARGIN + ROW + HEIGHT / 2 + level * PITCH
