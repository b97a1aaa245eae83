"""The exact distribution of a term, by counting classes of cards instead of their orders."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence, Sized
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import accumulate, compress, count as counter
from math import comb, perm
from operator import mul
from typing import Any

from ..game import Card
from .endless import (
    NO_END,
    Tail,
    bounds,
    decided,
    degree,
    finished,
    may_be_decided,
    power_of_a_wait,
)
from .space import Space
from .terms import (
    ENDLESS,
    EXCLUDED,
    NEVER,
    TOO_MANY,
    UNDEFINED,
    Apply,
    Atom,
    Number,
    Situation,
    Term,
    TooLargeError,
    Total,
    Wait,
    apply,
    atoms_of,
    is_endless,
    places_of,
    substitute,
    tick,
    timed,
    turn,
)

Table = dict[Number, Fraction]
_MOST_BYTES, _BYTES_A_STATE, _STATES_A_CHECK = 150_000_000, 150, 32
_MOST_REMEMBERED = 50_000
#: How far an endless wait is followed, and the most that its table leaves to the tail.
_LAST_HORIZON, _TAIL = 2**14, Fraction(1, 20)


def exact_table(term: Term, space: Space, reach: Number = -NEVER) -> Table:
    """Each value's probability. An endless wait's table ends in a ``Tail`` beyond ``reach``."""
    if places_by(term):
        table: Table = defaultdict(Fraction)
        for _chance, part in cases(term, space):
            for value, chance in part.items():
                table[value] += chance
        table.pop(EXCLUDED, None)  # which each case has for all the others too
        table[EXCLUDED] = 1 - sum(table.values(), Fraction())
        return {value: chance for value, chance in table.items() if chance}
    if is_endless(term):
        return _endless_table(term, space, reach)
    atoms = atoms_of(term)
    if len(stretches_of(atoms)) <= 4 and all(isinstance(atom, Total) for atom in atoms):
        weights = _ByClass(term, space).weights()
    else:
        situations = _ByPlace(term, space).weights(places_of(atoms))
        weights = Counter({rest: weight for (rest, _), weight in situations.items()})
    return chances(weights)


def chances(ways: Counter[Any]) -> Table:
    """Each value's share of some equally likely ways."""
    total = ways.total()
    return {value: Fraction(count, total) for value, count in timed(ways.items())}


def mean_of(table: Mapping[Number, Fraction], power: int = 1) -> Fraction:
    """Each value, or a power of it, times its probability, summed."""
    return sum((Fraction(x) ** power * table[x] for x in timed(table)), Fraction())


def merged(table: Mapping[Any, Fraction], function: Callable[[Any], Number]) -> Table:
    """The table of a function of the values."""
    result: Table = defaultdict(Fraction)
    for value, chance in timed(table.items()):
        result[function(value)] += chance
    return dict(result)


def exact_mean(term: Term, space: Space) -> Fraction | None:
    """A term's mean, with 0 where it is excluded; ``None`` if it may be infinite or undefined."""
    if is_endless(term) and not places_by(term):
        for horizon, situations in _horizons(term, space):
            rests = [rest for rest, _ in situations if degree(rest) == NEVER]
            rests = [rest for rest in rests if power_of_a_wait(rest) is None]
            if not rests:
                table = finished(situations, horizon, space.pool)
                break
            if not all(map(may_be_decided, rests)):
                raise TooLargeError(NO_END)
    else:
        table = exact_table(term, space)
    table.pop(EXCLUDED, None)
    return None if NEVER in table or UNDEFINED in table else mean_of(table)


def places_by(term: Term) -> Atom | None:
    """An atom on which a random place in the term depends, if it has any such place."""
    if not isinstance(term, Apply) or all(atom.places for atom in term.atoms):
        return None
    inner = next(filter(None, map(places_by, term.args)), None)
    return inner or (atoms_of(term.args[0])[0] if term.op == "place" else None)


