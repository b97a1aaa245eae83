import json
import time
from datetime import timedelta
from functools import cache

import pytest

import pyramid_widget as pw
from pyramid_widget.journal import PuzzleTry, days_of, recorder, today
from pyramid_widget.widget.panels.new import todays_game
from tests.widget.browser import Browser, eventually

#: Pairing the 2 with the waste's jack spends the jack that the other 2 needs.
TRAP = {"pyramid": "2 / 3 J / 2 3 T", "waste": "J", "stock": "3 T"}


@cache
def puzzles():
    return pw.puzzles("casual", n=3, seed=1)


def play(browser, move):
    if move.cards:
        browser.click(*move.cards)
    else:
        browser.do("stock")
    return browser.table["practice"]


def awaited(browser, action):
    browser.do(action)
    eventually(lambda: browser.table["practice"])
    return browser.table["practice"]


def answer_all(browser, chosen, wrong=()):
    for number, puzzle in enumerate(chosen):
        play(browser, puzzle.tempting if number in wrong else puzzle.best[0])
        said = browser.do("next-puzzle")
    return said


def lose_by_the_trap(game):
    game.play("2d Jd")
    while game.legal_moves:
        game.play(game.legal_moves[0])


def test_a_puzzle_hides_its_answer_and_leaves_the_game_alone():
    board = pw.PyramidWidget(seed=7)
    browser, (first, second, _) = Browser(board), puzzles()
    board.game.draw()
    stale = browser.gesture("stock")
    board.practise(puzzles())
    board.set_state({"_gestures": [stale]})
    assert "no hint" in browser.do("hint") and "no hint" in browser.do("solver-hint")
    browser.do("next-puzzle")
    table = browser.table
    assert (table["hint"], table["named"], table["title"]) == (None, [], "Casual")
    lesson = table["practice"]
    assert (lesson["at"], lesson["right"], lesson["advice"]) == (0, None, "")
    assert lesson["stock"] == list(first.game.stock)

    assert play(browser, first.tempting)["right"] is False
    assert browser.table["show"]["caption"].startswith("Wrong.")
    assert browser.table["hint"]["cards"] == list(first.best[0].cards)
    assert play(browser, first.best[0])["right"] is False, "it takes one move"
    browser.do("undo")
    lesson = play(browser, first.best[0])
    assert (lesson["right"], lesson["marks"]) == (True, [False, None, None])
    browser.do("next-puzzle")
    assert play(browser, second.best[0])["marks"] == [False, True, None]
    stale = browser.gesture("stock")
    browser.do("close")
    board.set_state({"_gestures": [stale]})
    assert (board.game.history, board.game.assisted, board.selected) == (("draw",), False, [])
    assert browser.games()["puzzles"] == [1, 2, 1]


def test_nothing_that_is_sent_depends_on_a_puzzles_stock():
    sent = []
    for stock in ("3c Tc", "Tc 3c"):
        board = pw.PyramidWidget(seed=7)
        board.practise(pw.Puzzle(pw.Game.from_position(**TRAP | {"stock": stock})))
        browser = Browser(board)
        browser.do("stock")
        sent.append(json.dumps(browser.table))
    assert sent[0] == sent[1]


@pytest.mark.parametrize("given", ["casual", [pw.Game(1)], None, []])
def test_practise_refuses_what_is_no_puzzle(given):
    with pytest.raises((TypeError, ValueError), match="puzzle"):
        pw.PyramidWidget(seed=7).practise(given)


def test_missed_puzzles_outlast_the_kernel_and_a_torn_line(tmp_path):
    board = pw.PyramidWidget(seed=7, journal=tmp_path)
    board.practise(puzzles())
    assert "1 of 3 right" in answer_all(Browser(board), puzzles(), wrong=(0, 2))
    board.close()
    with (tmp_path / ".notes" / "puzzles.note").open("a") as note:
        note.write('\n{"code": "ab')
    recorder._recorders.clear()
    board = pw.PyramidWidget(journal=tmp_path)
    browser = Browser(board)
    assert len(awaited(browser, "replay-missed")["marks"]) == 2
    assert "1 of 2 right" in answer_all(browser, puzzles()[::2], wrong=[1])
    assert pw.Journal(tmp_path).to_frame().empty
    assert browser.games()["puzzles"] == [1, 3, 1]


