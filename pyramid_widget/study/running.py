"""Strategies and the solver on many deals: batches, in order, with a progress bar."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from heapq import merge
from itertools import starmap
from typing import TYPE_CHECKING, Any, NamedTuple

from ..game import Rules, Seed, SeedLike, as_rules, as_seed, quote, whole_number
from ..solver.kernels.engine import PLAIN, fastest
from ..solver.search import DEFAULT_MAX_NODES
from .batches import Strategy, is_compiled, name_of, play_batch, solve_batch
from .runs import SOLVER, Runs

if TYPE_CHECKING:
    from numpy.typing import NDArray

Batch = Callable[[range], "NDArray[Any]"]


class Job(NamedTuple):
    """How one player goes through the deals: ``size`` at a time, and whether in a kernel."""

    name: str
    batch: Batch
    size: int
    compiled: bool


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
    n, rules, seed = whole_number("n", n), as_rules(rules), as_seed(seed)
    return run([playing(strategy, n, rules, seed, n_jobs)], n, rules, seed, n_jobs, progress)[0]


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
    job = solving(rules, seed, whole_number("max_nodes", max_nodes))
    return run([job], n, rules, seed, n_jobs, progress)[0]


def playing(
    strategy: Strategy, n: int, rules: Rules, seed: Seed, n_jobs: int, name: str | None = None
) -> Job:
    """The job of playing the deals with a strategy."""
    if not callable(strategy):
        raise TypeError(
            f"a strategy is a function from a view to a move, such as pw.strategies.greedy, "
            f"not {quote(strategy)}"
        )
    compiled = is_compiled(strategy)
    size = 20_000 if compiled else 1 if n_jobs == 1 else min(25, n // 16 + 1)
    name = name or name_of(strategy)
    return Job(name, partial(play_batch, strategy, rules, seed, name=name), size, compiled)


def solving(rules: Rules, seed: Seed, max_nodes: int = DEFAULT_MAX_NODES) -> Job:
    """The job of solving the deals."""
    compiled = fastest() is not PLAIN
    return Job(
        SOLVER, partial(solve_batch, max_nodes, rules, seed), 250 if compiled else 1, compiled
    )


def _parts(place: int, size: int, n: int) -> Generator[tuple[int, int, range]]:
    for start in range(0, n, size):
        yield start, place, range(start, min(start + size, n))


def _do(place: int, batch: Batch, deals: range) -> tuple[int, NDArray[Any]]:
    return place, batch(deals)


def _results(jobs: Sequence[Job], n: int, n_jobs: int) -> Generator[tuple[int, NDArray[Any]]]:
    """Each batch with its job's place, always from the job that is furthest behind."""
    parts = merge(*[_parts(place, job.size, n) for place, job in enumerate(jobs)])
    tasks = ((place, jobs[place].batch, deals) for _, place, deals in parts)
    if n_jobs == 1 or sys.platform == "emscripten":
        yield from starmap(_do, tasks)
        return
    from joblib import Parallel, delayed

    # Kernels release the GIL, so threads do for them what processes do for Python.
    prefer = "threads" if all(job.compiled for job in jobs) else None
    yield from Parallel(n_jobs, return_as="generator", prefer=prefer)(starmap(delayed(_do), tasks))


def run(
    jobs: Sequence[Job], n: int, rules: Rules, seed: Seed, n_jobs: int, progress: bool
) -> list[Runs]:
    """Do the jobs in step, so that an interrupt stops all of them, on the same deals."""
    import numpy as np
    from tqdm.std import tqdm

    if n_jobs != -1:
        n_jobs = whole_number("n_jobs", n_jobs, other=", or -1 for every core")
    if sys.platform == "emscripten":
        tqdm.monitor_interval = 0  # its monitor is a thread
    done: list[list[NDArray[Any]]] = [[] for _ in jobs]
    counts = [0] * len(jobs)
    label = " and ".join(job.name for job in jobs) if len(jobs) < 3 else f"{len(jobs)} players"
    bar = tqdm(total=n, desc=label, unit=" deals", delay=1, disable=not progress, file=sys.stdout)
    with (
        bar,
        warnings.catch_warnings(),
        closing(_results(jobs, n, n_jobs)) as results,
    ):
        warnings.filterwarnings("ignore", ".*tasks which were still being processed")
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
        finished.append(Runs(job.name, rules, seed, outcomes.astype("int8"), details, asked=n))
    return finished
