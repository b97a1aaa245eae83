"""95% confidence intervals for a proportion and for a mean."""

from __future__ import annotations

from typing import NamedTuple

from ..game import percent
from .answers import decimal


class Interval(NamedTuple):
    """A 95% confidence interval. ``value in interval`` says whether it covers the value."""

    low: float
    high: float

    def __contains__(self, value: object) -> bool:
        return bool(self.low <= value <= self.high)  # type: ignore[operator]

    def __str__(self) -> str:
        return f"{percent(self.low)} to {percent(self.high)}"


class MeanInterval(Interval):
    """An interval for something other than a proportion."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"{decimal(self.low)} to {decimal(self.high)}"


def wilson(wins: int, n: int) -> Interval:
    """Wilson's score interval."""
    from scipy.stats import binomtest

    low, high = binomtest(wins, n).proportion_ci(method="wilson")
    return Interval(float(low), float(high))


def student(mean: float, std: float, n: int) -> Interval:
    """Student's t interval."""
    from scipy.stats import t

    reach = float(t.ppf(0.975, n - 1)) * std / n**0.5
    return MeanInterval(mean - reach, mean + reach)
