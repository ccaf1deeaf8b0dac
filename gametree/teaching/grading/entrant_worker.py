"""The process in which one student's player lives. It runs their notebook as the grader's worker
does, and then answers each position that it is sent with a line of JSON."""

import json
import os
import pickle
import random
from pathlib import Path
from typing import Any

from gametree.teaching.grading.worker import Worker, limit_resources
from gametree.tracing.matches.seats import Forfeit, Seat


class EntrantWorker(Worker):
    def __init__(self, job: dict[str, Any]) -> None:
        super().__init__(job)
        # The pipes move aside, so that print and input cannot reach them.
        self.requests, self.log = os.fdopen(os.dup(0), "rb"), os.dup(1)
        for stream in 0, 1:
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    def serve(self) -> None:
        def player(game: Any, state: Any) -> Any:
            return self.notebook.given["entrant"](self.notebook.own)(game, state)

        seat = Seat(player, self.notebook.given["GAME"], self.notebook.given["NODES"], timed=False)
        while True:
            state, moves, seed = pickle.load(self.requests)
            random.seed(seed)
            try:
                self._note(choice=seat.choose(state, moves))
            except Forfeit as forfeit:
                self._note(forfeit=str(forfeit))


def main(job_file: str) -> None:
    job = json.loads(Path(job_file).read_text())
    limit_resources(job["bytes"])
    worker = EntrantWorker(job)
    worker.run()
    worker.serve()
