"""Under the command, a game outlasts a reload, a restart and a shutdown."""

from playwright.sync_api import expect

import pyramid_widget as pw
from tests.browser.hosts import Notebook, action, jupyter

PLAY = "/lab/tree/play.ipynb"


def run_first_cell(lab):
    lab.run(0)
    return lab.page.locator(".board")


def draw_to(board, stock):
    action(board, "draw")
    expect(board.locator(".stock-button")).to_have_text(f"Stock {stock}")


def test_reload_export_restart_shut_down_and_come_back(page, tmp_path):
    def command():
        return jupyter(tmp_path, command=("pyramid_widget", "labs"), quiet=False)

    def written(moves):
        while list(pw.Journal(tmp_path / "labs" / "my-games").to_frame().moves) != [moves]:
            assert next(tries)
            page.wait_for_timeout(100)

    page.set_viewport_size({"width": 1280, "height": 800})
    tries = iter(range(300, -1, -1))
    with command() as url:
        lab = Notebook(page, url(PLAY))
        draw_to(run_first_cell(lab), 23)
        written(1)
        strip = page.locator(".notices").bounding_box()
        room = page.locator(".jp-WindowedPanel-outer").bounding_box()
        assert strip["y"] + strip["height"] <= room["y"] + room["height"], "messages are in sight"
        expect(page.locator(".Toastify__toast")).to_have_count(0)
        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()  # before any save
        lab.wait_for_kernel()
        board = run_first_cell(lab)
        draw_to(board, 22)
        lab.command("docmanager:save")
        page.reload()
        lab.wait_for_kernel()
        draw_to(board, 21)
        written(3)
        export = page.context.browser.new_page()
        html = export.request.get(url("/nbconvert/html/play.ipynb") + "&sanitize_html=true").text()
        export.route("**/*", lambda route: route.abort())
        export.set_content(html)
        picture = export.locator(".jp-OutputArea img").get_attribute("src")
        assert "stock: 21" in export.evaluate("async src => (await fetch(src)).text()", picture)
        export.close()
        page.evaluate(f"{lab.PANEL}.sessionContext.shutdown()")
        expect(board).to_have_attribute("data-link", "disconnected")
        expect(board.locator(".rescue:visible")).to_contain_text("Run the cell again")
        page.goto("about:blank")
    with command() as url:
        lab = Notebook(page, url(PLAY))
        expect(page.locator(".jp-OutputArea img")).to_be_visible()
        expect(page.get_by_text("Error displaying widget")).to_have_count(0)
        draw_to(run_first_cell(lab), 20)
    assert not list(tmp_path.glob(".JUPYTERLAB_SETTINGS/**/notification*"))


def test_a_phone_gets_the_whole_screen_and_an_old_board_says_so(browser, tmp_path):
    phone = {"viewport": {"width": 390, "height": 844}, "user_agent": "Mozilla/5.0 Mobile Safari"}
    with jupyter(tmp_path, command=("pyramid_widget", "labs")) as url:
        page = browser.new_page(**phone)
        page.on("dialog", lambda dialog: dialog.accept())
        lab = Notebook(page, url(PLAY))
        assert run_first_cell(lab).bounding_box()["width"] > 280
        source = "game = pw.Game(7); pw.PyramidWidget(game)"
        lab.show(source)
        lab.command("docmanager:save")
        draw_to(lab.show(source), 23)
        page.reload()
        lab.wait_for_kernel()
        expect(page.locator(".board .message")).to_contain_text("This board is out of date")
        page.close()
