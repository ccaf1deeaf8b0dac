import json
import random
import re
import sys
import time
from base64 import b64decode
from functools import partial
from zlib import decompress

import pytest

import gametree as gt
from gametree import tournaments
from gametree.tournaments import Played, score_of


def first(game, state):
    return 0, game.actions(state)[0]


def anyhow(game, state):
    return 0, random.choice(game.actions(state))


def spin(*_):
    while True: pass  # noqa: E701  # fmt: skip


def stubborn(game, state):
    while True:
        try:
            while True:
                print("thinking")
        except BaseException:
            pass


def sleepy(game, state):
    while True:
        time.sleep(0.01)


def hides_its_overrun(game, state):
    try:
        return gt.alphabeta(game, state)
    except BaseException:
        return first(game, state)


def retries_for_ever(game, state):
    while True:
        try:
            gt.alphabeta(game, state)
        except BaseException:
            continue


def replaces_evaluate(game, state):
    game.evaluate = spin
    return gt.best_move(game, state, depth=1)


def spins_after_an_error(game, state):
    try:
        gt.alphabeta(game, state, depth=1, evaluate=lambda state: None)
    except gt.GametreeError:
        spin()


def recurses(game, state):
    return recurses(game, state)


LATE = "was still thinking"
FAULTS = [
    (lambda game, state: 1 / 0, "raised ZeroDivisionError"),
    (lambda game, state: sys.exit(), "raised SystemExit"),
    (recurses, "raised RecursionError"),
    (lambda game, state: None, "returned None"),
    (lambda game, state: (0, 8), "chose 8"),
    (lambda game, state: (0, True), "chose True"),
    (gt.alphabeta, "went over its budget of 50 nodes"),
    (hides_its_overrun, "went over its budget"),
    (retries_for_ever, "went over its budget"),
    *((player, LATE) for player in (spin, stubborn, sleepy, replaces_evaluate)),
    (spins_after_an_error, LATE),
    (partial(gt.alphabeta, depth=1, evaluate=spin), LATE),
    (lambda game, state: (gt.alphabeta(game, state, depth=1), spin()), LATE),
    (lambda game, state: (gt.best_move(game, state, depth=1), spin()), LATE),
    (lambda game, state: (gt.mcts(gt.TicTacToe(), iterations=2), spin()), LATE),
]


@pytest.mark.parametrize(("player", "reason"), FAULTS)
def test_a_faulty_player_loses_with_the_reason(player, reason, monkeypatch, capsys):
    monkeypatch.setattr(tournaments, "SECONDS", 0.05 if reason == LATE else 10)
    tracer = sys.gettrace()
    result = gt.tournament({"bad": player, "good": first}, gt.ConnectFour(), games=2, nodes=50)
    assert [game.winner for game in result.games] == ["good", "good"]
    assert all(game.reason.startswith(f"bad {reason}") for game in result.games), result
    assert reason in repr(result) and sys.gettrace() is tracer
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("player", [gt.alphabeta, gt.mcts, partial(gt.best_move, seconds=None)])
def test_our_own_searches_are_timed_too(player, monkeypatch):
    monkeypatch.setattr(tournaments, "SECONDS", 0.002)
    result = gt.tournament({"slow": player, "quick": first}, gt.ConnectFour(), games=2)
    assert any(f"slow {LATE}" in game.reason for game in result.games)


def test_the_budget_is_for_each_move_and_may_be_used_up():
    players = {"looks": partial(gt.minimax, depth=1), "first": first}
    for nodes, overrun in (7, False), (6, True):
        games = gt.tournament(players, gt.ConnectFour(), games=2, nodes=nodes).games
        assert [bool(game.reason) for game in games] == [overrun, overrun]


def test_each_opening_is_played_both_ways_and_the_better_player_ranks_first():
    result = gt.tournament({"first": first, "perfect": gt.alphabeta}, gt.TicTacToe(), games=7)
    assert result.ranking == ["perfect", "first"] and len(result.games) == 7
    assert len({game.opening for game in result.games}) == 4
    for there, back in zip(result.games[:6:2], result.games[1::2], strict=True):
        assert (there.max, there.min, there.opening) == (back.min, back.max, back.opening)


