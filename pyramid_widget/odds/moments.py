"""Means, variances and covariances. A sum is taken term by term, or pair by pair."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple, overload

from .answers import (
    Answer,
    Exact,
    Formula,
    Tabulated,
    covariance_formula,
    expectation_formula,
    variance_formula,
    written,
)
from .distributions import Distribution, shown
from .endless import NO_END, Tail
from .joints import Joint
from .questions import Question, UndefinedError
from .space import Source, Space
from .terms import Number, TooLargeError, apply, is_endless, is_number, limited, timed
from .variables import (
    Event,
    Summand,
    Variable,
    as_variable,
    calling,
    combined,
    gives_floats,
    name_in,
    space_for,
    summands_of,
)

_MOST_LINES = 8
_MOST_GROUPS = 60
#: A sum with more pairs of terms than this is taken from its table.
_MOST_PAIRS = 20_000


class _Part(NamedTuple):
    """One line of a working, such as ``Cov(A, B)``, with its value and what multiplies it."""

    kind: str
    name: str
    value: Fraction
    factor: Fraction


def _added_up(parts: Sequence[_Part], words: str) -> tuple[Fraction, Formula]:
    """The total, and a working in which equal parts stand once."""
    groups: dict[Hashable, list[_Part]] = defaultdict(list)
    for part in parts:
        groups[part.kind, part.value, part.factor].append(part)
    total, lines = Fraction(), []
    numbers: list[str] = []
    for (kind, name, value, factor), *others in timed(groups.values()):
        total += (1 + len(others)) * factor * value
        if len(numbers) <= _MOST_GROUPS:
            times = [written(x) for x in (1 + len(others), abs(factor)) if x != 1]
            times.append(f"({written(value)})" if value < 0 else written(value))
            numbers.append(f"{'−' if factor < 0 else '+'} {' × '.join(times)}")
        if name != written(value):
            more = f", and the same for {len(others)} more" if others else ""
            lines.append(f"{kind}({name}) = {written(value)}{more}")
    if lines[_MOST_LINES:]:
        lines[_MOST_LINES - 1 :] = ["and so on for the other terms"]
    if numbers[_MOST_GROUPS:]:
        numbers[_MOST_GROUPS:] = ["+ …"]
    return total, Formula(words, " ".join(numbers).removeprefix("+ ") or "0", steps=tuple(lines))


def _by_linearity(summands: Sequence[Summand], question: Question) -> tuple[Fraction, Formula]:
    parts = [
        _Part("P" if s.is_event else "E", s.name, question.mean(s.term), s.factor) for s in summands
    ]
    words = "linearity, each term's mean added up"
    if len(summands) > 1 and all(summand.is_event for summand in summands):
        words = f"linearity over {len(summands):,} indicators, whose means are their probabilities"
    return _added_up(parts, words)


def _by_pairs(xs: list[Summand], ys: list[Summand], question: Question) -> tuple[Fraction, Formula]:
    """The covariance of two sums, which is a variance if they are one list."""
    means = {summand.term: question.mean(summand.term) for summand in (*xs, *ys)}
    parts, times = [], 2 if xs is ys else 1
    for a, b in combinations_with_replacement(xs, 2) if xs is ys else product(xs, ys):
        both = question.mean(apply("&" if a.is_event and b.is_event else "*", a.term, b.term))
        value, factor = both - means[a.term] * means[b.term], a.factor * b.factor
        if len(xs) == len(ys) == a.factor == b.factor == 1:
            if xs is ys:
                return value, variance_formula(question.plain, question.space, both, means[a.term])
            return value, covariance_formula(both, means[a.term], means[b.term])
        if is_number(a.term) or is_number(b.term):
            continue
        if a is b:
            parts.append(_Part("Var", a.name, value, factor))
        else:
            parts.append(_Part("Cov", f"{a.name}, {b.name}", value, times * factor))
    if xs is ys:
        return _added_up(parts, "each term's variance, and twice each pair's covariance, added up")
    return _added_up(parts, "the covariance of each term of one with each of the other, added up")


def _mean(variable: Variable, game: Source, given: Event | None) -> Answer:
    question = Question(variable, game, given)
    space, title = question.space, f"E({question.name})"
    summands = [] if space.played else summands_of(question.variable, space)
    with suppress(UndefinedError):  # a term is, and the whole variable's table says why
        if summands:
            return question.answer(title, *_by_linearity(summands, question))
        if is_endless(question.term):
            mean = question.mean(question.bare)
            formula = expectation_formula(question.plain, space, {}, mean)
            return question.answer(title, mean, formula)
    return question.distribution().mean


def _variance(variable: Variable, game: Source, given: Event | None) -> Answer:
    question = Question(variable, game, given)
    terms = summands_of(question.variable, question.space, or_itself=True)
    if not question.space.played and len(terms) ** 2 <= 2 * _MOST_PAIRS:
        with suppress(UndefinedError):
            return question.answer(f"Var({question.name})", *_by_pairs(terms, terms, question))
    return question.distribution().variance


class Conditional(Tabulated, Variable):
    """E(Y given X) or Var(Y given X): a variable that is a function of X.

    Like any variable it is worked out afresh for the game that it is asked about.

    Attributes:
        table: a dict from each value of X to its own, in the game that it was made for.
            ``variable[x]`` reads it too.
    """

    def __init__(self, kind: str, variable: Variable, game: Source, given: Variable) -> None:
        parts = given, as_variable(variable)
        self._space = made = space_for(game, *parts)
        self._chances = Question(given, made.origin, None).table()
        values = _moments_by_value(kind, *parts, made)
        self.table = dict(zip(self._chances, values.values(), strict=True))

        def function(space: Space) -> Callable[[Number], Number]:
            same = (space.view or space.origin) == (made.view or made.origin)
            found = values if same else _moments_by_value(kind, *parts, space)
            return ({float(x): y for x, y in found.items()} | found).__getitem__  # X may be a float

        words = (kind + "({1} given {0})").format
        super().__init__(words, calling(given, function), "call", parts, identity=kind)

    def __getitem__(self, value: Number) -> Number:
        return self.table[value]

    def _heading(self) -> list[str]:
        return [name_in(self._space, self), f"X is {name_in(self._space, self._parts[0])}"]

    def _cells(self) -> list[list[str]]:
        rows = [[shown(x), written(self._chances[x]), shown(y)] for x, y in self.table.items()]
        return [["X", "probability", "value"], *rows]

    def __repr__(self) -> str:
        rows = [f"  X = {x}: {y}, with probability {p}" for x, p, y in self._cells()[1:]]
        return "\n".join([*self._heading(), *rows, *self._space.notes])


def _moments_by_value(
    kind: str, given: Variable, variable: Variable, space: Space
) -> dict[Number, Number]:
    """A variable's mean or variance, at each value that another can take."""
    whole = Question(combined(Variable, "pair", given, variable), space.origin, None)
    answers = {}
    if is_endless(whole.term) or (not whole.space.played and summands_of(variable, whole.space)):
        for x in Question(given, space.origin, None).counted():
            if isinstance(x, Tail):
                raise TooLargeError(NO_END)
            answers[x] = (_mean if kind == "E" else _variance)(variable, space.origin, given == x)
    else:  # one count serves for every value
        rows: dict[Number, dict[Number, Fraction]] = defaultdict(dict)
        for (x, y), chance in whole.counted().items():
            rows[x][float(y) if gives_floats(variable, whole.space) else y] = chance
        for x, row in rows.items():
            share = sum(row.values())
            name = whole.named(variable)
            table = Distribution(name, {y: p / share for y, p in row.items()}, whole.space, None)
            answers[x] = table.mean if kind == "E" else table.variance
    for note in whole.space.notes:
        space.note(note)
    return {x: float(y) if isinstance(y, float) else Exact(y) for x, y in answers.items()}


