"""One search that settles every order of the unseen cards at once, where redeals remain.

The unseen cards are ``loose``: they end each pass, in an order that the search does not read.

- In the *strict* game, a pass may pair them only with cards that were exposed before the first
  one showed. Any order allows that, so a win there is a certain win for a fair player.
- In the *generous* game they are all at hand together, and never cover the waste. No order allows
  more, so a loss there is a certain loss.

With no loose cards both are the real game. The search is ``verdict``'s over the table of shapes,
with a cache that needs no clearing, since ``expectimax`` calls it a million times.

Invariant: as in ``verdict``, but a visit counts only in the search that made it, and a collision
forgets one, which costs time and never a verdict. A full stack or the limit gives ``PAUSED``.
"""

from __future__ import annotations

from .bitboard import (
    CURSOR,
    EMPTY,
    ENDLESS,
    FACE_UP,
    KINGS,
    LOST,
    NEVER,
    OF_RANK,
    PARTNERS,
    PAUSED,
    RANK,
    REDEALS,
    TALON,
    WHOLE_DECK,
    WON,
    after_removal,
    cards_of,
    cycle,
    exposed,
    is_last_pass,
    pack,
    slot_of,
    time_of,
    turned,
    unburied,
    waste_of,
    without,
)
from .easier_game import is_hopeless
from .engine import Ints, highest, kernel, lowest
from .shapes import LISTS, is_as_good_as_won, row_of

# Sections of the array ``plans``. A position is ``pack(left, time)``.
SPENT, _SEARCHES = 0, 1
_VISITS = 2  # two words an entry: a position, and the search that visited it
_SLOTS = 1 << 14
_STACK = _VISITS + 2 * _SLOTS
_FULL = _STACK + (1 << 14)
PLANS_SIZE = _FULL + 1


@kernel
def _push(plans: Ints, top: int, left: int, time: int) -> int:
    """A full stack stays full, which makes the search give up."""
    plans[top] = pack(left, time)
    return min(top + 1, _FULL)


@kernel
def _push_takes(
    p: Ints, shapes: Ints, plans: Ints, top: int, row: int, left: int, card: int, time: int
) -> int:
    """Push each way to pair a talon card with the pyramid."""
    start = row + LISTS + p[RANK + card]
    for at in range(shapes[start], shapes[start + 1]):
        top = _push(plans, top, left & TALON ^ 1 << card | shapes[at], time)
    return top


@kernel
def _push_strict(
    p: Ints, shapes: Ints, plans: Ints, top: int, row: int, left: int, loose: int, time: int
) -> int:
    """Push each set of cards, exposed together, that the loose ones can take as the pass ends."""
    next_pass = turned(p, left & ~loose, time)
    partnered, rest = 0, loose
    while rest:
        partnered |= p[PARTNERS + lowest(rest)]
        rest &= rest - 1
    for at in range(shapes[row + LISTS], shapes[row + LISTS + 1]):
        taken = wanted = partnered & exposed(shapes[at])
        while taken:
            talon, rest = left & TALON, taken
            while rest:
                partners = p[PARTNERS + lowest(rest)] & loose & talon
                if not partners:
                    break
                talon ^= partners & -partners
                rest &= rest - 1
            if not rest:
                shape = without(shapes[at] ^ taken, p[KINGS])
                if next_pass >= 0:
                    top = _push(plans, top, shape | talon, next_pass)
                elif not (p[WHOLE_DECK] and talon):
                    top = _push(plans, top, shape, time)
            taken = (taken - 1) & wanted
    return top


@kernel
def _push_generous(
    p: Ints, shapes: Ints, plans: Ints, top: int, row: int, left: int, loose: int, time: int
) -> int:
    """Push each removal of a loose card."""
    waste = left & TALON ^ loose
    beside = loose * p[WHOLE_DECK] | (1 << highest(waste) if waste else 0)
    while loose:
        card = lowest(loose)
        loose &= ~p[OF_RANK + p[RANK + card]]
        top = _push_takes(p, shapes, plans, top, row, left, card, time)
        partners = p[PARTNERS + card] & beside * p[FACE_UP]
        while partners:
            top = _push(plans, top, left ^ 1 << card ^ partners & -partners, time)
            partners &= partners - 1
    return top


@kernel
def _expand(
    p: Ints,
    shapes: Ints,
    plans: Ints,
    top: int,
    row: int,
    left: int,
    loose: int,
    strict: bool,
    time: int,
    until: int,
) -> int:
    """Push each removal that draws can reach before ``until``, the nearest on top."""
    bottom, known = top, left ^ loose
    for turns in range(cycle(known)):
        cursor = time & CURSOR
        waste = waste_of(known, cursor)
        if waste and not (turns and p[FACE_UP]):  # else it could have gone from the stock
            top = _push_takes(p, shapes, plans, top, row, left, highest(waste), time)
        if cursor != EMPTY and p[FACE_UP]:
            top = _push_takes(p, shapes, plans, top, row, left, 28 + cursor, time)
            if waste and p[PARTNERS + 28 + cursor] >> highest(waste) & 1:
                top = _push(plans, top, left ^ 1 << 28 + cursor ^ 1 << highest(waste), time)
        if cursor == EMPTY and loose:
            if strict:
                top = _push_strict(p, shapes, plans, top, row, left, loose, time)
            else:
                top = _push_generous(p, shapes, plans, top, row, left, loose, time)
        time = turned(p, known, time)
        if time < 0 or time > until:
            break
    for i in range((top - bottom) // 2):
        plans[bottom + i], plans[top - 1 - i] = plans[top - 1 - i], plans[bottom + i]
    return top


@kernel
def settle(
    p: Ints,
    shapes: Ints,
    plans: Ints,
    memo: Ints,
    left: int,
    cursor: int,
    seen: int,
    strict: bool,
    limit: int,
) -> int:
    """The verdict with the talon loose from index ``seen``, or ``PAUSED`` past the limit."""
    ordered = (1 << 28 + seen) - 1
    plans[_SEARCHES] += 1
    limit += plans[SPENT]
    top = _push(plans, _STACK, left, cursor)
    while top > _STACK:
        if top == _FULL:
            return PAUSED
        top -= 1
        left, time = cards_of(plans[top]), time_of(plans[top])
        time = after_removal(left & ordered, time)
        if is_last_pass(p, time):
            reachable = unburied(p, left, min(time & CURSOR, seen))
            if reachable != left and p[WHOLE_DECK]:
                continue
            left = reachable
        since = 0 if p[REDEALS] == ENDLESS else time
        slot, until = _VISITS + 2 * slot_of(left, _SLOTS), NEVER
        if plans[slot + 1] == plans[_SEARCHES] and cards_of(plans[slot]) == left:
            until = time_of(plans[slot])
        if since >= until or is_hopeless(p, left, memo):
            continue
        row = row_of(shapes, left)
        if is_as_good_as_won(p, shapes, row, left):
            return WON
        if plans[SPENT] >= limit:
            return PAUSED
        plans[SPENT] += 1
        plans[slot], plans[slot + 1] = pack(left, since), plans[_SEARCHES]
        top = _expand(p, shapes, plans, top, row, left, left & ~ordered, strict, time, until)
    return LOST
