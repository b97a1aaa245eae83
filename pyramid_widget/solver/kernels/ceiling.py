"""A ceiling on the score: the best play of the easier game, with the talon always at hand.

Points are counted in fives, so a removal is 1. A position's *value* is the removals still to be
made, less the bonuses of the rows that are then left. The state is two words: ``cards`` without the
talon, and the ``supply``, which has three bits a rank for how many the talon holds.

Invariant: a state's value depends on nothing else but the pyramid's ranks and the rules.
"""

from __future__ import annotations

from ...game.parts import ROW_BONUS, ROWS
from .bitboard import FACE_UP, KINGS, OF_RANK, PYRAMID, RANK, TALON, exposed, slot_of, without
from .engine import Ints, count_bits, highest, kernel, lowest
from .piles import (
    HELD,
    PILE_COUNT,
    STORE,
    count_outside_talon,
    held_rank,
    played,
    removals,
    stored_by,
    useful_storings,
)

#: By the pyramid's last filled place, the bonuses still to be had.
_BONUSES = tuple(sum(ROW_BONUS[: len(row)]) // 5 for row in ROWS for _ in row)
# The array ``memo`` is a cache of two words an entry, followed by the search's stacks.
_ENTRIES = 1 << 15
_FRAMES = 2 * _ENTRIES
_CARDS, _SUPPLY, _BEST, _MOST, _GAIN, _START, _FRAME_SIZE = range(7)
_MOVES = _FRAMES + _FRAME_SIZE * 64
CEILING_SIZE = _MOVES + 32 * 64
_VALUE_SHIFT = 40


@kernel
def bonuses_left(cards: int) -> int:
    """What the rows that are not yet empty would bring."""
    return _BONUSES[highest(cards & PYRAMID)] if cards & PYRAMID else 0


@kernel
def _pairs_outside(p: Ints) -> bool:
    """Whether two cards of the talon can ever be exposed together."""
    return p[FACE_UP] + p[STORE] + p[PILE_COUNT] > 1


@kernel
def _settled(p: Ints, cards: int, supply: int) -> tuple[int, int, int]:
    """Make the removals that cannot hurt, and forget spare supply. Returns their number too."""
    free = p[KINGS]
    for rank in range(1, 7):
        if supply >> 3 * rank & 7 >= count_outside_talon(p, cards, 13 - rank) and supply >> 3 * (
            13 - rank
        ) & 7 >= count_outside_talon(p, cards, rank):
            free |= p[OF_RANK + rank] | p[OF_RANK + 13 - rank]
    gone = cards ^ without(cards, free)
    cards, gain, kept = cards ^ gone, count_bits(gone), 0
    for rank in range(1, 7):
        lows, highs = count_outside_talon(p, cards, rank), count_outside_talon(p, cards, 13 - rank)
        low = (supply >> 3 * rank & 7) - count_bits(gone & p[OF_RANK + 13 - rank])
        high = (supply >> 3 * (13 - rank) & 7) - count_bits(gone & p[OF_RANK + rank])
        if _pairs_outside(p):
            spare = max(min(low - highs, high - lows), 0)
            gain, low, high = gain + spare, low - spare, high - spare
            lows, highs = lows + low, highs + high
        kept |= min(low, highs) << 3 * rank | min(high, lows) << 3 * (13 - rank)
    return cards, kept, gain


@kernel
def _open_frame(p: Ints, memo: Ints, frame: int, top: int) -> int:
    """Bound a frame's value both ways, and put its moves on the stack."""
    cards, supply = memo[frame + _CARDS], memo[frame + _SUPPLY]
    memo[frame + _BEST], memo[frame + _MOST] = -bonuses_left(cards), count_bits(cards & p[KINGS])
    for rank in range(1, 7):
        low, high = supply >> 3 * rank & 7, supply >> 3 * (13 - rank) & 7
        memo[frame + _BEST] += min(low, high) if _pairs_outside(p) else 0
        memo[frame + _MOST] += min(
            low + count_outside_talon(p, cards, rank),
            high + count_outside_talon(p, cards, 13 - rank),
        )
    memo[frame + _START], free = top, exposed(cards)
    top = useful_storings(p, cards, free, memo, top)
    rest = free | (HELD if held_rank(cards) else 0)
    while rest:
        bit = rest & -rest
        rest ^= bit
        if supply >> 3 * (13 - _rank_of(p, cards, bit)) & 7:
            memo[top] = bit
            top += 1
    return removals(p, cards, free, memo, top)


@kernel
def _rank_of(p: Ints, cards: int, bit: int) -> int:
    return held_rank(cards) if bit == HELD else p[RANK + lowest(bit)]


@kernel
def _entry(cards: int, supply: int) -> int:
    return 2 * slot_of(cards ^ supply << 22, _ENTRIES)


@kernel
def best_value(p: Ints, cards: int, memo: Ints) -> int:
    """No play from here has a greater value."""
    supply = 0
    for rank in range(1, 13):
        supply |= count_bits(cards & TALON & p[OF_RANK + rank]) << 3 * rank
    frame, top = _FRAMES, _MOVES
    memo[frame + _GAIN] = count_bits(cards & TALON & p[KINGS])
    cards &= ~TALON
    while True:
        cards, supply, gain = _settled(p, cards, supply)
        memo[frame + _GAIN] += gain
        entry = _entry(cards, supply)
        if memo[entry] == cards and memo[entry + 1] & (1 << _VALUE_SHIFT) - 1 == supply:
            value = (memo[entry + 1] >> _VALUE_SHIFT) + memo[frame + _GAIN]
        else:
            frame += _FRAME_SIZE
            memo[frame + _CARDS], memo[frame + _SUPPLY] = cards, supply
            top = _open_frame(p, memo, frame, top)
            value = memo[frame + _BEST]
        while True:
            if frame == _FRAMES:
                return value
            cards, supply = memo[frame + _CARDS], memo[frame + _SUPPLY]
            value = memo[frame + _BEST] = max(memo[frame + _BEST], value)
            if value < memo[frame + _MOST] and top > memo[frame + _START]:
                break
            entry = _entry(cards, supply)
            memo[entry], memo[entry + 1] = cards, value << _VALUE_SHIFT | supply
            top = memo[frame + _START]
            frame -= _FRAME_SIZE
            value += memo[frame + _GAIN]
        top -= 1
        move = memo[top]
        memo[frame + _GAIN] = int(not stored_by(move))
        if memo[frame + _GAIN] and not move & move - 1:
            supply -= 1 << 3 * (13 - _rank_of(p, cards, move))
        cards = played(p, cards, move)
