"""Records any function for `watch`. Recursion is told as a tree of calls, and a loop by lines."""

from collections import Counter
from functools import partial
from inspect import CO_GENERATOR
from math import inf
from types import CodeType
from typing import Any

from gametree.errors import require_function
from gametree.tracing.call_tree import CallNode, tree_of
from gametree.tracing.functions import Algorithm, name_of
from gametree.tracing.narrator import Narrator
from gametree.tracing.runner import record
from gametree.tracing.runs import Call, Limits, Line, Run
from gametree.tracing.snapshots import VariableSnapshot
from gametree.tracing.stories import NodeStyle, PictureNode, Story
from gametree.tracing.traces import Trace
from gametree.tracing.value_text import preview
from gametree.tracing.wording import listed, plural, shortened

LIMITS = Limits(lines=inf, seconds=15, kept=15_000)
MOST_CALLS, MOST_STEPS, WIDEST = 300, 1_500, 26


def trace_of_call(
    function: Algorithm, arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> Trace:
    """Return the Trace of one call of any function."""
    require_function("The first argument", function)
    run = record(partial(function, *arguments, **keywords), LIMITS, variables=True)
    return Trace(name_of(function), None, run, story_of(run))


def story_of(run: Run) -> Story:
    recursive = recursive_codes(run)
    tree = tree_of(call for call in run.calls if call.code in recursive)
    outermost = [node for node in tree.nodes if not node.parent]
    inside = sum((run.last_line if c.end is None else c.end) - c.start for c in outermost)
    # A loop may have a small recursive helper, as to read a route back.
    narrator = CallsNarrator(run, recursive) if 3 * inside > run.last_line else LinesNarrator(run)
    return narrator.story()


def recursive_codes(run: Run) -> set[CodeType]:
    """Return the functions that came to call themselves, directly or through others."""
    callees: dict[CodeType, set[CodeType]] = {call.code: set() for call in run.calls}
    for call in run.calls:
        if call.caller:
            callees[call.caller.code].add(call.code)
    for through, onward in callees.items():
        for reached in callees.values():
            if through in reached:
                reached |= onward
    return {c for c, reached in callees.items() if c in reached and not c.co_flags & CO_GENERATOR}


class WatchNarrator(Narrator):
    """Tells a run of any function, and makes no claim about right or wrong."""

    def __init__(self, run: Run) -> None:
        super().__init__(run, None)
        self.nodes: list[PictureNode] = []
        self.legend = ""

    def narrate(self) -> bool:
        """Add the steps, and return whether they cover the whole run."""
        raise NotImplementedError

    def story(self) -> Story:
        run, whole = self.run, self.narrate()
        ending = f"It returns {preview(run.result)}."
        if whole and not (run.truncated or run.stopped):
            self.conclude(ending, 0)
            return Story(self.nodes, self.steps, legend=self.legend, kind="calls")
        if run.error:
            raised = f"It ends with an error. {type(run.error).__name__}: {run.error}"
            ending = (
                str(run.error) if isinstance(run.error, TimeoutError) else shortened(raised, 300)
            )
        self.say(
            f"The run is too long to show, so this is only its beginning. {ending}", self.now, 0
        )
        del run.lines[self.now + 1 :]  # no step can reach them
        legend = f"Only the beginning of the run is shown. {self.legend}"
        return Story(self.nodes, self.steps, legend=legend.strip(), kind="calls")


class CallsNarrator(WatchNarrator):
    def __init__(self, run: Run, recursive: set[CodeType]) -> None:
        super().__init__(run)
        self.calls = [call for call in run.calls if call.code in recursive or not call.caller]
        self.tree = tree_of(self.calls[: MOST_CALLS + 1])
        seen = {(v.name, _content(v)) for c in self.calls[:MOST_CALLS] for v in self._given(c)}
        varieties = Counter(name for name, _ in seen)
        self.varying = {name for name, count in varieties.items() if count > 1}
        if constant := [n for n in self.calls[-1].arguments if varieties[n] == 1 and n != "self"]:
            self.legend = f"The same in every call: {listed(constant)}."

    def counts(self) -> str:
        return plural(len(self.nodes), "call")

    def narrate(self) -> bool:
        for name, node, at, _ in self.tree.events:
            if node.index == MOST_CALLS:
                return False
            (self._call if name == "enter" else self._return)(node, at)
        return True

    def _call(self, node: CallNode, at: int) -> None:
        call, index, parent = node.calls[0], node.index, node.parent.index if node.parent else None
        given = self._given(call)
        shown = [v for v in given if v.name in self.varying or parent is None and v.name != "self"]
        board = next((v for v in shown if v.cells), None)
        rows = [shortened(f"{v.name}={v.text}", WIDEST) for v in shown if v is not board]
        label = "\n".join([call.code.co_name, *rows])
        self.nodes.append(PictureNode(parent, label=label, cells=board.cells if board else ()))
        if parent is not None:
            self.nodes[parent].children.append(index)
            self.changes |= {parent: NodeStyle("open"), (parent, index): NodeStyle("open")}
        self.changes[index] = NodeStyle("current")
        self.say(f"{self._text(call)} is called.", at, index)

    def _return(self, node: CallNode, at: int) -> None:
        call, index, value = node.calls[0], node.index, self.run.lines[at].returned
        note = f"→ {shortened(value, WIDEST)}" if value is not None else "raises"
        self.changes[index] = NodeStyle("current", note)
        outcome = "raises an error" if value is None else f"returns {value}"
        self.say(f"{self._text(call)} {outcome}.", at, index)
        self.changes[index] = NodeStyle("done", note)
        if node.parent:
            self.changes[node.parent.index, index] = NodeStyle("done")

    def _given(self, call: Call) -> list[VariableSnapshot]:
        """Return its arguments as they were, and any board that it shares with other code."""
        variables = self.run.lines[call.start].variables
        return [v for v in variables if v.name in call.arguments or v.cells]

    def _text(self, call: Call) -> str:
        given = (v for v in self._given(call) if v.name in self.varying)
        arguments = ", ".join(f"{v.name}={_spoken(v)}" for v in given)
        return f"{call.code.co_name}({arguments})"


class LinesNarrator(WatchNarrator):
    def counts(self) -> str:
        return plural(len(self.steps) + 1, "step")

    def narrate(self) -> bool:
        lines, unfolded = self.run.lines, self._unfolded()
        before: dict[Call, Line] = {}
        for at, line in enumerate(lines):
            following = lines[at + 1].call if at + 1 < len(lines) else None
            paused = following and following.start == at + 1  # it goes on once that call returns
            call = line.call
            if call and call.code in unfolded and (not paused or at == call.start):
                if len(self.steps) == MOST_STEPS:
                    return False
                self.say(_effect(line, before.get(call)), at, 0)
                before[call] = line
        return True

    def _unfolded(self) -> set[CodeType]:
        """Return the function itself, and any to which it hands its main work."""
        calls = Counter(call.code for call in self.run.calls)
        lines = Counter(line.call.code for line in self.run.lines if line.call)
        main = {code for code in calls if calls[code] <= 2 and 8 * lines[code] > lines.total()}
        return main | {call.code for call in self.run.calls if not call.caller}


def _effect(line: Line, before: Line | None) -> str:
    assert line.call
    if before is None:
        given = [
            f"{v.name} = {_spoken(v)}" for v in line.variables if v.name in line.call.arguments
        ]
        return f"{line.call.code.co_name} is called{f' with {listed(given)}' if given else ''}."
    if line.returned is not None:
        return f"{line.call.code.co_name} returns {line.returned}."
    old = {variable.name: _content(variable) for variable in before.variables}
    changed = [v for v in line.variables if old.get(v.name) != _content(v) and v.name != "_"]
    effects = [f"{v.name} is now {_spoken(v)}" for v in changed]
    return f"{'; '.join(effects)}." if effects else "This line changes nothing that is shown."


def _content(variable: VariableSnapshot) -> object:
    return variable.text, variable.rows, variable.cells


def _spoken(variable: VariableSnapshot) -> str:
    cells = [cell or "·" for cell in variable.cells]
    rows = (" ".join(cells[first : first + 3]) for first in range(0, len(cells), 3))
    return f"[{' / '.join(rows)}]" if cells else shortened(variable.text, 70)
