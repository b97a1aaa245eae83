"""Lab 10: bounds and approximations, against exact counts."""

from collections import Counter
from fractions import Fraction as F
from functools import lru_cache
from itertools import combinations
from math import comb, exp, prod, sqrt
from statistics import NormalDist, pvariance

from ...game import FULL, Game
from ..checking import OPPOSITE, REPLACED, SEEN, Key
from ..exercises import UnsuitableError
from ..keys import exercise
from .common import counts, pick, stuck, telling

#: As the notebook has them: the cards in a hand, those left uncalled, and two gaps from the mean.
_HAND, _UNCALLED, _ABOVE, _DISTANCE = 6, 10, 6, 15


@lru_cache(4)
def _position(seed: str) -> Game:
    unseen = pick(seed, range(16, 21))  # so that a class's answers differ more
    fits = telling(_union_bound, _suit_missing, _no_hit, _normal, _chebyshev, _bet)
    return stuck(seed, lambda game: len(game.view.unseen) == unseen and fits(game))


def _suits(game: Game) -> tuple[list[int], int]:
    """How many cards of each suit are unseen, and how many in all."""
    suits = [*Counter(card.suit for card in game.view.unseen).values()]
    if len(suits) < FULL.suits or min(suits) < 2:
        raise UnsuitableError("it needs two unseen cards of every suit")
    return suits, counts(game, 0, _HAND + 1)[1]


def _all_missing(game: Game, how_many: int) -> list[F]:
    """For each set of so many suits, the chance that the hand has none of them."""
    suits, n = _suits(game)
    return [F(comb(n - sum(each), _HAND), comb(n, _HAND)) for each in combinations(suits, how_many)]


def _some_missing(game: Game) -> F:
    return sum((F(-1) ** (k + 1) * sum(_all_missing(game, k)) for k in range(1, FULL.suits)), F())


@exercise("10a", _position)
def _union_bound(game: Game) -> Key:
    suits, n = _suits(game)
    bound = sum(_all_missing(game, 1), F())
    if bound >= 1:
        raise UnsuitableError("its bound is over 1, and says nothing")
    ways = " + ".join(f"comb({n - suit}, {_HAND})" for suit in suits)
    mistakes = {
        REPLACED: sum(F(n - suit, n) ** _HAND for suit in suits),
        "that is the exact chance, which the next exercise asks for": _some_missing(game),
        "that is for one suit; add up all four": max(_all_missing(game, 1)),
    }
    return Key(bound, mistakes, f"({ways}) / comb({n}, {_HAND})")


@exercise("10b", _position)
def _suit_missing(game: Game) -> Key:
    one, two, three = (sum(_all_missing(game, k), F()) for k in range(1, FULL.suits))
    mistakes = {
        "that counts a hand twice if it lacks two suits": one,
        "the pairs of suits are taken away, not added": one + two + three,
        "the suits are not independent": 1 - prod(1 - p for p in _all_missing(game, 1)),
        OPPOSITE: 1 - _some_missing(game),
    }
    if three:  # or it would be right, and ``telling`` would pass over this deal
        mistakes["add back the hands that lack three suits"] = one - two
    return Key(_some_missing(game), mistakes, f"{one} − {two} + {three}")


@exercise("10c", _position)
def _no_hit(game: Game) -> Key:
    calls = len(game.view.unseen) - _UNCALLED
    called, n = counts(game, sum(card.rank <= calls for card in game.view.unseen), _UNCALLED + 1)
    mean = called / n
    mistakes = {
        SEEN: exp(-calls / FULL.ranks),
        "that is the mean number of hits, not the chance of none": mean,
        OPPOSITE: 1 - exp(-mean),
    }
    return Key(exp(-mean), mistakes, f"the mean is {called}/{n}: exp(−{called}/{n})")


def _total(game: Game) -> tuple[float, float]:
    """The mean and the variance of the hand's total rank."""
    n, ranks = counts(game, 0, _HAND + 1)[1], [card.rank for card in game.view.unseen]
    return _HAND * sum(ranks) / n, _HAND * pvariance(ranks) * (n - _HAND) / (n - 1)


@exercise("10d", _position)
def _normal(game: Game) -> Key:
    mean, variance = _total(game)
    below, target = NormalDist(mean, sqrt(variance)).cdf, int(mean) + _ABOVE
    z = (target - 0.5 - mean) / sqrt(variance)
    by_a_table = 1 - NormalDist().cdf(round(z, 2))
    too_wide = 1 - NormalDist(mean, variance).cdf(target - 0.5)
    mistakes = {
        f"the bar for {target} starts half a unit lower": 1 - below(target),
        f"that leaves out the bar for {target} itself": 1 - below(target + 0.5),
        "divide by the standard deviation, not the variance": too_wide,
        OPPOSITE: below(target - 0.5),
    }
    working = f"1 − Φ(({target - 0.5} − {mean:.4f}) / {sqrt(variance):.4f})"
    return Key(1 - below(target - 0.5), mistakes, working, also=(by_a_table, round(by_a_table, 4)))


@exercise("10e", _position)
def _chebyshev(game: Game) -> Key:
    variance = _total(game)[1]
    bound = variance / _DISTANCE**2
    mistakes = {
        "square both the standard deviation and the distance": sqrt(bound),
        "the distance is squared too": variance / _DISTANCE,
        "the variance goes on top, not the standard deviation": sqrt(variance) / _DISTANCE**2,
        "that is the least chance of being nearer than that": 1 - bound,
    }
    return Key(bound, mistakes, f"{variance:.4f} / {_DISTANCE}²")


@exercise("10f", _position)
def _bet(game: Game) -> Key:
    suits, n = _suits(game)

    def chance(suit: int, *lengths: int) -> F:
        return F(sum(comb(suit, k) * comb(n - suit, 5 - k) for k in lengths), comb(n, 5))

    each = [chance(suit, 3, 4, 5) for suit in suits]
    mistakes = {
        "four or five of a suit win too": sum(chance(suit, 3) for suit in suits),
        "that is for one suit, and any will do": max(each),
        "the suits are not independent: only one can have three": 1 - prod(1 - p for p in each),
        OPPOSITE: 1 - sum(each),
    }
    return Key(sum(each, F()), mistakes, "suit by suit: " + " + ".join(map(str, each)))
