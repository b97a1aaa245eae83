"""Controls hold still, the board fits where it is put, and keys do what they should."""

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import action, card, click_through, figure

SEVEN = "game = pw.Game(7); board = pw.PyramidWidget(game); board"
BOXES = """board => {
    const {x, y} = board.getBoundingClientRect();
    return [...board.querySelectorAll(".controls button:not([hidden]), .pile")]
        .map((node) => node.getBoundingClientRect())
        .map((box) => [box.x - x, box.y - y, box.width, box.height].map(Math.round));
}"""


@pytest.mark.parametrize("width", [360, 700, 1200])
def test_no_control_moves_and_the_board_fits_its_container(lab, width):
    board = lab.show(f"""
        game = pw.Game("212788980836#32", rules="egypt")
        ipywidgets.Box([pw.PyramidWidget(game)], layout={{"width": "{width}px"}})
    """)
    boxes = board.evaluate(BOXES)
    for name in (
        "odds",
        "hint",
        "draw",
        "undo",
        "undo",
        "moves",
        "games",
        "new",
        "options",
        "help",
    ):
        action(board, name)
        lab.ask("1")
        assert board.evaluate(BOXES) == boxes, name
    lab.page.keyboard.press("Escape")
    expect(board.locator(".drawer")).to_be_hidden()
    lab.ask("[game.play(game.legal_moves[-1]) for _ in range(99) if game.legal_moves]")
    expect(board.locator(".outcome")).to_be_visible()
    assert board.evaluate(BOXES) == boxes
    table = board.locator(".table").bounding_box()
    assert board.locator(".outcome").bounding_box()["y"] >= table["y"] + table["height"]
    assert board.bounding_box()["width"] <= width
    for part in (".header", ".name", ".controls", ".notices"):
        assert board.locator(part).evaluate("node => node.scrollWidth <= node.clientWidth"), part
    board.get_by_role("button", name="Close Odds").click()
    expect(board.locator(".side")).to_be_hidden()


def test_a_double_click_does_nothing_that_a_click_would_not(lab):
    board = lab.show("game = pw.Game(7); pw.PyramidWidget(game, layout={'width': '360px'})")
    board.locator("[data-action=odds]").dblclick()
    action(board, "new")
    board.locator("[data-option=seed]").fill("ada")
    board.locator("[data-action=deal]").dblclick()
    expect(board.locator(".seed")).to_have_text("seed ada")
    expect(board.locator(".selected")).to_have_count(0)
    assert lab.ask("[game.seed, game.history, game.assisted]") == ["ada", [], False]


def test_a_card_in_flight_does_not_take_a_click_on_the_stock(lab):
    board = lab.show("game = pw.Game(103); pw.PyramidWidget(game)")
    lab.page.emulate_media(reduced_motion="no-preference")
    action(board, "draw")
    expect(board.locator("[data-area=waste]")).to_have_count(1)
    hit = """board => new Promise((done) => {
        const stock = board.querySelector(".stock-button");
        new MutationObserver((_, observer) => {
            observer.disconnect();
            const {x, y, width, height} = stock.getBoundingClientRect();
            const top = board.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
            done(stock.contains(top));
        }).observe(board.querySelector(".cards"), {childList: true});
        stock.click();
    })"""
    assert board.evaluate(hit)


def test_forecasts_are_typed_over_the_last_one_between_draws(lab):
    board = lab.show("board = pw.PyramidWidget(seed=7); board.ask(pw.next_pairs()); board")
    action(board, "draw")
    for guess in ("0", "2/5"):
        expect(board.locator("[data-option=forecast]")).to_be_focused()
        lab.page.keyboard.type(f"{guess}\n")
        expect(board.locator(".stock-button")).to_be_focused()
        expect(board.locator(".message")).not_to_contain_text("forecast")
        lab.page.keyboard.type("dd")
    assert lab.ask("list(board.predictions.table.guess)") == [0, 0.4]


def test_it_fits_a_laptop_and_a_projector(lab):
    page = lab.page
    source = """
        game = pw.Game(7, rules="egypt")
        board = pw.PyramidWidget(game, show_odds=True, selected=["Td"])
        for rank in (2, 8, 9): board.pin(pw.count(rank=rank, in_next=5) >= 1)
        board
    """
    fits = "side => side.scrollHeight <= side.clientHeight"
    try:
        page.set_viewport_size({"width": 1366, "height": 660})
        room = page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
        assert lab.show(SEVEN).bounding_box()["height"] <= room
        page.set_viewport_size({"width": 1280, "height": 720})
        board = lab.show(source)
        assert board.locator(".side > div").evaluate(fits)
        action(board, "fullscreen")
        expect(board.locator("[data-action=fullscreen]")).to_have_attribute("aria-pressed", "true")
        assert board.locator(".side > div").evaluate(fits)
        assert board.evaluate("b => parseFloat(getComputedStyle(b).fontSize)") > 16
        assert board.bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
        action(board, "fullscreen")
        expect(board.locator("[data-action=fullscreen]")).to_have_attribute("aria-pressed", "false")
    finally:
        page.set_viewport_size({"width": 1366, "height": 900})


def test_saving_other_layouts_and_input_methods(lab):
    board = lab.show(SEVEN)
    click_through(board, ["Kh"])
    assert lab.page.evaluate(f"{lab.PANEL}.context.model.dirty")
    lab.page.keyboard.press("Control+s")
    lab.page.wait_for_function(f"!{lab.PANEL}.context.model.dirty")
    card(board, "6c").dispatch_event("keydown", {"key": "\u0432", "code": "KeyD"})
    expect(board.locator(".stock-button")).to_have_text("Stock 23")
    action(board, "new")
    board.locator("[data-option=seed]").fill("ni")
    board.locator("[data-option=seed]").dispatch_event(
        "keydown", {"key": "Enter", "isComposing": True}
    )
    action(board, "undo")
    expect(board.locator(".stock-button")).to_have_text("Stock 24")
    expect(figure(board, "score")).to_have_text("5")
    assert not board.locator("button:not([tabindex])").count(), "Safari's Tab would skip it"


def test_tab_reaches_the_board_from_its_cell(lab):
    board = lab.show(SEVEN)
    lab.page.locator(".jp-Cell").first.focus()
    for _ in range(12):
        lab.page.keyboard.press("Tab")
        if board.evaluate("board => board.matches(':focus-within')"):
            return
    raise AssertionError("Tab never reached the board")
