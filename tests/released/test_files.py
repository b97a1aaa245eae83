"""The saves, codes and result files of a release open whole."""

import json
import pickle
from pathlib import Path

import pytest

import pyramid_widget as pw

FOLDER = Path(__file__).parent
GAMES = json.loads((FOLDER / "saves/expected.json").read_text())
OPENERS = {
    "json": pw.Game.load,
    "code": lambda path: pw.Game.from_code(path.read_text()),
    "pickle": lambda path: pickle.loads(path.read_bytes()),
}
RUNS = {
    "uniform": {},
    "riffled": {"shuffle": pw.riffle(3)},
    "egypt": {"rules": "egypt"},
    "small": {"rules": pw.Rules(rows=3, ranks=5, suits=2)},
    "given": {"n": 3, "seed": None, "deals": [1, 2, 3]},
}


@pytest.mark.parametrize("kind", OPENERS)
@pytest.mark.parametrize("name", GAMES)
def test_a_saved_game_opens(name, kind):
    game = OPENERS[kind](FOLDER / f"saves/third-{name}.{kind}")
    has_moves = bool(GAMES[name]["history"])  # and so is assisted, which it was not then
    assert GAMES[name] | {"assisted": GAMES[name]["assisted"] or has_moves} == {
        "seed": game.seed,
        "rules": str(game.rules),
        "history": str(game.history),
        "score": game.score,
        "status": game.status,
        "assisted": game.assisted,
        "winnable_only": game.view.winnable_only,
        "unseen": " ".join(game.view.unseen),
        "deal": " ".join(game.deal or ()),
    }


@pytest.mark.parametrize("name", [*RUNS, "solver"])
def test_a_result_file_holds_what_is_played_and_written_today(name, tmp_path):
    options = {"n": 20, "rules": "casual", "seed": 1} | RUNS.get(name, {})
    if name == "solver":
        runs = pw.winnability(**options)
    else:
        runs = pw.simulate(pw.strategies.greedy, **options)
    path = FOLDER / f"results/third-{name}.csv"
    assert pw.pool(path).runs["Ada"].to_frame().equals(runs.to_frame())
    runs.save(tmp_path / "again.csv", "Ada")
    assert (tmp_path / "again.csv").read_bytes().splitlines() == path.read_bytes().splitlines()