def cases(term: Term, space: Space) -> Iterator[tuple[Fraction, Table]]:
    """For each value of an atom that places depend on: its chance, and the term's part there."""
    atom = places_by(term)
    assert atom
    if atom.places is ENDLESS:
        raise TooLargeError(NO_END)
    condition: Term = 1  # so that cases which it rules out are not counted
    if isinstance(term, Apply) and term.op == "given" and not places_by(term.args[0]):
        condition, term = term.args
    values = exact_table(apply("given", condition, atom), space)
    values.pop(EXCLUDED, None)
    if UNDEFINED in values:
        yield values[UNDEFINED], {UNDEFINED: values.pop(UNDEFINED)}
    for value, chance in sorted(values.items()):
        case = apply("==", atom, value)
        if isinstance(atom, Wait):  # as totals, which are far quicker to count
            last = len(atom.places) if value == NEVER else int(value) - 1
            before = Total(atom.weights, range(last)) if last else 0
            case = apply("<", before, atom.wanted)
            if value != NEVER:
                hit = Total(atom.weights, range(last, last + 1))
                case = apply("&", apply("==", before, atom.wanted - 1), hit)
        case = apply("&", case, substitute(condition, {atom: value}))
        yield chance, exact_table(apply("given", case, substitute(term, {atom: value})), space)


def _horizons(term: Term, space: Space) -> Iterator[tuple[int, dict[Situation, Fraction]]]:
    """What is left of a term after ever more cards, until that is too many."""
    finite = [atom for atom in atoms_of(term) if atom.places is not ENDLESS]
    horizon = max((atom.places.stop for atom in finite), default=0)
    while horizon <= _LAST_HORIZON:
        weights = _ByPlace(term, space).weights(range(horizon))
        total = sum(weights.values())
        situations: dict[Situation, Fraction] = defaultdict(Fraction)
        for (rest, sums), weight in timed(weights.items()):
            running, rest = dict(zip(atoms_of(rest), sums, strict=True)), decided(rest, horizon)
            situations[rest, tuple(running[a] for a in atoms_of(rest))] += Fraction(weight, total)
        yield horizon, situations
        horizon = 1 << horizon.bit_length()
    raise TooLargeError(NO_END)


def _endless_table(term: Term, space: Space, reach: Number) -> Table:
    for horizon, situations in _horizons(term, space):
        races = {situation: p for situation, p in situations.items() if not degree(situation[0])}
        others = {rest: bounds(rest, horizon) for rest, _ in situations.keys() - races.keys()}
        growing = {
            rest: low for rest, (low, high) in others.items() if -NEVER < low < high == NEVER
        }
        if not all(map(may_be_decided, others.keys() - growing.keys())):
            raise TooLargeError(NO_END)
        if len(growing) < len(others):
            continue
        table = dict(finished(races, horizon, space.pool))
        if not others or UNDEFINED in table:
            return table
        # Values below the least that is still open have their whole chance.
        least = min(growing.values())
        kept: Table = {EXCLUDED: table.pop(EXCLUDED, Fraction())}
        left = included = 1 - kept[EXCLUDED]
        for value in sorted([least, *(value for value in table if value < least)]):
            if left <= _TAIL * included and value > reach:
                kept[Tail(value)] = left
                return kept
            if value < least:
                kept[value] = table[value]
                left -= table[value]
    raise AssertionError("the horizons end with an error")


def _classes(weights: Collection[Sequence[int]], pool: Sequence[Card]) -> list[list[int]]:
    """The pool's indexes, grouped so that the weights cannot tell the cards of a group apart."""
    groups = defaultdict(list)
    for index, card in timed(enumerate(pool)):
        groups[tuple(each[card.number] for each in weights)].append(index)
    return [groups[key] for key in sorted(groups, reverse=True)]


def stretches_of(atoms: Sequence[Atom]) -> Counter[tuple[bool, ...]]:
    """How many places each combination of the atoms looks at."""
    return Counter(tuple(place in atom.places for atom in atoms) for place in places_of(atoms))


