"""What a fair player and the solver win, on the same reshuffles of a view's unseen cards.

Reshuffle ``i`` puts the unseen cards as they come in the ``i``-th of one fixed series of shuffled
decks. So results are repeatable, and those of two moves, or of two stages of a game, are paired.
"""

from __future__ import annotations

from functools import cache

from ..common.proportions import wilson
from ..game import Move, Rules, View, mix, shuffled, talon_of
from .kernels import fair_play
from .kernels.bitboard import LOST, PAUSED, WON
from .kernels.engine import PLAIN, Engine, Ints
from .kernels.fair_play import ENDED, ROW_SIZE
from .kernels.pile_easier_game import PILE_MEMO_SIZE
from .piled import Finisher, Piled

#: The fair player's weights, in ``fair_play``'s order, fitted by ``tests.benchmarks.fair_player``.
WEIGHTS = {
    "one pass": (227, 124, 9, 0, 0, 0, 3, 14, 50, 37, 1, 12, -5, 0, 0, 34),
    "redeals": (-24, 60, 30, 128, -96, -105, 3, 12, 6, 18, -6, -12, 6, 21, -21, 6),
    "store": (60, 57, 43, 128, -96, -105, 6, 41, 22, 42, -15, -1, 22, 21, -21, 26),
}
#: Reshuffles come in batches of this many, so that an interrupt gets through.
_BATCH, _PLAIN_BATCH = 64, 4
#: The solver's limit for one reshuffle. Past it, the fair player loses and the solver wins.
_NODES, _PLAIN_NODES = 32768, 128
#: How many times more slowly the plain engine works, and the most batches that are worth playing.
_SLOWER, MOST_BATCHES = 200, 32
#: A range misses what it estimates about once in 200 times at each end.
_LEVEL = 0.99


def weights_for(rules: Rules) -> str:
    """Which of ``WEIGHTS`` suits these rules."""
    return "redeals" if rules.passes != 1 else "store" if rules.store else "one pass"


@cache
def _orders(engine: Engine, start: int, size: int) -> Ints:
    decks = (shuffled(range(52), mix(i + 1)) for i in range(start, start + size))
    return engine.array([number for deck in decks for number in deck])


class Reshuffles:
    """Plays a view that has unseen cards. A result has a bit for each reshuffle that was won."""

    def __init__(self, view: View, engine: Engine) -> None:
        piled = self._piled = Piled(view, engine)
        self._finisher, self._play = Finisher(piled), engine.entry(fair_play.play_reshuffles)
        self._weights = engine.array(WEIGHTS[weights_for(view.rules)])
        self._arrays = engine.zeros(PILE_MEMO_SIZE), engine.zeros(fair_play.SCRATCH_SIZE)
        self.batch = _PLAIN_BATCH if engine is PLAIN else _BATCH
        self._max_nodes = _PLAIN_NODES if engine is PLAIN else _NODES
        self._games = 0

    @property
    def work(self) -> int:
        """What has been done so far, in compiled nodes. Unlike time, it is repeatable."""
        nodes = self._finisher.nodes + 60 * self._games
        return nodes * _SLOWER if self._piled.engine is PLAIN else nodes

    def _results(self, move: Move | None, weights: Ints, start: int, known: int) -> list[int]:
        piled, engine = self._piled, self._piled.engine
        unseen, reached = talon_of(piled.view).unseen, engine.zeros(ROW_SIZE * self.batch)
        position = piled.ranks, piled.cursor, unseen, piled.step(move)
        orders = _orders(engine, start, self.batch)
        self._play(piled.p, weights, *position, orders, *self._arrays, reached)
        self._games += self.batch * bool(len(weights))
        results = list(reached[ENDED::ROW_SIZE])
        for i, result in enumerate(results):
            if result == PAUSED and not known >> start + i & 1:
                row = reached[ROW_SIZE * i : ROW_SIZE * (i + 1)]
                results[i] = self._finisher.verdict(row, self._max_nodes)
        return results

    def fair(self, move: Move | None, start: int) -> int:
        """The fair player's wins in the batch from ``start``, after a move or from the view."""
        results = self._results(move, self._weights, start, 0)
        return sum([1 << i for i, result in enumerate(results, start) if result == WON])

    def solver(self, move: Move | None, start: int, known: int = 0) -> int:
        """The same for the solver, which need not search those ``known`` to be won."""
        results = self._results(move, self._piled.engine.zeros(0), start, known)
        return sum([1 << i for i, result in enumerate(results, start) if result != LOST])


def sampled_range(view: View, move: Move | None, engine: Engine, work: int) -> tuple[float, float]:
    """From what the fair player wins to what the solver wins, widened for sampling."""
    reshuffles = Reshuffles(view, engine)
    fair = solver = n = 0
    while not n or (reshuffles.work < work and n < MOST_BATCHES * reshuffles.batch):
        won = reshuffles.fair(move, n)
        fair += won.bit_count()
        solver += reshuffles.solver(move, n, won).bit_count()
        n += reshuffles.batch
    return wilson(fair, n, _LEVEL).low, wilson(solver, n, _LEVEL).high
