"""Telling a student whether an answer is right, and leaving a record of it for ``grade``.

A check that is the value of its cell carries its record in that output. For one that is printed,
or not shown at all, the record is added when the cell ends.
"""

import numbers
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal, DecimalTuple
from fractions import Fraction
from html import escape
from math import floor, isclose, log10
from typing import Any, NamedTuple

from ..common.messages import NO_MATHS, quote
from ..game import Move

GO_THROUGH = "Not yet. Go through your working again."
#: The slips that many exercises share.
SEEN = "that counts cards you can already see"
OPPOSITE = "that is the chance of the opposite event"
REPLACED = "that puts each card back before the next draw"
TICKS = {True: "✓", False: "✗", None: "•"}
_COLORS = {True: "#1a7f37", False: "#c9821a", None: "#1f4e9c"}

Number = Fraction | int | float
Value = Number | Move
#: From what to tell the student, to the answer that the mistake gives.
Mistakes = dict[str, Value]


class Key(NamedTuple):
    """A right answer, each common mistake with the answer that it gives, and the working.

    A ``float`` answer is one that cannot be written exactly; three figures of it will do.
    """

    answer: Value
    mistakes: Mapping[str, Value]
    working: str = ""
    #: Other answers that are right, such as the moves that are as good.
    also: tuple[Value, ...] = ()

    def accepts(self, answer: Value, tolerance: float | None) -> bool:
        """Whether an answer is right."""
        return any(matches(answer, right, tolerance) for right in (self.answer, *self.also))

    @property
    def moves(self) -> str:
        """The right moves in words, or ``""`` if the answer is a number."""
        return " or ".join(one for one in (self.answer, *self.also) if isinstance(one, Move))


class Asked(NamedTuple):
    """What a check was about, so that grading can tell if it is marking something else."""

    #: The start of the seed that chose the position.
    lab: str = ""
    #: ``"labs"``, or ``"own"`` and a digest of the event or variable, where there is one.
    question: str = ""
    #: A digest of the position, where it bears on the answer.
    position: str = ""


@dataclass(frozen=True, repr=False)
class Feedback:
    """What a check says. It is true if the answer was right.

    In a notebook, it leaves its name, exercise and answer in the cell's output for ``grade``.

    Attributes:
        correct: whether the answer was right, or ``None`` if it was only recorded.
        message: the verdict, with the mistake named if it is a common one.
        name: the student, if known.
        exercise: the exercise's name.
        answer: the number or the move that was given, if any.
    """

    correct: bool | None
    message: str
    name: str | None = field(default=None, compare=False)
    exercise: str | None = field(default=None, compare=False)
    answer: Value | None = field(default=None, compare=False)
    _asked: Asked = field(default=Asked(), compare=False)
    #: What the student called the exercise, if not by its name.
    _label: str = field(default="", compare=False)

    def __bool__(self) -> bool:
        return bool(self.correct)

    def __repr__(self) -> str:
        return f"{TICKS[self.correct]} {self.message}"

    def __str__(self) -> str:
        if self.exercise:
            record_later(self, self._record())
        return repr(self)

    def _record(self) -> dict[str, Any]:
        answer = str(self.answer) if isinstance(self.answer, Fraction) else self.answer
        about = {"name": self.name, "exercise": self.exercise, **self._asked._asdict()}
        return {**about, "answer": answer, "correct": self.correct, "time": now()}

    def _repr_html_(self) -> str:
        style = f"border-left:4px solid {_COLORS[self.correct]};padding:4px 8px"
        small = ""
        if self.name and self.answer is not None:
            given = self.answer if isinstance(self.answer, Move) else f"{float(self.answer):.6g}"
            small = f"{self.name}, {self._label or self.exercise}: {given}"
        elif self.name is None and self._asked.position:
            small = "This position is no student's own, so work on it cannot be handed in."
        if small:
            small = f"<br><small>{escape(small)}</small>"
        return f'<div class="{NO_MATHS}" style="{style}">{escape(repr(self))}{small}</div>'

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        if not self.exercise:
            return {}
        if self.exercise in _waiting and _waiting[self.exercise][0] is self:
            del _waiting[self.exercise]
        return {RECORD: self._record()}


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


def as_answer(answer: object) -> Value | None:
    """A number as ``as_number`` gives it, or else a move, or else ``None``."""
    number = as_number(answer)
    try:
        return Move(answer) if number is None else number  # type: ignore[arg-type]
    except ValueError:
        return None


def not_an_answer(answer: object, kinds: str = "a number such as 3 / 8") -> str:
    """What to say when ``as_answer`` finds none."""
    if answer is ... or answer is None:
        return "Not answered yet: put your answer in place of the dots."
    given = "one so long" if isinstance(answer, numbers.Rational) else quote(answer)
    return f"The answer is {kinds}, not {given}."


def written(number: Value) -> str:
    """An answer in a note or on a page."""
    if isinstance(number, Move):
        return str(number)
    exact = "" if isinstance(number, float) else str(number)
    return exact if 0 < len(exact) <= 40 else f"{float(number):.6g}"


