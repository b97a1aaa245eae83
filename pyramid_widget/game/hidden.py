"""The one module that hands out the order of the unseen cards. Fair code may not import it."""

from __future__ import annotations

from .game import Game, View
from .position import talon_of
from .talon import Cards
from .tracking import mark_helped, timeline_of


def peek(game: Game) -> tuple[tuple[View, ...], Cards]:
    """A game's views, and its stock as dealt. A game still in play counts as assisted from now."""
    game = getattr(game, "game", game)
    if not isinstance(game, Game):
        raise TypeError(
            f"the solver needs a Game, not {type(game).__name__}: it looks at the stock's order"
        )
    with game.lock:
        timeline = timeline_of(game)
        views = tuple(timeline.views[: timeline.at + 1])
        mark_helped(game)
        return views, timeline.order


def hidden_order(view: View, stock: Cards) -> Cards:
    """The true order of a view's unseen cards, from the stock that ``peek`` gave with it."""
    return stock[len(stock) - talon_of(view).unseen.bit_count() :]
