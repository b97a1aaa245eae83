"""What the words of one move say."""

from __future__ import annotations

import re
from functools import lru_cache

from ..cards import Card, card_of
from .scanning import scan, tidy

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
