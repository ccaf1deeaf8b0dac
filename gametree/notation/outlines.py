"""Trees given as an outline: a node to a line, each child indented under its parent."""

import re
from dataclasses import dataclass, field
from typing import Any

from gametree.games.protocol import CHANCE
from gametree.games.tree import MOST_LEVELS, Spec
from gametree.notation.brackets import CALLS, unquoted
from gametree.notation.leaf_rows import COMMA_INSIDE, DECIMAL_COMMA
from gametree.notation.nesting import LEAVES_OR_CHANCES, PLAYERS, chances, may_be_chances
from gametree.notation.text import LONGEST_LINE, NUMBER, QUOTED, Text, too_big

MARGIN = re.compile(r"(?:[ \t•◦▪·│├└─|]|[-*+]+(?=\s)|o(?=\s+[^\s(])|\d+[.)](?=\s+\S))*")
PROBABILITY = re.compile(rf"({NUMBER})\s*:\s*")
VALUES = re.compile(
    rf"(?:^|(?P<mark>[:=(\[])|\s)\s*(?P<all>{NUMBER}(?:(?:,? +|,){NUMBER})*)[)\],]*$"
)
PLAYER = re.compile(rf"{QUOTED}|[(\[]?(?<![\w-])(?P<player>{CALLS})(?![\w-])(?: node)?[)\]]?")
MORE_THAN_A_NAME = re.compile(r"[:=,;]|^\W*\d|\d\W+\d|\d[)\]]\W*\w|\d%")
SEVERAL_LEAVES = re.compile(
    rf"\s{NUMBER}\s+[^\W\d]\w*\s+{NUMBER}$|\d[)\]]\s*[(\[]{NUMBER}[)\]]$"
)  # J 1 K 2
NAME_AND_PAIR = re.compile(rf"(?!{CALLS})[^\W\d]\w*\W+(?:0\.\d+|\d/\d+|\d+%),? +-?[1-9]\d*\)?")
LIKE_A_PLAYER = re.compile(r"\b(?:m(?:ax|in)i[ms](?!ax)\w+|random|expect\w*)\b", re.I)


@dataclass
class OutlineLine:
    at: int
    margin: str
    words: str
    children: list["OutlineLine"] = field(default_factory=list)


def read_outline(text: Text, lines: list[tuple[int, str]]) -> Any:
    """The tree that `lines` describe, as a Spec."""
    path: list[OutlineLine] = []
    for start, typed in lines:
        margin, words = margin_of(typed)
        line = OutlineLine(start + len(typed) - len(words), margin, words)
        if not line.words and not re.search(r"\d", typed):  # only a bullet
            continue
        while len(path) > 1 and len(path[-1].margin) >= len(margin):
            path.pop()
        if path:
            _adopt(text, path[-1], line)
        path.append(line)
        if len(path) > MOST_LEVELS + 1:
            raise too_big(f"{MOST_LEVELS} levels")
    return _node(text, path[0])


def margin_of(typed: str) -> tuple[str, str]:
    """A line's indentation as white space, and what follows it."""
    lead = next(MARGIN.finditer(typed))[0]
    # A bullet counts as half a level, so it is below a plain line, and above its own text.
    return re.sub(r"[^\t]", " ", lead[:-1] if lead.strip() else lead), typed[len(lead) :]


def _adopt(text: Text, parent: OutlineLine, line: OutlineLine) -> None:
    if len(line.margin) <= len(parent.margin):
        raise text.error(line.at, "This is a second root. Indent it under its parent.")
    tabs_lost = line.margin.count("\t") < parent.margin.count("\t")
    if tabs_lost or line.margin != (parent.children or [line])[0].margin:
        above = text.line_number((parent.children or [parent])[0].at)
        raise text.error(
            line.at,
            f"This does not line up with line {above}. Give all the children of a node "
            "the same indentation, made only of spaces.",
        )
    parent.children.append(line)


