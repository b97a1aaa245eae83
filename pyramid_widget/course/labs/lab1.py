"""Lab 1: conditional probability."""

from fractions import Fraction as F
from functools import lru_cache

from ...game import FULL, Game
from ...odds import ranks_that_pair
from ..checking import OPPOSITE, SEEN, Key, Mistakes
from ..keys import exercise
from .common import counts, endgame_stock, kings, padded_endgame, partners, pick, stuck, telling


def _next_card(good: int, n: int, in_deck: int) -> Key:
    mistakes: Mistakes = {
        SEEN: F(in_deck, FULL.cards),
        f"the denominator is right, but on top {SEEN}": F(in_deck, n),
        f"the numerator is right, but underneath {SEEN}": F(good, FULL.cards),
        f"the stock no longer holds {FULL.stock} cards": F(good, FULL.stock),
        OPPOSITE: 1 - F(good, n),
    }
    if good < n:
        odds = F(good, n - good)
        mistakes["that is the odds, for to against; a probability is out of all"] = odds
    return Key(F(good, n), mistakes, f"favourable cards / unseen cards: {good}/{n}")


@exercise("1a", 6)
def _king_next(game: Game) -> Key:
    return _next_card(*counts(game, kings(game.view), 1), FULL.suits)


@lru_cache(4)
def _position(seed: str) -> Game:
    return stuck(seed, telling(_partner_next, _partner_after_a_miss, _partner_second))


@exercise("1e", _position)
def _partner_next(game: Game) -> Key:
    g, n = counts(game, partners(game.view), 2, 2)
    return _next_card(g, n, FULL.suits * len(ranks_that_pair(game.view) - {0}))


@exercise("1f", _position)
def _partner_after_a_miss(game: Game) -> Key:
    g, n = counts(game, partners(game.view), 2)
    mistakes = {
        "that ignores the condition: one card has gone": F(g, n),
        "the card that has gone was not a partner": F(g - 1, n - 1),
        "that is the chance of both, not of one given the other": F(g * (n - g), n * (n - 1)),
    }
    working = f"{g} partners are among the other {n - 1} cards: {g}/{n - 1}"
    return Key(F(g, n - 1), mistakes, working)


@exercise("1g", _position)
def _partner_second(game: Game) -> Key:
    g, n = counts(game, partners(game.view), 2)
    mistakes = {
        "that assumes that the first card is not a partner": F(g, n - 1),
        "that assumes that the first card is a partner": F(g - 1, n - 1),
        "that is only the case where both are partners": F(g * (g - 1), n * (n - 1)),
        "that is only the case where the first is not a partner": F(g * (n - g), n * (n - 1)),
    }
    return Key(F(g, n), mistakes, f"{g}/{n} × {g - 1}/{n - 1} + {n - g}/{n} × {g}/{n - 1}")


def _take_or_wait(seed: str) -> Game:
    return padded_endgame(seed, "K / 7 6 / 2 . .", ["6", "J"], [], pick(seed, range(3, 7)))


@exercise("1h", _take_or_wait)
def _if_taken(game: Game) -> Key:
    n = len(endgame_stock(game))
    mistakes: Mistakes = {
        "a 6 drawn just before the jack is still on the waste when the jack has gone": F(1, 2),
        "that is for waiting; after taking, the stock's 6 can get buried": 1,
        OPPOSITE: F(1, 2) - F(1, n),
        "that is only the case where the 6 comes just before the jack": F(1, n),
    }
    return Key(F(1, 2) + F(1, n), mistakes, f"with n = {n} cards in the stock: 1/2 + 1/{n}")
