import pytest
from playwright.sync_api import expect

SLOW = """
def forever(game, state, depth):
    time.sleep(0.2)
    while depth == 2:
        time.sleep(0.05)
    return gt.minimax(game, state, depth=depth)
try:
    gt.plot_node_counts([forever], gt.TicTacToe(), [1, 2])
except KeyboardInterrupt:
    pass
"""


@pytest.mark.slow
def test_a_slow_plot_shows_progress_and_wipes_it_when_interrupted(lab):
    page = lab.run(["import time\nimport gametree as gt"])
    cell = "jupyterapp.shell.currentWidget.content.model.cells.get(0)"
    page.evaluate(f"source => {cell}.sharedModel.setSource(source)", SLOW)
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    output = page.locator(".jp-Cell-outputArea").first
    expect(output).to_contain_text("Counting:  50%", timeout=60_000)
    lab.command("notebook:interrupt-kernel")
    expect(output).to_have_text("")