@pytest.mark.slow
def test_a_day_is_its_first_tries_and_its_line_spoils_nothing():
    board = pw.PyramidWidget(seed=7, rules="casual")
    browser, daily = Browser(board), pw.puzzles("casual", 5, f"{today()}-puzzles")
    for back in (1, 2, 4):
        for n in range(5):
            tried = PuzzleTry(f"{back} {n}", "draw", True, str(today() - timedelta(back)))
            board._state.recorder.puzzles.add(tried)
    browser.do("calendar", is_open=True)
    assert (browser.table["today"]["run"], browser.table["today"]["line"]) == (2, "")
    awaited(browser, "todays-puzzles")
    answer_all(browser, daily[:2], wrong=[1])
    browser.do("close")
    assert awaited(browser, "todays-puzzles")["at"] == 2
    assert "4 of 5 right" in answer_all(browser, daily[2:])
    awaited(browser, "todays-puzzles")
    browser.do("new", today=True)
    assert browser.table["practice"] is None
    board.game.play(list(pw.solve(todays_game(board.game.rules)).moves))
    awaited(browser, "todays-puzzles")
    assert "5 of 5 right" in answer_all(browser, daily)
    shown, score = browser.table["today"], board.game.score
    assert shown["line"] == (
        f"Pyramid {today()} · Casual won, {score} points · puzzles ✓✗✓✓✓ · 3 days running"
    )
    assert sorted(shown["days"].values()) == [False, False, False, True]
    late = board._state.recorder.entries()[-1]._replace(played=time.time() + 2 * 86_400)
    assert days_of([late], [])[str(today())].deal is None


@pytest.mark.slow
@pytest.mark.parametrize("kept", [False, True])
def test_a_review_and_games_both_lead_to_the_mistake(tmp_path, kept):
    game = pw.Game.from_position(**TRAP)
    browser = Browser(pw.PyramidWidget(game, journal=tmp_path if kept else None))
    assert "Finish a game" in browser.games()["progress"]
    lose_by_the_trap(game)
    eventually(lambda: isinstance(browser.table["games"]["progress"], dict))
    progress = browser.table["games"]["progress"]
    assert progress["accuracy"] == pw.review(game).accuracy
    assert progress["commonest"][:2] == ["spent a partner", 1]
    records = browser.table["games"]["records"]
    for action in ("practise-these", "practise-commonest"):
        assert awaited(browser, action)["unseen"] == list(game.views[0].unseen)
        browser.do("close")
    awaited(browser, "practise-these")
    assert play(browser, pw.Move("2d Jd"))["advice"] == progress["commonest"][2]
    assert browser.games()["records"] == records


@pytest.mark.slow
def test_a_win_tells_its_bonus_its_accuracy_and_what_is_new():
    board = pw.PyramidWidget(seed=1)
    browser, honours = Browser(board), []
    for rows in ("K", "K / 6 7", "K / 5 8"):
        board.game = game = pw.Game.from_position(rows)
        if "/" in rows:
            browser.click(*game.legal_moves[0].cards)
            assert browser.table["bonus"] == game.score - 5 == 250
        game.play(game.legal_moves[0])
        eventually(lambda: browser.table["review"]["honours"])
        honours.append([each for each in browser.table["review"]["honours"] if "time" not in each])
    assert honours == [
        ["First win under these rules"],
        ["New best score", "2 wins in a row"],
        ["3 wins in a row"],
    ]
    eventually(lambda: browser.table["review"]["accuracy"] == [0, 0])
