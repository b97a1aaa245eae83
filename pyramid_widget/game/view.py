"""What a fair player knows. The rules run on this alone, so they cannot peek."""

from __future__ import annotations

from typing import Literal

from .cards import DECK, KING, Card, Pile
from .layout import Layout
from .moves import DRAW, REDEAL, Move, Moves, removal
from .pyramid import ROWS, Pyramid
from .rules import Rules

Status = Literal["playing", "won", "lost"]


class View:
    """A position as a fair player knows it: the table, and the *set* of unseen cards.

    A view never changes, and holds no seed and no way back to the deal. Strategies take one.
    """

    # The waste and the stock are one sequence, the talon, whose order no redeal changes.
    # _known is its part seen so far, and the first _cursor cards of that are the waste.
    __slots__ = (
        *("_cursor", "_discard", "_glimpsed", "_known", "_moves", "_pass", "_pyramid"),
        *("_rules", "_score", "_turned", "_unseen", "_winnable_only"),
    )
    _cursor: int
    _discard: tuple[Card, ...]
    _glimpsed: int
    _known: tuple[Card, ...]
    _moves: Moves | None
    _pass: int
    _pyramid: Pyramid
    _rules: Rules
    _score: int
    _turned: tuple[Card, ...]
    _unseen: int  # a bit for each card's number
    _winnable_only: bool

    def __init__(self) -> None:
        raise TypeError("a View comes from a game: use game.view")

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self._rules

    @property
    def pyramid(self) -> tuple[tuple[Card | None, ...], ...]:
        """The seven rows from the apex, with ``None`` where a card has gone."""
        places = self._pyramid.places()
        return tuple(places[row.start : row.stop] for row in ROWS)

    @property
    def waste(self) -> Pile:
        """The waste from the bottom, so ``waste[-1]`` is its top."""
        return Pile(self._known[: self._cursor])

    @property
    def stock(self) -> tuple[Card | None, ...]:
        """The stock from its top, with ``None`` for each card not yet seen."""
        return self._known[self._cursor :] + (None,) * self._unseen.bit_count()

    @property
    def unseen(self) -> Pile:
        """The cards not yet seen, sorted by rank. Their order in the stock is the only secret."""
        unseen = self._unseen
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
        """The cards free to play: the pyramid's, then the waste's top, then a face-up stock's."""
        return Pile([*self._pyramid.exposed, *self._tops(self._cursor)])

    @property
    def pass_number(self) -> int:
        """Which pass through the stock this is, from 1."""
        return self._pass

    @property
    def score(self) -> int:
        """5 a removal, plus a bonus for each row emptied."""
        return self._score

    @property
    def cards_left(self) -> int:
        """How many cards must still go to win."""
        left = self._pyramid.mask.bit_count()
        if self._rules.goal == "deck":
            left += len(self._known) + self._unseen.bit_count()
        return left

    @property
    def winnable_only(self) -> bool:
        """Whether the deal was picked for being winnable, and so is not a uniform deal."""
        return self._winnable_only

    @property
    def glimpsed(self) -> int:
        """How many ``unseen`` cards the player did see, before an undo or a restart."""
        return self._glimpsed

    @property
    def status(self) -> Status:
        """``"playing"``, ``"won"`` or ``"lost"``."""
        if self.legal_moves:
            return "playing"
        return "lost" if self.cards_left else "won"

    @property
    def legal_moves(self) -> Moves:
        """Removals within the pyramid, then from the waste, then the stock; draw or redeal last."""
        if self._moves is None:
            self._moves = Moves(self._find_moves() if self.cards_left else ())
        return self._moves

    def _tops(self, cursor: int) -> tuple[Card, ...]:
        """The talon's exposed cards, were the waste this deep."""
        return self._known[cursor - 1 if cursor else 0 : cursor + self._rules.stock_face_up]

    def _talon_moves(self, cursor: int) -> list[Move]:
        moves = []
        tops = self._tops(cursor)
        for top in tops:
            wanted = KING - top.rank
            if not wanted:
                moves.append(removal(top))
            for card in self._pyramid.exposed:
                if card.rank == wanted:
                    moves.append(removal(top, card))
        if len(tops) == 2 and tops[0].rank + tops[1].rank == KING:
            moves.append(removal(*tops))
        return moves

    def _find_moves(self) -> list[Move]:
        moves = self._pyramid.moves + self._talon_moves(self._cursor)
        passes, size = self._rules.passes, len(self._known)
        endless = passes is None and not moves and not self._unseen
        if endless and not any(map(self._talon_moves, range(size + 1))):
            return []
        if self._cursor < size or self._unseen:
            moves.append(DRAW)
        elif size and (passes is None or self._pass < passes):
            moves.append(REDEAL)
        return moves

    def _clone(self) -> View:
        view = object.__new__(View)
        view._cursor = self._cursor
        view._discard = self._discard
        view._glimpsed = self._glimpsed
        view._known = self._known
        view._moves = None
        view._pass = self._pass
        view._pyramid = self._pyramid
        view._rules = self._rules
        view._score = self._score
        view._turned = self._turned
        view._unseen = self._unseen
        view._winnable_only = self._winnable_only
        return view

    def _turn_up(self, stock: tuple[Card, ...]) -> None:
        """Finish a new view: learn the next card of the dealt stock if it now shows."""
        if self._unseen and self._cursor + self._rules.stock_face_up > len(self._known):
            card = stock[-self._unseen.bit_count()]
            self._known += (card,)
            self._turned += (card,)
            self._unseen ^= 1 << card.number

    def _key(self) -> tuple[object, ...]:
        talon = self._known, self._cursor, self._unseen, self._pass
        return self._rules, self._pyramid.places(), talon, self._discard, self._score

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        from .text.picture import as_text

        return as_text(self)

    def __repr__(self) -> str:
        return f"<View: {self._rules}, {self.status}, {self.cards_left} cards left>"

    def _repr_svg_(self) -> str:
        from .text.picture import as_svg

        return as_svg(self)


