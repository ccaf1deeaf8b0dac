"""Make small changes to our own solutions, and see whether `check` fails each harmful one."""

import argparse
import ast
import heapq
import itertools
import json
import re
import sys
from collections import deque
from collections.abc import Iterator
from math import inf
from pathlib import Path
from random import Random
from types import SimpleNamespace
from typing import Any

import gametree as gt
from benchmarks.specifications import Search, plays_rightly, routes_rightly

SOLUTIONS = Path(__file__).resolve().parent.parent / "solutions"
LIMITED = {"depth_limited": True, "extra_turns": True}
TASKS: dict[str, tuple[str, dict[str, Any]]] = {
    "minimax": ("minimax", {}),
    "limited_minimax": ("minimax", LIMITED),
    "alphabeta": ("alphabeta", {}),
    "limited_alphabeta": ("alphabeta", LIMITED),
    "expectiminimax": ("expectiminimax", {}),
    "my_bfs": ("bfs", {}),
    "my_dfs": ("dfs", {}),
    "my_ucs": ("ucs", {}),
    "my_greedy": ("greedy", {}),
    "my_astar": ("astar", {"repeats": "reopen"}),
}
# A mutant may unpack its counter, and nothing can stop a loop inside one built-in call.
FINITE = SimpleNamespace(count=lambda: iter(range(20_000)))
# No assignment sets this task.
EXPECTIMINIMAX = """
def expectiminimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    options = [(expectiminimax(game, game.result(state, a))[0], a) for a in game.actions(state)]
    if game.to_move(state) == gt.CHANCE:
        return sum(game.probability(state, a) * value for value, a in options), None
    best = max if game.to_move(state) == gt.MAX else min
    return best(options, key=lambda option: option[0])
"""
NUMBER = r"\w+\.(utility|evaluate|probability|action_cost|heuristic)\([^()]*\)"
# Code that matches a pattern is replaced by each of its templates in turn.
CHANGES = {
    NUMBER: [
        *(rf"{wrap}(\g<0>)" for wrap in ("int", "abs", "float")),
        *(r"round(\g<0>, 3)", r"min(\g<0>, 999)", r"\g<0> or 1"),
        *(r"1.05 * \g<0>", r"0.95 * \g<0>", r"\g<0> + 0.01"),
    ],
    r"\w+\.actions\([^()]*\)": [rf"\g<0>[{cut}]" for cut in (":3", ":20", "-8:", "1:", "::-1")],
    r"(\w+) ([<>]=?|==) ([\w.\[\]]+)": [
        *(rf"\1 {sign} \3" for sign in ("<", "<=", ">", ">=", "==", "!=")),
        *(r"\1 \2 \3 + 0.001", r"\1 \2 \3 - 0.001"),
    ],
    r"(\w+) (not )?in (\w+)": [r"\1 and \g<0>", r"not \1 or \g<0>", r"len(\3) < 20 and \g<0>"],
    r"\w+\.is_\w+\(.*\)|\w+ (not )?in \w+|maximising": [r"not \g<0>", "True", "False"],
    r"(.+) \+ (.+)": [r"\1 - \2", r"\1", r"\2", r"max(\1, \2)"],
    r"(.+) and (.+)": [r"\1 or \2", r"\1", r"\2"],
    r"\d+": [r"\g<0> + 1", r"\g<0> - 1"],
    r"\[([\w.]+)\]": [r"list(\1)"],
    r"\{([\w.]+)\}": [r"set(\1)", "set()"],
    r"\[\*(\w+), (.+)\]": [r"[*\1, *\2]", r"[\2, *\1]", r"[*\1[-15:], \2]"],
    r"next\(tickets\)": ["0", r"-\g<0>"],
    r"(\w+)\.pop(left)?\(\)|heappop\((\w+)\)": [r"\1\3.pop()", r"\1\3.pop(0)"],
    "inf": ["0", "10", "999", "10 ** 6"],
    "max": ["min"],
    "min": ["max"],
    "break": ["continue"],
    "continue": ["break"],
}


