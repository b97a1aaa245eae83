"""The hint, the chance and the review are one table."""

import pickle
import random
import re

import pytest

import pyramid_widget as pw
from pyramid_widget.coach import chance_in_words, judge_is_ready, move_chances
from pyramid_widget.coach.judge import FULL_EFFORT, Judge, judge
from tests.helpers import (
    ALL_RULES,
    FAMILY_RULES,
    SMALL_RULES,
    expectimax,
    part_played,
    play_randomly,
    run_python,
    small_position,
    twins,
)


def after_greedy(seed, rules, moves):
    game = pw.Game(seed, rules=rules)
    for _ in range(moves):
        game.play(pw.strategies.greedy(game.view))
    return game


def worth(view, move):
    return sum(share * expectimax(after) for share, after in view.outcomes(move, by="rank"))


@pytest.mark.parametrize("rules", ALL_RULES[::3] + FAMILY_RULES[::3] + SMALL_RULES, ids=str)
def test_every_row_of_an_endgame_is_the_textbooks(rules):
    rng = random.Random(str(rules))
    for seed in range(4):
        small = rules in SMALL_RULES
        game = pw.Game(seed, rules=rules) if small else small_position(rng, rules, talon=4)
        view = play_randomly(game, rng, rng.randint(0, 5)).view
        rows = pw.rank_moves(view)
        assert sorted(row.move for row in rows) == sorted(view.legal_moves)
        expected = [float(worth(view, row.move)) for row in rows]
        assert [row.chance for row in rows] == expected == sorted(expected)[::-1], game.to_code()
        assert all(row.exact and not row.error for row in rows)


def test_a_draw_that_takes_a_king_off_the_stock_loses_nothing():
    game = pw.Game.from_position("6", stock="K 7 2", rules=pw.Rules(2, stock_face_up=True))
    game.play("draw, draw, draw, redeal")
    assert [row.chance for row in pw.rank_moves(game)] == [1, 1]


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["classic", "microsoft", "egypt", "giza", "tut"])
def test_the_hint_the_chance_and_the_review_agree_all_through_a_game(rules):
    game = pw.winnable_game(rules, 100044 if rules == "egypt" else 2, "easy")
    shown = []
    while game.legal_moves:
        rows, view = pw.rank_moves(game), game.view
        assert judge_is_ready(rules)
        hint = pw.fair_hint(game)
        assert (hint.move, hint.reason) == (rows[0].move, rows[0].reason)
        assert hint.move == pw.strategies.coach(view) == next(iter(move_chances(view)))
        assert chance_in_words(view) in repr(rows).splitlines()[0]
        assert [row.chance for row in rows] == sorted(row.chance for row in rows)[::-1]
        shown.append(rows[0].chance)
        game.play(hint)
    found = pw.review(game, progress=False)
    assert [found.opening, *(step.chance for step in found.steps[:-1])] == shown
    assert not any(step.cost or step.better for step in found.steps)


def test_it_finds_the_draw_that_a_long_exact_search_finds():
    rows = pw.rank_moves(after_greedy(106, "microsoft", 18))
    pair = next(row for row in rows if row.move == "2c Jh")
    assert rows[0].move == "draw"
    assert abs(rows[0].chance - 0.994) <= rows[0].error + 0.001
    assert abs(pair.chance - 0.890) <= pair.error + 0.001


@pytest.mark.slow
def test_the_margins_cover_exact_chances():
    covered = []
    for rules, unseen in (("classic", 10), ("casual", 6), ("egypt", 6)):
        for seed in range(12):
            view = part_played(unseen, rules, f"margin{seed}").view
            if exact := pw.solver.exact_chances(view, 200_000):
                rows = Judge(view, FULL_EFFORT._replace(exact_nodes=0)).worths()
                covered += [abs(row.chance - exact[row.move]) <= row.error for row in rows]
    assert len(covered) > 60
    assert sum(covered) >= 0.8 * len(covered)


@pytest.mark.parametrize("rules", ["casual", "egypt"])
def test_it_repeats_and_does_not_peek(rules):
    one, other = twins(after_greedy(3, rules, 8))
    rows = pw.rank_moves(one)
    judge.cache_clear()
    assert rows == pw.rank_moves(other.view) == pickle.loads(pickle.dumps(rows))
    assert (one.assisted, other.assisted) == (True, False)


def test_the_table():
    rows = pw.rank_moves(pw.Game(3, rules="casual"))
    frame = rows.to_frame()
    assert list(frame) == ["move", "chance", "error", "exact", "reason"]
    assert list(frame.chance) == [row.chance for row in rows] and (frame.error > 0).all()
    assert rows._repr_html_().count("<tr>") == len(rows) + 1
    over = pw.rank_moves(pw.Game.from_position("4"))
    assert len(over.to_frame()) == 0 and "over" in repr(over)


@pytest.mark.slow
def test_a_hint_waits_for_no_compile_and_says_that_it_is_a_first_guess(tmp_path):
    code = """
        import sys, pyramid_widget as pw
        view = pw.Game(7, rules="casual").view.after("Kh")
        print(pw.fair_hint(view).reason, "numba" in sys.modules)
        for tries in pw.solver.kernels.engine._warming.values():
            tries[-1].kill()
    """
    assert run_python(code, NUMBA_CACHE_DIR=str(tmp_path)).endswith("a first guess. False")


@pytest.mark.parametrize("rules", SMALL_RULES, ids=str)
def test_words_follow_a_small_game(rules):
    said = []
    for seed in range(6):
        game, rng = pw.Game(seed, rules=rules), random.Random(seed)
        while game.legal_moves and len(game.history) < 12:
            said += [row.reason for row in pw.rank_moves(game)]
            play_randomly(game, rng, 1)
        said += [repr(pw.solve(game)), repr(pw.review(game, progress=False))]
    words = " ".join(said)
    assert "removing a five" in words
    assert not re.search(r"\b(total\w* 13|(king|queen|jack|ten|nine|eight|seven|six)e?s?)\b", words)


@pytest.mark.parametrize(
    ("rules", "unseen", "seed"), [("egypt", 6, 13), ("egypt", 6, 36), ("microsoft", 8, 26)]
)
def test_the_quick_players_later_errors_put_no_move_clearly_behind(rules, unseen, seed):
    view = part_played(unseen, rules, f"verdict{seed}").view
    exact = pw.solver.exact_chances(view, 500_000)
    sure = [worth for worth in judge(view, FULL_EFFORT) if exact[worth.move] == 1]
    assert min(worth.chance for worth in sure) < 0.99
    assert not any(worth.is_behind for worth in sure)
