"""The layout of a game tree, from left to right, and the positions that show over it."""

from __future__ import annotations

from html import escape
from itertools import groupby
from math import cos, pi, sin
from textwrap import wrap
from xml.etree.ElementTree import fromstring

from ..common.plotting import GOLD
from ..game import card_label
from ..game.parts import cropped_svg
from .drawings import GREY, LEADING, Drawing, Line, Words, width_of
from .game_nodes import Branch

#: In pixels: a leaf's row, half a fork's shape, a branch's slope, and a position's picture.
_ROW, _RADIUS, _SLOPE, _PICTURE = 25, 10, 12, 300
_BLUE, _GREEN, _RED = "#4a84d8", "#2a9d6f", "#d4544f"
_BLANK = "____"
_SHAPES = {
    "choice": [(-1.0, -1.0), (1, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)],
    "chance": [(1.1 * cos(i * pi / 12), 1.1 * sin(i * pi / 12)) for i in range(26)],
    "end": [(-1.0, 0.0), (0, -0.6), (0, 0.6), (-1, 0), (0, -0.6)],
}
#: A position shows while its node has the pointer or, if none has, the focus.
_STYLE = (
    "<style>.pyramid-node{cursor:pointer;outline:none}"
    ".pyramid-node:is(:hover,:focus)>g{display:inline}"
    ".pyramid-node:is(:hover,:focus)>rect{opacity:.2}"
    "svg:has(>.pyramid-node:hover)>.pyramid-node:not(:hover)>g{display:none}</style>"
)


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

    def __init__(self, trunk: Branch, values: bool) -> None:
        super().__init__(height=_ROW / 4)
        self._values = values
        self._spots: list[tuple[float, float, Branch]] = []
        lead = width_of(branch_words(trunk))
        y = self._place(trunk, 2 + _RADIUS + (lead and lead + 8))
        if lead:
            self.lines.append(Line([(0, y), (lead + 10, y)], width=1.2))
            self.words.append(Words(2, y - 9, branch_words(trunk)))
        self.height += _ROW / 2

    def _place(self, branch: Branch, x: float) -> float:
        """Draw the node that a branch leads to, and all beyond it. Returns the node's height."""
        node, order = branch.node, len(self._spots)
        text = node_words(branch, self._values)
        start = x + 5 + _RADIUS * bool(node.branches)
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

    def html(self, description: str) -> str:
        """The tree, in which a node shows its position when it is pointed at or selected."""
        panels = [_panel(branch) for *_, branch in self._spots]
        self.height = max(self.height, *(height for _, height in panels))
        self.width = max(self.width, 2 * _PICTURE + 100)
        spots = []
        for (x, y, branch), (panel, height) in zip(self._spots, panels, strict=True):
            left = x + 70 if x + 70 + _PICTURE < self.width else x - 20 - _PICTURE
            top = min(max(y - height / 2, 0), self.height - height)
            node = branch.node
            said = f"{node.kind} {node.name} {node_words(branch, self._values)}. {node.view}"
            spots.append(
                f'<g class="pyramid-node" tabindex="0" role="img" aria-label="{escape(said)}">'
                f'<rect x="{x - 13:.0f}" y="{y - 13:.0f}" width="64" height="26" opacity="0"/>'
                f'<g display="none" pointer-events="none" '
                f'transform="translate({max(left, 0):.0f} {top:.0f})">{panel}</g></g>'
            )
        return _STYLE + self.svg(description, "".join(spots), role="group")


def _panel(branch: Branch) -> tuple[str, float]:
    """A node's position with the cards that are unseen there, as SVG, and its height."""
    view, move = branch.node.view, branch.node.move
    picture = cropped_svg(view)
    size = fromstring(picture).attrib
    scale = _PICTURE / int(size["width"])
    notes = [f"Unseen: {' '.join(map(card_label, view.unseen)) or 'none'}."]
    notes += [f"The next move is {move}."] * bool(move)
    notes += [f"This is the first of {branch.merged} cases."] * (branch.merged > 1)
    lines = [line for note in notes for line in wrap(note, 34)]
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
