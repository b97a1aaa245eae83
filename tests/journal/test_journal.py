"""Games last: in a journal, or on the board."""

import errno
import json
import os
import pickle
import shutil
import subprocess
import sys
import threading
import time

import pytest

import pyramid_widget as pw
from pyramid_widget.journal import recorder
from pyramid_widget.widget import state
from pyramid_widget.widget.panels import review
from tests.helpers import run_python
from tests.widget.browser import Browser, eventually

WIN = pw.solve(pw.winnable_game(seed=7)).moves
FIGURES = ["played", "won", "won_unassisted", "streak"]


def opened(folder, *game, **options):
    return Browser(pw.PyramidWidget(*game, journal=folder, **options))


def restart():
    """What follows knows only the disk, as another process would."""
    recorder._flush_all()
    recorder._recorders.clear()


def figures(folder, rules="classic"):
    return list(pw.Journal(folder).summary().loc[rules, FIGURES])


def files(folder):
    """But for the reviews' figures, which only save time."""
    recorder._flush_all()
    paths = [path for path in folder.rglob("*") if path.name != "reviews.note"]
    return {path: path.read_bytes() for path in paths if path.is_file() and path.suffix != ".tmp"}


def lose(game):
    while game.legal_moves:
        game.play(game.legal_moves[-1])


def histories(folder):
    return sorted(str(pw.Game.load(path).history) for path in folder.glob("*.json"))


def test_a_game_is_written_unasked_and_resumes_whole(tmp_path, monkeypatch):
    board = pw.PyramidWidget(seed=7, rules="casual", journal=tmp_path / "new" / "games")
    folder = tmp_path / "new" / "games"
    now = [time.monotonic()]
    monkeypatch.setattr(recorder.time, "monotonic", lambda: now[0])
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
    assert Browser(again).table["clock"]["seconds"] == pytest.approx(30 + recorder.IDLE, abs=20)
    again.game.draw()
    assert list(pw.Journal(folder).to_frame().moves) == [4]


def test_nothing_is_written_without_a_journal_or_by_reading_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    board = pw.PyramidWidget()
    board.game.draw()
    board.close()
    assert pw.Journal("none").to_frame().empty and pw.Journal("none").summary().empty
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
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
    twin = pw.PyramidWidget(first.game, journal=tmp_path)
    restart()
    second = pw.PyramidWidget(journal=tmp_path)
    for board, move in ((first, "Kh"), (second, "draw"), (twin, "6c 7h")):
        board.game.play(move)
    for board in (second, first):
        board.close()
    assert histories(tmp_path) == ["draw, Kh, 6c 7h", "draw, draw"]


def test_damage_costs_only_the_damaged_game(tmp_path):
    board = pw.PyramidWidget(seed=1, journal=tmp_path)
    for seed in (2, 3):
        board.game.draw()
        board.game.new_deal(seed)
    board.game.draw()
    paths = list(pw.Journal(tmp_path).to_frame().path)
    board.close()
    restart()
    paths[2].write_text("{")
    for note in (tmp_path / ".notes").glob("*.json.note"):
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
    monkeypatch.setattr(state, "_WRITE_AFTER", 0)
    before = threading.active_count()
    board = pw.PyramidWidget(seed=0, journal=tmp_path)
    for seed in range(1, 21):
        board.game.draw()
        board.game.new_deal(seed)
        time.sleep(0.01)
    threads = threading.active_count()
    freed.set()
    assert threads <= before + 2
    eventually(lambda: histories(tmp_path).count("draw") == 20)


@pytest.mark.parametrize("on_disk", [True, False])
def test_the_games_panel_counts_and_reopens(tmp_path, on_disk):
    browser = Browser(pw.PyramidWidget(seed=7, journal=tmp_path if on_disk else None))
    game = browser.board.game
    browser.click("Kh")
    browser.do("new", seed="never-played")
    browser.do("new", seed="7#7")
    lose(game)
    browser.do("new", seed="7#7")
    game.play(WIN)
    browser.do("new", seed="8", rules="casual")
    game.draw()
    listed = browser.games()
    (record,) = listed["records"]
    assert [record[n] for n in ("played", "won", "unassisted", "streak")] == [2, 1, 0, 1]
    assert [
        (row["number"], row["result"].partition(" points")[::2]) for row in listed["games"]
    ] == [
        (1, ("unfinished, 0", "")),
        (1, (f"lost, {record['score']}", "")),
        (2, ("won, 1260", ", assisted")),
        (1, ("unfinished, 5", "")),
    ]
    if on_disk:
        assert list(pw.Journal(tmp_path).to_frame().assisted) == [False, False, True, False]
        assert figures(tmp_path) == [2, 1, 0, 1]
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
    browser.do("reopen", name=browser.table["games"]["games"][0]["name"])
    assert totals() == won, "a try with no move is no game"
    for action in ("undo", "restart", "hint"):
        browser.do(action)
        assert (totals(), browser.table["clock"]["runs"]) == (won, 0), action
    browser.do("stock")
    assert totals() == won
    results = [row["result"] for row in browser.table["games"]["games"]]
    assert results == ["won, 1260 points", "unfinished, 0 points, assisted"]
    assert not on_disk or histories(tmp_path) == sorted([str(WIN), "draw"])


