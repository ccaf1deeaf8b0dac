"""Packs a trace for the browser, which then only has to apply each step's changes."""

import json
from collections.abc import Hashable, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from pygments.lexers import PythonLexer
from pygments.token import Token

from gametree.tracing.calls.sketches import Sketch
from gametree.tracing.traces import Trace
from gametree.views.pictures.picture import svg_text
from gametree.views.pictures.scene import Scene, SvgAttributes
from gametree.views.pictures.scene_choice import trace_scene
from gametree.views.templating import render

TOKEN_CLASSES = {Token.Keyword: "keyword", Token.Operator.Word: "keyword"} | {
    Token.Comment: "comment",
    Token.String: "comment",
}


class Numbering(dict[Any, int]):
    """Numbers each distinct item, so that the many repeats are sent once."""

    def index(self, item: Hashable) -> int:
        return self.setdefault(item, len(self))


def packed_json(traces: Sequence[Trace]) -> str:
    """What stepper.js reads: a list, with each trace packed."""
    items = [packed(trace) for trace in traces]
    for index in range(1, len(traces)):
        before, trace = traces[index - 1 : index + 1]
        if trace.run is before.run and trace.story is not before.story:
            items[index]["secondView"] = True  # so its words and source need not be shown twice
    return json.dumps(items, separators=(",", ":"))


def packed(trace: Trace) -> dict[str, Any]:
    scene = trace_scene(trace)
    steps, looks = _steps_and_looks(trace, scene)  # which adds to the scene, so it comes first
    frames, variables = _frames_and_variables(trace)
    return {
        "name": trace.name,
        "failed": trace.error is not None,
        "firstWrong": next((i for i, step in enumerate(trace.steps) if step.wrong), None),
        "hasPicture": bool(trace.story.nodes),
        "legend": trace.story.legend,
        "frontierTitle": trace.story.frontier_title,
        "svg": svg_text(scene, f"The search by {trace.name}, as the sentence below describes it"),
        "source": highlighted(trace.source),
        "looks": looks,
        "variables": variables,
        "frames": frames,
        "steps": steps,
    }


def _steps_and_looks(
    trace: Trace, scene: Scene
) -> tuple[list[dict[str, Any]], list[SvgAttributes]]:
    """A step's changes are pairs of numbers: a part of the SVG, and the look that it takes on.

    The scene gains a blank element for each note to come, and a number on each part that changes.
    """
    parts, looks = Numbering(), Numbering()
    shown: dict[Element, SvgAttributes] = {}
    steps = []
    for step in trace.steps:
        changes = []
        for key, mark in step.changes.items():
            for element, look in scene.looks_for(key, mark):
                if shown.get(element) != look:
                    shown[element] = look
                    changes.append([parts.index(element), looks.index(tuple(look.items()))])
        steps.append(
            {"sentence": step.sentence, "counts": step.counts, "frontier": step.frontier}
            | {"line": step.line, "minor": step.minor, "changes": changes}
            | {"focus": [round(value) for value in scene.centre(step.focus)]}
        )
    for element, index in parts.items():
        element.set("data-part", str(index))
    return steps, [dict(look) for look in looks]


def _frames_and_variables(trace: Trace) -> tuple[list[list[Any]], list[tuple[object, ...]]]:
    """The call stack at each line. Frames are many, so they go as lists, with no field names."""
    variables, frames = Numbering(), []
    for frame in trace.frames:
        numbers = [variables.index(_spelt_out(name, text)) for name, text in frame.variables]
        frames.append([frame.function, frame.row, numbers, frame.returned, frame.caller])
    return frames, list(variables)


def _spelt_out(name: str, text: str) -> tuple[object, ...]:
    """Under `watch`, a text also has the entries of a container and the cells of a board."""
    return (name, *text.content) if isinstance(text, Sketch) else (name, text)


def highlighted(source: list[str]) -> list[str]:
    """Each line as HTML."""
    lines: list[list[tuple[str | None, str]]] = [[]]
    for token, text in PythonLexer(stripnl=False).get_tokens("\n".join(source)):
        kind = next((name for family, name in TOKEN_CLASSES.items() if token in family), None)
        first, *others = text.split("\n")
        lines[-1].append((kind, first))
        lines += [[(kind, piece)] for piece in others]
    return [render("source_line.html", tokens=tokens) for tokens in lines[: len(source)]]
