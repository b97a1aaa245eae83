"""The labs by number: their exercises, a student's checks and the instructor's answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from ..common.messages import quote
from ..game import Game
from .checking import Feedback, Key, as_number, judge, not_an_answer, record_later
from .exercises import Exercise, LabExercise, key_table
from .students import (
    LABS,
    NO_NAME,
    NOBODY,
    ClassList,
    is_named,
    lab_title,
    read_class,
    seed_for,
    tidy,
)

if TYPE_CHECKING:
    import pandas as pd

Question = TypeVar("Question", bound=Callable[[Any], Key])
#: One's own exercises, the names or numbers of the labs', or the numbers of whole labs.
Exercises = Exercise | str | int | Iterable[Exercise | str | int]

#: By name, such as ``"1e"``. Importing ``labs`` fills this and ``NUMBERS``.
EXERCISES: dict[str, Exercise] = {}
#: From each exercise's name to its number in the notebook, such as ``"1.2"``.
NUMBERS: dict[str, str] = {}


def add(exercise: LabExercise) -> None:
    """Make an exercise the next one of its lab."""
    lab = exercise.lab.removeprefix("lab")
    EXERCISES[exercise.name] = exercise
    NUMBERS[exercise.name] = f"{lab}.{len(of_lab(int(lab)))}"


def exercise(
    name: str, position: int | Callable[[str], Any] | None = None, about: type | None = None
) -> Callable[[Question], Question]:
    """Make a function from a position to its ``Key`` into the next exercise of its lab."""

    def register(question: Question) -> Question:
        kind, lab = about or (None if position is None else Game), int(name[:-1])
        LABS.add(lab)
        add(LabExercise(name, question, position=position, lab=lab, about=kind))
        return question

    return register


def built_in(name: str) -> Exercise:
    """One of the labs' exercises, by its name or its number."""
    named = next((known for known, number in NUMBERS.items() if number == name), name)
    if named not in EXERCISES:
        known = ", ".join(one.name for lab in sorted(LABS) for one in of_lab(lab))
        raise ValueError(
            f"there is no exercise {quote(name)}: they are {known}. "
            "A notebook's number, in quotes as in '1.2', will also do"
        )
    return EXERCISES[named]


def of_lab(lab: int) -> list[Exercise]:
    """One lab's exercises, in the order of its notebook."""
    title = lab_title(lab)
    return [one for one in EXERCISES.values() if one.lab == title]


def by_name(exercises: Exercises) -> dict[str, Exercise]:
    """The exercises that a caller means, in their order."""
    found: dict[str, Exercise] = {}
    if isinstance(exercises, str) or not isinstance(exercises, Iterable):
        exercises = [exercises]
    for given in exercises:
        meant = built_in(given) if isinstance(given, str) else given
        for one in [meant] if isinstance(meant, Exercise) else of_lab(meant):
            if found.setdefault(one.name, one) is not one:
                raise ValueError(f"two columns would be called {quote(one.name)}: rename one")
    if not found:
        raise ValueError("the list of exercises is empty")
    return found


def check(
    answer: object, exercise: str | Exercise, about: object = None, name: str | None = None
) -> Feedback:
    """Check an answer to one of the labs' exercises, as ``Exercise.check`` does.

    Args:
        answer: a number, a ``Fraction``, or text such as ``"3/8"``.
        exercise: its number in the notebook, such as ``"1.2"``, or its name, such as ``"1e"``.
        about: the student's own game, runs or comparison, if the exercise is about one. On a lab
            seed it stands for the student's lab position. Otherwise it is taken as it stands.
        name: the student, if ``about`` does not tell.
    """
    found = exercise if isinstance(exercise, Exercise) else built_in(exercise)
    label = exercise if isinstance(exercise, str) else ""
    feedback = replace(found.check(answer, about, name), _label=label)
    record_later(feedback)
    return feedback


class Lab:
    """One student's sitting of a lab. Until it has a name, its checks ask for one.

    Args:
        number: the lab's number.
        name: the student's name or id, which chooses their deals.

    Attributes:
        name: the student's name, or ``""``.
        seed: ``lab_seed(number, name)``, or a seed for practice.
    """

    def __init__(self, number: int, name: str) -> None:
        if not of_lab(number):
            raise ValueError(f"the labs are 1 to {max(LABS)}, not {quote(number)}")
        self.number, self.name = number, tidy(name) if is_named(name) else ""
        self.seed = seed_for(number, self.name or NOBODY)

    def __repr__(self) -> str:
        return f"Lab {self.number}, for {self.name}." if self.name else f"✗ {NO_NAME}"

    def position(self, exercise: str) -> Any:
        """The student's position for an ``exercise``, given by its number or name, made afresh."""
        return built_in(exercise).position(self.name)

    def check(self, answer: object, exercise: str, about: object = None) -> Feedback:
        """Check an answer in the student's name, and record it in the notebook.

        Args:
            answer: a number, a ``Fraction``, or text such as ``"3/8"``.
            exercise: its number in the notebook, such as ``"1.2"``, or its name, such as ``"1e"``.
            about: the student's game, runs or comparison. Only an exercise about their own strategy
                needs it; the others use it to say if they worked from the wrong position.
        """
        return check(answer, exercise, about, self.name)

    def check_step(self, answer: object, right: float) -> str:
        """Say if an ``answer``, as ``check`` takes it, is the ``right`` value. None is recorded."""
        number = as_number(answer)
        if number is None:
            return not_an_answer(answer)
        return judge(number, Key(right, {}), None).message


def answer_key(
    names: ClassList,
    lab: Exercises | None = None,
    *,
    exercises: Exercises | None = None,
    seeds: bool = False,
    by: str | None = None,
) -> pd.DataFrame:
    """The right answers, with a row a student and a column an exercise.

    It warns of any deal that an exercise of your own does not suit.

    Args:
        names: a class list, as a list of names, a text, CSV or ``.xlsx`` file or a ``DataFrame``,
            in which "Ng, Ada" gets the answers of "Ada Ng"; or one name, exactly as it was typed.
        lab: the lab's number. The default is every lab.
        exercises: your own, or the names of the labs', as in ``grade``. They may come second.
        seeds: add each lab's seed, and the one that an exercise's ``require=`` picks.
        by: the heading of the column, such as a login, that students type in place of their name.
    """
    if lab is not None and exercises is not None:
        raise TypeError("give a lab's number or exercises, but not both")
    asked = next(one for one in (lab, exercises, sorted(LABS)) if one is not None)
    return key_table(by_name(asked).values(), read_class(names, by), seeds)
