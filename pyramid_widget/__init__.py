"""Pyramid solitaire for Jupyter: play it, script it, teach probability with it.

Each package's ``__all__`` lists its public names. Whatever else it exports is for its siblings.
"""

from . import course, game, odds, solver, study, widget
from .course import *  # noqa: F403
from .game import *  # noqa: F403
from .odds import *  # noqa: F403
from .solver import *  # noqa: F403
from .study import *  # noqa: F403
from .widget import *  # noqa: F403

__all__: list[str] = []
__all__ += game.__all__
__all__ += solver.__all__
__all__ += odds.__all__
__all__ += study.__all__
__all__ += widget.__all__
__all__ += course.__all__
