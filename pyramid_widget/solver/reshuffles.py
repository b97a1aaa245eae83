"""What a quick fair player and the solver win, on the same reshuffles of a view's unseen cards.

The reshuffles are one fixed series. So results are repeatable, and those of two moves are paired.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import permutations, product
from typing import NamedTuple

from ..game import FULL, Card, Move, Rules, View, pyramid_of, talon_of
from .kernels import fair_play, piles
from .kernels.bitboard import ENDED, PAUSED, ROW_SIZE, WON
from .kernels.easier_game import MEMO_SIZE
from .kernels.engine import PLAIN, Ints, fastest
from .problems import (
    Problem,
    as_dealt,
    line_of_steps,
    opening_of,
    parameters,
    problem_of,
    ranks_of,
    step_of,
)
from .search import DEFAULT_MAX_NODES, Decider, any_win

#: The fair player's weights, in ``fair_play``'s order, fitted by ``tests.benchmarks.fair_player``.
WEIGHTS = {
    "one pass": (9999, 360, -84, 7, 28, 36, 5, -58, -43, 37, 0, 0, 0, 0, 0),
    "one pass, every card": (9999, 415, -145, -6, 39, 42, 58, -30, -18, 56, 0, 0, 0, 0, 0),
    "redeals": (9999, 80, -50, 12, 40, 30, 20, -35, 0, 0, 0, -150, 126, 20, 0),
    "store": (9999, 115, -108, 13, 69, 121, 22, -60, 18, 115, 0, -225, 238, 22, 0),
}
#: The most reshuffles for one call of a kernel, so that their bits fit in a word.
_BATCH = 48
#: In looking for winnable stocks: a batch, the solver's limit for one, and the work for all.
_SIFTING, _PLAIN_SIFTING = (32, 1 << 15, 150_000), (4, 512, 3000)
#: So many are enough. While there are fewer than the second number, it works that much longer.
_ENOUGH, _FEW, _PATIENCE = 512, 24, 4
_MOST_TO_LIST, _MOST_KNOWN = 5, 200


class Results(NamedTuple):
    """Each has a bit for a reshuffle."""

    #: The fair player won it.
    won: int = 0
    #: The solver could not finish the fair player's game once all was seen, nor win it otherwise.
    undecided: int = 0
    #: The fair player won it, or else the solver did, seeing the stock from the start.
    winnable: int = 0
    #: That solver reached its limit.
    unproved: int = 0


def weights_for(rules: Rules) -> str:
    """Which of ``WEIGHTS`` suits these rules."""
    if rules.passes != 1:
        return "redeals"
    if rules.store:
        return "store"
    return "one pass, every card" if rules.goal == "deck" else "one pass"


class Reshuffles:
    """Plays on from a view that has unseen cards.

    Args:
        max_nodes: the solver's limit for one reshuffle.
        numbers: the reshuffles to use, by their numbers in the series.
        problem: the position to play from, if it is not the view's.
    """

    def __init__(
        self,
        view: View,
        max_nodes: int,
        numbers: Sequence[int] = range(1 << 20),
        problem: Problem | None = None,
    ) -> None:
        engine = self._engine = fastest()
        self._view, self._max_nodes, self.numbers = view, max_nodes, numbers
        problem = problem or problem_of(view, view.unseen)
        self._p, self._decider = parameters(engine, problem), Decider(problem, engine, True)
        self._ranks, self._cursor = engine.array(problem.ranks), problem.cursor
        self._unseen = engine.array(ranks_of(view.rules, view.unseen))
        self._weights = engine.array(WEIGHTS[weights_for(view.rules)])
        self._memo = engine.zeros(MEMO_SIZE)
        self._scratch = engine.zeros(fair_play.SCRATCH_SIZE)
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

    def play(self, move: Move | None, which: range, solver_nodes: int = 0) -> Results:
        """Make a move, if one is given, and let the fair player play on.

        With ``solver_nodes`` as its limit, the solver then tries the reshuffles that were not won.
        """
        ended, step = self._engine.entry(fair_play.rows_that_ended), step_of(self._view, move)
        found = [0] * len(Results._fields)
        for first in which[::_BATCH]:
            numbers = self.numbers[first : min(first + _BATCH, which.stop)]
            fair = seeing = self._rows(self._weights, step, numbers)
            self.work += self._decider.decide(fair, self._max_nodes)
            if solver_nodes and ended(fair, WON).bit_count() < len(numbers):
                seeing = self._rows(self._engine.zeros(0), step, numbers)
                for at in range(ENDED, len(fair), ROW_SIZE):
                    if fair[at] == WON:
                        seeing[at] = WON
                self.work += self._decider.decide(seeing, solver_nodes)
            for i, (rows, result) in enumerate(product((fair, seeing), (WON, PAUSED))):
                found[i] |= ended(rows, result) << first
        won, undecided, winnable, unproved = found
        return Results(won, undecided & ~winnable, winnable, unproved)

    def winnable(self, numbers: Sequence[int]) -> list[int]:
        """Those of these reshuffles that the solver wins."""
        rows = self._rows(self._engine.zeros(0), 0, numbers)
        self.work += self._decider.decide(rows, self._max_nodes)
        return [
            n for n, result in zip(numbers, rows[ENDED::ROW_SIZE], strict=True) if result == WON
        ]

    def _rows(self, weights: Ints, step: int, numbers: Sequence[int]) -> Ints:
        rows = self._engine.zeros(ROW_SIZE * len(numbers))
        position = self._ranks, self._cursor, self._unseen, step, self._engine.array(numbers)
        play = self._engine.entry(fair_play.play_reshuffles)
        self.work += play(self._p, weights, *position, self._memo, self._scratch, rows)
        return rows


class WinnableStocks:
    """The orders that the unseen cards may lie in, given that the deal could be won at its start.

    Attributes:
        exact: whether every order was tried, and not a sample of reshuffles.
        tried: how many were tried.
        numbers: those of them that could be won, by their numbers.
    """

    def __init__(self, view: View) -> None:
        self._unseen, self.exact = view.unseen, len(view.unseen) <= _MOST_TO_LIST
        start, self.numbers, self.tried = as_dealt(view), list[int](), 0
        if self.exact:
            seen = [*pyramid_of(view).dealt.values(), *view.turned]
            for order in permutations(view.unseen):
                if any_win(opening_of(view.rules, [*seen, *order]), DEFAULT_MAX_NODES).winnable:
                    self.numbers.append(self.tried)
                self.tried += 1
            return
        batch, nodes, work = _SIFTING if fastest() is not PLAIN else _PLAIN_SIFTING
        reshuffles = Reshuffles(view, nodes, problem=start)
        while len(self.numbers) < _ENOUGH:
            if reshuffles.work > (work if len(self.numbers) >= _FEW else _PATIENCE * work):
                break
            self.numbers += reshuffles.winnable(range(self.tried, self.tried + batch))
            self.tried += batch

    @cached_property
    def orders(self) -> list[tuple[Card, ...]]:
        """Those reshuffles, each from the stock's top."""
        if self.exact:
            every = list(permutations(self._unseen))
            return [every[number] for number in self.numbers]
        places, found = list(range(1, len(self._unseen) + 1)), []
        order = [0] * (FULL.cards - len(places)) + places
        for number in self.numbers:
            fair_play.reshuffle(order, places, number)
            found.append(tuple(self._unseen[place - 1] for place in order[-len(places) :]))
        return found


