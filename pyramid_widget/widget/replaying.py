"""The steps of ``board.replay``."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..game import Game, MovesLike
from ..game.tracking import mark_helped, progress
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
    elif isinstance(what, Solution) and not what.moves:
        nothing = repr(what)[0].lower() + repr(what)[1:].rstrip(".")
    else:
        trial.play(what)
        nothing = "no move was given"
    line = trial.history[len(game.history) :]
    if line and (callable(what) or progress(trial).helped):
        mark_helped(game)
    return [partial(game.play, move) for move in line] or nothing
