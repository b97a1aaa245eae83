"""A quick fair player, who plays reshuffles of a position until no card is unseen.

It takes kings, and otherwise the step that scores best among those that keep the easier game of
``pile_easier_game`` alive. A score is a weighted sum of what the step does; a bare draw scores 0.

Invariant: a choice depends on the unseen cards only through how many there are of each rank.
"""

from __future__ import annotations

from ...game.parts import ROWS
from .bitboard import (
    AT_CURSOR,
    CONE,
    CURSOR,
    ENDED,
    ENDLESS,
    FACE_UP,
    IN_STORE,
    KINGS,
    LOST,
    OF_RANK,
    PARTNERS,
    PAUSED,
    PYRAMID,
    RANK,
    REDEALS,
    ROW_SIZE,
    TALON,
    WON,
    is_last_pass,
    waste_of,
)
from .engine import Ints, count_bits, kernel, lowest
from .pile_easier_game import is_lost
from .piles import (
    APEX,
    HELD,
    MOST_STEPS,
    TURN,
    TURNS,
    first_time,
    held_rank,
    is_cleared,
    open_cards,
    played,
    prepare_piles,
    steps,
    stored_by,
    time_after,
)

#: By place, how many cards cannot be exposed until it is empty.
_BLOCKS = tuple((i + 1) * (len(row) - i) - 1 for row in ROWS for i in range(len(row)))
# The weights. The first three are for a pair with 0, 1 or 2 cards from the pyramid.
_PAIR = 0
_UNSTORES, _STORES, _STORES_TO_DRAW = 3, 4, 5
_UNBLOCKS = 6  # for each card that a pyramid card was in the way of
_UNCOVERS = 7  # for each card exposed
_OFFERS_PYRAMID, _OFFERS_PILE = 8, 9  # for each of those with an exposed partner there
_RIVAL, _NEAR_RIVAL = 10, 11  # for each pyramid card that could have used a partner just taken
_SPARE = 12  # for each card in the stock that can replace such a partner
_STORED_STOCK, _STORED_PYRAMID = 13, 14  # for each partner there of a card left in the store
_VARIETY = 15  # for each rank that the pyramid exposes
SCRATCH_SIZE = 2 * MOST_STEPS
_REFUSED = -(1 << 40)


@kernel
def can_wait(p: Ints, cards: int, time: int) -> bool:
    """Whether draws alone bring this position round again, with every card seen by then."""
    return p[REDEALS] == ENDLESS and count_bits(waste_of(cards, time & CURSOR)) % p[TURNS] == 0


@kernel
def _variety(p: Ints, cards: int) -> int:
    ranks = 0
    while cards:
        ranks |= 1 << p[RANK + lowest(cards)]
        cards &= cards - 1
    return count_bits(ranks)


@kernel
def _score(p: Ints, weights: Ints, cards: int, time: int, free: int, step: int) -> int:
    after, moved = played(p, cards, step), step & (PYRAMID | TALON) | stored_by(step)
    if is_cleared(p, after):
        return -_REFUSED
    stock = after & TALON ^ waste_of(after, time & CURSOR)
    now = open_cards(p, after, time) & (free | ~stock)
    score = weights[_VARIETY] * (_variety(p, now & PYRAMID) - _variety(p, free & PYRAMID))
    if step & (PYRAMID | TALON):
        score += weights[_PAIR + count_bits(step & PYRAMID)]
    if step & HELD:
        score += weights[_UNSTORES]
    elif stored_by(step):
        partners = p[OF_RANK + 13 - held_rank(after)] & after
        score += weights[_STORES_TO_DRAW if step & TURN else _STORES]
        score += weights[_STORED_STOCK] * count_bits(partners & stock)
        score += weights[_STORED_PYRAMID] * count_bits(partners & PYRAMID)
    while moved:
        card = lowest(moved)
        moved &= moved - 1
        if card < 28:
            score += weights[_UNBLOCKS] * _BLOCKS[card]
        rivals = p[PARTNERS + card] & after & PYRAMID if step >> card & 1 else 0
        if rivals:
            score += weights[_SPARE] * count_bits(p[OF_RANK + p[RANK + card]] & stock)
        while rivals:
            near = count_bits(p[CONE + lowest(rivals)] & after) <= 3
            score += weights[_NEAR_RIVAL if near else _RIVAL]
            rivals &= rivals - 1
    fresh = now & ~free
    while fresh:
        partners = p[PARTNERS + lowest(fresh)] & now
        score += weights[_UNCOVERS] + weights[_OFFERS_PYRAMID] * int(partners & PYRAMID != 0)
        on_pile = partners & TALON != 0 or p[RANK + lowest(fresh)] + held_rank(after) == 13
        score += weights[_OFFERS_PILE] * int(on_pile)
        fresh &= fresh - 1
    return score


@kernel
def is_doomed(p: Ints, cards: int, time: int, memo: Ints) -> bool:
    """Whether the easier game is lost, in whatever order the stock lies."""
    # With a redeal left ``is_lost`` reads the stock's order. As the last pass starts it does not.
    return is_lost(p, cards, time if is_last_pass(p, time) else p[REDEALS] * (CURSOR + 1), memo)


