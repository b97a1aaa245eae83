"""Which deals a study plays: a seed's series under some shuffle, or deals that were given.

``docs/simulation.md`` specifies the riffle, which may never change.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from os import PathLike
from typing import TYPE_CHECKING, Any, overload

from ..common.messages import quote, whole_number
from ..common.seeds import GAMMA, Seed, SeedLike, as_seed, first_state, mix, series_seed, shuffled
from ..game import FULL, Card, DealLike, Game, InvalidDealError, Rules, Size, as_rules, read_deal
from ..solver import uniform_orders

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_RIFFLES = 100
Shuffle = Callable[[str], DealLike]
DealsLike = Iterable[DealLike | Game | int]
UNIFORM, GIVEN = "uniform", "given deals"
_MOST_LISTED = 1_000_000
_TOO_MANY = f"deals= and a shuffle of your own take at most {_MOST_LISTED:,} deals"
#: It works on an array of 64-bit numbers as it does on one.
_mixed: Callable[[Any], Any] = mix


@dataclass(frozen=True)
class Riffle:
    """What ``riffle`` returns: a function from a seed to the cards, from the top."""

    times: int

    def __call__(
        self, seed: SeedLike | None = None, rules: Rules | str = "classic"
    ) -> tuple[Card, ...]:
        return _riffled_deck(self.times, as_rules(rules).size, as_seed(seed))

    def __repr__(self) -> str:
        return f"riffle({self.times})"


def _riffled_deck(times: int, size: Size, seed: Seed) -> tuple[Card, ...]:
    """A new deck, which runs suit by suit, after a seed's riffles."""
    cards, state = sorted(size.deck, key=lambda card: card.suit), first_state(seed)
    for _ in range(times):
        state = (state + GAMMA) % 2**64
        coins = mix(state)
        sides = [coins >> place & 1 for place in range(len(cards))]
        packets = iter(cards), iter(cards[sides.count(0) :])
        cards = [next(packets[side]) for side in sides]
    return tuple(cards)


def riffle(times: int) -> Riffle:
    """So many riffles of a new deck, by the Gilbert–Shannon–Reeds model, for ``shuffle=``.

    It is a function from a seed to a deck, so ``Game(deal=riffle(3)(seed))`` deals one.
    ``riffle(0)()`` is the new deck itself: ace to king of clubs, diamonds, hearts, spades.
    For a small game's deck, give its rules too: ``riffle(3)(seed, rules)``.

    Args:
        times: how many riffles, from 0 to 100.
    """
    times = whole_number("the number of riffles", times, least=0)
    if times > _MOST_RIFFLES:
        raise ValueError(
            f"a deck can have at most {_MOST_RIFFLES} riffles, not {quote(times)}: "
            "for a perfect mix, leave shuffle= out"
        )
    return Riffle(times)


def riffle_named(name: str) -> Riffle | None:
    """The riffle that prints this way, if one does."""
    match = re.fullmatch(r"riffle\(([0-9]{1,3})\)", name)
    return riffle(int(match[1])) if match else None


def _riffled_orders(times: int, deals: Deals) -> NDArray[Any]:
    """``_riffled_deck`` for many members of a series at once: a row of deck indexes for each."""
    import numpy as np

    members = np.arange(deals.numbers.start + 1, deals.numbers.stop + 1, dtype=np.uint64)
    size, states = deals.size, _mixed(members + np.uint64(first_state(deals.seed)))
    new_deck = sorted(range(size.cards), key=lambda index: size.deck[index].suit)
    cards = np.tile(np.array(new_deck, np.uint8), (len(states), 1))
    for _ in range(times):
        states += np.uint64(GAMMA)
        coins = _mixed(states).astype("<u8").view(np.uint8).reshape(-1, 8)
        sides = np.unpackbits(coins, axis=1, count=size.cards, bitorder="little")
        np.put_along_axis(cards, sides.argsort(axis=1, kind="stable"), cards.copy(), axis=1)
    return cards


@dataclass(frozen=True, repr=False)
class Deals(Sequence[tuple[Card, ...]]):
    """A study's deals in order, each as its cards."""

    #: The series' seed. For given deals it is only a label.
    seed: Seed
    #: Which members of the series these are.
    numbers: range
    #: How they were shuffled, in words.
    shuffle: str = UNIFORM
    #: Their cards as indexes into the deck, unless the seed and the shuffle's name settle them.
    listed: bytes = b""
    size: Size = FULL

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, index: int) -> tuple[Card, ...]: ...
    @overload
    def __getitem__(self, index: slice) -> list[tuple[Card, ...]]: ...
    def __getitem__(self, index: int | slice) -> tuple[Card, ...] | list[tuple[Card, ...]]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        number, deck = self.numbers[index], self.size.deck
        if self.listed:
            start = len(deck) * (number - self.numbers.start)
            return tuple([deck[card] for card in self.listed[start : start + len(deck)]])
        if shuffle := riffle_named(self.shuffle):
            return _riffled_deck(shuffle.times, self.size, series_seed(self.seed, number))
        return tuple(shuffled(deck, first_state(series_seed(self.seed, number))))

    def __repr__(self) -> str:
        return f"<{len(self):,} deals; {about(self)}>"


def about(deals: Deals) -> str:
    """Where deals came from, for a result to print."""
    if deals.shuffle == GIVEN:
        return "given deals, which may not be a uniform sample"
    other = "" if deals.shuffle == UNIFORM else f"; shuffle: {deals.shuffle}, not the uniform one"
    return f"seed: {deals.seed!r}{other}"


