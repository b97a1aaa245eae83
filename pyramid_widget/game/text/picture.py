"""A position as text and as a still SVG picture."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from textwrap import wrap
from typing import NamedTuple

from ...common.files import PathLike, write_atomically
from ...common.messages import quote
from ..cards import SUIT_SYMBOLS, Card, rank_label
from ..geometry import Point, Scene, Slot

_WIDTH, _HEIGHT, _MARGIN = 54, 76, 14
_LONGEST_STATE = len(" | pass 10 of 10 | score 1000 | playing")


class _Theme(NamedTuple):
    table: str
    covered: str
    edge: str
    ink: str


_THEMES = {
    "egypt": _Theme("#17555c", "#efe7d2", "#8a7a58", "#fdf3d7"),
    "plain": _Theme("#ffffff", "#e4e6ea", "#6b707a", "#16161d"),
}


@dataclass(frozen=True, repr=False)
class Picture:
    """A still picture of a position, which a notebook shows.

    Attributes:
        svg: the picture, as SVG text.
    """

    svg: str

    def save(self, path: PathLike) -> None:
        """Write it to an ``.svg`` file."""
        if Path(path).suffix.lower() != ".svg":
            raise ValueError(f"a picture is SVG: save it as {Path(path).with_suffix('.svg').name}")
        write_atomically(path, self.svg)

    def _repr_svg_(self) -> str:
        return self.svg


def as_text(rows: Sequence[Sequence[Card | None]], scene: Scene, caption: str) -> str:
    """The board for ``print``."""
    lines = [
        "  " * (len(rows) - len(row)) + "  ".join(card or " ." for card in row) for row in rows
    ]
    piles = list(map(_pile_text, scene.slots))
    per_line = 3 if len(piles) > 4 else 4
    lines += ["   ".join(piles[i : i + per_line]) for i in range(0, len(piles), per_line)]
    return "\n".join([*lines, caption])


def _pile_text(slot: Slot) -> str:
    if slot.area in ("column", "store"):
        return f"{slot.name}: {' '.join(slot.cards) or 'empty'}"
    top = f" ({slot.cards[-1]} on top)" if slot.cards and slot.area != "discard" else ""
    return f"{slot.name}: {slot.size}{top}"


def _corner(at: Point) -> tuple[int, int]:
    return _MARGIN + round(at[0] * _WIDTH), _MARGIN + round(at[1] * _HEIGHT)


def _outline(at: Point, style: str) -> str:
    x, y = _corner(at)
    return f'<rect x="{x}" y="{y}" width="{_WIDTH}" height="{_HEIGHT}" rx="5" {style}/>'


def _face(card: Card, at: Point, paper: str, pip: bool) -> str:
    x, y = _corner(at)
    suit = SUIT_SYMBOLS[card.suit] + "\ufe0e"
    ink = f'fill="{"#b3171d" if card.color == "red" else "#16161d"}" font-weight="bold"'
    index = f'<text x="{x + 4}" y="{y + 19}" font-size="17" {ink}>{rank_label(card.rank)}{suit}'
    large = f'<text x="{x + 27}" y="{y + 60}" font-size="32" text-anchor="middle" {ink}>{suit}'
    return f"{_outline(at, paper)}{index}</text>" + f"{large}</text>" * pip


def _lines(caption: str, most: int) -> list[str]:
    """Long rules get lines of their own, so that a picture keeps its height all through a game."""
    rules, bar, state = caption.partition(" | ")
    apart = bar and len(rules) + _LONGEST_STATE > most
    return [*wrap(rules, most), state] if apart else wrap(caption, most)


def as_svg(
    scene: Scene,
    exposed: Collection[Card],
    marked: Collection[Card],
    theme: str,
    captions: Sequence[str],
    title: str,
) -> str:
    """The board as a picture. It uses no ids, which would collide between notebook outputs."""
    if theme not in _THEMES:
        raise ValueError(f"theme must be 'egypt' or 'plain', not {quote(theme)}")
    colors = _THEMES[theme]
    width, height = (side + _MARGIN for side in _corner(scene.size))
    captions = [line for text in captions for line in _lines(text, width // 5 - 8)]
    height += 18 * len(captions) + 4

    def label(x: int, y: int, text: str, size: int) -> str:
        style = f'font-size="{size}" text-anchor="middle" fill="{colors.ink}"'
        return f'<text x="{x}" y="{y}" {style}>{escape(text)}</text>'

    parts = [f'<rect width="{width}" height="{height}" rx="10" fill="{colors.table}"/>']
    for slot in scene.slots:
        back = 'fill="#1f3f7f" stroke="#c9a233" stroke-width="2"'
        empty = f'fill="none" stroke="{colors.edge}" stroke-dasharray="4"'
        parts.append(_outline(slot.at, back if slot.size > len(slot.cards) else empty))
        if slot.area != "column":
            x, y = _corner(slot.at)
            several = f"{slot.size} card{'s' * (slot.size != 1)}"
            words = f"{slot.area} {slot.size}" if slot.name == slot.area else several
            words = "store" if slot.area == "store" else words
            parts.append(label(x + _WIDTH // 2, y + _HEIGHT + 13, words, 11))
    for card, _, at, visible in scene.spots:
        paper = f'fill="{colors.covered}" stroke="{colors.edge}"'
        if card in marked:
            paper = 'fill="#ffe27a" stroke="#c4500e" stroke-width="4"'
        elif card in exposed:
            paper = 'fill="#fff" stroke="#16161d" stroke-width="2"'
        parts.append(_face(card, at, paper, card in exposed) if visible else "")
    for line, text in enumerate(reversed(captions)):
        size = min(12, 2 * width // (len(text) + 8))
        parts.append(label(width // 2, height - 11 - 18 * line, text, size))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" role="img">'
        f"<title>{escape(title)}</title>{''.join(parts)}</svg>"
    )
