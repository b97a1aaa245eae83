import copy
import functools
import itertools
import math
import operator
import pickle
import random
import re
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

import pyramid_widget as pw
from pyramid_widget import count, draws_until, next_card, next_rank
from pyramid_widget.game import DECK
from tests.helpers import games, run_python, twins


def hits(stock, test):
    return [i for i, card in enumerate(stock, 1) if test(card)] + [math.inf] * 2


def red(card):
    return card.color == "red"


def six(card):
    return card.rank == 6


# Each variable, beside what it means for a stock whose order is known.
VARIABLES = [
    (count(rank=6, in_next=3), lambda s: sum(map(six, s[:3]))),
    (count(colour="red", in_next=4), lambda s: sum(map(red, s[:4]))),
    (count(red), lambda s: sum(map(red, s))),
    (count(rank=["A", 7], suit="♥", in_next=5), lambda s: len({"Ah", "7h"} & {*s[:5]})),
    (draws_until(rank=6), lambda s: hits(s, six)[0]),
    (draws_until(color="red", times=2), lambda s: hits(s, red)[1]),
    (next_rank(), lambda s: s[0].rank),
    (next_rank(2) - next_rank(4) / 2, lambda s: s[1].rank - Fraction(s[3].rank, 2)),
    (2 * count(red, in_next=2) ** 2, lambda s: 2 * sum(map(red, s[:2])) ** 2),
    (sum(next_card(red, at=k) for k in range(1, 6)), lambda s: sum(map(red, s[:5]))),
]
SIMPLE = [
    (next_card(rank="K"), lambda s: s[0].rank == 13),
    (next_card(suit="hearts", at=3), lambda s: s[2].suit == "h"),
    (pw.next_pairs(), lambda s: s[0].rank in (6, 1)),
]
COMPARISONS = [operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt]


def random_event(rng, depth):
    if depth:
        (a, f), (b, g) = random_event(rng, depth - 1), random_event(rng, rng.randrange(depth))
        return rng.choice(
            [
                (a & b, lambda s: f(s) and g(s)),
                (a | b, lambda s: f(s) or g(s)),
                (~a, lambda s: not f(s)),
            ]
        )
    if rng.random() < 0.25:
        return rng.choice(SIMPLE)
    compare, (x, f), k = rng.choice(COMPARISONS), rng.choice(VARIABLES), rng.randint(0, 4)
    y, g = rng.choice(VARIABLES) if rng.random() < 0.25 else (k, lambda s: k)
    return compare(x, y), lambda s: compare(f(s), g(s))


def small_game(rng):
    stock = rng.sample(["6c", "6d", "6h", "7h", "Ah", "As", "Kd", "Ks", "2c"], rng.choice((5, 6)))
    rules = pw.Rules(stock_face_up=rng.random() < 0.3)
    game = pw.Game.from_position("3c / 7s Qc", stock=stock, rules=rules)
    known = tuple(filter(None, game.stock))
    return game, [known + order for order in itertools.permutations(game.view.unseen)]


def worked_out(answer):
    """The value of the formula shown."""
    numbers = answer._formula.numbers.replace("×", "*").replace("−", "-").replace("²", "**2")
    names = {"F": Fraction, "C": lambda n, k: Fraction(math.comb(int(n), int(k)))}
    return eval(re.sub(r"\d+", r"F(\g<0>)", numbers), names)


@pytest.mark.parametrize("seed", range(30))
def test_events_and_their_formulas_against_every_order(seed):
    rng = random.Random(seed)
    game, stocks = small_game(rng)
    for depth in (0, 0, 0, 0, 0, 0, 1, 1, 2):
        (event, holds), (condition, met) = random_event(rng, depth), random_event(rng, 0)
        answer = pw.probability(event, game)
        assert answer == Fraction(sum(map(holds, stocks)), len(stocks)) == worked_out(answer), event
        if kept := list(filter(met, stocks)):
            answer = pw.probability(event, game, given=condition)
            assert answer == Fraction(sum(map(holds, kept)), len(kept)) == worked_out(answer)
        else:
            with pytest.raises(ValueError, match="cannot condition on the impossible"):
                pw.probability(event, game, given=condition)


