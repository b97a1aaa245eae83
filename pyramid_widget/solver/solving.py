"""Whether a game can be won, and how, for a player who can see the stock."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from ..common.messages import whole_number
from ..game import Card, Game, Move, Moves, Rules, View
from ..game.hidden import hidden_order, peek
from .lines import full_line
from .problems import opening_of, problem_of
from .proofs import why_lost
from .search import DEFAULT_MAX_NODES, Outcome, any_win, shortest_win


class Solution:
    """What ``solve`` found, having seen the stock.

    Attributes:
        winnable: ``True`` or ``False``, proved; ``None`` if the search reached ``max_nodes``.
        shortest: whether ``moves`` is proved to be as short as a win can be.
        nodes: how many positions the search stored.
    """

    def __init__(self, view: View, unseen: tuple[Card, ...], found: Outcome, shortest: bool):
        self.winnable = found.winnable
        self.shortest = shortest and bool(found.winnable)
        self.nodes = found.nodes
        self._start = view, unseen, [int(bits) for bits in found.removals]

    @cached_property
    def moves(self) -> Moves:
        """A winning line, which ``game.play`` accepts. Empty if none was found."""
        return Moves(full_line(*self._start, self.shortest) if self.winnable else ())

    @cached_property
    def reason(self) -> str | None:
        """Why there is no win, if a simple count of partners proves it."""
        return why_lost(self._start[0]) if self.winnable is False else None

    def __bool__(self) -> bool:
        if self.winnable is None:
            raise ValueError("the search ended undecided: raise max_nodes, or test .winnable")
        return self.winnable

    def __repr__(self) -> str:
        if self.winnable is None:
            return f"Undecided after {self.nodes:,} nodes, seeing the stock: raise max_nodes."
        if not self.winnable:
            why = f": {self.reason}" if self.reason else ""
            return f"Cannot be won, even seeing the stock{why}."
        if not self.moves:
            return "Already won."
        length = f"{len(self.moves)} moves{' at best' if self.shortest else ''}"
        return f"Can be won, seeing the stock, in {length}: {self.moves}"


def solve(game: Game, shortest: bool = False, *, max_nodes: int = DEFAULT_MAX_NODES) -> Solution:
    """Prove that the position can or cannot be won by a player who *sees the stock*.

    Args:
        shortest: find a win with the fewest moves, counting each draw and redeal.
        max_nodes: give up, with ``winnable`` as ``None``, after storing this many positions.
    """
    max_nodes = whole_number("max_nodes", max_nodes)
    views, stock = peek(game)
    view = views[-1]
    unseen = hidden_order(view, stock)
    problem = problem_of(view, unseen)
    found = any_win(problem, max_nodes)
    if shortest and found.winnable:
        found = shortest_win(problem, max_nodes)
    return Solution(view, unseen, found, shortest)


def is_winnable(rules: Rules, deal: Sequence[Card], max_nodes: int) -> bool | None:
    """The verdict on a whole deal, or ``None`` at ``max_nodes``. It never waits for a compile."""
    return any_win(opening_of(rules, deal), max_nodes, wait=False).winnable


def winning_move(
    view: View, max_nodes: int, wait: bool = True, deadline: float = float("inf")
) -> tuple[bool | None, Move | None]:
    """The verdict on a view that has no unseen card, and the first move of a win."""
    found = any_win(problem_of(view, ()), max_nodes, wait=wait, deadline=deadline)
    line = full_line(view, (), found.removals, names_kings=False)
    return found.winnable, next(line, None) if found.winnable else None
