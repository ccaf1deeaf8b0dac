"""For which values of the leaf x is this branch pruned?"""

from functools import partial
from math import inf

from gametree.errors import GametreeError, brief
from gametree.games.tree import Tree, TreeNode, preorder
from gametree.tracing.games.positions import GameTree
from gametree.tracing.stories import NodeStyle
from gametree.tracing.value_text import number
from gametree.tutor.by_hand.base import Rules, Worked
from gametree.tutor.by_hand.kinds.parts import Part
from gametree.tutor.by_hand.kinds.pruning import Altered, PruningQuestion
from gametree.tutor.by_hand.kinds.ranges import HOW, NOTHING, Range, range_credit, samples
from gametree.tutor.by_hand.marking import spelling
from gametree.views.pictures.drawing import MOST_BARE_NODES, draw
from gametree.views.pictures.picture import Picture, svg_text
from gametree.views.pictures.tree_scene import TreeScene
from gametree.views.scene import EDGE_PAINT


class LeafRangeQuestion(PruningQuestion):
    """The rules `leaf` and `branch` each name a node: by its name, its value, or as "L3".

    Without `leaf`, x is the leaf of that name, or else the first that decides a cut. Without
    `branch`, it is the last cut that x decides.
    """

    how = HOW
    typing = 'Write the range as "x >= 4", "x < -2", "all" or "none".'

    def __init__(self, kind: str, subject: Tree, rules: Rules | None = None) -> None:
        super().__init__(kind, subject, rules)
        self.parents = {child: node for node in preorder(self.root) for child in node.children}
        unknowns = [leaf for leaf in self.leaves if leaf.name in ("x", "X")] or self.leaves
        if "leaf" in self.rules:
            unknowns = [self._named("leaf", self.leaves)]
        branches = list(self.parents)
        if "branch" in self.rules:
            branches = [self._named("branch", branches)]
        self.x, self.branch = self._choose(unknowns, branches)
        self.right = self._solve()

    def is_pruned(self, value: float) -> bool:
        return self.branch not in self.visited(self._with(value))

    @property
    def task(self) -> str:
        return (
            f"{self.convention} The leaf x can be any real number. For which values of x is the "
            f"branch marked “?”, {self._called}, pruned? It counts as pruned whenever the search "
            "does not go down it."
        )

    @property
    def figure(self) -> Picture:
        tree = GameTree(self.subject, self.root)
        tree.add_unseen(MOST_BARE_NODES)
        nodes = [place.state for place in tree.places]
        unknown = tree.places[nodes.index(self.x)]
        unknown.leaf, unknown.label = "x", "" if unknown.label in ("x", "X") else unknown.label
        scene = TreeScene(tree.places)
        edge = nodes.index(self.parents[self.branch]), nodes.index(self.branch)
        scene.apply({edge: NodeStyle("unjustified")})
        scene.edges[edge[1]].attrib |= EDGE_PAINT["plain"]  # it may not be pruned at all
        description = f"The tree {self._brackets(self.root)}"
        return Picture(svg_text(scene, description), description)

    def ask(self) -> list[Part]:
        credit = partial(range_credit, right=self.right, name="x", why=self._why, allowed=Range())
        hint = "Write α and β in terms of x, as they stand just before the marked branch."
        typed, shown = self.right.typed("x"), self.right.written("x")
        return [Part("pruned_for", "Pruned for", 2, typed, shown, credit, hint)]

    @property
    def worked(self) -> Worked:
        limits = [limit for limit in self.right[:2] if abs(limit) < inf]
        tried = samples(limits)
        lines = [f"Try x = {number(value)}. {self._why(value)}" for value in tried]
        if limits:
            lines.append(
                "As x rises, the bound that it sets never falls, so the outcome changes only once. "
                f"The branch is pruned for {self.right.written('x')}."
            )
        else:
            fate = "never" if self.right == NOTHING else "always"
            lines.append(f"No other value of x changes that: the branch is {fate} pruned.")
        shown = next(filter(self.right.holds, tried[1:] + tried), tried[1])
        picture = draw(self.traced(self._with(shown)))
        return Worked([picture], lines)

    def __repr__(self) -> str:
        return f"{self.task}\n\n{self._brackets(self.root)}\n\n{self.form}"

    def _choose(
        self, unknowns: list[TreeNode], branches: list[TreeNode]
    ) -> tuple[TreeNode, TreeNode]:
        extremes = samples(leaf.value for leaf in self.leaves)
        for leaf in unknowns:
            low, high = (self.visited(self.altered(values={leaf: extremes[i]})) for i in (0, -1))
            both = set(low) & set(high)
            decided = [node for node in low + high if node in branches and node not in both]
            cuts = [node for node in decided if self.parents[node] not in decided]
            if cuts:
                return leaf, cuts[-1]
        if len(unknowns) == len(branches) == 1:
            return unknowns[0], branches[0]
        raise GametreeError(
            "No value of x changes what is pruned here. Choose others with leaf= and branch=, "
            'as in leaf="L3" for the third leaf from the left.'
        )

    def _solve(self) -> Range:
        """The search only compares x with other leaves, so one value stands for each stretch."""
        values = [leaf.value for leaf in self.leaves if leaf is not self.x]
        tried = samples(values)
        pruned = [i for i, value in enumerate(tried) if self.is_pruned(value)]
        if not pruned:
            return NOTHING
        first, last = pruned[0], pruned[-1]
        ends = [-inf, *tried, inf]
        low_open, high_open = tried[first] not in values, tried[last] not in values
        low, high = ends[first + 1 - low_open], ends[last + 1 + high_open]
        return Range(low, high, low_open, high_open).within(Range())

    def _why(self, value: float) -> str:
        """What the search does at that value."""
        visited, node = self.visited(self._with(value)), self.branch
        if node in visited:
            return f"Then the search goes down the branch {self._called}."
        while self.parents[node] not in (self.root, *visited):
            node = self.parents[node]
        parent = self.parents[node]
        last = [child for child in visited if self.parents[child] is parent][-1]
        return (
            f"Then {self._window(parent, value)} at {parent.label} after {self._name(last)}, so "
            "the marked branch is pruned."
        )

    def _window(self, node: TreeNode, value: float) -> str:
        """α and β as the search left them there."""
        run = self.traced(self._with(value))
        twins = dict(zip(preorder(self.root), preorder(run.subject.initial), strict=True))
        index = [place.state for place in run.story.nodes].index(twins[node])
        return " and ".join(run.final_styles()[index].window).replace("=", " = ")

    def _with(self, value: float) -> Altered:
        return self.altered(values={self.x: value})

    @property
    def _called(self) -> str:
        return f"from {self.parents[self.branch].label} to {self._name(self.branch)}"

    def _name(self, node: TreeNode) -> str:
        return "x" if node is self.x else node.label or f"the leaf {number(node.value)}"

    def _brackets(self, node: TreeNode) -> str:
        if node.children:
            return f"[{', '.join(map(self._brackets, node.children))}]"
        return "x" if node is self.x else str(node.value)

    def _named(self, rule: str, nodes: list[TreeNode]) -> TreeNode:
        name = self.rules[rule]
        word = spelling(name)
        places = {leaf: f"l{place}" for place, leaf in enumerate(self.leaves, 1)}
        found = (
            [node for node in nodes if node.label and node.label == name]
            or [node for node in nodes if node.label and spelling(node.label) == word]
            or [
                node for node in nodes if node in places and word in (places[node], str(node.value))
            ]
        )
        if len(found) != 1:
            raise GametreeError(
                f"{rule}={brief(name)} fits {len(found)} of the nodes that it could be. Give a "
                'name, a leaf\'s value, or "L3" for the third leaf from the left.'
            )
        return found[0]
