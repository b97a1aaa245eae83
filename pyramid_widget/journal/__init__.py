"""A player's games, and their totals. It knows no widget.

A try at a deal is known by the name that it gets when it begins. A finished one never changes.
"""

from .folder import Entry as Entry, Folder as Folder
from .practice import (
    DAILY_PUZZLES as DAILY_PUZZLES,
    Day as Day,
    PuzzleTry as PuzzleTry,
    code_of as code_of,
    days_of as days_of,
    today as today,
)
from .recorder import Attempt as Attempt, Recorder as Recorder, recorder_for as recorder_for
from .reviews import finished as finished, games_of as games_of
from .totals import (
    Journal,
    Totals as Totals,
    honours_of as honours_of,
    totals_of as totals_of,
    tries_by_deal as tries_by_deal,
)

__all__ = ["Journal"]
