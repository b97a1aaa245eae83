"""The cards outside the pyramid, as one value."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .cards import Card
from .moves import DRAW, REDEAL, Move
from .rules import STYLES, Rules

Cards = tuple[Card, ...]


class Talon(NamedTuple):
    """The stock, the wastes or columns, and the store, as far as the player has seen them."""

    rules: Rules
    #: The wastes or columns, each from its bottom.
    piles: tuple[Cards, ...]
    #: The part of the stock that has been seen, from its top. The unseen cards lie beneath it.
    stock: Cards
    #: A bit for each unseen card's number.
    unseen: int
    stored: Card | None
    pass_number: int

    def tops(self) -> list[Card]:
        """The exposed cards: each pile's top, then a face-up stock's, then the stored card."""
        tops = [pile[-1] for pile in self.piles if pile]
        if self.stock and self.rules.stock_face_up:
            tops.append(self.stock[0])
        if self.stored:
            tops.append(self.stored)
        return tops

    def card_count(self) -> int:
        """How many cards there are."""
        known = sum(map(len, self.piles)) + len(self.stock) + bool(self.stored)
        return known + self.unseen.bit_count()

    def draw_or_redeal(self) -> Move | None:
        """The draw or the redeal, if either can be made."""
        if self.stock or self.unseen:
            return DRAW
        return REDEAL if self.piles[0] and self.pass_number != self.rules.passes else None

    def reveals(self, move: Move) -> int:
        """How many unseen cards a legal move turns up."""
        if not self.unseen:
            return 0
        if move is DRAW:
            return min(STYLES[self.rules.stock].turns, self.unseen.bit_count())
        return 1 if self.stock and self.stock[0] in move.cards else 0

    def shows(self, move: Move) -> int:
        """The old name."""
        return self.reveals(move)

    def after(self, move: Move, turned: Cards) -> Talon:
        """The talon after a legal move, which turned up these cards."""
        rules, piles, stock, unseen, stored, pass_number = self
        for card in turned:
            unseen ^= 1 << card.number
        stock += turned
        if move is DRAW:
            turns = STYLES[rules.stock].turns
            piles, stock = dealt_onto(piles, stock[:turns]), stock[turns:]
        elif move is REDEAL:
            piles, stock, pass_number = ((),), piles[0], pass_number + 1
        else:
            cards = move.cards
            piles = tuple([pile[:-1] if pile and pile[-1] in cards else pile for pile in piles])
            stock = stock[1:] if stock and stock[0] in cards else stock
            stored = cards[0] if move.kind == "store" else None if stored in cards else stored
        return tuple.__new__(Talon, (rules, piles, stock, unseen, stored, pass_number))

    def cycle(self) -> Iterator[Talon]:
        """Every talon that draws and endless redeals lead to, once all its cards are seen."""
        talon = self
        while talon.pass_number <= self.pass_number + 1 and (move := talon.draw_or_redeal()):
            yield (talon := talon.after(move, ()))


def dealt_onto(piles: tuple[Cards, ...], cards: Cards) -> tuple[Cards, ...]:
    """The piles with these cards added one by one, in rotation from the left."""
    if len(piles) == 1:
        return (piles[0] + cards,)
    return tuple([pile + cards[i :: len(piles)] for i, pile in enumerate(piles)])
