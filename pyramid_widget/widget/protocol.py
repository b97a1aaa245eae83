"""What passes between Python and the page. ``js/src/generated`` is made from these types.

Python sends a ``Table``, with each panel's contents beside it. The page sends gestures: calls of
the methods that are marked ``@gesture``, whose annotations say what they take.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import cache
from types import UnionType
from typing import (
    Any,
    Literal,
    TypedDict,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

F = TypeVar("F", bound=Callable[..., None])
#: x in card widths and y in card heights: on a wide table, and then on a tall one.
Point = tuple[float, float, float, float]


class Pile(TypedDict):
    """The place of the stock, a waste, a column, the store or the discard."""

    name: str
    area: str
    at: Point
    size: int


class Position(TypedDict):
    """The cards on the table, and where they lie."""

    size: Point
    piles: list[Pile]
    #: Each face-up card, its row or pile, its place, and whether any of it shows. Later ones lie
    #: over earlier ones.
    spots: list[tuple[str, str, Point, bool]]
    covers: dict[str, list[str]]
    pass_number: int
    passes: int | None
    score: int
    left: int


class Move(TypedDict):
    """A move, and the cards that it takes."""

    kind: Literal["remove", "store", "draw", "redeal"]
    cards: list[str]


class Rules(TypedDict):
    """The options of ``pw.Rules``."""

    passes: int | None
    stock_face_up: bool
    overlap: bool
    goal: str
    stock: str
    store: bool
    rows: int
    ranks: int
    suits: int


class Message(TypedDict):
    """The line under the table."""

    text: str
    tone: Literal["note", "refusal"]
    #: It changes with each message, even one in the same words.
    id: int
    #: What the page should do about it: offer the game before or the solver, or go to the forecast.
    leads_to: Literal["take-back-deal", "solver-hint", "forecast"] | None


class Show(TypedDict):
    """A line of play that is on the table in place of the game."""

    kind: Literal["solver", "review", "puzzle"]
    at: int
    last: int
    caption: str


class Clock(TypedDict):
    """The seconds so far, and for how many more the clock runs."""

    seconds: float
    runs: int


class Table(TypedDict):
    """All that the page knows, but for the panels."""

    #: It counts the deals, so that a click meant for an earlier one can be dropped.
    deal: int
    controls: list[str]
    position: Position
    status: Literal["playing", "won", "lost"]
    legal: list[Move]
    playable: list[str]
    selected: list[str]
    played: int
    recent: list[Move]
    #: What the last move earned by emptying rows.
    bonus: int
    #: How many moves are taken back. They are not named, since their cards may be unseen again.
    future: int
    rules: Rules
    title: str
    #: What to say before the first move.
    opening: str
    seed: str | None
    winnable_only: bool
    tags: list[str]
    #: What the tag "assisted" means.
    about_tags: str
    #: What to do if the kernel goes, and the Python that this needs, if any.
    how_to_resume: str
    resume: str
    clock: Clock
    trouble: str | None
    message: Message | None
    hint: Move | None
    #: The cards that the hint's reason names.
    named: list[str]
    show: Show | None


class Receipt(TypedDict):
    """What the transport adds to a table."""

    #: For each page, the number of its latest gesture that has been carried out.
    acks: dict[str, int]
    #: Whether a later table may follow unasked. Some hosts lose those, so the page asks again.
    unsettled: bool
    #: How often a page has asked again.
    asked: int


def gesture(method: F) -> F:
    """Let the page call a method. ``solver_hint`` is the action ``"solver-hint"``."""
    vars(method)["action"] = method.__name__.replace("_", "-")
    return method


@cache
def gestures_of(kind: type) -> dict[str, Callable[..., None]]:
    """A class's gestures, by action."""
    return {m.action: m for _, m in inspect.getmembers(kind, lambda m: hasattr(m, "action"))}


@cache
def parameters_of(method: Callable[..., None]) -> dict[str, tuple[Any, bool]]:
    """Each parameter's type, and whether it must be given."""
    types, (_, *parameters) = get_type_hints(method), inspect.signature(method).parameters.values()
    return {p.name: (types[p.name], p.default is p.empty) for p in parameters}


def arguments_for(method: Callable[..., None], sent: dict[str, Any]) -> dict[str, Any] | None:
    """A gesture's arguments, unless one is missing or of the wrong type."""
    parameters = parameters_of(method)
    for name, (kind, needed) in parameters.items():
        if not (_fits(sent[name], kind) if name in sent else not needed):
            return None
    return {name: sent[name] for name in parameters if name in sent}


def _fits(value: object, kind: Any) -> bool:
    if get_origin(kind) is UnionType:
        return any(_fits(value, each) for each in get_args(kind))
    if get_origin(kind) is list:
        return isinstance(value, list) and all(_fits(item, *get_args(kind)) for item in value)
    return type(value) in (
        (int, float) if kind is float else (dict if is_typeddict(kind) else kind,)
    )
