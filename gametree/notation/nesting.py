"""Turns what was in brackets into a Tree's nested lists."""

from collections.abc import Sequence
from dataclasses import replace
from math import isclose
from typing import Any

from gametree.errors import GametreeError, brief, is_number, suggestion
from gametree.games.protocol import CHANCE, MAX, MIN, require_distribution
from gametree.games.tree import MOST_LEVELS, Spec
from gametree.notation.brackets import Term
from gametree.notation.text import MOST_ITEMS, Text, is_numeral, too_big

PLAYERS = {"max": MAX, "min": MIN, "avg": CHANCE, "average": CHANCE, "chance": CHANCE}
LEAVES_OR_CHANCES = (
    "Are these all leaves, or are some of them probabilities? Write leaves in square brackets, as "
    "in [[0.5, 2], [0.5, 8]], or for equal chances avg(0.5, 2). Write probabilities as in "
    "chance(0.25: 2, 0.75: 8)."
)


class TreeBuilder:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.defined: dict[str, Term] = {}
        self.unused: dict[str, Term] = {}
        self.path: list[str] = []
        self.nodes = 0

    def of(self, item: Term) -> Any:
        if (named := _name_first(item)) and named.key and named.bracket:
            return _called(named.key.value, self._node(named, 0))
        if item.bracket != "{" or not any(entry.key for entry in item.value):
            return self._node(item, 0)
        for entry in item.value:
            name = self._name(entry)
            if name in self.defined:
                raise self.text.error(_start(entry), f"{name!r} is defined twice. Keep one.")
            self.defined[name] = self.unused[name] = entry
        mentioned = {name for entry in item.value for name in _names(entry)}
        roots = [name for name in self.defined if name not in mentioned]
        nested = self._named((roots or list(self.defined))[0], item.at, 0)
        for name, entry in list(self.unused.items()):
            self._named(name, entry.at, 0)  # a cycle, if there is one, is the thing to report
            raise self.text.error(
                _start(entry), f"{name!r} is not below the root, {roots[0]!r}. Make it a child."
            )
        return nested

    def _node(self, item: Term, depth: int) -> Any:
        if isinstance(item.value, str):
            if item.value not in self.defined and is_numeral(item.value):
                return self.text.number(item.value, item.at)
            return self._named(item.value, item.at, depth)
        self.nodes += 1
        if self.nodes > MOST_ITEMS or depth > MOST_LEVELS:
            raise too_big(f"{MOST_ITEMS:,} nodes and {MOST_LEVELS} levels")
        if not item.bracket:
            return item.value
        entries, player = self._entries(item), PLAYERS.get(item.call)
        children = []
        for entry in entries:
            child = self._node(entry, depth + 1)
            children.append(
                _called(self._name(entry), child) if entry.key and player != CHANCE else child
            )
        if player != CHANCE:
            return Spec(children, player) if player else children
        given = [(entry.at, entry.key and entry.key.value) for entry in entries]
        return Spec(children, CHANCE, chances=chances(self.text, item.at, given))

    def _entries(self, item: Term) -> list[Term]:
        """The children of `item`. In chance((0.25, 4), (0.75, 8)), probabilities become keys."""
        entries: list[Term] = item.value
        if item.call and len(entries) == 1 and entries[0].bracket == "[" and not entries[0].call:
            entries = entries if entries[0].key else entries[0].value  # Python's max([4, 7])
        if not entries:
            raise self.text.error(item.at, "This node is empty. Give it a child, or use a number.")
        if entries[0].key or not (item.call or entries[0].bracket == "("):
            return entries
        rows = [_values(entry) for entry in entries]
        if item.call == "chance" and (outcomes := _outcomes(entries)):
            return outcomes
        if may_be_chances(rows, item.call == "chance"):
            raise self.text.error(item.at, LEAVES_OR_CHANCES)
        return entries

    def _named(self, name: str, at: int, depth: int) -> Any:
        if name in self.path:
            cycle = " → ".join([*self.path[self.path.index(name) :], name])
            raise self.text.error(at, f"This makes a cycle, {cycle}, and a tree has none.")
        if name not in self.defined:
            cure = (
                f"Define it, as in {{{name!r}: [4, 7]}}"
                if self.defined
                else "Use a number; for a leaf that is pruned, any will do"
            )
            hint = suggestion(name, list(self.defined)[:2000])
            raise self.text.error(at, f"{brief(name)} has no value and no children.{hint} {cure}.")
        if len(self.path) > MOST_LEVELS:
            raise too_big(f"{MOST_LEVELS} levels")
        self.unused.pop(name, None)
        self.path.append(name)
        node = self._node(self.defined[name], depth)
        self.path.pop()
        return _called(name, node)

    def _name(self, entry: Term) -> str:
        if not (entry.key and isinstance(entry.key.value, str)):
            raise self.text.error(
                _start(entry),
                'A name belongs here, as in {"P": [4, 7]}. A number could be taken for a leaf. '
                "For probabilities, write chance(1/4: 4, 3/4: 8).",
            )
        return entry.key.value


