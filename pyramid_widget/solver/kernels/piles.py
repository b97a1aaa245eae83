"""The moves of every game in the family: any number of piles, three cards a draw, and a store.

A position is two numbers. ``cards`` is ``bitboard``'s ``left``, with the stored card's rank (or 0)
above its 52 bits. ``stage`` is as in ``bitboard``. The talon's bits run through each pile from its
bottom, and then down the stock. ``p[PILES + k]`` has the cards that lie on pile ``k`` or will be
dealt there, so a pile's top is its highest bit before the cursor.

A redeal of several wastes changes the talon's order, but every card keeps its bit. The stage then
holds, above its usual bits, the 24 of the talon at each redeal. ``_arrange`` works out the pass's
order from those, and the cursor is an index into it. A word has room for two such redeals.

A move is one word:

- a removal is its cards' bits, with ``HELD`` standing for the stored card;
- ``TURN`` is the draw or the redeal;
- ``storing(bit)`` moves a card to the store.

A *step* is a move, or a storing or-ed with the move that follows it. ``legal_moves`` lists what
``View.legal_moves`` does, in another order; ``steps`` lists fewer, and loses no result by it. With
``p`` from ``problems.parameters``, a game goes::

    cards = prepare_piles(p, ranks, 0)
    stage = first_stage(p, cards, cursor)
    while not is_cleared(p, cards):
        n = legal_moves(p, cards, stage, out, 0)  # choose a move from out[:n]
        cards = played(p, cards, move)
        stage = stage_after(p, cards, stage, move)

With endless passes ``TURN`` is always listed, so it is for the caller to notice an idle round.
Nothing here reads the rank of a card that is not exposed, except under the overlap rule.
"""

from __future__ import annotations

from . import bitboard
from .bitboard import CURSOR, EMPTY, KINGS, NEVER, OF_RANK, P_SIZE, PYRAMID, TALON, is_last_pass
from .engine import Ints, count_bits, highest, lowest, seldom

# Sections of p, after ``bitboard``'s.
TURNS = P_SIZE  # how many cards a draw turns
STORE = P_SIZE + 1  # whether there is one
STORED = P_SIZE + 2  # the rank in it at the start
PILE_COUNT = P_SIZE + 3
PILES = P_SIZE + 4
_ARRANGED = PILES + 8  # the redeals for which the next section is filled in
_ORDER = _ARRANGED + 1  # the bits of a later pass's cards in order, and then 0
PILES_P_SIZE = _ORDER + 2 * (EMPTY + 1)
#: How many redeals of several wastes a stage can hold.
MOST_REARRANGINGS = 2

PLACED = PYRAMID | TALON
HELD = 1 << 52
TURN = 1 << 53
_STORING = 54
APEX = 1
#: No position has this many moves, or steps.
MOST_STEPS = 200


def prepare_piles(p: Ints, ranks: Ints, start: int) -> int:
    """``bitboard.prepare``, returning ``cards``."""
    return bitboard.prepare(p, ranks, start) | p[STORED] * HELD


def first_stage(p: Ints, cards: int, cursor: int) -> int:
    """The stage at the start, when ``cursor`` cards are on the piles. Columns are dealt at once."""
    return bitboard.cursor_at(cards, cursor) if p[TURNS] else EMPTY


def held_rank(cards: int) -> int:
    """The stored card's rank, or 0."""
    return cards >> 52


def is_cleared(p: Ints, cards: int) -> bool:
    """Whether the goal is reached."""
    return (cards if p[bitboard.WHOLE_DECK] else cards & PYRAMID) == 0


def storing(bit: int) -> int:
    """The move that stores a card."""
    return lowest(bit) + 1 << _STORING


def stored_by(step: int) -> int:
    """The bit of the card that a step stores, or 0."""
    return 1 << (step >> _STORING) >> 1


