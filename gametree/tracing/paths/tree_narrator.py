"""A path search told again, step for step, for a picture of its nodes and not of its states."""

from gametree.tracing.paths.events import Fate, Generated, Taken
from gametree.tracing.paths.narrator import PathNarrator
from gametree.tracing.paths.phrasing import REASONS, ClimbingPhrasing, StudentPhrasing
from gametree.tracing.stories import NodeStyle, PictureNode, Story
from gametree.tracing.value_text import number


class SearchTreeNarrator(PathNarrator):
    """A node is "unseen" until it is generated, and again once a new pass forgets it."""

    def story(self) -> Story:
        told, phrasing = super().story(), self.phrasing
        # A stack is filled last to first.
        if phrasing.order == "newest" and not phrasing.keeps_a_path:
            for place in self.places:
                place.children.reverse()
        meanings = phrasing.meanings | (
            {"skipped": "passed over"} if isinstance(phrasing, ClimbingPhrasing) else {}
        )
        turns = "order of expansion" + (", over all passes" if phrasing.keeps_a_path else "")
        figures = "f = g + h" if phrasing.order == "f" else ""
        if isinstance(phrasing, StudentPhrasing) and phrasing.frontier:
            figures = f"numbers as kept in {phrasing.frontier.name}"
        key = "; ".join(filter(None, [turns, figures]))
        story = Story(told.nodes, told.steps, told.frontier_title, meanings=meanings)
        story.kind, story.order_meaning = "search_tree", key
        return story

    def tell_taken(self, event: Taken) -> str:
        sentence = super().tell_taken(event)
        self.mark(event.place, self.statuses[event.place])  # now that it has its turn
        return sentence

    def tell_generated(self, event: Generated) -> str:
        """A student's function may yet use a repeat, so only ours are shown to drop one."""
        if event.fate is Fate.DROPPED and event.parent is not None and self.phrasing.is_textbook:
            rival, index = self.places[event.place], len(self.places)
            self.places.append(
                PictureNode(event.parent, rival.state, label=rival.label, board=rival.board)
            )
            self.places[event.parent].children.append(index)
            # It never had an f.
            cost = "" if self.phrasing.order in REASONS else f"g={number(event.g)}"
            self.changes[index] = NodeStyle("skipped", cost)
            self.changes[event.parent, index] = NodeStyle("skipped")
        return super().tell_generated(event)

    def say(self, sentence: str, at: int, focus: int, minor: bool = False) -> None:
        newest = len(self.places) - 1
        dropped = newest in self.changes and newest not in self.statuses
        super().say(sentence, at, newest if dropped else focus, minor)

    def mark(self, index: int, status: str, edge: str = "") -> None:
        place = self.places[index]
        if status == "unseen" and self.phrasing.keeps_a_path:
            place.expansion_turns.clear()
        elif status == "unseen":
            status = "skipped"  # a neighbour that the climber has left behind
        self.statuses[index] = status
        turn = ",".join(map(str, place.expansion_turns))
        self.changes[index] = NodeStyle(status, self.note(index), order=turn)
        if place.parent is not None:
            usual = status if status in ("unseen", "skipped") else "done"
            self.changes[place.parent, index] = NodeStyle(edge if edge == "chosen" else usual)

    def note(self, index: int) -> str:
        phrasing, place = self.phrasing, self.places[index]
        if isinstance(phrasing, StudentPhrasing):
            entry = phrasing.reader.entry_of_place.get(index)
            return (
                phrasing.frontier.row(entry).partition("\t")[2]
                if phrasing.frontier and entry
                else ""
            )
        if place.g is None:
            return ""
        if phrasing.order == "f":
            return f"{number(phrasing.value(index))}={number(place.g)}+{number(place.h or 0)}"
        return phrasing.note(index)
