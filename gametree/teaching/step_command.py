"""`gametree step`: the narration, the stepper or a figure, with no notebook."""

import argparse
import sys
from pathlib import Path
from typing import Any

import gametree as gt
from gametree.algorithms import ALGORITHMS, ROWS
from gametree.games.tree import summary as tree_summary
from gametree.notation.text import MOST_BYTES
from gametree.paths.graph import summary as graph_summary
from gametree.teaching.flags import FLAGS, GRAPH_FLAGS, TREE_FLAGS, add_flags, chosen, flag_for
from gametree.tracing.functions import takes
from gametree.tracing.pipeline import in_view
from gametree.views.pictures.picture import FIGURE_SUFFIXES

SPELLINGS = {spelling: row.name for row in ROWS for spelling in row.spellings}
EXAMPLES = """examples:
  gametree step "[[3, 12, 8], [2, 4, 6]]" --algorithm alphabeta
  gametree step "3 5 6 9 1 2 0 -1" --branching 2 --algorithm alphabeta --out figure.svg
  gametree step roads.csv --start S --goal G --algorithm ucs --out page.html
  gametree step roads.csv --start S --goal G --algorithm ucs --view tree --out slides.pdf"""


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "step",
        help="explain a search on your own tree or graph",
        description="Print each step of a search, or save it as a page or a figure.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=run)
    add, names = parser.add_argument, tuple(ALGORITHMS)
    add("subject", metavar="FILE_OR_TEXT", help="the tree or graph, or - for standard input")
    add(
        "--algorithm",
        required=True,
        type=_name,
        choices=names,
        metavar="NAME",
        help=", ".join(names),
    )
    add(
        "--out",
        type=Path,
        metavar="FILE",
        help=".html for the stepper, .pdf for a page per step, or .svg, .png or .tex for a figure",
    )
    add("--blank", action="store_true", help="make the figure the question, not the worked answer")
    add("--step", type=int, metavar="N", help="make the figure the picture after N steps")
    add("--view", choices=("tree",), help="show the search tree of a search on a graph")
    add("--limit", type=int, help="for depth_limited: the most steps")
    add_flags(parser)


def run(given: argparse.Namespace) -> None:
    row = ALGORITHMS[given.algorithm]
    algorithm, on_tree = row.function, row.family == "game"
    reading = chosen(given, [*TREE_FLAGS, "right_to_left"] if on_tree else GRAPH_FLAGS)
    rules = chosen(given, [name for name in (*FLAGS, "limit") if name not in reading])
    for rule in rules:
        if not takes(algorithm, rule):
            raise gt.GametreeError(f"{flag_for(rule)} does not apply to {given.algorithm}.")
    if takes(algorithm, "limit") and given.limit is None:
        raise gt.GametreeError(f"{row.name} needs a limit, such as --limit 3.")
    suffix = given.out.suffix.lower() if given.out else ""
    _check_output(given, suffix)
    source = sys.stdin.buffer.read(MOST_BYTES + 1) if given.subject == "-" else given.subject
    subject: Any = (gt.read_tree if on_tree else gt.read_graph)(source, **reading)
    print(f"Read {(tree_summary if on_tree else graph_summary)(subject)}.")
    if given.blank:
        gt.draw(subject).save(given.out)
    elif suffix == ".pdf" and given.step is None:
        from gametree.views.pictures.printing import save_slides  # which loads matplotlib

        save_slides(in_view(gt.trace(algorithm, subject, **rules), given.view), given.out)
    elif suffix in FIGURE_SUFFIXES:
        gt.draw(gt.trace(algorithm, subject, **rules), given.step, given.view).save(given.out)
    elif suffix:
        gt.step(algorithm, subject, view=given.view, **rules).save(given.out)
    else:
        narration = gt.trace(algorithm, subject, **rules)
        print(f"Read as:\n{subject}\n\n{narration}")  # with no picture, this shows a misreading
    if given.out:
        print(f"Wrote {given.out}")


def _check_output(given: argparse.Namespace, suffix: str) -> None:
    if given.out and suffix not in (".html", ".htm", *FIGURE_SUFFIXES):
        raise gt.GametreeError("--out must end in .html or .svg, or in .pdf, .png or .tex.")
    if (given.blank or given.step is not None) and suffix not in FIGURE_SUFFIXES:
        raise gt.GametreeError(
            "With --blank or --step, --out must end in .svg, .pdf, .png or .tex."
        )
    if given.blank and (given.step is not None or given.view):
        raise gt.GametreeError("--blank shows no search, so it takes neither --step nor --view.")
    if given.view and not given.out:
        raise gt.GametreeError("--view needs a file to draw in, such as --out tree.svg.")


def _name(typed: str) -> str:
    name = typed.lower().replace("-", "_")
    return SPELLINGS.get(name, name)
