"""Long sums and products as shallow terms with few atoms."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from .space import Space
from .terms import Term, Total, apply

_FEW_FACTORS = 32


def sum_of(terms: Sequence[Term], space: Space) -> Term:
    """A sum in which totals over the same places are one, and a repeated term is a multiple."""
    by_places: dict[range, list[Total]] = defaultdict(list)
    others: Counter[Term] = Counter()
    for term in terms:
        if isinstance(term, Total):
            by_places[term.places].append(term)
        else:
            others[term] += 1
    totals: list[Term] = []
    for places in sorted(by_places, key=lambda places: places.start):
        total, *alike = by_places[places]
        if alike:
            columns = zip(total.weights, *[other.weights for other in alike], strict=True)
            total = Total(tuple(map(sum, columns)), places)
        if totals and isinstance(joined := space.add(totals[-1], total), Total):
            totals[-1] = joined
        else:
            totals.append(total)
    return apply("+", *totals, *[t if n == 1 else apply("*", n, t) for t, n in others.items()])


def product_of(terms: Sequence[Term]) -> Term:
    """A product, from the left if it is short, and otherwise by halves."""
    if len(terms) == 1:
        return terms[0]
    cut = len(terms) // 2 if len(terms) > _FEW_FACTORS else -1
    return apply("*", product_of(terms[:cut]), product_of(terms[cut:]))
