"""A drill's questions and marking, with no widget, so that it also runs under Pyodide.

The browser holds the answer, and sends it with each request. Python marks it.
"""

from random import randrange
from typing import Any

from gametree.algorithms import ALGORITHMS, GRAPH_KINDS, TREE_KINDS
from gametree.errors import GametreeError, brief, require_choice
from gametree.games.tree import Tree
from gametree.paths.graph import Graph
from gametree.tutor.by_hand.base import Question
from gametree.tutor.by_hand.questions import LEVELS, RULES, question
from gametree.views import stepper_data
from gametree.views.stepper_data import packed_json
from gametree.views.templating import front_end

STEPPER = stepper_data.SCRIPT.rpartition("export default")[0]  # a module has only one default
SCRIPT = STEPPER + front_end(
    "late_start.js", "drill_tree.js", "drill_graph.js", "drill_form.js", "drill.js"
)
STYLE = stepper_data.STYLE + front_end("drill.css")


class DrillSession:
    """`view` is what drill.js shows, and `answer` replies to what it sends."""

    def __init__(self, first: Question[Any], level: int, seed: int | str | None) -> None:
        """`seed` is None for a student's own tree or graph."""
        self.view = self._pose(first, level, seed)

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        """The reply to one press of a button."""
        try:
            return self._obey(request["do"], request.get("value"))
        except GametreeError as error:  # raised here, it would reach only JupyterLab's log
            return {"text": str(error)}

    def _obey(self, order: str, value: Any) -> dict[str, Any]:
        if order in ("check", "hint"):
            return self._feedback(value, hint=order == "hint")
        if order == "solution":
            return self._solution()
        level = value if order == "level" else self.level
        seed = self.seed if order == "level" and self.seed is not None else self._fresh_seed()
        # A rule with no fixed choices names a node or state of the old subject.
        rules = {rule: choice for rule, choice in self.question.rules.items() if RULES[rule]}
        posed = question(self.question.kind, seed, level=level, **rules)
        self.view = self._pose(posed, level, seed)
        return {"text": f"Here is question {seed}, at level {level}."}

    def _solution(self) -> dict[str, Any]:
        if run := self.question.trace:
            return {"text": "The worked solution is below.", "packed": packed_json([run])}
        return {"text": "\n".join(self.question.worked.sentences)}

    def _feedback(self, entries: dict[str, Any], hint: bool) -> dict[str, Any]:
        marking = self.question.judge(self.sheet.answer(entries))
        if marking.unread:
            text = f"{marking.unread[0]} {self.sheet.form}"
            return {"text": text if hint else f"{text}\nWithout it: {marking}"}
        if not marking.slips:
            text = "There is nothing to put right. Press Check." if hint else str(marking)
            return {"text": text, "mood": "right"}
        first = marking.slips[0]
        text, mood = (f"Hint: {first.hint}", "hint") if hint else (str(marking), "wrong")
        return {"text": text, "mood": mood, "place": self.sheet.place(first)}

    def _fresh_seed(self) -> int:
        seed = randrange(2, 100_000)
        return seed + (seed == self.seed)

    def _pose(self, posed: Question[Any], level: int, seed: int | str | None) -> dict[str, Any]:
        self.sheet = posed.sheet()
        self.question, self.level, self.seed = posed, level, seed
        own = f"Your own {type(posed.subject).__name__.lower()}"
        title = own if seed is None else f"Question {seed!r}"
        return self.sheet.view | {"title": title, "task": posed.task, "level": level}


def opening(
    kind_or_subject: str | Tree | Graph | Question[Any],
    kind: str | None = None,
    *,
    level: int = 1,
    seed: int | str | None = None,
    **rules: Any,
) -> tuple[Question[Any], int, int | str | None]:
    """The first question, level and seed that the arguments of `practice` ask for."""
    require_choice("level", level, LEVELS)
    if isinstance(kind_or_subject, str):
        if kind is not None:
            raise GametreeError(
                f"{brief(kind)} is one argument too many. Give just the kind, as in "
                'practice("astar", level=2, seed=7), or a tree or graph and then the kind.'
            )
        seed = 1 if seed is None else seed
        posed = question(kind_or_subject, seed, level=level, **rules)
        return posed, level, seed if isinstance(seed, int | str) else None
    if seed is not None:
        raise GametreeError("seed= picks a question, but you gave your own. Leave seed= out.")
    if not isinstance(kind_or_subject, Question):
        return question(_kind_for(kind_or_subject, kind), kind_or_subject, **rules), level, None
    if kind is not None or rules:
        raise GametreeError("A question has its kind and rules already. Give them to gt.question.")
    return kind_or_subject, level, None


def _kind_for(subject: object, kind: str | None) -> str:
    """Of the searches that suit the subject, the one that makes most use of it is the default."""
    if isinstance(subject, Tree):
        what = "a tree with chance nodes" if subject.has_chance else "a tree with no chance nodes"
        suited = [name for name in TREE_KINDS if ALGORITHMS[name].chance == subject.has_chance]
        suited.sort(key=lambda name: not ALGORITHMS[name].prunes)
    elif isinstance(subject, Graph):
        what = "a graph" if subject.estimates else "a graph with no heuristic"
        suited = [n for n in GRAPH_KINDS if subject.estimates or not ALGORITHMS[n].informed]
        suited.sort(key=lambda n: (not ALGORITHMS[n].informed, not ALGORITHMS[n].finds_cheapest))
    else:
        raise GametreeError(
            f'{brief(subject)} cannot be practised. Give a kind in quotes, such as "alphabeta", '
            "or a Tree or Graph, such as gt.read_tree and gt.read_graph make."
        )
    if kind in (*TREE_KINDS, *GRAPH_KINDS) and kind not in suited:
        choices = ", ".join(map(repr, suited))
        raise GametreeError(f"{kind!r} does not suit {what}. Choose from {choices}.")
    return suited[0] if kind is None else kind
