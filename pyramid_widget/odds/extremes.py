"""The largest and the smallest of several variables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice

from .space import Space
from .variables import Operand, Variable, as_variable

_MOST = 1000
_WORDS = {"max": ("larger", "largest"), "min": ("smaller", "smallest")}


class _Extreme(Variable):
    def _add_words(self, space: Space, texts: list[str]) -> None:
        inner = [texts.pop() for _ in self._parts][::-1]
        texts.append(_spelt(self._op, inner) if self._varies else self._text)


def _spelt(op: str, texts: Sequence[str]) -> str:
    return f"the {_WORDS[op][len(texts) > 2]} of ({', '.join(texts[:-1])} and {texts[-1]})"


def _extreme(op: str, given: Sequence[Operand | Iterable[Operand]]) -> Variable:
    listed = given[0] if len(given) == 1 and isinstance(given[0], Iterable) else given
    parts = tuple(map(as_variable, islice(listed, _MOST + 1)))
    if not 0 < len(parts) <= _MOST:
        raise ValueError(f"{op}imum takes from 1 to {_MOST:,} variables, or one list of them")
    return _Extreme(_spelt(op, [*map(str, parts)]), op=op, parts=parts) if parts[1:] else parts[0]


def maximum(*variables: Operand | Iterable[Operand]) -> Variable:
    """The largest of some variables and numbers, which may come as one list.

    >>> from pyramid_widget import count, probability
    >>> longest_suit = maximum(count(suit=suit, in_next=5) for suit in "shdc")
    >>> print(probability(longest_suit == 5))
    33/16660
    """
    return _extreme("max", variables)


def minimum(*variables: Operand | Iterable[Operand]) -> Variable:
    """The smallest of some variables and numbers, which may come as one list."""
    return _extreme("min", variables)
