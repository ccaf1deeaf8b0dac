"""Runs a student's cells, and then each test against what they defined."""

import ast
import inspect
import linecache
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import count, pairwise
from typing import Any, NamedTuple

import gametree
from gametree.teaching.cell_code import compiled, parse, statements, syntax_fault
from gametree.teaching.grading.verdicts import Verdict, beside_the_key, verdict_on
from gametree.teaching.typed_answers import COMPUTED, TypedAnswers
from gametree.tracing.wording import listed, shortened
from gametree.tutor.by_hand.marking import OUT_OF, Marking

BLANKS = ("Ellipsis", "{Ellipsis}", "{}", "None")  # as repr gives them
Names = dict[str, Any]


class Fault(NamedTuple):
    names: set[str]  # what the code that failed might have defined
    message: str
    flag: str = ""  # a syntax error has been flagged already, on reading the notebook


class HandAnswer(NamedTuple):
    value: Any = ...  # blank unless it was typed
    computed: bool = False
    final: bool = False  # the variable has since been used for something else


class NotebookRun:
    """`announce` is told of each step before it is taken, so that one that hangs or kills Python
    can be named, and left out the next time. A MemoryError is never caught here."""

    def __init__(self, job: dict[str, Any], announce: Callable[[str], None]) -> None:
        self.job, self.announce = job, announce
        self.given: Names = {"STUDENT_ID": job["id"], "display": lambda *_, **__: None}
        self.own: Names = {}  # the globals of the student's functions
        self.history: list[Names] = []  # those names as handed out, and after each cell of theirs
        self.typed = TypedAnswers(job["by_hand"])
        self.by_hand = dict.fromkeys(job["by_hand"], HandAnswer())
        self.faults: list[Fault] = []
        self.lazy_annotations = False

    def run_cells(self) -> None:
        job, pristine = self.job, dict(vars(gametree))
        for index, source in enumerate(job["given"]):
            self._run_cell(f"given {index}", source, self.given)
        self.own |= self.given | {"__name__": "__main__"}
        for index, source in enumerate(job["blanks"]):
            self._run_cell(f"blank {index}", source, self.own)
        self.history.append(dict(self.own))
        self.faults.clear()
        numbers = job.get("cell_numbers") or count(1)
        for index, (number, source) in enumerate(zip(numbers, job["code"], strict=False)):
            self._run_cell(f"cell {number}", source, self.own)
            self.history.append(dict(self.own))
            for name in self.by_hand:
                self._read_by_hand(name, source, before_its_test=index < job["by_hand"][name])
        vars(gametree).update(pristine)

    def test(self, part: str, source: str) -> Verdict:
        return self._test(part, parse(source))

    def _run_cell(self, cell: str, source: str, names: Names) -> None:
        """A statement at a time, so that a bad one takes no good one with it."""
        if fault := syntax_fault(source):
            words = set(re.findall(r"(?<![\w.])\w+", source))
            what = f"Python found a syntax error in {_place(cell, source, fault.line, fault.what)}"
            self.faults.append(Fault(words, what))
        filename = _remember(source, f"<{cell}>")
        for index, statement in enumerate(statements(source)):
            if (step := f"{cell}, statement {index}") in self.job["skip"]:
                continue
            error = self._attempt(step, [statement], filename, names)
            self.typed.follow(statement)
            if error and not isinstance(error, SyntaxError):
                what = _place(cell, source, statement.lineno, f"{type(error).__name__}: {error}")
                flag = f"{type(error).__name__} in {cell}, line {statement.lineno}"
                self.faults.append(Fault(_defined_by(statement), f"Python stopped in {what}", flag))
            match statement:
                case ast.ImportFrom("__future__", features):
                    self.lazy_annotations |= any(f.name == "annotations" for f in features)

    def _read_by_hand(self, name: str, source: str, before_its_test: bool) -> None:
        """What its test cell sees counts. A later cell may build on that, but not replace it."""
        before, after = (names.get(name, ...) for names in self.history[-2:])
        held, typed = self.by_hand[name], self.typed.values[name]
        settled = not before_its_test and repr(held.value) not in BLANKS
        if settled and before is not after and not _builds_on(name, source):
            self.by_hand[name] = held._replace(final=True)
        elif not held.final:
            with suppress(Exception):  # repr runs the student's code
                if repr(after) in typed:
                    self.by_hand[name] = HandAnswer(typed[repr(after)])
                elif not settled:
                    self.by_hand[name] = HandAnswer(computed=after is not ...)

    def _typed_again(self, name: str) -> bool:
        with suppress(Exception):
            last, marked = repr(self.history[-1][name]), repr(self.by_hand[name].value)
            return last in self.typed.values[name] and last not in (marked, *BLANKS)
        return False

    def _test(self, part: str, test: ast.Module) -> Verdict:
        answers = (self.history[0].keys() - self.given.keys()) & _names_in(test)
        typed = {name: answer.value for name, answer in self.by_hand.items()}
        for names in _readings(self.history, answers):
            self.own.clear()  # in place, for the student's functions
            self.own.update(names)
            seen = self.own | self.given | typed
            if (error := self._attempt(part, test.body, "<test>", seen)) is None:
                break
        verdict = verdict_on(error, self.job.get("points", {}).get(part, OUT_OF))
        if error and not verdict["share"] and self._never_begun(answers):
            verb = "is" if len(answers) == 1 else "are"
            verdict = {"share": 0, "text": f"{listed(sorted(answers))} {verb} not written yet."}
        elif error:
            verdict = self._blame(verdict, answers)
        for name in sorted(_names_in(test) & typed.keys()):
            if self.by_hand[name].computed:
                verdict = {"share": 0, "text": COMPUTED, "flags": [f"{name} is computed by code"]}
                verdict["without_marks"] = "This answer is worked out by code."
            elif error and self._typed_again(name):
                verdict["flags"] = [f"{name} is typed again below its test: the first was marked"]
        made = (value for name, value in seen.items() if value is not self.own.get(name))
        if marking := next((value for value in made if isinstance(value, Marking)), None):
            with suppress(Exception):  # a picture that fails must not cost a mark
                verdict["trace"] = beside_the_key(marking)
        return verdict

    def _unwritten(self, answers: set[str]) -> set[str]:
        return {name for name in answers if self.history[-1].get(name) is self.history[0][name]}

    def _never_begun(self, answers: set[str]) -> bool:
        """The test then ran on our own blanks, so what it found says nothing of the student."""
        words = set(re.findall(r"\w+", "\n".join(self.job["code"])))
        return bool(answers) and self._unwritten(answers) == answers and answers.isdisjoint(words)

    def _blame(self, verdict: Verdict, answers: set[str]) -> Verdict:
        """Where code that failed is the cause, say so, and not that nothing was written."""
        said = verdict["text"] + verdict.get("html", "")
        missing = set(re.findall(r"name \W+(?:x27;)?(\w+)\S+ is not defined", said))
        causes = [fault for fault in self.faults if fault.names & (answers | missing)][:3]
        if not causes:
            return verdict
        text = "\n".join(fault.message for fault in causes)
        if any(fault.names & self._unwritten(answers) for fault in causes):
            flags = [fault.flag for fault in causes if fault.flag]
            return {"share": verdict["share"], "text": text, "flags": flags}
        return verdict | {"also": text}

    def _attempt(
        self, step: str, body: list[ast.stmt], filename: str, names: Names
    ) -> BaseException | None:
        self.announce(step)
        try:
            waiting = eval(compiled(body, filename, self.lazy_annotations), names)
            if inspect.iscoroutine(waiting):  # Jupyter allows `await` outside a function
                import asyncio

                asyncio.run(waiting)
        except MemoryError:
            raise
        except BaseException as error:
            return error
        return None


