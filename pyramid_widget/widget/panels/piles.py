"""Piles: the cards in the discard and the wastes. A click on the discard opens it."""

from __future__ import annotations

from ..state import Panel


class PilesPanel(Panel):
    """Its cards are in the table."""

    is_control = False

    def describe(self) -> None:
        """Nothing more."""
