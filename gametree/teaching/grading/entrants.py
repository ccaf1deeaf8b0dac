"""A student's player, as the referee sees it: a process of its own, with the grader's limits."""

import json
import os
import pickle
import random
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread
from time import monotonic
from typing import IO, Any

from gametree.games.protocol import Move, State
from gametree.teaching.grading.assignments import Assignment
from gametree.teaching.grading.nursery import Nursery
from gametree.teaching.grading.running import MOST_BYTES
from gametree.teaching.grading.submissions import Submission
from gametree.teaching.grading.worker import OUT_OF_MEMORY
from gametree.tracing.matches.seats import Forfeit

MOST_STOPS = 3  # in play, and as many again while its notebook runs
STARTING_SECONDS = 30  # starting Python is not the student's time
LOADING_STATEMENTS = 4  # the whole notebook gets the time of this many
LONGEST_LINE = 10_000


class Stopped(Forfeit):
    """The process died or ran out of time."""


class TalkingNursery(Nursery):
    """Its worker takes requests, and replies, through pipes."""

    module = "gametree.teaching.grading.entrant_worker"
    pipes = subprocess.PIPE


class Entrant:
    """Nothing that the process sends is trusted: it is read as JSON, and a move is an index."""

    def __init__(self, assignment: Assignment, submission: Submission, seconds: float) -> None:
        self.folder, self.seconds, self.seconds_left = assignment.folder, seconds, seconds
        self.skip: list[str] = []  # statements that stopped the process
        self.job = submission.job() | {"given": assignment.given, "tests": {}, "skip": self.skip}
        self.job |= {"blanks": assignment.blank_answers, "log": os.devnull, "bytes": MOST_BYTES}
        self.process: subprocess.Popen[bytes] | None = None
        self.cleanup = ExitStack()
        self.stops, self.withdrawal = 0, ""

    def new_game(self) -> None:
        self.seconds_left = self.seconds

    def choose(self, state: State, moves: Sequence[Move]) -> int:
        while not (self.process or self.withdrawal):
            self._start()
        if self.withdrawal:
            raise Forfeit(self.withdrawal)
        try:
            return self._ask(state, moves)
        except Stopped as stopped:
            self.close()
            self.stops += 1
            if self.stops == MOST_STOPS:
                self.withdrawal = f"was withdrawn after {MOST_STOPS} stops: last, it {stopped}"
            raise

    def close(self) -> None:
        self.cleanup.close()
        self.process = None

    def _ask(self, state: State, moves: Sequence[Move]) -> int:
        asked = monotonic()
        self.requests.put(pickle.dumps((state, moves, random.random())))
        reply = self._reply(self.seconds_left)
        self.seconds_left -= monotonic() - asked
        if reply.get("forfeit", "") == "raised MemoryError":
            raise Stopped("ran out of memory")
        if "forfeit" in reply:
            raise Forfeit(str(reply["forfeit"]))
        if type(choice := reply.get("choice")) is not int or choice not in range(len(moves)):
            raise Stopped("sent something that is not a move")
        return choice

    def _start(self) -> None:
        """As in grading, a statement that hangs or kills Python is left out the next time."""
        self._launch()
        entry: dict[str, Any] = {}
        try:
            entry = self._reply(self.seconds + STARTING_SECONDS)
            deadline = monotonic() + LOADING_STATEMENTS * self.seconds
            while not entry.get("finished"):
                entry = self._reply(min(self.seconds, deadline - monotonic()))
        except Stopped as stopped:
            self.close()
            self.skip.append(str(entry.get("step")))
            if len(self.skip) == MOST_STOPS:
                self.withdrawal = f"was withdrawn: its notebook {stopped} before play began"

    def _launch(self) -> None:
        scratch = Path(self.cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        shutil.copytree(self.folder, scratch / "home", ignore=shutil.ignore_patterns("*.ipynb"))
        (scratch / "job").write_text(json.dumps(self.job))
        nursery = TalkingNursery()
        nursery.start(scratch)
        self.process = process = nursery.process
        assert process
        # Threads, because Windows cannot wait on a pipe with a time limit.
        self.requests, self.replies = SimpleQueue[bytes](), SimpleQueue[bytes]()
        Thread(target=_write, args=(process.stdin, self.requests), daemon=True).start()
        Thread(target=_read, args=(process.stdout, self.replies), daemon=True).start()
        self.cleanup.callback(self.requests.put, b"")
        self.cleanup.callback(nursery.close)

    def _reply(self, seconds: float) -> dict[str, Any]:
        assert self.process
        try:
            line = self.replies.get(timeout=max(0, seconds))
        except Empty:
            raise Stopped(f"went over its {self.seconds:g} s") from None
        with suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(line), dict):
                return reply
        with suppress(subprocess.TimeoutExpired):
            if self.process.wait(1) == OUT_OF_MEMORY:
                raise Stopped("ran out of memory")
        raise Stopped("made Python stop")


def _write(pipe: IO[bytes], requests: SimpleQueue[bytes]) -> None:
    with suppress(OSError, ValueError):
        while request := requests.get():
            pipe.write(request)


def _read(pipe: IO[bytes], replies: SimpleQueue[bytes]) -> None:
    with suppress(OSError, ValueError):
        while line := pipe.readline(LONGEST_LINE):
            replies.put(line)
    replies.put(b"")
