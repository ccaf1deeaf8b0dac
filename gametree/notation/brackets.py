"""One grammar for everything in brackets: lists, calls and dicts, with commas or spaces.

Python's own parser cannot serve, since `((4 7) (2 9))` and `chance(1/4: 4, 3/4: ∞)` are not Python.
"""

import ast
import re
import warnings
from dataclasses import dataclass
from typing import Any

from gametree.games.tree import MOST_LEVELS
from gametree.notation.text import MOST_ITEMS, NUMBER, QUOTED, Text, too_big

CALLS = r"(?i:max|min|avg|average|chance)"
TOKEN = re.compile(
    rf"\s*(?:(?P<open>(?:(?P<call>{CALLS})\s*)?[\[({{])|(?P<close>[\])}}])|(?P<mark>[,:])"
    rf"|(?P<number>(?<![\w.]){NUMBER}(?![\w.]))|(?P<quoted>{QUOTED})|(?P<word>[^\W\d]\w*)"
    r"|(?P<other>[^\s,\])}]+)|(?P<end>$))"
)
CLOSERS = {"[": "]", "(": ")", "{": "}"}


@dataclass(slots=True)
class Term:
    at: int
    value: Any  # a number, a name, or a list of Terms
    bracket: str = ""
    call: str = ""
    key: "Term | None" = None  # what stood before its colon


class Parser:
    def __init__(self, text: Text, start: int) -> None:
        self.text, self.end, self.items = text, start, 0  # `end` is how far it has read
        self.kind, self.word, self.at = self._peek()

    def item(self, depth: int = 0) -> Term:
        kind, word, at = self._advance()
        self.items += 1
        if self.items > MOST_ITEMS:
            raise too_big(f"{MOST_ITEMS:,} nodes or values")
        if kind == "open":
            return Term(at, self._contents(word[-1], self.end - 1, depth), word[-1], _call(word))
        if kind == "number":
            if re.match(r"0\d\d$", word):
                raise self.text.error(at, "Write a large number without a comma or a space in it.")
            return Term(at, self.text.number(word, at))
        if kind in ("quoted", "word"):
            return Term(at, unquoted(word))
        found = "the text ends" if kind == "end" else f"there is {word[:20]!r}"
        raise self.text.error(at, f"A number, a name or a bracket belongs here, but {found}.")

    def _contents(self, bracket: str, opened: int, depth: int) -> list[Term]:
        if depth >= MOST_LEVELS:
            raise too_big(f"{MOST_LEVELS} levels")
        items: list[Term] = []
        comma, spaced = False, None  # between two numbers or names
        while self.kind not in ("close", "end"):
            item = self.item(depth + 1)
            if self.word == ":":
                self._advance()
                key, item = item, self.item(depth + 1)
                item.key = key
            items.append(item)
            if self.word == ",":
                self._advance()
                comma = comma or self.kind != "close"
            elif not item.bracket and self.kind in ("number", "quoted", "word"):
                spaced = spaced or self.end
        if self.kind == "end":
            raise self.text.error(
                opened, f"This {bracket} is never closed. Add a {CLOSERS[bracket]}."
            )
        if self.word != CLOSERS[bracket]:
            raise self.text.error(
                self.at, f"This {self.word} does not match its {bracket}. Use {CLOSERS[bracket]}."
            )
        if comma and spaced:
            raise self.text.error(
                spaced,
                "Commas and spaces are mixed here: is a comma missing, or is one a decimal "
                "comma? Put a comma between all the items, and write decimals with a point.",
            )
        self._advance()
        return items

    def _peek(self) -> tuple[str, str, int]:
        token = TOKEN.match(self.text.rest, self.end)
        assert token and token.lastgroup  # the pattern ends by matching anything
        return token.lastgroup, token[token.lastgroup], token.start(token.lastgroup)

    def _advance(self) -> tuple[str, str, int]:
        taken = self.kind, self.word, self.at
        self.end = self.at + len(self.word)
        self.kind, self.word, self.at = self._peek()
        return taken


def only_item(text: Text, start: int, examples: str) -> Term:
    """The one item from `start` on, with nothing after it. `examples` go in the error."""
    parser = Parser(text, start)
    item = parser.item()
    if text.rest[parser.end :].strip(" \t\n,;."):
        stray = f"This {parser.word} closes nothing. Remove it, or open it earlier."
        extra = f"Nothing can come after the closing bracket. {examples}"
        raise text.error(parser.at, stray if parser.kind == "close" else extra)
    return item


def unquoted(word: str) -> str:
    if not re.fullmatch(QUOTED, word):
        return word
    with warnings.catch_warnings(action="ignore"):  # about a stray backslash
        try:
            return str(ast.literal_eval(word))
        except (SyntaxError, ValueError):
            return word[1:-1]


def _call(opener: str) -> str:
    return opener[:-1].strip().lower()
