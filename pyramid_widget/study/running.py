"""``simulate`` and ``winnability``: many batches, in order, with a progress bar."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

from ..game import Rules, SeedLike, as_rules, as_seed, quote, whole_number
from ..solver.kernels.engine import PLAIN, fastest
from ..solver.search import DEFAULT_MAX_NODES
from .batches import Strategy, is_compiled, name_of, play_batch, solve_batch
from .runs import SOLVER, Runs

if TYPE_CHECKING:
    from numpy.typing import NDArray

Batch = Callable[[range], "NDArray[Any]"]


def simulate(
    strategy: Strategy,
    n: int = 1000,
    rules: Rules | str = "classic",
    seed: SeedLike | None = None,
    n_jobs: int = 1,
    *,
    progress: bool = True,
) -> Runs:
    """Play ``n`` deals with a strategy: a function from a ``View`` to a move.

    Game ``i`` is ``Game(seed=f"{seed}#{i}")``, whatever the strategy and ``n_jobs``.
    An interrupt returns the games finished so far.

    Args:
        seed: names the series of deals. With none, a fresh one is picked and kept.
        n_jobs: how many joblib workers to use; -1 for all.
        progress: show a bar once the work has taken a second.

    Raises:
        StrategyError: if the strategy raises, chooses an illegal move or cycles.
    """
    if not callable(strategy):
        raise TypeError(
            f"a strategy is a function from a view to a move, such as pw.strategies.greedy, "
            f"not {quote(strategy)}"
        )
    n, rules, seed = whole_number("n", n), as_rules(rules), as_seed(seed)
    name, compiled = name_of(strategy), is_compiled(strategy)
    size = 20_000 if compiled else 1 if n_jobs == 1 else min(25, n // 16 + 1)
    batch = partial(play_batch, strategy, rules, seed)
    rows = _run(batch, n, size, n_jobs, compiled, name if progress else None)
    outcomes = (rows[:, 1] == 0).astype("int8")
    return Runs(name, rules, seed, outcomes, rows, asked=n)


def winnability(
    n: int = 1000,
    rules: Rules | str = "classic",
    seed: SeedLike | None = None,
    n_jobs: int = 1,
    *,
    max_nodes: int = DEFAULT_MAX_NODES,
    progress: bool = True,
) -> Runs:
    """Solve the deals that ``simulate`` would play, *seeing the stock*.

    Deals undecided at ``max_nodes`` are counted in ``unknown``, and widen the interval.
    """
    n, rules, seed = whole_number("n", n), as_rules(rules), as_seed(seed)
    batch = partial(solve_batch, whole_number("max_nodes", max_nodes), rules, seed)
    compiled = fastest() is not PLAIN
    outcomes = _run(
        batch, n, 250 if compiled else 1, n_jobs, compiled, SOLVER if progress else None
    )
    return Runs(SOLVER, rules, seed, outcomes, None, asked=n)


def _results(
    batch: Batch, parts: Generator[range], n_jobs: int, compiled: bool
) -> Generator[NDArray[Any]]:
    if n_jobs == 1 or sys.platform == "emscripten":
        yield from map(batch, parts)
        return
    from joblib import Parallel, delayed

    # Kernels release the GIL, so threads do for them what processes do for Python.
    parallel = Parallel(n_jobs, return_as="generator", prefer="threads" if compiled else None)
    yield from parallel(delayed(batch)(part) for part in parts)


def _run(
    batch: Batch, n: int, size: int, n_jobs: int, compiled: bool, label: str | None
) -> NDArray[Any]:
    import numpy as np
    from tqdm.std import tqdm

    if n_jobs != -1:
        n_jobs = whole_number("n_jobs", n_jobs, other=", or -1 for every core")
    if sys.platform == "emscripten":
        tqdm.monitor_interval = 0  # its monitor is a thread
    parts = (range(start, min(start + size, n)) for start in range(0, n, size))
    done: list[NDArray[Any]] = []
    bar = tqdm(total=n, desc=label, unit=" deals", delay=1, disable=label is None, file=sys.stdout)
    with (
        bar,
        warnings.catch_warnings(),
        closing(_results(batch, parts, n_jobs, compiled)) as results,
    ):
        warnings.filterwarnings("ignore", ".*tasks which were still being processed")
        try:
            for result in results:
                done.append(result)
                bar.update(len(result))
        except KeyboardInterrupt:
            if not done:
                raise
    return np.concatenate(done)
