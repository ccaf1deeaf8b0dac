"""Graphs written an edge to a line, whether typed or saved by a spreadsheet."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple

from gametree.errors import GametreeError
from gametree.notation.cells import AMOUNT, amount, cells, delimiter_of
from gametree.notation.columns import FROM, TO, cost_column, headed
from gametree.notation.edge_forms import (
    ARROW,
    EXAMPLES,
    EdgeLine,
    from_brackets,
    from_cells,
    from_row,
    from_successors,
)
from gametree.notation.literals import WrittenEdge
from gametree.notation.statements import STATE
from gametree.notation.text import LONGEST_LINE, MOST_TITLES, TITLE_WORDS, Text, is_numeral

MARKER = re.compile(r"[\s,;]*(?:(?:[-*•]|\d+[.)]|\(?(?:[a-z]|[ivx]+)\)|\(\d+\)(?=\s+\w))\s+)?")
# Most lines of a long file are this plain, and need none of the slower readings.
PLAIN = re.compile(
    r"(\w+)(?:([,;\t]) ?(\w+)\2 ?|( +|-| - | ?(?:->|→) ?)(\w+):? +\(?)(\d+(?:\.\d+)?)(?(2)|\)?)"
)
TWO_LETTERS = re.compile(rf"([A-Z])([A-Z])(?:\s*[:=,;]\s*|\s+)({AMOUNT})")
NAME_AND_NUMBER = re.compile(rf"[^\W\d][\w ]*?(?:\s*[:=,;]\s*|\s+){AMOUNT}")
# A header that is not read as one must still have the usual columns: from, to, cost.
OUT_OF_ORDER = (
    rf"^\W*(?:id|index|cost|weight|distance|{TO})"
    rf"(?:[,;\t|]\W*\w+[,;\t|]\W*\w+| (?:{FROM}) \w+)\W*$"
)
PASSES = 4


def read_edge_lines(text: Text, mentioned: set[str], directed: bool | None) -> list[WrittenEdge]:
    """The edges. `mentioned` are names known from elsewhere, which show where a name ends."""
    lines, has_header = _lines(text, mentioned, directed)
    _split_pairs_of_letters(lines, mentioned)
    if not has_header:
        _take_titles(text, lines, mentioned)
        _take_counts(text, lines)
        if (at := text.mention(OUT_OF_ORDER)) is not None:
            raise text.error(at, "Which column is which? Head them from, to and cost, with no #.")
    if lines[1:] and lines[-2].cost and _is_closing(lines[-1]):
        closing = lines.pop()
        if {*closing.words.split()} & _words(mentioned | _names(lines)):
            raise text.title_error(closing.at)
        text.skip_title(closing.at)
    if not lines:
        raise GametreeError(f"There are no edges here. {EXAMPLES}")
    _narrow(lines, mentioned)
    roads = [_road(text, line) for line in lines]
    _check_names(text, lines, mentioned)
    _check_lone_edges(text, lines, mentioned)
    return roads


def _road(text: Text, line: EdgeLine) -> WrittenEdge:
    if not line.readings:
        raise text.error(line.at, line.fault)
    if len(line.readings) > 1:
        ways = " or ".join(f"{a!r} to {b!r}" for a, _, b in line.readings[:4])
        raise text.error(line.at, f"Is this {ways}? Put each of the two names in quotes.")
    a, join, b = line.readings[0]
    if not line.cost and join in ("", ",") and is_numeral(b) and not is_numeral(a):
        raise text.error(
            line.at,
            f"Is this an estimate, or an edge? Write an estimate as h({a}) = {b}, or put a line "
            f"`Heuristic:` above a table of them. {EXAMPLES}",
        )
    cost = line.cost and amount(text, line.cost, line.at + max(0, line.words.rfind(line.cost)))
    one_way, backwards = _direction(join)
    return WrittenEdge(line.at, (b, a) if backwards else (a, b) if b else (a,), cost, one_way)


@cache
def _direction(join: str) -> tuple[bool | None, bool]:
    """Whether an edge is one-way, if its join says, and whether it points to the left."""
    back, forth = join.startswith(("<", "←", "↔")), join.endswith((*">→⟶➔⇒", "↔"))
    return back != forth if back or forth else None, back and not forth


class Header(NamedTuple):
    columns: list[int]  # of from, to and perhaps the cost
    delimiter: str  # empty for spaces
    width: int


def _lines(text: Text, mentioned: set[str], directed: bool | None) -> tuple[list[EdgeLine], bool]:
    """The readings of each line, and whether there was a header, which ends the titles."""
    lines: list[EdgeLine] = []
    header, is_state = None, _state_test(text, mentioned)
    for start, typed in text.lines():
        plain = PLAIN.fullmatch(typed)
        if plain and (not header or header == ([0, 1, 2], plain[2] or "", 3)):
            a, parted, cell, join, b, cost = plain.groups()
            reading = (a, ",", cell) if parted else (a, join.strip(), b)
            lines.append(EdgeLine(start, typed, [reading], cost))
            continue
        words = MARKER.sub("", typed, count=1)
        at = start + len(typed) - len(words)
        if not re.search(r"\w", words):
            text.skip_title(at)
        elif found := _header(text, start, typed, words, directed):
            if not header and not any(x.cost and x.readings and x.readings[0][1] for x in lines):
                below = {*re.findall(r"\w+", text.rest[start + len(typed) :] if lines else "")}
                while lines:
                    text.skip_title(lines.pop().at, below)
            header = found
        elif len(words) > LONGEST_LINE:
            raise text.error(at, f"This line is over {LONGEST_LINE} characters. {EXAMPLES}")
        elif header and (
            header.delimiter
            or header.columns != [0, 1, 2][: len(header.columns)]
            or header.width > 3
        ):
            lines.append(_from_columns(at, words, typed, header))
        else:
            several = from_brackets(at, words) or from_successors(at, words, is_state)
            lines += several or from_row(at, words, cells(words))
    return lines, bool(header)


def _header(text: Text, at: int, typed: str, words: str, directed: bool | None) -> Header | None:
    """What a line says of the columns below it, or None if it is not a header."""
    delimiter = delimiter_of(typed) if cells(words)[1:] else ""
    row = cells(typed, delimiter) if delimiter else words.split()
    sources, targets = headed(FROM, row), headed(TO, row)
    if targets and not sources and row[targets[0]].lower() != "end":
        sources = headed(STATE, row)
    if not (sources and targets) or headed(rf"[(\[]?{AMOUNT}[)\]]?|{ARROW}|-+", row):
        return None
    ends = [sources[0], targets[0]]
    if not delimiter and row[4:] and abs(ends[0] - ends[1]) > 1:
        return None  # a sentence, such as "Find a route from S to G"
    if not row[2:] and [row[i].lower() for i in ends] in (["u", "v"], ["start", "end"]):
        return None  # it may be an edge
    others = ["" if i in ends else heading for i, heading in enumerate(row)]
    cost = cost_column(text, at, others, _numeric_columns(text.rest[at:], delimiter), directed)
    return Header(ends + cost, delimiter, len(row))


def _numeric_columns(table: str, delimiter: str) -> set[int]:
    """The columns in which a cell of the first rows begins with a number."""
    lines = table.split("\n", 200)[1:200]
    rows = (cells(line, delimiter) if delimiter else line.split() for line in lines)
    return {i for row in rows for i, cell in enumerate(row) if re.match(r"\W?\d", cell)}


def _state_test(text: Text, mentioned: set[str]) -> Callable[[str], bool]:
    """A test of whether a name stands anywhere but before a colon. `A B` is two names."""

    @cache
    def known() -> set[str]:
        parted = re.split(
            rf"{ARROW}|[\n,;:=()\[\]{{}}]|\s-+\s", re.sub(r"(?m)^[\w ]+:", "", text.rest)
        )
        names = [re.sub(r"(?<=\D) [\d.]+$", "", part.strip()) for part in parted]
        words = {word for name in names for word in name.split()}
        phrases = {name for name in names if any(len(word) > 2 for word in name.split())}
        return mentioned | words | phrases

    return lambda name: name in known()


def _from_columns(at: int, words: str, typed: str, header: Header) -> EdgeLine:
    row = cells(typed, header.delimiter) if header.delimiter else words.split()
    if header.delimiter and len(row) > header.width:
        fault = "This has more cells than the header. Write a decimal comma as a point."
        return EdgeLine(at, words, [], fault=fault)
    return from_cells(at, words, [row[i] if i < len(row) else "" for i in header.columns])


def _names(lines: list[EdgeLine]) -> set[str]:
    return {name for line in lines for a, _, b in line.readings for name in (a, b)}


def _words(names: set[str]) -> set[str]:
    return {word for name in names for word in name.split()}


def _split_pairs_of_letters(lines: list[EdgeLine], mentioned: set[str]) -> None:
    """Reads `SA 2` as an edge from S to A, if the edges are written so."""
    if any(line.cost and not re.search(TITLE_WORDS, line.words, re.I) for line in lines):
        return
    pairs = [(line, pair) for line in lines if (pair := TWO_LETTERS.fullmatch(line.words))]
    most = 2 * len(pairs) > sum(bool(NAME_AND_NUMBER.fullmatch(line.words)) for line in lines)
    for line, pair in pairs:
        if pair[1] + pair[2] not in mentioned and (most or {pair[1], pair[2]} <= mentioned):
            line.readings, line.cost = [(pair[1], "", pair[2])], pair[3]


def _take_counts(text: Text, lines: list[EdgeLine]) -> None:
    """Drops a first line that counts the states and edges, or refuses it if it may be an edge."""
    counts = lines[1:] and re.fullmatch(r"(\d{1,6})[\s,;]+(\d{1,6})[\s,;]*", lines[0].words)
    if not counts:
        return
    states, first, second = _names(lines[1:]), int(counts[1]), int(counts[2])
    fits = second == len(lines) - 1 and (first >= len(states) or bool(lines[-1].cost))
    like_the_edges = not lines[-1].cost and any(map(is_numeral, states))
    if fits and not like_the_edges:
        lines.pop(0)
    elif fits or not like_the_edges:
        raise text.error(
            lines[0].at,
            "Does this line count the states and edges, or is it an edge? Remove a line of "
            f"counts. Write an edge as {first} - {second}{': 1' if lines[-1].cost else ''}.",
        )


def _take_titles(text: Text, lines: list[EdgeLine], mentioned: set[str]) -> None:
    """Passes over the first lines that are not written as edges."""
    count = 0
    while count < min(MOST_TITLES, len(lines) - 1) and _is_title(
        lines[count], lines[-1], mentioned
    ):
        if not _is_title(lines[count], lines[-1], mentioned | _names(lines[count + 1 :])):
            break
        count += 1
    for title in lines[:count]:
        text.skip_title(title.at, _words(mentioned | _names(lines[count:])))
    del lines[:count]


def _is_title(line: EdgeLine, last: EdgeLine, names: set[str]) -> bool:
    """Whether a line begins with no state's name, and is unlike the edges or has a title's word."""
    words = re.split(r"[\s,;:|>-]+", line.words)
    ends = _names([line]) if len(words) < 5 else ()
    if names & {words[0], *cells(line.words)[:2], *ends} or all(map(is_numeral, words)):
        return False
    joins = {join for _, join, _ in line.readings}
    if line.cost and joins - {""} and not re.match(TITLE_WORDS, line.words, re.I):
        return False  # commas, a dash or an arrow, and a cost: an edge beyond doubt
    alike = bool(line.cost) == bool(last.cost) and any(r[1] in joins for r in last.readings)
    wordy = bool(re.search(r"[^\W\d]{3}|\d", line.words))
    return wordy and not alike or bool(re.search(TITLE_WORDS, line.words, re.I)) or not joins


def _is_closing(line: EdgeLine) -> bool:
    """Whether a last line, such as END OF INPUT, has no number and is not one clear edge."""
    return len(line.readings) != 1 and bool(re.fullmatch(r"[A-Za-z .]+", line.words))


def _check_names(text: Text, lines: list[EdgeLine], mentioned: set[str]) -> None:
    """Refuses a name that is unlike the rest, which is how a slip or a stray line shows."""
    first = {name: line for line in reversed(lines) for name in line.readings[0][::2] if name}
    if len({name.casefold() for name in first}) < len(first):
        _refuse_two_spellings(text, first)
    terse, states = _are_terse(first), {*first, *mentioned}
    for name, line in first.items():
        if not (name.isalnum() or name in mentioned) and _is_odd(name, line, states, terse):
            _require_quotes(text, line, name)
    lone_h = "h" in first and "h" not in mentioned and sum(map(str.islower, first)) == 1
    if lone_h and first["h"].readings[0][:2] in (("h", ""), ("h", ",")):  # as in h A 3
        _require_quotes(text, first["h"], "h")


def _are_terse(names: Collection[str]) -> bool:
    """Whether at least half of the names have only one or two characters."""
    return 2 * len([name for name in names if len(name) < 3]) >= len(names)


def _is_odd(name: str, line: EdgeLine, states: set[str], terse: bool) -> bool:
    """Whether a name holds another state's name, or stray signs, or words among single letters."""
    words = re.findall(r"\w+", name)
    inside, plain = states.intersection(words), re.fullmatch(r"\w[\w .'&/-]*", name)
    if line.readings[0][1] == "," and words and name.lower() != "n/a":
        # A cell shows where a name ends, so New York can stand beside York.
        return bool(inside) and words != [name] and (terse or not name.replace(" ", "").isalpha())
    return words != [name] and bool(inside or not plain or terse)


