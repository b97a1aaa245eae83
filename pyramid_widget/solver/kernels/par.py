"""The best score: ``pile_verdict``'s search, bounded by ``ceiling`` and the best line so far.

A line's *worth* is its removals, less the bonuses of the rows that it leaves, in fives of points.

Invariant: no line through a position in the table beats the best so far, if it gets there as late
and with as few removals as the entry says, unless the position is on the line being searched.
"""

from __future__ import annotations

from .bitboard import (
    ENDED,
    NEVER,
    PAUSED,
    PYRAMID,
    RESUMED,
    WON,
    cards_of,
    is_last_pass,
    pack,
    time_of,
)
from .ceiling import best_value, bonuses_left
from .engine import Ints, highest, kernel
from .pile_easier_game import reachable
from .pile_verdict import (
    DEPTH,
    FRAMES,
    LENGTH,
    LINE as _TRIED,
    LONGEST,
    NODES,
    PATIENCE,
    WORDS as WORDS,
    WORK_SIZE as _SHARED,
    begin,
    expand,
    find,
    key_of,
    next_use,
    rehash as rehash,
    start_over,
)
from .piles import APEX, PLACED, TURN, is_cleared, played, time_after

# Sections of the array ``work``, after ``pile_verdict``'s. ``LINE`` is the best line so far.
_BEST, _CEILING = _SHARED, _SHARED + 1
LINE = _SHARED + 2
_REMOVALS = LINE + LONGEST  # by depth
WORK_SIZE = _REMOVALS + LONGEST


@kernel
def _ends_a_row(cards: int) -> int:
    """The pyramid's last card, if it is alone in its row."""
    last = 1 << highest(cards & PYRAMID | APEX)
    return last if bonuses_left(cards ^ last) != bonuses_left(cards) else 0


@kernel
def _search(p: Ints, work: Ints, table: Ints, memo: Ints, limit: int) -> int:
    depth, nodes = work[DEPTH], work[NODES]
    while depth and work[_BEST] < work[_CEILING]:
        frame = FRAMES + 3 * depth
        top = work[frame + 2]
        if top == work[frame - 1]:
            depth -= 1
            continue
        if nodes >= limit:
            work[DEPTH], work[NODES] = depth, nodes
            return PAUSED
        if nodes >= work[PATIENCE]:
            start_over(work, table, depth, nodes)
            depth = 1
            continue
        top = work[frame + 2] = top - 1
        step = work[_TRIED + depth - 1] = work[top]
        cards = played(p, work[frame], step)
        made = work[_REMOVALS + depth] + int(step & PLACED != 0)
        if made - bonuses_left(cards) > work[_BEST]:
            work[_BEST], work[LENGTH] = made - bonuses_left(cards), depth
            for i in range(depth):
                work[LINE + i] = work[_TRIED + i]
        time = time_after(p, cards, work[frame + 1], step)
        if step & TURN:
            time = next_use(p, cards, time)
        if time < 0 or is_cleared(p, cards):
            continue
        useful = reachable(p, cards, time)
        if is_last_pass(p, time):
            cards = useful
        slot = find(table, key_of(cards, time))
        visit = table[slot + 1]
        if table[slot] and time_of(visit) <= time and cards_of(visit) >= made:
            continue
        if step != TURN or cards != work[frame]:
            most = made + best_value(p, useful, memo)
            if depth == 1:
                work[_CEILING] = most
            if most <= work[_BEST]:
                continue
        table[slot], table[slot + 1] = key_of(cards, time), pack(made, time)
        nodes += 1
        depth += 1
        work[frame + 3], work[frame + 4], work[_REMOVALS + depth] = cards, time, made
        work[frame + 5] = expand(p, work, top, cards, time, step, APEX, _ends_a_row(cards))
    work[NODES] = nodes
    return WON


def decide(p: Ints, row: Ints, work: Ints, table: Ints, memo: Ints, limit: int, how: int) -> int:
    """As ``pile_verdict.decide``, for one row. ``WON`` means that the best line is proved."""
    if how != RESUMED:
        begin(p, work, row, 0)
        work[_BEST], work[_CEILING] = -NEVER, NEVER
    row[ENDED] = _search(p, work, table, memo, limit)
    return work[NODES]
