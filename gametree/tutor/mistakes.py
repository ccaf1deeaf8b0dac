"""The one table of the mistakes that students really make.

A row has the misunderstanding behind the mistake, its models, and the algorithms that it applies
to. One with no model is known by its symptom instead.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import ge
from typing import Literal

from gametree.algorithms import Row
from gametree.games.protocol import MAX, MIN
from gametree.tracing.paths.steered_search import (
    GoalOnGeneration,
    KeepsFirstRoute,
    NeverReopens,
    SteeredSearch,
)
from gametree.tutor.faulty_games import Model


@dataclass(frozen=True)
class Mistake:
    explanation: str
    # The rules of a task, without which this is no mistake.
    needs: Mapping[str, object] = field(default_factory=dict, kw_only=True)

    def is_wrong_under(self, rules: Mapping[str, object]) -> bool:
        return all(rules.get(rule) == value for rule, value in self.needs.items())

    def __str__(self) -> str:
        return self.explanation


@dataclass(frozen=True)
class GameMistake(Mistake):
    models: tuple[Model, ...] = ()  # one for each form that it takes
    spoils: Literal["value", "move", "work"] = "value"
    about_pruning: bool = False  # if so, it applies only to an algorithm that prunes
    on_paper: bool = False  # whether an answer worked by hand is compared with its models


@dataclass(frozen=True)
class PathMistake(Mistake):
    # For each order of search that it applies to, the priorities that its model may go by.
    priorities: Mapping[str, tuple[str, ...]]
    model: type[SteeredSearch] = SteeredSearch


MISTAKES: dict[str, Mistake] = {
    "tie-replaces-move": GameMistake(
        "A later move replaces the best one when their numbers are equal. But after a cut, a "
        "number is only a bound: the later move may be worth less. Only a strictly better one "
        "should replace it.",
        models=(Model(improves=ge),),
        spoils="move",
    ),
    "shared-bounds": GameMistake(
        "One α and one β are shared by the whole search. They belong to the current path: each "
        "node gets its own copy from its parent, and changes to it never travel back up.",
        models=(Model(window="shared"),),
        about_pruning=True,
        on_paper=True,
    ),
    "root-keeps-no-bound": GameMistake(
        "Each move at the root starts with a fresh window. What the root has already secured "
        "must go down into its later moves, just as at any other node.",
        models=(Model(window="fresh below root"),),
        spoils="work",
        about_pruning=True,
        on_paper=True,
    ),
    "parent-bound-only": GameMistake(
        "A node is compared only with its parent, so deep cuts are missed. Both α and β pass "
        "down through every level, and a bound from far above can still cut.",
        models=(Model(window="parent's best"),),
        spoils="work",
        about_pruning=True,
        on_paper=True,
    ),
    "never-prunes": GameMistake(
        "Every leaf is read, as in plain minimax. Each value that backs up should narrow the "
        "window, and once α ≥ β at a node, its remaining moves are skipped.",
        models=(Model(cutters=()),),
        spoils="work",
        about_pruning=True,
        on_paper=True,
    ),
    "prunes-one-side": GameMistake(
        "Cuts are made at only one player's nodes. The rule is symmetric: a MAX node cuts when "
        "it reaches β, and a MIN node cuts when it falls to α.",
        models=(Model(cutters=(MAX,)), Model(cutters=(MIN,))),
        spoils="work",
        about_pruning=True,
        on_paper=True,
    ),
    "same-side": GameMistake(
        "The players' aims are mixed up. Every value is from MAX's side, so MAX takes the "
        "largest child and MIN takes the smallest.",
        models=(Model(maximisers=(MAX, MIN)), Model(maximisers=(MIN,)), Model(maximisers=())),
        on_paper=True,
    ),
    "unsigned-negamax": GameMistake(
        "A leaf counts with the wrong sign when MIN is to move there. Utility is always from MAX's "
        "side. Negamax scores for the player to move, so it alone must change that sign.",
        models=(Model(negated_leaves=(MIN,)),),
    ),
    "unswapped-window": GameMistake(
        "The two ends of the window reach the next call in the wrong order. In negamax, your lower "
        "bound is the opponent's upper bound, so the ends must change places as well as sign.",
        models=(Model(window="swapped"),),
        about_pruning=True,
    ),
    "starts-at-zero": GameMistake(
        "The best value so far starts at 0, which acts like an extra move worth 0. It must start "
        "out worse than any real move could be.",
        models=(
            Model(start_at_zero=(MAX, MIN)),
            Model(start_at_zero=(MAX,)),
            Model(start_at_zero=(MIN,)),
        ),
        on_paper=True,
    ),
    "wrong-move": GameMistake(
        "The value is right, but the move is the last one tried, or comes from deeper in the "
        "tree. Keep this node's own move, and only at the moment that its value becomes the best.",
        models=(
            Model(move="last"),
            Model(move="leaf's"),
            Model(move="latest"),
            Model(move="MAX's latest"),
        ),
        spoils="move",
    ),
    "depth-off-by-one": GameMistake(
        "The search stops at the wrong level. Depth counts plies: every move by either player "
        "uses one, and a position is estimated when none is left.",
        models=(
            Model(plies=lambda depth: depth + 1),
            Model(plies=lambda depth: depth - 1),
            Model(plies=lambda depth: 2 * depth),
            Model(plies=lambda depth: 2 * depth + 1),
            Model(plies=lambda depth: 2 * depth - 1),
        ),
        needs={"depth_limited": True},
    ),
    "assumes-alternation": GameMistake(
        "The player is flipped at every ply. Some games give an extra turn, so ask the game who "
        "is to move.",
        models=(Model(alternates=True),),
    ),
    "bound-as-value": GameMistake(
        "A node is given its true value, but that needs a leaf that was never read. After a cut, "
        "the search knows only a bound, from the moves that it did try.",
        about_pruning=True,
    ),
    "goal-on-generation": PathMistake(
        "The search stops as soon as it generates the goal. A cheaper route may still be on the "
        "frontier, so test a state only when it is taken off.",
        priorities={"g": ("g",), "f": ("f",)},
        model=GoalOnGeneration,
    ),
    "keeps-first-route": PathMistake(
        "The first route found to a state is kept for good. When a cheaper one turns up while "
        "the state is still on the frontier, it must replace the first.",
        priorities={"g": ("g",), "f": ("f",)},
        model=KeepsFirstRoute,
    ),
    "never-reopens": PathMistake(
        "An expanded state is never looked at again. With an inconsistent heuristic, a cheaper "
        "route to it can turn up later, and then it must go back on the frontier.",
        priorities={"f": ("f",)},
        model=NeverReopens,
        needs={"repeats": "reopen"},
    ),
    "ignores-cost": PathMistake(
        "The frontier's order leaves out g, the cost of the whole route from the start. Neither "
        "h, nor the last edge, nor the number of steps can stand in for it.",
        priorities={"g": ("h", "edge", "oldest"), "f": ("h", "edge", "edge + h")},
    ),
    "ignores-heuristic": PathMistake(
        "The frontier's order makes no use of each state's own h. Ask the heuristic about the "
        "state that is being added, not about its parent.",
        priorities={"h": ("g", "parent's h"), "f": ("g", "g + parent's h")},
    ),
    "compares-states": PathMistake(
        "When two priorities are equal, Python goes on to compare the states or nodes beside "
        "them, and those need have no order. Break the tie with something that has, such as a "
        "counter.",
        priorities={"g": (), "h": (), "f": ()},
    ),
    "no-repeat-check": PathMistake(
        "The search does not remember where it has been, so it can go round a cycle for ever. "
        "Keep track of the states already met.",
        priorities={"oldest": (), "newest": (), "g": (), "h": (), "f": ()},
    ),
    "stack-for-queue": PathMistake(
        "Breadth-first and depth-first have changed places. BFS takes the node that has waited "
        "longest (a queue), and DFS takes the newest (a stack).",
        priorities={"oldest": ("newest",), "newest": ("oldest",)},
    ),
    "state-survives": Mistake(
        "Something that belongs to one search is kept for the next. A default argument, a global "
        "or a class attribute is made only once, so each search must start with its own."
    ),
}


def game_mistakes(pruning: bool) -> dict[str, GameMistake]:
    """Return the mistakes that apply to a game search that prunes, or to one that does not."""
    return {
        name: mistake
        for name, mistake in MISTAKES.items()
        if isinstance(mistake, GameMistake) and (pruning or not mistake.about_pruning)
    }


def path_models(row: Row) -> Iterator[tuple[str, type[SteeredSearch], str]]:
    """Yield each mistake's name and model, with each priority that it may go by in this search."""
    for name, mistake in MISTAKES.items():
        if isinstance(mistake, PathMistake):
            for priority in mistake.priorities.get(row.order, ()):
                yield name, mistake.model, priority


def explained(name: str) -> str:
    return f"This is a known mistake ({name}). {MISTAKES[name].explanation}"


def likely_causes(names: Sequence[str], one_slip: bool) -> list[str]:
    """Return lines of feedback on these mistakes. One hand trace cannot prove any of them."""
    if not names:
        return []
    opening = "This may be only a slip. If you meant it, a" if one_slip else "A"
    if len(names) == 1:
        return [f"{opening} likely cause is a known mistake ({names[0]}). {MISTAKES[names[0]]}"]
    causes = [f"{name}: {MISTAKES[name]}" for name in names]
    return [f"{opening} likely cause is one of these known mistakes.", *causes]
