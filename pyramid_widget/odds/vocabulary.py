"""The events and variables that all others are built from."""

from __future__ import annotations

from ..game import whole_number
from .card_sets import Predicate, RankLike, SuitLike, card_set
from .space import Space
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
        at: which card, counting from 1 at the top of the stock.
    """
    wanted, at = card_set(rank, suit, color, colour, where), whole_number("at", at)
    return Event(
        f"{_which(at)} is {wanted.one}",
        lambda space: space.total(wanted.cards.__contains__, at, at),
    )


def next_pairs() -> Event:
    """The event that the next card has a partner on the table.

    Partners are the pyramid's exposed cards, and the waste's top if the stock is face up.
    A king has no partner.
    """
    return Event("the next card has a partner on the table", Space.next_pairs)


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
) -> Variable:
    """How many of the next ``in_next`` cards meet the conditions, which are as in ``next_card``.

    Without ``in_next`` it counts in the whole stock. With ``exposed=True`` it counts among the
    pyramid's exposed cards instead, which is a matter of chance only before dealing.
    """
    wanted = card_set(rank, suit, color, colour, where)
    text = f"the number of {wanted.many}"
    if exposed:
        if in_next is not None:
            raise ValueError("give in_next or exposed, not both")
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
    """
    wanted, times = card_set(rank, suit, color, colour, where), whole_number("times", times)
    goal = wanted.one if times == 1 else f"{times} {wanted.many}"
    return Variable(
        f"the number of draws until {goal}", lambda space: space.wait(wanted.cards, times), WAIT
    )


def open_removals() -> Variable:
    """The kings plus the pairs among the pyramid's exposed cards: at the start, its bottom row."""
    return Variable("the number of removals open in the pyramid", Space.open_removals)
