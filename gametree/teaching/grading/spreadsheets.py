"""What a spreadsheet does to a cell when it opens and saves a CSV file, with nobody typing."""

import re
from decimal import Decimal

from gametree.teaching.grading.tables import number, plain_number

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
READ_AS_A_DATE = re.compile(
    rf"(?i)\d+([-/.:, ]+(\d+|{MONTH}|[ap]m))+|{MONTH}[-/., ]*\d[\d, ]*|\d+{MONTH}\d*"
)
WRITTEN_AS_A_DATE = re.compile(
    r"""(?x)
      \d{1,2} [-/.\ ]+ [^\W\d]{3,5} \.? ([-/.\ ]+ \d{2,4})?   # 04-Mar, or 04. Mrz
    | [^\W\d]{3,5} [-.\ ]+ \d\d                               # Mar-04
    | \d{1,4} ([-/.]\ ?\d{1,2}) ([-/.]\ ?\d{1,4}) \.? (\ .*)?   # 3/4/2026
    | 0\d [-/.] \d\d \.?
    | \d{1,4} [年月월] .*
    | \d+ : \d\d .*
    | 4\d{4}                                                  # the days since 1900
    """
)
FORMULA_ERROR = re.compile(r"#[^\s#]+[?!]|#N/A|Err:\d+")


def is_resaved(cell: str, original: str) -> bool:
    """Return whether `cell` is `original`, less what a spreadsheet drops: leading zeros, the last
    digits of a long number, or letters that its encoding does not have."""
    if cell == original:
        return True
    if number(cell) is not None and number(original) is not None:
        return _is_same_number(cell, original)
    lossy = (re.escape(c) if c.isascii() else rf"(?:{c}|\?)" for c in original)
    return "?" in cell and bool(re.fullmatch("".join(lossy), cell))


def may_be_converted(cell: str, original: str) -> bool:
    """Return whether a spreadsheet may have taken `original` for a date, a time or a formula, and
    saved `cell` in its place. A change that keeps the layout, such as 3-4-26 to 3-5-26, is typed.
    """
    if FORMULA_ERROR.fullmatch(cell):
        return bool(original)
    is_date = READ_AS_A_DATE.fullmatch(original) and WRITTEN_AS_A_DATE.fullmatch(cell)
    return bool(is_date) and _layout(cell) != _layout(original)


def _is_same_number(cell: str, original: str) -> bool:
    if re.match(r"0\d", cell):  # a spreadsheet never adds a leading zero
        return False
    shown, exact = Decimal(plain_number(cell)), Decimal(plain_number(original))
    if "E" in cell:
        last_place = Decimal(10) ** int(shown.as_tuple().exponent)
        return abs(shown - exact) <= last_place / 2
    return shown == exact or cell == original[:15].ljust(len(original), "0")  # it keeps 15 digits


def _layout(text: str) -> str:
    return re.sub(r"\d", "9", re.sub(r"[^\W\d]", "a", text))
