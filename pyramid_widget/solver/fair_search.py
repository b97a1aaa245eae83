"""Drives the searches for the best fair play in slices, so that an interrupt gets through."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import factorial

from ..game import FULL, Card, Move, Rules, View
from .kernels import expectimax, pile_expectimax
from .kernels.bitboard import KINGS, PYRAMID, ROW_SIZE, prepare, without
from .kernels.easier_game import MEMO_SIZE
from .kernels.engine import PLAIN, Engine, Ints, fastest
from .kernels.expectimax import HIGH, LIMIT, LOW, NODES, ORDERS, PLANS_SIZE, ROOT, shape_table
from .kernels.pile_expectimax import ASKING, DONE
from .problems import BASIC, family_of, parameters, problem_of, step_of
from .reshuffles import is_plainly_lost
from .search import DEFAULT_MAX_NODES, Decider, any_win, slice_size

Bounds = tuple[Fraction, Fraction]

#: The default limits.
COMPILED_NODES, PLAIN_NODES = 30_000_000, 50_000
#: The same for a search that is unlikely to finish however long it takes.
_BRIEF_COMPILED, _BRIEF_PLAIN = 400_000, 2400
#: With more unseen cards than this a search seldom finishes: under the basic rules, and others.
_REACH, _PILE_REACH = 18, 12
#: 21! does not fit in compiled code's integers.
_MOST_COMPILED = 20
_MOST_ENTRIES = 1 << 22


def _kingless(rules: Rules, cards: Iterable[Card]) -> int:
    return sum(card.rank != rules.ranks for card in cards)


def _to_order(view: View) -> int:
    """How many unseen cards the search must put in order. Under the basic rules no king matters."""
    rules = view.rules
    return _kingless(rules, view.unseen) if family_of(rules) is BASIC else len(view.unseen)


def encoded(view: View) -> tuple[Ints, int, int, int]:
    """The kernels' ``p``, ``left``, cursor and ``seen``, with no kings in the talon."""
    problem, rules = problem_of(view, view.unseen), view.rules
    talon = [rank for rank in problem.ranks[FULL.places :] if rank not in (0, FULL.ranks)]
    p = parameters(PLAIN, problem)
    left = prepare(p, [*problem.ranks[: FULL.places], *talon, *[0] * FULL.stock], 0)
    seen = len(talon) - _kingless(rules, view.unseen)
    return p, without(left, p[KINGS]), _kingless(rules, view.waste), seen


class FairSearch:
    """Bounds for a view and its moves. This one serves where the solver sees no more than we do."""

    def __init__(self, view: View, engine: Engine, max_nodes: int) -> None:
        self._view, self._engine, self._max_nodes = view, engine, max_nodes
        self._work = engine.zeros(1)

    @property
    def nodes(self) -> int:
        """How many positions have counted toward the limit so far."""
        return int(self._work[NODES])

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
        problem = problem_of(view, view.unseen)
        self._p, self._ranks = parameters(engine, problem), engine.array(problem.ranks)
        self._cursor, self._decider = problem.cursor, Decider(problem, engine, same_pyramid=True)
        self._memo = engine.zeros(MEMO_SIZE)
        self._work, self._cache = self._work_and_cache(
            pile_expectimax.WORK_SIZE, pile_expectimax.ENTRY_SIZE, 1024 << 2 * _to_order(view)
        )

    def bounds(self, move: Move | None = None) -> Bounds:
        engine, work, unseen = self._engine, self._work, _to_order(self._view)
        position, row, state = (self._p, self._ranks, work), engine.zeros(ROW_SIZE), DONE
        engine.entry(pile_expectimax.start)(
            *position, self._cursor, unseen, step_of(self._view, move)
        )
        evaluate, arrays = engine.entry(pile_expectimax.evaluate), (self._memo, self._cache, row)
        while (state := evaluate(*position, *arrays, state == ASKING, slice_size(engine))) != DONE:
            if state == ASKING:
                work[NODES] += self._decider.decide(row, max(work[LIMIT] - work[NODES], 1))
        return _at_root(work, unseen)


class _LostCause(FairSearch):
    def bounds(self, move: Move | None = None) -> Bounds:
        return Fraction(), Fraction()


def fair_search(view: View, max_nodes: int | None) -> FairSearch:
    """The search that suits a view, by default with its usual limit."""
    unseen, basic = _to_order(view), family_of(view.rules) is BASIC
    if is_plainly_lost(view):
        return _LostCause(view, PLAIN, 0)
    # A tiny one is done long before a compile would be.
    tiny = unseen <= 5 and view.rules.size.cards - len(view.discard) <= 12
    engine = fastest() if not tiny and unseen <= _MOST_COMPILED else PLAIN
    if not view.unseen:
        return FairSearch(view, engine, max_nodes or DEFAULT_MAX_NODES)
    if max_nodes is None:
        max_nodes = PLAIN_NODES if engine is PLAIN else COMPILED_NODES
        if unseen > (_REACH if basic else _PILE_REACH) and view.cards_left > 10:
            max_nodes = _BRIEF_PLAIN if engine is PLAIN else _BRIEF_COMPILED
    return (_BasicSearch if basic else _PileSearch)(view, engine, max_nodes)
