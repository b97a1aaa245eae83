"""Where each card and pile lies, and a position drawn from that as text or as SVG.

The board draws from the same places. A point is four numbers: x in card widths and y in card
heights on a wide table, and then the same on a tall one, for a phone.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape, unescape
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from textwrap import wrap
from typing import Any, NamedTuple

from ..common.files import PathLike, write_atomically
from ..common.messages import quote
from .areas import ROWS, Cards
from .cards import SUIT_SYMBOLS, Card, card_label, rank_label
from .rules import FULL, STYLES, Rules
from .view import PICKED, View, pyramid_of, talon_of

Point = tuple[float, float, float, float]

_STEP = 1.1
#: The room for a pile's label beneath it.
_LABEL = 0.36
#: The usual shapes of a wide table and a tall one, in card widths to each card height.
_ASPECTS = (2.5, 1.2)
#: How far a small pyramid's rows lie apart where there is room.
_OPEN_DROP = 0.7


class Slot(NamedTuple):
    """The place of a pile."""

    #: Such as "stock" or "waste 2".
    name: str
    at: Point
    #: Its cards, face down ones included.
    size: int
    #: Those that lie face up, from the bottom.
    cards: Cards
    #: How many of its top cards show, and the step between them.
    fan: tuple[int, float, float] = (1, 0, 0)

    @property
    def area(self) -> str:
        """Its name without a number."""
        return self.name.partition(" ")[0]


class Spot(NamedTuple):
    """A face-up card."""

    card: Card
    #: Its pile's name, or such as "row 7".
    where: str
    at: Point
    #: False if it lies right under another.
    visible: bool


class Scene(NamedTuple):
    """A position laid out. Later spots lie over earlier ones."""

    size: Point
    slots: list[Slot]
    spots: list[Spot]

    def cropped(self) -> Scene:
        """The scene with a wide table that ends just beneath its lowest card or pile."""
        width, _, *tall = self.size
        tops = [slot.at[1] + _LABEL / 2 for slot in self.slots]
        tops += [spot.at[1] for spot in self.spots]
        return self._replace(size=_point(width, max(tops) + 1, *tall))


class _Plan(NamedTuple):
    size: Point
    pyramid: list[Point]
    #: The place of each pile, by its name.
    piles: dict[str, Point]


def _point(*numbers: float) -> Point:
    x, y, tall_x, tall_y = (round(number, 2) for number in numbers)
    return x, y, tall_x, tall_y


#: How many of a pile's top cards show, and the step between them.
_FANS = {"threes": (3, 0.77, 0.0), "columns": (3, 0.0, 0.32)}


def _drops(stock: str) -> tuple[float, float]:
    """How far each row of the pyramid lies below the last, on a wide table and on a tall one."""
    return {"single": (0.44, 0.62), "columns": (0.36, 0.5)}.get(stock, (0.52, 0.5))


def _pyramid(rows: int, left: float, drop: float) -> list[tuple[float, float]]:
    return [
        (left + ((rows - 1 - r) / 2 + c) * _STEP, r * drop)
        for r in range(rows)
        for c in range(r + 1)
    ]


def _pile_names(rules: Rules) -> list[str]:
    """The wastes or columns. A small game may have too few cards for eight columns."""
    style = STYLES[rules.stock]
    if style.piles == 1:
        return [style.noun]
    count = style.piles if style.turns else min(style.piles, rules.size.stock)
    return [f"{style.noun} {number}" for number in range(1, count + 1)]


def _full_plan(rules: Rules) -> _Plan:
    """The corners hold what they can. The rest goes beside the pyramid, or else beneath it."""
    stock, last = rules.stock, FULL.rows - 1
    drop, tall_drop = _drops(stock)
    margins = {"single": (0, 0), "columns": (_STEP / 2, _STEP / 2)}
    margin, tall_margin = margins.get(stock, (_STEP, 0))
    wide, tall = _pyramid(FULL.rows, margin, drop), _pyramid(FULL.rows, tall_margin, tall_drop)
    right, tall_right = last * _STEP + 2 * margin, last * _STEP + 2 * tall_margin
    foot, tall_foot = last * drop + 1, last * tall_drop + 1
    below, tall_below = foot + 0.1, tall_foot + 0.2
    home = _point(0, 0, _STEP, tall_below)
    height, tall_height = foot, tall_below + 1 + _LABEL
    if stock == "single":
        home, piles, tall_height = _point(0, 0, 0, 0), [_point(_STEP, 0, _STEP, 0)], tall_foot
    elif stock == "threes":
        piles = [_point(_STEP, 0, 2.5 * _STEP, tall_below)]
    elif stock == "spread":
        home = _point(0, 1.1 + _LABEL, _STEP, tall_below)
        piles = [_point(i * _STEP, 0, (2.5 + i) * _STEP, tall_below) for i in range(3)]
    else:
        piles = [_point(i * _STEP, below, i * _STEP, tall_below) for i in range(8)]
        height, tall_height = below + 1.64, tall_below + 1.64
    store = _point(right - _STEP, 0, tall_right - _STEP if stock == "single" else 0, 0)
    others = {"stock": home, "store": store, "discard": _point(right, 0, tall_right, 0)}
    return _Plan(
        _point(right + 1, height, tall_right + 1, tall_height),
        [_point(*one, *other) for one, other in zip(wide, tall, strict=True)],
        dict(zip(_pile_names(rules), piles, strict=False)) | others,
    )


_Table = tuple[tuple[float, float], list[tuple[float, float]], dict[str, tuple[float, float]]]


def _small_table(
    rules: Rules, drop: float, left: list[list[str]], right: list[list[str]], below: list[str]
) -> _Table:
    """Its size, pyramid and piles, with lines of piles beside the pyramid and one beneath it."""
    shown, dx, dy = _FANS.get(rules.stock, (1, 0, 0))
    fanned = min(shown, -(-rules.size.stock // STYLES[rules.stock].piles)) - 1

    def length(line: list[str]) -> float:
        return sum(_STEP + fanned * dx if name == "waste" else _STEP for name in line)

    def depth(line: list[str]) -> float:
        return 1 + max(fanned * dy + 0.1 if name.startswith("column") else _LABEL for name in line)

    def half(side: list[list[str]]) -> float:
        """A line reaches inwards as far as the widest row that lies level with it."""
        feet = accumulate(map(depth, side))
        rows = [min(rules.rows, int(foot / drop) + 1) for foot in feet]
        reach = [n * _STEP / 2 + 0.3 + length(line) for n, line in zip(rows, side, strict=True)]
        return max([rules.rows * _STEP / 2, *reach])

    left, right = ([line for line in side if line] for side in (left, right))
    width = max(half(left) + half(right), length(below))
    middle = (width + half(left) - half(right)) / 2
    foot = max((rules.rows - 1) * drop + 1, *(sum(map(depth, side)) for side in (left, right)))
    lines = [
        (line, width - length(line) if side is right else 0, sum(map(depth, side[:i])))
        for side in (left, right)
        for i, line in enumerate(side)
    ]
    if below:
        start = min(max(middle - length(below) / 2, 0), width - length(below))
        lines.append((below, start, foot + 0.15))
        foot += 0.15 + depth(below)
    piles = {name: (x + length(line[:i]), y) for line, x, y in lines for i, name in enumerate(line)}
    pyramid = _pyramid(rules.rows, middle - rules.rows * _STEP / 2, drop)
    return (width - _STEP + 1, foot), pyramid, piles


def _small_plan(rules: Rules) -> _Plan:
    """For each shape of table, the arrangement that gives the largest cards."""
    stock = ["stock"] if STYLES[rules.stock].turns else []
    store = ["store"] if rules.store else []
    heaps, discard = _pile_names(rules), ["discard"]
    few, rest = heaps[: (len(heaps) + 1) // 2], heaps[(len(heaps) + 1) // 2 :]
    stacked = [few, rest] if not stock else [heaps, stock] if rest else [stock, heaps]
    choices: list[tuple[list[list[str]], list[list[str]], list[str]]] = [
        ([stock + heaps], [store + discard], []),
        (stacked, [store, discard], []),
        ([stock], [discard], heaps + store),
        ([store], [discard], stock + heaps),
        ([], [], stock + heaps + store + discard),
    ]

    def best(usual: float, aspect: float) -> _Table:
        drops = (_OPEN_DROP, usual)
        tables = [_small_table(rules, drop, *choice) for drop in drops for choice in choices]
        return min(tables, key=lambda table: round(max(table[0][0], table[0][1] * aspect), 2))

    wide, tall = map(best, _drops(rules.stock), _ASPECTS)
    return _Plan(
        _point(*wide[0], *tall[0]),
        [_point(*one, *other) for one, other in zip(wide[1], tall[1], strict=True)],
        {name: _point(*at, *tall[2][name]) for name, at in wide[2].items()},
    )


@lru_cache(256)
def _plan(rules: Rules) -> _Plan:
    return _full_plan(rules) if rules.rows == FULL.rows else _small_plan(rules)


_ROW_NAMES = [f"row {len(row)}" for row in ROWS for _ in row]


def scene_of(view: View) -> Scene:
    """Where a view's cards and piles lie on a table."""
    rules, pyramid, talon, discard = view.rules, pyramid_of(view), talon_of(view), view.discard
    plan, fan = _plan(rules), _FANS.get(rules.stock, (1, 0.0, 0.0))
    slots = []
    if STYLES[rules.stock].turns:
        size = len(talon.stock) + talon.unseen.bit_count()
        slots.append(Slot("stock", plan.piles["stock"], size, talon.stock[: rules.stock_face_up]))
    for name, pile in zip(_pile_names(rules), talon.piles, strict=False):
        slots.append(Slot(name, plan.piles[name], len(pile), pile, fan))
    if rules.store:
        stored = (talon.stored,) if talon.stored else ()
        slots.append(Slot("store", plan.piles["store"], len(stored), stored))
    slots.append(Slot("discard", plan.piles["discard"], len(discard), discard))
    places = zip(pyramid.places(), _ROW_NAMES, plan.pyramid, strict=False)
    spots = [Spot(card, row, at, True) for card, row, at in places if card]
    for name, at, _, cards, (shown, dx, dy) in slots:
        for rank, card in enumerate(cards, min(shown - len(cards), 0)):
            spots.append(Spot(card, name, _fanned(at, dx, dy, max(rank, 0)), rank >= 0))
    return Scene(plan.size, slots, spots)


