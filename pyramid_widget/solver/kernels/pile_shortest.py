"""A shortest win under any rules: ``shortest``'s A*, over the steps of ``piles``."""

from __future__ import annotations

from . import bitboard, piles
from .bitboard import FACE_UP, KINGS, NEVER, OF_RANK, OVERLAP, PARTNERS, PYRAMID, TALON, WHOLE_DECK
from .easier_game import is_lost
from .engine import Ints, count_bits
from .pile_verdict import key_of
from .piles import HELD, PLACED, STORE, TURN, TURNS, held_rank, is_cleared, regroups, stored_by
from .shortest import COST_SHIFT, FOUND, NODES, new_node, next_node, path, take_node

#: A node's words: its links as in ``shortest``, the step to it, its cards and its stage.
WORDS = 4


def _find(nodes: Ints, table: Ints, cards: int, stage: int) -> int:
    slot = bitboard.slot_of(key_of(cards, stage) ^ stage >> 5, len(table))
    while table[slot]:
        if nodes[4 * table[slot] + 2] == cards and nodes[4 * table[slot] + 3] == stage:
            break
        slot = (slot + 1) & (len(table) - 1)
    return slot


def reindex(nodes: Ints, count: int, table: Ints) -> None:
    """Fill a larger table."""
    for node in range(1, count + 1):
        table[_find(nodes, table, nodes[4 * node + 2], nodes[4 * node + 3])] = node


def _moves_needed(p: Ints, cards: int, stage: int) -> int:
    """At least so many moves win: the removals, and the draws down to the last card needed."""
    stock = piles.stock_of(p, cards, stage)
    if p[WHOLE_DECK]:
        paired = count_bits(cards & PLACED & ~p[KINGS]) + int(held_rank(cards) > 0)
        moves, reached = count_bits(cards & p[KINGS]) + paired // 2, stock
    else:
        moves, reached = count_bits(cards & PYRAMID), 0
        partners = p[PARTNERS] & cards & TALON
        if partners and not (p[OVERLAP] or p[STORE]):  # the apex goes last, with one of these
            reached = partners ^ partners - 1
        for rank in range(1, 13):
            mine, theirs = p[OF_RANK + rank] & cards, p[OF_RANK + 13 - rank] & cards
            if rank < 7:
                moves -= min(count_bits(mine & PYRAMID), count_bits(theirs & PYRAMID))
            short = count_bits(mine & PYRAMID) - count_bits(theirs & ~stock) - p[STORE]
            theirs &= stock
            for _ in range(min(short - int(held_rank(cards) == 13 - rank), count_bits(theirs))):
                reached |= theirs ^ theirs - 1
                theirs &= theirs - 1
    if p[FACE_UP] or not stock or (stage > NEVER and not p[WHOLE_DECK]):  # its bits are in no order
        return moves
    return moves + (count_bits(reached & stock) + p[TURNS] - 1) // p[TURNS]


def _steps(p: Ints, work: Ints, cards: int, stage: int) -> int:
    """List the steps to try: only a king, if it must go some time and taking it cannot hurt."""
    free = piles.open_cards(p, cards, stage)
    kings = free & p[KINGS] & (PLACED if p[WHOLE_DECK] and not regroups(p, stage) else PYRAMID)
    if kings:
        work[FOUND] = kings & -kings
        return FOUND + 1
    return piles.steps(p, cards, stage, free, piles.APEX, work, FOUND)


def search(
    p: Ints, ranks: Ints, cursor: int, work: Ints, nodes: Ints, table: Ints, memo: Ints, limit: int
) -> int:
    """As ``shortest.search``."""
    if not work[NODES]:
        nodes[6] = piles.prepare_piles(p, ranks, 0)
        nodes[7] = piles.first_stage(p, nodes[6], cursor)
        new_node(work, nodes, WORDS, 0, 0, 0)
    while next_node(work):
        node = next_node(work)
        links, cards, stage = nodes[4 * node], nodes[4 * node + 2], nodes[4 * node + 3]
        if is_cleared(p, cards):
            return bitboard.WON
        if work[NODES] >= limit:
            return bitboard.PAUSED
        take_node(work, links)
        for i in range(FOUND, _steps(p, work, cards, stage)):
            step = work[i]
            if piles.could_have_come_first(step, nodes[4 * node + 1]):
                continue
            after = piles.played(p, cards, step)
            later, won = piles.stage_after(p, after, stage, step), is_cleared(p, after)
            moves = int(stored_by(step) != 0) + int(step & (PLACED | HELD | TURN) != 0)
            slot, cost = _find(nodes, table, after, later), (links >> COST_SHIFT) + moves
            if table[slot] and nodes[4 * table[slot]] >> COST_SHIFT <= cost:
                continue
            if won or step == TURN or not is_lost(p, after, later, memo):
                needed = 0 if won else _moves_needed(p, after, later)
                new = table[slot] = new_node(work, nodes, WORDS, node, cost, needed)
                nodes[4 * new + 1], nodes[4 * new + 2], nodes[4 * new + 3] = step, after, later
    return bitboard.LOST


def line(p: Ints, work: Ints, nodes: Ints) -> list[int]:
    """The steps of the win that was found."""
    return path(work, nodes, WORDS)[2:]
