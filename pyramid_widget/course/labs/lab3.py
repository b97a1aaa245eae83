"""Lab 3: linearity of expectation."""

from fractions import Fraction as F
from math import comb

from ...game import FULL, Game
from ..checking import REPLACED, Key
from ..keys import exercise
from .common import fork, opening, partners, telling, two_removals

_KING = F(1, FULL.ranks)
#: That a second card is a given rank; and that two cards pair, as a king cannot.
_SECOND = F(FULL.suits, FULL.cards - 1)
_PAIR = (1 - _KING) * _SECOND


def _with_a_king_and_a_pair(seed: str) -> Game:
    return opening(seed, telling(_open_at_the_start))


@exercise("3f", _with_a_king_and_a_pair)
def _open_at_the_start(game: Game) -> Key:
    start = game.views[0]
    sizes = [len(move.cards) for move in start.legal_moves]
    kings, pairs = sizes.count(1), sizes.count(2)
    mistakes = {
        "an exposed king is a removal too": pairs,
        "that counts cards, or a pair in both orders": kings + 2 * pairs,
        "one too many: a draw is a move, but not a removal": kings + pairs + 1,
    }
    return Key(kings + pairs, mistakes, f"kings: {kings}, and pairs: {pairs}")


@exercise("3b")
def _kings_expected(_: None) -> Key:
    at_least_one = 1 - F(comb(FULL.cards - FULL.suits, FULL.rows), comb(FULL.cards, FULL.rows))
    mistakes = {
        "that is for one card, and the row has seven": _KING,
        "that is the chance of at least one king, not the mean number": at_least_one,
        "only the bottom row is exposed": FULL.places * _KING,
    }
    return Key(FULL.rows * _KING, mistakes, "7 × 1/13")


@exercise("3c")
def _two_cards_pair(_: None) -> Key:
    mistakes = {
        "the first card might be a king, which has no partner": _SECOND,
        REPLACED: (1 - _KING) * _KING,
        "either card could be the lower one": _PAIR / 2,
        "a king has no partner, and the second card is one of 51": _KING,
    }
    return Key(_PAIR, mistakes, "48/52 × 4/51")


@exercise("3d")
def _removals_expected(_: None) -> Key:
    kings, pairs = FULL.rows * _KING, comb(FULL.rows, 2) * _PAIR
    mistakes = {
        "an exposed king is a removal too": pairs,
        "that counts each pair of places in both orders": kings + 2 * pairs,
        "any two of the seven may pair, not only neighbours": kings + (FULL.rows - 1) * _PAIR,
        "count pairs of places, not places": kings + FULL.rows * _PAIR,
    }
    return Key(kings + pairs, mistakes, "7 × 1/13 + 21 × 16/221")


def _position(seed: str) -> Game:
    return fork(seed, telling(_better_removal))


@exercise("3e", _position)
def _better_removal(game: Game) -> Key:
    fewer, more = sorted(partners(game.view.after(move)) for move in two_removals(game))
    n = len(game.view.unseen)
    mistakes = {
        "that is the chance of at least one, not the mean": 1 - F(comb(n - more, 5), comb(n, 5)),
        "that is after the other removal": F(5 * fewer, n),
        "that is for one card, and there are five": F(more, n),
        "that is before either removal": F(5 * partners(game.view), n),
    }
    working = f"the removals leave {fewer} and {more} partners unseen: 5 × {more}/{n}"
    return Key(F(5 * more, n), mistakes, working)
