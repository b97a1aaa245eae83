"""A shortest win under any rules: ``shortest``'s A*, over the steps of ``piles``.

Invariant: no win is shorter than ``work[_BOUND]``, and each node waits in the bucket of the least
length that a win through it can have.
"""

from __future__ import annotations

from .bitboard import (
    FACE_UP,
    KINGS,
    LOST,
    NEVER,
    OF_RANK,
    OVERLAP,
    PARTNERS,
    PAUSED,
    PYRAMID,
    TALON,
    WHOLE_DECK,
    WON,
    slot_of,
)
from .easier_game import is_lost
from .engine import Ints, count_bits, kernel
from .pile_verdict import LONGEST, key_of
from .piles import (
    APEX,
    HELD,
    MOST_STEPS,
    PLACED,
    STORE,
    TURN,
    TURNS,
    could_have_come_first,
    first_stage,
    held_rank,
    is_cleared,
    open_cards,
    played,
    prepare_piles,
    regroups,
    stage_after,
    steps,
    stock_of,
    stored_by,
)
from .shortest import COST_SHIFT, INDEX, PARENT_SHIFT

# Sections of the array ``work``. The line is written last step first.
NODES, LENGTH, _BOUND = 0, 1, 2
LINE = 3
_FOUND = LINE + LONGEST
_BUCKETS = _FOUND + MOST_STEPS
WORK_SIZE = _BUCKETS + 2 * LONGEST
#: One expansion adds fewer nodes than this.
SLACK = MOST_STEPS

#: A node's words: its cards, the step to it, its stage, and links as in ``shortest``: its cost, its
#: parent and the next node in its bucket. Node 0 stands for none.
WORDS = 4
MOST_NODES = INDEX - SLACK


@kernel
def _find(nodes: Ints, table: Ints, cards: int, stage: int) -> int:
    slot = slot_of(key_of(cards, stage) ^ stage >> 5, len(table))
    while table[slot] and (nodes[4 * table[slot]] != cards or nodes[4 * table[slot] + 2] != stage):
        slot = (slot + 1) & (len(table) - 1)
    return slot


def reindex(nodes: Ints, count: int, table: Ints) -> None:
    """Fill a larger table."""
    for node in range(1, count + 1):
        table[_find(nodes, table, nodes[4 * node], nodes[4 * node + 2])] = node


@kernel
def _moves_needed(p: Ints, cards: int, stage: int) -> int:
    """At least so many moves win: the removals, and the draws down to the last card needed."""
    stock = stock_of(p, cards, stage)
    if p[WHOLE_DECK]:
        paired = count_bits(cards & PLACED & ~p[KINGS]) + int(held_rank(cards) > 0)
        moves, reached = count_bits(cards & p[KINGS]) + paired // 2, stock
    else:
        moves, reached = count_bits(cards & PYRAMID), 0
        partners = p[PARTNERS] & cards & TALON
        if partners and not (p[OVERLAP] or p[STORE]):  # the apex goes last, with one of these
            reached = partners ^ partners - 1
        for rank in range(1, 13):
            mine, theirs = p[OF_RANK + rank] & cards, p[OF_RANK + 13 - rank] & cards
            if rank < 7:
                moves -= min(count_bits(mine & PYRAMID), count_bits(theirs & PYRAMID))
            short = count_bits(mine & PYRAMID) - count_bits(theirs & ~stock) - p[STORE]
            theirs &= stock
            for _ in range(min(short - int(held_rank(cards) == 13 - rank), count_bits(theirs))):
                reached |= theirs ^ theirs - 1
                theirs &= theirs - 1
    if p[FACE_UP] or not stock or (stage > NEVER and not p[WHOLE_DECK]):  # its bits are in no order
        return moves
    return moves + (count_bits(reached & stock) + p[TURNS] - 1) // p[TURNS]


@kernel
def _steps(p: Ints, work: Ints, cards: int, stage: int) -> int:
    """List the steps to try: only a king, if it must go some time and taking it cannot hurt."""
    free = open_cards(p, cards, stage)
    kings = free & p[KINGS] & (PLACED if p[WHOLE_DECK] and not regroups(p, stage) else PYRAMID)
    if kings:
        work[_FOUND] = kings & -kings
        return _FOUND + 1
    return steps(p, cards, stage, free, APEX, work, _FOUND)


@kernel
def _add(p: Ints, work: Ints, nodes: Ints, table: Ints, memo: Ints, parent: int, step: int) -> None:
    cards = played(p, nodes[4 * parent], step)
    stage = stage_after(p, cards, nodes[4 * parent + 2], step)
    cost = nodes[4 * parent + 3] >> COST_SHIFT
    cost += int(stored_by(step) != 0) + int(step & (PLACED | HELD | TURN) != 0)
    slot = _find(nodes, table, cards, stage)
    if table[slot] and nodes[4 * table[slot] + 3] >> COST_SHIFT <= cost:
        return
    if step != TURN and is_lost(p, cards, stage, memo) and not is_cleared(p, cards):
        return
    needed = 0 if is_cleared(p, cards) else _moves_needed(p, cards, stage)
    bucket = _BUCKETS + max(cost + needed, work[_BOUND])
    work[NODES] += 1
    node = table[slot] = work[NODES]
    nodes[4 * node], nodes[4 * node + 1], nodes[4 * node + 2] = cards, step, stage
    nodes[4 * node + 3] = cost << COST_SHIFT | parent << PARENT_SHIFT | work[bucket]
    work[bucket] = node


def search(
    p: Ints, ranks: Ints, cursor: int, work: Ints, nodes: Ints, table: Ints, memo: Ints, limit: int
) -> int:
    """Start on the position in ``ranks``, or go on with it, until ``limit`` nodes are stored."""
    if not work[NODES]:
        cards = prepare_piles(p, ranks, 0)
        nodes[4], nodes[6] = cards, first_stage(p, cards, cursor)
        work[NODES] = work[_BUCKETS] = 1
    while work[_BOUND] < LONGEST:
        node = work[_BUCKETS + work[_BOUND]]
        if not node:
            work[_BOUND] += 1
            continue
        cards, stage = nodes[4 * node], nodes[4 * node + 2]
        if is_cleared(p, cards):
            while node > 1:
                work[LINE + work[LENGTH]] = nodes[4 * node + 1]
                work[LENGTH] += 1
                node = nodes[4 * node + 3] >> PARENT_SHIFT & INDEX
            return WON
        if work[NODES] >= limit:
            return PAUSED
        work[_BUCKETS + work[_BOUND]] = nodes[4 * node + 3] & INDEX
        for i in range(_FOUND, _steps(p, work, cards, stage)):
            if not could_have_come_first(work[i], nodes[4 * node + 1]):
                _add(p, work, nodes, table, memo, node, work[i])
    return LOST
