"""A game's result, split into luck and errors."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from ... import solver
from ...common.progress import progress_bar
from ...game import Game, caveats
from ..ranking import ROUGH
from .steps import Step, chance_of, step_of
from .summaries import summary_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

#: The solver's limit for each position, in finding where the last win went.
_NODES, _PLAIN_NODES = 1_000_000, 3_000


@dataclass(frozen=True, repr=False)
class Review:
    """What ``review`` found. ``opening``, less the costs, plus the luck, is the last chance.

    Attributes:
        summary: two or three sentences on the game.
        opening: the chance to win before the first move, by following the hints.
        steps: for each move its ``move``, ``chance``, ``cost``, ``luck``, ``exact``, ``verdict``
            (``"mistake"``, ``"doubtful"``, ``"bad luck"`` or ``""``), ``better`` move, ``remark``
            and the ``cards`` that the remark names.
        notes: why the deal may not be the uniform one that the chances assume.
        key_move: the number, from 1, of the move that the summary names, if it names one.
        lost_after: in a lost game, after how many moves the real deal had no win left: 0 if it
            never had one, and ``None`` if the solver could not tell.
    """

    summary: str
    opening: float
    steps: tuple[Step, ...]
    notes: tuple[str, ...] = ()
    key_move: int | None = None
    lost_after: int | None = None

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

    Moves are judged by ``rank_moves``, on what the player knew, so following hints costs nothing.
    Only a lost game's stock is looked at, to say where the last win went, so a review changes
    nothing and does not count as assistance.

    Args:
        progress: show a progress bar once it has taken a second.

    >>> game = Game.from_position("4 / 6 7", stock="9")
    >>> game.play("draw")
    >>> review(game).steps[0].remark
    'No move was better on what you knew.'
    """
    game = getattr(game, "game", game)
    if not isinstance(game, Game):
        raise TypeError(
            f"review needs a Game, not {type(game).__name__}: it goes through the moves"
        )
    game = game.copy()  # clicks may go on meanwhile
    views, moves, steps = game.views, game.history, list[Step]()
    lost_after = solver.lost_after(game, _NODES if solver.is_compiled() else _PLAIN_NODES)
    with progress_bar("review", len(moves), "moves", progress) as bar:
        for at, move in enumerate(moves):
            steps.append(step_of(views[at], move, views[at + 1], at + 1 == lost_after))
            bar.update()
    summary, key_move = summary_of(views, steps, lost_after)
    if not solver.is_compiled() and not all(step.exact for step in steps):
        summary += f" {ROUGH}"
    notes = tuple(dict.fromkeys(caveats(views[0]) + caveats(views[-1])))
    opening = float(chance_of(views[0]).chance)
    return Review(summary, opening, tuple(steps), notes, key_move, lost_after)
