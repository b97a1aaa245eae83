"""An exercise: a question, a position for each student, and the mistakes to look out for."""

# The functions here are friends of ``Exercise``, and stay out of its public methods.
# ruff: noqa: SLF001

from __future__ import annotations

import numbers
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from ..common.messages import quote, warn, whole_number
from ..common.tables import as_cell
from ..game import FULL, Game
from ..game.tracking import first_seed
from ..odds import Answer, Event, Variable, as_event, expectation, probability
from .checking import (
    Asked,
    Feedback,
    Key,
    Value,
    as_number,
    judge,
    matches,
    record_later,
    unnoticed,
)
from .students import (
    NO_NAME,
    NOBODY,
    ClassList,
    Student,
    is_named,
    lab_title,
    owner,
    read_class,
    seed_for,
    tidy,
)

if TYPE_CHECKING:
    import pandas as pd

Quantity = Variable | Value | Callable[[Any], Any]

#: The student that each game was set up for, and its first position's digest.
_dealt_to: WeakKeyDictionary[Game, tuple[str, str]] = WeakKeyDictionary()


class UnsuitableError(ValueError):
    """The exercise has no answer in this position."""


def _check_quantity(what: str, quantity: object) -> None:
    if not isinstance(quantity, Variable | numbers.Real) and not callable(quantity):
        raise TypeError(
            f"{what} is an event, a variable, a number or a function of the position, "
            f"not {quote(quantity)}"
        )


def amount(name: str, value: object) -> float:
    """Check an argument that is a number of points, or the like."""
    if (
        isinstance(value, bool)
        or not isinstance(value, numbers.Real)
        or not 0 <= float(value) < inf
    ):
        raise ValueError(f"{name} must be a number from 0 up, not {quote(value)}")
    return int(float(value)) if float(value).is_integer() else float(value)


def _digest(*facts: object) -> str:
    return f"{zlib.crc32(' '.join(map(str, facts)).encode(errors='replace')):08x}"


def _digest_of(position: Any) -> str:
    """A short name for what a player can see of a game, or for a study's deals; or ``""``.

    Notebooks record it, so it may never change.
    """
    if isinstance(position, Game):
        view = position.view
        rows = [
            *view.pyramid,
            *view.piles,
            [view.stored],
            view.stock,
            sorted(map(str, view.unseen)),
        ]
        return _digest(*(",".join(map(str, row)) for row in rows))
    runs = getattr(position, "first", position)
    return _digest(runs.seed, runs.n) if hasattr(runs, "seed") and hasattr(runs, "n") else ""


class Solved(NamedTuple):
    """A student's position, or ``None`` if it does not bear on the answer, and its key."""

    position: Any
    key: Key
    #: What a check on that position records.
    asked: Asked


