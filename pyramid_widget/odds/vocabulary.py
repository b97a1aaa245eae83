"""The events and variables that all others are built from, and the cards that they name."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from ..common.messages import quote, whole_number
from ..game import DECK, FULL, INVISIBLE, RANK_WORDS, RANKS, SUIT_WORDS, SUITS, Card
from .space import Space, sum_of
from .terms import UNDEFINED, Term
from .variables import WAIT, Event, Variable, at_random

T = TypeVar("T")
RankLike = int | str | Iterable[int | str] | None
SuitLike = str | Iterable[str] | None
Predicate = Callable[[Card], object] | None
_DRAW_PAIRS = {
    "threes": "the next draw's top card has an exposed partner",
    "spread": "a card of the next draw has an exposed partner, even another card of that draw",
}


class CardSet(NamedTuple):
    """Some of the 52 cards, with words for one of them and for several."""

    cards: frozenset[Card]
    one: str
    many: str
    #: For each attribute of a card, the values that were asked for, with their names.
    asked: Mapping[str, Mapping[Any, str]]

    def test(self, space: Space) -> Callable[[Card], bool]:
        """Whether a card is one of them. A small game's deck may lack some, which is noted."""
        size, lacking = space.size, []
        for key, names in self.asked.items() if size != FULL else ():
            held = {getattr(card, key) for card in size.deck}
            lacking += [name for value, name in names.items() if value not in held]
        if lacking:
            fact = f"this game has no {_either(lacking)}: its deck runs {size.span}"
            if self.cards.isdisjoint(size.deck):
                raise ValueError(fact)
            space.note(f"{fact.capitalize()}.")
        return self.cards.__contains__


def _choices(name: str, given: object, spellings: Mapping[str, T], valid: str) -> list[T]:
    values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    chosen = []
    for value in values:
        word = str(value).translate(INVISIBLE).strip().lower()
        if word not in spellings:
            raise ValueError(f"{name} must be {valid}, or a list of those, not {quote(value)}")
        chosen.append(spellings[word])
    if not chosen:
        raise ValueError(f"{name} is an empty list, which no card matches")
    return list(dict.fromkeys(chosen))


