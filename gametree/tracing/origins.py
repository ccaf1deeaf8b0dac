"""Whose code a frame is running, which decides what the runner notes and what it counts."""

import sys
from dis import get_instructions
from enum import Enum, auto
from functools import cache, lru_cache
from importlib import import_module
from types import CodeType, FrameType

TEXTBOOK = (
    *("gametree.games.search", "gametree.games.monte_carlo"),
    *("gametree.paths.search", "gametree.paths.single_path"),
)


class Origin(Enum):
    STUDENT = auto()  # noted and counted
    TEXTBOOK = auto()  # our algorithms, watched as a student's are
    EXPRESSION = auto()  # a lambda or comprehension: counted, as part of the line that holds it
    LIBRARY = auto()  # only timed
    IMPORT = auto()  # not even timed
    PACKAGE = auto()  # the rest of gametree, which is left alone


def origin_of(frame: FrameType, home: object) -> Origin:
    """`home` is the globals of the function that is being run."""
    code, module = frame.f_code, str(frame.f_globals.get("__name__"))
    package, origin = module.partition(".")[0], Origin.STUDENT
    if package == "gametree":
        if module not in TEXTBOOK or not code.co_qualname[0].islower():  # a method, or private
            return Origin.PACKAGE
        origin = Origin.TEXTBOOK
    elif code.co_name == "_find_and_load":
        return Origin.IMPORT
    elif (
        _is_generated(code)
        or frame.f_globals is not home
        and is_installed(package, code.co_filename)
    ):
        return Origin.LIBRARY
    return Origin.EXPRESSION if code.co_name.startswith("<") else origin


def _is_generated(code: CodeType) -> bool:
    """As a dataclass's __init__ and __lt__ are."""
    return code.co_filename == "<string>" and code.co_name.startswith("__")


def is_installed(package: str, filename: str) -> bool:
    return package in sys.stdlib_module_names or "-packages" in filename


@lru_cache(maxsize=256)
def globals_used(code: CodeType) -> tuple[str, ...]:
    """With those of its comprehensions, which only later Pythons count as its own."""
    own = [op.argval for op in get_instructions(code) if op.opname.endswith("_GLOBAL")]
    inner = (c for c in code.co_consts if isinstance(c, CodeType) and c.co_name.startswith("<"))
    return tuple(sorted({*own, *(name for each in inner for name in globals_used(each))}))


def is_textbook(code: CodeType) -> bool:
    return code.co_filename in _textbook_files()


@cache
def _textbook_files() -> set[str | None]:
    return {import_module(name).__file__ for name in TEXTBOOK}


def waits_for_ever(frame: FrameType) -> bool:
    """`get` on an empty queue.Queue blocks in C, where no tracer could stop it."""
    caller = frame.f_back
    return bool(
        frame.f_code.co_qualname == "Condition.wait"
        and caller
        and caller.f_globals.get("__name__") == "queue"
        and frame.f_locals.get("timeout") is None
    )