@seldom
def _arrange(p: Ints, stage: int) -> None:
    """Fill in the order of a pass that follows a redeal of several wastes."""
    redeals = stage >> bitboard.STAGE_BITS
    if p[_ARRANGED] == redeals:
        return
    p[_ARRANGED], end = redeals, _ORDER
    for k in range(p[PILE_COUNT] - 1, -1, -1):
        end = each(p[PILES + k] & (redeals & (1 << EMPTY) - 1) << 28, 0, p, end)
    if redeals >> EMPTY:
        count, end, before = end - _ORDER, _ORDER, _ORDER + EMPTY + 1
        for i in range(count):
            p[before + i] = p[_ORDER + i]
        for k in range(p[PILE_COUNT] - 1, -1, -1):
            for i in range(k, count, p[PILE_COUNT]):
                end = each(p[before + i] & redeals >> EMPTY << 28, 0, p, end)
    for i in range(end, _ORDER + EMPTY + 1):
        p[i] = 0


def top_of(p: Ints, cards: int, stage: int, k: int) -> int:
    """The bit of a pile's top card, or 0."""
    cursor = stage & CURSOR
    if stage <= NEVER:
        pile = bitboard.waste_of(cards, cursor) & p[PILES + k]
        return 1 << highest(pile) if pile else 0
    _arrange(p, stage)
    at = cursor - p[PILE_COUNT] + k
    while at >= 0 and not cards & p[_ORDER + at]:
        at -= p[PILE_COUNT]
    return p[_ORDER + at] if at >= 0 else 0


def stock_of(p: Ints, cards: int, stage: int) -> int:
    """The cards that this pass has still to turn."""
    if stage <= NEVER:
        return cards & TALON ^ bitboard.waste_of(cards, stage & CURSOR)
    _arrange(p, stage)
    stock = 0
    for at in range(stage & CURSOR, EMPTY):
        stock |= p[_ORDER + at]
    return stock


def open_cards(p: Ints, cards: int, stage: int) -> int:
    """The exposed cards, but for the stored one."""
    found = bitboard.exposed(cards)
    for k in range(p[PILE_COUNT]):
        found |= top_of(p, cards, stage, k)
    if p[bitboard.FACE_UP]:
        found |= cards & TALON & 1 << 28 + bitboard.cursor_at(cards, stage & CURSOR)
    return found


def can_turn(p: Ints, cards: int, stage: int) -> bool:
    """Whether there is a draw or a redeal."""
    return cards & TALON != 0 and not (stage & CURSOR == EMPTY and is_last_pass(p, stage))


def regroups(p: Ints, stage: int) -> bool:
    """Whether taking a card from the waste changes which cards later draws expose."""
    return p[TURNS] > 1 and not is_last_pass(p, stage)


def played(p: Ints, cards: int, step: int) -> int:
    """The cards after a step."""
    bit = stored_by(step)
    if bit:
        cards ^= bit | p[bitboard.RANK + lowest(bit)] * HELD
    return (cards & PLACED if step & HELD else cards) ^ step & PLACED


def stage_after(p: Ints, cards: int, stage: int, step: int) -> int:
    """The stage after a step, given the ``cards`` that it left."""
    if stage <= NEVER:
        stage = bitboard.after_removal(cards, stage)
    if not step & TURN:
        return stage
    cursor = stage & CURSOR
    if cursor == EMPTY and p[PILE_COUNT] > 1:
        shift = bitboard.STAGE_BITS + EMPTY if stage > NEVER else bitboard.STAGE_BITS
        return (stage | CURSOR) + 1 | (cards & TALON) >> 28 << shift
    if stage > NEVER:
        _arrange(p, stage)
        return stage + p[TURNS] if p[_ORDER + cursor + p[TURNS]] else stage - cursor + EMPTY
    for _ in range(1 if cursor == EMPTY else p[TURNS]):
        stage = bitboard.turned(p, cards, stage)
        if stage & CURSOR == EMPTY:
            break
    return stage


def each(bits: int, along: int, out: Ints, n: int) -> int:
    """Append each of these cards, or-ed with ``along``."""
    while bits:
        out[n] = bits & -bits | along
        bits &= bits - 1
        n += 1
    return n


