"""The pyramid, plain decks, linearity and two variables, each against every order."""

import itertools
import math
import random
import statistics
from collections import Counter
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from scipy import stats

import pyramid_widget as pw
from pyramid_widget import card_at, count, draws_until, next_card, next_rank
from pyramid_widget.odds import counting, terms
from tests.odds.test_odds import VARIABLES, random_event, red, small_game, worked_out

GAME = pw.Game(7)
KING = next_card(rank="K")


def shares(values):
    return {x: Fraction(n, len(values)) for x, n in Counter(values).items()}


def mean(values):
    return Fraction(sum(values), len(values))


def pairs(cards):
    places = itertools.combinations(range(1, cards + 1), 2)
    return sum(next_rank(a) + next_rank(b) == 13 for a, b in places)


def test_the_pyramid_against_every_way_to_place_three_cards():
    def ours(card):
        return card in ("Ac", "7h", "Ks")

    def within(start, stop):
        return lambda places: sum(start <= place < stop for place in places)

    cases = [
        (card_at(1, 1, ours), within(0, 1)),
        (card_at(7, 2, ours), within(22, 23)),
        (count(ours, row=3), within(3, 6)),
        (count(ours, row=[6, 7]), within(15, 28)),
        (count(ours, in_pyramid=True), within(0, 28)),
        (count(ours, exposed=True), within(21, 28)),
        (count(ours, in_next=5), within(28, 33)),
        (draws_until(ours) <= 9, lambda places: within(28, 37)(places) > 0),
    ]
    placings = list(itertools.combinations(range(52), 3))
    columns = [(variable, list(map(value, placings))) for variable, value in cases]
    for (x, xs), (y, ys) in itertools.combinations(columns, 2):
        assert pw.joint(x, y).table == shares(list(zip(xs, ys, strict=True))), (x, y)


def test_a_dealt_pyramid_is_known():
    game = pw.Game.from_position("Kc / 6h Kd", stock="7c 7d")
    assert pw.probability(card_at(2, 2, rank="K") & card_at(2, 1, suit="h"), game) == 1
    assert pw.expectation(count(rank="K", in_pyramid=True), game) == 2
    game.play("Kd")
    assert pw.probability(card_at(2, 2, rank="K"), game) == 0
    assert pw.expectation(count(color="red", row=2), game) == 1


def test_a_textbooks_deck():
    assert pw.expectation(draws_until(rank="A"), pw.deck()) == Fraction(53, 5)
    queen = pw.probability(draws_until(rank="Q") <= 40, pw.deck())
    assert queen == worked_out(queen) == Fraction(54046, 54145)
    assert "exist" not in queen.working
    assert "The 52 cards of the deck" in queen._repr_html_()
    assert "kings in the deck) = 4" in pw.expectation(count(rank="K"), pw.deck()).working


def test_a_small_deck_against_every_order():
    cards = list(map(pw.Card, ["6c", "6d", "7h", "Ah", "Kd", "2c"]))
    orders = list(itertools.permutations(cards))
    gap = abs(next_rank(1) - next_rank(6)), lambda s: abs(s[0].rank - s[5].rank)
    for variable, value in [*VARIABLES, gap]:
        assert pw.distribution(variable, pw.deck(cards)).table == shares(list(map(value, orders)))


def test_linearity_shows_its_indicators():
    answer = pw.expectation(pairs(7), GAME)
    assert answer == worked_out(answer) == 21 * Fraction(3, 46)
    _, formula, step = answer.working.splitlines()
    assert formula.startswith("linearity over 21 indicators")
    assert formula.endswith(": 21 × 3/46")
    assert step.endswith("is 13) = 3/46, and the same for 20 more")
    assert "7 × 1/13 + 21 × 16/221" in pw.expectation(pw.open_removals()).working
    assert pw.expectation((1 - 2 * pairs(20)) / 3, pw.deck()) == (1 - Fraction(380 * 16, 221)) / 3
    apex = card_at(1, 1, rank=6)
    whole = pw.distribution(pw.open_removals(), given=apex)
    assert pw.expectation(pw.open_removals(), given=apex) == whole.mean


