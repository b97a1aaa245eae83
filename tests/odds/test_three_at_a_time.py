"""Odds under the whole family of rules, against what the game itself then does."""

import math
import random
from collections import Counter
from fractions import Fraction

import pytest

import pyramid_widget as pw
from tests.helpers import FAMILY_RULES, play_randomly, small_position

DRAWING = [rules for rules in FAMILY_RULES if rules.stock != "columns"]


def drawn(before, after):
    return {card for pile in after.piles for card in pile} - {*sum(before.piles, ())}


def draws_to_a_red_card(view, draws=1):
    if not view.stock:
        return Counter({math.inf: Fraction(1)})
    table = Counter()
    for chance, after in view.outcomes("draw"):
        hit = any(card.color == "red" for card in drawn(view, after))
        for value, p in ({draws: 1} if hit else draws_to_a_red_card(after, draws + 1)).items():
            table[value] += chance * p
    return table


def can_pair(view, cards):
    return any(len(move.cards) == 2 and cards & {*move.cards} for move in view.legal_moves)


@pytest.mark.parametrize("rules", DRAWING, ids=str)
def test_a_draw_is_what_the_game_does(rules):
    rng, checked = random.Random(str(rules)), 0
    while checked < 4:
        game = play_randomly(small_position(rng, rules, talon=6), rng, rng.randrange(6))
        view = game.view
        if "draw" not in view.legal_moves:
            continue
        checked += 1
        outcomes = list(view.outcomes("draw"))
        if rules.stock_face_up:
            pairing = can_pair(view, {view.stock[0]})
        else:
            pairing = sum(p * can_pair(after, drawn(view, after)) for p, after in outcomes)
        assert pw.probability(pw.next_pairs(), game) == pairing
        reds = pw.count(color="red", in_next=len(drawn(view, outcomes[0][1])))
        assert pw.expectation(reds, game) == sum(
            p * sum(card.color == "red" for card in drawn(view, after)) for p, after in outcomes
        )
        if rules.passes == 1:
            for value, chance in draws_to_a_red_card(view).items():
                assert pw.probability(pw.draws_until(color="red") == value, game) == chance


@pytest.mark.parametrize(("rules", "words"), [("tut", "only the last"), ("egypt", "each waste")])
def test_the_working_says_what_a_draw_is(rules, words):
    game, wait = pw.Game(7, rules=rules), pw.draws_until(rank="K")
    for event, meaning in [
        (pw.next_pairs(), "has an exposed partner"),
        (pw.next_card(rank="K"), "counted one by one"),
        (wait <= 2, "counts draws, not cards"),
        (wait <= 9, "Only 8 draws exist"),
    ]:
        working = pw.probability(event, game).working
        assert meaning in working
        assert working.count(words) == 1
    assert pw.probability(wait <= 2, game) == pw.probability(
        pw.count(rank="K", in_next=6) > 0, game
    )
    assert "Only the pyramid's" in pw.expectation(pw.count(rank=6, exposed=True), game).working


def test_a_later_pass_of_threes_is_known():
    game = pw.Game(7, rules="tut")
    game.play(["draw"] * 8 + ["redeal"])
    fourth = game.stock[3]
    assert pw.distribution(pw.draws_until(fourth.__eq__), game).table == {2: 1}


def test_giza_hides_nothing_and_says_so():
    game = pw.Game(7, rules="giza")
    assert "hide nothing" in pw.probability(pw.card_at(1, 1, rank="K"), game).working
    assert "hide nothing" in repr(pw.distribution(pw.count(rank="K"), game))
    for event in (pw.next_pairs(), pw.next_card(rank="K"), pw.draws_until(rank="K") < 3):
        with pytest.raises(ValueError, match="hide nothing"):
            pw.probability(event, game)
