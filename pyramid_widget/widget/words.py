"""How the board writes cards."""

from __future__ import annotations

import re

from ..game import Card, card_label


def labelled(text: str) -> str:
    """Name the cards in a message as their faces do: 10♥ for Th."""
    return re.sub(r"\b[A2-9TJQK][cdhs]\b", lambda name: card_label(Card(name[0])), text)
