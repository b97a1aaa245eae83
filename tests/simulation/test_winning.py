import itertools
import random
from fractions import Fraction

import numpy as np
import pytest

import pyramid_widget as pw
from pyramid_widget.coach.strategies import greedy
from pyramid_widget.simulation import play_out
from pyramid_widget.simulation.playing import play_orders
from tests.helpers import (
    ALL_RULES,
    FAMILY_RULES,
    part_played,
    play_randomly,
    run_python,
    small_position,
    twins,
)

APEX = pw.card_at(1, 1, rank="K")


def first_move(view):
    return view.legal_moves[0]


def test_over_all_deals_it_is_the_study_of_that_seed():
    for event, study in [
        (pw.wins(greedy, "casual"), pw.simulate(greedy, 12_000, "casual", 1)),
        (pw.wins(first_move, "egypt"), pw.simulate(first_move, 25, "egypt", 1)),
        (pw.can_be_won(rules="casual"), pw.winnability(300, "casual", 1)),
    ]:
        drawn = pw.sample(event, n=study.n, seed=1)
        assert drawn.values == tuple(study.outcomes)
        assert drawn.interval == study.interval


def test_wins_combine_with_the_cards():
    runs = pw.simulate(greedy, 1500, "casual", 1)
    won, wait = pw.wins(greedy, "casual"), pw.draws_until(rank="K")
    rows = []
    for deal, outcome in zip(runs.deals, runs.outcomes, strict=True):
        kings = [card.rank == 13 for card in deal]
        rows.append((outcome, kings[0], sum(kings[21:28]), any(kings[28:]), any(kings[28:31])))
    for variable, given, values in [
        (won, APEX, [w for w, apex, *_ in rows if apex]),
        (pw.count(rank="K", row=7) / 2, won, [Fraction(n, 2) for w, _, n, *_ in rows if w]),
        (won + (wait <= 3), ~won | (wait > 24), [w + e for w, *_, some, e in rows if not w * some]),
    ]:
        assert pw.sample(variable, given=given, n=len(values), seed=1).values == tuple(values)
    assert not any(pw.sample(won & ~pw.can_be_won("casual"), n=200).values)


def test_a_king_at_the_apex_helps():
    lifted = pw.sample(pw.can_be_won("casual"), given=APEX, n=1500, seed=1)
    assert 0.74 < lifted.mean < 0.81
    assert "sees the order of the stock" in repr(lifted)


@pytest.mark.parametrize("rules", ALL_RULES + FAMILY_RULES[::5], ids=str)
def test_a_position_against_a_game_for_each_order(rules):
    rng = random.Random(str(rules))
    for _ in range(3):
        view = play_randomly(small_position(rng, rules), rng, rng.randrange(5)).view
        every = list(itertools.permutations(range(len(view.unseen))))
        orders = rng.sample(every, min(len(every), 4))
        table = np.array(orders, int)
        for strategy in (greedy, pw.strategies.random):
            slow = play_orders(lambda v, s=strategy: s(v), rules, view, table)
            assert play_orders(strategy, rules, view, table).tolist() == slow.tolist()
        if view.status != "playing":
            continue
        games = [
            pw.Game.from_position(
                view.pyramid,
                piles=view.piles,
                stock=[*filter(None, view.stock), *(view.unseen[i] for i in order)],
                stored=view.stored,
                rules=rules,
                pass_number=view.pass_number,
            )
            for order in orders
        ]
        verdicts = [pw.solve(game).winnable for game in games]
        assert pw.solver.verdicts(view, table, 10**6).tolist() == verdicts
        for game in games:
            play_out(greedy, game)
        assert play_orders(greedy, rules, view, table).tolist() == [
            g.status == "won" for g in games
        ]


