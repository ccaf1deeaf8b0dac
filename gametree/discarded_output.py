"""Hides what a student's code prints, and counts the lines.

It is in a folder that the runner does not watch, so that printing costs a timed player little.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout


class DiscardedOutput(io.TextIOBase):
    lines = 0

    def write(self, text: str) -> int:
        self.lines += text.count("\n")
        return len(text)


@contextmanager
def discarded_output() -> Iterator[DiscardedOutput]:
    with redirect_stdout(output := DiscardedOutput()), redirect_stderr(output):
        yield output
