"""Starts workers. On Linux each is forked from a process that has done the imports already."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from select import select

QUIET = {
    "MPLBACKEND": "agg",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
}
# SIGINT must end a worker, which would take a KeyboardInterrupt for the student's own error.
START = "import signal; signal.signal(signal.SIGINT, signal.SIG_DFL); import {0}; {0}.{1}"


class Nursery:
    """It runs one worker at a time, in `folder`/home, on the job in `folder`/job."""

    module = "gametree.teaching.grading.worker"
    pipes = subprocess.DEVNULL  # for its input and output

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None

    def start(self, folder: Path) -> None:
        self.process = _python(self.module, "main('../job')", folder / "home", self.pipes)

    def status(self, seconds: float) -> int | None:
        """The worker's exit status, if it ends in that time."""
        assert self.process
        with suppress(subprocess.TimeoutExpired):
            return self.process.wait(seconds)
        return None

    def end_worker(self) -> None:
        self.close()

    def close(self) -> None:
        if process := self.process:
            with process:
                _kill_group(process.pid)
                process.kill()
        self.process = None


class ForkingNursery(Nursery):
    """No student's code runs in the process that forks, so each worker starts clean."""

    worker = 0  # its process id
    exit_status: int | None = None

    def start(self, folder: Path) -> None:
        if not self.process or self.process.poll() is not None:
            self.close()
            self.process = _python(__name__, "serve()", Path(os.sep), subprocess.PIPE)
        assert self.process.stdin
        self.worker, self.exit_status = 0, None
        with suppress(BrokenPipeError):
            self.process.stdin.write(os.fsencode(folder) + b"\n")

    def status(self, seconds: float) -> int | None:
        assert self.process and self.process.stdout
        while self.exit_status is None and select([self.process.stdout], [], [], seconds)[0]:
            line = self.process.stdout.readline()
            if line and not self.worker:
                self.worker = int(line)
            else:
                self.exit_status = int(line) if line else self.process.wait()
        return self.exit_status

    def end_worker(self) -> None:
        if self.worker:
            _kill_group(self.worker)
        if not self.worker or self.status(5) is None:
            self.close()


def new_nursery() -> Nursery:
    return ForkingNursery() if sys.platform == "linux" else Nursery()


def serve() -> None:
    """Reads a folder from each line, and answers with a worker's id and then its exit status."""
    from gametree.teaching.grading import worker

    worker.warm_up()
    for line in sys.stdin.buffer:
        if not (child := os.fork()):
            try:
                os.setsid()
                os.write(1, b"%d\n" % os.getpid())
                for stream in 0, 1:
                    os.dup2(os.open(os.devnull, os.O_RDWR), stream)
                os.chdir(Path(os.fsdecode(line[:-1]), "home"))
                worker.main("../job")
            finally:
                os._exit(1)
        os.write(1, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _python(module: str, call: str, folder: Path, pipes: int) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-c", START.format(module, call)],
        bufsize=0,
        stdin=pipes,
        stdout=pipes,
        stderr=subprocess.DEVNULL,
        cwd=folder,
        env=os.environ | QUIET,
        start_new_session=True,
    )


def _kill_group(leader: int) -> None:
    """With anything that it started."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)
