"""What is proved: verdicts, shortest lines, par and exact fair chances.

``__all__`` is public. The other names are for the sibling packages. They take views, games or
rules, and choose the kernels and the engine for themselves.
"""

from .chances import Chance, best_chance, exact_chances as exact_chances, is_ready as is_ready
from .fallible_play import FalliblePlayer as FalliblePlayer
from .hints import (
    Hint,
    hint,
    hint_by as hint_by,
    lost_after as lost_after,
    solve_opening as solve_opening,
)
from .kernels.engine import warm_in_background as warm_in_background
from .many_games import (
    is_compiled as is_compiled,
    playouts as playouts,
    uniform_orders as uniform_orders,
    verdicts as verdicts,
)
from .proofs import possible_partners as possible_partners, why_lost as why_lost
from .reshuffles import Reshuffles as Reshuffles, weights_for as weights_for
from .scoring import BestScore, best_score, par_by as par_by
from .search import DEFAULT_MAX_NODES as DEFAULT_MAX_NODES
from .solving import Solution, is_winnable as is_winnable, solve, winning_move as winning_move
from .words import cards_named as cards_named, counted as counted, listed as listed

__all__ = ["BestScore", "Chance", "Hint", "Solution", "best_chance", "best_score", "hint", "solve"]
