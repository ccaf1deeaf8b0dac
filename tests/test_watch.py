"""`watch` steps any function as it is written, and makes no claim about it."""

import heapq
from functools import cache
from math import inf
from queue import PriorityQueue

import pytest

import gametree as gt
from gametree.tracing import watching

ROADS = {"S": {"A": 1, "B": 4}, "A": {"B": 1}, "B": {"G": 2}, "G": {}}
settled = []


def flat(depth, index, is_max, values, alpha=-inf, beta=inf):
    if depth == 2:
        return values[index]
    best = -inf if is_max else inf
    for child in range(2):
        value = flat(depth + 1, 2 * index + child, not is_max, values, alpha, beta)
        best = max(best, value) if is_max else min(best, value)
        alpha, beta = (max(alpha, best), beta) if is_max else (alpha, min(beta, best))
        if alpha >= beta:
            break
    return best


def blanks(board):
    return [(r, c) for r in range(3) for c in range(3) if board[r][c] == " "]


def fill(board, mark, onward):
    ways = 0
    for r, c in blanks(board):
        board[r][c] = mark
        ways += onward(board)
        board[r][c] = " "
    return ways or 1


def crosses(board):
    return fill(board, "X", noughts)


def noughts(board):
    return fill(board, "O", crosses)


def read_back(parents, state):
    return [state] if state not in parents else [*read_back(parents, parents[state]), state]


def cheapest(start, goal):
    heap, parents, costs = [(0, start)], {}, {start: 0}
    while heap:
        cost, state = heapq.heappop(heap)
        settled.append(state)
        if state == goal:
            return read_back(parents, state)
        for onward, step in ROADS[state].items():
            if cost + step < costs.get(onward, inf):
                costs[onward], parents[onward] = cost + step, state
                heapq.heappush(heap, (cost + step, onward))
    return None


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def test_recursion_is_a_tree_of_calls_with_what_each_was_given_and_returned(tmp_path):
    stepper = gt.watch(flat, 0, 0, True, [3, 5, 2, 9])
    run = stepper.traces[0]
    assert stepper.result == 3 and run.first_wrong is None
    assert [place.parent for place in run.story.nodes] == [None, 0, 1, 1, 0, 4]
    assert "flat(depth=1, index=1, is_max=False, alpha=3, beta=inf) returns 2." in str(run)
    assert run.source[run.frames[run.steps[3].line].row].strip() == "return values[index]"
    stepper.save(tmp_path / "page.html")
    assert "returns 2." in (tmp_path / "page.html").read_text("utf-8")


def test_a_board_that_is_changed_and_put_back_is_shown_as_it_was_at_each_call():
    board = [list("XOX"), list("OXO"), list("O  ")]
    places = gt.watch(crosses, board).traces[0].story.nodes
    shown = [(p.label.split()[0], p.cells[-2:]) for p in places if not p.label.startswith("fill")]
    assert shown[:3] == [("crosses", ("", "")), ("noughts", ("X", "")), ("crosses", ("X", "O"))]
    assert not any("blanks" in place.label for place in places)


def test_a_loop_is_stepped_by_line_with_the_globals_that_it_changes():
    settled.clear()
    stepper = gt.watch(cheapest, "S", goal="G")
    run = stepper.traces[0]
    assert stepper.result == ["S", "A", "B", "G"] and not run.story.nodes
    assert "heap is now [(1, 'A'), (4, 'B')]." in str(run)
    assert "settled is now ['S', 'A']." in str(run)
    assert "ROADS" not in {name for line in run.frames for name, *_ in line.variables}


def test_methods_wrappers_and_keywords_of_any_name():
    class Agenda:
        def run(self, function):
            waiting = PriorityQueue()
            waiting.put((2, function))
            return waiting.get()

    stepper = gt.watch(Agenda().run, function="f")
    assert stepper.result == (2, "f") and "0x" not in stepper.packed
    lines = stepper.traces[0].frames
    assert ("(2, 'f')",) in [rows for line in lines for _, _, rows, _ in line.variables]
    assert gt.watch(cache(fibonacci), 3).result == 2
    assert gt.watch(len, [1, 2]).result == 2


def test_code_that_prints_and_raises(capsys):
    def careless(n):
        print("at", n)
        return careless(n - 1) + 1 if n else 1 / n

    run = gt.watch(careless, 2).traces[0]
    assert "ZeroDivisionError" in run.steps[-1].sentence and "returns" not in str(run)
    assert capsys.readouterr().out == "at 2\nat 1\nat 0\n"


def test_a_long_run_shows_its_beginning_and_still_gives_its_result():
    stepper = gt.watch(fibonacci, 20)
    assert stepper.result == 6765 and len(stepper.traces[0].story.nodes) == 300
    assert "only its beginning. It returns 6765." in stepper.traces[0].steps[-1].sentence


def test_an_endless_run_is_stopped(monkeypatch):
    def endless(n):
        while True:
            n += 1

    def bottomless(n):
        return bottomless(n + 1)

    monkeypatch.setattr(watching, "LIMITS", watching.LIMITS._replace(seconds=1, kept=3_000))
    for function, ending in (endless, "it was stopped"), (bottomless, "RecursionError"):
        stepper = gt.watch(function, 0)
        assert stepper.result is None and ending in stepper.traces[0].steps[-1].sentence


def test_text_stays_text(tmp_path):
    def echo(text, n):
        return echo(text + "<b>", n - 1) if n else "</script>"

    gt.watch(echo, "", 1).save(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "'<b>'" not in page and "'</script>'" not in page and "\\u003c/script>" in page


def test_step_offers_watch_and_an_adapter_for_another_shape():
    with pytest.raises(gt.GametreeError, match=r"(?s)gt.watch\(flat, depth, .*def adapter\(game"):
        gt.step(flat, gt.Tree([1, 2]))
    with pytest.raises(gt.GametreeError, match="must be a function"):
        gt.watch(3)
