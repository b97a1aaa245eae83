"""Drives the kernels in slices, so that tables can grow and an interrupt gets through."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import NamedTuple

from ..game import PLACES, Card, Rules, View, is_basic, pyramid_of, talon_of
from .kernels import bitboard, shortest, verdict
from .kernels.bitboard import ENDLESS, LOST, PAUSED, WON
from .kernels.engine import (
    PLAIN,
    Engine,
    Ints,
    fastest,
    mark_warm,
    warm_in_background,
    without_waiting,
)
from .kernels.relaxed import MEMO_SIZE

DEFAULT_MAX_NODES = 4_000_000
_FIRST_TABLE = 1 << 12
#: The most that ``first_look`` expands for one position: its table stays in the fastest cache.
FIRST_LOOK = _FIRST_TABLE // 2
_VERDICTS = {WON: True, LOST: False, PAUSED: None}


class Problem(NamedTuple):
    """A position with every card known."""

    rules: Rules
    #: Redeals left, or ``ENDLESS``.
    redeals: int
    #: The pyramid's 28 places and then the talon's 24, with 0 for no card.
    ranks: Sequence[int]
    #: How many of the talon's cards are in the waste.
    cursor: int


class Outcome(NamedTuple):
    """A verdict, the work it took, and a win's removals as bits of ``Problem.ranks``."""

    winnable: bool | None
    nodes: int
    removals: Sequence[int] = ()


def redeals_left(rules: Rules, pass_number: int = 1) -> int:
    """How many redeals remain, with ``ENDLESS`` for more than a win could use."""
    return ENDLESS if rules.passes is None else min(rules.passes - pass_number, ENDLESS)


def cards_in_play(view: View, unseen: Sequence[Card]) -> list[Card | None]:
    """The 52 places of a ``Problem``, if the unseen cards come in this order."""
    talon = talon_of(view)
    cards = [*pyramid_of(view).places(), *talon.piles[0], *talon.stock, *unseen]
    return cards + [None] * (52 - len(cards))


def problem_of(view: View, unseen: Sequence[Card]) -> Problem:
    """The position, if the unseen cards come in this order."""
    ranks = [card.rank if card else 0 for card in cards_in_play(view, unseen)]
    rules, piles, *_, pass_number = talon_of(view)
    return Problem(rules, redeals_left(rules, pass_number), ranks, len(piles[0]))


def with_talon(problem: Problem, talon: Sequence[int], cursor: int) -> Problem:
    """The same pyramid with another talon."""
    ranks = [*problem.ranks[:PLACES], *talon]
    return problem._replace(ranks=ranks + [0] * (52 - len(ranks)), cursor=cursor)


def parameters(engine: Engine, rules: Rules, redeals: int) -> Ints:
    """The kernels' array ``p``, with the rules filled in."""
    if not is_basic(rules):
        raise ValueError(f"this search does not know the rules {rules}")
    p = engine.zeros(bitboard.P_SIZE)
    p[bitboard.FACE_UP] = int(rules.stock_face_up)
    p[bitboard.OVERLAP] = int(rules.overlap)
    p[bitboard.WHOLE_DECK] = int(rules.goal == "deck")
    p[bitboard.REDEALS] = redeals
    return p


def quick_engine() -> Engine:
    """The best engine for verdicts that needs no compile."""
    return without_waiting(verdict.decide)


def first_look(engine: Engine, like: Problem, ranks: Ints, max_nodes: int) -> list[bool | None]:
    """Verdicts for many positions that differ from ``like`` in their ``ranks`` alone, 52 apiece."""
    results = engine.zeros(len(ranks) // 52)
    engine.entry(verdict.decide)(
        parameters(engine, like.rules, like.redeals),
        ranks,
        like.cursor,
        engine.zeros(verdict.WORK_SIZE),
        engine.zeros(_FIRST_TABLE),
        engine.zeros(MEMO_SIZE),
        min(max_nodes, FIRST_LOOK),
        results,
    )
    mark_warm(verdict.decide, engine)
    return [_VERDICTS[result] for result in results]


def slice_size(engine: Engine) -> int:
    """Nodes for some tens of milliseconds."""
    return 400 if engine is PLAIN else 100_000


def any_win(
    problem: Problem, max_nodes: int, *, wait: bool = True, deadline: float = float("inf")
) -> Outcome:
    """Search for a win.

    Without ``wait``, it never waits for a compile: it starts uncompiled, and starts again compiled
    if that becomes possible. It gives up once ``time.monotonic()`` passes the ``deadline``.
    """
    engine = fastest() if wait else quick_engine()
    decide = engine.entry(verdict.decide)
    p = parameters(engine, problem.rules, problem.redeals)
    work, memo = engine.zeros(verdict.WORK_SIZE), engine.zeros(MEMO_SIZE)
    table, result, ranks = engine.zeros(_FIRST_TABLE), engine.zeros(1), engine.array(problem.ranks)
    nodes = 0
    while True:
        limit = min(max_nodes, len(table) // 2, nodes + slice_size(engine))
        decide(p, ranks, problem.cursor, work, table, memo, limit, result)
        mark_warm(verdict.decide, engine)
        nodes = int(work[verdict.NODES])
        if result[0] == WON:
            line = work[verdict.LINE + 1 : verdict.LINE + work[verdict.LENGTH]]
            return Outcome(True, nodes, line)
        if result[0] == LOST or nodes >= max_nodes or time.monotonic() > deadline:
            return Outcome(_VERDICTS[result[0]], nodes)
        if engine is PLAIN and not wait:
            warm_in_background()
            if quick_engine() is not PLAIN:
                return any_win(problem, max_nodes, deadline=deadline)
        if 2 * nodes >= len(table):
            old, table = table, engine.zeros(4 * len(table))
            engine.entry(verdict.rehash)(old, table)
        ranks = engine.zeros(0)


def shortest_win(problem: Problem, max_nodes: int) -> Outcome:
    """Search for a shortest win."""
    engine = fastest()
    search = engine.entry(shortest.search)
    max_nodes = min(max_nodes, shortest.MOST_NODES)
    p, ranks = parameters(engine, problem.rules, problem.redeals), engine.array(problem.ranks)
    work, memo = engine.zeros(shortest.WORK_SIZE), engine.zeros(MEMO_SIZE)
    room = 1 << 15
    nodes, table = engine.zeros(2 * (room + shortest.SLACK)), engine.zeros(2 * room)
    count = 0
    while True:
        limit = min(max_nodes, room, count + slice_size(engine))
        result = search(p, ranks, problem.cursor, work, nodes, table, memo, limit)
        count = int(work[shortest.NODES])
        if result == WON:
            line = work[shortest.LINE : shortest.LINE + work[shortest.LENGTH]]
            return Outcome(True, count, line[::-1])
        if result == LOST or count >= max_nodes:
            return Outcome(_VERDICTS[result], count)
        if count >= room:
            room *= 2
            del table
            nodes = engine.grown(nodes, 2 * (room + shortest.SLACK))
            table = engine.zeros(2 * room)
            engine.entry(shortest.reindex)(nodes, count, table)
