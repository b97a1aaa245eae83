"""The best score, and the count that shows why there is no win."""

import random
import time

import pytest

import pyramid_widget as pw
from pyramid_widget.solver import par_by, why_lost
from tests.helpers import ALL_RULES, FAMILY_RULES, play_randomly, run_python, small_position, twins


def test_the_best_line_puts_off_the_last_card():
    game = pw.Game.from_position("6", stock="7 K 7")
    best = pw.best_score(game)
    assert best.moves[-2:] == ("Kc", "6c 7c")
    before = game.score
    game.play(best.moves)
    assert (game.status, game.score, best.score) == ("won", before + 510, before + 510)
    assert pw.best_score(game).moves == ()
    assert "present" in repr(pw.best_score(game))


def test_past_the_limit_there_is_no_score():
    game = pw.Game(26)
    stopped, best = pw.best_score(game, max_nodes=50), pw.best_score(game)
    assert (stopped.score, stopped.moves, best.score) == (None, (), 1260)
    assert "raise max_nodes" in repr(stopped) and "seeing the stock" in repr(best)
    assert game.assisted
    with pytest.raises(ValueError, match="max_nodes"):
        pw.best_score(game, max_nodes=0)
    with pytest.raises(TypeError, match="needs a Game"):
        pw.best_score(game.view)


def test_par_is_the_openings_and_keeps_its_deadline():
    game = pw.Game(5)
    par = pw.best_score(game).score
    game.play(["draw"] * 24)
    assert pw.best_score(game).score < par == par_by(game, float("inf"))
    assert par_by(pw.Game(18, rules="microsoft"), time.monotonic()) is None


@pytest.mark.slow
def test_par_waits_for_no_compile(tmp_path):
    code = """
        import sys, pyramid_widget as pw
        game = pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")
        print(pw.solver.par_by(game, float("inf")) - game.score, "numba" in sys.modules)
    """
    assert run_python(code, NUMBA_CACHE_DIR=str(tmp_path)) == "925 False"


@pytest.mark.parametrize(
    ("pyramid", "others", "reason"),
    [
        ("7h / 6c 2h", {"stock": "Jh"}, "the 6♣ has no seven that can be freed before it"),
        ("6c", {"stock": "Kh"}, "the 6♣ has no seven left"),
        ("6c / 7h 7s", {}, "the 6♣ has no seven that can be free at the same time as it"),
        ("6c", {"waste": "7h 2h"}, "the 6♣ has no seven that can be freed before it"),
        ("K / 6c 6d", {"stock": "7h"}, "the 6♣ and the 6♦ have only one seven left (the 7♥)"),
    ],
)
def test_a_count_says_why_there_is_no_win(pyramid, others, reason):
    solution = pw.solve(pw.Game.from_position(pyramid, **others))
    assert solution.reason == reason
    assert repr(solution) == f"Cannot be won, even seeing the stock: {reason}."


@pytest.mark.parametrize("rules", ALL_RULES[::2] + FAMILY_RULES, ids=str)
def test_a_count_is_a_proof_from_the_view_alone(rules):
    rng = random.Random(str(rules))
    for _ in range(15):
        game = play_randomly(small_position(rng, rules), rng, rng.randint(0, 8))
        if why_lost(game.view):
            assert not pw.solve(game.view.sample_game(1)), game.to_code()
    one, other = twins(play_randomly(pw.Game(rng.getrandbits(30), rules=rules), rng, 15))
    assert why_lost(one.view) == why_lost(other.view)


@pytest.mark.slow
def test_a_count_explains_many_lost_openings_and_no_others():
    solutions = [pw.solve(pw.Game(seed, rules="casual")) for seed in range(150)]
    reasons = [why_lost(pw.Game(seed, rules="casual").view) for seed in range(150)]
    assert reasons == [solution.reason for solution in solutions]
    assert sum(map(bool, reasons)) > 20
