"""The events and variables that all others are built from."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from ..game import ROWS, quote, whole_number
from .card_sets import Predicate, RankLike, SuitLike, card_set
from .space import NEXT_PAIRS, Space
from .sums import sum_of
from .variables import WAIT, Event, Variable


def _ordinal(n: int) -> str:
    return f"{n}{'th' if 10 < n % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"


def _which(at: int) -> str:
    return "the next card" if at == 1 else f"the {_ordinal(at)} card"


def next_card(
    where: Predicate = None,
    *,
    rank: RankLike = None,
    suit: SuitLike = None,
    color: str | None = None,
    colour: str | None = None,
    at: int = 1,
) -> Event:
    """The event that the stock's next card, or its card number ``at``, meets every condition.

    Args:
        where: a function that says whether a ``Card`` counts.
        rank: 1 to 13, ``"A"``, ``"J"``, ``"Q"``, ``"K"``, or a list of those.
        suit: ``"hearts"``, ``"h"`` and so on, or a list of those.
        color: ``"red"`` or ``"black"``. ``colour`` is the same.
        at: which card, counting from 1 at the top of the stock, however many a draw turns.
    """
    wanted, at = card_set(rank, suit, color, colour, where), whole_number("at", at)
    return Event(
        f"{_which(at)} is {wanted.one}",
        lambda space: space.total(wanted.cards.__contains__, at, at),
    )


def _row(row: object) -> int:
    number = whole_number("row", row)
    if number > len(ROWS):
        raise ValueError(f"rows run from 1, the apex, to {len(ROWS)}, so there is no row {number}")
    return number


def card_at(
    row: int,
    position: int,
    where: Predicate = None,
    *,
    rank: RankLike = None,
    suit: SuitLike = None,
    color: str | None = None,
    colour: str | None = None,
) -> Event:
    """The event that a card of the pyramid meets the conditions, which are as in ``next_card``.

    Row 1 is the apex, and ``position`` counts from 1 at the left. This is a matter of chance only
    before dealing. In a game, a place whose card has gone meets no condition.
    """
    row, position = _row(row), whole_number("position", position)
    if position > row:
        raise ValueError(f"row {row} has no position {quote(position)}: its last is {row}")
    wanted = card_set(rank, suit, color, colour, where)
    return Event(
        f"{'the apex' if row == 1 else f'card {position} of row {row}'} is {wanted.one}",
        lambda space: space.in_row(wanted.cards.__contains__, row, position),
    )


def next_pairs() -> Event:
    """The event that the next card has a partner on the table.

    Partners are the pyramid's exposed cards, the stored card, and the waste's top if the stock is
    face up. A king has none. Where a draw turns three, it is the event that the next draw exposes
    a card that can then be paired.
    """
    return Event(NEXT_PAIRS, Space.next_pairs)


def next_rank(at: int = 1) -> Variable:
    """The rank, 1 to 13, of the stock's next card, or of its card number ``at``."""
    at = whole_number("at", at)
    return Variable(
        f"the rank of {_which(at)}", lambda space: space.total(lambda card: card.rank, at, at)
    )


def count(
    where: Predicate = None,
    *,
    rank: RankLike = None,
    suit: SuitLike = None,
    color: str | None = None,
    colour: str | None = None,
    in_next: int | None = None,
    exposed: bool = False,
    row: int | Iterable[int] | None = None,
    in_pyramid: bool = False,
) -> Variable:
    """How many of the next ``in_next`` cards meet the conditions, which are as in ``next_card``.

    Without ``in_next`` it counts in the whole stock. It counts in the pyramid instead with
    ``row`` (from 1 at the apex, or a list of rows), ``in_pyramid=True`` for all of it, or
    ``exposed=True`` for its exposed cards. Those are matters of chance only before dealing.
    """
    wanted = card_set(rank, suit, color, colour, where)
    text = f"the number of {wanted.many}"
    places = {"in_next": in_next is not None, "exposed": exposed, "row": row is not None}
    chosen = [name for name, given in (places | {"in_pyramid": in_pyramid}).items() if given]
    if chosen[1:]:
        raise ValueError(f"give {chosen[0]} or {chosen[1]}, not both")
    if in_pyramid or row is not None:
        rows = list(range(1, len(ROWS) + 1))
        if isinstance(row, Iterable) and not isinstance(row, str):
            rows = sorted({*map(_row, islice(row, 100))})
        elif row is not None:
            rows = [_row(row)]
        if not rows:
            raise ValueError("row is an empty list")
        part = f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows))}"
        return Variable(
            f"{text} in {'the pyramid' if len(rows) == len(ROWS) else part}",
            lambda space: sum_of([space.in_row(wanted.cards.__contains__, r) for r in rows], space),
        )
    if exposed:
        return Variable(f"{text} exposed", lambda space: space.exposed(wanted.cards))
    if in_next is None:
        return Variable(
            f"{text} in the stock",
            lambda space: space.total(wanted.cards.__contains__, 1, space.size),
        )
    last = whole_number("in_next", in_next, least=0)
    return Variable(
        f"{text} in the next {'card' if last == 1 else f'{last} cards'}",
        lambda space: space.total(wanted.cards.__contains__, 1, last),
    )


def draws_until(
    where: Predicate = None,
    *,
    rank: RankLike = None,
    suit: SuitLike = None,
    color: str | None = None,
    colour: str | None = None,
    times: int = 1,
) -> Variable:
    """The draws up to and including the first card that meets the conditions of ``next_card``.

    ``times=2`` waits for the second such card. If the stock runs out first the wait is infinite:
    ``draws_until(...) <= 5`` is then false, and the wait has no expectation.
    Where a draw turns three cards, it still counts draws, not cards.
    """
    wanted, times = card_set(rank, suit, color, colour, where), whole_number("times", times)
    goal = wanted.one if times == 1 else f"{times} {wanted.many}"
    return Variable(
        f"the number of draws until {goal}", lambda space: space.wait(wanted.cards, times), WAIT
    )


def open_removals() -> Variable:
    """The kings plus the pairs among the pyramid's exposed cards: at the start, its bottom row."""
    return Variable(
        "the number of removals open in the pyramid",
        Space.open_removals,
        indicators=Space.removal_indicators,
    )
