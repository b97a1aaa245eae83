"""What the board says about cards and rules."""

from __future__ import annotations

import re
from functools import cache

from ..game import STYLES, Card, Rules, card_label

#: The presets in the order that the board offers them, each with a title and what it is like.
OFFERED = {
    "egypt": (
        "Ancient Egypt",
        "Three wastes and a store. Nearly every deal can be won: skill decides.",
    ),
    "casual": ("Casual", "Three passes. Two deals in three can be won."),
    "classic": ("Classic", "One pass. Few deals can be won."),
    "microsoft": ("Microsoft", "Three passes, with the stock face up."),
    "traditional": ("Traditional", "One pass, stock face up, and all 52 cards must go."),
    "giza": ("Giza", "A puzzle: every card is face up, and all must go."),
    "tut": ("King Tut", "Draw three at a time, with no limit on passes."),
}
_DRAWS = {
    "single": "Click the stock to turn a card onto the waste, whose top card is exposed.",
    "threes": "Click the stock to turn three cards onto the waste. Only its top card is exposed.",
    "spread": "Click the stock to turn a card onto each of three wastes, whose tops are exposed.",
    "columns": "There is no stock. The uncovered card of each column is exposed.",
}


def labelled(text: str) -> str:
    """Name the cards in a message as their faces do: 10♥ for Th."""
    return re.sub(r"\b[A2-9TJQK][cdhs]\b", lambda name: card_label(Card(name[0])), text)


def without_arguments(refusal: str) -> str:
    """Why some rules do not go together, in the words of the form that chose them."""
    if "cannot have stock_face_up" in refusal:
        return "The stock can be face up only if a draw turns one card. Choose again under New."
    if "needs passes=1" in refusal:
        return "Three wastes, or eight columns, allow only 1 pass. Choose again under New."
    return refusal


@cache
def how_to_play(rules: Rules) -> list[str]:
    """These rules, for a newcomer."""
    lines = [
        "Remove all 52 cards to win." if rules.goal == "deck" else "Clear the pyramid to win.",
        "Click two exposed cards that total 13, or drag one onto the other. Ace is 1, jack 11 and "
        "queen 12. A king goes alone. A card is exposed when nothing overlaps it.",
    ]
    if rules.overlap:
        lines.append("A pyramid card may also pair with the one exposed card that covers it.")
    if rules.stock_face_up:
        lines.append("The stock's top card is exposed too. Draw moves it onto the waste.")
    else:
        lines.append(_DRAWS[rules.stock])
    if rules.passes != 1:
        times = {None: "as often as you like", 2: "once", 3: "twice"}.get(rules.passes)
        times = times or f"{(rules.passes or 0) - 1} times"
        lines.append(f"When the stock is empty, redeal the waste in the same order, {times}.")
    elif STYLES[rules.stock].turns:
        lines.append("There is no redeal: you go through the stock once.")
    if rules.store:
        lines.append(
            "The store keeps one card, but never a king: choose an exposed card and then the "
            "store. It stays exposed there, and leaves only in a pair."
        )
    endless = "you have seen every card, and drawing can lead to no other move"
    lines.append(f"You lose when {endless if rules.passes is None else 'no move is left'}.")
    return [*lines, "A removal scores 5. Each emptied row earns a bonus, from 25 up to 500."]
