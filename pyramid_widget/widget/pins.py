"""A teacher's questions, which the odds panel asks again after every move."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from ..common.messages import quote, warn
from ..game import View
from ..odds import (
    Event,
    Variable,
    as_variable,
    expectation,
    headline,
    key_of,
    limited,
    probability,
    words_for,
)


@dataclass(eq=False)
class _Pin:
    variable: Variable
    given: Event | None
    label: str | None
    _last: tuple[View, str] | None = None

    def words(self, view: View) -> str:
        text = words_for(self.variable, view, self.given)
        return self.label or text[0].upper() + text[1:]

    def _work_out(self, view: View) -> str:
        if isinstance(self.variable, Event):
            return headline(Fraction(probability(self.variable, view, self.given)), True)
        return f"mean {headline(Fraction(expectation(self.variable, view, self.given)), False)}"

    def answer(self, view: View) -> str:
        """Its answer here, or why there is none. A pin never stops the game."""
        if not self._last or self._last[0] != view:
            try:
                with limited():
                    text = self._work_out(view)
            except Exception as error:
                text = str(error)
            self._last = view, text
        return self._last[1]


class Pins:
    """One board's pins, in the order pinned."""

    def __init__(self) -> None:
        self._pins: list[_Pin] = []

    def add(self, variable: Variable, given: Event | None, label: str | None) -> None:
        """Pin a question. It replaces one with its label or, with no label, the same question."""
        new = _Pin(variable, given, label)
        for at, pin in enumerate(self._pins):
            same = key_of(pin.variable, pin.given) == key_of(variable, given)
            if pin.label == label and (label or same):
                self._pins[at] = new
                return
        self._pins.append(new)

    def remove(self, which: Variable | str | None, view: View) -> None:
        """Unpin by a label as it is shown, or by the question; with ``None``, all."""
        if isinstance(which, str):
            wanted = which.strip().casefold()
            gone = [pin for pin, label in self._labels(view) if label.casefold() == wanted]
        else:
            key = None if which is None else key_of(as_variable(which))
            gone = [pin for pin in self._pins if key in (None, key_of(pin.variable))]
        if which is not None and not gone:
            labels = ", ".join(repr(label) for _, label in self._labels(view))
            others = f"the pins are {labels}" if labels else "nothing is"
            warn(f"{quote(str(which), 80)} is not pinned: {others}")
        self._pins = [pin for pin in self._pins if pin not in gone]

    def _labels(self, view: View) -> list[tuple[_Pin, str]]:
        """Different questions that read alike are numbered."""
        words = [pin.words(view) for pin in self._pins]
        numbered = [
            f"{text} ({words[: at + 1].count(text)})" if words.count(text) > 1 else text
            for at, text in enumerate(words)
        ]
        return list(zip(self._pins, numbered, strict=True))

    def rows(self, view: View) -> list[tuple[str, str]]:
        """Each pin's label and answer."""
        return [(label, pin.answer(view)) for pin, label in self._labels(view)]
