"""The best score: ``pile_verdict``'s search, bounded by a ceiling and the best line so far.

A line's *worth* is its removals, less the bonuses of the rows that it leaves, in fives of points.

Invariant: no line through a position in the table beats the best so far, if it gets there as late
and with as few removals as the entry says, unless the position is on the line being searched.
"""

from __future__ import annotations

from ...game import ROW_BONUS, ROWS
from . import bitboard, pile_verdict, piles
from .bitboard import CURSOR, FACE_UP, KINGS, NEVER, OF_RANK, PAUSED, PYRAMID, RANK, TALON, WON
from .easier_game import reachable
from .engine import Ints, called_once, count_bits, highest, lowest
from .pile_verdict import DEPTH, FRAMES, LENGTH, LONGEST, NODES, PATIENCE, expand, key_of, next_use
from .piles import APEX, HELD, PILE_COUNT, STORE, TURN, count_outside_talon, held_rank, played

# A ceiling on the score: the best play of the easier game, with the talon always at hand.
#
# Points are counted in fives, so a removal is 1. A position's *value* is the removals still to be
# made, less the bonuses of the rows that are then left. The state is two words: ``cards`` without
# the talon, and the ``supply``, which has three bits a rank for how many the talon holds.
#
# Invariant: a state's value depends on nothing else but the pyramid's ranks and the rules.

