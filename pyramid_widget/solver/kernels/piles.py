"""The moves of every game in the family: any number of piles, three cards a draw, and a store.

A position is two numbers. ``cards`` is ``bitboard``'s ``left``, with the stored card's rank (or 0)
above its 52 bits. ``time`` is as in ``bitboard``. The talon's bits run through each pile from its
bottom, and then down the stock. ``p[PILES + k]`` has the cards that lie on pile ``k`` or will be
dealt there, so a pile's top is its highest bit before the cursor.

A move is one word:

- a removal is its cards' bits, with ``HELD`` standing for the stored card;
- ``TURN`` is the draw or the redeal;
- ``storing(bit)`` moves a card to the store.

A *step* is a move, or a storing or-ed with the move that follows it. ``legal_moves`` lists what
``View.legal_moves`` does, in another order; ``steps`` lists fewer, and loses no result by it. With
``p`` from ``problems.parameters``, a game goes::

    cards = prepare_piles(p, ranks, 0)
    time = first_time(p, cards, cursor)
    while not is_cleared(p, cards):
        n = legal_moves(p, cards, time, out, 0)  # choose a move from out[:n]
        cards = played(p, cards, move)
        time = time_after(p, cards, time, move)

With endless passes ``TURN`` is always listed, so it is for the caller to notice an idle round.
Nothing here reads the rank of a card that is not exposed, except under the overlap rule.
"""

from __future__ import annotations

from .bitboard import (
    CONE,
    CURSOR,
    EMPTY,
    FACE_UP,
    KINGS,
    OF_RANK,
    OVERLAP,
    P_SIZE,
    PARTNERS,
    PYRAMID,
    RANK,
    TALON,
    WHOLE_DECK,
    after_removal,
    cursor_at,
    exposed,
    is_last_pass,
    prepare,
    pyramid_pairs,
    turned,
    waste_of,
)
from .engine import Ints, count_bits, highest, kernel, lowest

# Sections of p, after ``bitboard``'s.
TURNS = P_SIZE  # how many cards a draw turns
STORE = P_SIZE + 1  # whether there is one
STORED = P_SIZE + 2  # the rank in it at the start
PILE_COUNT = P_SIZE + 3
PILES = P_SIZE + 4
PILES_P_SIZE = PILES + 8

PLACED = PYRAMID | TALON
HELD = 1 << 52
TURN = 1 << 53
_STORING = 54
APEX = 1
#: No position has this many moves, or steps.
MOST_STEPS = 200


@kernel
def prepare_piles(p: Ints, ranks: Ints, start: int) -> int:
    """``bitboard.prepare``, returning ``cards``."""
    return prepare(p, ranks, start) | p[STORED] * HELD


@kernel
def first_time(p: Ints, cards: int, cursor: int) -> int:
    """The time at the start, when ``cursor`` cards are on the piles. Columns are dealt at once."""
    return cursor_at(cards, cursor) if p[TURNS] else EMPTY


@kernel
def held_rank(cards: int) -> int:
    """The stored card's rank, or 0."""
    return cards >> 52


@kernel
def is_cleared(p: Ints, cards: int) -> bool:
    """Whether the goal is reached."""
    return (cards if p[WHOLE_DECK] else cards & PYRAMID) == 0


@kernel
def storing(bit: int) -> int:
    """The move that stores a card."""
    return lowest(bit) + 1 << _STORING


@kernel
def stored_by(step: int) -> int:
    """The bit of the card that a step stores, or 0."""
    return 1 << (step >> _STORING) >> 1


@kernel
def open_cards(p: Ints, cards: int, time: int) -> int:
    """The exposed cards, but for the stored one."""
    cursor = time & CURSOR
    found, waste = exposed(cards), waste_of(cards, cursor)
    for k in range(p[PILE_COUNT]):
        pile = waste & p[PILES + k]
        if pile:
            found |= 1 << highest(pile)
    if p[FACE_UP]:
        found |= cards & TALON & 1 << 28 + cursor_at(cards, cursor)
    return found


@kernel
def can_turn(p: Ints, cards: int, time: int) -> bool:
    """Whether there is a draw or a redeal."""
    return cards & TALON != 0 and not (time & CURSOR == EMPTY and is_last_pass(p, time))


@kernel
def regroups(p: Ints, time: int) -> bool:
    """Whether taking a card from the waste changes which cards later draws expose."""
    return p[TURNS] > 1 and not is_last_pass(p, time)


@kernel
def played(p: Ints, cards: int, step: int) -> int:
    """The cards after a step."""
    bit = stored_by(step)
    if bit:
        cards ^= bit | p[RANK + lowest(bit)] * HELD
    return (cards & PLACED if step & HELD else cards) ^ step & PLACED


