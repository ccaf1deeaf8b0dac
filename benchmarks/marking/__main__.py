"""Marks guesses and slips for every kind and level, and prints the marks out of 10.

    python -m benchmarks.marking [SEEDS [KIND...]]

Odd seeds use rules that are not the defaults. It fails if a family of guesses that are two or more
slips from the key averages over 5 at any level, or if an answer with one slip earns under 7.5.
"""

import sys
from statistics import mean

from benchmarks.marking.sweep import STUDENTS, sweep


def main(seeds: int, kinds: list[str]) -> bool:
    fair = True
    for kind in kinds:
        levels = [sweep(kind, level, range(seeds)) for level in (1, 2, 3)]
        print(f"\n{kind:48}{'level 1':>14}{'level 2':>14}{'level 3':>14}")
        for group, name in sorted({family for marks in levels for family in marks}):
            summary = min if group == "one slip" else mean
            found = [marks.get((group, name), []) for marks in levels]
            cells = [f"{summary(each):.1f} of {len(each):4}" if each else "" for each in found]
            print(f"  {summary.__name__:5}{group:10}{name:31}", *(f"{c:>13}" for c in cells))
            for each in filter(None, found):
                fair &= {"guess": mean(each) <= 5, "one slip": min(each) >= 7.5}.get(group, True)
    return fair


sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 20, sys.argv[2:] or list(STUDENTS)))
