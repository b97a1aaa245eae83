"""Drives the searches for the best fair play in slices, so that an interrupt gets through."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import factorial

from ..game import KING, PLACES, Card, Move, View, is_basic
from .kernels import expectimax, pile_expectimax
from .kernels.any_order import PLANS_SIZE
from .kernels.bitboard import KINGS, PYRAMID, prepare, without
from .kernels.easier_game import MEMO_SIZE
from .kernels.engine import PLAIN, Engine, Ints, fastest
from .kernels.expectimax import HIGH, LIMIT, LOW, NODES, ORDERS, ROOT
from .kernels.fair_play import ENDED, ROW_SIZE
from .kernels.pile_easier_game import PILE_MEMO_SIZE
from .kernels.pile_expectimax import ASKING, DONE
from .kernels.shapes import shape_table
from .piled import Finisher, Piled, is_plainly_lost
from .search import DEFAULT_MAX_NODES, any_win, parameters, problem_of, slice_size, with_talon

Bounds = tuple[Fraction, Fraction]

#: The default limits.
COMPILED_NODES, PLAIN_NODES = 30_000_000, 50_000
#: The same for a search that must be quick, or that is unlikely to finish however long it takes.
_QUICK_COMPILED, _QUICK_PLAIN = 100_000, 600
#: With more unseen cards than this a search seldom finishes: under the basic rules, and others.
_REACH, _PILE_REACH = 18, 12
#: 21! does not fit in compiled code's integers.
_MOST_COMPILED = 20
_MOST_ENTRIES = 1 << 22


def _kingless(cards: Iterable[Card]) -> int:
    return sum(card.rank != KING for card in cards)


def _to_order(view: View) -> int:
    """How many unseen cards the search must put in order. Under the basic rules no king matters."""
    return _kingless(view.unseen) if is_basic(view.rules) else len(view.unseen)


def within_reach(view: View) -> bool:
    """Whether so few cards are unseen that a search may well finish."""
    return _to_order(view) <= (_REACH if is_basic(view.rules) else _PILE_REACH)


def quick_nodes(engine: Engine) -> int:
    """Nodes for a tenth of a second or so."""
    return _QUICK_PLAIN if engine is PLAIN else _QUICK_COMPILED


def encoded(view: View) -> tuple[Ints, int, int, int]:
    """The kernels' ``p``, ``left``, cursor and ``seen``, with no kings in the talon."""
    problem = problem_of(view, view.unseen)
    talon = [rank for rank in problem.ranks[PLACES:] if rank not in (0, KING)]
    p = parameters(PLAIN, view.rules, problem.redeals)
    left = prepare(p, list(with_talon(problem, talon, 0).ranks), 0)
    return p, without(left, p[KINGS]), _kingless(view.waste), len(talon) - _kingless(view.unseen)


class FairSearch:
    """Bounds for a view and its moves. This one serves where the solver sees no more than we do."""

    def __init__(self, view: View, engine: Engine, max_nodes: int) -> None:
        self._view, self._engine, self._max_nodes = view, engine, max_nodes

    def bounds(self, move: Move | None = None) -> Bounds:
        """Bounds on the chance to win after a move, or with none, from the view."""
        least = most = Fraction()
        for share, outcome in self._view.outcomes(move) if move else [(Fraction(1), self._view)]:
            low, high = self._chance(outcome)
            least, most = least + share * low, most + share * high
        return least, most

    def _chance(self, view: View) -> Bounds:
        limit = min(self._max_nodes, DEFAULT_MAX_NODES) if self._view.unseen else self._max_nodes
        won = any_win(problem_of(view, ()), limit, wait=self._engine is not PLAIN).winnable
        return Fraction(won is True), Fraction(won is not False)

    def _work_and_cache(self, work_size: int, entry_size: int, entries: int) -> tuple[Ints, Ints]:
        work = self._engine.zeros(work_size)
        work[LIMIT] = min(self._max_nodes, 1 << 60)
        for n in range(_to_order(self._view) + 1):
            work[ORDERS + n] = factorial(n)
        entries = min(1 << self._max_nodes.bit_length(), entries, _MOST_ENTRIES)
        return work, self._engine.zeros(entry_size * entries)


