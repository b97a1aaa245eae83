"""The labs by number: a student's checks and positions, and the instructor's answers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .checking import Feedback
from .class_lists import ClassList, read_class
from .exercises import Exercise, built_in, key_table, of_lab
from .names import LABS, NO_NAME, NOBODY, is_named, seed_for, tidy

if TYPE_CHECKING:
    import pandas as pd


def check(
    answer: object, exercise: str | Exercise, about: object = None, name: str | None = None
) -> Feedback:
    """Check an answer to one of the labs' exercises, such as ``"1a"``, as ``Exercise.check`` does.

    Args:
        answer: a number, a ``Fraction``, or text such as ``"3/24"``.
        about: the student's own game, runs or comparison, if the exercise is about one. On a lab
            seed it stands for the student's lab position. Otherwise it is taken as it stands.
        name: the student, if ``about`` does not tell.
    """
    found = exercise if isinstance(exercise, Exercise) else built_in(exercise)
    return found.check(answer, about, name)


class Lab:
    """One student's sitting of a lab. Until it has a name, its checks ask for one.

    Attributes:
        name: the student's name, or ``""``.
        seed: ``lab_seed(number, name)``, or a seed for practice.
    """

    def __init__(self, number: int, name: str) -> None:
        of_lab(number)
        self.number, self.name = number, tidy(name) if is_named(name) else ""
        self.seed = seed_for(number, self.name or NOBODY)

    def __repr__(self) -> str:
        return f"Lab {self.number}, for {self.name}." if self.name else f"✗ {NO_NAME}"

    def position(self, exercise: str) -> Any:
        """The student's position for an exercise, made afresh."""
        return built_in(exercise).position(self.name)

    def check(self, answer: object, exercise: str, about: object = None) -> Feedback:
        """``check``, in the student's name."""
        return check(answer, exercise, about, self.name)


def answer_key(names: ClassList, lab: int | None = None, *, seeds: bool = False) -> pd.DataFrame:
    """The right answers, with a row a student and a column an exercise, for one lab or all.

    Args:
        names: as the students type them: a list, a text or CSV file, or a ``DataFrame``.
        seeds: add each lab's seed.
    """
    exercises = [one for number in (LABS if lab is None else [lab]) for one in of_lab(number)]
    return key_table(exercises, read_class(names), seeds)[0]
