import asyncio
import copy
import gc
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
from hypothesis import assume, given, settings, strategies as st
from IPython.core.formatters import DisplayFormatter

import pyramid_widget as pw
from pyramid_widget.odds import headline
from pyramid_widget.widget import state, worker
from tests.helpers import ALL_RULES, FAMILY_RULES, games, twins
from tests.widget.browser import Browser, eventually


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
    assert browser.click("As") == "A♠ is covered by 4♥ and 5♠"
    assert browser.click("9d") == "9♦ is not on the table"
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
    assert [each.keys() for each in browser.sent] == [{"_table", "selected", "status", "score"}]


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
    for each in (
        junk,
        dict.fromkeys(("selected", "status", "score", "_table", "_gestures", "_esm"), junk),
        {
            "_gestures": [
                junk,
                gesture(junk),
                gesture("card", card=[junk]),
                gesture("step", to=[junk]),
            ]
        },
        {"_gestures": [gesture("new", rules=[junk]), gesture("new", seed=[junk]), gesture("drop")]},
        {"_gestures": [gesture("stock") | {name: [junk]} for name in ("client", "n", "deal")]},
    ):
        board.set_state(each)
    assert (board.game.seed, board.game.history, board.selected) == (7, (), ["6c"])
    assert (board.status, board.score) == ("playing", 0)
    board.close()


@settings(max_examples=40)
@given(games(40, ALL_RULES + FAMILY_RULES))
@pytest.mark.slow
def test_unseen_cards_never_reach_the_browser(game):
    tables = []
    for twin in twins(game):
        browser = Browser(pw.PyramidWidget(twin, show_odds=True))
        browser.board.pin(pw.draws_until(rank=6))
        if "draw" in twin.legal_moves:
            twin.draw()
            twin.undo()
        browser.do("hint")
        tables.append(browser.table | {"clock": None, "review": None, "unsettled": None})
        browser.do("could-win") if twin.status == "playing" else None
        pictures = browser.board._repr_mimebundle_()[0]
        told = json.dumps([browser.table, pictures["text/plain"], pictures["image/svg+xml"]])
        assert not {*re.findall(r"\b\w\w\b", told)} & {*twin.view.unseen}
        browser.board.close()
    assert tables[0] == tables[1]


@pytest.mark.parametrize("threads", [True, False])
@pytest.mark.slow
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
            if browser.sent[-1]["_table"]["played"] != len(game.history):
                await asyncio.sleep(0.02)
        assert browser.sent[-1]["_table"]["played"] == len(game.history)
        assert len(browser.sent) <= allowed

    if not threads:
        monkeypatch.setattr(worker, "_clerk", worker._Worker("pyramid-widget"))
        monkeypatch.setattr(
            threading.Thread,
            "start",
            lambda t, start=threading.Thread.start: (
                refuse if t.name == "pyramid-widget" else start
            )(t),
        )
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
    histories = [each["_table"]["played"] for each in browser.sent]
    assert histories == [1, 2, 0, 1, 2]


def test_replay_takes_a_strategy_or_a_solution_and_says_when_there_is_nothing():
    board = pw.PyramidWidget(pw.winnable_game(seed=7))
    with pytest.warns(UserWarning, match="nothing to replay: no move has been played"):
        board.replay()
    board.replay(pw.solve(board.game.copy()), delay=0)
    assert (board.status, board.game.assisted) == ("won", True)
    board.game = pw.Game("1#0")
    board.replay(pw.strategies.greedy, delay=0)
    assert board.score == pw.simulate(pw.strategies.greedy, 1, seed=1).to_frame().score[0]
    for nothing, why in ((pw.solve(board.game), "cannot be won"), (pw.strategies.greedy, "lost")):
        with pytest.warns(UserWarning, match=f"nothing to replay: .*{why}"):
            board.replay(nothing)


