"""Drives the kernels in slices, so that tables can grow and an interrupt gets through.

The basic rules have kernels tuned for them; all others go to the search over piles.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, combinations, pairwise
from types import ModuleType
from typing import NamedTuple

from ..game import (
    KING,
    PLACES,
    STOCK_SIZE,
    STYLES,
    Card,
    Rules,
    View,
    is_basic,
    pyramid_of,
    talon_of,
)
from .kernels import bitboard, par, pile_shortest, pile_verdict, piles, shortest, verdict
from .kernels.bitboard import ENDLESS, LOST, PAUSED, WON
from .kernels.ceiling import CEILING_SIZE
from .kernels.easier_game import MEMO_SIZE
from .kernels.engine import PLAIN, Engine, Ints, fastest, warm_in_background, without_waiting
from .kernels.estimate import ESTIMATE_SIZE
from .kernels.pile_easier_game import PILE_MEMO_SIZE

DEFAULT_MAX_NODES = 4_000_000
#: The most that ``first_look`` expands for one position: its table stays in the fastest cache.
FIRST_LOOK = 1 << 11
_VERDICTS = {WON: True, LOST: False, PAUSED: None}
_MEMO_SIZE = max(MEMO_SIZE, PILE_MEMO_SIZE)
_KNOWN_STOCKS = "single", "threes", "spread", "columns"
_PARTS = [set(some) for size in range(1, 6) for some in combinations(range(1, 7), size)]


class Problem(NamedTuple):
    """A position with every card known. With ``cursor`` 0 and no more, it is a game's opening."""

    rules: Rules
    #: Redeals left, or ``ENDLESS``.
    redeals: int
    #: The pyramid's 28 places and then the talon's 24, with 0 for no card. The talon runs through
    #: each pile from its bottom, and then down the stock.
    ranks: Sequence[int]
    #: How many of the talon's cards are on the piles.
    cursor: int
    #: How many are on each pile but the last, which has the rest.
    heights: Sequence[int] = ()
    #: The rank in the store, or 0.
    stored: int = 0


class Outcome(NamedTuple):
    """A verdict, the work it took, and a win in the kernels' terms, for ``full_line``."""

    winnable: bool | None
    nodes: int
    removals: Sequence[int] = ()


def redeals_left(rules: Rules, pass_number: int = 1) -> int:
    """How many redeals remain, with ``ENDLESS`` for more than a win could use."""
    return ENDLESS if rules.passes is None else min(rules.passes - pass_number, ENDLESS)


def cards_in_play(view: View, unseen: Sequence[Card]) -> list[Card | None]:
    """The 52 places of a ``Problem``, if the unseen cards come in this order."""
    talon = talon_of(view)
    cards = [*pyramid_of(view).places(), *sum(talon.piles, ()), *talon.stock, *unseen]
    return cards + [None] * (52 - len(cards))


def problem_of(view: View, unseen: Sequence[Card]) -> Problem:
    """The position, if the unseen cards come in this order."""
    ranks = [card.rank if card else 0 for card in cards_in_play(view, unseen)]
    rules, heaps, _, _, stored, pass_number = talon_of(view)
    heights, redeals = [*map(len, heaps)], redeals_left(rules, pass_number)
    return Problem(rules, redeals, ranks, sum(heights), heights[:-1], stored.rank if stored else 0)


def with_talon(problem: Problem, talon: Sequence[int], cursor: int) -> Problem:
    """The same pyramid with another talon."""
    ranks = [*problem.ranks[:PLACES], *talon]
    return problem._replace(ranks=ranks + [0] * (52 - len(ranks)), cursor=cursor)


def _basic_options(p: Ints, rules: Rules, redeals: int) -> Ints:
    p[bitboard.FACE_UP] = int(rules.stock_face_up)
    p[bitboard.OVERLAP] = int(rules.overlap)
    p[bitboard.WHOLE_DECK] = int(rules.goal == "deck")
    p[bitboard.REDEALS] = redeals
    return p


def parameters(engine: Engine, rules: Rules, redeals: int) -> Ints:
    """The array ``p`` for the kernels that know the basic rules alone."""
    if not is_basic(rules):
        raise ValueError(f"this search does not know the rules {rules}")
    return _basic_options(engine.zeros(bitboard.P_SIZE), rules, redeals)


