"""Cards in a sentence."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..game import RANK_WORDS, Card, card_label


def cards_named(text: str) -> tuple[Card, ...]:
    """The cards in one of our sentences, each once, whether it writes Th or 10♥."""
    return tuple(
        dict.fromkeys(map(Card, re.findall(r"\b(?:10|[A2-9TJQK])(?:[♣♦♥♠]|[cdhs]\b)", text)))
    )


def listed(cards: Sequence[Card]) -> str:
    """Such as "the 6♣, the 6♦ and the 7♥"."""
    *others, last = [f"the {card_label(card)}" for card in cards]
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: int, rank: int) -> str:
    """Such as "no seven", "one seven" or "three sixes"."""
    word = RANK_WORDS[rank - 1]
    noun = word if count < 2 else "sixes" if word == "six" else f"{word}s"
    return f"{('no', 'one', 'two', 'three', 'four')[count]} {noun}"
