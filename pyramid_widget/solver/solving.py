"""What a player who sees the stock can know: a win, the best score, and the solver's hint."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..common.messages import whole_number
from ..game import Card, Game, Move, Moves, Rules, View, replay
from ..game.hidden import hidden_order, peek
from .phrases import cards_in_pickle
from .problems import full_line, line_of_steps, opening_of, problem_of
from .proofs import why_lost
from .search import DEFAULT_MAX_NODES, Outcome, any_win, best_line, shortest_win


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


def winning_move(view: View, max_nodes: int) -> tuple[bool | None, Move | None]:
    """The verdict on a view that has no unseen card, and the first move of a win."""
    found = any_win(problem_of(view, ()), max_nodes)
    line = full_line(view, (), found.removals, names_kings=False)
    return found.winnable, next(line, None) if found.winnable else None


class BestScore:
    """What ``best_score`` found, having seen the stock.

    Attributes:
        score: the highest final ``game.score``, proved; ``None`` if the search reached
            ``max_nodes``.
        moves: a line that reaches it, which ``game.play`` accepts. It stops at its last points.
        nodes: how many positions the search stored.
    """

    def __init__(self, view: View, unseen: tuple[Card, ...], found: Outcome) -> None:
        self.nodes = found.nodes
        self.moves = Moves(line_of_steps(view, unseen, found.removals))
        self.score = None
        if found.winnable:
            self.score = [view, *replay(view, self.moves, unseen)][-1].score

    def __repr__(self) -> str:
        if self.score is None:
            return f"Undecided after {self.nodes:,} nodes, seeing the stock: raise max_nodes."
        if not self.moves:
            return f"The best score is the present {self.score}, even seeing the stock."
        return f"The best score is {self.score}, seeing the stock: {self.moves}"


def best_score(game: Game, *, max_nodes: int = DEFAULT_MAX_NODES) -> BestScore:
    """The highest score that can be reached from here by a player who *sees the stock*.

    Play stops at a win, so the best line may put off the last card.

    Args:
        max_nodes: give up, with ``score`` as ``None``, after storing this many positions.

    >>> best_score(Game.from_position("K", stock="K")).moves
    ('draw', 'Kd', 'Kc')
    """
    max_nodes = whole_number("max_nodes", max_nodes)
    views, stock = peek(game)
    unseen = hidden_order(views[-1], stock)
    return BestScore(views[-1], unseen, best_line(problem_of(views[-1], unseen), max_nodes))


def par_by(game: Game, deadline: float) -> int | None:
    """The best score of a game's opening; ``None`` if ``time.monotonic()`` passes the deadline.

    It never waits for a compile. Like all that sees the stock, it marks a game in play as assisted.
    """
    views, stock = peek(game)
    unseen = hidden_order(views[0], stock)
    problem = problem_of(views[0], unseen)
    found = best_line(problem, DEFAULT_MAX_NODES, wait=False, deadline=deadline)
    return BestScore(views[0], unseen, found).score


@dataclass(frozen=True, repr=False)
class Hint:
    """Advice on a position. ``game.play(hint)`` plays its move.

    Attributes:
        move: what to play, or ``None`` if there is nothing to advise.
        reason: why, in a line.
        saw_stock: whether the advice used the order of the unseen cards.
        winnable: the solver's verdict; ``None`` if it is undecided or the hint is a fair one.
        undos: if no win is left, how many undos reach a position that has one, if any does.
        cards: the cards that ``reason`` names.
    """

    move: Move | None
    reason: str
    saw_stock: bool
    winnable: bool | None = None
    undos: int | None = None
    cards: tuple[Card, ...] = ()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"cards": cards_in_pickle(state["reason"])} | state)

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
        move = now.moves[0]
        return Hint(move, f"{move} keeps a win.", True, True, cards=move.cards)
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
