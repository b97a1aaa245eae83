"""Drives the searches of a known position in slices, so that tables grow and interrupts arrive."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from types import ModuleType
from typing import NamedTuple

from ..game import FULL, STYLES, Rules
from .background import is_ready
from .kernels import par, shortest
from .kernels.bitboard import AFRESH, ENDED, LOST, PAUSED, RESUMED, SAME_PYRAMID, WON
from .kernels.easier_game import MEMO_SIZE
from .kernels.engine import PLAIN, Engine, Ints, fastest, loaded
from .kernels.pile_verdict import LENGTH, NODES
from .problems import BASIC, Problem, family_of, parameters

DEFAULT_MAX_NODES = 4_000_000
#: A search starts with room for this many nodes, so that its table stays in the fastest cache.
FIRST_ROOM = 1 << 11
#: Most endings take few nodes, and a table costs its size to clear, so small ones are tried first.
_ROOMS = 1 << 7, FIRST_ROOM, 1 << 15, 1 << 19
_VERDICTS = {WON: True, LOST: False, PAUSED: None}
_KING = FULL.ranks
_COUPLES = range(1, _KING // 2 + 1)
_PARTS = [set(some) for size in _COUPLES[:-1] for some in combinations(_COUPLES, size)]


class Outcome(NamedTuple):
    """A verdict, the work it took, and a win in the kernels' terms, for ``full_line``."""

    winnable: bool | None
    nodes: int
    removals: Sequence[int] = ()


class Decider:
    """Gives verdicts on many rows that differ from a problem only in their cards."""

    def __init__(self, like: Problem, engine: Engine, same_pyramid: bool) -> None:
        kernel = self._kernel = family_of(like.rules).verdict
        self._engine, self._how = engine, SAME_PYRAMID if same_pyramid else AFRESH
        self._decide, self._p = engine.entry(kernel.decide), parameters(engine, like)
        self._work, self._memo = engine.zeros(kernel.WORK_SIZE), engine.zeros(MEMO_SIZE)
        self._tables: dict[int, Ints] = {}

    def decide(self, rows: Ints, max_nodes: int) -> int:
        """Write a verdict in each ``PAUSED`` row that yields one. Returns the work, in nodes."""
        kernel, spent = self._kernel, 0
        for room in _ROOMS[1:] if self._how == AFRESH else _ROOMS:
            if room not in self._tables:
                self._tables[room] = self._engine.zeros(2 * kernel.WORDS * room)
            self._work[NODES] = 1  # so that the table is cleared
            arrays = self._work, self._tables[room], self._memo
            more = self._decide(self._p, rows, *arrays, min(room, max_nodes), self._how)
            spent += more
            if more < room or room >= max_nodes:
                break
        return spent


def slice_size(engine: Engine) -> int:
    """Nodes for some tens of milliseconds."""
    return 400 if engine is PLAIN else 100_000


def _slices(
    kernel: ModuleType, problem: Problem, max_nodes: int, engine: Engine
) -> Iterator[Outcome]:
    """How a depth-first search stands after each slice, up to its end."""
    p, decide = parameters(engine, problem), engine.entry(kernel.decide)
    work = engine.zeros(kernel.WORK_SIZE)
    memo = engine.zeros(par.CEILING_SIZE if kernel is par else MEMO_SIZE)
    room, nodes, how = FIRST_ROOM, 0, SAME_PYRAMID  # a new memo has nothing to forget
    table, row = engine.zeros(2 * kernel.WORDS * room), engine.array(problem.row())
    while True:
        decide(p, row, work, table, memo, min(max_nodes, room, nodes + slice_size(engine)), how)
        nodes, result, how = int(work[NODES]), int(row[ENDED]), RESUMED
        line = work[kernel.LINE + 1 : kernel.LINE + work[LENGTH]] if result == WON else ()
        yield Outcome(_VERDICTS[result], nodes, line)
        if result != PAUSED or nodes >= max_nodes:
            return
        if nodes >= room:
            room *= 4
            old, table = table, engine.zeros(4 * len(table))
            engine.entry(kernel.rehash)(old, table)