def opening(layout: Layout, rules: Rules, winnable_only: bool = False) -> View:
    """The view before any move."""
    view = object.__new__(View)
    in_play = {*layout.pyramid, *layout.waste, *layout.stock}
    remembered = layout.stock if layout.pass_number > 1 else ()
    view._cursor = len(layout.waste)
    view._discard = tuple([card for card in DECK if card not in in_play])
    view._glimpsed = view._score = 0
    view._known = view._turned = layout.waste + remembered
    view._moves = None
    view._pass = layout.pass_number
    view._pyramid = Pyramid.of(layout.pyramid, rules.overlap)
    view._rules = rules
    view._unseen = 0 if remembered else sum([1 << card.number for card in layout.stock])
    view._winnable_only = winnable_only
    view._turn_up(layout.stock)
    return view


def advance(before: View, move: Move, stock: tuple[Card, ...]) -> View:
    """The view after a legal move. ``stock`` ends with the unseen cards in their true order."""
    view = before._clone()
    if move is DRAW:
        view._cursor += 1
    elif move is REDEAL:
        view._cursor = 0
        view._pass += 1
    else:
        emptied = 0
        for card in move.cards:
            place = before._pyramid.place_of.get(card)
            if place is None:
                at = view._known.index(card)
                view._known = view._known[:at] + view._known[at + 1 :]
                view._cursor -= at < view._cursor
            else:
                emptied |= 1 << place
        if emptied:
            view._pyramid = before._pyramid.without(emptied)
        view._discard += move.cards
        view._score += 5 + view._pyramid.bonus - before._pyramid.bonus
    view._turn_up(stock)
    return view


def with_glimpse(view: View, fewest_unseen: int) -> View:
    """The view, marked with how many of its unseen cards were seen before an undo."""
    glimpsed = view._unseen.bit_count() - fewest_unseen
    if glimpsed != view._glimpsed:
        view = view._clone()
        view._glimpsed = glimpsed
    return view