@pytest.mark.parametrize("seed", range(12))
def test_distributions_against_every_order(seed):
    game, stocks = small_game(random.Random(seed))
    for variable, value in VARIABLES:
        values = list(map(value, stocks))
        if math.inf in values:
            with pytest.raises(ValueError, match="does not hold what it waits for"):
                pw.expectation(variable, game)
            continue
        found = pw.distribution(variable, game)
        assert found.table == {x: Fraction(n, len(values)) for x, n in Counter(values).items()}
        mean = Fraction(sum(values), len(values))
        assert found.mean == pw.expectation(variable, game) == worked_out(found.mean) == mean
        variance = sum((x - mean) ** 2 for x in values) / len(values)
        assert found.variance == worked_out(found.variance) == variance


def test_before_dealing():
    assert pw.probability(next_card(rank="K")) == Fraction(1, 13)
    one_showing = count(rank="K") == 3
    assert pw.probability(next_card(rank="K"), given=one_showing) == Fraction(3, 24)
    assert pw.expectation(pw.open_removals()) == Fraction(35, 17)
    no_partner = Fraction(math.comb(47, 7), math.comb(51, 7))
    assert pw.probability(pw.next_pairs()) == Fraction(12, 13) * (1 - no_partner)
    both = pw.next_pairs() & (draws_until(rank="K") == 1)
    assert pw.probability(both) == 0
    wait = draws_until(rank=6)
    assert pw.distribution(wait)[math.inf] == Fraction(math.comb(28, 4), math.comb(52, 4))
    with pytest.raises(ValueError, match="never comes"):
        pw.expectation(wait)
    assert 1 < pw.expectation(wait, given=wait <= 24) < Fraction(53, 5)


def test_wide_questions_over_all_24_cards_are_counted():
    game = pw.Game(7)
    sizes = Counter(card.rank for card in game.view.unseen)
    every = functools.reduce(operator.and_, [count(rank=r, in_next=len(sizes)) >= 1 for r in sizes])
    assert pw.probability(every, game) == Fraction(
        math.prod(sizes.values()), math.comb(24, len(sizes))
    )
    reds = sum(map(red, game.view.unseen))
    changes = sum(next_card(red, at=k) != next_card(red, at=k + 1) for k in range(1, 24))
    assert pw.expectation(changes, game) == Fraction(2 * reds * (24 - reds), 24)
    total = sum(card.rank for card in game.view.unseen)
    assert pw.expectation(sum(map(next_rank, range(1, 13))), game) == Fraction(total, 2)
    first = draws_until(rank=8) < draws_until(rank="K")
    assert pw.probability(first, game) == Fraction(4, 6)


@given(games(30))
@pytest.mark.slow
def test_shuffling_the_unseen_cards_changes_no_result(game):
    def shown(twin):
        k = min(len(twin.stock), 3)
        results = [
            pw.distribution(count(red, in_next=k), twin),
            pw.sample(count(red), twin, n=5, seed=1),
        ]
        results += [pw.probability(draws_until(rank=6) <= 4, twin)]
        results += [pw.probability(pw.next_pairs(), twin.view)] if k else []
        return [getattr(result, "_repr_html_", result.__repr__)() for result in results]

    one, other = twins(game)
    assert shown(one) == shown(other)


def test_an_answer_is_a_fraction_with_working():
    answer = pw.probability(next_card(rank="K"), pw.Game(7))
    assert (answer, 1 - answer, answer * 12, float(answer)) == (
        Fraction(1, 12),
        Fraction(11, 12),
        1,
        1 / 12,
    )
    assert str(answer) == f"{answer}" == "1/12"
    assert pickle.loads(pickle.dumps(answer)) == copy.deepcopy(answer) == answer
    assert answer.working.splitlines() == [
        "P(the next card is a king) = 1/12 ≈ 8.33%",
        "favourable cards / unseen cards: 2/24",
    ]
    assert re.findall(r"bold;[^>]*>(\w.)", answer._repr_html_()) == ["K♦", "K♠"]
    assert pw.probability(np.int64(1) <= count(rank=np.int64(13), in_next=1), pw.Game(7)) == answer


