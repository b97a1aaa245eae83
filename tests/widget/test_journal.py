"""Games last: in a journal, or on the board."""

import os
import threading
import time

import pytest

import pyramid_widget as pw
from pyramid_widget.widget import keeper, kept
from tests.helpers import run_python
from tests.widget.browser import Browser, eventually

WIN = pw.solve(pw.winnable_game(seed=7)).moves


def histories(folder):
    return sorted(str(pw.Game.load(path).history) for path in folder.glob("*.json"))


def test_a_game_is_written_unasked_and_resumes_whole(tmp_path, monkeypatch):
    board = pw.PyramidWidget(seed=7, rules="casual", journal=tmp_path / "new" / "games")
    folder = tmp_path / "new" / "games"
    now = [time.monotonic()]
    monkeypatch.setattr(kept.time, "monotonic", lambda: now[0])
    Browser(board).click("Kh")
    for pause in (30, 5000):
        now[0] += pause
        board.game.draw()
    eventually(lambda: histories(folder) == ["Kh, draw, draw"])
    pw.hint(board.game)
    board.theme, board.show_values = "plain", True
    board.close()
    again = pw.PyramidWidget(journal=folder, show_values=False)
    assert (again.game.view, again.game.assisted) == (board.game.view, True)
    assert (again.theme, again.show_values) == ("plain", False)
    assert Browser(again).table["clock"] == {"seconds": 30 + kept.IDLE, "runs": 0}
    again.game.draw()
    assert list(pw.Journal(folder).to_frame().moves) == [4]


def test_nothing_is_written_without_a_journal_or_by_reading_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    board = pw.PyramidWidget()
    board.game.draw()
    board.close()
    assert pw.Journal("none").to_frame().empty and pw.Journal("none").summary().empty
    assert not list(tmp_path.iterdir())


def test_a_killed_kernel_loses_nothing(tmp_path):
    run_python(f"""
        import os, pathlib, time, pyramid_widget as pw
        pw.PyramidWidget(seed=7, journal={str(tmp_path)!r}).game.play("Kh, draw")
        while not list(pathlib.Path({str(tmp_path)!r}).glob("*.json")):
            time.sleep(0.01)
        os._exit(0)
    """)
    assert pw.PyramidWidget(journal=tmp_path).game.history == ("Kh", "draw")


def test_two_notebooks_keep_both_games_and_two_boards_keep_one(tmp_path):
    first = pw.PyramidWidget(seed=7, journal=tmp_path)
    first.game.draw()
    pw.Journal(tmp_path).to_frame()
    second, twin = (pw.PyramidWidget(game, journal=tmp_path) for game in (None, first.game))
    for board, move in ((first, "Kh"), (second, "draw"), (twin, "6c 7h")):
        board.game.play(move)
        pw.Journal(tmp_path).to_frame()
    assert histories(tmp_path) == ["draw, Kh, 6c 7h", "draw, draw"]


def test_damage_costs_only_the_damaged_game(tmp_path):
    board = pw.PyramidWidget(seed=1, journal=tmp_path)
    for seed in (2, 3):
        board.game.draw()
        board.game.new_deal(seed)
    board.game.draw()
    paths = list(pw.Journal(tmp_path).to_frame().path)
    paths[2].write_text("{")
    for note in (tmp_path / ".notes").iterdir():
        note.write_text('{"seconds": "x", "theme": 3}')
    (tmp_path / ".notes" / "switches.note").write_text('{"theme": 3, "show_odds": "x"}')
    assert (
        "last game cannot be opened"
        in Browser(pw.PyramidWidget(journal=tmp_path)).table["message"]["text"]
    )
    with pytest.warns(UserWarning, match=paths[2].name):
        assert sorted(pw.Journal(tmp_path).to_frame().seed) == [1, 2]
    assert paths[2].read_text() == "{"


