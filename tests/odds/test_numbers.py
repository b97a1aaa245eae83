import copy
import operator
import pickle
from fractions import Fraction
from functools import reduce
from itertools import cycle, islice

import pytest

import pyramid_widget as pw
from pyramid_widget import count, draws_until, next_card, next_rank

GAME = pw.Game(seed=7)
KING = next_card(rank="K")
QUEEN = draws_until(rank="Q")


@pytest.mark.parametrize(
    ("spec", "text"),
    [
        ("", "1/12"),
        (">6", "  1/12"),
        ("*^8", "**1/12**"),
        (".3", "0.0833"),
        ("8.2", "   0.083"),
        ("+.2f", "+0.08"),
        ("06.1%", "008.3%"),
        (".1e", "8.3e-02"),
        (".2n", "0.083"),
    ],
)
def test_a_format_never_cuts_a_fraction(spec, text):
    answer = pw.probability(KING, GAME)
    entry = pw.distribution(KING, GAME)[1]
    for value in (answer, entry, 1 - (1 - answer), Fraction(1, 2) * answer * 2, copy.copy(answer)):
        assert format(value, spec) == text


def test_arithmetic_on_an_answer_is_a_fractions():
    answer = pw.probability(KING, GAME)
    assert repr(answer**2) == repr(pickle.loads(pickle.dumps(answer / 12))) == "Fraction(1, 144)"
    assert (answer + 0.5, round(answer), round(answer, 2)) == (1 / 12 + 0.5, 0, Fraction(2, 25))
    assert not hasattr(answer + 1, "working")
    with pytest.raises(ValueError, match="format code"):
        format(answer, ".3s")


@pytest.mark.parametrize(
    "event", [QUEEN <= 40, QUEEN > 40, QUEEN == 25, QUEEN * 2 < 80, (QUEEN < 30) & KING], ids=str
)
@pytest.mark.parametrize("game", [None, GAME])
def test_a_wait_past_the_stock_says_where_it_stops(event, game):
    note = "Only 24 draws exist"
    assert pw.probability(event, game).working.count(note) == 1
    assert note in repr(pw.distribution(event, game))
    assert note in repr(pw.sample(event, game, n=2))
    assert note in pw.probability(KING, game, given=event | KING)._repr_html_()


def test_a_waits_working_counts_the_draws_that_exist():
    assert "1 − C(4,0) × C(48,24) / C(52,24)" in pw.probability(QUEEN <= 40).working
    assert "draws exist" not in pw.probability(QUEEN <= 24).working
    assert "Only 24 draws exist" in repr(pw.distribution(QUEEN))
    game = pw.Game(seed=7)
    game.play(["draw"] * 21)
    assert "Only 3 draws exist" in pw.probability(QUEEN <= 5, game).working


def indicators(n):
    pairs = ((rank, at) for at in range(1, 25) for rank in range(1, 14))
    return [next_card(rank=rank, at=at) for rank, at in islice(cycle(pairs), n)]


@pytest.mark.parametrize("n", [500, 5000])
@pytest.mark.slow
def test_a_long_sum_of_indicators(n):
    total = sum(indicators(n))
    # Each 13 in a row ask about every rank of one card, so add up to 1.
    rest = count(rank=list(range(1, n % 13 + 1)), in_next=1)
    assert pw.distribution(total, GAME).table == pw.distribution(n // 13 + rest, GAME).table
    assert len(str(total)) <= 1000
    assert set(pw.sample(total, GAME, n=20).values) <= {n // 13, n // 13 + 1}


@pytest.mark.slow
def test_long_chains_of_each_operator():
    red, high = next_card(color="red", at=2), next_rank() > 9
    events = [red, high] * 1000
    for chain, short in [
        (reduce(operator.and_, events), red & high),
        (reduce(operator.or_, events), red | high),
        (reduce(lambda rest, event: event | rest, events), red | high),
        (reduce(operator.mul, events), red & high),
        (reduce(operator.sub, events), -998 * red - 1000 * high),
        (
            reduce(lambda rest, event: rest + event - KING, events, 0),
            1000 * (red + high - 2 * KING),
        ),
    ]:
        assert pw.distribution(chain, GAME).table == pw.distribution(short, GAME).table


def test_what_is_too_deep_or_too_large_is_refused():
    deep = reduce(lambda rest, _: ~(rest & KING), range(2000), KING)
    for ask in (pw.probability, pw.distribution, pw.sample):
        with pytest.raises(ValueError, match="nests too many"):
            ask(deep, GAME)
    with pytest.raises(ValueError, match="at most 200,000 parts"):
        reduce(lambda rest, _: rest + rest, range(60), KING)


@pytest.mark.parametrize("given", [None, next_card(rank=8, at=2)], ids=str)
def test_a_long_sums_mean_needs_no_distribution(given):
    events = [next_card(rank=1 + i * i % 13, at=1 + i * 7 % 23) for i in range(200)]
    events += [next_rank(at) == next_rank(at + 1) for at in range(1, 4)]
    chances = [pw.probability(event, GAME, given) for event in events]
    assert pw.expectation(sum(events), GAME, given) == sum(chances)
    assert pw.expectation(reduce(operator.sub, events), GAME, given) == reduce(
        operator.sub, chances
    )
