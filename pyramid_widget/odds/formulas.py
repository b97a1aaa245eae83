"""The textbook formula for an answer, with the numbers in it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from math import comb, perm
from typing import NamedTuple

from ..game import Card
from .counting import exact_table, stretches_of
from .space import Space
from .terms import (
    EXCLUDED,
    NEVER,
    UNDEFINED,
    Apply,
    Atom,
    Number,
    Term,
    TooLargeError,
    Total,
    Wait,
    apply,
    atoms_of,
    evaluate,
    is_number,
    limited,
    places_of,
    substitute,
    tick,
)
from .variables import Summand

_MOST_LINES = 8
_MOST_GROUPS = 60


class Formula(NamedTuple):
    """A rule in words, the same with numbers, the unseen cards it counts, and lines beneath."""

    words: str
    numbers: str
    marked: frozenset[Card] = frozenset()
    steps: tuple[str, ...] = ()


def chance_of(term: Term, pool: Sequence[Card]) -> Fraction:
    """The probability that an event's term is true."""
    return exact_table(term, pool).get(1, Fraction())


def mean_of(table: Mapping[Number, Fraction], power: int = 1) -> Fraction:
    """Each value, or a power of it, times its probability, summed."""
    total = Fraction()
    for value, chance in table.items():
        tick()
        total += Fraction(value) ** power * chance
    return total


def counted_cards(term: Term, pool: Sequence[Card]) -> frozenset[Card]:
    """The cards that a term's counts and waits look for, unless that is all of them."""
    atoms = atoms_of(term)
    marked = frozenset(c for c in pool if any(atom.weights[c.number] for atom in atoms))
    return marked if len(marked) < len(pool) or only_count(term) else frozenset()


def only_count(term: Term) -> Atom | None:
    """The term's atom, if it has just one and that counts cards rather than weighs them."""
    atoms = atoms_of(term)
    return atoms[0] if len(atoms) == 1 and max(atoms[0].weights) <= 1 else None


def probability_formula(term: Term, pool: Sequence[Card], value: Fraction) -> Formula:
    """How to get an event's probability."""
    if is_number(term):
        return Formula("no unseen card matters, so this is known", str(value))
    marked, places, n = counted_cards(term, pool), places_of(atoms_of(term)), len(pool)
    if len(places) == 1:
        good = frozenset(c for c in pool if evaluate(term, [c] * (places[0] + 1)) == 1)
        return Formula("favourable cards / unseen cards", f"{len(good)}/{n}", good)
    if atom := only_count(term):

        def holds(x: Number) -> bool:
            return substitute(term, {atom: x}) == 1

        if isinstance(atom, Total):
            return _hypergeometric(holds, marked, n, len(places))
        if isinstance(atom, Wait) and len(marked) >= atom.wanted:
            last = len(places)
            return _waiting(lambda t: holds(t if t <= last else NEVER), atom.wanted, marked, n)
    if isinstance(term, Apply) and term.op == "~":
        return Formula("1 − P(the opposite)", f"1 − {1 - value}", marked)
    if isinstance(term, Apply) and term.op in ("&", "|") and len(term.args) == 2:
        with suppress(TooLargeError), limited():  # a part may be harder than the whole
            a = chance_of(term.args[0], pool)
            if term.op == "|":
                b = chance_of(term.args[1], pool)
                return Formula("P(A) + P(B) − P(A and B)", f"{a} + {b} − {a + b - value}", marked)
            if a:
                return Formula("P(A) × P(B given A)", f"{a} × {value / a}", marked)
    orders = perm(n, len(places))
    words = f"favourable ways / all ways to fill the {len(places)} places involved"
    return Formula(words, f"{value * orders}/{orders}", marked)


def _sum(terms: list[str], others: list[str], total: str) -> str:
    """The terms over the total, or one minus the others if that is shorter."""
    if not terms or not others:
        return "1" if terms else "0"
    start, terms = ("1 − ", others) if len(others) < len(terms) else ("", terms)
    return f"{start}{terms[0] if len(terms) == 1 else '(' + ' + '.join(terms) + ')'} / {total}"


def _hypergeometric(
    holds: Callable[[Number], bool], marked: frozenset[Card], n: int, drawn: int
) -> Formula:
    k = len(marked)
    ways = {
        x: f"C({k},{x}) × C({n - k},{drawn - x})"
        for x in range(drawn + 1)
        if comb(k, x) * comb(n - k, drawn - x)
    }
    good, bad = ([t for x, t in ways.items() if holds(x) == side] for side in (True, False))
    words = f"hypergeometric: {drawn} cards from {n} unseen, of which {k} count"
    return Formula(words, _sum(good, bad, f"C({n},{drawn})"), marked)


