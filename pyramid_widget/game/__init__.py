"""Cards, rules and the game itself, on the standard library alone."""

from .cards import (
    DECK as DECK,
    INVISIBLE as INVISIBLE,
    KING as KING,
    RANK_WORDS as RANK_WORDS,
    RANKS as RANKS,
    SUIT_WORDS as SUIT_WORDS,
    SUITS as SUITS,
    Card,
    card_label as card_label,
)
from .caveats import caveats as caveats, percent as percent
from .errors import (
    IllegalMoveError,
    InvalidDealError,
    InvalidMoveError,
    InvalidSaveError,
    quote as quote,
)
from .game import Game, view_of as view_of
from .layout import Layout as Layout
from .moves import (
    DRAW as DRAW,
    REDEAL as REDEAL,
    Move,
    MoveLike as MoveLike,
    Moves as Moves,
    read_line as read_line,
    removal as removal,
)
from .pyramid import (
    PLACES as PLACES,
    ROW_BONUS as ROW_BONUS,
    ROWS as ROWS,
    STOCK_SIZE as STOCK_SIZE,
)
from .refusals import (
    half_covered as half_covered,
    why_not as why_not,
    why_not_exposed as why_not_exposed,
)
from .rules import (
    PRESETS as PRESETS,
    Rules,
    as_rules as as_rules,
    rules_source as rules_source,
    whole_number as whole_number,
)
from .shuffle import (
    GAMMA as GAMMA,
    MIX_1 as MIX_1,
    MIX_2 as MIX_2,
    Seed as Seed,
    SeedLike as SeedLike,
    as_seed as as_seed,
    first_state as first_state,
    member as member,
    mix as mix,
    shuffled as shuffled,
)
from .text.files import PathLike as PathLike, decode as decode, write_atomically as write_atomically
from .text.picture import (
    as_svg as as_svg,
    as_text as as_text,
    caption as caption,
    stock_top as stock_top,
)
from .text.saving import Record as Record
from .text.typed_deals import DealLike as DealLike
from .view import View, advance as advance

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
