"""Probability, distribution, expectation and sampling, from the player's view."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from ..game import Game, SeedLike, View, as_seed, first_state, whole_number
from .answers import Answer, Working
from .counting import exact_table
from .distributions import Distribution, Sample
from .formulas import Formula, chance_of, probability_formula
from .space import Space
from .terms import EXCLUDED, NEVER, UNDEFINED, Apply, Number, Term, apply, atoms_of, evaluate
from .variables import Event, Variable, as_event, as_variable, note_the_last_draw

_MAX_RESHUFFLES = 10**7
#: With more atoms than this, a sum's mean is far quicker to find than its distribution.
_FEW_ATOMS = 8


@contextmanager
def _within_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise ValueError(
            "this nests too many different operations inside one another: a chain of + and -, "
            "or of one of * & |, may be long, but brackets can go only about 200 deep"
        ) from None


class _Question:
    """A variable, perhaps under a condition, in one sample space."""

    @_within_depth()
    def __init__(self, variable: Variable, game: Game | View | None, given: Event | None) -> None:
        self.space = Space(game)
        self.name = str(variable) if given is None else f"{variable}, given that {given}"
        self.bare = as_variable(variable).__term__(self.space)
        self.condition: Term = 1 if given is None else as_event(given).__term__(self.space)
        self.term = apply("given", self.condition, self.bare)
        #: The probability of the condition.
        self.share = chance_of(self.condition, self.space.pool)
        if not self.share:
            raise ValueError(f"cannot condition on the impossible: P({given}) is 0 here")

    @_within_depth()
    def table(self) -> dict[Number, Fraction]:
        table = exact_table(self.term, self.space.pool)
        table.pop(EXCLUDED, None)
        if UNDEFINED in table:
            raise self.undefined()
        if NEVER in table:
            note_the_last_draw(self.space)
        return {value: table[value] / self.share for value in sorted(table)}

    @_within_depth()
    def mean_by_parts(self, term: Term) -> Fraction | None:
        """A term's mean, by linearity, or ``None`` if one of its parts has no mean."""
        if isinstance(term, Apply) and term.op in ("+", "-"):
            means = [mean for arg in term.args if (mean := self.mean_by_parts(arg)) is not None]
            if len(means) < len(term.args):
                return None
            return sum(means, Fraction()) if term.op == "+" else means[0] - means[1]
        table = exact_table(apply("given", self.condition, term), self.space.pool)
        table.pop(EXCLUDED, None)
        if NEVER in table or UNDEFINED in table:
            return None
        return sum((Fraction(x) * p for x, p in table.items()), Fraction()) / self.share

    def undefined(self) -> ValueError:
        return ValueError(
            f"{self.name} is sometimes undefined: it divides by zero, or subtracts a wait that "
            "never ends. Rule those cases out with given="
        )


def probability(
    event: Event, game: Game | View | None = None, given: Event | None = None
) -> Answer:
    """The exact probability of an event, for a player who cannot see the unseen cards.

    With no ``game``, it is over all deals, before dealing. ``given`` conditions on another event.

    >>> from pyramid_widget import next_card
    >>> print(probability(next_card(rank="K")))
    1/13
    """
    question = _Question(as_event(event), game, given)
    value, pool = question.table().get(1, Fraction()), question.space.pool

    @_within_depth()
    def explain() -> Formula:
        if given is None:
            return probability_formula(question.term, pool, value)
        numbers = f"({value * question.share}) / ({question.share})"
        marked = probability_formula(question.bare, pool, chance_of(question.bare, pool)).marked
        return Formula("P(both) / P(the condition)", numbers, marked)

    return Answer(value, _working=Working(f"P({question.name})", question.space, explain))


def distribution(
    variable: Variable, game: Game | View | None = None, given: Event | None = None
) -> Distribution:
    """A variable's exact distribution. ``game`` and ``given`` are as in ``probability``."""
    return _distribution(_Question(variable, game, given), given)


def _distribution(question: _Question, given: Event | None) -> Distribution:
    table = question.table()
    if table.keys() == {NEVER}:
        raise ValueError(f"{question.name} has no value: the stock does not hold what it waits for")
    return Distribution(
        question.name, table, question.space, question.term if given is None else None
    )


def expectation(
    variable: Variable, game: Game | View | None = None, given: Event | None = None
) -> Answer:
    """A variable's exact mean. ``game`` and ``given`` are as in ``probability``."""
    question = _Question(variable, game, given)
    term = question.bare
    is_sum = isinstance(term, Apply) and term.op in ("+", "-")
    if is_sum and len(atoms_of(term)) > _FEW_ATOMS:
        mean = question.mean_by_parts(term)
        if mean is not None:
            formula = Formula("the expectations of its terms, added up", str(mean))
            working = Working(f"E({question.name})", question.space, lambda: formula)
            return Answer(mean, _working=working)
    return _distribution(question, given).mean


@_within_depth()
def sample(
    variable: Variable,
    game: Game | View | None = None,
    given: Event | None = None,
    *,
    n: int = 1000,
    seed: SeedLike | None = None,
) -> Sample:
    """Draw a variable ``n`` times by reshuffling the unseen cards. The game does not change.

    With ``given``, reshuffles that fail the condition are thrown away until ``n`` meet it.
    """
    question, n, seed = _Question(variable, game, given), whole_number("n", n), as_seed(seed)
    if n / question.share > _MAX_RESHUFFLES:
        raise ValueError(
            f"{n:,} values would take about {round(n / question.share):,} reshuffles: ask for fewer"
        )
    generator, order = random.Random(first_state(seed)), list(question.space.pool)
    values: list[Number] = []
    while len(values) < n:
        generator.shuffle(order)
        value = evaluate(question.term, order)
        if value is UNDEFINED:
            raise question.undefined()
        if value != EXCLUDED:
            values.append(value)
    if NEVER in values:
        note_the_last_draw(question.space)
    return Sample(question.name, tuple(values), seed, question.space)
