"""Reads a run as visits to positions, each with what the leaves read by then prove."""

from contextlib import suppress
from math import inf
from typing import Any

from gametree.errors import is_number
from gametree.games.protocol import CHANCE, State
from gametree.games.tree import Tree
from gametree.tracing.games.locating import (
    Locator,
    Sighting,
    has_ended,
    ordering_estimates,
    start_of_last_pass,
)
from gametree.tracing.games.positions import Position
from gametree.tracing.games.proof import Proof, Range, Window
from gametree.tracing.games.visits import Event, Visit
from gametree.tracing.runs import Run


class GameReader:
    """Gives `visits`, in the order begun, and their `events`, in the order that they happened.

    `searchers.py` finds the calls that each search one state, and the Locator puts those calls and
    the touches at their positions in the tree. This follows those sightings down and back up.

    `proof` holds what the leaves prove. It proves too little to judge by unless the search is a
    `plain_single_pass` (no deepening, and no look ahead to order its moves) with `all_values_seen`
    (it got none from somewhere unseen, such as an estimate of its own).
    """

    def __init__(self, run: Run, game: Any, root: State) -> None:
        self.run, self.game = run, game
        self.last_pass_start = start_of_last_pass(run, game, root)  # an index into the touches
        self.locator = Locator(game, root)
        sightings = list(self.locator.sightings(run, self.last_pass_start))
        dropped = ordering_estimates(sightings)
        sightings = [sighting for index, sighting in enumerate(sightings) if index not in dropped]
        self.tree = self.locator.tree
        self.plain_single_pass = not (self.last_pass_start or dropped or self.locator.guessed)
        self.all_values_seen = True
        self.scores = [t.answer for t in run.game_calls if t.name in ("utility", "evaluate")]
        self.scores = [score for score in self.scores if is_number(score)]
        self.proof = Proof(self._score_range(), by_state=not run.states("evaluate"))
        self.events: list[Event] = []
        self.visits: list[Visit] = []
        self._last_seen = {sighting.position: index for index, sighting in enumerate(sightings)}
        self._path: dict[Position, Visit] = {}
        self._checked_until: dict[Visit, int] = {}  # the rank of the next child to check
        self._index = self._at = self._touch_count = 0
        self.root = self._enter(self.tree.root)
        for self._index, sighting in enumerate(sightings):
            self._see(sighting)
        self._finish()

    @property
    def _current(self) -> Visit:
        return next(reversed(self._path.values()))

    def _score_range(self) -> Range:
        """Whoever wrote a game knows its best score, even if the game does not declare it."""
        unknown = isinstance(self.game, Tree) or not self.run.states("utility")
        seen = inf if unknown else max(map(abs, self.scores), default=0) or inf
        greatest = getattr(self.game, "greatest_utility", seen)
        return Range(-greatest, greatest)

    def _see(self, sighting: Sighting) -> None:
        self._leave_ended(sighting.at)
        route = []
        for position in sighting.position.upward():
            if position in self._path:
                break
            route.append(position)
        while self._current.position is not position:
            self._leave()
        self._at, self._touch_count = sighting.at, sighting.touch_count
        for position in reversed(route):
            self._add_table_hits(self._current, position.rank)
            self._enter(position)
        visit = self._current
        if sighting.name == "call":
            visit.calls.append(sighting.detail)
        elif sighting.name in ("utility", "evaluate"):
            visit.score = sighting
            if is_number(sighting.detail):
                self.proof.score(visit.position, sighting.detail)
            self._note("score", visit)
        elif sighting.name == "actions" and self.events[-1][:2] == ("enter", visit):
            # The entry is told from this line, by which the call has set its variables up.
            self.events[-1] = Event("enter", visit, self._at, self._touch_count)

    def _enter(self, position: Position) -> Visit:
        above, window = self._current if self._path else None, Window()
        # One outcome of a dice throw says nothing of the average, so no bound passes through it.
        if above and above.player != CHANCE:
            window = self.proof.window(above.position, above.justified_on_entry)
        visit = self._path[position] = Visit(position, above, self._at, window, len(self._path))
        self.visits.append(visit)
        if above:
            above.children.append(visit)
        self._note("enter", visit)
        return visit

    def _leave_ended(self, at: int) -> None:
        while True:
            called = next((v for v in reversed(self._path.values()) if v.calls), self.root)
            if called is self.root or not has_ended(called.calls[0], at):
                return
            while called.position in self._path:
                self._leave()

    def _leave(self) -> None:
        visit, proof = self._current, self.proof
        position = visit.position
        if not (visit.score or position.children):
            self._take_on_trust(visit)
        self._add_table_hits(visit, len(position.children))
        visit.justified_on_exit = proof.window(position, visit.justified_on_entry)
        visit.unbeatable = proof.is_unbeatable(position)
        visit.skipped = [] if visit.score else self._never_searched(position)
        visit.proven = proof.settle(position)
        if visit.skipped and not visit.may_cut and all(c.generated for c in visit.skipped):
            self.all_values_seen &= isinstance(self.game, Tree) and bool(visit.children)
        ended = visit.calls[0].end if visit.calls and visit.parent else None
        visit.end = self._at = max(self._at, ended or 0) if visit.parent else self.run.last_line
        del self._path[position]
        if position.parent:
            before = proof.of(position.parent)
            proof.back_up(position)
            visit.parent_proven = before, proof.of(position.parent)
        self._note("leave", visit)

    def _take_on_trust(self, visit: Visit) -> None:
        """It was neither scored nor expanded."""
        position = visit.position
        visit.recalled = self.proof.recalled(position) is not None
        if position.place.leaf is not None:
            with suppress(Exception):
                self.proof.score(position, self.game.utility(position.state) + 0)
        elif not visit.recalled:
            self.all_values_seen = False

    def _add_table_hits(self, visit: Visit, until: int) -> None:
        """A move that was made but not searched, to a state already met, came from a table."""
        start = self._checked_until.get(visit, 0)
        self._checked_until[visit] = max(start, until)
        for child in visit.position.children[start:until]:
            if child not in self._last_seen and self.proof.recalled(child):
                cut = self.proof.window(visit.position, visit.justified_on_entry).shut
                if self.locator.moves_made_lazily or not cut:
                    self._last_seen[child] = self._index - 1
                    self._enter(child)
                    self._leave()

    def _never_searched(self, position: Position) -> list[Position]:
        """None yet, if the search is going to come back for more."""
        if any(self._last_seen.get(child, -1) >= self._index for child in position.children):
            return []
        possible = [c for c in position.children if c.chance or position.place.player != CHANCE]
        return [child for child in possible if child not in self._last_seen]

    def _finish(self) -> None:
        self._index += 1
        self._leave_ended(self.run.last_line + 1)
        while self._path and not self.run.error:
            self._leave()

    def _note(self, name: str, visit: Visit) -> None:
        self.events.append(Event(name, visit, self._at, self._touch_count))
