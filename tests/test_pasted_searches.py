"""A student can paste a game search into a cell, with its imports, and change it."""

import ast
import inspect
import linecache

import pytest

import gametree as gt

TREE = gt.Tree([[3, 12, 8], [3, 4, 6], [14, 5, 2]])
FORK = gt.TicTacToe("XO. / .X. / ..O")
SEARCHES = [gt.minimax, gt.alphabeta, gt.expectiminimax]


def run_cell(text, name):
    """Return what the cell defines. Its source can be found, as a notebook's can."""
    filename, names = f"<cell {hash(text)}>", {"__name__": "__main__", "gt": gt}
    linecache.cache[filename] = len(text), None, text.splitlines(keepends=True), filename
    exec(compile(text, filename, "exec"), names)
    return names[name]


def pasted(search, old="", new=""):
    file = inspect.getsource(inspect.getmodule(search))
    if search is gt.mcts:
        assert gt.source(search).text in file
        text = file
    else:
        imports = [node for node in ast.parse(file).body if isinstance(node, ast.ImportFrom)]
        text = "\n".join([*map(ast.unparse, imports), gt.source(search).text, ""])
    assert old in text
    return run_cell(text.replace(old, new), search.__name__)


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize(
    ("game", "options"),
    [(TREE, {}), (FORK, {"depth": 2}), (TREE, {"depth": 1, "evaluate": lambda state: 7})],
)
def test_it_does_the_same_with_or_without_its_decorator(search, game, options):
    expected = gt.count(search, game, **options)
    for copy in pasted(search), pasted(search, "@checks_input", "# "):
        assert copy(game, **options) == expected.result
        assert gt.count(copy, game, **options) == expected


def test_so_does_monte_carlo_tree_search():
    for copy in pasted(gt.mcts), pasted(gt.mcts, "@checks_input", "# "):
        assert copy(FORK, iterations=50) == gt.mcts(FORK, iterations=50)
    assert gt.mcts(gt.Tree(5)) == copy(gt.Tree(5))


@pytest.mark.parametrize("search", SEARCHES)
def test_it_can_be_stepped_and_still_refuses_bad_input(search):
    copy = pasted(search)
    trace = gt.step(copy, TREE).traces[0]
    assert (trace.result, trace.first_wrong) == (search(TREE), None)
    assert any("def search(" in line for line in trace.source)
    with pytest.raises(gt.GametreeError, match="depth="):
        copy(TREE, depth=-1)


@pytest.mark.slow
@pytest.mark.parametrize("search", SEARCHES)
def test_it_passes_the_check(search):
    assert gt.check(pasted(search), search.__name__).passed


def test_a_change_takes_effect():
    strict = pasted(gt.alphabeta, " or (alpha == beta and prune_on_equal)", "")
    assert gt.count(strict, TREE) == gt.count(gt.alphabeta, TREE, prune_on_equal=False)
    assert gt.count(strict, TREE).leaves > gt.count(gt.alphabeta, TREE).leaves
    wrong = gt.step(pasted(gt.minimax, "value < best", "value > best"), TREE).traces[0]
    assert wrong.first_wrong


def test_a_changed_monte_carlo_tree_search_can_be_stepped():
    greedy = pasted(gt.mcts, "win_rate + exploration *", "win_rate + 0 *")
    trace = gt.step(greedy, FORK, iterations=12).traces[0]
    assert trace.result == gt.mcts(FORK, iterations=12, exploration=0)
    assert greedy(FORK, iterations=60) != gt.mcts(FORK, iterations=60)
