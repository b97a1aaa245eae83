"""The textbook's approximations to a distribution, as lines to draw over its bars."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise
from math import inf, nan, sqrt
from numbers import Real
from statistics import NormalDist

from ..common.messages import quote
from ..common.proportions import percent
from .plots import Curve, Table
from .variables import exact_number

_POINTS = 400


def _deviation(variance: Fraction, what: str) -> float:
    if not variance:
        raise ValueError(f"this variable has only one value, so there is no {what} to draw")
    return sqrt(variance)


def poisson_curve(table: Table, mean: Fraction) -> Curve:
    """The Poisson chances with this mean, as far as the table or their own tail goes."""
    from scipy.stats import poisson

    if not all(x >= 0 and x == int(x) for x in table):
        raise ValueError("only a count, with values 0, 1, 2 and so on, has a Poisson approximation")
    last = int(max(*table, mean + 3 * sqrt(mean)))
    xs = range(0, last + 1, last // _POINTS + 1)
    label = f"Poisson, with mean {float(mean):.3g}"
    return Curve(label, xs, poisson.pmf(xs, float(mean)).tolist(), "C1s:")


def normal_curve(table: Table, mean: Fraction, variance: Fraction) -> Curve:
    """The density times the step between values, so that it can be read against the bars."""
    normal = NormalDist(float(mean), _deviation(variance, "normal curve"))
    step = float(min(b - a for a, b in pairwise(table)))
    low = min(float(min(table)), normal.mean - 3 * normal.stdev)
    high = max(float(max(table)), normal.mean + 3 * normal.stdev)
    xs = [low + (high - low) * i / _POINTS for i in range(_POINTS + 1)]
    label = f"normal, with mean {normal.mean:.3g} and standard deviation {normal.stdev:.3g}"
    return Curve(label, xs, [step * normal.pdf(x) for x in xs], "C3-")


def chebyshev_lines(table: Table, mean: Fraction, variance: Fraction, deviations: float) -> Curve:
    """Two upright lines, labelled with the bound on what lies on or beyond them."""
    if not isinstance(deviations, Real) or not 0 < deviations < inf:
        raise ValueError(f"chebyshev is a number of standard deviations, not {quote(deviations)}")
    k = Fraction(exact_number(2 if deviations is True else deviations))
    reach = float(k) * _deviation(variance, "bound")
    beyond = sum(p for x, p in table.items() if abs(x - mean) >= reach * (1 - 1e-12))
    label = (
        f"{float(k):.3g} standard deviation{'s' * (k != 1)} out or more: "
        f"{percent(beyond)}; Chebyshev's bound: {percent(min(1 / k**2, 1))}"
    )
    low, high, top = float(mean) - reach, float(mean) + reach, float(max(table.values()))
    return Curve(label, [low, low, nan, high, high], [0, top, nan, 0, top], "C7--")
