"""The task of a question on a graph, with each of its rules in words."""

import re

from gametree.algorithms import Row
from gametree.paths.graph import Graph, goal_names
from gametree.tracing.paths.steered_search import SteeredSearch

REPEATS = {
    "closed": "No state is expanded twice.",
    "reopen": "No state is expanded twice, unless a cheaper route to it is found.",
    "tree": "This is a tree search: it never looks for repeats, so a state may be on the frontier "
    "several times, and be expanded again.",
}
JOINS = {
    "closed": "only once",
    "reopen": "again, as a second entry, only by a route cheaper than all before",
    "tree": "each time that it is generated",
}
TIES = {
    "fifo": "Among equals, take the one whose route joined the frontier first.",
    "alphabetical": "Among equals, take the first in alphabetical order{spelt_out}.",
    "deepest": "Among equals, take the one with the largest g, and then the one whose route "
    "joined the frontier first.",
}


def task_for(row: Row, search: SteeredSearch) -> str:
    """`search` has been run to its end, and so knows whether a tie arises."""
    graph, repeats = search.graph, search.repeats
    goals = goal_names(graph)
    replaces = " A cheaper route to a state on the frontier replaces the old one."
    newest = "state that has an unexpanded neighbour"
    how = row.task.format(
        tested="generated" if search.tests_on_generation() else "taken off the frontier",
        joins=JOINS[repeats],
        newest=newest if repeats == "closed" else "node on the frontier",
        replaces="" if repeats == "tree" else replaces,
    )
    sentences = [
        f"Search from {graph.initial} to {goals} with {row.title}. {how}",
        *(_ties(search) if row.best_first else [_neighbours(graph, search.ties)]),
        REPEATS[repeats],
        "Give the states in the order expanded, the route returned, and its cost.",
    ]
    return " ".join(sentences)


def _ties(search: SteeredSearch) -> list[str]:
    if not search.ties:
        return ["Break ties as you like."] if search.tied else []
    names = sorted(map(str, search.graph.successors))
    rule = TIES[search.ties].format(spelt_out="" if _plain(names) else f" ({', '.join(names)})")
    if search.ties != "alphabetical":
        return [rule, _neighbours(search.graph, search.ties)]
    twins = ["Of two equal nodes for one state, take the older."]
    return [rule, *(twins if search.keeps_both else [])]


def _neighbours(graph: Graph, ties: str) -> str:
    """A figure does not show the order in which edges were typed, so it is spelt out."""
    lists = {state: list(map(str, onward)) for state, onward in graph.successors.items()}
    if ties == "alphabetical":
        lists = {state: sorted(names) for state, names in lists.items()}
    choices = {state: names for state, names in lists.items() if names[1:]}
    if all(names == sorted(names) and _plain(names) for names in choices.values()):
        return "Neighbours are tried in alphabetical order."
    orders = "; ".join(f"from {state}: {', '.join(names)}" for state, names in choices.items())
    return f"Neighbours are tried in this order, {orders}."


def _plain(names: list[str]) -> bool:
    """Whether a reader sorts these as Python does, which puts "Z" before "a" and 10 before 9."""

    def as_read(name: str) -> str:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())

    return all(map(str.isascii, names)) and names == sorted(names, key=as_read)
