"""On a map, the nodes that share a state share its box, and the most telling of them shows."""

from collections import Counter
from collections.abc import Hashable

from gametree.tracing.stories import Edge, NodeStyle

MOST_TELLING_FIRST = ("chosen", "route", "current", "open", "frontier", "done", "skipped", "unseen")


class Overlay:
    def __init__(self) -> None:
        self.marks: dict[int | Edge, NodeStyle] = {}
        self.piles: dict[tuple[Hashable, str], Counter[NodeStyle]] = {}  # by spot and status

    def put(self, spot: Hashable, key: int | Edge, mark: NodeStyle) -> NodeStyle:
        """Give a node or edge its new mark, and say which mark its spot on the map now shows."""
        if old := self.marks.get(key):
            pile = self.piles[spot, old.status]
            pile[old] -= 1
            if not pile[old]:
                del pile[old]
        self.marks[key] = mark
        self.piles.setdefault((spot, mark.status), Counter())[mark] += 1
        piles = (self.piles.get((spot, status)) for status in MOST_TELLING_FIRST)
        return min(next(filter(None, piles), [mark]), key=_figure)


def _figure(mark: NodeStyle) -> float:
    """The number in a note such as "f=12". Of equally telling marks, the lowest shows."""
    figure = mark.note.partition("=")[2].replace("−", "-").replace("∞", "inf").rstrip("…")
    above, _, below = figure.partition("/")
    return float(above or 0) / float(below or 1)
