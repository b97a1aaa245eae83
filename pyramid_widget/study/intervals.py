"""95% confidence intervals for a proportion, and for the difference of two."""

from __future__ import annotations

from math import hypot, sqrt
from typing import NamedTuple

from ..game import percent


class Interval(NamedTuple):
    """A 95% confidence interval. ``value in interval`` says whether it covers the value."""

    low: float
    high: float

    def __contains__(self, value: object) -> bool:
        return bool(self.low <= value <= self.high)  # type: ignore[operator]

    def __str__(self) -> str:
        return f"{percent(self.low)} to {percent(self.high)}"


def wilson(wins: int, n: int) -> Interval:
    """Wilson's score interval."""
    from scipy.stats import binomtest

    low, high = binomtest(wins, n).proportion_ci(method="wilson")
    return Interval(float(low), float(high))


def difference(first: int, second: int, n: int, correlation: float = 0.0) -> Interval:
    """Newcombe's interval for ``first / n - second / n``, made from the two Wilson intervals."""
    a, b = wilson(first, n), wilson(second, n)
    p, q = first / n, second / n

    def reach(x: float, y: float) -> float:
        return sqrt(max(hypot(x, y) ** 2 - 2 * correlation * x * y, 0))

    return Interval(p - q - reach(p - a.low, b.high - q), p - q + reach(a.high - p, q - b.low))


def paired_difference(both: int, only_first: int, only_second: int, neither: int) -> Interval:
    """The same for paired outcomes, with Newcombe's corrected correlation."""
    n = both + only_first + only_second + neither
    first, second = both + only_first, both + only_second
    cross = both * neither - only_first * only_second
    spread = sqrt(first * (n - first) * second * (n - second))
    correlation = (max(cross - n / 2, 0) if cross > 0 else cross) / spread if spread else 0.0
    return difference(first, second, n, correlation)
