"""Tells a Monte Carlo tree search, a step to each phase. It is our own, so nothing judges it.

The run's nodes hold only their final counts. So the tree is grown again here, from what each
phase returned.
"""

from collections import Counter
from inspect import unwrap
from math import log, sqrt
from typing import NamedTuple

from gametree.games.monte_carlo import MonteCarloNode, Scale, mcts
from gametree.games.protocol import CHANCE, Decision
from gametree.games.tree import TreeNode
from gametree.tracing.functions import Algorithm, underlying
from gametree.tracing.narrator import Narrator
from gametree.tracing.runs import Call, Limits, Run
from gametree.tracing.stories import Edge, NodeStyle, PictureNode, Story
from gametree.tracing.value_text import number, odds, preview
from gametree.tracing.wording import plural, shortened

SEARCH = unwrap(mcts)
PHASES = ("select", "expand", "simulate", "back_up")
# A long search is run to its end, but only its beginning is kept.
SAMPLING_LIMITS = Limits(lines=80_000, seconds=20, game_calls=400_000, kept=20_000)


class Iteration(NamedTuple):
    select: Call
    expand: Call
    simulate: Call
    back_up: Call
    moves: int  # that the play-out was seen to make


def is_monte_carlo(algorithm: Algorithm) -> bool:
    return underlying(algorithm) is SEARCH


def mcts_calls_in(run: Run) -> list[Call]:
    """Return the calls of our `mcts` that began an iteration. A student's code may make several."""
    callers = (call.caller for call in run.calls if call.code.co_name == "select")
    return [call for call in dict.fromkeys(callers) if call and call.code is SEARCH.__code__]


def iterations_of(search: Call, run: Run) -> list[Iteration]:
    """Those that were recorded to their end."""
    phases = [c for c in run.calls if c.caller is search and c.code.co_name in PHASES and c.returns]
    asked = (t.at for t in run.game_calls if t.name == "result" and t.at <= run.last_line)
    moves = Counter(run.lines[at].call for at in asked)
    fours = zip(*(phases[offset::4] for offset in range(4)), strict=False)
    return [Iteration(a, b, c, d, moves[c]) for a, b, c, d in fours]


MOST_SHOWN = 100  # iterations
LEGEND = "Under a node: wins/visits, then its UCB score."
DRAWS = "A draw is half a win."
SCALED = "A result counts as part of a win, from 0 for their worst so far to 1 for their best."


