"""Lab 8: a hypothesis test on riffled decks."""

from fractions import Fraction as F
from functools import cache
from itertools import pairwise
from math import comb, factorial

from ...game import FULL, Game
from ...simulation import riffle
from ..checking import Key
from ..exercises import UnsuitableError
from ..keys import exercise
from .common import pick

#: The largest count of rising sequences whose p-value is at most 5%.
_CRITICAL = 22
_N = FULL.cards


@cache
def _orders(r: int) -> int:
    """How many orders of the deck have ``r`` rising sequences: an Eulerian number."""
    return sum(int((-1) ** j) * comb(_N + 1, j) * int((r - j) ** _N) for j in range(r))


def _at_most(r: int) -> float:
    return sum(map(_orders, range(1, r + 1))) / factorial(_N)


@exercise("8a")
def _mean_when_fair(_: None) -> Key:
    neighbours = f"{_N} cards have only {_N - 1} neighbours"
    mistakes = {
        "that counts the breaks between sequences; there is one more sequence": F(_N - 1, 2),
        f"{neighbours}, and the first card starts a sequence": F(_N, 2),
        neighbours: 1 + F(_N, 2),
    }
    return Key(1 + F(_N - 1, 2), mistakes)


@exercise("8b", lambda seed: Game(deal=riffle(pick(seed, (5, 6, 7)))(seed)))
def _p_value(game: Game) -> Key:
    if game.deal is None:
        raise UnsuitableError("it is about a whole deck")
    places = map(list(game.deal).index, riffle(0)())
    r = 1 + sum(later < earlier for earlier, later in pairwise(places))
    p = _at_most(r)
    mistakes = {
        "that is the chance of exactly your count; add the counts below it": p - _at_most(r - 1),
        "your own count belongs in the tail too": _at_most(r - 1),
        "too few riffles give too few sequences, so take the lower tail": 1 - _at_most(r - 1),
        "the test is one-sided": 2 * p,
    }
    return Key(p, mistakes, f"your deck has {r} rising sequences: fair(1) + … + fair({r})")


@exercise("8c")
def _critical_count(_: None) -> Key:
    mistakes = {
        "that count's p-value is over 5%": _CRITICAL + 1,
        "a larger count is still under 5%, since the test is one-sided": _CRITICAL - 1,
        "too few riffles give too few sequences, so take the lower tail": _N + 1 - _CRITICAL,
    }
    return Key(_CRITICAL, mistakes)


@exercise("8d")
def _power(_: None) -> Key:
    ways = [_orders(r) * comb(2**7 + _N - r, _N) / 2 ** (7 * _N) for r in range(1, _CRITICAL + 1)]
    mistakes = {
        "that is the chance of rejecting a fair deck": _at_most(_CRITICAL),
        "that is the chance that the test misses": 1 - sum(ways),
        "that is the test's level, not its power": 0.05,
        "the critical count itself is rejected too": sum(ways[:-1]),
    }
    return Key(sum(ways), mistakes)
