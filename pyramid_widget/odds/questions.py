"""The questions that can be asked of a variable, exactly or by sampling."""

import random
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any

from ..common.messages import whole_number
from ..common.seeds import Seed, SeedLike, as_seed, first_state
from ..game import Card, View
from .answers import (
    Answer,
    Formula,
    answer_of,
    chance_of,
    counted_cards,
    probability_formula,
    written,
)
from .counting import chances, exact_mean, exact_table, likeness, merged, places_by
from .distributions import Distribution, Sample
from .endless import Tail
from .played import Count, count_orders, played_batches, played_values
from .space import Source
from .terms import (
    EXCLUDED,
    NEVER,
    UNDEFINED,
    Number,
    Term,
    TooLargeError,
    apply,
    evaluate,
    is_endless,
    limited,
    needs_playing,
    tick,
    timed,
)
from .variables import (
    Event,
    Variable,
    as_event,
    as_variable,
    gives_floats,
    name_in,
    space_for,
    term_of,
)

_MAX_RESHUFFLES = 10**7
#: How long to spend on a condition's probability, which only warns of a hopeless one.
_SECONDS_FOR_THE_CONDITION = 0.5
#: Where that probability is not known, how many reshuffles to judge it by.
_FAIR_TRIAL = 20_000


class UndefinedError(ValueError):
    """A variable sometimes has no value."""


class Question:
    """A variable, perhaps under a condition, in one sample space."""

    def __init__(self, variable: Variable, game: Source, given: Event | None) -> None:
        variable, given = as_variable(variable), None if given is None else as_event(given)
        self.space, self.given = space_for(game, variable, given), given
        self.variable, self.name = variable, self.named(variable)
        self.bare = term_of(variable, self.space)
        self.condition: Term = 1 if given is None else term_of(given, self.space)
        self.term = apply("given", self.condition, self.bare)
        self._means: dict[Hashable, Fraction] = {}

    @property
    def plain(self) -> Term | None:
        """The term, if it has no condition and asks only about the cards."""
        return self.term if self.given is None and not needs_playing(self.term) else None

    def named(self, variable: Variable) -> str:
        """What to call a variable here, under the condition."""
        return name_in(self.space, variable, self.given)

    @cached_property
    def count(self) -> Count | None:
        """The result of playing every order, if the question asks who wins."""
        if not needs_playing(self.term):
            return None
        count = count_orders(self.term, self.space)
        self.space.count_as_help()
        return count

    @cached_property
    def share(self) -> Fraction:
        """The probability of the condition."""
        if needs_playing(self.condition) and self.count:
            share = 1 - chances(self.count.ways).get(EXCLUDED, Fraction())
        else:
            share = chance_of(self.condition, self.space)
        if share:
            return share
        condition = name_in(self.space, as_event(self.given))
        raise ValueError(f"cannot condition on the impossible: P({condition}) is 0 here")

    def counted(self, reach: Number = -NEVER) -> dict[Any, Fraction]:
        """Each value's probability under the condition, in order, with any tail past ``reach``."""
        share = self.share
        table = (
            chances(self.count.ways) if self.count else exact_table(self.term, self.space, reach)
        )
        table.pop(EXCLUDED, None)
        if UNDEFINED in table:
            raise self.undefined()
        if NEVER in table:
            self.space.note_the_last_draw()
        ordered = sorted(table, key=_checking_the_time)
        return {value: table[value] / share for value in timed(ordered)}

    def rounded(self, value: Any) -> Any:
        """A value, or a pair, as floats if a function gave any."""
        if isinstance(value, Tail) or not gives_floats(self.variable, self.space):
            return value
        return tuple(map(float, value)) if isinstance(value, tuple) else float(value)

    def table(self, reach: Number = -NEVER) -> dict[Any, Fraction]:
        """``counted``, with its values as the user sees them."""
        counted = self.counted(reach)
        return merged(counted, self.rounded) if self.space.floats else counted

    def mean(self, term: Term) -> Fraction:
        """A term's mean under the condition. Each kind of term is counted once."""
        term = apply("given", self.condition, term)
        kind = likeness(term, self.space)
        if kind not in self._means:
            share, mean = self.share, exact_mean(term, self.space)
            if mean is None:
                raise self.undefined()
            self._means[kind] = mean / share
        return self._means[kind]

    def answer(self, title: str, value: Fraction, formula: Formula) -> Answer:
        """A result with its working, as a float if a function gave any."""
        return answer_of(self.rounded(value), title, self.space, formula)

    def distribution(self) -> Distribution:
        """The table, with all that follows from it."""
        table = self.table()
        if table.keys() == {NEVER}:
            raise ValueError(
                f"{self.name} has no value: the {self.space.noun} does not hold what it waits for"
            )
        return Distribution(self.name, table, self.space, self.plain, self)

    def undefined(self) -> UndefinedError:
        """The error for a variable that sometimes has no value."""
        why = self.space.failure or "it divides by zero, or subtracts a wait that never ends"
        return UndefinedError(
            f"{self.name} is sometimes undefined: {why}. Rule those cases out with given="
        )


def _checking_the_time(value: Any) -> Any:
    tick()
    return value


