"""What is judged: the worth of each move, hints, reviews, strategies and graded deals."""

from . import strategies
from .choosing import fair_hint, fair_hint_by as fair_hint_by
from .glance import chance_in_words as chance_in_words, ready_to_review as ready_to_review
from .graded_deals import (
    DIFFICULTIES as DIFFICULTIES,
    quick_winnable as quick_winnable,
    winnable_game,
)
from .reviewing.reviews import Review, review
from .reviewing.steps import Step as Step

__all__ = ["Review", "fair_hint", "review", "strategies", "winnable_game"]
