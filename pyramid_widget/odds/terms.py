"""Expressions over the unseen cards, which simplify as their parts become known.

A term is a number, an atom, or an ``Apply`` of an operator to terms. Truth is 1 or 0.
Places count the unseen cards in the order that they will show, from 0.

The operators "call" and "place" end with a function, which takes their first term's value once that
is known. That of "place" returns a new term, about the cards at that place. Until then, a ``Total``
with no places stands for those cards.
"""

from __future__ import annotations

import math
import operator
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from math import inf
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar, cast

from ..common.seeds import Seed
from ..game import Card

if TYPE_CHECKING:
    from numpy.typing import NDArray

T = TypeVar("T")
_IN_A_BROWSER = sys.platform == "emscripten"
#: Of the processor's time, so that a busy machine answers what an idle one does.
SECONDS = 10.0 if _IN_A_BROWSER else 2.4
worked = time.monotonic if _IN_A_BROWSER else time.thread_time
TOO_MANY = (
    "this combines too many different cards and places to count exactly: ask about fewer, "
    "or estimate it with sample(). The expectation() of a sum needs no such count"
)
Number = int | Fraction | float
#: The wait for a card that is not in the stock.
NEVER = math.inf
#: Such as 1/0, or NEVER - NEVER.
UNDEFINED = math.nan
#: The value of ``apply("given", condition, term)`` where the condition fails.
EXCLUDED = -math.inf
#: The places of a wait when each card is put back.
ENDLESS = range(sys.maxsize)
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_MOST_BITS = 100_000


class TooLargeError(ValueError):
    """A question cannot be counted within the limit."""


class _Clock(threading.local):
    #: The processor time at which to stop.
    stop = inf
    #: The wall time before which that cannot have come. It is far cheaper to read.
    look = inf
    #: When the limit around the innermost one stops.
    outer = inf


_clock = _Clock()


def tick() -> None:
    """Refuse the question if its time is up. Every loop that a question can lengthen calls this."""
    if time.monotonic() > _clock.look:
        left = _clock.stop - worked()
        if left <= 0:
            raise TooLargeError(TOO_MANY)
        _clock.look = time.monotonic() + left


def timed(things: Iterable[T]) -> Iterator[T]:
    """The same things, with a ``tick`` for each."""
    for thing in things:
        tick()
        yield thing


@contextmanager
def limited(seconds: float | None = None) -> Iterator[None]:
    """Bound the time and the depth of the work inside. An enclosing limit still holds."""
    before = _clock.stop, _clock.look, _clock.outer
    _clock.outer = _clock.stop
    _clock.stop = min(_clock.stop, worked() + (SECONDS if seconds is None else seconds))
    _clock.look = -inf
    try:
        yield
    except RecursionError:
        raise ValueError(
            "this nests too many different operations inside one another: a chain of + and -, "
            "or of one of * & |, may be long, but brackets can go only about 200 deep"
        ) from None
    finally:
        _clock.stop, _clock.look, _clock.outer = before


@contextmanager
def paused() -> Iterator[float]:
    """Stop the clock for work that bounds itself. It gives the seconds that an outer limit has."""
    stop, start = _clock.stop, worked()
    _clock.stop = _clock.look = inf
    try:
        yield _clock.outer - start
    finally:
        _clock.stop, _clock.look = stop + worked() - start, -inf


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
        hits = 0
        for place in self.places:
            hits += self.weights[order[place].number]
            if hits == self.wanted:
                return place + 1
        return NEVER


class Referee(Protocol):
    """Settles an event by playing. An order is a row of indexes into the sorted unseen cards.

    Before dealing, that is a whole deal.
    """

    #: How many orders to judge at a time.
    size: int
    #: What an answer must say about it.
    notes: tuple[str, ...]

    def orders(self, seed: Seed, numbers: range) -> NDArray[Any]:
        """These members of a seed's series of uniform orders."""

    def verdicts(self, orders: NDArray[Any]) -> NDArray[Any]:
        """For each order, 1 if the event happens, 0 if not, and 2 if that is undecided."""

    def minds_suits(self, card_orders: int) -> bool:
        """Whether an exact count, of at most so many orders, must tell a rank's cards apart."""

    def shared_verdicts(self, orders: NDArray[Any]) -> NDArray[Any]:
        """``verdicts`` for an exact count, in which orders that begin alike are played alike."""


@dataclass(frozen=True, eq=False)
class Played:
    """1 or 0, as a referee finds by playing."""

    referee: Referee
    weights: ClassVar[tuple[int, ...]] = ()
    places: ClassVar[range] = range(0)


Atom = Total | Wait | Played
_ATOMS = (Total, Wait, Played)


class Apply:
    """An operator and its arguments, not all of them numbers."""

    __slots__ = ("_hash", "args", "atoms", "op")

    def __init__(self, op: str, args: tuple[Term, ...]) -> None:
        tick()
        self.op, self.args = op, args
        self.atoms = tuple(dict.fromkeys(chain.from_iterable(map(atoms_of, args))))
        self._hash = hash((op, args))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Apply) and (self.op, self.args) == (other.op, other.args)


Term = Number | Atom | Apply
#: What is left of a term part-way through the cards, with its atoms' running sums.
Situation = tuple[Term, tuple[int, ...]]
_UNKNOWN = (Apply, *_ATOMS)


