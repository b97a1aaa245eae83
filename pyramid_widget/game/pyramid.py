"""The pyramid: which places cover which, and the moves within it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

from .cards import Card
from .moves import Move, removal
from .size import FULL, Size

#: Places are numbered from the apex, left to right. A small pyramid is the top of the full one.
ROWS = tuple(range(row * (row + 1) // 2, (row + 1) * (row + 2) // 2) for row in range(FULL.rows))
PLACES = FULL.places
#: For each place, the two that overlap it; none for the bottom row.
COVERS = tuple(
    (place + row + 1, place + row + 2) if row + 1 < FULL.rows else ()
    for row, places in enumerate(ROWS)
    for place in places
)
ROW_BONUS = (500, 250, 150, 100, 75, 50, 25)


@cache
def _shape(mask: int) -> tuple[tuple[int, ...], tuple[tuple[int, int], ...], int]:
    """The exposed places, the (place, only cover) pairs, and the bonus for the empty rows."""
    covers = {
        place: [cover for cover in COVERS[place] if mask >> cover & 1]
        for place in range(PLACES)
        if mask >> place & 1
    }
    exposed = tuple(place for place, over in covers.items() if not over)
    half_covered = tuple(
        (place, over[0]) for place, over in covers.items() if len(over) == 1 and over[0] in exposed
    )
    bonus = sum(b for b, row in zip(ROW_BONUS, ROWS, strict=True) if not mask >> row.start)
    return exposed, half_covered, bonus


def removals(card: Card, others: Iterable[Card], total: int) -> list[Move]:
    """The one rule of removal: a card that is the total goes alone, and others in a pair."""
    wanted = total - card.rank
    if not wanted:
        return [removal(card)]
    moves = []
    for other in others:  # a comprehension would double the time of this hot loop
        if other.rank == wanted:
            moves.append(removal(card, other))
    return moves


class Pyramid:
    """An unchanging pyramid: the cards as dealt, and a bit for each place still filled."""

    __slots__ = ("bonus", "dealt", "exposed", "mask", "moves", "overlap", "place_of", "size")

    def __init__(
        self,
        place_of: dict[Card, int],
        dealt: dict[int, Card],
        mask: int,
        overlap: bool,
        size: Size,
    ):
        self.size = size
        self.place_of = place_of
        self.dealt = dealt
        self.mask = mask
        self.overlap = overlap
        places, _, self.bonus = _shape(mask)
        self.exposed = exposed = [dealt[place] for place in places]
        self.moves: list[Move] = []
        total = size.ranks
        for i, card in enumerate(exposed, 1):
            self.moves += removals(card, exposed[i:], total)
        if overlap:
            for under, over in self.half_covered().items():
                self.moves += [
                    move for move in removals(under, [over], total) if over in move.cards
                ]

    @classmethod
    def of(cls, places: tuple[Card | None, ...], overlap: bool, size: Size) -> Pyramid:
        """Build from its places, with ``None`` for a gap."""
        dealt = {place: card for place, card in enumerate(places) if card}
        place_of = {card: place for place, card in dealt.items()}
        return cls(place_of, dealt, sum(1 << place for place in dealt), overlap, size)

    def without(self, places: int) -> Pyramid:
        """The pyramid after the places with these bits are emptied."""
        return Pyramid(self.place_of, self.dealt, self.mask & ~places, self.overlap, self.size)

    def places(self) -> tuple[Card | None, ...]:
        """Its places, with ``None`` for a gap."""
        mask, dealt = self.mask, self.dealt
        return tuple(
            [dealt[place] if mask >> place & 1 else None for place in range(self.size.places)]
        )

    def covering(self, card: Card) -> list[Card]:
        """The cards that overlap one of this pyramid's cards."""
        return [self.dealt[p] for p in COVERS[self.place_of[card]] if self.mask >> p & 1]

    def blockers(self, card: Card) -> list[Card]:
        """All the cards that must go before one of this pyramid's cards is exposed."""
        cone = {self.place_of[card]}
        for place in range(PLACES):
            cone.update(COVERS[place] if place in cone else ())
        return [self.dealt[place] for place in sorted(cone)[1:] if self.mask >> place & 1]

    def half_covered(self) -> dict[Card, Card]:
        """The cards that the overlap rule lets pair with their only cover, each with that cover."""
        pairs = _shape(self.mask)[1] if self.overlap else ()
        return {self.dealt[under]: self.dealt[over] for under, over in pairs}

    def __contains__(self, card: Card) -> bool:
        return bool(self.mask >> self.place_of.get(card, PLACES) & 1)

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        for name, value in ({"size": FULL} | state[1]).items():  # older pickles have no size
            setattr(self, name, value)
