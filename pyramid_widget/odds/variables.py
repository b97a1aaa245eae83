"""Random variables and events, and the operators that combine them."""

# The functions here are friends of Variable.
# ruff: noqa: SLF001

from __future__ import annotations

import copy
import numbers
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from inspect import isfunction
from itertools import islice
from typing import Any, NamedTuple, NoReturn, TypeVar

from ..common.messages import quote, whole_number
from ..game import FULL, Card, Rules
from .endless import Power
from .space import Source, Space, product_of, sum_of
from .terms import (
    COMPARISONS,
    NEVER,
    UNDEFINED,
    Number,
    Term,
    TooLargeError,
    apply,
    as_number,
    is_number,
    power,
    tick,
)

V = TypeVar("V", bound="Variable")
#: The ``op`` of ``draws_until``.
WAIT = "wait"
#: The ``op`` of ``wins`` and ``can_be_won``.
PLAYED = "played"
_NUMBER, _LOGIC = "number", ("&", "|", "~")
_MAX_PARTS = 200_000
_MAX_TEXT = 1000
#: The largest denominator of a fraction that a float is taken to mean.
_SIMPLEST = 10**6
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
    "pair": "or",
}
_MOST_EXTREMES = 1000
_EXTREMES = {"max": ("larger", "largest"), "min": ("smaller", "smallest")}


class Summand(NamedTuple):
    """One term of a sum, and what it is multiplied by."""

    factor: Fraction
    name: str
    is_event: bool
    term: Term


def _arithmetic(op: str, reflected: bool = False) -> Callable[[Variable, Operand], Variable]:
    return lambda a, b: combined(Variable, op, b, a) if reflected else combined(Variable, op, a, b)


def _logic(op: str) -> Callable[[Variable, Operand], Event]:
    return lambda a, b: combined(Event, op, a, b)


