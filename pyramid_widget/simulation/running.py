"""Strategies and the solver on many deals: batches, in order, with a progress bar."""

from __future__ import annotations

import sys
import traceback
import warnings
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from heapq import merge
from itertools import starmap
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import solver
from ..common.messages import whole_number
from ..common.progress import progress_bar
from ..common.seeds import SeedLike
from ..game import Rules, as_rules
from ..solver import DEFAULT_MAX_NODES
from .batches import games_a_batch, is_compiled, play_batch, solve_batch, verdicts_a_batch
from .deals import Deals, DealsLike, Shuffle, as_deals, part_of
from .runs import SOLVER, Runs
from .strategy_games import Strategy, StrategyError, check_strategy, name_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

Batch = Callable[[Deals], "NDArray[Any]"]


class Job(NamedTuple):
    """How one player goes through the deals: ``size`` at a time, and whether in a kernel."""

    name: str
    batch: Batch
    size: int
    compiled: bool


def simulate(
    strategy: Strategy,
    n: int | None = None,
    rules: Rules | str = "classic",
    seed: SeedLike | None = None,
    n_jobs: int = 1,
    *,
    deals: DealsLike | None = None,
    shuffle: Shuffle | None = None,
    progress: bool = True,
) -> Runs:
    """Play ``n`` deals, or 1000, with a strategy: a function from a ``View`` to a move.

    Unless ``deals`` or ``shuffle`` is given, game ``i`` is ``Game(seed=f"{seed}#{i}")``, whatever
    the strategy and ``n_jobs``. An interrupt returns the games finished so far.

    Args:
        seed: names the series of deals. With none, a fresh one is picked and kept.
        n_jobs: how many joblib workers to use; -1 for all.
        deals: play these instead: a list of deals, games or seeds, or another run's ``deals``.
        shuffle: such as ``riffle(3)``: a function that makes deal ``i`` from ``f"{seed}#{i}"``.
        progress: show a bar once the work has taken a second.

    Raises:
        StrategyError: if the strategy raises, chooses an illegal move or cycles.
    """
    rules = as_rules(rules)
    chosen = as_deals(rules, n, seed, deals, shuffle)
    return run([playing(strategy, len(chosen), rules, n_jobs)], chosen, rules, n_jobs, progress)[0]


def winnability(
    n: int | None = None,
    rules: Rules | str = "classic",
    seed: SeedLike | None = None,
    n_jobs: int = 1,
    *,
    deals: DealsLike | None = None,
    shuffle: Shuffle | None = None,
    max_nodes: int = DEFAULT_MAX_NODES,
    progress: bool = True,
) -> Runs:
    """Solve the deals that ``simulate`` would play, *seeing the stock*.

    Args:
        n: how many deals; 1000 by default.
        seed: names the series of deals. With none, a fresh one is picked and kept.
        n_jobs: how many joblib workers to use; -1 for all.
        deals: solve these instead, as in ``simulate``.
        shuffle: such as ``riffle(3)``, as in ``simulate``.
        max_nodes: a deal undecided at this limit counts in ``unknown``, and widens the interval.
        progress: show a bar once the work has taken a second.
    """
    rules = as_rules(rules)
    chosen = as_deals(rules, n, seed, deals, shuffle)
    job = solving(rules, whole_number("max_nodes", max_nodes))
    return run([job], chosen, rules, n_jobs, progress)[0]


def playing(strategy: Strategy, n: int, rules: Rules, n_jobs: int, name: str | None = None) -> Job:
    """The job of playing the deals with a strategy."""
    check_strategy(strategy)
    compiled = is_compiled(strategy)
    size = games_a_batch(strategy) if compiled else 1 if n_jobs == 1 else min(25, n // 16 + 1)
    name = name or name_of(strategy)
    return Job(name, partial(play_batch, strategy, rules, name=name), size, compiled)


def solving(rules: Rules, max_nodes: int = DEFAULT_MAX_NODES) -> Job:
    """The job of solving the deals."""
    batch = partial(solve_batch, max_nodes, rules)
    return Job(SOLVER, batch, verdicts_a_batch(), solver.is_compiled())


def _parts(place: int, size: int, n: int) -> Generator[tuple[int, int, int]]:
    for start in range(0, n, size):
        yield start, place, start + size


def _do(place: int, batch: Batch, deals: Deals) -> tuple[int, NDArray[Any]]:
    return place, batch(deals)


class _WorkerError(Exception):
    """Shows the traceback of what a strategy raised in another process."""


def _do_elsewhere(place: int, batch: Batch, deals: Deals) -> Any:
    """Return a failure: joblib would raise the first in time, and not the first deal's."""
    try:
        return _do(place, batch, deals)
    except StrategyError as error:
        cause = error.__cause__
        return error, cause and _WorkerError("".join(["\n", *traceback.format_exception(cause)]))


def _results(jobs: Sequence[Job], deals: Deals, n_jobs: int) -> Generator[tuple[int, NDArray[Any]]]:
    """Each batch with its job's place, always from the job that is furthest behind."""
    parts = merge(*[_parts(place, job.size, len(deals)) for place, job in enumerate(jobs)])
    tasks = ((place, jobs[place].batch, part_of(deals, a, b)) for a, place, b in parts)
    if n_jobs == 1 or sys.platform == "emscripten":
        yield from starmap(_do, tasks)
        return
    from joblib import Parallel, delayed

    # Kernels release the GIL, so threads do for them what processes do for Python.
    prefer = "threads" if all(job.compiled for job in jobs) else None
    workers = Parallel(n_jobs, return_as="generator", prefer=prefer)
    with closing(workers(starmap(delayed(_do_elsewhere), tasks))) as results:
        for first, second in results:
            if isinstance(first, StrategyError):
                raise first from second
            yield first, second


def run(jobs: Sequence[Job], deals: Deals, rules: Rules, n_jobs: int, progress: bool) -> list[Runs]:
    """Do the jobs in step, so that an interrupt stops all of them, on the same deals."""
    import numpy as np

    if n_jobs != -1:
        n_jobs = whole_number("n_jobs", n_jobs, other=", or -1 for every core")
    done: list[list[NDArray[Any]]] = [[] for _ in jobs]
    n, counts = len(deals), [0] * len(jobs)
    label = " and ".join(job.name for job in jobs) if len(jobs) < 3 else f"{len(jobs)} players"
    with (
        progress_bar(label, n, "deals", progress, leave=True) as bar,
        warnings.catch_warnings(),
        closing(_results(jobs, deals, n_jobs)) as results,
    ):
        warnings.filterwarnings(
            "ignore", r"\d+ tasks (which were still being processed|have been successfully)"
        )
        try:
            for place, rows in results:
                done[place].append(rows)
                counts[place] += len(rows)
                bar.update(min(counts) - bar.n)
        except KeyboardInterrupt:
            if not min(counts):
                raise
    finished = []
    for job, batches in zip(jobs, done, strict=True):
        rows = np.concatenate(batches)[: min(counts)]
        # The solver gives a verdict a deal, and a strategy a row, with the cards left second.
        outcomes, details = (rows, None) if rows.ndim == 1 else (rows[:, 1] == 0, rows)
        finished.append(Runs(job.name, rules, deals, outcomes.astype("int8"), details, asked=n))
    return finished
