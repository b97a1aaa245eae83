"""Each release's journal opens with every game, and its totals count deals."""

import json
import shutil
from pathlib import Path

import pytest

import pyramid_widget as pw
from pyramid_widget.journal import recorder
from tests.widget.browser import Browser, eventually

FOLDER = Path(__file__).with_name("journal")
#: Played, won, won unassisted, streak and best score.
EARLIER = {
    "classic": [1, 1, 1, 1, 1260],
    "casual": [1, 0, 0, 0, 350],
    "stock='threes'": [1, 0, 0, 0, 0],
}
TOTALS = {
    1: EARLIER,
    2: EARLIER,
    3: {
        "classic": [2, 1, 1, 0, 1260],
        "rows=3, suits=2": [1, 1, 0, 1, 170],
        "rows=4": [1, 0, 0, 0, 10],
        "casual": [1, 1, 0, 1, 0],
    },
}


@pytest.mark.parametrize("version", TOTALS)
def test_a_released_journal_opens_whole_and_plays_on(tmp_path, version):
    source = FOLDER / f"version-{version}"
    expected = json.loads(source.with_suffix(".expected.json").read_text())["games"]
    for game in expected:  # one was loaded a move from its end, which is now assistance
        game["assisted"] |= game["moves"] == 77
    folder = shutil.copytree(source, tmp_path / "games", copy_function=shutil.copy)
    for played_on in (False, True):
        frame, summary = pw.Journal(folder).to_frame(), pw.Journal(folder).summary()
        frame["path"] = [path.name for path in frame.path]
        games = json.loads(frame.drop(columns="played").to_json(orient="records"))
        assert games[:-1] == expected[:-1] and (played_on or games == expected)
        totals = summary.iloc[:, :5].astype(float).fillna(0)
        assert {rules: list(row) for rules, row in totals.iterrows()} == TOTALS[version]
        browser = Browser(pw.PyramidWidget(journal=folder))
        assert (browser.board.game.seed, browser.board.theme) == (3, "plain")
        assert not browser.board.game.assisted
        browser.do("stock")
        browser.board.close()
        recorder._recorders.clear()
    if version < 3:
        assert pw.PyramidWidget(2, rules="casual", journal=folder).game.assisted, "it had a hint"


def test_a_missed_puzzle_is_replayed(tmp_path):
    folder = shutil.copytree(FOLDER / "puzzles-1", tmp_path / "games", copy_function=shutil.copy)
    browser = Browser(pw.PyramidWidget(7, journal=folder))
    browser.do("replay-missed")
    eventually(lambda: browser.table["practice"])
    assert browser.table["practice"]["unseen"] == ["3h", "Td"]
