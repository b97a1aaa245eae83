"""A position in 63 bits, and the moves from it.

``left`` has a bit for each card still in play: 28 for the pyramid's places, then 24 for the
talon (the waste from its bottom, then the stock from its top). ``stage`` says how far the passes
have gone: it is 32 times the redeals used, plus the cursor. That is the talon index of the stock's
top card, or 24 if the stock is empty.

A removal is the bits of its cards. ``pack`` puts either kind of cards in one word with a stage.
What never changes during a search is in the array ``p``.
"""

from __future__ import annotations

from .engine import Ints, count_bits, highest, lowest

PYRAMID = (1 << 28) - 1
TALON = ((1 << 24) - 1) << 28
EMPTY = 24
#: No win needs this many redeals, since a useful pass removes a card.
ENDLESS = 62
_CURSOR_BITS, STAGE_BITS = 5, 11
#: ``stage & CURSOR`` is the cursor.
CURSOR = (1 << _CURSOR_BITS) - 1
#: Later than any real stage, and all of a stage's bits.
NEVER = (1 << STAGE_BITS) - 1

# Sections of p.
OF_RANK = 0  # by rank, the cards of that rank
PARTNERS = 16  # by card, the cards that pair with it
CONE = 68  # by place, itself and all that must go before it
RANK = 96  # by card
FACE_UP, OVERLAP, WHOLE_DECK, REDEALS = 148, 149, 150, 151
P_SIZE = 152
KINGS = OF_RANK + 13

#: How a line of the basic rules writes the moves that remove nothing.
DRAW, REDEAL = -1, -2

# What a search returns.
LOST, WON, PAUSED = 0, 1, 2
#: A position for a search to decide is a *row*: 52 ranks, then its cursor, stored rank and result.
AT_CURSOR, IN_STORE, ENDED, ROW_SIZE = 52, 53, 54, 55
#: How a search starts on a row: knowing nothing, with the pyramid of the last, or where it paused.
AFRESH, SAME_PYRAMID, RESUMED = 0, 1, 2
#: Starting a search is about as much work as this many nodes.
START_COST = 10


def pack(cards: int, stage: int) -> int:
    """Some cards and a stage, in one word."""
    return cards << STAGE_BITS | stage


def cards_of(packed: int) -> int:
    """The cards that were packed."""
    return packed >> STAGE_BITS


def stage_of(packed: int) -> int:
    """The stage that was packed."""
    return packed & NEVER


def is_last_pass(p: Ints, stage: int) -> bool:
    """Whether no redeal is left."""
    return (stage & NEVER) >> _CURSOR_BITS == p[REDEALS]


def prepare(p: Ints, ranks: Ints, start: int) -> int:
    """Fill ``p`` from the 52 ranks at ``start``, with 0 for no card. Returns ``left``."""
    for rank in range(14):
        p[OF_RANK + rank] = 0
    left = 0
    for card in range(52):
        rank = ranks[start + card]
        p[RANK + card] = rank
        if rank:
            p[OF_RANK + rank] |= 1 << card
            left |= 1 << card
    for card in range(52):
        p[PARTNERS + card] = p[OF_RANK + 13 - p[RANK + card]]
    row = 6
    for place in range(27, -1, -1):
        if place < row * (row + 1) // 2:
            row -= 1
        p[CONE + place] = 1 << place
        if row < 6:
            p[CONE + place] |= p[CONE + place + row + 1] | p[CONE + place + row + 2]
    return left


def slot_of(key: int, size: int) -> int:
    """Where a key goes in a hash table whose size is a power of two."""
    return ((key ^ key >> 29) * 0x2545F4914F6CDD1D >> 34) & (size - 1)


def exposed(left: int) -> int:
    """The pyramid's exposed cards."""
    pyramid = left & PYRAMID
    x = pyramid | pyramid >> 1
    return pyramid & ~(
        x >> 1 & 0x1
        | x >> 2 & 0x6
        | x >> 3 & 0x38
        | x >> 4 & 0x3C0
        | x >> 5 & 0x7C00
        | x >> 6 & 0x1F8000
    )