@kernel
def choose(p: Ints, weights: Ints, cards: int, time: int, memo: Ints, scratch: Ints) -> int:
    """The fair player's step, while some cards are unseen."""
    if can_wait(p, cards, time):
        return TURN
    free = open_cards(p, cards, time)
    kings = free & p[KINGS]
    if kings:
        return kings & -kings
    # What could follow the storing of the stock's top card depends on the card beneath it.
    stock_top = free & TALON ^ waste_of(free, time & CURSOR)
    count = steps(p, cards, time, free, APEX, scratch, 0)
    for i in range(count):
        step, score = scratch[i], _REFUSED
        if step != TURN and not stored_by(step) & stock_top:
            score = _score(p, weights, cards, time, free, step)
        scratch[MOST_STEPS + i] = score
    while True:
        best = 0
        for i in range(1, count):
            if scratch[MOST_STEPS + i] > scratch[MOST_STEPS + best]:
                best = i
        if scratch[MOST_STEPS + best] < 0:
            return TURN
        if not is_doomed(p, played(p, cards, scratch[best]), time, memo):
            return scratch[best]
        scratch[MOST_STEPS + best] = _REFUSED


@kernel
def end_of(ranks: Ints) -> int:
    """The index after the stock's last card."""
    end = 52
    while not ranks[end - 1]:
        end -= 1
    return end


@kernel
def write_row(ranks: Ints, cards: int, time: int, result: int, out: Ints, row: int) -> None:
    """Describe a position of the first pass, for the solver."""
    for card in range(52):
        out[row + card] = ranks[card] * (cards >> card & 1)
    out[row + ENDED], out[row + AT_CURSOR] = result, time & CURSOR
    out[row + IN_STORE] = held_rank(cards)


@kernel
def _dice(reshuffle: int, throw: int, sides: int) -> int:
    """A number below ``sides``, from a 32-bit hash whose products fit in 64 bits."""
    bits = 32 * reshuffle + throw + 0x9E3779B9
    for _ in range(3):
        bits = (bits ^ bits >> 16) * 0x45D9F3B & 0xFFFFFFFF
    return bits * sides >> 32


@kernel
def reshuffle(ranks: Ints, unseen: Ints, number: int) -> None:
    """End the stock in ``ranks`` with the ``unseen`` ranks, in the order that has this number."""
    first = end_of(ranks) - len(unseen)
    for i in range(len(unseen)):
        other = first + _dice(number, i, i + 1)
        ranks[first + i] = ranks[other]
        ranks[other] = unseen[i]


def first_choice(
    p: Ints, weights: Ints, ranks: Ints, cursor: int, memo: Ints, scratch: Ints
) -> int:
    """``choose``, for the position in ``ranks``."""
    cards = prepare_piles(p, ranks, 0)
    return choose(p, weights, cards, first_time(p, cards, cursor), memo, scratch)


def is_lost_after(p: Ints, ranks: Ints, cursor: int, step: int, memo: Ints) -> bool:
    """``is_doomed``, after a step (0 for none) that shows no card."""
    cards = prepare_piles(p, ranks, 0)
    time, cards = first_time(p, cards, cursor), played(p, cards, step)
    return not is_cleared(p, cards) and is_doomed(p, cards, time_after(p, cards, time, step), memo)


def play_reshuffles(
    p: Ints,
    weights: Ints,
    ranks: Ints,
    cursor: int,
    unseen: Ints,
    step: int,
    first: int,
    memo: Ints,
    scratch: Ints,
    rows: Ints,
) -> int:
    """Make a ``step`` (0 for none) and play on, for each reshuffle from number ``first``.

    Each game leaves a row, which is ``PAUSED`` if it is for the solver to finish. With no
    ``weights`` that is straight after the step. Returns how many steps were made.
    """
    end, made = end_of(ranks), 0
    for game in range(len(rows) // ROW_SIZE):
        reshuffle(ranks, unseen, first + game)
        cards = prepare_piles(p, ranks, 0)
        time, move, result = first_time(p, cards, cursor), step, PAUSED
        while True:
            made += 1
            cards = played(p, cards, move)
            time = time_after(p, cards, time, move)
            if is_cleared(p, cards):
                result = WON
            elif (move != TURN or is_last_pass(p, time)) and is_doomed(p, cards, time, memo):
                result = LOST
            if result != PAUSED or not len(weights) or 28 + (time & CURSOR) + p[FACE_UP] >= end:
                break
            move = choose(p, weights, cards, time, memo, scratch)
        write_row(ranks, cards, time, result, rows, ROW_SIZE * game)
    return made


def rows_that_ended(rows: Ints, result: int) -> int:
    """A bit for each row that has this result."""
    bits = 0
    for game in range(len(rows) // ROW_SIZE):
        bits |= int(rows[ROW_SIZE * game + ENDED] == result) << game
    return bits
