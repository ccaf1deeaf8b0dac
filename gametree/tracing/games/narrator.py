"""Tells the search of a game as steps: go down, read a leaf, back up, cut.

A value or window is shown only as the function returned or held it. Reasons are added only for
the part of the search that it gets right. From the first wrong step on, a wrong value has the
one that was due beside it.
"""

from collections import Counter
from math import inf

from gametree.errors import is_number
from gametree.games.protocol import MAX, MIN
from gametree.tracing.games import lit_line, sentences
from gametree.tracing.games.judge import chosen_position, due, line_of_cut
from gametree.tracing.games.positions import Position
from gametree.tracing.games.proof import Range, equal
from gametree.tracing.games.reader import GameReader
from gametree.tracing.games.values import MAXS_SIDE, HeldWindow, Values
from gametree.tracing.games.visits import Event, Visit
from gametree.tracing.judging import WrongStep
from gametree.tracing.narrator import Narrator
from gametree.tracing.stand_in import Counts
from gametree.tracing.stories import NodeStyle, Story
from gametree.tracing.value_text import number
from gametree.tracing.wording import plural

MOST_UNSEEN = 1_500


class GameNarrator(Narrator):
    def __init__(self, reader: GameReader, values: Values, wrong: WrongStep | None) -> None:
        super().__init__(reader.run, wrong)
        self.reader, self.values = reader, values
        self.touched: Counter[str] = Counter()  # how often each question has been put
        self.notes: dict[Visit, str] = {}
        self.dues: dict[Visit, str] = {}
        self.held_windows: dict[Visit, HeldWindow | None] = {}
        self.current = reader.root

    def story(self) -> Story:
        self.reader.tree.add_unseen(MOST_UNSEEN)
        tellers = {"enter": self._enter, "score": self._score, "leave": self._leave}
        for event in self.reader.events:
            if not (event.name == "leave" and event.visit.skipped):  # a cut is told with its marks
                self.tell_wrong_step_if_reached(event.at - 1, self.current.position.index)
            self._count(event.touch_count)
            tellers[event.name](event)
        self._count(len(self.run.game_calls))
        chosen = chosen_position(self.reader)
        if chosen:
            self._mark_edge(chosen, "chosen")
        self.conclude(sentences.finished(self.run.result, chosen), self.current.position.index)
        return Story(self.reader.tree.places, self.steps, legend=self._legend())

    def counts(self) -> str:
        done = Counts.of(None, self.touched)
        return f"{plural(done.nodes, 'node')}, {plural(done.leaves, 'leaf', 'leaves')} read"

    def _count(self, touch_count: int) -> None:
        self.touched.update(
            touch.name for touch in self.run.game_calls[self.touched.total() : touch_count]
        )

    def _legend(self) -> str:
        notes = []
        if self.values.style.side != MAXS_SIDE:
            notes.append(f"Below the root, it counts from {self.values.style.side}.")
        if not self.values.returning_visits and len(self.reader.visits) > 1:
            notes.append("Its values could not be tied to nodes, so only the leaves' are shown.")
        if self.reader.last_pass_start:
            notes.append("The earlier passes are counted, but not shown.")
        return " ".join(notes)

    def _enter(self, event: Event) -> None:
        visit = self.current = event.visit
        if visit.position.children and not visit.score:
            self.held_windows[visit] = self.values.window_given(visit)
        if visit.parent:
            self._mark(visit.parent, "open")
        self._mark(visit, "current")
        self._mark_edge(visit.position, "open")
        if visit.recalled:
            self.say(sentences.recalled(visit), event.at, visit.position.index)
        elif not visit.score:
            text = self._missed_cut_remark(visit) + sentences.entered(
                visit, self.held_windows.get(visit)
            )
            self.say(text, event.at, visit.position.index)

    def _score(self, event: Event) -> None:
        visit = event.visit
        assert visit.score
        score, final = visit.score.detail, visit.score.name == "utility"
        self.notes[visit] = number(score) if is_number(score) else ""
        self._mark(visit, "current")
        text = self._missed_cut_remark(visit) + sentences.scored(visit, score, final)
        self.say(text, event.at, visit.position.index)

    def _missed_cut_remark(self, visit: Visit) -> str:
        above = visit.parent
        held = self.held_windows.get(above) if above and above.children[0] is not visit else None
        shut = (
            held
            and held.low >= held.high
            and visit.justified_on_entry.shut
            and self.reader.plain_single_pass
        )
        return sentences.went_on(above, held) if above and held and shut else ""

    def _leave(self, event: Event) -> None:
        visit, above = event.visit, event.visit.parent
        if visit.skipped:
            self._cut(visit)
        value = self._value(visit)
        if value:
            self.notes[visit] = sentences.symbols(value)
            judged = self.wrong and self.wrong.at <= event.at and self.reader.plain_single_pass
            if judged and not self.values.could_be_right(visit):
                right = due(visit, self.values)
                possible = right.low <= value.low <= right.high
                self.dues[visit] = "unproven" if possible else f"due {sentences.symbols(right)}"
        self._mark(visit, "current" if above else "done")
        if not above:
            return
        self.tell_wrong_step_if_reached(event.at, visit.position.index)
        self._mark(visit, "done")
        self.current = above
        if value:
            self._back_up(visit, above, value)
        self._mark_edge(visit.position, "done")

    def _cut(self, visit: Visit) -> None:
        at, index = line_of_cut(self.reader, visit), visit.position.index
        self.tell_wrong_step_if_reached(at - 1, index)
        # The judge dates an unjustified cut at this same line.
        blamed = self.untold is not None and self.untold.at == at and not visit.may_cut
        for child in visit.skipped:
            self._strike(child, "unjustified" if blamed else "cut")
        if blamed:
            self.tell_wrong_step_if_reached(at, index)
        else:
            explained = visit.may_cut and self.reader.plain_single_pass and self._precedes_wrong(at)
            self.say(sentences.cut(visit) if explained else sentences.left_early(visit), at, index)

    def _back_up(self, visit: Visit, above: Visit, value: Range) -> None:
        resumed = min((visit.end or 0) + 1, self.run.last_line)
        at = lit_line.use_of_value(self.run.lines, resumed)
        before = self.held_windows.get(above)
        if before and (after := self.values.window_at(at)):
            self.held_windows[above] = after
        if self._is_sound(above) and self._is_sound(visit):
            text = sentences.backed_up(visit, above, value) + self._outcome(visit, above, value)
            if visit is not above.children[-1] or above.skipped:
                text += sentences.narrowed(before, self.held_windows.get(above))
        else:
            text = sentences.returned(visit, above, self.values.returned(visit) or 0)
        self._mark_edge(visit.position, "rising", sentences.symbols(value))
        self._mark(above, "current")
        self.say(text, at, above.position.index)
        if not (above.skipped and visit is above.children[-1]):
            self.tell_wrong_step_if_reached(at, above.position.index)

    def _outcome(self, visit: Visit, above: Visit, gained: Range) -> str:
        """Note what `above` now has, and say so if that is all."""
        if visit is above.children[-1] and not above.skipped and (value := self._value(above)):
            self.notes[above] = sentences.symbols(value)
            gains = [(c.position.chance, self.values.returned(c)) for c in above.children]
            outcomes = [(chance, gain) for chance, gain in gains if gain is not None]
            return sentences.completed(above, value, outcomes if outcomes == gains else [])
        before, after = visit.parent_proven  # by the leaves, where `gained` is what was returned
        if above.player == MAX and before.low < after.low == gained.low:
            self.notes[above] = sentences.symbols(Range(low=gained.low))
        elif above.player == MIN and before.high > after.high == gained.high:
            self.notes[above] = sentences.symbols(Range(high=gained.high))
        return ""

    def _value(self, visit: Visit) -> Range | None:
        """The number returned: as a bound, if it is rightly one."""
        value = self.values.returned(visit)
        if value is None:
            return None
        (low, high), sign = visit.proven, self.values.signs(visit)[0]
        low, high = (low, high) if sign > 0 else (-high, -low)
        exact = low == high and equal(low, value)
        if (
            not exact
            and self.reader.plain_single_pass
            and self.values.could_be_right(visit, trusting=True)
        ):
            if high <= value < inf:
                return Range(high=value)
            if low >= value > -inf:
                return Range(low=value)
        return Range(value, value)

    def _is_sound(self, visit: Visit) -> bool:
        plain = self.values.style.side == MAXS_SIDE and self.reader.plain_single_pass
        return plain and self.values.could_be_right(visit) and self._precedes_wrong(visit.end)

    def _precedes_wrong(self, at: int | None) -> bool:
        if not self.wrong:
            return True
        return at is not None and at < self.wrong.at

    def _mark(self, visit: Visit, status: str) -> None:
        window = sentences.window_labels(self.held_windows.get(visit))
        mark = NodeStyle(status, self.notes.get(visit, ""), window, self.dues.get(visit, ""))
        self.changes[visit.position.index] = mark

    def _mark_edge(self, position: Position, status: str, note: str = "") -> None:
        if position.parent:
            self.changes[position.parent.index, position.index] = NodeStyle(status, note)

    def _strike(self, top: Position, status: str) -> None:
        skipped = [top]
        for position in skipped:
            skipped.extend(position.children)
            self.changes[position.index] = NodeStyle("skipped")
            self._mark_edge(position, status if position is top else "skipped")
