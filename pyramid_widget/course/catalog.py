"""The labs' exercises, by the names that are recorded and the numbers that students see."""

from __future__ import annotations

from ..common.messages import quote
from .exercises import Exercise
from .names import LABS, lab_title

#: By name, such as ``"1e"``. Importing ``labs`` fills this and ``NUMBERS``.
EXERCISES: dict[str, Exercise] = {}
#: From the name of each exercise that a notebook asks today to its number there, such as ``"1.2"``.
NUMBERS: dict[str, str] = {}


def asks(lab: int, names: str) -> None:
    """Declare a lab, and number the exercises that its notebook asks, in its order."""
    LABS.add(lab)
    NUMBERS.update({name: f"{lab}.{n}" for n, name in enumerate(names.split(), 1)})


def in_order(name: str) -> tuple[int, str]:
    """A key that sorts ``"10a"`` after ``"9a"``."""
    return len(name), name


def built_in(name: str) -> Exercise:
    """One of the labs' exercises, by its name or its number."""
    named = next((known for known, number in NUMBERS.items() if number == name), name)
    if named not in EXERCISES:
        known = ", ".join(sorted(EXERCISES, key=in_order))
        raise ValueError(
            f"there is no exercise {quote(name)}: they are {known}. "
            "A notebook's number, in quotes as in '1.2', will also do"
        )
    return EXERCISES[named]


def of_lab(lab: int) -> list[Exercise]:
    """One lab's exercises, with those that only earlier copies of its notebook ask."""
    title = lab_title(lab)
    if not (found := [one for _, one in sorted(EXERCISES.items()) if one.lab == title]):
        raise ValueError(f"the labs are 1 to {max(LABS)}, not {quote(lab)}")
    return found
