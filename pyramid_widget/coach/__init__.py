"""What is judged: the worth of each move, hints, reviews, puzzles, strategies and graded deals."""

from . import strategies
from .facts import KINDS as KINDS
from .graded_deals import (
    DIFFICULTIES as DIFFICULTIES,
    graded_game,
    quick_deal as quick_deal,
    winnable_game,
)
from .judge import judge_mark as judge_mark
from .many_reviews import (
    RECENT as RECENT,
    Collection as Collection,
    Figures as Figures,
    Reviews,
    collection_of as collection_of,
    review,
)
from .practice import TRAP as TRAP, Check as Check, Puzzle, drill as drill, puzzles
from .ranking import (
    Ranking,
    chance_in_words as chance_in_words,
    fair_hint,
    judge_is_ready as judge_is_ready,
    move_chances as move_chances,
    rank_moves,
)
from .reviews import Review, Step as Step

__all__ = [
    "Puzzle",
    "Ranking",
    "Review",
    "Reviews",
    "fair_hint",
    "graded_game",
    "puzzles",
    "rank_moves",
    "review",
    "strategies",
    "winnable_game",
]
