"""Drives ``expectimax`` in slices, so that an interrupt gets through."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import factorial

from ..game import KING, PLACES, Card, View
from .kernels import expectimax
from .kernels.any_order import PLANS_SIZE
from .kernels.bitboard import KINGS, PYRAMID, prepare, without
from .kernels.engine import PLAIN, Ints, fastest
from .kernels.expectimax import ENTRY_SIZE, HIGH, LIMIT, LOW, ORDERS, ROOT
from .kernels.relaxed import MEMO_SIZE
from .kernels.shapes import shape_table
from .search import DEFAULT_MAX_NODES, any_win, parameters, problem_of, slice_size, with_talon

#: The default limits.
COMPILED_NODES, PLAIN_NODES = 30_000_000, 50_000
#: 21! does not fit in compiled code's integers.
_MOST_COMPILED = 20
_MOST_ENTRIES = 1 << 22


def _kingless(cards: Iterable[Card]) -> int:
    return sum(card.rank != KING for card in cards)


def encoded(view: View) -> tuple[Ints, int, int, int]:
    """The kernels' ``p``, ``left``, cursor and ``seen``, with no kings in the talon."""
    problem = problem_of(view, view.unseen)
    talon = [rank for rank in problem.ranks[PLACES:] if rank not in (0, KING)]
    p = parameters(PLAIN, view.rules, problem.redeals)
    left = prepare(p, list(with_talon(problem, talon, 0).ranks), 0)
    return p, without(left, p[KINGS]), _kingless(view.waste), len(talon) - _kingless(view.unseen)


class FairSearch:
    """One search, whose memory and node limit serve a position and those that follow from it."""

    def __init__(self, view: View, max_nodes: int | None) -> None:
        unseen = _kingless(view.unseen)
        tiny = unseen <= 5 and 52 - len(view.discard) <= 12  # done long before a compile would be
        engine = self._engine = PLAIN if tiny or unseen > _MOST_COMPILED else fastest()
        self._max_nodes = max_nodes
        if max_nodes is None:
            max_nodes = PLAIN_NODES if engine is PLAIN else COMPILED_NODES
        p, left, _, _ = encoded(view)
        self._shapes = engine.array(shape_table(p, left & PYRAMID))
        self._work = engine.zeros(expectimax.WORK_SIZE)
        self._work[LIMIT] = min(max_nodes, 1 << 60)
        for n in range(unseen + 1):
            self._work[ORDERS + n] = factorial(n)
        self._plans, self._memo = engine.zeros(PLANS_SIZE), engine.zeros(MEMO_SIZE)
        entries = min(1 << max_nodes.bit_length(), 256 << 3 * unseen // 2, _MOST_ENTRIES)
        self._cache = engine.zeros(ENTRY_SIZE * entries)

    def chance(self, view: View) -> tuple[Fraction, Fraction]:
        """Bounds on the chance to win from the first view, or from one that follows it."""
        if not view.unseen:  # the solver sees no more than the player
            won = any_win(problem_of(view, ()), self._max_nodes or DEFAULT_MAX_NODES).winnable
            return Fraction(won is True), Fraction(won is not False)
        engine, work = self._engine, self._work
        p, left, cursor, seen = encoded(view)
        expectimax.start(work, left, cursor, seen)
        evaluate = engine.entry(expectimax.evaluate)
        arrays = engine.array(p), self._shapes, work, self._plans, self._memo, self._cache
        while not evaluate(*arrays, slice_size(engine)):
            pass
        orders = factorial(_kingless(view.unseen))
        return Fraction(int(work[ROOT + LOW]), orders), Fraction(int(work[ROOT + HIGH]), orders)