def chances(text: Text, at: int, given: Sequence[tuple[int, Any]]) -> list[float]:
    """The probabilities of the chance node at `at`, which are equal if none was given."""
    if all(chance is None for _, chance in given):
        return [1 / len(given)] * len(given)
    for place, chance in given:
        if not is_number(chance):
            raise text.error(place, "This outcome has no probability. Put one first, as in 1/4: 8.")
    found = [float(chance) for _, chance in given]
    try:
        require_distribution(found, "this node")
    except GametreeError as error:
        raise text.error(at, str(error)) from None
    return found


def may_be_chances(rows: list[list[Any]], of_chance_node: bool) -> bool:
    """Whether half of the values in a node's `rows` could be the probabilities of the others."""
    if not of_chance_node and len(rows[0]) != 2:
        return False
    values = [value for row in rows for value in row]
    half, pairs = len(values) // 2, all(len(row) == 2 for row in rows)
    if of_chance_node and len(values) % 2 == 0 and (pairs or half > 1):
        return any(map(_sum_to_one, (values[::2], values[1::2], values[:half], values[half:])))
    # Leaves that all lie between 0 and 1 add up to 1 too often to mean anything.
    paired = pairs and half > 1 and not all(map(_is_probability, values))
    return paired and any(
        0 not in side and _sum_to_one(side) for side in (values[::2], values[1::2])
    )


def _outcomes(entries: list[Term]) -> list[Term] | None:
    """Pairs in round brackets as keyed outcomes, if just one side can be their probabilities."""
    if not all(entry.bracket == "(" and len(_values(entry)) == 2 for entry in entries):
        return None
    columns = [[entry.value[side].value for entry in entries] for side in (0, 1)]
    sides = [s for s in (0, 1) if all(is_number(p) and 0 < p < 1 for p in columns[s])]
    sides = [s for s in sides if isclose(sum(columns[s]), 1)] or sides[:1]
    if len(sides) != 1:
        return None
    return [replace(entry.value[1 - sides[0]], key=entry.value[sides[0]]) for entry in entries]


def _values(item: Term) -> list[Any]:
    return [part.value for part in item.value] if item.bracket and not item.call else [item.value]


def _is_probability(value: Any) -> bool:
    return is_number(value) and 0 <= value <= 1


def _sum_to_one(values: list[Any]) -> bool:
    return all(map(_is_probability, values)) and isclose(sum(values), 1, abs_tol=0.011)


def refuse_tuples_as_leaves(text: Text, item: Term) -> None:
    """Refuses [[(1, 2), (4, 1)]], where each tuple may be one leaf or one more level."""
    lowest = _lowest(item) if item.bracket == "[" and not item.call and "(" in text.rest else []
    if lowest and all(n.bracket == "(" and not n.call for n in lowest) and not _name_first(item):
        raise text.error(
            lowest[0].at,
            "Are these round brackets one more level, or one leaf? For a level, make them square. "
            "For a leaf, write one number, MAX's utility. Write probabilities as in "
            "chance(0.25: 2, 0.75: 8).",
        )


def _name_first(item: Term) -> Term | None:
    """`['P', ('a', 4), ('b', 7)]` as `P: [a: 4, b: 7]`, if every node is written so."""
    if item.bracket not in ("[", "(") or item.call or item.key or not item.value[1:]:
        return None
    name, *rest = list[Term](item.value)
    if name.key or not isinstance(name.value, str) or is_numeral(name.value):
        return None
    if len(rest) == 1 and is_number(rest[0].value) and not rest[0].key:
        return replace(rest[0], key=name)
    children = [_name_first(child) for child in rest[1 if rest[0].value == "None" else 0 :]]
    return replace(item, value=children, key=name) if children and all(children) else None


def _lowest(item: Term) -> list[Term]:
    """The brackets that hold no others."""
    return [node for child in item.value if child.bracket for node in _lowest(child)] or [item]


def _called(name: str, node: Any) -> Spec:
    spec = node if isinstance(node, Spec) else Spec(node)
    if name.upper() in (MAX, MIN) and isinstance(node, list):
        return Spec(node, name.upper())
    return Spec(spec.content, spec.player, name, spec.chances)


def _names(item: Term) -> list[str]:
    if item.bracket:
        return [name for child in item.value for name in _names(child)]
    return [item.value] if isinstance(item.value, str) else []


def _start(entry: Term) -> int:
    return (entry.key or entry).at