def test_a_finished_game_or_other_rules_get_a_new_deal(tmp_path):
    board = pw.PyramidWidget(journal=tmp_path)
    assert (board.game.winnable_only, board.difficulty) == (False, "easy"), "for a newcomer"
    board.game.draw()
    board.close()
    board = pw.PyramidWidget(journal=tmp_path, rules="casual")
    assert (str(board.game.rules), board.game.history) == ("casual", ())
    board.replay(pw.strategies.greedy, delay=0)
    board.close()
    again = pw.PyramidWidget(journal=tmp_path).game
    assert (str(again.rules), again.history) == ("casual", ())


def test_nothing_stored_keeps_a_board_from_opening(tmp_path, monkeypatch):
    monkeypatch.setattr("pyramid_widget.coach.graded_deals._FINDING", 0.05)
    first = opened(tmp_path)
    first.do("new", seed="1", rules={"goal": "deck"})
    lose(first.board.game)
    restart()
    again = opened(tmp_path)
    assert (again.board.game.rules, again.board.status) == (pw.Rules(goal="deck"), "playing")
    assert "easy" in again.table["tags"] or "No easy deal" in again.table["message"]["text"]


def test_a_replaced_board_follows_the_game(tmp_path):
    old, new = opened(tmp_path), opened(tmp_path)
    new.do("new", seed="7#7")
    newest = opened(tmp_path)
    newest.board.game.play(WIN[:12])
    assert old.table["played"] == 12
    old.board.game.play(WIN[12:])
    assert figures(tmp_path) == [1, 1, 1, 1]


@pytest.mark.parametrize("wins", [True, False])
def test_looking_never_writes(tmp_path, wins):
    browser = opened(tmp_path, 1)
    game = browser.board.game
    game.draw()
    game.new_deal("7#7")
    game.play(WIN) if wins else lose(game)
    before = files(tmp_path)
    for action in ("undo", "undo", "hint", "solver-hint", "redo", "redo", "restart"):
        browser.do(action)
    assert (browser.table["tags"], game.assisted) == ([], False)
    browser.do("reopen", name=browser.games()["games"][0]["name"])
    restart()
    for other in (opened(tmp_path), opened(tmp_path, rules="egypt"), opened(tmp_path, 5)):
        assert other.games()["records"] == browser.games()["records"]
    assert figures(tmp_path) == [2, wins, wins, wins]
    assert files(tmp_path) == before


def test_the_same_moves_again_make_no_new_try(tmp_path):
    browser = opened(tmp_path, "7#7")
    game = browser.board.game
    game.play(WIN)
    for _ in range(3):
        browser.do("undo")
        browser.click(*WIN[-1].cards)
    assert (browser.table["status"], browser.table["tags"]) == ("won", [])
    for _ in range(3):
        game.restart()
        game.play(WIN)
    browser.do("new", seed="7#7")
    game.play(WIN[:5])
    browser.do("new", seed="1")
    assert (figures(tmp_path), len(browser.games()["games"])) == ([1, 1, 1, 1], 1)
    assert histories(tmp_path) == ["", str(WIN)]


@pytest.mark.parametrize("source", ["save", "code", "pickle", "lost notes"])
def test_a_game_that_arrives_with_moves_sets_no_best(tmp_path, source):
    game, folder = pw.Game("7#7"), tmp_path / "games"
    game.play(WIN[:-1])
    game.save(tmp_path / "mine.json")
    if source == "lost notes":
        opened(folder, game)
        restart()
        shutil.rmtree(folder / ".notes")
    arrivals = {
        "save": pw.Game.load(tmp_path / "mine.json"),
        "pickle": pickle.loads(pickle.dumps(game)),
    }
    browser = opened(folder, arrivals.get(source))
    if source == "code":
        browser.do("new", seed=game.to_code())
    browser.click(*WIN[-1].cards)
    assert figures(folder) == [1, 1, 0, 1] and pw.Journal(folder).summary().best_score.isna().all()