def _shape(term: Term, numbers: dict[Atom, int]) -> Hashable:
    if isinstance(term, Apply):
        return term.op, *[_shape(arg, numbers) for arg in term.args]
    return ("atom", numbers[term], term.weights) if isinstance(term, Total) else term


def likeness(term: Term, space: Space) -> Hashable:
    """The same for terms that differ only in which places they ask about, and so in no chance."""
    parted: dict[Atom, Term] = {}
    for atom in atoms_of(term):
        if not isinstance(atom, Total) or not atom.places:
            return term
        # Two neighbours are one atom and any other two cards are two, with the same chances.
        parts = [atom.places[:1], atom.places[1:]] if len(atom.places) == 2 else [atom.places]
        parted[atom] = apply("+", *[space.tally(atom.weights, places) for places in parts])
    term = substitute(term, parted)
    numbers = {atom: number for number, atom in enumerate(atoms_of(term))}
    return _shape(term, numbers), frozenset(stretches_of(atoms_of(term)).items())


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


def _numbering(*first: Hashable) -> dict[Any, int]:
    """Small numbers for things, which are far quicker to hash. Asking for a new thing adds it."""
    return defaultdict(counter(len(first)).__next__, zip(first, counter()))


class _ByClass:
    """Deals one class of cards at a time into the places. Quick when there are many classes.

    A state is one integer. From its low end: the room left in each stretch and outside them all,
    each atom's running sum, and the number of what is left of the term.

    For "2 kings in the next 5 of 24 cards", with 4 kings unseen, the room starts as (5, 19).
    Dealing the kings leads to five states, from (5, 15) with the sum 0 to (1, 19) with the sum 4.
    The sum is then final, so each term becomes 1 or 0, and the other cards fill what is left.
    """

    def __init__(self, term: Term, space: Space) -> None:
        pool, self.replace = space.pool, space.replace
        self.atoms = atoms_of(term)
        self.stretches = stretches_of(self.atoms)
        groups = _classes([atom.weights for atom in self.atoms], pool)
        self.classes = [[pool[index] for index in group] for group in groups]
        outside = 0 if self.replace else len(pool) - self.stretches.total()
        self.room = (*self.stretches.values(), outside)
        self.bits = max(self.room).bit_length()
        self.shifts: dict[Atom, int] = {}
        self.masks: dict[Atom, int] = {}
        self.top = self.bits * len(self.room)
        for atom in self.atoms:
            width = (max(atom.weights) * len(atom.places)).bit_length()
            self.shifts[atom], self.masks[atom] = self.top, (1 << width) - 1 << self.top
            self.top += width
        self.terms: dict[Term, int] = _numbering(term)

    def weights(self) -> Counter[Term]:
        states = {sum(room << self.bits * i for i, room in enumerate(self.room)): 1}
        numbers = [group[0].number for group in self.classes]
        last = {a: i for i, number in enumerate(numbers) for a in self.atoms if a.weights[number]}
        for index, group in enumerate(self.classes):
            done = [atom for atom in self.atoms if last.get(atom, 0) == index]
            states = self._deal(states, group, done)
        terms, weights = list(self.terms), Counter[Term]()
        for state, count in states.items():
            weights[terms[state >> self.top]] += count
        return weights

    def _steps(self, room: int, group: list[Card]) -> list[tuple[int, int]]:
        """What each way to share out a class adds to a state, and how many choices it is."""
        each = [-(1 << self.bits * i) for i in range(len(self.room))]
        for i, looking in enumerate(self.stretches):
            for atom in compress(self.atoms, looking):
                each[i] += atom.weights[group[0].number] << self.shifts[atom]
        rooms = tuple([room >> self.bits * i & (1 << self.bits) - 1 for i in range(len(each))])
        counts = {len(group): 1}
        if self.replace:  # any number of places can take any of its cards, and the last takes all
            fewest = sum(rooms) if group is self.classes[-1] else 0
            counts = {count: len(group) ** count for count in range(fewest, sum(rooms) + 1)}
        return [
            (sum(map(mul, share, each)), ways * choices)
            for count, choices in counts.items()
            for share, ways in _shares(count, rooms)
        ]

    def _deal(self, before: dict[int, int], group: list[Card], done: list[Atom]) -> dict[int, int]:
        """The states after a class, which is the last that the ``done`` atoms count."""
        room_mask = (1 << self.bits * len(self.room)) - 1
        settling = sum(self.masks[atom] for atom in done) - (1 << self.top)
        terms, self.terms = list(self.terms), _numbering()
        steps = cache(partial(self._steps, group=group))

        @cache
        def settle(state: int) -> tuple[int, int]:
            """The bits that still matter, and the new term's number in its place."""
            sums = {atom: (state & self.masks[atom]) >> self.shifts[atom] for atom in done}
            rest = substitute(terms[state >> self.top], sums)
            live = sum([self.masks[atom] for atom in atoms_of(rest)])
            return live | room_mask, self.terms[rest] << self.top

        states: dict[int, int] = defaultdict(int)
        for i, (state, count) in enumerate(before.items()):
            if not i % _STATES_A_CHECK:
                _check(before, states, bits=self.top)
            for step, ways in steps(state & room_mask):
                live, rest = settle(state + step & settling)
                states[state + step & live | rest] += count * ways
        return states


