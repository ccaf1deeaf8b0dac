"""The grader's side of a worker: it sends requests, keeps the limits, and trusts no reply."""

import errno
import json
import os
import pickle
import re
import secrets
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from queue import Empty, Queue, SimpleQueue
from threading import Event, Thread
from time import monotonic
from typing import Any

import psutil

from gametree.errors import GametreeError
from gametree.teaching.grading.assignments import Assignment
from gametree.teaching.grading.launcher import launch
from gametree.teaching.grading.sandbox import MOST_BYTES, landlock_version
from gametree.teaching.grading.submissions import Submission
from gametree.teaching.grading.worker import OUT_OF_MEMORY, Message
from gametree.tracing.wording import shortened

STARTING_SECONDS = 300  # a first start scans the machine's fonts
WALL_FACTOR, WALL_EXTRA = 4, 10  # the wall-clock limit is this many times the CPU limit, plus this
LONGEST_LINE, FULL_DISK = 5_000_000, 1_000_000  # in bytes
KILLED = (-1, -2, -9, -15, 0xC000013A)  # by SIGHUP, SIGINT, SIGKILL or SIGTERM; by Windows's Ctrl+C
BUSY = "the machine was too busy"
MACHINE_ERRORS = errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.ENFILE
MACHINE_ERROR = re.compile(rf"\[Errno ({'|'.join(map(str, MACHINE_ERRORS))})\][\w /]*")


class Stopped(Exception):
    """The student's code ended its worker: by "time-out", "out of memory", "crash" or "waiting"."""


class MachineFault(Exception):
    """The worker was ended by something that may not be the student's doing."""


class Supervisor:
    """Starts confined workers for one assignment. They cannot read its source, or `private`."""

    def __init__(self, assignment: Assignment, private: Sequence[Path]) -> None:
        self.assignment, self.stopping = assignment, Event()
        self.landlock = _has_landlock()
        folder, others = assignment.folder.resolve(), {path.resolve() for path in private}
        if folder in others:
            raise GametreeError(
                f"Students' code can read the files in {assignment.folder}. "
                "Keep the submissions and the results in other folders."
            )
        inside = {path for path in others if folder in path.parents}
        files = {str(f.relative_to(assignment.folder)): f.resolve() for f in assignment.data_files}
        self.data = {name: f for name, f in files.items() if inside.isdisjoint([f, *f.parents])}
        roots = [assignment.folder.parent, folder, *others]
        below = (path for root in roots for depth in ("*", "*/*") for path in root.glob(depth))
        self.private = [path.resolve() for path in (*roots, *filter(Path.is_symlink, below))]

    def job(self, submission: Submission) -> Message:
        """Return what a worker needs to run the cells. It holds no test."""
        assignment = self.assignment
        return submission.job() | {"given": assignment.given, "blanks": assignment.blank_answers}


