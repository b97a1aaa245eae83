"""From a seed to a deal. ``docs/formats.md`` specifies this, and it may never change."""

import hashlib
import operator
import re
import secrets
import unicodedata
from collections.abc import Iterable
from typing import SupportsIndex, TypeVar

from .messages import quote

T = TypeVar("T")
Seed = int | str
SeedLike = SupportsIndex | str

MASK = (1 << 64) - 1
GAMMA = 0x9E3779B97F4A7C15
MIX_1 = 0xBF58476D1CE4E5B9
MIX_2 = 0x94D049BB133111EB

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,999}")
_INDEX = re.compile(r"0|[1-9][0-9]{0,17}")


def as_seed(seed: SeedLike | None) -> Seed:
    """Check a seed, or pick a fresh one. Text that spells an integer is that integer."""
    if seed is None:
        return secrets.randbelow(10**12)
    if isinstance(seed, str):
        if re.search("[\ud800-\udfff]", seed):
            raise ValueError(f"the seed {quote(seed)} holds a broken character")
        return int(seed) if _INTEGER.fullmatch(seed) else unicodedata.normalize("NFC", str(seed))
    if isinstance(seed, bool) or not hasattr(seed, "__index__"):
        raise TypeError(f"a seed is a whole number or text, not {quote(seed)}")
    return operator.index(seed)


def series_seed(seed: Seed, index: int) -> str:
    """The seed of one deal in the series that ``seed`` names."""
    return f"{seed}#{index}"


def mix(z: int) -> int:
    """SplitMix64's output function, a one-to-one scrambling of 64 bits."""
    z = (z ^ z >> 30) * MIX_1 & MASK
    z = (z ^ z >> 27) * MIX_2 & MASK
    return z ^ z >> 31


def first_state(seed: Seed) -> int:
    """The generator's state for a seed."""
    parts = str(seed).split("#")
    indexes = []
    while len(parts) > 1 and _INDEX.fullmatch(parts[-1]):
        indexes.append(int(parts.pop()))
    digest = hashlib.sha256("#".join(parts).encode()).digest()
    state = int.from_bytes(digest[:8], "big")
    for index in reversed(indexes):
        state = mix(state + index + 1 & MASK)
    return state


def shuffled(items: Iterable[T], state: int) -> list[T]:
    """A Fisher-Yates shuffle driven by SplitMix64, with rejection to keep it unbiased."""
    result = list(items)
    size = len(result)
    while size > 1:
        state = state + GAMMA & MASK
        product = (mix(state) >> 32) * size
        if product & 0xFFFFFFFF >= (1 << 32) % size:
            size -= 1
            pick = product >> 32
            result[size], result[pick] = result[pick], result[size]
    return result


def reshuffled(items: Iterable[T], seed: Seed) -> tuple[T, ...]:
    """A quick shuffle of up to 24 items, unrelated to the deal that the same seed names."""
    digest = hashlib.sha256(b"reshuffle\0" + str(seed).encode()).digest()
    number, rest, result = int.from_bytes(digest[:16], "big"), list(items), []
    for size in range(len(rest), 0, -1):
        number, pick = divmod(number, size)
        result.append(rest.pop(pick))
    return tuple(result)
