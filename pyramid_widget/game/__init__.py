"""Cards, rules and the game itself, on the standard library alone.

``__all__`` is public. The other names are for the sibling packages, as is ``hidden``.
"""

from .assumptions import caveats as caveats
from .cards import (
    DECK as DECK,
    INVISIBLE as INVISIBLE,
    KING as KING,
    RANK_WORDS as RANK_WORDS,
    RANKS as RANKS,
    SUIT_WORDS as SUIT_WORDS,
    SUITS as SUITS,
    Card,
    bits_of as bits_of,
    card_label as card_label,
)
from .errors import (
    IllegalMoveError,
    InvalidDealError,
    InvalidMoveError,
    InvalidSaveError,
    quote as quote,
    warn as warn,
)
from .game import (
    Game,
    another_try as another_try,
    become as become,
    difficulty_of as difficulty_of,
    first_seed as first_seed,
    follow as follow,
    mark_helped as mark_helped,
    mark_second_try as mark_second_try,
    picked_as_winnable as picked_as_winnable,
    progress as progress,
    this_deal as this_deal,
    token_of as token_of,
    view_of as view_of,
)
from .moves import (
    DRAW as DRAW,
    REDEAL as REDEAL,
    Move,
    MoveLike as MoveLike,
    Moves as Moves,
    removal as removal,
    storing as storing,
)
from .pyramid import (
    COVERS as COVERS,
    PLACES as PLACES,
    ROW_BONUS as ROW_BONUS,
    ROWS as ROWS,
    STOCK_SIZE as STOCK_SIZE,
)
from .rules import (
    PRESETS as PRESETS,
    STYLES as STYLES,
    Rules,
    as_rules as as_rules,
    is_basic as is_basic,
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
from .size import FULL as FULL, Size as Size, sizes as sizes
from .text.move_lists import MovesLike as MovesLike, read_line as read_line
from .text.typed_deals import DealLike as DealLike, read_deal as read_deal
from .timeline import replay as replay
from .view import (
    View,
    dealt_after as dealt_after,
    pyramid_of as pyramid_of,
    scene_of as scene_of,
    still_svg as still_svg,
    talon_of as talon_of,
    why_unplayable as why_unplayable,
)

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
