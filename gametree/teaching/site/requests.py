"""What try.html asks of Python. This runs in the browser, where there are no widgets."""

import ast
import json
import linecache
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from itertools import count
from types import ModuleType
from typing import Any
from warnings import catch_warnings, simplefilter

import gametree as gt
from gametree.algorithms import ALGORITHMS
from gametree.errors import ReadingWarning
from gametree.teaching.flags import GRAPH_FLAGS, TREE_FLAGS, branching
from gametree.tracing.functions import Algorithm, takes
from gametree.tutor.by_hand.drill_session import DrillSession, opening
from gametree.tutor.reports import INVITATION
from gametree.views.stepper_data import packed_json

Form = dict[str, Any]  # a form's fields, without those left empty
LABELS = {"root": "First to move", "directed": "Edges"}  # other fields are named as their flags are
MOST_PRINTED = 5000  # characters
FILE_NAMES = (f"<your code {number}>" for number in count(1))  # source is cached by its name


def answer(request: str) -> str:
    """Return JSON such as {"packed": ...} or {"error": ...}, for {"do": "step", "form": {...}}."""
    asked = json.loads(request)
    with catch_warnings(record=True) as caught:
        simplefilter("always", ReadingWarning)
        try:
            reply = {"step": _step, "drill": _drill, "check": _check}[asked["do"]](asked["form"])
        except gt.GametreeError as error:
            reply = {"error": str(error)}
    if doubts := [str(each.message) for each in caught if each.category is ReadingWarning]:
        reply.setdefault("printed", "\n".join(doubts))
    return json.dumps(reply)


def _subject(form: Form) -> gt.Tree | gt.Graph:
    row = ALGORITHMS[form["algorithm"]]
    noun, read = ("graph", _graph) if row.family == "path" else ("tree", _tree)
    try:
        return read(form.get("text", ""), form)
    except gt.GametreeError as error:  # it names Python's keywords, and here the cure is a field
        notes = [
            f"For {keyword}= use the {LABELS.get(keyword, keyword.title())} field."
            for keyword in TREE_FLAGS | GRAPH_FLAGS
            if f"{keyword}=" in str(error)
        ]
        notes.append(f"It was read as a {noun}, since the algorithm is {row.title}.")
        raise gt.GametreeError(f"{error}\n\n{' '.join(notes)}") from None


def _graph(text: str, form: Form) -> gt.Graph:
    directed = {"one-way": True, "two-way": False}.get(form.get("edges", ""))
    given = {name: form.get(name) for name in ("start", "goal", "heuristic")}
    return gt.read_graph(text, directed=directed, **given)


def _tree(text: str, form: Form) -> gt.Tree:
    options = {"root": form["root"]} if "root" in form else {}
    if "branching" in form:
        options["branching"] = branching(form["branching"])
    return gt.read_tree(text, **options)


def _step(form: Form) -> Form:
    algorithm = ALGORITHMS[form["algorithm"]].function
    rules: Form = {"prune_on_equal": False} if "cut" in form else {}
    if takes(algorithm, "limit"):
        rules["limit"] = int(form["limit"])
    return {"packed": packed_json([gt.trace(algorithm, _subject(form), **rules)])}


def _drill(form: Form) -> Form:
    """Return the drill's state. It is posed afresh each time, so that it outlasts a restart."""
    request = form.pop("request", None)
    rules: Form = {"prune_on_equal": False} if "cut" in form else {}
    if "drill" in form:
        first = opening(form["drill"], level=int(form["level"]), seed=int(form["seed"]))
    else:
        first = opening(_subject(form), form["algorithm"], **rules)
    session = DrillSession(*first)
    message = session.answer(request) if request else None
    if session.seed is not None:
        form = {"drill": session.question.kind, "seed": session.seed, "level": session.level}
    return {"view": session.view, "posed": form, "message": message}


class _Printed(StringIO):
    """Keeps only the start, since a loop can print without end."""

    def write(self, text: str) -> int:
        super().write(text[: MOST_PRINTED - self.tell()])
        return len(text)


def _check(form: Form) -> Form:
    with redirect_stdout(printed := _Printed()), redirect_stderr(printed):
        report = gt.check(_function(form.get("code", ""), form["check"]), form["check"])
        html = report._repr_html_().replace(INVITATION, "Here is your own code on this case.")
    packed = packed_json([report.failure.theirs]) if report.failure else None
    return {"printed": printed.getvalue(), "html": html, "packed": packed}


def _function(code: str, task: str) -> Algorithm:
    """Run the code as a notebook would a cell, and return the function to check."""
    file = next(FILE_NAMES)
    linecache.cache[file] = (len(code), None, (code + "\n").splitlines(keepends=True), file)
    module = sys.modules["your_code"] = ModuleType("your_code")  # dataclasses look it up there
    vars(module)["gt"] = gt
    try:
        exec(compile(code, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        if isinstance(error, ImportError):
            error.add_note(
                "This page has the standard library, and gametree with no widgets or plots."
            )
        theirs = error.__traceback__ and error.__traceback__.tb_next
        told = "".join(traceback.format_exception(type(error), error, theirs))
        raise gt.GametreeError(told.replace(f'File "{file}", line', "Line").strip()) from None
    function: Algorithm = vars(module).get(_main_name(ast.parse(code), task), ...)
    return function


def _main_name(code: ast.Module, task: str) -> str:
    """Return the function named for the task, or else the last that no other function uses."""
    functions = {node.name: node for node in code.body if isinstance(node, ast.FunctionDef)}
    if not functions:
        raise gt.GametreeError("There is no function here to check. Begin one with `def`.")
    helpers = {
        node.id
        for name, function in functions.items()
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and node.id != name
    }
    return max(
        reversed(functions),
        key=lambda name: (name == f"my_{task}", name not in helpers, name == task),
    )
