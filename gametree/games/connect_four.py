"""Connect Four.

Sets of cells are the bits of a number, seven to a column from the bottom up. The seventh is
always empty, so that no line runs from one column into the next. Shifting a set by 1, 7, 6 or 8
then moves all of it one step up, across or along a diagonal.

A state is (the stones of whoever moved last, all the stones, whether that move won).
"""

from collections.abc import Sequence
from itertools import product

from gametree.checks import BuiltIn
from gametree.errors import GametreeError, brief
from gametree.games.protocol import MAX, MIN

ConnectFourState = tuple[int, int, bool]

COLUMNS, ROWS = range(1, 8), range(6)
DIRECTIONS = (1, 7, 6, 8)
BOTTOM = {column: 1 << 7 * (column - 1) for column in COLUMNS}
TOP_ROW = sum(BOTTOM.values()) << 5
FULL = sum(BOTTOM.values()) * 0b111111
CENTRE = BOTTOM[4] * 0b111111
OPEN_COLUMNS = {  # by which cells of the top row are taken
    sum(BOTTOM[c] << 5 for c in COLUMNS if full[c - 1]): tuple(
        c for c in COLUMNS if not full[c - 1]
    )
    for full in product((False, True), repeat=7)
}


class ConnectFour(BuiltIn):
    """`moves` are the columns played so far, 1 to 7, such as "4453". X is MAX and moves first."""

    greatest_utility = 1

    def __init__(self, moves: str = "") -> None:
        if not isinstance(moves, str):
            raise GametreeError(f'Give the moves as text, such as "4453", not as {brief(moves)}.')
        self.moves = "".join(moves.replace(",", " ").split())
        self.initial: ConnectFourState = (0, 0, False)
        for index, digit in enumerate(self.moves):
            try:
                self.initial = self.result(
                    self.initial, int(digit) if digit in "1234567" else digit
                )
            except GametreeError as error:
                where = f"Move {index + 1}, {self.moves[:index]}[{digit}], cannot be played."
                raise GametreeError(f"{where} {error}") from None

    def to_move(self, state: ConnectFourState) -> str:
        return MIN if state[1].bit_count() & 1 else MAX

    def actions(self, state: ConnectFourState) -> Sequence[int]:
        return () if state[2] else OPEN_COLUMNS[state[1] & TOP_ROW]

    def result(self, state: ConnectFourState, action: int | str) -> ConnectFourState:
        theirs, taken, won = state
        if won or action not in OPEN_COLUMNS[taken & TOP_ROW]:
            choices = f"Choose from the open columns, {list(self.actions(state))}."
            cure = "The game is already over." if self.is_terminal(state) else choices
            raise GametreeError(f"{brief(action)} is not a legal move. {cure}")
        taken |= taken + BOTTOM[action]  # the carry runs up the column to its first gap
        mine = taken ^ theirs
        if mine.bit_count() < 4:
            return mine, taken, False
        lines = (  # each of DIRECTIONS, written out since a search spends most of its time here
            (pairs := mine & mine >> 1) & pairs >> 2
            or (pairs := mine & mine >> 7) & pairs >> 14
            or (pairs := mine & mine >> 6) & pairs >> 12
            or (pairs := mine & mine >> 8) & pairs >> 16
        )
        return mine, taken, lines > 0

    def is_terminal(self, state: ConnectFourState) -> bool:
        return state[2] or state[1] == FULL

    def utility(self, state: ConnectFourState) -> int:
        return 0 if not state[2] else 1 if state[1].bit_count() & 1 else -1

    def evaluate(self, state: ConnectFourState) -> float:
        """Return X's prospects less O's, squeezed between -1 and 1 so that a win outranks them."""
        xs, os = _stones(state)
        lead = _prospects(xs, os) - _prospects(os, xs)
        return lead / (abs(lead) + 20)

    def board(self, state: ConnectFourState) -> str:
        xs, os = _stones(state)
        rows = ([BOTTOM[column] << row for column in COLUMNS] for row in reversed(ROWS))
        symbols = (
            ["X" if xs & cell else "O" if os & cell else "." for cell in row] for row in rows
        )
        return "\n".join(map("".join, symbols))

    def __repr__(self) -> str:
        return f"ConnectFour({self.moves!r})"


def _stones(state: ConnectFourState) -> tuple[int, int]:
    last, taken, _ = state
    return (last, taken ^ last) if taken.bit_count() & 1 else (taken ^ last, last)


def _prospects(mine: int, theirs: int) -> int:
    """Return 1 for each line that I could still complete with two stones, and 4 with three.

    Each stone in the centre column adds 2.
    """
    free, score = FULL ^ theirs, 2 * (mine & CENTRE).bit_count()
    for step in DIRECTIONS:
        pairs = free & free >> step
        lines = pairs & pairs >> 2 * step
        a, b, c, d = mine, mine >> step, mine >> 2 * step, mine >> 3 * step
        two = (a | b) & (c | d) | a & b | c & d
        three = a & b & (c | d) | c & d & (a | b)
        score += (lines & two).bit_count() + 3 * (lines & three).bit_count()
    return score
