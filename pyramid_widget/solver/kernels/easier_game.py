"""An easier game, in which every talon card is always at hand.

There the talon matters only through six numbers: for each couple of ranks that total 13, how many
pairs must be made without it because it is short of partners. A stored card counts as an exposed
card of the pyramid. A position that is lost here is lost.

Invariant: a state is ``piles``'s ``cards`` with those six numbers in place of the talon. Its result
depends on nothing else but the pyramid's ranks and the rules, so ``memo`` serves until they change.
"""

from __future__ import annotations

from . import bitboard, piles
from .bitboard import FACE_UP, KINGS, OF_RANK, PYRAMID, RANK, TALON, WHOLE_DECK, slot_of, unburied
from .engine import Ints, count_bits, lowest
from .piles import HELD, PILE_COUNT, STORE, TURNS, count_outside_talon, held_rank, played, removals

#: The array ``memo`` is a cache of results, followed by the search's stacks.
CACHE = 1 << 13
_FRAMES = CACHE
_MOVES = _FRAMES + 2 * 64
MEMO_SIZE = _MOVES + 32 * 64


def forget(memo: Ints) -> None:
    """Empty the cache, for another pyramid."""
    for slot in range(CACHE):
        memo[slot] = 0


def _shift(rank: int) -> int:
    return 25 + 3 * min(rank, 13 - rank)


def _state_of(p: Ints, cards: int, talon_pairs: bool) -> int:
    """The state, or -1 if the counts alone rule out a win, with or without pairs in the talon."""
    state, held = cards & ~TALON, held_rank(cards)
    for rank in range(1, 7):
        low, high = p[OF_RANK + rank] & cards, p[OF_RANK + 13 - rank] & cards
        lows = count_bits(low & PYRAMID) + int(held == rank)
        highs = count_bits(high & PYRAMID) + int(held == 13 - rank)
        short, other = lows - count_bits(high & TALON), highs - count_bits(low & TALON)
        need = max(short, other)
        if short != other:
            if p[WHOLE_DECK]:
                return -1
            need -= p[STORE]  # a card with no partner may end in the store
        if need > min(lows, highs) or (need < 0 and not talon_pairs):
            return -1
        state |= max(need, 0) << _shift(rank)
    return state


def _settled(p: Ints, state: int) -> int:
    """Take the cards that there is no reason to keep."""
    free = p[KINGS]
    for rank in range(1, 7):
        if not state >> _shift(rank) & 7:
            free |= p[OF_RANK + rank] | p[OF_RANK + 13 - rank]
    if held_rank(state) and not state >> _shift(held_rank(state)) & 7:
        state &= HELD - 1
    return bitboard.without(state, free)


def _after(p: Ints, state: int, move: int) -> int:
    if move & move - 1 and move < 2 * HELD:  # a pair
        state -= 1 << _shift(p[RANK + lowest(move)])
    return played(p, state, move)


def _moves(p: Ints, state: int, memo: Ints, n: int) -> int:
    """Put the moves on the stack, pairs last so that they are tried first."""
    free = bitboard.exposed(state)
    n = piles.useful_storings(p, state, free, memo, n)
    rest = free | (HELD if held_rank(state) else 0)
    while rest:
        bit = rest & -rest
        rest ^= bit
        rank = held_rank(state) if bit == HELD else p[RANK + lowest(bit)]
        if count_outside_talon(p, state, rank) > state >> _shift(rank) & 7:
            memo[n] = bit
            n += 1
    return removals(p, state, free, memo, n)


def _key(state: int) -> int:
    return state & HELD - 1 | held_rank(state) << 46


def _loses(p: Ints, state: int, memo: Ints) -> bool:
    """Whether the easier game is lost from what ``_state_of`` gave."""
    if state < 0 or not state & TALON:
        return state < 0
    # A frame is its state, and where its untried moves start.
    frame, top = _FRAMES, _MOVES
    while True:
        state = _settled(p, state)
        entry = memo[slot_of(_key(state), CACHE)]
        if not state & PYRAMID:
            won = 1
        elif entry >> 1 == _key(state):
            won = entry & 1
        else:
            frame += 2
            memo[frame], memo[frame + 1] = state, top
            top, won = _moves(p, state, memo, top), 0
        while frame > _FRAMES and (won or top == memo[frame + 1]):
            key = _key(memo[frame])
            memo[slot_of(key, CACHE)] = key << 1 | won
            frame -= 2
        if frame == _FRAMES:
            return not won
        top -= 1
        state = _after(p, memo[frame], memo[top])


def is_hopeless(p: Ints, left: int, memo: Ints) -> bool:
    """Whether even the easier game is lost, under the basic rules."""
    return _loses(p, _state_of(p, left, p[FACE_UP] == 1 or not p[WHOLE_DECK]), memo)


def reachable(p: Ints, cards: int, stage: int) -> int:
    """Drop the cards of a lone waste that can never be dug out, where no store helps.

    Redeals do not regroup the first three cards of ``threes``, so those are a pile for good; and so
    are the next three, once the first can never move.
    """
    cursor = stage & bitboard.CURSOR
    if p[STORE] or p[PILE_COUNT] > 1:
        return cards
    if bitboard.is_last_pass(p, stage):
        return unburied(p, cards, cursor)
    rest = cards & TALON if p[TURNS] > 1 else 0
    while rest:
        group = 0
        for _ in range(p[TURNS]):
            group |= rest & -rest
            rest &= rest - 1
        drawn = bitboard.waste_of(group, cursor)
        if drawn and drawn != group:
            break
        buried = group & ~unburied(p, cards & PYRAMID | group, bitboard.EMPTY)
        cards ^= buried
        if buried != group:
            break
    return cards


def is_lost(p: Ints, cards: int, stage: int, memo: Ints) -> bool:
    """The same under any rules, and without the cards that cannot be reached."""
    useful = reachable(p, cards, stage)
    if p[WHOLE_DECK] and useful != cards:
        return True
    return _loses(p, _state_of(p, useful, True), memo)
