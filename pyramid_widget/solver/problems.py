"""From a view to the kernels' arrays, and the one choice between their two families.

The kernels know only the full game. A small one is a position of it, with the lower rows gone and
the ranks renamed so that pairs have the full total.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from math import inf
from types import ModuleType
from typing import NamedTuple

from .. import game
from ..game import DECK, DRAW, FULL, REDEAL, STYLES, Card, Move, Rules, View, dealt_after, removal
from .kernels import (
    bitboard,
    expectimax,
    pile_expectimax,
    pile_shortest,
    pile_verdict,
    piles,
    shortest,
    verdict,
)
from .kernels.engine import Engine, Ints
from .kernels.piles import HELD, PLACED, TURN, stored_by

#: What the kernels can play. For each stock: the most passes, with ``None`` for any number, and
#: whether it can be face up. Each goes with every ``overlap``, ``goal``, ``store`` and size.
#: ``test_supported.py`` plays every combination against ``Game`` and against brute force.
SUPPORTED: dict[str, tuple[int | None, bool]] = {
    "single": (None, True),
    "threes": (None, False),
    "spread": (1 + piles.MOST_REARRANGINGS, False),
    "columns": (1, False),
}
_GAPS = (None,) * FULL.cards


class Family(NamedTuple):
    """The kernel for each job."""

    verdict: ModuleType
    shortest: ModuleType
    expectimax: ModuleType


#: One family is tuned for one card a draw, one waste and no store. The other knows all rules.
BASIC = Family(verdict, shortest, expectimax)
PILES = Family(pile_verdict, pile_shortest, pile_expectimax)


def family_of(rules: Rules) -> Family:
    """The fastest kernels that know these rules."""
    return BASIC if game.is_basic(rules) else PILES


class Problem(NamedTuple):
    """A position with every card known."""

    rules: Rules
    #: The full pyramid's places and then the talon's, with 0 for no card. The talon runs through
    #: each pile from its bottom, and then down the stock.
    ranks: Sequence[int]
    pass_number: int = 1
    #: How many of the talon's cards are on the piles.
    cursor: int = 0
    #: How many are on each pile but the last, which has the rest.
    heights: Sequence[int] = ()
    #: The rank in the store, or 0.
    stored: int = 0

    @property
    def redeals(self) -> int:
        """How many redeals remain, with ``ENDLESS`` for more than a win could use."""
        passes, endless = self.rules.passes, bitboard.ENDLESS
        return endless if passes is None else min(passes - self.pass_number, endless)

    def row(self) -> list[int]:
        """As the kernels take a position to decide."""
        return [*self.ranks, self.cursor, self.stored, bitboard.PAUSED]


@cache
def _full_ranks(total: int) -> dict[Card | None, int]:
    upper = FULL.ranks - total
    return {None: 0} | {card: card.rank + upper * (2 * card.rank > total) for card in DECK}


def ranks_of(rules: Rules, cards: Sequence[Card | None]) -> list[int]:
    """The cards' ranks as the kernels know them, with 0 for a gap."""
    return [*map(_full_ranks(rules.ranks).__getitem__, cards)]


def _in_places(pyramid: Sequence[Card | None], talon: Sequence[Card]) -> list[Card | None]:
    return [*pyramid, *_GAPS[len(pyramid) : FULL.places], *talon, *_GAPS[len(talon) : FULL.stock]]


def cards_in_play(view: View, unseen: Sequence[Card]) -> list[Card | None]:
    """The places of a ``Problem``, if the unseen cards come in this order."""
    talon = game.talon_of(view)
    known = (*sum(talon.piles, ()), *talon.stock, *unseen)
    return _in_places(game.pyramid_of(view).places(), known)


def problem_of(view: View, unseen: Sequence[Card]) -> Problem:
    """The position, if the unseen cards come in this order."""
    rules, heaps, _, _, stored, pass_number = game.talon_of(view)
    ranks, heights = ranks_of(rules, cards_in_play(view, unseen)), [*map(len, heaps)]
    in_store = _full_ranks(rules.ranks)[stored]
    return Problem(rules, ranks, pass_number, sum(heights), heights[:-1], in_store)


def opening_of(rules: Rules, deal: Sequence[Card]) -> Problem:
    """The position that a deal opens at."""
    places = rules.size.places
    return Problem(rules, ranks_of(rules, _in_places(deal[:places], deal[places:])))


def as_dealt(view: View) -> Problem:
    """The opening of a view's deal, whose stock ends with the cards that are still unseen."""
    pyramid = game.pyramid_of(view).dealt.values()
    return opening_of(view.rules, [*pyramid, *view.turned, *view.unseen])


