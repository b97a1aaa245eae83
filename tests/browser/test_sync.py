"""One truth between the board and the game, in JupyterLab."""

import pytest
from playwright.sync_api import expect

import pyramid_widget as pw
from tests.browser.hosts import (
    WINNABLE,
    Notebook,
    click_through,
    figure,
    jupyter,
    selectors,
    win_by_clicks,
    write_notebook,
)


def test_a_game_is_won_by_clicks_and_a_new_deal_keeps_the_variable(lab):
    lab.page.emulate_media(reduced_motion="no-preference")
    board = lab.show(WINNABLE)
    win_by_clicks(board)
    expect(board.locator(".outcome")).to_contain_text("You won!")
    assert lab.ask("[game.status, board.status, board.score]") == ["won", "won", 1260]
    board.locator("[data-offer=new]").click()
    expect(board.locator("[data-card]")).to_have_count(28)
    expect(board.locator(".seed")).to_have_text(f"seed {lab.ask('game.seed')}")


def test_moves_from_a_cell_show_while_it_sleeps(lab):
    board = lab.show("game = pw.Game(7); pw.PyramidWidget(game)")
    lab.start("for _ in range(3):\n    game.draw()\n    time.sleep(0.7)", cell=1)
    for card in ("6s", "9d", "8s"):
        expect(board.locator(f"[data-card='{card}']")).to_be_visible()
    lab.finish()


def test_views_and_boards_of_one_game_agree_and_others_stay_apart(lab):
    boards = lab.show("""
        game = pw.Game(7); a = pw.PyramidWidget(game); label = ipywidgets.IntText()
        ipywidgets.jsdlink((a, "score"), (label, "value"))
        top = ipywidgets.HBox([a, pw.PyramidWidget(game)])
        ipywidgets.VBox([label, top, a, pw.PyramidWidget(seed=7)])
    """)
    expect(boards).to_have_count(4)
    assert min(boards.nth(i).bounding_box()["width"] for i in (0, 1)) > 400
    click_through(boards.nth(2), ["Kh"])
    click_through(boards.nth(1), ["6c 7h"])
    expect(figure(boards, "score")).to_have_text(["10", "10", "10", "0"])
    expect(lab.page.locator(".widget-text input")).to_have_value("10")


BURST = """async (board, selectors) => {
    const targets = selectors.map((selector) => board.querySelector(selector));
    targets.forEach((target, i) => setTimeout(() => target.click(), 5 * i));
    await new Promise((done) => setTimeout(done, 100));
}"""


SLEEP = "import time; print('busy', flush=True); time.sleep(3); during = len(game.history)"
# Recent ipykernels send a click to the shell that last wrote to its widget. Without that, as in
# earlier ones, clicks run on a subshell's thread beside the cell.
UNROUTED = "b.comm._reply_subshell_for = None\n"


@pytest.mark.parametrize("subshells", ["disabled", "perCommTarget"])
def test_no_click_is_lost_doubled_or_reordered(page, tmp_path, subshells):
    game = pw.Game(7)
    game.play("Kh, draw, 6c 7h, draw, draw, draw, draw, draw, draw, draw, draw, draw, draw")
    game.play(["draw"] * 6)
    clicks = selectors(game.history)
    assert len(clicks) == 20
    write_notebook(tmp_path / "burst.ipynb", "", "", "")
    with jupyter(tmp_path, subshells) as url:
        # The setting reaches only the notebooks that are opened after start-up.
        lab = Notebook(page, url("/lab"), then_open="burst.ipynb")
        for busy in (None, SLEEP, UNROUTED + SLEEP):
            board = lab.show(
                "import pyramid_widget as pw; game = pw.Game(7); b = pw.PyramidWidget(game); b"
            )
            if busy:
                lab.start(busy, 1)
                page.locator(".jp-OutputArea-output", has_text="busy").first.wait_for()
            board.evaluate(BURST, clicks)
            if busy and subshells == "disabled":
                expect(board.locator(".message")).to_contain_text("Waiting for Python")
            expect(board.locator(".stock-button")).to_have_text(f"Stock {len(game.stock)}")
            lab.finish()
            assert lab.ask("game.history") == list(game.history)
        assert (lab.ask("during") > 0) is (subshells != "disabled"), "the setting took effect"
        board = lab.show("game = pw.Game(7, rules=pw.Rules(None)); pw.PyramidWidget(game)")
        lab.start("for _ in range(10_000): game.play(game.legal_moves[-1])\ngame.remove('Kh')", 1)
        lab.finish()
        expect(figure(board, "pass")).to_have_text("401 of ∞")
        expect(figure(board, "score")).to_have_text("5")
    assert "rate exceeded" not in (tmp_path / "server.log").read_text()


def test_a_reload_restores_and_a_restart_offers_the_way_back(page, server):
    folder, url = server
    write_notebook(folder / "trouble.ipynb", "", "")
    lab = Notebook(page, url("/lab/workspaces/trouble/tree/trouble.ipynb"))
    board = lab.show("import pyramid_widget as pw; game = pw.Game(7); pw.PyramidWidget(game)")
    click_through(board, ["Kh", "draw"])
    expect(board.locator("[data-card='6s']")).to_be_visible()
    lab.command("docmanager:save")
    page.reload()
    lab.wait_for_kernel()
    click_through(board, ["6s 7h"])
    expect(figure(board, "score")).to_have_text("10")
    page.evaluate(f"{lab.PANEL}.sessionContext.restartKernel()")
    expect(board).to_have_attribute("data-link", "disconnected")
    line = board.locator(".rescue code").text_content()
    lab.wait_for_kernel()
    expect(figure(lab.show(line), "score")).to_have_text("10")
    assert lab.ask("game.history") == ["Kh", "draw", "6s 7h"]
