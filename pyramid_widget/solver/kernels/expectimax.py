"""The best fair play: choose the best move, average over the next unseen card.

A position is ``left`` and the cursor, as in ``bitboard`` but with no kings in the talon, and
``seen``: the talon index from which the cards are unseen. Those lie in no meaningful order, and
to turn one up is to swap it to the front. A value counts the orders of the unseen cards that win,
as a low and a high count that are equal unless the node limit was reached.

Invariant: the frames from ``ROOT`` down are one line of play. In each, the true value of the moves
tried so far lies between ``LOW`` and ``HIGH``, and that of turning up a card between ``_TURN_LOW``
and ``_TURN_HIGH``, which close in as each rank is tried. Only exact values enter the cache.
"""

from __future__ import annotations

from .any_order import SPENT, settle
from .bitboard import (
    ENDLESS,
    FACE_UP,
    LOST,
    OF_RANK,
    PARTNERS,
    PYRAMID,
    RANK,
    REDEALS,
    TALON,
    WHOLE_DECK,
    WON,
    cards_of,
    pack,
    slot_of,
    time_of,
    unburied,
    waste_of,
)
from .easier_game import is_hopeless
from .engine import Ints, count_bits, highest, kernel, lowest
from .shapes import LISTS, MOST_SHAPES, is_as_good_as_won, row_of

# Sections of the array ``work``, which lets a search pause and go on.
NODES, LIMIT, _FRAME = 0, 1, 2
ORDERS = 3  # by n, n!
ROOT = ORDERS + 25
# A frame has these fields, and then a stack of the moves still to try, as ``pack(left, cursor)``.
LOW, HIGH, _TOTAL = 0, 1, 2  # the best move's value so far, and that of a certain win
_LEFT, _CURSOR, _SEEN = 3, 4, 5
_RANKS = 6  # a bit for each rank still to turn up; rank 0 is all the cards with no partner
_COPIES = 7  # how many cards are like the one being turned up, or 0 while moves are tried
_TURN_LOW, _TURN_HIGH = 8, 9  # the value of turning up a card
_PARENT, _TOP, _ENTRY = 10, 11, 12
_KEY = 13  # three words, which an entry of the cache follows with the value
_MOVES = 16
#: Each talon card is turned up, drawn and removed at most once.
WORK_SIZE = ROOT + (3 * 24 + 2) * (_MOVES + 2 + MOST_SHAPES)
ENTRY_SIZE = 4


@kernel
def _unseen(left: int, seen: int) -> int:
    return left >> 28 + seen << 28 + seen


@kernel
def _idle(p: Ints, left: int) -> int:
    """The cards with no partner left. They can only be in the way, so their ranks don't matter."""
    partners = left if p[FACE_UP] else left & PYRAMID
    idle = 0
    for rank in range(1, 13):
        idle |= 0 if p[OF_RANK + 13 - rank] & partners else p[OF_RANK + rank]
    return idle


@kernel
def _turn_up(p: Ints, left: int, seen: int, rank: int) -> int:
    """Swap an unseen card of this rank to the front. Returns how many there were to choose."""
    cards = _unseen(left, seen) & (p[OF_RANK + rank] if rank else _idle(p, left))
    card, front = lowest(cards), 28 + seen
    one, other, both = p[RANK + card], p[RANK + front], 1 << card | 1 << front
    p[RANK + card], p[RANK + front] = other, one
    p[OF_RANK + one] ^= both
    p[OF_RANK + other] ^= both
    stale = both | p[OF_RANK + 13 - one] | p[OF_RANK + 13 - other]
    while stale:
        p[PARTNERS + lowest(stale)] = p[OF_RANK + 13 - p[RANK + lowest(stale)]]
        stale &= stale - 1
    return count_bits(cards)