@kernel
def time_after(p: Ints, cards: int, time: int, step: int) -> int:
    """The time after a step, given the ``cards`` that it left."""
    time = after_removal(cards, time)
    if step & TURN:
        for _ in range(1 if time & CURSOR == EMPTY else p[TURNS]):
            time = turned(p, cards, time)
            if time & CURSOR == EMPTY:
                break
    return time


@kernel
def each(bits: int, along: int, out: Ints, n: int) -> int:
    """Append each of these cards, or-ed with ``along``."""
    while bits:
        out[n] = bits & -bits | along
        bits &= bits - 1
        n += 1
    return n


@kernel
def removals(p: Ints, cards: int, free: int, out: Ints, n: int) -> int:
    """Append the removals, given the ``free`` cards from ``open_cards``. Returns the new length."""
    n = each(free & p[KINGS], 0, out, n)
    n = pyramid_pairs(p, cards, free, out, n)
    if held_rank(cards):
        n = each(free & p[OF_RANK + 13 - held_rank(cards)], HELD, out, n)
    return n


@kernel
def storable(p: Ints, cards: int, free: int) -> int:
    """Which of the ``free`` cards may go to the store."""
    return free & ~p[KINGS] if p[STORE] and not held_rank(cards) else 0


@kernel
def legal_moves(p: Ints, cards: int, time: int, out: Ints, n: int) -> int:
    """Append the removals, the storings and then the turn. Returns the new length."""
    free = open_cards(p, cards, time)
    n = removals(p, cards, free, out, n)
    rest = storable(p, cards, free)
    while rest:
        out[n] = storing(rest & -rest)
        rest &= rest - 1
        n += 1
    if can_turn(p, cards, time):
        out[n] = TURN
        n += 1
    return n


@kernel
def count_outside_talon(p: Ints, cards: int, rank: int) -> int:
    """How many cards of a rank are in the pyramid or the store."""
    return count_bits(p[OF_RANK + rank] & cards & PYRAMID) + int(held_rank(cards) == rank)


@kernel
def useful_storings(p: Ints, cards: int, free: int, out: Ints, n: int) -> int:
    """Append the storings of the pyramid's ``free`` cards that may bring anything nearer."""
    rest = storable(p, cards, free)
    while rest:
        bit = rest & -rest
        rest ^= bit
        if p[OVERLAP] or bit == APEX or exposed(cards ^ bit) & ~free:
            out[n] = storing(bit)
            n += 1
    return n


@kernel
def _freed_by(p: Ints, cards: int, time: int, free: int, bit: int, out: Ints, n: int) -> int:
    """Append the steps that store a card and make a removal that it stood in the way of."""
    store, cards = storing(bit), cards ^ bit
    now = open_cards(p, cards, time)
    if p[OVERLAP] and bit & PYRAMID:
        for i in range(n, pyramid_pairs(p, cards, now & PYRAMID, out, n)):
            under = out[i] & ~now
            if under and p[CONE + lowest(under)] & bit:
                out[n] = out[i] | store
                n += 1
    fresh = now & ~free
    n = each(fresh & p[KINGS], store, out, n)
    while fresh:
        card = fresh & -fresh
        fresh ^= card
        partners = p[PARTNERS + lowest(card)]
        n = each(partners & now & ~fresh, card | store, out, n)
        if partners & bit:
            out[n] = card | HELD | store
            n += 1
    return n


@kernel
def steps(p: Ints, cards: int, time: int, free: int, final: int, out: Ints, n: int) -> int:
    """Append the steps worth trying. Returns the new length.

    A storing can always wait for the move that needs it: a removal that the card was in the way
    of, or a turn that would bury it. Only the ``final`` cards are stored with no such move.
    """
    n = removals(p, cards, free, out, n)
    rest = storable(p, cards, free)
    while rest:
        bit = rest & -rest
        rest ^= bit
        n = _freed_by(p, cards, time, free, bit, out, n)
        if bit & final:
            out[n] = storing(bit)
            n += 1
        if bit & TALON and can_turn(p, cards ^ bit, after_removal(cards ^ bit, time)):
            out[n] = storing(bit) | TURN
            n += 1
    if can_turn(p, cards, time):
        out[n] = TURN
        n += 1
    return n


@kernel
def could_have_come_first(step: int, last: int) -> bool:
    """Whether a step that follows a turn leaves the piles alone, and so need not be tried there."""
    return last & TURN != 0 and not (step | stored_by(step)) & (TALON | TURN)
