"""Lab 6: the value of information."""

from fractions import Fraction as F
from functools import lru_cache

from ...coach import strategies
from ...common.seeds import first_state, shuffled
from ...game import FULL, Game
from ...simulation import SOLVER, Comparison, compare, winnability
from ..checking import OPPOSITE, Key, Mistakes
from ..exercises import UnsuitableError
from ..keys import exercise
from .common import pick, table


@exercise("6a")
def _orders(_: None) -> Key:
    return Key(24, {"an order uses each card once": 4**4, "that is the cards, not their orders": 4})


def _dilemma(seed: str) -> Game:
    """The endgame, in one of the four orders where its blind choice decides the game."""
    first = pick(seed, (6, 7))
    stock = first, *shuffled([9, FULL.ranks - first], first_state(seed)), 4
    return Game.from_position("4 / 6 7 / 9 4 9", stock=[*map(str, stock)])


@exercise("6d", _dilemma)
def _lost_by_taking(_: Game) -> Key:
    mistakes: Mistakes = {
        "that is for a player who sees the stock before choosing": 0,
        "the 6 has been turned, so only the other three cards are in doubt": F(1, 24),
        "that counts the order that beats waiting as well": F(1, 3),
        OPPOSITE: F(5, 6),
    }
    return Key(F(1, 6), mistakes)


@exercise("6b")
def _fair_chance(_: None) -> Key:
    mistakes: Mistakes = {
        "that is for a player who sees the stock before choosing": 1,
        OPPOSITE: F(1, 12),
        "more than one of the orders can go wrong": F(23, 24),
    }
    return Key(F(11, 12), mistakes)


@lru_cache(4)
def _against_the_solver(seed: str) -> Comparison:
    study = winnability(100, "casual", seed, progress=False)
    return compare(strategies.greedy, study, progress=False)


@exercise("6e", _against_the_solver, Comparison)
def _given_winnable(result: Comparison) -> Key:
    if SOLVER not in (result.first.name, result.second.name):
        raise UnsuitableError("one side of the comparison must be a winnability study")
    both, only_first, only_second, _ = table(result)
    missed = only_first + only_second  # all of them the solver's wins
    if not both + missed:
        raise UnsuitableError("none of these deals can be won: study more of them")
    mistakes = {
        "that is over all deals; keep only the winnable ones": F(both, result.n),
        "that is the share of deals that can be won": F(both + missed, result.n),
        OPPOSITE: F(missed, both + missed),
    }
    return Key(F(both, both + missed), mistakes, f"{both} / ({both} + {missed})")
