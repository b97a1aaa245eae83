"""Pyramid solitaire for Jupyter: play it, script it, teach probability with it.

Each package's ``__all__`` lists its public names. Whatever else it exports is for its siblings.
"""

import sys

from . import coach, course, game, journal, odds, pickles, simulation, solver, widget
from .coach import *  # noqa: F403
from .course import *  # noqa: F403
from .game import *  # noqa: F403
from .journal import *  # noqa: F403
from .odds import *  # noqa: F403
from .simulation import *  # noqa: F403
from .solver import *  # noqa: F403
from .widget import *  # noqa: F403

__version__ = "0.3.0"

__all__: list[str] = []
__all__ += game.__all__
__all__ += solver.__all__
__all__ += coach.__all__
__all__ += odds.__all__
__all__ += simulation.__all__
__all__ += journal.__all__
__all__ += widget.__all__
__all__ += course.__all__

pickles.settle_names(sys.modules[__name__])
