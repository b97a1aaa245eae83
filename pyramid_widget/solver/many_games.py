"""Shuffles, whole games and verdicts in bulk, as numpy arrays.

An *order* is a row of indexes into the hidden cards: a view's ``unseen`` ones, or where there are
only rules to start from, their whole deck.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, cast

from ..common.seeds import Seed, first_state, series_seed, shuffled
from ..game import FULL, Card, Rules, View, pyramid_of, talon_of
from .kernels import grading
from .kernels.bitboard import ENDED, PAUSED, ROW_SIZE
from .kernels.engine import PLAIN, Ints, fastest
from .problems import Problem, cards_in_play, opening_of, parameters, problem_of, ranks_of
from .search import FIRST_ROOM, Decider, any_win

if TYPE_CHECKING:
    from numpy.typing import NDArray


def is_compiled() -> bool:
    """Whether numba is here and works, so that the kernels run some 200 times faster."""
    return fastest() is not PLAIN


def uniform_orders(size: int, seed: Seed, numbers: range) -> NDArray[Any]:
    """A row for each of these members of a series: its shuffle of ``range(size)``."""
    import numpy as np

    if not is_compiled() or not size:
        rows = [shuffled(range(size), first_state(series_seed(seed, i))) for i in numbers]
        return np.array(rows, np.int64)
    from .kernels.playouts import deal

    cards: Any = np.empty(size * len(numbers), np.int64)
    fastest().entry(deal)(np.uint64(first_state(seed)), numbers.start, size, cards)
    return np.asarray(cards).reshape(-1, size)


def _hidden(start: View | Rules) -> tuple[Problem, Sequence[Card], list[int]]:
    """A position, its hidden cards, and the places that they fill."""
    if isinstance(start, Rules):
        cards: Sequence[Card] = start.size.deck
        problem = opening_of(start, cards)
    else:
        cards, problem = start.unseen, problem_of(start, start.unseen)
    filled = [place for place, rank in enumerate(problem.ranks) if rank]
    return problem, cards, filled[len(filled) - len(cards) :]


def playouts(
    start: View | Rules, orders: NDArray[Any], greedy: bool, weights: Sequence[int] = ()
) -> NDArray[Any]:
    """The moves, cards left and points of a strategy in each order. It needs numba.

    The strategy is the one with these ``weights``, or else ``greedy`` or ``random``.
    """
    import numpy as np

    from .kernels.playouts import SCRATCH_SIZE, play

    problem, hidden, places = _hidden(start)
    rules, engine = problem.rules, fastest()
    cards: list[Card | None] = [None] * FULL.cards
    seen = lent = own = 0
    if isinstance(start, View):
        cards, seen = cards_in_play(start, hidden), problem.cursor + len(talon_of(start).stock)
        if start.stored:
            home = pyramid_of(start).place_of.get(start.stored)
            place = cards.index(None) if home is None else home
            cards[place], lent = start.stored, 1 << place
            own = 0 if home is None else lent
    scratch, out = engine.zeros(SCRATCH_SIZE), engine.zeros(3 * len(orders))
    scratch[: 2 * FULL.cards] = [c.number if c else 0 for c in cards] + ranks_of(rules, cards)
    engine.entry(play)(
        parameters(engine, problem),
        min(rules.passes or 0, 2**58),
        rules.rows,
        greedy,
        engine.array(weights),
        engine.array([problem.cursor, seen, problem.pass_number, lent, own]),
        engine.array([card.number for card in hidden] + ranks_of(rules, hidden) + places),
        cast(Ints, np.ascontiguousarray(orders, np.int64).ravel()),
        scratch,
        out,
    )
    return np.asarray(out).reshape(-1, 3)


def verdicts(start: View | Rules, orders: NDArray[Any], max_nodes: int) -> NDArray[Any]:
    """For each order, 0 if it is lost, 1 if it can be won, and 2 if that is undecided."""
    import numpy as np

    (problem, hidden, places), engine = _hidden(start), fastest()
    table = np.tile(np.array(problem.row(), np.int64), (len(orders), 1))
    table[:, places] = np.array(ranks_of(problem.rules, hidden), np.int64)[orders.astype(np.intp)]
    rows: Any = table.ravel().tolist() if engine is PLAIN else table.ravel()
    Decider(problem, engine, isinstance(start, View)).decide(rows, min(max_nodes, FIRST_ROOM))
    results = np.array(rows[ENDED::ROW_SIZE], np.int8)
    for i in np.flatnonzero(results == PAUSED):
        winnable = any_win(problem._replace(ranks=table[i, : FULL.cards].tolist()), max_nodes)[0]
        results[i] = PAUSED if winnable is None else winnable
    return results


def graded_numbers(
    rules: Rules, seed: Seed, numbers: range, grade: Sequence[int], compiled: bool
) -> Iterator[int]:
    """Those members of a series whose pyramids have a grade, as ``first_graded`` takes it.

    Number -1 is the seed's own deal. The engines agree, and the plain one needs no numpy.
    """
    size, engine = rules.size, fastest() if compiled else PLAIN
    if engine is PLAIN or numbers.start < 0:
        seeds = (series_seed(seed, number) if number >= 0 else seed for number in numbers)
        rows = (shuffled(range(size.cards), first_state(each)) for each in seeds)
        orders = engine.array([card for row in rows for card in row])
    else:
        orders = cast(Ints, uniform_orders(size.cards, seed, numbers).ravel())
    p = parameters(engine, opening_of(rules, size.deck))
    deck = engine.array(ranks_of(rules, size.deck))
    room = [engine.zeros(n) for n in (FULL.cards, size.stock, grading.SCRATCH_SIZE)]
    sift, done = engine.entry(grading.first_graded), 0
    while done < len(numbers):
        found = sift(p, deck, orders[size.cards * done :], engine.array(grade), *room)
        if found < 0:
            return
        yield numbers[done + found]
        done += found + 1
