"""The process in which one submission runs."""

import gc
import json
import os
import sys
from pathlib import Path
from typing import Any

import gametree
from gametree.teaching.grading.notebook_run import NotebookRun
from gametree.views.templating import environment

OUT_OF_MEMORY = 3  # the exit status


class Worker:
    def __init__(self, job: dict[str, Any]) -> None:
        self.job = job
        self.log = os.open(job["log"], os.O_WRONLY | os.O_APPEND)
        self.notebook = NotebookRun(job, lambda step: self._note(step=step))

    def run(self) -> None:
        try:
            self.notebook.run_cells()
            for name, source in self.job["tests"].items():
                if name not in self.job["skip"]:
                    self._note(part=name, **self.notebook.test(name, source))
        except MemoryError:
            os._exit(OUT_OF_MEMORY)
        self._note(finished=True)

    def _note(self, **entry: Any) -> None:
        os.write(self.log, json.dumps(entry).encode() + b"\n")


def warm_up() -> None:
    """What nearly every worker would do: load the plots and fonts, and compile the templates."""
    gametree.plot_node_counts([gametree.minimax], gametree.TicTacToe(), [1]).figure.canvas.draw()
    sys.modules["matplotlib.pyplot"].close("all")
    environment().get_template("report.html")
    gc.freeze()  # so that a worker's collections do not copy these pages


def limit_resources(most_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes))
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes // 10, most_bytes // 10))
    sys.setrecursionlimit(3000)  # as in Jupyter


def main(job_file: str) -> None:
    job = json.loads(Path(job_file).read_text())
    limit_resources(job["bytes"])
    Worker(job).run()
    os._exit(0)  # without waiting for any thread that the student started
