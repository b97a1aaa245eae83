"""A fair player with no foresight, whose wins grade a deal.

It is greedy: kings first, then whatever takes most from the pyramid and reaches lowest in it. It
stores a card only when that is the one way to a removal. One time in ``SLIP`` it picks at random
among its removals and the draw.

It breaks ties otherwise than ``strategies.greedy`` does. Seeds name the deals that it grades, so
it can never change.
"""

from __future__ import annotations

from .bitboard import KINGS, PYRAMID
from .engine import Ints, count_bits, kernel
from .piles import (
    APEX,
    TURN,
    can_turn,
    first_time,
    is_cleared,
    open_cards,
    played,
    prepare_piles,
    removals,
    steps,
    storable,
    time_after,
)

SLIP = 6
#: With endless passes, it gives up after this many turns in a row.
_PATIENCE = 50
#: Lehmer's generator, whose products fit in 64 bits.
_MULTIPLIER, MODULUS = 48271, (1 << 31) - 1


@kernel
def _greed(p: Ints, step: int) -> int:
    taken = 3 if step & p[KINGS] else count_bits(step & PYRAMID)
    return taken << 28 | step & PYRAMID


def wins_fallibly(p: Ints, ranks: Ints, dice: int, scratch: Ints) -> bool:
    """Play a deal once. ``dice`` is below ``MODULUS``, and with 0 there are no slips."""
    cards = prepare_piles(p, ranks, 0)
    time, idle = first_time(p, cards, 0), 0
    while idle < _PATIENCE and not is_cleared(p, cards):
        free = open_cards(p, cards, time)
        count = removals(p, cards, free, scratch, 0)
        if not count and storable(p, cards, free):
            for i in range(steps(p, cards, time, free, APEX, scratch, 0)):
                scratch[count] = scratch[i]
                count += int(not scratch[i] & TURN)
        step = scratch[count] = TURN
        choices = count + int(can_turn(p, cards, time))
        if not choices:
            break
        for i in range(count):
            if not i or _greed(p, scratch[i]) > _greed(p, step):
                step = scratch[i]
        dice = dice * _MULTIPLIER % MODULUS
        if dice and dice % SLIP == 0:
            step = scratch[dice // SLIP % choices]
        idle = idle + 1 if step == TURN else 0
        cards = played(p, cards, step)
        time = time_after(p, cards, time, step)
    return is_cleared(p, cards)
