"""From a view to the kernels' arrays, and the one choice between their two families.

The kernels know only the full game. A small one is a position of it, with the lower rows gone and
the ranks renamed so that pairs have the full total.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from types import ModuleType
from typing import NamedTuple

from ..game import DECK, FULL, Card, Move, Rules, View
from ..game.parts import STYLES, is_basic, pyramid_of, talon_of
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

_KNOWN_STOCKS = "single", "threes", "spread", "columns"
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
    return BASIC if is_basic(rules) else PILES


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
    talon = talon_of(view)
    return _in_places(pyramid_of(view).places(), (*sum(talon.piles, ()), *talon.stock, *unseen))


def problem_of(view: View, unseen: Sequence[Card]) -> Problem:
    """The position, if the unseen cards come in this order."""
    rules, heaps, _, _, stored, pass_number = talon_of(view)
    ranks, heights = ranks_of(rules, cards_in_play(view, unseen)), [*map(len, heaps)]
    in_store = _full_ranks(rules.ranks)[stored]
    return Problem(rules, ranks, pass_number, sum(heights), heights[:-1], in_store)


def opening_of(rules: Rules, deal: Sequence[Card]) -> Problem:
    """The position that a deal opens at."""
    places = rules.size.places
    return Problem(rules, ranks_of(rules, _in_places(deal[:places], deal[places:])))


def step_of(view: View, move: Move | None) -> int:
    """A legal move as the kernels over piles write it, or 0 for none."""
    if move is None or not move.cards:
        return piles.TURN if move else 0
    cards, stored = cards_in_play(view, ()), view.stored
    bits = sum(piles.HELD if card == stored else 1 << cards.index(card) for card in move.cards)
    return piles.storing(bits) if move.kind == "store" else bits


@lru_cache(1024)
def _options(r: Rules, redeals: int, heights: tuple[int, ...], cursor: int) -> array[int]:
    known = r.passes, r.stock_face_up, r.overlap, r.goal, r.stock, r.store, *r.size
    if r.stock not in _KNOWN_STOCKS or r != Rules(*known):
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
