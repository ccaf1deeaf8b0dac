"""A plain graph with other states, actions, costs or size."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from gametree.decimals import exact
from gametree.errors import GametreeError, brief
from gametree.paths.graph import Graph
from gametree.paths.protocol import Action, State
from gametree.tutor.by_code.variations import HUGE, MANY, TINY, Variation

PLAIN_COST = 15  # the most that a step costs in a plain graph
# What S, A, B, C, D and G become.
STATES: dict[str, list[State]] = {
    "words": ["Ashby", "Ash", "Bay", "Bayside", "Dale", "Port"],
    "numbers, and the start is 0": [0, 1, 2, 3, 4, 5],
    "tuples": [(0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (2, 0)],
    "numbers, such as 0 and -1": [4, 0, -1, 1, 2, 3],
    "numbers, and a goal is 0": [5, 4, 3, 2, 1, 0],
}
ACTIONS = {
    "words": "In this problem an action is not a state: the action 'to X' leads to the state X.",
    "numbers": "In this problem an action is not a state: each state's actions count from 0.",
    "doubled": "In this problem two actions lead along each edge: 'to X' at the cost shown, and "
    "'slowly to X' at twice that cost.",
}


class VariedGraph(Graph):
    def __init__(self, plain: Graph, variation: Variation, informed: bool) -> None:
        self.plain, self.variation, self.informed = plain, variation, informed
        names = dict(zip("SABCDG", STATES.get(variation.states, ()), strict=False))
        start, edges = _enlarged(plain, variation)
        added = {start: 0} | {end: cost - 1 for _, end, cost in edges}
        h = added | plain.estimates if plain.estimates else {}
        super().__init__(
            [(names.get(a, a), names.get(b, b), variation.scaled(cost)) for a, b, cost in edges],
            start=names.get(start, start),
            goal={names.get(goal, goal) for goal in plain.goals},
            heuristic={names.get(s, s): variation.scaled(h[s]) for s in h} or None,
            directed=plain.directed,
        )
        self.options = {state: self._options(state) for state in self.successors}

    def _options(self, state: State) -> dict[Action, tuple[State, float]]:
        """Where each action leads, and its cost."""
        kind, edges = self.variation.moves, self.successors[state].items()
        if kind == "numbers":
            return dict(enumerate(edges))
        options = {f"to {end}" if kind else end: (end, cost) for end, cost in edges}
        if kind == "doubled":
            options |= {f"slowly to {end}": (end, exact(2 * cost)) for end, cost in edges}
        return options

    def actions(self, state: State) -> list[Action]:
        return list(self.options[self._known("state", state)])

    def result(self, state: State, action: Action) -> State:
        if action not in (actions := self.actions(state)):
            raise GametreeError(
                f"{brief(action)} is not an action at {state}: those are {brief(actions)}."
            )
        end = self.options[state][action][0]
        return (*end,) if isinstance(end, tuple) else end  # equal to it, but a new object

    def action_cost(self, state: State, action: Action, next_state: State) -> float:
        if self.result(state, action) != next_state:
            raise GametreeError(f"{brief(action)} does not lead to the state {brief(next_state)}.")
        return self.options[state][action][1]

    @property
    def oddity(self) -> str:
        variation, costs = self.variation, [cost for _, _, cost in self.plain.edges]
        facts: dict[str, Any] = {
            f"In this problem the states are {variation.states}.": variation.states,
            ACTIONS.get(variation.moves, ""): variation.moves,
            "Here a step costs 0.": 0 in costs,
            f"Here a step costs as much as {max(costs):,}.": max(costs) > PLAIN_COST,
            "Here a step leads from a state to itself.": any(a == b for a, b, _ in self.edges),
            "Here there is more than one goal.": len(self.goals) > 1,
            "This problem has a heuristic, which this search must not use.": (
                self.estimates and not self.informed
            ),
        }
        said = [sentence for sentence, holds in facts.items() if holds]
        return " ".join(said + variation.sentences("costs"))


def _enlarged(plain: Graph, variation: Variation) -> tuple[State, list[tuple[State, State, float]]]:
    """The start and the edges, with a corridor that leads to S, and dead ends that leave S."""
    corridor = [*(f"N{number}" for number in range(variation.steps)), plain.initial]
    edges = [(a, b, 1) for a, b in pairwise(corridor)]
    # A best-first search has no need to expand the first kind of dead end, but must the second.
    before = [(plain.initial, f"X{number}", 9) for number in range(variation.before)]
    after = [(plain.initial, f"Y{number}", 1) for number in range(variation.after)]
    return corridor[0], [*edges, *before, *plain.edges, *after]


def varied_graphs(plain: list[Graph], short: Graph, informed: bool) -> Iterator[Graph]:
    """`short` costs less than 10 in all, and its start's h is at most 1."""
    states, actions, scales = [*STATES], ["", *ACTIONS], [TINY, 10**6, TINY]
    for index, graph in enumerate(plain):
        variation = Variation(states[index % 5], actions[index % 4], scales[index % 3])
        yield VariedGraph(graph, variation, informed)
    waiting = 50 if informed else MANY  # right code may ask for every waiting h at each step
    extremes = [Variation(states=kind, scale=HUGE) for kind in states]
    extremes += [Variation(steps=MANY), Variation(before=MANY), Variation(after=waiting)]
    yield from (VariedGraph(short, variation, informed) for variation in extremes)
