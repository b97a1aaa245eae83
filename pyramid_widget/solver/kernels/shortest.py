"""A shortest win, by A* with a bucket for each estimated length.

Draws that pass nothing playable are one step. Moves within the pyramid are tried only before
draws, since playing them after costs the same.

Invariant: a node waits in the bucket for its cost plus ``moves_needed``, which never overestimates,
or in the current bucket if that is later. All buckets before ``_BOUND`` are empty, so no win is
shorter than ``_BOUND``, and the first won node that comes up is a shortest one.
"""

from __future__ import annotations

from .bitboard import (
    CONE,
    CURSOR,
    FACE_UP,
    KINGS,
    LOST,
    OF_RANK,
    OVERLAP,
    PARTNERS,
    PAUSED,
    PYRAMID,
    RANK,
    TALON,
    WHOLE_DECK,
    WON,
    after_removal,
    cards_of,
    cursor_at,
    cycle,
    exposed,
    is_last_pass,
    is_won,
    pack,
    prepare,
    pyramid_pairs,
    slot_of,
    stage_of,
    talon_moves,
    turned,
    unburied,
)
from .easier_game import MEMO_SIZE, is_hopeless
from .engine import Ints, count_bits, kernel, lowest

# A lower bound on the moves that a win still needs: the less of winning in this pass and later.
#
# It is worked out for every node, so all ranks are counted at once. A *tally* has four bits a rank:
# ace to six in its low half, and their partners queen to seven, in step, in its high half. The
# talon is tallied under its partners' ranks, as the supply for the pyramid.

# Sections of the array ``memo``, after ``easier_game``'s.
_SUPPLY = MEMO_SIZE  # by each byte of the talon's bits, its tally
_MATES = _SUPPLY + 3 * 256  # by place, the places that it could ever pair with
_SHAPES = _MATES + 28  # a cache: a pyramid, its tally, and the most pairs within it by rank
_SHAPE_SLOTS = 1 << 11
_VERDICTS = _SHAPES + 3 * _SHAPE_SLOTS  # a cache of ``is_hopeless``
_VERDICT_SLOTS = 1 << 12
ESTIMATE_SIZE = _VERDICTS + _VERDICT_SLOTS
_HALF = (1 << 24) - 1
_EIGHTS = 0x888888888888


@kernel
def _one(rank: int) -> int:
    """The tally of a card. Kings and gaps count for nothing."""
    if rank <= 0 or rank >= 13:
        return 0
    return 1 << 4 * (rank - 1 if rank < 7 else 18 - rank)


@kernel
def _excess(a: int, b: int) -> int:
    """Rank by rank, how far one tally is above another."""
    difference = (a | _EIGHTS) - b
    above = difference & _EIGHTS
    return difference & above - (above >> 3)


@kernel
def _least(a: int, b: int) -> int:
    return a - _excess(a, b)


@kernel
def _sum(tally: int) -> int:
    return ((tally + (tally >> 4)) & 0x0F0F0F0F0F0F) * 0x010101010101 >> 40 & 255


@kernel
def prepare_estimate(p: Ints, memo: Ints) -> None:
    """Fill the tables of a new ``memo``."""
    for table in range(3):
        at = _SUPPLY + 256 * table
        for bits in range(1, 256):
            rank = p[RANK + 28 + 8 * table + lowest(bits)]
            memo[at + bits] = memo[at + (bits & bits - 1)] + _one(13 - rank)
    for place in range(28):
        for other in range(28):
            in_the_way = (p[CONE + place] >> other | p[CONE + other] >> place) & 1
            if p[OVERLAP] or not in_the_way:
                memo[_MATES + place] |= p[PARTNERS + place] & 1 << other


@kernel
def _supply(memo: Ints, cards: int) -> int:
    return (
        memo[_SUPPLY + (cards >> 28 & 255)]
        + memo[_SUPPLY + 256 + (cards >> 36 & 255)]
        + memo[_SUPPLY + 512 + (cards >> 44 & 255)]
    )


@kernel
def _shape(p: Ints, pyramid: int, memo: Ints) -> tuple[int, int]:
    """The pyramid's tally, and how many of each rank can pair within it."""
    at = _SHAPES + 3 * slot_of(pyramid, _SHAPE_SLOTS)
    if memo[at] != pyramid:
        rest, held, able = pyramid, 0, 0
        while rest:
            one = _one(p[RANK + lowest(rest)])
            held += one
            able += one if memo[_MATES + lowest(rest)] & pyramid else 0
            rest &= rest - 1
        pairs = _least(able & _HALF, able >> 24)
        memo[at], memo[at + 1], memo[at + 2] = pyramid, held, pairs << 24 | pairs
    return memo[at + 1], memo[at + 2]


