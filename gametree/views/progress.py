"""tqdm's text bar, set up to leave only a blank line in a notebook, and nothing in a log."""

import sys
from collections.abc import Iterator, Sequence
from threading import RLock
from typing import TypeVar

from IPython.core.getipython import get_ipython
from tqdm import tqdm

Counted = TypeVar("Counted")

# The spaces that wipe the bar stay in a notebook, and nbval compares them. So its width is fixed.
LAYOUT = "{desc}: {percentage:3.0f}%|{bar:20}| {remaining:>8} left"


class _Bar(tqdm):  # type: ignore[type-arg]
    """With no thread and no lock between processes, since Pyodide has neither."""

    monitor_interval = 0
    _lock = RLock()


def progress(items: Sequence[Counted], label: str) -> Iterator[Counted]:
    """Yield the items, with a progress bar for as long as they last."""
    in_notebook = hasattr(get_ipython(), "kernel")
    stream = sys.stdout if in_notebook else sys.stderr  # a notebook shows stderr in red
    hidden = False if in_notebook else None  # None shows it only on a terminal
    return iter(
        _Bar(items, label, leave=False, file=stream, disable=hidden, bar_format=LAYOUT, miniters=1)
    )
