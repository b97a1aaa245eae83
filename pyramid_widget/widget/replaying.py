"""The steps of ``board.replay``."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from ..game import Game, MovesLike, read_line
from ..simulation import Strategy, play_out
from ..solver import Solution

Replayable = MovesLike | Strategy | Solution | None


def steps_for(game: Game, what: Replayable) -> list[Callable[[], None]] | str:
    """What to call for each step, or why there is nothing to replay. An illegal line raises."""
    if what is None:
        steps = [game.restart, *[game.redo] * len(game.history)]
        return steps if game.history else "no move has been played"
    trial = game.copy()
    if callable(what):
        play_out(what, trial)
        nothing = f"the game is {game.status}"
    else:
        found: Any = getattr(what, "moves", None)
        trial.play(read_line(what if found is None else found))  # type: ignore[arg-type]
        nothing = "no move was given" if found is None else repr(what).rstrip(".").lower()
    line = trial.history[len(game.history) :]
    if line and (callable(what) or hasattr(what, "moves")):
        game.assisted = True
    return [partial(game.play, move) for move in line] or nothing
