"""The exact distribution of a term, by counting classes of cards instead of their orders."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence, Sized
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import accumulate, compress
from math import comb, perm
from operator import mul
from typing import Generic, TypeVar

from ..game import DECK, Card
from ..game.parts import bits_of
from .terms import (
    NEVER,
    TOO_MANY,
    Atom,
    Number,
    Term,
    TooLargeError,
    Total,
    Wait,
    as_number,
    atoms_of,
    places_of,
    substitute,
    tick,
)

T = TypeVar("T")
_Partial = tuple[int, ...]
_CARD_BITS, _ROOM_BITS = len(DECK), len(DECK).bit_length()
_ALL_CARDS = (1 << _CARD_BITS) - 1
_MOST_BYTES, _BYTES_A_STATE, _STATES_A_CHECK = 150_000_000, 150, 32
_MOST_REMEMBERED = 50_000


def exact_table(term: Term, pool: Sequence[Card]) -> dict[Number, Fraction]:
    """Each value's probability when the pool's cards come in a uniformly random order."""
    atoms = atoms_of(term)
    few_stretches = len(stretches_of(atoms)) <= 4
    by_class = few_stretches and all(isinstance(atom, Total) for atom in atoms)
    weights = (_ByClass if by_class else _ByPlace)(term, pool).weights()
    total = sum(weights.values())
    table = {}
    for value, weight in weights.items():
        tick()
        table[as_number(value)] = Fraction(weight, total)
    return table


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
    tick()
    if not room:
        yield (), 1
        return
    for here in range(max(0, cards - sum(room[1:])), min(cards, room[0]) + 1):
        for rest, ways in _shares(cards - here, room[1:]):
            yield (here, *rest), ways * comb(room[0], here)


def _check(*held: Sized, bits: int = 0) -> None:
    """Refuse a count that has had its time, or whose states, of so many bits, fill the memory."""
    tick()
    if sum(map(len, held)) * (_BYTES_A_STATE + bits // 7) > _MOST_BYTES:
        raise TooLargeError(TOO_MANY)


class _Numbering(Generic[T]):
    """Small numbers for things, which are far quicker to hash."""

    def __init__(self) -> None:
        self.things: list[T] = []
        self._numbers: dict[T, int] = {}

    def __call__(self, thing: T) -> int:
        number = self._numbers.setdefault(thing, len(self.things))
        if number == len(self.things):
            self.things.append(thing)
        return number


class _ByClass:
    """Deals one class of cards at a time into the places. Quick when there are many classes.

    A state is one integer. From its low end: the room left in each stretch and outside them all,
    each atom's running sum, and the number of what is left of the term.

    For "2 kings in the next 5 of 24 cards", with 4 kings unseen, the room starts as (5, 19).
    Dealing the kings leads to five states, from (5, 15) with the sum 0 to (1, 19) with the sum 4.
    The sum is then final, so each term becomes 1 or 0, and the other cards fill what is left.
    """

    def __init__(self, term: Term, pool: Sequence[Card]) -> None:
        self.atoms = atoms_of(term)
        self.stretches = stretches_of(self.atoms)
        self.classes = _classes(self.atoms, pool)
        self.room = (*self.stretches.values(), len(pool) - self.stretches.total())
        self.shifts: dict[Atom, int] = {}
        self.masks: dict[Atom, int] = {}
        self.top = _ROOM_BITS * len(self.room)
        for atom in self.atoms:
            width = (max(atom.weights) * len(atom.places)).bit_length()
            self.shifts[atom], self.masks[atom] = self.top, (1 << width) - 1 << self.top
            self.top += width
        self.terms: _Numbering[Term] = _Numbering()
        self.terms(term)

    def weights(self) -> Counter[Term]:
        states = {sum(room << _ROOM_BITS * i for i, room in enumerate(self.room)): 1}
        last = {a: i for i, group in enumerate(self.classes) for a in self.atoms if _has(a, group)}
        for index, group in enumerate(self.classes):
            done = [atom for atom in self.atoms if last.get(atom, 0) == index]
            states = self._deal(states, group, done)
        weights: Counter[Term] = Counter()
        for state, count in states.items():
            weights[self.terms.things[state >> self.top]] += count
        return weights

    def _steps(self, room: int, group: list[Card]) -> list[tuple[int, int]]:
        """What each way to share out a class adds to a state, and how many choices it is."""
        each = [-(1 << _ROOM_BITS * i) for i in range(len(self.room))]
        for i, looking in enumerate(self.stretches):
            for atom in compress(self.atoms, looking):
                each[i] += atom.weights[group[0].number] << self.shifts[atom]
        rooms = tuple([room >> _ROOM_BITS * i & (1 << _ROOM_BITS) - 1 for i in range(len(each))])
        return [(sum(map(mul, share, each)), ways) for share, ways in _shares(len(group), rooms)]

    def _deal(self, before: dict[int, int], group: list[Card], done: list[Atom]) -> dict[int, int]:
        """The states after a class, which is the last that the ``done`` atoms count."""
        room_mask = (1 << _ROOM_BITS * len(self.room)) - 1
        settling = sum(self.masks[atom] for atom in done) - (1 << self.top)
        terms, self.terms = self.terms.things, _Numbering()
        steps = cache(partial(self._steps, group=group))

        @cache
        def settle(state: int) -> tuple[int, int]:
            """The bits that still matter, and the new term's number in its place."""
            sums = {atom: (state & self.masks[atom]) >> self.shifts[atom] for atom in done}
            rest = substitute(terms[state >> self.top], sums)
            live = sum([self.masks[atom] for atom in atoms_of(rest)])
            return live | room_mask, self.terms(rest) << self.top

        states: dict[int, int] = defaultdict(int)
        for i, (state, count) in enumerate(before.items()):
            if not i % _STATES_A_CHECK:
                _check(before, states, bits=self.top)
            for step, ways in steps(state & room_mask):
                live, rest = settle(state + step & settling)
                states[state + step & live | rest] += count * ways
        return states


