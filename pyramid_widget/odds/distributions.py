"""A variable's exact distribution, and samples from it."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from html import escape
from itertools import accumulate
from math import comb, fsum, sqrt
from numbers import Real
from typing import TYPE_CHECKING

from ..common.messages import quote
from ..common.proportions import Interval, percent, wilson
from .answers import Answer, Exact, Working, decimal, headline, space_html
from .formulas import Formula, counted_cards, expectation_formula, mean_of, only_count
from .plots import Chart, chebyshev_lines, normal_curve, plot_distribution, poisson_curve
from .space import Space
from .terms import NEVER, Number, Term, Total, limited
from .variables import exact_number

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def shown(value: Number) -> str:
    """A value in a table."""
    return "never" if value == NEVER else str(value)


class Distribution:
    """Every value that a variable can take, with its exact probability.

    Attributes:
        table: a dict from value to ``Fraction``, in order. ``distribution[value]`` reads it too.
            A wait that never ends has the value ``math.inf``.
    """

    def __init__(self, name: str, table: dict[Number, Fraction], space: Space, term: Term | None):
        self.table: dict[Number, Fraction] = {x: Exact(p) for x, p in table.items()}
        self._name, self._space, self._term = name, space, term

    def __getitem__(self, value: Number) -> Fraction:
        return self.table.get(value, Exact())

    __iter__ = None  # or Python would iterate by indexing, for ever

    @property
    @limited()
    def mean(self) -> Answer:
        """The expectation."""
        if NEVER in self.table:
            raise ValueError(
                f"{self._name} has no expectation: with probability {self.table[NEVER]} the card "
                f"never comes. Rule that out, as in given=draws_until(...) <= {self._space.draws}"
            )
        value = mean_of(self.table)
        working = Working(
            f"E({self._name})",
            self._space,
            lambda: expectation_formula(self._term, self._space.pool, self.table),
        )
        return Answer(value, _working=working)

    @property
    @limited()
    def variance(self) -> Answer:
        """The variance."""
        mean = self.mean
        square = mean_of(self.table, 2)
        formula = Formula("E(X²) − E(X)²", f"{square} − ({mean})²")
        working = Working(f"Var({self._name})", self._space, lambda: formula)
        return Answer(square - mean**2, _working=working)

    @property
    def std(self) -> float:
        """The standard deviation: the variance's square root, and so not exact."""
        return sqrt(self.variance)

    def cdf(self, value: Number) -> Fraction:
        """The probability of this value or less."""
        if not isinstance(value, Real) or value != value:
            raise TypeError(f"cdf takes a number, not {quote(value)}")
        limit = -NEVER if value == -NEVER else exact_number(value)
        return sum((chance for x, chance in self.table.items() if x <= limit), Exact())

    def to_frame(self) -> pd.DataFrame:
        """A row a value: ``value``, ``probability`` and ``cumulative``, as pandas' own numbers."""
        import pandas as pd

        chances = self.table.values()
        return pd.DataFrame(
            {
                "value": [x if isinstance(x, int) else float(x) for x in self.table],
                "probability": list(map(float, chances)),
                "cumulative": list(map(float, accumulate(chances))),
            }
        )

    @property
    def binomial(self) -> dict[Number, Fraction]:
        """A count's table if each card were put back before the next draw."""
        term, pool = self._term, self._space.pool
        if not isinstance(term, Total) or not only_count(term):
            raise ValueError(
                "only a count among unseen cards, with no condition, has a binomial approximation"
            )
        n, p = len(term.places), Exact(len(counted_cards(term, pool)), len(pool))
        return {x: comb(n, x) * p**x * (1 - p) ** (n - x) for x in range(n + 1)}

    def plot(
        self,
        *,
        binomial: bool = False,
        poisson: bool = False,
        normal: bool = False,
        chebyshev: float | None = None,
        sample: Sample | None = None,
        ax: Axes | None = None,
    ) -> Axes:
        """Draw it as bars. Distributions drawn on one ``ax`` stand side by side.

        Args:
            binomial: add bars for drawing with replacement.
            poisson: add the Poisson distribution with the same mean.
            normal: add the normal curve with the same mean and variance.
            chebyshev: mark so many standard deviations each side of the mean, or 2 for ``True``,
                and give Chebyshev's bound on what lies that far out, with the exact chance.
            sample: add its shares, as dots.
            ax: matplotlib axes to draw on, in place of new ones.
        """
        curves = []
        if poisson:
            curves.append(poisson_curve(self.table, self.mean))
        if normal:
            curves.append(normal_curve(self.table, self.mean, self.variance))
        if chebyshev is not None and chebyshev is not False:
            curves.append(chebyshev_lines(self.table, self.mean, self.variance, chebyshev))
        bars = {"exact": self.table}
        if binomial:
            bars["binomial (with replacement)"] = self.binomial
        dots = {f"{len(sample):,} reshuffles": sample.table} if sample else {}
        return plot_distribution(Chart(self._name, bars, dots, self._space.notes, curves), ax)

    def _moments(self) -> list[str]:
        if NEVER in self.table:
            return []
        mean, variance = headline(self.mean, False), headline(self.variance, False)
        return [f"mean {mean}", f"variance {variance}", f"standard deviation {decimal(self.std)}"]

    def __repr__(self) -> str:
        rows = [f"  {shown(x)}: {p} ({percent(p)})" for x, p in self.table.items()]
        return "\n".join([self._name, *rows, *self._moments(), *self._space.notes])

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{shown(x)}</td><td>{p}</td><td>{percent(p)}</td></tr>"
            for x, p in self.table.items()
        )
        term, pool = self._term, self._space.pool
        return (
            f"<div>The distribution of {escape(self._name)}</div>"
            f"<table><tr><th>value</th><th>probability</th><th></th></tr>{rows}</table>"
            f"<div>{', '.join(self._moments())}</div>"
            + space_html(self._space, frozenset() if term is None else counted_cards(term, pool))
        )


