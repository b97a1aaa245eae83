"""The clues to a typed deal's order: its labels, its numbering and the lengths of its rows.

Titles and comments are no such clue. They never change how a deal is read.
"""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from itertools import accumulate, pairwise

from ...common.messages import quote
from ..size import FULL, Size

ADVICE = "write the pyramid from its apex, row by row, and then the stock from its top card"
STARTS = FULL.row_starts
#: A title or a comment with one of these words draws a warning. ``docs/formats.md`` lists them.
_OF_ORDER = re.compile(
    r"\b(?:reversed?|inverse|inverted|backwards?|upside|top|bottom|right|last|sorted)\b"
    r"|\bstock\b.{0,40}\bfirst\b"
)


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
_PLAIN = re.compile(
    r"\b(?:\d+|the|of|in|as|by|and|is|each|cards?|rows?|columns?|pile|face|up|down|hidden|dealt"
    r"|draw(?:n|ing)?|dealing|reading|usual|order|remaining|layout|seed|deal|game"
    r"|pyramid|stock)\b"
)


def _unexplained(remark: str) -> str:
    """A remark's words, less those that describe the order in which a deal is read anyway."""
    words = " ".join(re.findall(r"[^\W_]+", remark.lower()))
    return (_UPWARDS if "column" in words else _DOWNWARDS).sub("", words)


def has_word_of_order(remark: str) -> bool:
    """Whether the writer of a title or a comment should be told that it was not read."""
    return bool(_OF_ORDER.search(_unexplained(remark)))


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


def shape_problems(lengths: list[int], size: Size) -> list[str]:
    """Lengths of rows that suggest another order than apex to base and then the stock."""
    last, rows = size.rows, list(range(1, size.rows + 1))
    # In a tall pyramid six rows are sign enough, since the apex may have run into its neighbour.
    span = min(last, 6)
    runs = [lengths[i : i + span] for i in range(len(lengths))]
    ends = set(accumulate(lengths))
    wrapped = max(lengths) - min(lengths[:-1], default=0) <= (2 if size == FULL else 0)
    if max(lengths) == 1 or lengths[:last] in (rows, [*rows[:-1], last + size.stock]):
        return []
    if size == FULL and lengths == [2] * size.stock + [1] * (size.places - size.stock):
        return [f"the pyramid and the stock seem to stand side by side: {ADVICE}"]
    if rows[::-1][:span] in runs:
        falling = ", ".join(map(str, rows[::-1][:3])) + "…" * (last > 3)
        return [f"rows of {falling} cards suggest that the pyramid is upside down: {ADVICE}"]
    if lengths[: last - 1] == rows[:-1]:
        return [f"the pyramid's bottom row has {lengths[last - 1]} cards, not {last}"]
    if rows[-span:] in runs or (size.stock in ends and size.places not in ends and not wrapped):
        return [f"cannot tell which cards are the stock: {ADVICE}, or label both parts"]
    if sorted(lengths[:last]) == rows or (lengths[0] == 1 and lengths[last:] == [size.stock]):
        return [f"the pyramid's rows have {quote(lengths[:last])[1:-1]} cards, not 1 to {last}"]
    return []
