"""`gametree tournament`: a class's players against each other, in heats and then a final."""

import argparse
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout
from itertools import combinations, count
from math import ceil
from pathlib import Path
from random import Random
from typing import Any

from gametree.errors import GametreeError
from gametree.games.protocol import Game
from gametree.teaching.files import replace_file
from gametree.teaching.grading.arguments import add_class_arguments
from gametree.teaching.grading.assignments import Assignment
from gametree.teaching.grading.collecting import collect
from gametree.teaching.grading.entrants import Entrant
from gametree.teaching.grading.submissions import read_submission
from gametree.teaching.grading.tables import Table, defused
from gametree.tracing.matches.hush import Hush
from gametree.views.cross_table import Tournament, round_robin
from gametree.views.templating import render

NEEDED = ("GAME", "NODES", "entrant")
ONE_IN = 4  # of a heat go through
COLUMNS = ["student", "reached", "place", "points", "games", "forfeits", "file"]
Stage = dict[str, Tournament]  # its groups, by title


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "tournament",
        help="play a class's submissions against each other",
        description="Write index.html, with cross tables and replays, and standings.csv. "
        "Students' code runs with your rights: use a throwaway account.",
    )
    parser.set_defaults(run=run)
    add_class_arguments(parser, name_help="the assignment, such as connect-four")
    add = parser.add_argument
    add("--games", metavar="N", type=int, default=6, help="for each pair (default: 6)")
    add("--group", metavar="N", type=int, default=12, help="the most in one table (default: 12)")
    add("--seed", metavar="S", default="0", help="draws the heats and the openings")
    add("--seconds", type=float, default=15, help="for a player's moves in a game (default: 15)")


def run(given: argparse.Namespace) -> None:
    if not 0 < given.seconds <= 3600 or given.games < 1 or given.group < ONE_IN:
        raise GametreeError(
            f"--seconds must be above 0 and at most 3600, --games 1 or more, and --group {ONE_IN} "
            "or more."
        )
    assignment = Assignment(given.source, given.name)
    game = _game_of(assignment)
    entrants, files = _entrants(assignment, given)
    given.out.mkdir(parents=True, exist_ok=True)  # so that a bad folder is refused before play
    stages = list(_stages(entrants, game, given))
    _write_pages(assignment.name, stages, given.out)
    Table([COLUMNS, *_standings(stages, files)]).save(given.out / "standings.csv")
    print(stages[-1]["Final"])
    print(f"Wrote index.html, games/ and standings.csv in {given.out}")


def _game_of(assignment: Assignment) -> Game:
    """The read-only cells are the instructor's own code, so they may run here."""
    names: dict[str, Any] = {"STUDENT_ID": ""}
    if any("def entrant(" in source for source in assignment.given):
        with redirect_stdout(Hush()):
            for source in assignment.given:
                exec(source, names)
    if not names.keys() >= set(NEEDED):
        raise GametreeError(
            f"{assignment.name} has no tournament: its read-only cells do not define "
            f"{', '.join(NEEDED)}. The assignment connect-four has one."
        )
    game: Game = names["GAME"]
    return game


def _entrants(
    assignment: Assignment, given: argparse.Namespace
) -> tuple[dict[str, Entrant], dict[str, str]]:
    """Each player and its file, by name."""
    read = [read_submission(upload, assignment) for upload in collect(given.submissions, given.out)]
    for submission in read:
        if not submission.gradable:
            print(f"Left out {submission.file}: {submission.flags[-1]}")
    entered = [submission for submission in read if submission.gradable]
    if len(entered) < 2:
        raise GametreeError(f"A tournament needs two or more notebooks of {assignment.name}.")
    uses = Counter(submission.student for submission in entered)
    named = {s.student if uses[s.student] == 1 else f"{s.student} ({s.file})": s for s in entered}
    entrants = {name: Entrant(assignment, one, given.seconds) for name, one in named.items()}
    return entrants, {name: one.file for name, one in named.items()}


def _stages(entrants: dict[str, Entrant], game: Game, given: argparse.Namespace) -> Iterator[Stage]:
    def play(title: str, names: list[str]) -> Tournament:
        print(f"{title}: {len(names)} players", flush=True)
        try:
            seats = {name: entrants[name] for name in names}
            return round_robin(seats, game, given.games, f"{given.seed} {title}")
        finally:
            for name in names:
                entrants[name].close()

    dice = Random(given.seed)
    names = sorted(sorted(entrants), key=lambda _: dice.random())
    for number in count(1):
        if (heats := ceil(len(names) / given.group)) == 1:
            yield {"Final": play("Final", names)}
            return
        draw = {f"Round {number}, heat {heat + 1}": names[heat::heats] for heat in range(heats)}
        stage = {title: play(title, group) for title, group in draw.items()}
        yield stage
        rankings = (heat.ranking for heat in stage.values())
        names = [name for best in rankings for name in best[: ceil(len(best) / ONE_IN)]]


def _write_pages(name: str, stages: list[Stage], out: Path) -> None:
    sections, numbers = [], count(1)
    for title, group in (item for stage in reversed(stages) for item in stage.items()):
        links = {}
        for pair in combinations(group.ranking, 2):
            links[frozenset(pair)] = link = f"games/{next(numbers)}.html"
            replay = [("", group.replay(*pair)._repr_html_())]
            page = render("tournament_page.html", title=" v ".join(pair), sections=replay)
            replace_file(out / link, page)
        sections.append((title, group.html(links)))
    page = render("tournament_page.html", title=f"Tournament: {name}", sections=sections)
    replace_file(out / "index.html", page)


def _standings(stages: list[Stage], files: dict[str, str]) -> list[list[str]]:
    """A row for each student, from the last group that they played in."""
    rows: dict[str, list[str]] = {}
    for stage in reversed(stages):
        results = [(name, title, group) for title, group in stage.items() for name in group.ranking]
        for name, title, group in sorted(results, key=lambda r: -r[2].score(r[0]).share):
            score = group.score(name)
            place = 1 + sum(group.score(rival).points > score.points for rival in group.ranking)
            forfeits = sum(bool(g.reason) and not g.points(name) for g in group.between(name))
            numbers = (f"{n:g}" for n in (place, score.points, score.games, forfeits))
            rows.setdefault(name, [defused(name), title, *numbers, defused(files[name])])
    return list(rows.values())
