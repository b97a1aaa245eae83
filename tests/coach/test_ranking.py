"""The hint, the chance and the review are one table."""

import pickle
import random
import re
from fractions import Fraction
from itertools import permutations

import pytest

import pyramid_widget as pw
from pyramid_widget.coach import chance_in_words, judge_is_ready, move_chances
from pyramid_widget.coach.judge import FULL_EFFORT, Judge, Worth, judge
from pyramid_widget.coach.reasons import is_worse, with_range
from tests.helpers import (
    ALL_RULES,
    FAMILY_RULES,
    SMALL_RULES,
    expectimax,
    part_played,
    play_randomly,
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
    game = pw.winnable_game(rules, 2, "easy")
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


def picked_ending(rules, seed, unseen):
    """A position of a winnable deal, its fair twin, and the share of stocks that could be won."""
    game = part_played(unseen, rules, seed)
    seen = game.deal[: len(game.deal) - len(game.view.unseen)]
    orders = list(permutations(game.view.unseen))
    winnable = {o for o in orders if pw.solve(pw.Game(deal=[*seen, *o], rules=rules)).winnable}
    return game.view, twins(game)[0].view, winnable, len(winnable) / len(orders)


@pytest.mark.parametrize(("unseen", "seeds"), [(5, [10, 14, 16]), (6, [0, 4, 7])])
def test_a_picked_deals_chance_is_the_fair_one_over_the_share_that_can_be_won(unseen, seeds):
    shares = []
    for seed in seeds:
        view, fair, winnable, share = picked_ending("classic", f"picked{seed}", unseen)
        ours, theirs = pw.rank_moves(view), pw.rank_moves(fair)
        assert [row.move for row in ours] == [row.move for row in theirs]
        for row, other in zip(ours, theirs, strict=True):
            assert row.chance == pytest.approx(other.chance / share, abs=1.5 * row.error + 1e-12)
            assert row.exact or unseen > 5
        stocks = pw.solver.winnable_stocks(view)
        assert {*stocks.orders} == winnable if stocks.exact else {*stocks.orders} <= winnable
        shares.append(share)
    assert min(shares) < 0.9


def test_a_picked_opening_shows_its_own_chance():
    picked = pw.winnable_game(seed=7)
    fair = pw.rank_moves(pw.Game(picked.seed))
    rows = pw.rank_moves(picked)
    assert [row.move for row in rows] == [row.move for row in fair]
    assert rows[0].chance > 2 * fair[0].chance and "allow for" in rows.notes[0]
    assert pw.review(picked).opening == rows[0].chance


@pytest.mark.parametrize("ask", [pw.rank_moves, pw.fair_hint, pw.best_chance, pw.review])
def test_whatever_shows_a_chance_counts_as_help_until_the_game_is_over(ask):
    game, over = (pw.Game.from_position("4 / 6 7", stock="9") for _ in range(2))
    over.play("6c 7c, draw, 4c 9c")
    ask(game), ask(over)
    assert (game.assisted, over.assisted) == (True, False)


@pytest.mark.parametrize(
    ("chance", "error", "words"),
    [
        (0.89, 0.23, "89% (66 to 100%)"),
        (0.001, 0.003, "0.1% (0 to 0.4%)"),
        (0.0, 0.003, "under 0.3%"),
        (1.0, 0.05, "over 95%"),
    ],
)
def test_a_range_is_possible(chance, error, words):
    assert with_range(Worth("draw", chance, error)) == words


@pytest.mark.parametrize("rules", ["classic", "casual", "traditional", "tut"])
def test_a_move_that_a_count_proves_lost_shows_nothing_more(rules):
    proved = 0
    for seed in range(25):
        view = pw.Game(seed, rules=rules).view
        lost = [m for m in view.legal_moves if m.cards and not {*m.cards} & {*view.stock}]
        if lost := [move for move in lost if pw.solver.why_lost(view.after(move))]:
            assert {move_chances(view)[move] for move in lost} == {"0%"}
            proved += 1
    assert proved


def test_a_tiny_gap_is_worth_no_remark():
    best, other = (Worth("draw", Fraction(n, 10_000)) for n in (796, 792))
    assert not is_worse(best, other) and is_worse(best, other._replace(chance=Fraction(7, 100)))


def test_a_row_by_its_move():
    rows = pw.rank_moves(pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9"))
    assert (rows["draw"], rows["9C 4d"]) == (rows[2], rows[0])
    with pytest.raises(KeyError, match="Kd is not a legal move here: they are 4d 9c"):
        rows["Kd"]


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
    assert any(worth.error > 0.01 for worth in sure)
    assert not any(worth.is_behind for worth in sure)


def test_the_quick_players_blunder_before_a_draw_lowers_no_figure():
    game = pw.graded_game("classic", 49)
    rows = pw.rank_moves(game)
    assert rows["2h Jd"].chance == pytest.approx(rows["6d 7s"].chance, abs=0.05)
    assert rows["6d 7s"].chance > 0.7 > 0.4 > rows["draw"].chance
