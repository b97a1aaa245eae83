"""Lab 2: drawing without replacement."""

from fractions import Fraction as F
from functools import lru_cache
from math import comb

from ...game import FULL, Game
from ...odds import ranks_that_pair
from ..checking import OPPOSITE, REPLACED, SEEN, Key
from ..keys import exercise
from .common import counts, endgame_stock, partners, pick, stuck, telling, which_six

_ONE_ORDER = "that is one order of the five cards; count them all"


def _two_of_five(g: int, n: int) -> tuple[F, F]:
    """Without replacement, and with."""
    return F(comb(g, 2) * comb(n - g, 3), comb(n, 5)), 10 * F(g, n) ** 2 * F(n - g, n) ** 3


@lru_cache(4)
def _position(seed: str) -> Game:
    return stuck(seed, telling(_hypergeometric, _binomial, _at_least_one, _wait))


def _partners(game: Game, needed: int) -> tuple[int, int, int]:
    """The unseen partners, all the unseen cards, and the partners that a whole deck holds."""
    in_deck = FULL.suits * len(ranks_that_pair(game.view) - {0})
    return *counts(game, partners(game.view), needed, 2), in_deck


@exercise("2e", _position)
def _hypergeometric(game: Game) -> Key:
    g, n, in_deck = _partners(game, 5)
    exact, binomial = _two_of_five(g, n)
    mistakes = {
        REPLACED: binomial,
        _ONE_ORDER: exact / 10,
        SEEN: _two_of_five(in_deck, FULL.cards)[0],
    }
    return Key(exact, mistakes, f"comb({g}, 2) × comb({n - g}, 3) / comb({n}, 5)")


@exercise("2f", _position)
def _binomial(game: Game) -> Key:
    g, n, in_deck = _partners(game, 5)
    exact, binomial = _two_of_five(g, n)
    mistakes = {
        "that is without replacement": exact,
        _ONE_ORDER: binomial / 10,
        SEEN: _two_of_five(in_deck, FULL.cards)[1],
    }
    return Key(binomial, mistakes, f"comb(5, 2) × ({g}/{n})² × ({n - g}/{n})³")


@exercise("2g", _position)
def _at_least_one(game: Game) -> Key:
    g, n, _ = _partners(game, 3)
    none = F(comb(n - g, 3), comb(n, 3))
    mistakes = {
        REPLACED: 1 - F(n - g, n) ** 3,
        OPPOSITE: none,
        "adding the three chances counts some orders more than once": 3 * F(g, n),
        "that is the chance of exactly one": F(g * comb(n - g, 2), comb(n, 3)),
    }
    return Key(1 - none, mistakes, f"1 − comb({n - g}, 3) / comb({n}, 3)")


@exercise("2h", _position)
def _wait(game: Game) -> Key:
    g, n, in_deck = _partners(game, 1)
    mistakes = {
        REPLACED: F(n, g),
        "the draw that shows the card counts too": F(n - g, g + 1),
        SEEN: F(FULL.cards + 1, in_deck + 1),
    }
    return Key(F(n + 1, g + 1), mistakes, f"{n - g}/({g} + 1) + 1")


@exercise("2i", lambda seed: which_six(seed, pick(seed, (2, 3, 4)), 2))
def _a_ten_is_left(game: Game) -> Key:
    tens = endgame_stock(game).count(10)
    mistakes = {
        "the tens are not independent: one before the 7 suggests a late 7": 1 - F(1, 2**tens),
        OPPOSITE: F(1, tens + 1),
        "that is for a single ten": F(1, 2),
    }
    return Key(F(tens, tens + 1), mistakes, f"with {tens} tens: {tens}/({tens} + 1)")
