"""Studies of many deals. numpy, scipy, pandas and joblib load on first use."""

from .comparing import Comparison, Tournament, compare, tournament
from .deals import riffle
from .playing import Strategy as Strategy, StrategyError, name_of as name_of, play_out as play_out
from .pooling import Pool, plot_intervals, pool
from .runs import SOLVER as SOLVER, Runs, simulate, winnability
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