def test_hints_say_what_they_saw_and_every_board_shows_the_game_as_assisted():
    browser = Browser(pw.PyramidWidget(pw.winnable_game(seed=7)))
    game = browser.board.game
    other = Browser(pw.PyramidWidget(game))
    assert "assisted" not in other.table["tags"]
    assert browser.do("hint").startswith("Fair hint: ")
    assert "assisted" in other.sent[-1]["_table"]["tags"]
    assert browser.do("solver-hint") == "Solver's hint (it has seen the stock): 4♦ 9♣ keeps a win."
    assert browser.table["hint"] == {"kind": "remove", "cards": ["4d", "9c"]}
    browser.do("new")
    assert (game.winnable_only, game.assisted) == (True, False)
    assert re.fullmatch(r"\d{6}(#\d+)?", str(game.seed))


def test_the_solvers_line_is_stepped_through_and_leaves_the_game_alone():
    browser = Browser(pw.PyramidWidget(pw.Game.from_position("4", stock="9 2")))
    game = browser.board.game
    game.play("draw, draw")
    browser.do("could-win")
    shown = []
    for action in ("redo", "redo", "redo", "undo", "stock", "restart", "undo"):
        browser.do(action)
        shown.append(browser.table["show"]["at"])
        assert browser.table["position"]["left"] == (shown[-1] < 2)
    assert shown == [1, 2, 2, 1, 1, 0, 0]
    browser.do("close")
    assert (browser.table["show"], game.status, game.assisted) == (None, "lost", False)


def test_a_review_shows_the_better_move_and_a_retry_keeps_the_finished_game():
    browser = Browser(pw.PyramidWidget(pw.Game.from_position("4", stock="9 2")))
    game = browser.board.game
    assert browser.do("review") == "the game is not over"
    game.play("draw, draw")
    with game.lock:  # or so small a review could show first
        assert browser.do("review").startswith("Reviewing")
    eventually(lambda: browser.table["show"])
    show = browser.table["show"]
    assert (show["at"], browser.table["hint"]["cards"]) == (1, ["4c", "9c"])
    assert browser.table["review"]["judgement"]["marks"] == [
        [1, "mistake", "Move 2, draw: mistake"]
    ]
    assert [chance for chance, _ in browser.table["review"]["judgement"]["curve"]] == [1, 1, 0]
    assert (game.status, game.assisted) == ("lost", False)
    browser.do("retry")
    browser.click("4c", "9c")
    browser.do("games", page=0)
    results = [row["result"] for row in browser.table["games"]["games"]]
    assert results == ["lost, 0 points", "won, 505 points, assisted"]


def test_no_word_is_taken_for_a_card():
    game = pw.Game.from_position("2 / 6 .", stock="J 3 7")
    browser = Browser(pw.PyramidWidget(game))
    game.play("draw, draw, draw, 6c 7c")
    browser.do("review")
    eventually(lambda: browser.table["show"])
    summary = browser.table["review"]["judgement"]["summary"]
    assert "No play could have won with the cards" in summary and "♠" not in summary


def test_todays_deals_give_nothing_away_and_refused_rules_are_put_plainly():
    browser = Browser(pw.PyramidWidget())
    for rules in ("giza", "tut", "casual"):
        browser.do("new", rules=rules, today=True)
        assert "assisted" not in browser.table["tags"]
        browser.board.game.play(browser.board.game.legal_moves[0])
    assert "face up only" in browser.do("new", rules={"stock": "threes", "stock_face_up": True})


def test_a_finished_game_is_told_its_par_and_why_it_had_no_win():
    game = pw.Game.from_position("6 / 7 K", stock="K 2")
    browser, quiz = (Browser(pw.PyramidWidget(game, controls=c)) for c in (None, []))
    assert browser.table["review"] is None
    game.play("Kc, draw, draw")
    eventually(lambda: browser.sent[-1]["_table"]["review"]["par"] == 10)
    assert browser.table["review"]["why"].startswith(
        "This deal could not be won: the 6♣ has no seven"
    )
    assert (quiz.table["review"], game.assisted) == (None, False)


def test_the_panel_works_out_the_chance_to_win_after_the_click():
    game = pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")
    browser = Browser(pw.PyramidWidget(game, show_odds=True))
    assert browser.table["odds"]["chances"] is None
    browser.board.show_chance = True
    assert browser.sent[-1]["_table"]["odds"]["chances"]["figure"] == "working…"
    eventually(lambda: browser.sent[-1]["_table"]["odds"]["chances"]["figure"] == "11/12 ≈ 91.7%")


