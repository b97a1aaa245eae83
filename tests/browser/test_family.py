"""A game of each of the family, each won by another kind of input."""

from playwright.sync_api import expect

import pyramid_widget as pw
from tests.browser.hosts import card, figure, selectors


def deal(lab, rules, width="auto"):
    source = f"pw.PyramidWidget(pw.winnable_game({rules!r}, 7), layout=dict(width={width!r}))"
    board = lab.show(source)
    return board, pw.solve(pw.winnable_game(rules, 7)).moves


def test_egypt_by_dragging(lab):
    board, line = deal(lab, "egypt")
    assert "store" in {move.kind for move in line}
    for move in line:
        first, *rest = (board.locator(selector) for selector in selectors([move]))
        if rest:
            for name in move.cards:
                expect(card(board, name)).to_contain_class("playable")
            first.drag_to(rest[0])
        else:
            first.click()
        lab.ask("1")
    expect(board).to_have_attribute("data-status", "won")


def test_giza_by_touch_on_a_phone(lab):
    board, line = deal(lab, "giza", "360px")
    buried = board.locator("[data-area=column].covered")
    expect(buried).to_have_count(16)
    assert buried.evaluate_all("""cards => cards.every((card) => {
        const {x, y, width, height} = card.querySelector(".rank").getBoundingClientRect();
        return card.getRootNode().elementFromPoint(x + width / 2, y + height * 0.75) === card;
    })"""), "every rank can be read"
    for selector in selectors(line):
        board.locator(selector).tap()
    expect(board).to_have_attribute("data-status", "won")


def test_tut_by_clicks(lab):
    board, line = deal(lab, "tut")
    for selector in selectors(line):
        board.locator(selector + ".playable" * selector.startswith("[")).click()
    expect(board).to_have_attribute("data-status", "won")


def test_the_wastes_and_the_store_by_keyboard_with_spoken_names(lab):
    board, keys = (
        lab.show("game = pw.Game(7, rules='egypt'); pw.PyramidWidget(game)"),
        lab.page.keyboard,
    )

    def go_to(name):
        target = board.get_by_role("button", name=name, exact=True)
        expect(target).to_be_visible()
        for _ in range(13):
            if not target.evaluate("node => node.matches(':focus')"):
                keys.press("ArrowRight")
        keys.press("Enter")

    board.locator(".stock-button").focus()
    keys.press("d")
    go_to("9 of diamonds, waste 2, exposed")
    go_to("Store")
    go_to("9 of diamonds, store, exposed")
    go_to("4 of hearts, row 7, exposed")
    expect(figure(board, "score")).to_have_text("5")
    go_to("6 of spades, waste 1, exposed")
    keys.press("s")
    expect(board.locator(".unseen")).to_contain_text("Stored 6 of spades")
