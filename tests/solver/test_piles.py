"""The search over piles, against plain searches over views."""

import pytest

import pyramid_widget as pw
from tests.helpers import (
    WITHOUT_NUMBA,
    run_python,
)


def test_under_threes_a_king_may_have_to_stay():
    game = pw.Game.from_position("6", stock="2 3 K 4 5 7 8", rules=pw.Rules(2, stock="threes"))
    assert pw.solve(game).winnable
    game = pw.Game.from_position("6 / 9 --", stock="2 3 K 5 8 7 Q J 4", rules="tut")
    game.play(["draw", "draw", "draw", "redeal", "draw"])
    assert "never hurts" not in pw.fair_hint(game).reason
    game.play(pw.fair_hint(game))
    assert game.history[-1] == "draw" and pw.solve(game).winnable
    game.undo()
    game.play(game.legal_moves[0])
    assert pw.solve(game).winnable is False


@pytest.mark.parametrize(("rules", "seed"), [("egypt", 796), ("egypt", 237), ("giza", 86)])
def test_a_part_that_is_lost_settles_a_long_search(rules, seed):
    assert pw.solve(pw.Game(seed, rules=rules), max_nodes=20_000).winnable is False


@pytest.mark.parametrize(
    "rules", ["egypt", "giza", "tut", pw.Rules(None, True, True, "deck", store=True)], ids=str
)
def test_following_hints_wins(rules):
    game = pw.winnable_game(rules, seed="hints")
    for _ in range(400):
        if game.status == "playing":
            game.play(pw.hint(game))
    assert game.status == "won"


@pytest.mark.parametrize("rules", ["egypt", "giza", "tut"])
def test_winnability_agrees_with_solve(rules):
    result = pw.winnability(n=60, rules=rules, seed=3)
    assert result.wins == sum(bool(pw.solve(pw.Game(f"3#{i}", rules=rules))) for i in range(60))


ANSWERS = """
    import pyramid_widget as pw
    for rules in ("egypt", "giza", "tut"):
        game = pw.winnable_game(rules, seed=2)
        print(game.seed, pw.solve(game).nodes, pw.solve(game).moves)
        game.play(pw.solve(game).moves[:-12])
        print(pw.solve(game, shortest=True).moves)
"""


@pytest.mark.slow
def test_the_same_source_runs_without_numba_or_numpy():
    assert run_python(WITHOUT_NUMBA + ANSWERS) == run_python(ANSWERS)
