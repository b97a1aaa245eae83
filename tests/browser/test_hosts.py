"""A game in each of the other hosts, and a picture where there is no kernel."""

import contextlib

import nbformat
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from tests.browser.hosts import (
    WINNABLE,
    Notebook,
    click_through,
    figure,
    free_port,
    serve,
    win_by_clicks,
    write_notebook,
)
from tests.browser.lite import build_site

SOURCE = f"import pyramid_widget as pw\n{WINNABLE}"


@contextlib.contextmanager
def opened(page, folder, arguments):
    port = free_port()
    url = f"http://127.0.0.1:{port}/"
    page.emulate_media(reduced_motion="reduce")
    with serve([argument.format(port=port) for argument in arguments], folder, url):
        yield url


def test_notebook_7(page, server):
    folder, url = server
    write_notebook(folder / "seven.ipynb", "", "")
    page.emulate_media(reduced_motion="reduce")
    board = Notebook(page, url("/notebooks/seven.ipynb")).show(SOURCE)
    board.locator(".playable").nth(0).click()
    page.keyboard.type("dd")
    expect(board.locator(".stock-button")).to_have_text("Stock 22")
    page.keyboard.type("uu")
    expect(board.locator(".unseen")).to_contain_text("Took back")
    expect(page.locator(".jp-Cell")).to_have_count(2)
    win_by_clicks(board)


def test_voila(page, tmp_path):
    write_notebook(tmp_path / "play.ipynb", SOURCE)
    arguments = ["voila", "play.ipynb", "--no-browser", "--port={port}", "--Voila.ip=127.0.0.1"]
    with opened(page, tmp_path, [*arguments, "--theme=dark"]) as url:
        page.goto(url)
        expect(page.locator(".board")).to_have_attribute("data-dark", "", timeout=60_000)
        win_by_clicks(page.locator(".board"))
        height = page.locator(".board").bounding_box()["height"]
        # As in VS Code: a frame far taller than the screen.
        page.evaluate(
            "url => { document.body.innerHTML = `<iframe src='${url}' width=1200 height=14000>` }",
            url,
        )
        framed = page.frame_locator("iframe").locator(".board")
        expect(framed.locator("[data-card]")).to_have_count(28, timeout=60_000)
        assert 350 < framed.bounding_box()["height"] < height


MARIMO = """
import marimo
app = marimo.App()

@app.cell
def _():
    import marimo as mo
    import pyramid_widget as pw
    board = mo.ui.anywidget(pw.PyramidWidget(pw.winnable_game(seed=7)))
    board
    return board, mo, pw

@app.cell
def _(board, mo):
    mo.md(f"Python has {board.status} after {len(board.game.history)} moves")
    return

@app.cell
def _(mo, pw):
    game = pw.Game(7)
    moved, set_moved = mo.state(game)
    game.observe(set_moved)
    pw.PyramidWidget(game)
    return game, moved

@app.cell
def _(game, mo):
    button = mo.ui.button(label="Turn one", on_click=lambda _: game.draw())
    button
    return

@app.cell
def _(mo, moved):
    mo.md(f"The state has {len(moved().history)} moves")
    return
"""


def test_marimo_reruns_dependent_cells(page, tmp_path):
    (tmp_path / "play.py").write_text(MARIMO)
    arguments = ["marimo", "run", "play.py", "--headless", "--host=127.0.0.1", "--port={port}"]
    with opened(page, tmp_path, arguments) as url:
        page.goto(url)
        expect(page.get_by_text("Python has playing after 0 moves")).to_be_visible(timeout=60_000)
        win_by_clicks(page.locator(".board").first)
        expect(page.get_by_text("Python has won after 42 moves")).to_be_visible()
        click_through(page.locator(".board").last, ["Kh"])
        expect(figure(page.locator(".board"), "score")).to_have_text(["1260", "5"])
        page.get_by_role("button", name="Turn one").click()
        expect(page.get_by_text("The state has 2 moves")).to_be_visible()


def test_jupyterlite_with_no_threads_numba_or_numpy(page, tmp_path, wheel):
    site = build_site(tmp_path, wheel)
    with opened(page, site, ["http.server", "{port}", "--bind=127.0.0.1"]) as url:
        lab = Notebook(page, f"{url}lab/index.html?path=play.ipynb")
        for cell in (0, 1):  # the installation, and the board
            lab.run(cell)
        expect(page.locator(".board [data-card]")).to_have_count(28, timeout=60_000)
        lab.command("notebook:clear-all-cell-outputs")
        board = lab.show(SOURCE)
        board.locator("[data-action=odds]").click()
        expect(board.locator(".odds")).to_contain_text("24 unseen cards")
        for name, words in (("action=hint", "Fair hint"), ("offer=solver-hint", "keeps a win")):
            board.locator(f"[data-{name}]").click()
            expect(board.locator(".message")).to_contain_text(words)
        win_by_clicks(board)
        lab.start("game.new_deal(7, rules=pw.Rules(None))\ngame.play(['draw'] * 24)", 1)
        lab.finish()
        lab.start("for _ in range(1000): game.play(game.legal_moves[-1])", 1)
        lab.finish()
        expect(figure(board, "pass")).to_have_text("41 of ∞")
        click_through(board, ["Kh"])
        expect(figure(board, "score")).to_have_text("5")


def test_a_picture_shows_where_the_board_cannot(page, server):
    folder, url = server
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SOURCE)])
    NotebookClient(notebook, store_widget_state=False).execute()
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    for sanitize in (True, False):
        html = HTMLExporter(sanitize_html=sanitize).from_notebook_node(notebook)[0]
        assert 'src="data:image/svg+xml' in html and "&lt;img" not in html
    nbformat.write(notebook, folder / "untrusted.ipynb")
    Notebook(page, url("/lab/workspaces/untrusted/tree/untrusted.ipynb"))
    picture = page.locator(".jp-OutputArea img")
    expect(picture).to_be_visible()
    assert picture.evaluate("image => image.naturalWidth") > 400
