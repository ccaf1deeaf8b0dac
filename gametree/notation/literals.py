"""Graphs written as Python or JSON: a dict of successors, or a list of edges."""

import re
from typing import Any, NamedTuple

from gametree.notation.brackets import Term
from gametree.notation.columns import ASK_DIRECTION, FROM, TO, cost_column, headed
from gametree.notation.text import Text, is_numeral

EDGE_CALL = re.compile(r"(?i:(?P<arc>arc|directed_?edge)|edge|road|link)(?=\()")


class WrittenEdge(NamedTuple):
    at: int
    ends: tuple[Any, ...]  # two states, or one that stands alone
    cost: Any = None
    one_way: bool | None = None  # None if its form does not say


def roads_of(text: Text, item: Term, directed: bool | None) -> list[WrittenEdge]:
    """The edges in a dict of successors, or in a list of triples, calls or dicts."""
    if not item.value:
        raise text.error(item.at, "This graph is empty. Give it an edge, such as ('S', 'A', 2).")
    if item.bracket == "{" and item.value[0].key:
        return _successors(text, item.value)
    roads, call = [], None
    for edge in item.value:
        if not edge.key and (name := EDGE_CALL.match(text.rest, edge.at)):
            call = name  # its arguments are the next item
            continue
        parts = _fields(text, edge, directed) if edge.bracket == "{" else edge.value
        if not edge.bracket or edge.key or not 1 <= len(parts) <= 3:
            raise text.error(edge.at, "An edge belongs here, such as ('S', 'A', 2).")
        ends = tuple(name_of(text, end) for end in parts[:2])
        cost = number_of(text, parts[2]) if parts[2:] else None
        roads.append(WrittenEdge(edge.at, ends, cost, True if call and call["arc"] else None))
        call = None
    # A list that holds only some pairs both ways may mean its other edges to be one-way.
    pairs = {road.ends: road.at for road in roads if road.one_way is None and len({*road.ends}) > 1}
    twice = [at for ends, at in pairs.items() if ends[::-1] in pairs]
    if directed is None and 0 < len(twice) < len(pairs):
        raise text.error(twice[-1], f"This pair is listed both ways. {ASK_DIRECTION}")
    return roads


def _fields(text: Text, edge: Term, directed: bool | None) -> list[Term]:
    """The ends and the cost in `{'from': 'S', 'to': 'A', 'cost': 2}`, whatever their order."""
    if not any(part.key for part in edge.value):
        return list(edge.value)
    parts: list[Term] = edge.value
    keys = [re.sub(r"(?i)_(node|state)$|_", "", str(p.key.value)) if p.key else "?" for p in parts]
    sources, targets = headed(FROM, keys), headed(TO, keys)
    if len(sources) != 1 or len(targets) != 1:
        raise text.error(edge.at, "Give this edge the keys from, to and cost, once each.")
    numeric = [index for index, part in enumerate(parts) if is_numeral(str(part.value))]
    cost = cost_column(text, edge.at, keys, numeric, directed)
    return [parts[index] for index in sources + targets + cost]


def _successors(text: Text, entries: list[Term]) -> list[WrittenEdge]:
    roads, states = [], set()
    for entry in entries:
        if entry.value in ("None", "null"):  # a dead end
            entry.value, entry.bracket = [], "["
        if not (entry.key and entry.bracket):
            raise text.error(entry.at, "A state's successors belong here, as in 'S': {'A': 2}.")
        state = name_of(text, entry.key)
        if state in states:
            raise text.error(entry.key.at, f"{state!r} is listed twice. Join the two lists.")
        states.add(state)
        roads.append(WrittenEdge(entry.at, (state,), one_way=True))
        for onward in entry.value:
            if onward.key:
                name, cost = onward.key, number_of(text, onward)
            elif onward.bracket and len(onward.value) == 2:
                name, cost = onward.value[0], number_of(text, onward.value[1])
            elif isinstance(state, str) and not isinstance(onward.value, str):
                raise text.error(onward.at, "Write the successors as [('A', 2)], or as ['A'].")
            else:
                name, cost = onward, None
            roads.append(WrittenEdge(name.at, (state, name_of(text, name)), cost, one_way=True))
    return roads


def name_of(text: Text, item: Term) -> Any:
    if item.bracket in ("[", "{"):
        raise text.error(item.at, "A state's name belongs here, such as 'A'.")
    return tuple(name_of(text, part) for part in item.value) if item.bracket else item.value


def number_of(text: Text, item: Term) -> Any:
    if item.bracket or isinstance(item.value, str) and not is_numeral(item.value):
        raise text.error(item.at, "A number belongs here, as in ('S', 'A', 2) or {'A': 2}.")
    return text.number(item.value, item.at) if isinstance(item.value, str) else item.value