def _in_part(problem: Problem, couples: set[int]) -> Problem:
    """The easier position in which every card is a king, but for these couples of ranks."""
    kept = {0, *couples, *(_KING - rank for rank in couples)}
    return problem._replace(
        ranks=[rank if rank in kept else _KING for rank in problem.ranks],
        stored=problem.stored if problem.stored in kept else 0,
    )


def _slices_and_parts(problem: Problem, max_nodes: int, engine: Engine) -> Iterator[Outcome]:
    """``_slices``, which each time that its table fills looks for a part that is lost by itself.

    A few couples of ranks are usually to blame for a loss over piles, and the others only multiply
    the positions. Where kings regroup the draws, though, a part is no smaller than the whole.
    """
    regroups = STYLES[problem.rules.stock].turns > 1 and problem.redeals
    family = family_of(problem.rules)
    kernel, room = family.verdict, FIRST_ROOM
    parts = [] if family is BASIC or regroups else [*_PARTS]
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
    rules: Rules,
    kernel: ModuleType,
    slices: Callable[[Engine], Iterator[Outcome]],
    wait: bool,
    deadline: float,
) -> Outcome:
    """Run a kernel's slices to a result, their end or the deadline."""
    engine = fastest() if wait or kernel.decide in loaded else PLAIN
    entries = kernel.decide, kernel.rehash
    for found in slices(engine):
        if found.winnable is not None or time.monotonic() > deadline:
            break
        if engine is PLAIN and is_ready(rules, entries) and fastest() is not PLAIN:
            return _paced(rules, kernel, slices, True, deadline)
    return found


def any_win(
    problem: Problem, max_nodes: int, *, wait: bool = True, deadline: float = float("inf")
) -> Outcome:
    """Search for a win.

    Without ``wait``, it never waits for a compile: it starts uncompiled, and starts again compiled
    if that becomes possible. It gives up once ``time.monotonic()`` passes the ``deadline``.
    """
    slices = partial(_slices_and_parts, problem, max_nodes)
    return _paced(problem.rules, family_of(problem.rules).verdict, slices, wait, deadline)


def best_line(
    problem: Problem, max_nodes: int, *, wait: bool = True, deadline: float = float("inf")
) -> Outcome:
    """Search for the best score, paced as ``any_win`` is. ``winnable`` says that it is proved."""
    return _paced(problem.rules, par, partial(_slices, par, problem, max_nodes), wait, deadline)


def shortest_win(problem: Problem, max_nodes: int) -> Outcome:
    """Search for a shortest win."""
    engine, kernel = fastest(), family_of(problem.rules).shortest
    p, ranks = parameters(engine, problem), engine.array(problem.ranks)
    search, max_nodes = engine.entry(kernel.search), min(max_nodes, shortest.MOST_NODES)
    work, memo = engine.zeros(shortest.WORK_SIZE), engine.zeros(shortest.ESTIMATE_SIZE)
    room, count = 1 << 15, 0
    nodes, table = engine.zeros(kernel.WORDS * (room + shortest.SLACK)), engine.zeros(4 * room)
    while True:
        limit = min(max_nodes, room, count + slice_size(engine))
        result = search(p, ranks, problem.cursor, work, nodes, table, memo, limit)
        count = int(work[shortest.NODES])
        if result == WON:
            return Outcome(True, count, kernel.line(p, work, nodes))
        if result == LOST or count >= max_nodes:
            return Outcome(_VERDICTS[result], count)
        if count >= room:
            room *= 2
            del table
            nodes = engine.grown(nodes, kernel.WORDS * (room + shortest.SLACK))
            table = engine.zeros(4 * room)
            engine.entry(kernel.reindex)(nodes, count, table)
