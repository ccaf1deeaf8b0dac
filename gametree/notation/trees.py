"""Reads a game tree, in whichever form it was typed."""

import re
from collections.abc import Sequence
from typing import Any

from gametree.errors import GametreeError, require_choice
from gametree.games.protocol import MAX, MIN
from gametree.games.tree import Spec, Tree
from gametree.notation.brackets import CALLS, Term, only_item
from gametree.notation.leaf_rows import (
    WORD,
    deep_branchings,
    is_row,
    read_rows,
    shape_error,
    shaped,
)
from gametree.notation.nesting import TreeBuilder, refuse_tuples_as_leaves
from gametree.notation.outlines import margin_of, read_outline
from gametree.notation.text import MOST_TITLES, NUMBER, NUMBERING, Text

EXAMPLES = (
    "Write it as [[4, 7], [2, 9]], as max(min(4, 7), min(2, 9)), as groups of leaves such as "
    "4 7; 2 9, or as an indented outline."
)
ASSIGNMENT = r"[ \t]*+(?:[^\W\d][\w ]{0,30}+ *+[=:])?\s*+"
LISP_QUOTE = r"(?:'(?=\())?"
BRACKETED = re.compile(
    rf"{ASSIGNMENT}{LISP_QUOTE}(?=(?:{CALLS}\s*)?[\[({{](?!\w\) \w|\d+ (?:mark|point|pt)))"
)
LISTED = re.compile(r"^(?:\d+[.)]|[*•])(?=[ \t]+\S)")  # the marker of a list item
# Words that change how a tree is read, and so are never passed over.
ABOUT_MIN = (
    r"(?<!max.)\bmin(?:imi[sz]\w+)?\b(?!.?max)|\bmin\w* (?:\w+ )?(?:first|starts)"
    r"|\b(?:opponent|adversary)(?:'s| is| moves| plays| goes)? (?:first|starts|at the root)"
    r"|\b(?:is.?)?max\w*\W+false"
)
ABOUT_CHANCE = r"\bchance (?:node|level|layer)|\bprobabilit(?!y of win)|\bprob\b"
ABOUT_SHAPE = r"binary|ternary|branching|depth|levels|\bpl(?:y|ies)\b"
ABOUT_LEAVES = r"value|vals|lea[fv]|score|util|terminal|payoff"
NUMBERED_COLUMN = r"(?i)\W*(?:id|index|no|nr|leaf|node|row|group|move)[.\"]?[\s,;|]+[^\s\d]"
NUMBERS_IN_A_ROW = re.compile(r"\d[ ,;|\t]+[-+]?\d+(?!\d*[-/])|^\W*\d+[,;|]")


def read_tree(
    text_or_path: object,
    *,
    root: str | None = None,
    branching: int | Sequence[int] | None = None,
    right_to_left: bool = False,
) -> Tree:
    """A Tree from text or a file: brackets, calls, a dict, an outline, groups or a row of leaves.

    `root` is "max" (the default) or "min". `branching` shapes a row of leaves: one number, or one
    for each level from the top. With `right_to_left`, or a line that says "right to left", a
    search visits each node's children last to first.
    """
    root = root.lower() if isinstance(root, str) else root
    require_choice("root", root, (None, "max", "min"))
    text = Text(text_or_path)
    root = _agreed_root(text, root, *text.take(r"^[ \t]*root\s*[:=]\W*(max|min)\W*$"))
    right_to_left = bool(text.take(r"^[ \t]*right.to.left[ \t.:]*$")) or right_to_left
    text.take(r"\((?:from )?left.to.right\)")
    nested, start = _read_nested(text, branching)
    if isinstance(nested, Spec) and nested.player in (MAX, MIN):
        root = _agreed_root(
            text, root, re.compile(f"(?i)({nested.player})").search(text.rest, start)
        )
    if root is None and (at := text.mention(ABOUT_MIN)) is not None:
        raise text.error(at, 'Does MIN or MAX move first? Say root="min" or root="max".')
    if not right_to_left and (at := text.mention(r"right.to.left")) is not None:
        raise text.error(
            at,
            "Does the search go right to left? If so, pass right_to_left=True. If it goes left "
            "to right, remove these words.",
        )
    if (at := text.mention(ABOUT_CHANCE)) is not None and not text.has("chance", "avg", "average"):
        raise text.error(
            at,
            "Does this tree have chance nodes? If so, write each as in chance(0.25: 2, 0.75: 8) or "
            "avg(2, 8). If not, remove this remark.",
        )
    text.report_titles()
    return Tree(nested, root=root or "max", right_to_left=right_to_left)


