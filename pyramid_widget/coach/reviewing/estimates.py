"""One number for the best fair chance, from reshuffles, and the search for a better move.

The chance lies between what the quick fair player wins and what the solver wins. The fewer cards
are unseen, the less the solver's sight of them is worth, and the nearer the chance is to its wins.
"""

from __future__ import annotations

from math import sqrt
from typing import NamedTuple

from ...game import STOCK_SIZE, Move, View
from ...solver import MOST_BATCHES, Engine, Reshuffles

#: The work that one move's reshuffles may take: the fair player's, and the solver's.
_FAIR_WORK, _SOLVER_WORK = 250_000, 100_000
#: The fair player's weight at an opening: where each card has one chance, and where it has more.
_ONE_CHANCE, _MORE_CHANCES = 0.7, 0.2


class Estimate(NamedTuple):
    """A move's worth, and the reshuffles that it rests on, a bit apiece."""

    chance: float
    fair: int
    solver: int
    #: How many of the reshuffles the solver played.
    solved: int


def lead(first: int, second: int) -> float:
    """By how many standard errors one set of wins leads another, on the same reshuffles."""
    return (first.bit_count() - second.bit_count()) / sqrt((first ^ second).bit_count() or 1)


def solver_lead(first: Estimate, second: Estimate) -> float:
    """``lead``, for the solver's wins."""
    both = (1 << min(first.solved, second.solved)) - 1
    return lead(first.solver & both, second.solver & both)


def affordable(view: View, engine: Engine) -> int:
    """How many reshuffles the fair player has time for, at each move from here."""
    pilot, n = Reshuffles(view, engine), 0
    while not n or (pilot.work < _FAIR_WORK and n < MOST_BATCHES * pilot.batch):
        pilot.fair(None, n)
        n += pilot.batch
    return n


class Estimator:
    """Estimates for one view's moves, from ``n`` reshuffles."""

    def __init__(self, view: View, engine: Engine, n: int) -> None:
        self._player, self._n = Reshuffles(view, engine), n
        self._starts = range(0, n, self._player.batch)
        one_chance = view.rules.passes == 1 and not view.rules.store
        self._weight = (
            (_ONE_CHANCE if one_chance else _MORE_CHANCES) * len(view.unseen) / STOCK_SIZE
        )

    def estimate(self, move: Move | None, fair: int | None = None) -> Estimate:
        """A weighted geometric mean of the two players' win rates. One's wins may be known."""
        player, solver, solved = self._player, 0, 0
        if fair is None:
            fair = sum(player.fair(move, start) for start in self._starts)
        budget = player.work + _SOLVER_WORK
        while not solved or (solved < self._n and player.work < budget):
            solver += player.solver(move, solved, fair)
            solved += player.batch
        low, missed = fair.bit_count() / self._n, ~fair & (1 << solved) - 1
        high = low + (1 - low) * (solver & missed).bit_count() / max(missed.bit_count(), 1)
        # No win in n reshuffles is taken for half a win, which keeps a slim chance from being 0.
        low = min(low or 0.5 / self._n, high)
        return Estimate(
            min(low**self._weight * high ** (1 - self._weight), 1), fair, solver, solved
        )

    def best_of(self, moves: list[Move], to_beat: int) -> tuple[Move, int] | None:
        """Race some moves against a set of the fair player's wins, dropping laggards in stages."""
        player, starts, wins, done = self._player, self._starts, dict.fromkeys(moves, 0), 0
        for share, keep in ((8, 3), (3, 1), (1, 1)):
            stage = starts[done : -(-len(starts) // share)]
            done += len(stage)
            for move in wins:
                wins[move] += sum(player.fair(move, start) for start in stage)
            so_far = (to_beat & (1 << done * player.batch) - 1).bit_count()
            # Where wins are rare, a move that has none yet may still be the best.
            least = so_far + (so_far > 2 or share == 1)
            ranked = sorted(wins.items(), key=lambda item: -item[1].bit_count())
            wins = {move: won for move, won in ranked[:keep] if won.bit_count() >= least}
        return next(iter(wins.items()), None)
