"""Follows an order of expansion. Each choice is judged on the student's own frontier."""

from collections.abc import Sequence

from gametree.paths.nodes import Node
from gametree.paths.protocol import State
from gametree.tracing.paths.steered_search import BY_AGE, SteeredSearch
from gametree.tracing.value_text import number
from gametree.tracing.wording import listed
from gametree.tutor.by_hand.marking import Slip

WHY_NEXT = {
    "oldest": "has waited longest",
    "newest": "is the newest",
    "g": "has the lowest g",
    "h": "has the lowest h",
    "f": "has the lowest f = g + h",
}
WINS_A_TIE = {
    "fifo": "has waited longest",
    "alphabetical": "is first in alphabetical order",
    "deepest": "has the largest g or else has waited longest",
}


class Following:
    """Makes `search` expand the states in `order`, and notes each choice that breaks its rule."""

    def __init__(self, search: SteeredSearch, order: Sequence[State]) -> None:
        self.graph, self.priority, self.search = search.graph, search.priority, search
        self.slips: list[Slip] = []
        for step, state in enumerate(order, 1):
            self._choose(step, state)
        goals = search.foremost(filter(self.graph.is_goal, search.frontier))
        self.routes = [list(search.frontier[goal].route().states) for goal in goals]
        self.unfinished = bool(search.frontier) and not goals
        if self.unfinished or goals and goals[0] not in search.foremost(search.frontier):
            self.slips.append(self._wrong_choice(len(order) + 1, None))

    def _choose(self, step: int, state: State) -> None:
        if state not in self.search.foremost(self.search.frontier) or self.graph.is_goal(state):
            self.slips.append(self._wrong_choice(step, state))
        if state in self.search.frontier and not self.graph.is_goal(state):
            self.search.expand(state)

    def _is_tied(self, node: Node) -> bool:
        ranks = list(map(self.search.rank, self.search.waiting))
        return self.priority not in BY_AGE and ranks.count(self.search.rank(node)) > 1

    def _wrong_choice(self, step: int, state: State) -> Slip:
        search, why = self.search, WHY_NEXT[self.priority]
        due = search.foremost(search.frontier)
        waiting = sorted(search.waiting, key=search.turn)
        shown = [self._with_priority(waiter) for waiter in waiting]
        text = f"At expansion {step}, the frontier holds {listed(shown or ['nothing'])}."
        if due and search.ties and self._is_tied(search.frontier[due[0]]):
            why += f" and, among equals, {WINS_A_TIE[search.ties]}"
        if due and self.graph.is_goal(due[0]):
            reason = "has been generated" if search.tests_on_generation() else why
            text += f" The goal {reason}, so the search stops there."
        elif due:
            text += f" {due[0]} {why}, so it comes next"
            text += ", but your order stops here." if state is None else f", not {state}."
        if state is not None and state not in search.frontier:
            fate = "been expanded already" if state in search.order else "not been generated"
            text += f" {state} has {fate}."
        hint = f"Write out the frontier before expansion {step}. Which state {why}?"
        return Slip("order", step - 1, text, hint)

    def _with_priority(self, node: Node) -> str:
        search, state = self.search, node.state
        g, h = number(node.g), number(self.graph.heuristic(state))
        sums = {
            "g": f"g = {g}",
            "h": f"h = {h}",
            "f": f"f = {g} + {h} = {number(search.rank(node))}",
        }
        return f"{state} ({sums[self.priority]})" if self.priority in sums else str(state)
