"""Grades pyramids by how often a fair player with no foresight wins reshuffles of their stock.

That player is greedy: kings first, then whatever takes most from the pyramid and reaches lowest in
it. It stores a card only when that is the one way to a removal. One time in ``_SLIP`` it picks at
random among its removals and the draw.

Seeds name the deals that it grades, so neither it nor ``reshuffle`` can ever change.
"""

from __future__ import annotations

from . import piles
from .bitboard import KINGS, PYRAMID
from .engine import Ints, count_bits, lowest
from .fair_play import dice, reshuffle
from .piles import APEX, MOST_STEPS, TURN, TURNS, is_cleared, open_cards, prepare_piles, steps

_GAMES = 400
_SLIP = 16
#: With endless passes, it gives up after this many turns in a row.
_PATIENCE = 50
#: The judge never reaches these reshuffles, so its figure owes nothing to the sifting.
_OWN_DICE = 1 << 22
SCRATCH_SIZE = MOST_STEPS


def _greed(p: Ints, step: int) -> int:
    taken = 3 if step & p[KINGS] else count_bits(step & PYRAMID)
    return taken << 28 | step & PYRAMID


def wins_fallibly(p: Ints, ranks: Ints, game: int, scratch: Ints) -> bool:
    """Play a deal once, with the slips that have this number."""
    cards = prepare_piles(p, ranks, 0)
    stage, idle, throw = piles.first_stage(p, cards, 0), 0, game << 16
    while idle < _PATIENCE and not is_cleared(p, cards):
        count, step = 0, TURN
        # Plain removals come first among the steps, and then those that need the store.
        for i in range(steps(p, cards, stage, open_cards(p, cards, stage), APEX, scratch, 0)):
            if scratch[i] & TURN or (count and scratch[0] < TURN < scratch[i]):
                continue
            if not count or _greed(p, scratch[i]) > _greed(p, step):
                step = scratch[i]
            scratch[count] = scratch[i]
            count += 1
        scratch[count] = TURN
        choices = count + int(piles.can_turn(p, cards, stage))
        if not choices:
            break
        throw += 1
        slip = dice(2 * _OWN_DICE, throw, _SLIP * choices) if choices > 1 else choices
        if slip < choices:
            step = scratch[slip]
        idle = idle + 1 if step == TURN else 0
        cards = piles.played(p, cards, step)
        stage = piles.stage_after(p, cards, stage, step)
    return is_cleared(p, cards)


def _strays(wins: int, games: int, least: int, most: int) -> bool:
    """Whether the wins so far are over a standard deviation outside these percentages."""
    nearest = least if 100 * wins < least * games else most
    gap = max(least * games - 100 * wins, 100 * wins - most * games, 0)
    return gap * gap > games * nearest * (100 - nearest)


def _unmatched(deck: Ints, orders: Ints, start: int, places: int) -> int:
    """How many of a pyramid's cards have no partner within it, by a count of ranks."""
    counts = unmatched = 0
    for at in range(start, start + places):
        counts += 1 << 4 * deck[orders[at]]
    for rank in range(1, 7):
        unmatched += abs((counts >> 4 * rank & 15) - (counts >> 4 * (13 - rank) & 15))
    return unmatched


def first_graded(
    p: Ints, deck: Ints, orders: Ints, grade: Ints, ranks: Ints, stock: Ints, scratch: Ints
) -> int:
    """The index of the first of these orders of a sorted deck that has a grade, or -1.

    ``grade`` is the least and the most per cent of its games that the player must win, never
    straying far, and the most cards that may be unmatched. ``stock`` has room for the stock.
    """
    size, places, least, most = len(deck), len(deck) - len(stock), grade[0], grade[1]
    for index in range(len(orders) // size):
        if _unmatched(deck, orders, size * index, places) > grade[2]:
            continue
        in_stock = 0
        for i in range(size):
            card = orders[size * index + i]
            ranks[i if i < places else 28 + i - places] = deck[card]
            in_stock |= int(i >= places) << card
        for i in range(len(stock)):  # by rank, so that nothing of its order is left
            stock[i] = deck[lowest(in_stock)]
            in_stock &= in_stock - 1
        wins = game = 0
        while game < _GAMES and not _strays(wins, game, least, most):
            if p[TURNS]:  # columns hide nothing
                reshuffle(ranks, stock, _OWN_DICE + game)
            wins += int(wins_fallibly(p, ranks, game, scratch))
            game += 1
        if game == _GAMES and least * game <= 100 * wins <= most * game:
            return index
    return -1
