"""The answer to "for which values?": a range of numbers, how it is typed, and what it earns."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from math import inf, isfinite
from typing import Any, NamedTuple

from gametree.errors import GametreeError, brief, is_number
from gametree.tracing.value_text import number
from gametree.tutor.by_hand.kinds.parts import Credit, plain
from gametree.tutor.by_hand.marking import read_number

HOW = (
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


class Range(NamedTuple):
    low: float = -inf
    high: float = inf
    low_open: bool = False
    high_open: bool = False

    def holds(self, value: float) -> bool:
        above = value > self.low if self.low_open else value >= self.low
        return above and (value < self.high if self.high_open else value <= self.high)

    def within(self, other: "Range") -> "Range":
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, closed = min((self.high, not self.high_open), (other.high, not other.high_open))
        both = Range(low, high, low_open and isfinite(low), not closed and isfinite(high))
        return both if low < high or isfinite(low) and both.holds(low) else NOTHING

    def written(self, name: str) -> str:
        if self in (NOTHING, Range()):
            return "none" if self == NOTHING else "all"
        low, high = number(self.low), number(self.high)
        if self.low == self.high:
            return f"{name} = {low}"
        if self.high == inf:
            return f"{name} {'>' if self.low_open else '≥'} {low}"
        start = "" if self.low == -inf else f"{low} {'<' if self.low_open else '≤'} "
        return f"{start}{name} {'<' if self.high_open else '≤'} {high}"

    def typed(self, name: str) -> str:
        return self.written(name).replace("≤", "<=").replace("≥", ">=").replace("−", "-")


NOTHING = Range(inf, -inf)


def samples(limits: Iterable[float]) -> list[float]:
    """In order: each finite limit, and a number in each stretch that they leave."""
    points = sorted(set(filter(isfinite, limits))) or [0]
    between = [a + 1 if a + 1 < b else (a + b) / 2 for a, b in pairwise(points)]
    return sorted([points[0] - 1, *points, *between, points[-1] + 1])


def range_credit(
    given: Any, right: Range, name: str, why: Callable[[float], str], allowed: Range
) -> Credit:
    """`why` says what happens at one value. Values outside `allowed` are ignored."""
    theirs = read_range(given, name).within(allowed)
    tried = samples([*theirs[:2], *right[:2]])
    wrong = [value for value in tried if theirs.holds(value) != right.holds(value)]
    if not wrong:
        return Credit(0)
    found = any(theirs[end] == right[end] and isfinite(right[end]) for end in (0, 1))
    lacking = any(isfinite(right[end]) and not isfinite(theirs[end]) for end in (0, 1))
    slips = sum(theirs[end::2] != right[end::2] for end in (0, 1)) if found and not lacking else 2
    verb = "includes" if theirs.holds(wrong[0]) else "leaves out"
    return Credit(slips, f"Your range {verb} {name} = {number(wrong[0])}. {why(wrong[0])}")


def read_range(given: Any, name: str) -> Range:
    """Inequalities, an interval in brackets, "2 to 5", one number, "all" or "none"."""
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
            whole = Range()
            for found in filter(None, ranges):
                whole = whole.within(found)
            return whole
    raise GametreeError(f"{brief(given)} is not one range of values of {name}.")


def _tidied(given: str, name: str) -> str:
    """With no spaces, signs for words, and x for the name."""
    text = " ".join(given.casefold().split())
    inner = re.escape(name.casefold().removeprefix("h(").removesuffix(")"))
    text = re.sub(rf"\bh ?[(\[] ?{inner} ?[)\]]|\b(?:h_?)?{inner}\b(?<!\d)|\bh\b", "x", text)
    for sign, words in SPELLINGS.items():
        text = re.sub(words, sign, text)
    return text.replace(" ", "")


def _one_range(text: str) -> Range | None:
    if re.fullmatch(r"(none|no|never|nothing|empty|impossible|∅|\{\})x?", text):
        return NOTHING
    if re.fullmatch(r"(all|any|always|every)x?", text):
        return Range()
    if found := re.fullmatch(rf"x?=?([\[(\]])({NUMBER})(?:[,;]|\.\.)({NUMBER})([\])\[])", text):
        return Range(_value(found[2]), _value(found[3]), found[1] != "[", found[4] != "]")
    if found := re.fullmatch(rf"x?=*({NUMBER})(?:(?:to|and|\.\.\.?|-)({NUMBER}))?", text):
        return Range(*sorted([_value(found[1]), _value(found[2] or found[1])]))  # type: ignore[arg-type]
    found = re.fullmatch(
        rf"(?:(?:all|any)?({NUMBER})([<>]=?)x|(?:all|any)?x?)(?:([<>]=?)({NUMBER}))?", text
    )
    if not found or not (found[1] or found[4]):
        return None
    turned = (found[2] or "").translate(str.maketrans("<>", "><"))
    return _side(turned, found[1]).within(_side(found[3], found[4]))


def _side(sign: str | None, limit: str) -> Range:
    if not sign:
        return Range()
    if sign[0] == "<":
        return Range(high=_value(limit), high_open=sign == "<")
    return Range(low=_value(limit), low_open=sign == ">")


def _value(numeral: str) -> float:
    return float(numeral) if "inf" in numeral else plain(read_number(numeral, "range"))
