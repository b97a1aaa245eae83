"""Plots of results. Importing this loads matplotlib."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from ..common.plotting import GOLD, LAPIS, RED, as_written, axes, legend, series_color
from ..common.proportions import Interval, percent, wilson
from ..odds import Chart, add_chart
from .deals import UNIFORM
from .playing import UNDECIDED, WON

if TYPE_CHECKING:
    from .runs import Runs

#: With more rows than this, a plot is too tall to name them all.
_MAX_NAMES = 400
#: With more rows than this, seeds are not worth a taller plot.
_MAX_SEEDS = 40
_SMALLEST_POINTS = 5
_RUNNING = "pyramid-running"


def _short(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= 40 else f"{name[:24]}…{name[-15:]}"


def _shuffle(runs: Runs) -> str:
    return "" if runs.shuffle == UNIFORM else f", {_short(runs.shuffle)}"


def _about(runs: Runs) -> str:
    return f"{_short(runs.name)}, {runs.rules} rules{_shuffle(runs)}, {runs.n:,} deals"


def plot_running(runs: Runs, ax: Axes | None) -> Axes:
    """The win rate after each number of deals, with its interval."""
    ax = axes(ax)
    earlier = [line for line in ax.lines if line.get_gid() == _RUNNING]
    color = series_color(len(earlier))
    deals = np.unique(np.geomspace(1, runs.n, 300).round().astype(int))
    wins, unknown = ((runs.outcomes == kind).cumsum()[deals - 1] for kind in (WON, UNDECIDED))
    low = [wilson(k, n).low for k, n in zip(wins, deals, strict=True)]
    high = [wilson(k, n).high for k, n in zip(wins + unknown, deals, strict=True)]
    top = max(3 * high[-1], ax.get_ylim()[1] if earlier else 0.1)
    band = None if earlier else "95% Wilson interval"
    ax.fill_between(deals, low, high, color=color, alpha=0.2, lw=0, label=band)
    who = f"{_short(runs.name)}, {runs.rules}{_shuffle(runs)}"
    label = f"win rate of {who} (ends at {percent(runs.wins / runs.n)})"
    ax.plot(deals, wins / deals, color=color, label=label, gid=_RUNNING)
    ax.set(xscale="log", xlabel="deals so far (log scale)", ylabel="win rate")
    ax.set_ylim(0, min(1, top))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    legend(ax)
    as_written(ax.set_title("" if earlier else _about(runs)))
    return ax


def plot_cards_left(runs: Runs, cards_left: NDArray[Any], ax: Axes | None) -> Axes:
    """A histogram of the cards left when each game ended."""
    counts = dict(enumerate(np.bincount(cards_left).tolist()))
    ax, alone = add_chart(Chart(_about(runs), {"games": counts}, {}), ax)
    if alone:
        ax.containers[-1][0].set_facecolor(GOLD)
    where = f" in the {runs.rules.goal}" if alone else ""
    ax.set(xlabel=f"cards left{where} (0 is a win)", ylabel="games")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    as_written(ax.set_title(_about(runs) if alone else ""))
    return ax


def _rows(ax: Axes | None, count: int, names: Sequence[str]) -> Axes:
    """Axes with a row for each interval, from the top, and as many names as can be read."""
    height = 1.6 + 0.2 * count
    ax = axes(ax, height=min(height, 3.2 + 0.16 * len(names)) if names else min(height, 9))
    ax.set(xlabel="win rate, with its 95% Wilson interval", ylim=(count - 0.3, -0.7))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.tick_params(axis="x", labeltop=len(names) > 60)
    points = 0.9 * ax.bbox.height / ax.figure.dpi * 72 / count
    step = ceil(_SMALLEST_POINTS / points)
    shown = [_short(name) for name in names[::step]]
    ax.set_yticks(range(0, len(names), step), shown, fontsize=min(8.5, points * step))
    labels = ax.get_yticklabels()
    as_written(*labels)
    ax.set_yticklabels([label.get_text() for label in labels])  # or drawing would reset them
    if names and step > 1:
        ax.set_ylabel(f"one row in {step} is named")
    return ax


def _rates(ax: Axes, rows: Sequence[Runs], line: float, red: Sequence[Runs] = ()) -> None:
    """An interval a row, against a line. Those that are red are dashed too."""
    for row, runs in enumerate(rows):
        color, style, mark = (RED, "--", "X") if runs in red else (LAPIS, "-", "o")
        ax.plot(runs.interval, [row, row], color=color, linestyle=style)
        ax.plot(runs.win_rate, row, mark, color=color, markersize=5, clip_on=False)
    ax.axvline(line, color=GOLD, zorder=0)
    left, right = ax.get_xlim()
    ax.set_xlim(max(0, left), min(1, right))


def plot_intervals(
    named: Sequence[tuple[str, Runs]], true_value: float | None, ax: Axes | None
) -> Axes:
    """An interval a row; those that miss the line are dashed as well as red."""
    only_seeds = all(name == str(runs.seed) for name, runs in named)
    too_many = len(named) > (_MAX_SEEDS if only_seeds else _MAX_NAMES)
    ax = _rows(ax, len(named), [] if too_many else [str(name) for name, _ in named])
    label = "the pooled rate" if true_value is None else "the true value"
    if true_value is None:
        true_value = sum(runs.wins for _, runs in named) / sum(runs.n for _, runs in named)
    missing = [runs for _, runs in named if true_value not in runs.interval]
    _rates(ax, [runs for _, runs in named], true_value, missing)
    covering = len(named) - len(missing)
    title = f"{covering} of {len(named)} intervals cover {label}, {percent(true_value)}"
    shuffles = {_shuffle(runs) for _, runs in named}
    as_written(ax.set_title(title + (shuffles.pop() if len(shuffles) == 1 else "")))
    return ax


def plot_difference(
    names: Sequence[str], runs: Runs, gap: float, intervals: dict[str, Interval], ax: Axes | None
) -> Axes:
    """A difference of two win rates, in points, with a row for each interval and a line at 0."""
    ax = _rows(ax, len(intervals), list(intervals))
    for row, (low, high) in enumerate(intervals.values()):
        ax.plot([100 * low, 100 * high], [row, row], color=LAPIS)
        ax.plot(100 * gap, row, "o", color=LAPIS)
    ax.axvline(0, color=GOLD, zorder=0)
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set_xlabel("difference in win rate, in percentage points, with its 95% interval")
    deals = f"the same {runs.n:,} deals, {runs.rules} rules{_shuffle(runs)}"
    as_written(ax.set_title(f"{' minus '.join(map(_short, names))}\n{deals}"))
    return ax


def plot_ranking(named: Sequence[tuple[str, Runs]], ax: Axes | None) -> Axes:
    """An interval a row, best first, with a line at the best's rate."""
    ax = _rows(ax, len(named), [name for name, _ in named])
    best = named[0][1]
    _rates(ax, [runs for _, runs in named], best.win_rate)
    as_written(ax.set_title(f"the same {best.n:,} deals, {best.rules} rules{_shuffle(best)}"))
    return ax
