"""Charts of tables, and the textbook's curves over them. Charts on one axes stand side by side."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import inf, nan, sqrt
from numbers import Real
from statistics import NormalDist
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from ..common.messages import quote
from ..common.plotting import LAPIS, RED, as_written, axes, legend, series_color
from ..common.proportions import percent
from .terms import NEVER, Number
from .variables import exact_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Table = Mapping[Any, Number]
_OURS = "pyramid-chart"
_POINTS = 400


class Curve(NamedTuple):
    """A line over a chart's bars, with a matplotlib format such as ``"k--"``."""

    label: str
    xs: Sequence[float]
    ys: Sequence[float]
    style: str


class Chart(NamedTuple):
    """One thing's tables by label: as bars, and as dots over the first bars; and its curves."""

    name: str
    bars: Mapping[str, Table]
    dots: Mapping[str, Table]
    notes: Sequence[str] = ()
    curves: Sequence[Curve] = ()
    #: Whether the tables are added up, and drawn as steps.
    cumulative: bool = False


_charts: WeakKeyDictionary[Axes, list[Chart]] = WeakKeyDictionary()


def _take_charts(ax: Axes) -> list[Chart]:
    """Rub out the charts that the axes show, so that they can be drawn again with another."""
    bars = [group for group in ax.containers if any(bar.get_gid() == _OURS for bar in group)]
    for group in bars:
        group.remove()
    lines = [line for line in ax.lines if line.get_gid() == _OURS]
    for line in lines:
        line.remove()
    return _charts.get(ax, []) if bars or lines else []


def _series(chart: Chart) -> int:
    return len(chart.bars) + len(chart.dots) + len(chart.curves)


def _label(chart: Chart, kind: str, alone: bool) -> str:
    if alone:
        return kind
    name = fill(shorten(chart.name, 150, placeholder=" …"), 60)
    name = f" {name}" if name.startswith("_") else name  # or the legend would leave it out
    return f"{name}: {kind}" if _series(chart) > 1 else name


def _added_up(table: Table) -> Table:
    """The chance of each value or less. It never reaches 1 if a wait may never end."""
    return {x: p for x, p in zip(table, accumulate(table.values()), strict=True) if x != NEVER}


def add_chart(chart: Chart, ax: Axes | None) -> tuple[Axes, bool]:
    """Draw a chart beside any that the axes have. Also says whether it is alone there."""
    from matplotlib.ticker import MaxNLocator, ScalarFormatter

    if chart.cumulative:
        bars, dots = (
            {kind: _added_up(table) for kind, table in tables.items()}
            for tables in (chart.bars, chart.dots)
        )
        chart = chart._replace(bars=bars, dots=dots)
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
        shift = 0 if chart.cumulative else (slot - (slots - 1) / 2) * width
        return [min(float(x), never) + shift for x in table], [float(p) for p in table.values()]

    slot = 0
    for each in charts:
        for kind, table in each.dots.items():
            (line,) = ax.plot(*points(table, slot), "o", label=_label(each, kind, alone), gid=_OURS)
            line.set(color=RED if alone else series_color(slot), markeredgecolor="white")
        for kind, xs, ys, style in each.curves:
            (line,) = ax.plot(xs, ys, style, label=_label(each, kind, alone), gid=_OURS)
            line.set(**{} if alone else {"color": series_color(slot)}, markeredgecolor="white")
        for kind, table in each.bars.items():
            look: Any = {"label": _label(each, kind, alone), "color": series_color(slot)}
            xs, ys = points(table, slot)
            if each.cumulative:
                xs, ys = [xs[0] - gap, *xs, xs[-1] + gap], [0, *ys, ys[-1]]
                ax.step(xs, ys, where="post", gid=_OURS, **look)
            else:
                ax.bar(xs, ys, width, gid=_OURS, **look)
            slot += 1
    ax.xaxis.set_major_locator(MaxNLocator(integer=gap >= 1, min_n_ticks=1))
    ax.xaxis.set_major_formatter(ScalarFormatter())
    if NEVER in values:
        ticks = [tick for tick in ax.get_xticks() if finite[0] <= tick <= finite[-1]]
        ax.set_xticks([*ticks, never], [*(f"{tick:g}" for tick in ticks), "never"])
    if notes := dict.fromkeys(note for each in charts for note in each.notes):
        ax.set_title(fill(" ".join(notes), 100), fontsize="small")
    if sum(map(_series, charts)) > 1:
        legend(ax, "medium" if alone else "small")
    if not alone or chart.curves:
        labels = ax.get_legend_handles_labels()[1]
        ax.margins(y=0.1 * len("\n".join(labels).splitlines()))  # room for the legend
        ax.set_ylim(bottom=0, auto=None)
    return ax, alone


def plot_distribution(chart: Chart, ax: Axes | None, height: str = "probability") -> Axes:
    """A chart of probabilities."""
    ax, alone = add_chart(chart, ax)
    name = fill(shorten(chart.name, 240, placeholder=" …"), 80)
    as_written(ax.set_xlabel(name if alone else "value"))
    if chart.cumulative:
        legend_rows = len(ax.get_legend_handles_labels()[1]) if ax.get_legend() else 0
        ax.set(ylabel="probability of this value or less", yticks=[i / 5 for i in range(6)])
        ax.set_ylim(0, 1.03 + 0.12 * legend_rows)
    else:
        ax.set_ylabel(height if alone else "probability")
    return ax


