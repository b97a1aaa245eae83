"""Where the real deal's last win went: the one part of a review that sees the stock."""

from __future__ import annotations

from typing import NamedTuple

from ...game import Game
from ...game.hidden import hidden_order, peek
from ...solver import PLAIN, Engine, any_win, problem_of

_NODES, _PLAIN_NODES = 1_000_000, 3_000


class Hindsight(NamedTuple):
    """What the solver says of a lost game."""

    #: Whether the deal could be won from the start; ``None`` if undecided.
    winnable: bool | None = None
    #: The index of the move that lost the last win, if that is known.
    losing_move: int | None = None


def hindsight(game: Game, engine: Engine) -> Hindsight:
    """Look back over a lost game. Of any other it says nothing, and looks at nothing."""
    if game.status != "lost":
        return Hindsight()
    views, stock = peek(game)
    limit = _PLAIN_NODES if engine is PLAIN else _NODES

    def winnable(index: int) -> bool | None:
        return any_win(problem_of(views[index], hidden_order(views[index], stock)), limit).winnable

    if not (at_first := winnable(0)):
        return Hindsight(at_first)
    won, lost = 0, len(views) - 1
    while lost - won > 1:
        middle = (won + lost) // 2
        if (verdict := winnable(middle)) is None:
            return Hindsight(True)
        won, lost = (middle, lost) if verdict else (won, middle)
    return Hindsight(True, won)
