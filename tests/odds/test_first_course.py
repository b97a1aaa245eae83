"""The questions of a first course, against every order of small decks and against closed forms."""

import math
import operator
import pickle
import random
import re
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, permutations, product

import numpy as np
import pytest

import pyramid_widget as pw
from pyramid_widget import count, draws_until, next_card, next_rank

GAME, PUT_BACK, P = pw.Game(7), pw.deck(replace=True), Fraction(1, 13)
ACE, KING, KINGS = draws_until(rank="A"), draws_until(rank="K"), count(rank="K", in_next=5)


def worked_out(answer):
    """The value of the formula shown."""
    text = answer._formula.numbers
    for sign, python in {"×": "*", "−": "-", "²": "**2", "^": "**"}.items():
        text = text.replace(sign, python)
    names = {"F": Fraction, "C": lambda n, k: Fraction(math.comb(int(n), int(k)))}
    return eval(re.sub(r"\d+", r"F(\g<0>)", text), names)


def mean(values):
    return Fraction(sum(values), len(values))


def covariance(xs, ys):
    return mean(list(map(operator.mul, xs, ys))) - mean(xs) * mean(ys)


def shares(values):
    return {x: Fraction(n, len(values)) for x, n in Counter(values).items()}


def wait(order, rank, times=1):
    hits = [at for at, card in enumerate(order, 1) if card.rank == rank]
    return hits[times - 1] if hits[times - 1 :] else math.inf


def is_at(order, at, rank):
    return 1 <= at <= len(order) and order[at - 1].rank == rank


def kings(order, first):
    return sum(card.rank == 13 for at, card in enumerate(order, 1) if at <= first)


# Each variable, beside its value in an order. The first ones look at only four cards.
NEAR = [
    (count(rank="K", in_next=4), lambda o: kings(o, 4)),
    (next_rank(2), lambda o: o[1].rank),
    (2 ** count(rank="K", in_next=3), lambda o: 2 ** kings(o, 3)),
    (next_rank().apply(lambda r: r % 3), lambda o: o[0].rank % 3),
    (next_rank(3).apply(lambda r: r > 1), lambda o: o[2].rank > 1),
    (next_rank() - next_rank(3) / 2 + 1, lambda o: o[0].rank - Fraction(o[2].rank, 2) + 1),
    (
        sum(next_rank(a) == next_rank(b) for a, b in combinations(range(1, 5), 2)),
        lambda o: sum(a.rank == b.rank for a, b in combinations(o[:4], 2)),
    ),
    (next_card(rank="A", at=count(rank="K", in_next=4)), lambda o: is_at(o, kings(o, 4), 1)),
    (pw.minimum(ACE, 4), lambda o: min(wait(o, 1), 4)),
    (
        (ACE <= 2) | (draws_until(rank="K", times=2) == 4),
        lambda o: wait(o, 1) <= 2 or wait(o, 13, 2) == 4,
    ),
]
FAR = [
    (ACE, lambda o: wait(o, 1)),
    (next_card(rank="K", at=ACE + 1), lambda o: is_at(o, wait(o, 1) + 1, 13)),
    (next_card(rank="K", at=ACE - 1), lambda o: is_at(o, wait(o, 1) - 1, 13)),
    (count(rank="K", in_next=ACE), lambda o: kings(o, wait(o, 1))),
    (count(rank="K", in_next=draws_until(rank=2, times=2)), lambda o: kings(o, wait(o, 2, 2))),
    (count(rank="K", in_next=next_rank()), lambda o: kings(o, o[0].rank)),
    (
        next_card(rank=2, at=count(rank="K", in_next=ACE) + KING),
        lambda o: is_at(o, kings(o, wait(o, 1)) + wait(o, 13), 2),
    ),
]


