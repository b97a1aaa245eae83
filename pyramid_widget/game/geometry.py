"""Where each card and pile lies. The board and the still picture both draw from this.

A point is four numbers: x in card widths and y in card heights on a wide table, and then the
same on a tall one, for a phone.
"""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from .cards import Card
from .pyramid import ROWS, Pyramid
from .rules import STYLES, Rules
from .size import FULL
from .talon import Cards, Talon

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
_FANS = {"threes": (3, 0.57, 0.0), "columns": (3, 0.0, 0.32)}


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
        return sum(_STEP + (name == "waste") * fanned * dx for name in line)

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
    stock, store = ["stock"] * bool(STYLES[rules.stock].turns), ["store"] * rules.store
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


def arrange(pyramid: Pyramid, talon: Talon, discard: Cards) -> Scene:
    """Lay a position out."""
    rules = talon.rules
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