@cache
def _fanned(at: Point, dx: float, dy: float, steps: int) -> Point:
    return _point(*(start + steps * step for start, step in zip(at, (dx, dy) * 2, strict=True)))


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
        """Write it to an ``.svg``, ``.png`` or ``.pdf`` file."""
        kind = Path(path).suffix.lower().lstrip(".")
        if kind not in ("svg", "png", "pdf"):
            raise ValueError(f"save a picture as .svg, .png or .pdf, not {quote(Path(path).name)}")
        write_atomically(path, self.svg if kind == "svg" else _rendered(self.svg, kind))

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """An untrusted notebook drops SVG and shows the text, so that is the position too."""
        title = self.svg.partition("<title>")[2].partition("</title>")[0]
        return {"image/svg+xml": self.svg, "text/plain": unescape(title)}


def _rendered(svg: str, kind: str) -> bytes:
    """One of our pictures, which has only boxes and words, as matplotlib draws it."""
    from xml.etree import ElementTree

    from matplotlib.figure import Figure
    from matplotlib.patches import FancyBboxPatch

    root, file = ElementTree.fromstring(svg), BytesIO()
    width, height = float(root.attrib["width"]), float(root.attrib["height"])
    figure = Figure((width / 72, height / 72))  # so that a unit is a point
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()
    for order, part in enumerate(root):
        given: dict[str, Any] = part.attrib
        x, y, color = float(given.get("x", 0)), float(given.get("y", 0)), given.get("fill")
        if part.tag.endswith("rect"):
            size, corners = (float(given["width"]), float(given["height"])), given["rx"]
            box = FancyBboxPatch((x, y), *size, f"round,pad=0,rounding_size={corners}")
            box.set(fc=color, ec=given.get("stroke", "none"), zorder=order)
            box.set(lw=float(given.get("stroke-width", 1)))
            box.set(ls="--" if "stroke-dasharray" in given else "-")
            ax.add_patch(box)
        elif part.tag.endswith("text"):
            text = ax.text(x, y, (part.text or "").replace("\ufe0e", ""), zorder=order)
            text.set(
                color=color, size=float(given["font-size"]), weight=given.get("font-weight", 400)
            )
            text.set(ha="center" if "text-anchor" in given else "left", parse_math=False)
    figure.savefig(file, format=kind, dpi=216, transparent=True)
    return file.getvalue()


