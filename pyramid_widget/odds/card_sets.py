"""Sets of cards described by rank, suit, colour or a predicate."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from ..common.messages import quote
from ..game import DECK, RANK_WORDS, Card, Size
from ..game.parts import INVISIBLE, RANKS, SUIT_WORDS, SUITS

T = TypeVar("T")
RankLike = int | str | Iterable[int | str] | None
SuitLike = str | Iterable[str] | None
Predicate = Callable[[Card], object] | None


class CardSet(NamedTuple):
    """Some of the 52 cards, with words for one of them and for several."""

    cards: frozenset[Card]
    one: str
    many: str
    #: The ranks, suits and colours that were asked for, each with its name and its cards.
    named: tuple[tuple[str, frozenset[Card]], ...]

    def lacking(self, size: Size) -> str:
        """Those of the ranks, suits and colours that a deck has none of, in words."""
        names = [name for name, cards in self.named if cards.isdisjoint(size.deck)]
        return _either(names) if names else ""


def _named(name: str, attribute: str, value: object) -> tuple[str, frozenset[Card]]:
    return name, frozenset(card for card in DECK if getattr(card, attribute) == value)


def _choices(name: str, given: object, spellings: Mapping[str, T], valid: str) -> list[T]:
    values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    chosen = []
    for value in values:
        word = str(value).translate(INVISIBLE).strip().lower()
        if word not in spellings:
            raise ValueError(f"{name} must be {valid}, or a list of those, not {quote(value)}")
        chosen.append(spellings[word])
    if not chosen:
        raise ValueError(f"{name} is an empty list, which no card matches")
    return list(dict.fromkeys(chosen))


def _either(words: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def card_set(
    rank: RankLike, suit: SuitLike, color: str | None, colour: str | None, where: Predicate
) -> CardSet:
    """The cards that meet every condition given."""
    if color and colour:
        raise ValueError("give color or colour, not both")
    cards = list(DECK)
    nouns, before, after, named = ["card"], "", "", []
    if rank is not None:
        ranks = _choices("rank", rank, RANKS, "1 to 13, 'A', 'J', 'Q' or 'K'")
        cards = [card for card in cards if card.rank in ranks]
        nouns = [RANK_WORDS[r - 1] for r in ranks]
        named += [_named(RANK_WORDS[r - 1], "rank", r) for r in ranks]
    if suit is not None:
        suits = _choices("suit", suit, SUITS, "'clubs', 'diamonds', 'hearts' or 'spades'")
        cards = [card for card in cards if card.suit in suits]
        named += [_named(SUIT_WORDS[s][:-1], "suit", s) for s in suits]
        if rank is None:
            nouns = [SUIT_WORDS[s][:-1] for s in suits]
        else:
            after = f" of {_either([SUIT_WORDS[s] for s in suits])}"
    if (shade := colour if color is None else color) is not None:
        shades = _choices("color", shade, {"red": "red", "black": "black"}, "'red' or 'black'")
        cards = [card for card in cards if card.color in shades]
        named += [_named(f"{shade} card", "color", shade) for shade in shades]
        before = f"{_either(shades)} "
    if where is not None:
        if not callable(where):
            raise TypeError(
                f"where must be a function of a card, not {quote(where)}: "
                "for a rank or a suit, write rank=... or suit=..."
            )
        cards = [card for card in cards if where(card)]
        name = getattr(where, "__name__", "<lambda>")
        after += " passing your test" if name == "<lambda>" else f" passing {name}"
    elif (rank, suit, shade) == (None, None, None):
        raise ValueError("say which cards: give rank=, suit=, color= or where=")
    one = before + _either(nouns) + after
    many = (
        before + _either([f"{noun}es" if noun == "six" else f"{noun}s" for noun in nouns]) + after
    )
    return CardSet(frozenset(cards), f"{'an' if one[0] in 'ae' else 'a'} {one}", many, tuple(named))
