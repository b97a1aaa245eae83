"""The board's hints, and what it asks the solver about a finished game."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from ..coach import fair_hint_by
from ..game import STYLES, Game, Move, progress
from ..solver import DEFAULT_MAX_NODES, Hint, hint_by, par_by, solve_opening, why_lost
from .background import Background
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
    if sees_stock and not STYLES[game.rules.stock].turns:
        return advice.move, labelled(f"Solver's hint: {advice.reason}")
    return advice.move, labelled(repr(advice))


def solvers_line(game: Game) -> Show | str:
    """The solver's win from the start of a finished game, or why there is none to show."""
    deadline = time.monotonic() + 2 * _PATIENCE
    solution, views = solve_opening(game, DEFAULT_MAX_NODES, deadline)
    if solution.winnable:
        return Show(views, solution.moves)
    why = f": {solution.reason}" * bool(solution.reason)
    never = f"Even seeing the stock, no line of play wins this deal{why}."
    return _NOT_YET if solution.winnable is None else never


class Par:
    """What a finished game is measured against: its deal's best score, and why it had no win."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self._best: Background[int] = Background(changed, delay=0.2, tries=10)

    def describe(self, game: Game, deal: int, allowed: bool) -> dict[str, Any]:
        """For the browser. A game in play gets neither, since they would be help."""
        if not allowed or game.status == "playing":
            self._best.drop()
            return {"par": None, "why": None}
        opening, finished = progress(game)[0], game.copy()
        best = self._best.get(deal, lambda: par_by(finished, time.monotonic() + 3))
        why = why_lost(opening) if game.status == "lost" else None
        return {
            "par": best if isinstance(best, int) else None,
            "why": why and f"This deal could not be won: {why}.",
        }
