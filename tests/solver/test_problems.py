"""The translation that makes a small game a position of the full one."""

import random
from fractions import Fraction
from itertools import permutations

import pytest

import pyramid_widget as pw
from pyramid_widget.game import sizes
from tests.helpers import SMALL_RULES, expectimax, play_randomly
from tests.solver.test_supported import explore


@pytest.mark.parametrize("rules", SMALL_RULES, ids=str)
@pytest.mark.slow
def test_small_games_against_plain_searches(rules):
    for seed in range(4):
        game = play_randomly(pw.Game(seed, rules=rules), random.Random(seed), seed % 3)
        fewest, most = explore(game)
        assert pw.best_score(game).score == most
        assert len(pw.solve(game, shortest=True).moves) == (fewest or 0)
        assert pw.best_chance(game).exact == expectimax(game.view)


@pytest.mark.parametrize("size", sizes(), ids=lambda size: "-".join(map(str, size)))
def test_every_size_is_solved_and_played_as_game_plays_it(size):
    rules = pw.Rules(2, **size._asdict())
    game = pw.Game(1, rules=rules)
    solution = pw.solve(game)
    game.play(solution.moves)
    assert (game.status == "won") is solution.winnable
    compiled, played = (
        pw.simulate(each, 5, rules, seed=1).to_frame()
        for each in (pw.strategies.greedy, lambda view: pw.strategies.greedy(view))
    )
    assert compiled.equals(played)


@pytest.mark.parametrize(
    "options", [{}, {"stock_face_up": True}, {"stock": "columns"}, {"store": True, "goal": "deck"}]
)
def test_the_chance_before_the_deal_is_the_mean_over_every_deal(options):
    rules = pw.Rules(rows=2, ranks=5, suits=1, **options)
    deals = list(permutations(rules.size.deck))
    total = sum(expectimax(pw.Game(deal=deal, rules=rules).view) for deal in deals)
    assert pw.best_chance(rules).exact == Fraction(total, len(deals))


@pytest.mark.slow
def test_a_full_game_has_a_range_before_the_deal():
    chance = pw.best_chance("casual")
    low, high = chance.estimate
    assert chance.exact is None and 0.5 < low < 0.64 and 0.657 < high < 0.75
    assert "too large to count" in repr(chance)


def test_a_riffle_shuffles_the_small_deck():
    rules = pw.Rules(rows=3)
    deals = pw.simulate(pw.strategies.greedy, 3, rules, seed=1, shuffle=pw.riffle(2)).deals
    assert deals[2] == pw.riffle(2)("1#2", rules)
    assert sorted(deals[2]) == sorted(rules.size.deck)
