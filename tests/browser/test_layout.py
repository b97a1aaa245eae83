"""Every panel and state, at every size: nothing is cut off, overlaps or hides behind a drawer.

Set ``PYRAMID_SCREENSHOTS`` to a folder to keep a picture of each.
"""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import action, click_through, figure

SCREENS = {
    "laptop": (1366, 768),
    "small": (1024, 640),
    "phone": (390, 844),
    "landscape": (667, 340),
}
FAULTS = Path(__file__).with_name("layout_faults.js").read_text()
DRAWERS = ("new", "moves", "today", "games", "discard", "options", "help")
#: Four rule sets in Games, a journal that cannot be written, and the longest header.
CROWDED = """
    game = pw.Game(1); board = pw.PyramidWidget(game)
    for rules in ["tut", "casual", "giza", pw.Rules(2, stock="threes", store=True)] * 6:
        game.play(game.legal_moves[0]); game.new_deal(rules=rules)
    game.new_deal("603997#144", rules="microsoft")
    board._state.recorder.trouble = "Not saved in my-games: No space left on device."
    game.draw()
    board
"""
LESSON = """
    game = pw.Game(7, rules="egypt"); board = pw.PyramidWidget(game, show_odds=True)
    board.pin(pw.next_pairs()); board.ask(pw.next_pairs()); board
"""
LOST = """
    game = pw.Game(2, rules="egypt")
    while game.legal_moves: game.play(pw.strategies.greedy(game.view))
    pw.PyramidWidget(game)
"""


@pytest.fixture(params=SCREENS)
def screen(request, lab):
    """Shows boards at one size, and checks them. A phone on its side is in full screen."""

    class Screen:
        def show(self, source):
            lab.page.evaluate("document.fullscreenElement && document.exitFullscreen()")
            self.board = lab.show(source)
            if request.param == "landscape":
                action(self.board, "fullscreen")
                lab.page.wait_for_function("document.fullscreenElement")
            return self.board

        def check(self, state, *in_sight):
            """With the top of the board at the top of the notebook, these must be on the screen."""
            lab.ask("1")
            for _ in range(5):  # the board measures its room four times a second
                self.board.evaluate("board => { board.scrollIntoView(); board.scrollTop = 0 }")
                faults = self.board.evaluate(FAULTS, [".controls", ".header", *in_sight])
                if not faults:
                    break
                lab.page.wait_for_timeout(300)
            if folder := os.environ.get("PYRAMID_SCREENSHOTS"):
                lab.page.screenshot(path=Path(folder, f"{request.param}-{state}.png"))
            assert faults == [], state

    # JupyterLab's own toolbar can leave its overflow menu open after a change of size.
    lab.page.add_style_tag(content=".jp-Toolbar-responsive-popup { display: none !important }")
    lab.page.set_viewport_size(dict(zip(("width", "height"), SCREENS[request.param], strict=True)))
    yield Screen()
    lab.page.evaluate("document.fullscreenElement && document.exitFullscreen()")
    lab.page.set_viewport_size({"width": 1366, "height": 900})


def test_the_drawers(screen):
    board = screen.show(CROWDED)
    screen.check("crowded", ".unsaved", ".table", ".message")
    first_steps = {"new": "[data-action=deal]", "games": ".progress", "options": "code"}
    for name in DRAWERS:
        action(board, name)
        screen.check(
            name, ".drawer .panel:not([hidden]) .close", *[first_steps.get(name, ".drawer")]
        )
        board.locator(".drawer .close:visible").click()


def test_a_lesson(screen):
    board = screen.show(LESSON)
    screen.check("forecast", ".predict", ".table")
    board.locator("[data-option=forecast]").fill("13/24")
    action(board, "predict")
    action(board, "draw")
    expect(board.locator(".predict")).to_contain_text("It happened")
    action(board, "predict")
    screen.check("odds", ".predict", ".table")


