"""Studies of many deals. numpy, scipy, pandas and joblib load on first use."""

from .comparing import Comparison, compare
from .pooling import Pool, plot_intervals, pool
from .running import simulate, winnability
from .runs import SOLVER as SOLVER, Runs
from .shuffles import riffle
from .strategy_games import (
    Strategy as Strategy,
    StrategyError,
    name_of as name_of,
    play_out as play_out,
)
from .submissions import HandIn as HandIn, hand_ins as hand_ins
from .tournaments import Tournament, tournament
from .winning import can_be_won, wins

__all__ = [
    "Comparison",
    "Pool",
    "Runs",
    "StrategyError",
    "Tournament",
    "can_be_won",
    "compare",
    "plot_intervals",
    "pool",
    "riffle",
    "simulate",
    "tournament",
    "winnability",
    "wins",
]