def solutions() -> dict[str, str]:
    """The source of each function in TASKS, with no comments and no docstring."""
    cells = [
        c for path in SOLUTIONS.glob("*/*.ipynb") for c in json.loads(path.read_bytes())["cells"]
    ]
    texts = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    found = {}
    for text in [EXPECTIMINIMAX, *(text for text in texts if "BEGIN SOLUTION" in text)]:
        for node in ast.parse(text).body:
            if isinstance(node, ast.FunctionDef) and node.name in TASKS:
                node.body = node.body[bool(ast.get_docstring(node)) :]
                found[node.name] = ast.unparse(node)
    return found


def mutants(source: str) -> list[str]:
    """Each different function that one change to one node of its syntax tree makes."""
    tree, lines, random = ast.parse(source), source.splitlines(), Random(0)
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.expr | ast.stmt)]
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    found = {}
    for node in nodes:
        if node.lineno != node.end_lineno or isinstance(getattr(node, "ctx", None), ast.Store):
            continue
        line, above, below = lines[node.lineno - 1], lines[: node.lineno - 1], lines[node.lineno :]
        for text in _replacements(node, sorted(names), random):
            changed = line[: node.col_offset] + text + line[node.end_col_offset :]
            found[ast.unparse(ast.parse("\n".join([*above, changed, *below])))] = True
    return [mutant for mutant in found if mutant != source]


def _replacements(node: ast.expr | ast.stmt, names: list[str], random: Random) -> Iterator[str]:
    text = ast.unparse(node)
    if isinstance(node, ast.stmt):
        yield "pass"
        yield from CHANGES.get(text, [])
        return
    if text in names:
        yield random.choice([name for name in names if name != text])
    for pattern, templates in CHANGES.items():
        match = re.fullmatch(pattern, text)
        if match and ("(.+) " not in pattern or isinstance(node, ast.BinOp | ast.BoolOp)):
            yield from (f"({match.expand(template)})" for template in templates)


def defined(source: str, name: str, **more: Any) -> Search:
    scope = {"gt": gt, "inf": inf, "deque": deque, "itertools": FINITE, **vars(heapq), **more}
    scope["__name__"] = "mutant"
    exec(source, scope)
    function: Search = scope[name]
    return function


def is_harmful(source: str, name: str, runs: int) -> bool:
    """Whether it breaks the task's specification, raises or never ends, in any random run."""
    task, rules = TASKS[name]
    is_right = routes_rightly if name.startswith("my_") else plays_rightly
    counted = source.replace("while ", "while next(fuel) and ")
    for seed in range(runs):
        search = defined(counted, name, fuel=itertools.repeat(True, 5000))
        try:
            if not is_right(search, task, rules, Random(seed)):
                return True
        except Exception:
            return True
    return False


def verdicts(source: str, name: str, runs: int) -> tuple[bool, bool]:
    """Whether it is harmful, and whether `check` fails it."""
    task, rules = TASKS[name]
    failed = not gt.check(defined(source, name), task, **rules).passed
    # Some harm is rare, so look for longer before saying that `check` failed right code.
    return is_harmful(source, name, 50 * runs if failed else runs), failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=TASKS, help="the solutions to change")
    parser.add_argument("--runs", type=int, default=1000, help="random runs for each mutant")
    options, sources, disagreements = parser.parse_args(), solutions(), 0
    for name in options.names:
        source, results = sources[name], []
        assert verdicts(source, name, options.runs) == (False, False), f"{name} itself is wrong"
        for mutant in mutants(source):
            results.append(verdicts(mutant, name, options.runs))
            harmful, failed = results[-1]
            if harmful != failed:
                disagreements += 1
                change = [line for line in mutant.splitlines() if line not in source.splitlines()]
                print("  Harmful, but passed:" if harmful else "  Harmless, but failed:", change)
        caught, missed = results.count((True, True)), results.count((True, False))
        print(
            f"{name}: {len(results)} mutants; check fails {caught} of the {caught + missed} "
            f"harmful ones, and {results.count((False, True))} of the others",
            flush=True,
        )
    sys.exit(bool(disagreements))


if __name__ == "__main__":
    main()
