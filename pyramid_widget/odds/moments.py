"""Means, variances and covariances. A sum is taken term by term, or pair by pair."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from html import escape
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple, overload

from .answers import Answer, Exact, Formula, Working, answer_of, space_html, written
from .counting import exact_mean, stretches_of
from .distributions import Distribution, shown
from .endless import NO_END, Tail
from .formulas import expectation_formula, variance_formula
from .joints import Joint
from .questions import Question
from .space import Source, Space
from .terms import (
    Apply,
    Atom,
    Number,
    Term,
    TooLargeError,
    Total,
    apply,
    atoms_of,
    is_endless,
    is_number,
    limited,
    substitute,
    tick,
)
from .variables import (
    Event,
    Summand,
    Variable,
    as_variable,
    calling,
    gives_floats,
    name_in,
    pair_of,
    space_for,
    summands_of,
    term_of,
)

_MOST_LINES = 8
_MOST_GROUPS = 60
#: A sum with more pairs of terms than this is taken from its table.
_MOST_PAIRS = 20_000


def _shape(term: Term, numbers: dict[Atom, int]) -> Hashable:
    if isinstance(term, Apply):
        return term.op, *[_shape(arg, numbers) for arg in term.args]
    return ("atom", numbers[term], term.weights) if isinstance(term, Total) else term


def _parted(weights: tuple[int, ...], places: range, space: Space) -> Term:
    if len(places) != 2:
        return space.tally(weights, places)
    return apply("+", _parted(weights, places[:1], space), _parted(weights, places[1:], space))


def _likeness(term: Term, space: Space) -> Hashable:
    """The same for terms that differ only in which places they ask about, and so in no chance."""
    totals = [atom for atom in atoms_of(term) if isinstance(atom, Total) and atom.places]
    if len(totals) < len(atoms_of(term)):
        return term
    # Two neighbours are one atom, and any other two cards are two, though their chances are equal.
    term = substitute(
        term, {total: _parted(total.weights, total.places, space) for total in totals}
    )
    atoms = atoms_of(term)
    numbers = {atom: number for number, atom in enumerate(atoms)}
    return _shape(term, numbers), frozenset(stretches_of(atoms).items())


class _NoMeanError(Exception):
    """A term is sometimes infinite or undefined. The whole variable's table says why."""