class _Grouping:
    """The classes of cards that some atoms can tell apart, as bits by their index in the pool."""

    def __init__(self, weights: Collection[Sequence[int]], pool: Sequence[Card]) -> None:
        self.masks: list[int] = []
        self._firsts: list[list[int]] = []
        for group in _classes(weights, pool):
            self._firsts.append([0, *accumulate(1 << index for index in group)])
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

    def __init__(self, term: Term, space: Space) -> None:
        self.pool, self.replace, self.bits = space.pool, space.replace, len(space.pool)
        by_weights = cache(partial(_Grouping, pool=self.pool))
        self.grouping = cache(lambda atoms: by_weights(frozenset(atom.weights for atom in atoms)))
        self.situations: dict[Situation, int] = _numbering((term, (0,) * len(atoms_of(term))))

    def weights(self, places: Sequence[int]) -> Counter[Situation]:
        """In how many ways each situation comes about, once these places are turned."""
        ways = self.bits ** len(places) if self.replace else perm(self.bits, len(places))
        states = {(1 << self.bits) - 1: ways}
        for place in places:
            states = self._turn_all(states, place)
        situations, weights = list(self.situations), Counter[Situation]()
        for state, count in states.items():
            weights[situations[state >> self.bits]] += count
        return weights

    def _turn_all(self, before: dict[int, int], place: int) -> dict[int, int]:
        bits, all_cards, replace = self.bits, (1 << self.bits) - 1, self.replace
        situations, self.situations = list(self.situations), _numbering()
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
                running, known = turn(rest, sums, place, self.pool[mask.bit_length() - 1].number)
                after = substitute(rest, known, memos[tuple(known.items())])
                atoms = atoms_of(after)
                later = self.grouping(atoms)
                situation = self.situations[after, tuple([running[atom] for atom in atoms])]
                found.append((mask, situation << bits, None if later is grouping else later.merged))
            return found

        states: dict[int, int] = defaultdict(int)
        for i, (state, count) in enumerate(before.items()):
            if not i % _STATES_A_CHECK:
                _check(before, states, bits=count.bit_length())
            left, ways = state & all_cards, branches(state >> bits)
            if not ways:
                states[self.situations[situations[state >> bits]] << bits | left] += count
                continue
            each = count // left.bit_count()
            for mask, situation, merged in ways:
                choices = left & mask
                if choices:
                    others = left if replace else left ^ 1 << choices.bit_length() - 1
                    others = merged(others) if merged else others
                    states[situation | others] += each * choices.bit_count()
        return states
