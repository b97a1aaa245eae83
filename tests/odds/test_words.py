"""An event's words are true under every stock style: each is counted as a class would count it."""

import itertools
import random
from fractions import Fraction
from typing import NamedTuple

import pytest

import pyramid_widget as pw
from pyramid_widget.odds import key_of, words_for
from tests.helpers import play_randomly

SMALL = {"rows": 3, "ranks": 5, "suits": 2}


class Future(NamedTuple):
    """One order of the stock, played out by drawing."""

    now: pw.View
    stock: list
    #: The cards that each draw turns, with the view after it.
    draws: list

    @classmethod
    def of(cls, view, order):
        stock = [*filter(None, view.stock), *order]
        game = pw.Game.from_position(
            view.pyramid, piles=view.piles, stock=stock, stored=view.stored, rules=view.rules
        )
        draws = []
        while game.stock:
            before = {*sum(game.piles, ())}
            game.draw()
            draws.append(({*sum(game.piles, ())} - before, game.view))
        return cls(view, stock, draws)

    def paired(self, cards, view):
        return any(len(m.cards) == 2 and cards & {*m.cards} for m in view.legal_moves)

    def next_card_pairs(self):
        view = self.now if self.now.rules.stock_face_up else self.draws[0][1]
        return self.paired({self.stock[0]}, view)

    def wait(self, times):
        hits = itertools.accumulate(sum(c.suit == "h" for c in cards) for cards, _ in self.draws)
        return next((n for n, seen in enumerate(hits, 1) if seen >= times), 99)

    def exposed(self):
        return [card for card in self.now.exposed if self.now.place(card).area == "pyramid"]

    def removals(self, cards):
        moves = [move for move in self.now.legal_moves if move.kind == "remove"]
        return sum({*move.cards} <= {*cards} for move in moves)


#: What each wording says, read literally.
MEANINGS = {
    "the next card has a partner on the table": Future.next_card_pairs,
    "the next draw's top card has an exposed partner": lambda f: f.paired(
        {f.draws[0][1].waste[-1]}, f.draws[0][1]
    ),
    "a card of the next draw has an exposed partner, even another card of that draw": (
        lambda f: f.paired(*f.draws[0])
    ),
    "the next card is a heart": lambda f: all(c.suit == "h" for c in f.draws[0][0]),
    "the stock's top card is a heart": lambda f: f.stock[0].suit == "h",
    "the rank of the 2nd card": lambda f: max(c.rank for c in f.draws[1][0]),
    "the rank of the stock's 2nd card": lambda f: f.stock[1].rank,
    "the number of hearts in the next 2 cards": lambda f: sum(
        c.suit == "h" for cards, _ in f.draws[:2] for c in cards
    ),
    "the number of hearts in the stock's top 2 cards": lambda f: sum(
        c.suit == "h" for c in f.stock[:2]
    ),
    "the number of hearts in the stock": lambda f: sum(c.suit == "h" for c in f.stock),
    "the number of draws until a heart is at most 1": lambda f: f.wait(1) <= 1,
    "the number of three-card draws until one turns up a heart is at most 1": (
        lambda f: f.wait(1) <= 1
    ),
    "the number of draws until 2 hearts is 2": lambda f: f.wait(2) == 2,
    "the number of three-card draws until they have turned up 2 hearts is 2": (
        lambda f: f.wait(2) == 2
    ),
    "the number of hearts exposed in the pyramid": lambda f: sum(
        c.suit == "h" for c in f.exposed()
    ),
    "the number of hearts in the pyramid": lambda f: sum(
        c.suit == "h" for row in f.now.pyramid for c in row if c
    ),
    "the apex is a heart": lambda f: f.now.pyramid[0][0].suit == "h",
    "the number of removals open in the pyramid": lambda f: f.removals(sum(f.now.pyramid, ())),
    "the number of removals among the pyramid's exposed cards": lambda f: f.removals(f.exposed()),
}
ON_THE_TABLE = [
    pw.count(suit="h"),
    pw.count(suit="h", exposed=True),
    pw.count(suit="h", in_pyramid=True),
    pw.card_at(1, 1, suit="h"),
    pw.open_removals(),
]
TO_COME = [
    pw.next_pairs(),
    pw.next_card(suit="h"),
    pw.next_rank(2),
    pw.count(suit="h", in_next=2),
    pw.draws_until(suit="h") <= 1,
    pw.draws_until(suit="h", times=2) == 2,
]
STYLES = [{"stock": s} for s in ("single", "threes", "spread", "columns")]


@pytest.mark.parametrize("extras", [False, True])
@pytest.mark.parametrize("style", [*STYLES, {"stock_face_up": True}], ids=str)
@pytest.mark.slow
def test_each_events_words_against_a_count(style, extras):
    rules, checked = pw.Rules(**SMALL, **style, store=extras, overlap=extras), 0
    for seed in range(16):
        view = play_randomly(pw.Game(seed, rules=rules), random.Random(seed), seed % 3).view
        if view.status != "playing":
            continue
        futures = [Future.of(view, order) for order in itertools.permutations(view.unseen)]
        for variable in ON_THE_TABLE + TO_COME * (len(view.stock) > 1):
            meaning = MEANINGS[words := words_for(variable, view)]
            answer = pw.expectation(variable, view)
            assert answer == Fraction(sum(map(meaning, futures)), len(futures)), words
            assert answer.working.startswith(f"E({words})")
            checked += 1
    assert checked > 50


def test_the_words_follow_the_rules_inside_any_expression():
    game, king = pw.Game(7, rules="egypt"), pw.next_card(rank="K")
    assert words_for(~king | (abs(pw.next_rank() - 7) > 2), game, given=king) == (
        "not (the stock's top card is a king) or "
        "|(the rank of the stock's top card) − 7| is more than 2, "
        "given that the stock's top card is a king"
    )
    assert words_for(king, pw.Game(7)) == str(king) == "the next card is a king"
    assert words_for(pw.count(rank="K"), pw.deck()) == "the number of kings in the deck"
    long = sum(pw.next_card(rank=n % 13 + 1) for n in range(3000))
    assert words_for(long, game).startswith("(the stock's top card is an ace) + ")


def test_a_functions_name_is_never_reworded():
    def test(card):
        return card.rank < 3

    test.__name__ = "the next card has a partner on the table in the stock"
    event = pw.next_card(test)
    for source in (pw.Game(7, rules="egypt"), pw.deck()):
        assert words_for(event, source).endswith(test.__name__)


def test_an_expression_written_again_has_the_same_key():
    def written(limit=2, rank=3, strategy=pw.strategies.greedy):
        low = pw.count(lambda card: card.rank < rank, in_next=3)
        return (low >= limit) & pw.next_pairs() | ~pw.wins(strategy)

    assert key_of(written()) == key_of(written())
    others = [written(), written(limit=1), written(rank=4), written(strategy=pw.strategies.random)]
    keys = {*map(key_of, others), key_of(written(), given=pw.next_pairs())}
    assert str(others[0]) == str(others[2])
    assert len(keys) == 5
    a, b, c = (pw.next_rank(at) for at in (1, 2, 3))
    assert key_of((a - b) - c) != key_of(a - (b - c))


def test_an_impossible_event_says_zero_once():
    never = pw.probability(pw.next_card(rank="K") & pw.next_card(rank="Q"))
    assert never.working.splitlines()[0].endswith(") = 0%")


def test_dollars_in_a_title_start_no_formula():
    prize = pw.next_rank().named("$1 to $13")
    for result in pw.expectation(prize), pw.distribution(prize):
        assert "mathjax_ignore" in result._repr_html_().partition("$1")[0]