def _check_size(value: Any, exponent: int = 1) -> None:
    """One operation on a vast number could outlast any limit on time."""
    bits = max(abs(value.numerator), value.denominator).bit_length() - 1
    if bits * exponent > _MOST_BITS:
        raise TooLargeError("this makes numbers of over 30,000 digits: use a smaller power")


def power(value: Any, exponent: Any) -> Any:
    """``value ** exponent``, unless that is vast."""
    if not isinstance(value, float):
        _check_size(value, abs(exponent))
    return value**exponent


_OPERATORS: dict[str, Callable[..., Any]] = {
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a / b if NEVER in (abs(a), abs(b)) else Fraction(a) / Fraction(b),
    "**": power,
    "abs": abs,
    "draws": lambda cards, each: NEVER if cards == NEVER else -(-cards // each),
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
    return not isinstance(term, _UNKNOWN)


def atoms_of(term: Term) -> tuple[Atom, ...]:
    """The atoms in a term, each once, from the left."""
    if isinstance(term, Apply):
        return term.atoms
    return (term,) if isinstance(term, _ATOMS) else ()


def needs_playing(term: Term) -> bool:
    """Whether a term asks who wins."""
    return any(isinstance(atom, Played) for atom in atoms_of(term))


def is_endless(term: Term) -> bool:
    """Whether a term holds a wait that has no upper end."""
    return any(atom.places is ENDLESS for atom in atoms_of(term))


def _tidy(value: Any) -> Number:
    if type(value) is bool:
        return int(value)
    if isinstance(value, float):
        return UNDEFINED if value != value or value == EXCLUDED else (NEVER if value else 0)
    if type(value) is not int or value.bit_length() > _MOST_BITS:
        tick()
        _check_size(value)
    return int(value) if value.denominator == 1 else value


def apply(op: str, *args: Any) -> Term:
    """Build a term, folding what is known, so that equal futures are equal terms."""
    if op == "given":
        if not is_number(args[0]):
            return Apply(op, args)
        kept: Term = args[1] if args[0] else EXCLUDED
        return UNDEFINED if args[0] is UNDEFINED else kept
    if op in ("+", "&", "|", "max", "min"):
        return _gather(op, args)
    if type(args[0]) in _UNKNOWN or type(args[-1]) in _UNKNOWN:
        return Apply(op, args)
    if op in ("call", "place"):
        return UNDEFINED if args[0] is UNDEFINED else cast(Term, args[-1](args[0]))
    if op == "pair":  # two variables' values, which no other operator takes
        return UNDEFINED if UNDEFINED in args else args  # type: ignore[return-value]
    try:
        return UNDEFINED if UNDEFINED in args else _tidy(_OPERATORS[op](*args))
    except ZeroDivisionError:
        return UNDEFINED


def _gather(op: str, args: Sequence[Any]) -> Term:
    known: list[Any] = []
    rest: list[Term] = []
    for arg in args:
        for each in arg.args if type(arg) is Apply and arg.op == op else (arg,):
            (rest if type(each) in _UNKNOWN else known).append(each)
    if op in ("max", "min"):
        if known:
            rest.append(UNDEFINED if UNDEFINED in known else (max if op == "max" else min)(known))
        return rest[0] if len(rest) == 1 else Apply(op, tuple(rest))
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


def substitute(
    term: Term, values: Mapping[Atom, Term], memo: dict[Term, Term] | None = None
) -> Term:
    """The term once these atoms are known. ``memo`` keeps parts' results for the same values."""
    if not isinstance(term, Apply):
        return values.get(term, term)  # type: ignore[arg-type]
    if values.keys().isdisjoint(term.atoms):
        return term
    if memo is None:
        return apply(term.op, *[substitute(arg, values) for arg in term.args])
    args = []
    for arg in term.args:
        known = memo.get(arg)
        if known is None:
            known = memo[arg] = substitute(arg, values, memo)
        args.append(known)
    return apply(term.op, *args)


def evaluate(term: Term, order: Sequence[Card]) -> Number:
    """The term's value if the unseen cards come in this order."""
    while atoms_of(term):  # a random place brings new atoms once it is known
        atoms = [atom for atom in atoms_of(term) if not isinstance(atom, Played)]
        term = substitute(term, {atom: atom.value(order) for atom in atoms})
    return as_number(term)


def turn(
    term: Term, sums: tuple[int, ...], place: int, number: int
) -> tuple[dict[Atom, int], dict[Atom, Number]]:
    """A term's running sums once a place shows a card, and the atoms that this settles."""
    running = dict(zip(atoms_of(term), sums, strict=True))
    known: dict[Atom, Number] = {}
    for atom in running:
        if place in atom.places:
            total = running[atom] = running[atom] + atom.weights[number]
            if isinstance(atom, Wait) and total == atom.wanted:
                known[atom] = place + 1
            elif place == atom.places[-1]:
                known[atom] = NEVER if isinstance(atom, Wait) else total
    return running, known


def as_number(term: Term) -> Number:
    """A term that has no atom left."""
    assert not isinstance(term, _UNKNOWN)
    return term


def places_of(atoms: Iterable[Atom]) -> list[int]:
    """The places that any of the atoms may look at."""
    return sorted({place for atom in atoms for place in atom.places})
