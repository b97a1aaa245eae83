"""The layout of a probability tree."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ..common.plotting import GOLD
from .drawings import GREY, Drawing, Line, Words, width_of

#: The height of a leaf's row, in pixels.
_ROW = 40


class Fork(NamedTuple):
    """A first branch, with the chance of the evidence, B, at its end."""

    label: str
    chance: Fraction
    likelihood: Fraction

    def leaves(self) -> list[tuple[str, Fraction, str]]:
        """B and not B: the label, the branch's chance, and the whole path's."""
        return [
            (label, p, f"P({self.label} and {label}) = {self.chance * p}")
            for label, p in (("B", self.likelihood), ("not B", 1 - self.likelihood))
        ]


def _width(texts: Sequence[object]) -> float:
    return 16 + max(map(width_of, texts))


def draw_tree(forks: Sequence[Fork]) -> Drawing:
    """Each branch slopes, then runs level beneath its chance, so that no text meets a line."""
    first = _width([fork.chance for fork in forks])
    second = _width([p for fork in forks for _, p, _ in fork.leaves()])
    fork_x = 60 + first + _width([fork.label for fork in forks])
    end_x = fork_x + 40 + second + _width(["not B"]) + 10
    ends = _width([end for fork in forks for *_, end in fork.leaves()])
    drawing = Drawing(end_x + ends, 2 * _ROW * len(forks))
    for i, fork in enumerate(forks):
        middle = (2 * i + 1) * _ROW + 6
        root = 2.0, drawing.height / 2 + 6
        branches = [(root, 60.0, float(middle), first, fork.chance, fork.label, GOLD, "")]
        for (label, p, end), down in zip(fork.leaves(), (-0.5, 0.5), strict=True):
            y, color = middle + down * _ROW, GOLD if down < 0 else GREY
            branches.append(((fork_x, middle), fork_x + 40, y, second, p, label, color, end))
        for start, x, y, level, chance, label, color, end in branches:
            drawing.lines.append(Line([start, (x, y), (x + level, y)], color))
            drawing.words += [Words(x + 8, y - 11, str(chance)), Words(x + level + 8, y, label)]
            drawing.words += [Words(end_x, y, end)] * bool(end)
    return drawing
