"""The judge's table of moves, and the hint and the chance to win, which are its first row."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple, overload

from .. import solver
from ..game import Game, Move, Rules, View, as_rules, caveats, view_for_help, view_of
from ..solver import Hint
from .judge import worths_of
from .reasons import figure, reason, with_range

if TYPE_CHECKING:
    import pandas as pd

ROUGH = "Without numba the estimates are rough."


def notes_on(view: View) -> tuple[str, ...]:
    """What the judge's chances for a view take for granted."""
    notes = []
    if view.winnable_only and view.unseen:
        notes.append("These chances allow for the deal's having been picked as winnable.")
    if view.glimpsed:
        notes.append(caveats(view)[-1])
    return tuple(notes)


class RankedMove(NamedTuple):
    """A row of ``rank_moves``."""

    move: Move
    chance: float
    error: float
    exact: bool
    reason: str


class Ranking(Sequence[RankedMove]):
    """What ``rank_moves`` returns: a row for each legal move, best first.

    A row has the ``move``, the ``chance`` to win by playing it and then following the hints, that
    figure's 95% margin of ``error``, whether it is ``exact``, and a ``reason``.
    Index it by a number, or by a move, as in ``rank_moves(game)["draw"]``.

    Attributes:
        notes: what the chances take for granted.
    """

    def __init__(self, view: View) -> None:
        worths = worths_of(view)
        self._figures = [with_range(worth) for worth in worths]
        self._rows = tuple(
            RankedMove(
                w.move, float(w.chance), float(w.error), w.exact, reason(view, worths, w).text
            )
            for w in worths
        )
        rough = not solver.is_compiled() and not all(worth.exact for worth in worths)
        self.notes = (*notes_on(view), ROUGH) if rough else notes_on(view)

    @overload
    def __getitem__(self, index: int | str) -> RankedMove: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[RankedMove]: ...
    def __getitem__(self, index: int | str | slice) -> RankedMove | Sequence[RankedMove]:
        if not isinstance(index, str):
            return self._rows[index]
        rows = {row.move: row for row in self._rows}
        if Move(index) not in rows:
            raise KeyError(f"{Move(index)} is not a legal move here: they are {', '.join(rows)}")
        return rows[Move(index)]

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ranking) and self._rows == other._rows

    def __hash__(self) -> int:
        return hash(self._rows)

    def to_frame(self) -> pd.DataFrame:
        """The rows as a table."""
        import pandas as pd

        frame = pd.DataFrame(list(self), columns=list(RankedMove._fields), dtype=object)
        return frame.astype({"chance": float, "error": float, "exact": bool})

    def _cells(self) -> list[tuple[str, str, str]]:
        return [
            (row.move, words, row.reason) for row, words in zip(self, self._figures, strict=True)
        ]

    def __repr__(self) -> str:
        width = max(map(len, self._figures), default=0)
        lines = [f"{move:<8}  {words:<{width}}  {why}" for move, words, why in self._cells()]
        return "\n".join([*lines, *self.notes]) or "The game is over, so there is no move to rank."

    def _repr_html_(self) -> str:
        cells = (("move", "chance to win", "reason"), *self._cells())
        rows = ""
        for tag, row in zip(["th", *["td"] * len(self)], cells, strict=True):
            line = "".join(f"<{tag} style='text-align:left'>{escape(cell)}</{tag}>" for cell in row)
            rows += f"<tr>{line}</tr>"
        notes = "".join(f"<p><i>{escape(note)}</i></p>" for note in self.notes)
        return f"<table>{rows}</table>{notes}" if self else f"<p>{self!r}</p>"


def rank_moves(game: Game | View) -> Ranking:
    """Each legal move's chance to win, best first. It never sees the stock.

    The chances are exact where a short search finds them, and otherwise estimated. A position
    always gets the same table, whose first row is the fair hint. Like a hint, it counts as help.

    >>> best = rank_moves(Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9"))[0]
    >>> round(best.chance, 4), best.exact
    (0.9167, True)
    """
    return Ranking(view_for_help(game))


def fair_hint(game: Game | View) -> Hint:
    """The first move of ``rank_moves``, with its reason. It never sees the stock."""
    view = view_for_help(game)
    worths = worths_of(view)
    if not worths:
        return Hint(None, f"the game is {view.status}.", saw_stock=False)
    words = reason(view, worths, worths[0])
    return Hint(worths[0].move, words.text, saw_stock=False, cards=words.cards)


def judge_is_ready(rules: Rules | str) -> bool:
    """Whether the judge can start with no wait for a compile. If not, a compile starts."""
    return solver.can_judge(as_rules(rules))


def chance_in_words(view: Game | View) -> str:
    """The first row's chance: ``"62% (58 to 66%)"``, or if it is exact ``"11/12 ≈ 91.7%"``."""
    view = view_of(view)
    if not (worths := worths_of(view)):
        return f"{100 * (view.status == 'won')}%"
    rough = not worths[0].exact and not solver.is_compiled()
    return with_range(worths[0]) + (", rough without numba" if rough else "")


def move_chances(view: View) -> dict[Move, str]:
    """Each move's chance, best first, in few words: such as ``"62%"``."""
    return {worth.move: figure(worth) for worth in worths_of(view)}
