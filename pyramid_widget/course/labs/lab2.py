"""Lab 2: drawing without replacement."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction as F
from functools import lru_cache
from math import comb

from ...game import FULL, Game
from ...odds import ranks_that_pair
from ..catalog import asks
from ..checking import Key
from .common import OPPOSITE, REPLACED, SEEN, counts, exercise, partners, reds
from .positions import endgame_stock, pick, stuck, telling, which_six

asks(2, "2e 2f 2g 2h 2i")

_ONE_ORDER = "that is one order of the five cards; count them all"


def _two_of_five(g: int, n: int) -> tuple[F, F]:
    """Without replacement, and with."""
    return F(comb(g, 2) * comb(n - g, 3), comb(n, 5)), 10 * F(g, n) ** 2 * F(n - g, n) ** 3


def _hypergeometric(g: int, n: int, in_deck: int) -> Key:
    exact, binomial = _two_of_five(g, n)
    mistakes = {
        REPLACED: binomial,
        _ONE_ORDER: exact / 10,
        SEEN: _two_of_five(in_deck, FULL.cards)[0],
    }
    return Key(exact, mistakes, f"comb({g}, 2) × comb({n - g}, 3) / comb({n}, 5)")


def _binomial(g: int, n: int, in_deck: int) -> Key:
    exact, binomial = _two_of_five(g, n)
    return Key(
        binomial,
        {
            "that is without replacement": exact,
            _ONE_ORDER: binomial / 10,
            SEEN: _two_of_five(in_deck, FULL.cards)[1],
        },
        f"comb(5, 2) × ({g}/{n})² × ({n - g}/{n})³",
    )


def _at_least_one(g: int, n: int, _: int) -> Key:
    none = F(comb(n - g, 3), comb(n, 3))
    return Key(
        1 - none,
        {
            REPLACED: 1 - F(n - g, n) ** 3,
            OPPOSITE: none,
            "adding the three chances counts some orders more than once": 3 * F(g, n),
            "that is the chance of exactly one": F(g * comb(n - g, 2), comb(n, 3)),
        },
        f"1 − comb({n - g}, 3) / comb({n}, 3)",
    )


def _wait(g: int, n: int, in_deck: int) -> Key:
    return Key(
        F(n + 1, g + 1),
        {
            REPLACED: F(n, g),
            "the draw that shows the card counts too": F(n - g, g + 1),
            SEEN: F(FULL.cards + 1, in_deck + 1),
        },
        f"{n - g}/({g} + 1) + 1",
    )


@lru_cache(4)
def _position(seed: str) -> Game:
    return stuck(seed, telling(*_ABOUT_PARTNERS))


def _ask_twice(
    of_reds: str, of_partners: str, key: Callable[[int, int, int], Key], cards: int, good: int
) -> Callable[[Game], Key]:
    """One question about the red cards, and the same about the partners of the exposed cards."""

    def about_partners(game: Game) -> Key:
        in_deck = FULL.suits * len(ranks_that_pair(game.view) - {0})
        return key(*counts(game, partners(game.view), cards, 2), in_deck)

    exercise(of_reds, 5)(lambda game: key(*reds(game, cards, good), FULL.cards // 2))
    return exercise(of_partners, _position)(about_partners)


_ABOUT_PARTNERS = (
    _ask_twice("2a", "2e", _hypergeometric, 5, 0),
    _ask_twice("2b", "2f", _binomial, 5, 0),
    _ask_twice("2c", "2g", _at_least_one, 3, 0),
    _ask_twice("2d", "2h", _wait, 1, 1),
)


@exercise("2i", lambda seed: which_six(seed, pick(seed, (2, 3, 4)), 2))
def _a_ten_is_left(game: Game) -> Key:
    tens = endgame_stock(game).count(10)
    return Key(
        F(tens, tens + 1),
        {
            "the tens are not independent: one before the 7 suggests a late 7": 1 - F(1, 2**tens),
            OPPOSITE: F(1, tens + 1),
            "that is for a single ten": F(1, 2),
        },
        f"with {tens} tens: {tens}/({tens} + 1)",
    )
