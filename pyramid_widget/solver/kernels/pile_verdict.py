"""Can it be won? A depth-first search over the steps of ``piles``, for any rules.

It has ``verdict``'s entries. Three cards a draw regroup when one is taken, so here an earlier
cursor does not dominate a later one; only fewer redeals at the same cursor do.

Invariant: a position in the table is on the line, has no win, or has the stage ``NEVER``.
With a redeal left the bare turn is tried last, so that a player who asks again after each move is
never sent round in a circle.
"""

from __future__ import annotations

from . import bitboard, piles
from .bitboard import AT_CURSOR, CURSOR, IN_STORE, KINGS, OF_RANK, PYRAMID, STAGE_BITS, WON, prepare
from .easier_game import forget, is_lost
from .engine import Ints, called_once, count_bits, highest, lowest
from .piles import HELD, MOST_STEPS, PILE_COUNT, PLACED, STORE, TURN, held_rank, regroups, stored_by

#: A line has at most 28 removals and as many storings, with less than a round of turns between.
LONGEST = 56 * 26
# Sections of the array ``work``, which lets a search pause and go on.
NODES, LENGTH, DEPTH, _SALT, PATIENCE = range(5)
_PROMISES = 5
LINE = _PROMISES + MOST_STEPS
FRAMES = LINE + LONGEST  # by depth: the cards, the stage, and the top of the stack
_STACK = FRAMES + 3 * LONGEST
#: Steps wait on the stack only at a removal, a storing or a turn of the last pass.
WORK_SIZE = _STACK + (56 + 25) * MOST_STEPS
#: The words of the table that a position takes: its key, and its stage.
WORDS = 2


def key_of(cards: int, stage: int) -> int:
    """A position in one word, but for its redeals."""
    return cards * (CURSOR + 1) | stage & CURSOR


def find(table: Ints, key: int, stage: int) -> int:
    """Where a position is in the table, or would go. Each order of the talon has its own entry."""
    order = stage >> STAGE_BITS
    slot = 2 * bitboard.slot_of(key ^ order, len(table) >> 1)
    while table[slot] and (table[slot] != key or table[slot + 1] >> STAGE_BITS != order):
        slot = (slot + 2) & (len(table) - 1)
    return slot


def rehash(old: Ints, new: Ints) -> None:
    """Move the visits into a larger table."""
    for at in range(0, len(old), 2):
        if old[at]:
            slot = find(new, old[at], old[at + 1])
            new[slot], new[slot + 1] = old[at], old[at + 1]


def _harmless(p: Ints, cards: int, free: int, safe: int) -> int:
    """A removal of ``safe`` cards that cannot hurt: a king, or a pair of a couple all exposed."""
    kings = free & safe & p[KINGS]
    if kings:
        return kings & -kings
    held = held_rank(cards)
    for rank in range(1, 7):
        low, high = p[OF_RANK + rank] & cards, p[OF_RANK + 13 - rank] & cards
        if low | high and not (low | high) & ~(free & safe):
            low |= HELD if held == rank else 0
            high |= HELD if held == 13 - rank else 0
            if count_bits(low) == count_bits(high):
                return low & -low | high & -high
    return 0


def _promise(p: Ints, step: int, stage: int, salt: int) -> int:
    """How early to try a step. The ``salt`` stirs those that are much alike."""
    if step & TURN:
        return int((step == TURN) == bitboard.is_last_pass(p, stage))
    promise = 2 + 2 * count_bits(step & (PYRAMID | HELD)) + (0 if stored_by(step) else 8)
    return promise + bitboard.slot_of(step ^ salt, 8) if salt else promise


def expand(
    p: Ints, work: Ints, top: int, cards: int, stage: int, last: int, kept: int, final: int
) -> int:
    """Push the steps to try after the ``last``, the most promising on top.

    The ``kept`` cards are never harmless to remove. For ``final``, see ``steps``.
    """
    free = piles.open_cards(p, cards, stage)
    work[top] = _harmless(p, cards, free, (PYRAMID if regroups(p, stage) else PLACED) & ~kept)
    if work[top]:
        return top + 1
    n = 0
    for i in range(top, piles.steps(p, cards, stage, free, final, work, top)):
        step = work[i]
        if not piles.could_have_come_first(step, last):
            promise, at = _promise(p, step, stage, work[_SALT]), n
            while at and work[_PROMISES + at - 1] > promise:
                work[top + at], work[_PROMISES + at] = work[top + at - 1], work[_PROMISES + at - 1]
                at -= 1
            work[top + at], work[_PROMISES + at] = step, promise
            n += 1
    return top + n


