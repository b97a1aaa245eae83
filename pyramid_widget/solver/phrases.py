"""Words about cards, which carry those cards with them so that a board can light them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..game import RANK_WORDS, Card, Move, card_label


class Phrase(NamedTuple):
    """Some words, and each card that they name, in order."""

    text: str
    cards: tuple[Card, ...] = ()


Part = Phrase | Card | Move | Sequence[Card] | str | int


def phrase(template: str, *parts: Part) -> Phrase:
    """Fill each ``{}``: a card reads "the 6♣", and a move "pairing 6♣ with 7♥".

    >>> phrase("{} frees {}", Move("Kd"), [Card("6c"), Card("7h")])
    Phrase(text='removing K♦ frees the 6♣ and the 7♥', cards=('Kd', '6c', '7h'))
    """
    filled = [_as_phrase(part) for part in parts]
    cards = dict.fromkeys(card for part in filled for card in part.cards)
    return Phrase(template.format(*(part.text for part in filled)), tuple(cards))


def _as_phrase(part: Part) -> Phrase:
    if isinstance(part, Phrase):
        return part
    if isinstance(part, Move):
        return Phrase(_doing(part), part.cards)
    if isinstance(part, Card):
        return Phrase(f"the {card_label(part)}", (part,))
    if isinstance(part, str | int):
        return Phrase(str(part))
    *others, last = [f"the {card_label(card)}" for card in part]
    return Phrase(f"{', '.join(others)} and {last}" if others else last, tuple(part))


def _doing(move: Move) -> str:
    cards = " with ".join(map(card_label, move.cards))
    if move.kind == "remove":
        return f"pairing {cards}" if len(move.cards) == 2 else f"removing {cards}"
    return {"store": f"storing {cards}", "draw": "drawing", "redeal": "redealing"}[move.kind]


def counted(count: int, rank: int, other: bool = False) -> str:
    """Such as "no seven", "one other seven" or "three sixes"."""
    noun = RANK_WORDS[rank - 1]
    if count > 1:
        noun = "sixes" if noun == "six" else f"{noun}s"
    number = ("no", "one", "two", "three", "four")[count]
    return f"{number} other {noun}" if other else f"{number} {noun}"


def cards_in_pickle(text: str) -> tuple[Card, ...]:
    """The cards of a hint or a remark that was pickled by 0.2 or earlier, as words alone."""
    names = re.findall(r"\b(?:10|[A2-9TJQK])(?:[♣♦♥♠]|[cdhs]\b)", text)
    return tuple(dict.fromkeys(map(Card, names)))
