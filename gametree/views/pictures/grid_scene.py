"""Draws a grid map."""

from collections.abc import Iterable
from itertools import groupby
from xml.etree.ElementTree import Element

from gametree.paths.grid import Grid
from gametree.tracing.digits import Rounding
from gametree.tracing.stories import Edge, NodeStyle, PictureNode
from gametree.views.pictures.overlay import Overlay
from gametree.views.pictures.scene import (
    EDGE_LOOKS,
    FAINT,
    GREEN,
    MUTED,
    NODE_LOOKS,
    Looks,
    Point,
    Scene,
    add,
    box,
    outline,
    path,
    text_width,
    write,
)

MOST_CELLS = 300_000
MARGIN, SMALLEST_FONT = 10, 9


class GridScene(Scene):
    def __init__(
        self,
        grid: Grid,
        places: list[PictureNode],
        marks: Iterable[tuple[int | Edge, NodeStyle]] = (),
    ) -> None:
        self.cell = cell = max(2, min(28, 720 // grid.width, 440 // grid.height))
        width, height = grid.width * cell, grid.height * cell
        super().__init__(width + 2 * MARGIN, height + 2 * MARGIN)
        self.grid, self.places = grid, places
        self.squares: dict[Point, tuple[Element, Element]] = {}
        self.overlay = Overlay()
        self.rounded = Rounding((mark.note for _, mark in marks), places=1, longest=0)
        lines = path("M{0} {0}h{1}v{2}h-{1}z", MARGIN, width, height)
        if cell >= 8:
            lines += "".join(f"M{MARGIN} {MARGIN + y}h{width}" for y in range(cell, height, cell))
            lines += "".join(f"M{MARGIN + x} {MARGIN}v{height}" for x in range(cell, width, cell))
        add(self.back, "path", outline("none", FAINT, 0.6), d=lines)
        add(self.back, "path", d="".join(map(self._walls, range(grid.height))), fill=MUTED)
        for letter, end in ("S", grid.initial), ("G", grid.goal):
            x, y = self._middle(end)
            add(self.front, "circle", NODE_LOOKS["plain"], cx=x, cy=y, r=max(8, cell * 0.4))
            write(self.front, letter, x, y, max(11, cell // 2), font_weight="bold")

    def centre(self, index: int) -> Point:
        match self.places[index].state:
            case (int(x), int(y)):
                return self._middle((x, y))
        return self._middle(self.grid.initial)  # a faulty function may hand over anything

    def place_looks(self, index: int, mark: NodeStyle) -> Looks:
        centre, side = self.centre(index), self.cell * 0.86
        mark = self.overlay.put(centre, index, mark)
        if centre not in self.squares:
            square = box(self.back, centre, (side, side), outline("none", "none", 0))
            self.squares[centre] = square, write(self.middle, "", *centre, 11)
        square, text = self.squares[centre]
        look = dict(NODE_LOOKS[mark.status])
        look["stroke-width"] = path("{}", float(look["stroke-width"]) * self.cell / 36)
        if mark.status in ("done", "unseen", "route"):
            look["stroke"] = "none"
        figure = self.rounded(mark.note.partition("=")[2])
        size = min(11, int((self.cell - 2) / text_width(figure.replace(".", "") or "0", 1)))
        legible = size >= SMALLEST_FONT and self.cell >= 18 and mark.status != "route"
        return [(square, look), (text, {"text": figure if legible else "", "font-size": str(size)})]

    def edge_looks(self, edge: Edge, mark: NodeStyle) -> Looks:
        if mark.status != "chosen":
            return []
        ends = path("M{} {}L{} {}", *self.centre(edge[0]), *self.centre(edge[1]))
        line = add(self.middle, "path", EDGE_LOOKS["chosen"], d=ends, stroke_linecap="round")
        line.attrib.update({"stroke": "none", "stroke-width": str(max(2, self.cell // 7))})
        return [(line, {"stroke": GREEN})]

    def _middle(self, cell: tuple[int, int]) -> Point:
        return MARGIN + (cell[0] + 0.5) * self.cell, MARGIN + (cell[1] + 0.5) * self.cell

    def _walls(self, y: int) -> str:
        runs, left, top = [], MARGIN, MARGIN + y * self.cell
        for is_open, cells in groupby(self.grid.open[y][:-1]):
            length = len(list(cells)) * self.cell
            if not is_open:
                runs.append(f"M{left} {top}h{length}v{self.cell}h-{length}z")
            left += length
        return "".join(runs)
