"""One layout of a probability tree, drawn as SVG or with matplotlib."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from html import escape
from textwrap import fill
from typing import TYPE_CHECKING, NamedTuple

from ..common.plotting import GOLD, as_written, axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: In pixels: the height of a leaf's row, and the width allowed for a character.
_ROW, _CHARACTER = 40, 8
_GREY = "#888888"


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


class _Layout:
    """Lines, and words by the middle of their left edge, in pixels from the top left."""

    def __init__(self, forks: Sequence[Fork]) -> None:
        self.lines: list[tuple[float, float, float, float, str]] = []
        self.words: list[tuple[float, float, str]] = []
        self.height = 2 * _ROW * len(forks)
        # Each branch slopes, then runs level beneath its chance, so that no text meets a line.
        first = _width([fork.chance for fork in forks])
        second = _width([p for fork in forks for _, p, _ in fork.leaves()])
        fork_x = 60 + first + _width([fork.label for fork in forks])
        end_x = fork_x + 40 + second + _width(["not B"]) + 10
        self.width = end_x + _width([end for fork in forks for *_, end in fork.leaves()])
        for i, fork in enumerate(forks):
            y = (2 * i + 1) * _ROW + 6
            self._branch((2, self.height / 2 + 6), (60, y), first, fork.chance, fork.label, GOLD)
            for (label, p, end), down in zip(fork.leaves(), (-0.5, 0.5), strict=True):
                knee = fork_x + 40, y + down * _ROW
                self._branch((fork_x, y), knee, second, p, label, GOLD if down < 0 else _GREY)
                self.words.append((end_x, knee[1], end))

    def _branch(
        self,
        start: tuple[float, float],
        knee: tuple[float, float],
        level: int,
        chance: Fraction,
        label: str,
        color: str,
    ) -> None:
        x, y = knee
        self.lines += [(*start, x, y, color), (x, y, x + level, y, color)]
        self.words += [(x + 8, y - 11, str(chance)), (x + level + 8, y, label)]


def _width(texts: Sequence[object]) -> int:
    return 16 + _CHARACTER * max(len(str(text)) for text in texts)


def tree_svg(forks: Sequence[Fork]) -> str:
    """The tree in the page's own text colour."""
    layout = _Layout(forks)
    lines = "".join(
        f'<path d="M{a} {b}L{c} {d}" stroke="{color}" stroke-width="2"/>'
        for a, b, c, d, color in layout.lines
    )
    words = "".join(f'<text x="{x}" y="{y + 4}">{escape(t)}</text>' for x, y, t in layout.words)
    ends = "; ".join(end for fork in forks for *_, end in fork.leaves())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{layout.width}" height="{layout.height}" '
        f'role="img" aria-label="A probability tree: {escape(ends)}" fill="currentColor" '
        f'font-family="sans-serif" font-size="13" style="max-width:none">{lines}{words}</svg>'
    )


def plot_tree(
    forks: Sequence[Fork], above: Sequence[str], below: Sequence[str], ax: Axes | None
) -> Axes:
    """The tree between lines of text."""
    layout = _Layout(forks)
    top, bottom = ("\n".join(fill(line, 88) for line in lines) for lines in (above, below))
    over, under = (19 * (text.count("\n") + 1) + 8 for text in (top, bottom))
    width = max(layout.width, 690)
    ax = axes(ax, (over + layout.height + under) / 100, width / 100)
    ax.set(xlim=(0, width), ylim=(layout.height + under, -over))
    ax.set_axis_off()
    for a, b, c, d, color in layout.lines:
        ax.plot([a, c], [b, d], color=color)
    as_written(
        *[ax.text(x, y, text, va="center", size=9.5) for x, y, text in layout.words],
        ax.text(0, -over, top, va="top", size=9.5, linespacing=1.4),
        ax.text(0, layout.height + 8, bottom, va="top", size=9.5, linespacing=1.4),
    )
    return ax
