"""What is judged: the worth of each move, hints, reviews, strategies and graded deals."""

from . import strategies
from .graded_deals import (
    DIFFICULTIES as DIFFICULTIES,
    quick_winnable as quick_winnable,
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
from .reviewing.reviews import Review, review
from .reviewing.steps import Step as Step

__all__ = ["Ranking", "Review", "fair_hint", "rank_moves", "review", "strategies", "winnable_game"]
