"""The solver's hint: a move that keeps a win, or how far back the last win lies."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..common.messages import whole_number
from ..game import Card, Game, Move, View
from ..game.hidden import hidden_order, peek
from ..game.parts import replay
from .problems import problem_of
from .search import DEFAULT_MAX_NODES, any_win
from .solving import Solution
from .words import cards_named


@dataclass(frozen=True, repr=False)
class Hint:
    """Advice on a position. ``game.play(hint)`` plays its move.

    Attributes:
        move: what to play, or ``None`` if there is nothing to advise.
        reason: why, in a line.
        saw_stock: whether the advice used the order of the unseen cards.
        winnable: the solver's verdict; ``None`` if it is undecided or the hint is a fair one.
        undos: if no win is left, how many undos reach a position that has one, if any does.
    """

    move: Move | None
    reason: str
    saw_stock: bool
    winnable: bool | None = None
    undos: int | None = None

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards that ``reason`` names."""
        return cards_named(self.reason)

    def __repr__(self) -> str:
        source = "Solver's hint (it has seen the stock)" if self.saw_stock else "Fair hint"
        return f"{source}: {self.reason}"


def hint(game: Game, *, max_nodes: int = DEFAULT_MAX_NODES) -> Hint:
    """A move that keeps a win, or the undos back to the last one. It *sees the stock*.

    Args:
        game: the game, which then counts as assisted unless it is over.
        max_nodes: give up, with ``winnable`` as ``None``, after storing this many positions.
    """
    return hint_by(game, whole_number("max_nodes", max_nodes), float("inf"))


def solve_by(view: View, stock: tuple[Card, ...], max_nodes: int, deadline: float) -> Solution:
    """Solve one of a game's views for a click: with no wait for a compile, and a deadline."""
    unseen = hidden_order(view, stock)
    found = any_win(problem_of(view, unseen), max_nodes, wait=False, deadline=deadline)
    return Solution(view, unseen, found, shortest=False)


def hint_by(game: Game, max_nodes: int, deadline: float) -> Hint:
    """``hint``, giving up once ``time.monotonic()`` passes the deadline."""
    views, stock = peek(game)
    if views[-1].status == "won":
        return Hint(None, "the game is already won.", True, True)
    now = solve_by(views[-1], stock, max_nodes, deadline)
    if now.winnable:
        return Hint(now.moves[0], f"{now.moves[0]} keeps a win.", True, True)
    if now.winnable is None:
        return Hint(None, "the search stopped before it could decide.", True)
    lost = _first_lost(views, stock, max_nodes, deadline, wait=False)
    if lost is None:
        return Hint(None, "no win is left; it is undecided where it was lost.", True, False)
    if not lost:
        return Hint(None, "no win is left, and this deal never had one.", True, False)
    undos = len(views) - lost
    back = "1 undo goes" if undos == 1 else f"{undos} undos go"
    return Hint(None, f"no win is left; {back} back to the last one.", True, False, undos)


def _first_lost(
    views: Sequence[View], stock: tuple[Card, ...], max_nodes: int, deadline: float, wait: bool
) -> int | None:
    """The index of the first view with no win, where the last has none; ``None`` if undecided."""
    # A position that can be won has only such positions before it, so bisect.
    won, lost = -1, len(views) - 1
    while lost - won > 1:
        middle = (won + lost) // 2 if won >= 0 else 0
        problem = problem_of(views[middle], hidden_order(views[middle], stock))
        winnable = any_win(problem, max_nodes, wait=wait, deadline=deadline).winnable
        if winnable is None:
            return None
        won, lost = (middle, lost) if winnable else (won, middle)
    return lost


def lost_after(game: Game, max_nodes: int) -> int | None:
    """After how many moves a lost game's deal had no win left, if that can be decided.

    Of any other game it says nothing, and looks at nothing.
    """
    if game.status != "lost":
        return None
    return _first_lost(*peek(game), max_nodes, float("inf"), wait=True)


def solve_opening(game: Game, max_nodes: int, deadline: float) -> tuple[Solution, list[View]]:
    """The solver's line from a game's start, and the view before and after each of its moves."""
    views, stock = peek(game)
    solution = solve_by(views[0], stock, max_nodes, deadline)
    return solution, [views[0], *replay(views[0], solution.moves, stock)]