def test_the_board_deals_by_difficulty():
    browser = Browser(pw.PyramidWidget(rules="casual", difficulty="hard"))
    game = browser.board.game
    assert (browser.table["tags"], game.winnable_only, browser.board.winnable_only) == (
        ["hard"],
        False,
        False,
    )
    for winnable, tags in ((False, ["easy"]), (True, ["easy", "winnable"])):
        browser.board.set_state({"difficulty": "easy", "winnable_only": winnable})
        browser.do("new")
        assert (browser.table["tags"], game.winnable_only) == (tags, winnable)


def test_starting_a_game(browser):
    game = browser.board.game
    browser.board.winnable_only = True
    for _ in range(2):
        browser.do("new", seed="ada", rules="egypt")
        assert (game.seed, str(game.rules), game.assisted) == ("ada", "egypt", False)
    assert "only 1 pass" in browser.do("new", rules={"stock": "spread", "passes": 4})
    browser.do("new", rules="casual", today=True)
    seed = time.strftime("%Y-%m-%d-casual", time.gmtime())
    assert game.deal == pw.winnable_game("casual", seed).deal


def test_the_store_by_click_and_by_drop():
    browser = Browser(pw.PyramidWidget(seed=7, rules="egypt"))
    assert "choose a card first" in browser.do("store")
    browser.click("6c")
    browser.do("store")
    assert "the store holds 6♣" in browser.do("store", card="5s")
    browser.click("6c", "7h")
    browser.do("store", card="5s")
    assert browser.board.game.history == ("store 6c", "6c 7h", "store 5s")


def test_python_enforces_a_quiz_board():
    browser = Browser(pw.PyramidWidget(seed=7, controls=["redo"]))
    board = browser.board
    browser.click("Kh")
    for action in ("undo", "restart", "hint", "solver-hint", "new", "could-win"):
        assert "this board has no" in browser.do(action)
    browser.do("step", to=0)
    browser.do("games", page=0)
    board.set_state({"show_odds": True, "show_partners": True})
    assert (board.game.history, board.game.assisted, board.show_partners) == (("Kh",), False, False)
    assert [browser.table[name] for name in ("odds", "games", "hint")] == [None] * 3
    with pytest.raises(ValueError, match="no control 'hints': they are undo"):
        pw.PyramidWidget(controls=["hints"])


@pytest.mark.parametrize(
    ("rules", "said", "unsaid"),
    [
        ("classic", "There is no redeal", "store"),
        ("microsoft", "twice", "Click the stock"),
        ("tut", "drawing can lead to no other move", "no redeal"),
        ("giza", "Remove all 52", "redeal"),
        ("apophis", "redeal the wastes from the right", "same order"),
        ("egypt", "The store keeps one card", "52"),
    ],
)
def test_help_is_for_the_rules_in_force(rules, said, unsaid):
    text = " ".join(Browser(pw.PyramidWidget(rules=rules)).table["help"])
    assert (said in text, unsaid in text, "You lose when" in text) == (True, False, True)


@given(games())
def test_the_panel_agrees_with_the_odds(game):
    board = pw.PyramidWidget(game, show_odds=True)
    odds, soon = Browser(board).table["odds"], min(3, len(game.stock))
    board.close()
    shown = list(zip(odds["rows"], (pw.next_pairs(), pw.next_card(rank="K")), strict=False))
    for card, rows in odds["partners"].items():
        rank = 13 - pw.Card(card).rank
        events = pw.next_card(rank=rank), pw.count(rank=rank, in_next=soon) >= 1
        shown += zip([] if isinstance(rows, str) else rows, events, strict=False)
    assert bool(shown) == bool(game.stock)
    for (_, text), event in shown:
        assert text == headline(pw.probability(event, game), chance=True)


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
    assert odds["record"] == [[1, 13 / 24, 1], [2, 13 / 24 + 12 / 23, 2]]
    assert "holds only 22" in odds["pins"][0][1]
    board.unpin()
    assert browser.table["odds"]["pins"] == []