def test_a_position_is_sampled_without_peeking():
    one, other = twins(part_played(12, "casual"))
    red = pw.next_card(color="red")
    for event in (pw.wins(greedy), pw.wins(first_move), pw.can_be_won()):
        a, b = (pw.sample(event + 2 * red, game, n=30, seed=1) for game in (one, other))
        assert a.values == b.values
    assert pw.probability(red, one) in pw.sample(red & (pw.wins(greedy) >= 0), one, seed=1).interval


def test_finished_and_open_games_are_certain():
    done = pw.Game.from_position("K")
    done.play("Kc")
    for event in (pw.wins(greedy), pw.wins(first_move), pw.can_be_won()):
        assert pw.sample(event, done, n=3).values == (1, 1, 1)
    giza = pw.Game(7, rules="giza")
    assert "hide nothing" in repr(drawn := pw.sample(pw.can_be_won(), giza, n=3))
    assert drawn.mean == pw.solve(giza).winnable


def test_undecided_games_widen_the_interval():
    study = pw.winnability(50, "casual", 1, max_nodes=20)
    drawn = pw.sample(pw.can_be_won("casual", max_nodes=20), n=50, seed=1)
    assert f"left {study.unknown} undecided" in repr(drawn)
    assert drawn.interval.high == study.interval.high


def test_an_interrupt_keeps_the_values_so_far():
    calls = itertools.count()

    def impatient(view):
        if next(calls) == 1000:
            raise KeyboardInterrupt
        return first_move(view)

    drawn = pw.sample(pw.wins(impatient), n=500, seed=1)
    assert f"Interrupted after {len(drawn)} of 500" in repr(drawn)


@pytest.mark.slow
def test_it_works_without_numba():
    ask = "pw.sample(pw.wins(pw.strategies.greedy, 'casual') + pw.can_be_won(), n=6, seed=2).values"
    code = f"import sys; sys.modules['numba'] = None; import pyramid_widget as pw; print({ask})"
    assert run_python(code) == str(eval(ask))


def test_mistakes_get_advice():
    won = pw.wins(greedy)
    for ask in (pw.probability, pw.distribution, pw.expectation):
        for event, given in [(won, None), (APEX | pw.can_be_won(), None), (APEX, won)]:
            with pytest.raises(ValueError, match=r"estimate it with sample\(\)"):
                ask(event, given=given)
    for ask, reason in [
        (lambda: pw.expectation(won + APEX), "sample"),
        (lambda: pw.tree(APEX, won), "sample"),
        (lambda: pw.wins("greedy"), "a strategy is a function"),
        (lambda: pw.sample(won, pw.deck()), "no pyramid"),
        (lambda: pw.sample(pw.wins(greedy, "casual"), pw.Game(7)), "the game has classic"),
        (lambda: pw.sample(APEX, given=won & ~won), "none of .* met the condition"),
    ]:
        with pytest.raises((ValueError, TypeError), match=reason):
            ask()
    with pytest.raises(pw.StrategyError, match="move 1 from your position") as caught:
        pw.sample(pw.wins(lambda view: "redeal"), pw.Game(7))
    assert caught.value.view == pw.Game(7).view


@pytest.mark.parametrize(
    "ask",
    [
        pw.game_tree,
        lambda game: pw.probability(pw.wins(greedy), game),
        lambda game: pw.probability(pw.next_card(rank=4), game, given=pw.can_be_won()),
        lambda game: pw.tree(pw.next_rank(), pw.wins(greedy), game),
        lambda game: pw.sample(pw.can_be_won(), game, n=5),
    ],
)
def test_a_chance_to_win_counts_as_help_and_plain_odds_do_not(ask):
    game = pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")
    pw.probability(pw.next_card(rank=4), game)
    pw.sample(pw.next_rank(), game, n=5)
    assert not game.assisted
    ask(game)
    assert game.assisted


def test_a_question_that_is_refused_is_no_help():
    game = pw.Game(7)
    with pytest.raises(ValueError, match="too many"):
        pw.probability(pw.wins(greedy), game)
    assert not game.assisted
