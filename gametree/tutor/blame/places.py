"""Where each kind of fault is usually made, for those that no single edit can undo."""

import re

from gametree.tracing.stand_in import is_game
from gametree.tutor.blame.evidence import Spot
from gametree.tutor.by_code.examiner import Trial

# The jobs that lines do, each as a pattern in their text.
GOAL_TEST = r"is_goal"
ADDING = (
    r"heappush|\.put\(|(?<!path)(?<!route)\.(append|appendleft|extend|insert|push|add)\(.*[,\[(]"
)
TAKING = r"heappop|\.pop|\.get\(\)|\bmin\(|\.sort\(|sorted\("
ADMITTING = r"^(el)?if .*\bin\b"
MARKING = r"\.(add|append)\([\w.]+\)"
COSTING = r"action_cost|\bg\w* = "
ESTIMATING = r"heuristic"
LOOPING = r"^for .*actions|^for .* in \w*(moves|children|neigh|succ)"
RECURSING = r"\w\(.*(\.result\(|child|alpha.*beta).*\)"
SCORING = r"\.utility\(|\.evaluate\("
TURN = r"to_move|\bnot \w*max|-\w*(colou?r|sign|player)"
CHOOSING = r"\b(max|min)\b"
NARROWING = r"^(self\.)?(alpha|beta)\b.* = "
SHARING = r"^(nonlocal|global) |^def .*=\s*(\[|\{|set\()"
STARTING = r"[=,] 0\b"
RETURNING = r"^return .*,"
LIMIT = r"^(el)?if .*(depth|ply)"

BY_MISTAKE = {
    "shared-bounds": (SHARING, NARROWING),
    "root-keeps-no-bound": (r"^(?!def ).*\.result\((?!.*alpha)", RECURSING),
    "parent-bound-only": (RECURSING,),
    "never-prunes": (RECURSING, NARROWING),
    "prunes-one-side": (RECURSING, NARROWING),
    "same-side": (TURN, CHOOSING),
    "unsigned-negamax": (SCORING,),
    "starts-at-zero": (STARTING,),
    "wrong-move": (RETURNING,),
    "depth-off-by-one": (LIMIT,),
    "assumes-alternation": (TURN, RECURSING),
    "goal-on-generation": (GOAL_TEST,),
    "keeps-first-route": (ADMITTING, MARKING),
    "never-reopens": (ADMITTING, MARKING),
    "ignores-cost": (ADDING, COSTING, TAKING),
    "ignores-heuristic": (ESTIMATING, ADDING, TAKING),
    "compares-states": (ADDING,),
    "no-repeat-check": (ADMITTING, ADDING, LOOPING),
    "stack-for-queue": (TAKING, ADDING),
}


def usual_places(spots: list[Spot], failure: Trial, mistake: str | None) -> list[Spot]:
    """Those of `spots` that do a job with which this fault is bound up: the best for each first."""
    jobs: tuple[str, ...] = BY_MISTAKE.get(mistake or "", ())
    if not jobs and not is_game(failure.subject) and failure.fault not in ("error", "shape"):
        jobs = ADMITTING, ADDING, TAKING
    body = [spot for spot in spots if not spot.text.startswith("def ") or SHARING in jobs]
    doing = [[spot for spot in body if re.search(job, spot.text)] for job in jobs]
    return [each[0] for each in doing if each] + [spot for each in doing for spot in each[1:]]
