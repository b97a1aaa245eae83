"""The clock, and the games and wins on one board."""

from __future__ import annotations

import time
from typing import Any

from ..game import Game, progress


class Tally:
    """Follows a board's game. A deal counts as a game from its first move on this board."""

    def __init__(self) -> None:
        self._games = self._wins = self._assisted_wins = 0

    def start(self, game: Game) -> None:
        """Begin a new deal."""
        self._first_move = progress(game)[1]
        self._counted = False
        self._won = game.status == "won"
        self._seconds = 0.0
        self._since: float | None = None
        #: Whether an undo, a restart or a hint has been used on this deal.
        self.assisted = False

    def follow(self, game: Game) -> None:
        """Take note of a change within the deal."""
        self.assisted = game.assisted
        if not self._counted and progress(game)[1] != self._first_move:
            self._counted = True
            self._games += 1
        if game.status == "won" and not self._won:
            self._won = True
            self._wins += 1
            self._assisted_wins += self.assisted
        self._seconds = self._elapsed()
        self._since = time.monotonic() if self._counted and game.status == "playing" else None

    def _elapsed(self) -> float:
        return self._seconds + (0 if self._since is None else time.monotonic() - self._since)

    def describe(self) -> dict[str, Any]:
        """For the browser."""
        return {
            "games": self._games,
            "wins": self._wins,
            "assistedWins": self._assisted_wins,
            "assisted": self.assisted,
            "seconds": int(self._elapsed()),
            "running": self._since is not None,
        }
