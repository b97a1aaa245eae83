"""The sample space: the orders of a view's unseen cards, or of a whole deck before dealing."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from ..game import DECK, KING, STOCK_SIZE, Card, Game, View, caveats, pyramid_of, view_of
from .terms import NEVER, Term, Total, Wait, apply

#: Before dealing, the pyramid's bottom row is as unknown as the stock, and takes the next places.
BOTTOM_ROW = range(STOCK_SIZE, STOCK_SIZE + 7)


def ranks_that_pair(view: View) -> set[int]:
    """The ranks that would give the stock's next card a partner. A draw covers the waste's top."""
    tops = view.waste[-1:] if view.rules.stock_face_up else ()
    return {KING - card.rank for card in (*pyramid_of(view).exposed, *tops, view.stored) if card}


class Space:
    """Turns questions about the stock into terms over its unseen cards."""

    def __init__(self, game: Game | View | None) -> None:
        self.view = view = None if game is None else view_of(game)
        #: The stock's top cards that the player knows, in order.
        self.known = tuple(filter(None, view.stock)) if view else ()
        self.pool = tuple(view.unseen) if view else DECK
        self.size = len(view.stock) if view else STOCK_SIZE
        self.notes = caveats(view) if view else ()
        # Equal atoms must be one object.
        self._tally, self._wait = cache(Total), cache(Wait)

    def total(self, weigh: Callable[[Card], int], first: int, last: int) -> Term:
        """The total weight of the stock's cards from the ``first`` to the ``last``, from 1."""
        if last > self.size:
            holds = {0: "is empty", 1: "holds only 1"}.get(self.size, f"holds only {self.size}")
            raise ValueError(f"this asks about card {last} of the stock, which {holds}")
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
        hits = [draws for draws, card in enumerate(self.known, 1) if card in cards]
        if len(hits) >= wanted:
            return hits[wanted - 1]
        places = range(self.size - len(self.known))
        if not places:
            return NEVER
        atom = self._wait(_weights(cards.__contains__), places, wanted - len(hits))
        return apply("+", len(self.known), atom)

    def exposed(self, cards: frozenset[Card]) -> Term:
        """How many of these cards are exposed in the pyramid."""
        if self.view:
            return len(cards.intersection(pyramid_of(self.view).exposed))
        return self._tally(_weights(cards.__contains__), BOTTOM_ROW)

    def next_pairs(self) -> Term:
        """Whether the stock's next card has a partner on the table."""
        if self.view:
            wanted = ranks_that_pair(self.view)
            return self.total(lambda card: card.rank in wanted, 1, 1)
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

    def open_removals(self) -> Term:
        """How many kings and pairs there are among the pyramid's exposed cards."""
        counts = {rank: self.exposed(_of_rank(rank)) for rank in range(1, KING + 1)}
        pairs = [apply("*", counts[rank], counts[KING - rank]) for rank in range(1, 7)]
        return apply("+", counts[KING], *pairs)


def _of_rank(rank: int) -> frozenset[Card]:
    return frozenset(DECK[4 * rank - 4 : 4 * rank])


def _weights(weigh: Callable[[Card], int]) -> tuple[int, ...]:
    return tuple([int(weigh(card)) for card in DECK])
