"""Exact answers, which show their working."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from html import escape
from typing import Any, NamedTuple, cast

from ..common.messages import html_lines
from ..common.proportions import percent
from ..game import Card, card_label
from .space import Space
from .terms import limited

_ONLY_PADDING = re.compile(r"(.?[<>^])?([1-9][0-9]*)?s?", re.DOTALL)
_ARITHMETIC = "add sub mul truediv mod pow radd rsub rmul rtruediv rmod rpow neg pos abs round"
_CHIP = "display:inline-block;margin:2px;padding:1px 4px;border-radius:4px;"
_PLAIN = _CHIP + "background:#fff;border:2px solid #ddd;"
_MARKED = _CHIP + "background:#ffe08a;border:2px solid #16305f;font-weight:bold;"
#: A fraction with more digits than this is shown as a decimal.
_LONGEST = 10**80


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

    def __str__(self) -> str:
        # Python refuses to write an int of over 4,300 digits, but not a Decimal.
        return f"{Decimal(self.numerator)}/{Decimal(self.denominator)}".removesuffix("/1")

    def __repr__(self) -> str:
        return f"Fraction({Decimal(self.numerator)}, {Decimal(self.denominator)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Fraction, (self.numerator, self.denominator)


for _name in _ARITHMETIC.split():
    setattr(Exact, f"__{_name}__", _staying_exact(getattr(Fraction, f"__{_name}__")))


def _chips(cards: Iterable[Card], marked: frozenset[Card]) -> str:
    return " ".join(
        f'<span style="{_MARKED if card in marked else _PLAIN}'
        f'color:{"#b3171d" if card.color == "red" else "#16161d"}">'
        f"{card_label(card)}\ufe0e</span>"
        for card in cards
    )


def space_html(space: Space, marked: frozenset[Card] = frozenset()) -> str:
    """The known and the unseen cards, with some of them marked, and any caveats."""
    parts = []
    if space.known:
        parts.append(f"Known, from the top of the stock:<br>{_chips(space.known, frozenset())}")
    if space.pool:
        heading = "cards of the deck" if space.is_deck else "cards, before dealing"
        heading = "unseen cards" if space.view else heading
        cards = dict.fromkeys(space.pool)
        if len(cards) < len(space.pool):
            heading += f", {len(space.pool) // len(cards)} of each of these"
        if marked:
            heading += f", with the {sum(card in marked for card in space.pool)} that count marked"
        parts.append(f"The {len(space.pool)} {heading}:<br>{_chips(cards, marked)}")
    parts += [f"<i>{escape(note)}</i>" for note in space.notes]
    return "".join(f'<div style="margin-top:6px;max-width:44em">{part}</div>' for part in parts)


def decimal(value: Fraction | float) -> str:
    """A number to four figures."""
    if isinstance(value, float) or 1e-300 < abs(value) < 1e300 or not value:
        return f"{float(value):.4g}"
    return f"{Decimal(value.numerator) / value.denominator:.4g}"


def written(value: Fraction | float) -> str:
    """A number in a working: exactly, unless it is a float or too long to read."""
    if isinstance(value, float):
        return f"{value:.6g}"
    if max(abs(value.numerator), value.denominator) >= _LONGEST:
        return f"≈{decimal(value)}"
    return str(value)


def headline(value: Fraction | float, chance: bool) -> str:
    """The fraction, then its percentage or decimal, with = only if nothing was rounded."""
    rounded = percent(value) if chance else decimal(value)
    if isinstance(value, float) or written(value).startswith("≈"):
        return rounded if " " in rounded else f"about {rounded}"
    if rounded in (str(value), "0%"):
        return rounded
    if " " in rounded:
        return f"{value} ({rounded})"
    exact = Fraction(rounded.rstrip("%")) == value * (100 if chance else 1)
    return f"{value} {'=' if exact else '≈'} {rounded}"


class Formula(NamedTuple):
    """A rule in words, the same with numbers, the unseen cards it counts, and lines beneath."""

    words: str
    numbers: str
    marked: frozenset[Card] = frozenset()
    steps: tuple[str, ...] = ()


class Tabulated:
    """A result that a notebook shows as a heading, a table, what follows, and the cards."""

    _space: Space
    _heading: Callable[[], list[str]]
    _cells: Callable[[], list[list[str]]]
    __iter__ = None  # or Python would iterate by indexing, for ever

    def _findings(self) -> list[str]:
        return []

    def _marked(self) -> frozenset[Card]:
        return frozenset()

    def _repr_html_(self) -> str:
        head, *body = self._cells()
        rows = f"<tr><th>{'</th><th>'.join(head)}</th></tr>"
        for label, *rest in body:
            rows += f"<tr><th>{label}</th><td>{'</td><td>'.join(rest)}</td></tr>"
        table = f'<div style="overflow-x:auto;white-space:nowrap"><table>{rows}</table></div>'
        cards = space_html(self._space, self._marked())
        return html_lines(self._heading()) + table + html_lines(self._findings()) + cards


class _Worked:
    """The working of a number."""

    _question: str
    _space: Space
    _explain: Formula | Callable[[], Formula]

    @cached_property
    def _formula(self) -> Formula:
        with limited(float("inf")):
            return self._explain() if callable(self._explain) else self._explain

    def _headline(self) -> str:
        return headline(self, self._question.startswith("P"))  # type: ignore[arg-type]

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


class Answer(_Worked, Exact):
    """A probability, a mean or a variance: a ``Fraction`` that shows its working in a notebook.

    A format with a precision or a type, such as ``.3`` or ``.1%``, treats it as a float.
    """

    def __new__(cls, *args: Any) -> Any:
        return Exact(*args)  # Fraction builds copies through the subclass, which have no working


class _Rounded(_Worked, float):
    """An answer that rests on a function's floats."""

    @cached_property
    def _formula(self) -> Formula:
        def rounded(text: str) -> str:
            return re.sub(r"\d+/\d{7,}", lambda found: written(float(Fraction(found[0]))), text)

        words, numbers, marked, steps = super()._formula
        return Formula(words, rounded(numbers), marked, tuple(map(rounded, steps)))

    def __reduce__(self) -> tuple[Any, ...]:
        return float, (float(self),)


def answer_of(
    value: Fraction | float, question: str, space: Space, explain: Formula | Callable[[], Formula]
) -> Answer:
    """An answer with its formula, or a way to get that once it is wanted. A float stays a float."""
    answer: Any = _Rounded(value) if isinstance(value, float) else Fraction.__new__(Answer, value)
    vars(answer).update(_question=question, _space=space, _explain=explain)
    return cast(Answer, answer)
