"""A shortest win, by A* with a bucket for each estimated length.

A step is a removal with the kings that it uncovers, or the draws up to the next card of any use.
A pair within the pyramid waits until it helps to free a card for the talon's top, or to finish:
it costs the same whenever it is made.

Invariant: a node waits in the bucket for its cost plus ``moves_needed``, which never overestimates,
or in the current bucket if that is later. All buckets before ``BOUND`` are empty, so no win is
shorter than ``BOUND``, and the first won node that comes up is a shortest one.
"""

from __future__ import annotations

from itertools import pairwise

from . import bitboard
from .bitboard import EMPTY, FACE_UP, KINGS, PARTNERS, PYRAMID, exposed, pack, pyramid_pairs, turned
from .easier_game import MEMO_SIZE, is_hopeless
from .engine import Ints, count_bits, highest, lowest
from .expectimax import MOST_SHAPES
from .piles import MOST_STEPS, each

# A lower bound on the moves that a win still needs: the less of winning in this pass and later.
#
# It is worked out for every node, so all ranks are counted at once. A *tally* has four bits a rank:
# ace to six in its low half, and their partners queen to seven, in step, in its high half. The
# talon is tallied under its partners' ranks, as the supply for the pyramid.

# Sections of the array ``memo``, after ``easier_game``'s.
_SUPPLY = MEMO_SIZE  # by each byte of the talon's bits, its tally
_MATES = _SUPPLY + 3 * 256  # by place, the places that it could ever pair with
_VERDICTS = _MATES + 28  # a cache of ``is_hopeless``
_VERDICT_SLOTS = _SHAPE_SLOTS = 1 << 12
_WAITING = _VERDICTS + _VERDICT_SLOTS  # a stack of shapes
_TAKES = _WAITING + 28 * 32  # the cards and the pairs that can go from its top one
_SLOTS = _TAKES + 32  # a hash of the rows
_ROWS = _SLOTS + _SHAPE_SLOTS
# A *shape* is a pyramid with no king exposed. Its row has the shape, and then these fields.
_HELD, _PAIRS = 1, 2  # its tally, and how many of each rank can pair within it
_REACH = 3  # the cards that pairs within it can expose, and ``_CLEARED`` if they can take all
# By cursor, the fewest moves that clear it, kings aside, if any card can go for one move. A card
# that pairs with the stock's top goes for none, as that saves a draw, but only in its turn.
# Those 25 numbers have six bits each, ten to a word.
_EXTRA, _ROW_SIZE = 4, 7
_ONES = sum(1 << 6 * field for field in range(10))
ESTIMATE_SIZE = _ROWS + MOST_SHAPES * _ROW_SIZE
_CLEARED = 1 << 52
_HALF = (1 << 24) - 1
_EIGHTS = 0x888888888888


def _one(rank: int) -> int:
    """The tally of a card. Kings and gaps count for nothing."""
    if rank <= 0 or rank >= 13:
        return 0
    return 1 << 4 * (rank - 1 if rank < 7 else 18 - rank)


def _excess(a: int, b: int) -> int:
    """Rank by rank, how far one tally is above another."""
    difference = (a | _EIGHTS) - b
    above = difference & _EIGHTS
    return difference & above - (above >> 3)


def _least(a: int, b: int) -> int:
    return a - _excess(a, b)


def _sum(tally: int) -> int:
    return ((tally + (tally >> 4)) & 0x0F0F0F0F0F0F) * 0x010101010101 >> 40 & 255


def _fill_tables(p: Ints, memo: Ints) -> None:
    for table in range(3):
        at = _SUPPLY + 256 * table
        for bits in range(1, 256):
            rank = p[bitboard.RANK + 28 + 8 * table + lowest(bits)]
            memo[at + bits] = memo[at + (bits & bits - 1)] + _one(13 - rank)
    for place in range(28):
        for other in range(28):
            in_the_way = (p[bitboard.CONE + place] >> other | p[bitboard.CONE + other] >> place) & 1
            if p[bitboard.OVERLAP] or not in_the_way:
                memo[_MATES + place] |= p[PARTNERS + place] & 1 << other


