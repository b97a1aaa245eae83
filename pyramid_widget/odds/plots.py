"""Bar charts of tables. Those drawn on the same axes stand side by side."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from .canvas import RED, as_written, axes, legend, series_color
from .terms import NEVER, Number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Table = Mapping[Any, Number]
_OURS = "pyramid-chart"


class Chart(NamedTuple):
    """One thing's tables by label: as bars, and as dots over the first bars."""

    name: str
    bars: Mapping[str, Table]
    dots: Mapping[str, Table]
    notes: Sequence[str] = ()


_charts: WeakKeyDictionary[Axes, list[Chart]] = WeakKeyDictionary()


def _take_charts(ax: Axes) -> list[Chart]:
    """Rub out the charts that the axes show, so that they can be drawn again with another."""
    bars = [group for group in ax.containers if any(bar.get_gid() == _OURS for bar in group)]
    for group in bars:
        group.remove()
    for dots in [line for line in ax.lines if line.get_gid() == _OURS]:
        dots.remove()
    return _charts.get(ax, []) if bars else []


def _label(chart: Chart, kind: str, alone: bool) -> str:
    if alone:
        return kind
    name = fill(shorten(chart.name, 150, placeholder=" …"), 60)
    name = f" {name}" if name.startswith("_") else name  # or the legend would leave it out
    return f"{name}: {kind}" if len(chart.bars) + len(chart.dots) > 1 else name


def add_chart(chart: Chart, ax: Axes | None) -> tuple[Axes, bool]:
    """Draw a chart beside any that the axes have. Also says whether it is alone there."""
    from matplotlib.ticker import MaxNLocator, ScalarFormatter

    ax = axes(ax)
    charts = _charts[ax] = [*_take_charts(ax), chart]
    alone = len(charts) == 1
    values = {x for c in charts for table in (*c.bars.values(), *c.dots.values()) for x in table}
    finite = sorted(float(x) for x in values - {NEVER}) or [0.0]
    gap = min((b - a for a, b in pairwise(finite)), default=1.0)
    never = finite[-1] + 2 * gap
    slots = sum(len(c.bars) for c in charts)
    width = 0.8 * gap / slots

    def points(table: Table, slot: int) -> tuple[list[float], list[float]]:
        shift = (slot - (slots - 1) / 2) * width
        return [min(float(x), never) + shift for x in table], [float(p) for p in table.values()]

    slot = 0
    for each in charts:
        for kind, table in each.dots.items():
            (dots,) = ax.plot(*points(table, slot), "o", label=_label(each, kind, alone), gid=_OURS)
            dots.set(color=RED if alone else series_color(slot), markeredgecolor="white")
        for kind, table in each.bars.items():
            label = _label(each, kind, alone)
            ax.bar(*points(table, slot), width, label=label, color=series_color(slot), gid=_OURS)
            slot += 1
    ax.xaxis.set_major_locator(MaxNLocator(integer=gap >= 1, min_n_ticks=1))
    ax.xaxis.set_major_formatter(ScalarFormatter())
    if NEVER in values:
        ticks = [tick for tick in ax.get_xticks() if finite[0] <= tick <= finite[-1]]
        ax.set_xticks([*ticks, never], [*(f"{tick:g}" for tick in ticks), "never"])
    if notes := dict.fromkeys(note for each in charts for note in each.notes):
        ax.set_title(fill(" ".join(notes), 100), fontsize="small")
    if slots + len(chart.dots) > 1:
        legend(ax, "medium" if alone else "small")
    if not alone:
        ax.margins(y=0.1 * (slots + sum(len(c.dots) for c in charts)))  # room for the legend
    return ax, alone


def plot_distribution(chart: Chart, ax: Axes | None) -> Axes:
    """A chart of probabilities."""
    ax, alone = add_chart(chart, ax)
    name = fill(shorten(chart.name, 240, placeholder=" …"), 80)
    as_written(ax.set_xlabel(name if alone else "value"))
    ax.set_ylabel("probability")
    return ax
