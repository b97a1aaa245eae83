"""A line of play that the board steps through, while the player's own game stays as it is."""

from __future__ import annotations

from typing import Literal

from ..game import Card, Game, Move
from ..game.tracking import retry_from
from .protocol import Show
from .words import labelled


class Walkthrough:
    """The moves of a game that nothing else will change. This one is the solver's win."""

    kind: Literal["solver", "review"] = "solver"

    def __init__(self, game: Game) -> None:
        self._game, self.views, self.moves, self.at = game, game.views, game.history, 0
        #: What closing this goes back to.
        self.opened_from: Walkthrough | None = None

    def go(self, to: int) -> None:
        """Go to the position after so many moves, or as near as there is."""
        self.at = max(0, min(to, len(self.moves)))

    def game(self) -> Game:
        """Another game, at the position on show."""
        return retry_from(self._game, self.at)

    def pointer(self) -> tuple[Move | None, tuple[Card, ...]]:
        """The move to point at, and any other cards that the caption names."""
        return self.moves[self.at] if self.at < len(self.moves) else None, ()

    def caption(self) -> str:
        """What to say about the position on show."""
        move, _ = self.pointer()
        step = f"Move {self.at + 1} of {len(self.moves)}: {move}." if move else "Won."
        return f"The solver's win, seeing the stock. {step}"

    def describe(self) -> Show:
        """For the page."""
        caption = labelled(self.caption())
        return Show(kind=self.kind, at=self.at, last=len(self.moves), caption=caption)