def plot_running_mean(name: str, values: Sequence[Number], ax: Axes | None) -> Axes:
    """The mean after each number of reshuffles."""
    import numpy as np

    ax, counts = axes(ax), np.arange(1, len(values) + 1)
    means = np.array(values, float).cumsum() / counts
    shown = np.unique(np.geomspace(1, len(values), 2000).round().astype(int))
    label = f" {fill(shorten(name, 150, placeholder=' …'), 60)} (ends at {means[-1]:.4g})"
    ax.plot(shown, means[shown - 1], label=label, color=series_color(len(ax.lines)))
    ax.set(xscale="log", xlabel="reshuffles so far (log scale)", ylabel="mean so far")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    legend(ax)
    return ax


def plot_heat_map(
    cells: Sequence[Sequence[Fraction]],
    ticks: Sequence[Sequence[str]],
    names: Sequence[str],
    notes: Sequence[str],
    ax: Axes | None,
) -> Axes:
    """A table of probabilities, laid out as it prints. An impossible cell is blank."""
    from matplotlib.colors import LinearSegmentedColormap
    from matplotlib.ticker import PercentFormatter

    ax = axes(ax, 4.6)
    shades = [[float(p) or float("nan") for p in row] for row in cells]
    colors = LinearSegmentedColormap.from_list("", ["#e9eff9", LAPIS])
    image = ax.imshow(shades, cmap=colors, vmin=0, aspect="auto", interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, label="probability", format=PercentFormatter(1))
    for axis, labels, name in zip((ax.yaxis, ax.xaxis), ticks, names, strict=True):
        step = len(labels) // 15 + 1
        axis.set_ticks(range(0, len(labels), step), labels[::step])
        as_written(axis.set_label_text(fill(shorten(name, 150, placeholder=" …"), 50)))
    if len(cells) <= 14 and len(cells[0]) <= 9:
        dark = max(map(max, cells)) * 3 / 5
        for y, row in enumerate(cells):
            for x, p in enumerate(row):
                text = "0" if not p else "<0.01%" if p < 1e-4 else percent(p)
                ink = "white" if p > dark else "black"
                ax.text(x, y, text, ha="center", va="center", size=8, color=ink)
    as_written(ax.set_title(fill(" ".join(notes).strip(), 90), fontsize="small"))
    return ax


def _deviation(variance: Fraction, what: str) -> float:
    if not variance:
        raise ValueError(f"this variable has only one value, so there is no {what} to draw")
    return sqrt(variance)


def poisson_curve(table: Table, mean: Fraction, cumulative: bool) -> Curve:
    """The Poisson chances with this mean, as far as the table or their own tail goes."""
    from scipy.stats import poisson

    if not all(x >= 0 and x == int(x) for x in table):
        raise ValueError("only a count, with values 0, 1, 2 and so on, has a Poisson approximation")
    last = int(max(*table, mean + 3 * sqrt(mean)))
    xs = range(0, last + 1, last // _POINTS + 1)
    label = f"Poisson, with mean {float(mean):.3g}"
    chances = (poisson.cdf if cumulative else poisson.pmf)(xs, float(mean))
    return Curve(label, xs, chances.tolist(), "C1s:")


def normal_curve(table: Table, mean: Fraction, variance: Fraction, cumulative: bool) -> Curve:
    """The density times the step between values, so that it can be read against the bars."""
    normal = NormalDist(float(mean), _deviation(variance, "normal curve"))
    step = float(min(b - a for a, b in pairwise(table)))
    low = min(float(min(table)), normal.mean - 3 * normal.stdev)
    high = max(float(max(table)), normal.mean + 3 * normal.stdev)
    xs = [low + (high - low) * i / _POINTS for i in range(_POINTS + 1)]
    label = f"normal, with mean {normal.mean:.3g} and standard deviation {normal.stdev:.3g}"
    ys = [normal.cdf(x) if cumulative else step * normal.pdf(x) for x in xs]
    return Curve(label, xs, ys, "C3-")


def chebyshev_lines(
    table_to: Callable[[float], Table], mean: Fraction, variance: Fraction, deviations: float
) -> Curve:
    """Two upright lines, labelled with the bound on what lies on or beyond them."""
    if not isinstance(deviations, Real) or not 0 < deviations < inf:
        raise ValueError(f"chebyshev is a number of standard deviations, not {quote(deviations)}")
    k = Fraction(exact_number(2 if deviations is True else deviations))
    reach = float(k) * _deviation(variance, "bound")
    table = table_to(mean + reach)
    beyond = 1 - sum(p for x, p in table.items() if abs(x - mean) < reach * (1 - 1e-12))
    noun = "standard deviation" if k == 1 else "standard deviations"
    label = (
        f"{float(k):.3g} {noun} out or more: "
        f"{percent(beyond)}; Chebyshev's bound: {percent(min(1 / k**2, 1))}"
    )
    low, high, top = float(mean) - reach, float(mean) + reach, float(max(table.values()))
    return Curve(label, [low, low, nan, high, high], [0, top, nan, 0, top], "C7--")
