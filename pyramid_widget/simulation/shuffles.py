"""The Gilbert–Shannon–Reeds riffle. ``docs/simulation.md`` specifies it, for good."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..game import (
    DECK,
    GAMMA,
    MIX_1,
    MIX_2,
    Card,
    Seed,
    SeedLike,
    as_seed,
    first_state,
    mix,
    quote,
    whole_number,
)

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_RIFFLES = 100
#: From the top: ace to king of clubs, then of diamonds, hearts and spades.
_NEW_DECK = tuple(sorted(DECK, key=lambda card: card.suit))


@dataclass(frozen=True)
class Riffle:
    """What ``riffle`` returns: a function from a seed to the 52 cards, from the top."""

    times: int

    def __call__(self, seed: SeedLike | None = None) -> tuple[Card, ...]:
        cards, state = _NEW_DECK, first_state(as_seed(seed))
        for _ in range(self.times):
            state = (state + GAMMA) % 2**64
            coins = mix(state)
            sides = [coins >> place & 1 for place in range(52)]
            packets = iter(cards), iter(cards[sides.count(0) :])
            cards = tuple([next(packets[side]) for side in sides])
        return cards

    def __repr__(self) -> str:
        return f"riffle({self.times})"


def riffle(times: int) -> Riffle:
    """So many riffles of a new deck, by the Gilbert–Shannon–Reeds model, for ``shuffle=``.

    It is a function from a seed to a deck, so ``Game(deal=riffle(3)(seed))`` deals one.
    ``riffle(0)()`` is the new deck itself: ace to king of clubs, diamonds, hearts, spades.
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


def riffled(shuffle: Riffle, seed: Seed, numbers: range) -> NDArray[Any]:
    """The same for many members of a series at once: a row of card numbers for each."""
    import numpy as np

    members = np.arange(numbers.start + 1, numbers.stop + 1, dtype=np.uint64)
    states = _mixed(members + np.uint64(first_state(seed)))
    cards = np.tile(np.array([card.number for card in _NEW_DECK], np.uint8), (len(numbers), 1))
    for _ in range(shuffle.times):
        states += np.uint64(GAMMA)
        coins = _mixed(states).astype("<u8").view(np.uint8).reshape(-1, 8)
        sides = np.unpackbits(coins, axis=1, count=52, bitorder="little")
        np.put_along_axis(cards, sides.argsort(axis=1, kind="stable"), cards.copy(), axis=1)
    return cards
