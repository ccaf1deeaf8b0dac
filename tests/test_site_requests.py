"""What the page that runs Python in the browser is told."""

import json

from gametree.teaching.site.requests import answer


def asked(do, **form):
    return json.loads(answer(json.dumps({"do": do, "form": form})))


def test_a_line_that_was_not_used_is_named():
    text = "Our homework\nS A 2\nA G 1"
    reply = asked("step", algorithm="ucs", text=text, start="S", goal="G")
    assert reply["packed"] and "Our homework" in reply["printed"]


def test_a_drill_follows_the_rule_for_ties():
    reply = asked("drill", algorithm="alphabeta", text="4 6; 4 1", cut="strict")
    assert "α > β" in json.dumps(reply["view"], ensure_ascii=False)
