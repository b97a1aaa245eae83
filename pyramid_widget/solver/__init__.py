"""What is proved: verdicts, shortest lines, par and exact fair chances.

``__all__`` is public. The other names are for the sibling packages. They take views, games or
rules, and choose the kernels and the engine for themselves.
"""

from .background import (
    can_judge as can_judge,
    is_ready as is_ready,
    warm_in_background as warm_in_background,
)
from .chances import Chance, best_chance, exact_chances as exact_chances
from .kernels.fair_play import FEATURES as FEATURES, MANY_PASSES as MANY_PASSES
from .many_games import (
    graded_numbers as graded_numbers,
    is_compiled as is_compiled,
    playouts as playouts,
    uniform_orders as uniform_orders,
    verdicts as verdicts,
)
from .phrases import (
    Phrase as Phrase,
    cards_in_pickle as cards_in_pickle,
    counted as counted,
    phrase as phrase,
)
from .proofs import (
    possible_partners as possible_partners,
    shortage as shortage,
    why_lost as why_lost,
)
from .reshuffles import (
    WEIGHTS as WEIGHTS,
    Reshuffles as Reshuffles,
    Results as Results,
    WinnableStocks as WinnableStocks,
    move_scores as move_scores,
    winnable_stocks as winnable_stocks,
)
from .search import DEFAULT_MAX_NODES as DEFAULT_MAX_NODES
from .solving import (
    BestScore,
    Hint,
    Solution,
    best_score,
    hint,
    hint_by as hint_by,
    is_winnable as is_winnable,
    lost_after as lost_after,
    par_by as par_by,
    solve,
    solve_opening as solve_opening,
    winning_move as winning_move,
)

__all__ = ["BestScore", "Chance", "Hint", "Solution", "best_chance", "best_score", "hint", "solve"]
