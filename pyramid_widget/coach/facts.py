"""What a move does, and what sets it apart from another, in cards. All is read from the view."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from ..game import Card, Move, View, dealt_after, pyramid_of, talon_of
from ..solver import Phrase, counted, phrase, possible_partners, shortage

SPENT, DREW, STORE = "spent a partner", "drew past a pair", "misused the store"
FOLLOW_UP, COVERED, OUTS = "missed a follow-up", "left cards covered", "narrowed the draw"
OTHER = "other"
#: The kinds of mistake, each with advice.
KINDS = {
    SPENT: "Before you pair a card, count who else needs it.",
    DREW: "Take a pair that harms nothing: a draw may bury its card for good.",
    STORE: "Store only a card that will soon pair or is badly needed, and free the store early.",
    FOLLOW_UP: "Of two moves, prefer the one that uncovers a card with a partner waiting.",
    COVERED: "Take the card that holds up the most others.",
    OUTS: "Keep many ranks exposed, so that more of the stock can play.",
    OTHER: "Step through the review to see how the better move plays out.",
}
#: A fact that names more cards is too much to take in.
_MOST_CARDS = 7


class Fact(NamedTuple):
    """A clause that speaks for a move, and the kind of mistake that it is to overlook it."""

    words: Phrase
    kind: str


class Effect:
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
    def waiting(self) -> list[Card]:
        """The cards then exposed in the pyramid or the store, by most partners still unseen."""
        cards = [*pyramid_of(self.after).exposed, *filter(None, [self.after.stored])]
        return sorted(filter(self.coming, cards), key=self.coming, reverse=True)

    @cached_property
    def outs(self) -> int:
        """How many of the unseen cards would pair with one of those."""
        wanted = {self.total - card.rank for card in self.waiting}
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

    def needing(self, card: Card) -> list[Card]:
        """The pyramid's cards that might then pair with this one, the lowest first."""
        return [needy for needy, few in reversed(self.partners.items()) if card in few]

    def touches(self, words: Phrase) -> bool:
        """Whether some words are about this move: its ranks, their partners or what it uncovers."""
        ranks = {rank for card in self.move.cards for rank in (card.rank, self.total - card.rank)}
        return not ranks or any(
            card.rank in ranks or card in self.uncovered for card in words.cards
        )


def _stranded(other: Effect) -> Iterator[Fact]:
    why = None if other.shows else shortage(other.after)
    if why:
        kind = STORE if other.move.kind == "store" else SPENT
        yield Fact(phrase("after {}, {}", other.move, why), kind)


def _shortest(one: Effect, two: Effect) -> tuple[int, Card, Card] | None:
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


def _ruled_out(effect: Effect, card: Card) -> Phrase:
    """Why the other partners that are still in play are no use to a card, in brackets."""
    view, useless = effect.view, dict[str, list[Card]]()
    for other in view.partners(card):
        if other in view.blockers(card):
            where = "on top of it"
        elif card in view.blockers(other):
            where = "beneath it"
        else:
            where = "buried for good"
        if other not in effect.before[card]:
            useless.setdefault(where, []).append(other)
    clauses = [
        phrase("{} {} {}", cards, "are" if cards[1:] else "is", where)
        for where, cards in useless.items()
    ]
    return phrase(f" ({'; '.join(['{}'] * len(clauses))})", *clauses) if clauses else Phrase("")


def _scarce(best: Effect, other: Effect, most: int) -> Iterator[Fact]:
    """A card that the other move leaves with few partners, where the best leaves none so short."""
    theirs, ours = _shortest(other, best), _shortest(best, other)
    if not theirs or theirs[0] > most or (ours and ours[0] <= theirs[0]):
        return
    _, card, partner = theirs
    count = len(best.before[card]) - 1
    few = counted(count, partner.rank, other=True)
    has = phrase(
        "which has {} to pair with{}", f"only {few}" if count else few, _ruled_out(best, card)
    )
    if card in best.move.cards and partner in best.move.cards:
        yield Fact(phrase("it gives {} to {}, {}", partner, card, has), SPENT)
    elif partner in best.partners.get(card, ()):
        yield Fact(phrase("it keeps {} for {}, {}", partner, card, has), SPENT)


