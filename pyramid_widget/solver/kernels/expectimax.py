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

from functools import cache
from itertools import accumulate, chain

from ...game import KING
from . import bitboard
from .bitboard import FACE_UP, KINGS, OF_RANK, PARTNERS, PYRAMID, RANK, TALON, WHOLE_DECK, without
from .easier_game import is_hopeless
from .engine import Ints, called_once, count_bits, highest, lowest

# A table of what each shape of one pyramid allows. A shape is a bit for each place still filled.
#
# Kings are left out: one can always go as soon as it shows. Pairs within the pyramid wait until
# they uncover a card that is about to be used: waiting costs nothing, and the player learns more.
#
# The table starts with a hash of the rows. A row is its shape, then where each of 13 lists starts
# and the last one ends. List 0 holds the shapes that pairs within the pyramid can reach, in
# increasing order. List ``rank`` holds the shapes after a talon card of that rank has paired.

#: No pyramid has more shapes, so no list is longer.
MOST_SHAPES = 1430
_SHAPE_SLOTS = 1 << 12
LISTS = 1


def row_of(shapes: Ints, left: int) -> int:
    """Where the row for this position's pyramid starts."""
    slot = bitboard.slot_of(left & PYRAMID, _SHAPE_SLOTS)
    while shapes[shapes[slot]] != left & PYRAMID:
        slot = (slot + 1) & (_SHAPE_SLOTS - 1)
    return shapes[slot]


def is_as_good_as_won(p: Ints, shapes: Ints, row: int, left: int) -> bool:
    """Whether pairs within the pyramid are all that a win still needs."""
    return shapes[shapes[row + LISTS]] == 0 and not (p[WHOLE_DECK] and left > PYRAMID)


def shape_table(p: Ints, pyramid: int) -> list[int]:
    """The table for a pyramid, and every shape that it can become."""

    @cache
    def closure(shape: int) -> frozenset[int]:
        pairs = [0] * 32
        count = bitboard.pyramid_pairs(p, shape, bitboard.exposed(shape), pairs, 0)
        after = (without(shape ^ pair, p[KINGS]) for pair in pairs[:count])
        return frozenset([shape]).union(*map(closure, after))

    @cache
    def steps(shape: int) -> list[tuple[int, int]]:
        """For each exposed card, its partner's rank and the shape without it."""
        found, rest = [], bitboard.exposed(shape)
        while rest:
            place = lowest(rest)
            found.append((KING - p[RANK + place], without(shape ^ 1 << place, p[KINGS])))
            rest &= rest - 1
        return found

    def lists(shape: int) -> list[list[int]]:
        by_rank: list[set[int]] = [set() for _ in range(KING)]
        for rank, after in chain.from_iterable(map(steps, closure(shape))):
            by_rank[rank].add(after)
        # A shape that another leads to has made a pair that could have waited.
        needed = [each.difference(*(closure(s) - {s} for s in each)) for each in by_rank[1:]]
        return [sorted(each) for each in (closure(shape), *needed)]

    table = [0] * _SHAPE_SLOTS
    waiting = [without(pyramid, p[KINGS])]
    known = set(waiting)
    for shape in waiting:
        slot = bitboard.slot_of(shape, _SHAPE_SLOTS)
        while table[slot]:
            slot = (slot + 1) & (_SHAPE_SLOTS - 1)
        table[slot] = len(table)
        row = lists(shape)
        starts = accumulate(map(len, row), initial=len(table) + LISTS + KING + 1)
        table += [shape, *starts, *chain.from_iterable(row)]
        new = {after for _, after in steps(shape)} - known
        known |= new
        waiting += new
    return table


# One search that settles every order of the unseen cards at once, where redeals remain.
#
# The unseen cards are ``loose``: they end each pass, in an order that the search does not read.
#
# - In the *strict* game, a pass may pair them only with cards that were exposed before the first
#   one showed. Any order allows that, so a win there is a certain win for a fair player.
# - In the *generous* game they are all at hand together, and never cover the waste. No order allows
#   more, so a loss there is a certain loss.
#
# With no loose cards both are the real game. The search is ``verdict``'s over the table of shapes,
# with a cache that needs no clearing, since ``evaluate`` calls it a million times.
#
# Invariant: as in ``verdict``, but a visit counts only in the search that made it, and a collision
# forgets one, which costs time and never a verdict. A full stack or the limit gives ``PAUSED``.

# Sections of the array ``plans``. A position is ``pack(left, stage)``.
SPENT, _SEARCHES = 0, 1
_VISITS = 2  # two words an entry: a position, and the search that visited it
_SLOTS = 1 << 14
_STACK = _VISITS + 2 * _SLOTS
_FULL = _STACK + (1 << 14)
PLANS_SIZE = _FULL + 1


def _push(plans: Ints, top: int, left: int, stage: int) -> int:
    """A full stack stays full, which makes the search give up."""
    plans[top] = bitboard.pack(left, stage)
    return min(top + 1, _FULL)


