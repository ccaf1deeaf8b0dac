"""The ways to vary a plain case that make no difference to a right search.

A case is varied to an extreme, and in several ways at once. If it fails, it is made milder for as
long as it still fails, so the student sees only the variation that matters.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

# Every number stays below 10**9, which may therefore stand for infinity.
SCALES = [1, 10, 0.1, 1000, 0.001, 10**6, 1e-7, 10**8]
SIZES = [0, 2, 4, 6, 10, 20, 30, 50, 110]  # even, so that added plies do not change who starts
TINY, HUGE, MANY = SCALES[-2], SCALES[-1], SIZES[-1]


class Variation(NamedTuple):
    states: str = ""  # the kind of state, if not the usual one
    moves: str = ""  # the kind of move or action
    scale: float = 1  # multiplies every value, cost and estimate
    steps: int = 0  # forced moves that are added above the start
    before: int = 0  # useless moves that are added at the start, before the others
    after: int = 0  # and after them

    @property
    def is_large(self) -> bool:
        return bool(self.steps or self.before or self.after)

    def scaled(self, value: float) -> float:
        return round(value * self.scale, 12)

    def milder(self) -> Iterator["Variation"]:
        """Each variation that is milder in one way, the mildest first."""
        for field, value in self._asdict().items():
            levels: Any = [""] if isinstance(value, str) else SCALES if field == "scale" else SIZES
            for level in levels:
                if level == value:
                    break
                yield self._replace(**{field: level})

    def sentences(self, numbers: str) -> list[str]:
        """What its scale and size mean for a search. `numbers` is "values" or "costs"."""
        facts = {
            f"Here the {numbers} are large.": self.scale > 1,
            f"Here the {numbers} are fractions, and close together.": self.scale < 1,
            f"Here the search must go more than {self.steps} moves deep.": self.steps,
            f"Here the start has more than {self.before + self.after} moves.": (
                self.before or self.after
            ),
        }
        return [sentence for sentence, holds in facts.items() if holds]


def variation_of(subject: Any) -> Variation:
    return getattr(subject, "variation", Variation())
