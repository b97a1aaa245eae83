"""Why a move is illegal, in words that a player can act on and from what the player has seen."""

from __future__ import annotations

from .cards import Card
from .moves import DRAW, REDEAL, Move
from .places import place_of
from .pyramid import Pyramid
from .rules import STYLES
from .talon import Talon


def why_not(move: Move, pyramid: Pyramid, talon: Talon) -> str:
    """The rule that an illegal move breaks, in a game that is not won."""
    if move in (DRAW, REDEAL):
        return _why_no_turn(move, talon)
    size = talon.rules.size
    if reason := next(filter(None, map(size.lacks, move.cards)), None):
        return reason
    if move.kind == "store":
        return _why_no_storing(move.cards[0], pyramid, talon)
    if len(set(move.cards)) < len(move.cards):
        return f"{move.cards[0]} cannot pair with itself"
    for card in move.cards:
        under_its_partner = pyramid.half_covered().get(card) in move.cards
        if not under_its_partner and (reason := why_not_exposed(card, pyramid, talon)):
            return reason
    ranks = [card.rank for card in move.cards]
    if len(ranks) == 1:
        wanted = size.ranks - ranks[0]
        return f"{move} needs a partner worth {wanted}: only a {size.lone_name} goes alone"
    total = f"{ranks[0]} + {ranks[1]} = {sum(ranks)}, not {size.ranks}"
    return f"{total}: a {size.lone_name} goes alone" if size.ranks in ranks else total


def _why_no_turn(move: Move, talon: Talon) -> str:
    spent = talon.pass_number == talon.rules.passes
    if not STYLES[talon.rules.stock].turns:
        return "this game has no stock: every card is on the table"
    if talon.draw_or_redeal() is move:
        return "the game is lost: no further pass could remove anything"
    if move is DRAW:
        if talon.draw_or_redeal():
            return "the stock is empty: redeal to turn the waste over"
        return "the stock is empty" + (", and no redeals are left" if spent else "")
    if spent:
        return "no redeals are left"
    if talon.draw_or_redeal():
        return "the stock is not empty yet: a redeal comes after its last card"
    return "the waste is empty, so there is nothing to redeal"


def _why_no_storing(card: Card, pyramid: Pyramid, talon: Talon) -> str:
    if not talon.rules.store:
        return "these rules have no store"
    if talon.stored:
        return f"the store holds {talon.stored}, which leaves only in a pair"
    never = f"a {talon.rules.size.lone_name} is never stored: it goes alone"
    return why_not_exposed(card, pyramid, talon) or never


def why_not_exposed(card: Card, pyramid: Pyramid, talon: Talon) -> str | None:
    """What keeps a card out of play, or ``None`` if it is exposed."""
    if card in pyramid.exposed or card in talon.tops():
        return None
    place = place_of(card, pyramid, talon)
    if place.area == "discard":
        return f"{card} has already been removed"
    if place.pile:
        pile = f"{place.area} {place.pile}" if len(talon.piles) > 1 else "the waste"
        return f"{card} is buried in {pile}, under {talon.piles[place.pile - 1][-1]}"
    if place.row:
        return f"{card} is covered by {' and '.join(pyramid.covering(card))}"
    return f"{card} is not on the table"
