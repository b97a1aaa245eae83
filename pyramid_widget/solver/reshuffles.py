"""What a quick fair player and the solver win, on the same reshuffles of a view's unseen cards.

The reshuffles are one fixed series. So results are repeatable, and those of two moves are paired.
"""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

from ..game import Move, Rules, View
from ..game.parts import talon_of
from .kernels import fair_play
from .kernels.bitboard import ENDED, PAUSED, ROW_SIZE, WON
from .kernels.engine import PLAIN, Ints, fastest
from .kernels.pile_easier_game import PILE_MEMO_SIZE
from .lines import line_of_steps
from .problems import parameters, problem_of, ranks_of, step_of
from .search import Decider

#: The fair player's weights, in ``fair_play``'s order, fitted by ``tests.benchmarks.fair_player``.
WEIGHTS = {
    "one pass": (227, 124, 9, 0, 0, 0, 3, 14, 50, 37, 1, 12, -5, 0, 0, 34),
    "redeals": (-24, 60, 30, 128, -96, -105, 3, 12, 6, 18, -6, -12, 6, 21, -21, 6),
    "store": (60, 57, 43, 128, -96, -105, 6, 41, 22, 42, -15, -1, 22, 21, -21, 26),
}
#: The most reshuffles for one call of a kernel, so that their bits fit in a word.
_BATCH = 48


class Results(NamedTuple):
    """Each has a bit for a reshuffle."""

    #: The fair player won it.
    won: int = 0
    #: The solver could not finish the fair player's game, after every card had been seen.
    undecided: int = 0
    #: The fair player won it, or else the solver did, seeing the stock from the start.
    winnable: int = 0
    #: That solver reached its limit.
    unproved: int = 0


def weights_for(rules: Rules) -> str:
    """Which of ``WEIGHTS`` suits these rules."""
    return "redeals" if rules.passes != 1 else "store" if rules.store else "one pass"


class Reshuffles:
    """Plays on from a view that has unseen cards.

    Args:
        max_nodes: the solver's limit for one reshuffle.
        compiled: wait for the kernels, where numba is here. The results are the same without.
    """

    def __init__(self, view: View, max_nodes: int, compiled: bool = True) -> None:
        engine = self._engine = fastest() if compiled else PLAIN
        self._view, self._max_nodes, unseen = view, max_nodes, view.unseen
        problem = problem_of(view, unseen)
        self._p, self._decider = parameters(engine, problem), Decider(problem, engine, True)
        self._ranks, self._cursor = engine.array(problem.ranks), problem.cursor
        self._unseen = engine.array(ranks_of(view.rules, unseen))
        self._weights = engine.array(WEIGHTS[weights_for(view.rules)])
        self._memo, self._scratch = (
            engine.zeros(PILE_MEMO_SIZE),
            engine.zeros(fair_play.SCRATCH_SIZE),
        )
        #: What has been done so far, in the solver's nodes. Unlike time, it is repeatable.
        self.work = 0

    def choice(self) -> Move:
        """The fair player's own move."""
        step = self._engine.entry(fair_play.first_choice)(
            self._p, self._weights, self._ranks, self._cursor, self._memo, self._scratch
        )
        return next(line_of_steps(self._view, self._view.unseen, [step]))

    def is_lost(self, move: Move | None = None) -> bool:
        """Whether it is plain that no order can win, after a move that shows no card or now."""
        step = (
            0 if move is None or talon_of(self._view).reveals(move) else step_of(self._view, move)
        )
        ask = self._engine.entry(fair_play.is_lost_after)
        return ask(self._p, self._ranks, self._cursor, step, self._memo)

    def play(self, move: Move | None, numbers: range, solver_nodes: int = 0) -> Results:
        """Make a move, if one is given, and let the fair player play on.

        With ``solver_nodes`` as its limit, the solver then tries the reshuffles that were not won.
        """
        ended, step = self._engine.entry(fair_play.rows_that_ended), step_of(self._view, move)
        found = [0] * len(Results._fields)
        for first in numbers[::_BATCH]:
            count = min(_BATCH, numbers.stop - first)
            fair = seeing = self._rows(self._weights, step, first, count)
            self.work += self._decider.decide(fair, self._max_nodes)
            if solver_nodes and ended(fair, WON).bit_count() < count:
                seeing = self._rows(self._engine.zeros(0), step, first, count)
                for at in range(ENDED, len(fair), ROW_SIZE):
                    if fair[at] == WON:
                        seeing[at] = WON
                self.work += self._decider.decide(seeing, solver_nodes)
            for i, (rows, result) in enumerate(product((fair, seeing), (WON, PAUSED))):
                found[i] |= ended(rows, result) << first
        return Results(*found)

    def _rows(self, weights: Ints, step: int, first: int, count: int) -> Ints:
        rows = self._engine.zeros(ROW_SIZE * count)
        position = self._ranks, self._cursor, self._unseen, step, first
        play = self._engine.entry(fair_play.play_reshuffles)
        self.work += play(self._p, weights, *position, self._memo, self._scratch, rows)
        return rows


def is_plainly_lost(view: View) -> bool:
    """Whether no order of the unseen cards can win, even in an easier game. It compiles nothing."""
    problem = problem_of(view, view.unseen)
    p, memo = parameters(PLAIN, problem), PLAIN.zeros(PILE_MEMO_SIZE)
    return fair_play.is_lost_after(p, [*problem.ranks], problem.cursor, 0, memo)