class _Means:
    """Terms' means under a question's condition. Each kind of term is counted once."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self._known: dict[Hashable, Fraction] = {}

    def __call__(self, term: Term) -> Fraction:
        question = self.question
        term = apply("given", question.condition, term)
        likeness = _likeness(term, question.space)
        if likeness not in self._known:
            share, mean = question.share, exact_mean(term, question.space)
            if mean is None:
                raise _NoMeanError
            self._known[likeness] = mean / share
        return self._known[likeness]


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
    for (kind, name, value, factor), *others in groups.values():
        tick()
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


def _by_linearity(summands: Sequence[Summand], mean: _Means) -> tuple[Fraction, Formula]:
    parts = [_Part("P" if s.is_event else "E", s.name, mean(s.term), s.factor) for s in summands]
    words = "linearity, each term's mean added up"
    if len(summands) > 1 and all(summand.is_event for summand in summands):
        words = f"linearity over {len(summands):,} indicators, whose means are their probabilities"
    return _added_up(parts, words)


def _by_pairs(xs: list[Summand], ys: list[Summand], mean: _Means) -> tuple[Fraction, Formula]:
    """The covariance of two sums, which is a variance if they are one list."""
    means = {summand.term: mean(summand.term) for summand in (*xs, *ys)}
    parts = []
    for a, b in combinations_with_replacement(xs, 2) if xs is ys else product(xs, ys):
        both = mean(apply("&" if a.is_event and b.is_event else "*", a.term, b.term))
        value, factor = both - means[a.term] * means[b.term], a.factor * b.factor
        if len(xs) == len(ys) == a.factor == b.factor == 1:
            both_of, x, y = map(written, (both, means[a.term], means[b.term]))
            if xs is ys:
                plain = a.term if mean.question.given is None else None
                return value, variance_formula(plain, mean.question.space, both_of, x)
            return value, Formula("E(XY) − E(X) × E(Y)", f"{both_of} − ({x}) × ({y})")
        if is_number(a.term) or is_number(b.term):
            continue
        if a is b:
            parts.append(_Part("Var", a.name, value, factor))
        else:
            parts.append(
                _Part("Cov", f"{a.name}, {b.name}", value, factor * (2 if xs is ys else 1))
            )
    if xs is ys:
        return _added_up(parts, "each term's variance, and twice each pair's covariance, added up")
    return _added_up(parts, "the covariance of each term of one with each of the other, added up")


def _terms_of(variable: Variable, space: Space) -> list[Summand]:
    """Its summands, or else itself."""
    return summands_of(variable, space) or [
        Summand(
            Fraction(1),
            name_in(space, variable),
            isinstance(variable, Event),
            term_of(variable, space),
        )
    ]


def _answer(name: str, found: tuple[Fraction, Formula], space: Space, *of: Variable) -> Answer:
    value, formula = found
    rounded = any(gives_floats(variable, space) for variable in of)
    return answer_of(float(value) if rounded else value, Working(name, space, lambda: formula))


def _mean(variable: Variable, game: Source, given: Event | None) -> Answer:
    question = Question(variable, game, given)
    space, variable = question.space, question.variable
    summands = [] if space.played else summands_of(variable, space)
    try:
        if summands:
            found = _by_linearity(summands, _Means(question))
        elif is_endless(question.term):
            value = _Means(question)(question.bare)
            found = value, expectation_formula(question.plain, space, {}, value)
        else:
            return question.distribution().mean
    except _NoMeanError:
        return question.distribution().mean
    return _answer(f"E({question.name})", found, space, variable)


def _variance(variable: Variable, game: Source, given: Event | None) -> Answer:
    question = Question(variable, game, given)
    space, variable = question.space, question.variable
    terms = _terms_of(variable, space)
    if not space.played and len(terms) ** 2 <= 2 * _MOST_PAIRS:
        try:
            found = _by_pairs(terms, terms, _Means(question))
            return _answer(f"Var({question.name})", found, space, variable)
        except _NoMeanError:
            pass
    return question.distribution().variance


class Conditional(Variable):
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

        def words(x: str, y: str) -> str:
            return f"{kind}({y} given {x})"

        super().__init__(words, calling(given, function), "call", parts, identity=kind)

    def __getitem__(self, value: Number) -> Number:
        return self.table[value]

    __iter__ = None

    def _rows(self) -> list[tuple[str, str, str]]:
        rows = [(shown(x), written(self._chances[x]), shown(y)) for x, y in self.table.items()]
        return [("X", "probability", "value"), *rows]

    def _heading(self) -> list[str]:
        return [name_in(self._space, self), f"X is {name_in(self._space, self._parts[0])}"]

    def __repr__(self) -> str:
        rows = [f"  X = {x}: {y}, with probability {p}" for x, p, y in self._rows()[1:]]
        return "\n".join([*self._heading(), *rows, *self._space.notes])

    def _repr_html_(self) -> str:
        head, *body = self._rows()
        rows = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in body)
        return (
            f"<div>{'<br>'.join(map(escape, self._heading()))}</div>"
            f"<table><tr><th>{'</th><th>'.join(head)}</th></tr>{rows}</table>"
            + space_html(self._space, frozenset())
        )


def _moments_by_value(
    kind: str, given: Variable, variable: Variable, space: Space
) -> dict[Number, Number]:
    """A variable's mean or variance, at each value that another can take."""
    whole = Question(pair_of(given, variable), space.origin, None)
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
    xs, ys = _terms_of(first, space), _terms_of(second, space)
    if not space.played and len(xs) * len(ys) <= _MOST_PAIRS:
        try:
            found = _by_pairs(xs, ys, _Means(question))
            name = f"Cov({name_in(space, first)}, {question.named(second)})"
            return _answer(name, found, space, first, second)
        except _NoMeanError:
            pass
    return Joint(first, second, game, given).covariance