def _push_takes(
    p: Ints, shapes: Ints, plans: Ints, top: int, row: int, left: int, card: int, stage: int
) -> int:
    """Push each way to pair a talon card with the pyramid."""
    start = row + LISTS + p[RANK + card]
    for at in range(shapes[start], shapes[start + 1]):
        top = _push(plans, top, left & TALON ^ 1 << card | shapes[at], stage)
    return top


def _push_strict(
    p: Ints, shapes: Ints, plans: Ints, top: int, row: int, left: int, loose: int, stage: int
) -> int:
    """Push each set of cards, exposed together, that the loose ones can take as the pass ends."""
    next_pass = bitboard.turned(p, left & ~loose, stage)
    partnered, rest = 0, loose
    while rest:
        partnered |= p[PARTNERS + lowest(rest)]
        rest &= rest - 1
    for at in range(shapes[row + LISTS], shapes[row + LISTS + 1]):
        taken = wanted = partnered & bitboard.exposed(shapes[at])
        while taken:
            talon, rest = left & TALON, taken
            while rest:
                partners = p[PARTNERS + lowest(rest)] & loose & talon
                if not partners:
                    break
                talon ^= partners & -partners
                rest &= rest - 1
            if not rest:
                shape = without(shapes[at] ^ taken, p[KINGS])
                if next_pass >= 0:
                    top = _push(plans, top, shape | talon, next_pass)
                elif not (p[WHOLE_DECK] and talon):
                    top = _push(plans, top, shape, stage)
            taken = (taken - 1) & wanted
    return top


def _push_generous(
    p: Ints, shapes: Ints, plans: Ints, top: int, row: int, left: int, loose: int, stage: int
) -> int:
    """Push each removal of a loose card."""
    waste = left & TALON ^ loose
    beside = loose * p[WHOLE_DECK] | (1 << highest(waste) if waste else 0)
    while loose:
        card = lowest(loose)
        loose &= ~p[OF_RANK + p[RANK + card]]
        top = _push_takes(p, shapes, plans, top, row, left, card, stage)
        partners = p[PARTNERS + card] & beside * p[FACE_UP]
        while partners:
            top = _push(plans, top, left ^ 1 << card ^ partners & -partners, stage)
            partners &= partners - 1
    return top