class Variable:
    """A number that depends on the order of the unseen cards, such as ``count(...)``.

    Variables take ``+ - * / **`` and ``abs``. Comparing one gives an ``Event``.
    """

    __array_ufunc__ = None  # so that numpy's numbers leave the arithmetic to us
    _size = 1  # how many parts it has, at any depth
    _is_named = False

    def __init__(
        self,
        text: str | Callable[..., str],
        leaf: Callable[[Space], Term] | None = None,
        op: str = "",
        parts: tuple[Variable, ...] = (),
        indicators: Callable[[Space], dict[str, Term]] | None = None,
        *,
        words: Callable[[Space], str | None] | None = None,
        identity: Hashable = None,
        rules: Rules | None = None,
    ) -> None:
        # A leaf's ``words`` replace its text where the rules call for others, its ``identity``
        # tells it from others with the same text, and its ``rules`` are any that it names.
        # A leaf may have parts too. Its ``text`` is then a function of their words.
        self._form = None if isinstance(text, str) else text
        if not isinstance(text, str):
            text = text(*[part._text for part in parts])
        self._indicators, self._words, self._identity = indicators, words, identity
        # Whether its words depend on the rules.
        self._varies: bool = bool(words) or any(part._varies for part in parts)
        named = [each for part in parts for each in part._rules]
        self._rules: tuple[Rules, ...] = (rules,) if rules else tuple(dict.fromkeys(named))
        self._text: str = _shortened(text)
        self._leaf, self._op, self._parts = leaf, op, parts
        self._size += sum(part._size for part in parts)
        # Whether it is a wait, or arithmetic on one.
        self._waits: bool = op == WAIT or (
            not isinstance(self, Event) and any(part._waits for part in parts)
        )
        if self._size > _MAX_PARTS:
            raise ValueError(f"an event or a variable can have at most {_MAX_PARTS:,} parts")

    def _walk(self) -> Iterator[Variable]:
        """It and its parts at every depth, each before its own parts, without recursion."""
        pending = [self]
        while pending:
            part = pending.pop()
            yield part
            pending += part._parts

    def _mark(self) -> Hashable:
        leaf = (self._text, self._leaf if self._identity is None else self._identity)
        return (self._op, len(self._parts), self._identity) if self._parts else leaf

    def _words_in(self, space: Space, inner: list[str]) -> str:
        """What it is called in a sample space, where its parts have these words."""
        if self._form and self._varies:
            return _shortened(self._form(*inner))
        return (self._words and self._words(space)) or self._text

    def _term(self, space: Space) -> Term:
        if self._leaf:
            return self._leaf(space)
        op = self._op
        if op in ("+", "-", "*", "&", "|"):
            terms, taken = ([part._term(space) for part in side] for side in self._chain())
            if op in ("&", "|"):
                return apply(op, *dict.fromkeys(terms))
            whole = product_of(terms) if op == "*" else sum_of(terms, space)
            return apply("-", whole, sum_of(taken, space)) if taken else whole
        terms = [part._term(space) for part in self._parts]
        if op in COMPARISONS:
            for part, other in zip(self._parts, reversed(terms), strict=True):
                within = part._op == WAIT and is_number(other) and as_number(other) <= space.draws
                if part._waits and not within:  # it may ask about draws that do not exist
                    space.note_the_last_draw()
        return apply(op, *terms)

    def _constant(self, space: Space) -> Fraction | None:
        """Its value, if it is a plain number other than 0 or infinity."""
        value = as_number(self._term(space)) if self._op == _NUMBER else 0
        return None if value in (0, NEVER) else Fraction(value)

    def _opened(self, space: Space) -> list[tuple[Fraction | int, Variable]]:
        """Its operands and their factors, if it is a sum, a difference or a multiple."""
        if self._op not in ("+", "-", "*", "/"):
            return []
        a, b = self._parts
        if self._op in ("+", "-"):
            return [(1, a), (1 if self._op == "+" else -1, b)]
        if scale := b._constant(space):
            return [(scale if self._op == "*" else 1 / scale, a)]
        scale = a._constant(space)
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

    def _beside(self, text: str, op: str, first: bool) -> str:
        """Its text as an operand, in brackets where it needs them."""
        if op in ("&", "|"):
            bracket = self._op in {"&", "|"} - {op} and not self._is_named
        elif op in COMPARISONS:
            bracket = isinstance(self, Event)
        else:
            runs_on = op == self._op and (op == "+" or (first and op == "-")) and not self._is_named
            bracket = " " in text and not runs_on
        return f"({text})" if bracket else text

    def named(self: V, name: str) -> V:
        """The same event or variable, under a title of your own."""
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"a name is some text, not {quote(name)}")
        other = copy.copy(self)
        other._text, other._words = _shortened(name.strip()), None
        other._varies, other._is_named = False, True
        return other

    def apply(self, function: Callable[[Any], Any]) -> Variable:
        """A function of it: an ``Event`` if the function gives truth values, or else a variable.

        The function gets an ``int``, a ``Fraction``, or ``math.inf`` for a wait that never ends. If
        it gives floats, means and tables of it are floats.

        >>> from pyramid_widget import next_rank, probability
        >>> print(probability(next_rank().apply(lambda rank: rank % 2 == 0)))
        6/13
        """
        if not callable(function):
            raise TypeError(f"apply takes a function of a value, not {quote(function)}")
        name = getattr(function, "__name__", "<lambda>").replace("<lambda>", "f")
        is_event = _gives_truth(function)
        # A cell that is run again makes another function with the same code.
        plain = isfunction(function) and not (function.__closure__ or function.__defaults__)
        return (Event if is_event else Variable)(
            lambda text: f"{name}({text})",
            calling(self, lambda _: function, is_event),
            "call",
            (self,),
            identity=function.__code__ if plain else id(function),
        )

    def __repr__(self) -> str:
        return self._text

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "an event is not yet true or false: pass it to probability(). Combine events with "
            "& | ~ instead of and, or, not, with each comparison in brackets: (1 <= x) & (x <= 3)"
        )

    __hash__ = object.__hash__
    __add__, __sub__, __rsub__ = _arithmetic("+"), _arithmetic("-"), _arithmetic("-", True)
    __mul__, __rmul__ = _arithmetic("*"), _arithmetic("*", True)
    __truediv__, __rtruediv__ = _arithmetic("/"), _arithmetic("/", True)
    __lt__, __le__, __gt__, __ge__ = _logic("<"), _logic("<="), _logic(">"), _logic(">=")
    __eq__, __ne__ = _logic("=="), _logic("!=")  # type: ignore[assignment]
    __and__ = __rand__ = _logic("&")
    __or__ = __ror__ = _logic("|")

    def __radd__(self, other: Operand) -> Variable:
        return self if type(other) is int and other == 0 else combined(Variable, "+", other, self)

    def __pow__(self, exponent: int) -> Variable:
        return combined(Variable, "**", self, whole_number("a power", exponent))

    def __rpow__(self, number: int | float | Fraction) -> Variable:
        base = exact_number(number)
        if isinstance(number, float) and Fraction(base).denominator > _SIMPLEST:  # such as e
            base = number

        def raised(value: Number) -> Any:
            if value == NEVER and -1 <= base <= 1:
                return int(base == 1) if base != -1 else UNDEFINED
            return NEVER if value == NEVER else power(base, value)

        text = str(base) if re.fullmatch(r"[\d.]+", str(base)) else f"({base})"
        leaf = calling(self, lambda _: raised, base=base)
        return Variable(lambda x: f"{text} ^ ({x})", leaf, "call", (self,), identity=base)

    def __neg__(self) -> Variable:
        return combined(Variable, "*", -1, self)

    def __abs__(self) -> Variable:
        return combined(Variable, "abs", self)

    def __invert__(self) -> Event:
        return combined(Event, "~", self)