@overload
def expectation(variable: Variable, game: Source = None, given: Event | None = None) -> Answer: ...
@overload
def expectation(variable: Variable, game: Source = None, given: Variable = ...) -> Any: ...
@limited()
def expectation(variable: Variable, game: Source = None, given: Variable | None = None) -> Any:
    """A variable's exact mean. ``game`` and ``given`` are as in ``probability``.

    A sum is taken term by term, so it may be far too large for ``distribution``. If ``given`` is a
    variable X, the result is the variable E(Y given X), which shows as its table.
    """
    if isinstance(given, Variable) and not isinstance(given, Event):
        return Conditional("E", variable, game, given)
    return _mean(variable, game, given)


@overload
def variance(variable: Variable, game: Source = None, given: Event | None = None) -> Answer: ...
@overload
def variance(variable: Variable, game: Source = None, given: Variable = ...) -> Any: ...
@limited()
def variance(variable: Variable, game: Source = None, given: Variable | None = None) -> Any:
    """A variable's exact variance. ``game`` and ``given`` are as in ``expectation``.

    A sum is taken pair by pair, and the working shows its different covariances.

    >>> from pyramid_widget import count, deck
    >>> print(variance(count(color="red", in_next=10), deck(replace=True)))
    5/2
    """
    if isinstance(given, Variable) and not isinstance(given, Event):
        return Conditional("Var", variable, game, given)
    return _variance(variable, game, given)


@limited()
def covariance(
    first: Variable, second: Variable, game: Source = None, given: Event | None = None
) -> Answer:
    """Two variables' exact covariance, with sums taken pair by pair. See ``probability``."""
    first, second = as_variable(first), as_variable(second)
    question = Question(first * second, game, given)
    space = question.space
    xs, ys = (summands_of(variable, space, or_itself=True) for variable in (first, second))
    if not space.played and len(xs) * len(ys) <= _MOST_PAIRS:
        with suppress(UndefinedError):
            title = f"Cov({name_in(space, first)}, {question.named(second)})"
            return question.answer(title, *_by_pairs(xs, ys, question))
    return Joint(first, second, game, given).covariance
