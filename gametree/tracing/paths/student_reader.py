"""Reads a student's search from its questions, and from its frontier if a variable holds one."""

from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import Any

from gametree.tracing.paths.events import Event, Fate, Generated, PathReader, Taken
from gametree.tracing.paths.student_frontier import Entry, student_frontier
from gametree.tracing.runs import GameCall, Run
from gametree.tracing.stories import key_of


class StudentReader(PathReader):
    """Each `actions` takes a node, and each `result` generates one. No node is given a g.

    A state may be waiting at several nodes. If the frontier was found, each node is matched with
    its Entry there, by identity, which shows the one that was taken. A repeated state gets a node
    of its own only when the frontier is seen to take it in.
    """

    def __init__(self, run: Run, problem: Any) -> None:
        super().__init__(run, problem)
        start = self.tree.places[0].state
        self.frontier = student_frontier(run, start)
        self.waiting: dict[Hashable, list[int]] = {start: [0]}  # by state
        self.entry_of_place: dict[int, Entry] = {}  # once it is seen on the frontier
        self.last_parent: dict[Hashable, int] = {}  # the node from which a state was last generated
        self.last_expanded: dict[Hashable, int] = {}  # the node for which a state was last expanded

    def events(self) -> Iterator[Event]:
        game_calls = [touch for touch in self.run.game_calls if touch.name in ("actions", "result")]
        end = GameCall("", (), None, self.run.last_line + 1)
        for touch, following in pairwise([*game_calls, end]):
            if touch.name == "actions":
                yield self._taken(touch)
            else:
                yield self._generated(touch, following.at - 1)

    def _taken(self, touch: GameCall) -> Taken:
        state = key_of(touch.state)
        places = self.waiting.get(state, [])
        still_there = {id(entry) for entry in self._frontier_entries(state, touch.at)}
        matched = (place for place in places if place in self.entry_of_place)
        gone = (place for place in matched if id(self.entry_of_place[place]) not in still_there)
        index = next(gone, places[0] if places else self._node_of(touch.state))
        self.last_expanded[state] = index
        self._remove(state, index)
        joined, left = self._catch_up(touch.at, state)
        return Taken(index, Fate.EXPANDED, touch.at, joined=joined, left=left)

    def _generated(self, touch: GameCall, until: int) -> Generated:
        state, parent = key_of(touch.answer), self.last_expanded.get(key_of(touch.state))
        parent = self.last_parent[state] = self._node_of(touch.state) if parent is None else parent
        rival = self.tree.latest.get(state)
        at, entry = self._arrival(state, touch.at, until)
        if rival is not None and entry is None:
            return Generated(rival, Fate.DROPPED, at, parent, rival=rival)
        index = self._join(parent, touch.answer, entry)
        return Generated(index, Fate.JOINS if entry else Fate.NEW, at, parent, rival=rival)

    def _arrival(self, state: Hashable, at: int, until: int) -> tuple[int, Entry | None]:
        """The line at which the frontier takes in a state that has just been generated."""
        if self.frontier:
            for line in [at, *(line for line, _ in self.frontier.changes(at, until))]:
                if fresh := self._unclaimed(state, line):
                    return line, fresh[0]
        return at, None

    def _catch_up(self, at: int, taken: Hashable) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """What else has joined the frontier and left it, as far as all of it can be seen."""
        if not (self.frontier and self.frontier.contents_at(at).all_noted):
            return (), ()
        joined, left = [], []
        on_the_frontier = self.frontier.states(self.frontier.contents_at(at))
        for state in dict.fromkeys([*self.waiting, *on_the_frontier]):
            entries, places = self._frontier_entries(state, at), self.waiting.get(state, [])
            held = {id(entry) for entry in entries}
            lost = [place for place in places if id(self.entry_of_place.get(place)) not in held]
            fresh = self._unclaimed(state, at)
            # A fresh entry in place of a lost one is the same node, as when a priority is lowered.
            self.entry_of_place.update(zip(lost, fresh, strict=False))
            for place in lost[len(fresh) :]:
                self._remove(state, place)
                left.append(place)
            if state != taken and state in self.last_parent:
                joined += [
                    self._join(self.last_parent[state], state, e) for e in fresh[len(lost) :]
                ]
        return tuple(joined), tuple(left)

    def _frontier_entries(self, state: Hashable, at: int) -> list[Entry]:
        if not (frontier := self.frontier):
            return []
        return [e for e in frontier.contents_at(at).entries if frontier.state(e) == state]

    def _unclaimed(self, state: Hashable, at: int) -> list[Entry]:
        """The frontier's entries for a state that no node has been matched with yet."""
        entries, places = self._frontier_entries(state, at), self.waiting.get(state, [])
        if not (entries and self.frontier):
            return []
        if state in self.last_expanded and not self.frontier.contents_at(at).all_noted:
            return []  # an old entry that has only now come into view looks like a new one
        for place in places:
            if same := [i for i, e in enumerate(entries) if e is self.entry_of_place.get(place)]:
                del entries[same[0]]
        return entries

    def _join(self, parent: int, state: Hashable, entry: Entry | None) -> int:
        index = self.tree.add(parent, state)
        self.waiting.setdefault(key_of(state), []).append(index)
        if entry:
            self.entry_of_place[index] = entry
        return index

    def _remove(self, state: Hashable, index: int) -> None:
        self.waiting[state] = [place for place in self.waiting.get(state, []) if place != index]
        if not self.waiting[state]:
            del self.waiting[state]

    def _node_of(self, state: Hashable) -> int:
        index = self.tree.latest.get(key_of(state))
        return self.tree.add(None, state) if index is None else index
