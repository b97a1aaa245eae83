"""Probability, distribution and expectation, from the player's view."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from typing import Any

from .answers import Answer, Working
from .counting import exact_table
from .distributions import Distribution
from .formulas import Formula, chance_of, probability_formula
from .limits import limited, tick
from .linearity import by_linearity
from .played_counting import Count, count_orders
from .space import Source
from .terms import EXCLUDED, NEVER, UNDEFINED, Term, apply, needs_playing
from .variables import (
    Event,
    Variable,
    as_event,
    as_variable,
    name_in,
    note_the_last_draw,
    space_for,
)


class Question:
    """A variable, perhaps under a condition, in one sample space."""

    def __init__(self, variable: Variable, game: Source, given: Event | None) -> None:
        variable, given = as_variable(variable), None if given is None else as_event(given)
        self.space, self.given = space_for(game, variable, given), given
        self.name = self.named(variable)
        self.bare = variable.__term__(self.space)
        self.condition: Term = 1 if given is None else given.__term__(self.space)
        self.term = apply("given", self.condition, self.bare)

    def named(self, variable: Variable) -> str:
        """What to call a variable here, under the condition."""
        return name_in(self.space, variable, self.given)

    @cached_property
    def count(self) -> Count | None:
        """The result of playing every order, if the question asks who wins."""
        return count_orders(self.term, self.space) if needs_playing(self.term) else None

    @cached_property
    def share(self) -> Fraction:
        """The probability of the condition."""
        if needs_playing(self.condition) and self.count:
            share = 1 - self.count.table().get(EXCLUDED, Fraction())
        else:
            share = chance_of(self.condition, self.space.pool)
        if share:
            return share
        raise ValueError(
            f"cannot condition on the impossible: P({self.space.words(self.given)}) is 0 here"
        )

    def table(self) -> dict[Any, Fraction]:
        """Each value's probability under the condition, in order."""
        share = self.share
        table = self.count.table() if self.count else exact_table(self.term, self.space.pool)
        table.pop(EXCLUDED, None)
        if UNDEFINED in table:
            raise self.undefined()
        if NEVER in table:
            note_the_last_draw(self.space)
        ordered = {}
        for value in sorted(table, key=_checking_the_time):
            ordered[_checking_the_time(value)] = table[value] / share
        return ordered

    def distribution(self) -> Distribution:
        """The table, with all that follows from it."""
        table = self.table()
        if table.keys() == {NEVER}:
            raise ValueError(
                f"{self.name} has no value: the {self.space.noun} does not hold what it waits for"
            )
        plain = self.given is None and not self.count
        return Distribution(self.name, table, self.space, self.term if plain else None)

    def undefined(self) -> ValueError:
        """The error for a variable that sometimes has no value."""
        return ValueError(
            f"{self.name} is sometimes undefined: it divides by zero, or subtracts a wait that "
            "never ends. Rule those cases out with given="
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
    value, pool = question.table().get(1, Fraction()), question.space.pool

    def explain() -> Formula:
        if count := question.count:
            among = "all of them" if given is None else "those that meet the condition"
            cases = count.ways.total() - count.ways[EXCLUDED]
            words = f"{count.noun} in which it happens / {among}, each played out"
            return Formula(words, f"{count.ways[1]}/{cases}")
        if given is None:
            return probability_formula(question.term, pool, value)
        numbers = f"({value * question.share}) / ({question.share})"
        marked = probability_formula(question.bare, pool, value).marked
        return Formula("P(both) / P(the condition)", numbers, marked)

    return Answer(value, _working=Working(f"P({question.name})", question.space, explain))


@limited()
def distribution(
    variable: Variable, game: Source = None, given: Event | None = None
) -> Distribution:
    """A variable's exact distribution. ``game`` and ``given`` are as in ``probability``."""
    return Question(variable, game, given).distribution()


@limited()
def expectation(variable: Variable, game: Source = None, given: Event | None = None) -> Answer:
    """A variable's exact mean. ``game`` and ``given`` are as in ``probability``.

    A sum is taken term by term, so it may be far too large for ``distribution``.
    """
    question = Question(variable, game, given)
    space = question.space
    summands = [] if space.played else as_variable(variable).__summands__(space)
    if summands and (found := by_linearity(summands, question.condition, question.share, space)):
        mean, formula = found
        return Answer(mean, _working=Working(f"E({question.name})", space, lambda: formula))
    return question.distribution().mean
