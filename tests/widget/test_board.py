import asyncio
import copy
import gc
import itertools
import json
import pickle
import re
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import ipywidgets
import pytest
import traitlets
from hypothesis import given, settings, strategies as st

import pyramid_widget as pw
from tests.helpers import games, twins


class Browser:
    """The other end of a board's comm."""

    def __init__(self, board, client="a"):
        self.board, self.client, self.numbers = board, client, itertools.count(1)
        self.sent = []
        board._send = self.receive

    def receive(self, message, buffers=None):
        state = message["state"]
        self.sent.append({k: json.loads(v) if k == "_table" else v for k, v in state.items()})

    @property
    def table(self):
        return json.loads(self.board.get_state("_table")["_table"])

    def gesture(self, action, **more):
        envelope = {"client": self.client, "n": next(self.numbers), "deal": self.table["deal"]}
        return envelope | {"action": action} | more

    def do(self, action, **more):
        self.board.set_state({"_gestures": [self.gesture(action, **more)]})
        return (self.table["message"] or {}).get("text")

    def click(self, *cards):
        return [self.do("card", card=card) for card in cards][-1]


@pytest.fixture
def browser():
    board = pw.PyramidWidget(seed=7)
    yield Browser(board)
    board.close()


def test_clicks_select_pair_and_explain(browser):
    board = browser.board
    browser.click("6c")
    assert board.selected == ["6c"]
    browser.click("6c")
    assert board.selected == []
    assert browser.click("6c", "5s") == "5 + 6 = 11, not 13"
    assert browser.click("As") == "As is covered by 4h and 5s"
    assert browser.click("9d") == "9d is not on the table"
    browser.click("6c", "7h", "Kh")
    assert (board.game.history, board.selected, board.score) == (("6c 7h", "Kh"), [], 10)


def test_a_half_covered_card_can_be_clicked_first_under_overlap():
    game = pw.Game.from_position("6h / 7s .", rules=pw.Rules(overlap=True))
    assert pw.PyramidWidget(game, selected=["6h", "7s"]).status == "won"


def test_assigning_selected_clicks(browser):
    board = browser.board
    board.selected = ["10D"]
    assert board.selected == ["Td"]
    board.selected = ["6c"]
    board.selected += ["7h"]
    assert (board.game.history, board.selected) == (("6c 7h",), [])
    with pytest.raises(traitlets.TraitError, match="is not a card"):
        board.selected = ["Kh", "nonsense"]
    with pytest.raises(traitlets.TraitError, match="read-only"):
        board.score = 99
    assert len(board.game.history) == 1


def test_traits_link_and_see_every_change(browser):
    board, label, seen = browser.board, ipywidgets.IntText(), []
    ipywidgets.dlink((board, "score"), (label, "value"))
    board.observe(lambda change: seen.append((change.name, change.new)), ["selected", "score"])
    batch = [browser.gesture("card", card=card) for card in ("6c", "7h", "Kh")]
    board.set_state({"_gestures": batch})
    assert seen == [("selected", ["6c"]), ("selected", []), ("score", 5), ("score", 10)]
    assert label.value == 10
    assert [state.keys() for state in browser.sent] == [{"_table", "selected", "status", "score"}]


def test_each_gesture_counts_once_and_only_on_its_deal(browser):
    board = browser.board
    one, two, new, late = map(browser.gesture, ("stock", "stock", "new", "stock"))
    for batch in ([one], [one, two], [one, two]):
        board.set_state({"_gestures": batch})
    Browser(board, client="b").do("stock")
    assert len(board.game.history) == 3
    game = board.game
    board.set_state({"_gestures": [new, late]})
    assert (board.game is game, game.history, browser.table["acks"]["a"]) == (True, (), 4)
    assert game.seed != 7


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=5,
)


@given(JSON)
def test_a_malformed_message_changes_nothing(junk):
    browser = Browser(pw.PyramidWidget(seed=7, selected=["6c"]))
    board, gesture = browser.board, browser.gesture
    for state in (
        junk,
        dict.fromkeys(("selected", "status", "score", "_table", "_gestures", "_esm"), junk),
        {
            "_gestures": [
                junk,
                gesture(junk),
                gesture("card", card=[junk]),
                gesture("jump", to=[junk]),
            ]
        },
        {"_gestures": [gesture("new", rules=[junk]), gesture("new", seed=[junk]), gesture("drop")]},
        {"_gestures": [gesture("stock") | {name: [junk]} for name in ("client", "n", "deal")]},
    ):
        board.set_state(state)
    assert (board.game.seed, board.game.history, board.selected) == (7, (), ["6c"])
    assert (board.status, board.score) == ("playing", 0)
    board.close()


@settings(max_examples=40)
@given(games(40))
def test_unseen_cards_never_reach_the_browser(game):
    tables = []
    for twin in twins(game):
        browser = Browser(pw.PyramidWidget(twin, show_odds=True))
        browser.board.pin(pw.draws_until(rank=6))
        if "draw" in twin.legal_moves:
            twin.draw()
            twin.undo()
        browser.do("hint")
        tables.append(browser.table | {"tally": None})
        browser.do("could-win")
        pictures = browser.board._repr_mimebundle_()[0]
        told = json.dumps([browser.table, pictures["text/plain"], pictures["image/svg+xml"]])
        assert not {*re.findall(r"\b\w\w\b", told)} & {*twin.view.unseen}
        browser.board.close()
    assert tables[0] == tables[1]


