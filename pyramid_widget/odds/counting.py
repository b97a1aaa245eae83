"""The exact distribution of a term, by counting classes of cards instead of their orders."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import comb, factorial
from typing import Any

from ..game import Card
from .limits import tick
from .terms import (
    NEVER,
    Atom,
    Number,
    Term,
    Total,
    Wait,
    as_number,
    atoms_of,
    places_of,
    substitute,
)

_Partial = tuple[int, ...]


def exact_table(term: Term, pool: Sequence[Card]) -> dict[Number, Fraction]:
    """Each value's probability when the pool's cards come in a uniformly random order."""
    atoms = atoms_of(term)
    few_stretches = len(stretches_of(atoms)) <= 4
    by_class = few_stretches and all(isinstance(atom, Total) for atom in atoms)
    weights = (_by_class if by_class else _by_place)(term, pool)
    total = sum(weights.values())
    return {as_number(value): Fraction(weight, total) for value, weight in weights.items()}


def _classes(atoms: Sequence[Atom], pool: Sequence[Card]) -> list[list[Card]]:
    """The pool, grouped so that the atoms cannot tell the cards of a group apart."""
    groups = defaultdict(list)
    for card in pool:
        tick()
        groups[tuple(atom.weights[card.number] for atom in atoms)].append(card)
    return [groups[key] for key in sorted(groups, reverse=True)]


def stretches_of(atoms: Sequence[Atom]) -> Counter[tuple[bool, ...]]:
    """How many places each combination of the atoms looks at."""
    return Counter(tuple(place in atom.places for atom in atoms) for place in places_of(atoms))


def _shares(cards: int, room: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each way to share cards among stretches with this much room, and how many choices it is."""
    if not room:
        yield (), 1
        return
    for here in range(max(0, cards - sum(room[1:])), min(cards, room[0]) + 1):
        for rest, ways in _shares(cards - here, room[1:]):
            yield (here, *rest), ways * comb(room[0], here)


def _by_class(term: Term, pool: Sequence[Card]) -> Counter[Term]:
    """Deal one class of cards at a time into the places. Quick when there are many classes."""
    atoms = atoms_of(term)
    stretches = stretches_of(atoms)
    classes = _classes(atoms, pool)
    room = (*stretches.values(), len(pool) - stretches.total())
    shares = cache(lambda cards, room: list(_shares(cards, room)))
    states: Counter[tuple[Term, _Partial, tuple[int, ...]]] = Counter()
    states[term, (0,) * len(atoms), room] = 1
    for index, group in enumerate(classes):
        later = [other[0].number for other in classes[index + 1 :]]
        done = [not any(atom.weights[number] for number in later) for atom in atoms]
        gains = [
            [s for s, looking in enumerate(stretches) if looking[a]] for a in range(len(atoms))
        ]
        weights = [atom.weights[group[0].number] for atom in atoms]

        @cache
        def settle(rest: Term, sums: _Partial, done: list[bool] = done) -> tuple[Term, _Partial]:
            rest = substitute(rest, {a: s for a, s, d in zip(atoms, sums, done, strict=True) if d})
            live = atoms_of(rest)
            return rest, tuple(s if a in live else 0 for a, s in zip(atoms, sums, strict=True))

        before, states = states, Counter()
        for (rest, sums, room), count in before.items():
            for share, ways in shares(len(group), room):
                added = tuple(
                    total + weight * sum([share[s] for s in gain]) if weight else total
                    for total, weight, gain in zip(sums, weights, gains, strict=True)
                )
                left = tuple(a - b for a, b in zip(room, share, strict=True))
                states[(*settle(rest, added), left)] += count * ways
                tick()
    return _by_value(states)


def _by_place(term: Term, pool: Sequence[Card]) -> Counter[Term]:
    """Turn one place at a time. Cards that what is left of the term treats alike are merged."""

    @cache
    def classes(atoms: tuple[Atom, ...]) -> list[list[int]]:
        return [[card.number for card in group] for group in _classes(atoms, pool)]

    @cache
    def masks(atoms: tuple[Atom, ...]) -> list[int]:
        return [sum(1 << number for number in group) for group in classes(atoms)]

    @cache
    def merged(atoms: tuple[Atom, ...], left: int) -> int:
        """As many cards of each class, but always its first ones."""
        sizes = [(left & mask).bit_count() for mask in masks(atoms)]
        groups = zip(classes(atoms), sizes, strict=True)
        return sum(1 << number for group, size in groups for number in group[:size])

    states: Counter[tuple[Term, _Partial, int]] = Counter()
    states[term, (0,) * len(atoms_of(term)), sum(1 << c.number for c in pool)] = factorial(
        len(pool)
    )
    for place in places_of(atoms_of(term)):
        turn = cache(_turn)
        before, states = states, Counter()
        for (rest, sums, left), count in before.items():
            atoms = atoms_of(rest)
            if not any(place in atom.places for atom in atoms):
                states[rest, sums, left] += count
                continue
            for mask in masks(atoms):
                if choices := left & mask:
                    number = choices.bit_length() - 1
                    after, added = turn(rest, sums, place, mask.bit_length() - 1)
                    others = left ^ 1 << number
                    if after is not rest:
                        others = merged(atoms_of(after), others)
                    states[after, added, others] += count * choices.bit_count() // left.bit_count()
                    tick()
    return _by_value(states)


def _turn(term: Term, sums: _Partial, place: int, number: int) -> tuple[Term, _Partial]:
    """What is left of a term, and its atoms' running sums, once a place shows a card."""
    running = {}
    known: dict[Atom, Number] = {}
    for atom, total in zip(atoms_of(term), sums, strict=True):
        total += atom.weights[number] if place in atom.places else 0
        if isinstance(atom, Wait) and total == atom.wanted:
            known[atom] = place + 1
        elif place == atom.places[-1]:
            known[atom] = NEVER if isinstance(atom, Wait) else total
        running[atom] = total
    term = substitute(term, known)
    return term, tuple(running[atom] for atom in atoms_of(term))


def _by_value(states: Counter[tuple[Term, _Partial, Any]]) -> Counter[Term]:
    weights: Counter[Term] = Counter()
    for (value, _, _), count in states.items():
        weights[value] += count
    return weights
