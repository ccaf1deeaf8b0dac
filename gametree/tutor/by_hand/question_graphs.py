"""Builds each graph question to its specification, by drawing graphs until one meets it.

Marks depend on the graph that a seed gives, so nothing here may change. Golden tests hold it.
"""

from collections.abc import Iterator
from itertools import accumulate, combinations, islice, pairwise

from gametree.algorithms import Row
from gametree.paths.graph import Graph
from gametree.tracing.paths.steered_search import BY_AGE, GoalOnGeneration, SteeredSearch
from gametree.tutor.dice import Dice

Edges = list[tuple[str, str, int]]

COLUMNS = {1: (1, 2, 2, 1), 2: (1, 3, 2, 1), 3: (1, 2, 3, 2, 1)}  # states in each
FAR: float = 60  # stands for the cost where there is no route
EXPANSIONS = {  # by the search's order, then by level: the fewest and the most
    "oldest": {1: (4, 5), 2: (5, 6), 3: (7, 8)},
    "newest": {1: (3, 5), 2: (4, 6), 3: (5, 8)},
    "g": {1: (5, 5), 2: (6, 6), 3: (8, 8)},
    "h": {1: (3, 4), 2: (3, 5), 3: (4, 6)},
    "f": {1: (4, 5), 2: (5, 6), 3: (6, 8)},
}


def build_graph(row: Row, level: int, dice: Dice) -> Graph:
    fewest, most = EXPANSIONS[row.order][level]
    while True:
        edges = random_roads(COLUMNS[level], dice)
        graph = Graph(edges, start="S", goal="G")
        if not row.best_first:
            searches = {age: _finished(graph, age) for age in BY_AGE}
            if fewest <= len(searches[row.order].order) <= most and _all_differ(searches):
                return graph
            continue
        searches = {"g": _finished(graph, "g")}
        if searches["g"].tied or not _first_route_is_dearer(graph, searches["g"]):
            continue
        for h in islice(consistent_estimates(edges, dice), 8):  # good roads are the scarcer
            graph.estimates = h
            searches["h"] = _finished(graph, "h")
            if searches["h"].tied or _cost(searches["h"]) == _cost(searches["g"]):
                continue
            searches["f"] = _finished(graph, "f")
            telling = row.order != "f" or _first_route_is_dearer(graph, searches[row.order])
            if (
                telling
                and fewest <= len(searches[row.order].order) <= most
                and _all_differ(searches)
            ):
                return Graph(edges, start="S", goal="G", heuristic=h)


def random_roads(sizes: tuple[int, ...], dice: Dice) -> Edges:
    """Columns of states, joined so that no two roads cross. Neighbours come out alphabetically."""
    names = ["S", *dice.shuffled("ABCDEFHJK"[: sum(sizes) - 2]), "G"]
    columns = [names[a:b] for a, b in pairwise([0, *accumulate(sizes)])]
    pairs = [pair for column in columns for pair in pairwise(column) if dice.between(0, 2) == 0]
    for left, right in pairwise(columns):
        i = j = 0
        pairs.append((left[0], right[0]))
        while (i, j) != (len(left) - 1, len(right) - 1):
            down_left, down_right = dice.choice([(1, 0), (0, 1), (1, 1)])
            moved = min(i + down_left, len(left) - 1), min(j + down_right, len(right) - 1)
            if moved != (i, j):
                i, j = moved
                pairs.append((left[i], right[j]))
    costs = {pair: dice.between(1, 12) for pair in pairs}
    # Of the two roads into the goal one is dear, so that the first route there may not be the best.
    costs[pairs[-2]], costs[pairs[-1]] = dice.shuffled([dice.between(2, 5), dice.between(11, 16)])
    return sorted((min(pair), max(pair), cost) for pair, cost in costs.items())


def consistent_estimates(edges: Edges, dice: Dice) -> Iterator[dict[str, float]]:
    """Guesses at the cost to G, lowered until no edge, in either direction, objects."""
    both_ways = edges + [(b, a, cost) for a, b, cost in edges]

    def lowered(h: dict[str, float]) -> dict[str, float]:
        while steep := [(a, b, cost) for a, b, cost in both_ways if h[a] > cost + h[b]]:
            for a, b, cost in steep:
                h[a] = min(h[a], cost + h[b])
        return h

    true = lowered(dict.fromkeys(sorted(a for a, _, _ in both_ways), FAR) | {"G": 0})
    while True:
        yield lowered(
            {s: dice.between((int(cost) + 3) // 4, int(cost)) for s, cost in true.items()}
        )


def _finished(
    graph: Graph, priority: str, model: type[SteeredSearch] = SteeredSearch
) -> SteeredSearch:
    search = model(graph, priority)
    search.finish()
    return search


def _cost(search: SteeredSearch) -> float:
    return search.reached["G"].g


def _all_differ(searches: dict[str, SteeredSearch]) -> bool:
    different = all(a.order != b.order for a, b in combinations(searches.values(), 2))
    return different and not any(search.tied for search in searches.values())


def _first_route_is_dearer(graph: Graph, right: SteeredSearch) -> bool:
    """Then stopping on generating the goal shows, and so does keeping the first route."""
    return _cost(_finished(graph, right.priority, GoalOnGeneration)) > _cost(right)
