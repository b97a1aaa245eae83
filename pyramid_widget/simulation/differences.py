"""95% confidence intervals for the difference of two proportions."""

from __future__ import annotations

from math import hypot, sqrt

from ..common.proportions import Interval, wilson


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
