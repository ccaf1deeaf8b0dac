"""Finds a hand trace that is set from gametree or from a question's key, by reading the code.

The notebook's test cell and the grader both ask here, so they agree. Handed-out assignments
import COMPUTED and is_computed, also in the browser.
"""

import ast
import sys
from collections.abc import Iterable

from gametree.teaching.cell_code import names_assigned, names_read, names_set, statements

COMPUTED = (
    "This answer comes from code, so it will be flagged for your instructor. "
    "Work it out by hand, and type it."
)


def is_computed(answer: object) -> bool:
    """Return whether the cells run so far in this kernel have set the answer from gametree or a
    key."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None or shell.history_manager is None:
        return False
    computed: set[str] = set()
    for cell in shell.history_manager.input_hist_raw:
        computed = computed_after(statements(cell), computed)
    return any(shell.user_ns.get(name) is answer for name in computed & shell.user_ns.keys())


def computed_after(code: Iterable[ast.stmt], before: set[str]) -> set[str]:
    """Return the names that come from gametree or a key after this code, given those that did
    before."""
    computed = set(before)
    for statement in code:
        if names_read(statement) & (computed | {"gt"}) or any(map(_is_source, ast.walk(statement))):
            computed |= names_set(statement)
        else:
            computed -= names_assigned(statement)
    return computed


def _is_source(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(attr="key"):
            return True
        case ast.alias(module) | ast.ImportFrom(str(module)):
            return module.partition(".")[0] == "gametree"
    return False
