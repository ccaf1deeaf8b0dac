"""Reads a graph, with its start, goal and heuristic, in whichever form it was typed."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from gametree.errors import GametreeError, brief, require_choice, suggestion
from gametree.notation.brackets import only_item
from gametree.notation.columns import ASK_DIRECTION
from gametree.notation.edge_forms import EXAMPLES
from gametree.notation.edge_lines import read_edge_lines
from gametree.notation.literals import EDGE_CALL, WrittenEdge, roads_of
from gametree.notation.matrices import read_matrix
from gametree.notation.statements import Statement, Statements, read_table, take_statements
from gametree.notation.text import Text
from gametree.paths.graph import Graph
from gametree.paths.protocol import require_cost

LITERAL = re.compile(
    r"^[ \t]*(?:(?:const |let |var )?\w+\s*=\s*)?"
    rf"(?=\{{|\[\s*(?:[\[({{\]]|{EDGE_CALL.pattern})|\(\s*[\[(])",
    re.M,
)
ABOUT_DIRECTION = re.compile(
    r"(?<![a-z])(?:(?P<two>(?:un|non)-?directed|bi-?direction\w*+(?! search)"
    r"|(?:two|2|both|either).?(?:way|direction)s?)"
    r"|directed|di-?graph|dag|uni-?directional|(?:one|1|single).?(?:way|direction))(?![a-z])",
    re.I,
)


def read_graph(
    text_or_path: object,
    *,
    start: Any = None,
    goal: Any = None,
    heuristic: Any = None,
    directed: bool | None = None,
) -> Graph:
    """A Graph from text or a file: an edge per line, lists of successors, CSV, a matrix or Python.

    The text may say `start: S`, `goal: G1, G2` and `h(A) = 3`; the arguments overrule it.
    `heuristic` is a dict, or text or a file with `A,3` on each line. Arrows and dicts are
    one-way and other forms two-way, unless `directed` says otherwise. A text that could be
    meant in two ways is refused.
    """
    require_choice("directed", directed, (None, True, False))
    text = Text(text_or_path)
    goal_names = goal if isinstance(goal, set | list) else [goal]
    said = take_statements(text, {str(name) for name in (start, *goal_names)})
    if start is not None:
        said.start = [Statement(start)]
    if goal is not None:
        said.goals = [Statement(name) for name in goal_names]
    if isinstance(heuristic, Mapping):
        said.estimates = [Statement(name, value) for name, value in heuristic.items()]
    elif heuristic is not None:
        said.estimates = read_table(table := Text(heuristic))
        table.report_titles()
    said.directed = said.directed if directed is None else directed
    graph = _graph(text, said, has_heuristic=heuristic is not None)
    text.report_titles()
    return graph


def _graph(text: Text, said: Statements, has_heuristic: bool) -> Graph:
    roads = _roads(text, said)
    one_way = _is_one_way(text, roads) if said.directed is None else said.directed
    edges = _edges(text, roads, one_way, two_way_lines=said.directed is None)
    names = StateLookup([state for edge in edges for state in edge[:2]])
    goals = [found for stated in said.goals for found in names.all_of("goal", stated)]
    for role, given, example in ("start", said.start, 0), ("goal", goals, -1):
        if not given:
            state = names.states[example]
            raise GametreeError(
                f"Which state is the {role}? Pass {role}={state!r}, or add a line such as "
                f"`{role}: {state}`."
            )
    estimates = _estimates(said, names)
    for stated in said.listed:
        counts = stated.name.strip() == str(len(names.states))
        if not counts and not all(map(names.matches, re.findall(r"\w+(?: \w\w+)*", stated.name))):
            raise stated.error(
                "This lists a state that no edge has. Add its edges, or remove the line."
            )
    return Graph(
        edges,
        start=names.find("start", said.start[0]),
        goal=set(goals),
        heuristic=estimates if estimates or has_heuristic else None,
        directed=one_way,
    )


def _is_one_way(text: Text, roads: list[WrittenEdge]) -> bool:
    """Whether any edge is written as one-way. No comment, title or cell may say otherwise."""
    if any(word in text.typed.lower() for word in ("way", "direct", "graph", "dag")):
        written = {bool(road.one_way) for road in roads if road.ends[1:]}
        states = "\n".join({str(end) for road in roads for end in road.ends})
        names = {found[0] for found in ABOUT_DIRECTION.finditer(states)}
        for found in ABOUT_DIRECTION.finditer(text.typed):
            denied = re.search(
                r"(?i)\b(not?|false|except)\b|n't", text.line_at(text.typed, found.start())
            )
            if found[0] not in names and (denied or written != {not found["two"]}):
                raise text.error(found.start(), ASK_DIRECTION)
    return any(road.one_way for road in roads)


def _estimates(said: Statements, names: "StateLookup") -> dict[Any, Any]:
    estimates: dict[Any, Any] = {}
    for stated in said.estimates:
        state = names.find("heuristic's state", stated)
        if estimates.setdefault(state, stated.value) != stated.value:
            raise stated.error(f"h({stated.name}) is given twice, with two values. Keep one.")
    return estimates


def _roads(text: Text, said: Statements) -> list[WrittenEdge]:
    if matrix := read_matrix(text):
        return matrix
    if literal := text.has(*"{[(") and LITERAL.search(text.rest):
        roads = roads_of(text, only_item(text, literal.end(), EXAMPLES), said.directed)
        for title in re.finditer(r"\S.*", text.rest[: literal.start()]):
            text.skip_title(title.start(), {str(end) for road in roads for end in road.ends})
        return roads
    mentioned = {str(stated.name) for stated in said.start + said.goals + said.estimates}
    return read_edge_lines(text, mentioned, said.directed)


def _edges(text: Text, roads: list[WrittenEdge], one_way: bool, two_way_lines: bool) -> list[Any]:
    """The edges for Graph. In a directed graph, a two-way edge is given once in each direction."""
    has_costs = any(road.cost is not None for road in roads)
    edges: list[Any] = []
    first: dict[Any, WrittenEdge] = {}
    for road in roads:
        if len(road.ends) == 1:
            edges.append(road.ends)
            continue
        (a, b), cost = road.ends, _cost(text, road) if has_costs else 1
        both = not one_way or road.one_way is False or road.one_way is None and two_way_lines
        for way in (road.ends, (b, a)) if both and one_way else (road.ends,):
            way = way if one_way or (b, a) not in first else (b, a)
            if (other := first.setdefault(way, road)).cost != road.cost:
                raise _two_costs(text, road, other)
        edges += [(a, b, cost), (b, a, cost)] if both and one_way else [(a, b, cost)]
    return edges


def _cost(text: Text, road: WrittenEdge) -> Any:
    if road.cost is None:
        raise text.error(road.at, "This edge has no cost, but others do. Give it one.")
    try:
        require_cost(road.cost, *road.ends)
    except GametreeError as error:
        raise text.error(road.at, str(error)) from None
    return road.cost


def _two_costs(text: Text, road: WrittenEdge, other: WrittenEdge) -> GametreeError:
    (a, b), cure = road.ends, "Keep one."
    if other.ends != road.ends and False not in (road.one_way, other.one_way):
        cure = "If the edges are one-way, pass directed=True. If not, keep one."
    return text.error(road.at, f"{a} to {b} costs {road.cost} here but {other.cost} above. {cure}")


class StateLookup:
    """Finds the state that was meant, whatever its case, and whether typed as 1 or "1"."""

    def __init__(self, states: list[Any]) -> None:
        self.exact = dict.fromkeys(states)
        self.states = list(self.exact)

    @cached_property
    def by_spelling(self) -> dict[str, list[Any]]:
        alike: dict[str, list[Any]] = {}
        for state in self.states:
            alike.setdefault(_spelling(state), []).append(state)
        return alike

    def find(self, role: str, stated: Statement) -> Any:
        if found := self.matches(stated.name):
            return found[0]
        hint = suggestion(stated.name, self.states[:2000])
        raise stated.error(
            f"The {role} {brief(stated.name)} is not in the graph.{hint} "
            f"Use one of its states: {brief(self.states)}."
        )

    def all_of(self, role: str, stated: Statement) -> list[Any]:
        """Text may list several, as in "G1, G2"."""
        names = [stated.name]
        if not self.matches(stated.name) and isinstance(stated.name, tuple | frozenset):
            names = list(stated.name)
        elif not self.matches(stated.name) and isinstance(stated.name, str):
            names = re.split(r"\s*[,;]\s*|\s+(?:and|or)\s+", stated.name)
            names = (
                names[0].split()
                if all(map(self.matches, names[0].split())) and not names[1:]
                else names
            )
        return [self.find(role, stated._replace(name=name)) for name in names]

    def matches(self, name: Any) -> list[Any]:
        if isinstance(name, str | int | float | tuple) and name in self.exact:
            return [name]
        alike = self.by_spelling.get(_spelling(name), [])
        return alike if len(alike) == 1 else []


def _spelling(name: object) -> str:
    return " ".join(str(name).casefold().split())
