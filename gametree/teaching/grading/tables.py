"""Reads and writes CSV files, and the numbers in their cells."""

import csv
import io
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from gametree.errors import GametreeError
from gametree.teaching.files import replace_file

CELL_START, FORMULA = r"^|[,;\t\r\n]", r'[ "]*[-=+@]'


@dataclass
class Table:
    lines: list[list[str]]  # all of one length, and none blank
    delimiter: str = ","

    def save(self, path: Path) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerows(self.lines)
        try:
            replace_file(path, text.getvalue(), "utf-8-sig")  # Excel needs the BOM
        except PermissionError:
            raise GametreeError(f"Close {path} in Excel, and run this again.") from None


def read_table(path: Path, is_known: Callable[[list[str]], bool]) -> Table | None:
    """Splits it by the separator that gives a line that the caller knows, if any does."""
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
            return Table([line + [""] * (width - len(line)) for line in lines], delimiter)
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
    """A spreadsheet runs text that starts like a formula. In another language's Excel, any
    separator may start a new cell."""
    return re.sub(rf"({CELL_START})(?={FORMULA})", r"\1'", text)


def restored(text: str) -> str:
    return re.sub(rf"({CELL_START})'(?={FORMULA})", r"\1", text)
