"""What the students of every kind of question have in common."""

from collections.abc import Sequence
from typing import Any

Answer = dict[str, Any]
Answers = list[tuple[str, Answer]]  # each with the name of its family


def edits(a: Sequence[Any], b: Sequence[Any]) -> int:
    """The entries to add, remove or change. To move just one entry is one edit."""
    a, b = list(a), list(b)
    without = [[each[:i] + each[i + 1 :] for i in range(len(each))] for each in (a, b)]
    if a != b and sorted(a) == sorted(b) and any(rest in without[1] for rest in without[0]):
        return 1
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]