_known_stocks: dict[Hashable, WinnableStocks] = {}


def winnable_stocks(view: View) -> WinnableStocks:
    """For a view of a whole deal. Views that have seen the same cards share one answer."""
    key = view.rules, *pyramid_of(view).dealt.values(), *view.turned
    if key not in _known_stocks:
        if len(_known_stocks) > _MOST_KNOWN:
            _known_stocks.clear()
        return _known_stocks.setdefault(key, WinnableStocks(view))
    return _known_stocks[key]


def move_scores(view: View, moves: Sequence[Move], weights: Sequence[int]) -> list[int]:
    """The weighted sum of each move's ``FEATURES``, with 0 for a turn. It compiles nothing."""
    problem = problem_of(view, view.unseen)
    p = parameters(PLAIN, problem)
    cards = piles.prepare_piles(p, [*problem.ranks], 0)
    stage = piles.first_stage(p, cards, problem.cursor)
    position = p, [*weights], cards, stage, piles.open_cards(p, cards, stage)
    return [fair_play.score(*position, step_of(view, move)) if move.cards else 0 for move in moves]


def is_plainly_lost(view: View) -> bool:
    """Whether no order of the unseen cards can win, even in an easier game. It compiles nothing."""
    problem = problem_of(view, view.unseen)
    p, memo = parameters(PLAIN, problem), PLAIN.zeros(MEMO_SIZE)
    return fair_play.is_lost_after(p, [*problem.ranks], problem.cursor, 0, memo)
