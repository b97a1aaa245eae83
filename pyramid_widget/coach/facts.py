"""What sets one move apart from another, in cards. Every fact is read from the view."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from ..game import Card, Move, View, card_label
from ..game.parts import dealt_after, pyramid_of, talon_of
from ..solver import counted, listed, possible_partners, why_lost

#: A longer fact, with the rival move and both chances, is too much to take in.
_LONGEST = 76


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
    def before(self) -> dict[Card, set[Card]]:
        """For each card of the pyramid, those that it might still pair with."""
        return possible_partners(self.view)

    @cached_property
    def partners(self) -> dict[Card, set[Card]]:
        """The same after the move."""
        return self.before if self.shows and not self.move.cards else possible_partners(self.after)

    @cached_property
    def outs(self) -> int:
        """How many of the unseen cards would pair with a card exposed in the pyramid or store."""
        waiting = [*pyramid_of(self.after).exposed, *filter(None, [self.after.stored])]
        wanted = {self.total - card.rank for card in waiting}
        return sum(card.rank in wanted for card in self.view.unseen)

    def blocked_by(self, cards: list[Card]) -> int:
        """How many of the pyramid's cards wait for one of these."""
        left = filter(None, pyramid_of(self.view).places())
        return sum(not {*cards}.isdisjoint(self.view.blockers(card)) for card in left)

    def coming(self, card: Card) -> int:
        """How many of the unseen cards pair with this one."""
        return sum(other.rank + card.rank == self.total for other in self.view.unseen)

    def partner_of(self, card: Card) -> Card | None:
        """An exposed card that this one then pairs with."""
        return next((other for other in self.exposed if other.rank + card.rank == self.total), None)


def _stranded(other: _Effect) -> Iterator[str]:
    if not other.shows and (why := why_lost(other.after)):
        yield f"after {named(other.move)}, {why}"


def _shortest(one: _Effect, two: _Effect) -> tuple[int, Card, Card] | None:
    """The neediest card that one move robs of a partner and the other does not.

    First come the number of partners that it has left, and last the one that it lost.
    """
    robbed = [
        (len(few), card, lost)
        for card, few in one.partners.items()
        for lost in one.move.cards
        if lost in one.before[card] - few
        and (card not in two.partners or len(two.partners[card]) > len(few))
    ]
    return min(robbed, default=None)


def _scarce(best: _Effect, other: _Effect, most: int) -> Iterator[str]:
    """A card that the other move leaves with few partners, where the best leaves none so short."""
    theirs, ours = _shortest(other, best), _shortest(best, other)
    if not theirs or theirs[0] > most or (ours and ours[0] <= theirs[0]):
        return
    _, card, partner = theirs
    count = len(best.before[card]) - 1
    few = f"{'only ' * bool(count)}{counted(count, partner.rank).replace(' ', ' other ')}"
    if card in best.move.cards and partner in best.move.cards:
        yield f"it gives {listed([partner])} to {listed([card])}, which has {few} to pair with"
    elif partner in best.partners.get(card, ()):
        yield f"it keeps {listed([partner])} for {listed([card])}, which has {few} to pair with"


def _last_partner(best: _Effect, other: _Effect) -> Iterator[str]:
    for card in best.taken if best.move.kind == "remove" and not other.move.cards else ():
        if len(best.before.get(card, ())) == 1:
            yield f"it pairs {listed([card])} with the only card left that can take it"


def _follow_up(best: _Effect, other: _Effect) -> Iterator[str]:
    def plays(effect: _Effect) -> list[tuple[Card, Card]]:
        return [(card, mate) for card in effect.uncovered if (mate := effect.partner_of(card))]

    if len(ours := plays(best)) > len(plays(other)):
        card, mate = next((pair for pair in ours if pair[0] not in other.uncovered), ours[0])
        verb = "uncovers" if best.move.cards else "brings up"
        yield f"it {verb} {listed([card])}, which pairs with {listed([mate])}"


