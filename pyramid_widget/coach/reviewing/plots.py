"""A review's plot. Importing this loads matplotlib."""

from __future__ import annotations

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ...common.plotting import GOLD, LAPIS, RED, axes
from .steps import Step


def plot_review(opening: float, steps: Sequence[Step], ax: Axes | None) -> Axes:
    """The chance after each move: dashed where it is estimated."""
    ax = axes(ax)
    chances = [opening, *(step.chance for step in steps)]
    for exact, style, label in ((False, "--", "estimated chance"), (True, "-", "exact chance")):
        xs: list[float] = []
        ys: list[float] = []
        for n, step in enumerate(steps, 1):
            if step.exact == exact:
                joined = n > 1 and steps[n - 2].exact == exact
                xs += [n] if joined else [float("nan"), n - 1, n]
                ys += chances[n : n + 1] if joined else [float("nan"), *chances[n - 1 : n + 1]]
        if xs:
            ax.plot(xs, ys, style, color=LAPIS, label=label)
    ax.plot([0], [opening], ".", color=LAPIS)
    for verdict, marker, color in (
        ("mistake", "v", RED),
        ("doubtful", "v", GOLD),
        ("bad luck", "o", GOLD),
    ):
        marked = [(n, step) for n, step in enumerate(steps, 1) if step.verdict == verdict]
        if marked:
            points = [n for n, _ in marked], [step.chance for _, step in marked]
            ax.plot(*points, marker, color=color, markersize=9, label=verdict, clip_on=False)
    top = min(1, 1.25 * max(chances)) or 1
    ax.set(xlabel="moves played", ylabel="chance to win, following the hints")
    ax.set(xlim=(-0.5, max(len(steps), 1) + 0.5), ylim=(-0.03 * top, 1.03 * top))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    if steps:
        ax.legend(frameon=False, ncols=4, loc="lower center", bbox_to_anchor=(0.5, 1))
    return ax
