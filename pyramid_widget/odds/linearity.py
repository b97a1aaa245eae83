"""The mean of a sum, term by term, with its working."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from fractions import Fraction

from .counting import exact_table, stretches_of
from .formulas import Formula, mean_of
from .limits import tick
from .space import Space
from .terms import EXCLUDED, NEVER, UNDEFINED, Apply, Atom, Term, Total, apply, atoms_of
from .variables import Summand

_MOST_LINES = 8
_MOST_GROUPS = 60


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
