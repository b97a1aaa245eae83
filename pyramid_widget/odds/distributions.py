"""A variable's exact distribution, and samples from it."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import ceil, comb, fsum, sqrt
from numbers import Real
from typing import TYPE_CHECKING

from ..common.messages import quote
from ..common.proportions import Interval, percent, wilson_between
from ..game import Card
from .answers import (
    Answer,
    Exact,
    Tabulated,
    answer_of,
    counted_cards,
    decimal,
    expectation_formula,
    headline,
    law_of,
    only_count,
    variance_formula,
    written,
)
from .counting import mean_of
from .endless import Tail
from .plots import (
    Chart,
    chebyshev_lines,
    normal_curve,
    plot_distribution,
    plot_running_mean,
    poisson_curve,
)
from .space import Space
from .terms import NEVER, Number, Term, TooLargeError, Total, apply, limited
from .variables import exact_number

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from .questions import Question


def shown(value: Number) -> str:
    """A value in a table."""
    if isinstance(value, Tail):
        return repr(value)
    return "never" if value == NEVER else written(value)


class Distribution(Tabulated):
    """Every value that a variable can take, with its exact probability.

    Attributes:
        table: a dict from value to ``Fraction``, in order. ``distribution[value]`` reads it too.
            A wait that never ends has the value ``math.inf``. Where each card is put back, a wait's
            last row is its tail, such as ``39 or more``. All else here looks past that row.
    """

    def __init__(
        self,
        name: str,
        table: dict[Number, Fraction],
        space: Space,
        term: Term | None,
        question: Question | None = None,
    ) -> None:
        self.table: dict[Number, Fraction] = {x: Exact(p) for x, p in table.items()}
        self._name, self._space, self._term = name, space, term
        #: What can go on past the tail, if there is one.
        self._endless = question if isinstance(next(reversed(table)), Tail) else None

    @limited()
    def _reaching(self, value: Number) -> dict[Number, Fraction]:
        """The table without any tail, continued as far as this value."""
        table, tail = self.table, next(reversed(self.table))
        if self._endless and isinstance(tail, Tail) and tail.least <= value < NEVER:
            table = self._endless.table(value)
        return {x: Exact(p) for x, p in table.items() if not isinstance(x, Tail)}

    def __getitem__(self, value: Number) -> Fraction:
        if self._endless and isinstance(value, Real) and not isinstance(value, Tail):
            return self._reaching(value).get(value, Exact())
        return self.table.get(value, Exact())

    def _moment(self, power: int) -> Fraction | float:
        if self._endless:
            mean = self._endless.mean(apply("**", self._endless.bare, power))
            return float(mean) if isinstance(self._endless.rounded(mean), float) else mean
        if NEVER in self.table:
            raise ValueError(
                f"{self._name} has no expectation: with probability {self.table[NEVER]} the card "
                f"never comes. Rule that out, as in given=draws_until(...) <= {self._space.draws}"
            )
        mean = mean_of(self.table, power)
        return float(mean) if isinstance(next(iter(self.table)), float) else mean

    @property
    @limited()
    def mean(self) -> Answer:
        """The expectation."""
        value, table = self._moment(1), {} if self._endless else self.table
        explain = partial(expectation_formula, self._term, self._space, table, value)
        return answer_of(value, f"E({self._name})", self._space, explain)

    @property
    @limited()
    def variance(self) -> Answer:
        """The variance."""
        mean, square = self._moment(1), self._moment(2)
        value = square - mean**2
        if isinstance(mean, float) and not self._endless:  # with no loss of figures
            value = float(mean_of(self.table, 2) - mean_of(self.table) ** 2)
        formula = variance_formula(self._term, self._space, square, mean)
        return answer_of(value, f"Var({self._name})", self._space, formula)

    @property
    def std(self) -> float:
        """The standard deviation: the variance's square root, and so not exact."""
        return sqrt(self.variance)

    def cdf(self, value: Number) -> Fraction:
        """The probability of this value or less."""
        if not isinstance(value, Real) or value != value:
            raise TypeError(f"cdf takes a number, not {quote(value)}")
        if abs(value) == NEVER:
            return Exact(value > 0)
        limit = exact_number(value)
        table = self._reaching(limit)
        return sum((p for x, p in table.items() if exact_number(x) <= limit), Exact())

    def quantile(self, p: float | Fraction) -> Number:
        """The least value whose ``cdf`` is at least ``p``."""
        if not isinstance(p, Real) or not 0 <= p <= 1:
            raise ValueError(f"quantile takes a probability from 0 to 1, not {quote(p)}")
        wanted, reach = exact_number(p), 0
        if self._endless and wanted == 1:
            return NEVER
        while True:
            table = self._reaching(reach)
            for value, chance in zip(table, accumulate(table.values()), strict=True):
                if chance >= wanted:
                    return value
            reach = 2 * max(reach, ceil(value), 1)

    @property
    def median(self) -> Number:
        """The least value whose ``cdf`` is at least one half."""
        return self.quantile(Fraction(1, 2))

    def to_frame(self) -> pd.DataFrame:
        """A row a value: ``value``, ``probability`` and ``cumulative``, as pandas' own numbers."""
        import pandas as pd

        values = [x if isinstance(x, int) else float(x) for x in self.table]
        frame = pd.DataFrame({"value": values, "probability": map(float, self.table.values())})
        return frame.assign(cumulative=[float(p) for p in accumulate(self.table.values())])

    @property
    def binomial(self) -> dict[Number, Fraction]:
        """A count's table if each card were put back before the next draw."""
        term, pool = self._term, self._space.pool
        if not isinstance(term, Total) or not only_count(term):
            raise ValueError(
                "only a count among unseen cards, with no condition, has a binomial approximation"
            )
        n, p = len(term.places), Exact(sum(term.weights[card.number] for card in pool), len(pool))
        return {x: comb(n, x) * p**x * (1 - p) ** (n - x) for x in range(n + 1)}

    def plot(
        self,
        *,
        binomial: bool = False,
        poisson: bool = False,
        normal: bool = False,
        chebyshev: float | None = None,
        sample: Sample | None = None,
        cumulative: bool = False,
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
            cumulative: draw the chance of each value or less, as steps.
            ax: matplotlib axes to draw on, in place of new ones.
        """
        table = self._reaching(max(sample.values) if sample else -NEVER)
        notes, curves = self._space.notes, []
        if poisson:
            curves.append(poisson_curve(table, self.mean, cumulative))
        if normal:
            curves.append(normal_curve(table, self.mean, self.variance, cumulative))
        if chebyshev is not None and chebyshev is not False:
            curves.append(chebyshev_lines(self._reaching, self.mean, self.variance, chebyshev))
        if self._endless:
            rest = percent(1 - sum(table.values()))
            notes += (f"The chance of more than {shown(max(table))} is {rest}.",)
        bars = {"exact": table}
        if binomial:
            bars["binomial (with replacement)"] = self.binomial
        dots = {f"{len(sample):,} reshuffles": sample.table} if sample else {}
        return plot_distribution(Chart(self._name, bars, dots, notes, curves, cumulative), ax)

    def _heading(self) -> list[str]:
        return [f"The distribution of {self._name}"]

    def _cells(self) -> list[list[str]]:
        rows = [[shown(x), written(p), percent(p)] for x, p in self.table.items()]
        return [["value", "probability", ""], *rows]

    def _findings(self) -> list[str]:
        law = law_of(self._term, self._space)
        lines = [str(law)] if law else []
        if self._endless or NEVER not in self.table:
            with suppress(TooLargeError):
                lines.append(f"mean {headline(self.mean, False)}")
                lines.append(f"variance {headline(self.variance, False)}")
                lines.append(f"standard deviation {decimal(self.std)}")
        return lines

    def __repr__(self) -> str:
        rows = [f"  {x}: {p} ({rounded})" for x, p, rounded in self._cells()[1:]]
        return "\n".join([self._name, *rows, *self._findings(), *self._space.notes])

    def _marked(self) -> frozenset[Card]:
        return counted_cards(self._term, self._space.pool)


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
    def std(self) -> float:
        """The sample's standard deviation, with ``n - 1`` as the divisor."""
        n, mean = len(self), self.mean
        if n < 2 or mean == NEVER:
            why = "needs at least 2 values" if n < 2 else "needs a mean, and some waits never ended"
            raise ValueError(f"a standard deviation or an interval {why}")
        return sqrt(fsum((x - mean) ** 2 for x in self.values) / (n - 1))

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
            return wilson_between(max(hits - spare, 0), min(hits + spare, n), n)
        from scipy.stats import t

        reach = self.std * float(t.ppf(0.975, n - 1)) / n**0.5
        return MeanInterval(mean - reach, mean + reach)

    def plot(self, *, running: bool = False, ax: Axes | None = None) -> Axes:
        """Draw the share of the reshuffles that gave each value, beside anything on ``ax``.

        With ``running=True``, draw the mean as the reshuffles add up.
        """
        if running:
            if self.mean == NEVER:
                raise ValueError("there is no mean to draw, since some waits never ended")
            return plot_running_mean(self._name, self.values, ax)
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
