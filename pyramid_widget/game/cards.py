"""Cards, and read-only piles of them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NoReturn

from ..common.messages import quote
from .errors import InvalidMoveError

KING = 13
RANK_LETTERS = "A23456789TJQK"
RANK_WORDS = (
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king"),
)
SUIT_WORDS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
SUIT_SYMBOLS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}

#: Every lower-case spelling of a rank, and of a suit.
RANKS = {
    spelling: rank
    for rank in range(1, KING + 1)
    for spelling in (RANK_LETTERS[rank - 1].lower(), str(rank), RANK_WORDS[rank - 1])
}
SUITS = {
    spelling: suit
    for suit, hollow in zip("cdhs", "♧♢♡♤", strict=True)
    for spelling in (suit, hollow, SUIT_SYMBOLS[suit], SUIT_WORDS[suit], SUIT_WORDS[suit][:-1])
} | {"❤": "h"}

#: For ``str.translate``: drops the emoji selectors and zero-width marks that phones add.
INVISIBLE = dict.fromkeys(map(ord, "\ufe0e\ufe0f\ufeff\u200b\u200c\u200d\u200e\u200f\u2060"))


class Frozen:
    """Refuses assignment, for values that every game shares."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")


class Card(Frozen, str):
    """One of the 52 cards. It is also its own name, so ``card == "Th"`` works.

    >>> card = Card("10H")
    >>> card, card.rank, card.suit, card.color
    ('Th', 10, 'h', 'red')
    """

    __slots__ = ("color", "number", "rank", "suit")
    rank: int
    suit: str
    color: str
    #: Its place in the unshuffled deck, from 0 (Ac) through 1 (Ad) to 51 (Ks).
    number: int

    def __new__(cls, name: str) -> Card:
        if isinstance(name, Card):
            return name
        if isinstance(name, str):
            card = _BY_SPELLING.get(name.translate(INVISIBLE).strip().lower())
            if card is not None:
                return card
        raise InvalidMoveError(
            f"{quote(name)} is not a card: write a rank and a suit (c, d, h or s), "
            "such as '2h' or 'As'"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Card, (str(self),)


def _make_card(number: int) -> Card:
    rank, suit = number // 4 + 1, "cdhs"[number % 4]
    card = str.__new__(Card, RANK_LETTERS[rank - 1] + suit)
    color = "red" if suit in "dh" else "black"
    for name, value in {"rank": rank, "suit": suit, "color": color, "number": number}.items():
        object.__setattr__(card, name, value)
    return card


DECK = tuple(_make_card(number) for number in range(KING * len(SUIT_WORDS)))


def card_of(rank: int, suit: str) -> Card:
    """The card with this rank and suit letter."""
    return DECK[(rank - 1) * 4 + "cdhs".index(suit)]


_BY_SPELLING = {
    spelling: card_of(rank, suit)
    for rank_text, rank in RANKS.items()
    for suit_text, suit in SUITS.items()
    if len(rank_text) <= 2 and len(suit_text) == 1
    for spelling in (rank_text + suit_text, suit_text + rank_text)
}


def rank_label(rank: int) -> str:
    """A rank as it is printed on a card: ``A``, ``7``, ``10``, ``K``."""
    return "10" if rank == 10 else RANK_LETTERS[rank - 1]


def card_label(card: Card) -> str:
    """A card as it is printed on its face: ``10♥``."""
    return rank_label(card.rank) + SUIT_SYMBOLS[card.suit]


def bits_of(cards: Iterable[Card | None]) -> int:
    """A set of cards, as a bit for each one's number."""
    return sum([1 << card.number for card in cards if card])


class Pile(tuple[Card, ...]):
    """A tuple of cards that prints as text and answers ``in`` for any spelling."""

    __slots__ = ()

    def __contains__(self, card: object) -> bool:
        try:
            return isinstance(card, str) and super().__contains__(Card(card))
        except InvalidMoveError:
            return False

    def __str__(self) -> str:
        return " ".join(self)
