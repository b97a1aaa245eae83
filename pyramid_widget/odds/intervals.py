"""95% confidence intervals for a mean."""

from __future__ import annotations

from ..common.proportions import Interval
from .answers import decimal


class MeanInterval(Interval):
    """An interval for something other than a proportion."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"{decimal(self.low)} to {decimal(self.high)}"


def student(mean: float, std: float, n: int) -> Interval:
    """Student's t interval."""
    from scipy.stats import t

    reach = float(t.ppf(0.975, n - 1)) * std / n**0.5
    return MeanInterval(mean - reach, mean + reach)
