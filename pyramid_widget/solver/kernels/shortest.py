"""A shortest win, by A* with a bucket for each estimated length.

Draws that pass nothing playable are one step. Moves within the pyramid are tried only before
draws, since playing them after costs the same.

Invariant: a node waits in the bucket for its cost plus ``moves_needed``, which never overestimates,
or in the current bucket if that is later. All buckets before ``_BOUND`` are empty, so no win is
shorter than ``_BOUND``, and the first won node that comes up is a shortest one.
"""

from __future__ import annotations

from .bitboard import (
    CURSOR,
    FACE_UP,
    KINGS,
    LOST,
    PAUSED,
    TALON,
    WHOLE_DECK,
    WON,
    after_removal,
    cards_of,
    cursor_at,
    cycle,
    exposed,
    is_won,
    pack,
    prepare,
    pyramid_pairs,
    slot_of,
    talon_moves,
    time_of,
    turned,
)
from .engine import Ints, kernel
from .estimate import moves_needed, prepare_estimate

# Sections of the array ``work``. NODES, LENGTH and LINE mean what they do in ``verdict``.
NODES, LENGTH, _BOUND = 0, 1, 2
LINE = 3
_FOUND = LINE + 56
_BUCKETS = _FOUND + 64
_LONGEST = 2048
WORK_SIZE = _BUCKETS + _LONGEST
#: One expansion adds fewer nodes than this.
SLACK = 64
WORDS = 2

# A node is two words of ``nodes``: its position, then its cost, its parent and the next node in
# its bucket. Node 0 stands for none.
_PARENT_SHIFT, _COST_SHIFT = 26, 52
_INDEX = (1 << _PARENT_SHIFT) - 1
MOST_NODES = _INDEX - SLACK


@kernel
def _find(nodes: Ints, table: Ints, position: int) -> int:
    slot = slot_of(position, len(table))
    while table[slot] and nodes[2 * table[slot]] != position:
        slot = (slot + 1) & (len(table) - 1)
    return slot


def reindex(nodes: Ints, count: int, table: Ints) -> None:
    """Fill a larger table."""
    for node in range(1, count + 1):
        table[_find(nodes, table, nodes[2 * node])] = node


@kernel
def _add(
    p: Ints, work: Ints, nodes: Ints, table: Ints, memo: Ints, position: int, parent: int, cost: int
) -> None:
    slot = _find(nodes, table, position)
    if table[slot] and nodes[2 * table[slot] + 1] >> _COST_SHIFT <= cost:
        return
    left = cards_of(position)
    needed = 0 if is_won(p, left) else moves_needed(p, left, time_of(position), memo)
    if needed < 0:
        return
    bucket = _BUCKETS + max(cost + needed, work[_BOUND])
    work[NODES] += 1
    node = table[slot] = work[NODES]
    nodes[2 * node] = position
    nodes[2 * node + 1] = cost << _COST_SHIFT | parent << _PARENT_SHIFT | work[bucket]
    work[bucket] = node


@kernel
def _steps(p: Ints, work: Ints, left: int, time: int, drawn: bool) -> int:
    """List the removals to try. Returns where they end, or minus that if drawing is pointless."""
    open_cards = exposed(left)
    kings = open_cards & p[KINGS]
    if kings:
        work[_FOUND] = kings & -kings
        return -(_FOUND + 1)
    n = talon_moves(p, left, open_cards, time & CURSOR, drawn, work, _FOUND)
    if p[WHOLE_DECK]:
        for i in range(_FOUND, n):
            if work[i] & p[KINGS]:
                work[_FOUND] = work[i]
                return -(_FOUND + 1)
    if not drawn:
        n = pyramid_pairs(p, left, open_cards, work, n)
    # Removing a face-up king costs what drawing it does, and it is then out of the way.
    return -n if p[FACE_UP] and (left & p[KINGS]) >> (28 + (time & CURSOR)) & 1 else n


@kernel
def _write_line(work: Ints, nodes: Ints, node: int) -> None:
    """Put the removals that lead to a node in ``work``, last first."""
    length = 0
    while node > 1:
        parent = nodes[2 * node + 1] >> _PARENT_SHIFT & _INDEX
        removed = cards_of(nodes[2 * node] ^ nodes[2 * parent])
        if removed:
            work[LINE + length] = removed
            length += 1
        node = parent
    work[LENGTH] = length


def search(
    p: Ints, ranks: Ints, cursor: int, work: Ints, nodes: Ints, table: Ints, memo: Ints, limit: int
) -> int:
    """Start on the position in ``ranks``, or go on with it, until ``limit`` nodes are stored."""
    if not work[NODES]:
        left = prepare(p, ranks, 0)
        prepare_estimate(p, memo)
        _add(p, work, nodes, table, memo, pack(left, cursor_at(left, cursor)), 0, 0)
    while work[_BOUND] < _LONGEST:
        node = work[_BUCKETS + work[_BOUND]]
        if not node:
            work[_BOUND] += 1
            continue
        position, links = nodes[2 * node], nodes[2 * node + 1]
        left, time, cost = cards_of(position), time_of(position), links >> _COST_SHIFT
        if is_won(p, left):
            _write_line(work, nodes, node)
            return WON
        if work[NODES] >= limit:
            return PAUSED
        work[_BUCKETS + work[_BOUND]] = links & _INDEX
        parent = links >> _PARENT_SHIFT & _INDEX
        drawn = node > 1 and cards_of(nodes[2 * parent]) == left
        end = _steps(p, work, left, time, drawn)
        if end > 0 and left & TALON:
            later = time
            for turns in range(1, cycle(left)):
                later = turned(p, left, later)
                if later < 0:
                    break
                if talon_moves(p, left, exposed(left), later & CURSOR, True, work, end) > end:
                    _add(p, work, nodes, table, memo, pack(left, later), node, cost + turns)
                    break
        for i in range(_FOUND, abs(end)):
            after = left ^ work[i]
            _add(
                p, work, nodes, table, memo, pack(after, after_removal(after, time)), node, cost + 1
            )
    return LOST
