"""A lower bound on the moves that a win still needs: the less of winning in this pass and later."""

from __future__ import annotations

from .bitboard import (
    CURSOR,
    FACE_UP,
    KINGS,
    OF_RANK,
    OVERLAP,
    PARTNERS,
    PYRAMID,
    TALON,
    WHOLE_DECK,
    is_last_pass,
    unburied,
)
from .engine import Ints, count_bits, kernel, lowest
from .relaxed import relaxed_pairs


@kernel
def moves_needed(p: Ints, left: int, time: int, memo: Ints) -> int:
    """The bound, or -1 if there is no win."""
    cursor = time & CURSOR
    stock = left & TALON & -(1 << (28 + cursor))
    reachable = unburied(p, left, cursor)
    best = not p[WHOLE_DECK]
    pairs = relaxed_pairs(p, reachable, best, memo) if best or reachable == left else -1
    now = -1 if pairs < 0 else _total(p, reachable, pairs, _turned_now(p, reachable, stock))
    if is_last_pass(p, time) or (now >= 0 and reachable == left):
        return now
    pairs = relaxed_pairs(p, left, best, memo)
    if pairs < 0:
        return -1
    later = _total(p, left, pairs, stock | _turned_again(p, left, reachable, stock)) + 1
    return later if now < 0 else min(now, later)


@kernel
def _turned_now(p: Ints, left: int, stock: int) -> int:
    """The stock cards that a win in this pass must turn: as far as the last one it needs."""
    if p[WHOLE_DECK]:
        return stock
    turned = _apex_needs(p, left)
    for rank in range(1, 13):
        mine, theirs = p[OF_RANK + rank] & left, p[OF_RANK + 13 - rank] & left
        short = count_bits(mine & PYRAMID) - count_bits(theirs & ~stock)
        theirs &= stock
        while short > 0 and theirs:
            turned |= theirs ^ theirs - 1
            theirs &= theirs - 1
            short -= 1
    return turned & stock


@kernel
def _apex_needs(p: Ints, left: int) -> int:
    """The talon up to the first partner of the apex, which is the last card to go."""
    partners = p[PARTNERS] & left & TALON
    return partners ^ partners - 1 if partners and not p[OVERLAP] else 0


@kernel
def _turned_again(p: Ints, left: int, reachable: int, stock: int) -> int:
    """The waste cards that cost a move each before a win in a later pass."""
    buried = left ^ reachable
    if p[WHOLE_DECK]:
        return buried
    again = left & TALON & ~stock & _apex_needs(p, left)
    if not p[FACE_UP]:
        return again & buried
    rest = again & reachable
    while rest:
        if p[PARTNERS + lowest(rest)] & stock:  # it might go free, with a stock card
            again ^= rest & -rest
        rest &= rest - 1
    return again


@kernel
def _total(p: Ints, left: int, pairs: int, turned: int) -> int:
    """The removals, with at most so many ``pairs`` in the pyramid, and the draws of ``turned``."""
    draws = count_bits(turned)
    if p[WHOLE_DECK]:
        removals = count_bits(left & p[KINGS]) + count_bits(left & ~p[KINGS]) // 2
        return max(removals, draws) if p[FACE_UP] else removals + draws
    cards = count_bits(left & PYRAMID)
    if not p[FACE_UP]:
        return cards - pairs + draws
    # A card that pairs from the stock's top saves its draw; a pair in the pyramid saves a removal.
    direct = 0
    for rank in range(1, 13):
        direct += min(
            count_bits(p[OF_RANK + rank] & left & PYRAMID),
            count_bits(p[OF_RANK + 13 - rank] & turned),
        )
    others = count_bits(left & PYRAMID & ~p[KINGS])
    return cards + draws - direct - min(pairs, (others - direct) // 2)
