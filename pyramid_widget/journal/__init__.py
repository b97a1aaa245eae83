"""A player's games, and their totals. It knows no widget.

A game is known by the name that it gets when it is dealt, and a finished game never changes.
"""

from .attempts import Attempt as Attempt
from .entries import Entry as Entry
from .folder import Folder as Folder
from .reading import Journal
from .recorder import Recorder as Recorder, recorder_for as recorder_for
from .totalling import Totals as Totals, totals as totals

__all__ = ["Journal"]