def _expand(
    p: Ints,
    shapes: Ints,
    plans: Ints,
    top: int,
    row: int,
    left: int,
    loose: int,
    strict: bool,
    stage: int,
    until: int,
) -> int:
    """Push each removal that draws can reach before ``until``, the nearest on top."""
    bottom, known = top, left ^ loose
    for turns in range(bitboard.cycle(known)):
        cursor = stage & bitboard.CURSOR
        waste = bitboard.waste_of(known, cursor)
        if waste and not (turns and p[FACE_UP]):  # else it could have gone from the stock
            top = _push_takes(p, shapes, plans, top, row, left, highest(waste), stage)
        if cursor != bitboard.EMPTY and p[FACE_UP]:
            top = _push_takes(p, shapes, plans, top, row, left, 28 + cursor, stage)
            if waste and p[PARTNERS + 28 + cursor] >> highest(waste) & 1:
                top = _push(plans, top, left ^ 1 << 28 + cursor ^ 1 << highest(waste), stage)
        if cursor == bitboard.EMPTY and loose:
            if strict:
                top = _push_strict(p, shapes, plans, top, row, left, loose, stage)
            else:
                top = _push_generous(p, shapes, plans, top, row, left, loose, stage)
        stage = bitboard.turned(p, known, stage)
        if stage < 0 or stage > until:
            break
    for i in range((top - bottom) // 2):
        plans[bottom + i], plans[top - 1 - i] = plans[top - 1 - i], plans[bottom + i]
    return top


def settle(
    p: Ints,
    shapes: Ints,
    plans: Ints,
    memo: Ints,
    left: int,
    cursor: int,
    seen: int,
    strict: bool,
    limit: int,
) -> int:
    """The verdict with the talon loose from index ``seen``, or ``PAUSED`` past the limit."""
    ordered = (1 << 28 + seen) - 1
    plans[_SEARCHES] += 1
    limit += plans[SPENT]
    top = _push(plans, _STACK, left, cursor)
    while top > _STACK:
        if top == _FULL:
            return bitboard.PAUSED
        top -= 1
        left, stage = bitboard.cards_of(plans[top]), bitboard.stage_of(plans[top])
        stage = bitboard.after_removal(left & ordered, stage)
        if bitboard.is_last_pass(p, stage):
            reachable = bitboard.unburied(p, left, min(stage & bitboard.CURSOR, seen))
            if reachable != left and p[WHOLE_DECK]:
                continue
            left = reachable
        since = 0 if p[bitboard.REDEALS] == bitboard.ENDLESS else stage
        slot, until = _VISITS + 2 * bitboard.slot_of(left, _SLOTS), bitboard.NEVER
        if plans[slot + 1] == plans[_SEARCHES] and bitboard.cards_of(plans[slot]) == left:
            until = bitboard.stage_of(plans[slot])
        if since >= until or is_hopeless(p, left, memo):
            continue
        row = row_of(shapes, left)
        if is_as_good_as_won(p, shapes, row, left):
            return bitboard.WON
        if plans[SPENT] >= limit:
            return bitboard.PAUSED
        plans[SPENT] += 1
        plans[slot], plans[slot + 1] = bitboard.pack(left, since), plans[_SEARCHES]
        top = _expand(p, shapes, plans, top, row, left, left & ~ordered, strict, stage, until)
    return bitboard.LOST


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


def _unseen(left: int, seen: int) -> int:
    return left >> 28 + seen << 28 + seen


def _idle(p: Ints, left: int) -> int:
    """The cards with no partner left. They can only be in the way, so their ranks don't matter."""
    partners = left if p[FACE_UP] else left & PYRAMID
    idle = 0
    for rank in range(1, 13):
        idle |= 0 if p[OF_RANK + 13 - rank] & partners else p[OF_RANK + rank]
    return idle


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


def _list_moves(p: Ints, shapes: Ints, work: Ints, frame: int, row: int) -> None:
    """Stack the moves other than turning up a card, to be tried from the top."""
    left, cursor, top = work[frame + _LEFT], work[frame + _CURSOR], work[frame + _TOP]
    waste = bitboard.waste_of(left, cursor)
    if p[FACE_UP]:
        if cursor == work[frame + _SEEN]:
            return  # the next card shows at once
        # The stock's top need never pair with the pyramid: a draw first shows one more card.
        work[frame + _RANKS] = work[frame + _TURN_HIGH] = 0
        work[top] = bitboard.pack(left, cursor + 1)
        top += 1
    # With endless passes there is no reason to remove anything before seeing everything.
    if waste and p[bitboard.REDEALS] != bitboard.ENDLESS:
        card = highest(waste)
        if p[FACE_UP] and p[PARTNERS + card] >> 28 + cursor & 1:
            work[top] = bitboard.pack(left ^ 1 << card ^ 1 << 28 + cursor, cursor + 1)
            top += 1
        start = row + LISTS + p[RANK + card]
        for at in range(shapes[start + 1] - 1, shapes[start] - 1, -1):
            work[top] = bitboard.pack(left & TALON ^ 1 << card | shapes[at], cursor)
            top += 1
    work[frame + _TOP] = top


@called_once
def _for_all_orders(
    p: Ints, shapes: Ints, work: Ints, plans: Ints, memo: Ints, frame: int, ranks: int
) -> bool:
    """Try to value the frame without going through the orders. Returns whether it is done."""
    left, cursor, seen = work[frame + _LEFT], work[frame + _CURSOR], work[frame + _SEEN]
    count, total = count_bits(_unseen(left, seen)), work[frame + _TOTAL]
    one_order = not ranks & ranks - 1
    if not one_order and (count < 4 or cursor < seen or not p[bitboard.REDEALS]):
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
        if one_order or verdict == (bitboard.LOST if generous else bitboard.WON):
            work[frame + LOW] = total if verdict == bitboard.WON else 0
            work[frame + HIGH] = 0 if verdict == bitboard.LOST else total
            return True
    return False


@called_once
def _open(
    p: Ints, shapes: Ints, work: Ints, plans: Ints, memo: Ints, cache: Ints, frame: int
) -> None:
    """Give a new frame its value, or else its moves."""
    left, cursor, seen = work[frame + _LEFT], work[frame + _CURSOR], work[frame + _SEEN]
    total = work[frame + _TOTAL] = work[ORDERS + count_bits(_unseen(left, seen))]
    work[frame + LOW] = work[frame + HIGH] = work[frame + _RANKS] = work[frame + _COPIES] = 0
    work[frame + _TURN_LOW] = work[frame + _TURN_HIGH] = 0
    work[frame + _TOP], work[frame + _ENTRY] = frame + _MOVES, -1
    if not p[bitboard.REDEALS]:
        reachable = bitboard.unburied(p, left, cursor)
        if reachable != left and p[WHOLE_DECK]:
            return
        left = work[frame + _LEFT] = reachable
    if is_hopeless(p, left, memo):
        return
    row = row_of(shapes, left)
    all_at_hand = p[bitboard.REDEALS] == bitboard.ENDLESS and not (p[WHOLE_DECK] and p[FACE_UP])
    if all_at_hand or is_as_good_as_won(p, shapes, row, left):
        work[frame + LOW] = work[frame + HIGH] = total
        return
    ranks = _describe(p, work, frame, left, cursor, seen)
    slots, slot = len(cache) // ENTRY_SIZE, 0
    for word in range(3):
        slot = bitboard.slot_of(work[frame + _KEY + word] ^ slot << 32, 1 << 29)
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
            left, cursor = bitboard.cards_of(work[top]), bitboard.stage_of(work[top])
        else:
            work[frame + _COPIES] = _turn_up(p, left, seen, lowest(work[frame + _RANKS]))
            work[frame + _RANKS] &= work[frame + _RANKS] - 1
            cursor, seen = cursor + 1 - p[FACE_UP], seen + 1
        work[top + _LEFT], work[top + _CURSOR], work[top + _SEEN] = left, cursor, seen
        work[top + _PARENT], frame = frame, top
    work[_FRAME] = frame
    return False
