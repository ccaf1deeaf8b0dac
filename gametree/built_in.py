"""What the games and problems that come with the package have in common."""

from collections.abc import Callable
from typing import Any, ClassVar


class Pictured:
    """Shows as a picture in a notebook. The package's __init__ says how, as views come later."""

    svg_of: ClassVar[Callable[[Any], str | None]]

    def _repr_svg_(self) -> str | None:
        return Pictured.svg_of(self)


class BuiltIn(Pictured):
    """A game or problem that checked its input when it was made."""


def is_built_in(subject: object) -> bool:
    """True if its rules need no checking as a search runs. A subclass may have changed them."""
    return BuiltIn in type(subject).__bases__


def has_board(subject: object) -> bool:
    """Many a game keeps its squares in `self.board`. Only a method gives a position's text."""
    return callable(getattr(subject, "board", None))


def watched_with(subject: object, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """An h= or evaluate=, to be seen by whatever is watching `subject`, if anything is."""
    watch = getattr(subject, "_watch", None)
    return watch(name, function) if watch else function
