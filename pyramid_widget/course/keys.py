"""The labs by number: a student's checks and positions, and the instructor's answers."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from .catalog import built_in, of_lab
from .checking import Feedback
from .class_lists import ClassList, read_class
from .exercises import Exercise, key_table
from .names import LABS, NO_NAME, NOBODY, is_named, seed_for, tidy
from .recording import record_later

if TYPE_CHECKING:
    import pandas as pd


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
    feedback = found.__verdict__(answer, about, name)
    feedback = replace(feedback, _label=exercise if isinstance(exercise, str) else "")
    record_later(found.name, feedback)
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
        of_lab(number)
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


def answer_key(
    names: ClassList, lab: int | None = None, *, seeds: bool = False, by: str | None = None
) -> pd.DataFrame:
    """The right answers, with a row a student and a column an exercise, for one lab or all.

    Args:
        names: a class list, as a list of names, a text, CSV or ``.xlsx`` file or a ``DataFrame``,
            in which "Ng, Ada" gets the answers of "Ada Ng"; or one name, exactly as it was typed.
        lab: the lab's number. The default is every lab.
        seeds: add each lab's seed.
        by: the heading of the column, such as a login, that students type in place of their name.
    """
    labs = sorted(LABS) if lab is None else [lab]
    exercises = [one for number in labs for one in of_lab(number)]
    return key_table(exercises, read_class(names, by), seeds)[0]
