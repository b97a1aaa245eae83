"""What a fair player knows. The rules run on this alone, so they cannot peek."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from fractions import Fraction
from itertools import groupby, permutations
from math import perm
from typing import TYPE_CHECKING, Any, Literal

from ..common.messages import quote
from ..common.seeds import SeedLike, as_seed, reshuffled
from .areas import (
    ROWS,
    Cards,
    Layout,
    Past,
    Place,
    Pyramid,
    Talon,
    dealt_onto,
    lying_on,
    place_of,
    removals,
    why_not,
    why_not_exposed,
)
from .cards import DECK, Card, Pile, bits_of
from .errors import IllegalMoveError, InvalidMoveError
from .moves import Move, MoveLike, Moves, as_move, storing
from .rules import STYLES, Rules
from .text.positions import CardsLike, read_cards

if TYPE_CHECKING:
    from .game import Game
    from .picture import Picture

PICKED = "picked as winnable, seeing the stock"

Status = Literal["playing", "won", "lost"]
_has = tuple.__contains__


class View:
    """A position as a fair player knows it: the table, and the *set* of unseen cards.

    A view never changes, and holds no seed and no way back to the deal. Strategies take one.
    """

    __slots__ = (
        *("_discard", "_glimpsed", "_moves", "_pyramid"),
        *("_score", "_talon", "_turned", "_winnable_only"),
    )
    _discard: Cards
    _glimpsed: int
    _moves: Moves | None
    _pyramid: Pyramid
    _score: int
    _talon: Talon
    _turned: Cards
    _winnable_only: bool

    def __init__(self) -> None:
        raise TypeError("a View comes from a game: use game.view")

    # The table

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self._talon.rules

    @property
    def pyramid(self) -> tuple[tuple[Card | None, ...], ...]:
        """The rows from the apex, with ``None`` where a card has gone."""
        places = self._pyramid.places()
        return tuple(places[row.start : row.stop] for row in ROWS[: self.rules.rows])

    @property
    def piles(self) -> tuple[Pile, ...]:
        """The wastes or columns from the left, each from its bottom."""
        return tuple(map(Pile, self._talon.piles))

    @property
    def waste(self) -> Pile:
        """The waste from the bottom, so ``waste[-1]`` is its top. With several, use ``piles``."""
        piles = self._talon.piles
        if len(piles) > 1:
            noun = STYLES[self.rules.stock].noun
            raise ValueError(f"this game has {len(piles)} {noun}s, not one waste: use piles")
        return Pile(piles[0])

    @property
    def stored(self) -> Card | None:
        """The card in the store, if there is one."""
        return self._talon.stored

    @property
    def stock(self) -> tuple[Card | None, ...]:
        """The stock from its top, with ``None`` for each card not yet seen."""
        return self._talon.stock + (None,) * self._talon.unseen.bit_count()

    @property
    def unseen(self) -> Pile:
        """The cards not yet seen, sorted by rank. Their order in the stock is the only secret."""
        unseen = self._talon.unseen
        return Pile([card for card in DECK if unseen >> card.number & 1])

    @property
    def turned(self) -> Pile:
        """Every stock card seen so far, in the order of first sight."""
        return Pile(self._turned)

    @property
    def discard(self) -> Pile:
        """The removed cards, in the order of removal."""
        return Pile(self._discard)

    @property
    def exposed(self) -> Pile:
        """The cards free to play: the pyramid's, the piles', a face-up stock's, the store's."""
        return Pile(self._pyramid.exposed + self._talon.tops())

    @property
    def pass_number(self) -> int:
        """Which pass through the stock this is, from 1."""
        return self._talon.pass_number

    @property
    def score(self) -> int:
        """5 a removal, plus a bonus for each row emptied."""
        return self._score

    @property
    def cards_left(self) -> int:
        """How many cards must still go to win."""
        talon = self._talon
        return self._pyramid.mask.bit_count() + (
            talon.card_count() if talon.rules.goal == "deck" else 0
        )

    @property
    def winnable_only(self) -> bool:
        """Whether the deal was picked for being winnable, and so is not a uniform deal."""
        return self._winnable_only

    @property
    def glimpsed(self) -> int:
        """How many ``unseen`` cards the player did see, before an undo or a restart."""
        return self._glimpsed

    @property
    def key(self) -> Hashable:
        """A value to cache by: equal where the same ranks lie alike, so that play goes on alike.

        It leaves out the suits, the discard, the score and, where passes are unlimited, the pass.
        """
        rules, piles, stock, unseen, stored, pass_number = self._talon
        ranks = [card.rank if card else 0 for card in self._pyramid.places()]
        ranks.append(stored.rank if stored else 0)
        for cards in (*piles, stock, self.unseen if unseen else ()):
            ranks += [card.rank for card in cards]
            ranks.append(0)
        return rules, rules.passes and pass_number, bytes(ranks)

    # One card

    def _card(self, name: str) -> Card:
        card = Card(name)
        if reason := self.rules.size.lacks(card):
            raise InvalidMoveError(reason)
        return card

    def place(self, card: str) -> Place:
        """Where a card is: an ``area``, and ``row`` and ``position`` or ``pile`` and ``depth``."""
        return place_of(self._card(card), self._pyramid, self._talon)

    def covering(self, card: str) -> Pile:
        """The cards that lie directly on a card, in the pyramid or in a pile."""
        card = self._card(card)
        if card in self._pyramid:
            return Pile(self._pyramid.covering(card))
        return Pile(lying_on(card, self._talon)[:1])

    def blockers(self, card: str) -> Pile:
        """All the cards that must go before a card in the pyramid or in a pile is exposed."""
        card = self._card(card)
        if card in self._pyramid:
            return Pile(self._pyramid.blockers(card))
        return Pile(lying_on(card, self._talon))

    def partners(self, card: str) -> dict[Card, Place]:
        """The cards still in play that pair with a card, each with its place."""
        wanted = self.rules.ranks - self._card(card).rank
        deck = self.rules.size.deck
        return {c: self.place(c) for c in deck if c.rank == wanted and c not in self._discard}

    # Moves

    @property
    def status(self) -> Status:
        """``"playing"``, ``"won"`` or ``"lost"``."""
        if self.legal_moves:
            return "playing"
        return "lost" if self.cards_left else "won"

    @property
    def legal_moves(self) -> Moves:
        """Removals within the pyramid, then other removals, then storing; draw or redeal last."""
        if self._moves is None:
            self._moves = Moves(self._find_moves() if self._pyramid.mask or self.cards_left else ())
        return self._moves

    def _card_moves(self, talon: Talon) -> list[Move]:
        """The removals and the moves to the store, were this the talon."""
        moves, exposed, tops = self._pyramid.moves.copy(), self._pyramid.exposed, talon.tops()
        total = talon.rules.ranks
        for top in tops:
            moves += removals(top, exposed, total)
        for i in range(1, len(tops)):
            if tops[i - 1].rank != total:
                moves += removals(tops[i - 1], tops[i:], total)
        if talon.rules.store and not talon.stored:
            moves += [storing(card) for card in exposed + tops if card.rank != total]
        return moves

    def _find_moves(self) -> list[Move]:
        talon = self._talon
        moves = self._card_moves(talon)
        endless = not moves and not talon.unseen and talon.rules.passes is None
        turn = talon.draw_or_redeal()
        if turn and (not endless or any(map(self._card_moves, talon.cycle()))):
            moves.append(turn)
        return moves

    def _legal(self, move: MoveLike) -> Move:
        move = move if type(move) is Move else as_move(move, self.rules.size)
        if _has(self._moves or self.legal_moves, move):
            return move
        if self.status == "won":
            raise IllegalMoveError("the game is over: it is won")
        raise IllegalMoveError(why_not(move, self._pyramid, self._talon))

    def after(self, move: MoveLike, turned: CardsLike = ()) -> View:
        """The view after a move. One that shows unseen cards must be told which, in order.

        Raises:
            IllegalMoveError: with the rule that the move breaks.
            ValueError: if ``turned`` is not what the move could show.
        """
        move = self._legal(move)
        count = self._talon.reveals(move)
        if not count and not turned:
            return self._after(move, ())
        cards = (turned,) if type(turned) is Card else read_cards(turned or ())
        if len(cards) != count:
            advice = "name them with turned=, or use outcomes()" if count else "leave out turned="
            shows = f"{count or 'no'} unseen card{'' if count == 1 else 's'}"
            raise ValueError(f"{move} shows {shows}, not {len(cards)}: {advice}")
        unseen = self._talon.unseen
        for card in cards:
            if not unseen >> card.number & 1:
                raise ValueError(f"{self._card(card)} cannot turn up: it has been seen already")
            unseen ^= 1 << card.number
        return self._after(move, cards)

    def _after(self, move: Move, turned: Cards) -> View:
        before = pyramid = self._pyramid
        talon, discard, score, emptied = self._talon, self._discard, self._score, 0
        for card in move.cards:
            if card in pyramid.exposed or (pyramid.overlap and card in pyramid):
                emptied |= 1 << pyramid.place_of[card]
        if emptied:
            pyramid = before.without(emptied)
            score += pyramid.bonus - before.bonus
        if move.kind == "remove":
            discard, score = discard + move.cards, score + 5
        if move.kind != "remove" or emptied.bit_count() < len(move.cards):
            talon = talon.after(move, turned)
        turned = self._turned + turned
        return _make(pyramid, talon, score, discard, turned, self._winnable_only)

    def outcomes(
        self, move: MoveLike, by: Literal["card", "rank"] = "card"
    ) -> Iterator[tuple[Fraction, View]]:
        """Each view that a move can lead to, with its probability, made as they are asked for.

        With ``by="rank"`` there is one for each sequence of ranks that can turn up. It shows the
        first unseen cards of those ranks, and its probability is that of all their suits together.
        """
        if by not in ("card", "rank"):
            raise ValueError(f"by must be 'card' or 'rank', not {quote(by)}")
        legal = self._legal(move)
        count = self._talon.reveals(legal)
        unseen = self.unseen if count else ()
        orders = perm(len(unseen), count)
        if by == "card":
            share = Fraction(1, orders)
            return ((share, self._after(legal, cards)) for cards in permutations(unseen, count))
        return (
            (Fraction(ways, orders), self._after(legal, cards))
            for ways, cards in _by_rank(unseen, count)
        )

    def sample_game(self, seed: SeedLike | None = None) -> Game:
        """A game at this position and score, with the unseen cards reshuffled."""
        from .game import game_from

        start = self
        if self._glimpsed or self._winnable_only:  # neither is true of reshuffled cards
            parts = self._pyramid, self._talon, self._score, self._discard, self._turned
            start = _make(*parts, False)
        return game_from(start, reshuffled(self.unseen, as_seed(seed)))

    # Showing it

    def picture(self, mark: CardsLike = (), theme: str = "egypt") -> Picture:
        """A still picture with some cards marked. ``.save(path)`` writes SVG, PNG or PDF."""
        from .picture import picture_of

        return picture_of(self, read_cards(mark), theme)

    def __str__(self) -> str:
        from .picture import as_text

        return as_text(self)

    def __repr__(self) -> str:
        return f"<View: {self.rules}, {self.status}, {self.cards_left} cards left>"

    def _repr_svg_(self) -> str:
        return self.picture().svg

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.picture()._repr_mimebundle_()

    def _state(self) -> tuple[object, ...]:
        return self._pyramid.places(), self._talon, self._discard, self._score

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._state() == other._state()

    def __hash__(self) -> int:
        return hash((self._pyramid.mask, self._talon[1:], self._discard))

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        from .saving import upgraded_view

        for name, value in upgraded_view(state[1]).items():
            setattr(self, name, value)


def _by_rank(unseen: Cards, count: int) -> Iterator[tuple[int, Cards]]:
    """Cards for each sequence of so many ranks, after the number of ways that it can come."""
    if not count:
        yield 1, ()
        return
    for _, group in groupby(unseen, lambda card: card.rank):
        first, *others = group
        for ways, rest in _by_rank(tuple([c for c in unseen if c is not first]), count - 1):
            yield ways * (1 + len(others)), (first, *rest)


def _make(
    pyramid: Pyramid,
    talon: Talon,
    score: int,
    discard: Cards,
    turned: Cards,
    winnable_only: bool,
) -> View:
    view = object.__new__(View)
    view._discard = discard
    view._glimpsed = 0
    view._moves = None
    view._pyramid = pyramid
    view._score = score
    view._talon = talon
    view._turned = turned
    view._winnable_only = winnable_only
    return view


def opening(layout: Layout, rules: Rules, winnable_only: bool = False) -> View:
    """The view before any move."""
    style, stock = STYLES[rules.stock], layout.stock
    piles = layout.piles or ((),) * style.piles
    seen = len(stock) if layout.pass_number > 1 or not style.turns else rules.stock_face_up
    known, unseen = stock[:seen], bits_of(stock[seen:])
    past = layout.past
    if not past:
        heaps = sum(piles, ())
        in_play = {*layout.pyramid, *heaps, *stock, layout.stored}
        past = Past(
            0, tuple([card for card in rules.size.deck if card not in in_play]), heaps + known
        )
    if not style.turns:
        piles, known = dealt_onto(piles, known), ()
    talon = Talon(rules, piles, known, unseen, layout.stored, layout.pass_number)
    pyramid = Pyramid.of(layout.pyramid, rules.overlap, rules.size)
    return _make(pyramid, talon, *past, winnable_only)


def layout_of(view: View, order: Cards) -> Layout:
    """The layout that opens as this view, with its unseen cards in this order."""
    _, piles, known, _, stored, pass_number = view._talon
    past = Past(view._score, view._discard, view._turned)
    return Layout(view._pyramid.places(), known + order, piles, pass_number, stored, past)


def dealt_after(view: View, move: Move, order: Cards) -> View:
    """``view.after``, for a stock that ends with the unseen cards in this order."""
    move, talon = view._legal(move), view._talon
    start = len(order) - talon.unseen.bit_count()
    return view._after(move, order[start : start + talon.reveals(move)])


def with_glimpse(view: View, fewest_unseen: int) -> View:
    """The view, marked with how many of its unseen cards were seen before an undo."""
    if glimpsed := view._talon.unseen.bit_count() - fewest_unseen:
        parts = view._pyramid, view._talon, view._score, view._discard, view._turned
        view = _make(*parts, view._winnable_only)
        view._glimpsed = glimpsed
    return view


def pyramid_of(view: View) -> Pyramid:
    """A view's pyramid, as a value."""
    return view._pyramid


def talon_of(view: View) -> Talon:
    """A view's cards outside the pyramid, as a value."""
    return view._talon


def why_unplayable(view: View, card: Card) -> str | None:
    """Why a card cannot be picked up, or ``None`` if it can."""
    if view.status != "playing":
        return f"the game is over: it is {view.status}"
    if card in view._pyramid.half_covered():
        return None
    return why_not_exposed(card, view._pyramid, view._talon)


def caveats(view: View) -> tuple[str, ...]:
    """Why the unseen cards may not be in a uniformly random order, for this player."""
    notes = []
    if view.winnable_only and view.unseen:
        notes.append(
            "This deal was picked for being winnable, so the orders of its unseen cards are not "
            "equally likely. These odds are for an unfiltered deal."
        )
    if view.glimpsed:
        notes.append(
            f"You saw {view.glimpsed} of the unseen cards before an undo or a restart. "
            "These odds are for a player who did not."
        )
    return tuple(notes)