def next_use(p: Ints, cards: int, stage: int) -> int:
    """Turn on until a lone waste or the stock shows a card to play. -1 if neither ever does."""
    rest = bitboard.exposed(cards)
    if p[PILE_COUNT] > 1 or (p[STORE] and (p[bitboard.FACE_UP] or not held_rank(cards))):
        return stage
    wanted = p[KINGS] | p[OF_RANK + 13 - held_rank(cards)]
    while rest:
        wanted |= p[bitboard.PARTNERS + lowest(rest)]
        rest &= rest - 1
    for _ in range(bitboard.cycle(cards) + 1):
        waste = bitboard.waste_of(cards, stage & CURSOR)
        top = 1 << highest(waste) if waste else 0
        if p[bitboard.FACE_UP]:  # the waste's top could have gone from the stock
            shown = cards & 1 << 28 + (stage & CURSOR)
            if shown & (wanted | (p[bitboard.PARTNERS + highest(waste)] if waste else 0)):
                return stage
        elif top & wanted:
            return stage
        if not piles.can_turn(p, cards, stage):
            break
        stage = piles.stage_after(p, cards, stage, TURN)
    return -1


def begin(p: Ints, work: Ints, rows: Ints, row: int) -> None:
    """Set up the search of a row. Its line opens with a step that does nothing."""
    cards, cursor = prepare(p, rows, row) | rows[row + IN_STORE] * HELD, rows[row + AT_CURSOR]
    work[NODES], work[DEPTH], work[_SALT], work[PATIENCE] = 0, 1, 0, 200
    work[FRAMES + 3], work[FRAMES + 4] = cards, piles.first_stage(p, cards, cursor)
    work[_STACK], work[FRAMES + 2], work[FRAMES + 5] = 0, _STACK, _STACK + 1


def start_over(work: Ints, table: Ints, depth: int, nodes: int) -> None:
    """Leave the line for another, in case an early step was wrong. What is refuted stays so."""
    for frame in range(FRAMES + 6, FRAMES + 3 * depth + 3, 3):
        stage = work[frame + 1]
        table[find(table, key_of(work[frame], stage), stage) + 1] |= bitboard.NEVER
    work[_STACK], work[FRAMES + 5] = 0, _STACK + 1
    work[_SALT], work[PATIENCE] = nodes * 0x9E3779B1, nodes + 150 + nodes // 16


@called_once
def search(p: Ints, work: Ints, table: Ints, memo: Ints, limit: int) -> int:
    """Go on until there is a verdict, or ``limit`` nodes in all have been expanded."""
    depth, nodes = work[DEPTH], work[NODES]
    result = bitboard.LOST
    while depth:
        frame = FRAMES + 3 * depth
        top = work[frame + 2]
        if top == work[frame - 1]:
            depth -= 1
            continue
        if nodes >= limit:
            result = bitboard.PAUSED
            break
        if nodes >= work[PATIENCE]:
            start_over(work, table, depth, nodes)
            depth = 1
            continue
        top = work[frame + 2] = top - 1
        step = work[LINE + depth - 1] = work[top]
        cards = piles.played(p, work[frame], step)
        if piles.is_cleared(p, cards):
            work[LENGTH] = depth
            result = WON
            break
        stage = piles.stage_after(p, cards, work[frame + 1], step)
        if step & TURN:
            stage = next_use(p, cards, stage)
            if stage < 0:
                continue
        slot = find(table, key_of(cards, stage), stage)
        if table[slot] and table[slot + 1] <= stage:
            continue
        if step != TURN and is_lost(p, cards, stage, memo):
            continue
        table[slot], table[slot + 1] = key_of(cards, stage), stage
        nodes += 1
        depth += 1
        work[frame + 3], work[frame + 4] = cards, stage
        work[frame + 5] = expand(p, work, top, cards, stage, step, 0, piles.APEX)
    work[DEPTH], work[NODES] = depth, nodes
    return result


def decide(p: Ints, rows: Ints, work: Ints, table: Ints, memo: Ints, limit: int, how: int) -> int:
    """Search each row that is ``PAUSED``, and write its result there. Returns the work done."""
    spent = 0
    for row in range(0, len(rows), bitboard.ROW_SIZE):
        if rows[row + bitboard.ENDED] != bitboard.PAUSED:
            continue
        if how != bitboard.RESUMED:
            if how == bitboard.AFRESH:
                forget(memo)
            for slot in range(len(table) if work[NODES] else 0):
                table[slot] = 0
            begin(p, work, rows, row)
        rows[row + bitboard.ENDED] = search(p, work, table, memo, limit)
        spent += bitboard.START_COST + work[NODES]
    return spent
