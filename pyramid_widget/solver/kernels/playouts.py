"""Dealing in bulk, and whole games of ``random``, ``greedy`` and ``weighted``, only ever compiled.

They repeat the shuffle and the strategies move for move. The moves are those of ``piles``, put in
the order of ``View.legal_moves``, on which ties and dice depend.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ...common.seeds import GAMMA, MIX_1, MIX_2
from ...game import ROW_BONUS, ROWS
from . import piles
from .bitboard import CURSOR, EMPTY, FACE_UP, PYRAMID, RANK, TALON, WHOLE_DECK, prepare, waste_of
from .engine import Ints, count_bits, highest, lowest
from .fair_play import MANY_PASSES, score
from .piles import HELD, MOST_STEPS, PILE_COUNT, TURN, first_stage, open_cards, played, stored_by

_GAMMA, _MIX_1, _MIX_2 = np.uint64(GAMMA), np.uint64(MIX_1), np.uint64(MIX_2)
_ROW_STARTS = tuple(row.start for row in ROWS)
#: The array ``scratch`` holds the cards' numbers, their ranks, the moves, and room for more.
_RANKS, _MOVES = 52, 104
SCRATCH_SIZE = _MOVES + 2 * MOST_STEPS


def _mix(z: np.uint64) -> np.uint64:
    z = (z ^ z >> np.uint64(30)) * _MIX_1
    z = (z ^ z >> np.uint64(27)) * _MIX_2
    return z ^ z >> np.uint64(31)


def _shuffle(series: np.uint64, index: int, size: int, cards: Ints, start: int) -> None:
    state = _mix(series + np.uint64(index + 1))
    for i in range(size):
        cards[start + i] = i
    while size > 1:
        state += _GAMMA
        product = _high_half(_mix(state)) * size
        low = product & 0xFFFFFFFF
        if low >= size or low >= (1 << 32) % size:
            size -= 1
            a, b = start + size, start + (product >> 32)
            cards[a], cards[b] = cards[b], cards[a]


def _high_half(bits: np.uint64) -> Any:
    return np.int64(bits >> np.uint64(32))


def deal(series: np.uint64, first: int, size: int, cards: Ints) -> None:
    """Fill ``cards`` with a series' shuffles of ``range(size)``, from number ``first`` on."""
    for i in range(len(cards) // size):
        _shuffle(series, first + i, size, cards, size * i)


def _index(p: Ints, cards: int, stage: int, bit: int) -> int:
    """Where an exposed card stands in ``View.exposed``, as a number below 64."""
    for k in range(p[PILE_COUNT] if p[PILE_COUNT] > 1 and bit & TALON else 0):
        if piles.top_of(p, cards, stage, k) == bit:
            return 28 + k
    return lowest(bit)


def _rank_in_view(p: Ints, cards: int, stage: int, free: int, move: int) -> int:
    """A key that puts removals and storings in the order of ``View.legal_moves``."""
    if stored_by(move):
        return 4 << 12 | _index(p, cards, stage, stored_by(move))
    one, other = _index(p, cards, stage, move & -move), _index(p, cards, stage, 1 << highest(move))
    if other < 28:
        return int(move & ~free != 0) << 12 | one << 6 | other
    if one < 28 or one == other:
        return 2 << 12 | other << 6 | one
    return 3 << 12 | min(one, other) << 6 | max(one, other)


def _card_moves(p: Ints, cards: int, stage: int, out: Ints) -> int:
    """List the removals and the storings in ``View``'s order. Returns where they end."""
    free = open_cards(p, cards, stage)
    end = piles.storings(p, cards, free, out, piles.removals(p, cards, free, out, _MOVES))
    for i in range(_MOVES, end if end > _MOVES + 1 else 0):
        move, key = out[i], _rank_in_view(p, cards, stage, free, out[i])
        while i > _MOVES and out[MOST_STEPS + i - 1] > key:
            out[i], out[MOST_STEPS + i] = out[i - 1], out[MOST_STEPS + i - 1]
            i -= 1
        out[i], out[MOST_STEPS + i] = move, key
    return end


def _can_remove(p: Ints, cards: int, stage: int, out: Ints, n: int) -> bool:
    """Whether there is a removal. The moves in ``out[:n]`` are left as they are."""
    return piles.removals(p, cards, open_cards(p, cards, stage), out, n) > n


def _offers(p: Ints, cards: int, stage: int, out: Ints, n: int) -> bool:
    """Whether there is a removal, or a card whose storing frees one."""
    rest, after = piles.storable(p, cards, open_cards(p, cards, stage)), cards
    while not _can_remove(p, after, stage, out, n):
        if not rest:
            return False
        after = played(p, cards, piles.storing(rest & -rest))
        rest &= rest - 1
    return True


def _is_stuck(p: Ints, cards: int, stage: int, out: Ints, n: int) -> bool:
    """Whether the rest of this pass and all of the next offer nothing."""
    passes = 2
    while not _offers(p, cards, stage, out, n):
        passes -= int(stage & CURSOR == EMPTY)
        if not passes:
            return True
        stage = piles.stage_after(p, cards, stage, TURN)
    return False


def _greedy(p: Ints, cards: int, stage: int, seen: int, home: int, out: Ints, end: int) -> int:
    """``greedy``'s choice among ``out[_MOVES:end]``. The stored card was dealt to ``home``."""
    best, most, cursor = TURN, -4, stage & CURSOR
    for i in range(_MOVES, end):
        move, greed = out[i], -2
        if move < TURN:
            places = (move | home if move & HELD else move) & PYRAMID
            greed = 100 + lowest(places) if places else 0
            greed += 100 + highest(places) if places & places - 1 else 0
            greed = greed if move & move - 1 else 1000
        elif stored_by(move) == piles.APEX and not p[WHOLE_DECK]:
            greed = 2000
        elif most >= -1:
            continue
        elif move != TURN:
            shows = stored_by(move) >> 28 + cursor == 1 and (cards & TALON) >> 28 + seen != 0
            frees = not shows and _can_remove(p, played(p, cards, move), stage, out, end)
            greed = -1 if frees else -3
        elif most == -3 and cursor == EMPTY and _is_stuck(p, cards, stage, out, end):
            continue  # only storing can change anything
        if greed > most:
            best, most = move, greed
    return best


def _weighted(p: Ints, weights: Ints, cards: int, stage: int, out: Ints, end: int) -> int:
    """The first of ``out[_MOVES:end]`` with the best score."""
    free, best, most = open_cards(p, cards, stage), TURN, -(1 << 62)
    for i in range(_MOVES, end):
        total = 0 if out[i] == TURN else score(p, weights, cards, stage, free, out[i])
        if total > most:
            best, most = out[i], total
    return best


def _numbers(bits: int, cards: Ints) -> np.uint64:
    """From bits by place to bits by card number."""
    numbers = 0
    while bits:
        numbers |= 1 << cards[lowest(bits)]
        bits &= bits - 1
    return np.uint64(numbers)


def play(
    p: Ints,
    passes: int,
    rows: int,
    greedy: bool,
    weights: Ints,
    start: Ints,
    hidden: Ints,
    orders: Ints,
    scratch: Ints,
    out: Ints,
) -> None:
    """Play a game for each of the ``orders`` of some hidden cards.

    ``scratch`` starts with the numbers and the ranks of the cards that are in place. ``hidden`` has
    the others' numbers, then their ranks, and then the places that they fill. ``start`` holds the
    cursor, the talon index of the first unseen card, the pass, the bit of a place that is lent to
    the stored card, and that bit again if the card was dealt there. ``passes``
    is 0 for no limit, and ``rows`` is the pyramid's height.

    Each game leaves three numbers in ``out``: its moves, its cards left and its score.

    A game takes microseconds under any ``passes``, so the size of ``out`` bounds how long an
    interrupt waits: once no removal is left, the remaining passes are counted and not played.
    """
    size, goal = len(hidden) // 3, PYRAMID | TALON * p[WHOLE_DECK]
    for game in range(len(out) // 3):
        for i in range(size):
            card, place = orders[size * game + i], hidden[2 * size + i]
            scratch[place], scratch[_RANKS + place] = hidden[card], hidden[size + card]
        seen, pass_number, stored, home = start[1], start[2], start[3], start[4]
        cards = prepare(p, scratch, _RANKS)
        if stored:
            cards ^= stored | p[RANK + lowest(stored)] * HELD
        stage, at_last_redeal, moves, points = first_stage(p, cards, start[0]), cards, 0, 0
        while not piles.is_cleared(p, cards):
            cursor = stage & CURSOR
            seen = max(seen, min(cursor + p[FACE_UP], EMPTY))
            end = _card_moves(p, cards, stage, scratch)
            restless = (not passes or passes > MANY_PASSES) and not (cards & TALON) >> 28 + seen
            no_store = stored != 0 or not p[piles.STORE]
            idle = not passes and restless and end == _MOVES and no_store
            if idle and _is_stuck(p, cards, stage, scratch, end):
                break
            barred = len(weights) > 0 and restless and end > _MOVES
            if not barred and (cursor != EMPTY or (cards & TALON and pass_number != passes)):
                scratch[end] = TURN
                end += 1
            if end == _MOVES:
                break
            if end == _MOVES + 1:
                move = scratch[_MOVES]
            elif len(weights):
                move = _weighted(p, weights, cards, stage, scratch, end)
            elif greedy:
                move = scratch[_MOVES]
                if scratch[_MOVES + 1] != TURN or move > TURN:  # a removal always beats a draw
                    move = _greedy(p, cards, stage, seen, home, scratch, end)
            else:
                piled = count_bits(cards & TALON ^ piles.stock_of(p, cards, stage))
                state = _mix(_numbers(cards & PYRAMID, scratch))
                state = _mix(state ^ _numbers(waste_of(cards, seen) | stored, scratch))
                state = _mix(state ^ np.uint64(piled | pass_number << 5))
                move = scratch[_MOVES + (_high_half(state) * (end - _MOVES) >> 32)]
            moves += 1
            if move != TURN:
                cards = played(p, cards, move)
                points += 5 if move & piles.PLACED else 0
                if move >= HELD:
                    stored = home = stored_by(move)
            elif cursor == EMPTY:
                pass_number += 1
                idle = passes > pass_number and cards == at_last_redeal and no_store
                if idle and p[PILE_COUNT] == 1 and _is_stuck(p, cards, stage, scratch, end):
                    draws = (count_bits(cards & TALON) + p[piles.TURNS] - 1) // p[piles.TURNS]
                    moves += (passes - pass_number) * (draws + 1)
                    pass_number = passes
                at_last_redeal = cards
            stage = piles.stage_after(p, cards, stage, move)
        for row in range(rows):
            if not (cards & PYRAMID) >> _ROW_STARTS[row]:
                points += ROW_BONUS[row]
        out[3 * game] = moves
        out[3 * game + 1] = count_bits(cards & goal) + int(stored != 0) * p[WHOLE_DECK]
        out[3 * game + 2] = points
