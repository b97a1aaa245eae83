"""Dealing in bulk, and whole games of ``random`` and ``greedy``. These only ever run compiled.

They repeat ``game.shuffle``, ``View.legal_moves`` and the two strategies move for move.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ...common.seeds import GAMMA, MIX_1, MIX_2
from ...game.parts import ROW_BONUS, ROWS
from .bitboard import (
    CONE,
    EMPTY,
    FACE_UP,
    KINGS,
    OVERLAP,
    PARTNERS,
    PYRAMID,
    TALON,
    WHOLE_DECK,
    cursor_at,
    exposed,
    prepare,
    pyramid_pairs,
    talon_moves,
    waste_of,
)
from .engine import Ints, count_bits, highest, kernel, lowest
from .piles import APEX, MOST_STEPS, PILE_COUNT, PILES, STORE, TURN, TURNS, each

_GAMMA, _MIX_1, _MIX_2 = np.uint64(GAMMA), np.uint64(MIX_1), np.uint64(MIX_2)
_ROW_STARTS = tuple(row.start for row in ROWS)
#: A move is its cards' bits, with this one added if it stores the card; or else it is ``TURN``.
_TO_STORE = TURN << 1
#: The array ``scratch`` holds the cards' numbers, their ranks, the talon's tops and the moves.
_RANKS, _TOPS, _MOVES = 52, 104, 114
SCRATCH_SIZE = _MOVES + MOST_STEPS


@kernel
def _mix(z: Any) -> Any:
    z = (z ^ z >> np.uint64(30)) * _MIX_1
    z = (z ^ z >> np.uint64(27)) * _MIX_2
    return z ^ z >> np.uint64(31)


@kernel
def _shuffle(series: np.uint64, index: int, size: int, cards: Ints, start: int) -> None:
    state = _mix(series + np.uint64(index + 1))
    for i in range(size):
        cards[start + i] = i
    while size > 1:
        state += _GAMMA
        product = _signed(_mix(state) >> np.uint64(32)) * size
        low = product & 0xFFFFFFFF
        if low >= size or low >= (1 << 32) % size:
            size -= 1
            a, b = start + size, start + (product >> 32)
            cards[a], cards[b] = cards[b], cards[a]


@kernel
def _signed(bits: Any) -> Any:
    return np.int64(bits)


def deal(series: np.uint64, first: int, size: int, cards: Ints) -> None:
    """Fill ``cards`` with a series' shuffles of ``range(size)``, from number ``first`` on."""
    for i in range(len(cards) // size):
        _shuffle(series, first + i, size, cards, size * i)


@kernel
def _pyramid_moves(p: Ints, left: int, out: Ints) -> int:
    """List the removals within the pyramid, in ``View``'s order. Returns where they end."""
    n = _MOVES
    free = rest = exposed(left)
    while rest:
        bit = rest & -rest
        rest ^= bit
        n = each(bit & p[KINGS] | p[PARTNERS + lowest(bit)] & rest, bit, out, n)
    rest = left & PYRAMID & ~free if p[OVERLAP] else 0
    while rest:
        cone = p[CONE + lowest(rest)] & left
        if count_bits(cone) == 2 and cone & p[PARTNERS + lowest(rest)]:
            out[n] = cone
            n += 1
        rest &= rest - 1
    return n


@kernel
def _talon_moves(p: Ints, left: int, cursor: int, stored: int, out: Ints, n: int) -> int:
    """Append the other removals and then the storings, in ``View``'s order."""
    if p[PILE_COUNT] == 1 and not p[STORE]:
        return talon_moves(p, left, exposed(left), cursor, drawn=False, out=out, n=n)
    free, waste, end, tops = exposed(left), waste_of(left, cursor), _TOPS, 0
    for k in range(p[PILE_COUNT] + 1):
        pile = waste & p[PILES + k] if k < p[PILE_COUNT] else left & p[FACE_UP] << 28 + cursor
        if pile:
            out[end] = highest(pile)
            end += 1
    if stored:
        out[end] = lowest(stored)
        end += 1
    for i in range(_TOPS, end):
        bit = 1 << out[i]
        tops |= bit
        n = each(bit & p[KINGS] | p[PARTNERS + out[i]] & free, bit, out, n)
    for i in range(_TOPS, end - 1):
        for j in range(i + 1, end if p[PARTNERS + out[i]] & tops else 0):
            n = each(p[PARTNERS + out[i]] & 1 << out[j], 1 << out[i], out, n)
    if p[STORE] and not stored:
        n = each(free & ~p[KINGS], _TO_STORE, out, n)
        for i in range(_TOPS, end):
            n = each(1 << out[i] & ~p[KINGS], _TO_STORE, out, n)
    return n


@kernel
def _turned(p: Ints, left: int, cursor: int) -> int:
    """The cursor after a draw or a redeal."""
    if cursor == EMPTY:
        return cursor_at(left, 0)
    for _ in range(p[TURNS]):
        cursor = cursor_at(left, min(cursor + 1, EMPTY))
    return cursor


@kernel
def _can_remove(p: Ints, left: int, cursor: int, stored: int, out: Ints, n: int) -> bool:
    """Whether there is a removal. The moves in ``out[:n]`` are left as they are."""
    free, waste = exposed(left) | stored | left & p[FACE_UP] << 28 + cursor, waste_of(left, cursor)
    for k in range(p[PILE_COUNT]):
        free |= 1 << highest(waste & p[PILES + k]) if waste & p[PILES + k] else 0
    return free & p[KINGS] != 0 or pyramid_pairs(p, left, free, out, n) > n


@kernel
def _offers(p: Ints, left: int, cursor: int, stored: int, out: Ints, n: int) -> bool:
    """Whether there is a removal, or a card whose storing frees one."""
    if _can_remove(p, left, cursor, stored, out, n):
        return True
    end = _talon_moves(p, left, cursor, stored, out, n)
    for i in range(n, end):
        after = left & ~out[i]
        if _can_remove(p, after, cursor_at(after, cursor), left ^ after, out, end):
            return True
    return False


@kernel
def _is_stuck(p: Ints, left: int, cursor: int, stored: int, out: Ints, n: int) -> bool:
    """Whether the rest of this pass and all of the next offer nothing."""
    passes = 2
    while passes:
        if _offers(p, left, cursor, stored, out, n):
            return False
        passes -= int(cursor == EMPTY)
        cursor = _turned(p, left, cursor)
    return True


@kernel
def _greedy(p: Ints, left: int, cursor: int, seen: int, dealt: int, out: Ints, end: int) -> int:
    """``greedy``'s choice among ``out[_MOVES:end]``. The pyramid was ``dealt`` these places."""
    best, most = TURN, -4
    for i in range(_MOVES, end):
        move, greed = out[i], -2
        cards = move & left
        if move < TURN:
            places = move & dealt
            greed = 100 + lowest(places) if places else 0
            greed += 100 + highest(places) if places & places - 1 else 0
            greed = greed if move & move - 1 else 1000
        elif cards == APEX and not p[WHOLE_DECK]:
            greed = 2000
        elif most >= -1:
            continue
        elif move != TURN:
            after = left ^ cards
            shows = cards >> 28 + cursor == 1 and left >> 28 + seen != 0
            frees = not shows and _can_remove(p, after, cursor_at(after, cursor), cards, out, end)
            greed = -1 if frees else -3
        elif most == -3 and cursor == EMPTY and _is_stuck(p, left, cursor, 0, out, end):
            continue  # only storing can change anything
        if greed > most:
            best, most = move, greed
    return best


@kernel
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
    the stored card, and the bits of the places whose cards were dealt into the pyramid. ``passes``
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
        seen, pass_number, stored = start[1], start[2], start[3]
        left = at_last_redeal = prepare(p, scratch, _RANKS) ^ stored
        cursor = cursor_at(left, start[0]) if p[TURNS] else EMPTY
        moves = score = pyramid = within = 0
        while left & goal or (stored and p[WHOLE_DECK]):
            seen = max(seen, min(cursor + p[FACE_UP], EMPTY))
            if not within or pyramid != left & PYRAMID:
                pyramid, within = left & PYRAMID, _pyramid_moves(p, left, scratch)
            end = _talon_moves(p, left, cursor, stored, scratch, within)
            no_store = stored != 0 or not p[STORE]
            idle = not passes and end == _MOVES and no_store and not left >> 28 + seen
            if idle and _is_stuck(p, left, cursor, stored, scratch, end):
                break
            if cursor != EMPTY or (left & TALON and pass_number != passes):
                scratch[end] = TURN
                end += 1
            if end == _MOVES:
                break
            move = scratch[_MOVES]
            if greedy:
                # A removal needs no weighing against a draw alone.
                if end > _MOVES + 1 and (scratch[_MOVES + 1] != TURN or move > TURN):
                    move = _greedy(p, left, cursor, seen, start[4], scratch, end)
            elif end > _MOVES + 1:
                piled = count_bits(waste_of(left, cursor))
                state = _mix(_numbers(pyramid, scratch))
                state = _mix(state ^ _numbers(waste_of(left, seen) | stored, scratch))
                state = _mix(state ^ np.uint64(piled | pass_number << 5))
                move = scratch[_MOVES + (_signed(state >> np.uint64(32)) * (end - _MOVES) >> 32)]
            moves += 1
            if move != TURN:
                left &= ~move
                stored = move ^ _TO_STORE if move & _TO_STORE else stored & ~move
                score += 0 if move & _TO_STORE else 5
                cursor = cursor_at(left, cursor)
                continue
            if cursor == EMPTY:
                pass_number += 1
                idle = passes > pass_number and left == at_last_redeal and no_store
                if idle and _is_stuck(p, left, cursor, stored, scratch, end):
                    draws = (count_bits(left & TALON) + p[TURNS] - 1) // p[TURNS]
                    moves += (passes - pass_number) * (draws + 1)
                    pass_number = passes
                at_last_redeal = left
            cursor = _turned(p, left, cursor)
        for row in range(rows):
            if not (left & PYRAMID) >> _ROW_STARTS[row]:
                score += ROW_BONUS[row]
        out[3 * game] = moves
        out[3 * game + 1] = count_bits(left & goal) + int(stored != 0) * p[WHOLE_DECK]
        out[3 * game + 2] = score
