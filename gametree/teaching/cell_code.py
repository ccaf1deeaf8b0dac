"""The Python in a notebook cell, read as IPython reads it, and the global names that it uses.

Shell lines and magics do nothing here, except those that only run ordinary code.
"""

import __future__

import ast
import dis
import re
import warnings
from contextlib import suppress
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

# Not timeit: IPython forgets whatever its code defines.
CELL_MAGICS_THAT_RUN_CODE = ("time", "capture", "prun")
LINE_MAGICS_THAT_RUN_CODE = ("time", "prun")
MAGIC_OPTIONS = re.compile(r"^\s*(?:(?:--no-raise-error|-[qr]|-[lsTD] +\S+) +)*")
# Alone in a cell, a magic needs no %.
BARE_MAGIC = re.compile(
    r"(pip|conda|mamba|cd|ls|cat|mkdir|run|time|timeit|matplotlib|load_ext|autoreload|env) .*"
)
COMMENTS_ABOVE_A_CELL_MAGIC = re.compile(r"\A(?:(?:#.*)?\n)+(?=%%)")
UNREADABLE = (SyntaxError, ValueError, RuntimeError, MemoryError)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
METHODS_THAT_ADD = ("update", "setdefault", "append", "extend", "insert", "add")


class SyntaxFault(NamedTuple):
    what: str
    line: int | None = None


def python_of(source: str) -> str:
    """Return the cell as plain Python, translated by IPython, with each line where it was."""
    if _is_python(source):
        return source
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    source = COMMENTS_ABOVE_A_CELL_MAGIC.sub(lambda found: "\n" * found[0].count("\n"), source)
    if BARE_MAGIC.fullmatch(source):
        source = f"%{source}"
    python: str = TransformerManager().transform_cell(_joined(source))  # type: ignore[no-untyped-call]
    above = "\n" * (len(source) - len(source.lstrip("\n")))  # which IPython drops
    if source.lstrip().startswith("%%"):
        match _parsed(python).body:
            case [ast.Expr(ast.Call(args=[ast.Constant(name), _, ast.Constant(str(body))]))]:
                return f"{above}\n{python_of(body)}" if name in CELL_MAGICS_THAT_RUN_CODE else ""
    return above + python


def parse(source: str) -> ast.Module:
    """Return the cell's syntax tree, or raise one of UNREADABLE."""
    try:
        tree = _parsed(python := source)
    except SyntaxError:
        tree = _parsed(python := python_of(source))
    if "get_ipython" not in python:  # which every magic becomes a call of
        return tree
    plain: ast.Module = _WithoutMagics().visit(tree)
    return ast.fix_missing_locations(plain)


def statements(source: str) -> list[ast.stmt]:
    try:
        return parse(source).body
    except UNREADABLE:
        return []


def compiled(body: list[ast.stmt], filename: str, lazy_annotations: bool = False) -> CodeType:
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    if lazy_annotations:
        flags |= __future__.annotations.compiler_flag
    with warnings.catch_warnings(action="ignore"):
        code: CodeType = compile(ast.Module(body, []), filename, "exec", flags)
    return code


def syntax_fault(source: str) -> SyntaxFault | None:
    try:
        for statement in parse(source).body:
            compiled([statement], "<cell>")  # which finds such things as a stray `return`
    except SyntaxError as error:
        return SyntaxFault(error.msg, error.lineno)
    except UNREADABLE:
        return SyntaxFault("it is too long or too deeply nested, or is not text")
    return None


def _parsed(python: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(python)


def _is_python(source: str) -> bool:
    try:
        _parsed(source)
    except SyntaxError:
        return False
    return True


def _joined(source: str) -> str:
    """Pad each continued shell line, which IPython joins, so that later lines keep their
    numbers."""
    continued = re.compile(r"^[ \t]*(?:\w+ *= *)?(?:!|%\w)(?:.*\\\n)+.*", re.MULTILINE)
    return continued.sub(lambda line: line[0] + "\n" * line[0].count("\n"), source)


class _WithoutMagics(ast.NodeTransformer):
    """Replaces the `get_ipython().method(...)` calls into which IPython turns them."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        return _code_run_by(node.value) or self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match _code_run_by(node), node.func:
            case [ast.Expr(value)], _:
                return value
            case _, ast.Attribute(ast.Call(ast.Name("get_ipython")), method):
                nothing = ast.List([], ast.Load()) if method == "getoutput" else ast.Constant(None)
                return ast.copy_location(nothing, node)
        return self.generic_visit(node)


def _code_run_by(call: ast.expr) -> list[ast.stmt]:
    match call:
        case ast.Call(
            ast.Attribute(ast.Call(ast.Name("get_ipython")), "run_line_magic"),
            [ast.Constant(name), ast.Constant(str(line))],
        ) if name in LINE_MAGICS_THAT_RUN_CODE:
            return parse("\n" * (call.lineno - 1) + MAGIC_OPTIONS.sub("", line)).body
    return []


def names_read(statement: ast.stmt, in_bodies: bool = True) -> set[str]:
    """Return the globals whose earlier values it uses, by default also inside the functions it
    defines."""
    read: set[str] = set()
    assigned: set[str] = set()
    for operation, argument in _operations(statement):
        if operation == "STORE_NAME":
            assigned.add(argument)
        elif operation == "LOAD_NAME" or operation == "LOAD_GLOBAL" and in_bodies:
            read |= {argument} - assigned
    return read


def names_assigned(statement: ast.stmt) -> set[str]:
    """Return the globals that it gives a new value, or deletes."""
    return {
        name for action, name in _operations(statement) if action in ("STORE_NAME", "DELETE_NAME")
    }


def names_set(statement: ast.stmt) -> set[str]:
    """Return the globals that it assigns, or fills in, as `trace["A"] = 3` and `trace.update(...)`
    do."""
    names = names_assigned(statement)
    for node in () if isinstance(statement, DEFINITIONS) else ast.walk(statement):
        match node:
            case ast.Subscript(owner, ctx=ast.Store()) | ast.Attribute(owner, ctx=ast.Store()):
                names.add(_first_name(owner))
            case ast.Call(ast.Attribute(owner, method)) if method in METHODS_THAT_ADD:
                names.add(_first_name(owner))
    return names - {""}


def _first_name(node: ast.expr) -> str:
    """Return the `a` of `a.b[0]`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


@lru_cache(maxsize=1000)
def _operations(statement: ast.stmt) -> list[tuple[str, str]]:
    """Return its bytecode's uses of names, in order. The compiler knows which names are local."""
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
