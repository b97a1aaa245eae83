"""Moves, and what the words of one say."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, Literal

from ..common.messages import quote
from .cards import Card, Frozen, card_of
from .errors import InvalidMoveError
from .rules import FULL, Size
from .text.scanning import scan, tidy

#: A move, its text, or the cards that it removes.
MoveLike = str | Iterable[str]
Kind = Literal["remove", "store", "draw", "redeal"]
_COUNTED = re.compile(r"(?i)draw ?[x×*(]?\d+\)?( \w+|x)?\.?|\d+ ?[x×]? draws?\.?")


class Move(Frozen, str):
    """A removal, a card's move to the store, a draw or a redeal. It is also its own text.

    Attributes:
        kind: ``"remove"``, ``"store"``, ``"draw"`` or ``"redeal"``.
        cards: the cards removed, lowest first, or the one stored; none for a draw or a redeal.

    >>> Move("7S 6h"), Move("7S 6h").cards, Move("Recycle").kind
    ('6h 7s', ('6h', '7s'), 'redeal')
    """

    __slots__ = ("cards", "kind")
    cards: tuple[Card, ...]
    kind: Kind

    def __new__(cls, move: MoveLike) -> Move:
        return as_move(move, FULL)

    def __reduce__(self) -> tuple[Any, ...]:
        return Move, (str(self),)


def as_move(move: MoveLike, size: Size) -> Move:
    """``Move(move)``, whose error gives examples from a game of this size."""
    if isinstance(move, Move):
        return move
    if advised := getattr(move, "move", None):  # a hint stands for its move
        return Move(advised)
    try:
        if isinstance(move, str):
            kind, cards = read_move(move)
        else:
            kind, cards = "remove", tuple(map(Card, move if isinstance(move, Iterable) else ()))
    except InvalidMoveError:
        kind, cards = "", ()
    if kind in ("draw", "redeal") and not cards:
        return DRAW if kind == "draw" else REDEAL
    if kind == "store" and len(cards) == 1:
        return storing(*cards)
    if kind == "remove" and 1 <= len(cards) <= 2:
        return removal(*cards)
    if isinstance(move, str) and _COUNTED.fullmatch(move.strip()):
        raise not_a_count(move.strip())
    low, high, alone = (card_of(rank, "s") for rank in (1, size.ranks - 1, size.ranks))
    raise InvalidMoveError(
        f"{quote(move)} is not a move: write two cards ('{low} {high}'), a {size.lone_name} "
        f"('{alone}'), 'draw', 'redeal' or 'store {low}'"
    )


def not_a_count(text: str) -> InvalidMoveError:
    """The error for "draw 3", which could mean three draws, three cards or the third step."""
    return InvalidMoveError(
        f"{quote(text)} is not a move, since a move takes no count: "
        "write 'draw' once for each draw, as in 'draw, draw' or ['draw'] * 2"
    )


def _make_move(kind: Kind, text: str, cards: tuple[Card, ...] = ()) -> Move:
    move = str.__new__(Move, text)
    object.__setattr__(move, "kind", kind)
    object.__setattr__(move, "cards", cards)
    return move


DRAW = _make_move("draw", "draw")
REDEAL = _make_move("redeal", "redeal")


@cache
def removal(*cards: Card) -> Move:
    """The move that removes these cards, legal or not."""
    ordered = tuple(sorted(cards, key=lambda card: card.number))
    return _make_move("remove", " ".join(ordered), ordered)


@cache
def storing(card: Card) -> Move:
    """The move that stores this card, legal or not."""
    return _make_move("store", f"store {card}", (card,))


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


_LONGEST = 100
_VERBS = {
    verb: kind
    for kind, verbs in {
        "remove": "remove take pair match discard",
        "store": "store",
        "draw": "draw turn flip",
        "redeal": "redeal recycle",
    }.items()
    for verb in verbs.split()
}
#: Words that add nothing to a move of each kind. Any other word is refused.
_FILLERS = {
    "remove": r"and|with|the|&",
    "store": r"the",
    "draw": r"an?|one|1|the|next|cards?|from|to|onto|stock|deck|waste|pile",
    "redeal": r"the|back|into|to|stock|deck|waste|pile|cards",
}
_NOT_A_MOVE = "", ()


@lru_cache(4096)
def read_move(text: str) -> tuple[str, tuple[Card, ...]]:
    """A move's kind and the cards that it names. The kind is empty if a word is not understood."""
    if len(text) > _LONGEST:
        return _NOT_A_MOVE
    words = tidy(text).lower().replace("re-", "re").strip(" \t\r\n.!\"'`*()[]-–")
    verb, rest = re.split(r"(?![a-z])", words, maxsplit=1)
    kind = _VERBS.get(verb, "remove")
    rest = re.sub(rf"(?<!\w)(?:{_FILLERS[kind]})(?!\w)", " ", rest if verb in _VERBS else words)
    found = scan(rest, "")
    cards = tuple(card_of(rank, suit) for rank, suit, _ in found.tokens if suit)
    return _NOT_A_MOVE if found.unreadable or len(cards) < len(found.tokens) else (kind, cards)