def without(left: int, free: int) -> int:
    """Remove the ``free`` cards from the pyramid as they become exposed."""
    while True:
        gone = exposed(left) & free
        if not gone:
            return left
        left ^= gone


def is_won(p: Ints, left: int) -> bool:
    """Whether the goal is reached."""
    return (left if p[WHOLE_DECK] else left & PYRAMID) == 0


def cursor_at(left: int, index: int) -> int:
    """The cursor when the stock starts at this talon index."""
    return index + lowest((left | 1 << 52) >> (28 + index))


def after_removal(left: int, stage: int) -> int:
    """The stage, with its cursor moved on if the stock's top card has gone."""
    return stage & ~CURSOR | cursor_at(left, stage & CURSOR)


def waste_of(left: int, cursor: int) -> int:
    """The talon's cards before the cursor."""
    return left & TALON & ((1 << (28 + cursor)) - 1)


def turned(p: Ints, left: int, stage: int) -> int:
    """The stage after a draw or a redeal, or -1 if neither is allowed."""
    cursor = stage & CURSOR
    if cursor != EMPTY:
        return stage - cursor + cursor_at(left, cursor + 1)
    if p[REDEALS] == ENDLESS:
        return cursor_at(left, 0)
    if is_last_pass(p, stage):
        return -1
    return stage - cursor + (1 << _CURSOR_BITS) + cursor_at(left, 0)


def pyramid_pairs(p: Ints, left: int, open_cards: int, out: Ints, n: int) -> int:
    """Append the pairs within the pyramid to ``out[:n]``. Returns the new length."""
    rest = open_cards
    while rest:
        bit = rest & -rest
        rest ^= bit
        partners = p[PARTNERS + lowest(bit)]
        others = partners & rest
        if p[OVERLAP]:
            covered = partners & left & PYRAMID & ~open_cards
            while covered:
                under = covered & -covered
                covered ^= under
                if p[CONE + lowest(under)] & left == under | bit:
                    others |= under
        while others:
            out[n] = bit | others & -others
            others &= others - 1
            n += 1
    return n


def talon_moves(
    p: Ints, left: int, open_cards: int, cursor: int, drawn: bool, out: Ints, n: int
) -> int:
    """Append the removals that use the waste or the stock. Returns the new length.

    A face-up card that was just ``drawn`` is skipped: it could have gone from the stock.
    """
    waste = waste_of(left, cursor)
    waste_top = 1 << highest(waste) if waste else 0
    tops = waste_top
    stock_top = 0
    if p[FACE_UP]:
        stock_top = left & 1 << (28 + cursor)
        tops = stock_top if drawn else stock_top | waste_top
    while tops:
        bit = tops & -tops
        tops ^= bit
        if bit & p[KINGS]:
            out[n] = bit
            n += 1
        others = p[PARTNERS + lowest(bit)] & (open_cards | (waste_top if bit == stock_top else 0))
        while others:
            out[n] = bit | others & -others
            others &= others - 1
            n += 1
    return n


def unburied(p: Ints, left: int, cursor: int) -> int:
    """Drop the waste cards that cannot be reached again without a redeal.

    Going down the waste, each card needs a partner of its own, and not one that must already
    have gone for the cards above to find theirs.
    """
    waste = waste_of(left, cursor)
    partners = left ^ waste if p[FACE_UP] else left & PYRAMID
    unclaimed = partners
    while waste:
        card = highest(waste)
        if not p[KINGS] >> card & 1:
            choices = p[PARTNERS + card] & partners
            spare = p[PARTNERS + card] & unclaimed
            if not choices or not spare:
                return left ^ waste
            unclaimed ^= spare & -spare
            if not choices & TALON:
                certain = PYRAMID
                while choices:
                    certain &= p[CONE + lowest(choices)]
                    choices &= choices - 1
                partners &= ~certain
        waste ^= 1 << card
    return left


def cycle(left: int) -> int:
    """How many draws and redeals bring the talon back to where it is."""
    return count_bits(left & TALON) + 1
