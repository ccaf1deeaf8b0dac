"""Loads text or a file, tidies it without moving anything, and points at places in it."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterator
from fractions import Fraction
from math import inf
from os import PathLike
from os.path import exists
from pathlib import Path

from gametree.errors import GametreeError, brief, warn

Number = float | Fraction

MOST_BYTES, MOST_ITEMS, MOST_TITLES, LONGEST_LINE = 1_000_000, 100_000, 10, 400

NUMBER = (
    r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?: ?/ ?\d+|%)?|∞"
    r"|(?i:(?:math\.|np\.|numpy\.)?inf(?:inity)?|float\(\s*['\"][-+]?inf(?:inity)?['\"]\s*\)))"
)
QUOTED = r"""(?<!\w)(?:"(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}')"""
LOOKALIKES = {
    "-": "\u2010\u2011\u2012\u2013\u2014\u2212",
    " ": "\u00a0\u2002\u2003\u2007\u2009\u202f\u3000\x0c\x1a",
    "'": "\u2018\u2019",
    '"': "\u201c\u201d\u201e",
    "\n": "\r\u0085\u2028\u2029",
    "": "\ufeff\u200b\u200e\u200f\u2060\u00ad",
}
TO_PLAIN = {ord(odd): plain for plain, odds in LOOKALIKES.items() for odd in odds}
ASIDES = re.compile(rf"({QUOTED})|^[ \t]*(?:```\w*|~~~\w*)[ \t]*$|`|(?<!\w)(?:#|//).*", re.M)
BROKEN_CELL = re.compile(r"#(?:DIV/0!|N/A\b|NAME\?|(?:NULL|NUM|REF|VALUE|SPILL|CALC|ERROR)!)")
NUMBERS_AS_COMMENT = re.compile(r"(?:^[ \t]*(?=#\d.*\W\d)|\d[ \t,;]*(?=[#/][-\d \t.,;/#]+$))", re.M)
TITLE_WORDS = (
    r"\b(?:question|exercise|figure|fig|problem|homework|example|table|graph|exam|sheet"
    r"|tree|week|lab|part|task|assignment|lecture|chapter|page|quiz|hw)\b"
)
NUMBERING = re.compile(
    rf"{TITLE_WORDS}\W*(?:no\W*)?\d[\w.]*|\d+ (?:mark|point|pt)|\d+([-/.])\d+\1\d+|\b20\d\d\b", re.I
)
FILE_NAME = re.compile(r".*\.(?!inf$)(?:[a-z][a-z0-9]{1,4}|TXT|CSV|TSV)|[\w.~:-]*[/\\][^\d\s]\S*")


class Text:
    """What was `typed`, and the `rest` of it that is still to be read, at the same offsets."""

    def __init__(self, text_or_path: object) -> None:
        typed = _load(text_or_path).replace("\r\n", "\n")
        self.typed = self.rest = unicodedata.normalize("NFC", typed).translate(TO_PLAIN)
        self.comments: dict[int, str] = {}  # by offset; also a label such as `tree =`
        self.titles: dict[int, str] = {}
        if self.has("#", "//", "`", "~~~"):
            self.rest = ASIDES.sub(self._set_aside, self.typed)
            self._refuse_data_as_comment()
        if sum(1 for line in self.rest.split("\n") if line.strip()) > MOST_ITEMS:
            raise too_big(f"{MOST_ITEMS:,} lines")

    def _set_aside(self, found: re.Match[str]) -> str:
        if found[0].startswith(("#", "//")):
            self.comments[found.start()] = found[0]
        return found[1] or _spaces(found[0])

    def has(self, *words: str) -> bool:
        """Whether any of `words` is left, in any case. This spares a long text a slow pattern."""
        lowered = self.rest.lower()
        return any(word in lowered for word in words)

    def _refuse_data_as_comment(self) -> None:
        after_a_number = {found.end() for found in NUMBERS_AS_COMMENT.finditer(self.typed)}
        for at, comment in self.comments.items():
            if broken := BROKEN_CELL.match(comment):
                raise self.error(at, f"{broken[0]} is a spreadsheet's error. Put a number there.")
            if at in after_a_number:
                raise self.error(
                    at, "Is this a comment, or data? Remove a comment. Write data with no # or //."
                )

    def skip_title(self, at: int, states: Collection[str] = ()) -> None:
        """Passes over a line that does not parse, or refuses it if it might hold data.

        It might if it sets a value, has no words, is mostly the names of `states`, or has a
        number beside a state or a cost. The 3 of "Question 3" does not count as a number.
        """
        line = self.line_at(self.rest, at)
        if not line.strip(' \t-=_*+~|:,;."─═') or line.strip().startswith("sep="):
            return  # a ruled line, or a spreadsheet's note of its delimiter
        words = re.findall(r"\b[A-Z](?=[A-Z]\W+\d+$)|\w+", NUMBERING.sub("title", line))  # SA 2
        named = sum(word in states for word in words)
        counts = any(map(str.isdigit, words)) and (named or re.search("(?i)cost|weigh", line))
        crowded = len(self.titles) >= 2 * MOST_TITLES
        if crowded or counts or 2 * named >= len(words) or re.search(r"[^=\s] *= *[^=\s]", line):
            raise self.title_error(at)
        self.titles[self._line_start(at)] = line

    def title_error(self, at: int) -> GametreeError:
        return self.error(
            at, "Is this line a title, or data? Remove a title. Write data as the other lines are."
        )

    def mention(self, pattern: str) -> int | None:
        """The offset at which a comment or a title first matches `pattern`, or else None."""
        for at, remark in sorted((self.comments | self.titles).items()):
            if found := re.search(pattern, remark, re.I):
                return at + found.start()
        return None

    def report_titles(self) -> None:
        """StateLookup in a warning each line that was passed over."""
        for at in sorted(self.titles):
            line, typed = self.line_number(at), self.line_at(self.typed, at).strip()
            warn(f"Line {line} was not used. It holds no data.\n    {typed[:200]}", line)

    def line_number(self, at: int) -> int:
        return self.typed.count("\n", 0, at) + 1

    def _line_start(self, at: int) -> int:
        return self.typed.rfind("\n", 0, at) + 1

    def line_at(self, whole: str, at: int) -> str:
        end = whole.find("\n", at)
        return whole[self._line_start(at) : end if end >= 0 else None]

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, with the offset at which it starts."""
        found = re.finditer(r".+", self.rest)
        return ((line.start(), line[0].rstrip()) for line in found if not line[0].isspace())

    def take(self, pattern: str) -> list[re.Match[str]]:
        """The matches of `pattern`, which are then blanked out of what is left to read."""
        found = list(re.finditer(pattern, self.rest, re.I | re.M))
        if found:
            self.rest = re.sub(pattern, lambda m: _spaces(m[0]), self.rest, flags=re.I | re.M)
        return found

    def blank(self, start: int, end: int) -> None:
        self.rest = self.rest[:start] + _spaces(self.rest[start:end]) + self.rest[end:]

    def error(self, at: int, problem: str) -> GametreeError:
        start = self._line_start(at)
        line, column = self.line_number(at), at - start
        left = max(0, column - 40)
        spot = self.typed[start + left : at + 40].split("\n")[0].replace("\t", " ")
        pointer = " " * (column - left) + "^"
        return GametreeError(
            f"Line {line}, column {column + 1}: {problem}\n    {spot}\n    {pointer}"
        )

    def number(self, word: str, at: int) -> Number:
        """The value of a `word` that matches NUMBER."""
        if "inf" in word.lower() or "∞" in word:
            return -inf if word.count("-") % 2 else inf
        try:
            if "/" in word:
                return Fraction(word.replace(" ", ""))
            if word.endswith("%"):
                return float(word[:-1] + "e-2")
            if len(word) < 300 and abs(float(word)) < inf:
                return int(word) if word.lstrip("+-").isdigit() else float(word)
        except (ValueError, ZeroDivisionError):
            pass
        raise self.error(at, f"{brief(word)} is not a number that can be used. Write a plain one.")


def is_numeral(word: str) -> bool:
    return len(word) < 300 and bool(re.fullmatch(NUMBER, word))


def too_big(limit: str) -> GametreeError:
    return GametreeError(f"This is past the limit of {limit}. Use a smaller example.")


def _spaces(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _load(source: object) -> str:
    if isinstance(source, str) and _names_a_file(source):
        source = Path(source.strip())
    if isinstance(source, PathLike):
        path = Path(source)
        try:
            with path.expanduser().open("rb") as file:
                source = file.read(MOST_BYTES + 1)
        except FileNotFoundError:
            raise GametreeError(f"There is no file {path}. Check its name and folder.") from None
        except OSError as error:
            raise GametreeError(f"{path} cannot be read: {error.strerror}.") from None
    if isinstance(source, list | tuple | dict):  # pasted without quotes, so Python has read it
        source = ascii(source)
    if not isinstance(source, str | bytes):
        raise GametreeError(f"{brief(source)} is not text or a path. Put it in triple quotes.")
    if len(source) > MOST_BYTES:
        raise too_big("1 MB of text")
    return source if isinstance(source, str) else decoded(source)


def _names_a_file(text: str) -> bool:
    name = text.strip()
    if not name or len(name) > 1000 or "\n" in name or "\0" in name:
        return False
    return exists(name) or bool(FILE_NAME.fullmatch(name)) and not re.search(r"#|^[\[({]", name)


def decoded(data: bytes) -> str:
    from bs4 import UnicodeDammit  # on first use, to keep `import gametree` quick

    if not data:  # the library would log that it had replaced characters
        return ""
    # As user_encodings they yield to a byte order mark, which alone tells big-endian from little.
    text = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise GametreeError("This is not a text file. Save it as plain text, or as CSV in UTF-8.")
    return text