def _store(best: _Effect, other: _Effect) -> Iterator[str]:
    view, ours, theirs = best.view, best.after.stored, other.after.stored
    if not theirs or other.partner_of(theirs):
        return
    if view.stored and not ours:
        yield f"it takes {listed([theirs])} out of the store, which is then free"
    elif not view.stored and (not ours or best.coming(ours) > best.coming(theirs)):
        waits = f"{listed([theirs])} would block the store"
        count = best.coming(theirs)
        few = f"{'only ' * (0 < count < 3)}{counted(count, best.total - theirs.rank)}"
        yield f"{waits}, with {few} still to come" if view.unseen else f"{waits} for now"


def _outs(best: _Effect, other: _Effect, by: int) -> Iterator[str]:
    if best.outs >= other.outs + by and best.after.legal_moves:
        some = f"{best.outs} of the {len(best.view.unseen)} unseen cards"
        yield f"it leaves a partner waiting for {some}, and not {other.outs}"


def _uncovered(best: _Effect, other: _Effect) -> Iterator[str]:
    if len(best.in_pyramid) > len(other.in_pyramid):
        card, why = best.in_pyramid[0], ""
        if not best.in_pyramid[1:] and (count := best.coming(card)):
            why = f", with {counted(count, best.total - card.rank)} still to come"
        yield f"it uncovers {listed(best.in_pyramid)}{why}"


def _buried(best: _Effect, other: _Effect) -> Iterator[str]:
    tops = [pile[-1] for pile in best.view.piles if pile]
    saved = [card for card in best.move.cards if card in tops and card not in other.exposed]
    if saved and other.move.kind == "draw":
        needy = [card for card, few in best.partners.items() if saved[0] in few]
        if best.move.kind == "remove":
            yield f"it uses {listed(saved)} before a draw buries {'them' if saved[1:] else 'it'}"
        elif needy:
            yield f"it saves {listed(saved)}, a partner for {listed(needy[-1:])}, from being buried"


def _dug_out(best: _Effect, other: _Effect) -> Iterator[str]:
    dug = [card for card in best.uncovered if card not in best.in_pyramid + other.uncovered]
    for card in dug if best.move.cards else ():
        for needy in [needy for needy, few in best.partners.items() if card in few][-1:]:
            yield f"it digs out {listed([card])}, a partner for {listed([needy])}"


def _in_the_way(best: _Effect, other: _Effect) -> Iterator[str]:
    ours = [card for card in best.taken if card not in other.taken]
    theirs = [card for card in other.taken if card not in best.taken]
    if (count := best.blocked_by(ours)) > other.blocked_by(theirs):
        cards = f"{count} card{'s' * (count > 1)}"
        yield f"it clears {listed(ours)}, which {'are' if ours[1:] else 'is'} in the way of {cards}"


def _facts(best: _Effect, other: _Effect) -> Iterator[str]:
    yield from _stranded(other)
    yield from _scarce(best, other, most=1)
    yield from _last_partner(best, other)
    yield from _follow_up(best, other)
    yield from _store(best, other)
    yield from _scarce(best, other, most=2)
    yield from _uncovered(best, other)
    yield from _outs(best, other, by=2)
    yield from _buried(best, other)
    yield from _in_the_way(best, other)
    yield from _dug_out(best, other)
    yield from _scarce(best, other, most=3)
    yield from _outs(best, other, by=1)


def wins_at_once(view: View, move: Move) -> bool:
    """Whether a move ends the game with a win."""
    return dealt_after(view, move, view.unseen).status == "won"


def fact_for(view: View, best: Move, other: Move) -> str | None:
    """The most telling fact that speaks for one move against another, as a clause about "it"."""
    if wins_at_once(view, best):
        return "it wins the game"
    facts, rival = _facts(_Effect(view, best), _Effect(view, other)), named(other)
    return next((fact for fact in facts if len(fact.replace(rival, "")) <= _LONGEST), None)
