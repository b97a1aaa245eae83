"""One batch of games or verdicts: the unit of work that a core or a machine is given."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from inspect import isfunction
from itertools import groupby
from typing import TYPE_CHECKING, Any

from ..game import (
    DECK,
    REDEAL,
    Game,
    IllegalMoveError,
    InvalidMoveError,
    Move,
    MoveLike,
    Rules,
    Seed,
    View,
    first_state,
    member,
    quote,
    rules_source,
    shuffled,
)
from ..solver.kernels.engine import PLAIN, fastest
from ..solver.search import Problem, any_win, first_look, parameters, redeals_left
from . import strategies

if TYPE_CHECKING:
    from numpy.typing import NDArray

Strategy = Callable[[View], MoveLike]
#: With endless passes, a strategy that removes nothing for this many is taken to be cycling.
IDLE_PASSES = 100
_MOVES_IN_FULL = 300
#: A verdict as a number.
LOST, WON, UNDECIDED = 0, 1, 2


class StrategyError(RuntimeError):
    """A strategy raised, chose an illegal move or cycled. The message shows how to repeat it.

    Attributes:
        seed: the deal's seed.
        move_number: which move it was choosing, from 1.
    """

    def __init__(self, message: str, seed: Seed | None = None, move_number: int = 0) -> None:
        super().__init__(message)
        self.seed, self.move_number = seed, move_number


def name_of(strategy: object) -> str:
    """What to call a strategy in results."""
    name = getattr(getattr(strategy, "func", strategy), "__name__", type(strategy).__name__)
    return "your strategy" if name == "<lambda>" else name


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


def _failure(strategy: Strategy, name: str | None, game: Game, what: str) -> StrategyError:
    number, own = len(game.history) + 1, name_of(strategy)
    called = own if isfunction(strategy) and own.isidentifier() else "your_strategy"
    again = f"game.play(pw.Move({called}(game.view)))"
    message = f"{name or own} {what}\nThat was at move {number}"
    if game.seed is None:  # and writing out the deal would show the stock
        return StrategyError(
            f"{message}, where the game now is. To see it again: {again}", None, number
        )
    position = f"game = pw.Game(seed={game.seed!r}, rules={rules_source(game.rules)})"
    if game.history:
        position += f"; game.play({_moves_source(game)})"
    message += f" of seed {game.seed!r}. To see it again, run {again} after this:\n  {position}"
    return StrategyError(message, game.seed, number)


def play_out(strategy: Strategy, game: Game, name: str | None = None) -> None:
    """Let a strategy finish a game. Errors call it ``name``, or else by its own."""
    view = game.view
    endless = view.rules.passes is None
    progress = view.score, view.pass_number
    while view.legal_moves:
        try:
            choice = strategy(view)
        except Exception as error:
            raise _failure(
                strategy, name, game, f"raised {type(error).__name__}: {error}"
            ) from error
        try:
            game.play(Move(choice))
        except (IllegalMoveError, InvalidMoveError) as error:
            raise _failure(strategy, name, game, f"returned {quote(choice)}, but {error}") from None
        view = game.view
        if endless:
            if view.score != progress[0]:
                progress = view.score, view.pass_number
            elif view.pass_number > progress[1] + IDLE_PASSES:
                what = f"cycles: it removed nothing in {IDLE_PASSES} passes, though it could have"
                raise _failure(strategy, name, game, what)


def is_compiled(strategy: Strategy) -> bool:
    """Whether whole games of this strategy run in a kernel."""
    return strategy in (strategies.random, strategies.greedy) and fastest() is not PLAIN


def play_batch(
    strategy: Strategy, rules: Rules, seed: Seed, games: range, name: str
) -> NDArray[Any]:
    """A row for each game: its moves, its cards left and its score."""
    import numpy as np

    if is_compiled(strategy):
        from ..solver.kernels import playouts

        engine = fastest()
        out = engine.zeros(3 * len(games))
        engine.entry(playouts.play)(
            parameters(engine, rules, 0),
            min(rules.passes or 0, 2**58),
            strategy is strategies.greedy,
            np.uint64(first_state(seed)),
            games.start,
            engine.zeros(playouts.SCRATCH_SIZE),
            out,
        )
        return np.asarray(out, np.int32).reshape(-1, 3)
    rows = []
    for index in games:
        game = Game(member(seed, index), rules=rules)
        play_out(strategy, game, name)
        rows.append((len(game.history), game.view.cards_left, game.score))
    return np.array(rows, np.int32)


def solve_batch(max_nodes: int, rules: Rules, seed: Seed, games: range) -> NDArray[Any]:
    """The verdict on each deal."""
    import numpy as np

    engine = fastest()
    if engine is PLAIN:
        deals = (shuffled(DECK, first_state(member(seed, index))) for index in games)
        ranks = engine.array([card.rank for deal in deals for card in deal])
    else:
        from ..solver.kernels import playouts

        ranks = engine.zeros(52 * len(games))
        engine.entry(playouts.deal_ranks)(np.uint64(first_state(seed)), games.start, ranks)
    problem = Problem(rules, redeals_left(rules), (), 0)
    verdicts = first_look(engine, problem, ranks, max_nodes)
    for i, verdict in enumerate(verdicts):
        if verdict is None:
            deal = problem._replace(ranks=ranks[52 * i : 52 * i + 52])
            verdicts[i] = any_win(deal, max_nodes).winnable
    return np.array([UNDECIDED if verdict is None else verdict for verdict in verdicts], np.int8)