def test_a_full_disk_shows_on_the_board_and_is_made_good_later(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    browser = Browser(pw.PyramidWidget(seed=7, journal=tmp_path))
    browser.click("Kh")
    eventually(lambda: "No space left" in (browser.sent[-1]["_table"]["trouble"] or ""))
    browser.do("new")
    monkeypatch.undo()
    browser.do("stock")
    eventually(lambda: browser.table["trouble"] is None)
    assert histories(tmp_path) == ["Kh", "draw"]


def test_a_stalled_disk_gathers_no_threads_and_loses_no_game(tmp_path, monkeypatch):
    freed = threading.Event()
    monkeypatch.setattr(os, "fsync", lambda _: freed.wait(60))
    monkeypatch.setattr(keeper, "_WRITE_AFTER", 0)
    board = pw.PyramidWidget(seed=0, journal=tmp_path)
    for seed in range(1, 21):
        board.game.draw()
        board.game.new_deal(seed)
        time.sleep(0.01)
    calls = [getattr(thread, "function", None) for thread in threading.enumerate()]
    freed.set()
    assert 1 <= sum(getattr(call, "__self__", None) is board._dealer.keeper for call in calls) <= 2
    eventually(lambda: histories(tmp_path).count("draw") == 20)


@pytest.mark.parametrize("on_disk", [True, False])
def test_the_games_panel_counts_and_reopens(tmp_path, on_disk):
    browser = Browser(pw.PyramidWidget(seed=7, journal=tmp_path if on_disk else None))
    game = browser.board.game
    browser.click("Kh")
    for _ in range(2):  # the second try at a deal is assisted
        browser.do("new", seed="never played")
        browser.do("new", seed="7#7")
        game.play(WIN[0])
        game.play(WIN[1:-1] if game.assisted else WIN[1:])
    game.play(WIN[-1])
    browser.do("new", seed="8", rules="casual")
    game.draw()
    browser.do("games", page=0)
    listed = browser.table["games"]
    (record,) = listed["records"]
    assert [record[n] for n in ("played", "won", "unassisted", "streak", "score")] == [
        3,
        2,
        1,
        2,
        1260,
    ]
    assert record["rate"] == "66.7% won (95% interval 20.8% to 93.9%)"
    assert [row["result"] for row in listed["games"]] == [
        "unfinished, 0 points",
        "won, 1260 points, assisted",
        "won, 1260 points",
        "unfinished, 5 points",
    ]
    if on_disk:
        frame = pw.Journal(tmp_path).to_frame()
        assert list(frame.assisted) == [False, False, True, False]
        assert list(pw.Journal(tmp_path).summary().loc["classic"][:5]) == [3, 2, 1, 2, 1260]
    browser.do("reopen", name=listed["games"][-1]["name"])
    assert (game.seed, game.history, game.assisted) == (7, ("Kh",), False)
    browser.do("games", page=0)
    assert len(browser.table["games"]["games"]) == 4
    assert "no longer in the journal" in browser.do("reopen", name="../elsewhere.json")


@pytest.mark.parametrize("on_disk", [True, False])
def test_a_win_stands_whatever_is_done_with_its_game_afterwards(tmp_path, on_disk):
    browser = Browser(pw.PyramidWidget(seed="7#7", journal=tmp_path if on_disk else None))

    def totals():
        pw.Journal(tmp_path).to_frame()
        browser.do("games", page=None)
        browser.do("games", page=0)
        (record,) = browser.table["games"]["records"]
        return [record[name] for name in ("played", "won", "unassisted", "score", "seconds")]

    for move in WIN:
        browser.board.game.play(move)
    won = totals()
    assert won[:4] == [1, 1, 1, 1260]
    browser.do("review")
    eventually(lambda: browser.table["show"])
    browser.do("step", to=len(WIN))
    assert "Go back to an earlier move" in browser.do("retry")
    browser.do("step", to=3)
    browser.do("retry")
    assert (len(browser.board.game.history), totals()) == (3, won)
    browser.do("reopen", name=browser.table["games"]["games"][1]["name"])
    assert totals() == won, "a try with no move is no game"
    for action in ("undo", "restart", "hint"):
        browser.do(action)
        assert (totals(), browser.table["clock"]["runs"]) == (won, 0), action
    browser.do("stock")
    assert totals() == won
    results = [row["result"] for row in browser.table["games"]["games"]]
    assert results == ["unfinished, 0 points, assisted", "won, 1260 points"]
    assert not on_disk or histories(tmp_path) == sorted([str(WIN), "draw"])


def test_a_finished_game_or_other_rules_get_a_new_deal(tmp_path):
    board = pw.PyramidWidget(journal=tmp_path)
    assert (board.game.winnable_only, board.difficulty) == (True, "easy"), "for a newcomer"
    board.game.draw()
    board.close()
    board = pw.PyramidWidget(journal=tmp_path, rules="casual")
    assert (str(board.game.rules), board.game.history) == ("casual", ())
    board.replay(pw.strategies.greedy, delay=0)
    board.close()
    again = pw.PyramidWidget(journal=tmp_path).game
    assert (str(again.rules), again.history) == ("casual", ())
