"""Grades an assignment's model answer and its blank copy, to see that its tests tell them apart."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from gametree.errors import GametreeError
from gametree.teaching.grading.assignments import Assignment
from gametree.teaching.grading.collecting import Upload
from gametree.teaching.grading.notebooks import Cell
from gametree.teaching.grading.running import Result, Runner
from gametree.teaching.grading.submissions import read_submission

SECONDS = 60  # more than `grade` gives by default, since its --seconds may allow a slow test


def faults_in(assignments: list[Assignment]) -> list[str]:
    with TemporaryDirectory() as store, ThreadPoolExecutor(2) as pool:
        runners = [Runner(assignment, SECONDS, Path(store)) for assignment in assignments]
        try:
            trials = [
                pool.submit(trial, runner)
                for runner in runners
                for trial in (_model_faults, _blank_faults)
            ]
            return [fault for trial in trials for fault in trial.result()]
        finally:
            for runner in runners:  # so that Ctrl+C does not wait for them
                runner.stopping.set()


def _result(runner: Runner, cells: list[Cell]) -> Result:
    result = runner.result(read_submission(Upload("trial", cells), runner.assignment))
    if result.unfinished:
        raise GametreeError(f"{runner.assignment.path} was not tried: {'; '.join(result.flags)}.")
    return result


def _model_faults(runner: Runner) -> list[str]:
    assignment = runner.assignment
    result = _result(runner, assignment.solved)
    faults = []
    for part in assignment.parts:
        verdict = result.parts.get(part.name, {"share": 0, "text": "It could not be run."})
        if not part.written and verdict["share"] < 1:
            faults.append(
                f"{assignment.path}: the model answer misses full marks in {part.name!r}. "
                f"Correct the answer or its test. {verdict['text']}"
            )
    return faults


def _blank_faults(runner: Runner) -> list[str]:
    assignment = runner.assignment
    result = _result(runner, assignment.blank)
    return [
        f"{assignment.path}: the blank copy earns {earned:g} of {part.points:g} in {part.name!r}. "
        "Put the answer between solution markers, and give the test an assert that a blank answer "
        "fails. (### AUTOTEST lines are not run.)"
        for part in assignment.parts
        if (earned := result.parts.get(part.name, {}).get("share", 0) * part.points)
    ]
