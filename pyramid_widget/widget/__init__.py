"""The board in a notebook cell, and the journal of a player's games."""

from .board import PyramidWidget
from .journal import Journal
from .reopening import revive as revive

__all__ = ["Journal", "PyramidWidget"]
