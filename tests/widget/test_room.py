"""A whole room forecasts."""

import json

import pytest

import pyramid_widget as pw
from pyramid_widget.widget.polls import read_poll
from tests.widget.browser import Browser

ANN_AND_BO = [("Ann", 0.25), ("Bo", 0.5)]


@pytest.mark.parametrize(
    ("text", "guesses"),
    [
        ("1/4\n0,5\r\n\n75%\n1 in 8\n.1\n", [0.25, 0.5, 0.75, 0.125, 0.1]),
        ("30\n45\n1", [0.3, 0.45, 0.01]),
        ("30\n45\n0.5", [0.3, 0.45, 0.005]),
        ("0.3\n0.45\n1", [0.3, 0.45, 1]),
        ("30\n45\n50\n0.3\n0.5", [0.3, 0.45, 0.5, 0.3, 0.5]),
        ("0-20: 2\n20–40% 1\n80 to 100 = 0", [0.1, 0.1, 0.3]),
        ("0.2-0.4\t2", [0.3, 0.3]),
        ("20-40%\n40-60%", [0.3, 0.5]),
        ('"25%"\n"50%"', [0.25, 0.5]),
    ],
)
def test_forecasts_without_names(text, guesses):
    poll = read_poll(text)
    assert [chance for _, chance in poll.guesses] == pytest.approx(guesses)
    assert not poll.unread and not any(who for who, _ in poll.guesses)


@pytest.mark.parametrize(
    "text",
    [
        "Ann\t25%\nBo\t1/2",
        "Ann, 25\nBo, 50",
        "Ann,0.25\nBo,0.5",
        "Ann;0,25\nBo;0,5",
        'Ann,"0,25"\nBo,"0,5"',
        "Ann 0,25\nBo: 1 in 2",
        "25\tAnn\n50\tBo",
        "2026/12/29 10:01 AM\tAnn\t25\n2026/12/29 10:02 AM\tBo\t50",
        "1\tAnn\t25\t\n2\tBo\t50\t",
    ],
)
def test_forecasts_with_names(text):
    assert read_poll(text)[:2] == (ANN_AND_BO, [])


def test_what_is_not_understood_is_listed():
    poll = read_poll("Name\tYour chance\nAnn\t25\nBo\t50\nCy\t150\nDi\t\nEd\t-5\nAl\t1\nJo\t9")
    assert poll.guesses == [*ANN_AND_BO, ("Al", 0.01), ("Jo", 0.09)]
    assert poll.unread == ["Name\tYour chance", "Cy\t150", "Di", "Ed\t-5"]
    assert poll.notes == ["A bare 1 is read as 1%."]
    assert read_poll("Team 7,25\n5/0\n3/2\nnan").guesses == []


@pytest.mark.parametrize("text", ["5\n" * 5001, "0-20: 5001", "x" * 2_000_000], ids=len)
def test_over_five_thousand_are_refused(text):
    with pytest.raises(ValueError, match="over 5,000 forecasts"):
        read_poll(text)


def hall():
    browser = Browser(pw.PyramidWidget(seed=7, show_odds=True))
    browser.board.ask(pw.next_pairs(), room=True)
    return browser


def test_the_room_then_the_chance_and_then_the_draw():
    browser, text = hall(), "<b>Ann</b>\t20%\nBo\t80%\nCy\t80%\nDi\tdunno"
    browser.do("read-room", text=text)
    assert (
        browser.table["room"]["reading"]
        == "Understood: 3, 3 with names. Not understood: “Di\tdunno”."
    )
    browser.do("reveal"), browser.do("predict", chance=0.5)
    assert "show the room's forecasts" in browser.do("stock")
    browser.do("count-room", text=text)
    assert browser.table["room"]["histogram"]["counts"] == [0, 0, 1, 0, 0, 0, 0, 0, 2, 0]
    assert browser.do("stock") and browser.click("Kh") and not browser.board.game.history
    assert "13/24" not in json.dumps(browser.table) and "0.54" not in json.dumps(browser.table)
    browser.do("reveal"), browser.do("reveal")
    assert browser.table["room"]["histogram"]["chance"] == 13 / 24
    browser.do("stock")
    room, scored = browser.table["room"], browser.board.predictions
    assert room["histogram"]["outcome"] == "It happened." and room["step"] == "paste"
    assert list(scored.table.who) == ["<b>Ann</b>", "Bo", "Cy"]
    assert [score for _, score in room["scores"]] == ["0.160", "0.240", "0.210"]
    assert [name for name, _ in room["leaders"]] == ["Bo", "Cy", "<b>Ann</b>"]
    assert "<b>Ann" not in scored._repr_html_()

    browser.do("count-room", text="bo\t0%"), browser.do("reveal"), browser.do("stock")
    scored = browser.board.predictions
    assert scored.brier == pytest.approx((0.24 + 1) / 2), "each poll weighs alike"
    assert scored.leaders[1] == ("Bo", 2, pytest.approx(0.52)) and scored.plot().lines


def test_a_poll_can_be_changed_or_skipped_and_goes_with_its_deal():
    browser = hall()
    browser.do("count-room", text="10"), browser.do("count-room", text="")
    assert browser.table["room"]["step"] == "paste"
    browser.do("skip-poll"), browser.do("stock")
    assert browser.board.game.history == ("draw",) and not browser.board.predictions
    browser.do("count-room", text="10")
    browser.board.game.new_deal(8)
    assert browser.table["room"]["histogram"] is None
    browser.board.ask(None)
    assert browser.table["room"] is None
