"""`gametree release`: the students' copies, made from the sources."""

import argparse
import json
import re
import shutil
from pathlib import Path
from typing import Any

from gametree.errors import GametreeError
from gametree.teaching.files import replace_file
from gametree.teaching.grading.assignments import Assignment, names_in
from gametree.teaching.grading.trial_run import faults_in

WORKED_ON = re.compile(r'"STUDENT_ID = (\\"|\')(?!\1)')


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "release",
        help="make the students' copies of the assignments",
        description="Write each assignment without its solutions and hidden tests, once its "
        "model answer is seen to earn full marks and its blank copy none.",
    )
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("names", metavar="NAME", nargs="*", help="which assignments (default: all)")
    add("--source", metavar="DIR", type=Path, default=Path("solutions"), help="default: solutions")
    add("--out", metavar="DIR", type=Path, help="default: exercises, beside the source")


def run(given: argparse.Namespace) -> None:
    out = given.out or given.source.parent / "exercises"
    if out.resolve() == given.source.resolve():
        raise GametreeError("That would overwrite the sources. Choose another --out.")
    assignments = [Assignment(given.source, name) for name in given.names or names_in(given.source)]
    targets = [out / assignment.name / assignment.path.name for assignment in assignments]
    for target in targets:
        if target.exists() and WORKED_ON.search(target.read_text("utf-8", errors="replace")):
            raise GametreeError(f"{target} has a student's ID in it. Move it away first.")
    if faults := faults_in(assignments):
        raise GametreeError("\n".join(["Nothing was released.", *faults]))
    for assignment, target in zip(assignments, targets, strict=True):
        notebook = assignment.release
        for cell in notebook.cells:
            cell.source = cell.source.splitlines(keepends=True)
        replace_file(
            target, json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
        )
        for file in assignment.data_files:
            copy = target.parent / file.relative_to(assignment.folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        print(f"Wrote {target}")
