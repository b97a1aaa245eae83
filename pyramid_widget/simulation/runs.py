"""Strategies and the solver on many deals, and their results."""

from __future__ import annotations

import sys
import traceback
import warnings
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from heapq import merge
from html import escape
from itertools import repeat, starmap
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import solver
from ..coach import Collection, collection_of, strategies
from ..common.files import PathLike
from ..common.messages import NO_MATHS, progress_bar, quote, whole_number
from ..common.proportions import Interval, percent, wilson_between
from ..common.seeds import SeedLike
from ..game import Game, Rules, as_rules
from ..solver import DEFAULT_MAX_NODES
from .deals import (
    UNIFORM,
    Deals,
    DealsLike,
    Shuffle,
    about,
    as_deals,
    game_of,
    opener,
    orders_of,
    part_of,
)
from .playing import (
    UNDECIDED,
    WON,
    Strategy,
    StrategyError,
    check_strategy,
    games_a_batch,
    is_compiled,
    name_of,
    play_batch,
    play_out,
)

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

#: The ``name`` of a winnability study.
SOLVER = "solver (sees the stock)"
_MOST_REVIEWED = 2000
DETAILS = ("moves", "cards_left", "score")
Batch = Callable[[Deals], "NDArray[Any]"]


class Rate:
    """A count of wins, and what it says about the true rate.

    Attributes:
        wins: how many deals were won, or proved winnable.
        unknown: how many the solver left undecided.
        n: how many deals there were.
        rules: the rules that they were played under.
        name: the strategy's name.
        shuffle: ``"uniform"``, or how else the deals were made, such as ``"riffle(3)"``.
    """

    shuffle = UNIFORM

    def __init__(self, name: str, rules: Rules, wins: int, unknown: int, n: int) -> None:
        self.name, self.rules, self.wins, self.unknown, self.n = name, rules, wins, unknown, n

    @property
    def win_rate(self) -> float:
        """``wins / n``."""
        return self.wins / self.n

    @property
    def interval(self) -> Interval:
        """The 95% Wilson interval, widened to allow for undecided deals going either way."""
        return wilson_between(self.wins, self.wins + self.unknown, self.n)

    def _lines(self) -> list[str]:
        verb = "can be won" if self.name == SOLVER else "won"
        lines = [
            f"{self.name}: {self.wins:,} of {self.n:,} deals {verb}, {percent(self.win_rate)}",
            f"95% Wilson interval: {self.interval}",
            f"rules: {self.rules}",
        ]
        if self.unknown:
            lines.append(f"{self.unknown:,} deals are undecided; the interval allows for them")
        return lines

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _repr_html_(self) -> str:
        first, *rest = map(escape, self._lines())
        return f"<div class='{NO_MATHS}'><b>{first}</b><br>{'<br>'.join(rest)}</div>"


