"""Puts the slips in a tree worked by hand into words, in the order of the search."""

from math import inf

from gametree.decimals import average
from gametree.games.protocol import CHANCE, MAX, MIN
from gametree.games.tree import TreeNode, preorder
from gametree.tracing.value_text import number, odds
from gametree.tracing.wording import listed
from gametree.tutor.by_hand.marking import Slip, close
from gametree.tutor.by_hand.tree_answers import Claim, TreeForm
from gametree.tutor.by_hand.tree_slips import TreeSlips


class Working:
    """Goes through the tree as the student did. `found` says which entries are wrong."""

    def __init__(self, form: TreeForm, found: TreeSlips) -> None:
        self.names, self.faults, self.backwards = form.names, found.faults, form.backwards
        self.answer, self.right, self.truth = found.answer, found.right, found.truth
        self.slips: list[Slip] = []
        self.used_unread_leaf = self.took_a_bound_for_a_tie = False
        self.remark = ""
        self.set_at: dict[float, TreeNode] = {}  # where each number last narrowed a window
        self.backed_up: dict[TreeNode, Claim] = {}
        root = form.tree.initial
        self._visit(root, -inf, inf)
        if found.tally.major and not self.count("pruned"):
            text = "The pruned leaves are not given. If there are none, write []."
            if self.answer.lists_pruned:
                text = "The pruned leaves do not agree with the values that you wrote."
            self.slips.append(Slip("pruned", root, text, "Which leaves are never read?"))
        if ("move", root) in self.faults:
            self._explain_move(root)

    def count(self, part: str) -> int:
        return sum(slip.part == part for slip in self.slips)

    def _visit(self, node: TreeNode, alpha: float, beta: float) -> Claim:
        if not node.children:
            return self.backed_up.setdefault(node, Claim(node.value))
        window, cut_judged = (alpha, beta), ("pruned", node) not in self.faults
        read: list[Claim] = []
        for child in node.children:
            skipped, shut = (
                self.answer.skips(child),
                bool(read) and self.right.cuts(MAX, alpha, beta),
            )
            if not cut_judged and (skipped or shut):
                cut_judged = True
                self._judge_cut(node, child, shut, alpha, beta)
            if skipped:
                self._judge_unvisited(child)
                continue
            # After a missed cut the window is shut for all below, which is not a fresh slip.
            read.append(self._visit(child, *(window if shut else (alpha, beta))))
            value = read[-1].value
            if alpha < value < beta:
                self.set_at[value] = node
            alpha = max(alpha, value) if node.player == MAX else alpha
            beta = min(beta, value) if node.player == MIN else beta
        self.backed_up[node] = self._judge_value(node, read)
        return self.backed_up[node]

    def _judge_cut(
        self, node: TreeNode, child: TreeNode, shut: bool, alpha: float, beta: float
    ) -> None:
        here, rest = self.names[node], node.children[node.children.index(child) :]
        if shut and all(map(self.answer.skips, rest)):
            return
        window = f"α = {number(alpha)} and β = {number(beta)}"
        before = f"At {here}, before {self._called(child)}"
        test = "α > β" if self.right.strict else "α ≥ β"
        if shut:
            text = f"{before}, {window}. Since {test}, all its remaining moves are pruned."
            name, bound = ("β", beta) if node.player == MAX else ("α", alpha)
            if bound in self.set_at:
                text += f" ({name} came down from {self.names[self.set_at[bound]]}.)"
        elif alpha == beta:
            text = f"{before}, {window}. This search cuts only when {test}, so it goes on."
        else:
            text = f"{before}, {window}. The window is still open, so that cannot be pruned."
        hint = f"{before}, work out α and β. Is {test}?"
        self.slips.append(Slip("pruned", child, text, hint))

    def _judge_unvisited(self, top: TreeNode) -> None:
        for node in preorder(top):
            if node in self.answer.claims and node not in self.right.values:
                self.used_unread_leaf |= close(self.answer.claims[node].value, self.truth[node])
                text = f"{self.names[node]} is pruned, so the search never learns its value."
                text += " Writing one costs no marks."
                self.slips.append(Slip("value", node, text, f"Is {self.names[node]} ever visited?"))

    def _judge_value(self, node: TreeNode, read: list[Claim]) -> Claim:
        """Gives what to carry upwards, which has the student's own number if they gave one."""
        here, claim = self.names[node], self.answer.claims.get(node)
        if not read:  # every leaf of the tree is pruned, which is the slip
            return Claim(self.right.value)
        due, reason = self._due(node, read)
        if ("value", node) not in self.faults:
            if claim and due.sign and not claim.sign and len(read) < len(node.children):
                note = f"Note that {here} was cut, so {claim} is only a bound: {due.sign} {claim}."
                self.remark = self.remark or ("" if self.slips else note)
        else:
            self._explain_value(node, claim, due, reason)
        if claim is None or self.right.prunes and close(claim.value, due.value):
            return due  # 0.33 must still tie with a third
        return Claim(claim.value, due.sign)

    def _explain_value(self, node: TreeNode, claim: Claim | None, due: Claim, reason: str) -> None:
        here = self.names[node]
        hint = f"Look at {here}. Whose node is it, and how do they pick a child?"
        if node.player == CHANCE:
            hint = f"Look at {here}. It is a chance node: weigh each child by its probability."
        if claim is None:
            text = f"{here} has no value yet."
        elif close(claim.value, due.value):
            known = "is known only to be" if due.sign else "is worth exactly"
            text = f"{here} {known} {due}, so the {claim.sign} is wrong."
        else:
            text = f"{reason}: {due}, not {claim}."
            self.used_unread_leaf |= bool(due.sign) and close(claim.value, self.truth[node])
        self.slips.append(Slip("value", node, text, hint))

    def _due(self, node: TreeNode, read: list[Claim]) -> tuple[Claim, str]:
        here, written = self.names[node], [str(claim) for claim in read]
        values = [claim.value for claim in read]
        if node.player == CHANCE:
            factors = (f"({text})" if text[0] == "−" else text for text in written)
            terms = " + ".join(
                f"{odds(p)} × {v}" for p, v in zip(node.chances, factors, strict=True)
            )
            reason = f"{here} is a chance node, so it is {terms}"
            return Claim(average(values, node.chances)), reason
        pick, word, better = (max, "largest", "≥") if node.player == MAX else (min, "smallest", "≤")
        value = pick(values)
        if len(read) < len(node.children):
            reason = f"{here} was cut after {listed(written)}, so only this is known"
            return Claim(value, better), reason
        reason = f"{here} is a {node.player} node, so it takes the {word} of {listed(written)}"
        if any(claim.sign == better for claim in read):
            return Claim(value, better), reason
        return Claim(value) if Claim(value) in read else read[values.index(value)], reason

    def _explain_move(self, root: TreeNode) -> None:
        move = self.answer.move
        tried = {c: self.backed_up[c].value for c in root.children if c in self.backed_up}
        best = (max if root.player == MAX else min)(tried, key=tried.__getitem__, default=None)
        text = "No move is given."
        if move:
            self.took_a_bound_for_a_tie = bool(
                best and tried.get(move) == tried[best] and not self.slips
            )
            first = "first child from the right" if self.backwards else "first child"
            text = f"{root.player} moves to the {first} with the root's value"
            text += f", which is {self._called(best)}." if best else "."
        hint = f"Which child of {self.names[root]} did its value come from?"
        self.slips.append(Slip("move", root, text, hint))

    def _called(self, node: TreeNode) -> str:
        name = self.names[node]
        if node.children:
            return str(name)
        place = f" ({name})" if isinstance(name, str) else ""
        return f"the leaf {number(node.value)}{place}"
