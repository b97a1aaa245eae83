"""The board's hints, and the lines that it shows without moving the game."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..game import Game, IllegalMoveError, Move, View
from ..solver import DEFAULT_MAX_NODES, Hint, hint_by, solve_opening
from ..study import fair_hint_by
from .words import labelled

#: The longest that a click may keep the solver busy, in seconds.
_PATIENCE = 0.7
_NOT_YET = "The solver needs longer for this one. Ask again in a moment, or use pw.hint(game)."


def ask_for_hint(game: Game, sees_stock: bool) -> tuple[Move | None, str]:
    """A move to point at, and what to say."""
    deadline = time.monotonic() + _PATIENCE
    advice: Hint
    if not sees_stock:
        advice = fair_hint_by(game, deadline)
    elif (advice := hint_by(game, DEFAULT_MAX_NODES, deadline)).winnable is None:
        return None, _NOT_YET
    return advice.move, labelled(repr(advice))


@dataclass
class Show:
    """A line of play to step through. The player's own game stays as it is."""

    kind: str
    #: The view before each move, and then the last.
    views: Sequence[View]
    moves: Sequence[Move]
    at: int = 0

    def go(self, to: int) -> None:
        """Go to the position after so many moves, or as near as there is."""
        self.at = max(0, min(to, len(self.moves)))

    def pointer(self) -> Move | None:
        """The move to point at."""
        return self.moves[self.at] if self.at < len(self.moves) else None

    def caption(self) -> str:
        """What this position shows."""
        step = f"Move {self.at + 1} of {len(self.moves)}: {self.pointer()}."
        return labelled(f"The solver's win, seeing the stock. {step if self.pointer() else 'Won.'}")

    def describe(self) -> dict[str, Any]:
        """For the browser."""
        return {
            "kind": self.kind,
            "at": self.at,
            "last": len(self.moves),
            "caption": self.caption(),
        }


def solvers_line(game: Game) -> Show | str:
    """The solver's win from the start of a finished game, or why there is none to show."""
    if game.status == "playing":
        raise IllegalMoveError("the game is not over")
    deadline = time.monotonic() + 2 * _PATIENCE
    solution, views = solve_opening(game, DEFAULT_MAX_NODES, deadline)
    if solution.winnable:
        return Show("solver", views, solution.moves)
    never = "Even seeing the stock, no line of play wins this deal."
    return _NOT_YET if solution.winnable is None else never
