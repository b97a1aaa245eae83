"""What the board asks of the coach and the solver, within the time that a click can wait."""

from __future__ import annotations

import time

from ..coach import fair_hint
from ..game import Card, Game, Move
from ..game.parts import STYLES
from ..solver import DEFAULT_MAX_NODES, hint_by, solve_opening
from .walkthroughs import Walkthrough
from .words import labelled

#: The longest that a click may keep the solver busy, in seconds.
_PATIENCE = 0.7
_NOT_YET = "The solver needs longer for this one. Ask again in a moment."


def ask_for_hint(game: Game, sees_stock: bool) -> tuple[Move | None, tuple[Card, ...], str]:
    """A move to point at, the cards that its reason names, and what to say."""
    if not sees_stock:
        advice = fair_hint(game)
        return advice.move, advice.cards, labelled(repr(advice))
    advice = hint_by(game, DEFAULT_MAX_NODES, time.monotonic() + _PATIENCE)
    if advice.winnable is None:
        return None, (), _NOT_YET
    words = repr(advice) if STYLES[game.rules.stock].turns else f"Solver's hint: {advice.reason}"
    return advice.move, (), labelled(words)


def solvers_win(game: Game) -> Walkthrough | str:
    """The solver's win from the start of a finished game, or why there is none to show."""
    solution, _ = solve_opening(game, DEFAULT_MAX_NODES, time.monotonic() + 2 * _PATIENCE)
    if solution.winnable:
        won = game.copy()
        won.restart()
        won.play(solution.moves)
        return Walkthrough(won)
    why = f": {solution.reason}" * bool(solution.reason)
    never = f"Even seeing the stock, no line of play wins this deal{why}."
    return _NOT_YET if solution.winnable is None else never
