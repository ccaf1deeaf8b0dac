"""The ways to read one line as edges. Which is meant may depend on the other lines."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from gametree.notation.brackets import unquoted
from gametree.notation.cells import AMOUNT
from gametree.notation.text import QUOTED, is_numeral

EXAMPLES = "Write an edge on each line, such as S A 2, S -> A: 2 or S,A,2."
COST = re.compile(
    r"(?:\s*(?P<mark>[:=,(\[]|(?<=\s)-(?=\s))\s*|\s+)"
    rf"(?:(?:cost|weight)[ :=]*)?(?P<cost>{AMOUNT})(?: ?km)?[)\]]?$"
)
ARROW = r"<[-=]+>|↔|[-=]+>|[→⟶➔⇒]|<[-=]+|←|(?<=\s)[<>](?=\s)|(?<=\w)>(?=\w)"
JOINS = (ARROW, r"\s(?:-+|to)\s|--+", r"\s{2,}|\t", r"[\s-]")  # the plainest sign first
NAME = rf"(?:{QUOTED}|\w[\w .'-]*?)"
IN_BRACKETS = re.compile(  # (S, A, 2) or c(S, A) = 2
    rf"\w*[(\[]\s*({NAME})\s*(?:,|\sto\s)\s*({NAME})\s*"
    rf"(?:,\s*({AMOUNT})\s*[)\]]|[)\]](?:\s*[:=]?\s*({AMOUNT}))?)[\s,;]*"
)
HEAD = re.compile(rf"({NAME})\s*(:|[-=]+>|[→⟶➔⇒])\s*")
SUCCESSOR = re.compile(  # (A, 2) or A (2) or A 2 or A
    rf"(?:\(\s*({NAME})\s*,\s*({AMOUNT})\s*\)"
    rf"|({NAME})\s*[(\[](?:(?:cost|weight)[ :=]*)?({AMOUNT})[)\]]"
    rf"|({NAME})(?:(?:\s*[:=]\s*|\s+)({AMOUNT}))?\s*(?=[,;]|$))[\s,;]*"
)
NAME_COMMA_COST = re.compile(r"([^\W\d]\w*),(\d+(?:\.\d+)?)(?:\s+|$)")  # as in S: A,2 B,3
MOST_WORDS = 12


@dataclass(slots=True)
class EdgeLine:
    at: int
    words: str
    readings: list[tuple[str, str, str]]  # from, what joins them, to (or "", at a dead end)
    cost: str | None = None
    fault: str = f"This is not an edge. {EXAMPLES}"


def from_brackets(at: int, words: str) -> list[EdgeLine]:
    found = _series(IN_BRACKETS, words)
    if found[1:] and any(is_numeral(m[1]) and not (m[3] or m[4]) for m in found):
        return []  # (0, 0), (0, 1) may be two squares of a grid
    return [EdgeLine(at, words, [(_tidy(m[1]), ",", _tidy(m[2]))], m[3] or m[4]) for m in found]


def from_successors(at: int, words: str, is_state: Callable[[str], bool]) -> list[EdgeLine]:
    """The edges in `S -> A (1), B (4)` or `S: A 2, B 3`. A title's colon follows no state."""
    head = HEAD.match(words)
    if not head:
        return []
    state, rest, colon = _tidy(head[1]), words[head.end() :], head[2] == ":"
    if re.fullmatch(r"-?|\[\]|\{\}|\(?(?i:none)\)?", rest):
        return (
            [EdgeLine(at, words, [(state, "->", "")])]
            if is_state(state) and (colon or rest)
            else []
        )
    rest = rest[1:-1].strip() if rest[0] + rest[-1] in ("[]", "{}") and rest[1:-1].strip() else rest
    if colon and _series(NAME_COMMA_COST, rest):
        rest = NAME_COMMA_COST.sub(r"(\1, \2)", rest)
    onward = [(_tidy(m[1] or m[3] or m[5]), m[2] or m[4] or m[6]) for m in _series(SUCCESSOR, rest)]
    alike = len({name[0].isupper() for name in (state or " ", *rest.split())}) == 1
    if len(onward) == 1 and not onward[0][1] and alike and not is_state(rest) and rest[0].isalnum():
        onward = [(name, None) for name in rest.split()]  # S -> A B
    names = [name for name, _ in onward]
    if not is_numeral(state) and any(map(is_numeral, names)) or len(names) < 2 and not colon:
        return []
    if not colon and len(names) == 2 and is_numeral(names[1]) and not onward[1][1]:
        fault = "Is this one edge and its cost, or two edges? Write 0 -> 1: 2, or 0: 1, 2."
        return [EdgeLine(at, words, [], fault=fault)] if re.fullmatch(r"\d+, *\d+", rest) else []
    if colon and not (is_state(state) or len(state) < 3 and all(map(is_state, names))):
        return []
    return [EdgeLine(at, words, [(state, "->", name)], cost) for name, cost in onward]