def part_of(deals: Deals, start: int, stop: int) -> Deals:
    """Some of the deals, which keep their numbers."""
    listed = deals.listed[deals.size.cards * start : deals.size.cards * stop]
    return replace(deals, numbers=deals.numbers[start:stop], listed=listed)


def orders_of(deals: Deals) -> NDArray[Any]:
    """A row for each deal: its cards, as indexes into the deck."""
    import numpy as np

    if deals.listed:
        return np.frombuffer(deals.listed, np.uint8).reshape(-1, deals.size.cards)
    if shuffle := riffle_named(deals.shuffle):
        return _riffled_orders(shuffle.times, deals)
    return uniform_orders(deals.size.cards, deals.seed, deals.numbers)


def game_of(deals: Deals, index: int, rules: Rules) -> Game:
    """One deal's game, by its seed if that deals it."""
    if deals.shuffle == UNIFORM:
        return Game(seed=series_seed(deals.seed, deals.numbers[index]), rules=rules)
    return Game(deal=deals[index], rules=rules)


def opener(deals: Deals, indexes: Iterable[int]) -> dict[str, list[str]]:
    """The one column that reopens these deals. A seed would open another game, unless uniform."""
    if deals.shuffle == UNIFORM:
        return {"seed": [series_seed(deals.seed, deals.numbers[i]) for i in indexes]}
    cards, deck = orders_of(deals), deals.size.deck
    return {"deal": [" ".join([deck[card] for card in cards[i].tolist()]) for i in indexes]}


def numbers_of(deal: DealLike, size: Size = FULL) -> bytes:
    """A deal as ``Deals.listed`` holds it."""
    cards = read_deal(deal, size)
    return bytes([card.number for card in cards] if size == FULL else map(size.deck.index, cards))


def _listed(deals: Iterable[Any], rules: Rules, source: str) -> bytes:
    found = bytearray()
    for index, deal in enumerate(deals):
        try:
            is_number = hasattr(deal, "__index__") and not isinstance(deal, Iterable)
            if is_number or (isinstance(deal, str) and re.fullmatch(r".{0,99}#[0-9]+", deal)):
                deal = Game(seed=deal, rules=rules)
            if isinstance(deal, Game):
                deal = deal.deal
                if not deal:
                    raise InvalidDealError("it is a position, not a whole deal")
            found += numbers_of(deal, rules.size)
        except InvalidDealError as error:
            raise InvalidDealError(f"{source.format(index)}: {error}") from None
    return bytes(found)


def _given(deals: DealsLike, n: int | None, rules: Rules) -> Deals:
    if isinstance(deals, Deals) and deals.size.deck != rules.size.deck:
        raise ValueError(
            f"these deals are from a deck {deals.size.span}, and the rules {rules} "
            f"have one {rules.size.span}: give the rules that they were made for"
        )
    if not isinstance(deals, Deals):
        if isinstance(deals, str | bytes | PathLike | Mapping) or not isinstance(deals, Iterable):
            raise TypeError(
                f"deals is a list of deals, games or seeds, not {quote(deals)}: "
                "put a single one in brackets"
            )
        if hasattr(deals, "columns"):
            raise TypeError("deals takes one column of a table, such as frame.deal or frame.seed")
        items = list(islice(deals, min(n or _MOST_LISTED + 1, _MOST_LISTED + 1)))
        if len(items) > _MOST_LISTED:
            raise ValueError(_TOO_MANY)
        if not items:
            raise ValueError("deals is empty")
        if isinstance(items[0], Card):
            raise TypeError("deals is a list of deals, but this is one deal: put it in brackets")
        listed = _listed(items, rules, "deals[{}]")
        label = f"given-{zlib.crc32(listed[: rules.size.cards]):08x}"
        deals = Deals(label, range(len(items)), GIVEN, listed)
    if n and n > len(deals):
        raise ValueError(f"n is {n:,}, but only {len(deals):,} deals were given: leave n out")
    return part_of(replace(deals, size=rules.size), 0, n or len(deals))


def as_deals(
    rules: Rules,
    n: int | None,
    seed: SeedLike | None,
    deals: DealsLike | None,
    shuffle: Shuffle | None,
) -> Deals:
    """The deals that a study's arguments ask for."""
    n = None if n is None else whole_number("n", n)
    if deals is not None:
        if seed is not None or shuffle is not None:
            other = "seed" if shuffle is None else "shuffle"
            raise ValueError(f"give deals or a {other}, not both")
        return _given(deals, n, rules)
    seed, numbers = as_seed(seed), range(n or 1000)
    if shuffle is None or isinstance(shuffle, Riffle):
        return Deals(seed, numbers, UNIFORM if shuffle is None else repr(shuffle), size=rules.size)
    if not callable(shuffle) or shuffle is riffle:  # type: ignore[comparison-overlap]
        raise TypeError(
            f"shuffle is a function from a seed to a deal, like pw.riffle(3), not {quote(shuffle)}"
        )
    # It is called once a deal, here, so every player meets the same cards even if it is not
    # repeatable.
    if len(numbers) > _MOST_LISTED:
        raise ValueError(_TOO_MANY)
    name = getattr(getattr(shuffle, "func", shuffle), "__name__", type(shuffle).__name__)
    made = (shuffle(series_seed(seed, number)) for number in numbers)
    label = f"{name}()" if name.isidentifier() else "your own"
    listed = _listed(made, rules, "what the shuffle returned for deal {}")
    return Deals(seed, numbers, label, listed, rules.size)
