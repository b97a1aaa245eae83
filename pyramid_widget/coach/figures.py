"""A chance in words, with no more figures than it deserves."""

from __future__ import annotations

from fractions import Fraction

from ..common.proportions import percent
from .judge import Worth

#: A longer fraction is no help to a reader.
_LONGEST_DENOMINATOR = 10_000


def _points(share: float, decimals: bool) -> str:
    return f"{100 * share:.{int(decimals)}f}".removesuffix(".0")


def figure(worth: Worth) -> str:
    """Such as "62%", or "1.4%" near the ends. Only a proof reads 0% or 100%."""
    chance = worth.chance
    if worth.is_undecided:
        return "undecided"
    if isinstance(chance, Fraction):
        return percent(chance)
    if not 0.001 <= chance <= 0.995:
        return "near 0%" if chance < 0.5 else "near 100%"
    return f"{_points(chance, not 0.095 < chance < 0.985)}%"


def about(worth: Worth) -> str:
    """``figure``, marked if it is an estimate."""
    words = figure(worth)
    return f"about {words}" if words[0].isdigit() and not worth.exact else words


def with_error(worth: Worth) -> str:
    """Such as "62% ± 4%", or if it is exact "11/12 ≈ 91.7%"."""
    words, chance, error = figure(worth), worth.chance, max(worth.error, 0.001)
    if isinstance(chance, Fraction):
        if not 1 < chance.denominator <= _LONGEST_DENOMINATOR or not words[0].isdigit():
            return words
        return f"{chance} {'=' if Fraction(words[:-1]) == 100 * chance else '≈'} {words}"
    if words.startswith("near"):
        reach = min(chance, 1 - chance) + error
        if chance < 0.5:
            return f"under {_points(reach, reach < 0.01)}%"
        return f"over {_points(1 - reach, reach < 0.01)}%"
    return (
        words
        if worth.is_undecided
        else f"{words} ± {_points(error, '.' in words or error < 0.01)}%"
    )
