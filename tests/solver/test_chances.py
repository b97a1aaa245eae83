import _thread
import itertools
import random
from collections import Counter
from fractions import Fraction

import pytest

import pyramid_widget as pw
from pyramid_widget.solver import fair_search, search
from pyramid_widget.solver.kernels import expectimax
from pyramid_widget.solver.kernels.bitboard import LOST, PYRAMID, WON
from pyramid_widget.solver.kernels.easier_game import MEMO_SIZE
from pyramid_widget.solver.kernels.expectimax import shape_table
from pyramid_widget.solver.problems import problem_of
from tests.helpers import (
    ALL_RULES,
    FAMILY_RULES,
    WITHOUT_NUMBA,
    part_played,
    play_randomly,
    run_python,
    small_position,
    twins,
)


def plain_expectimax(view, memo):
    """Every legal move, every unseen card, and no short cuts."""
    key = view.pyramid, view.piles, view.stored, view.stock, view.unseen, view.pass_number
    if key not in memo:
        chances = [after_move(view, move, memo) for move in view.legal_moves]
        memo[key] = max(chances, default=Fraction(view.status == "won"))
    return memo[key]


def after_move(view, move, memo):
    if view.pass_number > 7:  # more passes than these few cards can use
        return 0
    return sum(share * plain_expectimax(after, memo) for share, after in view.outcomes(move))


@pytest.mark.parametrize("rules", ALL_RULES + FAMILY_RULES, ids=str)
@pytest.mark.slow
def test_against_plain_expectimax(rules):
    rng = random.Random(str(rules))
    count, talon = (25, 6) if rules.passes == 1 else (6, 4)
    if rules in FAMILY_RULES:
        count, talon = (5, 5) if rules.passes == 1 else (2, 3)
    for _ in range(count):
        game = small_position(rng, rules, talon=talon)
        play_randomly(game, rng, rng.randint(0, 2))
        memo = {}
        chance = pw.best_chance(game)
        assert chance.exact == plain_expectimax(game.view, memo), game.to_code()
        assert list(chance.after) == list(game.legal_moves)
        for move, after in chance.after.items():
            assert after.exact == after_move(game.view, move, memo), game.to_code()


def first_pass_expectimax(view, memo):
    """As plain, but the solver takes over once nothing is unseen."""
    key = view.pyramid, view.waste, view.stock
    if key not in memo and not view.unseen:
        memo[key] = Fraction(search.any_win(problem_of(view, ()), 10**6).winnable)
    elif key not in memo:
        chances = []
        for move in view.legal_moves:
            chances.append(sum(p * first_pass_expectimax(v, memo) for p, v in view.outcomes(move)))
        memo[key] = max(chances, default=Fraction(view.status == "won"))
    return memo[key]


@pytest.mark.parametrize("rules", [rules for rules in ALL_RULES if rules.passes == 2], ids=str)
@pytest.mark.slow
def test_whole_deals_with_a_redeal_and_a_deep_waste(rules):
    for seed in itertools.count():
        game = part_played(5, rules, f"deep{seed}")
        if 0 < (exact := pw.best_chance(game).exact) < 1:
            break
    assert exact == first_pass_expectimax(game.view, {}), game.to_code()


def test_a_card_with_no_partner_still_blocks_the_waste():
    game = pw.Game.from_position(
        "3 / 3 K / . J K / . . 2 .", waste="T", stock="2 3 T T J", rules=pw.Rules(passes=2)
    )
    assert pw.best_chance(game).exact == first_pass_expectimax(game.view, {})


@pytest.mark.slow
def test_the_strict_and_generous_games_bracket_every_order():
    rng, settled = random.Random(1), Counter()
    for rules in [rules for rules in ALL_RULES if rules.passes != 1] * 25:
        view = small_position(rng, rules, rows=5, talon=8).view
        unseen = [card for card in view.unseen if card.rank != 13]
        if not 2 <= len(unseen) <= 5:
            continue
        p, left, cursor, seen = fair_search.encoded(view)
        arrays = p, shape_table(p, left & PYRAMID), [0] * expectimax.PLANS_SIZE, [0] * MEMO_SIZE
        strict, generous = (
            expectimax.settle(*arrays, left, cursor, seen, is_strict, 10**6)
            for is_strict in (True, False)
        )
        verdicts = {
            search.any_win(problem_of(view, order), 10**6).winnable
            for order in itertools.permutations(unseen)
        }
        assert strict != WON or verdicts == {True}, view
        assert generous != LOST or verdicts == {False}, view
        settled[strict, generous] += 1
    assert min(settled[WON, WON], settled[LOST, WON], settled[LOST, LOST]) >= 5


@pytest.mark.parametrize("max_nodes", [1, 30, 300])
@pytest.mark.parametrize("position", [(12,), (8, "casual", "reach5")], ids=["classic", "casual"])
def test_past_the_limit_it_gives_true_bounds(position, max_nodes):
    game = part_played(*position)
    exact, bounds = pw.best_chance(game).exact, pw.best_chance(game, max_nodes=max_nodes)
    assert bounds.low <= exact <= bounds.high
    assert bounds.exact is None
    assert bounds.low <= bounds.estimate[0] <= exact <= bounds.estimate[1] <= bounds.high
    assert "bounds only" in repr(bounds)
    assert "picked for being winnable" in bounds._repr_html_()


def test_it_never_peeks():
    one, other = twins(part_played(9))
    assert pw.best_chance(one) == pw.best_chance(other.view)


def test_with_nothing_unseen_it_is_the_verdict():
    verdicts = set()
    for seed in range(12):
        game = pw.Game(seed, rules="casual")
        game.play(["draw"] * 24 + ["redeal"])
        verdicts.add(pw.solve(game).winnable)
        assert pw.best_chance(game).exact == pw.solve(game).winnable
    assert verdicts == {True, False}


def test_more_orders_than_a_machine_integer_counts():
    game = pw.Game.from_position("Q / 9 .", stock=" ".join("A23456" * 4))
    # It is lost if every ace comes before every 4 (1 order in 70), with a card between (2 in 3).
    assert pw.best_chance(game).exact == 1 - Fraction(1, 70) * Fraction(2, 3)


CHANCES = """
    import pyramid_widget as pw
    for rules in ("classic", "traditional", "casual", "microsoft"):
        game = pw.winnable_game(rules, "reach10")
        for move in pw.solve(game).moves:
            if len(game.view.unseen) > 6:
                game.play(move)
        for nodes in (200, 20_000):
            chance = pw.best_chance(game, max_nodes=nodes)
            print([(each.low, each.high) for each in (chance, *chance.after.values())])
"""


@pytest.mark.slow
def test_the_same_answers_and_bounds_without_numba_or_numpy():
    assert run_python(WITHOUT_NUMBA + CHANCES) == run_python(CHANCES)


@pytest.mark.slow
def test_a_tiny_endgame_waits_for_no_compile():
    code = """
        import sys, pyramid_widget as pw
        game = pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")
        print(pw.best_chance(game).exact, "numba" in sys.modules)
    """
    assert run_python(code) == "11/12 False"


def test_slices_change_nothing_and_let_an_interrupt_through(monkeypatch):
    game, slices = part_played(12), []
    whole = pw.best_chance(game)

    def short_slice(_):
        slices.append(7)
        if len(slices) == 4:
            _thread.interrupt_main()
        return 7

    monkeypatch.setattr(fair_search, "slice_size", short_slice)
    with pytest.raises(KeyboardInterrupt):
        pw.best_chance(game)
    assert len(slices) == 4
    assert pw.best_chance(game) == whole
