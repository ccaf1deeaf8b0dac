import pytest
from test_drill_in_lab import Drill

import gametree as gt

KINDS = ["admissible", "leaf_range", "reorder", "iterative_deepening", "ida_star"]


@pytest.mark.slow
def test_each_kind_is_answered_in_its_form(lab):
    page = lab.run(["import gametree as gt", *(f"gt.practice({kind!r})" for kind in KINDS)])
    for index, kind in enumerate(KINDS):
        drill, question = Drill(page, index), gt.question(kind, 1)
        drill.click("Check")
        drill.says(f"“{question.parts[0].label}” is blank.")
        assert drill.flagged.count() == 1
        for part in question.parts:
            drill.root.get_by_label(part.label).fill(part.shown.replace("; ", "\n"))
        drill.keys("Enter")
        drill.says("10 out of 10. All correct.")
        drill.click("Show solution")
        drill.says(question.worked.sentences[0])
    assert lab.errors() == []
