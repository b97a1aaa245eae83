"""Strategies, and studies of many deals. numpy, scipy, pandas and joblib load on first use."""

from . import strategies
from .advice import fair_hint, fair_hint_by as fair_hint_by
from .comparing import Comparison, compare
from .intervals import wilson as wilson
from .pooling import Pool, plot_intervals, pool
from .reviewing import (
    DIFFICULTIES as DIFFICULTIES,
    Review,
    Step as Step,
    chance_in_words as chance_in_words,
    quick_winnable as quick_winnable,
    ready_to_review as ready_to_review,
    review,
    winnable_game,
)
from .running import simulate, winnability
from .runs import SOLVER as SOLVER, Runs
from .shuffles import riffle
from .strategy_games import Strategy as Strategy, StrategyError, play_out as play_out
from .submissions import HandIn as HandIn, hand_ins as hand_ins
from .tournaments import Tournament, tournament
from .winning import can_be_won, wins

__all__ = [
    "Comparison",
    "Pool",
    "Review",
    "Runs",
    "StrategyError",
    "Tournament",
    "can_be_won",
    "compare",
    "fair_hint",
    "plot_intervals",
    "pool",
    "review",
    "riffle",
    "simulate",
    "strategies",
    "tournament",
    "winnability",
    "winnable_game",
    "wins",
]
