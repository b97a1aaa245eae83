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

# Going, once their last users have moved.
# ruff: noqa: I001
from ..common.messages import quote as quote, warn as warn, whole_number as whole_number
from ..common.seeds import (
    GAMMA as GAMMA,
    MIX_1 as MIX_1,
    MIX_2 as MIX_2,
    Seed as Seed,
    SeedLike as SeedLike,
    as_seed as as_seed,
    first_state as first_state,
    mix as mix,
    shuffled as shuffled,
    series_seed as series_seed,
)
from .cards import KING as KING
from .pyramid import COVERS as COVERS, PLACES as PLACES, STOCK_SIZE as STOCK_SIZE
from .parts import *  # noqa: F403
from .tracking import (
    difficulty_of as difficulty_of,
    first_seed as first_seed,
    mark_helped as mark_helped,
    mark_second_try as mark_second_try,
    picked_as_winnable as picked_as_winnable,
    progress as progress,
    replace_game as replace_game,
    deal_token as deal_token,
    observe_weakly as observe_weakly,
    retry_from as retry_from,
)

member, become, token_of = series_seed, replace_game, deal_token
follow, another_try = observe_weakly, retry_from


def this_deal(game: Game) -> Game:
    """Going."""
    alias = Game._of(game._timeline)  # noqa: SLF001
    alias.lock = game.lock
    return alias
