"""Judges a student's game search, and recognises its mistake by what it does."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from math import inf
from typing import Any

from gametree.errors import is_number
from gametree.games.protocol import CHANCE, MAX, MIN
from gametree.games.tree import Tree, TreeNode, leaves, preorder
from gametree.tracing.games.values import decision
from gametree.tracing.value_text import number, preview
from gametree.tracing.wording import listed
from gametree.tutor.by_code.examiner import Examiner, Fault, Trial, kind_of
from gametree.tutor.by_code.game_cases import Estimated, game_cases, trimmed
from gametree.tutor.by_code.odd_trees import odd_trees
from gametree.tutor.by_code.outcomes import Outcome, oddity_of, outcome_of, start_of
from gametree.tutor.by_code.variations import variation_of
from gametree.tutor.by_code.varied_trees import OpaqueGame, VariedTree, varied, varied_trees
from gametree.tutor.faulty_games import ModelSearch
from gametree.tutor.mistakes import game_mistakes

Likeness = Callable[[ModelSearch, Trial], bool]
# Its leaves are all positive, at MAX's turn, and unlike any depth or colour.
PROBE = [[23, 25], [22, 29], [27, 26]]


class GameExaminer(Examiner):
    def cases(self) -> Iterable[Any]:
        chance, limited = self.row.chance, bool(self.rules.get("depth_limited"))
        plain = list(game_cases(chance, bool(self.rules.get("extra_turns")), limited))
        return [*plain, *odd_trees(plain, chance, limited), *varied_trees(plain[1::6], limited)]

    def arguments(self, subject: Any) -> tuple[int, ...]:
        return (subject.depth,) if self.rules.get("depth_limited") else ()

    def size(self, subject: Tree) -> tuple[int, ...]:
        """Anything odd about a tree counts against it as an example."""
        tree = _tree(subject)
        inner = [node for node in preorder(tree.initial) if node.children]
        odd = not inner or _depth(tree) == 0 or tree.initial.player == MIN
        chain = any(len(node.children) == 1 for node in inner)
        return variation_of(subject).is_large, odd, chain, len(leaves(tree))

    def smaller(self, subject: Tree) -> Iterable[Any]:
        if isinstance(subject, VariedTree | OpaqueGame):
            yield from (varied(subject.plain, milder) for milder in subject.variation.milder())
            yield from (varied(tree, subject.variation) for tree in self.smaller(subject.plain))
        elif len(leaves(subject)) > 4 and not oddity_of(subject):  # trimming would undo an oddity
            yield from trimmed(subject)

    def expected(self, subject: Tree) -> str:
        value, moves = self.once(_solution, subject)
        return f"value {number(value)}" + (
            f", move {listed(map(preview, moves), 'or')}" if moves else ""
        )

    def judge(self, subject: Tree, outcome: Outcome) -> Fault | None:
        result, (value, moves) = outcome.run.result, self.once(_solution, subject)
        if decision(result)[0] is None:
            text = (
                f"It returns {preview(result)}. It must return a pair, (value, move), value first."
            )
            return Fault("shape", text, self.expected(subject), preview(result))
        actual = f"value {number(result[0])}, move {preview(result[1])}"
        if not _equal(result[0], value):
            return Fault("answer", "It returns the wrong value.", self.expected(subject), actual)
        if moves and result[1] not in moves:
            text = "Its value is right, but its move does not achieve it."
            text += "" if variation_of(subject).moves else " Moves count from 0."
            return Fault("move", text, self.expected(subject), actual)
        if not (self.row.prunes and _shows_cuts(subject)):
            return None
        return self._judge_pruning(subject, _read(outcome))

    def _reading(self, tree: Tree) -> tuple[set[TreeNode], set[TreeNode]]:
        """What is due to be read, and what may be."""
        rule, depth = self.rules.get("prune_on_equal"), _depth(tree)
        due = ModelSearch(strict=rule is False).on(tree, depth).read
        # A strict cut reads more, and more again if it is fail-hard. All of these are right.
        styles = (ModelSearch(strict=not rule, hard=hard) for hard in (False, True))
        return due, due.union(*(style.on(tree, depth).read for style in styles))

    def _judge_pruning(self, tree: Tree, read: set[TreeNode]) -> Fault | None:
        rule, (due, allowed) = self.rules.get("prune_on_equal"), self.once(self._reading, tree)
        if extra := read - allowed:
            text = f"Its answer is right, but it reads {_named(tree, extra)}, which a cut skips."
        elif rule is False and (missing := due - read):
            text = f"It skips {_named(tree, missing)}, but this task cuts only when α > β."
        else:
            return None
        return Fault("work", text, f"reads {_named(tree, due)}", f"reads {_named(tree, read)}")

    def remark(self, trials: list[Trial]) -> str:
        failures = [t.subject.initial for t in trials if t.fault and not oddity_of(t.subject)]
        if not failures:
            return "It passes on every plain tree."
        if all(map(self._moves_well, trials)) and "answer" in map(kind_of, trials):
            return (
                "Its move is right in every case, and only its value is wrong. If it rescales "
                "values, for example to prefer a quick win, it must still return the game's own."
            )
        odd = [_tree(t.subject) for t in trials if t.fault and oddity_of(t.subject)]
        if any(start_of(tree).player == MAX for tree in odd):
            return ""
        if all(not root.children for root in failures):
            return "It goes wrong only when the game is over before it starts."
        if all(root.player == MIN for root in failures):
            return "It goes wrong only when MIN moves first. Values are always from MAX's side."
        return ""

    def _moves_well(self, trial: Trial) -> bool:
        if kind_of(trial) != "answer":
            return kind_of(trial) in ("", "work")
        moves = self.once(_solution, trial.subject)[1]
        return not moves or trial.outcome.run.result[1] in moves

    def mistakes(self, trials: list[Trial]) -> set[str]:
        # Styles differ too much at the edges to tell anything from those cases.
        plain = [t for t in trials if not oddity_of(t.subject)]
        deep = [t for t in plain if t.subject.initial.children and _depth(t.subject) > 1]
        usual = [t for t in deep if t.subject.initial.player == MAX]
        kinds = {kind_of(trial) for trial in usual} - {""}
        if not kinds or kinds & {"endless", "error", "shape"}:
            return set()
        if "answer" in kinds:
            # If words for moves make it raise a TypeError, a move has got in among the values.
            mixed = any(
                isinstance(trial.outcome.run.error, TypeError)
                for trial in trials
                if variation_of(trial.subject).moves == "words"
            )
            return set() if mixed else self._spoilt_values(usual)
        if any(kind_of(trial) not in ("", "move", "work") for trial in deep):
            return set()  # each name that is left says that the value is right
        if "move" in kinds:
            return self._spoilt_moves(usual)
        return self._fitting("work", deep, _reads_alike)

    def _fitting(self, spoilt: str, trials: list[Trial], same: Likeness) -> set[str]:
        """The mistakes with a model that, in some style, does the same in every trial."""
        return {
            name
            for name, mistake in game_mistakes(self.row.prunes).items()
            if mistake.spoils == spoilt and mistake.is_wrong_under(self.rules)
            for model in _in_every_style(*mistake.models)
            if all(same(model.on(t.subject, _depth(t.subject)), t) for t in trials)
        }

    def _spoilt_values(self, usual: list[Trial]) -> set[str]:
        def same(model: ModelSearch, trial: Trial) -> bool:
            return _equal(trial.outcome.run.result[0], model.value)

        def same_cuts(model: ModelSearch, trial: Trial) -> bool:
            return same(model, trial) and _reads_alike(model, trial)

        fitting = self._fitting("value", usual, same)
        # Many slips with a window give the same values, so these must make the same cuts too.
        if of_windows := fitting & {"shared-bounds", "unswapped-window"}:
            fitting -= of_windows - self._fitting("value", usual, same_cuts)
        if fitting & {"unswapped-window", "unsigned-negamax"} and not self._negates():
            fitting -= {"unswapped-window", "unsigned-negamax"}
        return fitting

    def _negates(self) -> bool:
        """Whether a call is given, or returns, the negative of a leaf, as in negamax."""
        tree = Estimated(PROBE, MAX, depth=2)
        calls = outcome_of(self.function, tree, *self.arguments(tree), variables=True).run.calls
        held = [v for call in calls for v in (*call.arguments.values(), *call.numbers.values())]
        negatives = {-leaf for pair in PROBE for leaf in pair}
        return any(is_number(value) and value in negatives for value in held)

    def _spoilt_moves(self, usual: list[Trial]) -> set[str]:
        if fitting := self._fitting("move", usual, lambda m, t: t.outcome.run.result[1] == m.move):
            return fitting
        # A wrong move is often the last by chance, so that must hold where it passes too.
        always_last = all(
            t.outcome.run.result[1] == len(t.subject.initial.children) - 1 for t in usual
        )
        if always_last or all(self._is_deeper(t) for t in usual if kind_of(t) == "move"):
            return {"wrong-move"}
        return set()

    def _is_deeper(self, trial: Trial) -> bool:
        tree = trial.subject
        probe = outcome_of(self.function, DistinctMoves(tree), *self.arguments(tree))
        returned = probe.run.result[1] if isinstance(probe.run.result, tuple | list) else None
        return isinstance(returned, int) and returned >= DistinctMoves.BELOW


class DistinctMoves:
    """The same tree, but a move below the root cannot be taken for one of the root's."""

    BELOW = 100

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def __getattr__(self, name: str) -> Any:
        return getattr(self.tree, name)

    def actions(self, state: TreeNode) -> list[int]:
        offset = 0 if state is self.tree.initial else self.BELOW
        return [offset + move for move in self.tree.actions(state)]

    def result(self, state: TreeNode, action: int) -> TreeNode:
        return self.tree.result(state, action % self.BELOW)

    def probability(self, state: TreeNode, action: int) -> float:
        return self.tree.probability(state, action % self.BELOW)