def picture_of(view: View, marked: Cards, theme: str) -> Picture:
    """A view's picture, with some of the cards that it shows marked."""
    scene = scene_of(view)
    if hidden := {*marked} - {spot.card for spot in scene.spots if spot.visible}:
        raise ValueError(f"cannot mark {' '.join(sorted(hidden))}: the picture does not show it")
    return Picture(
        _svg(view, scene, [*_out_of_sight(view, card_label), *_captions(view)], marked, theme)
    )


def still_svg(view: View, advice: str) -> str:
    """A view's picture, with a line of advice beneath it."""
    return _svg(view, scene_of(view), [*_captions(view), advice])


def cropped_svg(view: View) -> str:
    """A view's picture, without its caption or the empty table beneath its cards."""
    return _svg(view, scene_of(view).cropped(), [])


def _captions(view: View) -> list[str]:
    """The rules, pass, score and outcome in a line, and how the deal was picked if it was."""
    limit = f" of {view.rules.passes}" if view.rules.passes else ""
    passes = f" | pass {view.pass_number}{limit}" if STYLES[view.rules.stock].turns else ""
    picked = [PICKED] if view.winnable_only else []
    return [f"{view.rules}{passes} | score {view.score} | {view.status}", *picked]


def _out_of_sight(view: View, name: Callable[[Card], str]) -> list[str]:
    """The cards that have been seen and no longer show, since the odds count them all."""
    lists: dict[str, Sequence[Card]] = {}
    known = talon_of(view).stock
    if len(known) > view.rules.stock_face_up:
        lists["stock from its top"] = known
    for slot in scene_of(view).slots:
        if slot.area in ("waste", "column") and slot.size > (slot.fan[0] if slot.fan[2] else 1):
            lists[f"{slot.name} from its bottom"] = slot.cards
    if view.discard:
        lists["discarded"] = sorted(view.discard, key=lambda card: card.number)
    return [f"{where}: {' '.join(map(name, cards))}" for where, cards in lists.items()]


