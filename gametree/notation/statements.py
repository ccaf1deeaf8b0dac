"""What a graph's text says besides its edges: the start, the goal and the heuristic."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gametree.errors import GametreeError
from gametree.notation.brackets import Parser, unquoted
from gametree.notation.cells import AMOUNT, amount, cells
from gametree.notation.edge_forms import ARROW
from gametree.notation.literals import name_of, number_of
from gametree.notation.text import QUOTED, Text

LEAD = r"^[ \t]*+(?:[-*•][ \t]+)?"
BEGINS = r"(?:^(?:[ \t]*[-*•] )?|(?<=[,;]))[ \t\"]*"
START, GOAL = r"(?:start|initial)(?:[ _](?:state|node))?", r"goals?(?:[ _](?:state|node)s?)?"
HEURISTIC = r"(?:h(?:\(n\))?|heuristics?)(?: values?| table| function)?(?: \(?h(?:\(n\))?\)?)?"
SAYS = r"[ \t]*[:=][ \t]*"
STATE, EDGES = (
    r"(?:state|node|city|vertex|name|n)s?",
    r"(?:edges?(?: costs| list)?|roads|arcs|costs)",
)
TABLE_HEADING = (
    rf"{LEAD}{HEURISTIC}[ \t]*(?::|[,;\t ]*$)"
    rf"|^[ \t|\"]*+{STATE}[ \t,;|\"]++(?:{HEURISTIC}|estimate)[ \t,;|\"]*$"
)
DIRECTION = (
    rf"{LEAD}(?:(?:{EDGES}|graph)[ \t]*(?:\(|are |is ))?"
    r"(?:(?P<one>directed|one.way)|undirected|two.way|bi-?directional)\)?"
    rf"(?: (?:{EDGES}|graph))?(?:{SAYS}(?P<answer>true|yes|false|no)\b)?[ \t]*(?::|\.?$)"
)
PAIR = re.compile(rf"[\s,;]*([^:=,;]{{1,200}}?)(?:\s*[:=]\s*|\s+)({AMOUNT})\s*(?:[,;]|$)")


class Statement(NamedTuple):
    """A name, perhaps with a value, and where it was typed."""

    name: Any
    value: Any = None
    text: Text | None = None
    at: int = 0

    def error(self, problem: str) -> GametreeError:
        return self.text.error(self.at, problem) if self.text else GametreeError(problem)


@dataclass
class Statements:
    start: list[Statement] = field(default_factory=list)
    goals: list[Statement] = field(default_factory=list)
    estimates: list[Statement] = field(default_factory=list)
    listed: list[Statement] = field(default_factory=list)  # as in `nodes: S, A, G`
    directed: bool | None = None


def take_statements(text: Text, given: set[str]) -> Statements:
    """The statements, which are blanked out to leave the edges. `given` are known states."""
    said = Statements()
    if text.has("h", "{"):
        said.estimates = _take_sideways_table(text) + _take_estimates(text)
    if text.has("start", "initial", "goal"):
        said.start, said.goals = _take_names(text, START), _take_names(text, GOAL)
    if len({stated.name for stated in said.start}) > 1:
        raise said.start[-1].error("This is a second start. Keep one.")
    if text.has("h"):
        known = given | {str(stated.name) for stated in said.start + said.goals}
        said.estimates += _take_table(text, known)
    if text.has("direct", "way"):
        said.directed = _take_direction(text)
    if text.has("nodes", "states", "vertices"):
        listings = text.take(rf"{LEAD}(?:nodes|states|vertices){SAYS}([^\n:=>]+)$")
        said.listed = [Statement(found[1], None, text, found.start(1)) for found in listings]
    if text.has("edge", "roads", "arcs", "costs", "graph"):
        text.take(rf"{LEAD}(?:{EDGES}[ \t]*(?::|[,;\t ]*$)|graph[ \t]*:[ \t]*$)")
    return said


def read_table(text: Text) -> list[Statement]:
    """A heuristic given apart: a dict, `h(A) = 3`, or a name and a number on each line."""
    estimates = _take_sideways_table(text) + _take_estimates(text, named=r"\w+")
    text.take(rf"(?:{TABLE_HEADING})(?![ \t]*[\d.]+[ \t]*$)")
    rows: list[Statement] = []
    for at, line in text.lines():
        found = _row(text, at, line)
        if not found and rows and re.search(r"\w", line):
            raise text.error(at, "A state and its estimate belong here, such as A,3 or h(A) = 3.")
        if not found:
            text.skip_title(at)
        rows += found
    return estimates + rows


def _take_direction(text: Text) -> bool | None:
    directed = None
    for found in text.take(DIRECTION):
        says = bool(found["one"]) != ((found["answer"] or "").lower() in ("false", "no"))
        if directed not in (None, says):
            raise text.error(found.start(), "This contradicts a line above. Keep one of the two.")
        directed = says
    return directed


def _take_table(text: Text, known: set[str]) -> list[Statement]:
    """The rows under a heading, as far as the first line that is something else."""
    headings = re.finditer(TABLE_HEADING, text.rest, re.I | re.M)
    heading = next((found for found in headings if not _heads_successors(text, found[0])), None)
    if not heading:
        return []
    text.blank(*heading.span())
    estimates: list[Statement] = []
    start = end = heading.start()
    for line in re.compile(r"\S.*").finditer(text.rest, start):
        rows = _row(text, line.start(), line[0])
        if any(_is_an_edge(row.name, known) for row in rows):
            break
        ends = r"\w" if estimates else rf"\d|{ARROW}|\b{EDGES}\b"
        if not rows and re.search(ends, line[0], re.I):
            break
        if not rows and not re.fullmatch(TABLE_HEADING, line[0], re.I):
            text.skip_title(line.start(), known)
        end = line.end()
        estimates += rows
        known |= {row.name for row in rows}
    text.blank(start, end)
    return estimates


def _heads_successors(text: Text, heading: str) -> bool:
    """Whether this is `H:`, and H is among the successors that another line lists."""
    letter = heading.strip(" \t-*•:")
    return len(letter) == 1 and bool(
        re.search(rf"(?m)^.{{1,40}}:.*\b{letter}\b(?![(=])", text.rest)
    )


def _is_an_edge(name: str, known: set[str]) -> bool:
    gaps = re.finditer(r"\s+to\s+|[\s-]+", name)
    ends = ({name[: gap.start()], name[gap.end() :]} for gap in gaps)
    return bool(re.search(ARROW, name)) or any(pair <= known for pair in ends)


def _take_sideways_table(text: Text) -> list[Statement]:
    """A row of states above a row of their estimates."""
    estimates = []
    gap = r"[ \t,;|:]"
    for found in text.take(
        rf"^{gap}*+{STATE}{gap}++(.*)\n(?:[-|: \t]*\n)?"
        rf"{gap}*+{HEURISTIC}((?:{gap}++[\d.]++){{2,}}){gap}*$"
    ):
        names = cells(found[1]) if re.search(r"[\t,;|]", found[1]) else found[1].split()
        values, at = re.findall(r"[\d.]+", found[2]), found.start(2)
        if len(names) != len(values):
            states = f"line {text.line_number(found.start(1))} has {len(names)} states"
            raise text.error(at, f"These are {len(values)} estimates, but {states}.")
        for name, value in zip(names, values, strict=True):
            estimates.append(Statement(name, amount(text, value, at), text, found.start(1)))
    return estimates


def _take_estimates(text: Text, named: str = "") -> list[Statement]:
    estimates = []
    opening = (
        rf"^[ \t]*(?:{named}{SAYS})?(?={{)" if named else rf"^[ \t]*(?:h|h_\w+|heur\w*){SAYS}(?={{)"
    )
    if found := re.search(opening, text.rest, re.I | re.M):
        parser = Parser(text, found.end())
        for entry in parser.item().value:
            if entry.key is None:
                raise text.error(entry.at, "Give each state a value, as in {'A': 3}.")
            name, value = name_of(text, entry.key), number_of(text, entry)
            estimates.append(Statement(name, value, text, entry.key.at))
        text.blank(found.start(), parser.end)
    call = rf"(?<!\w)h[ \t]*[(\[]([^()\[\]\n]{{1,200}})[)\]][ \t]*[:=]?[ \t]*({AMOUNT})(?![\w.])"
    for found in text.take(call):
        value = amount(text, found[2], found.start(2))
        estimates.append(Statement(unquoted(found[1].strip()), value, text, found.start(1)))
    return estimates


def _take_names(text: Text, role: str) -> list[Statement]:
    names = []
    if found := re.search(rf"^[ \t]*{role}{SAYS}(?=[\[({{])", text.rest, re.I | re.M):
        parser = Parser(text, found.end())
        item = parser.item()
        for entry in [item] if item.bracket == "(" else item.value:
            names.append(Statement(name_of(text, entry), None, text, entry.at))
        text.blank(found.start(), parser.end)
    until_the_next = rf"((?:{QUOTED}|[^\n;])+?)(?=;|[, \t]+(?:{START}|{GOAL}){SAYS}|$)"
    for found in text.take(rf"{BEGINS}{role}{SAYS}{until_the_next}"):
        typed = found[1].strip(" \t,")
        name = unquoted(typed) if re.fullmatch(QUOTED, typed) else typed.strip('"')
        names.append(Statement(name, None, text, found.start(1)))
    return names


def _row(text: Text, at: int, line: str) -> list[Statement]:
    """The states and estimates on a line, if that is all it holds."""
    line = re.sub(r"^\s*[-*•]\s", lambda bullet: " " * len(bullet[0]), line)
    row = cells(line)
    if len(row) == 2 and re.fullmatch(AMOUNT, row[1]) and not PAIR.fullmatch(row[0]):
        return [Statement(row[0], amount(text, row[1], at), text, at)]
    if not re.fullmatch(rf"(?>{PAIR.pattern})+[ \t,;]*", line):
        return []
    return [
        Statement(unquoted(m[1]), amount(text, m[2], at + m.start(2)), text, at + m.start(1))
        for m in PAIR.finditer(line)
    ]
