"""A quick fair player, who plays reshuffles of a position until no card is unseen.

It takes kings, and otherwise the step that scores best among those that keep the easier game of
``pile_easier_game`` alive. A score is a weighted sum of what the step does; a bare draw scores 0.

Invariant: a choice depends on the unseen cards only through how many there are of each rank.
"""

from __future__ import annotations

from ...game import ROWS
from .bitboard import (
    CONE,
    CURSOR,
    ENDLESS,
    FACE_UP,
    KINGS,
    LOST,
    OF_RANK,
    PARTNERS,
    PAUSED,
    PYRAMID,
    RANK,
    REDEALS,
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
#: A sample's row in ``reached``: 52 ranks, then these.
ENDED, AT_CURSOR, IN_STORE, ROW_SIZE = 52, 53, 54, 55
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


def play_reshuffles(
    p: Ints,
    weights: Ints,
    ranks: Ints,
    cursor: int,
    unseen: int,
    step: int,
    orders: Ints,
    memo: Ints,
    scratch: Ints,
    reached: Ints,
) -> None:
    """Make a ``step`` (0 for none) and play on, once for each order of the deck in ``orders``.

    ``ranks`` ends with the ``unseen`` cards, given as a bit for each card's number, and they are
    put in that order. Each game leaves a row in ``reached``, which is ``PAUSED`` if it is for the
    solver to finish. With no ``weights`` that is straight after the step.
    """
    end = end_of(ranks)
    for sample in range(len(orders) // 52):
        at = end - count_bits(unseen)
        for number in orders[52 * sample : 52 * sample + 52]:
            if unseen >> number & 1:
                ranks[at] = number // 4 + 1
                at += 1
        cards = prepare_piles(p, ranks, 0)
        time, move, result = first_time(p, cards, cursor), step, PAUSED
        while True:
            cards = played(p, cards, move)
            time = time_after(p, cards, time, move)
            if is_cleared(p, cards):
                result = WON
            elif (move != TURN or is_last_pass(p, time)) and is_doomed(p, cards, time, memo):
                result = LOST
            if result != PAUSED or not len(weights) or 28 + (time & CURSOR) + p[FACE_UP] >= end:
                break
            move = choose(p, weights, cards, time, memo, scratch)
        write_row(ranks, cards, time, result, reached, ROW_SIZE * sample)