def as_text(view: View) -> str:
    """The board for ``print``."""
    rows = view.pyramid
    lines = [
        "  " * (len(rows) - len(row)) + "  ".join(card or " ." for card in row) for row in rows
    ]
    piles = list(map(_pile_text, scene_of(view).slots))
    per_line = 3 if len(piles) > 4 else 4
    lines += ["   ".join(piles[i : i + per_line]) for i in range(0, len(piles), per_line)]
    lines += [line for cards in _out_of_sight(view, str) for line in wrap(cards, 79)]
    return "\n".join([*lines, *_captions(view)])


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
    face = f"{_outline(at, paper)}{index}</text>"
    return f"{face}{large}</text>" if pip else face


def _lines(caption: str, most: int) -> list[str]:
    """Long rules get lines of their own, so that a picture keeps its height all through a game."""
    rules, bar, state = caption.partition(" | ")
    most = (
        most * 2 // 3 if ": " in caption else most
    )  # so that a list of cards keeps the size of its type
    apart = bar and len(rules) + _LONGEST_STATE > most
    return [*wrap(rules, most), state] if apart else wrap(caption, most)


def _svg(
    view: View, scene: Scene, captions: Sequence[str], marked: Cards = (), theme: str = "egypt"
) -> str:
    """The board as a picture. It uses no ids, which would collide between notebook outputs."""
    if theme not in _THEMES:
        raise ValueError(f"theme must be 'egypt' or 'plain', not {quote(theme)}")
    colors, exposed = _THEMES[theme], set(view.exposed)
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
            several = "1 card" if slot.size == 1 else f"{slot.size} cards"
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
        f"<title>{escape(str(view))}</title>{''.join(parts)}</svg>"
    )