@pytest.mark.parametrize(
    "game", [pw.Game('it\'s "x"', rules=pw.Rules(None)), pw.winnable_game(seed=7)]
)
def test_the_resume_line_deals_the_same_game(game):
    game = game.copy()
    game.play("draw, draw")
    game.assisted = True
    exec(Browser(pw.PyramidWidget(game)).table["resume"], names := {})
    assert (names["game"].to_code(), names["game"].assisted) == (game.to_code(), True)


@settings(max_examples=25)
@given(games(25, [rules for rules in FAMILY_RULES if rules.stock in ("threes", "spread")]))
def test_the_panel_asks_about_the_next_draw(game):
    assume("draw" in game.legal_moves)
    odds = Browser(pw.PyramidWidget(game, show_odds=True)).table["odds"]
    partners = {13 - c.rank for c in game.exposed if not game.view.place(c).pile}
    pairs = kings = 0
    for share, view in game.view.outcomes("draw"):
        ranks = {
            new[-1].rank for old, new in zip(game.piles, view.piles, strict=True) if old != new
        }
        pairs, kings = pairs + share * bool(ranks & partners), kings + share * (13 in ranks)
    assert [text for _, text in odds["rows"]] == [headline(p, True) for p in (pairs, kings)]


def test_the_panel_counts_a_first_face_up_card_and_knows_what_a_draw_covers():
    def odds(rules, moves=()):
        board = pw.PyramidWidget(seed=7, rules=rules, show_odds=True)
        board.game.play(moves)
        return Browser(board).table["odds"]

    assert odds("microsoft")["record"] == [[1, 13 / 24, 1]]
    assert odds("classic", "draw")["partners"]["6s"] == "The next draw would cover it."
    assert odds("microsoft", "draw")["partners"]["6s"] == [["A seven comes next", "0%"]]
    assert "hides nothing" in odds("giza")["notes"][0]


def test_a_pin_is_replaced_and_never_stops_the_game(browser):
    board = browser.board
    board.show_odds = True
    broken = pw.Variable("broken", lambda _: 1 / 0)
    for _ in range(2):
        board.pin(pw.next_card(rank="K"))
        board.pin(broken)
    board.game.draw()
    assert browser.table["odds"]["pins"] == [
        ["The next card is a king", "2/23 ≈ 8.7%"],
        ["Broken", "division by zero"],
    ]


def test_it_displays_its_pictures_under_ipywidgets_7_too(monkeypatch):
    monkeypatch.setattr(ipywidgets.Widget, "_ipython_display_", lambda _: None, raising=False)
    data, _ = DisplayFormatter().format(pw.PyramidWidget(seed=7))
    assert {"image/svg+xml", "image/png"} <= data.keys() and "text/html" not in data


def test_assigning_an_argument_works_or_raises(browser):
    board = browser.board
    for name in ("seed", "rules", "deal", "journal"):
        with pytest.raises(AttributeError, match=f"{name}="):
            setattr(board, name, "egypt")
    board.controls = ["undo"]
    assert browser.sent[-1]["_table"]["controls"] == ["undo"]
    assert "no hint control" in browser.do("hint")


def test_a_hint_waits_for_the_compile_while_the_board_takes_clicks(browser, monkeypatch):
    game = browser.board.game
    monkeypatch.setattr(state, "judge_is_ready", lambda _: False)
    assert browser.do("hint").startswith("Getting ready")
    browser.click("Kh")
    assert (game.history, game.assisted, browser.table["message"]) == (("Kh",), False, None)
    browser.do("hint")
    assert browser.click("6c").startswith("Getting ready") and browser.table["hint"] is None
    monkeypatch.undo()
    eventually(lambda: browser.sent[-1]["_table"]["hint"])
    assert game.assisted and browser.table["hint"]["cards"] == list(pw.fair_hint(game).move.cards)


def test_bad_arguments():
    with pytest.raises(ValueError, match="not both"):
        pw.PyramidWidget(pw.Game(), rules="casual")
    with pytest.raises(TypeError, match="the options are"):
        pw.PyramidWidget(passes=3)