def _node(text: Text, line: OutlineLine) -> Any:
    if len(line.words) > LONGEST_LINE:
        raise text.error(line.at, "This line is too long for an outline. Put a node on each line.")
    found = VALUES.search(line.words)
    if line.children and found and (found["mark"] or not found.start()):
        raise text.error(
            line.children[0].at, "This is indented under a number, but a leaf has no children."
        )
    name, player = _name_and_player(text, line, None if line.children else found)
    if line.children:
        given = [_take_probability(text, child) for child in line.children if player == CHANCE]
        rows = [_siblings(text, child) for child in line.children]
    elif found and (found["mark"] or not player):
        given, rows = [], [[leaf] for leaf in _numbers(text, line.at, found["all"])]
        if len(rows) == 1 and not player:
            return Spec(rows[0][0], name=name) if name else rows[0][0]
    else:
        raise text.error(line.at, "This node has no value and no children. Indent some under it.")
    nodes = [node for row in rows for node in row]
    if line.children and line.children[0].words.startswith("("):  # as in (0.5, 2)
        rows = [row[0].content if _is_bare_list(row[0]) else row for row in rows]
    if all(chance is None for _, chance in given) and may_be_chances(rows, player == CHANCE):
        raise text.error(line.at, LEAVES_OR_CHANCES)
    if player != CHANCE:
        return Spec(nodes, player, name)
    given += [(line.at, None)] * (len(nodes) - len(given))
    return Spec(nodes, player, name, chances(text, line.at, given))


def _is_bare_list(node: Any) -> bool:
    return isinstance(node, Spec) and not (node.name or node.player)


def _siblings(text: Text, line: OutlineLine) -> list[Any]:
    """The nodes on a line: one, or a leaf for each of several bare numbers."""
    found = len(line.words) <= LONGEST_LINE and not line.children and VALUES.match(line.words)
    if found and not found["mark"]:
        return _numbers(text, line.at, found["all"])
    return [_node(text, line)]


def _numbers(text: Text, at: int, words: str) -> list[Any]:
    if "," in words and (re.fullmatch(r"[-+]?\d+,\d+", words) or COMMA_INSIDE.search(words)):
        raise text.error(at, DECIMAL_COMMA)
    return [text.number(word, at) for word in re.findall(NUMBER, words)]


def _take_probability(text: Text, line: OutlineLine) -> tuple[int, Any]:
    """Where an outcome is, and the probability before its colon, which is cut from the line."""
    found = PROBABILITY.match(line.words)
    if not found and NAME_AND_PAIR.fullmatch(line.words):
        raise text.error(line.at, LEAVES_OR_CHANCES)
    line.words = line.words[found.end() if found else 0 :]
    return line.at, found and text.number(found[1], line.at)


def _name_and_player(
    text: Text, line: OutlineLine, values: re.Match[str] | None
) -> tuple[str | None, str | None]:
    """What stands before a line's `values`. A name that may hold more than a name is refused."""
    label = line.words[: values.start()] if values else line.words
    found = next((match for match in PLAYER.finditer(label) if match["player"]), None)
    player = PLAYERS[found["player"].lower()] if found else None
    name = (label[: found.start()] + label[found.end() :] if found else label).strip(" \t:=-")
    if not name:
        return None, player
    bare = re.sub(QUOTED, "name", name)
    is_leaf = values and re.fullmatch(NUMBER, values["all"])
    hidden_player = not (found or is_leaf) and LIKE_A_PLAYER.search(bare)
    if (
        hidden_player
        or MORE_THAN_A_NAME.search(bare)
        or values
        and SEVERAL_LEAVES.search(line.words)
    ):
        raise text.error(
            line.at,
            f"Is {name!r} one name, or does it say more? Put one name in quotes. Otherwise give "
            "each node a line of its own, such as `B (MIN)`, `J = 1` or, under CHANCE, `1/4: 8`.",
        )
    return unquoted(name) or None, player