class Worker:
    """One confined process. It has ended, with all that it started, once `close` returns."""

    def __init__(self, supervisor: Supervisor) -> None:
        self.supervisor, self.step = supervisor, ""  # the statement or test that it last began
        self.refused: list[str] = []
        self.process: psutil.Process | None = None
        self.requests, self.replies = SimpleQueue[bytes](), Queue[bytes](maxsize=8)
        self.lifeline: int | None = None
        self.looked, self.wall_seconds = monotonic(), 0.0

    def start(self) -> None:
        try:
            requests, replies, lifeline = os.pipe(), os.pipe(), os.pipe()
            self.lifeline, theirs = lifeline[1], (requests[0], replies[1], lifeline[0])
            # Threads, because Windows cannot wait on a pipe with a time limit.
            Thread(target=self._write, args=(requests[1],), daemon=True).start()
            Thread(target=self._read, args=(replies[0],), daemon=True).start()
            try:
                launch(*theirs)
            finally:
                for pipe in theirs:
                    os.close(pipe)
            rules = self.supervisor.data, self.supervisor.private, self.supervisor.landlock
            started = self.ask("confine", *rules)
            self.process, self.scratch = psutil.Process(started["pid"]), started["scratch"]
        except (OSError, psutil.Error, Stopped) as error:
            raise MachineFault(f"Python could not start ({error})") from None

    def ask(self, request: str, *arguments: Any, seconds: float = 0, steps: int = 1) -> Message:
        """Send a request, and return the reply. Each step that is announced gets `seconds` of CPU
        time, but all of them together get no more than `steps` times that."""
        self.requests.put(pickle.dumps((token := secrets.token_hex(), request, arguments)))
        wall = WALL_FACTOR * seconds + WALL_EXTRA if self.process else STARTING_SECONDS
        began = step_began = self._clocks()
        while True:
            message, now = self._next_message(), self._clocks()
            if isinstance(message.get("step"), str):
                self.step, step_began = message["step"], now
            if max(now[0] - step_began[0], (now[0] - began[0]) / steps) > seconds:
                raise Stopped("time-out")
            if message.get("token") == token:
                return message
            if max(now[1] - step_began[1], (now[1] - began[1]) / steps) > wall:
                raise Stopped("waiting") if self._is_asleep() else MachineFault(BUSY)

    def cpu_seconds(self) -> float:
        with suppress(psutil.Error):
            return float(sum(self.process.cpu_times()[:2])) if self.process else 0
        return 0

    def machine_error(self, reply: Message) -> str:
        """Return a fault of the machine that may have caused the failure that this reply tells
        of."""
        if found := MACHINE_ERROR.search(str(reply)):
            return found[0]
        with suppress(OSError):
            return "the disk is full" if shutil.disk_usage(self.scratch).free < FULL_DISK else ""
        return "the scratch folder is gone"

    def close(self) -> None:
        if self.lifeline is not None:
            os.close(self.lifeline)
            self.lifeline = None
            self.requests.put(b"")
            with suppress(Empty):
                while self.replies.get(timeout=WALL_EXTRA) and self.process:
                    pass

    def _clocks(self) -> tuple[float, float]:
        """Return the CPU time and the wall-clock time, less any pause of the grader, as by
        Ctrl+Z."""
        last, self.looked = self.looked, monotonic()
        self.wall_seconds += min(self.looked - last, 1)
        return self.cpu_seconds(), self.wall_seconds

    def _next_message(self) -> Message:
        """Return the next line that is a JSON object, or {} if none comes soon. Raises if it
        ended."""
        if self.supervisor.stopping.is_set():
            raise KeyboardInterrupt
        message = self._parsed_line()
        if isinstance(refused := message.get("refused"), list):
            self.refused = [shortened(" ".join(str(what).split()), 120) for what in refused[:10]]
        if "machine" in message:
            raise MachineFault(shortened(str(message["machine"]), 200))
        if message.get("exit") in KILLED:
            raise MachineFault("its process was killed")
        if message.get("exit") == OUT_OF_MEMORY or self._bytes_used() > MOST_BYTES:
            raise Stopped("out of memory")
        if "exit" in message:
            raise Stopped("crash")
        return message

    def _parsed_line(self) -> Message:
        with suppress(Empty, ValueError, RecursionError):
            if not (line := self.replies.get(timeout=0.05)):
                self.replies.put(line)  # for `close`
                return {"machine": "its process ended with no report"}
            if isinstance(message := json.loads(line), dict):
                return message
        return {}

    def _bytes_used(self) -> int:
        with suppress(psutil.Error):  # on Linux, the kernel keeps this limit
            if self.process and sys.platform != "linux":
                return int(self.process.memory_info().rss)
        return 0

    def _is_asleep(self) -> bool:
        with suppress(psutil.Error):
            return bool(self.process and self.process.status() == psutil.STATUS_SLEEPING)
        return False

    def _write(self, pipe: int) -> None:
        with suppress(OSError), open(pipe, "wb") as stream:
            while request := self.requests.get():
                stream.write(request)
                stream.flush()

    def _read(self, pipe: int) -> None:
        with open(pipe, "rb") as stream:
            while line := stream.readline(LONGEST_LINE):
                if line.strip():
                    self.replies.put(line)
        self.replies.put(b"")


@cache
def _has_landlock() -> bool:
    """Return whether this system has Landlock, and say so once if it does not."""
    if sys.platform == "linux" and not find_spec("py_landlock"):
        raise GametreeError("This needs py-landlock. Run: python -m pip install py-landlock")
    if not landlock_version():
        print(
            "This system has no Landlock (Linux 5.13 or later), so only Python confines students' "
            "code. Code that is written to escape can do so. See docs/confinement.md.",
            file=sys.stderr,
        )
    return bool(landlock_version())
