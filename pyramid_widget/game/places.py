"""Where a card is."""

from __future__ import annotations

from typing import NamedTuple

from .cards import Card
from .pyramid import ROWS, Pyramid
from .rules import STYLES
from .talon import Cards, Talon


class Place(NamedTuple):
    """Where a card is, as far as the player knows. Numbers count from 1.

    Attributes:
        area: ``"pyramid"``, ``"waste"``, ``"column"``, ``"stock"``, ``"store"``, ``"discard"``,
            or ``"unseen"`` for somewhere in the stock.
        row: in the pyramid, from the apex.
        position: within that row, from the left.
        pile: which waste or column, from the left.
        depth: in a waste, a column or the stock, from its top.
    """

    area: str
    row: int | None = None
    position: int | None = None
    pile: int | None = None
    depth: int | None = None

    def __repr__(self) -> str:
        parts = (f"{name}={value!r}" for name, value in self._asdict().items() if value)
        return f"Place({', '.join(parts)})"


def place_of(card: Card, pyramid: Pyramid, talon: Talon) -> Place:
    """Find a card."""
    if card in pyramid:
        at = pyramid.place_of[card]
        row = next(row for row in ROWS if at in row)
        return Place("pyramid", len(row), at - row.start + 1)
    for number, pile in enumerate(talon.piles, 1):
        if card in pile:
            noun = STYLES[talon.rules.stock].noun
            return Place(noun, pile=number, depth=len(pile) - pile.index(card))
    if card in talon.stock:
        return Place("stock", depth=talon.stock.index(card) + 1)
    if card == talon.stored:
        return Place("store")
    return Place("unseen" if talon.unseen >> card.number & 1 else "discard")


def lying_on(card: Card, talon: Talon) -> Cards:
    """The cards above one in a waste or a column, the nearest first."""
    return next((pile[pile.index(card) + 1 :] for pile in talon.piles if card in pile), ())
