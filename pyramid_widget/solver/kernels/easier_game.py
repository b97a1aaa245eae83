"""An easier game, in which every talon card is always at hand.

There the talon matters only through six numbers: for each couple of ranks that total 13, how many
pairs the pyramid must make within itself because the talon is short of partners. A position that
is lost here is lost.

Invariant: a state packs the pyramid and those six numbers. Its result depends on nothing else but
the pyramid's ranks, so ``memo`` serves until those change.
"""

from __future__ import annotations

from .bitboard import (
    CURSOR,
    EMPTY,
    FACE_UP,
    KINGS,
    OF_RANK,
    PYRAMID,
    RANK,
    TALON,
    WHOLE_DECK,
    exposed,
    is_last_pass,
    pyramid_pairs,
    slot_of,
    unburied,
    waste_of,
    without,
)
from .engine import Ints, count_bits, kernel, lowest
from .piles import (
    HELD,
    PILE_COUNT,
    STORE,
    TURNS,
    count_outside_talon,
    held_rank,
    played,
    removals,
    useful_storings,
)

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


# The same for the whole family: the talon always at hand, and perhaps a store.
#
# Its state is the pyramid, the six numbers of pairs that must be made without the talon, and the
# stored card's rank. A stored card counts as an exposed card of the pyramid.
#
# Invariant: a state's result depends on nothing else but the pyramid's ranks and the rules.

# The array ``memo`` is a cache of results, followed by the search's stacks.

_PILE_MOVES = _FRAMES + 3 * 64
PILE_MEMO_SIZE = _PILE_MOVES + 32 * 64


@kernel
def _shift(rank: int) -> int:
    return 25 + 3 * min(rank, 13 - rank)


@kernel
def state_of(p: Ints, cards: int) -> int:
    """The easier game's state, or -1 if the counts alone rule out a win."""
    state = cards & ~TALON
    for rank in range(1, 7):
        lows, highs = count_outside_talon(p, cards, rank), count_outside_talon(p, cards, 13 - rank)
        short = lows - count_bits(p[OF_RANK + 13 - rank] & cards & TALON)
        other = highs - count_bits(p[OF_RANK + rank] & cards & TALON)
        need = max(short, other)
        if short != other:
            if p[WHOLE_DECK]:
                return -1
            need -= p[STORE]  # a card with no partner may end in the store
        if need > min(lows, highs):
            return -1
        state |= max(need, 0) << _shift(rank)
    return state


@kernel
def _settled_with_store(p: Ints, state: int) -> int:
    """Take the cards that there is no reason to keep."""
    free = p[KINGS]
    for rank in range(1, 7):
        if not state >> _shift(rank) & 7:
            free |= p[OF_RANK + rank] | p[OF_RANK + 13 - rank]
    if held_rank(state) and not state >> _shift(held_rank(state)) & 7:
        state &= HELD - 1
    return without(state, free)


@kernel
def _after(p: Ints, state: int, move: int) -> int:
    if move & move - 1 and move < 2 * HELD:  # a pair
        state -= 1 << _shift(p[RANK + lowest(move)])
    return played(p, state, move)


@kernel
def _moves(p: Ints, state: int, memo: Ints, n: int) -> int:
    """Put the moves on the stack, pairs last so that they are tried first."""
    free = exposed(state)
    n = useful_storings(p, state, free, memo, n)
    rest = free | (HELD if held_rank(state) else 0)
    while rest:
        bit = rest & -rest
        rest ^= bit
        rank = held_rank(state) if bit == HELD else p[RANK + lowest(bit)]
        if count_outside_talon(p, state, rank) > state >> _shift(rank) & 7:
            memo[n] = bit
            n += 1
    return removals(p, state, free, memo, n)


@kernel
def _loses(p: Ints, state: int, memo: Ints) -> int:
    """1 if the easier game is lost from this state, and otherwise 0."""
    # A frame is its state, its least result so far, and where its untried moves start.
    frame, top = _FRAMES, _PILE_MOVES
    while True:
        state = _settled_with_store(p, state)
        key = state & HELD - 1 | held_rank(state) << 46
        entry = memo[slot_of(key, CACHE)]
        if not state & PYRAMID:
            value = 0
        elif entry >> 1 == key:
            value = entry & 1
        else:
            frame += 3
            memo[frame], memo[frame + 2] = state, top
            top = _moves(p, state, memo, top)
            value = memo[frame + 1] = 1
        while True:
            if frame == _FRAMES:
                return value
            value = memo[frame + 1] = min(memo[frame + 1], value)
            if value and top > memo[frame + 2]:
                break
            key = memo[frame] & HELD - 1 | held_rank(memo[frame]) << 46
            memo[slot_of(key, CACHE)] = key << 1 | value
            top = memo[frame + 2]
            frame -= 3
        top -= 1
        state = _after(p, memo[frame], memo[top])


@kernel
def reachable(p: Ints, cards: int, stage: int) -> int:
    """Drop the cards of a lone waste that can never be dug out, where no store helps.

    Redeals do not regroup the first three cards of ``threes``, so those are a pile for good; and so
    are the next three, once the first can never move.
    """
    cursor = stage & CURSOR
    if p[STORE] or p[PILE_COUNT] > 1:
        return cards
    if is_last_pass(p, stage):
        return unburied(p, cards, cursor)
    rest = cards & TALON if p[TURNS] > 1 else 0
    while rest:
        group = 0
        for _ in range(p[TURNS]):
            group |= rest & -rest
            rest &= rest - 1
        drawn = waste_of(group, cursor)
        if drawn and drawn != group:
            break
        buried = group & ~unburied(p, cards & PYRAMID | group, EMPTY)
        cards ^= buried
        if buried != group:
            break
    return cards


@kernel
def is_lost(p: Ints, cards: int, stage: int, memo: Ints) -> bool:
    """Whether even the easier game cannot be won."""
    useful = reachable(p, cards, stage)
    state = -1 if p[WHOLE_DECK] and useful != cards else state_of(p, useful)
    return state < 0 or (state & TALON != 0 and _loses(p, state, memo) > 0)
