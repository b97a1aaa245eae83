"""Can it be won? A depth-first search over removals.

Kings go as soon as they can, and draws are folded into the removal that they lead to. The same
cards at an earlier stage dominate later ones, since the player could draw to catch up.

Invariant: ``table`` has the earliest stage at which each set of cards was expanded, and every
removal from then on is on the stack or has been tried. So an earlier visit need only add the
removals up to that stage, and an empty stack proves a loss. The caller keeps the table half empty.
"""

from __future__ import annotations

from . import bitboard
from .bitboard import AT_CURSOR, CURSOR, ENDED, KINGS, LOST, NEVER, PAUSED, cards_of, pack, stage_of
from .easier_game import forget, is_hopeless
from .engine import Ints, called_once
from .pile_verdict import LENGTH, NODES

# Sections of the array ``work``, which lets a search pause and go on. It starts as over piles.
_TOP, LINE = LENGTH + 1, LENGTH + 2
_PATH = LINE + 56  # by depth, the cards left there
_FOUND = _PATH + 56
_STACK = _FOUND + 512  # two words an entry: a removal packed with its stage, and its depth
WORK_SIZE = _STACK + 2 * 4096
#: The words of the table that a position takes.
WORDS = 1


def _visit(table: Ints, left: int, stage: int) -> int:
    """Record a visit. Returns the earliest stage that these cards were visited before."""
    slot = bitboard.slot_of(left, len(table))
    while table[slot]:
        if cards_of(table[slot]) == left:
            before = stage_of(table[slot])
            if stage < before:
                table[slot] = pack(left, stage)
            return before
        slot = (slot + 1) & (len(table) - 1)
    table[slot] = pack(left, stage)
    return NEVER


def rehash(old: Ints, new: Ints) -> None:
    """Move the visits into a larger table."""
    for entry in old:
        if entry:
            _visit(new, cards_of(entry), stage_of(entry))


def _expand(p: Ints, work: Ints, top: int, left: int, stage: int, until: int, depth: int) -> int:
    """Push each removal that draws can reach before ``until``, the nearest on top."""
    open_cards = bitboard.exposed(left)
    n = bitboard.pyramid_pairs(p, left, open_cards, work, _FOUND)
    staged = _FOUND
    for turns in range(bitboard.cycle(left)):
        n = bitboard.talon_moves(p, left, open_cards, stage & CURSOR, turns > 0, work, n)
        while staged < n:
            work[staged] = pack(work[staged], stage)
            staged += 1
        stage = bitboard.turned(p, left, stage)
        if stage < 0 or stage > until:
            break
    while n > _FOUND:
        n -= 1
        work[top] = work[n]
        work[top + 1] = depth
        top += 2
    return top


@called_once
def search(p: Ints, work: Ints, table: Ints, memo: Ints, limit: int) -> int:
    """Go on until there is a verdict, or ``limit`` nodes in all have been expanded."""
    top, nodes = work[_TOP], work[NODES]
    result = LOST
    while top > _STACK:
        if nodes >= limit:
            result = PAUSED
            break
        top -= 2
        move, stage, depth = cards_of(work[top]), stage_of(work[top]), work[top + 1]
        work[LINE + depth] = move
        left = bitboard.without(work[_PATH + depth] ^ move, p[KINGS])
        if bitboard.is_won(p, left):
            work[LENGTH] = depth + 1
            result = bitboard.WON
            break
        stage = bitboard.after_removal(left, stage)
        if bitboard.is_last_pass(p, stage):
            reachable = bitboard.unburied(p, left, stage & CURSOR)
            if reachable != left and p[bitboard.WHOLE_DECK]:
                continue
            left = reachable
        if is_hopeless(p, left, memo):
            continue
        since = 0 if p[bitboard.REDEALS] == bitboard.ENDLESS else stage
        until = _visit(table, left, since)
        if since < until:
            nodes += 1
            work[_PATH + depth + 1] = left
            top = _expand(p, work, top, left, stage, until, depth + 1)
    work[_TOP], work[NODES] = top, nodes
    return result


def decide(p: Ints, rows: Ints, work: Ints, table: Ints, memo: Ints, limit: int, how: int) -> int:
    """Search each row that is ``PAUSED``, and write its result there. Returns the work done."""
    spent = 0
    for row in range(0, len(rows), bitboard.ROW_SIZE):
        if rows[row + ENDED] != PAUSED:
            continue
        if how != bitboard.RESUMED:
            left = bitboard.prepare(p, rows, row)
            if how == bitboard.AFRESH:
                forget(memo)
            for slot in range(len(table) if work[NODES] else 0):
                table[slot] = 0
            work[NODES] = 0
            work[_PATH] = left & ~(p[KINGS] & bitboard.TALON)
            work[_STACK], work[_STACK + 1], work[_TOP] = rows[row + AT_CURSOR], 0, _STACK + 2
        rows[row + ENDED] = search(p, work, table, memo, limit)
        spent += bitboard.START_COST + work[NODES]
    return spent