class MonteCarloNarrator(Narrator):
    def __init__(self, run: Run) -> None:
        super().__init__(run, None)
        self.search, *self.later_searches = mcts_calls_in(run)
        _, _, self.budget, self.exploration, _ = self.search.arguments.values()
        self.iterations = iterations_of(self.search, run)[:MOST_SHOWN]
        self.scale, self.iteration = Scale(), 0
        self.places: list[PictureNode] = []
        self.nodes: list[
            MonteCarloNode
        ] = []  # as they are at this step, by the index of their place
        self.indexes: dict[MonteCarloNode, int] = {}  # of both those and the run's own
        self.marks: dict[int | Edge, NodeStyle] = {}
        self.first_select = next(call for call in run.calls if call.caller is self.search)
        self._add(self.first_select.arguments["node"])

    def story(self) -> Story:
        self._show(0)
        opening = "The tree starts as the root. A node will count the wins of whoever chooses it."
        self.say(opening, self.first_select.start - 1, 0)
        for iteration in self.iterations:
            self.iteration += 1
            self._select(iteration.select)
            self._expand(iteration.expand)
            self._simulate(iteration)
            self._back_up(iteration)
        self._finish()
        self._order_children()
        self.steps[0].sentence += " " + (DRAWS if self.scale.win_or_lose else SCALED)
        return Story(self.places, self.steps, legend=LEGEND, kind="monte_carlo")

    def counts(self) -> str:
        size = plural(len(self.nodes), "node")
        return f"iteration {self.iteration} of {self.budget:,}, {size} in the tree"

    def _select(self, call: Call) -> None:
        leaf = self._now(call.returned)
        path = list(leaf.path_to_root())[::-1]
        choices = [self._choice(node, child) for node, child in zip(path, path[1:], strict=False)]
        place = "That node" if choices else "The root"
        reason = "has a move that is not in the tree" if leaf.player else "ends the game"
        self._tell(" ".join(["Select.", *choices, f"{place} {reason}, so stop there."]), call, leaf)

    def _choice(self, node: MonteCarloNode, child: MonteCarloNode) -> str:
        if node.player == CHANCE:
            return f"Chance draws {self._name(child)}."
        score, rate = self._score(node, child), self.scale.win_rate(child.mean, node.player)
        rivals = [self._score(node, other) for other in node.children if other is not child]
        rank = "joint highest" if score in rivals else "highest"
        return (
            f"{node.player} takes {self._name(child)}, with the {rank} UCB: "
            f"win rate {float(rate):.2f} + bonus {score - rate:.2f} ≈ {score:.2f}."
        )

    def _expand(self, call: Call) -> None:
        leaf, child = call.arguments["node"], call.returned
        if child is leaf:
            sentence = "The game is over here, so there is nothing to add."
        elif leaf.player == CHANCE:
            for outcome in leaf.children:
                self._add(outcome)
            sentence = f"Add each of chance's outcomes, and draw one: {self._name(child)}."
        else:
            self._add(child)
            sentence = f"Add one of {leaf.player}'s untried moves: {self._name(child)}."
        self._tell(f"Expand. {sentence}", call, self._now(child))

    def _simulate(self, iteration: Iteration) -> None:
        node, utility = self._now(iteration.expand.returned), number(iteration.simulate.returned)
        after = f" after {plural(iteration.moves, 'move')}" if iteration.moves else ""
        how = f"Random play ends the game{after}" if node.player else "The game is already over"
        sentence = f"Simulate. {how}, with a utility of {utility} for MAX."
        self._tell(sentence, iteration.simulate, node, f"↓ {utility}")

    def _back_up(self, iteration: Iteration) -> None:
        leaf, utility = iteration.back_up.arguments.values()
        node = self._now(leaf)
        self.scale.include(utility)
        for counted in node.path_to_root():
            counted.visits += 1
            counted.total += utility
        result = f"counts the result, {number(utility)}"
        if self.scale.win_or_lose:
            winner = "MAX" if utility > 0 else "MIN"
            result = f"those that {winner} chose gain a win" if utility else "half a win"
        sentence = f"Back up. Each node on the path gains a visit, and {result}."
        self._tell(sentence, iteration.back_up, node)

    def _finish(self) -> None:
        self._show(None)
        decision, unseen = self.search.returned, self.budget - self.iteration
        if unseen:
            sentence = (
                f"Only these first {plural(self.iteration, 'iteration')} are shown. To see a "
                "whole search, ask for fewer, as with iterations=20."
            )
        elif self.search.returns:
            sentence = self._decided(decision)
        else:
            sentence = "The record ends here."
        if self.later_searches:
            sentence += " The function's later searches are not shown."
        if self.run.result is not decision or not self.search.returns:
            sentence += f" In the end it returns {_answer(self.run.result)}."
        if self.run.error:
            self.conclude(sentence, 0)
        else:
            self.say(sentence, self.now if unseen else self.run.last_line, 0)

    def _decided(self, decision: Decision) -> str:
        root, value = self.nodes[0], f"{float(decision.value):.3g}".replace("-", "−")
        if root.player == CHANCE:
            return f"Chance moves first, so there is no move to choose. The mean utility: {value}."
        best = max((c for c in root.children if c.move is decision.move), key=lambda c: c.visits)
        self.changes[0, self.indexes[best]] = NodeStyle("chosen")
        tied = any(c.visits == best.visits for c in root.children if c is not best)
        why = "Of the most visited, none has more wins" if tied else "It has the most visits"
        return f"Choose {self._name(best)}. {why}. Its mean utility for MAX is {value}."

    def _tell(self, sentence: str, phase: Call, node: MonteCarloNode, result: str = "") -> None:
        """The step stands at the line that called the phase, just after it has returned."""
        self._show(self.indexes[node], result)
        self.say(sentence, (phase.end or 0) + 1, self.indexes[node])

    def _show(self, current: int | None, result: str = "") -> None:
        """Change the marks that differ from the last step's."""
        path = set() if current is None else set(self.nodes[current].path_to_root())
        marks: dict[int | Edge, NodeStyle] = {}
        for index, node in enumerate(self.nodes):
            status = "open" if node in path else "plain"
            if node.parent:
                marks[self.indexes[node.parent], index] = NodeStyle(status)
            rows = [*self._figures(node), result if index == current else ""]
            marks[index] = NodeStyle("current" if index == current else status, "\n".join(rows))
        self.changes |= {key: mark for key, mark in marks.items() if self.marks.get(key) != mark}
        self.marks = marks

    def _figures(self, node: MonteCarloNode) -> tuple[str, str]:
        parent = node.parent
        if not parent or parent.player == CHANCE:
            return plural(node.visits, "visit"), ""
        if not node.visits:
            return "0/0", ""
        wins = abs(node.visits * self.scale.win_rate(node.mean, parent.player))  # never −0
        return f"{round(float(wins), 1):g}/{node.visits}", f"{self._score(parent, node):.2f}"

    def _score(self, parent: MonteCarloNode, child: MonteCarloNode) -> float:
        bonus: float = self.exploration * sqrt(log(parent.visits) / child.visits)
        return self.scale.win_rate(child.mean, parent.player) + bonus

    def _now(self, node: MonteCarloNode) -> MonteCarloNode:
        return self.nodes[self.indexes[node]]

    def _name(self, node: MonteCarloNode) -> str:
        place = self.places[self.indexes[node]]
        if isinstance(node.state, TreeNode):
            return place.label or f"the leaf {place.leaf}"
        return shortened(str(node.move), 30)

    def _add(self, original: MonteCarloNode) -> None:
        parent, index = original.parent, len(self.nodes)
        node = MonteCarloNode(
            original.state, parent and self._now(parent), original.move, original.player
        )
        place = PictureNode(
            self.indexes[parent] if parent else None, node.state, player=node.player
        )
        if isinstance(node.state, TreeNode):
            place.label = node.state.label
            place.leaf = None if node.player else number(node.state.value)
        elif parent:
            place.move = shortened(str(node.move), 14)
        if parent and parent.player == CHANCE:
            chance = odds(parent.chances[parent.children.index(original)])
            place.move = f"{place.move} ({chance})" if place.move else chance
        if node.parent:
            node.parent.children.append(node)
            self.places[self.indexes[node.parent]].children.append(index)
        self.indexes[original] = self.indexes[node] = index
        self.nodes.append(node)
        self.places.append(place)

    def _order_children(self) -> None:
        """From left to right as the game lists its moves, whichever was tried first."""
        states = {id(node.state) for node in self.nodes}
        asked = (t for t in self.run.game_calls if t.name == "actions" and id(t.state) in states)
        listed = {id(touch.state): touch.answer for touch in asked}
        for place in self.places:
            moves = listed.get(id(place.state), ())
            ranks = {
                c: moves.index(m) for c in place.children if (m := self.nodes[c].move) in moves
            }
            place.children.sort(key=lambda child: ranks.get(child, 0))


def _answer(result: object) -> str:
    if not isinstance(result, Decision):
        return preview(result)
    value = f"the value {float(result.value):.3g}".replace("-", "−")
    return value if result.move is None else f"the move {preview(result.move)} and {value}"