class Exercise:
    """A question with a number for its answer, which differs from student to student.

    Args:
        name: what feedback, keys and grades call it.
        answer: an event, for its probability; a variable, for its mean; a number; or a function
            from the position to one of those. A ``float`` needs only three figures. The function
            may return a pair instead: the answer, and a dict of more ``mistakes``. Leave it out of
            the copy that students get, and its check only records their answer.
        given: an event to condition the answer on.
        mistakes: from what to tell the student, to the answer that the mistake gives, in any of
            the same forms.
        position: how many cards are drawn from the student's classic deal; or a function from
            their seed to a game, or to anything else that ``answer`` takes; or ``None`` to ask
            before dealing.
        lab: exercises with the same ``lab`` share each student's seed, ``lab_seed(lab, name)``.
            It is the exercise's name unless given.
        about: the type of the position. With ``position=None``, the exercise is about the
            student's own work of that type, which is checked as it stands and has no key.
        points: what a right answer adds to the score.
        tolerance: how far an answer may be from the right one, in place of the usual rule.

    >>> from pyramid_widget import next_card
    >>> king = Exercise("king", next_card(rank="K"), position=6, mistakes={"look again": 4 / 52})
    >>> king.check(4 / 52, name="Ada")
    ✗ Not yet: look again.
    """

    points: float = 1
    tolerance: float | None = None
    #: Whose question it is, as its records say.
    _source = "own"

    def __init__(
        self,
        name: str,
        answer: Quantity | None = None,
        *,
        given: Event | None = None,
        mistakes: Mapping[str, Quantity] | None = None,
        position: int | Callable[[str], Any] | None = 0,
        lab: int | str | None = None,
        about: type | None = None,
        points: float = 1,
        tolerance: float | None = None,
    ) -> None:
        if not isinstance(name, str) or not name.strip():
            raise TypeError(f"an exercise's name comes first, as text, not {quote(name)}")
        if answer is not None:
            _check_quantity("the answer", answer)
        for words, value in (mistakes := dict(mistakes or {})).items():
            if not isinstance(words, str):
                raise TypeError("mistakes go from the words to the answer: {'too few': 3}")
            _check_quantity(f"the mistake {quote(words)}", value)
        if position is not None and not callable(position):
            other = " of draws, or a function from a seed to a game"
            position, about = whole_number("position", position, least=0, other=other), Game
            if position > FULL.stock:
                raise ValueError(f"the stock has {FULL.stock} cards to draw, not {position}")
        self.name = name
        self.lab = lab_title(
            (f"#{name}" if name.strip().isdigit() else name) if lab is None else lab
        )
        self._answer, self._mistakes = answer, mistakes
        self._given = None if given is None else as_event(given)
        self._position, self._about = position, about
        self.points = amount("points", points)
        self.tolerance = None if tolerance is None else amount("tolerance", tolerance)

    def __repr__(self) -> str:
        return f"<Exercise {self.name}>"

    @property
    def has_key(self) -> bool:
        """Whether a student's name is enough to work out the answer."""
        return self._position is not None or self._about is None

    def position(self, name: str) -> Any:
        """A student's position, made afresh. It stays theirs whatever is then played or dealt.

        Args:
            name: the student's name or id, as they type it.
        """
        if self._position is None:
            raise ValueError(f"exercise {self.name} sets up no position")
        position = self._position_of(name)
        if isinstance(position, Game):
            _dealt_to[position] = tidy(name), _digest_of(position)
        return position

    def _position_of(self, name: str) -> Any:
        if self._position is None:
            return None
        seed = seed_for(self.lab, name if is_named(name) else NOBODY)
        if callable(self._position):
            if (position := self._position(seed)) is None:
                raise TypeError(f"the position function of exercise {self.name} returned nothing")
            return position.copy() if isinstance(position, Game) else position
        game = Game(seed)
        game.play(["draw"] * self._position)
        return game

    def _value(self, quantity: object, position: Any, given: Event | None = None) -> Value:
        if isinstance(quantity, Variable):
            ask = probability if isinstance(quantity, Event) else expectation
            try:
                return ask(quantity, position, given)  # type: ignore[arg-type]
            except ValueError as error:
                raise UnsuitableError(str(error)) from None
        if given is not None:
            raise TypeError(
                f"exercise {self.name} cannot condition a number: with given=, "
                "the answer is an event or a variable"
            )
        if isinstance(quantity, str) or (number := as_number(quantity)) is None:
            raise TypeError(f"exercise {self.name} needs a number, but got {quote(quantity)}")
        return quantity if isinstance(quantity, int) else number

    def _key_at(self, position: Any) -> Key:
        def resolved(quantity: Quantity) -> Any:
            own = position.copy() if isinstance(position, Game) else position
            try:
                return quantity(own) if callable(quantity) else quantity
            except ZeroDivisionError:
                raise UnsuitableError("its answer divides by zero") from None

        if self._answer is None:
            raise ValueError(
                f"exercise {self.name} was made without its answer, for handing out: "
                "keys and marks need your own copy, which has it"
            )
        found = resolved(self._answer)
        answer, more, working = Key(*found) if isinstance(found, tuple) else Key(found, {})
        mistakes = {}
        for words, quantity in {**self._mistakes, **more}.items():
            try:
                mistakes[words] = self._value(resolved(quantity), position)
            except UnsuitableError:
                continue  # nobody can make that mistake here
        return Key(self._value(answer, position, self._given), mistakes, working)

    def _is_constant(self) -> bool:
        quantities = self._answer, *self._mistakes.values()
        return all(isinstance(quantity, numbers.Real) for quantity in quantities)

    def _asked(self, position: Any) -> Asked:
        """What a check on this position records about its question."""
        question = self._source
        if isinstance(self._answer, Variable):
            question += f" {_digest(self._answer, self._given)}"
        return Asked(self.lab, question, _digest_of(position))

    def key(
        self, students: ClassList, *, seeds: bool = False, by: str | None = None
    ) -> pd.DataFrame:
        """The right answers, as ``answer_key`` gives them.

        It warns of students who have no answer, or for whom a named mistake gives the right one.

        Args:
            students: a class list, as in ``answer_key``.
            seeds: add each student's seed.
            by: the heading of the column that students type in place of their name.
        """
        table, doubts = key_table([self], read_class(students, by), seeds)
        if doubts:
            if len(doubts) > 10:
                doubts[10:] = [f"and {len(doubts) - 10} more"]
            warn("\n- ".join([f"exercise {self.name} does not suit every deal:", *doubts]))
        return table

    def check(self, answer: object, about: object = None, name: str | None = None) -> Feedback:
        """Say whether an answer is right for the student's position, whatever their board shows.

        Args:
            answer: a number, a ``Fraction``, or text such as ``"3/24"``.
            about: the student's game, board, runs or comparison. If it is no student's, and there
                is no ``name``, it is taken as it stands.
            name: the student, if ``about`` does not tell.
        """
        if isinstance(about, str) and name is None:
            about, name = None, about
        about = getattr(about, "game", about)
        if name is None and isinstance(about, Game) and about in _dealt_to:
            name = _dealt_to[about][0]
        student = self._student(about) if name is None else tidy(name)
        if self._about and not isinstance(about, self._about):
            about = None
        needs_position = self._position is not None and student is None
        if about is None and (needs_position or not self.has_key):
            kind = self._about.__name__ if self._about else "position"
            raise TypeError(f"exercise {self.name} is about your {kind}: pass it too")
        number, position = as_number(answer), None
        # A notebook that passes a name must have one. The others get lab_seed's warning.
        if name is not None and not is_named(name):
            verdict = Feedback(False, NO_NAME)
        elif answer is ... or answer is None:
            verdict = Feedback(False, "Not answered yet: put your answer in place of the dots.")
        elif number is None:
            given = "one so long" if isinstance(answer, numbers.Rational) else quote(answer)
            verdict = Feedback(False, f"The answer is a number such as 3 / 8, not {given}.")
        else:
            position = self._judged_on(about, student)
            try:
                verdict = self._judge(number, position, about)
            except UnsuitableError as error:
                verdict = Feedback(False, f"This cannot be checked here, because {error}.")
        asked = self._asked(position if self.has_key else None)
        feedback = replace(verdict, name=student, exercise=self.name, answer=number, _asked=asked)
        record_later(self.name, feedback)
        return feedback

    def _student(self, about: object) -> str | None:
        if isinstance(about, Game):
            return owner(self.lab, about.seed) or owner(self.lab, first_seed(about))
        return owner(self.lab, getattr(getattr(about, "first", about), "seed", None))

    def _judged_on(self, about: object, student: str | None) -> Any:
        """The student's own position if there is one, and otherwise what was passed."""
        if self._is_constant() or (self._position is None and not self._about):
            return None
        return about if self._position is None or student is None else self._position_of(student)

    def _judge(self, answer: Fraction | float, position: Any, about: object) -> Feedback:
        if self._answer is None:
            exactly = f" It must be within {self.tolerance:g}." if self.tolerance else ""
            return Feedback(None, f"Recorded, to be marked once you hand it in.{exactly}")
        key = self._key_at(position)
        verdict = judge(answer, key, self.tolerance)
        if verdict or about is None or position is None or about is position:
            return verdict
        try:
            shown = self._key_at(about).answer
        except UnsuitableError:
            shown = None
        if shown == key.answer:
            return verdict
        place, way_back = self._way_back(about, position)
        if shown is not None and matches(answer, shown, self.tolerance):
            return Feedback(False, f"That is right for {place}, but {way_back}")
        return Feedback(False, f"{verdict.message} Do not work from {place}: {way_back}")

    def _way_back(self, about: object, position: Any) -> tuple[str, str]:
        if not isinstance(about, Game) or not isinstance(position, Game):
            return "the results that you have now", (
                "the exercise is about those that the notebook first asked for. "
                "To get back, put that cell as it was, and run it again."
            )
        own = _digest_of(position)
        if first_seed(about) != position.seed or _dealt_to.get(about, ("", own))[1] != own:
            labs = self._source == "labs"
            call = f'lab.position("{self.name}")' if labs else f"{self.name}.position(name)"
            call = call if labs or self.name.isidentifier() else "its .position(name)"
            return "that board", f"this exercise has a position of its own, which {call} gives."
        again = "To get back, run the cell that made this board again"
        if isinstance(self._position, int) and self._position:
            left = len(position.stock)
            words = f"your own deal with {left} cards in the stock. {again}, and stop at {left}."
        else:
            words = f"the position that you were first given. {again}."
        return "where your board has got to", f"the exercise is about {words}"