def _in_every_style(*models: type[ModelSearch]) -> Iterator[ModelSearch]:
    for model in models:
        for strict, hard, own_best in product((False, True), repeat=3):
            yield model(strict, hard, own_best)


def _solution(subject: Tree) -> tuple[float, list[Any]]:
    """The value, and every move that achieves it."""
    tree = _tree(subject)
    start, depth = start_of(tree), _depth(tree)
    full = ModelSearch(prunes=False).on(tree, depth)
    if start.player == CHANCE or depth == 0 or not start.children:
        return full.search(start, depth, [-inf, inf]), []
    values = [full.search(child, depth - 1, [-inf, inf]) for child in start.children]
    value = max(values) if start.player == MAX else min(values)
    options = zip(tree.actions(start), values, strict=True)
    return value, [move for move, worth in options if _equal(worth, value)]


def _shows_cuts(subject: Tree) -> bool:
    """Whether it is fair to judge which leaves are read. What a table saves is a matter of style,
    and so, below two plies of fractions, is a scout search's window of width 1."""
    if not isinstance(subject, VariedTree):
        return not oddity_of(subject)
    return not any(node.children for child in subject.initial.children for node in child.children)


def _tree(subject: Tree | OpaqueGame) -> Tree:
    return subject.tree if isinstance(subject, OpaqueGame) else subject


def _reads_alike(model: ModelSearch, trial: Trial) -> bool:
    return model.read == _read(trial.outcome)


def _depth(tree: Tree) -> float:
    return getattr(tree, "depth", inf)


def _equal(a: float, b: float) -> bool:
    noise = max(1e-9, 1e-12 * abs(b))
    return a == b or b - noise <= a <= b + noise


def _read(outcome: Outcome) -> set[TreeNode]:
    return set(outcome.run.states("utility", "evaluate"))


def _named(tree: Tree, nodes: set[TreeNode]) -> str:
    names = [n.label or number(n.value) for n in preorder(tree.initial) if n in nodes]
    kind = (
        "" if any(node.children for node in nodes) else "the leaves " if names[1:] else "the leaf "
    )
    return kind + listed(names) if names else "nothing"
