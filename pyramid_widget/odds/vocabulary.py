"""The events and variables that all others are built from."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from ..common.messages import quote, whole_number
from ..game import FULL
from .card_sets import CardSet, Predicate, RankLike, SuitLike, card_set
from .space import Space
from .sums import sum_of
from .terms import Term
from .variables import WAIT, Event, Variable

_DRAW_PAIRS = {
    "threes": "the next draw's top card has an exposed partner",
    "spread": "a card of the next draw has an exposed partner, even another card of that draw",
}


def _ordinal(n: int) -> str:
    return f"{n}{'th' if 10 < n % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"


def _which(at: int, turns: int = 1) -> str:
    """Where a draw turns three, "the next card" could be taken for the one that it exposes."""
    if turns > 1:
        return f"the stock's {'top' if at == 1 else _ordinal(at)} card"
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
        lambda space: space.total(space.cards(wanted).__contains__, at, at),
        words=lambda space: f"{_which(at, space.turns)} is {wanted.one}",
        identity=wanted.cards,
    )


def _row(row: object) -> int:
    number = whole_number("row", row)
    if number > FULL.rows:
        raise ValueError(f"rows run from 1, the apex, to {FULL.rows}, so there is no row {number}")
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
        lambda space: space.in_row(space.cards(wanted).__contains__, row, position),
        identity=wanted.cards,
    )


def next_pairs() -> Event:
    """The event that the next card has a partner on the table.

    Partners are the pyramid's exposed cards, the stored card, and the waste's top if the stock is
    face up. A king has none. Where a draw turns three, it is the event that the next draw exposes
    a card that can then be paired.
    """
    return Event(
        "the next card has a partner on the table",
        Space.next_pairs,
        words=lambda space: _DRAW_PAIRS.get(space.style),
    )


def next_rank(at: int = 1) -> Variable:
    """The rank, from 1 for an ace, of the stock's next card, or of its card number ``at``."""
    at = whole_number("at", at)
    return Variable(
        f"the rank of {_which(at)}",
        lambda space: space.total(lambda card: card.rank, at, at),
        words=lambda space: f"the rank of {_which(at, space.turns)}",
        identity=at,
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
        return _in_rows(wanted, row)
    if exposed:
        return Variable(
            f"{text} exposed in the pyramid",
            lambda space: space.exposed(space.cards(wanted)),
            identity=wanted.cards,
        )
    if in_next is None:
        return Variable(
            f"{text} in the stock",
            lambda space: space.total(space.cards(wanted).__contains__, 1, space.stock),
            words=lambda space: f"{text} in the {space.noun}",
            identity=wanted.cards,
        )
    last = whole_number("in_next", in_next, least=0)
    cards = "card" if last == 1 else f"{last} cards"
    return Variable(
        f"{text} in the next {cards}",
        lambda space: space.total(space.cards(wanted).__contains__, 1, last),
        words=lambda space: f"{text} in the stock's top {cards}" if space.turns > 1 else None,
        identity=wanted.cards,
    )


def _in_rows(wanted: CardSet, row: int | Iterable[int] | None) -> Variable:
    """The count in a row, in several, or with none given, in the whole pyramid."""
    rows: list[int] = []
    if row is not None:
        given = (
            islice(row, 100) if isinstance(row, Iterable) and not isinstance(row, str) else [row]
        )
        if not (rows := sorted({*map(_row, given)})):
            raise ValueError("row is an empty list")

    def leaf(space: Space) -> Term:
        counts = space.cards(wanted).__contains__
        return sum_of(
            [space.in_row(counts, r) for r in rows or range(1, space.size.rows + 1)], space
        )

    part = f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows))}"
    part = "the pyramid" if len(rows) in (0, FULL.rows) else part
    return Variable(f"the number of {wanted.many} in {part}", leaf, identity=wanted.cards)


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
    turned = f"the number of three-card draws until one turns up {goal}"
    if times > 1:
        turned = f"the number of three-card draws until they have turned up {goal}"
    return Variable(
        f"the number of draws until {goal}",
        lambda space: space.wait(space.cards(wanted), times),
        WAIT,
        words=lambda space: turned if space.turns > 1 else None,
        identity=wanted.cards,
    )


def open_removals() -> Variable:
    """The kings plus the pairs among the pyramid's exposed cards: at the start, its bottom row."""
    exposed = "the number of removals among the pyramid's exposed cards"
    return Variable(
        "the number of removals open in the pyramid",
        Space.open_removals,
        indicators=Space.removal_indicators,
        # With overlap, a pair of which one card covers the other is open too, and is not counted.
        words=lambda space: exposed if space.rules and space.rules.overlap else None,
    )
