"""The textbook formula for an answer, with the numbers in it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from math import comb, perm
from typing import NamedTuple

from ..game import Card
from .answers import Formula, written
from .counting import cases, exact_table, places_by
from .endless import decided
from .space import Space
from .terms import (
    NEVER,
    Apply,
    Atom,
    Number,
    Term,
    TooLargeError,
    Total,
    Wait,
    atoms_of,
    evaluate,
    is_endless,
    is_number,
    limited,
    places_of,
    substitute,
)

_MOST_TERMS = 30


class Law(NamedTuple):
    """A count of ``n`` cards, or a wait for ``n``, when each is put back and counts with ``p``."""

    is_wait: bool
    n: int
    p: Fraction

    def __str__(self) -> str:
        if self.is_wait and self.n == 1:
            return f"geometric, with p = {self.p}"
        name = "negative binomial, with r" if self.is_wait else "binomial, with n"
        return f"{name} = {self.n} and p = {self.p}"

    def chance(self, x: int) -> str:
        """The formula for one value's probability."""
        draws, hits = (x, self.n) if self.is_wait else (self.n, x)
        top, bottom = (x - 1, self.n - 1) if self.is_wait else (self.n, x)
        factors = [f"C({top},{bottom})"] if 0 < bottom < top else []
        for chance, times in (self.p, hits), (1 - self.p, draws - hits):
            if times:
                factors.append(f"({chance})^{times}" if times > 1 else str(chance))
        return " × ".join(factors)


def law_of(term: Term | None, space: Space) -> Law | None:
    """The law of a bare count or wait, if each card is put back."""
    if not (space.replace and isinstance(term, Total | Wait) and only_count(term)):
        return None
    p = Fraction(sum(term.weights[card.number] for card in space.pool), len(space.pool))
    return Law(True, term.wanted, p) if isinstance(term, Wait) else Law(False, len(term.places), p)


def chance_of(term: Term, space: Space) -> Fraction:
    """The probability that an event's term is true."""
    return exact_table(term, space).get(1, Fraction())


def counted_cards(term: Term | None, pool: Sequence[Card]) -> frozenset[Card]:
    """The cards that a term's counts and waits look for, unless that is all of them."""
    atoms = atoms_of(term or 0)
    marked = frozenset(c for c in pool if any(atom.weights[c.number] for atom in atoms))
    return marked if len(marked) < len(pool) or only_count(term or 0) else frozenset()


def only_count(term: Term) -> Atom | None:
    """The term's atom, if it has just one and that counts cards rather than weighs them."""
    atoms = atoms_of(term)
    return atoms[0] if len(atoms) == 1 and max(atoms[0].weights) <= 1 else None


def probability_formula(term: Term, space: Space, value: Fraction) -> Formula:
    """How to get an event's probability."""
    if is_number(term):
        return Formula("no unseen card matters, so this is known", str(value))
    pool, n, marked = space.pool, len(space.pool), counted_cards(term, space.pool)
    if places_by(term):
        found = [(p, table[1] / p) for p, table in cases(term, space) if 1 in table]
        parts = [f"{written(p)} × {written(given)}" for p, given in found]
        words = "total probability: each place's chance × the chance given that place"
        return Formula(words, _added(parts) or "0", marked)
    places = [] if is_endless(term) else places_of(atoms_of(term))
    if len(places) == 1:
        good = [c for c in pool if evaluate(term, [c] * (places[0] + 1)) == 1]
        return Formula("favourable cards / unseen cards", f"{len(good)}/{n}", frozenset(good))
    atom = only_count(term)
    if atom:

        def holds(x: Number) -> bool:
            return substitute(term, {atom: x}) == 1

        k, last, law = sum(card in marked for card in pool), len(places), law_of(atom, space)
        if law:
            numbers = _endless_wait(holds, law, term) if law.is_wait else _binomial(holds, law)
            return Formula(str(law), numbers, marked)
        if isinstance(atom, Total):
            return Formula(*_hypergeometric(holds, k, n, last), marked)
        if isinstance(atom, Wait) and k >= atom.wanted:
            words, numbers = _waiting(lambda t: holds(t if t <= last else NEVER), atom.wanted, k, n)
            return Formula(words, numbers, marked)
    if isinstance(term, Apply) and term.op == "~":
        return Formula("1 − P(the opposite)", f"1 − {written(1 - value)}", marked)
    if isinstance(term, Apply) and term.op in ("&", "|") and len(term.args) == 2:
        with suppress(TooLargeError), limited():  # a part may be harder than the whole
            a = chance_of(term.args[0], space)
            if term.op == "|":
                b = chance_of(term.args[1], space)
                numbers = "{} + {} − {}".format(*map(written, (a, b, a + b - value)))
                return Formula("P(A) + P(B) − P(A and B)", numbers, marked)
            if a:
                numbers = f"{written(a)} × {written(value / a)}"
                return Formula("P(A) × P(B given A)", numbers, marked)
    if not places:
        return Formula("summed over every length of the waits", written(value), marked)
    orders = n ** len(places) if space.replace else perm(n, len(places))
    words = f"favourable ways / all ways to fill the {len(places)} places involved"
    return Formula(words, f"{written(value * orders)}/{written(orders)}", marked)


def _added(terms: list[str]) -> str:
    """A sum, without its middle if it is long."""
    return " + ".join([*terms[:3], "…", terms[-1]] if terms[_MOST_TERMS:] else terms)


