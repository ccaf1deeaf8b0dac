"""Which columns of a table, or keys of a dict, hold an edge's ends and its cost."""

import re
from collections.abc import Collection

from gametree.notation.text import Text

FROM = r"from|source|src|origin|start|parent|u|(node|city|state|vertex) ?(1|a)"
TO = (
    r"to|target|dst|dest|destination|end|child|v|(node|city|state|vertex) ?(2|b)"
    r"|neighbou?r|successor"
)
COST = r"(cost|weight|dist|distance|length|km|miles|time)\b.*"
LABEL = r"(\w+[ _])?id|index|no\.?|nr|number|edge|row|name|label|notes?|"
ESTIMATE = r"h([_( ].*)?|heur.*|estimate.*"
DIRECTION = r".*(direct(ed|ion)|(one|two|both).?way|revers|symmetr).*|dir|way"
ASK_DIRECTION = (
    "Are the edges one-way or two-way? Say directed=True or directed=False. For some of each, "
    "write only lines such as S -> A: 2 and A - G: 3."
)


def headed(pattern: str, headings: list[str]) -> list[int]:
    """The columns whose heading matches `pattern`."""
    return [i for i, heading in enumerate(headings) if re.fullmatch(pattern, heading, re.I)]


def cost_column(
    text: Text, at: int, headings: list[str], numeric: Collection[int], directed: bool | None
) -> list[int]:
    """The one column that holds the cost, or none. No other column may change the graph."""
    if directed is None and headed(DIRECTION, headings):
        raise text.error(at, ASK_DIRECTION)
    if headed(ESTIMATE, headings):
        raise text.error(
            at, "An edge cannot hold an estimate. Remove it, and add lines such as h(A) = 3."
        )
    known = headed(f"{FROM}|{TO}|{LABEL}|{DIRECTION}", headings)
    others, costs = [i for i in range(len(headings)) if i not in known], headed(COST, headings)
    rivals = [i for i in others if i in costs or i in numeric] if costs else others
    if len(named := headed(r"cost\b.*", headings)) == 1:
        return named
    if rivals == costs and len(costs) < 2:
        return costs
    choices = " or ".join(repr(headings[i]) for i in rivals)
    raise text.error(
        at, f"Is the cost {choices}? Rename the right one `cost`, and remove any other."
    )
