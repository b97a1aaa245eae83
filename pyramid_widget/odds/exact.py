"""Fractions that take the same formats on every version of Python."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

_ONLY_PADDING = re.compile(r"(.?[<>^])?([1-9][0-9]*)?s?", re.DOTALL)


def _staying_exact(method: Callable[..., Any]) -> Any:
    def operate(*operands: Any) -> Any:
        result = method(*operands)
        return Exact(result) if isinstance(result, Fraction) else result

    return operate


class Exact(Fraction):
    """A ``Fraction`` that formats as a float does, unless the format only pads it.

    Arithmetic gives another, so ``f"{1 - answer:.2%}"`` works too.
    """

    def __format__(self, spec: str, /) -> str:
        return format(str(self) if _ONLY_PADDING.fullmatch(spec) else float(self), spec)

    def __repr__(self) -> str:
        return f"Fraction({self.numerator}, {self.denominator})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Fraction, (self.numerator, self.denominator)


for _name in (
    *("add", "sub", "mul", "truediv", "mod", "pow"),
    *("radd", "rsub", "rmul", "rtruediv", "rmod", "rpow"),
    *("neg", "pos", "abs", "round"),
):
    setattr(Exact, f"__{_name}__", _staying_exact(getattr(Fraction, f"__{_name}__")))
