"""The judge's table of moves, and the hint and the chance to win, which are its first row."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple, overload

from .. import solver
from ..game import Game, Move, Rules, View, as_rules, caveats, view_of
from ..game.tracking import mark_helped
from ..solver import Hint
from .figures import figure, with_error
from .judge import FIRST_GUESS, full_effort, harmless_move, judge
from .reasons import reason

if TYPE_CHECKING:
    import pandas as pd

ROUGH = "Without numba the estimates are rough."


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

    Attributes:
        notes: why the deal may not be the uniform one that the chances assume.
    """

    def __init__(self, view: View) -> None:
        worths = judge(view, full_effort())
        self._figures = [with_error(worth) for worth in worths]
        self._rows = tuple(
            RankedMove(w.move, float(w.chance), float(w.error), w.exact, reason(view, worths, w))
            for w in worths
        )
        rough = not solver.is_compiled() and not all(worth.exact for worth in worths)
        self.notes = caveats(view) + (ROUGH,) * rough

    @overload
    def __getitem__(self, index: int) -> RankedMove: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[RankedMove]: ...
    def __getitem__(self, index: int | slice) -> RankedMove | Sequence[RankedMove]:
        return self._rows[index]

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


def _helped(game: Game | View) -> View:
    view = view_of(game)
    if view.legal_moves and isinstance(owner := getattr(game, "game", game), Game):
        mark_helped(owner)
    return view


def rank_moves(game: Game | View) -> Ranking:
    """Each legal move's chance to win, best first. It never sees the stock.

    The chances are exact where a short search finds them, and otherwise estimated. A position
    always gets the same table, whose first row is the fair hint. Like a hint, it counts as help.

    >>> best = rank_moves(Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9"))[0]
    >>> round(best.chance, 4), best.exact
    (0.9167, True)
    """
    return Ranking(_helped(game))


def fair_hint(game: Game | View) -> Hint:
    """The first move of ``rank_moves``, with its reason. It never sees the stock.

    It does not wait for the first compile after installing. Until that has finished, its reason
    may say that it is a first guess.
    """
    view = _helped(game)
    if not view.legal_moves:
        return Hint(None, f"the game is {view.status}.", saw_stock=False)
    ready = judge_is_ready(view.rules)
    worths = judge(view, full_effort() if ready else FIRST_GUESS)
    sure = ready or len(worths) == 1 or worths[0].move == harmless_move(view)
    guess = "" if sure or all(worth.exact for worth in worths) else " This is a first guess."
    return Hint(worths[0].move, reason(view, worths, worths[0]) + guess, saw_stock=False)


def judge_is_ready(rules: Rules | str) -> bool:
    """Whether the judge can start with no wait for a compile. If not, a compile starts."""
    return solver.is_ready(as_rules(rules))


def chance_in_words(view: Game | View) -> str:
    """The first row's chance: such as ``"62% ± 4%"``, or if it is exact ``"11/12 ≈ 91.7%"``."""
    view = view_of(view)
    if not (worths := judge(view, full_effort())):
        return f"{100 * (view.status == 'won')}%"
    rough = not worths[0].exact and not solver.is_compiled()
    return with_error(worths[0]) + " (rough, without numba)" * rough


def move_chances(view: View) -> dict[Move, str]:
    """Each move's chance, best first, in few words: such as ``"62%"``."""
    return {worth.move: figure(worth) for worth in judge(view, full_effort())}