@kernel
def _describe(p: Ints, work: Ints, frame: int, left: int, cursor: int, seen: int) -> int:
    """Write the position's key, which has ranks alone. Returns the ranks that can turn up."""
    idle, unseen = _idle(p, left), _unseen(left, seen)
    ranks, counts = int(unseen & idle != 0), count_bits(unseen)
    for rank in range(1, 13):
        copies = count_bits(unseen & ~idle & p[OF_RANK + rank])
        ranks |= int(copies > 0) << rank
        counts = counts << 3 | copies
    rest, older, newer, last = left & TALON ^ unseen, 0, 0, 0
    while rest:
        rank = 13 if idle & rest & -rest else p[RANK + lowest(rest)]
        # A run of idle cards is as much in the way as one.
        if rank != 13 or last != 13 or lowest(rest) == 28 + cursor:
            older = older << 4 | newer >> 56
            newer = (newer & (1 << 56) - 1) << 4 | rank
        last = rank
        rest &= rest - 1
    work[frame + _KEY] = counts << 2 | int(cursor < seen) << 1 | left & 1
    work[frame + _KEY + 1] = newer
    work[frame + _KEY + 2] = older << 27 | (left & PYRAMID) >> 1  # the apex is in the first word
    return ranks


@kernel
def _list_moves(p: Ints, shapes: Ints, work: Ints, frame: int, row: int) -> None:
    """Stack the moves other than turning up a card, to be tried from the top."""
    left, cursor, top = work[frame + _LEFT], work[frame + _CURSOR], work[frame + _TOP]
    waste = waste_of(left, cursor)
    if p[FACE_UP]:
        if cursor == work[frame + _SEEN]:
            return  # the next card shows at once
        # The stock's top need never pair with the pyramid: a draw first shows one more card.
        work[frame + _RANKS] = work[frame + _TURN_HIGH] = 0
        work[top] = pack(left, cursor + 1)
        top += 1
    # With endless passes there is no reason to remove anything before seeing everything.
    if waste and p[REDEALS] != ENDLESS:
        card = highest(waste)
        if p[FACE_UP] and p[PARTNERS + card] >> 28 + cursor & 1:
            work[top] = pack(left ^ 1 << card ^ 1 << 28 + cursor, cursor + 1)
            top += 1
        start = row + LISTS + p[RANK + card]
        for at in range(shapes[start + 1] - 1, shapes[start] - 1, -1):
            work[top] = pack(left & TALON ^ 1 << card | shapes[at], cursor)
            top += 1
    work[frame + _TOP] = top


@kernel
def _for_all_orders(
    p: Ints, shapes: Ints, work: Ints, plans: Ints, memo: Ints, frame: int, ranks: int
) -> bool:
    """Try to value the frame without going through the orders. Returns whether it is done."""
    left, cursor, seen = work[frame + _LEFT], work[frame + _CURSOR], work[frame + _SEEN]
    count, total = count_bits(_unseen(left, seen)), work[frame + _TOTAL]
    one_order = not ranks & ranks - 1
    if not one_order and (count < 4 or cursor < seen or not p[REDEALS]):
        return False
    limit = work[LIMIT] - work[NODES]
    if one_order:
        seen += count
    else:  # what a try may cost grows with what it could save
        limit = min(limit, 10 * count**3)
    for generous in range(2):
        before = plans[SPENT]
        verdict = settle(p, shapes, plans, memo, left, cursor, seen, not generous, limit)
        work[NODES] += plans[SPENT] - before
        if one_order or verdict == (LOST if generous else WON):
            work[frame + LOW] = total if verdict == WON else 0
            work[frame + HIGH] = 0 if verdict == LOST else total
            return True
    return False


