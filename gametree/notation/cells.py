"""A line as a spreadsheet saves it, and an amount as people write one."""

import csv
import re

from gametree.notation.text import NUMBER, Number, Text

AMOUNT = rf"(?:[-+]?\d+(?:,\d{{3}})+\.\d+|[-+]?\d+,\d+|{NUMBER})"


def delimiter_of(line: str) -> str:
    """The mark between the cells. A comma is the last choice, since it may be a decimal comma."""
    outside_quotes = re.sub(r'"[^"]*"', "", line.strip(" \t"))
    return next((mark for mark in "\t;|," if mark in outside_quotes), ",")


def cells(line: str, delimiter: str = "") -> list[str]:
    """The cells, less empty ones at the end. If no `delimiter` is known, at the start too."""
    try:
        row = next(
            csv.reader([line], delimiter=delimiter or delimiter_of(line), skipinitialspace=True)
        )
    except csv.Error:
        row = [line]
    row = [cell.strip() for cell in row]
    filled = [index for index, cell in enumerate(row) if cell]
    return row[0 if delimiter else filled[0] : filled[-1] + 1] if filled else []


def amount(text: Text, word: str, at: int) -> Number:
    """The value of a `word` that matches AMOUNT."""
    if len(word) < 16 and word.isdecimal():
        return int(word)
    # Where cells are parted by semicolons, a point may be what marks the thousands.
    line = text.typed[text.typed.rfind("\n", 0, at) + 1 : at]
    separators = ",." if ";" in line else ","
    if found := re.fullmatch(rf"([1-9]\d{{0,2}})[{separators}](\d{{3}})", word):
        whole, part = found.groups()
        raise text.error(at, f"Is {word} meant as {whole}{part} or {whole}.{part}0? Write that.")
    return text.number(word.replace(",", "" if "." in word else "."), at)