class Event(Variable):
    """Something that happens or not. Events take ``& | ~``, and count as 1 or 0 in sums."""


Operand = Variable | int | float | Fraction


def combined(kind: type[V], op: str, *operands: Operand) -> V:
    """The result of an operator. That of "pair" has two variables' values, for a joint table."""
    parts: tuple[Variable, ...] = tuple(map(as_event if op in _LOGIC else as_variable, operands))
    return kind(partial(_spell, op, parts), op=op, parts=parts)


def _spell(op: str, parts: tuple[Variable, ...], *texts: str) -> str:
    """The words for an operation on parts that have these texts."""
    if op in _EXTREMES:
        which = _EXTREMES[op][1 if len(texts) > 2 else 0]
        return f"the {which} of ({', '.join(texts[:-1])} and {texts[-1]})"
    if len(parts) == 1:
        return f"not ({texts[0]})" if op == "~" else f"|{texts[0]}|"
    left, right = map(Variable._beside, parts, texts, (op, op), (True, False))
    return f"{left} {_WORDS.get(op, op)} {right}"


def _shortened(text: str) -> str:
    if len(text) <= _MAX_TEXT:
        return text
    return f"{text[:200].rsplit(' ', 1)[0]} … {text[-200:].split(' ', 1)[-1]}"


def _is_truth(value: object) -> bool:
    return type(value).__name__ in ("bool", "bool_")  # Python's or numpy's


def _gives_truth(function: Callable[[Any], Any]) -> bool:
    """Whether a function gives only truth values, as far as some small numbers show."""
    found = False
    for value in range(FULL.ranks + 1):
        with suppress(Exception):  # the variable may never take this value
            if not _is_truth(function(value)):
                return False
            found = True
    return found


def calling(
    variable: Variable,
    function_in: Callable[[Space], Callable[[Any], Any]],
    is_event: bool = False,
    base: Fraction | float | None = None,
) -> Callable[[Space], Term]:
    """The leaf for a function of a variable. Where the function fails, its value is undefined."""

    def checked(space: Space, function: Callable[[Any], Any], value: Number) -> Term:
        try:
            result = function(float(value) if gives_floats(variable, space) else value)
        except TooLargeError:
            raise
        except Exception as error:
            space.failure = f"at {value}, the function raised {type(error).__name__}: {error}"
            return UNDEFINED
        if _is_truth(result):
            return int(result)
        if is_event or not isinstance(result, numbers.Real):
            must = "only truth values, or only numbers" if is_event else "a number or a truth value"
            raise TypeError(f"the function must give {must}, but gives {quote(result)} at {value}")
        if result != result or result == -NEVER:
            space.failure = f"at {value}, the function gives {result}"
            return UNDEFINED
        if not isinstance(result, numbers.Rational) and result != NEVER:
            space.floats.add(leaf)
            space.note("A function gives floats here, so its values are rounded, and not exact.")
        return apply("+", exact_number(result))

    def leaf(space: Space) -> Term:
        if leaf not in space.functions:
            call = cache(partial(checked, space, function_in(space)))
            space.functions[leaf] = call if base is None else Power(base, call)
        return apply("call", variable._term(space), space.functions[leaf])

    return leaf


def gives_floats(variable: Variable, space: Space) -> bool:
    """Whether a variable's value rests on a function that has given floats."""
    pending = [variable] if space.floats else []
    while pending:
        part = pending.pop()
        if part._leaf in space.floats:
            return True
        if not isinstance(part, Event):
            pending += part._parts
    return False


def asks_who_wins(variable: Variable) -> bool:
    """Whether ``wins`` or ``can_be_won`` is any part of a variable or an event."""
    return any(part._op == PLAYED for part in variable._walk())


def at_random(
    kind: type[V],
    words: Callable[[str], str],
    place: Variable,
    weigh_in: Callable[[Space], Callable[[Card], int]],
    missing: Number | None,
    identity: Hashable,
) -> V:
    """A variable about the cards at, or up to, a random place, as in ``Space.at_random``."""

    def leaf(space: Space) -> Term:
        if place._waits and space.turns > 1:
            raise ValueError(
                "under these rules a wait counts draws of three, and a place counts cards, so a "
                "wait cannot be a place: ask about deck(), or a game that draws one at a time"
            )
        return space.at_random(place._term(space), weigh_in(space), missing)

    return kind(words, leaf, "place", (place,), identity=(identity, missing is None))


