"""The pyramid and the talon as values, where a card is in them, and why it cannot be played."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from .cards import Card
from .moves import DRAW, REDEAL, Move, removal
from .rules import FULL, STYLES, Rules, Size

#: Places are numbered from the apex, left to right. A small pyramid is the top of the full one.
ROWS = tuple(range(row * (row + 1) // 2, (row + 1) * (row + 2) // 2) for row in range(FULL.rows))
PLACES = FULL.places
#: For each place, the two that overlap it; none for the bottom row.
COVERS = tuple(
    (place + row + 1, place + row + 2) if row + 1 < FULL.rows else ()
    for row, places in enumerate(ROWS)
    for place in places
)
ROW_BONUS = (500, 250, 150, 100, 75, 50, 25)


@cache
def _shape(mask: int) -> tuple[tuple[int, ...], tuple[tuple[int, int], ...], int]:
    """The exposed places, the (place, only cover) pairs, and the bonus for the empty rows."""
    covers = {
        place: [cover for cover in COVERS[place] if mask >> cover & 1]
        for place in range(PLACES)
        if mask >> place & 1
    }
    exposed = tuple(place for place, over in covers.items() if not over)
    half_covered = tuple(
        (place, over[0]) for place, over in covers.items() if len(over) == 1 and over[0] in exposed
    )
    bonus = sum(b for b, row in zip(ROW_BONUS, ROWS, strict=True) if not mask >> row.start)
    return exposed, half_covered, bonus


def removals(card: Card, others: Iterable[Card], total: int) -> list[Move]:
    """The one rule of removal: a card that is the total goes alone, and others in a pair."""
    wanted = total - card.rank
    if not wanted:
        return [removal(card)]
    moves = []
    for other in others:  # a comprehension would double the time of this hot loop
        if other.rank == wanted:
            moves.append(removal(card, other))
    return moves


class Pyramid:
    """An unchanging pyramid: the cards as dealt, and a bit for each place still filled."""

    __slots__ = ("bonus", "dealt", "exposed", "mask", "moves", "overlap", "place_of", "size")

    def __init__(
        self,
        place_of: dict[Card, int],
        dealt: dict[int, Card],
        mask: int,
        overlap: bool,
        size: Size,
    ):
        self.size = size
        self.place_of = place_of
        self.dealt = dealt
        self.mask = mask
        self.overlap = overlap
        places, _, self.bonus = _shape(mask)
        self.exposed = exposed = [dealt[place] for place in places]
        self.moves: list[Move] = []
        total = size.ranks
        for i, card in enumerate(exposed, 1):
            self.moves += removals(card, exposed[i:], total)
        if overlap:
            for under, over in self.half_covered().items():
                self.moves += [
                    move for move in removals(under, [over], total) if over in move.cards
                ]

    @classmethod
    def of(cls, places: tuple[Card | None, ...], overlap: bool, size: Size) -> Pyramid:
        """Build from its places, with ``None`` for a gap."""
        dealt = {place: card for place, card in enumerate(places) if card}
        place_of = {card: place for place, card in dealt.items()}
        return cls(place_of, dealt, sum(1 << place for place in dealt), overlap, size)

    def without(self, places: int) -> Pyramid:
        """The pyramid after the places with these bits are emptied."""
        return Pyramid(self.place_of, self.dealt, self.mask & ~places, self.overlap, self.size)

    def places(self) -> tuple[Card | None, ...]:
        """Its places, with ``None`` for a gap."""
        mask, dealt = self.mask, self.dealt
        return tuple(
            [dealt[place] if mask >> place & 1 else None for place in range(self.size.places)]
        )

    def covering(self, card: Card) -> list[Card]:
        """The cards that overlap one of this pyramid's cards."""
        return [self.dealt[p] for p in COVERS[self.place_of[card]] if self.mask >> p & 1]

    def blockers(self, card: Card) -> list[Card]:
        """All the cards that must go before one of this pyramid's cards is exposed."""
        cone = {self.place_of[card]}
        for place in range(PLACES):
            cone.update(COVERS[place] if place in cone else ())
        return [self.dealt[place] for place in sorted(cone)[1:] if self.mask >> place & 1]

    def half_covered(self) -> dict[Card, Card]:
        """The cards that the overlap rule lets pair with their only cover, each with that cover."""
        pairs = _shape(self.mask)[1] if self.overlap else ()
        return {self.dealt[under]: self.dealt[over] for under, over in pairs}

    def __contains__(self, card: Card) -> bool:
        return bool(self.mask >> self.place_of.get(card, PLACES) & 1)

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        for name, value in ({"size": FULL} | state[1]).items():  # older pickles have no size
            setattr(self, name, value)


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
        return REDEAL if any(self.piles) and self.pass_number != self.rules.passes else None

    def reveals(self, move: Move) -> int:
        """How many unseen cards a legal move turns up."""
        if not self.unseen:
            return 0
        if move is DRAW:
            return min(STYLES[self.rules.stock].turns, self.unseen.bit_count())
        return 1 if self.stock and self.stock[0] in move.cards else 0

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
            # Each waste is turned over onto the one before it, so the last one's bottom is on top.
            piles, stock = ((),) * len(piles), sum(reversed(piles), ())
            pass_number += 1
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
            talon = talon.after(move, ())
            yield talon


