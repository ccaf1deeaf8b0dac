"""A tournament's games on the board, as HTML that steps with no kernel."""

import json
from collections.abc import Iterator, Sequence
from os import PathLike

from gametree.games.protocol import CHANCE, MAX, MIN, Game, State
from gametree.tournaments import Played
from gametree.tracing.value_text import board_text
from gametree.views.boards.base import Turn
from gametree.views.boards.positions import board_scene, controls_for
from gametree.views.pictures.picture import save_page, svg_text
from gametree.views.stepper_data import standalone_html
from gametree.views.templating import front_end, render

SCRIPT = front_end("dom.js", "game_replay.js")


class GameReplay:
    def __init__(self, game: Game, games: Sequence[Played]) -> None:
        self.game, self.games, self.controls = game, games, controls_for(game)

    def save(self, path: str | PathLike[str]) -> None:
        """Write one HTML file, which works offline."""
        save_page(path, self.page("Replay"))

    def page(self, title: str, back: str = "") -> str:
        """Return a whole HTML page. `back` is the address of the table that links to it."""
        sections = [("", (), self._repr_html_())]
        return render("tournament_page.html", title=title, back=back, sections=sections)

    def _repr_html_(self) -> str:
        games = [{"title": self._title(g), "frames": list(self._frames(g))} for g in self.games]
        still = render("game_replay.html", first=games[0])
        style = front_end("theme.css", "tournament.css")
        return standalone_html("replay", json.dumps(games), still, SCRIPT, style)

    def __repr__(self) -> str:
        return "\n".join(f"{self._title(g)}\n  {' '.join(map(str, g.moves))}" for g in self.games)

    def _title(self, played: Played) -> str:
        sides = self.controls.names
        pair = f"{played.max} ({sides[MAX]}) v {played.min} ({sides[MIN]})"
        return f"Game {played.number}, {pair}: {played.outcome}"

    def _frames(self, played: Played) -> Iterator[dict[str, str]]:
        game, state = self.game, self.game.initial
        names = {MAX: played.max, MIN: played.min}
        yield self._frame(state, "The start.")
        for index, move in enumerate(played.moves):
            side = game.to_move(state)
            turn = Turn(state, None, board_text(game, state), side, game.actions(state))
            name = self.controls.name(turn, move)
            if side == CHANCE:
                said = f"Chance came up with {name}."
            elif index < len(played.opening):
                said = f"The random opening gave {self.controls.names[side]} {name}."
            else:
                action = self.controls.action(turn, move)
                said = f"{names[side]} ({self.controls.names[side]}) {action}."
            state = game.result(state, move)
            yield self._frame(state, said)

    def _frame(self, state: State, said: str) -> dict[str, str]:
        text = board_text(self.game, state)
        scene = board_scene(text, self.game)
        svg = svg_text(scene, "The position: " + " / ".join(text.splitlines()))
        return {"svg": svg, "said": said}
