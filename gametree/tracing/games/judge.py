"""Finds the first step of a game search that no correct search could have taken.

Only `check` sets a task, which adds rules on depth, ties and wasted work. With none, any search
will do whose values and move are borne out by the leaves that it read.
"""

from collections.abc import Iterator
from math import inf

from gametree.games.protocol import CHANCE, MAX
from gametree.tracing.games.positions import Position
from gametree.tracing.games.proof import Range, equal
from gametree.tracing.games.reader import GameReader
from gametree.tracing.games.searchers import same
from gametree.tracing.games.sentences import position_name, window_text, worth
from gametree.tracing.games.values import MAXS_SIDE, SIDES, Values, decision
from gametree.tracing.games.visits import Visit
from gametree.tracing.judging import Task, WrongStep, ending_badly
from gametree.tracing.stories import key_of
from gametree.tracing.value_text import number, preview
from gametree.tracing.wording import listed, plural

MOST_LISTED = 6


def first_wrong_in_game(reader: GameReader, values: Values, task: Task | None) -> WrongStep | None:
    """With no task, if the leaves read prove its answer, only the values that it returned on the
    way are tested. A narrow window that did no harm may be a fair guess, as in aspiration search.
    """
    run, judge = reader.run, Judge(reader, values, task)
    uses_the_engine = "gametree.games.engine" in run.modules  # whose own lines are not recorded
    knowable = reader.plain_single_pass and (reader.all_values_seen or task) and not uses_the_engine
    if run.error is None and decision(run.result)[0] is None:
        shape = f"It returned {preview(run.result)}, which is not a pair (value, move)."
        earlier = judge.wrong_inner_returns() if knowable and not task else ()
        return min([*earlier, WrongStep(shape, run.last_line)], key=lambda fault: fault.at)
    first = next((touch for touch in run.game_calls if touch.name == "actions"), None)
    if (
        task
        and first
        and same(first.state, reader.game.initial)
        and not reader.root.position.expanded
    ):
        text = "It searched from the start of the game, and not from the state that it was given."
        return WrongStep(text, first.at)
    faults = judge.faults() if knowable else ()
    return min(faults, key=lambda fault: fault.at, default=None) or ending_badly(run)


def chosen_position(reader: GameReader) -> Position | None:
    root, (value, move) = reader.root.position, decision(reader.run.result)
    if value is None or root.place.player == CHANCE:
        return None
    return next(iter(root.by_move.get(key_of(move), [])), None)


def due(visit: Visit, values: Values) -> Range:
    """What should have been returned, from the side that the function counts from."""
    low, high = visit.proven
    if low != high and high <= visit.justified_on_entry.alpha.value:
        low = -inf
    elif low != high and low >= visit.justified_on_entry.beta.value:
        high = inf
    return Range(low, high) if values.signs(visit)[0] > 0 else Range(-high, -low)


