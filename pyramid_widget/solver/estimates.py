"""A range for the best fair chance: from what a quick fair player wins to what the solver wins."""

from __future__ import annotations

from ..common.proportions import wilson
from ..common.seeds import series_seed
from ..game import Game, Move, Rules, View
from .many_games import is_compiled
from .reshuffles import Reshuffles

#: The work that a range may take: for a position, for each of its moves, and over all deals.
_WORK, _MOVE_WORK, _DEALS_WORK = 1_500_000, 150_000, 6_000_000
#: The solver's limit for one reshuffle. Past it, the fair player loses and the solver wins.
_NODES, _PLAIN_NODES = 32768, 128
#: How many times more slowly the plain engine works, and what setting up a deal costs in nodes.
_SLOWER, _DEAL_COST = 200, 1000
_MOST_GAMES = 2048
#: A range misses what it estimates about once in 200 times at each end.
_LEVEL = 0.99


def sampled_range(start: View | Rules, move: Move | None = None) -> tuple[float, float]:
    """For a view, a move from it, or all deals under some rules. It is widened for sampling."""
    batch, nodes, cost = (32, _NODES, 1) if is_compiled() else (4, _PLAIN_NODES, _SLOWER)
    if isinstance(start, View):
        player, allowed = Reshuffles(start, nodes), _MOVE_WORK if move else _WORK
    else:
        batch, allowed = 1, _DEALS_WORK
    fair = solver = n = spent = 0
    while not n or (spent < allowed and n < _MOST_GAMES):
        if isinstance(start, Rules):  # a deal apiece, so that the games are independent
            player = Reshuffles(Game(series_seed("estimate", n), rules=start).view, nodes)
            spent += _DEAL_COST
        before, found = player.work, player.play(move, range(n, n + batch), nodes)
        fair += found.won.bit_count()
        solver += (found.winnable | found.unproved).bit_count()
        n, spent = n + batch, spent + cost * (player.work - before)
    return wilson(fair, n, _LEVEL).low, wilson(solver, n, _LEVEL).high