def _last_partner(best: Effect, other: Effect) -> Iterator[Fact]:
    for card in best.taken if best.move.kind == "remove" and not other.move.cards else ():
        if len(best.before.get(card, ())) == 1:
            words = "it pairs {} with the only card left that can take it{}"
            yield Fact(phrase(words, card, _ruled_out(best, card)), DREW)


def _follow_ups(best: Effect, other: Effect | None) -> Iterator[Fact]:
    def plays(effect: Effect) -> list[tuple[Card, Card]]:
        return [(card, mate) for card in effect.uncovered if (mate := effect.partner_of(card))]

    ours, verb = plays(best), "uncovers" if best.move.cards else "brings up"
    if not other or len(ours) > len(plays(other)):
        for card, mate in sorted(ours, key=lambda pair: bool(other and pair[0] in other.uncovered)):
            yield Fact(phrase("it {} {}, which pairs with {}", verb, card, mate), FOLLOW_UP)


def _frees_store(best: Effect) -> Iterator[Fact]:
    if best.view.stored and not best.after.stored:
        words = "it takes {} out of the store, which is then free"
        yield Fact(phrase(words, best.view.stored), STORE)


def _store(best: Effect, other: Effect) -> Iterator[Fact]:
    view, ours, theirs = best.view, best.after.stored, other.after.stored
    if not theirs or other.partner_of(theirs):
        return
    yield from _frees_store(best)
    if not view.stored and (not ours or best.coming(ours) > best.coming(theirs)):
        count = best.coming(theirs)
        few = counted(count, best.total - theirs.rank)
        when = (
            f", with only {few} still to come" if 0 < count < 3 else f", with {few} still to come"
        )
        words = phrase(
            "{} would block the store{}", other.move, when if view.unseen else " for now"
        )
        yield Fact(words, STORE)


def _outs(best: Effect, other: Effect, by: int) -> Iterator[Fact]:
    if best.outs >= other.outs + by and best.after.legal_moves:
        theirs = {card.rank for card in other.waiting}
        card = next(card for card in best.waiting if card.rank not in theirs)
        words = "with {} exposed, {} of the {} unseen cards have a partner waiting, and not {}"
        yield Fact(phrase(words, card, best.outs, len(best.view.unseen), other.outs), OUTS)


def _uncovered(best: Effect, other: Effect | None) -> Iterator[Fact]:
    if len(best.in_pyramid) > (len(other.in_pyramid) if other else 0):
        card, why = best.in_pyramid[0], ""
        if not best.in_pyramid[1:] and best.coming(card):
            why = f", with {counted(best.coming(card), best.total - card.rank)} still to come"
        yield Fact(phrase("it uncovers {}{}", best.in_pyramid, why), COVERED)


def _buried(best: Effect, other: Effect) -> Iterator[Fact]:
    tops = [pile[-1] for pile in best.view.piles if pile]
    saved = [card for card in best.move.cards if card in tops and card not in other.exposed]
    if saved and other.move.kind == "draw":
        if best.move.kind == "remove":
            them = "them" if saved[1:] else "it"
            yield Fact(phrase("it uses {} before a draw buries {}", saved, them), DREW)
        elif needy := best.needing(saved[0]):
            words = "it saves {}, a partner for {}, from being buried"
            yield Fact(phrase(words, saved, needy[0]), STORE)


def _dug_out(best: Effect, other: Effect | None) -> Iterator[Fact]:
    shared = best.in_pyramid + (other.uncovered if other else [])
    for card in best.uncovered if best.move.cards else ():
        if card not in shared and best.needing(card):
            words = phrase("it digs out {}, a partner for {}", card, best.needing(card)[0])
            yield Fact(words, COVERED)


def _in_the_way(best: Effect, other: Effect | None) -> Iterator[Fact]:
    taken = other.taken if other else []
    ours = [card for card in best.taken if card not in taken]
    count = best.blocked_by(ours)
    if count > best.blocked_by([card for card in taken if card not in best.taken]):
        verb, cards = "are" if ours[1:] else "is", "cards" if count > 1 else "card"
        words = phrase("it clears {}, which {} in the way of {} {}", ours, verb, count, cards)
        yield Fact(words, COVERED)