def _builds_on(name: str, source: str) -> bool:
    """Whether the cell's first assignment to the name uses its old value, as `a = a | b` does."""
    for statement in statements(source):
        if isinstance(statement, ast.Assign | ast.AnnAssign) and name in _defined_by(statement):
            return statement.value is not None and name in _names_in(statement.value)
    return False


def _place(cell: str, source: str, line: int | None, what: str) -> str:
    lines = source.split("\n")
    if not line or line > len(lines):
        return f"{cell}: {shortened(what, 300)}"
    quoted = shortened(lines[line - 1].strip(), 200)
    return f"{cell}, line {line}: {shortened(what, 300)}\n    {quoted}"


def _names_in(code: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(code) if isinstance(node, ast.Name)}


def _defined_by(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Assign(targets):
            return {name for target in targets for name in _names_in(target)}
        case ast.AnnAssign(target) | ast.AugAssign(target):
            return _names_in(target)
        case ast.Expr(ast.Call(ast.Attribute(target, "update" | "append" | "extend"))):
            return _names_in(target)
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            return {alias.asname or alias.name for alias in aliases}
    return set()


def _readings(history: list[Names], answers: set[str]) -> list[Names]:
    """The names as they stood once these answers were given, and as they stand at the end.

    A later part may reuse a helper's name, or a helper may sit below the answer that needs it.
    Either way the student saw their test pass, so passing in either state is enough.
    """
    final, then = history[-1], history[-1]
    for before, after in pairwise(history):
        if any(before.get(name) is not after.get(name) for name in answers):
            then = after
    reused = any(final.get(name) is not value for name, value in then.items())
    return [then, final] if reused else [final]


def _remember(source: str, filename: str) -> str:
    """So that feedback can quote the student's line."""
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    return filename