@pytest.mark.parametrize("seed", range(12))
def test_sums_joint_tables_and_trees_against_every_order(seed):
    rng = random.Random(seed)
    game, stocks = small_game(rng)
    condition, met = random_event(rng, 0)
    if not (kept := list(filter(met, stocks))) or seed % 2:
        condition, kept = None, stocks
    finite = [(x, f) for x, f in VARIABLES if f(stocks[0]) != math.inf]
    (x, f), (y, g) = rng.sample(finite, 2)
    (a, in_a), (b, in_b) = random_event(rng, 1), random_event(rng, 0)
    xs, ys = list(map(f, kept)), list(map(g, kept))

    total = pw.expectation(3 * x - (y - a) / 2 + b - 1, game, condition)
    values = [3 * f(s) - Fraction(g(s) - in_a(s)) / 2 + in_b(s) - 1 for s in kept]
    assert total == worked_out(total) == mean(values)

    both, cells = pw.joint(x, y, game, condition), list(zip(xs, ys, strict=True))
    assert both.table == shares(cells)
    assert [margin.table for margin in both.margins] == [shares(xs), shares(ys)]
    covariance = mean([p * q for p, q in cells]) - mean(xs) * mean(ys)
    assert both.covariance == worked_out(both.covariance) == covariance
    assert both.conditional_means == {v: mean([q for p, q in cells if p == v]) for v in {*xs}}
    products = {(p, q): u * v for p, u in shares(xs).items() for q, v in shares(ys).items()}
    assert both.independent == (products == both.table)
    if len({*xs}) > 1 < len({*ys}):
        floats = [list(map(float, column)) for column in (xs, ys)]
        assert both.correlation == pytest.approx(statistics.correlation(*floats))
    assert ("not independent" in repr(both)) != both.independent

    for cause, value in [(a, in_a), finite[0]]:
        tree, seen = pw.tree(cause, b, game, condition), list(filter(in_b, kept))
        assert tree.prior == shares(list(map(value, kept)))
        assert tree.total == worked_out(tree.total) == Fraction(len(seen), len(kept))
        if seen:
            posterior = {v: worked_out(p) for v, p in tree.posterior.items() if p == worked_out(p)}
            assert posterior == {v: mean([value(s) == v for s in seen]) for v in tree.prior}
        else:
            assert "B cannot happen" in repr(tree)


def test_uncorrelated_is_not_independent():
    assert pw.joint(next_rank(), next_card(red), pw.deck()).independent
    both = pw.joint(next_rank(), abs(next_rank() - 7), pw.deck())
    assert (both.covariance, both.correlation, both.independent) == (0, 0, False)


def test_a_wait_that_may_never_end_has_a_table_but_no_covariance():
    both = pw.joint(KING, draws_until(rank="Q"))
    assert both.conditional_means == {0: math.inf, 1: math.inf}
    assert "Y = never" in repr(both)
    assert "Only 24 draws exist" in both._repr_html_()
    with pytest.raises(ValueError, match="never comes"):
        _ = both.covariance


def test_tables_and_trees_are_drawn_with_their_numbers():
    both = pw.joint(count(rank=8, in_next=2), KING, GAME)
    assert both.plot().images[0].get_array()[1, 0] == both.to_frame().loc[1, 0] == float(both[1, 0])

    def test(card):
        return card.rank == 13

    test.__name__ = "<img> $x$"
    tree = pw.tree(card_at(1, 1, test), KING)
    page = tree._repr_html_()
    assert "<img>" not in page + pw.joint(next_card(test), KING)._repr_html_()
    assert "<img>" not in pw.expectation(next_card(test) + KING)._repr_html_()
    drawn = list(
        ElementTree.fromstring(page[page.index("<svg") : page.index("</svg>") + 6]).itertext()
    )
    assert drawn[:5] == ["1/13", "A", "1/17", "B", "P(A and B) = 1/221"]
    assert [text.get_text() for text in tree.plot().texts][: len(drawn)] == drawn
    assert "P(A given B) = (1/13 × 1/17) / (1/13) = 1/17" in repr(tree)


