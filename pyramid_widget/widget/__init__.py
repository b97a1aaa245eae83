"""The board in a notebook cell."""

from .board import PyramidWidget
from .still import still_pictures as still_pictures, update_outputs as update_outputs

__all__ = ["PyramidWidget"]
