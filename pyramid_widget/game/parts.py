"""The parts of cards and views, for code that searches, counts or draws. Nothing here peeks."""

from .cards import INVISIBLE, KING, RANKS, SUIT_WORDS, SUITS, bits_of, rank_label
from .game import first_view
from .moves import removal, storing
from .position import (
    cropped_svg,
    dealt_after,
    pyramid_of,
    scene_of,
    still_svg,
    talon_of,
    why_unplayable,
)
from .pyramid import ROW_BONUS, ROWS
from .rules import STYLES, is_basic
from .timeline import replay

__all__ = [
    "INVISIBLE",
    "KING",
    "RANKS",
    "ROWS",
    "ROW_BONUS",
    "STYLES",
    "SUITS",
    "SUIT_WORDS",
    "bits_of",
    "cropped_svg",
    "dealt_after",
    "first_view",
    "is_basic",
    "pyramid_of",
    "rank_label",
    "removal",
    "replay",
    "scene_of",
    "still_svg",
    "storing",
    "talon_of",
    "why_unplayable",
]
