"""The Gilbert–Shannon–Reeds riffle. ``docs/simulation.md`` specifies it, for good."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..common.messages import quote, whole_number
from ..common.seeds import GAMMA, MIX_1, MIX_2, Seed, SeedLike, as_seed, first_state, mix
from ..game import Card, Rules, Size, as_rules

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_RIFFLES = 100


def _new_deck(size: Size) -> tuple[Card, ...]:
    """From the top: the clubs from the ace up, then the diamonds, hearts and spades."""
    return tuple(sorted(size.deck, key=lambda card: card.suit))


@dataclass(frozen=True)
class Riffle:
    """What ``riffle`` returns: a function from a seed to the cards, from the top."""

    times: int

    def __call__(
        self, seed: SeedLike | None = None, rules: Rules | str = "classic"
    ) -> tuple[Card, ...]:
        return riffled_deck(self, as_rules(rules).size, as_seed(seed))

    def __repr__(self) -> str:
        return f"riffle({self.times})"


def riffled_deck(shuffle: Riffle, size: Size, seed: Seed) -> tuple[Card, ...]:
    """A new deck after a seed's riffles."""
    cards, state = _new_deck(size), first_state(seed)
    for _ in range(shuffle.times):
        state = (state + GAMMA) % 2**64
        coins = mix(state)
        sides = [coins >> place & 1 for place in range(len(cards))]
        packets = iter(cards), iter(cards[sides.count(0) :])
        cards = tuple([next(packets[side]) for side in sides])
    return cards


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


def _mixed(z: NDArray[Any]) -> NDArray[Any]:
    z = (z ^ z >> 30) * z.dtype.type(MIX_1)
    z = (z ^ z >> 27) * z.dtype.type(MIX_2)
    mixed: NDArray[Any] = z ^ z >> 31
    return mixed


def riffled_orders(shuffle: Riffle, size: Size, seed: Seed, numbers: range) -> NDArray[Any]:
    """``riffled_deck`` for many members of a series at once: a row of deck indexes for each."""
    import numpy as np

    members = np.arange(numbers.start + 1, numbers.stop + 1, dtype=np.uint64)
    states = _mixed(members + np.uint64(first_state(seed)))
    cards = np.tile(np.array([*map(size.deck.index, _new_deck(size))], np.uint8), (len(numbers), 1))
    for _ in range(shuffle.times):
        states += np.uint64(GAMMA)
        coins = _mixed(states).astype("<u8").view(np.uint8).reshape(-1, 8)
        sides = np.unpackbits(coins, axis=1, count=size.cards, bitorder="little")
        np.put_along_axis(cards, sides.argsort(axis=1, kind="stable"), cards.copy(), axis=1)
    return cards
