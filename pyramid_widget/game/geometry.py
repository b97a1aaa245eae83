"""Where each card and pile lies. The board and the still picture both draw from this.

A point is four numbers: x in card widths and y in card heights on a wide table, and then the
same on a tall one, for a phone.
"""

from __future__ import annotations

from functools import cache, lru_cache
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
_ASPECTS = (2.9, 1.2)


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

    @property
    def shows(self) -> bool:
        """The old name."""
        return self.visible


class Scene(NamedTuple):
    """A position laid out. Later spots lie over earlier ones."""

    size: Point
    slots: list[Slot]
    spots: list[Spot]

    def cropped(self) -> Scene:
        """The scene with a wide table that ends just beneath its lowest card or pile."""
        width, _, *tall = self.size
        feet = [spot.at[1] for spot in self.spots] + [
            slot.at[1] + _LABEL / 2 for slot in self.slots
        ]
        return self._replace(size=_point(width, max(feet) + 1, *tall))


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


def _small_table(rules: Rules, drop: float, *groups: list[str]) -> _Table:
    """Its size, pyramid and piles, with groups of piles left of, right of and below the pyramid."""
    shown, dx, dy = _FANS.get(rules.stock, (1, 0, 0))
    shown = min(shown, -(-rules.size.stock // STYLES[rules.stock].piles))
    steps = [[_STEP + (name == "waste") * (shown - 1) * dx for name in group] for group in groups]
    left, right, below = map(sum, steps)
    # A corner reaches inwards as far as the widest row that lies level with it.
    level = min(rules.rows, int((1 + _LABEL) / drop) + 1) * _STEP / 2 + 0.1
    base = rules.rows * _STEP / 2
    halves = [max(base, level + side if side else 0) for side in (left, right)]
    width = max(sum(halves), below)
    middle = halves[0] + (width - sum(halves)) / 2
    foot = max((rules.rows - 1) * drop + 1, 1 + _LABEL if left or right else 0)
    under = min(max(middle - below / 2, 0), width - below)
    corners = (0.0, 0.0), (width - right, 0.0), (under, foot + 0.15)
    piles = {
        name: (x + sum(lengths[:i]), y)
        for group, lengths, (x, y) in zip(groups, steps, corners, strict=True)
        for i, name in enumerate(group)
    }
    if below:
        labelled = any(not name.startswith("column") for name in groups[2])
        foot += 1.15 + max(_LABEL * labelled, (shown - 1) * dy)
    return (width - _STEP + 1, foot), _pyramid(rules.rows, middle - base, drop), piles


def _small_plan(rules: Rules) -> _Plan:
    """For each shape of table, the arrangement that gives the largest cards."""
    has_stock = bool(STYLES[rules.stock].turns)
    dealt, store = ["stock"] * has_stock + _pile_names(rules), ["store"] * rules.store
    choices = [(store, ["discard"], dealt), ([], [], [*dealt, *store, "discard"])]
    if has_stock:
        choices += [(dealt, [*store, "discard"], []), (["stock"], ["discard"], dealt[1:] + store)]

    def best(drop: float, aspect: float) -> _Table:
        tables = [_small_table(rules, drop, *groups) for groups in choices]
        return min(tables, key=lambda table: max(table[0][0], table[0][1] * aspect))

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