@cache
def _is_known(r: Rules) -> bool:
    """Whether the rules use no option but those that ``pile_parameters`` reads."""
    known = r.passes, r.stock_face_up, r.overlap, r.goal, r.stock, r.store
    return r.stock in _KNOWN_STOCKS and r == Rules(*known)


def pile_parameters(engine: Engine, problem: Problem) -> Ints:
    """The array ``p`` for the kernels built on ``piles``, which know the whole family."""
    rules, cursor = problem.rules, problem.cursor
    if not _is_known(rules):
        raise ValueError(f"the solver does not know the rules {rules!r}")
    p = _basic_options(engine.zeros(piles.PILES_P_SIZE), rules, problem.redeals)
    turns, count, _ = STYLES[rules.stock]
    p[piles.TURNS], p[piles.PILE_COUNT] = turns, count
    p[piles.STORE], p[piles.STORED] = int(rules.store), problem.stored
    ends = [0, *accumulate(problem.heights or [0] * (count - 1)), cursor]
    for k, (start, end) in enumerate(pairwise(ends)):
        lying, to_come = range(start, end), range(cursor + k, STOCK_SIZE, count)
        p[piles.PILES + k] = sum([1 << PLACES + i for i in (*lying, *to_come)])
    return p


def _parameters_of(kernel: ModuleType, engine: Engine, problem: Problem) -> Ints:
    if kernel in (verdict, shortest):
        return parameters(engine, problem.rules, problem.redeals)
    return pile_parameters(engine, problem)


def _verdict_kernel(rules: Rules | None) -> ModuleType:
    return verdict if rules is None or is_basic(rules) else pile_verdict


def quick_engine(rules: Rules | None = None) -> Engine:
    """The best engine that needs no compile, for verdicts under these rules or the basic ones."""
    return without_waiting(_verdict_kernel(rules).decide)


