"""Why a position cannot be won, where a count that a player can check shows it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from ..game import DECK, STYLES, Card, View, pyramid_of
from .phrases import Phrase, counted, phrase


class _Table:
    """Which cards stand in each other's way, whatever the order of the unseen ones."""

    def __init__(self, view: View) -> None:
        rules, pyramid = view.rules, pyramid_of(view)
        self.view, self.total = view, rules.ranks
        self.cards = [card for card in rules.size.deck if card not in view.discard]
        self.needed = [card for card in self.cards if rules.goal == "deck" or card in pyramid]
        # The store can lift a card off any other, and a redeal opens up the waste.
        piled = sum(view.piles, ()) if view.pass_number == rules.passes else ()
        self.over = {
            card: view.blockers(card)
            if (card in pyramid or card in piled) and not rules.store
            else ()
            for card in self.cards
        }
        self.buried: set[Card] = set()
        stuck = {card for card in piled if card.rank != self.total and not self.partners(card)}
        self.buried = {card for card in piled if stuck.intersection(self.over[card])}

    def may_meet(self, one: Card, other: Card) -> bool:
        """``False`` if two cards can never be played together."""
        view, rules, pyramid = self.view, self.view.rules, pyramid_of(self.view)
        overlap = rules.overlap and one in pyramid and other in pyramid
        if overlap and (one in view.covering(other) or other in view.covering(one)):
            return True
        if one in self.over[other] or other in self.over[one]:
            return False
        two_tops = rules.stock_face_up or rules.store or STYLES[rules.stock].piles > 1
        return two_tops or one in pyramid or other in pyramid

    def partners(self, card: Card) -> set[Card]:
        """The cards that one might still be paired with."""
        others = (other for other in self.cards if other.rank + card.rank == self.total)
        return {other for other in others if self.may_meet(card, other)} - self.buried

    def shortages(self) -> Iterator[tuple[Sequence[Card], set[Card]]]:
        """Groups of cards that must go, each with its too few partners. The smallest come first."""
        rules = self.view.rules
        spare = rules.store and rules.goal == "pyramid"  # one card may end in the store
        partners = {card: self.partners(card) for card in self.needed if card.rank != self.total}
        for size in range(1, rules.suits + 1):
            for rank in range(1, self.total):
                for group in combinations([card for card in partners if card.rank == rank], size):
                    shared = set[Card]().union(*(partners[card] for card in group))
                    if len(shared) + spare < size:
                        yield group, shared


def possible_partners(view: View) -> dict[Card, set[Card]]:
    """For each card of the pyramid that needs a partner, those that it might still pair with."""
    table, pyramid = _Table(view), pyramid_of(view).places()
    return {card: table.partners(card) for card in pyramid if card and card.rank != table.total}


def why_lost(view: View) -> str | None:
    """The words of ``shortage``."""
    proof = shortage(view)
    return proof.text if proof else None


def shortage(view: View) -> Phrase | None:
    """A count of partners that rules out a win in any order of the unseen cards, if one does."""
    table = _Table(view)
    for group, shared in table.shortages():
        rank, one = table.total - group[0].rank, len(group) == 1
        lacking = [card for card in table.cards if card.rank == rank and card not in shared]
        if not lacking:
            how = "left"
        elif all(c in table.buried or {*group} <= {*table.over[c]} for c in lacking):
            how = f"that can be freed before {'it' if one else 'them'}"
        else:
            how = f"that can be free at the same time as {'it' if one else 'any of them'}"
        few = sorted(shared, key=DECK.index)
        have = "has" if one else "have"
        if few:
            return phrase("{} {} only {} {} ({})", group, have, counted(len(few), rank), how, few)
        return phrase("{} {} {} {}", group, have, counted(0, rank), how)
    return None
