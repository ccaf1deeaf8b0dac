"""Marks a tree worked by hand. It gives the key, the score and the mistake."""

from math import inf
from typing import Any

from gametree.games.tree import Tree
from gametree.tracing.traces import Trace
from gametree.tutor.by_hand.marking import Marking, close
from gametree.tutor.by_hand.tree_answers import TreeAnswer, TreeForm
from gametree.tutor.by_hand.tree_slips import TreeSlips
from gametree.tutor.by_hand.tree_working import Working
from gametree.tutor.faulty_games import ModelSearch
from gametree.tutor.mistakes import GameMistake, game_mistakes


class TreeMarker:
    def __init__(self, tree: Tree, pruning: bool, prune_on_equal: bool = True) -> None:
        self.pruning, self.form = pruning, TreeForm(tree, pruning)
        self.tree = self.form.tree
        self.right = ModelSearch(prunes=pruning, strict=not prune_on_equal).on(self.tree)
        self.truth = ModelSearch(prunes=False).on(self.tree).values
        self.pruned = set(self.form.leaves) - self.right.read

    def key(self, run: Trace) -> dict[str, Any]:
        """Read from the trace, so that it says just what the worked figure shows."""
        form, marks, names = self.form, run.final_styles(), self.form.names
        notes = {form.twins[p.state]: marks[i].note for i, p in enumerate(run.story.nodes)}
        key: dict[str, Any] = {}
        for node in form.inner:
            if node in self.right.values:
                value = self.right.values[node]
                plain = str(value) if abs(value) == inf else round(float(value), 9)
                plain = int(plain) if isinstance(plain, float) and plain.is_integer() else plain
                sign = {"≤": "<= ", "≥": ">= "}.get(notes[node][0])
                key[names[node]] = f"{sign}{plain}" if sign else plain
        if form.pruned_part:
            key[form.pruned_part] = [names[leaf] for leaf in form.leaves if leaf in self.pruned]
        if form.move_part:
            key[form.move_part] = names[form.twins[run.subject.initial.children[run.result.move]]]
        return key

    def mark(self, given: object) -> Marking:
        answer = self.form.read(given, self.pruned)
        found = TreeSlips(answer, self.right, self.truth)
        working, tally = Working(self.form, found), found.tally
        if answer.pruned:  # a poor list of cuts must not spoil what would be earned with none
            unlisted = answer._replace(pruned=set(), lists_pruned=False)
            tally = max(
                tally, TreeSlips(unlisted, self.right, self.truth).tally, key=lambda t: t.marks
            )
        mistakes = self._mistakes(answer, working)
        return Marking.of(tally, working.slips, mistakes, working.remark, answer.unread)

    def _mistakes(self, answer: TreeAnswer, working: Working) -> set[str]:
        if not answer.pruned and any(
            n.children and n not in answer.claims for n in self.right.values
        ):
            return set()  # unfinished, so it shows no habit yet
        fitting = {
            name
            for name, mistake in game_mistakes(self.pruning).items()
            if mistake.on_paper
            for model in mistake.models
            for own_best in (False, True)
            if self._fits(answer, mistake, ModelSearch(model, own_best=own_best))
        }
        if "never-prunes" in fitting:  # on a small tree others may give this too, but it is so
            return {"never-prunes"}
        if working.used_unread_leaf and not working.count("pruned"):
            return {"bound-as-value"}
        if working.took_a_bound_for_a_tie:
            return {"tie-replaces-move"}
        return fitting

    def _fits(self, answer: TreeAnswer, mistake: GameMistake, wrong: ModelSearch) -> bool:
        """Whether the answer is the one that this mistake gives, and shows it."""
        wrong.prunes = self.pruning and bool(answer.pruned or mistake.about_pruning)
        wrong.strict = self.right.strict
        wrong.on(self.tree)
        pruned = set(self.form.leaves) - wrong.read
        given = {n: claim.value for n, claim in answer.claims.items() if n in wrong.values}
        agrees = all(close(value, wrong.values[node]) for node, value in given.items())
        if not mistake.about_pruning:
            shows = any(not close(v, self.right.values.get(n, v)) for n, v in given.items())
            return agrees and shows and len(given) > 1 and pruned == answer.pruned
        return agrees and bool(given or pruned) and self.pruned != pruned == answer.pruned