def test_chances_and_a_hint(screen):
    board = screen.show(
        "pw.PyramidWidget(7, rules='egypt', show_odds=True, show_move_chances=True)"
    )
    action(board, "draw")
    expect(board.locator(".chance b")).to_contain_text("%", timeout=180_000)
    action(board, "hint")
    screen.check("chances", ".table", ".message", ".glance, .chance b")


def test_the_end_and_its_review(screen):
    board = screen.show(LOST)
    screen.check("lost", ".outcome", "[data-offer=review]")
    action(board, "games")
    board.locator("[data-offer=review]").click()
    expect(board.locator(".curve")).to_be_visible(timeout=180_000)
    retry = "[data-offer=retry], [data-action=retry]"
    screen.check("review", ".table", ".message", retry, "[data-offer=close]")
    board.locator("button[data-verdict]").first.click()
    expect(board.locator(".message")).to_be_in_viewport()
    action(board, "hint")
    expect(board.locator(".curve")).to_be_visible()


def test_a_puzzle_and_a_win(screen):
    board = screen.show("""
        game = pw.winnable_game("egypt", 7); game.play(pw.solve(game))
        [puzzle] = pw.puzzles("egypt", n=1, seed=1)
        board = pw.PyramidWidget(game); board.practise(puzzle); board
    """)
    board.locator(".stock-button").click()
    screen.check("puzzle", ".table", ".message", "[data-offer=leave]")
    board.locator("[data-offer=leave]").click()
    expect(board.locator(".result")).to_contain_text("Accuracy", timeout=180_000)
    screen.check("won", ".table", ".outcome")


@pytest.mark.parametrize("rules", ["'giza'", "pw.Rules(rows=3, stock='spread', store=True)"])
def test_other_tables(screen, rules):
    screen.show(f"pw.PyramidWidget(7, rules={rules}, theme='plain')")
    screen.check("giza" if "giza" in rules else "small", ".table", ".message")


def test_two_narrow_boards(lab):
    boards = lab.show("""
        games = [pw.Game("212788980836#32", rules=r) for r in ("egypt", "microsoft")]
        for game in games: game.draw()
        ipywidgets.HBox([*map(pw.PyramidWidget, games)], layout={"width": "560px"})
    """)
    assert [board.evaluate(FAULTS, []) for board in boards.all()] == [[], []]


@pytest.mark.parametrize("width", [300, 360, 620, 700])
def test_the_table_stays_put_as_the_score_grows(lab, width):
    board = lab.show(f"""
        game = pw.winnable_game("casual", 603997); line = pw.solve(game.copy()).moves
        pw.PyramidWidget(game, layout={{"width": "{width}px"}})
    """)
    top = "board => board.querySelector('.table').offsetTop"
    before = board.evaluate(top)
    lab.ask("game.play(line)")
    expect(figure(board, "score")).to_have_text(str(lab.ask("game.score")))
    assert (board.evaluate(top), board.evaluate(FAULTS, [])) == (before, [])


def test_the_check_is_able_to_fail(lab):
    board = lab.show("pw.PyramidWidget(7)")
    click_through(board, ["Kh"])
    for selector, style, fault in [
        ("[data-figure=time]", "translate: -4em", "overlaps"),
        ("[data-figure=time]", "translate: 3em", "is cut off"),
        (".notices", "margin-top: 900px", "is out of sight"),
    ]:
        board.locator(selector).evaluate("(node, style) => { node.style = style }", style)
        assert fault in " ".join(board.evaluate(FAULTS, [".notices"]))


def test_the_last_line_is_in_view_in_an_output_of_capped_height(lab):
    board = lab.show("""
        board = pw.PyramidWidget(7); board._say("A long hint. " * 18)
        ipywidgets.Box([board], layout={"max_height": "480px", "overflow": "auto"})
    """)
    expect(board.locator(".notices")).to_be_in_viewport(ratio=0.99)