def _sum(terms: list[str], others: list[str], over: str = "") -> str:
    """The terms over any total, or one minus the others if that is shorter."""
    if not terms or not others:
        return "1" if terms else "0"
    start, terms = ("1 − ", others) if len(others) < len(terms) else ("", terms)
    added = f"({_added(terms)})" if terms[1:] and (start or over) else _added(terms)
    return f"{start}{added} / {over}" if over else start + added


def _binomial(holds: Callable[[Number], bool], law: Law) -> str:
    good, bad = ([law.chance(x) for x in range(law.n + 1) if holds(x) == side] for side in (1, 0))
    return _sum(good, bad)


def _endless_wait(holds: Callable[[Number], bool], law: Law, term: Term) -> str:
    """The event is the same for all long waits, so the formula lists the short ones that differ."""
    horizon = law.n
    while not is_number(decided(term, horizon)):
        horizon *= 2
    at_last = holds(horizon + 1)
    others = [t for t in range(law.n, horizon + 1) if holds(t) != at_last]
    if others[law.n :] and others == list(range(law.n, others[-1] + 1)):
        by_then = Law(False, others[-1], law.p)
        return _binomial(lambda hits: (hits < law.n) == at_last, by_then)
    added = _added([law.chance(t) for t in others]) or "0"
    return f"1 − ({added})" if at_last else added


def _hypergeometric(holds: Callable[[Number], bool], k: int, n: int, drawn: int) -> tuple[str, str]:
    ways = {
        x: f"C({k},{x}) × C({n - k},{drawn - x})"
        for x in range(drawn + 1)
        if comb(k, x) * comb(n - k, drawn - x)
    }
    good, bad = ([t for x, t in ways.items() if holds(x) == side] for side in (True, False))
    words = f"hypergeometric: {drawn} cards from {n} unseen, of which {k} count"
    return words, _sum(good, bad, f"C({n},{drawn})")


def _waiting(holds: Callable[[Number], bool], wanted: int, k: int, n: int) -> tuple[str, str]:
    waits = range(wanted, n - k + wanted + 1)
    good = [t for t in waits if holds(t)]
    if len(good) == 1 and wanted == 1 and good[0] <= 6:
        misses = [f"{n - k - i}/{n - i}" for i in range(good[0] - 1)]
        numbers = " × ".join([*misses, f"{k}/{n - len(misses)}"])
        return "a miss on each earlier card, then a hit", numbers
    if good and good == list(waits[: len(good)]):
        return _hypergeometric(lambda x: x >= wanted, k, n, good[-1])
    if good and good == list(waits[-len(good) :]):
        return _hypergeometric(lambda x: x < wanted, k, n, good[0] - 1)
    ways = {t: f"C({t - 1},{wanted - 1}) × C({n - t},{k - wanted})" for t in waits}
    numbers = _sum([ways.pop(t) for t in good], list(ways.values()), f"C({n},{k})")
    return f"favourable ways / all ways to place {k} cards among {n}", numbers


def expectation_formula(
    term: Term | None, space: Space, table: dict[Number, Fraction], mean: Fraction | float
) -> Formula:
    """How to get a mean. A condition leaves no ``term``, and an endless wait no ``table``."""
    marked = counted_cards(term, space.pool)
    k, n, law = sum(card in marked for card in space.pool), len(space.pool), law_of(term, space)
    if law and law.is_wait:
        return Formula(f"{law}, so {'r' if law.n > 1 else 1} / p", f"{law.n} / ({law.p})", marked)
    if law:
        return Formula(f"{law}, so n × p", f"{law.n} × {law.p}", marked)
    if not table:
        words = "each value × its probability, summed over every wait"
        return Formula(words, written(mean), marked)
    if isinstance(term, Total) and only_count(term):
        words = "linearity, with an indicator for each card: cards × favourable / unseen"
        return Formula(words, f"{len(term.places)} × {k}/{n}", marked)
    if isinstance(term, Wait) and len(term.places) == n and NEVER not in table:
        words, numbers = "(unseen cards + 1) / (favourable cards + 1)", f"({n} + 1) / ({k} + 1)"
        if term.wanted > 1:
            words, numbers = f"cards wanted × {words}", f"{term.wanted} × {numbers}"
        return Formula(words, numbers, marked)
    numbers = " + ".join(f"{written(x)} × {written(chance)}" for x, chance in table.items())
    return Formula("each value × its probability, summed", numbers, marked)


def variance_formula(term: Term | None, space: Space, square: Number, mean: Number) -> Formula:
    """How to get a variable's variance, from the means of its square and of itself."""
    law = law_of(term, space)
    if not law:
        return Formula("E(X²) − E(X)²", f"{written(square)} − ({written(mean)})²")
    if law.is_wait:
        rule = "(1 − p) / p²" if law.n == 1 else "r × (1 − p) / p²"
        times = "" if law.n == 1 else f"{law.n} × "
        return Formula(f"{law}, so {rule}", f"{times}({1 - law.p}) / ({law.p})²")
    return Formula(f"{law}, so n × p × (1 − p)", f"{law.n} × {law.p} × {1 - law.p}")


def covariance_formula(both: Number, first: Number, second: Number) -> Formula:
    """How to get a covariance, from the means of the product and of its factors."""
    numbers = f"{written(both)} − ({written(first)}) × ({written(second)})"
    return Formula("E(XY) − E(X) × E(Y)", numbers)
