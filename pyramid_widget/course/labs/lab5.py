"""Lab 5: comparing strategies."""

from __future__ import annotations

from fractions import Fraction as F
from functools import cache

from ...coach import strategies
from ...game import Game, View
from ...simulation import Comparison, compare
from ..checking import Key
from ..exercises import UnsuitableError
from ..keys import asks
from .common import exercise, fork, table, telling, two_removals

asks(5, "5d 5e 5f 5c")


@cache
def _starter() -> Comparison:
    return compare(
        lambda view: view.legal_moves[0], strategies.greedy, 1000, "casual", "lab5", progress=False
    )


def _on_the_class_deals(_: str) -> Comparison:
    return _starter()


@exercise("5d", _on_the_class_deals, Comparison)
def _difference(result: Comparison) -> Key:
    _, first, second, _ = table(result)
    return Key(
        F(first - second, result.n),
        {
            "that is the second's rate minus the first's": F(second - first, result.n),
            "that is a number of games, not a rate": first - second,
            "that is how often they differ, in either direction": F(first + second, result.n),
        },
        f"({first} − {second}) / {result.n}",
    )


@exercise("5e", _on_the_class_deals, Comparison)
def _informative(result: Comparison) -> Key:
    both, first, second, neither = table(result)
    return Key(
        first + second,
        {
            "those are the deals on which they agree": both + neither,
            "that is the net difference; deals differ in both directions": abs(first - second),
            "deals that both won do not tell them apart": both + first + second,
        },
        f"{first} + {second}",
    )


@exercise("5c", about=Comparison)
def _share_of_the_differing(result: Comparison) -> Key:
    both, first, second, _ = table(result)
    if not first + second:
        raise UnsuitableError("the two strategies never differed: change yours, and compare again")
    return Key(
        F(first, first + second),
        {
            "divide by the deals that differ, not by all": F(first, result.n),
            "that is the other strategy's share": F(second, first + second),
            "that is your win rate": F(both + first, result.n),
        },
    )


def _position(seed: str) -> Game:
    return fork(seed, telling(_looking_ahead))


@exercise("5f", _position)
def _looking_ahead(game: Game) -> Key:
    def removals_after_a_draw(view: View) -> F:
        return sum((p * (len(v.legal_moves) - 1) for p, v in view.outcomes("draw")), F())

    worse, better = sorted(removals_after_a_draw(game.view.after(m)) for m in two_removals(game))
    return Key(
        better,
        {
            "a draw is a move, but not a removal": better + 1,
            "that is after the other removal": worse,
            "weigh each outcome by its probability": better * len(game.view.unseen),
        },
        f"the two means are {worse} and {better}",
    )
