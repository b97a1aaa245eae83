"""Random variables and events, and the operators that combine them."""

from __future__ import annotations

import numbers
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, NoReturn, TypeVar

from ..game import quote, whole_number
from .limits import tick
from .space import Space
from .sums import product_of, sum_of
from .terms import NEVER, Term, apply, as_number, is_number

V = TypeVar("V", bound="Variable")
#: The ``op`` of ``draws_until``.
WAIT = "wait"
_NUMBER = "number"
_MAX_PARTS = 200_000
_MAX_TEXT = 1000
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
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


class Summand(NamedTuple):
    """One term of a sum, and what it is multiplied by."""

    factor: Fraction
    name: str
    is_event: bool
    term: Term


class Variable:
    """A number that depends on the order of the unseen cards, such as ``count(...)``.

    Variables take ``+ - * / **`` and ``abs``. Comparing one gives an ``Event``.
    """

    __array_ufunc__ = None  # so that numpy's numbers leave the arithmetic to us
    _indicators: Callable[[Space], list[tuple[str, Term]]] | None = None
    _size = 1  # how many parts it has, at any depth
    _waits = False  # whether it is a wait, or arithmetic on one

    def __init__(
        self,
        text: str,
        leaf: Callable[[Space], Term] | None = None,
        op: str = "",
        parts: tuple[Variable, ...] = (),
        indicators: Callable[[Space], list[tuple[str, Term]]] | None = None,
    ) -> None:
        self._indicators = indicators
        self._text, self._leaf, self._op, self._parts = text, leaf, op, parts
        self._size += sum(map(Variable._count, parts))
        self._waits = op == WAIT or (
            not isinstance(self, Event) and any(map(Variable._has_wait, parts))
        )
        if self._size > _MAX_PARTS:
            raise ValueError(f"an event or a variable can have at most {_MAX_PARTS:,} parts")
        if len(text) > _MAX_TEXT:
            self._text = f"{text[:200].rsplit(' ', 1)[0]} … {text[-200:].split(' ', 1)[-1]}"

    def _count(self) -> int:
        return self._size

    def _has_wait(self) -> bool:
        return self._waits

    def __term__(self, space: Space) -> Term:
        """What it is in terms of a sample space's unseen cards: the hook that questions call."""
        if self._leaf:
            return self._leaf(space)
        op = self._op
        if op in ("+", "-", "*", "&", "|"):
            terms, taken = ([part.__term__(space) for part in side] for side in self._chain())
            if op in ("&", "|"):
                return apply(op, *dict.fromkeys(terms))
            whole = product_of(terms) if op == "*" else sum_of(terms, space)
            return apply("-", whole, sum_of(taken, space)) if taken else whole
        terms = [part.__term__(space) for part in self._parts]
        if op in _COMPARISONS:
            for part, other in zip(self._parts, reversed(terms), strict=True):
                if Variable._may_pass_the_stock(part, other, space):
                    note_the_last_draw(space)
        return apply(op, *terms)

    def __summands__(self, space: Space) -> list[Summand]:
        """The terms of which it is a weighted sum; none if it is not one."""
        summands, pending = [], [(Fraction(1), self)]
        while pending:
            tick()
            factor, part = pending.pop()
            if inner := Variable._opened(part, space):
                pending += [(factor * scale, each) for scale, each in reversed(inner)]
            elif events := Variable._events(part, space):
                summands += [Summand(factor, name, True, term) for name, term in events]
            elif part is not self:
                is_event = isinstance(part, Event)
                summands.append(Summand(factor, str(part), is_event, part.__term__(space)))
        return summands

    def _events(self, space: Space) -> list[tuple[str, Term]]:
        return self._indicators(space) if self._indicators else []

    def _constant(self, space: Space) -> Fraction | None:
        """Its value, if it is a plain number other than 0 or infinity."""
        value = as_number(self.__term__(space)) if self._op == _NUMBER else 0
        return None if value in (0, NEVER) else Fraction(value)

    def _opened(self, space: Space) -> list[tuple[Fraction | int, Variable]]:
        """Its operands and their factors, if it is a sum, a difference or a multiple."""
        if self._op not in ("+", "-", "*", "/"):
            return []
        a, b = self._parts
        if self._op in ("+", "-"):
            return [(1, a), (1 if self._op == "+" else -1, b)]
        if scale := Variable._constant(b, space):
            return [(scale if self._op == "*" else 1 / scale, a)]
        scale = Variable._constant(a, space)
        return [(scale, b)] if scale and self._op == "*" else []

    def _chain(self) -> tuple[list[Variable], list[Variable]]:
        """The operands of a run of one operator, found without recursion; and those subtracted."""
        alike = ("+", "-") if self._op in ("+", "-") else (self._op,)
        operands, taken, pending = [], [], [self]
        while pending:
            part: Variable = pending.pop()
            if part._op not in alike:
                operands.append(part)
            elif part._op == "-":
                pending.append(part._parts[0])
                taken.append(part._parts[1])
            else:
                pending += reversed(part._parts)
        return operands, taken

    def _may_pass_the_stock(self, limit: Term, space: Space) -> bool:
        """Whether comparing it with ``limit`` may ask about draws that do not exist."""
        within = self._op == WAIT and is_number(limit) and as_number(limit) <= space.draws
        return self._waits and not within

    def _beside(self, op: str, first: bool) -> str:
        """Its text as an operand, in brackets where it needs them."""
        if op in ("&", "|"):
            bracket = self._op in {"&", "|"} - {op}
        elif op in _COMPARISONS:
            bracket = isinstance(self, Event)
        else:
            runs_on = op == self._op == "+" or (first and op == self._op == "-")
            bracket = " " in self._text and not runs_on
        return f"({self})" if bracket else str(self)

    @staticmethod
    def _join(kind: type[V], op: str, left: Operand, right: Operand) -> V:
        accept = as_event if op in ("&", "|") else as_variable
        a: Variable = accept(left)
        b: Variable = accept(right)
        text = f"{a._beside(op, True)} {_WORDS.get(op, op)} {b._beside(op, False)}"
        return kind(text, op=op, parts=(a, b))

    def __repr__(self) -> str:
        return self._text

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "an event is not yet true or false: pass it to probability(). Combine events with "
            "& | ~ instead of and, or, not, with each comparison in brackets: (1 <= x) & (x <= 3)"
        )

    __hash__ = object.__hash__

    def __add__(self, other: Operand) -> Variable:
        return self._join(Variable, "+", self, other)

    def __radd__(self, other: Operand) -> Variable:
        return self if type(other) is int and other == 0 else self._join(Variable, "+", other, self)

    def __sub__(self, other: Operand) -> Variable:
        return self._join(Variable, "-", self, other)

    def __rsub__(self, other: Operand) -> Variable:
        return self._join(Variable, "-", other, self)

    def __mul__(self, other: Operand) -> Variable:
        return self._join(Variable, "*", self, other)

    def __rmul__(self, other: Operand) -> Variable:
        return self._join(Variable, "*", other, self)

    def __truediv__(self, other: Operand) -> Variable:
        return self._join(Variable, "/", self, other)

    def __rtruediv__(self, other: Operand) -> Variable:
        return self._join(Variable, "/", other, self)

    def __pow__(self, power: int) -> Variable:
        return self._join(Variable, "**", self, whole_number("a power", power))

    def __neg__(self) -> Variable:
        return self._join(Variable, "*", -1, self)

    def __abs__(self) -> Variable:
        return Variable(f"|{self}|", op="abs", parts=(self,))

    def __lt__(self, other: Operand) -> Event:
        return self._join(Event, "<", self, other)

    def __le__(self, other: Operand) -> Event:
        return self._join(Event, "<=", self, other)

    def __gt__(self, other: Operand) -> Event:
        return self._join(Event, ">", self, other)

    def __ge__(self, other: Operand) -> Event:
        return self._join(Event, ">=", self, other)

    def __eq__(self, other: Operand) -> Event:  # type: ignore[override]
        return self._join(Event, "==", self, other)

    def __ne__(self, other: Operand) -> Event:  # type: ignore[override]
        return self._join(Event, "!=", self, other)

    def __and__(self, other: Event) -> Event:
        return self._join(Event, "&", self, other)

    def __or__(self, other: Event) -> Event:
        return self._join(Event, "|", self, other)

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
    number = exact_number(value)
    text = f"{number}" if len(str(value)) > 12 else str(value)
    return Variable(text, lambda _: apply("+", number), _NUMBER)


def exact_number(value: object) -> Fraction | float:
    """Accept a plain number, or infinity."""
    if not isinstance(value, numbers.Real) or value != value or value == -NEVER:
        raise TypeError(
            f"expected a variable such as count(rank=6, in_next=5), or a number, not {quote(value)}"
        )
    return NEVER if value == NEVER else _exactly(value)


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


def note_the_last_draw(space: Space) -> None:
    """Have the answer say that a wait is counted no further than the stock goes."""
    exist = {0: "No draw exists", 1: "Only 1 draw exists"}.get(
        space.draws, f"Only {space.draws} draws exist"
    )
    space.note(
        f"{exist} before the {space.noun} runs out. "
        "A card that has not come by then counts as never coming."
    )
