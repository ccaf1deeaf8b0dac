"""The one narrator of path searches. It turns a reader's events into marks and steps, and
leaves the words to the Phrasing for that kind of search. It keeps that Phrasing's `path` and
`expanded` up to date, after each sentence is worded."""

from bisect import bisect_right

from gametree.paths.graph import Graph
from gametree.paths.grid import Grid
from gametree.paths.protocol import Route, State
from gametree.tracing.judging import WrongStep
from gametree.tracing.narrator import Narrator
from gametree.tracing.paths.events import Fate, Generated, PathReader, Taken
from gametree.tracing.paths.phrasing import ROWS_SHOWN, phrasing_for
from gametree.tracing.paths.routes import returned_states, step_costs
from gametree.tracing.stories import NodeStyle, Story, key_of
from gametree.tracing.value_text import number, preview
from gametree.tracing.wording import plural

LONGEST_ROUTE_TOLD = 110  # in characters


class PathNarrator(Narrator):
    def __init__(self, reader: PathReader, wrong: WrongStep | None) -> None:
        super().__init__(reader.run, wrong)
        self.reader, self.tree, self.problem = reader, reader.tree, reader.tree.problem
        self.places, self.phrasing = self.tree.places, phrasing_for(reader)
        self.statuses: dict[int, str] = {}
        self.current, self.expansions = 0, 0
        self.neighbours: tuple[int, ...] = ()
        self.generations = [touch.at for touch in self.run.game_calls if touch.name == "result"]

    def story(self) -> Story:
        on_a_grid = isinstance(self.problem, Grid)  # where a step per neighbour would be tedious
        for event in self.reader.events():
            self.tell_wrong_step_if_reached(event.at - 1, self.current)
            sentence = (
                self.tell_taken(event) if isinstance(event, Taken) else self.tell_generated(event)
            )
            rows, size = self.phrasing.pane(event)
            more = [f"and {size - ROWS_SHOWN:,} more"] if size > ROWS_SHOWN else []
            self.pane_rows = (*rows[:ROWS_SHOWN], *more)
            minor = on_a_grid and isinstance(event, Generated) and event.parent is not None
            self.say(sentence, event.at, event.place, minor)
            if event.at < self.run.last_line:
                self.tell_wrong_step_if_reached(event.at, event.place)
        self.tell_wrong_step_if_reached(self.run.last_line - 1, self.current)
        self.expansions = len(self.run.states("actions"))
        self.conclude("" if self.run.error else self.tell_ending(), self.current)
        title, meanings = self.phrasing.title, dict(self.phrasing.meanings)
        if self.phrasing.is_textbook and isinstance(self.problem, Graph | Grid):
            meanings.pop("skipped", None)  # on a map, the node that it lost to shows instead
        return Story(
            self.places, self.steps, title, meanings=meanings, estimates=self.tree.estimates
        )

    def tell_taken(self, event: Taken) -> str:
        sentence, place = self.phrasing.taken(event), self.places[event.place]
        self.mark_current_done()
        if self.phrasing.keeps_a_path:
            self.back_up_to(place.parent)
            self.phrasing.path.append(event.place)
        for index in self.neighbours:
            self.mark(index, "unseen")
        for index in event.left:
            self.mark(index, "skipped")
        for index in event.joined:
            self.mark(index, "frontier")
        for index in event.neighbours:
            self.mark(index, "frontier", edge="unseen")
        self.current, self.neighbours = event.place, event.neighbours
        self.mark(event.place, "route" if event.fate is Fate.GOAL else "current")
        if event.fate is Fate.PASSED_OVER and not self.phrasing.keeps_a_path:
            self.mark(event.place, "skipped")
        if event.fate is Fate.EXPANDED:
            self.expansions += 1
            place.expansion_turns.append(self.expansions)
            self.phrasing.expanded.add(place.state)
        return sentence

    def tell_generated(self, event: Generated) -> str:
        if event.fate is Fate.REPLACES and event.rival is not None:
            self.mark(event.rival, "skipped")
        if event.fate is Fate.FOUND:
            self.mark(event.place, "route")
        elif event.fate in (Fate.JOINS, Fate.REPLACES, Fate.NEW):
            self.mark(event.place, "frontier")
        return self.phrasing.generated(event)

    def mark_current_done(self) -> None:
        if self.statuses.get(self.current) == "current":
            self.mark(self.current, "done")

    def back_up_to(self, parent: int | None) -> None:
        """With no parent a new pass starts, and the last one is forgotten."""
        path = self.phrasing.path
        while path and path[-1] != parent:
            self.mark(path.pop(), "done")
        if parent is not None:
            self.mark(parent, "open")
            return
        for index in list(self.statuses):
            self.mark(index, "unseen")
        self.statuses.clear()

    def tell_ending(self) -> str:
        self.mark_current_done()
        result, states = self.run.result, returned_states(self.run, self.problem)
        if result is None:
            return "The search returns None: it found no route."
        if not states:
            return f"The function returns {preview(result)}, which is not a route or None."
        route = self.mark_route(states)
        self.current = route[len(route) // 2]  # the middle, so that most of the route is in view
        names = " → ".join(map(self.tree.name, route))
        text = f"The search returns a route of {plural(len(route) - 1, 'step')}"
        text += f" and cost {number(result.cost)}" if isinstance(result, Route) else ""
        return text + (f": {names}." if len(names) < LONGEST_ROUTE_TOLD else ".")

    def mark_route(self, states: list[State]) -> list[int]:
        """Where no action joins two of its states, no edge is drawn."""
        route = self.ancestry(self.found()) if self.phrasing.is_textbook else []
        if [self.places[index].state for index in route] != list(map(key_of, states)):
            route = []
            for before, state in zip([None, *states], states, strict=False):
                joined = route and step_costs(self.problem, before, state)
                route.append(self.tree.child(route[-1] if joined else None, state))
        for index in route:
            self.mark(index, "route", edge="chosen")
        return route

    def found(self) -> int:
        return next((i for i, status in self.statuses.items() if status == "route"), self.current)

    def ancestry(self, index: int) -> list[int]:
        route = [index]
        while (parent := self.places[route[-1]].parent) is not None:
            route.append(parent)
        return route[::-1]

    def mark(self, index: int, status: str, edge: str = "") -> None:
        """Mark a node, and the edge by which it was reached."""
        place = self.places[index]
        has_cost = status != "unseen" and place.g is not None  # never, in a student's search
        self.statuses[index] = status
        self.changes[index] = NodeStyle(status, self.phrasing.note(index) if has_cost else "")
        if place.parent is not None:
            usual = "unseen" if status in ("unseen", "skipped") else "done"
            self.changes[place.parent, index] = NodeStyle(edge or usual)

    def counts(self) -> str:
        ended = self.now == self.run.last_line
        generated = len(self.generations) if ended else bisect_right(self.generations, self.now)
        return f"{self.expansions:,} expanded, {1 + generated:,} generated"