class LabExercise(Exercise):
    """One of the labs' exercises, whose records say so."""

    _source = "labs"


def solved(exercise: Exercise, name: str) -> Solved:
    """A student's position and key."""
    position = None if exercise._is_constant() else exercise._position_of(name)
    return Solved(position, exercise._key_at(position), exercise._asked(position))


def _legible(answer: Value) -> Value | Decimal:
    """pandas shows a float to six places, which would make a small p-value 0."""
    answer = Fraction(answer) if isinstance(answer, Answer) else answer
    tiny = isinstance(answer, float) and 0 < abs(answer) < 0.001
    return Decimal(f"{answer:.5e}") if tiny else answer


def key_table(
    exercises: Sequence[Exercise], students: list[Student], seeds: bool
) -> tuple[pd.DataFrame, list[str]]:
    """The right answers, and a line for each that is missing or that a mistake also gives."""
    import pandas as pd

    rows, doubts = [], []
    for student in students:
        name, row = student.types, dict[str, object]()
        for exercise in exercises:
            if seeds:
                alone = len({exercise.lab for exercise in exercises}) == 1
                row["seed" if alone else f"{exercise.lab} seed"] = seed_for(exercise.lab, name)
            if not exercise.has_key:
                row[exercise.name] = "depends on their strategy"
                continue
            try:
                key = solved(exercise, name).key
                row[exercise.name] = _legible(key.answer)
                right = unnoticed(key, exercise.tolerance)
                doubts += [f"{name}: the mistake {quote(words)} is right" for words in right]
            except UnsuitableError as error:
                doubts.append(f"{name}: no answer, because {error}")
                row[exercise.name] = "no answer on this deal"
        rows.append(row)
    index = pd.Index([as_cell(student.label) for student in students], name="student")
    return pd.DataFrame(rows, index=index, dtype=object), doubts
