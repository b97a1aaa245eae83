"""Winning as an exact event, against whole games played one order at a time."""

import itertools
import random
from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest

import pyramid_widget as pw
from pyramid_widget.coach.strategies import greedy
from pyramid_widget.odds import limited, played as counting
from pyramid_widget.simulation import play_out
from tests.helpers import SMALL_RULES, twins

ENDGAME = pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")
TINY, TEN = pw.Rules(rows=2, suits=2), pw.Rules(rows=3, suits=2)


def hearts_shy(view):
    """Its play depends on the suits."""
    return min(view.legal_moves, key=lambda move: "h" in move and bool(view.unseen))


def won(strategy, deal, rules):
    play_out(strategy, game := pw.Game(deal=deal, rules=rules))
    return game.status == "won"


@pytest.mark.slow
def test_luck_skill_and_knowledge_are_three_fractions():
    answers = [pw.probability(e, ENDGAME) for e in (pw.wins(greedy), pw.can_be_won())]
    assert answers == [Fraction(5, 6), 1]
    assert pw.probability(pw.wins(pw.strategies.coach), ENDGAME) == Fraction(11, 12)
    assert answers[0].working.endswith("all of them, each played out: 20/24")
    assert "sees the order of the stock" in answers[1].working


@pytest.mark.parametrize(
    ("rows", "ranks", "suits", "share"), [(2, 3, 2, "14/15"), (2, 5, 1, "3/5"), (3, 3, 3, "17/21")]
)
def test_the_known_shares_that_can_be_won(rows, ranks, suits, share):
    rules = pw.Rules(rows=rows, ranks=ranks, suits=suits)
    assert str(pw.probability(pw.can_be_won(rules))) == share
    assert str(pw.probability(pw.can_be_won(), rules)) == share


@pytest.mark.slow
@pytest.mark.parametrize("rules", SMALL_RULES, ids=str)
def test_a_position_against_a_game_for_each_order(rules):
    heart, players = pw.next_card(suit="h"), (greedy, pw.strategies.random, hearts_shy)
    for seed in range(2):
        game = pw.Game(seed, rules=rules)
        seen, unseen = list(game.deal[: 10 - len(game.view.unseen)]), game.view.unseen
        deals = [seen + list(order) for order in itertools.permutations(unseen)]
        solved = [pw.solve(pw.Game(deal=deal, rules=rules)).winnable for deal in deals]
        for player in players:
            results = [won(player, deal, rules) for deal in deals]
            cases = Counter(zip(results, solved, strict=True))
            table = {case: Fraction(n, len(deals)) for case, n in cases.items()}
            for twin in twins(game, seed):
                assert pw.joint(pw.wins(player), pw.can_be_won(), twin).table == table
            kept = [r for r, deal in zip(results, deals, strict=True) if deal[6].suit == "h"]
            if kept and unseen:
                given = pw.probability(pw.wins(player), game, given=heart)
                assert given == Fraction(sum(kept), len(kept))


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"stock_face_up": True}, {"stock": "columns"}], ids=str)
@pytest.mark.parametrize("player", [greedy, pw.strategies.random, hearts_shy])
def test_all_deals_against_a_game_for_each(player, options):
    rules = pw.Rules(rows=2, suits=2, **options)
    deals = list(itertools.permutations(rules.size.deck))
    rows = [(won(player, d, rules), d[0] == "3s", sum(c.rank == 1 for c in d[1:3])) for d in deals]
    wins, apex = pw.wins(player, rules), pw.card_at(1, 1, rank=3, suit="s")
    assert pw.probability(wins) == Fraction(sum(w for w, *_ in rows), 720)
    tree = pw.tree(apex, wins)
    assert tree.likelihood[True] == Fraction(sum(w for w, a, _ in rows if a), 120)
    aces = [n for w, _, n in rows if not w]
    mean = pw.expectation(pw.count(rank=1, row=2), given=~wins)
    assert mean == Fraction(sum(aces), len(aces))
    assert "each value × its probability" in mean.working


@pytest.mark.slow
def test_a_simulations_interval_lies_over_the_true_value():
    exact = pw.probability(pw.wins(greedy, TEN))
    assert exact == Fraction(7916, 14175) < pw.probability(pw.can_be_won(TEN))
    assert exact in pw.simulate(greedy, 20_000, TEN, seed=1).interval


@pytest.mark.slow
def test_among_many_orders_suits_are_left_out_only_if_trials_show_no_use_of_them(monkeypatch):
    rules = pw.Rules(rows=3, ranks=3, suits=3)
    answer = pw.probability(pw.wins(lambda view: greedy(view), rules))
    assert answer == pw.probability(pw.wins(greedy, rules))
    assert "/1680" in answer.working and "play alike whatever the suits" in answer.working
    monkeypatch.setattr(counting, "MOST_OF_CARDS", 100_000)
    with pytest.raises(ValueError, match="the suits make a difference here, so there are 362,880"):
        pw.probability(pw.wins(hearts_shy, rules))


@pytest.mark.slow
def test_what_cannot_be_counted_is_pointed_to_sample():
    dice = random.Random(1)
    for event, source, reason in [
        (pw.can_be_won(), None, r"over 10\^49 orders"),
        (pw.wins(greedy), pw.Game(7), r"over 10\^19 orders of the unseen ranks"),
        (pw.wins(greedy), pw.Rules(rows=3), "too many to count"),
        (pw.wins(lambda view: dice.choice(view.legal_moves)), ENDGAME, "does not always answer"),
        (pw.can_be_won(max_nodes=1), pw.winnable_game("giza", 1), "undecided"),
    ]:
        with pytest.raises(ValueError, match=rf"{reason}.*sample\(\)"):
            pw.probability(event, source)
    with limited(0.05), pytest.raises(ValueError, match=r"would take about [\d,]+ seconds"):
        pw.probability(pw.wins(pw.strategies.expert, TEN))
    with pytest.raises(ValueError, match="cannot condition on the impossible"):
        pw.probability(pw.wins(greedy), ENDGAME, given=~pw.can_be_won())


def test_a_strategy_that_fails_in_a_rare_order_is_reported():
    def fragile(view):
        return "redeal" if view.turned == ("2s", "2h", "As") else view.legal_moves[-1]

    with pytest.raises(pw.StrategyError, match="fragile returned 'redeal'"):
        pw.probability(pw.wins(fragile, TINY))
    endless = pw.Game.from_position("4", stock="9 5", rules=pw.Rules(passes=None))
    with pytest.raises(pw.StrategyError, match="cycles"):
        pw.probability(pw.wins(lambda view: view.legal_moves[-1]), endless)


def test_values_over_every_order_have_the_exact_mean():
    view, wins = ENDGAME.view, pw.wins(greedy)
    orders, given = list(permutations(view.unseen)), pw.next_rank() > 4
    for variable in wins + pw.next_rank(2), pw.draws_until(rank=9):
        values = pw.odds.values_over(variable, view, orders, given)
        assert len(values) == 18 and Fraction(sum(values), 18) == pw.expectation(
            variable, view, given
        )
    assert pw.odds.asks_who_wins(wins & given) and not pw.odds.asks_who_wins(given)