def _digs_the_waste(best: Effect, other: Effect) -> Iterator[Fact]:
    """With a face-up stock, one card may have a partner on the waste and another on the stock."""
    view = best.view
    if view.rules.stock_face_up and best.move.kind == other.move.kind == "remove":
        for card in [card for card in best.move.cards if card not in other.move.cards]:
            if card in view.waste:
                yield Fact(
                    phrase("it takes {} off the waste, where it is in the way", card), COVERED
                )
            elif card in view.stock and view.waste:
                yield Fact(phrase("it takes {} before a draw lays it on the waste", card), COVERED)


def _kept(best: Effect, other: Effect) -> Iterator[Fact]:
    """A card that only the other move spends, and that a card which must go could still use."""
    view = best.view
    for card in other.move.cards if other.move.kind == "remove" else ():
        for needy in best.after.partners(card) if card not in best.move.cards else ():
            must_go = view.rules.goal == "deck" or needy in pyramid_of(view)
            apart = card in view.blockers(needy) or needy in view.blockers(card)
            if must_go and not apart and needy not in (*other.move.cards, *view.unseen):
                yield Fact(phrase("it keeps {}, which {} may need", card, needy), SPENT)


def _contrasts(best: Effect, other: Effect) -> Iterator[Fact]:
    yield from _stranded(other)
    yield from _scarce(best, other, most=1)
    yield from _last_partner(best, other)
    yield from _follow_ups(best, other)
    yield from _store(best, other)
    yield from _scarce(best, other, most=2)
    yield from _uncovered(best, other)
    yield from _outs(best, other, by=2)
    yield from _buried(best, other)
    yield from _in_the_way(best, other)
    yield from _dug_out(best, other)
    yield from _scarce(best, other, most=3)
    yield from _outs(best, other, by=1)
    yield from _digs_the_waste(best, other)
    yield from _kept(best, other)


def _deeds(effect: Effect) -> Iterator[Phrase]:
    """What a move does, whatever the others would."""
    move, view = effect.move, effect.view
    for facts in (_follow_ups(effect, None), _frees_store(effect), _uncovered(effect, None)):
        yield from (fact.words for fact in facts)
    for facts in (_dug_out(effect, None), _in_the_way(effect, None)):
        yield from (fact.words for fact in facts)
    if move.kind == "store":
        for needy in effect.needing(move.cards[0]):
            yield phrase("it keeps {} at hand for {}", move.cards[0], needy)
    if move.cards and effect.uncovered:
        yield phrase("it uncovers {}", effect.uncovered)
    if move.cards:
        yield phrase("it gets {} out of the way", move.cards)
    elif effect.shows and effect.waiting:
        words = "{} of the {} unseen cards have a partner waiting, such as {}"
        yield phrase(words, effect.outs, len(view.unseen), effect.waiting[0])


def _is_safe(effect: Effect, words: Phrase, is_good: Callable[[View, Move], bool]) -> bool:
    """Whether every pair that some words might tempt the player to make next is a good one."""
    named = {*words.cards}
    pairs = [move for move in effect.after.legal_moves if move.cards[1:] and {*move.cards} <= named]
    return all(not effect.shows and is_good(effect.after, move) for move in pairs)


def wins_at_once(view: View, move: Move) -> bool:
    """Whether a move ends the game with a win."""
    return dealt_after(view, move, view.unseen).status == "won"


def fact_for(
    view: View, best: Move, other: Move, is_good: Callable[[View, Move], bool], about_best: bool
) -> Fact | None:
    """The most telling fact that speaks for one move against another, as a clause about "it".

    A hint needs one that is ``about_best``, where a review may speak only of the move played.
    """
    ours = Effect(view, best)
    if wins_at_once(view, best):
        return Fact(Phrase("it wins the game"), STORE if best.kind == "store" else COVERED)
    for fact in _contrasts(ours, Effect(view, other)):
        fits = len(fact.words.cards) <= _MOST_CARDS and (not about_best or ours.touches(fact.words))
        if fits and _is_safe(ours, fact.words, is_good):
            return fact
    return None


def what_it_does(view: View, move: Move, is_good: Callable[[View, Move], bool]) -> Phrase | None:
    """A clause on a move by itself."""
    effect = Effect(view, move)
    return next((words for words in _deeds(effect) if _is_safe(effect, words, is_good)), None)
