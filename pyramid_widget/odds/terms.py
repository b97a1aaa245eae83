"""Expressions over the unseen cards, which simplify as their parts become known.

A term is a number, an atom, or an ``Apply`` of an operator to terms. Truth is 1 or 0.
Places count the unseen cards in the order that they will show, from 0.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ..game import Card

Number = int | Fraction | float
#: The wait for a card that is not in the stock.
NEVER = math.inf
#: Such as 1/0, or NEVER - NEVER.
UNDEFINED = math.nan
#: The value of ``apply("given", condition, term)`` where the condition fails.
EXCLUDED = -math.inf


@dataclass(frozen=True, eq=False)
class Total:
    """The total weight of the cards at some places. ``weights`` is by card number."""

    weights: tuple[int, ...]
    places: range

    def value(self, order: Sequence[Card]) -> Number:
        """Its value if the unseen cards come in this order."""
        return sum(self.weights[order[place].number] for place in self.places)


@dataclass(frozen=True, eq=False)
class Wait:
    """How many of the places are turned until ``wanted`` cards of weight 1 have shown."""

    weights: tuple[int, ...]
    places: range
    wanted: int

    def value(self, order: Sequence[Card]) -> Number:
        """Its value if the unseen cards come in this order."""
        hits = [place + 1 for place in self.places if self.weights[order[place].number]]
        return hits[self.wanted - 1] if len(hits) >= self.wanted else NEVER


Atom = Total | Wait


class Apply:
    """An operator and its arguments, not all of them numbers."""

    __slots__ = ("_hash", "args", "atoms", "op")

    def __init__(self, op: str, args: tuple[Term, ...]) -> None:
        self.op, self.args = op, args
        self.atoms = tuple(dict.fromkeys(atom for arg in args for atom in atoms_of(arg)))
        self._hash = hash((op, args))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Apply) and (self.op, self.args) == (other.op, other.args)


Term = Number | Atom | Apply

_OPERATORS: dict[str, Callable[..., Any]] = {
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a / b if NEVER in (abs(a), abs(b)) else Fraction(a) / Fraction(b),
    "**": lambda a, b: a**b,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "~": operator.not_,
}


def is_number(term: Term) -> bool:
    """Whether nothing about the term is left to chance."""
    return not isinstance(term, (Apply, Total, Wait))


def atoms_of(term: Term) -> tuple[Atom, ...]:
    """The atoms in a term, each once, from the left."""
    if isinstance(term, Apply):
        return term.atoms
    return (term,) if isinstance(term, (Total, Wait)) else ()


def _tidy(value: Any) -> Number:
    if value != value or value == EXCLUDED:
        return UNDEFINED
    return int(value) if value != NEVER and value == int(value) else value


def apply(op: str, *args: Term) -> Term:
    """Build a term, folding what is known, so that equal futures are equal terms."""
    if op == "given":
        if not is_number(args[0]):
            return Apply(op, args)
        return UNDEFINED if args[0] is UNDEFINED else args[1] if args[0] else EXCLUDED
    if op in ("+", "&", "|"):
        flat = [a for arg in args for a in (arg.args if _is(arg, op) else (arg,))]  # type: ignore[union-attr]
        return _gather(op, flat)
    if not all(map(is_number, args)):
        return Apply(op, args)
    try:
        return UNDEFINED if UNDEFINED in args else _tidy(_OPERATORS[op](*args))
    except ZeroDivisionError:
        return UNDEFINED


def _is(term: Term, op: str) -> bool:
    return isinstance(term, Apply) and term.op == op


def _gather(op: str, args: list[Any]) -> Term:
    known = [arg for arg in args if is_number(arg)]
    rest: list[Term] = [arg for arg in args if not is_number(arg)]
    identity = int(op == "&")
    if op == "+":
        folded = _tidy(sum(known))
    elif 1 - identity in known:
        return 1 - identity
    else:
        folded = UNDEFINED if UNDEFINED in known else identity
    if folded != identity or not rest:
        rest.append(folded)
    return rest[0] if len(rest) == 1 else Apply(op, tuple(rest))


def substitute(term: Term, values: Mapping[Atom, Number]) -> Term:
    """The term once these atoms are known."""
    if isinstance(term, Apply):
        if values.keys().isdisjoint(term.atoms):
            return term
        return apply(term.op, *[substitute(arg, values) for arg in term.args])
    return values.get(term, term) if isinstance(term, (Total, Wait)) else term


def evaluate(term: Term, order: Sequence[Card]) -> Number:
    """The term's value if the unseen cards come in this order."""
    return as_number(substitute(term, {atom: atom.value(order) for atom in atoms_of(term)}))


def as_number(term: Term) -> Number:
    """A term that has no atom left."""
    assert not isinstance(term, (Apply, Total, Wait))
    return term


def places_of(atoms: Iterable[Atom]) -> list[int]:
    """The places that any of the atoms may look at."""
    return sorted({place for atom in atoms for place in atom.places})
