"""Trees given by their leaves alone: in groups, or in one row with a branching factor."""

import re
from math import prod
from typing import Any

from gametree.errors import GametreeError, require_whole
from gametree.games.tree import MOST_LEVELS, Spec
from gametree.notation.text import MOST_ITEMS, Text, is_numeral, too_big

DECIMAL_COMMA = (
    "Is this a decimal comma, or does it separate two leaves? Write one number with a point or "
    "with no comma, as in 1.5 or 1500. Write two leaves with a space, as in 1, 5."
)
COMMA_INSIDE = re.compile(
    r'"[-+]?\d+,\d+"|\d[, ]0\d\d\b|(?<![^\s;|])[-+]?\d+,\d+[ \t]+[-+]?\d'
    r"|\d[ \t]+[-+]?\d+,\d+(?![^\s;|])"
)
MISSING = "A leaf is missing from these rows. Fill the empty cell."
BRACKETS = "Write the tree in brackets, as in [[4, 7], [2, 9]], and give no branching."
WORD = re.compile(r"[^\s,;|]+")


def is_row(line: str) -> bool:
    words = WORD.findall(line)
    return bool(words) and all(is_numeral(word.strip('"')) for word in words[:200])


def read_rows(text: Text, lines: list[tuple[int, str]], branching: Any) -> Any:
    """The tree whose leaves are on `lines`, as nested lists."""
    start = lines[0][0]
    whole = text.rest[start:]
    if len(WORD.findall(whole)) >= MOST_ITEMS:
        raise too_big(f"{MOST_ITEMS:,} nodes")
    _refuse_unclear_cells(text, start, branching)
    wrapped = all(line.endswith(",") for _, line in lines[:-1]) and not lines[-1][1].endswith(",")
    by_line = _groups(text, start, whole, "" if wrapped else "\n")
    groups = _groups(text, start, whole, ";|" if wrapped else ";|\n")
    if all(len(group) == 1 for group in groups):  # so ; and | part leaves, and not groups
        groups = by_line
    elif branching is None and (
        1 < len(by_line) < len(groups) or "||" in whole or {*";|"} <= {*whole}
    ):
        raise text.error(
            start, f"The groups are separated in two ways: is that one level or two? {BRACKETS}"
        )
    return _from_groups(text, start, groups, branching)


def _refuse_unclear_cells(text: Text, start: int, branching: Any) -> None:
    """Refuses an empty cell before a leaf, and a comma or point that may be part of a number."""
    whole = text.rest[start:]
    if gap := re.search(r"(?:,[ \t]*,|;[ \t]*;)[ \t]*[^\s,;]", whole):
        raise text.error(start + gap.start() + 1, MISSING)
    # Tabs may only line up the leaves, unless every row has the same number of cells.
    table = text.rest[text.rest.rfind("\n", 0, start) + 1 :].rstrip().split("\n")
    rows = [re.split(r"[\t,;]", line.rstrip("\t,;")) for line in table]
    columns = zip(*rows, strict=True) if len({*map(len, rows)}) == 1 < len(rows[0]) else ()
    if any("" in cells and any(cells) for cells in columns):
        raise text.error(start, MISSING)
    if text.has(",", " 0") and (
        odd := COMMA_INSIDE.search(whole) or _decimal_comma(whole, branching)
    ):
        raise text.error(start + odd.start(), DECIMAL_COMMA)
    if (
        ";" in whole
        and " " not in whole
        and (odd := re.search(r"(?<![\d.])[1-9]\d{0,2}\.\d{3}\b", whole))
    ):
        raise text.error(
            start + odd.start(), f"Is this {odd[0].replace('.', '')} or {odd[0]}0? Write that."
        )