def test_a_float_means_the_fraction_it_was_written_as():
    game, eights = pw.Game(7), count(rank=8, in_next=3)
    assert pw.probability(eights / 3 <= 1 / 3, game) == pw.probability(eights <= 1, game)
    assert pw.expectation(eights * (1 / 3) + 0.1, game) == Fraction(1, 6) + Fraction(1, 10)
    assert f"{pw.probability(next_card(rank=8), game):.2%}" == "16.67%"


def test_known_cards_have_odds_of_0_or_1():
    game = pw.Game(7, rules="casual")
    game.play(["draw"] * 24 + ["redeal"])
    assert [pw.probability(next_card(rank=r), game) for r in (6, 7)] == [1, 0]
    assert pw.expectation(draws_until(rank="A"), game) == 4
    face_up = pw.Game(7, rules="microsoft")
    assert pw.probability(next_card(rank=6), face_up) == 1
    assert pw.probability(next_card(rank="K", at=2), face_up) == Fraction(2, 23)


def test_the_waste_is_a_partner_only_for_a_face_up_stock():
    for face_up in (False, True):
        game = pw.Game.from_position(
            "A", waste="7", stock="6", rules=pw.Rules(stock_face_up=face_up)
        )
        assert pw.probability(pw.next_pairs(), game) == face_up


def test_the_working_owns_up_to_filters_and_undos():
    game = pw.winnable_game(seed=1)
    assert "picked for being winnable" in pw.probability(next_card(red), game).working
    game = pw.Game(7)
    game.play("draw, draw")
    game.undo(2)
    for result in (pw.probability(next_card(red), game), pw.distribution(count(red), game.view)):
        assert "You saw 2 of the unseen cards" in result._repr_html_()
    game.play("draw, draw")
    assert "You saw" not in pw.probability(next_card(red), game).working


@pytest.mark.parametrize(
    ("ask", "reason"),
    [
        (
            lambda g: pw.probability(next_card(red, at=25), g),
            "card 25 of the stock, which holds only 24",
        ),
        (lambda g: pw.probability(count(red), g), "is a number, not an event"),
        (lambda g: next_card(red) and next_card(six), r"& \| ~"),
        (lambda g: count(red) >= 1 & count(six), "brackets"),
        (lambda g: next_card(rank=14), "1 to 13"),
        (lambda g: next_card("K"), "write rank="),
        (lambda g: next_card(), "say which cards"),
        (lambda g: pw.expectation(1 / count(red, in_next=2), g), "divides by zero"),
        (lambda g: pw.distribution(next_rank(), g).binomial, "only a count"),
        (lambda g: pw.probability(next_card(red), 7), "expected a Game"),
    ],
)
def test_mistakes_get_advice(ask, reason):
    with pytest.raises((ValueError, TypeError), match=reason):
        ask(pw.Game(7))


def test_a_sample_lies_over_the_exact_answer():
    game, reds = pw.Game(7), count(red, in_next=5)
    exact = pw.distribution(reds, game)
    drawn = pw.sample(reds, game, n=20_000, seed=1)
    assert all(abs(drawn.table[x] - chance) < 0.01 for x, chance in exact.table.items())
    assert pw.sample(reds, game, n=50, seed=1).values == drawn.values[:50]
    assert min(pw.sample(reds, game, reds >= 3, n=50).values) >= 3
    assert sum(exact.binomial.values()) == 1
    assert sum(x * p for x, p in exact.binomial.items()) == exact.mean
    ax = exact.plot(binomial=True, sample=drawn)
    assert [bar.get_height() for bar in ax.containers[0]] == list(map(float, exact.table.values()))
    assert len(ax.get_legend().get_texts()) == 3


def test_users_text_stays_text():
    def test(card):
        return card in DECK[:9]

    test.__name__ = "<img>"
    for result in (pw.probability(next_card(test)), pw.distribution(count(test, in_next=2))):
        assert "<img>" not in result._repr_html_()


@pytest.mark.slow
def test_odds_and_a_board_load_nothing_heavy():
    code = """
        import sys, pyramid_widget as pw
        pw.distribution(pw.count(rank=6, in_next=5), pw.Game(7))._repr_html_()
        print({"numpy", "numba", "scipy", "pandas", "matplotlib", "joblib"} & sys.modules.keys())
    """
    assert run_python(code) == "set()"
