"""What marking gives back, and how an answer's parts are read, whatever their case or spacing."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import floor
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from gametree.errors import GametreeError, brief, is_number, suggestion
from gametree.notation.text import Text, is_numeral
from gametree.tracing.value_text import number
from gametree.tracing.wording import plural
from gametree.tutor.by_hand.slips import Tally
from gametree.tutor.mistakes import likely_causes

if TYPE_CHECKING:
    from gametree.tutor.by_hand.base import Question

OUT_OF = 10
Read = TypeVar("Read")


class Slip(NamedTuple):
    part: str  # the key of the answer that it is in
    place: Any  # the node or state
    explanation: str
    hint: str  # says where to look, and gives nothing away


@dataclass(frozen=True, repr=False)
class Marking:
    score: float
    slips: Sequence[Slip] = ()  # in the order of the search
    causes: Sequence[str] = ()  # the known mistakes that would give this answer
    remark: str = ""
    charged: int = 0  # how many slips cost marks
    out_of: int = OUT_OF
    unread: Sequence[str] = ()  # why each entry that cannot be read earned nothing
    question: "Question[Any] | None" = field(default=None, compare=False)  # set by Question.mark
    answer: object = field(default=None, compare=False)  # as it was given

    @classmethod
    def of(
        cls,
        tally: Tally,
        slips: Sequence[Slip],
        causes: set[str],
        remark: str,
        unread: Sequence[str],
    ) -> "Marking":
        score, names = floor(tally.marks * 10 + 1e-9) / 10, sorted(causes) if slips else []
        return cls(score, slips, names, remark, min(tally.slips, tally.steps), unread=unread)

    @property
    def mistake(self) -> str | None:
        """The likely cause, if only one fits. A single slip is never taken for a mistake."""
        return self.causes[0] if len(self.causes) == 1 and self.charged > 1 else None

    @property
    def advice(self) -> list[str]:
        """The lines of the feedback that say nothing about marks."""
        lines = [f"The first wrong step: {slip.explanation}" for slip in self.slips[:1]]
        lines += likely_causes(self.causes, one_slip=self.charged < 2)
        return [*lines, self.remark] if self.remark else lines

    def feedback(self, out_of: float) -> str:
        """Plain text, with the mark rescaled to that total."""
        score = round(self.score * out_of / self.out_of, 2)
        headline = f"{number(score)} out of {number(out_of)}."
        if self.charged:
            headline += f" This is marked as {plural(self.charged, 'slip')}."
        elif self.score == self.out_of and not (self.slips or self.unread):
            headline += " All correct."
        return "\n".join([headline, *self.advice])

    def __repr__(self) -> str:
        return self.feedback(self.out_of)

    def _repr_markdown_(self) -> str:
        return "\n\n".join(re.sub(r"([\\`*_<>\[\]$&])", r"\\\1", repr(self)).split("\n"))


def spelling(name: object) -> str:
    return "".join(str(name).casefold().split())


def is_blank(given: object) -> bool:
    if isinstance(given, list | set) and len(given) == 1:  # the form's own [...] or {...}
        return next(iter(given)) is ...
    return given is None or given is ... or isinstance(given, str) and not given.strip(" .?")


class Entries:
    """The parts of an answer that were filled in. One that cannot be read spoils no other."""

    def __init__(self, answer: object, parts: Sequence[str]) -> None:
        self.given: dict[str, Any] = {}
        self.unread: list[str] = []
        known = {spelling(part): part for part in parts} | {part: part for part in parts}
        for key, given in _as_dict(answer).items():
            part = known.get(str(key)) or known.get(spelling(key))
            if part is None:
                self.unread.append(f"{brief(key)} is not asked for.{suggestion(key, parts)}")
            elif not is_blank(given):
                self.given[part] = given

    def read(self, part: str, reader: Callable[[Any, str], Read]) -> Read | None:
        """None if the part is blank or cannot be read."""
        try:
            return reader(self.given[part], part) if part in self.given else None
        except GametreeError as error:
            self.unread.append(str(error))
            return None


def _as_dict(answer: object) -> Mapping[Any, Any]:
    if is_blank(answer):
        return {}
    if isinstance(answer, str) and len(answer) < 20_000:
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            answer = ast.literal_eval(answer.strip())
    if not isinstance(answer, Mapping):
        raise GametreeError(f"{brief(answer)} is not a dict.")
    return answer


def read_list(given: Any, part: str) -> list[Any]:
    if isinstance(given, str):
        return [word for word in re.split(r"->|[\s,;→>\[\](){}'\"]+", given) if word]
    if is_number(given):
        return [given]
    if not isinstance(given, list | tuple | set | frozenset) or len(given) > 5_000:
        raise GametreeError(f"{part!r} must be a list, but it is {brief(given)}.")
    return [item for item in given if not is_blank(item)]


def read_number(given: Any, part: str) -> float:
    word = "".join(str(given).split()).replace("−", "-") if isinstance(given, str) else ""
    if is_numeral(word):
        given = Text(" ").number(word, 0)
    if (
        not is_number(given)
        or given != given  # NaN
        or isinstance(given, bool)
        or isinstance(given, int)
        and abs(given) > 1e300
    ):
        raise GametreeError(f"{part!r} must be a number, but it is {brief(given)}.")
    return given  # type: ignore[no-any-return]


def close(a: float, b: float) -> bool:
    """Equal, or as near as rounding to two decimal places leaves them."""
    return a == b or abs(a - b) < 0.00501
