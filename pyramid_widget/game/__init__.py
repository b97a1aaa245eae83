"""Cards, rules and the game itself.

``__all__`` is public, and the other names here are for the sibling packages. None of them peeks:
only ``hidden`` has the stock's order.
"""

from .areas import ROW_BONUS as ROW_BONUS, ROWS as ROWS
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
    rank_label as rank_label,
)
from .errors import IllegalMoveError, InvalidDealError, InvalidMoveError, InvalidSaveError
from .game import (
    Game,
    first_view as first_view,
    picked_game as picked_game,
    read_name as read_name,
    view_for_help as view_for_help,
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
from .names import (
    deal_name as deal_name,
    looks_like_a_code as looks_like_a_code,
    looks_like_a_deal as looks_like_a_deal,
    preset_title as preset_title,
    read_deal_name as read_deal_name,
    short_title as short_title,
    title as title,
    title_of_source as title_of_source,
)
from .picture import cropped_svg as cropped_svg, scene_of as scene_of, still_svg as still_svg
from .rules import (
    FULL as FULL,
    PRESETS as PRESETS,
    STYLES as STYLES,
    Rules,
    Size as Size,
    as_rules as as_rules,
    is_basic as is_basic,
    rules_source as rules_source,
    sizes as sizes,
)
from .text.deals import DealLike as DealLike, read_deal as read_deal
from .text.move_lists import MovesLike as MovesLike
from .timeline import (
    deal_token as deal_token,
    difficulty_of as difficulty_of,
    first_seed as first_seed,
    look_back as look_back,
    mark_helped as mark_helped,
    observe_weakly as observe_weakly,
    progress as progress,
    replace_game as replace_game,
    replay as replay,
    retry_from as retry_from,
    set_assisted as set_assisted,
    whole_line as whole_line,
)
from .view import (
    View,
    caveats as caveats,
    dealt_after as dealt_after,
    pyramid_of as pyramid_of,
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
