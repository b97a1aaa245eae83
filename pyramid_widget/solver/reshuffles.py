"""What a quick fair player and the solver win, on the same reshuffles of a view's unseen cards.

The reshuffles are one fixed series. So results are repeatable, and those of two moves are paired.
"""

from __future__ import annotations

from typing import NamedTuple

from ..game import Move, Rules, View
from ..game.parts import talon_of
from .kernels import fair_play
from .kernels.bitboard import PAUSED, ROW_SIZE, WON
from .kernels.engine import PLAIN, fastest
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
    """A bit for each reshuffle that was won, and for each that the solver could not decide."""

    won: int = 0
    undecided: int = 0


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

    def play(self, move: Move | None, numbers: range, sees_stock: bool = False) -> Results:
        """Make a move, if one is given, and let the fair player or the solver play on."""
        engine, won, undecided = self._engine, 0, 0
        play, ended = (
            engine.entry(fair_play.play_reshuffles),
            engine.entry(fair_play.rows_that_ended),
        )
        weights = engine.zeros(0) if sees_stock else self._weights
        position = self._ranks, self._cursor, self._unseen, step_of(self._view, move)
        for first in numbers[::_BATCH]:
            rows = engine.zeros(ROW_SIZE * min(_BATCH, numbers.stop - first))
            self.work += play(self._p, weights, *position, first, self._memo, self._scratch, rows)
            self.work += self._decider.decide(rows, self._max_nodes)
            won |= ended(rows, WON) << first
            undecided |= ended(rows, PAUSED) << first
        return Results(won, undecided)


def is_plainly_lost(view: View) -> bool:
    """Whether no order of the unseen cards can win, even in an easier game. It compiles nothing."""
    problem = problem_of(view, view.unseen)
    p, memo = parameters(PLAIN, problem), PLAIN.zeros(PILE_MEMO_SIZE)
    return fair_play.is_lost_after(p, [*problem.ranks], problem.cursor, 0, memo)
