"""`gametree exam`: papers to print, and a worked key for each."""

import argparse
import re
from html import unescape
from pathlib import Path
from typing import Any

from gametree.errors import GametreeError
from gametree.paths.checks import CONVENTIONS
from gametree.teaching.exams.pages import Exam
from gametree.teaching.exams.plan import CHOICES, CLASSIC, MOST_QUESTIONS, SETTINGS, plan_of
from gametree.teaching.files import replace_file
from gametree.teaching.step_command import branching
from gametree.tracing.wording import plural

MOST_VARIANTS, LONGEST_TITLE = 200, 200
EXAMPLES = """A word after a question, such as marks=15 or ties=alphabetical, sets that for it
alone. Every flag for rules or for reading files can be written so.

examples:
  gametree exam --variants 4 --seed "amber kettle 71" --out midterm
  gametree exam --variants 4 --seed 90417 --out final --question classic alphabeta:3 astar:2
  gametree exam --out quiz --title "Quiz 2" --ties alphabetical --latex \\
      --question alphabeta=mine.txt marks=15 astar=roads.txt repeats=closed"""


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "exam",
        help="write exam papers to print, with worked keys",
        description="Write each variant's paper in DIR, and its key and mark scheme in DIR/keys.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("--variants", type=int, default=1, metavar="N", help=f"1 (the default) to {MOST_VARIANTS}")
    add("--seed", metavar="S", help="any text, for generated questions; it also makes their keys")
    add("--out", required=True, type=Path, metavar="DIR", help="a folder with no other exam in it")
    add(
        "--question",
        nargs="+",
        action="extend",
        metavar="KIND[:LEVEL|=FILE]",
        help=f"up to {MOST_QUESTIONS} of {', '.join(CHOICES)}, each at level 1, 2 or 3 or on your "
        f"own tree or graph (default: {CLASSIC}:1, the 2+4+3 question of lesson 9)",
    )
    add("--title", default="", metavar="TEXT", help="the heading (default: Exam)")
    add("--latex", action="store_true", help="also write each paper and key as a .tex file")
    switch = argparse.BooleanOptionalAction
    add = parser.add_argument_group("rules, for each question that takes them").add_argument
    add("--ties", choices=CONVENTIONS["ties"], help="which of two equal nodes goes first")
    add("--repeats", choices=CONVENTIONS["repeats"], help="what happens to a state met again")
    add("--goal-test", choices=CONVENTIONS["goal_test"], help="when BFS tests a state")
    add("--prune-on-equal", action=switch, help="cut at a tie (the default)")
    add("--right-to-left", action=switch, help="visit a tree's children from the right")
    add = parser.add_argument_group("reading your files, as for gametree step").add_argument
    add("--root", type=str.lower, choices=("max", "min"))
    add("--branching", type=branching, metavar="B")
    add("--start", metavar="NAME")
    add("--goal", metavar="NAMES")
    add("--heuristic", metavar="FILE_OR_TEXT")
    add("--directed", action=switch)


def run(given: argparse.Namespace) -> None:
    out, title = given.out.expanduser(), " ".join(given.title.split())
    _check(given, out)
    shared = {n: value for n, value in vars(given).items() if n in SETTINGS and value is not None}
    plan = plan_of(given.question or [CLASSIC], shared)
    if given.seed is None and not all(asked.own for asked in plan):
        raise GametreeError(
            "A generated question needs --seed. Give a number or some text that is hard to guess."
        )
    suffixes, pages = [".html", ".tex"] if given.latex else [".html"], {}
    for variant in range(1, given.variants + 1):
        exam = Exam(plan, (given.seed or "").strip(), variant, title)
        for suffix in suffixes:
            pages[out / f"paper-{variant:03}{suffix}"] = exam.paper(suffix)
            pages[out / "keys" / f"key-{variant:03}{suffix}"] = exam.key(suffix)
    _refuse_another_exam(out, pages, seeded=not any(asked.own for asked in plan))
    for path, text in pages.items():
        if not path.exists():
            replace_file(path, text)
    papers = plural(given.variants, "paper")
    print(f"Wrote {papers}, out of {exam.worth}, in {out}. The keys are in {out / 'keys'}.")
    if given.variants > 1 and all(asked.own for asked in plan):
        print("No question is generated, so the variants ask the same questions.")


def _check(given: argparse.Namespace, out: Path) -> None:
    if not 1 <= given.variants <= MOST_VARIANTS:
        raise GametreeError(f"--variants must be from 1 to {MOST_VARIANTS}.")
    if given.seed is not None and not given.seed.strip():
        raise GametreeError("--seed is blank. Give a number or some text that is hard to guess.")
    if len(given.title) > LONGEST_TITLE:
        raise GametreeError(f"--title may have at most {LONGEST_TITLE} characters.")
    for folder in out, out / "keys":
        if folder.exists() and not folder.is_dir():
            raise GametreeError(f"{folder} is a file, not a folder. Choose another --out.")


def _refuse_another_exam(out: Path, pages: dict[Path, str], seeded: bool) -> None:
    """An old paper may have been sat, so it is neither replaced nor left among the new."""
    suffixes = {path.suffix for path in pages}
    found = [*out.glob("paper-[0-9]*"), *out.glob("keys/key-[0-9]*")]
    for path in sorted(path for path in found if path.suffix in suffixes):
        old = path.read_text("utf-8", errors="replace")
        if path not in pages or _identity(old, seeded) != _identity(pages[path], seeded):
            raise GametreeError(
                f"{path} is from a different run, or has been edited. Nothing was written. "
                "Choose another --out, or move the old papers and keys away."
            )


def _identity(page: str, seeded: bool) -> str:
    """What every release writes alike: a key's seed and questions, or a paper less its spacing."""
    if seeded:  # a figure's layout may improve, and its labels are enough to tell a seed by
        page = re.sub(r"<svg.*?</svg>", _labels, page, flags=re.DOTALL)
    stamp = re.search(r"<p>Not for candidates\. .*?</p>", page, re.DOTALL)
    return unescape(stamp[0] if stamp else "".join(page.split()))


def _labels(figure: re.Match[str]) -> str:
    return ",".join(sorted(re.findall(r">([^<]+)<", figure[0])))
