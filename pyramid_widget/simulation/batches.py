"""One batch of games or verdicts: the unit of work that a core or a machine is given."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..coach.strategies import greedy, random
from ..game import (
    DECK,
    PLACES,
    STOCK_SIZE,
    Game,
    Rules,
    View,
    is_basic,
    member,
    pyramid_of,
    talon_of,
)
from ..solver import (
    PLAIN,
    Problem,
    any_win,
    fastest,
    first_look,
    load_playouts,
    parameters,
    problem_of,
    redeals_left,
)
from .deals import UNIFORM, Deals, cards_of
from .strategy_games import Strategy, name_of, play_deal, wins_from

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: A verdict as a number.
LOST, WON, UNDECIDED = 0, 1, 2


def is_compiled(strategy: Strategy, rules: Rules) -> bool:
    """Whether whole games of this strategy run in a kernel."""
    built_in = strategy in (random, greedy)
    return built_in and is_basic(rules) and fastest() is not PLAIN


def games_a_batch(strategy: Strategy, rules: Rules) -> int:
    """How many games repay a batch's overhead, and keep an interrupt waiting no time."""
    return 5000 if is_compiled(strategy, rules) else 10


def verdicts_a_batch() -> int:
    """The same for the solver."""
    return 1 if fastest() is PLAIN else 250


def _in_the_kernel(
    strategy: Strategy, rules: Rules, cards: NDArray[Any], start: Sequence[int] = (0, 0, 1)
) -> NDArray[Any]:
    import numpy as np

    engine, playouts = fastest(), load_playouts()
    out = engine.zeros(3 * len(cards))
    engine.entry(playouts.play)(
        parameters(engine, rules, 0),
        min(rules.passes or 0, 2**58),
        strategy is greedy,
        np.ascontiguousarray(cards, np.int64).ravel(),
        engine.array(start),
        engine.zeros(playouts.SCRATCH_SIZE),
        out,
    )
    return np.asarray(out).reshape(-1, 3)


def play_batch(strategy: Strategy, rules: Rules, deals: Deals, name: str) -> NDArray[Any]:
    """A row for each game: its moves, its cards left and its score."""
    import numpy as np

    if is_compiled(strategy, rules):
        rows = _in_the_kernel(strategy, rules, cards_of(deals))
        return rows.astype(np.int32) if rows.max() < 2**31 else rows
    results = []
    for index, number in enumerate(deals.numbers):
        deal = () if deals.shuffle == UNIFORM else deals[index]
        seed = None if deal else member(deals.seed, number)
        game = Game(seed, deal=deal or None, rules=rules)
        results.append(play_deal(strategy, game, name, deal))
    return np.array(results, np.int32)


def play_orders(
    strategy: Strategy, rules: Rules, view: View | None, orders: NDArray[Any]
) -> NDArray[Any]:
    """Whether a strategy wins each order of a view's unseen cards; with no view, each deal."""
    import numpy as np

    if view is None:
        deals = Deals("", range(len(orders)), "", orders.astype(np.uint8).tobytes())
        return np.asarray(play_batch(strategy, rules, deals, name_of(strategy))[:, 1] == 0)
    if not is_compiled(strategy, rules):
        return np.array([wins_from(strategy, view, order) for order in orders.tolist()])
    unseen, known = view.unseen, (*view.waste, *talon_of(view).stock)
    seen = STOCK_SIZE - len(unseen)
    places = *pyramid_of(view).places(), *[None] * (seen - len(known)), *known
    cards = np.empty((len(orders), 52), np.int64)
    cards[:, : PLACES + seen] = [card.number if card else -1 for card in places]
    cards[:, PLACES + seen :] = np.array([card.number for card in unseen], np.int64)[orders]
    start = STOCK_SIZE - len(view.stock), seen, view.pass_number
    return np.asarray(_in_the_kernel(strategy, rules, cards, start)[:, 1] == 0)


def solve_batch(max_nodes: int, rules: Rules, deals: Deals) -> NDArray[Any]:
    """The verdict on each deal."""
    return solve_orders(max_nodes, rules, None, cards_of(deals))


def solve_orders(
    max_nodes: int, rules: Rules, view: View | None, orders: NDArray[Any]
) -> NDArray[Any]:
    """The verdict on each order of a view's unseen cards; with no view, on each deal."""
    import numpy as np

    unseen = view.unseen if view else DECK
    problem = problem_of(view, unseen) if view else Problem(rules, redeals_left(rules), [0] * 52, 0)
    first = PLACES + problem.cursor + len(talon_of(view).stock) if view else 0
    table = np.tile(np.array(problem.ranks, np.int64), (len(orders), 1))
    table[:, first : first + len(unseen)] = np.array([c.rank for c in unseen], np.int64)[orders]
    engine = fastest()
    ranks: Any = table.ravel().tolist() if engine is PLAIN else table.ravel()
    verdicts = first_look(engine, problem, ranks, max_nodes)
    for i, verdict in enumerate(verdicts):
        if verdict is None:
            deal = problem._replace(ranks=ranks[52 * i : 52 * i + 52])
            verdicts[i] = any_win(deal, max_nodes).winnable
    return np.array([UNDECIDED if verdict is None else verdict for verdict in verdicts], np.int8)
