"""Plots of results. Importing this loads matplotlib."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..game import percent
from ..odds.plots import GOLD, LAPIS, RED, axes
from .batches import UNDECIDED, WON
from .intervals import wilson
from .runs import Runs


def _title(ax: Axes, runs: Runs) -> None:
    ax.set_title(f"{runs.name}, {runs.rules} rules, {runs.n:,} deals", parse_math=False)


def plot_running(runs: Runs, ax: Axes | None) -> Axes:
    """The win rate after each number of deals, with its interval."""
    ax = axes(ax)
    deals = np.unique(np.geomspace(1, runs.n, 300).round().astype(int))
    wins, unknown = ((runs._outcomes == kind).cumsum()[deals - 1] for kind in (WON, UNDECIDED))
    low = [wilson(k, n).low for k, n in zip(wins, deals, strict=True)]
    high = [wilson(k, n).high for k, n in zip(wins + unknown, deals, strict=True)]
    ax.fill_between(deals, low, high, color=LAPIS, alpha=0.2, lw=0, label="95% Wilson interval")
    ax.plot(deals, wins / deals, color=LAPIS, label=f"win rate (ends at {percent(runs.win_rate)})")
    ax.set(xscale="log", xlabel="deals so far (log scale)", ylabel="win rate")
    ax.set_ylim(0, min(1, max(3 * high[-1], 0.1)))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(frameon=False)
    _title(ax, runs)
    return ax


def plot_cards_left(runs: Runs, ax: Axes | None) -> Axes:
    """A histogram of the cards left when each game ended."""
    if runs._details is None:
        raise ValueError("a winnability study plays no games, so it has no cards left to plot")
    ax = axes(ax)
    counts = np.bincount(runs._details[:, 1])
    ax.bar(range(len(counts)), counts, color=[GOLD] + [LAPIS] * (len(counts) - 1))
    ax.set(xlabel=f"cards left in the {runs.rules.goal} (0 is a win)", ylabel="games")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    _title(ax, runs)
    return ax


def plot_intervals(
    named: list[tuple[str, Runs]], true_value: float | None, ax: Axes | None
) -> Axes:
    """An interval a row; those that miss the line are dashed as well as red."""
    ax = axes(ax, height=min(1.6 + 0.2 * len(named), 9))
    label = "the pooled rate" if true_value is None else "the true value"
    if true_value is None:
        true_value = sum(runs.wins for _, runs in named) / sum(runs.n for _, runs in named)
    covering = 0
    for row, (_, runs) in enumerate(named):
        interval = runs.interval
        covering += (covers := true_value in interval)
        color = LAPIS if covers else RED
        ax.plot(interval, [row, row], color=color, linestyle="-" if covers else "--")
        ax.plot(
            runs.win_rate, row, "o" if covers else "X", color=color, markersize=5, clip_on=False
        )
    ax.axvline(true_value, color=GOLD, zorder=0)
    names = [name for name, _ in named] if len(named) <= 40 else []
    ax.set_yticks(range(len(names)), names, parse_math=False, fontsize="small")
    ax.set(xlabel="win rate, with its 95% Wilson interval", ylim=(len(named) - 0.3, -0.7))
    ax.set_xlim(left=max(0, ax.get_xlim()[0]))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_title(f"{covering} of {len(named)} intervals cover {label}, {percent(true_value)}")
    return ax
