"""Predict, then see."""

import json
from fractions import Fraction

import pytest

import pyramid_widget as pw
from tests.widget.browser import Browser


def test_the_exact_chance_comes_only_after_the_forecast():
    browser = Browser(pw.PyramidWidget(seed=7, show_odds=True))
    board = browser.board
    board.ask(pw.next_pairs())
    assert "give your forecast" in browser.do("stock")
    assert "13/24" not in json.dumps(browser.table)
    for bad in (1.5, -1, "x", None):
        browser.do("predict", chance=bad)
    browser.do("predict", chance=0.25)
    browser.do("predict", chance=0.54)
    assert "You said 25%. The exact chance: 13/24" in browser.table["forecast"]["news"]
    assert "draw first" in browser.click("Kh")
    browser.do("stock")
    assert browser.table["forecast"]["news"].endswith("It happened.")
    browser.do("predict", chance=1)
    browser.do("stock")
    scored = board.predictions
    assert scored.table[["guess", "happened"]].to_numpy().tolist() == [[0.25, True], [1, True]]
    assert scored.brier == 0.75**2 / 2
    assert scored.exact_brier == pytest.approx((Fraction(11, 24) ** 2 + Fraction(11, 23) ** 2) / 2)
    assert list(scored.plot().lines[1].get_xdata()) == [0.25, 1]


def test_a_forecast_waits_for_its_cards_and_a_seen_card_is_not_asked_about():
    browser = Browser(pw.PyramidWidget(seed=7))
    board = browser.board
    board.ask(pw.count(rank="K", in_next=3) >= 1)
    browser.do("predict", chance=0.5)
    board.game.play("draw, draw")
    assert (len(board.predictions), board.predictions.brier) == (0, None)
    assert browser.table["forecast"]["news"].endswith("have not settled it yet.")
    board.game.draw()
    assert list(board.predictions.table.happened) == [False]
    assert browser.table["forecast"]["news"].startswith("Before move 1: You said 50%.")
    board.game.undo()
    assert not browser.table["forecast"]["waiting"]
    board.ask(None)
    assert browser.table["forecast"] is None
    with pytest.raises(ValueError, match="holds only 22"):
        board.ask(pw.next_card(rank="K", at=23))


def test_two_forecasts_that_one_draw_settles_are_both_announced():
    browser = Browser(pw.PyramidWidget(seed=7))
    browser.board.ask(pw.next_card(rank="K", at=2))
    browser.do("predict", chance=0.1), browser.do("stock")
    browser.board.ask(pw.next_pairs())
    browser.do("predict", chance=0.6), browser.do("stock")
    news = browser.table["forecast"]["news"]
    assert "You said 10%" in news and "You said 60%" in news


def test_a_pin_opens_the_panel():
    board = pw.PyramidWidget(seed=7)
    board.pin(pw.next_card(rank="K"))
    assert Browser(board).table["odds"]["pins"][0][1].startswith("1/12")
