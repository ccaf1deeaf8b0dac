"""Which of a notebook's global names a statement reads, and which it sets."""

import ast
import dis
from contextlib import suppress
from functools import lru_cache
from types import CodeType

from gametree.teaching.cell_code import UNREADABLE, compiled

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
METHODS_THAT_ADD = ("update", "setdefault", "append", "extend", "insert", "add")


def names_read(statement: ast.stmt, in_bodies: bool = True) -> set[str]:
    """The globals whose earlier values it uses, by default also inside the functions it defines."""
    read: set[str] = set()
    assigned: set[str] = set()
    for operation, argument in _operations(statement):
        if operation == "STORE_NAME":
            assigned.add(argument)
        elif operation == "LOAD_NAME" or operation == "LOAD_GLOBAL" and in_bodies:
            read |= {argument} - assigned
    return read


def names_assigned(statement: ast.stmt) -> set[str]:
    """The globals that it gives a new value, or deletes."""
    return {
        name for action, name in _operations(statement) if action in ("STORE_NAME", "DELETE_NAME")
    }


def names_set(statement: ast.stmt) -> set[str]:
    """The globals that it assigns, or fills in, as `trace["A"] = 3` and `trace.update(...)` do."""
    names = names_assigned(statement)
    for node in () if isinstance(statement, DEFINITIONS) else ast.walk(statement):
        match node:
            case ast.Subscript(owner, ctx=ast.Store()) | ast.Attribute(owner, ctx=ast.Store()):
                names.add(_first_name(owner))
            case ast.Call(ast.Attribute(owner, method)) if method in METHODS_THAT_ADD:
                names.add(_first_name(owner))
    return names - {""}


def _first_name(node: ast.expr) -> str:
    """The `a` of `a.b[0]`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


@lru_cache(maxsize=1000)
def _operations(statement: ast.stmt) -> list[tuple[str, str]]:
    """Its bytecode's uses of names, in order. The compiler knows which names are local."""
    with suppress(*UNREADABLE):
        return _operations_in(compiled([statement], "<cell>"))
    return []


def _operations_in(code: CodeType) -> list[tuple[str, str]]:
    found = []
    for instruction in dis.get_instructions(code):
        if isinstance(instruction.argval, CodeType):
            found += [
                pair for pair in _operations_in(instruction.argval) if pair[0] != "STORE_NAME"
            ]
        elif instruction.opcode in dis.hasname:
            found.append((instruction.opname, instruction.argval))
    return found
