import re

from playwright.sync_api import expect

import pyramid_widget as pw
from tests.browser.hosts import action, card, click_through

TRAP = "pw.Game.from_position('2 / 3 J / 2 3 T', waste='J', stock='3 T')"


def test_puzzles_by_pointer_and_by_keyboard(lab):
    best = pw.Puzzle(eval(TRAP)).best[0]
    board = lab.show(f"""
        board = pw.PyramidWidget(7); board.practise([pw.Puzzle({TRAP})] * 2); board
    """)
    expect(board.locator(".name")).to_contain_text("Puzzle 1 of 2")
    expect(board.locator(".hinted, .named")).to_have_count(0)
    expect(board.locator(".practice").get_by_role("img", name=re.compile(" of "))).to_have_count(3)
    click_through(board, ["2d Jd"])
    expect(board.locator(".badge")).to_have_text("✗ Wrong")
    expect(board.locator(".mistaken").first).to_be_visible()
    expect(board.locator("[data-offer=next-puzzle]")).to_be_focused()
    lab.page.keyboard.press("Enter")
    expect(board.locator(".name")).to_contain_text("Puzzle 2 of 2")
    expect(board.locator(".card:focus")).to_have_count(1)
    for name in best.cards:
        card(board, name).press("Enter")
    if not best.cards:
        lab.page.keyboard.press("d")
    expect(board.locator(".badge")).to_have_text("✓ Right")
    board.locator("[data-offer=next-puzzle]").dblclick()
    expect(board.locator(".message")).to_contain_text("1 of 2 right")
    expect(board.locator("[data-card]")).to_have_count(28)
    assert lab.ask("[board.game.history, board.game.assisted]") == [[], False]


def test_today_is_on_a_bar_of_twelve(lab):
    board = lab.show("pw.PyramidWidget(7, rules='casual')")
    expect(board.locator(".controls button:visible")).to_have_count(12)
    action(board, "today")
    expect(board.locator(".calendar [aria-current]")).to_have_count(1)
    board.locator("[data-offer=todays-deal]").click()
    expect(board.locator(".seed")).to_contain_text("-casual")
    action(board, "today")
    board.locator("[data-offer=todays-puzzles]").click()
    expect(board.locator(".name")).to_contain_text("Puzzle 1 of 5", timeout=180_000)
    board = lab.show("pw.PyramidWidget(7, controls=['hint', 'solver-hint'])")
    expect(board.locator("[data-action=solver-hint]")).to_be_visible()


def test_a_row_and_a_win_are_announced_on_the_table(lab):
    board = lab.show("pw.PyramidWidget(pw.Game.from_position('Kh / 6c 7c'))")
    click_through(board, ["6c 7c"])
    expect(board.locator(".badge")).to_have_text("Row cleared +250")
    click_through(board, ["Kh"])
    for words in ("760the most possible", "First win", "Accuracy"):
        expect(board.locator(".result")).to_contain_text(words, timeout=180_000)
    expect(board.locator(".controls")).to_be_in_viewport()
    assert board.evaluate("board => board.getAnimations({subtree: true}).length") == 0
    action(board, "undo")
    expect(board.locator(".result")).to_be_hidden()