def _series(pattern: re.Pattern[str], words: str) -> list[re.Match[str]]:
    """Matches that follow one another to the end of `words`, or else none."""
    found, end = [], 0
    while match := pattern.match(words, end):
        found.append(match)
        end = match.end()
    return found if end == len(words) else []


def from_cells(at: int, words: str, row: list[str]) -> EdgeLine:
    a, b, cost = [*row, ""][:3]
    cost = re.sub(r"(?<=\d) (?=\d{3}\b)| ?km$", "", cost)
    if cost and not re.fullmatch(AMOUNT, cost) and "(" not in a:
        return EdgeLine(at, words, [], fault=f"The cost {cost!r} is not a number. {EXAMPLES}")
    if row[3:]:
        return EdgeLine(at, words, [], fault=f"This has over three cells. {EXAMPLES}")
    if any(name.count("(") != name.count(")") for name in (a, b)):
        return EdgeLine(at, words, [])
    if not (a and b):
        return EdgeLine(
            at, words, [], fault="An edge needs a state at each end. Fill the empty cell."
        )
    return EdgeLine(at, words, [(_tidy(a), ",", _tidy(b))], cost or None)


def from_row(at: int, words: str, row: list[str]) -> list[EdgeLine]:
    """The edges in a row: its cells make one, or each is one, or one has a comma in it."""
    if row[1:] and not row[2:] and re.search(ARROW, row[0]) and re.search(r"[|;]", words):
        words = f"{row[0]}: {row[1]}" if re.fullmatch(AMOUNT, row[1]) else words  # | S -> A | 2 |
    if len(row) == 1 and row[0] not in words:  # csv took the quotes from a name
        return [_from_words(at, words)]
    each = [_from_words(at + words.find(cell), cell) for cell in row]
    if all(line.readings and (line.cost or re.search(ARROW, line.words)) for line in each):
        return each
    whole = _from_words(at, words)
    if len(row) == 1 or re.search(ARROW, words) or len(row) == 2 and whole.readings and whole.cost:
        return [whole]
    return [from_cells(at, words, row)]


def _from_words(at: int, words: str) -> EdgeLine:
    if found := COST.search(words):
        readings = _readings(words[: found.start()])
        # In "Room 1 - Room 2", the 2 is part of a name.
        readings = [
            r
            for r in readings
            if found["mark"] or not re.fullmatch(rf"{re.escape(r[2])} \d+", r[0])
        ]
        if readings:
            return EdgeLine(at, words, readings, found["cost"])
    return EdgeLine(at, words, _readings(words))


def _readings(names: str) -> list[tuple[str, str, str]]:
    masked = re.sub(QUOTED, lambda quoted: "_" * len(quoted[0]), names)
    for join in JOINS:
        if found := list(re.finditer(join, masked)):
            if len(found) > MOST_WORDS:
                break
            sides = ((m, masked[: m.start()] + masked[m.end() :]) for m in found)
            usable = (
                m for m, rest in sides if not re.search(rf"[,;:=()\[\]{{}}]|{ARROW}|\s-\s", rest)
            )
            split = (
                (_tidy(names[: m.start()]), m[0].strip(), _tidy(names[m.end() :])) for m in usable
            )
            return list(
                {
                    (a, b): (a, j, b)
                    for a, j, b in split
                    if a and b and "-" not in a[-1] + b[0] + b[-1] and "--" not in a
                }.values()
            )
    return []


def _tidy(name: str) -> str:
    return " ".join(unquoted(name.strip()).split())
