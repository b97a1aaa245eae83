"""What sets one move apart from another, in cards. Every fact is read from the view."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from ..game import Card, Move, View, card_label
from ..game.parts import dealt_after, pyramid_of, talon_of
from ..solver import counted, listed, possible_partners, why_lost


def named(move: Move) -> str:
    """A move, as the subject of a sentence."""
    cards = " with ".join(map(card_label, move.cards))
    if move.kind == "remove":
        return f"{'pairing' if len(move.cards) == 2 else 'removing'} {cards}"
    return {"store": f"storing {cards}", "draw": "drawing", "redeal": "redealing"}[move.kind]


class _Effect:
    """What a move does that the player can tell beforehand."""

    def __init__(self, view: View, move: Move) -> None:
        self.view, self.move, self.total = view, move, view.rules.ranks
        self.shows = talon_of(view).reveals(move)
        #: Any card that the move turns up is only a stand-in here, and no fact may rest on it.
        self.after = after = dealt_after(view, move, view.unseen)
        self.exposed = [card for card in after.exposed if card not in view.unseen]
        self.uncovered = [card for card in self.exposed if card not in view.exposed]
        self.in_pyramid = [card for card in self.uncovered if card in pyramid_of(after)]
        self.taken = [card for card in move.cards if card in pyramid_of(view)]

    @cached_property
    def partners(self) -> dict[Card, set[Card]]:
        """For each card of the pyramid, those that it might still pair with."""
        return possible_partners(self.view if self.shows and not self.move.cards else self.after)

    @cached_property
    def outs(self) -> int:
        """How many of the unseen cards would pair with a card exposed in the pyramid or store."""
        waiting = [*pyramid_of(self.after).exposed, *filter(None, [self.after.stored])]
        wanted = {self.total - card.rank for card in waiting}
        return sum(card.rank in wanted for card in self.view.unseen)

    @cached_property
    def blocked(self) -> int:
        """How many of the pyramid's cards wait for one that the move takes."""
        left = filter(None, pyramid_of(self.after).places())
        return sum(not {*self.taken}.isdisjoint(self.view.blockers(card)) for card in left)

    def partner_of(self, card: Card) -> Card | None:
        """An exposed card that this one then pairs with."""
        return next((other for other in self.exposed if other.rank + card.rank == self.total), None)


def _stranded(other: _Effect) -> Iterator[str]:
    if not other.shows and (why := why_lost(other.after)):
        yield f"after {named(other.move)}, {why}"


def _scarce(best: _Effect, other: _Effect, most: int) -> Iterator[str]:
    """A card that the other move leaves with few partners, where the best leaves none so short."""

    def shortest(one: _Effect, two: _Effect) -> tuple[int, Card | None]:
        counts = ((len(few), card) for card, few in one.partners.items())
        worse = [
            (n, card)
            for n, card in counts
            if card not in two.partners or n < len(two.partners[card])
        ]
        return min(worse, default=(one.view.rules.suits + 1, None))

    count, card = shortest(other, best)
    if card and count <= most and count < shortest(best, other)[0]:
        few = f"{'only ' * bool(count)}{counted(count, best.total - card.rank)}"
        kept = sorted(best.partners.get(card, set()) - other.partners[card])
        short = f"{listed([card])}, which {named(other.move)} leaves with {few}"
        if kept:
            yield f"it keeps {listed(kept)} for {short}"
        elif other.move.cards:
            yield f"it takes {short} to pair with"
        elif count == 1 and not other.partners[card].isdisjoint(best.move.cards):
            yield f"it pairs {listed([card])} with the only card left that can take it"


def _follow_up(best: _Effect, other: _Effect) -> Iterator[str]:
    def plays(effect: _Effect) -> list[tuple[Card, Card]]:
        return [(card, mate) for card in effect.uncovered if (mate := effect.partner_of(card))]

    if len(ours := plays(best)) > len(plays(other)):
        card, mate = next((pair for pair in ours if pair[0] not in other.uncovered), ours[0])
        verb = "uncovers" if best.move.cards else "brings up"
        yield f"it {verb} {listed([card])}, which pairs with {listed([mate])}"


def _store(best: _Effect, other: _Effect) -> Iterator[str]:
    view, stored = best.view, other.after.stored
    if stored and not best.after.stored:
        count = sum(card.rank + stored.rank == best.total for card in view.unseen)
        if view.stored:
            yield f"it takes {listed([stored])} out of the store, which is then free"
        elif not other.partner_of(stored):
            partners = counted(count, best.total - stored.rank)
            wait = f", with {partners} among the unseen cards to take it out" * bool(view.unseen)
            yield f"{named(other.move)} fills the store{wait}"


def _outs(best: _Effect, other: _Effect) -> Iterator[str]:
    if best.outs > other.outs + 1:
        unseen = len(best.view.unseen)
        yield f"then {best.outs} of the {unseen} unseen cards can pair, and not {other.outs}"


def _uncovered(best: _Effect, other: _Effect) -> Iterator[str]:
    if len(best.in_pyramid) > len(other.in_pyramid):
        yield f"it uncovers {listed(best.in_pyramid)}"


def _buried(best: _Effect, other: _Effect) -> Iterator[str]:
    tops = [pile[-1] for pile in best.view.piles if pile]
    saved = [card for card in best.move.cards if card in tops and card not in other.exposed]
    if saved and other.move.kind == "draw":
        needy = [card for card, few in best.partners.items() if saved[0] in few]
        if best.move.kind == "remove":
            yield f"it uses {listed(saved)}, which drawing would bury"
        elif needy:
            yield f"it keeps {listed(saved)} from being buried, for {listed(needy[-1:])}"


def _progress(best: _Effect, other: _Effect) -> Iterator[str]:
    if best.blocked > other.blocked and best.taken != other.taken:
        verb = "is" if len(best.taken) == 1 else "are"
        cards = f"{best.blocked} card{'s' * (best.blocked > 1)}"
        yield f"{listed(best.taken)} {verb} in the way of {cards} in the pyramid"
    dug = [card for card in best.uncovered if card not in best.in_pyramid + other.uncovered]
    for card in dug if best.move.cards else ():
        for needy in [needy for needy, few in best.partners.items() if card in few][-1:]:
            yield f"it digs out {listed([card])}, a partner for {listed([needy])}"


def _facts(best: _Effect, other: _Effect) -> Iterator[str]:
    if best.after.status == "won":
        yield "it wins the game"
    yield from _stranded(other)
    yield from _scarce(best, other, most=1)
    yield from _follow_up(best, other)
    yield from _store(best, other)
    yield from _scarce(best, other, most=2)
    yield from _uncovered(best, other)
    yield from _outs(best, other)
    yield from _buried(best, other)
    yield from _progress(best, other)
    yield from _scarce(best, other, most=3)


def fact_for(view: View, best: Move, other: Move) -> str | None:
    """The most telling fact that speaks for one move against another, as a clause about "it"."""
    return next(_facts(_Effect(view, best), _Effect(view, other)), None)
