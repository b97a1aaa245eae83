"""Pyramid solitaire for Jupyter: play it, script it, teach probability with it.

Each package's ``__all__`` lists its public names. Whatever else it exports is for its siblings.
"""

from . import (
    coach,
    course,
    game,
    journal,
    odds,
    old_paths as old_paths,
    simulation,
    solver,
    study as study,
    widget,
)
from .coach import *  # noqa: F403
from .course import *  # noqa: F403
from .game import *  # noqa: F403
from .journal import *  # noqa: F403
from .odds import *  # noqa: F403
from .simulation import *  # noqa: F403
from .solver import *  # noqa: F403
from .widget import *  # noqa: F403

# Programs written for 0.1 may call it there, but the solver lies beneath the coach.
vars(solver)["winnable_game"] = coach.winnable_game

__version__ = "0.2.0"

__all__: list[str] = []
__all__ += game.__all__
__all__ += solver.__all__
__all__ += coach.__all__
__all__ += odds.__all__
__all__ += simulation.__all__
__all__ += journal.__all__
__all__ += widget.__all__
__all__ += course.__all__
