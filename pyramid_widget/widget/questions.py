"""Questions about the unseen cards, answered for the game being played, and a teacher's pins."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from ..coach import judge_is_ready
from ..common.messages import quote, warn
from ..common.proportions import wilson
from ..game import Card, View
from ..odds import (
    Event,
    Variable,
    as_variable,
    asks_who_wins,
    expectation,
    headline,
    key_of,
    limited,
    probability,
    values_over,
    words_for,
)
from ..solver import WinnableStocks, winnable_stocks

#: A question's value under each of some orders of the unseen cards.
Values = Callable[[Sequence[tuple[Card, ...]]], Sequence[Any]]
#: What a figure stands under when the player has already seen how the cards lie.
IF_RESHUFFLED = "if reshuffled: "


def is_picked(view: View) -> bool:
    """Whether the unseen cards are no fair shuffle, because the deal was picked as winnable."""
    return view.winnable_only and len(view.unseen) > 1


def stocks_if_ready(view: View) -> WinnableStocks | None:
    """The orders that a picked deal's unseen cards may be in, unless that needs a compile."""
    return winnable_stocks(view) if judge_is_ready(view.rules) else None


def mean_in_words(values: Sequence[Any], exact: bool, is_chance: bool) -> str:
    """The mean over every order, or over a sample of them with its 95% interval."""
    if not values:
        return "no estimate"
    mean = sum(values) / Fraction(len(values))
    if exact:
        return headline(mean, is_chance)
    if not is_chance:
        return f"about {float(mean):.3g}"
    low, high = wilson(sum(values), len(values))
    return f"{float(mean):.0%} ({100 * low:.0f} to {high:.0%})"


class Experiment(NamedTuple):
    """A position, with the orders that its unseen cards may be in if its deal was picked."""

    view: View
    stocks: WinnableStocks | None = None

    def answer(self, fair: Fraction | float, values: Values, is_chance: bool = True) -> str:
        """The figure for this game. A fair shuffle's, if that is another, has a second line."""
        mean = "" if is_chance else "mean "
        words = mean + headline(fair, is_chance)
        if is_chance and fair in (0, 1):
            return words
        if self.view.glimpsed:
            return IF_RESHUFFLED + words
        if not is_picked(self.view):
            return words
        figure = "working…"
        if self.stocks is not None:
            figure = mean + mean_in_words(values(self.stocks.orders), self.stocks.exact, is_chance)
        return f"{figure}\nfair shuffle: {words}"


@dataclass(eq=False)
class _Pin:
    variable: Variable
    given: Event | None
    label: str | None
    _last: tuple[object, str] | None = None

    def words(self, view: View) -> str:
        text = words_for(self.variable, view, self.given)
        return self.label or text[0].upper() + text[1:]

    def _work_out(self, experiment: Experiment) -> str:
        variable, view = self.variable, experiment.view
        values = partial(values_over, variable, view, given=self.given)
        if isinstance(variable, Event):
            return experiment.answer(probability(variable, view, self.given), values)
        return experiment.answer(expectation(variable, view, self.given), values, False)

    def answer(self, experiment: Experiment) -> str:
        """Its answer here, or why there is none. A pin never stops the game."""
        view, stocks = experiment
        key = view, view.glimpsed, view.winnable_only, stocks
        if not self._last or self._last[0] != key:
            try:
                with limited():
                    text = self._work_out(experiment)
            except Exception as error:
                text = str(error)
            self._last = key, text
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

    @property
    def ask_who_wins(self) -> bool:
        """Whether any shows a chance to win."""
        asked = [each for pin in self._pins for each in (pin.variable, pin.given)]
        return any(asks_who_wins(each) for each in asked if each is not None)

    def rows(self, experiment: Experiment) -> list[tuple[str, str]]:
        """Each pin's label and answer."""
        return [(label, pin.answer(experiment)) for pin, label in self._labels(experiment.view)]
