"""A proportion in words, and its confidence interval."""

from fractions import Fraction
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple


def percent(chance: Fraction | float) -> str:
    """A percentage to three figures, which reads 0% or 100% only when it is."""
    if chance < 0:  # a difference of two
        return f"{float(chance) * 100:.3g}%"
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    if chance < 1e-6:
        return "under 0.0001%"
    if chance > 0.999:
        return "over 99.9%"
    figures = 4 if chance * 10_000 % 1 == 0 else 3  # 5/16 is exactly 31.25%
    return f"{float(chance) * 100:.{figures}g}%"


class Interval(NamedTuple):
    """A 95% confidence interval. ``value in interval`` says whether it covers the value."""

    low: float
    high: float

    def __contains__(self, value: object) -> bool:
        return bool(self.low <= value <= self.high)  # type: ignore[operator]

    def __str__(self) -> str:
        return f"{percent(self.low)} to {percent(self.high)}"


def wilson(wins: int, n: int, level: float = 0.95) -> Interval:
    """Wilson's score interval. scipy has it, but takes a second to load, which a click cannot."""
    z = NormalDist().inv_cdf((1 + level) / 2)
    middle, reach = wins + z * z / 2, z * sqrt(wins * (n - wins) / n + z * z / 4)
    low, high = (float(middle + side * reach) / (n + z * z) for side in (-1, 1))
    return Interval(low if wins else 0.0, high if wins < n else 1.0)


def wilson_between(fewest: int, most: int, n: int) -> Interval:
    """The same, where some results are undecided and may go either way."""
    return Interval(wilson(fewest, n).low, wilson(most, n).high)
