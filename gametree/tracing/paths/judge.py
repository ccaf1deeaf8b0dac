"""Finds the first expansion or returned route that no correct search allows.

It holds the run's touches and result against the problem, and needs no reader. Only `check` sets
a task. With none, any order will do: a beam, a weighted A* and a random walk are all searches, and
may stop short. So only what none of them could do is wrong.
"""

from collections.abc import Hashable
from contextlib import suppress
from itertools import pairwise
from math import isclose
from typing import Any

from gametree.errors import is_number
from gametree.paths.graph import Graph
from gametree.paths.grid import Grid
from gametree.paths.protocol import Route, State
from gametree.tracing.judging import Task, WrongStep, ending_badly
from gametree.tracing.paths.due_frontier import DueFrontier
from gametree.tracing.paths.events import label_of
from gametree.tracing.paths.routes import returned_states, step_costs
from gametree.tracing.paths.rules import breach_of
from gametree.tracing.runs import GameCall, Run
from gametree.tracing.stories import key_of
from gametree.tracing.value_text import number


def first_wrong_in_path(run: Run, problem: Any, task: Task | None = None) -> WrongStep | None:
    stray, goal = _first_stray_and_goal(run, problem)
    states = returned_states(run, problem)
    ending = (
        ""
        if run.error
        else _bad_route(run, problem, states) or _goal_not_returned(run, problem, states, goal)
    )
    found = [stray]
    if task and isinstance(problem, Graph):
        out_of_turn, remark = _breach_of_task(task, run, problem, states)
        found.append(out_of_turn)
        ending = ending or remark
    found.append(WrongStep(ending, run.last_line) if ending else ending_badly(run))
    return min(filter(None, found), key=lambda wrong: wrong.at, default=None)


def _first_stray_and_goal(run: Run, problem: Any) -> tuple[WrongStep | None, GameCall | None]:
    """The first expansion of a state never reached, and the first goal found from the start."""
    from_start, from_goal, goal = {key_of(problem.initial)}, set[Hashable](), None
    if _reads_the_whole_map(run, problem):
        return None, None
    for touch in run.game_calls:
        state = key_of(touch.state)
        if touch.name == "is_goal" and touch.answer and state in from_start:
            goal = goal or touch
        if touch.name not in ("actions", "result"):
            continue
        if state in from_start or state in from_goal or _is_goal(problem, touch.state):
            (from_start if state in from_start else from_goal).update(_onward(problem, touch))
        elif touch.name == "actions":
            text = (
                f"It expands {label_of(touch.state)}, which it has never reached. A search "
                "expands only the start, and states that an earlier expansion led to."
            )
            return WrongStep(text, touch.at), goal
    return None, goal


def _reads_the_whole_map(run: Run, problem: Any) -> bool:
    """Whether it reads the whole map before it searches, as Bellman-Ford does."""
    if not isinstance(problem, Graph) or len(problem.successors) < 3:
        return False
    first = run.states("actions")[: len(problem.successors)]
    return set(map(key_of, first)) == problem.successors.keys() and not run.error


def _onward(problem: Any, touch: GameCall) -> list[Hashable]:
    if touch.name == "result":
        return [key_of(touch.answer)]
    if isinstance(problem, Graph | Grid):  # an action may be the next state, with no need to ask
        with suppress(Exception):
            return [problem.result(touch.state, action) for action in touch.answer]
    return []


def _is_goal(problem: Any, state: State) -> bool:
    try:
        return bool(problem.is_goal(state))
    except Exception:  # a faulty function may hand over anything
        return False


def _bad_route(run: Run, problem: Any, states: list[State]) -> str:
    if not states:
        return ""
    first, start = label_of(states[0]), label_of(problem.initial)
    if key_of(states[0]) != key_of(problem.initial):
        if key_of(states[-1]) == key_of(problem.initial):
            return f"Its route runs backwards, from {first} to {start}. It should begin at {start}."
        return f"Its route begins at {first}. It should begin at the start, {start}."
    steps = [step_costs(problem, here, there) for here, there in pairwise(states)]
    for (here, there), costs in zip(pairwise(states), steps, strict=True):
        if not costs:
            return f"Its route goes from {label_of(here)} to {label_of(there)}, but no action does."
    if isinstance(run.result, Route) and all(is_number(c) for costs in steps for c in costs):
        stated, least, most = run.result.cost, sum(map(min, steps)), sum(map(max, steps))
        if not (is_number(stated) and isclose(stated, min(max(stated, least), most))):
            said, due = number(stated), number(least)
            return f"Its Route gives the cost as {said}, but its steps add up to {due}."
    return ""


def _goal_not_returned(run: Run, problem: Any, states: list[State], goal: GameCall | None) -> str:
    """Stopping short is allowed only to a search that has found no goal."""
    if goal is None:
        return ""
    found = f"it found that {label_of(goal.state)} is a goal. A route to a goal was due."
    if run.result is None:
        return f"It returns None, although {found}"
    if states and not any(_is_goal(problem, state) for state in states):
        return f"Its route ends at {label_of(states[-1])}, although {found}"
    return ""


def _breach_of_task(
    task: Task, run: Run, graph: Graph, states: list[State]
) -> tuple[WrongStep | None, str]:
    """The first expansion that the task's algorithm rules out, and a remark on the ending."""
    expansions = [
        t for t in run.game_calls if t.name == "actions" and key_of(t.state) in graph.successors
    ]
    firsts: dict[State, int] = {}
    for touch in expansions:
        if not graph.is_goal(touch.state):
            firsts.setdefault(touch.state, touch.at)
    due, found = DueFrontier(graph, task), []
    for touch in expansions:
        if objection := due.expand(touch.state):
            found.append(WrongStep(objection, touch.at))
            break
    breach = breach_of(graph, list(firsts), task.algorithm, task.rules)
    if breach and breach.state in firsts:
        found.append(WrongStep(breach.sentence, firsts[breach.state]))
    remark = "" if run.error or task.wasteful else due.unfinished(states, run.result is None)
    return min(found, key=lambda wrong: wrong.at, default=None), remark
