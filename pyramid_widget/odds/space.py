"""The sample space: the orders of a view's unseen cards, of a deal yet to come, or of a deck."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from ..common.messages import quote, whole_number
from ..game import (
    DECK,
    FULL,
    ROWS,
    STYLES,
    Card,
    Game,
    Rules,
    View,
    as_rules,
    caveats,
    is_basic,
    pyramid_of,
    view_for_help,
    view_of,
)
from .terms import (
    ENDLESS,
    NEVER,
    UNDEFINED,
    Number,
    Played,
    Term,
    TooLargeError,
    Total,
    Wait,
    apply,
    needs_playing,
    tick,
)

_MOST_DECKS = 8
#: When each card is put back: the last that may be named, and the last that a variable may reach.
_MOST_DRAWN, _MOST_REACHED = 1000, 100_000
_ONE_BY_ONE = (
    "Cards are counted one by one from the top of the stock, so the next draw turns the next three."
)
_NO_STOCK = "These rules hide nothing: there is no stock, and every card is face up."
_DRAWS = {
    "threes": "A draw turns three cards onto the waste, and exposes only the last.",
    "spread": "A draw turns three cards, one onto each waste, and exposes them all.",
}
_FEW_FACTORS = 32


@dataclass(frozen=True)
class Deck:
    """What ``deck`` returns."""

    cards: tuple[Card, ...]
    replace: bool = False

    def __repr__(self) -> str:
        back = ", each put back once it is drawn" if self.replace else ""
        return f"<a shuffled deck of {len(self.cards)} cards{back}>"


Source = Game | View | Rules | str | Deck | None
#: What a card adds to a total, such as its rank, or 1 if it counts.
Weigh = Callable[[Card], int]


def deck(
    cards: str | Iterable[str] | None = None, *, decks: int = 1, replace: bool = False
) -> Deck:
    """A plain shuffled deck, to ask about in place of a game: all 52 cards, or just these.

    Args:
        decks: how many such decks are shuffled together, up to 8.
        replace: put each card back before the next is drawn. A wait then has no upper end.

    >>> from pyramid_widget import draws_until, expectation
    >>> print(expectation(draws_until(rank="A"), deck()))
    53/5
    """
    if whole_number("decks", decks) > _MOST_DECKS:
        raise ValueError(f"a shoe holds at most {_MOST_DECKS} decks, not {quote(decks)}")
    if replace not in (True, False):
        raise ValueError(f"replace must be True or False, not {quote(replace)}")
    if cards is None:
        cards = DECK
    if not isinstance(cards, Iterable):
        raise TypeError(
            "deck takes its cards, as in deck('Ac Ad Kh Ks'), or nothing for all 52. "
            "For a shoe, write deck(decks=2)"
        )
    chosen = Counter(
        map(Card, cards.replace(",", " ").split() if isinstance(cards, str) else cards)
    )
    if not chosen:
        raise ValueError("a deck needs at least one card")
    card, times = chosen.most_common(1)[0]
    if times > 1:
        raise ValueError(f"a deck holds each card once, but {card} is there twice")
    return Deck(tuple(card for card in DECK if card in chosen for _ in range(decks)), bool(replace))


def ranks_that_pair(view: View) -> set[int]:
    """The ranks with a partner in the pyramid or the store, or on a face-up stock's waste.

    Otherwise the waste's top does not count, since a draw covers it.
    """
    partners = [*pyramid_of(view).exposed, *filter(None, [view.stored])]
    if view.rules.stock_face_up:
        partners += view.waste[-1:]
    return {view.rules.ranks - card.rank for card in partners}


class Space:
    """Turns questions about the cards into terms over those that are unseen."""

    def __init__(self, source: Source, named: Sequence[Rules] = ()) -> None:
        """``named`` are the rules that the question itself names, as ``wins`` may."""
        if source is deck:  # type: ignore[comparison-overlap]
            raise TypeError("deck is a function: write deck()")
        self.is_deck = isinstance(source, Deck)
        self.replace = isinstance(source, Deck) and source.replace
        self.view: View | None = None
        #: The game's rules, or those of the deal to come if any were given.
        self.rules: Rules | None = None
        if isinstance(source, Rules | str):
            self.rules = as_rules(source)
        elif source is None:
            self.rules = next((rules for rules in named if rules.size != FULL), None)
        elif not isinstance(source, Deck):
            self.view = view_of(source)
            self.rules = self.view.rules
        #: What gives this space again.
        self.origin = self.rules if source is None else source
        view = self.view
        self.size = self.rules.size if self.rules else FULL
        #: The stock's top cards that the player knows, in order.
        self.known = tuple(filter(None, view.stock)) if view else ()
        self.pool = source.cards if isinstance(source, Deck) else self.size.deck
        #: How many cards the stock holds.
        self.stock = len(self.pool) if self.is_deck else self.size.stock
        self.noun = "deck" if self.is_deck else "stock"
        #: The ``stock`` option by which cards are drawn. Before dealing, they come one at a time.
        self.style = view.rules.stock if view else "single"
        #: How many cards a draw turns.
        self.turns = STYLES[self.style].turns
        self.notes: tuple[str, ...] = ()
        if view:
            self.pool, self.stock = tuple(view.unseen), len(view.stock)
            self.notes = caveats(view) if self.turns else (_NO_STOCK,)
        elif self.rules:
            self.note_the_stock(self.rules)
        if self.replace:
            self.stock = _MOST_DRAWN
            self.note("Each card is put back before the next is drawn.")
        #: How many draws are left.
        self.draws = -(-self.stock // (self.turns or 1))
        #: The atoms that only playing can settle, by what they stand for.
        self.played: dict[Hashable, Played] = {}
        #: The functions in its terms, by the leaf that made each; and the leaves that gave floats.
        self.functions: dict[Hashable, Callable[[Number], Term]] = {}
        self.floats: set[Hashable] = set()
        #: Why a value was undefined, if not by arithmetic.
        self.failure = ""
        # Equal atoms must be one object.
        self.tally, self._wait = cache(Total), cache(Wait)

    def note(self, text: str) -> None:
        """Have the answer say something, once."""
        if text not in self.notes:
            self.notes = (*self.notes, text)

    def note_the_last_draw(self) -> None:
        """Have the answer say that a wait is counted no further than the stock goes."""
        few = {0: "No draw exists", 1: "Only 1 draw exists"}
        exist = few.get(self.draws, f"Only {self.draws} draws exist")
        never = "A card that has not come by then counts as never coming."
        if not self.replace:
            self.note(f"{exist} before the {self.noun} runs out. {never}")

    def note_the_stock(self, rules: Rules) -> None:
        """Before dealing, say how the stock is counted if these rules draw otherwise."""
        if not self.view and rules.stock != "single":
            outside = f"the {self.stock} cards outside the pyramid"
            self.note(f"Before dealing, the stock is {outside}, one to a draw.")

    def count_as_help(self) -> None:
        """Mark a game in play as helped, since an answer shows its chance to win."""
        if self.view:
            view_for_help(self.origin)  # type: ignore[arg-type]

    def dealt_at(self, place: int) -> int:
        """Where a place's card comes in an order of the unseen cards, or else in a whole deal."""
        if self.view:
            return place
        size = self.size
        rows = (place for row in reversed(ROWS[: size.rows]) for place in row)
        return (*range(size.places, size.cards), *rows)[place]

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

    def total(self, weigh: Weigh, first: int, last: int) -> Term:
        """The total weight of the stock's cards from the ``first`` to the ``last``, from 1."""
        if last:
            self._need_a_stock(_ONE_BY_ONE)
        if last > self.stock and self.replace:
            raise ValueError(f"with each card put back, ask about at most {_MOST_DRAWN:,} cards")
        if last > self.stock:
            holds = {0: "is empty", 1: "holds only 1"}.get(self.stock, f"holds only {self.stock}")
            raise ValueError(f"this asks about card {last} of the {self.noun}, which {holds}")
        return self._total(weigh, first, last)

    def _total(self, weigh: Weigh, first: int, last: int) -> Term:
        seen = sum(map(weigh, self.known[first - 1 : last]))
        places = range(max(first - 1 - len(self.known), 0), last - len(self.known))
        return apply("+", seen, self.tally(_weights(weigh), places)) if places else seen

    def whole_stock(self, weigh: Weigh) -> Term:
        """The total weight of the stock."""
        if self.replace:
            raise ValueError("with each card put back there is no end to count to: give in_next=")
        return self.total(weigh, 1, self.stock)

    def at_random(self, place: Term, weigh: Weigh, missing: Number | None) -> Term:
        """The weight of the card at a random place, or ``missing`` if there is none.

        With ``missing=None``, it is the total weight of the cards up to that place.
        """
        self._need_a_stock(_ONE_BY_ONE)
        if needs_playing(place):
            raise ValueError("a place can depend on the cards, but not on who wins")

        @cache
        def term_at(at: Number) -> Term:
            if at != NEVER and at != int(at):
                self.failure = f"{at} is not a whole number, and so not a place"
                return UNDEFINED
            if self.replace and at > _MOST_REACHED and (at != NEVER or missing is None):
                raise TooLargeError(f"a random place must stay within {_MOST_REACHED:,} cards")
            end = _MOST_REACHED if self.replace else self.stock
            if missing is None:
                return self._total(weigh, 1, int(min(max(at, 0), end)))
            if 1 <= at <= end:
                return self._total(weigh, int(at), int(at))
            if missing is UNDEFINED:
                self.failure = f"the place may lie outside the {self.noun}"
            return missing

        return apply("place", place, self.tally(_weights(weigh), range(0)), term_at)

    def wait(self, counts: Weigh, wanted: int) -> Term:
        """The draws until so many cards that count have shown."""
        self._need_a_stock(
            "A wait counts draws, not cards, and ends with the draw that turns the card"
            + (", even if it is covered." if self.view and len(self.view.piles) == 1 else ".")
        )
        if self.replace:
            if wanted > _MOST_DRAWN:
                raise ValueError(f"with each card put back, wait for at most {_MOST_DRAWN:,} cards")
            if not any(map(counts, self.pool)):
                return NEVER
            return self._wait(_weights(counts), ENDLESS, wanted)
        hits = [number for number, card in enumerate(self.known, 1) if counts(card)]
        places = range(self.stock - len(self.known))
        turned: Term = NEVER
        if len(hits) >= wanted:
            turned = hits[wanted - 1]
        elif places:
            atom = self._wait(_weights(counts), places, wanted - len(hits))
            turned = apply("+", len(self.known), atom)
        return turned if self.turns == 1 else apply("draws", turned, self.turns)

    def next_pairs(self) -> Term:
        """Whether the next draw exposes a card that has a partner."""
        self.need_a_pyramid()
        total = self.size.ranks
        if not self.view:
            cases = []
            for low in range(1, total // 2 + 1):
                for rank in (low, total - low):
                    turned = self.total(_of_rank(rank), 1, 1)
                    partner = apply(">", self.exposed(_of_rank(total - rank)), 0)
                    cases.append(apply("&", turned, partner))
            return apply("|", *cases)
        wanted, piles = ranks_that_pair(self.view), self.view.piles
        if self.turns < 2 or not self.stock:
            return self.total(lambda card: card.rank in wanted, 1, 1)
        last = min(self.turns, self.stock)
        if len(piles) == 1:
            self._need_a_stock("Its partner may be exposed in the pyramid, or in the store.")
            return self._total(lambda card: card.rank in wanted, last, last)
        self._need_a_stock("A partner may be any card exposed after the draw, even one it turned.")
        wanted |= {total - pile[-1].rank for pile in piles[last:] if pile}
        ranks = [self._total(lambda card: card.rank, at, at) for at in range(1, last + 1)]
        return apply(
            "|",
            apply(">", self._total(lambda card: card.rank in wanted, 1, last), 0),
            *[apply("==", apply("+", a, b), total) for a, b in combinations(ranks, 2)],
        )

    # The pyramid

    def in_row(self, weigh: Weigh, row: int, position: int | None = None) -> Term:
        """The total weight of a row's cards, or of the one at a position. Both count from 1."""
        self.need_a_pyramid()
        size = self.size
        if row > size.rows:
            raise ValueError(f"this game's pyramid has {size.rows} rows, so there is no row {row}")
        part = slice(None) if position is None else slice(position - 1, position)
        if self.view:
            return int(sum(map(weigh, filter(None, self.view.pyramid[row - 1][part]))))
        # Before dealing, the rows take the places after the stock's, from the bottom row up.
        places = range(size.cards - ROWS[row - 1].stop, size.cards - ROWS[row - 1].start)
        return self.tally(_weights(weigh), places[part])

    def exposed(self, counts: Weigh) -> Term:
        """How many cards that count are exposed in the pyramid."""
        if not self.view:
            return self.in_row(counts, self.size.rows)
        if not is_basic(self.view.rules):
            self.note("Only the pyramid's exposed cards count, not those on a pile or stored.")
        return sum(map(counts, pyramid_of(self.view).exposed))

    def open_removals(self) -> Term:
        """How many kings and pairs there are among the pyramid's exposed cards."""
        total = self.size.ranks
        counts = {rank: self.exposed(_of_rank(rank)) for rank in range(1, total + 1)}
        pairs = [apply("*", counts[low], counts[total - low]) for low in range(1, total // 2 + 1)]
        return apply("+", counts[total], *pairs)

    def removal_indicators(self) -> dict[str, Term]:
        """Before dealing, the events that ``open_removals`` adds up, by name."""
        if self.view:
            return {}
        bottom, total, name = self.size.rows, self.size.ranks, self.size.lone_name
        alone = _of_rank(total)
        ranks = {at: self.in_row(lambda card: card.rank, bottom, at) for at in range(1, bottom + 1)}
        events = {
            f"card {at} of row {bottom} is a {name}": self.in_row(alone, bottom, at) for at in ranks
        }
        for a, b in combinations(ranks, 2):
            pair = apply("==", apply("+", ranks[a], ranks[b]), total)
            events[f"cards {a} and {b} of row {bottom} total {total}"] = pair
        return events


def _of_rank(rank: int) -> Weigh:
    return lambda card: card.rank == rank


def _weights(weigh: Weigh) -> tuple[int, ...]:
    tick()
    return tuple(map(int, map(weigh, DECK)))


def sum_of(terms: Sequence[Term], space: Space) -> Term:
    """A sum in which totals over the same places are one, and a repeated term is a multiple."""
    by_places: dict[range, list[Total]] = defaultdict(list)
    others: Counter[Term] = Counter()
    for term in terms:
        if isinstance(term, Total):
            by_places[term.places].append(term)
        else:
            others[term] += 1
    totals: list[Total] = []
    for places in sorted(by_places, key=lambda places: places.start):
        total, *alike = by_places[places]
        if alike:
            columns = zip(total.weights, *[other.weights for other in alike], strict=True)
            total = Total(tuple(map(sum, columns)), places)
        # Like totals of neighbouring places are far quicker to count as one.
        if totals and (totals[-1].weights, totals[-1].places.stop) == (total.weights, places.start):
            total = space.tally(total.weights, range(totals.pop().places.start, places.stop))
        totals.append(total)
    return apply("+", *totals, *[t if n == 1 else apply("*", n, t) for t, n in others.items()])


def product_of(terms: Sequence[Term]) -> Term:
    """A product, from the left if it is short, and otherwise by halves."""
    if len(terms) == 1:
        return terms[0]
    cut = len(terms) // 2 if len(terms) > _FEW_FACTORS else -1
    return apply("*", product_of(terms[:cut]), product_of(terms[cut:]))
