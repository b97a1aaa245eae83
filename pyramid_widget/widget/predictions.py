"""A player's forecasts, scored against what happened and against the exact chances."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from html import escape
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from ..common.plotting import axes

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class Prediction(NamedTuple):
    """One forecast whose outcome is known."""

    question: str
    #: How many moves had been played when it was made.
    move: int
    guess: float
    exact: Fraction
    happened: bool


class Predictions:
    """The answers to ``board.ask``. A Brier score is a mean squared error: lower is better."""

    def __init__(self, rows: Iterable[Prediction]) -> None:
        self._rows = tuple(rows)

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def table(self) -> pd.DataFrame:
        """A row a forecast: ``question``, ``move``, ``guess``, ``exact`` and ``happened``."""
        import pandas as pd

        return pd.DataFrame(self._rows, columns=list(Prediction._fields)).astype({"exact": float})

    def _brier(self, field: str) -> float | None:
        errors = [(getattr(row, field) - row.happened) ** 2 for row in self._rows]
        return fmean(errors) if errors else None

    @property
    def brier(self) -> float | None:
        """The player's Brier score; ``None`` before any forecast has an outcome."""
        return self._brier("guess")

    @property
    def exact_brier(self) -> float | None:
        """The Brier score of always giving the exact chance, on the same draws."""
        return self._brier("exact")

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw calibration: how often it happened, against the forecast, in five bands."""
        if not self._rows:
            raise ValueError("there is nothing to plot: no forecast has an outcome yet")
        ax = axes(ax)
        ax.plot([0, 1], [0, 1], ":", color="gray", label="perfect calibration")
        for field, label, style in (("guess", "you", "o-"), ("exact", "exact chances", "s--")):
            bands = defaultdict(list)
            for row in self._rows:
                bands[min(int(5 * getattr(row, field)), 4)].append(row)
            points = [
                (fmean(getattr(r, field) for r in rows), fmean(r.happened for r in rows), len(rows))
                for _, rows in sorted(bands.items())
            ]
            xs, ys, _ = zip(*points, strict=True)
            (line,) = ax.plot(xs, ys, style, label=f"{label} (Brier {self._brier(field):.3f})")
            for x, y, count in points:
                offset = (6, 5) if field == "guess" else (6, -12)
                words = {"textcoords": "offset points", "color": line.get_color()}
                ax.annotate(f"n={count}", (x, y), offset, fontsize="small", **words)  # type: ignore[arg-type]
        ax.set(xlabel="forecast", ylabel="share that happened", ylim=(-0.08, 1.08))
        ax.legend(frameon=False)
        return ax

    def __repr__(self) -> str:
        if not self._rows:
            return "No forecast has an outcome yet."
        return (
            f"Brier score over {len(self)} forecast{'s' * (len(self) > 1)} (lower is better): "
            f"yours {self.brier:.3f}, the exact chances' {self.exact_brier:.3f}."
        )

    def _repr_html_(self) -> str:
        table = self.table.to_html(border=0, float_format="{:.3f}".format) if self._rows else ""
        return f"<p>{escape(repr(self))}</p>{table}"
