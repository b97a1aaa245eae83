"""Lines, shapes and words that are laid out once, and then drawn as SVG or with matplotlib."""

from __future__ import annotations

from dataclasses import dataclass, field
from html import escape
from textwrap import wrap
from typing import TYPE_CHECKING, NamedTuple

from ..common.plotting import as_written, axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GREY = "#888888"
#: The usual height of text, and the distance between its lines, in pixels.
FONT, LEADING = 13, 19
_NARROW, _WIDE = " ,.:;()/'ijlftr", "mwMW♣♦♥♠="


class Line(NamedTuple):
    """A line through some points. A shape is a line that closes, and may be ``tinted`` inside."""

    points: list[tuple[float, float]]
    color: str = GREY
    width: float = 2
    tinted: bool = False


class Words(NamedTuple):
    """A line of text, placed by the middle of its left edge or, if ``centred``, by its centre."""

    x: float
    y: float
    text: str
    bold: bool = False
    centred: bool = False


def width_of(text: object) -> float:
    """How many pixels a text takes in a broad sans-serif font, near enough."""
    return sum(5 if c in _NARROW else 12 if c in _WIDE else 8.3 for c in str(text))


@dataclass
class Drawing:
    """A picture in pixels from its top left. Its text takes the colour of the page or the style."""

    width: float = 0
    height: float = 0
    lines: list[Line] = field(default_factory=list)
    words: list[Words] = field(default_factory=list)

    def svg(self, description: str, more: str = "", role: str = "img") -> str:
        """The picture for a notebook, with ``more`` SVG on top."""
        parts = [
            f'<polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}" '
            f'stroke="{color}" stroke-width="{width}" stroke-linejoin="round" '
            + (f'fill="{color}" fill-opacity=".2"/>' if tinted else 'fill="none"/>')
            for points, color, width, tinted in self.lines
        ]
        for x, y, text, bold, centred in self.words:
            style = ' font-weight="bold"' * bold + ' text-anchor="middle"' * centred
            parts.append(f'<text x="{x:.1f}" y="{y + 4.5:.1f}"{style}>{escape(text)}</text>')
        width, height = round(self.width), round(self.height)
        # It shrinks a little to fit a notebook's width, and then scrolls.
        return (
            f'<div style="overflow-x:auto"><svg xmlns="http://www.w3.org/2000/svg" '
            f'viewBox="0 0 {width} {height}" role="{role}" aria-label="{escape(description)}" '
            f'fill="currentColor" font-family="sans-serif" font-size="{FONT}" '
            f'style="width:100%;height:auto;min-width:{width * 3 // 4}px;max-width:{width}px;'
            f'font-variant-emoji:text">{"".join(parts)}{more}</svg></div>'
        )

    def plot(self, above: list[str], below: list[str], ax: Axes | None) -> Axes:
        """The picture between lines of text. In axes that are given, it is scaled to fit."""
        width = max(self.width, 690)
        top, bottom = (
            [part for line in lines for part in wrap(line, int(width / 7.8))]
            for lines in (above, below)
        )
        over, under = (LEADING * len(lines) + 8 for lines in (top, bottom))
        height = over + self.height + under
        room = ax.get_window_extent() if ax else None
        ax = axes(ax, height / 100 + 0.1, width / 100 + 0.1)
        scale = min(room.width / width, room.height / height) * 100 / ax.figure.dpi if room else 1
        ax.set(xlim=(0, width), ylim=(self.height + under, -over), aspect="equal")
        ax.set_axis_off()
        for points, color, thickness, tinted in self.lines:
            xs, ys = zip(*points, strict=True)
            ax.plot(xs, ys, color=color, linewidth=0.72 * thickness * scale, clip_on=False)
            if tinted:
                ax.fill(xs, ys, color=color, alpha=0.2, linewidth=0)
        captions = [
            Words(0, start + LEADING * (i + 0.5), line)
            for start, lines in ((-over, top), (self.height + 8, bottom))
            for i, line in enumerate(lines)
        ]
        for x, y, text, bold, centred in self.words + captions:
            drawn = ax.text(x, y + 4.5, text, size=0.72 * FONT * scale, in_layout=False)
            drawn.set(weight="bold" if bold else "normal", ha="center" if centred else "left")
            as_written(drawn)
        return ax
