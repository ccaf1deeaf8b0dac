"""Where each node of a tree goes, from left to right."""

from gametree.tracing.stories import PictureNode


def spread(places: list[PictureNode], widths: list[float]) -> tuple[list[float], list[int], float]:
    """Each place's x and level, and the width of the whole.

    Every subtree gets a strip of its own, so nothing overlaps. A parent always has a lower index
    than its children, which lets plain loops stand in for recursion.
    """
    indexes = range(len(places))
    strips = list(widths)
    for index in reversed(indexes):
        strips[index] = max(widths[index], sum(strips[c] for c in places[index].children))
    lefts, levels, span = [0.0] * len(places), [0] * len(places), 0.0
    for index, place in enumerate(places):
        if place.parent is None:
            lefts[index], span = span, span + strips[index]
        left = lefts[index] + (strips[index] - sum(strips[c] for c in place.children)) / 2
        for child in place.children:
            lefts[child], levels[child] = left, levels[index] + 1
            left += strips[child]
    xs = [left + strip / 2 for left, strip in zip(lefts, strips, strict=True)]
    for index in reversed(indexes):
        if children := places[index].children:
            slack = (strips[index] - widths[index]) / 2
            over_children = (xs[children[0]] + xs[children[-1]]) / 2
            xs[index] = min(max(over_children, xs[index] - slack), xs[index] + slack)
    return xs, levels, span