def _waiting(
    holds: Callable[[Number], bool], wanted: int, marked: frozenset[Card], n: int
) -> Formula:
    k = len(marked)
    waits = range(wanted, n - k + wanted + 1)
    good = [t for t in waits if holds(t)]
    if len(good) == 1 and wanted == 1 and good[0] <= 6:
        misses = [f"{n - k - i}/{n - i}" for i in range(good[0] - 1)]
        numbers = " × ".join([*misses, f"{k}/{n - len(misses)}"])
        return Formula("a miss on each earlier card, then a hit", numbers, marked)
    if good and good == list(waits[: len(good)]):
        return _hypergeometric(lambda x: x >= wanted, marked, n, good[-1])
    if good and good == list(waits[-len(good) :]):
        return _hypergeometric(lambda x: x < wanted, marked, n, good[0] - 1)
    ways = {t: f"C({t - 1},{wanted - 1}) × C({n - t},{k - wanted})" for t in waits}
    numbers = _sum([ways.pop(t) for t in good], list(ways.values()), f"C({n},{k})")
    return Formula(f"favourable ways / all ways to place {k} cards among {n}", numbers, marked)


def expectation_formula(
    term: Term | None, pool: Sequence[Card], table: dict[Number, Fraction]
) -> Formula:
    """How to get a variable's mean. ``term`` is ``None`` under a condition."""
    marked = frozenset() if term is None else counted_cards(term, pool)
    k, n = len(marked), len(pool)
    if isinstance(term, Total) and only_count(term):
        words = "linearity, with an indicator for each card: cards × favourable / unseen"
        return Formula(words, f"{len(term.places)} × {k}/{n}", marked)
    if isinstance(term, Wait) and len(term.places) == n and NEVER not in table:
        words, numbers = "(unseen cards + 1) / (favourable cards + 1)", f"({n} + 1) / ({k} + 1)"
        if term.wanted > 1:
            words, numbers = f"cards wanted × {words}", f"{term.wanted} × {numbers}"
        return Formula(words, numbers, marked)
    numbers = " + ".join(f"{x} × {chance}" for x, chance in table.items())
    return Formula("each value × its probability, summed", numbers, marked)


def _shape(term: Term, numbers: dict[Atom, int]) -> Hashable:
    if isinstance(term, Apply):
        return term.op, *[_shape(arg, numbers) for arg in term.args]
    return ("atom", numbers[term], term.weights) if isinstance(term, Total) else term


def _likeness(term: Term) -> Hashable:
    """The same for terms that differ only in which places they ask about, and so in no chance."""
    atoms = atoms_of(term)
    if not all(isinstance(atom, Total) for atom in atoms):
        return term
    numbers = {atom: number for number, atom in enumerate(atoms)}
    return _shape(term, numbers), frozenset(stretches_of(atoms).items())


def by_linearity(
    summands: Sequence[Summand], condition: Term, share: Fraction, space: Space
) -> tuple[Fraction, Formula] | None:
    """A sum's mean under a condition of probability ``share``; ``None`` if a term has no mean."""
    means: dict[Hashable, Fraction] = {}
    groups: dict[tuple[Fraction, Fraction, bool], list[Summand]] = defaultdict(list)
    for summand in summands:
        term = apply("given", condition, summand.term)
        if (likeness := _likeness(term)) not in means:
            table = exact_table(term, space.pool)
            table.pop(EXCLUDED, None)
            if NEVER in table or UNDEFINED in table:
                return None
            means[likeness] = mean_of(table) / share
        groups[summand.factor, means[likeness], summand.is_event].append(summand)
    total, lines = Fraction(), []
    numbers: list[str] = []
    for (factor, mean, is_event), alike in groups.items():
        tick()
        total += len(alike) * factor * mean
        if len(numbers) <= _MOST_GROUPS:
            times = [str(x) for x in (len(alike), abs(factor)) if x != 1]
            shown = f"({mean})" if mean < 0 else str(mean)
            numbers.append(f"{'−' if factor < 0 else '+'} {' × '.join([*times, shown])}")
        if (name := alike[0].name) != str(mean):
            more = f", and the same for {len(alike) - 1} more" if alike[1:] else ""
            lines.append(f"{'P' if is_event else 'E'}({name}) = {mean}{more}")
    if lines[_MOST_LINES:]:
        lines[_MOST_LINES - 1 :] = ["and so on for the other terms"]
    if numbers[_MOST_GROUPS:]:
        numbers[_MOST_GROUPS:] = ["+ …"]
    words = "linearity, each term's mean added up"
    if len(summands) > 1 and all(summand.is_event for summand in summands):
        words = f"linearity over {len(summands):,} indicators, whose means are their probabilities"
    return total, Formula(words, " ".join(numbers).removeprefix("+ "), steps=tuple(lines))
