"""Sets questions to the made-up students, and collects their marks."""

from collections import defaultdict
from collections.abc import Iterable
from random import Random
from typing import Any

import gametree as gt
from benchmarks.marking import graphs, parts, trees

BACKWARDS = {"right_to_left": True}
PRUNING = [BACKWARDS, {"prune_on_equal": False}]
BEST_FIRST = [
    {"ties": "alphabetical"},
    {"repeats": "reopen"},
    {"ties": "deepest", "repeats": "closed"},
]
STUDENTS: dict[str, tuple[Any, list[Any]]] = {  # and the other rules to try
    "minimax": (trees.Student, [BACKWARDS]),
    "alphabeta": (trees.Student, PRUNING),
    "expectiminimax": (trees.Student, [BACKWARDS]),
    "bfs": (graphs.Student, [{"goal_test": "expanded"}, {"repeats": "tree"}]),
    "dfs": (graphs.Student, [{"ties": "alphabetical"}]),
    "ucs": (graphs.Student, BEST_FIRST),
    "greedy": (graphs.Student, BEST_FIRST),
    "astar": (graphs.Student, [*BEST_FIRST, {"repeats": "tree"}]),
    "iterative_deepening": (parts.Deepening, [{"ties": "alphabetical"}]),
    "ida_star": (parts.Deepening, [{"ties": "alphabetical"}]),
    "admissible": (parts.Admissible, [{}]),
    "leaf_range": (parts.LeafRange, PRUNING),
    "reorder": (parts.Reorder, PRUNING),
}


def sweep(kind: str, level: int, seeds: Iterable[int]) -> dict[tuple[str, str], list[float]]:
    """The marks of each family of answers. One slip that is called a mistake is listed as 0."""
    marks = defaultdict(list)
    student_type, other_rules = STUDENTS[kind]
    for seed in seeds:
        rules = other_rules[seed // 2 % len(other_rules)] if seed % 2 else {}
        question = gt.question(kind, seed, level=level, **rules)
        student = student_type(question, Random(seed))
        for name, answer, away in student.guesses(gt.question(kind, -1 - seed, level=level).key):
            if away >= 2:
                marks["guess", name].append(question.mark(answer).score)
        for name, answer in {repr(pair): pair for pair in student.one_slip()}.values():
            marking = question.mark(answer)
            marks["one slip", name].append(0 if marking.mistake else marking.score)
        if answer := student.two_slips():
            marks["two slips", "small ones"].append(question.mark(answer).score)
    return marks
