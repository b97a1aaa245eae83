"""The sample space: the orders of a view's unseen cards, of a deal yet to come, or of a deck."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from ..game import (
    DECK,
    KING,
    ROWS,
    STOCK_SIZE,
    STYLES,
    Card,
    Game,
    View,
    caveats,
    is_basic,
    pyramid_of,
    view_of,
)
from .limits import tick
from .terms import NEVER, Played, Term, Total, Wait, apply

#: Before dealing, the pyramid is as unknown as the stock. Its rows, by number from the apex,
#: take the places after the stock's, from the bottom row up.
_ROW_PLACES = {number: range(52 - row.stop, 52 - row.start) for number, row in enumerate(ROWS, 1)}
#: For each of those 52 places, where its card comes in a deal.
DEALT_AT = (*range(52 - STOCK_SIZE, 52), *(place for row in reversed(ROWS) for place in row))
NEXT_PAIRS = "the next card has a partner on the table"
_NO_STOCK = "These rules hide nothing: there is no stock, and every card is face up."
_DRAWS = {
    "threes": "A draw turns three cards onto the waste, and exposes only the last.",
    "spread": "A draw turns three cards, one onto each waste, and exposes them all.",
}


@dataclass(frozen=True)
class Deck:
    """What ``deck`` returns."""

    cards: tuple[Card, ...]

    def __repr__(self) -> str:
        return f"<a shuffled deck of {len(self.cards)} cards>"


Source = Game | View | Deck | None


def deck(cards: str | Iterable[str] | None = None) -> Deck:
    """A plain shuffled deck, to ask about in place of a game: all 52 cards, or just these.

    >>> from pyramid_widget import draws_until, expectation
    >>> print(expectation(draws_until(rank="A"), deck()))
    53/5
    """
    if cards is None:
        return Deck(DECK)
    if not isinstance(cards, Iterable):
        raise TypeError("deck takes its cards, as in deck('Ac Ad Kh Ks'), or nothing for all 52")
    chosen: set[Card] = set()
    for card in map(Card, cards.replace(",", " ").split() if isinstance(cards, str) else cards):
        if card in chosen:
            raise ValueError(f"a deck holds each card once, but {card} is there twice")
        chosen.add(card)
    if not chosen:
        raise ValueError("a deck needs at least one card")
    return Deck(tuple([card for card in DECK if card in chosen]))


def worded(name: object, view: View) -> str:
    """A variable's name, in the words that are true under a view's rules."""
    return Space(view).worded(name)


def ranks_that_pair(view: View) -> set[int]:
    """The ranks with a partner in the pyramid or the store, or on a face-up stock's waste.

    Otherwise the waste's top does not count, since a draw covers it.
    """
    partners = [*pyramid_of(view).exposed, *filter(None, [view.stored])]
    if view.rules.stock_face_up:
        partners += view.waste[-1:]
    return {KING - card.rank for card in partners}


class Space:
    """Turns questions about the cards into terms over those that are unseen."""

    def __init__(self, source: Source) -> None:
        if source is deck:  # type: ignore[comparison-overlap]
            raise TypeError("deck is a function: write deck()")
        self.is_deck = isinstance(source, Deck)
        self.view = view = None if source is None or isinstance(source, Deck) else view_of(source)
        #: The stock's top cards that the player knows, in order.
        self.known = tuple(filter(None, view.stock)) if view else ()
        self.pool = source.cards if isinstance(source, Deck) else DECK
        self.size = len(self.pool) if self.is_deck else STOCK_SIZE
        self.noun = "deck" if self.is_deck else "stock"
        #: How many cards a draw turns.
        self.turns = 1
        self.notes: tuple[str, ...] = ()
        if view:
            self.pool, self.size = tuple(view.unseen), len(view.stock)
            self.turns = STYLES[view.rules.stock].turns
            self.notes = caveats(view) if self.turns else (_NO_STOCK,)
        #: How many draws are left.
        self.draws = -(-self.size // (self.turns or 1))
        #: The atoms that only playing can settle, by what they stand for.
        self.played: dict[Hashable, Played] = {}
        # Equal atoms must be one object.
        self._tally, self._wait = cache(Total), cache(Wait)

    def note(self, text: str) -> None:
        """Have the answer say something, once."""
        if text not in self.notes:
            self.notes = (*self.notes, text)

    def worded(self, name: object) -> str:
        """A variable's name, in the words that are true here."""
        if self.turns > 1:
            return str(name).replace(NEXT_PAIRS, "the next draw exposes a card with a partner")
        return str(name).replace(" in the stock", f" in the {self.noun}")

    def need_a_pyramid(self) -> None:
        """Refuse a plain deck."""
        if self.is_deck:
            raise ValueError(
                "a plain deck has no pyramid and no exposed cards: "
                "give a game, or leave deck() out to ask about a deal that is yet to come"
            )

    def _need_a_stock(self, meaning: str) -> None:
        if not self.turns:
            raise ValueError(f"there is no next card or draw to ask about. {_NO_STOCK}")
        if self.view and self.turns > 1:
            self.note(_DRAWS[self.view.rules.stock])
            self.note(meaning)

    # The stock

    def total(self, weigh: Callable[[Card], int], first: int, last: int) -> Term:
        """The total weight of the stock's cards from the ``first`` to the ``last``, from 1."""
        if last:
            self._need_a_stock(
                "Cards are counted one by one from the top of the stock, "
                "so the next draw turns the next three."
            )
        if last > self.size:
            holds = {0: "is empty", 1: "holds only 1"}.get(self.size, f"holds only {self.size}")
            raise ValueError(f"this asks about card {last} of the {self.noun}, which {holds}")
        return self._total(weigh, first, last)

    def _total(self, weigh: Callable[[Card], int], first: int, last: int) -> Term:
        seen = sum(map(weigh, self.known[first - 1 : last]))
        places = range(max(first - 1 - len(self.known), 0), last - len(self.known))
        return apply("+", seen, self._tally(_weights(weigh), places)) if places else seen

    def add(self, *terms: Term) -> Term:
        """A sum. Like tallies of neighbouring places become one, which is far quicker to count."""
        if (
            len(terms) == 2
            and isinstance(a := terms[0], Total)
            and isinstance(b := terms[1], Total)
        ):
            joined = range(a.places.start, b.places.stop)
            if a.weights == b.weights and a.places.stop == b.places.start:
                return self._tally(a.weights, joined)
        return apply("+", *terms)

    def wait(self, cards: frozenset[Card], wanted: int) -> Term:
        """The draws until so many of these cards have shown."""
        self._need_a_stock(
            "A wait counts draws, not cards, and ends with the draw that turns the card"
            + (", even if it is covered." if self.view and len(self.view.piles) == 1 else ".")
        )
        hits = [number for number, card in enumerate(self.known, 1) if card in cards]
        places = range(self.size - len(self.known))
        turned: Term = NEVER
        if len(hits) >= wanted:
            turned = hits[wanted - 1]
        elif places:
            atom = self._wait(_weights(cards.__contains__), places, wanted - len(hits))
            turned = apply("+", len(self.known), atom)
        return turned if self.turns == 1 else apply("draws", turned, self.turns)

    def next_pairs(self) -> Term:
        """Whether the next draw exposes a card that has a partner."""
        self.need_a_pyramid()
        if not self.view:
            cases = [
                apply(
                    "&",
                    self.total(_of_rank(rank).__contains__, 1, 1),
                    apply(">", self.exposed(_of_rank(KING - rank)), 0),
                )
                for low in range(1, 7)
                for rank in (low, KING - low)
            ]
            return apply("|", *cases)
        wanted, piles = ranks_that_pair(self.view), self.view.piles
        if self.turns < 2 or not self.size:
            return self.total(lambda card: card.rank in wanted, 1, 1)
        last = min(self.turns, self.size)
        if len(piles) == 1:
            self._need_a_stock("Its partner may be exposed in the pyramid, or in the store.")
            return self._total(lambda card: card.rank in wanted, last, last)
        self._need_a_stock("A partner may be any card exposed after the draw, even one it turned.")
        wanted |= {KING - pile[-1].rank for pile in piles[last:] if pile}
        ranks = [self._total(lambda card: card.rank, at, at) for at in range(1, last + 1)]
        return apply(
            "|",
            apply(">", self._total(lambda card: card.rank in wanted, 1, last), 0),
            *[apply("==", apply("+", a, b), KING) for a, b in combinations(ranks, 2)],
        )

    # The pyramid

    def in_row(self, weigh: Callable[[Card], int], row: int, position: int | None = None) -> Term:
        """The total weight of a row's cards, or of the one at a position. Both count from 1."""
        self.need_a_pyramid()
        part = slice(None) if position is None else slice(position - 1, position)
        if self.view:
            return int(sum(map(weigh, filter(None, self.view.pyramid[row - 1][part]))))
        return self._tally(_weights(weigh), _ROW_PLACES[row][part])

    def exposed(self, cards: frozenset[Card]) -> Term:
        """How many of these cards are exposed in the pyramid."""
        if not self.view:
            return self.in_row(cards.__contains__, len(ROWS))
        if not is_basic(self.view.rules):
            self.note("Only the pyramid's exposed cards count, not those on a pile or stored.")
        return len(cards.intersection(pyramid_of(self.view).exposed))

    def open_removals(self) -> Term:
        """How many kings and pairs there are among the pyramid's exposed cards."""
        counts = {rank: self.exposed(_of_rank(rank)) for rank in range(1, KING + 1)}
        pairs = [apply("*", counts[rank], counts[KING - rank]) for rank in range(1, 7)]
        return apply("+", counts[KING], *pairs)

    def removal_indicators(self) -> list[tuple[str, Term]]:
        """Before dealing, the events that ``open_removals`` adds up."""
        if self.view:
            return []
        bottom, king = len(ROWS), _of_rank(KING).__contains__
        ranks = {at: self.in_row(lambda card: card.rank, bottom, at) for at in range(1, bottom + 1)}
        kings = [
            (f"card {at} of row {bottom} is a king", self.in_row(king, bottom, at)) for at in ranks
        ]
        return kings + [
            (
                f"cards {a} and {b} of row {bottom} total {KING}",
                apply("==", apply("+", ranks[a], ranks[b]), KING),
            )
            for a, b in combinations(ranks, 2)
        ]


def _of_rank(rank: int) -> frozenset[Card]:
    return frozenset(DECK[4 * rank - 4 : 4 * rank])


def _weights(weigh: Callable[[Card], int]) -> tuple[int, ...]:
    tick()
    return tuple(map(int, map(weigh, DECK)))