def dealt_onto(piles: tuple[Cards, ...], cards: Cards) -> tuple[Cards, ...]:
    """The piles with these cards added one by one, in rotation from the left."""
    if len(piles) == 1:
        return (piles[0] + cards,)
    return tuple([pile + cards[i :: len(piles)] for i, pile in enumerate(piles)])


class Layout(NamedTuple):
    """Every card's starting place. Cards that it does not name are in the discard."""

    #: The pyramid's places, with ``None`` for a gap.
    pyramid: tuple[Card | None, ...]
    #: From the top. Where the rules have no stock, these are dealt onto the columns.
    stock: Cards
    #: The wastes or columns, each from its bottom; none if they are all empty.
    piles: tuple[Cards, ...] = ()
    pass_number: int = 1
    stored: Card | None = None
    #: What play has left behind, if the position was taken from a game.
    past: Past | None = None

    @classmethod
    def of_deal(cls, cards: Sequence[Card], size: Size) -> Layout:
        """Lay out a whole deck."""
        return cls(tuple(cards[: size.places]), tuple(cards[size.places :]))

    def deal(self, size: Size) -> list[Card] | None:
        """The deck in dealing order, or ``None`` if this is not the start of a game."""
        cards = [card for card in self.pyramid + self.stock if card]
        return cards if len(cards) == size.cards and self.pass_number == 1 else None


class Past(NamedTuple):
    """The parts of a view that the cards on the table do not settle."""

    score: int
    discard: Cards
    turned: Cards


class Place(NamedTuple):
    """Where a card is, as far as the player knows. Numbers count from 1.

    Attributes:
        area: ``"pyramid"``, ``"waste"``, ``"column"``, ``"stock"``, ``"store"``, ``"discard"``,
            or ``"unseen"`` for somewhere in the stock.
        row: in the pyramid, from the apex.
        position: within that row, from the left.
        pile: which waste or column, from the left.
        depth: in a waste, a column or the stock, from its top.
    """

    area: str
    row: int | None = None
    position: int | None = None
    pile: int | None = None
    depth: int | None = None

    def __repr__(self) -> str:
        parts = (f"{name}={value!r}" for name, value in self._asdict().items() if value)
        return f"Place({', '.join(parts)})"


def place_of(card: Card, pyramid: Pyramid, talon: Talon) -> Place:
    """Find a card."""
    if card in pyramid:
        at = pyramid.place_of[card]
        row = next(row for row in ROWS if at in row)
        return Place("pyramid", len(row), at - row.start + 1)
    for number, pile in enumerate(talon.piles, 1):
        if card in pile:
            noun = STYLES[talon.rules.stock].noun
            return Place(noun, pile=number, depth=len(pile) - pile.index(card))
    if card in talon.stock:
        return Place("stock", depth=talon.stock.index(card) + 1)
    if card == talon.stored:
        return Place("store")
    return Place("unseen" if talon.unseen >> card.number & 1 else "discard")


def lying_on(card: Card, talon: Talon) -> Cards:
    """The cards above one in a waste or a column, the nearest first."""
    return next((pile[pile.index(card) + 1 :] for pile in talon.piles if card in pile), ())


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
