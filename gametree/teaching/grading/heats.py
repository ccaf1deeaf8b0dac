"""The rounds of a class's tournament: who plays in each heat, and who goes on from it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from math import ceil
from random import Random
from typing import NamedTuple

from gametree.tracing.wording import listed
from gametree.views.cross_table import Tournament

ONE_IN = 4  # of a heat go on


class Group(NamedTuple):
    """A heat, or the final."""

    round: int
    title: str
    table: Tournament
    going_on: Sequence[str] = ()
    tied: Sequence[str] = ()  # players with equal points, of whom only some go on
    tie_break: str = ""  # how they were chosen

    @property
    def notes(self) -> list[str]:
        going_on = [f"Going on: {listed(self.going_on)}."] if self.going_on else []
        return [*going_on, self.tie_break] if self.tied else going_on


def play_rounds(
    players: Iterable[str], play: Callable[[str, list[str]], Tournament], size: int, seed: str
) -> Iterator[list[Group]]:
    """Yield each round's groups of at most `size`, ending with the final."""
    dice = Random(seed)
    names = sorted(sorted(players), key=lambda _: dice.random())
    for number in count(1):
        if (heats := ceil(len(names) / size)) == 1:
            yield [Group(number, "Final", play("Final", names))]
            return
        draw = {f"Round {number}, heat {heat + 1}": names[heat::heats] for heat in range(heats)}
        groups = [_heat(number, title, play(title, draw[title]), dice) for title in draw]
        yield groups
        names = [name for group in groups for name in group.going_on]


def _heat(number: int, title: str, table: Tournament, dice: Random) -> Group:
    """Choose who goes on: by points, then by the tied players' own games, and then by lot."""
    places = ceil(len(table.ranking) / ONE_IN)
    last = table.place(table.ranking[places - 1])
    tied = [name for name in table.ranking if table.place(name) == last]
    ahead, left = table.ranking[: last - 1], places - (last - 1)
    if len(tied) == left:
        return Group(number, title, table, ahead + tied)
    points = {a: sum(table.score(a, b).points for b in tied if b != a) for a in tied}
    order = sorted(tied, key=lambda name: (-points[name], dice.random()))
    scores = listed(f"{name} scored {points[name]:g}" for name in tied)
    said = f"{title}: {listed(tied)} tied for going on. In their games with each other, {scores}."
    if points[order[left - 1]] == points[order[left]]:
        level = [name for name in tied if points[name] == points[order[left]]]
        said += f" That left {listed(level)} equal, so lots were drawn, using the seed."
    said += f" {listed(order[:left])} went on."
    return Group(number, title, table, ahead + order[:left], tied, said)
