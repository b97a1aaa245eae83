"""A quick fair player, who plays reshuffles of a position until no card is unseen.

It takes kings, and otherwise the step that scores best among those that keep the easier game of
``easier_game`` alive. A score is a weighted sum of what the step does; a bare draw scores 0.

Invariant: a choice depends on the unseen cards only through how many there are of each rank.
"""

from __future__ import annotations

from ...game import ROWS
from . import bitboard, piles
from .bitboard import CONE, CURSOR, OF_RANK, PARTNERS, PAUSED, PYRAMID, RANK, REDEALS, is_last_pass
from .easier_game import is_lost, reachable
from .engine import Ints, count_bits, lowest, seldom
from .piles import MOST_STEPS, PLACED, STORE, TURN, TURNS, held_rank, is_cleared, played, stored_by

_SPOTS = [(len(row) - 1 - i, i) for row in ROWS for i in range(len(row))]
_BENEATH = [[k for k, (a, b) in enumerate(_SPOTS) if a <= x and b <= y] for x, y in _SPOTS]
#: By place, how many cards cannot be exposed until it is empty.
_BLOCKS = tuple(len(places) - 1 for places in _BENEATH)
#: By card, the places that are never exposed together with it.
_APART = tuple(
    sum(1 << k for k in range(28) if k in _BENEATH[card] or card in _BENEATH[k]) if card < 28 else 0
    for card in range(52)
)
#: What a step is scored by, in the order of the weights. The manual says what each counts.
FEATURES = (
    *("wins", "removes", "pyramid_cards", "unblocks", "uncovers", "new_pairs", "variety", "rivals"),
    *("spares", "eases_shortage", "strands", "stores", "frees_store", "stored_partners"),
    "delays_pair",
)
_WINS, _REMOVES, _PYRAMID_CARDS, _UNBLOCKS, _UNCOVERS, _NEW_PAIRS, _VARIETY, _RIVALS = range(8)
_SPARES, _EASES_SHORTAGE, _STRANDS, _STORES, _FREES_STORE, _STORED_PARTNERS = range(8, 14)
_DELAYS_PAIR = 14
#: With more passes than this, a weighted strategy stops drawing past moves once all is seen.
MANY_PASSES = 10
SCRATCH_SIZE = 2 * MOST_STEPS
_REFUSED = -(1 << 40)


def can_wait(p: Ints, cards: int, stage: int) -> bool:
    """Whether draws alone bring this position round again, with every card seen by then."""
    waste = bitboard.waste_of(cards, stage & CURSOR)
    return p[REDEALS] == bitboard.ENDLESS and count_bits(waste) % p[TURNS] == 0


def _variety(p: Ints, cards: int) -> int:
    ranks = 0
    while cards:
        ranks |= 1 << p[RANK + lowest(cards)]
        cards &= cards - 1
    return count_bits(ranks)


def _shortage(p: Ints, cards: int, supply: int, rank: int) -> int:
    """How many pairs of a rank the pyramid must make within itself, for lack of ``supply``."""
    ours, theirs = p[OF_RANK + rank], p[OF_RANK + 13 - rank]
    short = count_bits(ours & cards & PYRAMID) - count_bits(theirs & supply)
    return max(short, count_bits(theirs & cards & PYRAMID) - count_bits(ours & supply), 0)


def _with_mates(p: Ints, cards: int, rank: int) -> int:
    """How many of the pyramid's cards of a rank could ever pair within it."""
    rest, able = p[OF_RANK + rank] & cards & PYRAMID, 0
    while rest:
        able += int(p[PARTNERS + lowest(rest)] & cards & PYRAMID & ~_APART[lowest(rest)] != 0)
        rest &= rest - 1
    return able


@seldom
def _nearest_pair(p: Ints, cards: int, rank: int) -> int:
    """The fewest cards that must go to make a pair of this rank in the pyramid, or else 28."""
    rest, fewest = p[OF_RANK + rank] & cards & PYRAMID, 28
    while rest:
        card = lowest(rest)
        rest &= rest - 1
        mates = p[PARTNERS + card] & cards & PYRAMID & ~_APART[card]
        while mates:
            fewest = min(fewest, count_bits((p[CONE + card] | p[CONE + lowest(mates)]) & cards))
            mates &= mates - 1
    return fewest


