"""Still pictures: of a game or problem, of one moment in a search, or of its end."""

import re
from collections.abc import Iterator
from itertools import islice
from numbers import Integral

from gametree.errors import GametreeError
from gametree.games.tree import Tree
from gametree.games.tree import summary as tree_summary
from gametree.paths.graph import Graph
from gametree.paths.graph_text import summary as graph_summary
from gametree.tracing.pipeline import in_view
from gametree.tracing.stories import Step
from gametree.tracing.traces import Trace
from gametree.tracing.wording import shortened
from gametree.views.pictures.picture import Picture, captioned, svg_text
from gametree.views.pictures.scene import (
    Scene,
)
from gametree.views.pictures.scene_choice import bare_scene, trace_scene


def draw(subject_or_trace: object, step: int | None = None, view: str | None = None) -> Picture:
    """A game or problem as the blank question, or a trace as the worked answer.

    `step=3` is the picture after three steps. `view="tree"` is a path search's search tree.
    """
    if isinstance(subject_or_trace, Trace):
        trace = in_view(subject_or_trace, view)
        return draw_finished([trace]) if step is None else draw_moment(trace, step)
    if step is not None or view is not None:
        raise GametreeError(
            "step= and view= show a search, so draw its trace: gt.draw(gt.trace(...), step=3)."
        )
    scene = bare_scene(subject_or_trace)
    # The default repr holds an address, which would change a saved picture at every run.
    description = shortened(re.sub(r"<\S*?(\w+) object at 0x\w+>", r"\1", repr(subject_or_trace)))
    return Picture(svg_text(scene, description), description)


def svg_if_it_fits(subject_or_trace: object) -> str | None:
    """As a notebook shows it: a tree or graph is under a line that says what it holds."""
    try:
        if isinstance(subject := subject_or_trace, Tree | Graph):
            said = tree_summary(subject) if isinstance(subject, Tree) else graph_summary(subject)
            return captioned([bare_scene(subject)], [shortened(said, 100)])._repr_svg_()
        return draw(subject_or_trace)._repr_svg_()
    except GametreeError:  # too big to draw, so the notebook shows the repr
        return None


def moments(trace: Trace, scene: Scene) -> Iterator[Step]:
    """Each numbered step, once `scene` has been brought up to it."""
    for step in trace.steps:
        scene.apply(step.changes)
        if not step.minor:
            yield step


def draw_moment(trace: Trace, step: object) -> Picture:
    last = len(trace.told)
    if isinstance(step, bool) or not isinstance(step, Integral) or not 0 <= int(step) <= last:
        raise GametreeError(
            f"There is no step {step!r}. Use a whole number from 0, for the picture before the "
            f"search starts, to {last}, for its end."
        )
    scene, caption = trace_scene(trace), f"{trace.name}, before the first step"
    for told in islice(moments(trace, scene), int(step)):
        caption = f"{trace.name}, step {step} of {last}: {told.counts}"
    return captioned([scene], [caption])


def draw_finished(traces: list[Trace]) -> Picture:
    scenes = [trace_scene(trace) for trace in traces]
    for trace, scene in zip(traces, scenes, strict=True):
        scene.apply(trace.final_styles())
    return captioned(scenes, [trace.caption for trace in traces])
