"""An easier game, in which every talon card is always at hand.

There the talon matters only through six numbers: for each couple of ranks that total 13, how many
pairs the pyramid must make within itself because the talon is short of partners. A position that
is lost here is lost.

Invariant: a state packs the pyramid and those six numbers. Its result depends on nothing else but
the pyramid's ranks, so ``memo`` serves until those change.
"""

from __future__ import annotations

from .bitboard import (
    FACE_UP,
    KINGS,
    OF_RANK,
    PYRAMID,
    RANK,
    TALON,
    WHOLE_DECK,
    exposed,
    pyramid_pairs,
    slot_of,
    without,
)
from .engine import Ints, count_bits, kernel, lowest

#: The array ``memo`` is a cache of results, followed by the search's stacks.
CACHE = 1 << 13
_FRAMES = CACHE
_MOVES = _FRAMES + 2 * 32
MEMO_SIZE = _MOVES + 32 * 32
#: Where a state's numbers start, above the pyramid.
_NEED_SHIFT = 28


@kernel
def forget(memo: Ints) -> None:
    """Empty the cache, for another pyramid."""
    for slot in range(CACHE):
        memo[slot] = 0


@kernel
def needs(p: Ints, left: int) -> int:
    """The six numbers, three bits each, or -1 if the counts alone rule out a win."""
    need = 0
    for rank in range(1, 7):
        low, high = p[OF_RANK + rank] & left, p[OF_RANK + 13 - rank] & left
        lows, highs = count_bits(low & PYRAMID), count_bits(high & PYRAMID)
        short = lows - count_bits(high & TALON)
        other = highs - count_bits(low & TALON)
        if p[WHOLE_DECK] and (short != other or (short < 0 and not p[FACE_UP])):
            return -1
        short = max(short, other, 0)
        if short > min(lows, highs):
            return -1
        need |= short << 3 * (rank - 1)
    return need


@kernel
def _settled(p: Ints, pyramid: int, need: int) -> int:
    """Take the cards that there is no reason to keep, and pack the state."""
    free = p[KINGS]
    for rank in range(1, 7):
        if not need >> 3 * (rank - 1) & 7:
            free |= p[OF_RANK + rank] | p[OF_RANK + 13 - rank]
    return without(pyramid, free) | need << _NEED_SHIFT


@kernel
def _successors(p: Ints, state: int, memo: Ints, start: int) -> int:
    """Put the removals on the stack, pairs last so that they are tried first."""
    pyramid = state & PYRAMID
    open_cards = exposed(pyramid)
    n = start
    rest = open_cards
    while rest:
        rank = p[RANK + lowest(rest)]
        need = state >> _NEED_SHIFT + 3 * (min(rank, 13 - rank) - 1) & 7
        if count_bits(p[OF_RANK + rank] & pyramid) > need:
            memo[n] = rest & -rest
            n += 1
        rest &= rest - 1
    return pyramid_pairs(p, pyramid, open_cards, memo, n)


@kernel
def is_hopeless(p: Ints, left: int, memo: Ints) -> bool:
    """Whether even the easier game is lost."""
    need = needs(p, left)
    if need <= 0:
        return need < 0
    state = _settled(p, left & PYRAMID, need)
    # A frame is its state, and where its untried removals start.
    frame, top = _FRAMES, _MOVES
    while True:
        entry = memo[slot_of(state, CACHE)]
        if not state & PYRAMID:
            won = 1
        elif entry >> 1 == state:
            won = entry & 1
        else:
            frame += 2
            memo[frame], memo[frame + 1] = state, top
            top, won = _successors(p, state, memo, top), 0
        while frame > _FRAMES and (won or top == memo[frame + 1]):
            memo[slot_of(memo[frame], CACHE)] = memo[frame] << 1 | won
            frame -= 2
        if frame == _FRAMES:
            return not won
        top -= 1
        move, need = memo[top], memo[frame] >> _NEED_SHIFT
        if move & move - 1:
            rank = p[RANK + lowest(move)]
            need -= 1 << 3 * (min(rank, 13 - rank) - 1)
        state = _settled(p, memo[frame] & PYRAMID ^ move, need)
