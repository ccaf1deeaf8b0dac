"""A question in parts. The slips in all of its parts are counted together."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from gametree.tutor.by_hand.base import Question, SchemeRow, Subject
from gametree.tutor.by_hand.marking import Entries, Marking, Slip
from gametree.tutor.by_hand.slips import Tally, rule


class Credit(NamedTuple):
    slips: int
    fault: str = ""  # what is wrong, if there are any


class Part(NamedTuple):
    name: str  # in the answer's dict
    label: str  # on the paper and in the drill
    steps: int  # a blank part has this many slips, and no entry has more
    right: Any  # as a student could type it
    shown: str  # as the key prints it
    credit: Callable[[Any], Credit]  # raises GametreeError if the entry cannot be read
    hint: str
    lines: int = 1


@dataclass
class FormSheet:
    """What drill_form.js shows."""

    view: dict[str, Any]
    form: str

    def answer(self, entries: dict[str, Any]) -> dict[str, Any]:
        return entries

    def place(self, slip: Slip) -> str:
        return slip.part


class PartsQuestion(Question[Subject]):
    typing: str  # how to write the entries
    how: str  # what counts as a slip, for someone marking on paper
    all_major = False  # whether each slip costs a quarter, however many steps there are
    working_lines = 6

    @abstractmethod
    def ask(self) -> list[Part]:
        """The parts, in the order in which they are answered."""

    def followed_through(self, given: Mapping[str, Any], slips: dict[str, int]) -> int:
        """How many slips to charge, when those that follow from another are left out.

        `given` holds the entries that can be read, and `slips` each part's count against the key.
        """
        return sum(slips.values())

    @cached_property
    def parts(self) -> list[Part]:
        return self.ask()

    def solve(self) -> dict[str, Any]:
        return {part.name: part.right for part in self.parts}

    def judge(self, answer: object) -> Marking:
        entries = Entries(answer, [part.name for part in self.parts])
        by_name = {part.name: part for part in self.parts}
        read = {
            name: entries.read(name, lambda given, n: by_name[n].credit(given)) for name in by_name
        }
        counts, slips = {}, []
        for part in self.parts:
            fault = "cannot be read" if part.name in entries.given else "is blank"
            credit = read[part.name] or Credit(part.steps, f"“{part.label}” {fault}.")
            counts[part.name] = min(credit.slips, part.steps)
            if credit.slips:
                slips.append(Slip(part.name, None, credit.fault, part.hint))
        given = {name: entry for name, entry in entries.given.items() if read[name]}
        count = self.followed_through(given, counts) if slips else 0
        tally = Tally(count, self.steps, count if self.all_major else 0)
        return Marking.of(tally, slips[:count], set(), "", entries.unread)

    @property
    def steps(self) -> int:
        return sum(part.steps for part in self.parts)

    def sheet(self) -> FormSheet:
        fields = [{"name": p.name, "label": p.label, "lines": p.lines} for p in self.parts]
        return FormSheet({"svg": self.figure.svg, "form": fields, "help": self.typing}, self.typing)

    @property
    def form(self) -> str:
        blanks = ", ".join(f'"{name}": "..."' for name in self.key)
        return f"Answer with a dict: {{{blanks}}}. {self.typing}"

    @property
    def scheme(self) -> list[SchemeRow]:
        answer = ". ".join(f"{part.label}: {part.shown}" for part in self.parts)
        return [SchemeRow(10, answer, f"{self.how} {rule(self.steps, self.all_major)}")]

    @property
    def blanks(self) -> list[str]:
        lines = [""] * self.working_lines
        for part in self.parts:
            lines.append(f"{part.label}:")
            lines += [""] * (part.lines - 1)
        return lines


def first_difference(given: Sequence[object], right: Sequence[object]) -> int:
    differences = (i for i, (a, b) in enumerate(zip(given, right, strict=False)) if a != b)
    return next(differences, min(len(given), len(right)))


def plain(value: Any) -> float:
    """A sum of typed decimals, without the noise of binary arithmetic. A whole one is an int."""
    rounded = round(float(value), 9)
    return int(rounded) if rounded.is_integer() else rounded
