"""A game's result, split into luck and errors."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from typing import TYPE_CHECKING

from ...game import Game, caveats
from ...solver import PLAIN, fastest
from . import wording
from .appraisal import Appraiser
from .hindsight import hindsight
from .steps import Step, step_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_ROUGH = "Without numba the estimates are rough, and few mistakes are clear."


@dataclass(frozen=True, repr=False)
class Review:
    """What ``review`` found. ``opening``, less the costs, plus the luck, is the last chance.

    Attributes:
        summary: two or three sentences on the game.
        opening: the fair chance before the first move.
        steps: for each move its ``move``, ``chance``, ``cost``, ``luck``, ``exact``, ``verdict``
            (``"mistake"``, ``"bad luck"`` or ``""``), ``better`` move and ``remark``.
        notes: why the deal may not be the uniform one that the chances assume.
    """

    summary: str
    opening: float
    steps: tuple[Step, ...]
    notes: tuple[str, ...] = ()

    def to_frame(self) -> pd.DataFrame:
        """``steps`` as a table, with the moves numbered from 1."""
        import pandas as pd

        index = pd.RangeIndex(1, len(self.steps) + 1, name="number")
        frame = pd.DataFrame(list(self.steps), index, list(Step._fields), dtype=object)
        return frame.astype({"chance": float, "cost": float, "luck": float, "exact": bool})

    def plot(self, ax: Axes | None = None) -> Axes:
        """The chance after each move, with the mistakes and the bad luck marked."""
        from .plots import plot_review

        return plot_review(self.opening, self.steps, ax)

    def _marked(self) -> list[str]:
        steps = enumerate(self.steps, 1)
        return [f"Move {n}, {step.move}. {step.remark}" for n, step in steps if step.verdict]

    def __repr__(self) -> str:
        return "\n".join([self.summary, *(f"  {line}" for line in self._marked()), *self.notes])

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{escape(line)}</li>" for line in self._marked())
        notes = "".join(f"<p><i>{escape(note)}</i></p>" for note in self.notes)
        return f"<p>{escape(self.summary)}</p>{f'<ul>{items}</ul>' if items else ''}{notes}"


def review(game: Game, *, progress: bool = True) -> Review:
    """Was it me or the cards? Give each move's cost, and the luck of each card turned.

    Moves are judged on what the player knew. Only a lost game's stock is looked at, to say where
    the last win went, so a review changes nothing and does not count as assistance.

    Args:
        progress: show a progress bar once it has taken a second.

    >>> game = Game.from_position("4 / 6 7", stock="9")
    >>> game.play("draw")
    >>> review(game).steps[0].remark
    'No move was better on what you knew.'
    """
    from tqdm.std import tqdm

    game = getattr(game, "game", game)
    if not isinstance(game, Game):
        raise TypeError(
            f"review needs a Game, not {type(game).__name__}: it goes through the moves"
        )
    game, engine = game.copy(), fastest()  # clicks may go on meanwhile
    views, moves = game.views, game.history
    if sys.platform == "emscripten":
        tqdm.monitor_interval = 0  # its monitor is a thread
    seen = hindsight(game, engine)
    found = Appraiser(views, moves, engine, seen.losing_move).backwards()
    if progress:
        found = iter(tqdm(found, "review", len(views), False, sys.stdout, unit=" moves", delay=1))
    judged = list(found)[::-1]
    steps = tuple(
        step_of(
            move, views[i], views[i + 1], judged[i], judged[i + 1].chance, i == seen.losing_move
        )
        for i, move in enumerate(moves)
    )
    summary = wording.summary(views, moves, judged, seen)
    if engine is PLAIN and not all(isinstance(each.chance, Fraction) for each in judged):
        summary += f" {_ROUGH}"
    notes = tuple(dict.fromkeys(caveats(views[0]) + caveats(views[-1])))
    return Review(summary, float(judged[0].chance), steps, notes)