def _has(atom: Atom, group: list[Card]) -> bool:
    return atom.weights[group[0].number] > 0


class _Grouping:
    """The classes of cards that some atoms can tell apart, as bits by card number."""

    def __init__(self, atoms: Sequence[Atom], pool: Sequence[Card]) -> None:
        self.masks: list[int] = []
        self._firsts: list[list[int]] = []
        for group in _classes(atoms, pool):
            self._firsts.append([0, *accumulate(1 << card.number for card in group)])
            self.masks.append(self._firsts[-1][-1])
        self.merged = lru_cache(_MOST_REMEMBERED)(self._merged)

    def _merged(self, left: int) -> int:
        """As many cards of each class, but always its first ones."""
        return sum([firsts[(left & firsts[-1]).bit_count()] for firsts in self._firsts])


class _ByPlace:
    """Turns one place at a time. Cards that what is left of the term treats alike are merged.

    A state is one integer: a bit for each card that is left, and above those the number of a
    situation, which is what is left of the term with its atoms' running sums.
    """

    def __init__(self, term: Term, pool: Sequence[Card]) -> None:
        self.term, self.pool = term, pool
        self._groupings: dict[frozenset[tuple[int, ...]], _Grouping] = {}
        self.grouping = cache(self._grouping)
        self.situations: _Numbering[tuple[Term, _Partial]] = _Numbering()
        self.situations((term, (0,) * len(atoms_of(term))))

    def _grouping(self, atoms: tuple[Atom, ...]) -> _Grouping:
        weights = frozenset(atom.weights for atom in atoms)
        if weights not in self._groupings:
            self._groupings[weights] = _Grouping(atoms, self.pool)
        return self._groupings[weights]

    def weights(self) -> Counter[Term]:
        places = places_of(atoms_of(self.term))
        states = {bits_of(self.pool): perm(len(self.pool), len(places))}
        for place in places:
            states = self._turn_all(states, place)
        weights: Counter[Term] = Counter()
        for state, count in states.items():
            weights[self.situations.things[state >> _CARD_BITS][0]] += count
        return weights

    def _turn_all(self, before: dict[int, int], place: int) -> dict[int, int]:
        situations, self.situations = self.situations.things, _Numbering()
        memos: dict[tuple[tuple[Atom, Number], ...], dict[Term, Term]] = defaultdict(dict)

        @cache
        def branches(number: int) -> Sequence[tuple[int, int, Callable[[int], int] | None]]:
            """For each class: its cards, the situation that it leads to, and any new merging."""
            rest, sums = situations[number]
            if not any(place in atom.places for atom in atoms_of(rest)):
                return []
            found, grouping = [], self.grouping(atoms_of(rest))
            for mask in grouping.masks:
                tick()
                running, known = _turn(rest, sums, place, mask.bit_length() - 1)
                after = substitute(rest, known, memos[tuple(known.items())])
                atoms = atoms_of(after)
                later = self.grouping(atoms)
                situation = self.situations((after, tuple([running[atom] for atom in atoms])))
                found.append(
                    (mask, situation << _CARD_BITS, None if later is grouping else later.merged)
                )
            return found

        states: dict[int, int] = defaultdict(int)
        for i, (state, count) in enumerate(before.items()):
            if not i % _STATES_A_CHECK:
                _check(before, states)
            left = state & _ALL_CARDS
            if not (ways := branches(state >> _CARD_BITS)):
                states[self.situations(situations[state >> _CARD_BITS]) << _CARD_BITS | left] += (
                    count
                )
                continue
            each = count // left.bit_count()
            for mask, situation, merged in ways:
                if choices := left & mask:
                    others = left ^ 1 << choices.bit_length() - 1
                    others = merged(others) if merged else others
                    states[situation | others] += each * choices.bit_count()
        return states


def _turn(
    term: Term, sums: _Partial, place: int, number: int
) -> tuple[dict[Atom, int], dict[Atom, Number]]:
    """A term's running sums once a place shows a card, and the atoms that this settles."""
    running = dict(zip(atoms_of(term), sums, strict=True))
    known: dict[Atom, Number] = {}
    for atom in running:
        if place in atom.places:
            total = running[atom] = running[atom] + atom.weights[number]
            if isinstance(atom, Wait) and total == atom.wanted:
                known[atom] = place + 1
            elif place == atom.places[-1]:
                known[atom] = NEVER if isinstance(atom, Wait) else total
    return running, known
