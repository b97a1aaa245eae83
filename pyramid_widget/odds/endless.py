"""Waits with no upper end, as when each card is put back.

Counting goes as far as a horizon. What is left of a term then holds only waits that are known to be
longer, and this module says what follows from that.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import comb, inf

from ..game import Card
from .terms import (
    COMPARISONS,
    Apply,
    Number,
    Situation,
    Term,
    TooLargeError,
    Wait,
    apply,
    as_number,
    atoms_of,
    is_number,
    substitute,
    timed,
    turn,
)

NO_END = (
    "with each card put back a wait has no end, and this cannot be summed exactly over all its "
    "values: compare the wait with a smaller number, or estimate this with sample()"
)


class Tail(float):
    """A table's last value, which stands for ``least`` and all above. It sorts as infinity."""

    least: Number

    def __new__(cls, least: Number) -> Tail:
        tail = super().__new__(cls, inf)
        tail.least = least
        return tail

    def __repr__(self) -> str:
        return f"{self.least} or more"


@dataclass(frozen=True)
class Power:
    """The function behind ``base ** X``."""

    base: Fraction | float
    call: Callable[[Number], Term]

    def __call__(self, value: Number) -> Term:
        return self.call(value)


def bounds(term: Term, after: int) -> tuple[Number, Number]:
    """The least and the most that a term can be, if its waits are all longer than ``after``."""
    if not isinstance(term, Apply):
        return (after + 1, inf) if isinstance(term, Wait) else (as_number(term), as_number(term))
    op, args = term.op, term.args
    if op in (*COMPARISONS, "&", "|", "~"):
        return 0, 1
    if op == "/" and is_number(args[1]) and args[1]:
        op, args = "*", (args[0], apply("/", 1, args[1]))
    if op not in ("+", "-", "*", "**", "max", "min"):
        return -inf, inf
    lows, highs = zip(*[bounds(arg, after) for arg in args], strict=True)
    if op == "+":
        return sum(lows), sum(highs)
    if op == "-":
        return lows[0] - highs[1], highs[0] - lows[1]
    if op == "*":
        corners = [a * b if a and b else 0 for a, b in product(*zip(lows, highs, strict=True))]
        return min(corners), max(corners)
    if op == "**":
        return (lows[0] ** lows[1], highs[0] ** lows[1]) if lows[0] >= 0 else (-inf, inf)
    return (max(lows), max(highs)) if op == "max" else (min(lows), min(highs))


def decided(term: Term, after: int) -> Term:
    """The term, without the comparisons that are settled if its waits are longer than ``after``."""
    if not isinstance(term, Apply):
        return term
    term = apply(term.op, *[decided(arg, after) for arg in term.args])
    if not isinstance(term, Apply):
        return term
    op, args = term.op, term.args
    if op in (*COMPARISONS, "abs"):
        low, high = bounds(args[0] if op == "abs" else apply("-", *args), after)
        if low > 0 or high < 0:
            sign = 1 if low > 0 else -1
            return apply("*", sign, args[0]) if op == "abs" else apply(op, sign, 0)
    if op in ("max", "min") and is_number(args[-1]):
        others = apply(op, *args[:-1])
        if bounds(others, after)[0] >= as_number(args[-1]):
            return others if op == "max" else args[-1]
    return term


def may_be_decided(term: Term) -> bool:
    """Whether a later horizon could settle some part of a term."""
    if not isinstance(term, Apply):
        return False
    if term.op in (*COMPARISONS, "max", "min", "abs") and len(term.atoms) == 1:
        return True
    if term.op in (*COMPARISONS, "max", "min") and any(map(is_number, term.args)):
        return all(bounds(arg, 0)[0] > -inf for arg in term.args)
    return any(map(may_be_decided, term.args))


def _is_a_time(term: Term) -> bool:
    if isinstance(term, Apply):
        return term.op in ("max", "min") and all(map(_is_a_time, term.args))
    return isinstance(term, Wait)


def degree(term: Term) -> float:
    """Its degree as a polynomial in the waits, once their order is known, or else infinity."""
    if not isinstance(term, Apply) or _is_a_time(term):
        return 0 if is_number(term) else 1
    op, args = term.op, term.args
    if op in COMPARISONS and all(map(_is_a_time, args)):
        return 0
    degrees = list(map(degree, args))
    if op in ("+", "-") or not any(degrees):
        return max(degrees)
    if op == "*" or (op == "/" and not degrees[1]) or (op == "given" and not degrees[0]):
        return sum(degrees)
    return degrees[0] * as_number(args[1]) if op == "**" else inf


def power_of_a_wait(term: Term) -> Fraction | None:
    """The base, if the term is ``base ** wait``."""
    if isinstance(term, Apply) and isinstance(term.args[-1], Power):
        return Fraction(term.args[-1].base) if isinstance(term.args[0], Wait) else None
    return None


def _gaps(term: Term, chance: Fraction) -> dict[int, Fraction]:
    """A few lengths that stand in for the geometric gap to the next card that counts.

    Their weights, of which some may be negative, give the term the same mean as the true gap does:
    by Newton's forward differences, for a polynomial.
    """
    odds = (1 - chance) / chance
    base = power_of_a_wait(term)
    if base is not None:
        if abs(base) * (1 - chance) >= 1:
            raise TooLargeError(f"{base} to the power of this wait has no finite mean")
        return {1: chance / (1 - base * (1 - chance))}
    steps = range(int(degree(term)) + 1)
    return {
        j + 1: sum(((-1) ** (k - j) * comb(k, j) * odds**k for k in steps[j:]), Fraction())
        for j in steps
    }


def finished(
    situations: dict[Situation, Fraction], after: int, pool: Sequence[Card]
) -> dict[Number, Fraction]:
    """Values and weights, found by leaping from each card that counts to the next.

    For terms of degree 0 the weights are probabilities. For others, only their mean is true.
    """
    table: dict[Number, Fraction] = defaultdict(Fraction)
    states = {(*situation, after): weight for situation, weight in situations.items()}
    while states:
        before, states = states, defaultdict(Fraction)
        for (term, sums, time), weight in timed(before.items()):
            if is_number(term):
                table[as_number(term)] += weight
                continue
            classes = defaultdict(list)
            for card in pool:
                classes[tuple(atom.weights[card.number] for atom in atoms_of(term))].append(card)
            counted = [cards for weights, cards in classes.items() if any(weights)]
            total = sum(map(len, counted))
            gaps = _gaps(term, Fraction(total, len(pool)))
            for cards, (gap, share) in product(counted, gaps.items()):
                running, known = turn(term, sums, time + gap - 1, cards[0].number)
                rest = decided(substitute(term, known), time + gap)
                state = rest, tuple(map(running.__getitem__, atoms_of(rest))), time + gap
                states[state] += weight * share * len(cards) / total
    return table
