"""The layout of trees, as lines and words that are then drawn as SVG or with matplotlib."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape
from itertools import groupby
from math import cos, pi, sin
from textwrap import wrap
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import fromstring

from ..common.plotting import GOLD, as_written, axes
from ..game import card_label, cropped_svg

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .game_trees import Branch

GREY = "#888888"
#: The usual height of text, and the distance between its lines, in pixels.
FONT, LEADING = 13, 19
_NARROW, _WIDE = " ,.:;()/'ijlftr", "mwMW♣♦♥♠="
#: The height of a leaf's row in a probability tree, in pixels.
_WIDE_ROW = 40
#: In a game tree: a leaf's row, half a fork's shape, a branch's slope, and a position's picture.
_ROW, _RADIUS, _SLOPE, _PICTURE = 25, 10, 12, 240
#: The furthest that a node's picture may be from it, so that both fit a screen.
_FURTHEST = 1250
_BLUE, _GREEN, _RED = "#4a84d8", "#2a9d6f", "#d4544f"
_BLANK = "____"
_SHAPES = {
    "choice": [(-1.0, -1.0), (1, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)],
    "chance": [(1.1 * cos(i * pi / 12), 1.1 * sin(i * pi / 12)) for i in range(26)],
    "end": [(-1.0, 0.0), (0, -0.6), (0, 0.6), (-1, 0), (0, -0.6)],
}
_NO_EMOJI = "font-variant-emoji:text"
#: A position shows while its node has the pointer or, if none has, the focus; or else the first.
_STYLE = (
    "<style>style+.pyramid-live{display:block!important}style~.pyramid-still{display:none}"
    ".pyramid-node{cursor:pointer;outline:none}"
    ".pyramid-node:is(:hover,:focus)>g{display:inline}"
    ".pyramid-node:is(:hover,:focus)>rect{opacity:.2}"
    "svg:has(>.pyramid-node:is(:hover,:focus))>.pyramid-first,"
    "svg:has(>.pyramid-node:hover)>.pyramid-node:not(:hover)>g{display:none}</style>"
)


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

    def html(self, outline: str, still: str = "", live: str = "") -> str:
        """The picture for a notebook, with more SVG on top: ``live`` only if it is trusted.

        Jupyter strips SVG and style sheets from a notebook that it does not trust. So the SVG is
        hidden until a style sheet shows it, and an image of it, with ``outline``, stands by.
        """
        parts = [
            f'<polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}" '
            f'stroke="{color}" stroke-width="{width}" stroke-linejoin="round" '
            + (f'fill="{color}" fill-opacity=".2"/>' if tinted else 'fill="none"/>')
            for points, color, width, tinted in self.lines
        ]
        for x, y, text, bold, centred in self.words:
            style = ' font-weight="bold"' if bold else ""
            if centred:
                style += ' text-anchor="middle"'
            parts.append(f'<text x="{x:.1f}" y="{y + 4.5:.1f}"{style}>{escape(text)}</text>')
        width, height = round(self.width), round(self.height)
        start = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
            f'fill="currentColor" font-family="sans-serif" font-size="{FONT}"'
        )
        body, said = "".join(parts) + still, escape(outline)
        # It shrinks a little to fit a notebook's width, and then scrolls.
        fit = f"width:100%;height:auto;min-width:{width * 3 // 4}px;max-width:{width}px"
        tip = "<div>Point at a node, or select it, to see its position.</div>" if live else ""
        paper = '<rect width="100%" height="100%" fill="white"/>'
        image = b64encode(f'{start} style="{_NO_EMOJI}">{paper}{body}</svg>'.encode()).decode()
        return (
            f'<div style="overflow-x:auto">{_STYLE}<div class="pyramid-live" style="display:none">'
            f'{start} role="{"group" if live else "img"}" aria-label="{said}" '
            f'style="{fit};{_NO_EMOJI}">{body}{live}</svg>{tip}</div>'
            f'<img class="pyramid-still" alt="{said}" style="{fit}" '
            f'src="data:image/svg+xml;base64,{image}"/></div>'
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
    drawing = Drawing(end_x + ends, 2 * _WIDE_ROW * len(forks))
    for i, fork in enumerate(forks):
        middle = (2 * i + 1) * _WIDE_ROW + 6
        root = 2.0, drawing.height / 2 + 6
        branches = [(root, 60.0, float(middle), first, fork.chance, fork.label, GOLD, "")]
        for (label, p, end), down in zip(fork.leaves(), (-0.5, 0.5), strict=True):
            y, color = middle + down * _WIDE_ROW, GOLD if down < 0 else GREY
            branches.append(((fork_x, middle), fork_x + 40, y, second, p, label, color, end))
        for start, x, y, level, chance, label, color, end in branches:
            drawing.lines.append(Line([start, (x, y), (x + level, y)], color))
            drawing.words += [Words(x + 8, y - 11, str(chance)), Words(x + level + 8, y, label)]
            if end:
                drawing.words.append(Words(end_x, y, end))
    return drawing


def branch_words(branch: Branch) -> str:
    """What happens along a branch, with its probability, and then the moves that are forced."""
    runs = [(move, len(list(run))) for move, run in groupby(branch.forced)]
    forced = [move if times == 1 else f"{move} ×{times}" for move, times in runs]
    if len(forced) > 3:
        forced = [f"{len(branch.forced)} forced moves"]
    chance = f" ({branch.probability})" if branch.probability else ""
    return ", ".join(filter(None, [branch.label + chance, *forced]))


def node_words(branch: Branch, values: bool) -> str:
    """The value at a branch's end and, for a leaf, why it is one. A worksheet keeps the leaves'."""
    node = branch.node
    if node.branches:
        return str(node.value) if values else _BLANK
    if node.repeats:
        return f"{node.value} as at {node.name}" if values else f"as at {node.name}"
    if not node.view.legal_moves and branch.merged == 1:
        return f"{node.value} {node.view.status}"
    return {"0": "0 sure loss", "1": "1 sure win"}.get(str(node.value), f"{node.value} from here")


class GameTreeDrawing(Drawing):
    """A row for each leaf, with each fork level with the middle of its branches."""

    def __init__(self, trunk: Branch, values: bool, pictures: bool = False) -> None:
        """With ``pictures``, it leaves a margin for them on the left."""
        super().__init__(height=_ROW / 4)
        self._values = values
        self._spots: list[tuple[float, float, Branch]] = []
        left, lead = _PICTURE + 12 if pictures else 0, width_of(branch_words(trunk))
        y = self._place(trunk, left + 2 + _RADIUS + (lead + 8 if lead else 0))
        if lead:
            self.lines.append(Line([(left, y), (left + lead + 10, y)], width=1.2))
            self.words.append(Words(left + 2, y - 9, branch_words(trunk)))
        self.height += _ROW / 2

    def _place(self, branch: Branch, x: float) -> float:
        """Draw the node that a branch leads to, and all beyond it. Returns the node's height."""
        node, order = branch.node, len(self._spots)
        text = node_words(branch, self._values)
        start = x + 5 + _RADIUS if node.branches else x + 5
        fork = start + width_of(text) * 1.1 + 4
        self.width = max(self.width, fork)
        if node.branches:
            labels = [branch_words(each) for each in node.branches]
            ends = [fork + _SLOPE + width_of(label) + 8 for label in labels]
            rows = list(map(self._place, node.branches, [end + _RADIUS for end in ends]))
            y = (rows[0] + rows[-1]) / 2
            for each, label, end, row in zip(node.branches, labels, ends, rows, strict=True):
                points = [(fork, y), (fork + _SLOPE, row), (end, row)]
                best = each.best and self._values
                self.lines.append(Line(points, GOLD, 3.5) if best else Line(points, width=1.2))
                self.words.append(Words(fork + _SLOPE + 3, row - 9.5, label))
            self.words.append(Words(x, y, node.name, centred=True))
            color = _BLUE
        else:
            self.height += _ROW
            y, color = self.height - 4, GREY
            if not node.repeats and node.value in (0, 1):
                color = _GREEN if node.value else _RED
        outline = [(x + dx * _RADIUS, y + dy * _RADIUS) for dx, dy in _SHAPES[node.kind]]
        self.lines.append(Line(outline, color, 1.5, tinted=True))
        self.words.append(Words(start, y, text, bold=bool(node.branches)))
        self._spots.insert(order, (x, y, branch))
        return y

    def with_pictures(self, outline: str) -> str:
        """The tree, in which a node shows its position when it is pointed at or selected."""
        panels = [_panel(branch) for *_, branch in self._spots]
        self.height = max(self.height, *(height for _, height in panels))
        spots, first = [], ""
        for (x, y, branch), (panel, height) in zip(self._spots, panels, strict=True):
            left = 0 if x < _FURTHEST else x - _FURTHEST / 2 - _PICTURE
            top = min(max(y - height / 2, 0), self.height - height)
            place = f'transform="translate({left:.0f} {top:.0f})"'
            first = first or f'<g class="pyramid-first" {place}>{panel}</g>'
            node = branch.node
            said = f"{node.kind} {node.name} {node_words(branch, self._values)}. {node.view}"
            spots.append(
                f'<g class="pyramid-node" tabindex="0" role="img" aria-label="{escape(said)}">'
                f'<rect x="{x - 13:.0f}" y="{y - 13:.0f}" width="64" height="26" opacity="0"/>'
                f'<g display="none" pointer-events="none" {place}>{panel}</g></g>'
            )
        return self.html(outline, first, "".join(spots))


def _panel(branch: Branch) -> tuple[str, float]:
    """A node's position with the cards that are unseen there, as SVG, and its height."""
    view, move = branch.node.view, branch.node.move
    picture = cropped_svg(view)
    size = fromstring(picture).attrib
    scale = _PICTURE / int(size["width"])
    notes = [f"Unseen: {' '.join(map(card_label, view.unseen)) or 'none'}."]
    if move:
        notes.append(f"The next move is {move}.")
    if branch.merged > 1:
        notes.append(f"This is the first of {branch.merged} cases.")
    lines = [line for note in notes for line in wrap(note, 27)]
    foot = int(size["height"]) * scale
    height = foot + LEADING * len(lines) + 8
    texts = "".join(
        f'<text x="8" y="{foot + LEADING * i - 4:.0f}" fill="#fdf3d7">{escape(line)}</text>'
        for i, line in enumerate(lines, 1)
    )
    return (
        f'<rect width="{_PICTURE}" height="{height:.0f}" rx="8" fill="#103f44" stroke="{GREY}"/>'
        f'<g transform="scale({scale:.3f})">{picture}</g>{texts}'
    ), height
