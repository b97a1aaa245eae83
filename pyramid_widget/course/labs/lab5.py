"""Lab 5: comparing strategies."""

from fractions import Fraction as F
from functools import cache

from ...coach import strategies
from ...game import Game, View
from ...simulation import Comparison, compare
from ..checking import Key, Mistakes
from ..exercises import UnsuitableError
from ..keys import exercise
from .common import fork, table, telling, two_removals


@cache
def _starter() -> Comparison:
    """The class's one comparison: the first legal move against greedy."""
    players = (lambda view: view.legal_moves[0]), strategies.greedy
    return compare(*players, 1000, "casual", "lab5", progress=False)


@exercise("5d", lambda _: _starter(), Comparison)
def _difference(result: Comparison) -> Key:
    _, first, second, _ = table(result)
    mistakes: Mistakes = {
        "that is the second's rate minus the first's": F(second - first, result.n),
        "that is a number of games, not a rate": first - second,
        "that is how often they differ, in either direction": F(first + second, result.n),
    }
    return Key(F(first - second, result.n), mistakes, f"({first} − {second}) / {result.n}")


@exercise("5e", lambda _: _starter(), Comparison)
def _informative(result: Comparison) -> Key:
    both, first, second, neither = table(result)
    mistakes = {
        "those are the deals on which they agree": both + neither,
        "that is the net difference; deals differ in both directions": abs(first - second),
        "deals that both won do not tell them apart": both + first + second,
    }
    return Key(first + second, mistakes, f"{first} + {second}")


def _position(seed: str) -> Game:
    return fork(seed, telling(_looking_ahead))


@exercise("5f", _position)
def _looking_ahead(game: Game) -> Key:
    def removals_after_a_draw(view: View) -> F:
        return sum((p * (len(v.legal_moves) - 1) for p, v in view.outcomes("draw")), F())

    worse, better = sorted(removals_after_a_draw(game.view.after(m)) for m in two_removals(game))
    mistakes = {
        "a draw is a move, but not a removal": better + 1,
        "that is after the other removal": worse,
        "weigh each outcome by its probability": better * len(game.view.unseen),
    }
    return Key(better, mistakes, f"the two means are {worse} and {better}")


@exercise("5c", about=Comparison)
def _share_of_the_differing(result: Comparison) -> Key:
    both, first, second, _ = table(result)
    if not first + second:
        raise UnsuitableError("the two strategies never differed: change yours, and compare again")
    mistakes = {
        "divide by the deals that differ, not by all": F(first, result.n),
        "that is the other strategy's share": F(second, first + second),
        "that is your win rate": F(both + first, result.n),
    }
    return Key(F(first, first + second), mistakes)
