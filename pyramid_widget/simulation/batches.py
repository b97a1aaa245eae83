"""One batch of games or verdicts: the unit of work that a core or a machine is given."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import solver
from ..coach.strategies import greedy, random
from ..common.seeds import series_seed
from ..game import Game, Rules, View
from .deals import UNIFORM, Deals, orders_of
from .strategy_games import Strategy, name_of, play_deal, wins_from

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: A verdict as a number.
LOST, WON, UNDECIDED = 0, 1, 2


def is_compiled(strategy: Strategy) -> bool:
    """Whether whole games of this strategy run in a kernel."""
    return strategy in (random, greedy) and solver.is_compiled()


def games_a_batch(strategy: Strategy) -> int:
    """How many games repay a batch's overhead, and keep an interrupt waiting no time."""
    return 5000 if is_compiled(strategy) else 10


def verdicts_a_batch() -> int:
    """The same for the solver."""
    return 250 if solver.is_compiled() else 1


def play_batch(strategy: Strategy, rules: Rules, deals: Deals, name: str) -> NDArray[Any]:
    """A row for each game: its moves, its cards left and its score."""
    import numpy as np

    if is_compiled(strategy):
        rows = solver.playouts(rules, orders_of(deals), strategy is greedy)
        return rows.astype(np.int32) if rows.max() < 2**31 else rows
    results = []
    for index, number in enumerate(deals.numbers):
        deal = () if deals.shuffle == UNIFORM else deals[index]
        seed = None if deal else series_seed(deals.seed, number)
        game = Game(seed, deal=deal or None, rules=rules)
        results.append(play_deal(strategy, game, name, deal))
    return np.array(results, np.int32)


def play_orders(
    strategy: Strategy, rules: Rules, view: View | None, orders: NDArray[Any]
) -> NDArray[Any]:
    """Whether a strategy wins each order: of a view's ``unseen`` cards, or else of the deck."""
    import numpy as np

    if is_compiled(strategy):
        return np.asarray(solver.playouts(view or rules, orders, strategy is greedy)[:, 1] == 0)
    if view:
        return np.array([wins_from(strategy, view, order) for order in orders.tolist()])
    deals = Deals("", range(len(orders)), "", orders.astype(np.uint8).tobytes(), rules.size)
    return np.asarray(play_batch(strategy, rules, deals, name_of(strategy))[:, 1] == 0)


def solve_batch(max_nodes: int, rules: Rules, deals: Deals) -> NDArray[Any]:
    """The verdict on each deal."""
    return solver.verdicts(rules, orders_of(deals), max_nodes)


def solve_orders(
    max_nodes: int, rules: Rules, view: View | None, orders: NDArray[Any]
) -> NDArray[Any]:
    """The verdict on each order: of a view's ``unseen`` cards, or else of the deck."""
    return solver.verdicts(view or rules, orders, max_nodes)
