"""Names that are now in the package itself."""

from ..common.seeds import Seed
from . import (
    Game,
    Rules,
    difficulty_of as difficulty_of,
    first_seed as first_seed,
    mark_helped as mark_helped,
    picked_game,
)


def picked_as_winnable(seed: Seed, rules: Rules, difficulty: str | None = None) -> Game:
    """``picked_game``, for a winnable deal."""
    return picked_game(seed, rules, True, difficulty)