def _either(words: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def card_set(
    rank: RankLike, suit: SuitLike, color: str | None, colour: str | None, where: Predicate
) -> CardSet:
    """The cards that meet every condition given."""
    if color and colour:
        raise ValueError("give color or colour, not both")
    nouns, before, after = ["card"], "", ""
    asked: dict[str, Mapping[Any, str]] = {}
    if rank is not None:
        ranks = _choices("rank", rank, RANKS, "1 to 13, 'A', 'J', 'Q' or 'K'")
        asked["rank"] = {r: RANK_WORDS[r - 1] for r in ranks}
    if suit is not None:
        suits = _choices("suit", suit, SUITS, "'clubs', 'diamonds', 'hearts' or 'spades'")
        asked["suit"] = {s: SUIT_WORDS[s][:-1] for s in suits}
        after = "" if rank is None else f" of {_either([SUIT_WORDS[s] for s in suits])}"
    if asked:
        nouns = list(asked.get("rank", asked.get("suit", {})).values())
    shade = colour if color is None else color
    if shade is not None:
        shades = _choices("color", shade, {"red": "red", "black": "black"}, "'red' or 'black'")
        asked["color"] = {shade: f"{shade} card" for shade in shades}
        before = f"{_either(shades)} "
    cards = [card for card in DECK if all(getattr(card, key) in asked[key] for key in asked)]
    if where is not None:
        if not callable(where):
            raise TypeError(
                f"where must be a function of a card, not {quote(where)}: "
                "for a rank or a suit, write rank=... or suit=..."
            )
        cards = [card for card in cards if where(card)]
        name = getattr(where, "__name__", "<lambda>")
        after += " passing your test" if name == "<lambda>" else f" passing {name}"
    elif not asked:
        raise ValueError("say which cards: give rank=, suit=, color= or where=")
    one = before + _either(nouns) + after
    plurals = [f"{noun}es" if noun == "six" else f"{noun}s" for noun in nouns]
    one, many = f"{'an' if one[0] in 'ae' else 'a'} {one}", before + _either(plurals) + after
    return CardSet(frozenset(cards), one, many, asked)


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
    at: int | Variable = 1,
) -> Event:
    """The event that the stock's next card, or its card number ``at``, meets every condition.

    Args:
        where: a function that says whether a ``Card`` counts.
        rank: 1 to 13, ``"A"``, ``"J"``, ``"Q"``, ``"K"``, or a list of those.
        suit: ``"hearts"``, ``"h"`` and so on, or a list of those.
        color: ``"red"`` or ``"black"``. ``colour`` is the same.
        at: which card, counting from 1 at the top of the stock, however many a draw turns.
            It may be a variable. A place outside the stock then meets no condition.
    """
    wanted = card_set(rank, suit, color, colour, where)
    if isinstance(at, Variable):
        words = f"card number ({{}}) is {wanted.one}".format
        return at_random(Event, words, at, wanted.test, 0, wanted.cards)
    at = whole_number("at", at, other=", or a variable")
    return Event(
        f"{_which(at)} is {wanted.one}",
        lambda space: space.total(wanted.test(space), at, at),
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
        lambda space: space.in_row(wanted.test(space), row, position),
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


def next_rank(at: int | Variable = 1) -> Variable:
    """The rank, from 1 for an ace, of the stock's next card, or of its card number ``at``."""
    if isinstance(at, Variable):
        words = "the rank of card number ({})".format
        return at_random(Variable, words, at, lambda _: attrgetter("rank"), UNDEFINED, "rank")
    at = whole_number("at", at, other=", or a variable")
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
    in_next: int | Variable | None = None,
    exposed: bool = False,
    row: int | Iterable[int] | None = None,
    in_pyramid: bool = False,
) -> Variable:
    """How many of the next ``in_next`` cards meet the conditions, which are as in ``next_card``.

    ``in_next`` may be a variable, and the count then stops at the end of the stock. Without it, it
    counts in the whole stock. It counts in the pyramid instead with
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
            lambda space: space.exposed(wanted.test(space)),
            identity=wanted.cards,
        )
    if in_next is None:
        return Variable(
            f"{text} in the stock",
            lambda space: space.whole_stock(wanted.test(space)),
            words=lambda space: f"{text} in the {space.noun}",
            identity=wanted.cards,
        )
    if isinstance(in_next, Variable):
        words = f"{text} in the next ({{}}) cards".format
        return at_random(Variable, words, in_next, wanted.test, None, wanted.cards)
    last = whole_number("in_next", in_next, least=0, other=", or a variable")
    cards = "card" if last == 1 else f"{last} cards"
    return Variable(
        f"{text} in the next {cards}",
        lambda space: space.total(wanted.test(space), 1, last),
        words=lambda space: f"{text} in the stock's top {cards}" if space.turns > 1 else None,
        identity=wanted.cards,
    )


def _in_rows(wanted: CardSet, row: int | Iterable[int] | None) -> Variable:
    """The count in a row, in several, or with none given, in the whole pyramid."""
    given = islice(row, 100) if isinstance(row, Iterable) and not isinstance(row, str) else [row]
    rows = [] if row is None else sorted({*map(_row, given)})
    if row is not None and not rows:
        raise ValueError("row is an empty list")

    def leaf(space: Space) -> Term:
        counts, asked = wanted.test(space), rows or range(1, space.size.rows + 1)
        return sum_of([space.in_row(counts, each) for each in asked], space)

    part = ("rows " if rows[1:] else "row ") + ", ".join(map(str, rows))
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
        lambda space: space.wait(wanted.test(space), times),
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