def matches(answer: Value, value: Value, tolerance: float | None = None) -> bool:
    """Whether an answer is that value."""
    if isinstance(answer, Move) or isinstance(value, Move):
        return answer == value
    if tolerance and abs(float(answer - value)) <= tolerance * (1 + 1e-9):
        return True
    if isinstance(value, float) and tolerance is None:  # right when rounded to three figures
        return abs(answer - value) <= (0.501 * 10 ** (floor(log10(abs(value))) - 2) if value else 0)
    # 3 / 24 in Python is a float, and is allowed a float's error.
    inexact = isinstance(answer, float) or isinstance(value, float)
    return answer == value or (inexact and isclose(answer, value, rel_tol=1e-11, abs_tol=1e-14))


def unnoticed(key: Key, tolerance: float | None = None) -> list[str]:
    """The mistakes that happen to give the right answer."""
    return [why for why, value in key.mistakes.items() if key.accepts(value, tolerance)]


def _how_exact(key: Key, tolerance: float | None) -> str:
    """What to give, in words that follow "Give"."""
    if tolerance:
        return f"it to within {tolerance:g}"
    if isinstance(key.answer, float):
        return "three figures" if tolerance is None else "it without rounding"
    return "the exact fraction, as a division with /"


def _digits(answer: Number) -> DecimalTuple:
    """A number as it was typed, without a float's error."""
    return Decimal(f"{float(answer):.12g}").as_tuple()


def _rounded_from(answer: Number, value: Value, least_figures: int) -> bool:
    """Whether a decimal is the value, rounded or cut short at its last digit."""
    if isinstance(value, Move):
        return False
    _, digits, exponent = _digits(answer)
    if not answer or not isinstance(exponent, int) or len(digits) < least_figures:
        return False
    unit = 10.0**exponent
    short = (value - answer) * (1 if answer > 0 else -1)
    return exponent < 0 and -0.501 * unit <= short < (unit if len(digits) > 1 else 0.501 * unit)


def diagnosis(answer: Value, key: Key, tolerance: float | None) -> str | None:
    """What went wrong with a wrong answer, if that can be told."""
    slips = [why for why, value in key.mistakes.items() if matches(answer, value, tolerance)]
    if slips:  # on some deals, two mistakes give one answer
        return "; or else ".join(why.rstrip(".") for why in slips[:2])
    if isinstance(key.answer, Move):
        return None if isinstance(answer, Move) else "give a move, such as '6h 7s' or 'draw'"
    if isinstance(answer, Move):
        return "give a number, such as 3 / 8"
    if _rounded_from(answer, key.answer, 1):
        return f"that is rounded too far. Give {_how_exact(key, tolerance)}"
    for why, value in key.mistakes.items():
        if _rounded_from(answer, value, 2):
            return why.rstrip(".")
    looks_rounded = isinstance(answer, float) and len(_digits(answer).digits) <= 6
    if looks_rounded and key.answer and isclose(answer, key.answer, rel_tol=0.01):
        return f"if you rounded along the way, do not. Give {_how_exact(key, tolerance)}"
    percent = 100 * float(key.answer)
    if 0 < abs(percent) < 100 and (
        isclose(answer, percent, rel_tol=0.01)
        or (abs(float(answer)) > 9 and answer == round(percent))
    ):
        return "give a proportion, not a percentage"
    return None


def judge(answer: Value, key: Key, tolerance: float | None) -> Feedback:
    """The verdict on an answer."""
    if key.accepts(answer, tolerance):
        return Feedback(True, "Right.")
    why = diagnosis(answer, key, tolerance)
    return Feedback(False, f"Not yet: {why}." if why else GO_THROUGH)


#: The kind of output that holds a record. ``docs/course-sites.md`` lists its fields.
RECORD = "application/vnd.pyramid-widget.answer.v1+json"


#: The last check of each exercise in the running cell, unless it has been displayed; and its
#: record, if it has been printed.
_waiting: dict[str | None, tuple[Feedback, dict[str, Any] | None]] = {}
_last_time = 0


def now() -> int:
    """Microseconds since 1970, and always more than at the last call."""
    global _last_time
    _last_time = max(_last_time + 1, time.time_ns() // 1000)
    return _last_time


def record_later(feedback: Feedback, printed: dict[str, Any] | None = None) -> None:
    """At the end of the cell, display the feedback, or only its record if it was ``printed``."""
    ipython = sys.modules.get("IPython")
    shell = ipython and ipython.get_ipython()
    if shell is None or type(shell).__name__ == "TerminalInteractiveShell":
        return  # there is no notebook to save
    if _end_of_cell not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _end_of_cell)
    _waiting[feedback.exercise] = feedback, printed


def _end_of_cell(_result: object) -> None:
    display = sys.modules["IPython"].display.display
    for feedback, record in list(_waiting.values()):
        if record is None:
            display(feedback)
        else:
            display({RECORD: record, "text/plain": ""}, raw=True)
    _waiting.clear()
