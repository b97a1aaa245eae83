"""The board's hints, and what it asks the solver about a finished game."""

from __future__ import annotations

import time

from ..game import Game, Move
from ..solver import DEFAULT_MAX_NODES, Hint, hint_by, solve_opening
from ..study import fair_hint_by
from .shows import Show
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


def solvers_line(game: Game) -> Show | str:
    """The solver's win from the start of a finished game, or why there is none to show."""
    deadline = time.monotonic() + 2 * _PATIENCE
    solution, views = solve_opening(game, DEFAULT_MAX_NODES, deadline)
    if solution.winnable:
        return Show(views, solution.moves)
    never = "Even seeing the stock, no line of play wins this deal."
    return _NOT_YET if solution.winnable is None else never
