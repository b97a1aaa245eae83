"""Two variables together."""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction
from html import escape
from math import copysign, sqrt
from typing import TYPE_CHECKING

from .answers import (
    Answer,
    Exact,
    Formula,
    Working,
    answer_of,
    decimal,
    headline,
    space_html,
    written,
)
from .counting import mean_of
from .distributions import Distribution, shown
from .plots import plot_heat_map
from .questions import Question
from .space import Source
from .terms import NEVER, Number, limited, tick
from .variables import Event, Variable, as_variable, name_in, note_the_last_draw, pair_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_MOST_CELLS = 40_000


class Joint:
    """What ``joint`` returns. X is the first variable, and Y the second.

    Attributes:
        table: a dict from ``(x, y)`` to ``Fraction``, in order. ``both[x, y]`` reads it too.
        margins: the ``Distribution`` of X, and that of Y.
    """

    def __init__(self, first: Variable, second: Variable, game: Source, given: Event | None):
        parts = as_variable(first), as_variable(second)
        question = Question(pair_of(*parts), game, given)
        self._space = space = question.space
        self._names = [name_in(space, part) for part in parts]
        self._given = "" if given is None else f"given that {name_in(space, given)}"
        table = question.table()
        if len({x for x, _ in table}) * len({y for _, y in table}) > _MOST_CELLS:
            raise ValueError(f"a joint table can have at most {_MOST_CELLS:,} cells")
        self.table: dict[tuple[Number, Number], Fraction] = {k: Exact(p) for k, p in table.items()}
        margins = []
        for side, part in enumerate(parts):
            sums: dict[Number, Fraction] = defaultdict(Fraction)
            for pair, chance in table.items():
                tick()
                sums[pair[side]] += chance
            if NEVER in sums:
                note_the_last_draw(space)
            margins.append(
                Distribution(question.named(part), dict(sorted(sums.items())), space, None)
            )
        self.margins = margins[0], margins[1]

    def __getitem__(self, pair: tuple[Number, Number]) -> Fraction:
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise TypeError("give a value of each variable, as in both[1, 2]")
        return self.table.get(pair, Exact())

    __iter__ = None

    @property
    @limited()
    def covariance(self) -> Answer:
        """E(XY) − E(X) E(Y)."""
        a, b = (margin.mean for margin in self.margins)
        products: dict[Number, Fraction] = defaultdict(Fraction)
        for (x, y), chance in self.table.items():
            tick()
            products[x * y] += chance
        both = float(mean_of(products)) if isinstance(a, float) else mean_of(products)
        formula = Formula(
            "E(XY) − E(X) × E(Y)", f"{written(both)} − ({written(a)}) × ({written(b)})"
        )
        name = ", ".join(filter(None, [*self._names, self._given]))
        return answer_of(both - a * b, Working(f"Cov({name})", self._space, lambda: formula))

    @property
    def correlation(self) -> float:
        """The covariance over the product of the standard deviations."""
        spread = self.margins[0].variance * self.margins[1].variance
        if not spread:
            raise ValueError("there is no correlation, since one of the variables never varies")
        covariance = self.covariance
        return copysign(sqrt(covariance**2 / spread), -1 if covariance < 0 else 1)

    @property
    def conditional_means(self) -> dict[Number, Number]:
        """E(Y given X = x) for each x. For X given Y, swap the variables in ``joint``."""
        means: dict[Number, Number] = defaultdict(Exact)
        for (x, y), chance in self.table.items():
            means[x] += y * chance / self.margins[0][x]
        return dict(means)

    @property
    def independent(self) -> bool:
        """Whether every cell is exactly the product of its margins."""
        return self._dependence() is None

    def _dependence(self) -> str | None:
        down, across = self.margins
        for x, p in down.table.items():
            for y, q in across.table.items():
                if self[x, y] != p * q:
                    return f"P(X = {shown(x)} and Y = {shown(y)}) is {self[x, y]}, not {p} × {q}"
        return None

    def _grid(self) -> list[list[Fraction]]:
        """The cells, with a last column and a last row of margins."""
        down, across = (margin.table for margin in self.margins)
        rows = [[*(self[x, y] for y in across), p] for x, p in down.items()]
        return [*rows, [*across.values(), Exact(1)]]

    def to_frame(self) -> pd.DataFrame:
        """The probabilities as floats, with X down and Y across, and no margins."""
        import pandas as pd

        down, across = (
            pd.Index(margin.to_frame()["value"], name=name)
            for margin, name in zip(self.margins, self._names, strict=True)
        )
        return pd.DataFrame([row[:-1] for row in self._grid()[:-1]], down, across, dtype=float)

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the table as a heat map."""
        ticks = [list(map(shown, margin.table)) for margin in self.margins]
        cells = [row[:-1] for row in self._grid()[:-1]]
        return plot_heat_map(cells, ticks, self._names, [self._given, *self._space.notes], ax)

    def _cells(self) -> list[list[str]]:
        down, across = self.margins
        labels = [*(f"X = {shown(x)}" for x in down.table), "total"]
        means = [
            "none" if mean == NEVER else written(mean) for mean in self.conditional_means.values()
        ]
        rows = zip(labels, self._grid(), [*means, ""], strict=True)
        head = ["", *(f"Y = {shown(y)}" for y in across.table), "total", "E(Y given X)"]
        return [head, *([label, *map(written, row), mean] for label, row, mean in rows)]

    def _heading(self) -> list[str]:
        return [f"X is {self._names[0]}", f"Y is {self._names[1]}", *filter(None, [self._given])]

    def _findings(self) -> list[str]:
        lines = []
        if not any(NEVER in margin.table for margin in self.margins):
            lines.append(f"covariance {headline(self.covariance, False)}")
            if all(margin.variance for margin in self.margins):
                lines[0] += f", correlation {decimal(self.correlation)}"
        if why := self._dependence():
            return [*lines, f"not independent: {why}"]
        return [*lines, "independent: every cell is the product of its margins"]

    def __repr__(self) -> str:
        cells = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        rows = ["  ".join(map(str.rjust, row, widths)).rstrip() for row in cells]
        return "\n".join([*self._heading(), *rows, *self._findings(), *self._space.notes])

    def _repr_html_(self) -> str:
        head, *body = self._cells()
        rows = f"<tr><th>{'</th><th>'.join(head)}</th></tr>" + "".join(
            f"<tr><th>{label}</th><td>{'</td><td>'.join(rest)}</td></tr>" for label, *rest in body
        )
        return (
            f"<div>{'<br>'.join(map(escape, self._heading()))}</div>"
            f'<div style="overflow-x:auto;white-space:nowrap"><table>{rows}</table></div>'
            f"<div>{'<br>'.join(self._findings())}</div>" + space_html(self._space, frozenset())
        )


@limited()
def joint(
    first: Variable, second: Variable, game: Source = None, given: Event | None = None
) -> Joint:
    """Two variables' exact joint distribution. ``game`` and ``given`` are as in ``probability``.

    >>> from pyramid_widget import count
    >>> print(joint(count(rank="K", row=7), count(rank="K")).covariance)
    -672/2873
    """
    if isinstance(game, Variable):
        raise TypeError(
            "joint takes two variables, and then the game. To fix a third, pass given=(z == 1)"
        )
    return Joint(first, second, game, given)