def first_look(engine: Engine, like: Problem, ranks: Ints, max_nodes: int) -> list[bool | None]:
    """Verdicts for many positions that differ from ``like`` in their ``ranks`` alone, 52 apiece."""
    kernel, results = _verdict_kernel(like.rules), engine.zeros(len(ranks) // 52)
    engine.entry(kernel.decide)(
        _parameters_of(kernel, engine, like),
        ranks,
        like.cursor,
        engine.zeros(kernel.WORK_SIZE),
        engine.zeros(2 * kernel.WORDS * FIRST_LOOK),
        engine.zeros(_MEMO_SIZE),
        min(max_nodes, FIRST_LOOK),
        results,
    )
    return [_VERDICTS[result] for result in results]


def slice_size(engine: Engine) -> int:
    """Nodes for some tens of milliseconds."""
    return 400 if engine is PLAIN else 100_000


def _slices(
    kernel: ModuleType, problem: Problem, max_nodes: int, engine: Engine
) -> Iterator[Outcome]:
    """How a depth-first search stands after each slice, up to its end."""
    p, decide = _parameters_of(kernel, engine, problem), engine.entry(kernel.decide)
    work = engine.zeros(kernel.WORK_SIZE)
    memo = engine.zeros(CEILING_SIZE if kernel is par else _MEMO_SIZE)
    room, nodes = FIRST_LOOK, 0
    table, result = engine.zeros(2 * kernel.WORDS * room), engine.zeros(1)
    ranks = engine.array(problem.ranks)
    while True:
        limit = min(max_nodes, room, nodes + slice_size(engine))
        decide(p, ranks, problem.cursor, work, table, memo, limit, result)
        nodes = int(work[kernel.NODES])
        line = work[kernel.LINE + 1 : kernel.LINE + work[kernel.LENGTH]] if result[0] == WON else ()
        yield Outcome(_VERDICTS[result[0]], nodes, line)
        if result[0] != PAUSED or nodes >= max_nodes:
            return
        if nodes >= room:
            room *= 4
            old, table = table, engine.zeros(4 * len(table))
            engine.entry(kernel.rehash)(old, table)
        ranks = engine.zeros(0)


def _in_part(problem: Problem, couples: set[int]) -> Problem:
    """The easier position in which every card is a king, but for these couples of ranks."""
    kept = {0, *couples, *(KING - rank for rank in couples)}
    return problem._replace(
        ranks=[rank if rank in kept else KING for rank in problem.ranks],
        stored=problem.stored if problem.stored in kept else 0,
    )


def _slices_and_parts(problem: Problem, max_nodes: int, engine: Engine) -> Iterator[Outcome]:
    """``_slices``, which each time that its table fills looks for a part that is lost by itself.

    A few couples of ranks are usually to blame for a loss over piles, and the others only multiply
    the positions. Where kings regroup the draws, though, a part is no smaller than the whole.
    """
    regroups = problem.rules.stock == "threes" and problem.redeals
    room, parts = FIRST_LOOK, [] if is_basic(problem.rules) or regroups else [*_PARTS]
    kernel = _verdict_kernel(problem.rules)
    for whole in _slices(kernel, problem, max_nodes, engine):
        yield whole
        if whole.winnable is None and room == whole.nodes < max_nodes:
            slow: list[set[int]] = []
            for couples in parts.copy():
                if any(smaller < couples for smaller in slow):
                    continue
                for part in _slices(kernel, _in_part(problem, couples), room, engine):
                    yield whole._replace(winnable=False) if part.winnable is False else whole
                if part.winnable:
                    parts.remove(couples)
                else:
                    slow.append(couples)
            room *= 4


def _paced(
    kernel: ModuleType,
    slices: Callable[[Engine], Iterator[Outcome]],
    wait: bool,
    deadline: float,
) -> Outcome:
    """Run a kernel's slices to a result, their end or the deadline."""
    engine = fastest() if wait else without_waiting(kernel.decide)
    for found in slices(engine):
        if found.winnable is not None or time.monotonic() > deadline:
            break
        if engine is PLAIN and not wait:
            warm_in_background(kernel.decide, kernel.rehash)
            if without_waiting(kernel.decide) is not PLAIN:
                return _paced(kernel, slices, True, deadline)
    return found


def any_win(
    problem: Problem, max_nodes: int, *, wait: bool = True, deadline: float = float("inf")
) -> Outcome:
    """Search for a win.

    Without ``wait``, it never waits for a compile: it starts uncompiled, and starts again compiled
    if that becomes possible. It gives up once ``time.monotonic()`` passes the ``deadline``.
    """
    slices = partial(_slices_and_parts, problem, max_nodes)
    return _paced(_verdict_kernel(problem.rules), slices, wait, deadline)


def best_line(
    problem: Problem, max_nodes: int, *, wait: bool = True, deadline: float = float("inf")
) -> Outcome:
    """Search for the best score, paced as ``any_win`` is. ``winnable`` says that it is proved."""
    return _paced(par, partial(_slices, par, problem, max_nodes), wait, deadline)


def shortest_win(problem: Problem, max_nodes: int) -> Outcome:
    """Search for a shortest win."""
    engine = fastest()
    kernel: ModuleType = shortest if is_basic(problem.rules) else pile_shortest
    p, ranks = _parameters_of(kernel, engine, problem), engine.array(problem.ranks)
    search, max_nodes = engine.entry(kernel.search), min(max_nodes, kernel.MOST_NODES)
    work, memo = engine.zeros(kernel.WORK_SIZE), engine.zeros(max(_MEMO_SIZE, ESTIMATE_SIZE))
    room, count = 1 << 15, 0
    nodes, table = engine.zeros(kernel.WORDS * (room + kernel.SLACK)), engine.zeros(2 * room)
    while True:
        limit = min(max_nodes, room, count + slice_size(engine))
        result = search(p, ranks, problem.cursor, work, nodes, table, memo, limit)
        count = int(work[kernel.NODES])
        if result == WON:
            return Outcome(True, count, work[kernel.LINE : kernel.LINE + work[kernel.LENGTH]][::-1])
        if result == LOST or count >= max_nodes:
            return Outcome(_VERDICTS[result], count)
        if count >= room:
            room *= 2
            del table
            nodes = engine.grown(nodes, kernel.WORDS * (room + kernel.SLACK))
            table = engine.zeros(2 * room)
            engine.entry(kernel.reindex)(nodes, count, table)


def load_playouts() -> ModuleType:
    """The kernels for whole games and deals. They need numpy, so they load on first use."""
    from .kernels import playouts

    return playouts
