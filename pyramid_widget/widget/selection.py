"""What a click on a card or a pile means."""

from __future__ import annotations

from collections.abc import Sequence

from ..game import DRAW, REDEAL, Card, IllegalMoveError, Move, View
from ..game.parts import removal, storing, why_unplayable


def click_card(view: View, selected: Sequence[Card], card: Card) -> Move | list[Card]:
    """The move that a click makes, or else the selection that it leaves."""
    if reason := why_unplayable(view, card):
        raise IllegalMoveError(reason)
    if removal(card) in view.legal_moves:
        return removal(card)
    if selected and card not in selected:
        return removal(*selected, card)
    return [] if selected else [card]


def click_stock(view: View) -> Move:
    """A draw, or a redeal once the stock is empty."""
    return DRAW if view.stock else REDEAL


def click_store(view: View, selected: Sequence[Card]) -> Move:
    """The selected card's move to the store."""
    if not selected:
        advice = "choose a card first, and then the store"
        raise IllegalMoveError(advice if view.rules.store else "these rules have no store")
    return storing(selected[0])