def test_equal_points_share_a_place():
    players = {"a": gt.alphabeta, "bad": lambda game, state: None, "b": gt.alphabeta}
    result = gt.tournament(players, gt.TicTacToe(), games=2)
    assert [result.place(name) for name in players] == [1, 3, 1]
    for shown in repr(result), result._repr_html_():
        assert all(text in shown for text in ("1. a", "1. b", "3. bad", "share place 1"))


class Pig:
    """Roll to add 1 to 3, or pass. A 3 earns another turn, and the first to 9 wins."""

    initial = (0, 0, gt.MAX, False)

    def to_move(self, state):
        return gt.CHANCE if state[3] else state[2]

    def actions(self, state):
        return [1, 2, 3, 99] if state[3] else ["roll", "pass"]

    def probability(self, state, action):
        return 0 if action == 99 else 1 / 3

    def result(self, state, action):
        a, b, side, _ = state
        if action == "roll":
            return a, b, side, True
        gain, other = 0 if action == "pass" else action, {gt.MAX: gt.MIN, gt.MIN: gt.MAX}[side]
        scores = (a + gain, b) if side == gt.MAX else (a, b + gain)
        return *scores, side if action == 3 else other, False

    def is_terminal(self, state):
        return max(state[:2]) >= 9

    def utility(self, state):
        return state[0] - state[1]


def passes(game, state):
    return 0, "pass"


@pytest.mark.parametrize("game", [Pig(), gt.Kalah(), gt.Tree([[1, -1], [0, 2]])], ids=type)
def test_a_seed_repeats_its_games_and_leaves_random_alone(game):
    before, players = random.getstate(), {"a": anyhow, "b": first, "c": anyhow}
    one, same, other = (gt.tournament(players, game, seed=seed) for seed in (1, 1, 2))
    assert one.games == same.games != other.games and random.getstate() == before
    assert not any(played.reason or 99 in played.moves for played in one.games)
    assert "data-deflated" in one.replay("a", "b")._repr_html_()


def test_chance_and_extra_turns_go_to_the_right_player(monkeypatch):
    assert gt.tournament({"a": first, "b": passes}, Pig(), games=4).score("a").points == 4
    monkeypatch.setattr(tournaments, "MOST_PLIES", 50)
    [endless] = gt.tournament({"a": passes, "b": passes}, Pig(), games=1).games
    assert endless.winner is None and "had not ended" in endless.reason


def test_the_interval_is_wilsons_and_counts_an_opening_once():
    def games(openings, wins):
        return [Played(1, "a", "b", (o,), (), "ab"[i >= wins], "") for i, o in enumerate(openings)]

    assert score_of("a", games(range(10), 8))[2:] == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert score_of("a", games([0] * 100, 100))[2:] == pytest.approx((0.2065, 1), abs=1e-4)


def test_a_replay_has_a_step_for_each_move_of_each_game():
    result = gt.tournament({"a": anyhow, "b": first}, gt.TicTacToe(), games=2)
    deflated = re.search('data-deflated="(.*?)"', result.replay("a", "b")._repr_html_())[1]
    for game, played in zip(json.loads(decompress(b64decode(deflated))), result.games, strict=True):
        assert game["title"].startswith(f"Game {played.number}, {played.max} (X)")
        cells = [int(re.search(r"cell (\d)", step["sentence"])[1]) for step in game["steps"][1:]]
        assert tuple(cells) == played.moves and played.outcome in game["steps"][-1]["sentence"]


def test_names_stay_text(tmp_path):
    name = "<i>x</i></script>"
    result = gt.tournament({name: lambda g, s: name, "b": first}, gt.TicTacToe(), games=2)
    result.replay(1).save(tmp_path / "game.html")
    for html in result._repr_html_(), (tmp_path / "game.html").read_text(encoding="utf-8"):
        assert "<i>" not in html and "&lt;i&gt;x" in html


@pytest.mark.parametrize(
    "bad",
    [{"players": [first, first]}, {"players": {"a": first}}, {"players": {"a": 1, "b": first}}]
    + [{"game": gt.TicTacToe}, {"games": 0}, {"nodes": -1}, {"seed": None}],
)
def test_bad_arguments_are_refused(bad):
    with pytest.raises(gt.GametreeError):
        gt.tournament(**{"players": {"a": first, "b": first}, "game": gt.TicTacToe()} | bad)
