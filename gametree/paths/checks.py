"""Checks on a problem's rules, kept apart so that the algorithms read like their pseudocode."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from inspect import signature
from math import inf
from typing import Any, TypeVar, cast

from gametree.built_in import is_built_in, watched_with
from gametree.decimals import exact
from gametree.errors import (
    GametreeError,
    brief,
    is_number,
    require_choice,
    require_function,
    require_hashable,
    require_members,
)
from gametree.paths.protocol import Action, Heuristic, Problem, State

MEMBERS = ("initial", "actions", "result", "action_cost", "is_goal")
CONVENTIONS = {
    "goal_test": ("generated", "expanded"),
    "ties": ("fifo", "alphabetical", "deepest"),
    "repeats": ("reopen", "closed", "tree"),
}
MOST_TREE_NODES = 200_000

Search = TypeVar("Search", bound=Callable[..., object])


class CheckedProblem:
    """Passes each question on to a problem, and refuses an answer that makes no sense."""

    def __init__(self, problem: Problem, most_nodes: float) -> None:
        self.problem, self.nodes_left = problem, most_nodes
        self.initial = problem.initial
        self.is_goal = problem.is_goal

    def actions(self, state: State) -> Iterable[Action]:
        offered: Iterable[Action] | None = self.problem.actions(state)
        if offered is None:
            raise GametreeError(
                f"actions gave None for the state {brief(state)}. At a dead end, return []."
            )
        return offered

    def result(self, state: State, action: Action) -> State:
        self.nodes_left -= 1
        if self.nodes_left < 0:
            raise GametreeError(
                f"Tree search reached its limit of {MOST_TREE_NODES:,} nodes, at the state "
                f"{brief(state)}. It remembers no states, so it can go round a cycle for ever. "
                'Use repeats="closed" or repeats="reopen".'
            )
        next_state = self.problem.result(state, action)
        require_hashable(next_state)
        return next_state

    def action_cost(self, state: State, action: Action, next_state: State) -> float:
        return require_cost(self.problem.action_cost(state, action, next_state), state, next_state)


def require_cost(cost: float, state: State, next_state: State) -> float:
    if not (type(cost) is int or is_number(cost)) or not 0 <= cost < inf:
        raise GametreeError(
            f"The cost from {brief(state)} to {brief(next_state)} is {brief(cost)}. "
            "A cost must be a finite number, zero or more."
        )
    return cost


def require_estimate(estimate: Any, state: State) -> Any:
    if not is_number(estimate):
        raise GametreeError(
            f"The heuristic gives {brief(estimate)} for the state {brief(state)}. "
            "It must give a number: the estimated cost from there to a goal."
        )
    return estimate


def require_problem(problem: Problem) -> None:
    require_members(problem, "problem", MEMBERS, "Try a gt.Graph, a gt.Grid or gt.romania().")
    require_hashable(problem.initial)


def checked(problem: Problem, **conventions: str) -> Problem:
    """The problem, set to catch bad input, once the search's keywords have been checked."""
    require_problem(problem)
    for keyword, value in conventions.items():
        require_choice(keyword, value, CONVENTIONS[keyword])
    if conventions.get("repeats") == "tree":
        return CheckedProblem(problem, MOST_TREE_NODES)
    return problem if is_built_in(problem) else CheckedProblem(problem, inf)


def checked_search(search: Search) -> Search:
    """Checks a search's keywords, and hands it a problem that is set to catch bad input."""

    @wraps(search)
    def checking(problem: Problem, *arguments: object, **options: Any) -> object:
        conventions = {name: options[name] for name in CONVENTIONS if name in options}
        return search(checked(problem, **conventions), *arguments, **options)

    vars(checking)["__signature__"] = signature(search)
    return cast(Search, checking)


def unchecked(problem: Problem) -> Problem:
    return problem.problem if isinstance(problem, CheckedProblem) else problem


def heuristic_for(problem: Problem, h: Heuristic | None) -> Heuristic:
    """`h` (a function or a table), or else the problem's own heuristic, or else zero."""
    problem = unchecked(problem)
    if h is None:
        own: Heuristic = getattr(problem, "heuristic", lambda state: 0)
        if is_built_in(problem):
            return own
        h = own
    function = as_function(h)
    on_a_graph = hasattr(problem, "estimates")  # whose numbers were typed, and so may be decimals
    estimate = watched_with(
        problem, "heuristic", (lambda state: exact(function(state))) if on_a_graph else function
    )
    return lambda state: require_estimate(estimate(state), state)


def as_function(h: Any) -> Heuristic:
    if isinstance(h, Mapping):
        h = h.__getitem__ if hasattr(h, "__missing__") else h.get  # as a defaultdict has
    require_function("h", h)
    return h  # type: ignore[no-any-return]


@contextmanager
def recursion_explained() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise GametreeError(
            "This search is recursive, and its route grew longer than Python can follow "
            "(some hundreds of steps). Use gt.bfs, gt.dfs, gt.ucs or gt.astar."
        ) from None