def _from_groups(text: Text, at: int, groups: list[list[Any]], branching: Any) -> Any:
    leaves = [leaf for group in groups for leaf in group]
    grouped = 1 < len(groups) < len(leaves)
    if branching is not None:
        nested = shaped(text, at, leaves, branching)
        last = branching if isinstance(branching, int) else branching[-1]
        if grouped and any(len(group) % last for group in groups):
            raise text.error(at, f"These groups do not fit branching={branching}. {BRACKETS}")
        return nested
    if grouped or len(leaves) == 1:
        return groups if grouped else leaves[0]
    raise shape_error(text, at, len(leaves))


def shape_error(text: Text, at: int, size: int) -> GametreeError:
    return text.error(at, f"A row of {size} leaves does not show the tree's shape. {_shapes(size)}")


def shaped(text: Text, at: int, nested: Any, branching: Any) -> Any:
    """A row of leaves grouped by `branching`. A tree that has a shape already must agree."""
    listed = isinstance(branching, list | tuple) and len(branching) > 0
    for factor in branching if listed else [branching]:
        require_whole("branching", factor, least=1 if listed else 2)
    leaves = _leaves(nested)
    levels = list(branching) if listed else [branching]
    while not listed and prod(levels) < len(leaves):
        levels.append(branching)
    if len(levels) > MOST_LEVELS:
        raise too_big(f"{MOST_LEVELS} levels")
    if prod(levels) != len(leaves):
        raise text.error(
            at,
            f"These {len(leaves)} leaves do not divide by branching={branching}, which needs "
            f"{prod(levels)}. Check for a missing leaf. "
            + (_shapes(len(leaves)) if nested == leaves and not text.has(";", "|") else BRACKETS),
        )
    built: Any = leaves
    for factor in reversed(levels):
        built = [built[first : first + factor] for first in range(0, len(built), factor)]
    if nested != leaves and _bare(nested) != built[0]:
        raise text.error(at, f"This tree's shape is not branching={branching}. Leave that out.")
    return built[0] if nested == leaves else nested


def _groups(text: Text, start: int, whole: str, separators: str) -> list[list[Any]]:
    groups = []
    for group in re.finditer(f"[^{separators}\0]+", whole):
        leaves = []
        for found in WORD.finditer(whole, *group.span()):
            word, at = found[0].strip('"'), start + found.start()
            if not is_numeral(word):
                raise text.error(at, f"{word[:20]!r} is not a number, and every leaf must be one.")
            leaves.append(text.number(word, at))
        groups += [leaves] if leaves else []
    return groups


def _decimal_comma(whole: str, branching: Any) -> re.Match[str] | None:
    """The first comma, if semicolons separate cells that could each be one number, such as 2,5."""
    cells = [cell.strip() for cell in re.split(r"[;\n]", whole) if cell.strip()]
    if ";" not in whole or not all(re.fullmatch(r'"?[-+]?[\d.]+(,\d+)?"?', cell) for cell in cells):
        return None
    if isinstance(branching, list | tuple):
        return None  # it gives the number of leaves, which only one reading has
    fits = branching is None or branching in deep_branchings(len(cells))
    return re.search(",", whole) if fits else None


def deep_branchings(size: int) -> dict[int, int]:
    """The depth for each branching factor that makes two or more levels of `size` leaves."""
    return {b: d for d in range(17, 1, -1) if (b := round(size ** (1 / d))) ** d == size and b > 1}


def _shapes(size: int) -> str:
    even = [f"branching={b} (depth {d})" for b, d in deep_branchings(size).items()]
    even.append(f"branching={size if size > 1 else [1]} (depth 1)")
    mixed = [
        f"branching=[{b}, {size // b}]" for b in range(2, 6) if size % b == 0 and b < size != b * b
    ]
    return f"It could be {' or '.join(even + mixed[:2])}. Say which, or use brackets."


def _bare(nested: Any) -> Any:
    content = nested.content if isinstance(nested, Spec) else nested
    return [_bare(child) for child in content] if isinstance(content, list) else content


def _leaves(nested: Any) -> list[Any]:
    content = nested.content if isinstance(nested, Spec) else nested
    return (
        [x for child in content for x in _leaves(child)] if isinstance(content, list) else [content]
    )
