"""The answer to "for which values?": a range of numbers, how it is typed, and what it earns."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from math import inf, isfinite
from typing import Any, NamedTuple

from gametree.errors import GametreeError, brief, is_number
from gametree.tracing.value_text import number
from gametree.tutor.by_hand.base import AnswerPart
from gametree.tutor.by_hand.marking import read_number, rounded

SLIPS_IN_A_RANGE = (
    "A range is two steps, its lower and its upper limit. A wrong limit is a slip, and so is < for "
    "≤ or the reverse. A range that lacks a limit, or has no number right, is two slips."
)
NUMBER = r"[-+]?(?:inf|\d*\.?\d+(?:/\d+)?)"
SPELLINGS = {  # in the order applied
    "-": r"[−–—]",
    "inf": r"∞|infinity",
    "<=": r"≤|⩽|=<|at most|up to|no more than|(?:less|smaller) than or equal to",
    ">=": r"≥|⩾|=>|at least|no less than|(?:greater|more|larger) than or equal to",
    r"\1<=x": rf"({NUMBER}) (?:or|and) (?:more|greater|higher|above|over)",
    r"\1>=x": rf"({NUMBER}) (?:or|and) (?:less|smaller|lower|below|under)",
    "<": r"(?:less|smaller) than|below|under",
    ">": r"(?:greater|more|larger) than|above|over",
    "": r"\b(?:for|when|if|is|in|from|between|inclusive|only|values?|of|real|numbers?)\b|∈|\.$",
}


class NumberRange(NamedTuple):
    low: float = -inf
    high: float = inf
    low_open: bool = False
    high_open: bool = False

    def holds(self, value: float) -> bool:
        above = value > self.low if self.low_open else value >= self.low
        return above and (value < self.high if self.high_open else value <= self.high)

    def within(self, other: "NumberRange") -> "NumberRange":
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, closed = min((self.high, not self.high_open), (other.high, not other.high_open))
        both = NumberRange(low, high, low_open and isfinite(low), not closed and isfinite(high))
        return both if low < high or isfinite(low) and both.holds(low) else NOTHING

    def written(self, name: str) -> str:
        if self in (NOTHING, NumberRange()):
            return "none" if self == NOTHING else "all"
        low, high = number(self.low), number(self.high)
        if self.low == self.high:
            return f"{name} = {low}"
        if self.high == inf:
            return f"{name} {'>' if self.low_open else '≥'} {low}"
        start = "" if self.low == -inf else f"{low} {'<' if self.low_open else '≤'} "
        return f"{start}{name} {'<' if self.high_open else '≤'} {high}"


NOTHING = NumberRange(inf, -inf)


def samples(limits: Iterable[float]) -> list[float]:
    """Return each finite limit, and a number below, between and above them, in order."""
    points = sorted(set(filter(isfinite, limits))) or [0]
    between = [a + 1 if a + 1 < b else (a + b) / 2 for a, b in pairwise(points)]
    return sorted([points[0] - 1, *points, *between, points[-1] + 1])


def range_part(
    name: str,
    label: str,
    expected: NumberRange,
    variable: str,
    hint: str,
    explain: Callable[[float], str],
    lowest: float = -inf,
) -> AnswerPart:
    """Return a part that asks for a range of `variable`. Values under `lowest` are ignored.

    `explain` says what happens at one value.
    """

    def read(given: Any, _part: str) -> NumberRange:
        return read_range(given, variable).within(NumberRange(lowest))

    def compare(given: NumberRange) -> tuple[int, str]:
        tried = samples([*given[:2], *expected[:2]])
        wrong = next((x for x in tried if given.holds(x) != expected.holds(x)), None)
        if wrong is None:
            return 0, ""
        found = any(given[end] == expected[end] and isfinite(expected[end]) for end in (0, 1))
        lacking = any(isfinite(expected[end]) and not isfinite(given[end]) for end in (0, 1))
        wrong_ends = sum(given[end::2] != expected[end::2] for end in (0, 1))
        verb = "includes" if given.holds(wrong) else "leaves out"
        text = f"Your range {verb} {variable} = {number(wrong)}. {explain(wrong)}"
        return wrong_ends if found and not lacking else 2, text

    shown = expected.written(variable)
    typed = shown.replace("≤", "<=").replace("≥", ">=").replace("−", "-")
    return AnswerPart(name, label, typed, shown, read, compare, hint, steps=2)


def read_range(given: Any, name: str) -> NumberRange:
    """Return the range in inequalities, an interval, "2 to 5", one number, "all" or "none"."""
    if isinstance(given, list | tuple) and len(given) in (0, 2):
        given = " to ".join(str(read_number(end, name)) for end in given) or "none"
    if is_number(given):
        given = str(read_number(given, name))
    if isinstance(given, str) and len(given) < 200:
        text = _tidied(given, name)
        ranges = [_one_range(text)]
        if ranges == [None]:
            ranges = [_one_range(clause) for clause in re.split(r",?and|&&?|[,;]", text)]
            if any(found and found.low == found.high for found in ranges):
                ranges = [None]  # "3, 5" may be a list or a range
        if None not in ranges:
            whole = NumberRange()
            for found in filter(None, ranges):
                whole = whole.within(found)
            return whole
    raise GametreeError(f"{brief(given)} is not one range of values of {name}.")


def _tidied(given: str, name: str) -> str:
    """Return the text with no spaces, with signs for words, and with x for the name."""
    text = " ".join(given.casefold().split())
    inner = re.escape(name.casefold().removeprefix("h(").removesuffix(")"))
    text = re.sub(rf"\bh ?[(\[] ?{inner} ?[)\]]|\b(?:h_?)?{inner}\b(?<!\d)|\bh\b", "x", text)
    for sign, words in SPELLINGS.items():
        text = re.sub(words, sign, text)
    return text.replace(" ", "")


def _one_range(text: str) -> NumberRange | None:
    if re.fullmatch(r"(none|no|never|nothing|empty|impossible|∅|\{\})x?", text):
        return NOTHING
    if re.fullmatch(r"(all|any|always|every)x?", text):
        return NumberRange()
    if found := re.fullmatch(rf"x?=?([\[(\]])({NUMBER})(?:[,;]|\.\.)({NUMBER})([\])\[])", text):
        return NumberRange(_value(found[2]), _value(found[3]), found[1] != "[", found[4] != "]")
    if found := re.fullmatch(rf"x?=*({NUMBER})(?:(?:to|and|\.\.\.?|-)({NUMBER}))?", text):
        return NumberRange(*sorted([_value(found[1]), _value(found[2] or found[1])]))  # type: ignore[arg-type]
    found = re.fullmatch(
        rf"(?:(?:all|any)?({NUMBER})([<>]=?)x|(?:all|any)?x?)(?:([<>]=?)({NUMBER}))?", text
    )
    if not found or not (found[1] or found[4]):
        return None
    turned = (found[2] or "").translate(str.maketrans("<>", "><"))
    return _side(turned, found[1]).within(_side(found[3], found[4]))


def _side(sign: str | None, limit: str) -> NumberRange:
    if not sign:
        return NumberRange()
    if sign[0] == "<":
        return NumberRange(high=_value(limit), high_open=sign == "<")
    return NumberRange(low=_value(limit), low_open=sign == ">")


def _value(numeral: str) -> float:
    return float(numeral) if "inf" in numeral else rounded(read_number(numeral, "range"))
