"""Lab 7: Bayes' rule and joint distributions."""

from fractions import Fraction as F
from functools import lru_cache
from math import comb

from ...game import Game
from ..checking import OPPOSITE, REPLACED, Key, Mistakes
from ..exercises import UnsuitableError
from ..keys import exercise
from .common import counts, endgame_stock, kings, partners, pick, stuck, telling, which_six

_PRIOR = "that is the chance before hearing the news"
_REVERSED = "that is the chance of the news given the cause, not of the cause given the news"
_BOTH = "that is the chance of both: divide by the chance of the news"


@lru_cache(4)
def _position(seed: str) -> Game:
    return stuck(seed, telling(_total_probability, _bayes, _joint, _covariance))


def _branches(game: Game) -> tuple[F, F, F]:
    """That the next card is a partner; and that two of the next three are, if it is and if not."""
    g, n = counts(game, partners(game.view), 3, 3)
    pairs = comb(n - 1, 2)
    return F(g, n), 1 - F(comb(n - g, 2), pairs), F(comb(g, 2), pairs)


@exercise("7a", _position)
def _total_probability(game: Game) -> Key:
    prior, if_so, if_not = _branches(game)
    news = prior * if_so + (1 - prior) * if_not
    g, n = partners(game.view), len(game.view.unseen)
    mistakes = {
        "weigh each branch by its own chance before adding": if_so + if_not,
        "the two branches are not equally likely": (if_so + if_not) / 2,
        "that is only the branch where the next card is a partner": prior * if_so,
        REPLACED: 3 * prior**2 * (1 - prior) + prior**3,
        OPPOSITE: 1 - news,
        "that is exactly two partners, and three give a yes too": news - F(comb(g, 3), comb(n, 3)),
    }
    return Key(news, mistakes, f"{prior} × {if_so} + {1 - prior} × {if_not}")


@exercise("7b", _position)
def _bayes(game: Game) -> Key:
    prior, if_so, if_not = _branches(game)
    news = prior * if_so + (1 - prior) * if_not
    mistakes = {
        _REVERSED: if_so,
        _PRIOR: prior,
        _BOTH: prior * if_so,
        "that leaves out how likely each branch was to begin with": if_so / (if_so + if_not),
        "that is for exactly two partners, and there may be three": F(2, 3),
    }
    return Key(prior * if_so / news, mistakes, f"({prior} × {if_so}) / ({news})")


def _partners_and_kings(game: Game) -> tuple[int, int, int]:
    g, n = counts(game, partners(game.view), 3, 1)
    return g, counts(game, kings(game.view), 3, 1)[0], n


@exercise("7c", _position)
def _joint(game: Game) -> Key:
    g, k, n = _partners_and_kings(game)
    sets = comb(n, 3)
    both = F(g * k * (n - g - k), sets)
    margins = F(g * comb(n - g, 2), sets) * F(k * comb(n - k, 2), sets)
    mistakes = {
        "multiplying the margins needs independence": margins,
        "that is one order of the three cards; count them all": both / 6,
        REPLACED: F(6 * g * k * (n - g - k), n**3),
        "the third card must be neither a partner nor a king": F(g * k * (n - 2), sets),
    }
    return Key(both, mistakes, f"{g} × {k} × {n - g - k} / comb({n}, 3)")


@exercise("7d", _position)
def _covariance(game: Game) -> Key:
    g, k, n = _partners_and_kings(game)
    product = F(6 * g * k, n * (n - 1))
    covariance = product - F(9 * g * k, n * n)
    mistakes: Mistakes = {
        "they are not independent: a king takes a place that a partner could have had": 0,
        "that is the mean of the product: subtract the product of the means": product,
        "the sign is wrong: more kings leave room for fewer partners": -covariance,
        REPLACED: F(-3 * g * k, n * n),
    }
    return Key(covariance, mistakes, f"6 × {g}/{n} × {k}/{n - 1} − (3 × {g}/{n}) × (3 × {k}/{n})")


@exercise("7e", lambda seed: which_six(seed, 1, pick(seed, range(2, 7))))
def _after_a_tip(game: Game) -> Key:
    n = len(endgame_stock(game))
    if n < 3:
        raise UnsuitableError("it is about the lab's endgame")
    likelihood = F(2 * n - 3, comb(n, 2))
    mistakes: Mistakes = {
        _REVERSED: likelihood,
        _PRIOR: F(1, 2),
        _BOTH: likelihood / 2,
        "the 7 could still be first, and the jack second": 1,
    }
    working = f"with n = {n}: (1/2 × {2 * n - 3}/{comb(n, 2)}) / (2/{n})"
    return Key(likelihood / 2 / F(2, n), mistakes, working)
