"""What a search returned, read as a route if it plainly is one."""

from typing import Any

from gametree.paths.graph import Graph
from gametree.paths.grid import Grid
from gametree.paths.protocol import Route, State
from gametree.tracing.runs import Run
from gametree.tracing.stories import key_of


def returned_states(run: Run, problem: Any) -> list[State]:
    """Empty for anything else, such as a list of actions or (route, cost)."""
    states = run.result.states if isinstance(run.result, Route) else run.result
    if run.error or not isinstance(states, list | tuple) or not states:
        return []
    keys, start = set(map(key_of, states)), key_of(problem.initial)
    if isinstance(run.result, Route):
        return list(states)
    known = {start, *(key_of(t.answer) for t in run.game_calls if t.name == "result")}
    offered = {key_of(a) for t in run.game_calls if t.name == "actions" for a in t.answer or ()}
    if isinstance(problem, Graph):
        known |= problem.successors.keys()
    elif isinstance(problem, Grid):
        known |= offered | {problem.goal}
    elif keys <= offered:  # they may be actions that look like states
        return list(states) if key_of(states[0]) == start and is_unbroken(problem, states) else []
    return (
        list(states) if keys <= known or is_unbroken(problem, [*states]) and start in keys else []
    )


def is_unbroken(problem: Any, states: list[State] | tuple[State, ...]) -> bool:
    return all(step_costs(problem, a, b) for a, b in zip(states, states[1:], strict=False))


def step_costs(problem: Any, here: State, there: State) -> list[float]:
    """The cost of each action that leads from one state to the other."""
    try:
        actions = [a for a in problem.actions(here) if problem.result(here, a) == there]
        return [problem.action_cost(here, action, there) for action in actions]
    except Exception:  # a faulty function may hand over anything
        return []
