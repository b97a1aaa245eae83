"""Dealing in bulk, and whole games of ``random`` and ``greedy``. These only ever run compiled.

They repeat ``game.shuffle``, ``View.legal_moves`` and the two strategies move for move.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ...game import GAMMA, MIX_1, MIX_2, ROW_BONUS, ROWS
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
    cycle,
    exposed,
    is_won,
    prepare,
    talon_moves,
    waste_of,
)
from .engine import Ints, count_bits, highest, kernel, lowest

_GAMMA, _MIX_1, _MIX_2 = np.uint64(GAMMA), np.uint64(MIX_1), np.uint64(MIX_2)
_ROW_STARTS = tuple(row.start for row in ROWS)
_TURN = 0  # the move that is a draw or a redeal
#: The array ``scratch`` holds a deal's cards, their ranks, and the legal moves.
_RANKS, _MOVES, SCRATCH_SIZE = 52, 104, 168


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
def _removals(p: Ints, left: int, cursor: int, out: Ints) -> int:
    """List the legal removals in ``View``'s order. Returns where they end."""
    n = _MOVES
    open_cards = rest = exposed(left)
    while rest:
        bit = rest & -rest
        rest ^= bit
        if bit & p[KINGS]:
            out[n] = bit
            n += 1
        others = p[PARTNERS + lowest(bit)] & rest
        while others:
            out[n] = bit | others & -others
            others &= others - 1
            n += 1
    rest = left & PYRAMID & ~open_cards if p[OVERLAP] else 0
    while rest:
        cone = p[CONE + lowest(rest)] & left
        if count_bits(cone) == 2 and cone & p[PARTNERS + lowest(rest)]:
            out[n] = cone
            n += 1
        rest &= rest - 1
    return talon_moves(p, left, open_cards, cursor, drawn=False, out=out, n=n)


@kernel
def _is_stuck(p: Ints, left: int, out: Ints) -> bool:
    """Whether no place in the talon offers a removal."""
    cursor = cursor_at(left, 0)
    while _removals(p, left, cursor, out) == _MOVES:
        if cursor == EMPTY:
            return True
        cursor = cursor_at(left, cursor + 1)
    return False


@kernel
def _greed(move: int) -> int:
    if count_bits(move) < 2:
        return 1000 if move else -1
    move &= PYRAMID
    if not move:
        return 0
    return 100 + lowest(move) + (100 + highest(move) if move & move - 1 else 0)


@kernel
def _numbers(bits: int, cards: Ints) -> np.uint64:
    """From bits by place to bits by card number."""
    numbers = 0
    while bits:
        numbers |= 1 << cards[lowest(bits)]
        bits &= bits - 1
    return np.uint64(numbers)


def play(
    p: Ints, passes: int, greedy: bool, cards: Ints, start: Ints, scratch: Ints, out: Ints
) -> None:
    """Play games from their ``cards``: 52 numbers apiece, with -1 for no card.

    ``passes`` is 0 for no limit. A short talon lies at the end of its 24 places. ``start`` holds
    the talon's places where the stock and the unseen cards begin, and then the pass.

    Each game leaves three numbers in ``out``: its moves, its cards left and its score.

    A game takes microseconds under any ``passes``, so the size of ``out`` bounds how long an
    interrupt waits: once no removal is left, the remaining passes are counted and not played.
    """
    for game in range(len(out) // 3):
        for i in range(52):
            scratch[i] = cards[52 * game + i]
            scratch[_RANKS + i] = scratch[i] // 4 + 1
        left = at_last_redeal = prepare(p, scratch, _RANKS)
        cursor, seen, pass_number = start[0], start[1], start[2]
        moves = score = 0
        while not is_won(p, left):
            seen = max(seen, min(cursor + p[FACE_UP], EMPTY))
            end = _removals(p, left, cursor, scratch)
            if not passes and end == _MOVES and seen == EMPTY and _is_stuck(p, left, scratch):
                break
            if cursor != EMPTY or (left & TALON and pass_number != passes):
                scratch[end] = _TURN
                end += 1
            if end == _MOVES:
                break
            move = scratch[_MOVES]
            if greedy:
                for i in range(_MOVES + 1, end):
                    if scratch[i] != _TURN and _greed(scratch[i]) > _greed(move):
                        move = scratch[i]
            elif end > _MOVES + 1:
                waste = count_bits(waste_of(left, cursor))
                state = _mix(_numbers(left & PYRAMID, scratch))
                state = _mix(state ^ _numbers(waste_of(left, seen), scratch))
                state = _mix(state ^ np.uint64(waste | pass_number << 5))
                move = scratch[_MOVES + (_signed(state >> np.uint64(32)) * (end - _MOVES) >> 32)]
            moves += 1
            if move != _TURN:
                left ^= move
                score += 5
            elif cursor != EMPTY:
                cursor += 1
            else:
                cursor = 0
                pass_number += 1
                if passes > pass_number and left == at_last_redeal and _is_stuck(p, left, scratch):
                    moves += (passes - pass_number) * cycle(left)
                    pass_number = passes
                at_last_redeal = left
            cursor = cursor_at(left, cursor)
        for row in range(7):
            if not (left & PYRAMID) >> _ROW_STARTS[row]:
                score += ROW_BONUS[row]
        out[3 * game] = moves
        out[3 * game + 1] = count_bits(left if p[WHOLE_DECK] else left & PYRAMID)
        out[3 * game + 2] = score