@seldom
def _strands(p: Ints, cards: int, stage: int, rank: int) -> bool:
    """Whether a count shows that the pyramid's cards of a couple of ranks cannot all pair."""
    need = _shortage(p, cards, reachable(p, cards, stage) & bitboard.TALON, rank) - p[STORE]
    return need > 0 and need > min(_with_mates(p, cards, rank), _with_mates(p, cards, 13 - rank))


def score(p: Ints, weights: Ints, cards: int, stage: int, free: int, step: int) -> int:
    """The weighted sum of a step's features, given the ``free`` cards from ``open_cards``."""
    after, moved = played(p, cards, step), step & PLACED | stored_by(step)
    stock = piles.stock_of(p, after, stage)
    now = piles.open_cards(p, after, stage) & (free | ~stock)
    total = weights[_WINS] * int(is_cleared(p, after))
    total += weights[_REMOVES] * int(step & PLACED != 0)
    total += weights[_PYRAMID_CARDS] * count_bits(step & PYRAMID)
    total += weights[_VARIETY] * (_variety(p, now & PYRAMID) - _variety(p, free & PYRAMID))
    if step & PLACED & ~p[bitboard.KINGS]:
        rank = p[RANK + lowest(step)]
        eased = _shortage(p, cards, stock, rank) - _shortage(p, after, stock, rank)
        total += weights[_EASES_SHORTAGE] * eased
        if weights[_STRANDS] and _strands(p, after, stage, rank):
            total += weights[_STRANDS] * int(not _strands(p, cards, stage, rank))
        if weights[_DELAYS_PAIR] and _shortage(p, after, after & bitboard.TALON, rank):
            delay = _nearest_pair(p, after, rank) - _nearest_pair(p, cards, rank)
            total += weights[_DELAYS_PAIR] * delay
    if step & piles.HELD:
        total += weights[_FREES_STORE]
    elif stored_by(step):
        partners = p[OF_RANK + 13 - held_rank(after)] & after
        to_come = count_bits(partners & stock) - count_bits(partners & PYRAMID)
        total += weights[_STORES] + weights[_STORED_PARTNERS] * to_come
    while moved:
        card = lowest(moved)
        moved &= moved - 1
        if card < 28:
            total += weights[_UNBLOCKS] * _BLOCKS[card]
        rivals = p[PARTNERS + card] & after & PYRAMID & ~_APART[card]
        if rivals and step >> card & 1:
            total += weights[_RIVALS] * count_bits(rivals)
            total += weights[_SPARES] * count_bits(p[OF_RANK + p[RANK + card]] & stock)
    fresh = now & ~free
    while fresh:
        card = lowest(fresh)
        fresh &= fresh - 1
        pairs = p[PARTNERS + card] & now != 0 or p[RANK + card] + held_rank(after) == 13
        total += weights[_UNCOVERS] + weights[_NEW_PAIRS] * int(pairs)
    return total


def is_doomed(p: Ints, cards: int, stage: int, memo: Ints) -> bool:
    """Whether the easier game is lost, in whatever order the stock lies."""
    # With a redeal left ``is_lost`` reads the stock's order. As the last pass starts it does not.
    return is_lost(p, cards, stage if is_last_pass(p, stage) else p[REDEALS] * (CURSOR + 1), memo)


def choose(p: Ints, weights: Ints, cards: int, stage: int, memo: Ints, scratch: Ints) -> int:
    """The fair player's step, while some cards are unseen."""
    if can_wait(p, cards, stage):
        return TURN
    free = piles.open_cards(p, cards, stage)
    kings = free & p[bitboard.KINGS]
    if kings:
        return kings & -kings
    # What could follow the storing of the stock's top card depends on the card beneath it.
    stock_top = free & bitboard.TALON ^ bitboard.waste_of(free, stage & CURSOR)
    count = piles.steps(p, cards, stage, free, piles.APEX, scratch, 0)
    for i in range(count):
        step, scratch[MOST_STEPS + i] = scratch[i], _REFUSED
        if step != TURN and not stored_by(step) & stock_top:
            scratch[MOST_STEPS + i] = score(p, weights, cards, stage, free, step)
    while True:
        best = 0
        for i in range(1, count):
            if scratch[MOST_STEPS + i] > scratch[MOST_STEPS + best]:
                best = i
        if scratch[MOST_STEPS + best] < 0:
            return TURN
        if not is_doomed(p, played(p, cards, scratch[best]), stage, memo):
            return scratch[best]
        scratch[MOST_STEPS + best] = _REFUSED


