"""Recursive code is told as its tree of calls, and any other code line by line."""

from collections import Counter
from inspect import CO_GENERATOR
from types import CodeType

from gametree.tracing.narrator import Narrator
from gametree.tracing.runs import Call, Line, Run
from gametree.tracing.snapshots import VariableSnapshot
from gametree.tracing.stories import NodeStyle, PictureNode, Story
from gametree.tracing.value_text import preview
from gametree.tracing.wording import listed, plural, shortened

MOST_CALLS, MOST_STEPS, WIDEST = 300, 1_500, 26


def story_of(run: Run) -> Story:
    recursive = recursive_codes(run)
    outermost = [c for c in run.calls if c.code in recursive and not _above(c, recursive)]
    inside = sum((run.last_line if c.end is None else c.end) - c.start for c in outermost)
    # A loop may have a small recursive helper, as to read a route back.
    narrator = CallsNarrator(run, recursive) if 3 * inside > run.last_line else LinesNarrator(run)
    return narrator.story()


def recursive_codes(run: Run) -> set[CodeType]:
    """The functions that came to call themselves, directly or through others."""
    callees: dict[CodeType, set[CodeType]] = {call.code: set() for call in run.calls}
    for call in run.calls:
        if call.caller:
            callees[call.caller.code].add(call.code)
    for through, onward in callees.items():
        for reached in callees.values():
            if through in reached:
                reached |= onward
    return {c for c, reached in callees.items() if c in reached and not c.co_flags & CO_GENERATOR}


class AnyNarrator(Narrator):
    """It makes no claim about right or wrong."""

    def __init__(self, run: Run) -> None:
        super().__init__(run, None)
        self.places: list[PictureNode] = []
        self.legend = ""

    def narrate(self) -> bool:
        """Says whether it told the whole run."""
        raise NotImplementedError

    def story(self) -> Story:
        run, whole = self.run, self.narrate()
        ending = f"It returns {preview(run.result)}."
        if whole and not (run.truncated or run.stopped):
            self.conclude(ending, 0)
            return Story(self.places, self.steps, legend=self.legend, kind="calls")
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
        return Story(self.places, self.steps, legend=legend.strip(), kind="calls")


class CallsNarrator(AnyNarrator):
    def __init__(self, run: Run, recursive: set[CodeType]) -> None:
        super().__init__(run)
        self.calls = [call for call in run.calls if call.code in recursive or not call.caller]
        self.indexes = {call: index for index, call in enumerate(self.calls[:MOST_CALLS])}
        self.made = 0
        seen = {(v.name, _content(v)) for call in self.indexes for v in self._given(call)}
        varieties = Counter(name for name, _ in seen)
        self.varying = {name for name, count in varieties.items() if count > 1}
        if constant := [n for n in self.calls[-1].arguments if varieties[n] == 1 and n != "self"]:
            self.legend = f"The same in every call: {listed(constant)}."

    def counts(self) -> str:
        return plural(self.made, "call")

    def narrate(self) -> bool:
        end = self.calls[MOST_CALLS].start if len(self.calls) > MOST_CALLS else len(self.run.lines)
        starts = [(call.start, False, call) for call in self.indexes]
        ends = [(call.end, True, call) for call in self.indexes if call.end is not None]
        for at, ending, call in sorted(starts + ends, key=lambda event: event[:2]):
            if at < end:
                (self._return if ending else self._call)(call, at)
        return len(self.calls) <= MOST_CALLS

    def _call(self, call: Call, at: int) -> None:
        index, parent, given = self.indexes[call], self._parent(call), self._given(call)
        shown = [v for v in given if v.name in self.varying or parent is None and v.name != "self"]
        board = next((v for v in shown if v.cells), None)
        rows = [shortened(f"{v.name}={v.text}", WIDEST) for v in shown if v is not board]
        label = "\n".join([call.code.co_name, *rows])
        self.places.append(PictureNode(parent, label=label, cells=board.cells if board else ()))
        if parent is not None:
            self.places[parent].children.append(index)
            self.changes |= {parent: NodeStyle("open"), (parent, index): NodeStyle("open")}
        self.changes[index] = NodeStyle("current")
        self.made += 1
        self.say(f"{self._text(call)} is called.", at, index)

    def _return(self, call: Call, at: int) -> None:
        index, parent, value = self.indexes[call], self._parent(call), self.run.lines[at].returned
        note = f"→ {shortened(value, WIDEST)}" if value is not None else "raises"
        self.changes[index] = NodeStyle("current", note)
        outcome = "raises an error" if value is None else f"returns {value}"
        self.say(f"{self._text(call)} {outcome}.", at, index)
        self.changes[index] = NodeStyle("done", note)
        if parent is not None:
            self.changes[parent, index] = NodeStyle("done")

    def _parent(self, call: Call) -> int | None:
        above = call.caller
        while above and above not in self.indexes:
            above = above.caller
        return self.indexes[above] if above else None

    def _given(self, call: Call) -> list[VariableSnapshot]:
        """Its arguments as they were, and any board that it shares with the rest of the program."""
        variables = self.run.lines[call.start].variables
        return [v for v in variables if v.name in call.arguments or v.cells]

    def _text(self, call: Call) -> str:
        given = (v for v in self._given(call) if v.name in self.varying)
        arguments = ", ".join(f"{v.name}={_spoken(v)}" for v in given)
        return f"{call.code.co_name}({arguments})"


class LinesNarrator(AnyNarrator):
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
        """The function itself, and any that it hands its main work to. Helpers stay folded."""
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


def _above(call: Call, codes: set[CodeType]) -> bool:
    above = call.caller
    while above and above.code not in codes:
        above = above.caller
    return above is not None


def _content(variable: VariableSnapshot) -> object:
    return variable.text, variable.rows, variable.cells


def _spoken(variable: VariableSnapshot) -> str:
    cells = [cell or "·" for cell in variable.cells]
    rows = (" ".join(cells[first : first + 3]) for first in range(0, len(cells), 3))
    return f"[{' / '.join(rows)}]" if cells else shortened(variable.text, 70)
