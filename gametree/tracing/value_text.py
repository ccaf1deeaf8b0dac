"""Numbers, variables and boards, as the narration and the pictures write them."""

import queue
import re
from collections import deque
from fractions import Fraction
from itertools import islice
from math import inf, isclose
from typing import Any

from gametree.built_in import has_board
from gametree.errors import is_number
from gametree.paths.frontiers import PriorityQueue, Queue
from gametree.tracing.digits import decimal
from gametree.tracing.wording import plural, shortened

ADDRESS = re.compile(r" (object )?at 0x\w+")  # which would differ from run to run
BRACKETS: dict[type, str] = {list: "[]", deque: "[]", tuple: "()", set: "{}", frozenset: "{}"}
FRONTIERS = Queue, PriorityQueue
MOST_ITEMS, MOST_SORTED = 16, 24


def number(value: Any) -> str:
    if not is_number(value):
        return preview(value)
    if abs(value) == inf:
        text = "∞"
    elif isinstance(value, Fraction | int) or value == int(value) and abs(value) < 1e15:
        text = str(abs(value if isinstance(value, Fraction) else int(value)))
    else:
        text = decimal(float(abs(value)))
    return "−" + text if value < 0 else text


def odds(chance: Any) -> str:
    """A probability: 0.25 as it is, but a sixth as 1/6."""
    fraction = Fraction(chance).limit_denominator(1000)
    recurring = round(chance, 4) != chance and isclose(fraction, chance, rel_tol=1e-12)
    return str(fraction) if recurring else number(chance)


def preview(value: Any, levels: int = 3) -> str:
    """A short repr, as it is now. Unlike reprlib's, it takes no longer for a huge set or dict."""
    if type(value) is float:
        return decimal(value)
    if isinstance(value, FRONTIERS):
        return plural(len(value), "node")
    try:
        brackets = "{}" if isinstance(value, dict) else BRACKETS.get(type(value))
        if not brackets and _shows_its_address(value):
            parts = attributes_of(value).items() if levels > 1 else ()
            inside = ", ".join(f"{name}={_item(part, levels - 1)}" for name, part in parts)
            return f"{type(value).__name__}({shortened(inside) or '…'})"
        if not (brackets and value):
            return shortened(
                ADDRESS.sub("", repr(value)) if type(value) is not str else repr(value)
            )
        if not levels:
            return "…"
        most = MOST_ITEMS if brackets == "()" else MOST_ITEMS // 3
        if isinstance(value, set | frozenset) and len(value) <= MOST_SORTED:
            value = sorted(value, key=preview)  # else the order would change from run to run
        head = list(islice(value.items() if isinstance(value, dict) else value, most))
        if isinstance(value, dict):
            text = ", ".join([f"{_item(k, levels)}: {_item(v, levels)}" for k, v in head])
        else:
            text = ", ".join([_item(item, levels) for item in head])
    except Exception:  # an object that is still being built
        return f"<{type(value).__name__}>"
    more = f", … ({len(value)} in all)" if len(value) > most else ""
    if brackets == "()" and len(value) == 1:
        more = ","
    return brackets[0] + shortened(text) + more + brackets[1]


def attributes_of(value: Any) -> dict[str, Any]:
    """An object's data, less any functions, and the game or problem that it works on."""
    if isinstance(value, queue.Queue):  # the rest is locks
        return {"queue": value.queue}
    fields = islice(getattr(value, "__dict__", {}).items(), MOST_ITEMS)
    return {
        k: v for k, v in fields if not (callable(v) or hasattr(type(v), "actions") or k[0] == "_")
    }


def board_text(subject: Any, state: Any) -> str:
    return str(subject.board(state)) if has_board(subject) else preview(state)


def _shows_its_address(value: object) -> bool:
    return not any("__repr__" in vars(kind) for kind in type(value).__mro__[:-1])


def _item(value: Any, levels: int) -> str:
    return str(value) if type(value) is int else preview(value, levels - 1)
