"""A tournament, shown as a cross table."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from gametree.errors import (
    GametreeError,
    brief,
    require_choice,
    require_function,
    require_whole,
)
from gametree.games.protocol import Game
from gametree.tournaments import Contestant, LimitedPlayer, Played, Player, Referee, Score, score_of
from gametree.tracing.wording import listed
from gametree.views.game_replay import GameReplay
from gametree.views.templating import front_end, render

MOST_REASONS = 10
LEGEND = (
    "The row's points against the column: 1 for a win, ½ for a draw. Each range is a 95% interval "
    "for its share of the points, with a pair's games from one opening counted as one trial."
)


class Tournament:
    """`ranking` has the names, best first, and `games` every game. Equal points share a place."""

    def __init__(self, game: Game, names: Sequence[str], games: list[Played]) -> None:
        self.game, self.games = game, games
        self._games_of = {name: [g for g in games if name in (g.max, g.min)] for name in names}
        self.ranking = sorted(names, key=lambda name: -self.score(name).points)

    def between(self, name: str, against: str | None = None) -> list[Played]:
        require_choice("name", name, list(self._games_of))
        require_choice("against", against, [None, *(n for n in self._games_of if n != name)])
        return [game for game in self._games_of[name] if against in (None, game.max, game.min)]

    def score(self, name: str, against: str | None = None) -> Score:
        """Against one opponent, or all: `.points`, `.games`, `.share`, `.low` and `.high`."""
        return score_of(name, self.between(name, against))

    def place(self, name: str) -> int:
        """Return 1 plus the number of players with more points, so places may run 1, 2, 2, 4."""
        points = self.score(name).points
        return 1 + sum(self.score(rival).points > points for rival in self.ranking)

    def replay(self, which: int | str, against: str | None = None) -> GameReplay:
        """Step through one game, by its number, or a player's games, by name."""
        if isinstance(which, str):
            return GameReplay(self.game, self.between(which, against))
        if which not in range(1, len(self.games) + 1):
            raise GametreeError(
                f"There is no game {brief(which)}. Give a number from 1 to {len(self.games)}, "
                "or a player's name."
            )
        return GameReplay(self.game, [self.games[int(which) - 1]])

    def html(self, links: Mapping[frozenset[str], str] | None = None) -> str:
        """`links` has the address at which each pair's games can be replayed."""
        return render(
            "cross_table.html",
            tournament=self,
            links={(a, b): to for pair, to in (links or {}).items() for a in pair for b in pair},
            legend=LEGEND,
            ties=self._ties(),
            reasons=self._reasons(),
            style=front_end("theme.css", "tournament.css"),
        )

    def _repr_html_(self) -> str:
        return self.html()

    def __repr__(self) -> str:
        rows = [["", "Total", *(f"v {_one_line(name)}" for name in self.ranking)]]
        for name in self.ranking:
            cells = (self._cell(name, against) for against in (None, *self.ranking))
            rows.append([f"{self.place(name)}. {_one_line(name)}", *cells])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return "\n".join([*lines, LEGEND, *self._ties(), *self._reasons()])

    def _cell(self, name: str, against: str | None) -> str:
        if name == against:
            return "·"
        score = self.score(name, against)
        return f"{score.fraction} ({score.interval})"

    def _ties(self) -> list[str]:
        places = ((place, list(names)) for place, names in groupby(self.ranking, self.place))
        return [
            f"{listed(map(_one_line, names))} have equal points, so they share place {place}."
            for place, names in places
            if len(names) > 1
        ]

    def _reasons(self) -> list[str]:
        """Why games ended early, each reason once."""
        numbers: dict[str, list[int]] = {}
        for game in self.games:
            if game.reason:
                said = game.reason if game.winner else f"Drawn, as {game.reason}"
                numbers.setdefault(said, []).append(game.number)
        lines = [f"{_numbered(games)}: {reason}" for reason, games in numbers.items()]
        most = MOST_REASONS + len(self.ranking)
        return lines if len(lines) <= most else [*lines[:most], f"And {len(lines) - most} more."]


def _one_line(name: str) -> str:
    return " ".join(name.split())


def _numbered(games: list[int]) -> str:
    more = f" and {len(games) - 6} more" if len(games) > 6 else ""
    return f"{'Games' if len(games) > 1 else 'Game'} {', '.join(map(str, games[:6]))}{more}"


def tournament(
    players: Mapping[str, Player],
    game: Game,
    *,
    games: int = 10,
    nodes: int | None = None,
    seed: int | str = 0,
) -> Tournament:
    """Each pair of `players`, {name: f(game, state) -> (value, move)}, plays `games` games.

    Each random opening is played from both sides. A player loses the game if it raises, moves
    illegally, calls `game.result` more than `nodes` times for one move, or never answers.
    """
    if not isinstance(players, Mapping) or len(players) < 2:
        raise GametreeError(
            f"A tournament needs a dict of two or more players, not {brief(players)}. "
            'Try {"mine": my_player, "minimax": gt.minimax}.'
        )
    return round_robin(seated(players, game, nodes, timed=True), game, games, seed)


def seated(
    players: Mapping[str, Player], game: Game, nodes: int | None, *, timed: bool
) -> dict[str, LimitedPlayer]:
    """Where marks depend on the result, no clock may decide it, so the seats are not `timed`."""
    for name, player in players.items():
        if not isinstance(name, str):
            raise GametreeError(f"A player's name must be text, not {brief(name)}.")
        require_function(f"The player {brief(name)}", player)
    if nodes is not None:
        require_whole("nodes", nodes)
    return {name: LimitedPlayer(player, game, nodes, timed) for name, player in players.items()}


def round_robin(
    seats: Mapping[str, Contestant], game: Game, games: int, seed: int | str
) -> Tournament:
    from gametree.views.progress import progress  # needs IPython and tqdm, which a browser may lack

    require_whole("games", games, 1)
    if not isinstance(seed, str):
        require_whole("seed", abs(seed) if isinstance(seed, int) else seed)
    referee = Referee(game)
    fixtures = progress(referee.fixtures(list(seats), games, str(seed)), "Playing")
    played = [referee.play(number, fixture, seats) for number, fixture in enumerate(fixtures, 1)]
    return Tournament(game, list(seats), played)
