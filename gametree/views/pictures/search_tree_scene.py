"""Draws the search tree of a path search, as the books do. A node appears as it is generated."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from gametree.paths.graph import Graph
from gametree.paths.grid import Grid
from gametree.tracing.digits import Rounding
from gametree.tracing.stories import Edge, NodeStyle, PictureNode, Story
from gametree.tracing.wording import shortened
from gametree.views.boards.positions import board_size, draw_board
from gametree.views.pictures.tree_layout import spread
from gametree.views.scene import (
    EDGE_PAINT,
    INK,
    MUTED,
    NODE_PAINT,
    PAPER,
    Point,
    Scene,
    SvgChanges,
    add,
    box,
    path,
    short,
    text_width,
    write,
)

CELL, ROW, GAP, DROP, MARGIN, BADGE = 12, 14, 9, 30, 14, 15


class SearchTreeScene(Scene):
    def __init__(
        self, story: Story, marks: Iterable[tuple[int | Edge, NodeStyle]], problem: object
    ) -> None:
        super().__init__()
        self.story, self.places, self.problem = story, story.nodes, problem
        self.notes: list[set[str]] = [set() for _ in self.places]
        for key, mark in marks:
            if isinstance(key, int) and mark.note:
                self.notes[key].add(mark.note)
        self.rounded = Rounding(note for notes in self.notes for note in notes)
        self.foot = ROW if any(self.notes) else 0
        self.sizes = list(map(self._size, self.places, self.notes))
        xs, levels, span = spread(self.places, [width + GAP for width, _ in self.sizes])
        tallest = max(height for _, height in self.sizes)
        self.centres = [
            (MARGIN + x, MARGIN + tallest / 2 + level * (tallest + DROP))
            for x, level in zip(xs, levels, strict=True)
        ]
        self.width = span + 2 * MARGIN
        self.height = max(y for _, y in self.centres) + tallest / 2 + MARGIN
        self.edges = {
            i: self._draw_edge(p.parent, i)
            for i, p in enumerate(self.places)
            if p.parent is not None
        }
        self.nodes = [self._draw_node(index) for index in range(len(self.places))]

    def centre(self, index: int) -> Point:
        return self.centres[index]

    def node_changes(self, index: int, mark: NodeStyle) -> SvgChanges:
        node = self.nodes[index]
        shape, contents, note, badge = node
        faded = {"opacity": "0.62" if mark.status == "skipped" else "1"}
        turn = shortened(mark.order, 9)
        width = max(BADGE, text_width(turn, 10) + 6)
        left = self._corner(index)[0]
        return [
            (node, {"opacity": "0" if mark.status == "unseen" else "1"}),
            (shape, NODE_PAINT[mark.status]),
            (contents, faded),
            (note, {"text": self.rounded(mark.note)} | faded),
            (badge, {"opacity": "1" if turn else "0"}),
            (badge[0], {"x": short(left - BADGE / 2), "width": short(width)}),
            (badge[1], {"x": short(left + (width - BADGE) / 2), "text": turn}),
        ]

    def edge_changes(self, edge: Edge, mark: NodeStyle) -> SvgChanges:
        shown = {"opacity": "0" if mark.status == "unseen" else "1"}
        return [(self.edges[edge[1]], EDGE_PAINT[mark.status] | shown)]

    def add_meanings(self, entries: dict[str, str]) -> None:
        super().add_meanings(entries)
        y = self.height + 6
        _draw_badge(self.root, "1", (21, y))
        text = self.story.order_meaning
        write(self.root, text, 36, y, 12, text_anchor="start", fill=MUTED)
        self.width, self.height = max(self.width, 44 + text_width(text, 12)), y + 14

    def _has_board(self, place: PictureNode) -> bool:
        return place.board != place.label and not isinstance(self.problem, Graph | Grid)

    def _size(self, place: PictureNode, notes: set[str]) -> Point:
        width, height = text_width(place.label, 12), 20.0
        if self._has_board(place):
            width, height = board_size(place.board, CELL, self.problem)
        width = max(22, width, *(text_width(self.rounded(note), 11) for note in notes))
        return width + 8, height + 4 + self.foot

    def _corner(self, index: int) -> Point:
        (x, y), (width, height) = self.centres[index], self.sizes[index]
        return x - width / 2 + 2, y - height / 2 - 2

    def _draw_edge(self, parent: int, index: int) -> Element:
        (x0, y0), (x1, y1) = self.centres[parent], self.centres[index]
        ends = x0, y0 + self.sizes[parent][1] / 2, x1, y1 - self.sizes[index][1] / 2
        return add(
            self.back, "path", EDGE_PAINT["unseen"], d=path("M{} {}L{} {}", *ends), opacity=0
        )

    def _draw_node(self, index: int) -> Element:
        place, (x, y), size = self.places[index], self.centres[index], self.sizes[index]
        node = add(self.middle, "g", opacity=0 if index else 1)
        box(node, (x, y), size, NODE_PAINT["unseen"], rx=8)
        contents, middle = add(node, "g"), y - self.foot / 2
        if self._has_board(place):
            draw_board(contents, place.board, (x, middle), CELL, self.problem)
        else:
            write(contents, place.label, x, middle, 12, font_weight="bold")
        write(node, "", x, y + size[1] / 2 - 10, 11)
        _draw_badge(node, "", self._corner(index)).set("opacity", "0")
        return node


def _draw_badge(parent: Element, text: str, centre: Point) -> Element:
    badge = add(parent, "g")
    box(badge, centre, (BADGE, BADGE), {"fill": INK}, rx=7)
    write(badge, text, *centre, 10, fill=PAPER, font_weight="bold")
    return badge
