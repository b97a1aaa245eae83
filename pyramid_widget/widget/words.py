"""Words that several parts of the board use."""

from __future__ import annotations

import re

from ..game import Card, View, card_label


def labelled(text: str) -> str:
    """Name the cards in a message as their faces do: 10♥ for Th."""
    return re.sub(r"\b[A2-9TJQK][cdhs]\b", lambda name: card_label(Card(name[0])), text)


def shuffle_caveat(view: View, difficulty: str | None) -> str | None:
    """What to say beside a chance to win, if the deal was picked by seeing its stock."""
    picked = f"This assumes a fair shuffle, but this deal was picked as {difficulty or 'winnable'}."
    return picked if view.winnable_only and view.unseen else None
