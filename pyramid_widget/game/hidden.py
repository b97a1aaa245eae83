"""The one module that hands out the order of the unseen cards. Fair code may not import it."""

from __future__ import annotations

from .areas import Cards
from .game import Game
from .timeline import mark_helped
from .view import View, talon_of


def peek(game: Game) -> tuple[tuple[View, ...], Cards]:
    """A game's views, and its stock as dealt. A game still in play counts as assisted from now."""
    game = getattr(game, "game", game)
    if not isinstance(game, Game):
        raise TypeError(
            f"the solver needs a Game, not {type(game).__name__}: it looks at the stock's order"
        )
    with game.lock:
        timeline = game._timeline  # noqa: SLF001
        views = tuple(timeline.views[: timeline.at + 1])
        mark_helped(game)
        return views, timeline.order


def hidden_order(view: View, stock: Cards) -> Cards:
    """The true order of a view's unseen cards, from the stock that ``peek`` gave with it."""
    return stock[len(stock) - talon_of(view).unseen.bit_count() :]
