"""The board in a notebook cell."""

from ..journal import Journal as Journal  # programs written for 0.1 may import it from here
from .board import PyramidWidget
from .saved_outputs import update_outputs as update_outputs
from .still import still_pictures as still_pictures

__all__ = ["PyramidWidget"]