@limited()
def probability(event: Event, game: Source = None, given: Event | None = None) -> Answer:
    """The exact probability of an event, for a player who cannot see the unseen cards.

    With no ``game``, it is over all deals, before dealing. In place of a game, ``Rules`` ask about
    all deals of a small game, and ``deck()`` about the orders of a plain deck. ``given`` conditions
    on another event.

    >>> from pyramid_widget import next_card
    >>> print(probability(next_card(rank="K")))
    1/13
    """
    question = Question(as_event(event), game, given)
    value, space = question.table().get(1, Fraction()), question.space

    def explain() -> Formula:
        count = question.count
        if count:
            among = "all of them" if given is None else "those that meet the condition"
            cases = count.ways.total() - count.ways[EXCLUDED]
            words = f"{count.noun} in which it happens / {among}, each played out"
            return Formula(words, f"{count.ways[1]}/{cases}")
        if given is None:
            return probability_formula(question.term, space, value)
        numbers = f"({written(value * question.share)}) / ({written(question.share)})"
        marked = counted_cards(question.bare, space.pool)
        if not (places_by(question.bare) or is_endless(question.bare)):
            marked = probability_formula(question.bare, space, value).marked
        return Formula("P(both) / P(the condition)", numbers, marked)

    return answer_of(value, f"P({question.name})", space, explain)


@limited()
def distribution(
    variable: Variable, game: Source = None, given: Event | None = None
) -> Distribution:
    """A variable's exact distribution. ``game`` and ``given`` are as in ``probability``."""
    return Question(variable, game, given).distribution()


def values_over(
    variable: Variable, view: View, orders: Sequence[Sequence[Card]], given: Event | None = None
) -> list[Number]:
    """A variable's value in each of these orders of the unseen cards that meets the condition."""
    question = Question(variable, view, given)
    if orders and needs_playing(question.term):
        values = played_values(question.term, question.space, orders)
    else:
        values = [evaluate(question.term, order) for order in orders]
    if UNDEFINED in values:
        raise question.undefined()
    return [question.rounded(value) for value in values if value != EXCLUDED]


class _Drawn(dict[int, Card]):
    """An order of cards that are each put back, drawn as they are asked for."""

    def __init__(self, generator: random.Random, pool: Sequence[Card]) -> None:
        self._generator, self._pool = generator, pool

    def __missing__(self, place: int) -> Card:
        self[place] = self._generator.choice(self._pool)
        return self[place]


def _batches(question: Question, seed: Seed) -> Iterator[tuple[int, list[Number], int]]:
    """As ``played_batches``, a reshuffle at a time."""
    generator, order = random.Random(first_state(seed)), list(question.space.pool)
    while True:
        if question.space.replace:
            value = evaluate(question.term, _Drawn(generator, order))  # type: ignore[arg-type]
        else:
            generator.shuffle(order)
            value = evaluate(question.term, order)
        yield 1, [] if value == EXCLUDED else [value], 0


def _check_effort(n: int, reshuffles: Fraction | float) -> None:
    if reshuffles > _MAX_RESHUFFLES:
        raise ValueError(
            f"{n:,} values would take about {round(reshuffles):,} reshuffles: ask for fewer"
        )


def sample(
    variable: Variable,
    game: Source = None,
    given: Event | None = None,
    *,
    n: int = 1000,
    seed: SeedLike | None = None,
) -> Sample:
    """Draw a variable ``n`` times by reshuffling the unseen cards. The game does not change.

    With ``given``, reshuffles that fail the condition are thrown away until ``n`` meet it.
    Either may hold ``wins`` or ``can_be_won``. An interrupt returns the values drawn so far.
    """
    if isinstance(given, int) and not isinstance(given, bool):
        raise TypeError(f"the third argument is given=: for that many values, write n={given}")
    n, seed = whole_number("n", n), as_seed(seed)
    _check_effort(n, n)
    values: list[Number] = []
    tried, undecided, affordable = 0, 0, False
    with limited(float("inf")):
        question = Question(variable, game, given)
        space = question.space
        if not needs_playing(question.condition):
            with suppress(TooLargeError), limited(_SECONDS_FOR_THE_CONDITION):
                _check_effort(n, n / question.share)
                affordable = True
        batches = _batches(question, seed)
        if space.played:
            batches = played_batches(question.term, space, seed, n)
        try:
            for used, kept, unsure in batches:
                values += kept
                tried, undecided = tried + used, undecided + unsure
                if len(values) >= n:
                    break
                if not affordable and tried >= _FAIR_TRIAL:
                    if not values:
                        raise ValueError(
                            f"none of {tried:,} reshuffles met the condition, that "
                            f"{name_in(space, as_event(given))}: it is impossible here, or too rare"
                        )
                    _check_effort(n, n * tried / (len(values) + 3))  # 3 allows for bad luck
        except KeyboardInterrupt:
            if not values:
                raise
            space.note(f"Interrupted after {len(values):,} of {n:,} values.")
    distinct = set(values)
    if UNDEFINED in distinct:
        raise question.undefined()
    if NEVER in distinct:
        space.note_the_last_draw()
    if space.floats:
        values = list(map(question.rounded, values))
    if space.played:
        space.count_as_help()
    if undecided:
        space.note(f"The solver left {undecided:,} undecided, and they count as lost.")
    return Sample(question.name, tuple(values), seed, space, isinstance(variable, Event), undecided)