class Runs(Rate):
    """What ``simulate`` and ``winnability`` return.

    Attributes:
        seed: the seed of the series: deal ``i`` is made from ``f"{seed}#{i}"``. For given deals it
            is only a label.
    """

    _listed = b""  # for pickles that lack it
    _strategy: Strategy | None = None

    def __init__(
        self,
        name: str,
        rules: Rules,
        deals: Deals,
        outcomes: NDArray[Any],
        details: NDArray[Any] | None,
        asked: int,
        strategy: Strategy | None = None,
    ) -> None:
        wins, unknown = (int((outcomes == kind).sum()) for kind in (WON, UNDECIDED))
        super().__init__(name, rules, wins, unknown, len(outcomes))
        self.seed, self.shuffle = deals.seed, deals.shuffle
        self._listed = part_of(deals, 0, self.n).listed
        self._outcomes, self._details, self._asked = outcomes, details, asked
        self._strategy = strategy

    def __getstate__(self) -> dict[str, Any]:
        # A function of the user's own may not pickle, or not be there when this is opened.
        return {name: value for name, value in vars(self).items() if name != "_strategy"}

    def _lines(self) -> list[str]:
        lines = super()._lines()
        lines[2] += f"; {about(self.deals)}"
        if self.n < self._asked:
            lines.append(f"interrupted after {self.n:,} of {self._asked:,} deals")
        return lines

    @property
    def deals(self) -> Deals:
        """The deals in order, each as its cards. ``deals=`` takes them, to play them again."""
        return Deals(self.seed, range(self.n), self.shuffle, self._listed, self.rules.size)

    @property
    def outcomes(self) -> NDArray[Any]:
        """A read-only array with a number a deal: 1 if won, 0 if lost, 2 if undecided."""
        outcomes = self._outcomes.view()
        outcomes.flags.writeable = False
        return outcomes

    def head(self, n: int) -> Runs:
        """The results of the first ``n`` deals alone."""
        n = min(whole_number("n", n), self.n)
        results = self._outcomes[:n], None if self._details is None else self._details[:n]
        return Runs(self.name, self.rules, self.deals, *results, n, self._strategy)

    def game(self, index: int, strategy: Strategy | None = None) -> Game:
        """Game number ``index``, from 0, played again to its end, to review or put on a board.

        In a winnability study it is the solver's win, or the fresh deal if it found none.

        Args:
            strategy: your own strategy again, if these results came from a file or a pickle.

        Raises:
            ValueError: if the game does not end as it did, as when a strategy has its own dice.
        """
        if isinstance(index, bool) or not hasattr(index, "__index__"):
            raise TypeError(f"a game's number is a whole number, not {quote(index)}")
        if not -self.n <= index < self.n:
            raise IndexError(f"there is no game {index}: they run from 0 to {self.n - 1:,}")
        game = game_of(self.deals, index, self.rules)
        if self._details is None:
            if self._outcomes[index] == WON:
                game.play(solver.solve(game).moves)
            return game
        if not (strategy or self._strategy or self.name in {*strategies.__all__} - {"weighted"}):
            raise ValueError(
                f"a file holds no strategy: give {self.name} again, as in runs.game({index}, mine)"
            )
        play_out(strategy or self._strategy or getattr(strategies, self.name), game)
        if [len(game.history), game.view.cards_left, game.score] != list(self._details[index]):
            raise ValueError(
                f"{self.name} did not play game {index} as it did before, so that game cannot be "
                "shown. A strategy repeats only if it always answers a position with the same move"
            )
        return game

    def to_frame(self) -> pd.DataFrame:
        """A row a deal: ``seed``, ``won`` and, if played, ``moves``, ``cards_left``, ``score``.

        For given deals or another shuffle, ``deal`` holds the cards, in place of ``seed``.
        An undecided deal's ``won`` is NA.
        """
        import pandas as pd

        frame = pd.DataFrame(opener(self.deals, range(self.n)))
        frame["won"] = self._outcomes == WON
        if self.unknown:
            frame["won"] = frame["won"].astype("boolean").mask(self._outcomes == UNDECIDED)
        if self._details is not None:
            frame[list(DETAILS)] = self._details.astype("int64")
        return frame

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the win rate as the deals accumulate, inside its 95% band."""
        from .plots import plot_running

        return plot_running(self, ax)

    def plot_cards_left(self, *, ax: Axes | None = None) -> Axes:
        """Draw how many cards were left at the end of each game."""
        from .plots import plot_cards_left

        if self._details is None:
            raise ValueError("a winnability study plays no games, so it has no cards left to plot")
        return plot_cards_left(self, self._details[:, 1], ax)

    def save(self, path: PathLike, student: str = "") -> None:
        """Write a CSV for ``pool``. With no ``student``, the file's name stands for one."""
        from .result_files import write_runs

        write_runs(self, path, student)


class Job(NamedTuple):
    """How one player goes through the deals: ``size`` at a time, and whether in a kernel."""

    name: str
    batch: Batch
    size: int
    compiled: bool
    strategy: Strategy | None = None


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
    size = 1 if n_jobs == 1 else min(25, n // 16 + 1)
    if compiled:
        size = games_a_batch(strategy)
    name = name or name_of(strategy)
    return Job(name, partial(play_batch, strategy, rules, name=name), size, compiled, strategy)


def solving(rules: Rules, max_nodes: int = DEFAULT_MAX_NODES) -> Job:
    """The job of solving the deals."""

    def batch(deals: Deals) -> NDArray[Any]:
        return solver.verdicts(rules, orders_of(deals), max_nodes)

    return Job(SOLVER, batch, games_a_batch(None), solver.is_compiled())


class _WorkerError(Exception):
    """Shows the traceback of what a strategy raised in another process."""


def _do_elsewhere(place: int, batch: Batch, deals: Deals) -> Any:
    """Return a failure: joblib would raise the first in time, and not the first deal's."""
    try:
        return place, batch(deals)
    except StrategyError as error:
        cause = error.__cause__
        return error, cause and _WorkerError("".join(["\n", *traceback.format_exception(cause)]))


def _results(jobs: Sequence[Job], deals: Deals, n_jobs: int) -> Generator[tuple[int, NDArray[Any]]]:
    """Each batch with its job's place, always from the job that is furthest behind."""
    starts = merge(*[zip(range(0, len(deals), job.size), repeat(i)) for i, job in enumerate(jobs)])
    tasks = ((i, jobs[i].batch, part_of(deals, at, at + jobs[i].size)) for at, i in starts)
    if n_jobs == 1 or sys.platform == "emscripten":
        for place, batch, part in tasks:
            yield place, batch(part)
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
        warnings.filterwarnings("ignore", r"\d+ tasks (which were still|have been successfully)")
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
        outcomes = outcomes.astype("int8")
        finished.append(Runs(job.name, rules, deals, outcomes, details, n, job.strategy))
    return finished


@collection_of.register
def _games_of(runs: Runs) -> Collection:
    if runs.n > _MOST_REVIEWED:
        raise ValueError(
            f"a review takes up to {_MOST_REVIEWED:,} of a run's games, and these are {runs.n:,}: "
            "give it runs.head(100)"
        )
    return Collection([partial(runs.game, index) for index in range(runs.n)])
