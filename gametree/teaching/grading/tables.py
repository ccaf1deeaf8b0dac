"""CSV files, and what a spreadsheet does to their cells when it opens and saves them."""

import csv
import io
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from gametree.errors import GametreeError
from gametree.teaching.files import replace_file

CELL_START, FORMULA = r"^|[,;\t\r\n]", r'[ "]*[-=+@]'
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


@dataclass
class CsvTable:
    lines: list[list[str]]  # all of one length, and none blank
    delimiter: str = ","

    def save(self, path: Path) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerows(self.lines)
        try:
            replace_file(path, text.getvalue(), "utf-8-sig")  # Excel needs the BOM
        except PermissionError:
            raise GametreeError(f"Close {path} in Excel, and run this again.") from None


def read_table(path: Path, is_known: Callable[[list[str]], bool]) -> CsvTable | None:
    """Return the table, split by the separator that gives a line which the caller knows, or
    None."""
    data = path.read_bytes()
    try:
        text = re.sub(r"^sep=.", "", data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError:
        raise GametreeError(
            f'{path} is not in UTF-8, so its text could be misread. Save it as "CSV UTF-8", and '
            "run this again. Nothing was changed."
        ) from None
    for delimiter in ",;\t":
        if any(is_known(line) for line in _split(path, text, delimiter, strict=False)):
            lines = _split(path, text, delimiter, strict=True)
            width = max(map(len, lines))
            return CsvTable([line + [""] * (width - len(line)) for line in lines], delimiter)
    return None


def _split(path: Path, text: str, delimiter: str, strict: bool) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict)
    try:
        return [line for line in reader if "".join(line).strip()]
    except csv.Error as error:
        raise GametreeError(
            f"{path} cannot be read at line {reader.line_num}: {error}. Look for a stray "
            "quotation mark at or above that line. Nothing was changed."
        ) from None


def plain_number(cell: str) -> str:
    return cell.strip().removeprefix("'").replace(",", ".").replace("−", "-")


def number(cell: str) -> float | None:
    plain = plain_number(cell)
    return float(plain) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?", plain) else None


def as_cell(amount: float) -> str:
    return f"{round(amount, 2) + 0.0:g}"  # adding 0.0 turns -0 to 0


def escape_formula(text: str) -> str:
    """Return the text with a quote before anything like a formula. A spreadsheet runs text that
    starts like a formula. In another language's Excel, any separator may start a new cell."""
    return re.sub(rf"({CELL_START})(?={FORMULA})", r"\1'", text)


def restored(text: str) -> str:
    return re.sub(rf"({CELL_START})'(?={FORMULA})", r"\1", text)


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
