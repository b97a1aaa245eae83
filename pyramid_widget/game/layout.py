"""Where a game starts: a full deal, or a position."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .cards import Card
from .size import Size
from .talon import Cards


class Layout(NamedTuple):
    """Every card's starting place. Cards that it does not name are in the discard."""

    #: The pyramid's places, with ``None`` for a gap.
    pyramid: tuple[Card | None, ...]
    #: From the top. Where the rules have no stock, these are dealt onto the columns.
    stock: Cards
    #: The wastes or columns, each from its bottom; none if they are all empty.
    piles: tuple[Cards, ...] = ()
    pass_number: int = 1
    stored: Card | None = None
    #: What play has left behind, if the position was taken from a game.
    past: Past | None = None

    @classmethod
    def of_deal(cls, cards: Sequence[Card], size: Size) -> Layout:
        """Lay out a whole deck."""
        return cls(tuple(cards[: size.places]), tuple(cards[size.places :]))

    def deal(self, size: Size) -> list[Card] | None:
        """The deck in dealing order, or ``None`` if this is not the start of a game."""
        cards = [card for card in self.pyramid + self.stock if card]
        return cards if len(cards) == size.cards and self.pass_number == 1 else None


class Past(NamedTuple):
    """The parts of a view that the cards on the table do not settle."""

    score: int
    discard: Cards
    turned: Cards
