"""Where each card and pile lies. The board and the still picture both draw from this.

A point is four numbers: x in card widths and y in card heights on a wide table, and then the
same on a tall one, for a phone.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from .cards import Card
from .pyramid import ROWS, Pyramid
from .rules import STYLES
from .talon import Cards, Talon

Point = tuple[float, float, float, float]

_STEP = 1.1
#: The room for a pile's label beneath it.
_LABEL = 0.36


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
    shows: bool


class Scene(NamedTuple):
    """A position laid out. Later spots lie over earlier ones."""

    size: Point
    slots: list[Slot]
    spots: list[Spot]


class _Plan(NamedTuple):
    size: Point
    pyramid: list[tuple[str, Point]]
    stock: Point
    piles: list[Point]
    fan: tuple[int, float, float]
    store: Point
    discard: Point


def _point(*numbers: float) -> Point:
    x, y, tall_x, tall_y = (round(number, 2) for number in numbers)
    return x, y, tall_x, tall_y


@cache
def _plan(stock: str) -> _Plan:
    """The corners hold what they can. The rest goes beside the pyramid, or else beneath it."""
    drop, tall_drop = {"single": (0.44, 0.62), "columns": (0.36, 0.5)}.get(stock, (0.52, 0.5))
    margins = {"single": (0, 0), "columns": (_STEP / 2, _STEP / 2)}
    margin, tall_margin = margins.get(stock, (_STEP, 0))
    pyramid = [
        (f"row {r + 1}", _point(margin + x, r * drop, tall_margin + x, r * tall_drop))
        for r, row in enumerate(ROWS)
        for x in ((3 - r / 2 + c) * _STEP for c in range(len(row)))
    ]
    right, tall_right = 6 * _STEP + 2 * margin, 6 * _STEP + 2 * tall_margin
    foot, tall_foot = 6 * drop + 1, 6 * tall_drop + 1
    below, tall_below = foot + 0.1, tall_foot + 0.2
    home, fan = _point(0, 0, _STEP, tall_below), (1, 0.0, 0.0)
    height, tall_height = foot, tall_below + 1 + _LABEL
    if stock == "single":
        home, piles, tall_height = _point(0, 0, 0, 0), [_point(_STEP, 0, _STEP, 0)], tall_foot
    elif stock == "threes":
        piles, fan = [_point(_STEP, 0, 2.5 * _STEP, tall_below)], (3, 0.57, 0)
    elif stock == "spread":
        home = _point(0, 1.1 + _LABEL, _STEP, tall_below)
        piles = [_point(i * _STEP, 0, (2.5 + i) * _STEP, tall_below) for i in range(3)]
    else:
        piles = [_point(i * _STEP, below, i * _STEP, tall_below) for i in range(8)]
        fan, height, tall_height = (3, 0, 0.32), below + 1.64, tall_below + 1.64
    store = _point(right - _STEP, 0, tall_right - _STEP if stock == "single" else 0, 0)
    size = _point(right + 1, height, tall_right + 1, tall_height)
    return _Plan(size, pyramid, home, piles, fan, store, _point(right, 0, tall_right, 0))


def arrange(pyramid: Pyramid, talon: Talon, discard: Cards) -> Scene:
    """Lay a position out."""
    rules = talon.rules
    plan, style = _plan(rules.stock), STYLES[rules.stock]
    slots = []
    if style.turns:
        size = len(talon.stock) + talon.unseen.bit_count()
        slots.append(Slot("stock", plan.stock, size, talon.stock[: rules.stock_face_up]))
    for number, (at, pile) in enumerate(zip(plan.piles, talon.piles, strict=True), 1):
        name = f"{style.noun} {number}" if style.piles > 1 else style.noun
        slots.append(Slot(name, at, len(pile), pile, plan.fan))
    if rules.store:
        stored = (talon.stored,) if talon.stored else ()
        slots.append(Slot("store", plan.store, len(stored), stored))
    slots.append(Slot("discard", plan.discard, len(discard), discard))
    places = zip(pyramid.places(), plan.pyramid, strict=True)
    spots = [Spot(card, row, at, True) for card, (row, at) in places if card]
    for name, at, _, cards, (shown, dx, dy) in slots:
        for rank, card in enumerate(cards, min(shown - len(cards), 0)):
            spots.append(Spot(card, name, _fanned(at, dx, dy, max(rank, 0)), rank >= 0))
    return Scene(plan.size, slots, spots)


@cache
def _fanned(at: Point, dx: float, dy: float, steps: int) -> Point:
    return _point(*(start + steps * step for start, step in zip(at, (dx, dy) * 2, strict=True)))
