"""Exact answers, and their working: the textbook's formula, with the numbers in it."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from html import escape
from math import comb, perm
from typing import Any, NamedTuple, cast

from ..common.messages import NO_MATHS, html_lines
from ..common.proportions import percent
from ..game import Card, card_label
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

_ONLY_PADDING = re.compile(r"(.?[<>^])?([1-9][0-9]*)?s?", re.DOTALL)
_ARITHMETIC = "add sub mul truediv mod pow radd rsub rmul rtruediv rmod rpow neg pos abs round"
_CHIP = "display:inline-block;margin:2px;padding:1px 4px;border-radius:4px;"
_PLAIN = _CHIP + "background:#fff;border:2px solid #ddd;"
_MARKED = _CHIP + "background:#ffe08a;border:2px solid #16305f;font-weight:bold;"
#: A fraction with more digits than this is shown as a decimal.
_LONGEST = 10**80
_MOST_TERMS = 30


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

    def __str__(self) -> str:
        # Python refuses to write an int of over 4,300 digits, but not a Decimal.
        return f"{Decimal(self.numerator)}/{Decimal(self.denominator)}".removesuffix("/1")

    def __repr__(self) -> str:
        return f"Fraction({Decimal(self.numerator)}, {Decimal(self.denominator)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Fraction, (self.numerator, self.denominator)


for _name in _ARITHMETIC.split():
    setattr(Exact, f"__{_name}__", _staying_exact(getattr(Fraction, f"__{_name}__")))


def _chips(cards: Iterable[Card], marked: frozenset[Card]) -> str:
    return " ".join(
        f'<span style="{_MARKED if card in marked else _PLAIN}'
        f'color:{"#b3171d" if card.color == "red" else "#16161d"}">'
        f"{card_label(card)}\ufe0e</span>"
        for card in cards
    )


def space_html(space: Space, marked: frozenset[Card] = frozenset()) -> str:
    """The known and the unseen cards, with some of them marked, and any caveats."""
    parts = []
    if space.known:
        parts.append(f"Known, from the top of the stock:<br>{_chips(space.known, frozenset())}")
    if space.pool:
        heading = "cards of the deck" if space.is_deck else "cards, before dealing"
        heading = "unseen cards" if space.view else heading
        cards = dict.fromkeys(space.pool)
        if len(cards) < len(space.pool):
            heading += f", {len(space.pool) // len(cards)} of each of these"
        if marked:
            heading += f", with the {sum(card in marked for card in space.pool)} that count marked"
        parts.append(f"The {len(space.pool)} {heading}:<br>{_chips(cards, marked)}")
    parts += [f"<i>{escape(note)}</i>" for note in space.notes]
    return "".join(f'<div style="margin-top:6px;max-width:44em">{part}</div>' for part in parts)


def decimal(value: Fraction | float) -> str:
    """A number to four figures."""
    if isinstance(value, float) or 1e-300 < abs(value) < 1e300 or not value:
        return f"{float(value):.4g}"
    return f"{Decimal(value.numerator) / value.denominator:.4g}"


def written(value: Fraction | float) -> str:
    """A number in a working: exactly, unless it is a float or too long to read."""
    if isinstance(value, float):
        return f"{value:.6g}"
    if max(abs(value.numerator), value.denominator) >= _LONGEST:
        return f"≈{decimal(value)}"
    return str(value)


def headline(value: Fraction | float, chance: bool) -> str:
    """The fraction, then its percentage or decimal, with = only if nothing was rounded."""
    rounded = percent(value) if chance else decimal(value)
    if isinstance(value, float) or written(value).startswith("≈"):
        return rounded if " " in rounded else f"about {rounded}"
    if rounded in (str(value), "0%"):
        return rounded
    if " " in rounded:
        return f"{value} ({rounded})"
    exact = Fraction(rounded.rstrip("%")) == value * (100 if chance else 1)
    return f"{value} {'=' if exact else '≈'} {rounded}"


class Formula(NamedTuple):
    """A rule in words, the same with numbers, the unseen cards it counts, and lines beneath."""

    words: str
    numbers: str
    marked: frozenset[Card] = frozenset()
    steps: tuple[str, ...] = ()


class Tabulated:
    """A result that a notebook shows as a heading, a table, what follows, and the cards."""

    _space: Space
    _heading: Callable[[], list[str]]
    _cells: Callable[[], list[list[str]]]
    __iter__ = None  # or Python would iterate by indexing, for ever

    def _findings(self) -> list[str]:
        return []

    def _marked(self) -> frozenset[Card]:
        return frozenset()

    def _repr_html_(self) -> str:
        head, *body = self._cells()
        rows = f"<tr><th>{'</th><th>'.join(head)}</th></tr>"
        for label, *rest in body:
            rows += f"<tr><th>{label}</th><td>{'</td><td>'.join(rest)}</td></tr>"
        table = f'<div style="overflow-x:auto;white-space:nowrap"><table>{rows}</table></div>'
        cards = space_html(self._space, self._marked())
        return html_lines(self._heading()) + table + html_lines(self._findings()) + cards


class _Worked:
    """The working of a number."""

    _question: str
    _space: Space
    _explain: Formula | Callable[[], Formula]

    @cached_property
    def _formula(self) -> Formula:
        with limited(float("inf")):
            return self._explain() if callable(self._explain) else self._explain

    def _headline(self) -> str:
        return headline(self, self._question.startswith("P"))  # type: ignore[arg-type]

    @property
    def working(self) -> str:
        """The question, the formula with its numbers, and any caveats, as text."""
        formula = self._formula
        lines = [f"{self._question} = {self._headline()}", f"{formula.words}: {formula.numbers}"]
        return "\n".join([*lines, *(f"  {step}" for step in formula.steps), *self._space.notes])

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(self.working if len(printer.stack) <= 1 else str(self))

    def _repr_html_(self) -> str:
        formula = self._formula
        return (
            f'<div class="{NO_MATHS}">'
            f"{escape(self._question)} = <b>{self._headline()}</b></div>"
            f'<div style="margin-top:6px">{formula.words}:<br><code>{formula.numbers}</code></div>'
            + html_lines(f"    {step}" for step in formula.steps)
            + space_html(self._space, formula.marked)
        )


class Answer(_Worked, Exact):
    """A probability, a mean or a variance: a ``Fraction`` that shows its working in a notebook.

    A format with a precision or a type, such as ``.3`` or ``.1%``, treats it as a float.
    """

    def __new__(cls, *args: Any) -> Any:
        return Exact(*args)  # Fraction builds copies through the subclass, which have no working


class _Rounded(_Worked, float):
    """An answer that rests on a function's floats."""

    @cached_property
    def _formula(self) -> Formula:
        def rounded(text: str) -> str:
            return re.sub(r"\d+/\d{7,}", lambda found: written(float(Fraction(found[0]))), text)

        words, numbers, marked, steps = super()._formula
        return Formula(words, rounded(numbers), marked, tuple(map(rounded, steps)))

    def __reduce__(self) -> tuple[Any, ...]:
        return float, (float(self),)


def answer_of(
    value: Fraction | float, question: str, space: Space, explain: Formula | Callable[[], Formula]
) -> Answer:
    """An answer with its formula, or a way to get that once it is wanted. A float stays a float."""
    answer: Any = _Rounded(value) if isinstance(value, float) else Fraction.__new__(Answer, value)
    vars(answer).update(_question=question, _space=space, _explain=explain)
    return cast(Answer, answer)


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