def small_space(seed):
    """A source, its equally likely orders, and the variables that those can settle."""
    rng = random.Random(seed)
    cards = ["Ac", "Kd", *rng.sample(["Ah", "Ks", "2c", "2d", "3s"], 4)]
    kind = seed % 4
    if kind == 0:
        deck = pw.deck(cards[:4], replace=True)
        return deck, list(product(deck.cards, repeat=4)), NEAR
    if kind == 3:
        rules = pw.Rules(stock_face_up=True)
        game = pw.Game.from_position("3c / 7s Qc", stock=rng.sample(cards, 6), rules=rules)
        return game, [(game.stock[0], *rest) for rest in permutations(game.view.unseen)], NEAR + FAR
    deck = pw.deck(cards[:3], decks=2) if kind == 1 else pw.deck(cards)
    return deck, list(permutations(deck.cards)), NEAR + FAR


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_tables_and_moments_against_every_order(seed):
    source, orders, variables = small_space(seed)
    rng = random.Random(seed)
    for x, f in variables:
        (y, g), (z, h) = rng.choice(variables), rng.choice(variables)
        level = int(h(rng.choice(orders)))
        given, kept = rng.choice(
            [(None, orders), (z >= level - 1, [o for o in orders if h(o) >= level - 1])]
        )
        xs, ys = [f(o) + 0 for o in kept], [g(o) + 0 for o in kept]
        table = pw.distribution(x, source, given)
        assert table.table == shares(xs), x
        assert table.median == sorted(xs)[(len(xs) - 1) // 2]
        for answer, right in [
            (pw.expectation(x, source, given), mean(xs)),
            (pw.variance(x, source, given), covariance(xs, xs)),
            (pw.covariance(x, y, source, given), covariance(xs, ys)),
            (pw.probability(x >= 1, source, given), mean([value >= 1 for value in xs])),
        ]:
            assert answer == right == worked_out(answer), answer.working


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_conditional_moments_against_every_order(seed):
    source, orders, variables = small_space(seed)
    rng = random.Random(seed)
    for _ in range(3):
        (x, f), (y, g) = rng.sample(variables, 2)
        groups = defaultdict(list)
        for order in orders:
            groups[f(order)].append(g(order))
        means, spreads = pw.expectation(y, source, given=x + 0), pw.variance(y, source, given=x + 0)
        assert means.table == {value: mean(ys) for value, ys in groups.items()}
        assert spreads.table == {value: covariance(ys, ys) for value, ys in groups.items()}
        assert pw.expectation(means, source) == pw.expectation(y, source)
        total = pw.expectation(spreads, source) + pw.variance(means, source)
        assert total == pw.variance(y, source)


@pytest.mark.parametrize("seed", range(4))
def test_samples_agree(seed):
    source, _, variables = small_space(seed)
    for x in [x for x, _ in variables[2::2]] + [ACE, pw.maximum(ACE, KING), ACE * (ACE < KING)]:
        exact, drawn = pw.expectation(x, source), pw.sample(x, source, n=400, seed=seed)
        assert abs(drawn.mean - exact) <= 4 * math.sqrt(pw.variance(x, source) / 400), x


def test_a_shoe():
    natural = (count(rank="A", in_next=2) == 1) & (count(rank=[10, 11, 12, 13], in_next=2) == 1)
    assert pw.probability(natural, pw.deck(decks=2)) == Fraction(256, 5356)
    shoe = pw.deck(decks=8)
    wait = pw.expectation(ACE, shoe)
    assert wait == Fraction(417, 33) == worked_out(wait)
    two = pw.probability(KINGS == 2, shoe)
    assert two == worked_out(two) and "416 unseen, of which 32 count" in two.working
    assert "416 cards of the deck, 8 of each of these, with the 32 that" in two._repr_html_()
    assert pw.distribution(KINGS, shoe).binomial == pw.distribution(KINGS, PUT_BACK).table


def test_counts_are_binomial():
    many = count(rank="K", in_next=100)
    table = pw.distribution(many, PUT_BACK)
    assert table.table == {x: math.comb(100, x) * P**x * (1 - P) ** (100 - x) for x in range(101)}
    for answer, right in [
        (pw.probability(many == 2, PUT_BACK), table[2]),
        (pw.probability(many >= 2, PUT_BACK), 1 - table.cdf(1)),
        (pw.expectation(many, PUT_BACK), 100 * P),
        (pw.variance(many, PUT_BACK), 100 * P * (1 - P)),
    ]:
        assert answer == right == worked_out(answer) and "binomial" in answer.working
    assert pw.expectation(Fraction(1, 3) ** many, PUT_BACK) == (1 - P + P / 3) ** 100


@pytest.mark.parametrize(("times", "law"), [(1, "geometric"), (3, "negative binomial")])
@pytest.mark.slow
def test_waits_are_geometric_or_negative_binomial(times, law):
    def chance(t):
        return math.comb(t - 1, times - 1) * P**times * (1 - P) ** (t - times)

    wait = draws_until(rank="A", times=times)
    by_twenty = sum(map(chance, range(1, 21)))
    for answer, right in [
        (pw.probability(wait == 300, PUT_BACK), chance(300)),
        (pw.probability(wait != 5, PUT_BACK), 1 - chance(5)),
        (pw.probability(wait <= 20, PUT_BACK), by_twenty),
        (pw.probability(2 * wait - 1 > 40, PUT_BACK), 1 - by_twenty),
        (pw.probability(abs(wait - 9) < 2, PUT_BACK), sum(map(chance, (8, 9, 10)))),
        (pw.probability(wait > 0, PUT_BACK), 1),
        (pw.expectation(wait, PUT_BACK), times / P),
        (pw.variance(wait, PUT_BACK), times * (1 - P) / P**2),
    ]:
        assert answer == right == worked_out(answer) and law in answer.working
    assert pw.expectation(0.5**wait, PUT_BACK) == (P / 2 / (1 - (1 - P) / 2)) ** times

    table = pw.distribution(wait, PUT_BACK)
    *rows, (tail, rest) = table.table.items()
    assert rows == [(t, chance(t)) for t in range(times, tail.least)]
    assert sum(table.table.values()) == 1 and f"{tail.least} or more: " in repr(table)
    assert rest < 0.05 and law in table._repr_html_() and "never" not in repr(table)
    assert (table.mean, table.variance) == (times / P, times * (1 - P) / P**2)
    assert table[150] == chance(150) and table.cdf(150) == sum(map(chance, range(1, 151)))
    far = table.quantile(0.999)
    assert table.cdf(far - 1) < 0.999 <= table.cdf(far)


def test_endless_waits_together():
    assert pw.probability(ACE > 15, PUT_BACK, given=ACE > 10) == (1 - P) ** 5
    assert pw.expectation(ACE, PUT_BACK, given=ACE > 10) == 23
    assert pw.distribution(ACE, PUT_BACK, given=ACE > 100)[101] == P
    assert pw.probability(ACE + KING == 3, PUT_BACK) == 2 * P**2
    assert pw.probability(draws_until(rank=[11, 12, 13]) > ACE, PUT_BACK) == Fraction(1, 4)
    assert pw.probability(draws_until(rank="A", times=2) < KING, PUT_BACK) == Fraction(1, 4)
    assert pw.covariance(ACE, draws_until(rank="A", times=4), PUT_BACK) == 156
    assert pw.covariance(ACE, KING, PUT_BACK) == Fraction(-13, 2)
    every_suit = pw.maximum(draws_until(suit=suit) for suit in "cdhs")
    assert pw.expectation(every_suit, PUT_BACK) == Fraction(25, 3)
    assert pw.variance(every_suit, PUT_BACK) == Fraction(130, 9)
    assert pw.distribution(every_suit, PUT_BACK)[4] == Fraction(24, 256)


@pytest.mark.slow
def test_a_vast_fraction_can_be_shown():
    answer = pw.probability(ACE > 5000, PUT_BACK)
    assert answer == (1 - P) ** 5000 and len(str(answer)) > 10_000
    assert "(12/13)^5000" in answer.working and len(answer._repr_html_()) < 20_000


def test_a_function_that_gives_floats():
    root = KINGS.apply(np.sqrt)
    exact = pw.distribution(KINGS, GAME)
    right = sum(math.sqrt(x) * p for x, p in exact.table.items())
    for answer in pw.expectation(root, GAME), pw.expectation(root + 0, GAME):
        assert isinstance(answer, float) and answer == pytest.approx(right)
        assert "gives floats" in answer.working and not re.search(r"\d{9}", answer.working)
        assert pickle.loads(pickle.dumps(answer)) == answer
    for spread in pw.variance(root, GAME), pw.joint(root, root, GAME).covariance:
        assert isinstance(spread, float) and spread == pytest.approx(exact.mean - right**2)
    table = pw.distribution(root, GAME)
    assert table[math.sqrt(2)] == exact[2] and table.cdf(math.sqrt(2)) == 1
    assert pw.probability(root > 1.2, GAME) == exact[2]
    assert isinstance(pw.expectation(math.e**KINGS, GAME), float)
    assert isinstance(pw.expectation(KINGS, GAME, given=root > 0), Fraction)
    assert {*pw.sample(root, GAME, seed=1).values} == {0, 1, math.sqrt(2)}


def test_a_function_need_only_work_where_the_condition_holds():
    logarithm = KINGS.apply(math.log2)
    assert pw.expectation(logarithm, GAME, given=KINGS > 0) == pytest.approx(2 / 21)
    with pytest.raises(ValueError, match=r"at 0, the function raised ValueError.*given="):
        pw.expectation(logarithm, GAME)


def test_the_variance_of_21_indicators():
    pairs = sum(next_rank(a) + next_rank(b) == 13 for a, b in combinations(range(1, 8), 2))
    answer = pw.variance(pairs, GAME)
    ranks = [card.rank for card in GAME.view.unseen]
    one, shared, apart = (
        mean([a + b == 13 and test(a, *rest) for a, b, *rest in permutations(ranks, cards)])
        for cards, test in [
            (2, lambda a: True),
            (3, lambda a, c: a + c == 13),
            (4, lambda a, c, d: c + d == 13),
        ]
    )
    assert answer == 21 * one + 210 * (shared + apart) - (21 * one) ** 2 == worked_out(answer)
    assert answer.working.count("Cov(") == 2 and "the same for 104 more" in answer.working


def test_a_conditional_mean_shows_its_table_and_follows_the_game():
    game, first = pw.Game(7), count(rank="K", in_next=1)
    means = pw.expectation(KINGS, game, given=first)
    assert means.table == {0: Fraction(8, 23), 1: Fraction(27, 23)} and means[0] == Fraction(8, 23)
    assert "X = 1: 27/23, with probability 1/12" in repr(means) and "27/23" in means._repr_html_()
    game.play("draw, draw, draw")
    assert pw.expectation(means, game) == pw.expectation(KINGS, game)
    assert "\n" not in str(means > 1) and "27/23" in repr(means)


def test_random_places_in_a_whole_deck():
    after = pw.probability(next_card(rank="A", at=ACE + 1), pw.deck())
    assert after == Fraction(4, 52) and "total probability" in after.working
    assert pw.expectation(count(rank="K", in_next=ACE), pw.deck()) == Fraction(4, 5)
    assert pw.probability(next_card(color="red", at=ACE + 52), pw.deck()) == 0


@pytest.mark.slow
def test_a_random_place_goes_with_a_win():
    game = pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")
    wins, follows = pw.wins(pw.strategies.greedy), draws_until(rank=4) + 1
    event = next_card(rank=9, at=follows)
    spelt = sum(next_card(rank=4, at=at) & next_card(rank=9, at=at + 1) for at in (1, 2, 3)) == 1
    assert pw.joint(event, wins, game).table == pw.joint(spelt, wins, game).table
    drawn = [pw.sample(each & wins, game, n=50, seed=1).values for each in (event, spelt)]
    assert drawn[0] == drawn[1]


def test_a_name_is_the_title():
    repeat = (sum(count(rank=rank, in_next=5) >= 2 for rank in range(1, 14)) > 0).named(
        "<a repeat>"
    )
    answer = pw.probability(repeat, PUT_BACK)
    assert answer == 1 - Fraction(math.perm(13, 5), 13**5)
    assert answer.working.startswith("P(<a repeat>) = ") and "<a rep" not in answer._repr_html_()
    both = pw.probability(
        next_card(rank=8).named("an eight") & (KINGS.named("K") > 0), pw.Game(7, rules="tut")
    )
    assert both.working.startswith("P(an eight and K is more than 0)")


def test_quantiles_and_the_cumulative_plot():
    table = pw.distribution(next_rank(), pw.deck())
    assert [table.quantile(p) for p in (0, 1 / 13, 0.08, 1)] == [1, 1, 2, 13] and table.median == 7
    (steps,) = table.plot(cumulative=True).lines
    assert list(steps.get_ydata()) == pytest.approx([x / 13 for x in (*range(14), 13)])
    assert pw.distribution(ACE, PUT_BACK).median == 9


def test_a_samples_spread_and_running_mean():
    drawn = pw.sample(next_rank(), n=50, seed=1)
    assert drawn.std == pytest.approx(np.std(drawn.values, ddof=1))
    means = drawn.plot(running=True).lines[0].get_ydata()
    assert list(means) == pytest.approx([np.mean(drawn.values[:n]) for n in range(1, 51)])


@pytest.mark.parametrize(
    ("ask", "reason"),
    [
        (lambda: pw.deck(decks=9), "at most 8"),
        (lambda: pw.deck(replace="yes"), "True or False"),
        (lambda: pw.expectation(count(rank="K"), PUT_BACK), "give in_next="),
        (lambda: pw.expectation(count(rank="K", in_next=1001), PUT_BACK), "at most 1,000"),
        (lambda: pw.expectation(1 / ACE, PUT_BACK), r"sample\(\)"),
        (lambda: pw.probability(ACE.apply(lambda t: t % 2 == 0), PUT_BACK), r"sample\(\)"),
        (lambda: pw.joint(ACE, KINGS, PUT_BACK), r"sample\(\)"),
        (lambda: pw.expectation(count(rank="K", in_next=ACE), PUT_BACK), r"sample\(\)"),
        (lambda: pw.expectation(KINGS, PUT_BACK, given=ACE), r"sample\(\)"),
        (lambda: pw.expectation(2**ACE, PUT_BACK), "no finite mean"),
        (lambda: pw.expectation(ACE, pw.deck("Kh", replace=True)), "does not hold"),
        (lambda: pw.variance(ACE), "never comes"),
        (lambda: pw.expectation(next_rank(ACE + 1), pw.deck("Ac Kd")), "outside the deck"),
        (lambda: pw.expectation(count(rank=2, in_next=ACE / 2), pw.deck()), "not a whole number"),
        (lambda: pw.sample(next_card(rank=2, at=ACE), pw.Game(7, rules="tut")), "draws of three"),
        (lambda: pw.probability(next_card(rank=2, at=ACE), GAME, 1 / KINGS > 0), "divides by zero"),
        (lambda: pw.expectation(KINGS.apply(str)), "must give a number"),
        (lambda: KINGS.apply(3), "takes a function"),
        (lambda: KINGS.named(""), "some text"),
        (lambda: pw.joint(KINGS, ACE, KING), "takes two variables"),
        (lambda: pw.joint(KINGS, ACE, KING, GAME), "takes two variables"),
        (lambda: pw.distribution(KINGS).quantile(50), "from 0 to 1"),
    ],
)
def test_mistakes_get_advice(ask, reason):
    with pytest.raises((TypeError, ValueError), match=reason):
        ask()


def test_a_condition_may_be_a_function_that_gives_floats():
    means = pw.expectation(KINGS, GAME, given=KINGS.apply(math.sqrt))
    assert means.table == {0: 0, 1: 1, math.sqrt(2): 2}
    assert pw.expectation(means, GAME) == pytest.approx(5 / 12)


@pytest.mark.slow
def test_each_call_in_the_manuals_table_of_chapters_answers(pytestconfig):
    text = (pytestconfig.rootpath / "docs/odds.md").read_text(encoding="utf-8")
    section = text.partition("## A first course")[2].partition("\n## ")[0]
    names = {"pw": pw}
    exec(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], names)
    calls = re.findall(r"\| `(pw\..*)` \|", section)
    assert len(calls) == section.count("\n| ") - 2
    assert all(eval(call, names) is not None for call in calls)


def test_they_work_in_exercises():
    after = pw.Exercise("after", next_card(rank="K", at=ACE + 1), position=lambda _: pw.deck())
    assert after.check("1/13", name="Ada") and not after.check("4/51", name="Ada")
    odd = pw.Exercise("odd", KINGS.apply(lambda k: k % 2 == 1), position=4)
    assert odd.check(
        pw.distribution(KINGS.apply(lambda k: k % 2), odd.position("Ada"))[1], name="Ada"
    )
    root = pw.Exercise("root", KINGS.apply(math.sqrt), position=lambda _: GAME)
    assert root.check(0.395, name="Ada") and not root.check(0.417, name="Ada")
    spread = pw.Exercise("spread", lambda _: pw.variance(ACE, PUT_BACK))
    assert spread.check(156, name="Ada") and spread.key(["Ada"]).iloc[0, -1] == 156