@kernel
def _open(
    p: Ints, shapes: Ints, work: Ints, plans: Ints, memo: Ints, cache: Ints, frame: int
) -> None:
    """Give a new frame its value, or else its moves."""
    left, cursor, seen = work[frame + _LEFT], work[frame + _CURSOR], work[frame + _SEEN]
    total = work[frame + _TOTAL] = work[ORDERS + count_bits(_unseen(left, seen))]
    work[frame + LOW] = work[frame + HIGH] = work[frame + _RANKS] = work[frame + _COPIES] = 0
    work[frame + _TURN_LOW] = work[frame + _TURN_HIGH] = 0
    work[frame + _TOP], work[frame + _ENTRY] = frame + _MOVES, -1
    if not p[REDEALS]:
        reachable = unburied(p, left, cursor)
        if reachable != left and p[WHOLE_DECK]:
            return
        left = work[frame + _LEFT] = reachable
    if is_hopeless(p, left, memo):
        return
    row = row_of(shapes, left)
    all_at_hand = p[REDEALS] == ENDLESS and not (p[WHOLE_DECK] and p[FACE_UP])
    if all_at_hand or is_as_good_as_won(p, shapes, row, left):
        work[frame + LOW] = work[frame + HIGH] = total
        return
    ranks = _describe(p, work, frame, left, cursor, seen)
    slots, slot = len(cache) // ENTRY_SIZE, 0
    for word in range(3):
        slot = slot_of(work[frame + _KEY + word] ^ slot << 32, 1 << 29)
    entry, same = (slot & slots - 1) * ENTRY_SIZE, True
    for word in range(3):
        same &= cache[entry + word] == work[frame + _KEY + word]
    if same:
        work[frame + LOW] = work[frame + HIGH] = cache[entry + 3]
    elif work[NODES] >= work[LIMIT]:
        work[frame + HIGH] = total
    else:
        work[NODES] += 1
        work[frame + _ENTRY] = entry
        if not _for_all_orders(p, shapes, work, plans, memo, frame, ranks):
            work[frame + _RANKS], work[frame + _TURN_HIGH] = ranks, total
            _list_moves(p, shapes, work, frame, row)


@kernel
def _close(work: Ints, cache: Ints, frame: int) -> int:
    """Hand a finished frame's value to its parent, which is returned."""
    low = work[frame + LOW] = max(work[frame + LOW], work[frame + _TURN_LOW])
    high = work[frame + HIGH] = max(work[frame + HIGH], work[frame + _TURN_HIGH])
    entry, parent = work[frame + _ENTRY], work[frame + _PARENT]
    if entry >= 0 and low == high:
        for word in range(3):
            cache[entry + word] = work[frame + _KEY + word]
        cache[entry + 3] = low
    if parent and work[parent + _COPIES]:
        work[parent + _TURN_LOW] += work[parent + _COPIES] * low
        work[parent + _TURN_HIGH] -= work[parent + _COPIES] * (work[frame + _TOTAL] - high)
    elif parent:
        work[parent + LOW] = max(work[parent + LOW], low)
        work[parent + HIGH] = max(work[parent + HIGH], high)
    return parent


def start(work: Ints, left: int, cursor: int, seen: int) -> None:
    """Set the position that ``evaluate`` values."""
    work[ROOT + _LEFT], work[ROOT + _CURSOR], work[ROOT + _SEEN] = left, cursor, seen
    work[_FRAME] = ROOT


def evaluate(
    p: Ints, shapes: Ints, work: Ints, plans: Ints, memo: Ints, cache: Ints, nodes: int
) -> bool:
    """Go on for about this many nodes. Returns whether the frame at ``ROOT`` has its value."""
    frame, pause = work[_FRAME], work[NODES] + nodes
    while work[NODES] < pause:
        _open(p, shapes, work, plans, memo, cache, frame)
        while True:
            low, top = work[frame + LOW], work[frame + _TOP]
            moves_left = top > frame + _MOVES and low < work[frame + _TOTAL]
            if moves_left or (work[frame + _RANKS] and work[frame + _TURN_HIGH] > low):
                break
            frame = _close(work, cache, frame)
            if not frame:
                return True
        left, cursor, seen = work[frame + _LEFT], work[frame + _CURSOR], work[frame + _SEEN]
        if moves_left:
            top = work[frame + _TOP] = top - 1
            left, cursor = cards_of(work[top]), time_of(work[top])
        else:
            work[frame + _COPIES] = _turn_up(p, left, seen, lowest(work[frame + _RANKS]))
            work[frame + _RANKS] &= work[frame + _RANKS] - 1
            cursor, seen = cursor + 1 - p[FACE_UP], seen + 1
        work[top + _LEFT], work[top + _CURSOR], work[top + _SEEN] = left, cursor, seen
        work[top + _PARENT], frame = frame, top
    work[_FRAME] = frame
    return False