@kernel
def _is_short(p: Ints, left: int, held: int, memo: Ints) -> bool:
    """``is_hopeless``, for the goal of clearing the pyramid."""
    short = _excess(held, _supply(memo, left))
    if not short:
        return False
    key = left & PYRAMID | (short & _HALF) + _excess(short >> 24, short & _HALF) << 28
    at = _VERDICTS + slot_of(key, _VERDICT_SLOTS)
    if memo[at] >> 1 != key:
        memo[at] = key << 1 | int(is_hopeless(p, left, memo))
    return memo[at] & 1 == 1


@kernel
def _down_to(p: Ints, left: int, among: int, short: int) -> int:
    """The talon as far as a win must reach into it.

    That is to the first partner of the apex, which goes last, and far enough ``among`` some cards
    to supply what is ``short``.
    """
    partners = p[PARTNERS] & left & TALON
    last = 0 if p[OVERLAP] else partners & -partners
    while short:
        index = lowest(short) >> 2
        theirs = among & p[OF_RANK + (12 - index if index < 6 else index - 5)]
        for _ in range(1, short >> 4 * index & 7):
            theirs &= theirs - 1
        last = max(last, theirs & -theirs)
        short &= ~(15 << 4 * index)
    return left & TALON & 2 * last - 1 if last else 0


@kernel
def _total(p: Ints, left: int, held: int, pairs: int, turned: int, memo: Ints) -> int:
    """The removals that clear the pyramid, and the draws of the ``turned`` cards."""
    # A card that pairs from the stock's top saves its draw; a pair in the pyramid saves a removal.
    direct = _least(held, _supply(memo, turned)) if p[FACE_UP] else 0
    rest = held - direct
    within = _least(_least(rest & _HALF, rest >> 24), pairs & _HALF)
    return count_bits(left & PYRAMID | turned) - _sum(direct + within)


@kernel
def _for_the_deck(p: Ints, left: int, stage: int, stock: int, reachable: int, memo: Ints) -> int:
    """The bound when every card must go: each buried one takes a redeal and another draw."""
    buried = left ^ reachable
    if (buried and is_last_pass(p, stage)) or is_hopeless(p, left, memo):
        return -1
    removals = count_bits(left & p[KINGS]) + count_bits(left & ~p[KINGS]) // 2
    draws = count_bits(stock | buried)
    return (max(removals, draws) if p[FACE_UP] else removals + draws) + int(buried != 0)


@kernel
def moves_needed(p: Ints, left: int, stage: int, memo: Ints) -> int:
    """The bound, or -1 if there is no win."""
    cursor = stage & CURSOR
    stock = left & TALON & -(1 << (28 + cursor))
    held, pairs = _shape(p, left & PYRAMID, memo)
    if not p[WHOLE_DECK] and _is_short(p, left, held, memo):
        return -1
    reachable = unburied(p, left, cursor)
    if p[WHOLE_DECK]:
        return _for_the_deck(p, left, stage, stock, reachable, memo)
    wanted, now = held - pairs, -1
    if reachable == left or not _is_short(p, reachable, held, memo):
        short = _excess(wanted, _supply(memo, reachable ^ stock))
        now = _total(p, left, held, pairs, _down_to(p, reachable, stock, short) & stock, memo)
    if is_last_pass(p, stage) or reachable == left:
        return now
    # The waste cards that cost a move each before a win in a later pass.
    again = _down_to(p, left, left ^ reachable, _excess(wanted, _supply(memo, reachable))) & ~stock
    rest = again & reachable
    while rest:
        if not p[FACE_UP] or p[PARTNERS + lowest(rest)] & stock:  # it might go at no extra cost
            again ^= rest & -rest
        rest &= rest - 1
    later = _total(p, left, held, pairs, stock | again, memo) + 1
    return later if now < 0 else min(now, later)


# Sections of the array ``work``. NODES, LENGTH and LINE mean what they do in ``verdict``.
NODES, LENGTH, _BOUND = 0, 1, 2
LINE = 3
_FOUND = LINE + 56
_BUCKETS = _FOUND + 64
_LONGEST = 2048
WORK_SIZE = _BUCKETS + _LONGEST
#: One expansion adds fewer nodes than this.
SLACK = 64
WORDS = 2

