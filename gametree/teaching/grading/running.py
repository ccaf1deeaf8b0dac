"""Runs a submission in a fresh process and a scratch folder, with limits on time and memory."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Event
from time import monotonic
from typing import Any
from weakref import finalize

from gametree.errors import GametreeError
from gametree.teaching.files import replace_file
from gametree.teaching.grading.assignments import Assignment
from gametree.teaching.grading.nursery import Nursery, new_nursery
from gametree.teaching.grading.submissions import Submission
from gametree.teaching.grading.worker import OUT_OF_MEMORY

MOST_BYTES, MOST_RESTARTS = 2_000_000_000, 12
FATES = {
    "time-out": "This was still running at the time limit.",
    "out of memory": "This ran out of memory.",
    "crash": "This made Python stop.",
    "interrupted": "The grading of this was interrupted.",
}
KILLED = (-1, -2, -9, -15, 0xC000013A)  # by SIGHUP, SIGINT, SIGKILL or SIGTERM; by Windows's Ctrl+C


@dataclass
class Result:
    parts: dict[str, dict[str, Any]] = field(default_factory=dict)  # share, text, mistake, html
    flags: list[str] = field(default_factory=list)
    unfinished: bool = False  # the machine was at fault, so the marks cannot be trusted


class Runner:
    def __init__(self, assignment: Assignment, seconds: float, store: Path) -> None:
        self.assignment, self.seconds, self.store = assignment, seconds, store
        self.stopping = Event()
        self._idle: SimpleQueue[Nursery] = SimpleQueue()
        data = [file.read_bytes() for file in assignment.data_files]
        self.setting = f"{_code_digest()} {seconds} {sha256(b''.join(data)).hexdigest()}"

    def results(self, submissions: list[Submission]) -> list[Result]:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        with ThreadPoolExecutor(cores) as pool:  # each thread only waits for a process
            try:
                results = [pool.submit(self.result, submission) for submission in submissions]
                for done, finished in enumerate(as_completed(results), 1):
                    finished.result()
                    last = done == len(results)
                    if sys.stderr.isatty() or done % 10 == 0 or last:
                        end = "\r" if sys.stderr.isatty() and not last else "\n"
                        print(f"Graded {done} of {len(results)}", end=end, file=sys.stderr)
            except BaseException:
                self.stopping.set()
                pool.shutdown(cancel_futures=True)
                print("\nStopped. Run the same command to carry on from here.", file=sys.stderr)
                raise
        return [result.result() for result in results]

    def result(self, submission: Submission) -> Result:
        """Each result is stored as it comes, so that a second run repeats nothing."""
        if not submission.gradable:
            return Result()
        tests = {part.name: part.source for part in self.assignment.parts if not part.written}
        job = submission.job() | {"blanks": self.assignment.blank_answers}
        job |= {"given": self.assignment.given, "tests": tests}
        stored = self.store / f"{sha256(json.dumps([job, self.setting]).encode()).hexdigest()}.json"
        with suppress(OSError, ValueError, TypeError):
            return Result(**json.loads(stored.read_text()))
        result = self._run(job)
        if self.stopping.is_set():
            raise KeyboardInterrupt
        result.unfinished = any(flag.startswith("interrupted") for flag in result.flags)
        if not result.unfinished:
            replace_file(stored, json.dumps(vars(result)))
        return result

    def _run(self, job: dict[str, Any]) -> Result:
        result, skip = Result(), list[str]()
        for _ in range(MOST_RESTARTS):
            rest = job | {"skip": [*skip, *result.parts]}
            entries, fate = self._run_once(rest)
            if fate == "interrupted":  # not the student's doing, unless it happens again
                entries, fate = self._run_once(rest)
            if not entries:
                raise GametreeError(
                    "Python stopped before it reached a student's code. Run the same command "
                    "again, and if this stays, reinstall gametree."
                )
            result.parts |= {entry.pop("part"): entry for entry in entries if "part" in entry}
            if entries[-1].get("finished"):
                return result
            step = next((entry["step"] for entry in reversed(entries) if "step" in entry), "")
            skip.append(step)
            flag = f"{fate} in {step if step in job['tests'] else 'a cell'}"
            if flag not in result.flags:
                result.flags.append(flag)
            if step in job["tests"]:
                result.parts[step] = {"share": 0, "text": FATES[fate]}
        result.flags.append("gave up after too many restarts")
        return result

    def _run_once(self, job: dict[str, Any]) -> tuple[list[dict[str, Any]], str]:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            log, home, order = (Path(scratch, name) for name in ("log", "home", "job"))
            log.touch()
            shutil.copytree(self.assignment.folder, home, ignore=shutil.ignore_patterns("*.ipynb"))
            order.write_text(json.dumps(job | {"log": str(log), "bytes": MOST_BYTES}))
            with self._nursery() as nursery:
                nursery.start(Path(scratch))
                try:
                    fate = self._watch(nursery, log)
                finally:
                    nursery.end_worker()
            entries = []
            for line in log.read_bytes().splitlines():
                with suppress(ValueError):
                    entries.append(json.loads(line))
            return entries, fate

    @contextmanager
    def _nursery(self) -> Iterator[Nursery]:
        try:
            nursery = self._idle.get_nowait()
        except Empty:
            nursery = new_nursery()
            finalize(self, nursery.close)
        yield nursery
        self._idle.put(nursery)

    def _watch(self, nursery: Nursery, log: Path) -> str:
        """Each step that it logs gets the full time."""
        logged, deadline = 0, monotonic() + self.seconds + 30  # starting Python is not their time
        while (status := nursery.status(0.05)) is None:
            if self.stopping.is_set():
                raise KeyboardInterrupt
            if (size := log.stat().st_size) > logged:
                logged, deadline = size, monotonic() + self.seconds
            elif monotonic() > deadline:
                return "time-out"
        if status in KILLED:
            return "interrupted"
        return "out of memory" if status == OUT_OF_MEMORY else "crash"


@cache
def _code_digest() -> str:
    """The version number is not enough, as the code changes between releases."""
    files = sorted(Path(__file__).parents[2].rglob("*.py"))
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