def _agreed_root(text: Text, root: str | None, *stated: re.Match[str] | None) -> str | None:
    """Who moves first, if the argument or the text says so. They must not differ."""
    for found in filter(None, stated):
        if root not in (None, found[1].lower()):
            raise text.error(
                found.start(1),
                f'This says that {found[1].upper()} moves first, but root="{root}". Change one.',
            )
        root = found[1].lower()
    return root


def _read_nested(text: Text, branching: Any) -> tuple[Any, int]:
    """The tree as nested lists, and where it starts, after any title."""
    if not re.search(r"^[ \t]+\S|[\[({]|^[^\W\d]+$", text.rest, re.M):  # so it can only be rows
        text.take(LISTED.pattern)
    lines = list(text.lines())
    if not lines:
        raise GametreeError(f"There is no tree here. {EXAMPLES}")
    for index, (at, line) in enumerate(lines[:MOST_TITLES]):
        below = lines[index + 1 :]
        leaves = re.sub(ASSIGNMENT, "", line, count=1)
        bracketed = BRACKETED.match(text.rest, at)
        if bracketed and not re.match(r"\((?:max|min|chance)\)", leaves, re.I):
            text.comments[at], at = bracketed[0], bracketed.end()  # a label is a remark too
            nested = _read_brackets(text, only_item(text, at, EXAMPLES), bracketed[0], branching)
        elif is_row(leaves) and (leaves == line.lstrip() or not re.fullmatch(NUMBER, leaves)):
            text.comments[at], at = line.removesuffix(leaves), at + len(line) - len(leaves)
            _refuse_titles_like_rows(text, leaves)
            return read_rows(text, [(at, leaves), *below], branching), at
        elif below and _indent(below[0][1]) > _indent(line) and not _only_a_title(line, below):
            nested = read_outline(text, lines[index:])
        elif below and _is_title(line):
            text.skip_title(at)
            continue
        else:
            break
        return (nested if branching is None else shaped(text, at, nested, branching)), at
    odd = re.search(rf"(?<![^\s,;|])(?!{NUMBER}(?![^\s,;|]))[^\s,;|]", line)
    raise text.error(at + (odd.start() if odd else 0), f"This is not part of a tree. {EXAMPLES}")


def _read_brackets(text: Text, item: Term, label: str, branching: Any) -> Any:
    """The tree in `item`. A flat list with a name may be only the leaves of a deeper tree."""
    nested = TreeBuilder(text).of(item)
    if branching is not None:
        return nested
    refuse_tuples_as_leaves(text, item)
    if isinstance(nested, list) and not any(child.bracket for child in item.value):
        size = len(nested)
        divides = any(size % factor == 0 for factor in range(2, size))
        named = re.search(r"\w", label) and deep_branchings(size)
        if named or divides and text.mention(f"{ABOUT_SHAPE}|{ABOUT_LEAVES}") is not None:
            raise shape_error(text, item.at, size)
    return nested


def _refuse_titles_like_rows(text: Text, row: str) -> None:
    """Refuses a title that could be a damaged row, or that heads columns which are not leaves."""
    for at, title in text.titles.items():
        words, width = WORD.findall(NUMBERING.sub("title", title)), len(WORD.findall(row))
        damaged = 2 * sum(map(is_row, words)) >= len(words)
        if damaged or len(words) == width > 1 and re.match(NUMBERED_COLUMN, title):
            raise text.title_error(at)


def _indent(line: str) -> int:
    return len(margin_of(line)[0])


def _is_title(line: str) -> bool:
    return bool(re.search(r"[^\W\d]{3}|^\W+$|^\W*Q\d", line)) and not NUMBERS_IN_A_ROW.search(line)


def _only_a_title(line: str, below: list[tuple[int, str]]) -> bool:
    """Whether a line with something indented under it is a title, and not an outline's root."""
    first = below[0][1]
    alone = all(_indent(later) > _indent(first) for _, later in below[1:])
    names_a_player = re.search(rf"\b{CALLS}\b", line)
    starts_a_tree = BRACKETED.match(first) or is_row(first) and NUMBERS_IN_A_ROW.search(first)
    return not names_a_player and _is_title(line) and bool(starts_a_tree or alone and below[1:])
