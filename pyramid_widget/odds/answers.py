"""Exact answers, which show their working."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property
from html import escape
from typing import Any, NamedTuple

from ..common.proportions import percent
from ..game import Card, card_label
from .formulas import Formula
from .space import Space
from .terms import limited

_ONLY_PADDING = re.compile(r"(.?[<>^])?([1-9][0-9]*)?s?", re.DOTALL)
_CHIP = "display:inline-block;margin:2px;padding:1px 4px;border-radius:4px;"
_PLAIN = _CHIP + "background:#fff;border:2px solid #ddd;"
_MARKED = _CHIP + "background:#ffe08a;border:2px solid #16305f;font-weight:bold;"


def _staying_exact(method: Callable[..., Any]) -> Any:
    def operate(*operands: Any) -> Any:
        result = method(*operands)
        return Exact(result) if isinstance(result, Fraction) else result

    return operate


class Exact(Fraction):
    """A ``Fraction`` that formats as a float does, unless the format only pads it.

    Arithmetic gives another, so ``f"{1 - answer:.2%}"`` works too.
    """

    def __format__(self, spec: str, /) -> str:
        return format(str(self) if _ONLY_PADDING.fullmatch(spec) else float(self), spec)

    def __repr__(self) -> str:
        return f"Fraction({self.numerator}, {self.denominator})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Fraction, (self.numerator, self.denominator)


for _name in (
    *("add", "sub", "mul", "truediv", "mod", "pow"),
    *("radd", "rsub", "rmul", "rtruediv", "rmod", "rpow"),
    *("neg", "pos", "abs", "round"),
):
    setattr(Exact, f"__{_name}__", _staying_exact(getattr(Fraction, f"__{_name}__")))


def _chips(cards: Iterable[Card], marked: frozenset[Card]) -> str:
    return " ".join(
        f'<span style="{_MARKED if card in marked else _PLAIN}'
        f'color:{"#b3171d" if card.color == "red" else "#16161d"}">'
        f"{card_label(card)}\ufe0e</span>"
        for card in cards
    )


def space_html(space: Space, marked: frozenset[Card]) -> str:
    """The known and the unseen cards, with some of them marked, and any caveats."""
    parts = []
    if space.known:
        parts.append(f"Known, from the top of the stock:<br>{_chips(space.known, frozenset())}")
    if space.pool:
        heading = "cards of the deck" if space.is_deck else "cards, before dealing"
        heading = "unseen cards" if space.view else heading
        heading += f", with the {len(marked)} that count marked" if marked else ""
        parts.append(f"The {len(space.pool)} {heading}:<br>{_chips(space.pool, marked)}")
    parts += [f"<i>{escape(note)}</i>" for note in space.notes]
    return "".join(f'<div style="margin-top:6px;max-width:44em">{part}</div>' for part in parts)


def decimal(value: Fraction | float) -> str:
    """A number to four figures."""
    return f"{float(value):.4g}"


def headline(value: Fraction, chance: bool) -> str:
    """The fraction, then its percentage or decimal, with = only if nothing was rounded."""
    rounded = percent(value) if chance else decimal(value)
    if rounded in (str(value), "0%"):
        return rounded
    if " " in rounded:
        return f"{value} ({rounded})"
    exact = Fraction(rounded.rstrip("%")) == value * (100 if chance else 1)
    return f"{value} {'=' if exact else '≈'} {rounded}"


class Working(NamedTuple):
    """What was asked, of which cards, and how to get its formula once that is wanted."""

    question: str
    space: Space
    explain: Callable[[], Formula]


class Answer(Exact):
    """A probability or an expectation: a ``Fraction`` that shows its working in a notebook.

    A format with a precision or a type, such as ``.3`` or ``.1%``, treats it as a float.
    """

    _question: str
    _space: Space
    _explain: Callable[[], Formula]

    def __new__(cls, *args: Any, _working: Working | None = None) -> Any:
        if _working is None:  # Fraction builds copies through the subclass
            return Exact(*args)
        return super().__new__(cls, *args)

    def __init__(self, *_: Any, _working: Working) -> None:
        self._question, self._space, self._explain = _working

    @cached_property
    def _formula(self) -> Formula:
        with limited(float("inf")):
            return self._explain()

    def _headline(self) -> str:
        return headline(self, chance=self._question.startswith("P"))

    @property
    def working(self) -> str:
        """The question, the formula with its numbers, and any caveats, as text."""
        formula = self._formula
        lines = [f"{self._question} = {self._headline()}", f"{formula.words}: {formula.numbers}"]
        return "\n".join([*lines, *(f"  {step}" for step in formula.steps), *self._space.notes])

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(self.working if len(printer.stack) <= 1 else str(self))

    def _repr_html_(self) -> str:
        formula = self._formula
        return (
            f"<div>{escape(self._question)} = <b>{self._headline()}</b></div>"
            f'<div style="margin-top:6px">{formula.words}:<br><code>{formula.numbers}</code></div>'
            + "".join(f'<div style="margin-left:1em">{escape(s)}</div>' for s in formula.steps)
            + space_html(self._space, formula.marked)
        )
