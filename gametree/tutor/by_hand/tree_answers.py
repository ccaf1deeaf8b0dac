"""The form of an answer about a tree: each inner node's value, the leaves pruned, and the move."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from gametree.errors import GametreeError, brief, is_number
from gametree.games.protocol import CHANCE
from gametree.games.tree import Tree, TreeNode, inner_nodes, leaves, preorder
from gametree.notation.text import is_numeral
from gametree.tracing.value_text import number
from gametree.tutor.by_hand.marking import Entries, read_list, read_number, spelling

SIGNS = {"≤": r"<=|=<|≤|<|atmost", "≥": r">=|=>|≥|>|atleast", "": r"=?"}


class Claim(NamedTuple):
    value: float
    sign: str = ""  # "≤" or "≥" for a bound

    def __str__(self) -> str:
        return f"{self.sign} {number(self.value)}".strip()


class TreeAnswer(NamedTuple):
    claims: dict[TreeNode, Claim]
    pruned: set[TreeNode]  # leaves
    move: TreeNode | None
    lists_pruned: bool = False  # an empty list is an answer, and a missing one is not
    unread: Sequence[str] = ()

    def skips(self, node: TreeNode) -> bool:
        return bool(self.pruned) and self.pruned.issuperset(leaves_under(node))


def leaves_under(top: TreeNode) -> list[TreeNode]:
    return [node for node in preorder(top) if not node.children]


def as_visited(top: TreeNode, backwards: bool) -> dict[TreeNode, TreeNode]:
    """Each node's twin in a tree that is searched from left to right."""
    twins = {node: replace(node) if backwards else node for node in preorder(top)}
    for node, twin in twins.items() if backwards else ():
        twin.children = tuple(twins[child] for child in reversed(node.children))
        twin.chances = node.chances[::-1]
    return twins


class TreeForm:
    """Names a tree's nodes. A leaf goes by its own name, or its value, or else as L1, L2...

    A tree that is searched from right to left is marked as its mirror image, which is `tree`.
    `twins` leads from a node as it is drawn to the one that is marked.
    """

    def __init__(self, drawn: Tree, pruning: bool) -> None:
        self.backwards = drawn.right_to_left
        self.twins = as_visited(drawn.initial, self.backwards)
        self.tree = tree = copy(drawn)
        tree.initial, tree.right_to_left = self.twins[drawn.initial], False
        self.leaves = [self.twins[leaf] for leaf in leaves(drawn)]
        self.inner = [self.twins[node] for node in inner_nodes(drawn.initial)]
        self.places = {f"L{place}": leaf for place, leaf in enumerate(self.leaves, 1)}
        self.names = self._leaf_names()
        self.by_place = any(name not in (n.name, n.value) for n, name in self.names.items())
        repeats, seen = Counter(node.label for node in self.inner), Counter[str]()
        repeats.update(self.names.values())
        for node in self.inner:
            seen[node.label] += 1
            suffix = f"#{seen[node.label]}" if repeats[node.label] > 1 else ""
            self.names[node] = node.label + suffix
        self._exact = self.places | {name: node for node, name in self.names.items()}
        self._loose: dict[str | float, list[TreeNode]] = defaultdict(list)
        for name, node in self._exact.items():
            self._loose[spelling(name)].append(node)
        for leaf in self.leaves:
            self._loose[leaf.value].append(leaf)
            if leaf.name:
                self._loose[spelling(leaf.name)].append(leaf)
        self.parts = [self.names[node] for node in self.inner]
        # A node keeps its name, so it is these two parts that give way. They are "" if not asked.
        self.pruned_part = self._new_part("pruned", "{} leaves") if pruning else ""
        self.move_part = self._new_part("move", "best {}") if tree.initial.player != CHANCE else ""

    def _leaf_names(self) -> dict[TreeNode, Any]:
        values = Counter(leaf.value for leaf in self.leaves)
        labels = Counter(node.label for node in (*self.inner, *self.leaves))
        own = {leaf for leaf in self.leaves if leaf.name and labels[leaf.name] == 1}
        if len(own) < len(self.leaves):  # places are needed, so "L2" must mean the second
            own = {leaf for leaf in own if self.places.get(leaf.label, leaf) is leaf}
        names: dict[TreeNode, Any] = {}
        for place, leaf in self.places.items():
            plain = values[leaf.value] == 1 and type(leaf.value) is int
            names[leaf] = leaf.name if leaf in own else leaf.value if plain else place
        return names

    def _new_part(self, name: str, longer: str) -> str:
        while name in self.parts:
            name = longer.format(name)
        self.parts.append(name)
        return name

    def read(self, answer: Any, likeliest: Collection[TreeNode]) -> TreeAnswer:
        """Where several leaves fit what is written, one of `likeliest` is taken if it can be."""
        entries = Entries(answer, self.parts)
        found = {node: entries.read(self.names[node], _claim) for node in self.inner}
        claims = {node: claim for node, claim in found.items() if claim}
        names = entries.read(self.pruned_part, self._list)
        pruned = self._pruned(names or [], likeliest, entries.unread)
        move = entries.read(self.move_part, self._move)
        return TreeAnswer(claims, pruned, move, names is not None, entries.unread)

    def _list(self, given: Any, part: str) -> list[Any]:
        """Names with spaces in them are kept whole, if commas come between them."""
        if isinstance(given, str) and all(spelling(n) in self._loose for n in given.split(",")):
            spaced = any(" " in str(name) for name in self._exact)
            given = given.split(",") if spaced else given
        return read_list(given, part)

    def _pruned(
        self, names: list[Any], likeliest: Collection[TreeNode], unread: list[str]
    ) -> set[TreeNode]:
        choices = []
        for name in names:
            try:
                choices.append(self._nodes(name, self.pruned_part))
            except GametreeError as error:
                unread.append(str(error))
        pruned: set[TreeNode] = set()
        for nodes in sorted(choices, key=len):
            top = min(reversed(nodes), key=lambda node: (node in pruned, node not in likeliest))
            pruned.update(leaves_under(top))
        return pruned

    def _move(self, name: Any, part: str) -> TreeNode:
        children = self.tree.initial.children
        fitting = [node for node in self._nodes(name, part) if node in children]
        if not fitting:
            choices = ", ".join(str(self.names[child]) for child in children)
            raise GametreeError(f"{part!r} must be a child of the root: one of {choices}.")
        return fitting[0]  # leaves of one value are equally good moves

    def _nodes(self, name: Any, part: str) -> list[TreeNode]:
        """The nodes that a name may mean."""
        if isinstance(name, str) and name in self._exact:
            return [self._exact[name]]
        word = spelling(name).replace("−", "-")
        nodes = self._loose.get(word)
        if is_number(name) or is_numeral(word):
            nodes = self._loose.get(read_number(name, part), nodes)
        if not nodes:
            raise GametreeError(f"In {part!r}, {brief(name)} is no node's name or leaf's value.")
        return nodes


def _claim(given: Any, part: str) -> Claim:
    if isinstance(given, str):
        for sign, pattern in SIGNS.items():
            if found := re.fullmatch(f"(?:{pattern})(.+)", spelling(given)):
                return Claim(read_number(found[1], part), sign)
    return Claim(read_number(given, part))