def term_of(variable: Variable, space: Space) -> Term:
    """What a variable is in terms of a sample space's unseen cards."""
    return variable._term(space)


def summands_of(variable: Variable, space: Space, or_itself: bool = False) -> list[Summand]:
    """The terms of which a variable is a weighted sum. If it is no sum: none, ``or_itself``."""
    summands, pending = [], [(Fraction(1), variable)]
    while pending:
        tick()
        factor, part = pending.pop()
        inner = part._opened(space)
        events = part._indicators(space) if part._indicators else {}
        if inner:
            pending += [(factor * scale, each) for scale, each in reversed(inner)]
        elif events:
            summands += [Summand(factor, name, True, term) for name, term in events.items()]
        elif part is not variable or or_itself:
            is_event = isinstance(part, Event)
            summands.append(Summand(factor, name_in(space, part), is_event, part._term(space)))
    return summands


def space_for(game: Source, *variables: Variable | None) -> Space:
    """The sample space of a question. With no game, its variables may name a small one."""
    return Space(game, [rules for each in variables if each is not None for rules in each._rules])


def words_for(variable: Variable, game: Source = None, given: Event | None = None) -> str:
    """What a variable or an event is called under a game's rules, with any condition."""
    return name_in(space_for(game, variable, given), variable, given)


def name_in(space: Space, variable: Variable, given: Event | None = None) -> str:
    """The same, in the words that are true in a sample space."""
    texts: list[str] = []
    for part in reversed(list(variable._walk())) if variable._varies else ():
        texts.append(part._words_in(space, [texts.pop() for _ in part._parts][::-1]))
    name = texts[0] if texts else variable._text
    return name if given is None else f"{name}, given that {name_in(space, given)}"


def key_of(variable: Variable, given: Event | None = None) -> Hashable:
    """Equal for an expression that is written again, and unequal where other cards count."""
    asked = [variable] if given is None else [variable, given]
    return tuple(tuple(part._mark() for part in each._walk()) for each in asked)


def as_variable(value: object) -> Variable:
    """Accept a variable, an event or a plain number."""
    if isinstance(value, Variable):
        return value
    number = exact_number(value)
    text = f"{number}" if len(str(value)) > 12 else str(value)
    return Variable(text, lambda _: apply("+", number), _NUMBER, identity=number)


def exact_number(value: object) -> Fraction | float:
    """Accept infinity, or a number as it was written: the float ``1 / 3`` means a third."""
    if not isinstance(value, numbers.Real) or value != value or value == -NEVER:
        raise TypeError(
            f"expected a variable such as count(rank=6, in_next=5), or a number, not {quote(value)}"
        )
    if value == NEVER:
        return NEVER
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    simple = Fraction(float(value)).limit_denominator(_SIMPLEST)
    return simple if float(simple) == value else Fraction(str(value))


def as_event(value: object) -> Event:
    """Accept only an event."""
    if isinstance(value, Event):
        return value
    if isinstance(value, Variable):
        raise TypeError(
            f"'{value._text}' is a number, not an event: compare it, in brackets, as in (x >= 1)"
        )
    raise TypeError(
        f"expected an event such as next_card(rank='K'), not {quote(value)}. "
        "Next to & or |, a comparison needs brackets: (x >= 1) & (y == 0)"
    )


def _extreme(op: str, given: Sequence[Operand | Iterable[Operand]]) -> Variable:
    listed = given[0] if len(given) == 1 and isinstance(given[0], Iterable) else given
    parts = tuple(map(as_variable, islice(listed, _MOST_EXTREMES + 1)))
    if not 0 < len(parts) <= _MOST_EXTREMES:
        raise ValueError(
            f"{op}imum takes from 1 to {_MOST_EXTREMES:,} variables, or one list of them"
        )
    return combined(Variable, op, *parts) if parts[1:] else parts[0]


def maximum(*variables: Operand | Iterable[Operand]) -> Variable:
    """The largest of some variables and numbers, which may come as one list.

    >>> from pyramid_widget import count, probability
    >>> longest_suit = maximum(count(suit=suit, in_next=5) for suit in "shdc")
    >>> print(probability(longest_suit == 5))
    33/16660
    """
    return _extreme("max", variables)


def minimum(*variables: Operand | Iterable[Operand]) -> Variable:
    """The smallest of some variables and numbers, which may come as one list."""
    return _extreme("min", variables)
