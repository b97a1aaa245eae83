"""Telling a student whether an answer is right, without telling them the answer."""

from __future__ import annotations

import numbers
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from math import floor, isclose, log10

from ..game import quote
from .exercises import EXERCISES, Key, UnsuitableError, Value


@dataclass(frozen=True, repr=False)
class Feedback:
    """What ``check`` says. It is true if the answer was right.

    Attributes:
        correct: whether the answer was right.
        message: the verdict, with the mistake named if it is a common one.
    """

    correct: bool
    message: str

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return f"{'✓' if self.correct else '✗'} {self.message}"

    def _repr_html_(self) -> str:
        style = f"border-left:4px solid {'#1a7f37' if self.correct else '#c9821a'};padding:4px 8px"
        return f'<div style="{style}">{escape(repr(self))}</div>'


def _number(answer: object) -> Fraction | None:
    try:
        if isinstance(answer, str):
            text = answer.replace(" ", "")
            return Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if isinstance(answer, numbers.Rational):
            return Fraction(int(answer.numerator), int(answer.denominator))
        return Fraction(float(answer))  # type: ignore[arg-type]
    except (TypeError, ValueError, ZeroDivisionError, OverflowError):
        return None


def _matches(answer: Fraction, value: Value, exact_type: bool) -> bool:
    if isinstance(value, float):  # right when rounded to three figures
        return abs(answer - value) <= (0.501 * 10 ** (floor(log10(abs(value))) - 2) if value else 0)
    # 3 / 24 in Python is a float, and is allowed a float's error.
    return answer == value or (
        not exact_type and isclose(answer, value, rel_tol=1e-11, abs_tol=1e-14)
    )


def _judge(answer: Fraction, key: Key, exact_type: bool) -> Feedback:
    if _matches(answer, key.answer, exact_type):
        return Feedback(True, "Right.")
    for mistake, value in key.mistakes.items():
        if _matches(answer, value, exact_type):
            return Feedback(False, f"Not yet: {mistake}.")
    if not exact_type and key.answer and isclose(answer, key.answer, rel_tol=0.01):
        wanted = "three figures" if isinstance(key.answer, float) else "the exact fraction"
        return Feedback(False, f"Not yet: if you rounded, give {wanted}.")
    if 0 < abs(float(key.answer)) < 1 and isclose(answer, 100 * key.answer, rel_tol=0.01):
        return Feedback(False, "Not yet: give a proportion, not a percentage.")
    return Feedback(False, "Not yet. Go through your working again.")


def check(answer: object, exercise: str, about: object = None) -> Feedback:
    """Check an answer to one of the labs' exercises, such as ``"1a"``.

    Args:
        answer: a ``Fraction``, a number, or text such as ``"3/24"``.
        about: the student's own game, runs or comparison, if the exercise is about one.
            A game is taken as it stands now.
    """
    if exercise not in EXERCISES:
        raise ValueError(f"there is no exercise {quote(exercise)}: they are {', '.join(EXERCISES)}")
    kind, find_key = EXERCISES[exercise]
    about = getattr(about, "game", about)
    if kind and not isinstance(about, kind):
        raise TypeError(f"exercise {exercise} is about your {kind.__name__}: pass it third")
    if answer is ... or answer is None:
        return Feedback(False, "Not answered yet: put your answer in place of the dots.")
    number = _number(answer)
    if number is None:
        return Feedback(
            False, f"The answer is a number such as Fraction(3, 8), not {quote(answer)}."
        )
    try:
        key = find_key(about)
    except UnsuitableError as error:
        return Feedback(False, f"This cannot be checked here, because {error}.")
    exact_type = isinstance(answer, numbers.Rational) or (isinstance(answer, str) and "/" in answer)
    return _judge(number, key, exact_type)