def _at_root(work: Ints, unseen: int) -> Bounds:
    orders = factorial(unseen)
    return Fraction(int(work[ROOT + LOW]), orders), Fraction(int(work[ROOT + HIGH]), orders)


class _BasicSearch(FairSearch):
    """One memory and one node limit serve the view and those that follow from it."""

    def __init__(self, view: View, engine: Engine, max_nodes: int) -> None:
        super().__init__(view, engine, max_nodes)
        p, left, _, _ = encoded(view)
        self._shapes = engine.array(shape_table(p, left & PYRAMID))
        self._plans, self._memo = engine.zeros(PLANS_SIZE), engine.zeros(MEMO_SIZE)
        self._work, self._cache = self._work_and_cache(
            expectimax.WORK_SIZE, expectimax.ENTRY_SIZE, 256 << 3 * _to_order(view) // 2
        )

    def _chance(self, view: View) -> Bounds:
        if not view.unseen:
            return super()._chance(view)
        engine, work = self._engine, self._work
        p, left, cursor, seen = encoded(view)
        expectimax.start(work, left, cursor, seen)
        evaluate = engine.entry(expectimax.evaluate)
        arrays = engine.array(p), self._shapes, work, self._plans, self._memo, self._cache
        while not evaluate(*arrays, slice_size(engine)):
            pass
        return _at_root(work, _to_order(view))


class _PileSearch(FairSearch):
    """A draw of three has up to 12,144 outcomes, so here the kernel makes the move itself."""

    def __init__(self, view: View, engine: Engine, max_nodes: int) -> None:
        super().__init__(view, engine, max_nodes)
        self._piled = Piled(view, engine)
        self._finisher, self._memo = Finisher(self._piled), engine.zeros(PILE_MEMO_SIZE)
        self._work, self._cache = self._work_and_cache(
            pile_expectimax.WORK_SIZE, pile_expectimax.ENTRY_SIZE, 1024 << 2 * _to_order(view)
        )

    def bounds(self, move: Move | None = None) -> Bounds:
        engine, piled, work, finisher = self._engine, self._piled, self._work, self._finisher
        unseen, row, state = _to_order(self._view), engine.zeros(ROW_SIZE), DONE
        start, evaluate = (
            engine.entry(pile_expectimax.start),
            engine.entry(pile_expectimax.evaluate),
        )
        start(piled.p, piled.ranks, work, piled.cursor, unseen, piled.step(move))
        arrays = piled.p, piled.ranks, work, self._memo, self._cache, row
        while (state := evaluate(*arrays, state == ASKING, slice_size(engine))) != DONE:
            if state == ASKING:
                before = finisher.nodes
                row[ENDED] = finisher.verdict(row, max(work[LIMIT] - work[NODES], 1))
                work[NODES] += finisher.nodes - before
        return _at_root(work, unseen)


class _LostCause(FairSearch):
    def bounds(self, move: Move | None = None) -> Bounds:
        return Fraction(), Fraction()


def fair_search(view: View, max_nodes: int | None, engine: Engine | None = None) -> FairSearch:
    """The search that suits a view, by default on the best engine and with its usual limit."""
    unseen = _to_order(view)
    if is_plainly_lost(view):
        return _LostCause(view, PLAIN, 0)
    tiny = unseen <= 5 and 52 - len(view.discard) <= 12  # done long before a compile would be
    engine = PLAIN if tiny or unseen > _MOST_COMPILED else engine or fastest()
    if not view.unseen:
        return FairSearch(view, engine, max_nodes or DEFAULT_MAX_NODES)
    if max_nodes is None:
        max_nodes = PLAIN_NODES if engine is PLAIN else COMPILED_NODES
        if not within_reach(view) and view.cards_left > 10:
            max_nodes = 4 * quick_nodes(engine)
    return (_BasicSearch if is_basic(view.rules) else _PileSearch)(view, engine, max_nodes)
