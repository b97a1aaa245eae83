"""Search: verdicts, shortest lines, hints and the best fair play."""

from .chances import (
    MOST_BATCHES as MOST_BATCHES,
    Chance,
    FalliblePlayer as FalliblePlayer,
    Reshuffles as Reshuffles,
    best_chance,
    chance_engine as chance_engine,
    is_plainly_lost as is_plainly_lost,
    quick_chance as quick_chance,
    quick_range as quick_range,
    range_in_words as range_in_words,
    within_reach as within_reach,
)
from .hints import Hint, hint, hint_by as hint_by, solve_opening as solve_opening
from .kernels.bitboard import ENDLESS as ENDLESS
from .kernels.engine import (
    PLAIN as PLAIN,
    Engine as Engine,
    fastest as fastest,
    warm_in_background as warm_in_background,
)
from .lines import full_line as full_line
from .proofs import why_lost as why_lost
from .scoring import BestScore, best_score, par_by as par_by
from .search import (
    DEFAULT_MAX_NODES as DEFAULT_MAX_NODES,
    Problem as Problem,
    any_win as any_win,
    cards_in_play as cards_in_play,
    first_look as first_look,
    load_playouts as load_playouts,
    parameters as parameters,
    pile_parameters as pile_parameters,
    problem_of as problem_of,
    quick_engine as quick_engine,
    redeals_left as redeals_left,
)
from .solving import (
    Solution,
    any_winnable as any_winnable,
    first_winnable as first_winnable,
    solve,
)

__all__ = [
    "BestScore",
    "Chance",
    "Hint",
    "Solution",
    "best_chance",
    "best_score",
    "hint",
    "solve",
]
