"""The table of algorithms and the table of mistakes."""

import ast
from math import inf
from pathlib import Path

import pytest

import gametree as gt
from gametree.algorithms import ALGORITHMS, GRAPH_KINDS, ROWS
from gametree.tracing.paths.steered_search import SteeredSearch
from gametree.tutor.by_code.outcomes import OURS, outcome_of
from gametree.tutor.faulty_games import MinStartsAtZero, ModelSearch
from gametree.tutor.mistakes import MISTAKES, game_mistakes, path_models

PACKAGE = Path(gt.__file__).parent
GAME_MODELS = [(n, model) for n, row in game_mistakes(True).items() for model in row.models]
PATH_MODELS = [(kind, *model) for kind in GRAPH_KINDS for model in path_models(ALGORITHMS[kind])]


def test_no_module_singles_out_an_algorithm_by_name():
    names = ALGORITHMS.keys() - {"depth_limited"}  # which is also a rule of `check`
    naming = {
        file.relative_to(PACKAGE).as_posix()
        for file in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and node.value in names
    }
    # The public names, the classic exam question, and the table of kinds of question.
    assert naming - {"algorithms.py"} <= {
        "__init__.py",
        "teaching/exams/pages.py",
        "tutor/by_hand/questions.py",
    }


def test_every_row_is_public_and_cannot_be_handed_in():
    assert all(getattr(gt, row.name) is row.function for row in ROWS)
    searches = [ModelSearch, SteeredSearch, *(row.function for row in ROWS)]
    assert {search.__module__ for search in searches} <= OURS


@pytest.mark.parametrize(("name", "model"), GAME_MODELS)
def test_a_game_witness_exposes_each_model(name, model):
    tree, spoils = MISTAKES[name].witness, MISTAKES[name].spoils
    if model is MinStartsAtZero:  # it shows only on a value above 0, and MAX's form only below
        tree = gt.Tree([-leaf.value for leaf in tree.initial.children], root="min")
    depth = getattr(tree, "depth", None)
    right, wrong = gt.alphabeta(tree, depth=depth), model().on(tree, depth or inf)
    assert ModelSearch().on(tree, depth or inf).value == right.value
    assert (wrong.value != right.value) == (spoils == "value")
    if spoils == "move":
        assert gt.minimax(tree, tree.result(tree.initial, wrong.move)).value < right.value
    if spoils == "work":
        assert len(wrong.read) > gt.count(gt.alphabeta, tree).leaves


@pytest.mark.parametrize(("kind", "name", "model", "priority"), PATH_MODELS)
def test_a_path_witness_exposes_each_model(kind, name, model, priority):
    graph, row = MISTAKES[name].witness, ALGORITHMS[kind]
    right, wrong = outcome_of(row.function, graph).run, model(graph, priority)
    unchanged = SteeredSearch(graph, row.order)
    assert unchanged.finish().g == right.result.cost
    assert unchanged.order == right.states("actions")
    cost = wrong.finish().g
    assert cost > right.result.cost if priority == row.order else wrong.order != unchanged.order


def test_the_mistakes_with_no_model_have_witnesses_too():
    modelled = {name for name, _ in GAME_MODELS} | {name for _, name, *_ in PATH_MODELS}
    symptoms = ["wrong-move", "bound-as-value", "compares-states", "no-repeat-check"]
    assert MISTAKES.keys() - modelled == {*symptoms, "state-survives"}
    last_is_worse, cut, tied, cycle = (MISTAKES[name].witness for name in symptoms)
    assert gt.minimax(last_is_worse, last_is_worse.initial.children[-1]).value == 5
    assert gt.minimax(last_is_worse).value == 9
    question = gt.question("alphabeta", cut)
    assert question.mark(question.key | {"C": 0}).causes == ["bound-as-value"]
    assert list(tied.successors["S"].values()) == [1, 1]
    assert gt.bfs(cycle) is None
    assert outcome_of(lambda problem: gt.bfs(problem, repeats="tree"), cycle).run.stopped
