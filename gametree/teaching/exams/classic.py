"""The classic 2+4+3 question, in lesson 9's words. A test holds the two together."""

from typing import NamedTuple


class ClassicPart(NamedTuple):
    letter: str
    task: str
    model: tuple[str, ...]  # paragraphs of HTML
    points: tuple[str, ...]  # one mark each
    no_mark_for: str


INFORMED = ClassicPart(
    "a",
    "Distinguish between informed and uninformed search, with an example of each.",
    (
        "An uninformed search knows only the problem: its start, actions, costs and goal test. It "
        "cannot tell which state is nearer to a goal. Examples are breadth-first and uniform-cost "
        "search.",
        "An informed search also has a heuristic, <i>h</i>(<i>n</i>), an estimate of the cost from "
        "<i>n</i> to a goal, and uses it to choose what to expand. For example, A* expands the "
        "lowest <i>g</i> + <i>h</i>. With a good heuristic it usually expands far fewer nodes.",
    ),
    (
        "Uninformed search uses only the problem's definition, with an example",
        "Informed search is guided by an estimate of the cost to go, with an example",
    ),
    '"informed search is always faster" or "always optimal". Neither is true.',
)
MINIMAX = ClassicPart(
    "b",
    "Explain the minimax algorithm, with an example.",
    (
        "Minimax chooses a move in a two-player, zero-sum game of perfect information with no "
        "chance. MAX wants a high utility and MIN a low one, and each is assumed to play their "
        "best.",
        "It searches depth-first to the leaves, and backs their utilities up. A MAX node takes the "
        "largest of its children's values, and a MIN node the smallest.",
    ),
    (
        "The setting: two players with opposite aims, both playing their best",
        "The rule: back up from the leaves, largest at MAX and smallest at MIN",
        "A tree with its levels labelled and every value right",
        "The conclusion: the root's value <i>and</i> the move",
    ),
    'a tree with no working, or for "MAX heads for the highest leaf".',
)
PRUNING = ClassicPart(
    "c",
    "How does alpha-beta pruning differ from minimax?",
    (
        "Minimax reads every leaf. Alpha-beta carries two bounds down the current path: α, the "
        "most that MAX is already sure of, and β, the least that MIN can hold MAX to. Once α ≥ β "
        "at a node, it skips that node's remaining moves.",
        "They cannot affect the decision, so the root's value and move are the same as minimax's.",
        "The saving depends on the order of moves. With the best moves first, the time falls from "
        "O(b<sup>m</sup>) to O(b<sup>m/2</sup>), enough to search about twice as deep. At worst "
        "nothing is pruned.",
    ),
    (
        "The method: what α and β mean, and when to cut",
        "What stays the same: the root's value and move",
        "What changes: less work, by an amount that depends on the order of moves",
    ),
    '"it finds a better move", "it is an approximation" or "it halves the time".',
)
PARTS = (INFORMED, MINIMAX, PRUNING)
