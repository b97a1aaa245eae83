"""Odds in a small game, against a count over all its deals."""

import itertools
from collections import Counter
from fractions import Fraction

import pytest

import pyramid_widget as pw

TINY = pw.Rules(rows=2, ranks=3, suits=2)
TEN = pw.Rules(rows=3, suits=2)


@pytest.mark.parametrize(
    "variable",
    [
        pw.next_pairs(),
        pw.open_removals(),
        pw.card_at(1, 1, rank=3) + pw.next_rank(3),
        pw.count(color="red", in_pyramid=True) * pw.count(rank=2, exposed=True),
        pw.count(rank=1, row=2) - pw.count(rank=1),
        pw.draws_until(suit="s", times=2) <= 2,
    ],
    ids=range(6),
)
def test_before_dealing_is_the_mean_over_every_pyramid(variable):
    table = Counter()
    for top in itertools.permutations(TINY.size.deck, 3):
        rest = [card for card in TINY.size.deck if card not in top]
        game = pw.Game(deal=[*top, *rest], rules=TINY)
        for value, chance in pw.distribution(variable, game).table.items():
            table[value] += chance / 120
    assert pw.distribution(variable, TINY).table == table
    assert pw.expectation(variable, TINY) == sum(x * p for x, p in table.items())
    assert set(pw.sample(variable, TINY, n=50, seed=1).values) <= set(table)


def test_the_working_speaks_of_the_small_game():
    assert pw.probability(pw.next_card(rank=5), TEN) == Fraction(1, 5)
    working = pw.expectation(pw.open_removals(), TEN).working
    assert "row 3 is a five" in working
    assert "total 5" in working


@pytest.mark.parametrize("source", [TEN, pw.Game(1, rules=TEN)], ids=["rules", "game"])
def test_what_the_game_lacks_is_named(source):
    for variable, reason in [
        (pw.next_card(rank="K"), "no king: its deck runs from ace to five in spades and hearts"),
        (pw.count(suit="clubs"), "no club"),
        (pw.draws_until(rank=[6, 7]), "no six or seven"),
        (pw.card_at(4, 1, rank=2), "has 3 rows, so there is no row 4"),
        (pw.next_rank(5), "holds only 4"),
    ]:
        with pytest.raises(ValueError, match=reason):
            pw.expectation(variable, source)
    partly = pw.probability(pw.next_card(rank=[5, 6]), source)
    assert partly == pw.probability(pw.next_card(rank=5), source)
    assert "This game has no six" in partly.working
