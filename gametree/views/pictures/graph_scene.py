"""Draws a graph, with its costs and its heuristic."""

from collections.abc import Iterable
from itertools import chain
from math import atan2, cos, sin
from xml.etree.ElementTree import Element

from gametree.paths.graph import Graph
from gametree.paths.protocol import State
from gametree.tracing.digits import Rounding
from gametree.tracing.stories import Edge, NodeStyle, PictureNode
from gametree.tracing.value_text import number
from gametree.tracing.wording import shortened
from gametree.views.pictures.graph_layout import Box, Curve, place_label, place_states, route_road
from gametree.views.pictures.overlay import Overlay
from gametree.views.pictures.scene import (
    EDGE_LOOKS,
    INK,
    MUTED,
    NODE_LOOKS,
    PAPER,
    Looks,
    Point,
    Scene,
    add,
    box,
    path,
    text_width,
    write,
)

MOST_STATES, MOST_ROADS = 150, 400
MARGIN = 16


def fits(graph: Graph) -> bool:
    return len(graph.successors) <= MOST_STATES and len(graph.edges) <= MOST_ROADS


class GraphScene(Scene):
    def __init__(
        self,
        graph: Graph,
        estimates: dict[State, float],
        places: list[PictureNode],
        marks: Iterable[tuple[int | Edge, NodeStyle]] = (),
    ) -> None:
        super().__init__()
        self.graph, self.estimates, self.places = graph, estimates, places
        self.overlay = Overlay()
        self.first_status = "unseen" if places else "plain"
        details = {state: [self._detail(state, "")] for state in graph.successors}
        for key, mark in marks:
            if isinstance(key, int) and (state := self._state(key)) in details:
                details[state].append(self._detail(state, mark.note))
        costs = [number(cost) for _, _, cost in graph.edges]
        self.rounded = Rounding(chain(costs, *details.values()))
        self.two_lines = any(map(any, details.values()))
        self.boxes = place_states(graph, {s: self._size(s, details[s]) for s in details})
        self.outer = list(self.boxes.values())  # every box that the picture must hold
        self.roads: dict[tuple[State, State], Element] = {}
        self.shapes = {state: self._draw_state(state) for state in graph.successors}
        self._draw_roads()
        self._fit()

    def centre(self, index: int) -> Point:
        x, y = self.boxes.get(self._state(index), self.boxes[self.graph.initial]).centre
        return x + self.shift[0], y + self.shift[1]

    def place_looks(self, index: int, mark: NodeStyle) -> Looks:
        state = self._state(index)
        if state not in self.shapes:
            return []
        shape, detail = self.shapes[state]
        mark = self.overlay.put(state, index, mark)
        return [
            (shape, NODE_LOOKS[mark.status]),
            (detail, {"text": self.rounded(self._detail(state, mark.note))}),
        ]

    def edge_looks(self, edge: Edge, mark: NodeStyle) -> Looks:
        road = self.roads.get((self._state(edge[0]), self._state(edge[1])))
        if road is None:
            return []
        return [(road, EDGE_LOOKS[self.overlay.put(road, edge, mark).status])]

    def _state(self, index: int) -> State:
        return self.places[index].state

    def _detail(self, state: State, note: str) -> str:
        if state not in self.estimates or note.startswith("h="):
            return note
        return f"h={number(self.estimates[state])} {note}".strip()

    def _size(self, state: State, details: list[str]) -> Point:
        widths = (text_width(self.rounded(text), 11) - 4 for text in details)
        width = max(text_width(_name(state)), *widths)
        return max(width + 10, 32), 34 if self.two_lines else 28

    def _draw_state(self, state: State) -> tuple[Element, Element]:
        (x, y), (width, height) = self.boxes[state]
        if state in self.graph.goals:  # a double border, as for an accepting state
            box(self.front, (x, y), (width + 9, height + 9), NODE_LOOKS["plain"], rx=12)
        shape = box(self.front, (x, y), (width, height), NODE_LOOKS[self.first_status], rx=8)
        write(self.front, _name(state), x, y - 7 * self.two_lines, font_weight="bold")
        if state == self.graph.initial:
            tip = x - width / 2 - 5
            add(self.front, "path", d=path("M{} {}l-12 -7v14z", tip, y), fill=INK)
            self.outer.append(Box((tip - 6, y), (12, 14)))
        return shape, write(self.front, self.rounded(self._detail(state, "")), x, y + 8, 11)

    def _draw_roads(self) -> None:
        successors, curves = self.graph.successors, {}
        for a, onward in successors.items():
            for b in onward:
                if self.graph.directed or (b, a) not in curves:
                    curves[a, b] = self._curve(a, b)
        trails = {ends: curve.trail(10) for ends, curve in curves.items()}
        # Short roads have the fewest spots for a label, so they choose first.
        for a, b in sorted(curves, key=lambda ends: curves[ends].length):
            curve, cost = curves[a, b], self.rounded(number(successors[a][b]))
            self.roads[a, b] = self._draw_road(curve, b)
            if not self.graph.directed:
                self.roads[b, a] = self.roads[a, b]
            others = [point for ends in trails if ends != (a, b) for point in trails[ends]]
            label = place_label(curve, (text_width(cost, 12) + 4, 14), self.outer, others)
            self.outer.append(label)
            box(self.middle, *label, {"fill": PAPER}, rx=4)
            write(self.middle, cost, *label.centre, 12, fill=MUTED if self.places else INK)
        self.outer += [Box(p, (0, 0)) for curve in curves.values() for p in curve.trail(30)]

    def _curve(self, a: State, b: State) -> Curve:
        if a == b:
            (x, y), (_, height) = self.boxes[a]
            return Curve((x - 12, y), (x + 12, y), height / 2 + 18)
        others = [box for state, box in self.boxes.items() if state not in (a, b)]
        two_lanes = self.graph.directed and a in self.graph.successors[b]
        return route_road(self.boxes[a], self.boxes[b], others, two_lanes)

    def _draw_road(self, curve: Curve, target: State) -> Element:
        line = path("M{} {}Q{} {} {} {}", *curve.start, *curve.control, *curve.end)
        if self.graph.directed:
            clearance = 6 if target in self.graph.goals else 2
            trail = curve.trail(1.5)
            outside = [p for p in trail if not self.boxes[target].overlaps(p, margin=clearance)]
            (x0, y0), (x, y) = (outside if len(outside) > 1 else trail)[-2:]
            angle = atan2(y - y0, x - x0)
            for turn in (0.4, -0.4):
                line += path("M{} {}l{} {}", x, y, -11 * cos(angle + turn), -11 * sin(angle + turn))
        return add(self.back, "path", EDGE_LOOKS[self.first_status], d=line)

    def _fit(self) -> None:
        low, high = (
            [pick(b.centre[i] + side * b.size[i] / 2 for b in self.outer) for i in (0, 1)]
            for pick, side in ((min, -1), (max, 1))
        )
        self.shift = MARGIN - low[0], MARGIN - low[1]
        self.width, self.height = (high[i] - low[i] + 2 * MARGIN for i in (0, 1))
        for layer in (self.back, self.middle, self.front):
            layer.set("transform", path("translate({} {})", *self.shift))


def _name(state: State) -> str:
    return shortened(str(state), 24)
