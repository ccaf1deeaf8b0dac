"""Draws a tree of calls: in each box the function, its arguments, and what it returned."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from gametree.tracing.stories import Edge, NodeStyle, PictureNode
from gametree.views.pictures.tree_layout import spread
from gametree.views.scene import (
    BLUE,
    EDGE_PAINT,
    FAINT,
    NODE_PAINT,
    Point,
    Scene,
    SvgChanges,
    add,
    box,
    path,
    text_width,
    write,
)

ROW, CELL, GAP, MARGIN, FONT = 14, 15, 8, 12, 12


class CallScene(Scene):
    def __init__(
        self, places: list[PictureNode], marks: Iterable[tuple[int | Edge, NodeStyle]]
    ) -> None:
        super().__init__()
        notes = {key: mark.note for key, mark in marks if mark.note}
        self.sizes = [_size(place, notes.get(index, "")) for index, place in enumerate(places)]
        xs, levels, span = spread(places, [width + GAP for width, _ in self.sizes])
        tallest = dict.fromkeys(levels, 0.0)
        for level, (_, height) in zip(levels, self.sizes, strict=True):
            tallest[level] = max(tallest[level], height)
        tops = [MARGIN + sum(tallest[above] + 26 for above in range(level)) for level in tallest]
        self.tops = [(MARGIN + x, tops[level]) for x, level in zip(xs, levels, strict=True)]
        self.width, self.height = span + 2 * MARGIN, tops[-1] + tallest[len(tops) - 1] + MARGIN
        self.edges = {
            i: self._draw_edge(p.parent, i) for i, p in enumerate(places) if p.parent is not None
        }
        self.boxes = [self._draw_call(index, place) for index, place in enumerate(places)]

    def centre(self, index: int) -> Point:
        x, top = self.tops[index]
        return x, top + self.sizes[index][1] / 2

    def node_changes(self, index: int, mark: NodeStyle) -> SvgChanges:
        shape, contents, note = self.boxes[index]
        shown = {"opacity": "1"}
        return [(shape, NODE_PAINT[mark.status]), (contents, shown), (note, {"text": mark.note})]

    def edge_changes(self, edge: Edge, mark: NodeStyle) -> SvgChanges:
        return [(self.edges[edge[1]], EDGE_PAINT[mark.status])]

    def _draw_edge(self, parent: int, index: int) -> Element:
        x, top = self.tops[parent]
        line = path("M{} {}L{} {}", x, top + self.sizes[parent][1], *self.tops[index])
        return add(self.back, "path", EDGE_PAINT["unseen"], d=line)

    def _draw_call(self, index: int, place: PictureNode) -> tuple[Element, Element, Element]:
        shape = box(self.middle, self.centre(index), self.sizes[index], NODE_PAINT["unseen"], rx=4)
        contents = add(self.middle, "g", opacity="0.3")
        (x, top), (name, *rows) = self.tops[index], place.label.split("\n")
        write(contents, name, x, top + 10, FONT, font_weight="bold")
        top += ROW + 3
        if place.cells:
            _draw_board(contents, place.cells, x - 1.5 * CELL, top + 1)
            top += 3 * CELL + 3
        for number, row in enumerate(rows):
            write(contents, row, x, top + (number + 0.5) * ROW, FONT)
        y = top + (len(rows) + 0.5) * ROW + 1
        return shape, contents, write(self.front, "", x, y, 13, font_weight="bold", fill=BLUE)


def _size(place: PictureNode, note: str) -> Point:
    rows = place.label.split("\n")
    width = max(text_width(note), 3 * CELL, *(text_width(row, FONT) for row in rows))
    return width + 10, (len(rows) + 1) * ROW + 8 + (3 * CELL + 3 if place.cells else 0)


def _draw_board(parent: Element, cells: tuple[str, ...], left: float, top: float) -> None:
    lines = [path("M{} {}h{}", left, top + step * CELL, 3 * CELL) for step in (1, 2)]
    lines += [path("M{} {}v{}", left + step * CELL, top, 3 * CELL) for step in (1, 2)]
    add(parent, "path", d="".join(lines), stroke=FAINT)
    for index, cell in enumerate(cells):
        row, column = divmod(index, 3)
        if cell:
            write(parent, cell, left + (column + 0.5) * CELL, top + (row + 0.5) * CELL, FONT)