@pytest.mark.parametrize("threads", [True, False])
def test_a_tight_loop_sends_little_and_ends_right(threads, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    async def loop():
        browser = Browser(pw.PyramidWidget(seed=7, rules=pw.Rules(None)))
        game, start = browser.board.game, time.monotonic()
        for _ in range(10_000):
            game.play(game.legal_moves[-1])
        allowed = 12 + 31 * (time.monotonic() - start)
        for _ in range(200):
            if browser.sent[-1]["_table"]["history"] != str(game.history):
                await asyncio.sleep(0.02)
        assert browser.sent[-1]["_table"]["history"] == str(game.history)
        assert len(browser.sent) <= allowed

    if not threads:
        monkeypatch.setattr(threading.Timer, "start", refuse)
    with ThreadPoolExecutor(1) as pool:  # Playwright may have a loop running in this thread
        pool.submit(asyncio.run, loop()).result()


def test_boards_on_one_game_agree_even_if_an_observer_fails(browser):
    second, other = pw.PyramidWidget(browser.board.game), pw.PyramidWidget(seed=7)
    browser.board.observe(lambda _: 1 / 0, "score")
    assert "ZeroDivisionError" in browser.click("Kh")
    assert (browser.board.score, second.score, other.score) == (5, 5, 0)
    second.game = other.game
    second.selected = ["6c", "7h"]
    assert (other.game.history, browser.board.game.history) == (("6c 7h",), ("Kh",))


def test_a_game_does_not_hold_on_to_boards():
    game = pw.Game(7)
    board = pw.PyramidWidget(game)
    for other in (copy.deepcopy(game), pickle.loads(pickle.dumps(game)), game.copy()):
        other.remove("Kh")
    assert board.score == 0
    alive = weakref.ref(board)
    board.close()
    del board
    gc.collect()
    game.draw()
    assert alive() is None


def test_replay_checks_first_then_shows_each_move(browser):
    board = browser.board
    with pytest.raises(pw.IllegalMoveError, match="move 2"):
        board.replay("Kh, Kh")
    board.replay(["Kh", "draw"], delay=0)
    board.replay(delay=0)
    histories = [state["_table"]["history"] for state in browser.sent]
    assert histories == ["Kh", "Kh, draw", "", "Kh", "Kh, draw"]


def test_hints_say_what_they_saw_and_wins_are_marked_as_assisted():
    browser = Browser(pw.PyramidWidget(pw.winnable_game(seed=7)))
    game = browser.board.game
    game.play(pw.solve(game).moves)
    game.undo()
    game.redo()
    browser.do("new")
    assert game.winnable_only
    assert browser.do("hint").startswith("Fair hint: ")
    assert "seen the stock" in browser.do("solver-hint")
    assert browser.table["hint"] in game.legal_moves
    game.play(pw.solve(game).moves)
    tally = browser.table["tally"]
    assert [tally[name] for name in ("games", "wins", "assistedWins")] == [2, 2, 2]


def test_could_it_have_been_won_leaves_the_game_alone():
    for stock, answer in (("9 2", "Yes"), ("3 2", "No")):
        browser = Browser(pw.PyramidWidget(pw.Game.from_position("4", stock=stock)))
        browser.board.game.play("draw, draw")
        assert browser.do("could-win").startswith(answer)
        assert (browser.board.status, len(browser.board.game.history)) == ("lost", 2)
        frames = browser.table["demonstration"]
        assert frames is None if answer == "No" else frames[-1]["position"]["left"] == 0


@given(games())
def test_the_panel_agrees_with_the_odds(game):
    board = pw.PyramidWidget(game, show_odds=True)
    odds, soon = Browser(board).table["odds"], min(3, len(game.stock))
    board.close()
    shown = list(zip(odds["rows"], (pw.next_pairs(), pw.next_card(rank="K")), strict=False))
    for card, rows in odds["partners"].items():
        rank = 13 - pw.Card(card).rank
        events = pw.next_card(rank=rank), pw.count(rank=rank, in_next=soon) >= 1
        shown += zip(rows, events, strict=False)
    assert bool(shown) == bool(game.stock)
    for (_, text), event in shown:
        assert text == pw.probability(event, game)._headline()


def test_the_odds_panel(browser):
    board = browser.board
    assert browser.table["odds"] is None
    board.pin(pw.count(rank="K", in_next=23) == 2, "Both kings")
    board.show_odds = True
    assert browser.sent[-1]["_table"]["odds"]["pins"] == [["Both kings", "11/12 ≈ 91.7%"]]
    board.game.play("draw, draw")
    odds = browser.table["odds"]
    assert odds["unseen"] == [2, 2, 3, 1, 1, 0, 1, 4, 1, 1, 2, 2, 2]
    assert odds["rows"][0] == ["The next card pairs", "1/2 = 50%"]
    assert odds["partners"]["5s"][0] == ["An eight comes next", "2/11 ≈ 18.2%"]
    assert odds["record"] == [[13 / 24, 1], [13 / 24 + 12 / 23, 2]]
    assert "holds only 22" in odds["pins"][0][1]
    board.unpin()
    assert browser.table["odds"]["pins"] == []


@pytest.mark.parametrize(
    "game", [pw.Game('it\'s "x"', rules=pw.Rules(None)), pw.winnable_game(seed=7)]
)
def test_the_resume_line_deals_the_same_game(game):
    again = eval(Browser(pw.PyramidWidget(game)).table["source"], {"pw": pw})
    assert again.to_code() == game.to_code()


def test_bad_arguments():
    with pytest.raises(ValueError, match="not both"):
        pw.PyramidWidget(pw.Game(), rules="casual")
    with pytest.raises(TypeError, match="the options are"):
        pw.PyramidWidget(passes=3)