def step_of(view: View, move: Move | None) -> int:
    """A legal move as the kernels over piles write it, or 0 for none."""
    if move is None or not move.cards:
        return piles.TURN if move else 0
    cards, stored = cards_in_play(view, ()), view.stored
    bits = sum(piles.HELD if card == stored else 1 << cards.index(card) for card in move.cards)
    return piles.storing(bits) if move.kind == "store" else bits


def _is_supported(r: Rules) -> bool:
    known = r.passes, r.stock_face_up, r.overlap, r.goal, r.stock, r.store, *r.size
    if r.stock not in SUPPORTED or r != Rules(*known):
        return False
    most_passes, face_up = SUPPORTED[r.stock]
    return (r.passes or inf) <= (most_passes or inf) and (face_up or not r.stock_face_up)


@lru_cache(1024)
def _options(r: Rules, redeals: int, heights: tuple[int, ...], cursor: int) -> array[int]:
    if not _is_supported(r):
        raise ValueError(f"the solver does not know the rules {r!r}")
    p, (turns, count, _) = [0] * piles.PILES_P_SIZE, STYLES[r.stock]
    p[bitboard.FACE_UP], p[bitboard.OVERLAP] = int(r.stock_face_up), int(r.overlap)
    p[bitboard.WHOLE_DECK], p[bitboard.REDEALS] = int(r.goal == "deck"), redeals
    p[piles.TURNS], p[piles.PILE_COUNT], p[piles.STORE] = turns, count, int(r.store)
    ends = [0, *accumulate(heights or [0] * (count - 1)), cursor]
    for k, (start, end) in enumerate(pairwise(ends)):
        lying, to_come = range(start, end), range(cursor + k, FULL.stock, count)
        p[piles.PILES + k] = sum([1 << FULL.places + i for i in (*lying, *to_come)])
    return array("q", p)  # numpy copies this at once


def parameters(engine: Engine, problem: Problem) -> Ints:
    """The array ``p``, which either family can read."""
    options = _options(problem.rules, problem.redeals, (*problem.heights,), problem.cursor)
    p = engine.array(options)
    p[piles.STORED] = problem.stored
    return p


# Turns the kernels' lines into moves.

_TURNS = {bitboard.DRAW: DRAW, bitboard.REDEAL: REDEAL}


def _cards_at(cards: Sequence[Card | None], bits: int) -> list[Card]:
    """The one or two cards with these bits."""
    ends = {bits.bit_length() - 1, (bits & -bits).bit_length() - 1} if bits else ()
    return [card for card in map(cards.__getitem__, ends) if card]


def full_line(
    view: View, unseen: tuple[Card, ...], removals: Sequence[int], names_kings: bool
) -> Iterator[Move]:
    """The moves of an ``Outcome``'s win.

    Under the basic rules a line may leave out the draws between removals, and unless
    ``names_kings``, the kings as well.
    """
    if family_of(view.rules) is not BASIC:
        yield from line_of_steps(view, unseen, removals)
        return
    cards = cards_in_play(view, unseen)
    wanted = [_TURNS.get(bits) or removal(*_cards_at(cards, int(bits))) for bits in removals[::-1]]
    if DRAW in wanted or REDEAL in wanted:  # it leaves out nothing
        yield from reversed(wanted)
        return
    while legal := view.legal_moves:
        if wanted and wanted[-1] in legal:
            move = wanted.pop()
        else:
            kings = (move for move in legal if len(move.cards) == 1 and not names_kings)
            move = next(kings, legal[-1])
        yield move
        view = dealt_after(view, move, unseen)


def line_of_steps(view: View, unseen: tuple[Card, ...], steps: Sequence[int]) -> Iterator[Move]:
    """The moves that the steps of ``kernels.piles`` stand for, and any turns left out between."""
    cards = cards_in_play(view, unseen)
    for step in map(int, steps):
        stored = _cards_at(cards, stored_by(step))
        held = stored or [card for card in [view.stored] if card]
        wanted = [game.storing(card) for card in stored]
        if step & PLACED:
            wanted.append(removal(*_cards_at(cards, step & PLACED), *(held if step & HELD else ())))
        for move in wanted:
            while move not in view.legal_moves:
                yield view.legal_moves[-1]
                view = dealt_after(view, view.legal_moves[-1], unseen)
            yield move
            view = dealt_after(view, move, unseen)
        if step & TURN:
            yield view.legal_moves[-1]
            view = dealt_after(view, view.legal_moves[-1], unseen)
