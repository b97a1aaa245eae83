"""A table of what each shape of one pyramid allows. A shape is a bit for each place still filled.

Kings are left out: one can always go as soon as it shows. Pairs within the pyramid wait until
they uncover a card that is about to be used: waiting costs nothing, and the player learns more.

The table starts with a hash of the rows. A row is its shape, then where each of 13 lists starts
and the last one ends. List 0 holds the shapes that pairs within the pyramid can reach, in
increasing order. List ``rank`` holds the shapes after a talon card of that rank has paired.
"""

from __future__ import annotations

from functools import cache
from itertools import accumulate, chain

from ...game.parts import KING
from .bitboard import (
    KINGS,
    PYRAMID,
    RANK,
    WHOLE_DECK,
    exposed,
    pyramid_pairs,
    slot_of,
    without,
)
from .engine import Ints, kernel, lowest

#: No pyramid has more shapes, so no list is longer.
MOST_SHAPES = 1430
_SLOTS = 1 << 12
LISTS = 1


@kernel
def row_of(shapes: Ints, left: int) -> int:
    """Where the row for this position's pyramid starts."""
    slot = slot_of(left & PYRAMID, _SLOTS)
    while shapes[shapes[slot]] != left & PYRAMID:
        slot = (slot + 1) & (_SLOTS - 1)
    return shapes[slot]


@kernel
def is_as_good_as_won(p: Ints, shapes: Ints, row: int, left: int) -> bool:
    """Whether pairs within the pyramid are all that a win still needs."""
    return shapes[shapes[row + LISTS]] == 0 and not (p[WHOLE_DECK] and left > PYRAMID)


def shape_table(p: Ints, pyramid: int) -> list[int]:
    """The table for a pyramid, and every shape that it can become."""

    @cache
    def closure(shape: int) -> frozenset[int]:
        pairs = [0] * 32
        count = pyramid_pairs(p, shape, exposed(shape), pairs, 0)
        after = (without(shape ^ pair, p[KINGS]) for pair in pairs[:count])
        return frozenset([shape]).union(*map(closure, after))

    @cache
    def steps(shape: int) -> list[tuple[int, int]]:
        """For each exposed card, its partner's rank and the shape without it."""
        found, rest = [], exposed(shape)
        while rest:
            place = lowest(rest)
            found.append((KING - p[RANK + place], without(shape ^ 1 << place, p[KINGS])))
            rest &= rest - 1
        return found

    def lists(shape: int) -> list[list[int]]:
        by_rank: list[set[int]] = [set() for _ in range(KING)]
        for rank, after in chain.from_iterable(map(steps, closure(shape))):
            by_rank[rank].add(after)
        # A shape that another leads to has made a pair that could have waited.
        needed = [each.difference(*(closure(s) - {s} for s in each)) for each in by_rank[1:]]
        return [sorted(each) for each in (closure(shape), *needed)]

    table = [0] * _SLOTS
    waiting = [without(pyramid, p[KINGS])]
    known = set(waiting)
    for shape in waiting:
        slot = slot_of(shape, _SLOTS)
        while table[slot]:
            slot = (slot + 1) & (_SLOTS - 1)
        table[slot] = len(table)
        row = lists(shape)
        starts = accumulate(map(len, row), initial=len(table) + LISTS + KING + 1)
        table += [shape, *starts, *chain.from_iterable(row)]
        new = {after for _, after in steps(shape)} - known
        known |= new
        waiting += new
    return table