class Sample:
    """A variable's values over many reshuffles of the unseen cards.

    Attributes:
        values: one for each reshuffle; for an event, 1 or 0.
        seed: the seed that repeats them.
    """

    _is_event, _undecided, _played = False, 0, False  # for pickles that lack them

    def __init__(
        self,
        name: str,
        values: tuple[Number, ...],
        seed: int | str,
        space: Space,
        is_event: bool = False,
        undecided: int = 0,
    ) -> None:
        self.values, self.seed = values, seed
        self._is_event, self._undecided, self._played = is_event, undecided, bool(space.played)
        self._name, self._notes = name, space.notes

    def __len__(self) -> int:
        return len(self.values)

    @property
    def mean(self) -> float:
        """The average, which estimates the expectation, or an event's probability."""
        return float(sum(self.values) / len(self))

    @property
    def table(self) -> dict[Number, Fraction]:
        """The share of the reshuffles that gave each value."""
        return {x: Exact(n, len(self)) for x, n in sorted(Counter(self.values).items())}

    @property
    def interval(self) -> Interval:
        """The mean's 95% interval: Wilson's for an event, and Student's t for any other variable.

        An event's is widened to allow for any games that the solver left undecided.
        """
        n, mean = len(self), self.mean
        if self._is_event:
            hits, spare = self.values.count(1), self._undecided
            return Interval(
                wilson(max(hits - spare, 0), n).low, wilson(min(hits + spare, n), n).high
            )
        if n < 2 or mean == NEVER:
            why = "needs at least 2 values" if n < 2 else "needs a mean, and some waits never ended"
            raise ValueError(f"an interval {why}")
        from scipy.stats import t

        std = sqrt(fsum((x - mean) ** 2 for x in self.values) / (n - 1))
        reach = float(t.ppf(0.975, n - 1)) * std / n**0.5
        return MeanInterval(mean - reach, mean + reach)

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the share of the reshuffles that gave each value, beside anything on ``ax``."""
        label = f"{len(self):,} reshuffles"
        chart = Chart(f"{self._name} ({label})", {label: self.table}, {}, self._notes)
        return plot_distribution(chart, ax, "share of the reshuffles")

    def __repr__(self) -> str:
        line = f"Estimate for {self._name}: {decimal(self.mean)} over {len(self):,} reshuffles"
        if self._played and len(self) > 1 and self.mean != NEVER:
            kind = "Wilson interval" if self._is_event else "interval"
            line += f"\n95% {kind}: {self.interval}"
        return "\n".join([line, *self._notes])


class MeanInterval(Interval):
    """An interval for something other than a proportion."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"{decimal(self.low)} to {decimal(self.high)}"
