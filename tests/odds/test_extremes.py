from collections import Counter
from fractions import Fraction
from itertools import permutations
from math import comb

import pytest

import pyramid_widget as pw

STOCK = ["Kh", "4s", "4h", "9c", "2s"]
GAME = pw.Game.from_position("6", stock=STOCK)


@pytest.mark.parametrize(("ours", "pythons"), [(pw.maximum, max), (pw.minimum, min)])
def test_they_agree_with_a_count_of_every_order(ours, pythons):
    def value(order):
        wait = next(at for at, card in enumerate(order, 1) if card[0] == "4")
        first, third = (pw.Card(order[at]).rank for at in (0, 2))
        return pythons(first, third - 1, 2 * wait, 5)

    counted = Counter(map(value, permutations(STOCK)))
    parts = pw.next_rank(), pw.next_rank(3) - 1, 2 * pw.draws_until(rank=4), 5
    for variable in (ours(*parts), ours(parts), ours(ours(parts[:2]), ours(iter(parts[2:])))):
        table = pw.distribution(variable, GAME).table
        assert table == {x: Fraction(n, 120) for x, n in counted.items()}
        assert {*pw.sample(variable, GAME, n=50, seed=1).values} <= table.keys()


def test_a_bridge_hands_longest_suit():
    longest = pw.maximum(pw.count(suit=suit, in_next=13) for suit in "shdc")
    assert pw.distribution(longest)[7] == Fraction(4 * comb(13, 7) * comb(39, 6), comb(52, 13))


def test_a_wait_that_never_ends_is_the_largest_and_a_division_by_zero_has_no_value():
    never, king = pw.draws_until(rank="Q"), pw.draws_until(rank="K")
    assert pw.expectation(pw.minimum(never, king), GAME) == 3
    assert pw.probability(pw.maximum(never, king) > 100, GAME) == 1
    with pytest.raises(ValueError, match="sometimes undefined"):
        pw.distribution(pw.maximum(9, 1 / pw.next_card(rank=4)), GAME)


def test_its_words_follow_the_rules():
    larger = pw.maximum(pw.next_rank(), 7)
    assert repr(larger) == "the larger of (the rank of the next card and 7)"
    assert "larger of (the rank of the stock's top card and 7)" in repr(
        pw.distribution(larger, pw.Game(1, rules="tut"))
    )


def test_bad_arguments_are_refused():
    for none in ((), ([],)):
        with pytest.raises(ValueError, match="maximum takes from 1"):
            pw.maximum(*none)
    with pytest.raises(TypeError, match="expected a variable"):
        pw.minimum("K", 2)
