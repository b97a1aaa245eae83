"""Lab 4: Monte Carlo, large numbers and intervals."""

from fractions import Fraction as F
from functools import lru_cache
from math import sqrt

from ...coach import strategies
from ...game import Game
from ...odds import sample
from ...simulation import Runs, simulate, wins
from ..checking import OPPOSITE, Key, Mistakes
from ..exercises import LabExercise
from ..keys import add, exercise
from .common import fork, two_removals


@lru_cache(4)
def _runs(seed: str) -> Runs:
    return simulate(strategies.greedy, 200, "casual", seed, progress=False)


@exercise("4a", _runs, Runs)
def _standard_error(runs: Runs) -> Key:
    spread = runs.win_rate * (1 - runs.win_rate)
    error = sqrt(spread / runs.n)
    mistakes = {
        "that is the variance: take its square root": spread / runs.n,
        "that is the spread of one game, not of the average of many": sqrt(spread),
        "that is the spread of the number of wins, not of the rate": error * runs.n,
        "that is the 95% margin, about two standard errors": 1.96 * error,
    }
    return Key(error, mistakes, f"√({runs.win_rate:g} × {1 - runs.win_rate:g} / {runs.n})")


@exercise("4b", _runs, Runs)
def _halve_the_error(runs: Runs) -> Key:
    mistakes: Mistakes = {
        "the error falls with the square root of the games": 2 * runs.n,
        "give the games in all, not the extra ones": 3 * runs.n,
        "fewer games make the error larger": F(runs.n, 2),
    }
    return Key(4 * runs.n, mistakes, f"4 × {runs.n}")


@exercise("4c")
def _no_wins(_: None) -> Key:
    none = 0.99**100
    return Key(none, {OPPOSITE: 1 - none, "one win is expected, but not certain": 0})


@exercise("4d")
def _rule_of_three(_: None) -> Key:
    mistakes = {
        "that is the estimate; higher rates could also give no wins": 0,
        "that is the rule of three, which is close: solve the equation exactly": 0.03,
        "that is the chance of losing a game": 0.05**0.01,
        "that is the end of the Wilson interval, which leaves 2.5% on that side": 0.03699,
    }
    return Key(1 - 0.05**0.01, mistakes)


def _fork_that_matters(seed: str) -> Game:
    """Most choices change greedy's chance too little for 400 games to show."""

    def matters(game: Game) -> bool:
        views = map(game.view.after, two_removals(game))
        one, other = (sample(wins(strategies.greedy), view, n=100, seed=0) for view in views)
        return abs(one.values.count(1) - other.values.count(1)) >= 15

    return fork(seed, matters, rules="casual")


_ONE = sqrt(0.25 / 400)
_SLIPS = {
    "the variances add, and the standard errors do not": 2 * _ONE,
    "that is the error of one estimate, and both are uncertain": _ONE,
    "subtracting the estimates does not cancel their errors": 0,
    "that is the variance: take its square root": 2 * _ONE**2,
}
add(LabExercise("4e", sqrt(2) * _ONE, mistakes=_SLIPS, position=_fork_that_matters, lab=4))