def test_a_cell_that_names_a_deal_resumes_it_and_the_board_says_how_to_come_back(tmp_path):
    opened(tmp_path, seed=7).click("Kh")
    opened(tmp_path, seed=8).do("stock")
    restart()
    browser = opened(tmp_path, seed=7)
    assert (browser.board.game.history, browser.board.game.assisted) == (("Kh",), False)
    assert browser.table["how_to_resume"] == "Run the cell again to play on."
    browser.do("new", seed="9")
    browser.do("stock")
    restart()
    assert eval(browser.table["resume"].partition("; ")[2]).game.seed == 9


def test_todays_deal_is_one_game_and_help_belongs_to_the_deal(tmp_path):
    browser = opened(tmp_path, 1)
    game = browser.board.game
    browser.do("new", today=True)
    line = pw.solve(game.copy()).moves
    game.play(line[:3])
    browser.do("new", seed="2")
    for _ in range(2):
        assert "your game of today" in browser.do("new", today=True)
        assert (game.history, game.assisted) == (line[:3], False)
    restart()
    opened(tmp_path, game.seed).do("solver-hint")
    restart()
    game.play(line[3:])
    browser.board.close()
    assert figures(tmp_path) == [1, 1, 0, 1]


def test_dealing_again_leaves_a_game_and_undo_offers_it_back(tmp_path):
    browser = opened(tmp_path, 7)
    browser.do("stock")
    assert browser.games()["records"] == [] and pw.Journal(tmp_path).summary().empty
    browser.do("new", rules="egypt")
    assert (browser.games()["records"][0]["played"], figures(tmp_path)) == (1, [1, 0, 0, 0])
    restart()
    assert opened(tmp_path).board.game.seed == browser.board.game.seed
    browser.do("new")
    browser.do("undo")
    assert browser.table["message"]["leads_to"] == "take-back-deal"
    browser.do("take-back-deal")
    browser.board.close()
    assert (browser.board.game.history, browser.board.game.assisted) == (("draw",), False)
    assert pw.Journal(tmp_path).summary().empty and histories(tmp_path) == ["draw"]


@pytest.mark.parametrize("earlier", [0, 1])
@pytest.mark.parametrize("loaded", [False, True])
def test_a_save_that_is_copied_in_counts_once_and_has_no_time(tmp_path, earlier, loaded):
    if earlier:
        lose(opened(tmp_path, 1).board.game)
    restart()
    game = pw.Game("7#7")
    game.play(WIN[:-2])
    game.save(tmp_path / "mine.json")
    game = opened(tmp_path, pw.Game.load(tmp_path / "mine.json") if loaded else None).board.game
    for move in WIN[-2:]:
        game.play(move)
    assert figures(tmp_path) == [1 + earlier, 1, 0, 1]
    assert pw.Journal(tmp_path).summary().best_seconds.isna().all()


@pytest.mark.parametrize("upset", ["foreign", "save", "copy", "clock", "look", "notes", "index"])
@pytest.mark.filterwarnings("ignore:these files")
def test_the_game_in_progress_is_resumed(tmp_path, monkeypatch, upset):
    folder = tmp_path / "games"
    browser = opened(folder, 1)
    for seed in (2, 3, 4):
        browser.do("stock")
        if upset == "clock":
            monkeypatch.setattr(recorder.time, "time", lambda seed=seed: 1e9 - 1000 * seed)
        browser.do("new", seed=str(seed))
    browser.do("stock")
    if upset == "look":
        browser.do("reopen", name=browser.games()["games"][-1]["name"])
    restart()
    if upset == "foreign":
        (folder / "settings.json").write_text("{}")
    elif upset == "save":
        (game := pw.Game(9)).draw()
        game.save(folder / "zz.json")
    elif upset == "index":
        (folder / ".notes" / "index.note").write_text("[" * 100_000)
    elif upset in ("copy", "notes"):
        for age, path in enumerate(sorted(folder.iterdir())):
            os.utime(path, (1e9 - age, 1e9 - age))
        shutil.rmtree(folder / ".notes") if upset == "notes" else None
    order = [2, 3, 4, 1] if upset == "look" else [1, 2, 3, 4]
    assert opened(folder).board.game.seed == order[-1]
    assert list(pw.Journal(folder).to_frame().seed)[-4:] == order


