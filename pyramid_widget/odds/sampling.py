"""Estimating a variable by reshuffling."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from ..common.messages import whole_number
from ..common.seeds import Seed, SeedLike, as_seed, first_state
from .distributions import Sample
from .limits import TooLargeError, limited
from .played_events import played_batches
from .questions import Question
from .space import Source
from .terms import EXCLUDED, NEVER, UNDEFINED, Number, evaluate, needs_playing
from .variables import Event, Variable, note_the_last_draw

_MAX_RESHUFFLES = 10**7
#: How long to spend on a condition's probability, which only warns of a hopeless one.
_SECONDS_FOR_THE_CONDITION = 0.5
#: Where that probability is not known, how many reshuffles to judge it by.
_FAIR_TRIAL = 20_000


def _batches(question: Question, seed: Seed) -> Iterator[tuple[int, list[Number], int]]:
    """As ``played_batches``, a reshuffle at a time."""
    generator, order = random.Random(first_state(seed)), list(question.space.pool)
    while True:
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
        batches = (
            played_batches(question.term, space, seed, n)
            if space.played
            else _batches(question, seed)
        )
        try:
            for used, kept, unsure in batches:
                values += kept
                tried, undecided = tried + used, undecided + unsure
                if len(values) >= n:
                    break
                if not affordable and tried >= _FAIR_TRIAL:
                    if not values:
                        raise ValueError(
                            f"none of {tried:,} reshuffles met the condition, "
                            f"that {space.words(given)}: it is impossible here, or too rare"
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
        note_the_last_draw(space)
    if undecided:
        space.note(f"The solver left {undecided:,} undecided, and they count as lost.")
    return Sample(question.name, tuple(values), seed, space, isinstance(variable, Event), undecided)