# A node is two words of ``nodes``: its position, then its cost, its parent and the next node in
# its bucket. Node 0 stands for none.
PARENT_SHIFT, COST_SHIFT = 26, 52
INDEX = (1 << PARENT_SHIFT) - 1
MOST_NODES = INDEX - SLACK


@kernel
def _find(nodes: Ints, table: Ints, position: int) -> int:
    slot = slot_of(position, len(table))
    while table[slot] and nodes[2 * table[slot]] != position:
        slot = (slot + 1) & (len(table) - 1)
    return slot


def reindex(nodes: Ints, count: int, table: Ints) -> None:
    """Fill a larger table."""
    for node in range(1, count + 1):
        table[_find(nodes, table, nodes[2 * node])] = node


@kernel
def _add(
    p: Ints, work: Ints, nodes: Ints, table: Ints, memo: Ints, position: int, parent: int, cost: int
) -> None:
    slot = _find(nodes, table, position)
    if table[slot] and nodes[2 * table[slot] + 1] >> COST_SHIFT <= cost:
        return
    left = cards_of(position)
    needed = 0 if is_won(p, left) else moves_needed(p, left, stage_of(position), memo)
    if needed < 0:
        return
    bucket = _BUCKETS + max(cost + needed, work[_BOUND])
    work[NODES] += 1
    node = table[slot] = work[NODES]
    nodes[2 * node] = position
    nodes[2 * node + 1] = cost << COST_SHIFT | parent << PARENT_SHIFT | work[bucket]
    work[bucket] = node


@kernel
def _steps(p: Ints, work: Ints, left: int, stage: int, drawn: bool) -> int:
    """List the removals to try. Returns where they end, or minus that if drawing is pointless."""
    open_cards = exposed(left)
    kings = open_cards & p[KINGS]
    if kings:
        work[_FOUND] = kings & -kings
        return -(_FOUND + 1)
    n = talon_moves(p, left, open_cards, stage & CURSOR, drawn, work, _FOUND)
    if p[WHOLE_DECK]:
        for i in range(_FOUND, n):
            if work[i] & p[KINGS]:
                work[_FOUND] = work[i]
                return -(_FOUND + 1)
    if not drawn:
        n = pyramid_pairs(p, left, open_cards, work, n)
    # Removing a face-up king costs what drawing it does, and it is then out of the way.
    return -n if p[FACE_UP] and (left & p[KINGS]) >> (28 + (stage & CURSOR)) & 1 else n


@kernel
def _write_line(work: Ints, nodes: Ints, node: int) -> None:
    """Put the removals that lead to a node in ``work``, last first."""
    length = 0
    while node > 1:
        parent = nodes[2 * node + 1] >> PARENT_SHIFT & INDEX
        removed = cards_of(nodes[2 * node] ^ nodes[2 * parent])
        if removed:
            work[LINE + length] = removed
            length += 1
        node = parent
    work[LENGTH] = length


def search(
    p: Ints, ranks: Ints, cursor: int, work: Ints, nodes: Ints, table: Ints, memo: Ints, limit: int
) -> int:
    """Start on the position in ``ranks``, or go on with it, until ``limit`` nodes are stored."""
    if not work[NODES]:
        left = prepare(p, ranks, 0)
        prepare_estimate(p, memo)
        _add(p, work, nodes, table, memo, pack(left, cursor_at(left, cursor)), 0, 0)
    while work[_BOUND] < _LONGEST:
        node = work[_BUCKETS + work[_BOUND]]
        if not node:
            work[_BOUND] += 1
            continue
        position, links = nodes[2 * node], nodes[2 * node + 1]
        left, stage, cost = cards_of(position), stage_of(position), links >> COST_SHIFT
        if is_won(p, left):
            _write_line(work, nodes, node)
            return WON
        if work[NODES] >= limit:
            return PAUSED
        work[_BUCKETS + work[_BOUND]] = links & INDEX
        parent = links >> PARENT_SHIFT & INDEX
        drawn = node > 1 and cards_of(nodes[2 * parent]) == left
        end = _steps(p, work, left, stage, drawn)
        if end > 0 and left & TALON:
            later = stage
            for turns in range(1, cycle(left)):
                later = turned(p, left, later)
                if later < 0:
                    break
                if talon_moves(p, left, exposed(left), later & CURSOR, True, work, end) > end:
                    _add(p, work, nodes, table, memo, pack(left, later), node, cost + turns)
                    break
        for i in range(_FOUND, abs(end)):
            after = left ^ work[i]
            _add(
                p,
                work,
                nodes,
                table,
                memo,
                pack(after, after_removal(after, stage)),
                node,
                cost + 1,
            )
    return LOST
