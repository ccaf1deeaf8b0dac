"""Draws a tree: MAX an upward triangle, MIN a downward one, chance a circle, or small boards."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any
from xml.etree.ElementTree import Element

from gametree.games.protocol import CHANCE, MAX, MIN
from gametree.tracing.digits import Rounding
from gametree.tracing.stories import Edge, NodeStyle, PictureNode
from gametree.views.boards.positions import board_size, draw_board
from gametree.views.pictures.tree_layout import spread
from gametree.views.scene import (
    BLUE,
    EDGE_PAINT,
    GREEN,
    INK,
    MUTED,
    NODE_PAINT,
    PAPER,
    RED,
    Point,
    Scene,
    SvgAttributes,
    SvgChanges,
    add,
    box,
    path,
    short,
    text_width,
    write,
)

TRIANGLE, LEAF, CELL = (38, 31), (28, 24), 12
GAP, MARGIN = 8, 14


class TreeScene(Scene):
    """`marks` are all those that will ever be shown, so that each has room."""

    def __init__(
        self,
        places: list[PictureNode],
        marks: Sequence[tuple[int | Edge, NodeStyle]] = (),
        subject: object = None,
    ) -> None:
        super().__init__()
        self.places = places
        # A place that shows only its label has no board of the subject's to draw.
        self.subjects = [None if place.board == place.label else subject for place in places]
        said = [text for _, mark in marks for text in (mark.note, mark.expected, *mark.window)]
        self.rounded = Rounding({*said, *(place.leaf or "" for place in places)})
        self.sizes = list(map(self._size, places, self.subjects))
        left, right = [0.0] * len(places), [0.0] * len(places)
        self.first_status, foot = "plain", 0
        for key, mark in marks:
            self.first_status = "unseen"
            if isinstance(key, int) and not self._notes_below(key):
                left[key] = max(left[key], *(self._room(text, 12) for text in mark.window))
                right[key] = max(
                    right[key], self._room(mark.note, 15), self._room(mark.expected, 12)
                )
            elif isinstance(key, int) and mark.expected:
                right[key] = max(
                    right[key], (self._room(mark.expected, 12) - self.sizes[key][0]) / 2
                )
                foot = 16
        widths = [
            max(size[0] + 2 * max(sides), text_width(place.label if not place.board else "", 12))
            for place, size, *sides in zip(places, self.sizes, left, right, strict=True)
        ]
        xs, self.levels, span = spread(places, [width + GAP for width in widths])
        tallest = max(height for _, height in self.sizes)
        self.pitch = tallest + (50 if any(place.move for place in places) else 40)
        top = MARGIN + tallest / 2
        indent = MARGIN + label_levels(self.back, places, self.levels, top, self.pitch)
        self.centres = [
            (indent + x, top + level * self.pitch) for x, level in zip(xs, self.levels, strict=True)
        ]
        self.width = indent + span + MARGIN
        self.height = max(y for _, y in self.centres) + tallest / 2 + MARGIN + 12 + foot
        self.extras: dict[tuple[str, int], Element] = {}
        self.edges = {i: self._draw_edge(i) for i, p in enumerate(places) if p.parent is not None}
        self.shapes = [self._draw_place(index) for index in range(len(places))]

    def centre(self, index: int) -> Point:
        return self.centres[index]

    def node_changes(self, index: int, mark: NodeStyle) -> SvgChanges:
        shape, contents = self.shapes[index]
        (x, y), (width, height) = self.centres[index], self.sizes[index]
        faded = {"opacity": "0.62" if mark.status in ("skipped", "unseen") else "1"}
        looks = [(shape, NODE_PAINT[mark.status]), (contents, faded)]
        place, below = self.places[index], self._notes_below(index)
        note = "" if mark.note == place.leaf else mark.note  # it is written in the leaf already
        drop = 24 if place.leaf and place.label else 11
        spot = (x, y + height / 2 + drop) if below else (x + width / 2 + 3, y)
        style = {"font_weight": "bold", "text_anchor": "middle" if below else "start"}
        looks += self._text("note", index, note, spot, 13 if below else 15, **style)
        spot = spot[0], spot[1] + (-15 if not below else 14 if note else 0)
        looks += self._text("due", index, mark.expected, spot, 12, fill=RED, **style)
        for name, text, rise in zip(("alpha", "beta"), mark.window, (7, -7), strict=True):
            spot = x - width / 2 - 3, y - rise
            looks += self._text(name, index, text, spot, 12, text_anchor="end", fill=BLUE)
        return looks

    def edge_changes(self, edge: Edge, mark: NodeStyle) -> SvgChanges:
        parent, index = edge
        if self.places[index].parent != parent:  # a later route to a state drawn elsewhere
            return []
        looks = [(self.edges[index], EDGE_PAINT[mark.status])]
        struck = mark.status in ("cut", "unjustified")
        if struck or ("strike", index) in self.extras:
            strike = self._extra("strike", index, lambda: self._draw_strike(index))
            looks.append((strike, {"opacity": "1" if struck else "0"}))
        x, y = self._along(index, 0.5)
        doubt = "?" if mark.status == "unjustified" else ""
        looks += self._text("doubt", index, doubt, (x + 14, y), 16, fill=RED, font_weight="bold")
        if mark.status == "chosen" and self.places[parent].player:
            for spot in islice(self._clear_spots(parent, index), 1):
                looks += self._text("chosen", index, "chosen", spot, 12, fill=GREEN)
        return looks + self._token(index, mark)

    def _clear_spots(self, parent: int, index: int) -> Iterator[Point]:
        """Where "chosen" can stand by an edge and touch no other, best first."""
        outward = -1 if self.centres[index][0] < self.centres[parent][0] else 1
        siblings = [child for child in self.places[parent].children if child != index]
        labelled = any(self.places[c].move or len(self.places[c].label) > 2 for c in siblings)
        for share in (0.35, 0.5) if labelled else (0.4, 0.6, 0.78):
            y, reach = self._along(index, share)[1], text_width("chosen", 12) / 2
            for side in outward, -outward:
                left, right = self._sweep(index, y)
                x = right + reach + 4 if side > 0 else left - reach - 4
                sweeps = (self._sweep(sibling, y) for sibling in siblings)
                clear = all(x + reach + 2 < low or high < x - reach - 2 for low, high in sweeps)
                if clear and reach < x < self.width - reach:
                    yield x, y
        place, (x, y) = self.places[index], self.centres[index]
        if place.leaf and not place.label:
            yield x, y + self.sizes[index][1] / 2 + 10

    def _sweep(self, index: int, y: float) -> list[float]:
        """The least and greatest x of an edge, as it passes a line of text at height `y`."""
        (x0, y0), (x1, y1) = self._along(index, 0), self._along(index, 1)
        return sorted(x0 + (x1 - x0) * (y + rise - y0) / (y1 - y0) for rise in (-7, 7))

    def _room(self, text: str, size: int) -> float:
        return text_width(self.rounded(text), size)

    def _size(self, place: PictureNode, subject: object) -> Point:
        if place.board:
            width, height = board_size(place.board, CELL, subject)
            return width + 4, height + 4
        if place.leaf is not None:
            return max(LEAF[0], self._room(place.leaf, 14) + 8), LEAF[1]
        return (TRIANGLE[1], TRIANGLE[1]) if place.player == CHANCE else TRIANGLE

    def _token(self, index: int, mark: NodeStyle) -> SvgChanges:
        """The value on its way up an edge. One element serves every edge."""
        if not mark.note and ("token", 0) not in self.extras:
            return []
        token = self._extra("token", 0, self._draw_token)
        if not mark.note:
            return [(token, {"opacity": "0"})]
        (x, y), (from_x, from_y) = self._along(index, 0.42), self.centres[index]
        text = f"↑ {self.rounded(mark.note)}"
        width = text_width(text) + 8
        look = {"opacity": "1", "transform": path("translate({} {})", x, y)}
        look["data-from"] = path("{}px {}px", from_x - x, from_y - y)
        size = {"x": short(-width / 2), "width": short(width)}
        return [(token, look), (token[0], size), (token[1], {"text": text})]

    def _text(
        self, role: str, index: int, text: str, spot: Point, size: int, **style: Any
    ) -> SvgChanges:
        if not text and (role, index) not in self.extras:
            return []
        element = self._extra(role, index, lambda: write(self.front, "", *spot, size, **style))
        return [(element, {"text": self.rounded(text)})]

    def _extra(self, role: str, index: int, make: Callable[[], Element]) -> Element:
        """An element that most nodes never need, made when one first does."""
        if (role, index) not in self.extras:
            self.extras[role, index] = make()
        return self.extras[role, index]

    def _notes_below(self, index: int) -> bool:
        return not self.places[index].children

    def _along(self, index: int, share: float) -> Point:
        """The point that is `share` of the way down the edge to a place."""
        parent = self.places[index].parent or 0
        (x0, y0), (x1, y1) = self.centres[parent], self.centres[index]
        y0, y1 = y0 + self.sizes[parent][1] / 2, y1 - self.sizes[index][1] / 2
        return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share

    def _draw_edge(self, index: int) -> Element:
        line = path("M{} {}L{} {}", *self._along(index, 0), *self._along(index, 1))
        edge = add(self.back, "path", EDGE_PAINT[self.first_status], d=line)
        if move := self.places[index].move:
            spot = self._along(index, 0.78)
            box(self.middle, spot, (text_width(move, 11) + 3, 13), {"fill": PAPER}, rx=3)
            write(self.middle, move, *spot, 11, fill=MUTED)
        return edge

    def _draw_strike(self, index: int) -> Element:
        x, y = self._along(index, 0.45 if self.places[index].move else 0.6)
        cross = path("M{} {}l12 12m0 -12l-12 12", x - 6, y - 6)
        return add(self.front, "path", d=cross, stroke=RED, stroke_width=2.6, opacity=0)

    def _draw_token(self) -> Element:
        token = add(self.root, "g", {"opacity": "0", "class": "gt-token"})
        box(token, (0, 0), (30, 20), {"fill": BLUE}, rx=10)
        write(token, "", 0, 0, fill=PAPER, font_weight="bold")
        return token

    def _draw_place(self, index: int) -> tuple[Element, Element]:
        place, (x, y), size = self.places[index], self.centres[index], self.sizes[index]
        look = NODE_PAINT[self.first_status]
        if place.board or place.leaf is not None:
            shape = box(self.middle, (x, y), size, look, rx=3)
        else:
            shape = draw_player(self.middle, place.player, (x, y), size, look)
        contents = add(self.middle, "g", opacity=1 if self.first_status == "plain" else "0.62")
        if place.board:
            draw_board(contents, place.board, (x, y), CELL, self.subjects[index])
            if place.player and place.children:
                corner = x + size[0] / 2, y - size[1] / 2
                draw_player(self.middle, place.player, corner, (10, 8), {"fill": INK})
        elif place.leaf is not None:
            write(contents, self.rounded(place.leaf), x, y, 14)
            if place.label:
                write(contents, place.label, x, y + size[1] / 2 + 10, 12, fill=MUTED)
        else:
            self._draw_name(contents, place, x, y)
        return shape, contents

    def _draw_name(self, parent: Element, place: PictureNode, x: float, y: float) -> None:
        if len(place.label) <= 2:
            y += {MAX: 5, MIN: -5}.get(place.player, 0)
            write(parent, place.label, x, y, 12 if len(place.label) == 1 else 10)
        else:
            y -= TRIANGLE[1] / 2 + 8
            box(self.front, (x, y), (text_width(place.label, 12), 13), {"fill": PAPER})
            write(self.front, place.label, x, y, 12)
        if not place.children and self.first_status == "plain":
            write(parent, "⋮", x, y + 24, fill=MUTED)


def label_levels(
    parent: Element, places: list[PictureNode], levels: list[int], top: float, pitch: float
) -> float:
    """Name the player beside each level that has only one. Gives the room that it took."""
    players: dict[int, set[str]] = {}
    for place, level in zip(places, levels, strict=True):
        if place.player:
            players.setdefault(level, set()).add(place.player)
    names = {level: min(found) for level, found in players.items() if len(found) == 1}
    for level, name in names.items():
        write(parent, name, 8, top + level * pitch, 11, text_anchor="start", fill=MUTED)
    return max((text_width(name, 11) for name in names.values()), default=0)


def draw_player(
    parent: Element, player: str, centre: Point, size: Point, look: SvgAttributes
) -> Element:
    (x, y), (width, height) = centre, size
    if player == CHANCE:
        return add(parent, "circle", look, cx=x, cy=y, r=height / 2)
    rise = height if player == MAX else -height
    triangle = path("M{} {}l{} {}h{}z", x, y - rise / 2, width / 2, rise, -width)
    return add(parent, "path", look, d=triangle, stroke_linejoin="round")