def _check_lone_edges(text: Text, lines: list[EdgeLine], mentioned: set[str]) -> None:
    """Refuses an edge that meets no other, if it may be a header, a remark or a total."""
    readings = [line.readings[0] for line in lines]
    uses = Counter([a for a, _, _ in readings] + [b for _, _, b in readings])
    terse = _are_terse(uses)
    lone = {name for name, count in uses.items() if count == 1} - mentioned
    for line, (a, join, b) in zip(lines, readings, strict=True):
        if a not in lone or b not in lone or join not in ("", ",") or len(lines) == 1:
            continue
        outer = line is lines[0] or line is lines[-1]
        wordy = min(len(a), len(b)) > 2 and (terse or outer) and not (join and line.cost)
        heads = (
            line is lines[0]
            and line.words.islower()
            and not (line.cost or lines[1].words.islower())
        )
        if wordy or heads or a.lower() in ("total", "sum"):
            _require_quotes(text, line, a)


def _require_quotes(text: Text, line: EdgeLine, name: str) -> None:
    if not re.search(rf"[\"']{re.escape(name)}[\"']", text.line_at(text.rest, line.at)):
        raise text.error(
            line.at,
            f"Is {name!r} the name of one state? If so, put each name on this line in quotes. If "
            f"this line is not an edge, remove it. {EXAMPLES}",
        )


def _refuse_two_spellings(text: Text, first: dict[str, EdgeLine]) -> None:
    spellings: dict[str, str] = {}
    for name, line in sorted(first.items(), key=lambda entry: entry[1].at):
        if (other := spellings.setdefault(name.casefold(), name)) != name:
            raise text.error(line.at, f"Are {name!r} and {other!r} one state? Spell them alike.")


def _narrow(lines: list[EdgeLine], mentioned: set[str]) -> None:
    """Keeps those readings of an unclear line that best fit the clear lines' names and joins."""
    unclear = [line for line in lines if len(line.readings) > 1]
    for _ in range(PASSES if unclear else 0):
        clear = [line.readings[0] for line in lines if len(line.readings) == 1]
        known = mentioned | {name for a, _, b in clear for name in (a, b)}
        joins = {join for _, join, _ in clear}
        for line in unclear:
            if len(line.readings) > 1:
                fits = [((a in known) + (b in known), j in joins) for a, j, b in line.readings]
                line.readings = [
                    r for r, fit in zip(line.readings, fits, strict=True) if fit == max(fits)
                ]
