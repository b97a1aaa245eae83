"""Par: the highest score that a position allows, for a player who can see the stock."""

from __future__ import annotations

from ..common.messages import whole_number
from ..game import Card, Game, Moves, View
from ..game.hidden import hidden_order, peek
from ..game.parts import replay
from .lines import line_of_steps
from .problems import problem_of
from .search import DEFAULT_MAX_NODES, Outcome, best_line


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
