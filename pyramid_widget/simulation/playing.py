"""A strategy's games, singly or in batches, and the error that shows how to repeat a failure."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from inspect import isfunction
from typing import TYPE_CHECKING, Any

from .. import solver
from ..coach.strategies import is_compiled as is_compiled, playouts
from ..common.messages import quote
from ..common.seeds import Seed
from ..game import (
    Game,
    IllegalMoveError,
    InvalidMoveError,
    Move,
    MoveLike,
    Rules,
    View,
    dealt_after,
    rules_source,
)
from .deals import UNIFORM, Deals, game_of, orders_of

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

    def __init__(
        self, message: str, seed: Seed | None = None, move_number: int = 0, view: View | None = None
    ) -> None:
        super().__init__(message)
        self.seed, self.move_number, self.view = seed, move_number, view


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


def _failure(
    strategy: Strategy,
    name: str | None,
    game: Game,
    deal: Sequence[str],
    view: View,
    moves: list[Move],
    what: str,
) -> StrategyError:
    """An error that calls the strategy ``name``, and writes out the ``deal`` if that is given."""
    if view != game.view:  # it was played on views alone
        game.play(moves)
    number, own = len(game.history) + 1, name_of(strategy)
    called = own if isfunction(strategy) and own.isidentifier() else "your_strategy"
    again = f"game.play(pw.Move({called}(game.view)))"
    message = f"{name or own} {what}\nThat was at move {number}"
    if game.seed is None and not deal:  # and writing out the deal would show the stock
        message += f", where the game now is. To see it again: {again}"
    else:
        which = f"deal={' '.join(deal)!r}" if deal else f"seed={game.seed!r}"
        position = f"game = pw.Game({which}, rules={rules_source(game.rules)})"
        if len(game.history) > _MOVES_IN_FULL:  # a code stays short, however many idle passes
            position = f"game = pw.Game.from_code({game.to_code()!r})"
        elif game.history:
            position += f"; game.play({str(game.history)!r})"
        message += "" if deal else f" of seed {game.seed!r}"
        message += f". To see it again, run {again} after this:\n  {position}"
    return StrategyError(message, game.seed, number, view)


def _finish(
    strategy: Strategy,
    view: View,
    advance: Callable[[View, Move], View],
    failure: Callable[[View, list[Move], str], StrategyError],
) -> tuple[View, int]:
    """The last view of a strategy's game, and how many moves it made."""
    moves: list[Move] = []
    endless = view.rules.passes is None
    last_active = view.pass_number
    while view.legal_moves:
        try:
            choice = strategy(view)
        except Exception as error:
            raise failure(view, moves, f"raised {type(error).__name__}: {error}") from error
        try:
            move = Move(choice)
            view = advance(view, move)
        except (IllegalMoveError, InvalidMoveError) as error:
            raise failure(view, moves, f"returned {quote(choice)}, but {error}") from None
        moves.append(move)
        if endless:
            if move.cards:  # storing counts: it can happen only once between removals
                last_active = view.pass_number
            elif view.pass_number > last_active + IDLE_PASSES:
                what = f"cycles: it removed nothing in {IDLE_PASSES} passes"
                raise failure(view, moves, f"{what}, though it could have done more than draw")
    return view, len(moves)


def play_out(strategy: Strategy, game: Game) -> None:
    """Let a strategy finish a game."""

    def advance(_view: View, move: Move) -> View:
        game.play(move)
        return game.view

    _finish(strategy, game.view, advance, partial(_failure, strategy, None, game, ()))


def wins_from(strategy: Strategy, view: View, order: list[int]) -> bool:
    """Whether it wins from a view, if the unseen cards come in this order."""
    unseen = view.unseen
    advance = partial(dealt_after, order=tuple([unseen[index] for index in order]))

    def failure(view: View, moves: list[Move], what: str) -> StrategyError:
        where = f"That was at move {len(moves) + 1} from your position, after a reshuffle"
        message = f"{name_of(strategy)} {what}\n{where}. This error's .view is:\n{view}"
        return StrategyError(message, None, len(moves) + 1, view)

    return not _finish(strategy, view, advance, failure)[0].cards_left


def games_a_batch(strategy: Strategy | None) -> int:
    """How many games, or verdicts, repay a batch's overhead and keep no interrupt waiting."""
    if strategy is None:
        return 250 if solver.is_compiled() else 1
    return 5000 if is_compiled(strategy) else 10


def play_batch(strategy: Strategy, rules: Rules, deals: Deals, name: str) -> NDArray[Any]:
    """A row for each game: its moves, its cards left and its score."""
    import numpy as np

    if is_compiled(strategy):
        rows = playouts(strategy, rules, orders_of(deals))
        return rows.astype(np.int32) if rows.max() < 2**31 else rows
    results = []
    for index in range(len(deals)):
        game = game_of(deals, index, rules)
        advance = partial(dealt_after, order=game.deal or ())  # views are quicker than a game
        deal = game.deal if game.deal and deals.shuffle != UNIFORM else ()
        failure = partial(_failure, strategy, name, game, deal)
        end, moves = _finish(strategy, game.view, advance, failure)
        results.append((moves, end.cards_left, end.score))
    return np.array(results, np.int32)


def play_orders(
    strategy: Strategy, rules: Rules, view: View | None, orders: NDArray[Any]
) -> NDArray[Any]:
    """Whether a strategy wins each order: of a view's ``unseen`` cards, or else of the deck."""
    import numpy as np

    if is_compiled(strategy):
        return np.asarray(playouts(strategy, view or rules, orders)[:, 1] == 0)
    if view:
        return np.array([wins_from(strategy, view, order) for order in orders.tolist()])
    deals = Deals("", range(len(orders)), "", orders.astype(np.uint8).tobytes(), rules.size)
    return np.asarray(play_batch(strategy, rules, deals, name_of(strategy))[:, 1] == 0)
