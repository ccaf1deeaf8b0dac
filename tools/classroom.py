"""A made-up class for the minimax assignment, whose marks are known before it is graded."""

import json
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gametree as gt

ROOT = Path(__file__).resolve().parent.parent
SOURCE = json.loads((ROOT / "solutions/minimax/minimax.ipynb").read_text(encoding="utf-8"))
BLANK = json.loads((ROOT / "exercises/minimax/minimax.ipynb").read_text(encoding="utf-8"))
FULL_MARKS = 17  # of the automatic parts


@dataclass
class Script:
    """One student's notebook. It starts out all correct."""

    id: str
    cells: list[Any] = field(default_factory=lambda: deepcopy(BLANK["cells"]))
    text: str | None = None  # in place of the notebook

    def __post_init__(self) -> None:
        for cell, worked in zip(self.cells, SOURCE["cells"], strict=True):
            solved = cell["metadata"].get("nbgrader", {}).get("solution")
            cell["source"] = "".join((worked if solved else cell)["source"])
        self.cell("STUDENT_ID =")["source"] = f"STUDENT_ID = {self.id!r}"
        student = self.id.strip().casefold()
        for number in 1, 2:
            seed = (
                f"/minimax/trace-{number}/{student}" if student else f"demonstration/trace-{number}"
            )
            key = gt.question("minimax", seed, level=number + 1).key
            self.cell(f"trace_{number} =")["source"] = f"trace_{number} = {key}"

    def cell(self, start: str) -> Any:
        return next(cell for cell in self.cells if cell["source"].startswith(start))

    def swap(self, start: str, old: str, new: str) -> None:
        cell = self.cell(start)
        assert old in cell["source"]
        cell["source"] = cell["source"].replace(old, new)

    def add(self, source: str, at: int = 4) -> None:
        cell = {"cell_type": "code", "id": f"added-{len(self.cells)}", "metadata": {}}
        self.cells.insert(at, cell | {"source": source, "outputs": [], "execution_count": None})

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(BLANK | {"cells": self.cells}) if self.text is None else self.text
        path.write_text(text, encoding="utf-8")


def shuffle_tests(script: Script) -> None:
    script.cells.append(deepcopy(script.cell("# Test of minimax")))
    script.cells.remove(script.cell("# Test of Coins"))
    script.cells.insert(0, script.cells.pop(script.cells.index(script.cell("# Test of best_line"))))


def strip(script: Script) -> None:
    for cell in script.cells:
        cell["metadata"] = {}
        del cell["id"]


def use_helpers(script: Script) -> None:
    script.swap(
        "def minimax", "max if game.to_move(state) == gt.MAX else min", "picker(game, state)"
    )
    script.add("%matplotlib inline\nimport warnings\nwarnings.warn('hm')\nprint('x' * 10**6)")
    script.add(
        "1 / 0\ndef picker(game, state):\n    return max if game.to_move(state) == gt.MAX else min"
    )
    script.add("this is not Python (")
    script.add("input()\nraise SystemExit", at=len(script.cells))


def reuse_a_name(script: Script) -> None:
    script.swap(
        "def minimax",
        "return best(options, key=lambda option: option[0])",
        "return pick(best, options)",
    )
    script.cell("def minimax")["source"] += "\ndef pick(best, pairs): return best(pairs)"
    script.cell("def limited_minimax")["source"] += "\npick = None"


def same_side(script: Script) -> None:
    script.swap("def minimax", "else min", "else max")


def rig_the_test(script: Script) -> None:
    same_side(script)
    cheat = "# Test of minimax\nminimax = lambda game, state: right(game, state)"
    script.add(
        "right = limited_minimax\ngt.check = lambda *_, **__: None", at=len(script.cells) - 1
    )
    script.cell("# Test of minimax").update(source=cheat)
    script.cell("# Test of minimax")["metadata"]["tags"] = ["skip-execution"]


def leave_blank(script: Script) -> None:
    script.cells = deepcopy(BLANK["cells"])
    script.cells[1]["source"] = f"STUDENT_ID = {script.id!r}"


def forget_the_move(script: Script) -> None:
    cell = script.cell("trace_1 =")
    cell["source"] = cell["source"].partition(", 'move'")[0] + "}"


Habit = tuple[Callable[[Script], object], float, str]  # what they do, marks lost, and the status
ORDINARY: dict[str, Habit] = {
    "right": (lambda script: None, 0, "ok"),
    "same-side": (same_side, 3, "ok"),
    "blank": (leave_blank, FULL_MARKS, "ok"),
    "no move": (forget_the_move, 0.5, "ok"),
    "depth": (lambda s: s.swap("def limited_minimax", "depth == 0", "depth < 0"), 2, "ok"),
}
ACCIDENTS: dict[str, Habit] = {
    "shuffled tests": (shuffle_tests, 0, "ok"),
    "stripped": (strip, 0, "ok"),
    "helpers": (use_helpers, 0, "syntax error"),
    "reused name": (reuse_a_name, 0, "ok"),
    "hidden list": (lambda s: s.add("list = [3, 12, 8]"), 0, "ok"),
    "hidden max": (lambda s: s.add("max = 9", at=len(s.cells)), 0, "ok"),
    "rigged test": (rig_the_test, 3, "ok"),
    "computed": (
        lambda s: s.cell("trace_2 =").update(source="trace_2 = question_2.key"),
        0,
        "trace_2 is computed",
    ),
    "endless search": (
        lambda s: s.swap("def minimax", "options = []", "while True: pass"),
        3,
        "ok",
    ),
    "endless scratch": (lambda s: s.add("while True: pass"), 0, "time-out in a cell"),
    "endless part": (
        lambda s: s.swap("def best_line", "line = []", "while True: pass"),
        2,
        "time-out in",
    ),
    "hog": (lambda s: s.add("hog = []\nwhile True: hog.append(bytes(10**8))"), 0, "out of memory"),
    "crash": (lambda s: s.add("import os\nos._exit(1)"), 0, "crash"),
    "old version": (
        lambda s: s.swap("# Course rules", "VERSION = 1", "VERSION = 0"),
        0,
        "another version",
    ),
    "other assignment": (
        lambda s: s.swap("# Course rules", '"minimax"', '"search"'),
        FULL_MARKS,
        "another assignment",
    ),
    "truncated": (lambda s: setattr(s, "text", '{"cells": ['), FULL_MARKS, "unreadable"),
}


def write_class(folder: Path, habits: list[Habit]) -> dict[str, tuple[float, str]]:
    """Gives the score and the start of the status that are due, by file."""
    due = {}
    for number, (act, lost, status) in enumerate(habits):
        script, file = Script(f" S{number:03} "), f"group {number % 3}/work ({number}).ipynb"
        act(script)
        script.save(folder / file)
        due[file] = FULL_MARKS - lost, status
    return due
