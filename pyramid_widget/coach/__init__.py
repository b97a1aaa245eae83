"""What is judged: the worth of each move, hints, reviews, strategies and graded deals."""

from . import strategies
from .graded_deals import (
    DIFFICULTIES as DIFFICULTIES,
    graded_game,
    quick_deal as quick_deal,
    winnable_game,
)
from .ranking import (
    Ranking,
    chance_in_words as chance_in_words,
    fair_hint,
    judge_is_ready as judge_is_ready,
    move_chances as move_chances,
    rank_moves,
)
from .reviews import Review, Step as Step, review

__all__ = [
    "Ranking",
    "Review",
    "fair_hint",
    "graded_game",
    "rank_moves",
    "review",
    "strategies",
    "winnable_game",
]
