import pickle
import random
from fractions import Fraction

import pytest

import pyramid_widget as pw
from pyramid_widget.solver import chances, reshuffles, search
from pyramid_widget.solver.kernels import fair_play, piles
from pyramid_widget.solver.kernels.easier_game import MEMO_SIZE
from pyramid_widget.solver.kernels.engine import PLAIN
from pyramid_widget.solver.problems import parameters, problem_of
from tests.helpers import ALL_RULES, FAMILY_RULES, part_played, play_randomly, small_position, twins

WITH_A_STOCK = [rules for rules in ALL_RULES + FAMILY_RULES if rules.stock != "columns"]


def test_an_exact_chance_is_its_own_estimate():
    chance = pw.best_chance(pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9"))
    assert chance.estimate == chance.after["draw"].estimate == (11 / 12, 11 / 12)
    assert pw.Chance(Fraction(1, 4), Fraction(1, 2)).estimate == (0.25, 0.5)


@pytest.mark.slow
def test_the_sampled_range_covers_exact_chances_under_every_rule_set(monkeypatch):
    monkeypatch.setattr(chances, "_MOVE_WORK", 20_000)
    covered = []
    for rules in WITH_A_STOCK:
        rng = random.Random(str(rules))
        for _ in range(4):
            view = small_position(rng, rules, talon=5).view
            if view.unseen and view.legal_moves:
                move = rng.choice(view.legal_moves)
                exact = pw.best_chance(view).after[move].exact
                low, high = chances.sampled_range(view, move)
                covered.append(low <= exact <= high)
    assert len(covered) > 150
    assert sum(covered) >= 0.98 * len(covered)


@pytest.mark.parametrize(("rules", "unseen"), [("classic", 10), ("casual", 6), ("egypt", 6)])
def test_the_estimate_covers_exact_chances_in_whole_deals(rules, unseen):
    views = [part_played(unseen, rules, f"cover{seed}").view for seed in range(8)]
    pairs = [(pw.best_chance(v, max_nodes=200_000), pw.best_chance(v, max_nodes=1)) for v in views]
    pairs = [(float(a.exact), b.estimate) for a, b in pairs if a.exact and b.exact is None]
    assert len(pairs) >= 4
    assert all(low <= exact <= high for exact, (low, high) in pairs)


@pytest.mark.parametrize("rules", ["casual", "egypt", "tut"])
@pytest.mark.slow
def test_an_opening_has_a_labelled_repeatable_range_that_does_not_peek(rules):
    one, other = (pw.best_chance(game) for game in twins(pw.winnable_game(rules, 1, "easy")))
    low, high = one.estimate
    assert one.exact is None
    assert 0.5 < low < high <= 1
    assert other.estimate == pickle.loads(pickle.dumps(other)).estimate == (low, high)
    assert "about" in one._repr_html_()
    assert "(estimated" in repr(one)


@pytest.mark.slow
def test_the_fair_player_chooses_alike_however_the_unseen_cards_lie():
    choices = set()
    for rules in WITH_A_STOCK:
        rng = random.Random(str(rules))
        weights = list(reshuffles.WEIGHTS[reshuffles.weights_for(rules)])
        for seed in range(8):
            view = play_randomly(pw.Game(seed, rules=rules), rng, rng.randint(0, 14)).view
            if not view.unseen:
                continue
            steps, memo = set(), [0] * MEMO_SIZE
            for _ in range(4):
                problem = problem_of(view, rng.sample(view.unseen, len(view.unseen)))
                p = parameters(PLAIN, problem)
                cards = piles.prepare_piles(p, problem.ranks, 0)
                stage = piles.first_stage(p, cards, problem.cursor)
                scratch = [0] * fair_play.SCRATCH_SIZE
                step = fair_play.choose(p, weights, cards, stage, memo, scratch)
                steps.add((step, fair_play.is_doomed(p, cards, stage, memo)))
            assert len(steps) == 1, view
            choices |= steps
    assert len(choices) > 40


@pytest.mark.parametrize("rules", ["traditional", "casual", "egypt"])
def test_reshuffles_match_the_solver_and_the_plain_engine(rules, monkeypatch):
    view = part_played(9, rules).view
    compiled = reshuffles.Reshuffles(view, 10**5)
    monkeypatch.setattr(reshuffles, "fastest", lambda: PLAIN)
    plain = reshuffles.Reshuffles(view, 10**5)
    fair, solved = compiled.play(None, range(12), 10**5)[::2]
    assert not fair & ~solved
    assert plain.play(None, range(12)).won == fair
    problem = problem_of(view, view.unseen)
    for i in range(12):
        fair_play.reshuffle(problem.ranks, [card.rank for card in view.unseen], i)
        assert search.any_win(problem, 10**6).winnable == bool(solved >> i & 1)