def end_of(ranks: Ints) -> int:
    """The index after the stock's last card."""
    end = 52
    while not ranks[end - 1]:
        end -= 1
    return end


def write_row(ranks: Ints, cards: int, stage: int, result: int, out: Ints, row: int) -> None:
    """Describe a position of the first pass, for the solver."""
    for card in range(52):
        out[row + card] = ranks[card] * (cards >> card & 1)
    out[row + bitboard.ENDED], out[row + bitboard.AT_CURSOR] = result, stage & CURSOR
    out[row + bitboard.IN_STORE] = held_rank(cards)


def dice(reshuffle: int, throw: int, sides: int) -> int:
    """A number below ``sides``, from a 32-bit hash whose products fit in 64 bits."""
    bits = 32 * reshuffle + throw + 0x9E3779B9
    for _ in range(3):
        bits = (bits ^ bits >> 16) * 0x45D9F3B & 0xFFFFFFFF
    return bits * sides >> 32


def reshuffle(ranks: Ints, unseen: Ints, number: int) -> None:
    """End the stock in ``ranks`` with the ``unseen`` ranks, in the order that has this number."""
    first = end_of(ranks) - len(unseen)
    for i in range(len(unseen)):
        other = first + dice(number, i, i + 1)
        ranks[first + i] = ranks[other]
        ranks[other] = unseen[i]


def first_choice(
    p: Ints, weights: Ints, ranks: Ints, cursor: int, memo: Ints, scratch: Ints
) -> int:
    """``choose``, for the position in ``ranks``."""
    cards = piles.prepare_piles(p, ranks, 0)
    return choose(p, weights, cards, piles.first_stage(p, cards, cursor), memo, scratch)


def is_lost_after(p: Ints, ranks: Ints, cursor: int, step: int, memo: Ints) -> bool:
    """``is_doomed``, after a step (0 for none) that shows no card."""
    cards = piles.prepare_piles(p, ranks, 0)
    stage, cards = piles.first_stage(p, cards, cursor), played(p, cards, step)
    stage = piles.stage_after(p, cards, stage, step)
    return not is_cleared(p, cards) and is_doomed(p, cards, stage, memo)


def play_reshuffles(
    p: Ints,
    weights: Ints,
    ranks: Ints,
    cursor: int,
    unseen: Ints,
    step: int,
    numbers: Ints,
    memo: Ints,
    scratch: Ints,
    rows: Ints,
) -> int:
    """Make a ``step`` (0 for none) and play on, for each of the reshuffles with these numbers.

    Each game leaves a row, which is ``PAUSED`` if it is for the solver to finish. With no
    ``weights`` that is straight after the step. Returns how many steps were made.
    """
    end, made = end_of(ranks), 0
    for game in range(len(numbers)):
        reshuffle(ranks, unseen, numbers[game])
        cards = piles.prepare_piles(p, ranks, 0)
        stage, move, result = piles.first_stage(p, cards, cursor), step, PAUSED
        while True:
            made += 1
            cards = played(p, cards, move)
            stage = piles.stage_after(p, cards, stage, move)
            if is_cleared(p, cards):
                result = bitboard.WON
            elif (move != TURN or is_last_pass(p, stage)) and is_doomed(p, cards, stage, memo):
                result = bitboard.LOST
            all_seen = 28 + (stage & CURSOR) + p[bitboard.FACE_UP] >= end
            if result != PAUSED or not len(weights) or all_seen:
                break
            move = choose(p, weights, cards, stage, memo, scratch)
        write_row(ranks, cards, stage, result, rows, bitboard.ROW_SIZE * game)
    return made


def rows_that_ended(rows: Ints, result: int) -> int:
    """A bit for each row that has this result."""
    bits = 0
    for game in range(len(rows) // bitboard.ROW_SIZE):
        bits |= int(rows[bitboard.ROW_SIZE * game + bitboard.ENDED] == result) << game
    return bits
