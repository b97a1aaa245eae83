"""The board in a notebook cell."""

from ..journal import Journal as Journal  # programs written for 0.1 may import it from here
from .board import PyramidWidget
from .saved_outputs import update_outputs as update_outputs

__all__ = ["PyramidWidget"]
