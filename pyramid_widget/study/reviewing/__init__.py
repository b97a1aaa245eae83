"""Was it me or the cards? Reviews of games, chances in words, and graded deals."""

from .glance import chance_in_words as chance_in_words, ready_to_review as ready_to_review
from .grading import DIFFICULTIES as DIFFICULTIES, quick_winnable as quick_winnable, winnable_game
from .reviews import Review, review
from .steps import Step as Step

__all__ = ["Review", "review", "winnable_game"]
