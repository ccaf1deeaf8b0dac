"""Who goes on from a heat."""

from itertools import combinations

import gametree as gt
from gametree.teaching.grading.heats import play_rounds
from gametree.tournaments import Played
from gametree.views.cross_table import Tournament


def first_heat(wins, size=4, seed="0"):
    """Return a heat of the players a, b, c and so on. In `wins`, "ab" means that a beat b."""
    letters = "abcdefgh"[:size]
    winners = {frozenset(pair): pair[0] for pair in wins.split()}
    games = [
        Played(1, *pair, (), (), winners.get(frozenset(pair)), "")
        for pair in combinations(letters, 2)
    ]
    table = Tournament(gt.TicTacToe(), letters, games)
    return next(play_rounds(map(str, range(2 * size)), lambda *_: table, size, seed))[0]


def test_a_tie_that_decides_nothing_is_not_broken():
    assert first_heat("ab ac ad").notes == ["Going on: a."]
    assert first_heat("ac ad bc bd", size=8).notes == ["Going on: a and b."]


def test_the_games_between_the_tied_players_come_first():
    for seed in "012345":
        heat = first_heat("ba ac ad bc db", seed=seed)
        assert (heat.going_on, heat.tied) == (["b"], ["a", "b"])
        assert "a scored 0 and b scored 1. b went on." in heat.tie_break


def test_lots_follow_the_seed_and_favour_nobody():
    heats = [first_heat("ab bc ca ad bd cd", seed=str(seed)) for seed in range(20)]
    assert {name for heat in heats for name in heat.going_on} == {"a", "b", "c"}
    assert all("a, b and c equal, so lots were drawn" in heat.tie_break for heat in heats)
    assert first_heat("ab bc ca ad bd cd", seed="3").going_on == heats[3].going_on


def test_a_tie_for_the_last_place_leaves_the_winner_out():
    heat = first_heat("hg hf he ha cb bd be cd ec cf bf", size=8)
    assert heat.going_on == ["h", "c"] and heat.tied == ["b", "c"]