def removals(p: Ints, cards: int, free: int, out: Ints, n: int) -> int:
    """Append the removals, given the ``free`` cards from ``open_cards``. Returns the new length."""
    n = each(free & p[KINGS], 0, out, n)
    n = bitboard.pyramid_pairs(p, cards, free, out, n)
    if held_rank(cards):
        n = each(free & p[OF_RANK + 13 - held_rank(cards)], HELD, out, n)
    return n


def storable(p: Ints, cards: int, free: int) -> int:
    """Which of the ``free`` cards may go to the store."""
    return free & ~p[KINGS] if p[STORE] and not held_rank(cards) else 0


def storings(p: Ints, cards: int, free: int, out: Ints, n: int) -> int:
    """Append the storings of the ``free`` cards. Returns the new length."""
    rest = storable(p, cards, free)
    while rest:
        out[n] = storing(rest & -rest)
        rest &= rest - 1
        n += 1
    return n


def legal_moves(p: Ints, cards: int, stage: int, out: Ints, n: int) -> int:
    """Append the removals, the storings and then the turn. Returns the new length."""
    free = open_cards(p, cards, stage)
    n = storings(p, cards, free, out, removals(p, cards, free, out, n))
    if can_turn(p, cards, stage):
        out[n] = TURN
        n += 1
    return n


def count_outside_talon(p: Ints, cards: int, rank: int) -> int:
    """How many cards of a rank are in the pyramid or the store."""
    return count_bits(p[OF_RANK + rank] & cards & PYRAMID) + int(held_rank(cards) == rank)


def useful_storings(p: Ints, cards: int, free: int, out: Ints, n: int) -> int:
    """Append the storings of the pyramid's ``free`` cards that may bring anything nearer."""
    rest = storable(p, cards, free)
    while rest:
        bit = rest & -rest
        rest ^= bit
        if p[bitboard.OVERLAP] or bit == APEX or bitboard.exposed(cards ^ bit) & ~free:
            out[n] = storing(bit)
            n += 1
    return n


def _freed_by(p: Ints, cards: int, stage: int, free: int, bit: int, out: Ints, n: int) -> int:
    """Append the steps that store a card and make a removal that it stood in the way of."""
    store, cards = storing(bit), cards ^ bit
    now = open_cards(p, cards, stage)
    if p[bitboard.OVERLAP] and bit & PYRAMID:
        for i in range(n, bitboard.pyramid_pairs(p, cards, now & PYRAMID, out, n)):
            under = out[i] & ~now
            if under and p[bitboard.CONE + lowest(under)] & bit:
                out[n] = out[i] | store
                n += 1
    fresh = now & ~free
    n = each(fresh & p[KINGS], store, out, n)
    while fresh:
        card = fresh & -fresh
        fresh ^= card
        partners = p[bitboard.PARTNERS + lowest(card)]
        n = each(partners & now & ~fresh, card | store, out, n)
        if partners & bit:
            out[n] = card | HELD | store
            n += 1
    return n


def steps(p: Ints, cards: int, stage: int, free: int, final: int, out: Ints, n: int) -> int:
    """Append the steps worth trying. Returns the new length.

    A storing can always wait for the move that needs it: a removal that the card was in the way
    of, or a turn that would bury it. Only the ``final`` cards are stored with no such move.
    """
    n = removals(p, cards, free, out, n)
    rest = storable(p, cards, free)
    while rest:
        bit = rest & -rest
        rest ^= bit
        n = _freed_by(p, cards, stage, free, bit, out, n)
        if bit & final:
            out[n] = storing(bit)
            n += 1
        if bit & TALON and can_turn(p, cards ^ bit, stage_after(p, cards ^ bit, stage, 0)):
            out[n] = storing(bit) | TURN
            n += 1
    if can_turn(p, cards, stage):
        out[n] = TURN
        n += 1
    return n


def could_have_come_first(step: int, last: int) -> bool:
    """Whether a step that follows a turn leaves the piles alone, and so need not be tried there."""
    return last & TURN != 0 and not (step | stored_by(step)) & (TALON | TURN)
