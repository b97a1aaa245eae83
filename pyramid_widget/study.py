"""The names that programs written for 0.1 import from here. They are in two packages now."""

from . import coach, simulation
from .coach import *  # noqa: F403
from .simulation import *  # noqa: F403

__all__: list[str] = []
__all__ += coach.__all__
__all__ += simulation.__all__
#: This lets ``old_paths`` answer for the modules that were inside it.
__path__: list[str] = []
