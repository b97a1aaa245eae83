"""One batch of games or verdicts: the unit of work that a core or a machine is given."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from inspect import isfunction
from itertools import groupby
from typing import TYPE_CHECKING, Any

from ..game import (
    DECK,
    PLACES,
    REDEAL,
    STOCK_SIZE,
    Game,
    IllegalMoveError,
    InvalidMoveError,
    Move,
    MoveLike,
    Rules,
    Seed,
    View,
    dealt_after,
    is_basic,
    member,
    pyramid_of,
    quote,
    rules_source,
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
from .strategies import greedy, random

if TYPE_CHECKING:
    from numpy.typing import NDArray

Strategy = Callable[[View], MoveLike]
#: With endless passes, a strategy that only draws and redeals for this many is taken to be cycling.
IDLE_PASSES = 100
_MOVES_IN_FULL = 300
#: A verdict as a number.
LOST, WON, UNDECIDED = 0, 1, 2


class StrategyError(RuntimeError):
    """A strategy raised, chose an illegal move or cycled. The message shows how to repeat it.

    Attributes:
        seed: the deal's seed, if it has one.
        move_number: which move it was choosing, from 1.
        view: the position that it was given.
    """

    view: View | None = None

    def __init__(self, message: str, seed: Seed | None = None, move_number: int = 0) -> None:
        super().__init__(message)
        self.seed, self.move_number = seed, move_number


def name_of(strategy: object) -> str:
    """What to call a strategy in results."""
    name = getattr(getattr(strategy, "func", strategy), "__name__", type(strategy).__name__)
    return "your strategy" if name == "<lambda>" else name


def check_strategy(strategy: object) -> None:
    """Refuse what cannot be a strategy."""
    if not callable(strategy):
        raise TypeError(
            f"a strategy is a function from a view to a move, such as pw.strategies.greedy, "
            f"not {quote(strategy)}"
        )


def _repeats(lists: Iterable[str]) -> str:
    """Python that adds up these lists, with each run of equal ones as a product."""
    runs = [(source, len(list(run))) for source, run in groupby(lists)]
    return " + ".join(
        source if n == 1 else f"({source}) * {n}" if " + " in source else f"{source} * {n}"
        for source, n in runs
    )


def _moves_source(game: Game) -> str:
    """Python for a game's moves, which stays short however many idle passes there were."""
    if len(game.history) <= _MOVES_IN_FULL:
        return repr(str(game.history))
    passes: list[list[str]] = [[]]
    for move in game.history:
        passes[-1].append(repr([str(move)]))
        if move == REDEAL:
            passes.append([])
    return _repeats(_repeats(moves) for moves in passes if moves)


def _failure(
    strategy: Strategy, name: str | None, game: Game, deal: Sequence[str], view: View, what: str
) -> StrategyError:
    number, own = len(game.history) + 1, name_of(strategy)
    called = own if isfunction(strategy) and own.isidentifier() else "your_strategy"
    again = f"game.play(pw.Move({called}(game.view)))"
    message = f"{name or own} {what}\nThat was at move {number}"
    if game.seed is None and not deal:  # and writing out the deal would show the stock
        message += f", where the game now is. To see it again: {again}"
    else:
        which = f"deal={' '.join(deal)!r}" if deal else f"seed={game.seed!r}"
        position = f"game = pw.Game({which}, rules={rules_source(game.rules)})"
        if game.history:
            position += f"; game.play({_moves_source(game)})"
        message += "" if deal else f" of seed {game.seed!r}"
        message += f". To see it again, run {again} after this:\n  {position}"
    error = StrategyError(message, game.seed, number)
    error.view = view
    return error


def _finish(
    strategy: Strategy,
    view: View,
    advance: Callable[[Move], View],
    failure: Callable[[View, str], StrategyError],
) -> View:
    """The last view of a strategy's game."""
    endless = view.rules.passes is None
    last_active = view.pass_number
    while view.legal_moves:
        try:
            choice = strategy(view)
        except Exception as error:
            raise failure(view, f"raised {type(error).__name__}: {error}") from error
        try:
            view = advance(move := Move(choice))
        except (IllegalMoveError, InvalidMoveError) as error:
            raise failure(view, f"returned {quote(choice)}, but {error}") from None
        if endless:
            if move.cards:  # storing counts: it can happen only once between removals
                last_active = view.pass_number
            elif view.pass_number > last_active + IDLE_PASSES:
                what = f"cycles: it removed nothing in {IDLE_PASSES} passes"
                raise failure(view, f"{what}, though it could have done more than draw")
    return view


def play_out(
    strategy: Strategy, game: Game, name: str | None = None, deal: Sequence[str] = ()
) -> None:
    """Let a strategy finish a game.

    Errors call it ``name``, or else by its own, and write out the ``deal`` if that is given.
    """

    def advance(move: Move) -> View:
        game.play(move)
        return game.view

    _finish(strategy, game.view, advance, partial(_failure, strategy, name, game, deal))


def _wins_from(strategy: Strategy, view: View, order: list[int]) -> bool:
    """Whether it wins from a view, if the unseen cards come in this order."""
    unseen, views = view.unseen, [view]
    cards = tuple([unseen[index] for index in order])

    def advance(move: Move) -> View:
        views.append(dealt_after(views[-1], move, cards))
        return views[-1]

    def failure(view: View, what: str) -> StrategyError:
        where = f"That was at move {len(views)} from your position, after a reshuffle"
        message = f"{name_of(strategy)} {what}\n{where}. This error's .view is:\n{view}"
        error = StrategyError(message, None, len(views))
        error.view = view
        return error

    return not _finish(strategy, view, advance, failure).cards_left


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
        play_out(strategy, game, name, deal)
        results.append((len(game.history), game.view.cards_left, game.score))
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
        return np.array([_wins_from(strategy, view, order) for order in orders.tolist()])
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
