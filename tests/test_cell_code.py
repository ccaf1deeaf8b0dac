import pytest

from gametree.teaching.cell_code import compiled, statements, syntax_fault
from gametree.teaching.typed_answers import computed_after


def names_after(cell):
    assert syntax_fault(cell) is None
    names = {}
    exec(compiled(statements(cell), "<cell>"), names)
    return names


@pytest.mark.parametrize(
    "cell",
    [
        "files = !ls\nx = 1",
        "x = %time 3 - 2",
        "%time x = 1",
        "%time y = 2; x = y - 1",
        "! pip list\nx = 1",
        "!{sys.executable} -m pip list\nx = 1",
        "!echo one \\\n  two's\nx = 1",
        "!!ls\n%matplotlib inline\nlen?\n??len\nx = 1",
        "if True:\n    !ls\n    %time x = 1",
        "%%time\nx = 1",
        "%%capture out\n%%time\n!ls\nx = 1",
        "x = 1\n%timeit -n 1 x = 2",
        "t = %timeit -o 1 / 0\nx = 1",
        "    x = 1",
        ">>> x = 1",
        "!ls\nx = len('''\n%''') - 1",
        "!ls\nx = (7\n  % 2)",
    ],
)
def test_a_magic_takes_nothing_with_it(cell):
    assert names_after(cell)["x"] == 1


@pytest.mark.parametrize(
    "magic", ["%%writefile a.py", "%%script false", "%%bash", "%%timeit", "# old\n%%script false"]
)
def test_a_body_that_defines_nothing_in_jupyter_defines_nothing_here(magic):
    assert "x" not in names_after(f"{magic}\nx = 1")


def test_shell_lines_do_not_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for cell in "!touch a", "x = !touch b", "%%writefile c\nhello", "%mkdir d", "mkdir e":
        names_after(cell)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("cell", "what", "line"),
    [
        ("x = 1\nif x\n    pass", "expected ':'", 2),
        ("%%time\n\nx = 1\nif x\n    pass", "expected ':'", 4),
        ("# note\n%%time\nif x\n    pass", "expected ':'", 3),
        ("!echo a \\\n b\nif x\n    pass", "expected ':'", 3),
        ("x = 1\nreturn x", "'return' outside function", 2),
        ("!ls\nx = [1,\n2", "'[' was never closed", 2),
    ],
)
def test_a_syntax_error_has_its_line(cell, what, line):
    assert syntax_fault(cell) == (what, line)


def is_typed(code):
    return "t" not in computed_after(statements(code), set())


@pytest.mark.parametrize(
    "code",
    [
        "t = dict(A=(3 + 4) / 2, B=float('inf'))",
        "t = {}\nt['A'] = 3\nt.update(B=2)\nt |= {'C': 1}\nt = t | {'D': 0}",
        "t = {'order': []}\nt['order'].append('S')\nt['order'] += list('AG')",
        "route = 'S A G'.split()\nt = {'route': route, 'order': route[:-1], 'cost': sum([2, 3])}",
        "b, c = min(3, 12), min(2, 4)\nt = {'A': max(b, c), 'C': f'<= {c}'}",
        "t = {k: v for k, v in sorted(zip('AB', [1, 2])) if v}",
        "t = {}\nfor k, v in zip('AB', [1, 2]):\n    t[k] = v",
        "import heapq, math, numpy as np\nt = {'A': math.inf, 'B': -np.inf}",
        "from fractions import Fraction\nt: dict[str, object] = {'A': Fraction(7, 2)}",
        "def at_most(n): return f'<= {n}'\nt = {'A': at_most(2)}",
        "t = {'A': 1}\nprint(t == q.key, [t.get(part) for part in q.key], gt.draw(t))",
        "t = {'A': 1}\nfor part in t: print(t[part] == q.key[part])",
        "t = {'key': 1, 'gt': sorted([2, 1], key=abs)}  # not from gt or q.key",
        "t = q.key\nt = {'A': 1}",
        "v = gt.MAX\nt = {k: v for k, v in [('A', 1)]}\nfor k, v in [('B', 2)]: t[k] = v",
        "t = {'A': 1}\ndef search(game): t = gt.minimax(game)",
    ],
)
def test_typed_answers(code):
    assert is_typed(code)


@pytest.mark.parametrize(
    "code",
    [
        "t = q.key",
        "t: dict = dict(q.key)",
        "t, u = q.key, 1",
        "t = {}\nt.update(q.key)",
        "t = {}\nt |= q.key\nt['A'] = 1\nt = t | {'B': 2}",
        "t = {'order': []}\nt['order'].extend(gt.dfs(graph).order)",
        "a = 1\na = q.key['A']\nt = {'A': a}",
        "t = {}\nfor k, v in q.key.items(): t[k] = v",
        "def solve(): return q.key\nt = solve()",
        "%time t = {'A': gt.minimax(tree).value}",
        "from gametree import minimax as m\nt = {'A': m(tree).value}",
        "import gametree\nt = {'A': gametree.minimax(tree).value}",
    ],
)
def test_computed_answers(code):
    assert not is_typed(code)
