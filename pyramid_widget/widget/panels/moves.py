"""Moves: the line of play, to go to any position in it."""

from __future__ import annotations

from .. import protocol
from ..state import Panel
from ..table import describe_move


class MovesPanel(Panel):
    """The game's own moves are in the table."""

    def describe(self) -> list[protocol.Move] | None:
        """The moves of the line on show, if there is one."""
        walk = self.state.walkthrough
        return list(map(describe_move, walk.moves)) if walk else None
