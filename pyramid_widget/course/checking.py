"""Telling a student whether an answer is right, without telling them the answer."""

from __future__ import annotations

import numbers
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape
from math import floor, isclose, log10
from typing import Any, NamedTuple

#: The kind of output in which a notebook keeps a name, an exercise and an answer.
RECORD = "application/vnd.pyramid-widget.answer.v1+json"
GO_THROUGH = "Not yet. Go through your working again."

Value = Fraction | int | float


class Key(NamedTuple):
    """A right answer, and each common mistake with the answer that it gives.

    A ``float`` answer is one that cannot be written exactly; three figures of it will do.
    """

    answer: Value
    mistakes: dict[str, Value]


@dataclass(frozen=True, repr=False)
class Feedback:
    """What a check says. It is true if the answer was right.

    Shown in a notebook, it leaves its name, exercise and answer there for ``grade``.

    Attributes:
        correct: whether the answer was right.
        message: the verdict, with the mistake named if it is a common one.
        name: the student, if known.
        exercise: the exercise's name.
        answer: the number that was given, if any.
    """

    correct: bool
    message: str
    name: str | None = field(default=None, compare=False)
    exercise: str | None = field(default=None, compare=False)
    answer: Fraction | float | None = field(default=None, compare=False)

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return f"{'✓' if self.correct else '✗'} {self.message}"

    def _repr_html_(self) -> str:
        style = f"border-left:4px solid {'#1a7f37' if self.correct else '#c9821a'};padding:4px 8px"
        kept = ""
        if self.name and self.answer is not None:
            kept = escape(f"{self.name}, {self.exercise}: {float(self.answer):.6g}")
            kept = f"<br><small>{kept}</small>"
        ignored = "tex2jax_ignore mathjax_ignore"
        return f'<div class="{ignored}" style="{style}">{escape(repr(self))}{kept}</div>'

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        answer = str(self.answer) if isinstance(self.answer, Fraction) else self.answer
        record = {"name": self.name, "exercise": self.exercise, "answer": answer}
        return {RECORD: record} if self.exercise else {}


def as_number(answer: object) -> Fraction | float | None:
    """A ``Fraction`` if the answer is exact, a ``float`` if it may be rounded, or else ``None``."""
    number: Fraction | float
    try:
        if isinstance(answer, str):
            text = answer.replace(" ", "")
            bare = text.removesuffix("%")
            number = Fraction(bare) if "/" in bare or bare.isdigit() else float(bare)
            number /= 1 if bare == text else 100
        elif isinstance(answer, numbers.Rational):
            number = Fraction(int(answer.numerator), int(answer.denominator))
        else:
            number = float(answer)  # type: ignore[arg-type]
        if isinstance(number, Fraction):
            str(number)  # Python refuses to write thousands of digits
    except (TypeError, ValueError, ZeroDivisionError, OverflowError):
        return None
    return number if -1e300 < number < 1e300 else None


def matches(answer: Value, value: Value) -> bool:
    """Whether an answer is that value."""
    if isinstance(value, float):  # right when rounded to three figures
        return abs(answer - value) <= (0.501 * 10 ** (floor(log10(abs(value))) - 2) if value else 0)
    # 3 / 24 in Python is a float, and is allowed a float's error.
    return answer == value or (
        isinstance(answer, float) and isclose(answer, value, rel_tol=1e-11, abs_tol=1e-14)
    )


def unnoticed(key: Key) -> list[str]:
    """The mistakes that happen to give the right answer."""
    return [mistake for mistake, value in key.mistakes.items() if matches(value, key.answer)]


def judge(answer: Fraction | float, key: Key) -> Feedback:
    """The verdict on an answer."""
    if matches(answer, key.answer):
        return Feedback(True, "Right.")
    for mistake, value in key.mistakes.items():
        if matches(answer, value):
            return Feedback(False, f"Not yet: {mistake.rstrip('.')}.")
    if isinstance(answer, float) and key.answer and isclose(answer, key.answer, rel_tol=0.01):
        rounded = isinstance(key.answer, float)
        wanted = "three figures" if rounded else "the exact fraction, as a division with /"
        return Feedback(False, f"Not yet: if you rounded, give {wanted}.")
    if 0 < abs(float(key.answer)) < 1 and isclose(answer, 100 * key.answer, rel_tol=0.01):
        return Feedback(False, "Not yet: give a proportion, not a percentage.")
    return Feedback(False, GO_THROUGH)