@pytest.mark.slow
def test_processes_that_close_together_keep_every_line(tmp_path):
    code = """if True:
        import sys, pyramid_widget as pw
        for folder in sys.stdin:
            board = pw.PyramidWidget(journal=folder.strip())
            print(flush=True), input()
            board.game.play(sys.argv[1]), board.close(), print(flush=True)
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    pair = [subprocess.Popen([sys.executable, "-c", code, m], **pipes) for m in ("Kh", "6c 7h")]
    for round_ in range(40):
        opened(folder := tmp_path / str(round_), 7).do("stock")
        restart()
        for line in (folder, "go"):
            for process in pair:
                print(line, file=process.stdin)
            assert [process.stdout.readline() for process in pair] == ["\n"] * 2
        assert histories(folder) == ["draw, 6c 7h", "draw, Kh"]
        assert len(pw.Journal(folder).to_frame()) == 2
    for process in pair:
        process.communicate()


def test_the_clock_does_not_run_while_the_kernel_is_down(tmp_path, monkeypatch):
    opened(tmp_path, 7).do("stock")
    restart()
    for name in ("time", "monotonic"):
        clock = getattr(time, name)
        monkeypatch.setattr(recorder.time, name, lambda clock=clock: clock() + 500)
    assert opened(tmp_path).table["clock"] == {"seconds": 0, "runs": 0}


def refuse(*_, **__):
    raise PermissionError(13, "Permission denied")


def test_it_saves_where_chmod_is_refused_and_a_replace_is_held_up(tmp_path, monkeypatch):
    refusals, replace = iter([refuse, refuse]), os.replace
    monkeypatch.setattr(os, "replace", lambda *paths: next(refusals, replace)(*paths))
    for name in ("chmod", "fchmod"):
        monkeypatch.setattr(os, name, refuse)
    (tmp_path / ".0123456789ab.tmp").write_text("left by a killed kernel")
    (tmp_path / ".thesis.tmp").write_text("somebody else's")
    browser = opened(tmp_path, 7)
    for _ in range(2):
        browser.do("stock")
        restart()
        browser.board._state.recorder.flush()
    assert (browser.table["trouble"], histories(tmp_path)) == (None, ["draw, draw"])
    assert [path.name for path in tmp_path.rglob("*.tmp")] == [".thesis.tmp"]


@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK])
@pytest.mark.filterwarnings("ignore:.*flock")
def test_it_saves_in_a_folder_that_cannot_be_locked(tmp_path, monkeypatch, number):
    def flock(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)
    browser = opened(tmp_path, 7)
    browser.do("stock")
    browser.board.close()
    assert (browser.table["trouble"], histories(tmp_path)) == (None, ["draw"])


def test_closing_warns_of_unsaved_games(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", refuse)
    browser = opened(tmp_path, 7)
    browser.do("stock")
    with pytest.warns(UserWarning, match="Not saved.*Permission denied"):
        browser.board.close()


def test_a_write_does_not_wait_for_a_review(tmp_path, monkeypatch):
    reviewing, finish = threading.Event(), threading.Event()
    monkeypatch.setattr(review, "review", lambda *_, **__: (reviewing.set(), finish.wait(200)))
    browser = opened(tmp_path, 7)
    lose(browser.board.game)
    browser.do("review")
    try:
        assert reviewing.wait(100)
        browser.do("new", seed="8")
        browser.do("stock")
        eventually(lambda: "draw" in histories(tmp_path))
    finally:
        finish.set()


def test_an_unreadable_folder_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "scandir", refuse)
    with pytest.warns(UserWarning, match="cannot be read: Permission denied"):
        pw.Journal(tmp_path).summary()
    assert "Permission denied" in opened(tmp_path).table["trouble"]


@pytest.mark.parametrize(
    "damage", [{"played": 1e300}, {"seconds": float("nan")}, {"status": "x"}, {"rules": "("}, 3]
)
def test_a_damaged_note_raises_nothing(tmp_path, damage):
    opened(tmp_path, "7#7").board.game.play(WIN)
    restart()
    (tmp_path / ".notes" / "index.note").write_text('{"games": [3, [], {"a": 1}]}')
    (note,) = (tmp_path / ".notes").glob("*.json.note")
    note.write_text(json.dumps(damage if damage == 3 else json.loads(note.read_text()) | damage))
    assert list(pw.Journal(tmp_path).to_frame().status) == ["won"]
    assert opened(tmp_path).games()["records"][0]["won"] == 1


def test_many_saves_with_no_notes_are_opened_only_once(tmp_path, monkeypatch):
    for seed in range(60):
        (game := pw.Game(seed)).draw()
        game.save(tmp_path / f"{seed}.json")
    first = pw.Journal(tmp_path).summary()
    restart()
    monkeypatch.setattr(pw.Game, "load", refuse)
    assert first.played.sum() == 59 and pw.Journal(tmp_path).summary().equals(first)