def _supply(memo: Ints, cards: int) -> int:
    return (
        memo[_SUPPLY + (cards >> 28 & 255)]
        + memo[_SUPPLY + 256 + (cards >> 36 & 255)]
        + memo[_SUPPLY + 512 + (cards >> 44 & 255)]
    )


def _slot(memo: Ints, shape: int) -> int:
    """The place in the hash that says where a shape's row is, or has 0 if it has none yet."""
    slot = bitboard.slot_of(shape, _SHAPE_SLOTS)
    while memo[_SLOTS + slot] and memo[memo[_SLOTS + slot]] != shape:
        slot = (slot + 1) & (_SHAPE_SLOTS - 1)
    return _SLOTS + slot


def _row(p: Ints, memo: Ints, left: int) -> int:
    """Where the row starts that serves these cards, or 0."""
    return memo[_slot(memo, bitboard.without(left & PYRAMID, p[KINGS]))]


def _extra(memo: Ints, row: int, cursor: int) -> int:
    return memo[row + _EXTRA + cursor // 10] >> 6 * (cursor % 10) & 31


def _lower(memo: Ints, at: int, limits: int) -> None:
    """Bring each of a word's ten numbers down to its limit."""
    difference = (memo[at] | 32 * _ONES) - limits
    above = difference & 32 * _ONES
    memo[at] -= difference & above - (above >> 5)


def _fill_row(p: Ints, memo: Ints, row: int, shape: int, end: int) -> None:
    """Work out a row from those of the shapes that ``memo[_TAKES:end]`` lead to."""
    rest, held, able = shape, 0, 0
    while rest:
        one = _one(p[bitboard.RANK + lowest(rest)])
        held += one
        able += one if memo[_MATES + lowest(rest)] & shape else 0
        rest &= rest - 1
    pairs = _least(able & _HALF, able >> 24)
    memo[row], memo[row + _HELD], memo[row + _PAIRS] = shape, held, pairs << 24 | pairs
    memo[row + _REACH] = exposed(shape) if shape else _CLEARED
    for at in range(_EXTRA, _ROW_SIZE):
        memo[row + at] = count_bits(shape) * _ONES
    for i in range(_TAKES, end):
        take = memo[i]
        after, direct = _row(p, memo, shape ^ take), 0
        if take & take - 1:
            memo[row + _REACH] |= memo[after + _REACH]
        elif p[FACE_UP]:
            direct = p[PARTNERS + lowest(take)] >> 28
        for at in range(_EXTRA, _ROW_SIZE):
            _lower(memo, row + at, memo[after + at] + _ONES)
        while direct:
            word, field = lowest(direct) // 10, lowest(direct) % 10
            limits = _extra(memo, after, lowest(direct) + 1) * _ONES
            for at in range(_EXTRA, _EXTRA + word):
                _lower(memo, row + at, limits)
            _lower(memo, row + _EXTRA + word, limits | 31 * _ONES & -64 << 6 * field)
            direct &= direct - 1


def _fill_rows(p: Ints, memo: Ints, pyramid: int) -> None:
    """Make a row for each shape that a pyramid can become, the smaller ones first."""
    row, top = _ROWS, _WAITING
    memo[top] = bitboard.without(pyramid, p[KINGS])
    while top >= _WAITING:
        shape, below = memo[top], top
        slot = _slot(memo, shape)
        if memo[slot]:
            top -= 1
            continue
        end = pyramid_pairs(p, shape, exposed(shape), memo, each(exposed(shape), 0, memo, _TAKES))
        for i in range(_TAKES, end):
            memo[top + 1] = bitboard.without(shape ^ memo[i], p[KINGS])
            top += int(not memo[_slot(memo, memo[top + 1])])
        if top == below:
            _fill_row(p, memo, row, shape, end)
            memo[slot], row = row, row + _ROW_SIZE


def _is_short(p: Ints, left: int, held: int, memo: Ints) -> bool:
    """``is_hopeless``, for the goal of clearing the pyramid."""
    short = _excess(held, _supply(memo, left))
    if not short:
        return False
    key = left & PYRAMID | (short & _HALF) + _excess(short >> 24, short & _HALF) << 28
    at = _VERDICTS + bitboard.slot_of(key, _VERDICT_SLOTS)
    if memo[at] >> 1 != key:
        memo[at] = key << 1 | int(is_hopeless(p, left, memo))
    return memo[at] & 1 == 1


def _down_to(p: Ints, left: int, among: int, short: int) -> int:
    """The talon as far as a win must reach into it.

    That is to the first partner of the apex, which goes last, and far enough ``among`` some cards
    to supply what is ``short``.
    """
    partners = p[PARTNERS] & left & bitboard.TALON
    last = 0 if p[bitboard.OVERLAP] else partners & -partners
    while short:
        index = lowest(short) >> 2
        theirs = among & p[bitboard.OF_RANK + (12 - index if index < 6 else index - 5)]
        for _ in range(1, short >> 4 * index & 7):
            theirs &= theirs - 1
        last = max(last, theirs & -theirs)
        short &= ~(15 << 4 * index)
    return left & bitboard.TALON & 2 * last - 1 if last else 0


def _total(p: Ints, left: int, held: int, pairs: int, turned: int, memo: Ints) -> int:
    """The removals that clear the pyramid, and the draws of the ``turned`` cards."""
    # A card that pairs from the stock's top saves its draw; a pair in the pyramid saves a removal.
    direct = _least(held, _supply(memo, turned)) if p[FACE_UP] else 0
    rest = held - direct
    within = _least(_least(rest & _HALF, rest >> 24), pairs & _HALF)
    return count_bits(left & PYRAMID | turned) - _sum(direct + within)


def _for_the_deck(p: Ints, left: int, stage: int, stock: int, reachable: int, memo: Ints) -> int:
    """The bound when every card must go: each buried one takes a redeal and another draw."""
    buried = left ^ reachable
    if (buried and bitboard.is_last_pass(p, stage)) or is_hopeless(p, left, memo):
        return -1
    removals = count_bits(left & p[KINGS]) + count_bits(left & ~p[KINGS]) // 2
    draws = count_bits(stock | buried)
    return (max(removals, draws) if p[FACE_UP] else removals + draws) + int(buried != 0)


def moves_needed(p: Ints, left: int, stage: int, memo: Ints) -> int:
    """The bound, or -1 if there is no win."""
    cursor = stage & bitboard.CURSOR
    stock = left & bitboard.TALON & -(1 << (28 + cursor))
    row = memo[_slot(memo, left & PYRAMID)]
    held, pairs = memo[row + _HELD], memo[row + _PAIRS]
    if not p[bitboard.WHOLE_DECK] and _is_short(p, left, held, memo):
        return -1
    reachable = bitboard.unburied(p, left, cursor)
    if p[bitboard.WHOLE_DECK]:
        return _for_the_deck(p, left, stage, stock, reachable, memo)
    wanted, now = held - pairs, -1
    extra = _extra(memo, row, cursor) + count_bits(left & PYRAMID & p[KINGS])
    if reachable == left or not _is_short(p, reachable, held, memo):
        short = _excess(wanted, _supply(memo, reachable ^ stock))
        passed = _down_to(p, reachable, stock, short) & stock
        now = max(_total(p, left, held, pairs, passed, memo), count_bits(passed) + extra)
    if bitboard.is_last_pass(p, stage) or reachable == left:
        return now
    # The waste cards that cost a move each before a win in a later pass.
    again = _down_to(p, left, left ^ reachable, _excess(wanted, _supply(memo, reachable))) & ~stock
    rest = again & reachable
    while rest:
        if not p[FACE_UP] or p[PARTNERS + lowest(rest)] & stock:  # it might go at no extra cost
            again ^= rest & -rest
        rest &= rest - 1
    extra += count_bits(stock | again)
    if p[FACE_UP]:
        extra -= _sum(_least(held, _supply(memo, again)))
    later = max(_total(p, left, held, pairs, stock | again, memo), extra) + 1
    return later if now < 0 else min(now, later)


# Sections of the array ``work``, here and in ``pile_shortest``.
NODES, BOUND = 0, 1
FOUND = 2
#: One expansion adds fewer nodes than this.
SLACK = MOST_STEPS
_BUCKETS = FOUND + SLACK
_LONGEST = 2048
WORK_SIZE = _BUCKETS + 2 * _LONGEST

#: A node is so many words of ``nodes``. The first has its cost, its parent and the next node in its
#: bucket, and the second its position. Node 0 stands for none.
WORDS = 2
_PARENT_SHIFT, COST_SHIFT = 26, 52
_INDEX = (1 << _PARENT_SHIFT) - 1
MOST_NODES = _INDEX - SLACK


def new_node(work: Ints, nodes: Ints, words: int, parent: int, cost: int, needed: int) -> int:
    """Put a node in its bucket. Returns its number, for the caller to give it a position."""
    bucket = _BUCKETS + max(cost + needed, work[BOUND])
    work[NODES] += 1
    nodes[words * work[NODES]] = cost << COST_SHIFT | parent << _PARENT_SHIFT | work[bucket]
    work[bucket] = work[NODES]
    return work[NODES]


def next_node(work: Ints) -> int:
    """The node to expand next, or 0 if there is none."""
    while work[BOUND] < _LONGEST and not work[_BUCKETS + work[BOUND]]:
        work[BOUND] += 1
    return work[_BUCKETS + work[BOUND]] if work[BOUND] < _LONGEST else 0


def take_node(work: Ints, links: int) -> None:
    """Take that node from its bucket, given its first word."""
    work[_BUCKETS + work[BOUND]] = links & _INDEX


def path(work: Ints, nodes: Ints, words: int) -> list[int]:
    """After a win, the second words of the nodes that lead to it, from node 0 on."""
    way = [next_node(work)]
    while way[-1]:
        way.append(int(nodes[words * way[-1]]) >> _PARENT_SHIFT & _INDEX)
    return [int(nodes[words * node + 1]) for node in reversed(way)]


def _find(nodes: Ints, table: Ints, position: int) -> int:
    slot = bitboard.slot_of(position, len(table))
    while table[slot] and nodes[2 * table[slot] + 1] != position:
        slot = (slot + 1) & (len(table) - 1)
    return slot


def reindex(nodes: Ints, count: int, table: Ints) -> None:
    """Fill a larger table."""
    for node in range(1, count + 1):
        table[_find(nodes, table, nodes[2 * node + 1])] = node


def _partners_of_tops(p: Ints, left: int, cursor: int, drawn: bool) -> int:
    """The cards that pair with one that ``talon_moves`` would try."""
    waste = bitboard.waste_of(left, cursor)
    partners = p[PARTNERS + highest(waste)] if waste and not (drawn and p[FACE_UP]) else 0
    return partners | p[PARTNERS + 28 + cursor] if p[FACE_UP] and cursor != EMPTY else partners


def _steps(p: Ints, work: Ints, memo: Ints, left: int, stage: int, drawn: bool) -> int:
    """List the removals, then minus a count of draws packed with their stage. Returns the end."""
    open_cards, cursor = exposed(left), stage & bitboard.CURSOR
    n = bitboard.talon_moves(p, left, open_cards, cursor, drawn, work, FOUND)
    for i in range(FOUND, n if p[bitboard.WHOLE_DECK] else 0):
        if work[i] & p[KINGS]:
            work[FOUND] = work[i]
            return FOUND + 1
    reach = memo[memo[_slot(memo, left & PYRAMID)] + _REACH]
    wanted = (_partners_of_tops(p, left, cursor, drawn) | _CLEARED) & reach & ~open_cards
    for i in range(n, pyramid_pairs(p, left, open_cards, work, n) if wanted else 0):
        if memo[_row(p, memo, left ^ work[i]) + _REACH] & wanted:
            work[n] = work[i]
            n += 1
    # Removing a face-up king costs what drawing it does, and it is then out of the way.
    if p[FACE_UP] and (left & p[KINGS]) >> 28 + cursor & 1:
        return n
    for turns in range(1, bitboard.cycle(left)):
        stage = turned(p, left, stage)
        if stage < 0:
            break
        useful = _partners_of_tops(p, left, stage & bitboard.CURSOR, True) & reach
        if useful or bitboard.talon_moves(p, left, 0, stage & bitboard.CURSOR, True, work, n) > n:
            work[n] = -pack(turns, stage)
            return n + 1
    return n


def search(
    p: Ints, ranks: Ints, cursor: int, work: Ints, nodes: Ints, table: Ints, memo: Ints, limit: int
) -> int:
    """Start on the position in ``ranks``, or go on with it, until ``limit`` nodes are stored."""
    if not work[NODES]:
        left = bitboard.prepare(p, ranks, 0)
        _fill_tables(p, memo)
        _fill_rows(p, memo, left & PYRAMID)
        start, stage = bitboard.without(left, p[KINGS]), bitboard.cursor_at(left, cursor)
        nodes[1], nodes[3] = pack(left, stage), pack(start, stage)
        new_node(work, nodes, WORDS, 0, count_bits(left ^ start), 0)
    while next_node(work):
        node = next_node(work)
        links, position = nodes[2 * node], nodes[2 * node + 1]
        left, stage = bitboard.cards_of(position), bitboard.stage_of(position)
        if bitboard.is_won(p, left):
            return bitboard.WON
        if work[NODES] >= limit:
            return bitboard.PAUSED
        take_node(work, links)
        parent = links >> _PARENT_SHIFT & _INDEX
        drawn = node > 1 and bitboard.cards_of(nodes[2 * parent + 1]) == left
        for i in range(_steps(p, work, memo, left, stage, drawn) - 1, FOUND - 1, -1):
            if work[i] < 0:
                after, later, moves = left, bitboard.stage_of(-work[i]), bitboard.cards_of(-work[i])
            else:
                after = bitboard.without(left ^ work[i], p[KINGS])
                later = bitboard.after_removal(after, stage)
                moves = 1 + count_bits(left ^ work[i] ^ after)
            slot, cost = _find(nodes, table, pack(after, later)), (links >> COST_SHIFT) + moves
            if table[slot] and nodes[2 * table[slot]] >> COST_SHIFT <= cost:
                continue
            needed = 0 if bitboard.is_won(p, after) else moves_needed(p, after, later, memo)
            if needed >= 0:
                table[slot] = new_node(work, nodes, WORDS, node, cost, needed)
                nodes[2 * table[slot] + 1] = pack(after, later)
    return bitboard.LOST


def line(p: Ints, work: Ints, nodes: Ints) -> list[int]:
    """Every move of the win that was found."""
    moves = []
    for before, after in pairwise(path(work, nodes, WORDS)):
        gone, stage = bitboard.cards_of(before ^ after), bitboard.stage_of(before)
        kings = gone & int(p[KINGS]) & PYRAMID
        if gone != kings:
            moves.append(gone ^ kings)
        while kings:
            moves.append(1 << highest(kings))
            kings ^= moves[-1]
        while not gone and stage != bitboard.stage_of(after):
            moves.append(bitboard.REDEAL if stage & bitboard.CURSOR == EMPTY else bitboard.DRAW)
            stage = turned(p, bitboard.cards_of(after), stage)
    return moves