#: By the pyramid's last filled place, the bonuses still to be had.
_BONUSES = tuple(sum(ROW_BONUS[: len(row)]) // 5 for row in ROWS for _ in row)
# The array ``memo`` is a cache of two words an entry, followed by the search's stacks.
_ENTRIES = 1 << 15
_FRAMES = 2 * _ENTRIES
_CARDS, _SUPPLY, _LEAST, _MOST, _GAIN, _START, _FRAME_SIZE = range(7)
_MOVES = _FRAMES + _FRAME_SIZE * 64
CEILING_SIZE = _MOVES + 32 * 64
_VALUE_SHIFT = 40


def bonuses_left(cards: int) -> int:
    """What the rows that are not yet empty would bring."""
    return _BONUSES[highest(cards & PYRAMID)] if cards & PYRAMID else 0


def _pairs_outside(p: Ints) -> bool:
    """Whether two cards of the talon can ever be exposed together."""
    return p[FACE_UP] + p[STORE] + p[PILE_COUNT] > 1


def _settled(p: Ints, cards: int, supply: int) -> tuple[int, int, int]:
    """Make the removals that cannot hurt, and forget spare supply. Returns their number too."""
    free = p[KINGS]
    for rank in range(1, 7):
        lows, highs = count_outside_talon(p, cards, rank), count_outside_talon(p, cards, 13 - rank)
        if supply >> 3 * rank & 7 >= highs and supply >> 3 * (13 - rank) & 7 >= lows:
            free |= p[OF_RANK + rank] | p[OF_RANK + 13 - rank]
    gone = cards ^ bitboard.without(cards, free)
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


def _open_frame(p: Ints, memo: Ints, frame: int, top: int) -> int:
    """Bound a frame's value both ways, and put its moves on the stack."""
    cards, supply = memo[frame + _CARDS], memo[frame + _SUPPLY]
    memo[frame + _LEAST], memo[frame + _MOST] = -bonuses_left(cards), count_bits(cards & p[KINGS])
    for rank in range(1, 7):
        low, high = supply >> 3 * rank & 7, supply >> 3 * (13 - rank) & 7
        memo[frame + _LEAST] += min(low, high) if _pairs_outside(p) else 0
        memo[frame + _MOST] += min(
            low + count_outside_talon(p, cards, rank),
            high + count_outside_talon(p, cards, 13 - rank),
        )
    memo[frame + _START], free = top, bitboard.exposed(cards)
    top = piles.useful_storings(p, cards, free, memo, top)
    rest = free | (HELD if held_rank(cards) else 0)
    while rest:
        bit = rest & -rest
        rest ^= bit
        if supply >> 3 * (13 - _rank_of(p, cards, bit)) & 7:
            memo[top] = bit
            top += 1
    return piles.removals(p, cards, free, memo, top)


def _rank_of(p: Ints, cards: int, bit: int) -> int:
    return held_rank(cards) if bit == HELD else p[RANK + lowest(bit)]


def _entry(cards: int, supply: int) -> int:
    return 2 * bitboard.slot_of(cards ^ supply << 22, _ENTRIES)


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
            value = memo[frame + _LEAST]
        while True:
            if frame == _FRAMES:
                return value
            cards, supply = memo[frame + _CARDS], memo[frame + _SUPPLY]
            value = memo[frame + _LEAST] = max(memo[frame + _LEAST], value)
            if value < memo[frame + _MOST] and top > memo[frame + _START]:
                break
            entry = _entry(cards, supply)
            memo[entry], memo[entry + 1] = cards, value << _VALUE_SHIFT | supply
            top = memo[frame + _START]
            frame -= _FRAME_SIZE
            value += memo[frame + _GAIN]
        top -= 1
        move = memo[top]
        memo[frame + _GAIN] = int(not piles.stored_by(move))
        if memo[frame + _GAIN] and not move & move - 1:
            supply -= 1 << 3 * (13 - _rank_of(p, cards, move))
        cards = played(p, cards, move)


# Sections of the array ``work``, after ``pile_verdict``'s. ``LINE`` is the best line so far.
_BEST = pile_verdict.WORK_SIZE
_CEILING, LINE = _BEST + 1, _BEST + 2
_REMOVALS = LINE + LONGEST  # by depth
WORK_SIZE = _REMOVALS + LONGEST
WORDS, rehash = pile_verdict.WORDS, pile_verdict.rehash


def _ends_a_row(cards: int) -> int:
    """The pyramid's last card, if it is alone in its row."""
    last = 1 << highest(cards & PYRAMID | APEX)
    return last if bonuses_left(cards ^ last) != bonuses_left(cards) else 0


@called_once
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
            pile_verdict.start_over(work, table, depth, nodes)
            depth = 1
            continue
        top = work[frame + 2] = top - 1
        step = work[pile_verdict.LINE + depth - 1] = work[top]
        cards = played(p, work[frame], step)
        made = work[_REMOVALS + depth] + int(step & piles.PLACED != 0)
        if made - bonuses_left(cards) > work[_BEST]:
            work[_BEST], work[LENGTH] = made - bonuses_left(cards), depth
            for i in range(depth):
                work[LINE + i] = work[pile_verdict.LINE + i]
        stage = piles.stage_after(p, cards, work[frame + 1], step)
        if step & TURN:
            stage = next_use(p, cards, stage)
        if stage < 0 or piles.is_cleared(p, cards):
            continue
        useful = reachable(p, cards, stage)
        if bitboard.is_last_pass(p, stage):
            cards = useful
        slot = pile_verdict.find(table, key_of(cards, stage), stage)
        visit = table[slot + 1]  # its key has the cursor, whose bits here hold the removals
        if table[slot] and visit & ~CURSOR <= stage and visit & CURSOR >= made:
            continue
        if step != TURN or cards != work[frame]:
            most = made + best_value(p, useful, memo)
            if depth == 1:
                work[_CEILING] = most
            if most <= work[_BEST]:
                continue
        table[slot], table[slot + 1] = key_of(cards, stage), stage & ~CURSOR | made
        nodes += 1
        depth += 1
        work[frame + 3], work[frame + 4], work[_REMOVALS + depth] = cards, stage, made
        work[frame + 5] = expand(p, work, top, cards, stage, step, APEX, _ends_a_row(cards))
    work[NODES] = nodes
    return WON


def decide(p: Ints, row: Ints, work: Ints, table: Ints, memo: Ints, limit: int, how: int) -> int:
    """As ``pile_verdict.decide``, for one row. ``WON`` means that the best line is proved."""
    if how != bitboard.RESUMED:
        pile_verdict.begin(p, work, row, 0)
        work[_BEST], work[_CEILING] = -NEVER, NEVER
    row[bitboard.ENDED] = _search(p, work, table, memo, limit)
    return work[NODES]
