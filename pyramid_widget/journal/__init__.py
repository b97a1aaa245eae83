"""A player's games, and their totals. It knows no widget.

A try at a deal is known by the name that it gets when it begins. A finished one never changes.
"""

from . import reviews as reviews
from .folder import Entry as Entry, Folder as Folder
from .recorder import Attempt as Attempt, Recorder as Recorder, recorder_for as recorder_for
from .totals import (
    Journal,
    Totals as Totals,
    totals_of as totals_of,
    tries_by_deal as tries_by_deal,
)

__all__ = ["Journal"]
