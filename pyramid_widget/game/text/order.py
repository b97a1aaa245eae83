"""The clues to a typed deal's order: its remarks, its numbering and the lengths of its rows."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from itertools import accumulate, pairwise

from ..errors import quote
from ..pyramid import PLACES, STOCK_SIZE

ADVICE = "write the pyramid from its apex, row by row, and then the stock from its top card"
_ROWS = [1, 2, 3, 4, 5, 6, 7]
#: How many cards come before each row, and before the stock.
STARTS = (0, *accumulate(_ROWS))


def _way(start: str, end: str) -> str:
    """The ways of saying that cards are listed from one end to the other."""
    start, end = (f"(?:the |its )?(?:{side})(?: card| row)?" for side in (start, end))
    return (
        f"(?:from )?{start} (?:down |up )?to {end}|{start} (?:is )?first|{end} (?:is )?last"
        f"|from {start}|first(?: card)?(?: is| on)? {start}|last(?: card)?(?: is| on)? {end}"
    )


_USUAL = (
    r"(?:from )?left to right|not (?:reversed|sorted)|(?:first|next)(?: card)? (?:drawn )?first"
    r"|left(?:most)?(?: card)?(?: is)?(?: the)? top|top(?: card)?(?: is)? (?:on|at) the left"
    r"|pyramid first(?: then)?(?: the)?(?: stock)?|(?:bottom|base) row(?! first| up)"
)
_DOWNWARDS = re.compile(rf"\b(?:{_way('top|apex', 'bottom|base')}|top down|{_USUAL})\b")
_UPWARDS = re.compile(rf"\b(?:{_way('bottom', 'top')}|bottom up|{_USUAL})\b")
_OF_ORDER = re.compile(
    r"revers|backward|upward|upside|invert|mirror|flipped|diagonal|bottom|\bsorted"
    r"|\b(?:any|no|particular|other|opposite|different|wrong|suit|rank|column|alphabetical"
    r"|\w+scending|out of|not in) order|\b(?:un)?ordered by|unordered"
    r"|right to left|back to front|(?:by|down the) col|column ?(?:wise|major)|base (?:first|up|to)"
    r"|from (?:the )?(?:base|right|end|back|last)|\b(?:top|apex)\b.{0,20}\b(?:last|end|right)\b"
    r"|\b(?:last|rightmost|ends)\b.{0,24}\b(?:top|apex|first|next)\b|column.{0,40}\btop\b"
)
_STOCK_FIRST = re.compile(
    r"\b(?:stock|talon|draw pile)(?: \w+)? (?:first|then|before|above)\b|\bfirst 24\b"
    r"|\b(?:starts?|begins?) with the stock|\bpyramid(?: \w+)? last\b(?! 24)"
    r"|\bstock (?:and )?(?:the )?pyramid"
)
_PLAIN = re.compile(
    r"\b(?:\d+|the|of|in|as|by|and|is|each|cards?|rows?|columns?|pile|face|up|down|hidden|dealt"
    r"|draw(?:n|ing)?|dealing|reading|usual|order|remaining|layout|seed|deal|game"
    r"|pyramid|stock)\b"
)


def _unexplained(remark: str) -> str:
    """A remark's words, less those that describe the order in which a deal is read anyway."""
    words = " ".join(re.findall(r"[^\W_]+", remark.lower()))
    return (_UPWARDS if "column" in words else _DOWNWARDS).sub("", words)


def speaks_of_order(remark: str, parts_labelled: bool) -> bool:
    """Whether a title, label or comment may ask for another order than the usual one."""
    words = _unexplained(remark)
    return bool(_OF_ORDER.search(words) or (not parts_labelled and _STOCK_FIRST.search(words)))


def is_plain(remark: str) -> bool:
    """Whether every word of a remark on a label is known to leave the order alone."""
    return not _PLAIN.sub("", _unexplained(remark)).strip()


def numbering_problems(
    what: str, numbers: Sequence[tuple[int, float]], restarts: Container[int]
) -> list[str]:
    """Numbers, each with its card's place, must rise. They may start again at ``restarts``."""
    for (_, before), (place, after) in pairwise(numbers):
        if after < before and not (place in restarts and max(after, numbers[0][1]) <= 1):
            return [
                f"{what} is out of order, with {after:g} after {before:g}: "
                "sort by it, or remove it if the cards are already in order"
            ]
    return []


def shape_problems(sizes: list[int]) -> list[str]:
    """Lengths of rows that suggest another order than apex to base and then the stock."""
    runs = [sizes[i : i + 6] for i in range(len(sizes))]
    ends = set(accumulate(sizes))
    rising = sizes[:6] == _ROWS[:6]
    wrapped = max(sizes) - min(sizes[:-1], default=0) <= 2
    if sizes == [2] * STOCK_SIZE + [1] * 4:
        return [f"the pyramid and the stock seem to stand side by side: {ADVICE}"]
    if _ROWS[:0:-1] in runs:
        return [f"rows of 7, 6, 5… cards suggest that the pyramid is upside down: {ADVICE}"]
    if rising:
        whole = sizes[6] in (7, 7 + STOCK_SIZE)
        return [] if whole else [f"the pyramid's bottom row has {sizes[6]} cards, not 7"]
    if _ROWS[1:] in runs or (STOCK_SIZE in ends and PLACES not in ends and not wrapped):
        return [f"cannot tell which cards are the stock: {ADVICE}, or label both parts"]
    if sorted(sizes[:7]) == _ROWS or (sizes[0] == 1 and sizes[7:] == [STOCK_SIZE]):
        return [f"the pyramid's rows have {quote(sizes[:7])[1:-1]} cards, not 1 to 7"]
    return []
