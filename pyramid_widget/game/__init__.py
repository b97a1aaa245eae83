"""Cards, rules and the game itself, on the standard library alone.

``__all__`` is public. The other names here are for the sibling packages, as are three modules:
``parts`` takes a view apart, ``tracking`` follows a game, and ``hidden`` has the stock's order.
"""

from .assumptions import caveats as caveats
from .cards import (
    DECK as DECK,
    RANK_WORDS as RANK_WORDS,
    Card,
    card_label as card_label,
)
from .errors import IllegalMoveError, InvalidDealError, InvalidMoveError, InvalidSaveError
from .game import Game, View, view_of as view_of
from .moves import DRAW as DRAW, REDEAL as REDEAL, Move, MoveLike as MoveLike, Moves as Moves
from .rules import PRESETS as PRESETS, Rules, as_rules as as_rules, rules_source as rules_source
from .size import FULL as FULL, Size as Size, sizes as sizes
from .text.move_lists import MovesLike as MovesLike, read_line as read_line
from .text.typed_deals import DealLike as DealLike, read_deal as read_deal

__all__ = [
    "Card",
    "Game",
    "IllegalMoveError",
    "InvalidDealError",
    "InvalidMoveError",
    "InvalidSaveError",
    "Move",
    "Rules",
    "View",
]
