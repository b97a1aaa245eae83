"""Random variables and events, and the operators that combine them."""

from __future__ import annotations

import numbers
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NoReturn

from ..game import quote, whole_number
from .space import Space
from .terms import NEVER, Term, apply

_WORDS = {
    "<": "is less than",
    "<=": "is at most",
    ">": "is more than",
    ">=": "is at least",
    "==": "is",
    "!=": "is not",
    "&": "and",
    "|": "or",
    "*": "×",
    "-": "−",
    "**": "^",
}


class Variable:
    """A number that depends on the order of the unseen cards, such as ``count(...)``.

    Variables take ``+ - * / **``. Comparing one gives an ``Event``.
    """

    __array_ufunc__ = None  # so that numpy's numbers leave the arithmetic to us

    def __init__(
        self,
        text: str,
        leaf: Callable[[Space], Term] | None = None,
        op: str = "",
        parts: tuple[Variable, ...] = (),
    ) -> None:
        self._text, self._leaf, self._op, self._parts = text, leaf, op, parts

    def _term(self, space: Space) -> Term:
        if self._leaf:
            return self._leaf(space)
        combine = space.add if self._op == "+" else partial(apply, self._op)
        return combine(*[part._term(space) for part in self._parts])

    def __repr__(self) -> str:
        return self._text

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "an event is not yet true or false: pass it to probability(). Combine events with "
            "& | ~ instead of and, or, not, with each comparison in brackets: (1 <= x) & (x <= 3)"
        )

    __hash__ = object.__hash__

    def __add__(self, other: Operand) -> Variable:
        return _arithmetic("+", self, other)

    def __radd__(self, other: Operand) -> Variable:
        return self if type(other) is int and other == 0 else _arithmetic("+", other, self)

    def __sub__(self, other: Operand) -> Variable:
        return _arithmetic("-", self, other)

    def __rsub__(self, other: Operand) -> Variable:
        return _arithmetic("-", other, self)

    def __mul__(self, other: Operand) -> Variable:
        return _arithmetic("*", self, other)

    def __rmul__(self, other: Operand) -> Variable:
        return _arithmetic("*", other, self)

    def __truediv__(self, other: Operand) -> Variable:
        return _arithmetic("/", self, other)

    def __rtruediv__(self, other: Operand) -> Variable:
        return _arithmetic("/", other, self)

    def __pow__(self, power: int) -> Variable:
        return _arithmetic("**", self, whole_number("a power", power))

    def __neg__(self) -> Variable:
        return _arithmetic("*", -1, self)

    def __lt__(self, other: Operand) -> Event:
        return _comparison("<", self, other)

    def __le__(self, other: Operand) -> Event:
        return _comparison("<=", self, other)

    def __gt__(self, other: Operand) -> Event:
        return _comparison(">", self, other)

    def __ge__(self, other: Operand) -> Event:
        return _comparison(">=", self, other)

    def __eq__(self, other: Operand) -> Event:  # type: ignore[override]
        return _comparison("==", self, other)

    def __ne__(self, other: Operand) -> Event:  # type: ignore[override]
        return _comparison("!=", self, other)

    def __and__(self, other: Event) -> Event:
        return _logic("&", self, other)

    def __or__(self, other: Event) -> Event:
        return _logic("|", self, other)

    __rand__, __ror__ = __and__, __or__

    def __invert__(self) -> Event:
        return Event(f"not ({as_event(self)})", op="~", parts=(self,))


class Event(Variable):
    """Something that happens or not. Events take ``& | ~``, and count as 1 or 0 in sums."""


Operand = Variable | int | float | Fraction


def as_variable(value: object) -> Variable:
    """Accept a variable, an event or a plain number."""
    if isinstance(value, Variable):
        return value
    if not isinstance(value, numbers.Real) or value != value or value == -NEVER:
        raise TypeError(
            f"expected a variable such as count(rank=6, in_next=5), or a number, not {quote(value)}"
        )
    number = NEVER if value == NEVER else _exactly(value)
    return Variable(
        f"{number}" if len(str(value)) > 12 else str(value), lambda _: apply("+", number)
    )


def _exactly(value: numbers.Real) -> Fraction:
    """The fraction that a number was written as: the float ``1 / 3`` means a third."""
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    simple = Fraction(float(value)).limit_denominator(10**6)
    return simple if float(simple) == value else Fraction(str(value))


def as_event(value: object) -> Event:
    """Accept only an event."""
    if isinstance(value, Event):
        return value
    if isinstance(value, Variable):
        raise TypeError(
            f"'{value}' is a number, not an event: compare it, in brackets, as in (x >= 1)"
        )
    raise TypeError(
        f"expected an event such as next_card(rank='K'), not {quote(value)}. "
        "Next to & or |, a comparison needs brackets: (x >= 1) & (y == 0)"
    )


def _joined(op: str, parts: tuple[Variable, ...], bracket: Callable[[Variable], bool]) -> str:
    return f" {_WORDS.get(op, op)} ".join(f"({p})" if bracket(p) else str(p) for p in parts)


def _arithmetic(op: str, *operands: Operand) -> Variable:
    parts = tuple(map(as_variable, operands))
    text = _joined(op, parts, lambda part: " " in part._text and not op == part._op == "+")
    return Variable(text, op=op, parts=parts)


def _comparison(op: str, *operands: Operand) -> Event:
    parts = tuple(map(as_variable, operands))
    return Event(_joined(op, parts, lambda part: isinstance(part, Event)), op=op, parts=parts)


def _logic(op: str, *operands: Variable) -> Event:
    parts = tuple(map(as_event, operands))
    return Event(_joined(op, parts, lambda p: p._op in {"&", "|"} - {op}), op=op, parts=parts)
