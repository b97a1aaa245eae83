"""Moves and their text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from .cards import KING, Card, Frozen, card_of
from .errors import InvalidMoveError, quote
from .text.scanning import scan, tidy

#: A move, its text, or the cards that it removes.
MoveLike = str | Iterable[str]


class Move(Frozen, str):
    """A draw, a redeal, or the removal of one or two cards. It is also its own text.

    >>> Move("7S 6h"), Move("7S 6h").cards, Move("draw").cards
    ('6h 7s', ('6h', '7s'), ())
    """

    __slots__ = ("cards",)
    #: The cards removed, lowest first; none for a draw or a redeal.
    cards: tuple[Card, ...]

    def __new__(cls, move: MoveLike) -> Move:
        move = getattr(move, "move", None) or move  # a hint stands for its move
        if isinstance(move, Move):
            return move
        names: list[str]
        if isinstance(move, str):
            if turn := _TURNS.get(move.strip().lower()):
                return turn
            found = scan(tidy(move[:100]), "")
            names = [card_of(rank, suit) for rank, suit, _ in found.tokens if suit]
            if found.unreadable or len(names) < len(found.tokens) or len(move) > 100:
                names = []
        else:
            names = list(move) if isinstance(move, Iterable) else []
        try:
            if 1 <= len(names) <= 2:
                return removal(*map(Card, names))
        except InvalidMoveError:
            pass
        raise InvalidMoveError(
            f"{quote(move)} is not a move: write two cards ('6h 7s'), a king ('Kd'), "
            "'draw' or 'redeal'"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Move, (str(self),)


def _make_move(text: str, cards: tuple[Card, ...] = ()) -> Move:
    move = str.__new__(Move, text)
    object.__setattr__(move, "cards", cards)
    return move


DRAW = _make_move("draw")
REDEAL = _make_move("redeal")
_TURNS = {"draw": DRAW, "redeal": REDEAL}


@cache
def removal(*cards: Card) -> Move:
    """The move that removes these cards, legal or not."""
    ordered = tuple(sorted(cards, key=lambda card: card.number))
    return _make_move(" ".join(ordered), ordered)


def read_line(moves: MoveLike | Iterable[MoveLike]) -> list[Move]:
    """Read one move or many: a list, or text with commas, semicolons or line breaks."""
    if isinstance(moves, Move) or not isinstance(moves, Iterable):
        return [Move(moves)]
    if isinstance(moves, str):
        moves = [part for part in re.split(r"[,;\n]", moves) if part.strip()] or [moves]
    line = [Move(move) for move in moves]
    halves = [move.cards[0] for move in line if len(move.cards) == 1]
    if len(line) == len(halves) == 2 and all(card.rank != KING for card in halves):
        return [removal(*halves)]  # ("6h", "7s") can only mean the pair
    return line


class Moves(tuple[Move, ...]):
    """A tuple of moves that prints as you would type it and answers ``in`` for any spelling."""

    __slots__ = ()

    def __contains__(self, move: Any) -> bool:
        try:
            return super().__contains__(Move(move))
        except InvalidMoveError:
            return False

    def __str__(self) -> str:
        return ", ".join(self)