def test_spread_cumulative_and_frames():
    found, known = pw.distribution(count(rank=8, in_next=6), GAME), stats.hypergeom(24, 4, 6)
    assert found.std == pytest.approx(known.std())
    for x in (-math.inf, -1, 0, 1.5, 4, math.inf):
        assert float(found.cdf(x)) == pytest.approx(known.cdf(x if x != 1.5 else 1))
    thirds = pw.distribution(count(rank=8, in_next=6) / 3, GAME)
    assert thirds.cdf(1 / 3) == found.cdf(1)
    frame = thirds.to_frame()
    assert frame.cumulative.tolist() == pytest.approx(known.cdf(range(5)))
    assert len(frame.plot(x="value").lines) == 2


def test_a_sample_has_an_interval_and_a_plot():
    ranks = pw.sample(next_rank(), GAME, n=200, seed=1)
    assert ranks.interval == pytest.approx(stats.ttest_1samp(ranks.values, 0).confidence_interval())
    assert "%" not in str(ranks.interval)
    kings = pw.sample(KING, GAME, n=200, seed=1)
    wilson = stats.binomtest(sum(kings.values), 200).proportion_ci(method="wilson")
    assert kings.interval == pytest.approx(wilson)
    assert [bar.get_height() for bar in kings.plot().containers[0]][1] == kings.mean


def test_what_is_too_large_is_refused_but_can_be_sampled(monkeypatch):
    with pytest.raises(ValueError, match="smaller power"):
        pw.expectation(next_rank() ** 10**9, GAME)
    with monkeypatch.context() as patch:
        patch.setattr(terms, "SECONDS", 0.05)
        with pytest.raises(ValueError, match=r"estimate it with sample\(\)"):
            pw.distribution(pairs(7), GAME)
    monkeypatch.setattr(counting, "_MOST_BYTES", 20_000)
    with pytest.raises(ValueError, match="too many"):
        pw.probability(KING, GAME, given=pairs(7) >= 2)
    assert min(pw.sample(pairs(7), GAME, given=pairs(7) >= 2, n=20).values) >= 2


@pytest.mark.parametrize(
    ("ask", "reason"),
    [
        (lambda: card_at(0, 1, rank="K"), "row must be a whole number from 1"),
        (lambda: card_at(8, 1, rank="K"), "no row 8"),
        (lambda: card_at(1, 7, rank="K"), "row 1 has no position 7"),
        (lambda: count(rank="K", row=7, in_next=2), "in_next or row, not both"),
        (lambda: count(rank="K", row=[]), "empty"),
        (lambda: pw.probability(card_at(1, 1, rank="K"), pw.deck()), "no pyramid"),
        (lambda: pw.expectation(count(rank="K", exposed=True), pw.deck()), "no pyramid"),
        (lambda: pw.expectation(pw.open_removals(), pw.deck()), "no pyramid"),
        (lambda: pw.probability(pw.next_pairs(), pw.deck()), "no pyramid"),
        (lambda: pw.probability(next_card(red, at=53), pw.deck()), "card 53 of the deck"),
        (lambda: pw.probability(KING, pw.deck), r"deck\(\)"),
        (lambda: pw.deck("Ac Ac"), "twice"),
        (lambda: pw.deck(52), "takes its cards"),
        (lambda: pw.joint(KING, GAME), "expected a variable"),
        (lambda: pw.joint(KING, KING)[1], r"both\[1, 2\]"),
        (lambda: pw.joint(KING, count(red), GAME).correlation, "never varies"),
        (lambda: pw.joint(KING, 1 / KING), "undefined"),
        (lambda: pw.tree(KING, next_rank()), "a number, not an event"),
        (lambda: pw.tree(draws_until(rank=2), KING), "at most 13"),
        (lambda: pw.tree(KING, KING & ~KING).posterior, "impossible"),
        (lambda: pw.distribution(KING).cdf("1"), "takes a number"),
        (lambda: pw.sample(next_rank(), n=1).interval, "at least 2"),
    ],
)
def test_mistakes_get_advice(ask, reason):
    with pytest.raises((ValueError, TypeError), match=reason):
        ask()