class Judge:
    def __init__(self, reader: GameReader, values: Values, task: Task | None) -> None:
        self.reader, self.values, self.task = reader, values, task
        self.run, self.root = reader.run, reader.root
        self.last_visits = {visit.position: visit for visit in reader.visits}

    def faults(self) -> Iterator[WrongStep]:
        answered = not self.run.error and self.values.could_be_right(self.root)
        if answered and not self.task and not any(self._move_faults()):
            return self.wrong_inner_returns()  # its windows and cuts were sound enough
        return self._every_fault()

    def wrong_inner_returns(self) -> Iterator[WrongStep]:
        """There are none if the function is on a scale of its own, which its leaves would show."""
        values = self.values
        with_values = [v for v in values.returning_visits if values.returned(v) is not None]
        wrong = [visit for visit in with_values if not values.could_be_right(visit, trusting=True)]
        if not any(visit.score for visit in wrong):
            yield from (self._wrong_return(visit) for visit in wrong if visit.children)

    def _every_fault(self) -> Iterator[WrongStep]:
        # A visit that is made again later may have been a probe, with a narrow window.
        probes = set[Visit]()
        for visit in self.reader.visits:
            made_again = self.last_visits[visit.position] is not visit
            if made_again and self.values.window_given(visit) or visit.parent in probes:
                probes.add(visit)
                continue
            yield from self._window_faults(visit)
            if self.task:
                yield from self._depth_faults(visit, self.task.depth)
                yield from self._missed_cut_faults(visit, self.task)
            if visit.end is not None:
                yield from self._cut_faults(visit)
                yield from self._return_faults(visit)
        if not self.run.error and self.values.could_be_right(self.root):
            yield from self._move_faults()

    def _window_faults(self, visit: Visit) -> Iterator[WrongStep]:
        values, given = self.values, self.values.window_given(visit)
        if not (given and visit.parent and visit.position.children):
            return
        alpha, beta = (end.value for end in visit.justified_on_entry)
        low, high = max(alpha, min(values.lowest, -1)), min(beta, max(values.highest, 1))
        side = values.style.side
        readings = [(given.low, given.high)]
        if side != MAXS_SIDE or not values.returning_visits:
            readings.append((-given.high, -given.low))
        if not any(a <= low and b >= high for a, b in readings):
            if side != MAXS_SIDE and SIDES["the side of the player to move"](visit) < 0:
                alpha, beta = -beta, -alpha
            yield WrongStep(
                f"The call for {position_name(visit.position)} was given {window_text(given)}. The "
                f"leaves read so far justify nothing narrower than "
                f"{window_text(given._replace(low=alpha, high=beta))}.",
                visit.start,
            )

    def _depth_faults(self, visit: Visit, depth: float) -> Iterator[WrongStep]:
        name, plies = position_name(visit.position), plural(visit.ply, "ply", "plies")
        if visit.score and visit.score.name == "evaluate":
            if visit.position.place.leaf is not None:
                text = f"It estimated {name}, but the game is over there, so its utility was due."
                yield WrongStep(text, visit.score.at)
            elif visit.ply < depth < inf:
                text = f"It estimated {name}, {plies} down, but the limit is {depth}."
                yield WrongStep(text, visit.score.at)
        elif visit.ply >= depth and visit.children:
            text = f"It searched on below {name}, {plies} down, where an estimate was due."
            yield WrongStep(text, visit.children[0].start)

    def _missed_cut_faults(self, visit: Visit, task: Task) -> Iterator[WrongStep]:
        alpha, beta = (end.value for end in visit.justified_on_entry)
        shut = alpha > beta or alpha == beta and task.rules.get("prune_on_equal")
        if task.wasteful and shut and visit.parent and visit is not visit.parent.children[0]:
            text = (
                f"It went on to {position_name(visit.position)}, but a cut was due at "
                f"{position_name(visit.parent.position)}: by the leaves read, MAX is sure of "
                f"{number(alpha)} and MIN of {number(beta)}."
            )
            if held := self.values.window_at(visit.start - 1):
                text += f" It held {window_text(held)}."
            yield WrongStep(text, visit.start)

    def _cut_faults(self, visit: Visit) -> Iterator[WrongStep]:
        alpha, beta = visit.justified_on_exit
        strict = self.task and self.task.rules.get("prune_on_equal") is False
        reason = "The leaves read so far do not justify this cut: a skipped move could matter."
        if strict and alpha.value == beta.value:
            reason = f"Both players are sure of {number(alpha.value)}, and a tie is no cut here."
        elif visit.may_cut:
            return
        if visit.skipped:
            moves = plural(len(visit.skipped), "move")
            text = f"It left {position_name(visit.position)} with {moves} untried. {reason}"
            yield WrongStep(text, line_of_cut(self.reader, visit))

    def _return_faults(self, visit: Visit) -> Iterator[WrongStep]:
        values, call = self.values, visit.calls[0] if visit.calls else None
        if values.returned(visit) is not None:
            if not values.could_be_right(visit):
                yield self._wrong_return(visit)
        elif call and call.returned is None and isinstance(self.run.error, TypeError):
            yield self._wrong_return(visit)  # the None is what its caller could not use

    def _wrong_return(self, visit: Visit) -> WrongStep:
        values, position = self.values, visit.position
        value, right = values.returned(visit), due(visit, values)
        text = f"It returned {number(value)} for {position_name(position)}"
        offered = [values.returned(child) for child in visit.children]
        known = [offer for offer in offered if offer is not None]
        chose = known and known == offered and visit.player != CHANCE
        if chose and value is not None and not any(equal(abs(v), abs(value)) for v in known):
            text += ", which no child gave it"
        if visit.recalled and not right.exact:
            text += f" without searching it. The earlier search proved only {worth(right)}."
        elif right == Range():
            text += ", but it has read nothing that fixes a value there."
        else:
            who = visit.player if visit.player not in ("", CHANCE) else "It"
            text += f". {who} should have returned {worth(right)}{self._because(visit, known)}."
        return WrongStep(text, visit.end or 0)

    def _because(self, visit: Visit, offered: list[float]) -> str:
        if self.values.style.side != MAXS_SIDE:
            return f", counting from {self.values.style.side if visit.parent else MAXS_SIDE}"
        if visit.player == CHANCE:
            return ", the average of the outcomes, each weighted by its probability"
        best, word = (max, "greatest") if visit.player == MAX else (min, "least")
        if 1 < len(offered) <= MOST_LISTED and Range(best(offered), best(offered)) == visit.proven:
            return f", the {word} of {listed(map(number, offered))}"
        return ""

    def _move_faults(self) -> Iterator[WrongStep]:
        root, proof, last = self.root, self.reader.proof, self.run.last_line
        if root.player == CHANCE or root.score or not root.position.children:
            return
        value, chosen = root.proven.low, chosen_position(self.reader)
        end = 0 if root.player == MAX else 1
        achieving = [c for c in root.position.children if equal(proof.of(c)[end], value)]
        if chosen in achieving or not achieving or value == (-inf, inf)[end]:
            return
        instead = f"Move {preview(achieving[0].move)} is known to achieve {number(value)}."
        move, visit = preview(decision(self.run.result)[1]), self.last_visits.get(chosen)  # type: ignore[arg-type]
        if not chosen:
            text = f"It returned the move {move}, which is not one of the root's moves."
        elif visit and equal(visit.proven[1 - end], value):
            change = "changed its move to" if chosen.rank > achieving[0].rank else "chose move"
            text = (
                f"It {change} {move} on a {number(value)} that is only a bound: "
                f"{position_name(chosen)} is worth {worth(_useful(visit.proven, end))}, since its "
                "search was cut short."
            )
            last = min(last, (visit.end or last) + 1) if visit.calls else last
        elif visit:
            text = f"It returned move {move}, which is worth {worth(_useful(visit.proven, end))}."
        else:
            text = f"It returned move {move}, which it never searched."
        yield WrongStep(f"{text} {instead}", last)


def _useful(known: Range, chooser: int) -> Range:
    """The end that shows MAX (0) or MIN (1) how good a move can be."""
    return known if known.exact else (Range(high=known.high), Range(low=known.low))[chooser]


def line_of_cut(reader: GameReader, visit: Visit) -> int:
    """The index of the Line that cuts: the `break` before the return, or the `if` guarding it."""
    lines, end = reader.run.lines, visit.end or 0
    resumed = min((visit.children[-1].end or 0) + 1 if visit.children else end, end)
    call = lines[min(resumed, len(lines) - 1)].call
    return max(resumed, min(end, call.end - 1)) if visit.calls and call and call.end else end
