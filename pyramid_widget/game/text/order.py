"""The clues to a typed deal's order: its remarks, its rows, and its numbering, in a table too."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import accumulate, groupby, pairwise

from ...common.messages import quote
from ...common.tables import read_table
from ..rules import FULL, Size
from .labels import area_of
from .scanning import Token, refuse, scan

ADVICE = "write the pyramid from its apex, row by row, and then the stock from its top card"
_TURNED = r"reversed?|inverse|inverted|backwards?|upside"
_OF_ORDER = re.compile(
    rf"\b(?:{_TURNED}|top|bottom|right|last|end|sorted|other way|opposite)\b"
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
#: Phrases that give an order whatever else is said around them.
_AN_ORDER = re.compile(
    rf"\b(?:{_way('bottom|base', 'top|apex')}|bottom up|right to left|top to bottom|top card first"
    rf"|last(?: card)?(?: is)?(?: drawn)? first|(?:{_TURNED}) (?:order|sequence)"
    rf"|(?:listed|written|read|cards|rows|are|is) (?:in )?(?:{_TURNED}))\b"
)
_PLAIN = re.compile(
    r"\b(?:\d+|the|of|in|as|by|and|is|each|cards?|rows?|columns?|pile|face|up|down|hidden|dealt"
    r"|draw(?:n|ing)?|dealing|reading|usual|order|remaining|layout|seed|deal|game"
    r"|pyramid|stock)\b"
)


def _unexplained(remark: str) -> str:
    """A remark's words, less those that describe the order in which a deal is read anyway."""
    words = " ".join(re.findall(r"[^\W_]+", remark.lower()))
    return (_UPWARDS if re.search(r"\bcol(?:umns?)?\b", words) else _DOWNWARDS).sub("", words)


def has_word_of_order(remark: str) -> bool:
    """Whether a remark has a word that may give another order than the usual one."""
    return bool(_OF_ORDER.search(_unexplained(remark)))


def gives_another_order(remark: str, stock_is_labelled: bool) -> bool:
    """Whether a title or a comment speaks of the order, and does not merely hold such a word."""
    words = _unexplained(remark)
    if stock_is_labelled:  # it may then stand anywhere
        words = re.sub(r"\bstock (?:comes |is |listed )*(?:first|last)\b", "", words)
    if _AN_ORDER.search(words) or re.fullmatch(_TURNED, _PLAIN.sub("", words).strip()):
        return True
    return bool(re.search(r"\b(?:stock|talon|draw pile)\b", words) and _OF_ORDER.search(words))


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
        falling = ", ".join(map(str, rows[::-1][:3])) + ("…" if last > 3 else "")
        return [f"rows of {falling} cards suggest that the pyramid is upside down: {ADVICE}"]
    if lengths[: last - 1] == rows[:-1]:
        return [f"the pyramid's bottom row has {lengths[last - 1]} cards, not {last}"]
    if rows[-span:] in runs or (size.stock in ends and size.places not in ends and not wrapped):
        return [f"cannot tell which cards are the stock: {ADVICE}, or label both parts"]
    if sorted(lengths[:last]) == rows or (lengths[0] == 1 and lengths[last:] == [size.stock]):
        return [f"the pyramid's rows have {quote(lengths[:last])[1:-1]} cards, not 1 to {last}"]
    return []


_ORDER = re.compile(r"place|pos(ition)?|order|row|slot|seq\w*")
#: A number, perhaps after a word, or a row and a place such as "3-2" or "r3c2".
_NUMBER = re.compile(r"\D{0,9}?(-?[0-9]{1,9})(?:\D{1,6}([0-9]{1,6}))?\D{0,2}")


def card_columns(text: str, size: Size = FULL) -> str:
    """If there is a ``card`` column, or ``rank`` and ``suit``, rewrite the table line for line.

    Its numbers are checked here. Its other words become labels and comments, to be read as such.
    """
    lines = text.splitlines()
    table = read_table("\n".join(lines), _card_headings)
    if table is None:
        return text
    header, names = (
        [cell.lower() for cell in table.header.cells],
        _card_headings(table.header.cells),
    )
    if header.count(names[0]) > 1:
        raise refuse("deal", [f"there are several {names[0]!r} columns: keep to one"])
    try:
        rows = [[" ".join(cell.split()) for cell in row.cells] for row in table.rows]
    except ValueError as error:
        raise refuse("deal", [f"it {error}"]) from None
    columns = [[row[i] for row in rows] for i in range(len(header))]
    picked = zip(*(columns[header.index(name)] for name in names), strict=True)
    others = [pair for pair in zip(header, columns, strict=True) if pair[0] not in names]
    above = lines[: table.header.line - 1]
    return "\n".join(above + _rewrite([*map(" ".join, picked)], others, size))


def _card_headings(cells: list[str]) -> list[str]:
    """The headings under which the cards stand, if this row is a header."""
    header = [cell.lower() for cell in cells]
    names = [
        name for name in (["card"] if "card" in header else ["rank", "suit"]) if name in header
    ]
    return names if 1 < len(header) < 200 and names != ["suit"] else []


def _rewrite(cards: list[str], others: list[tuple[str, list[str]]], size: Size) -> list[str]:
    """The header and each row as a line of a typed deal."""
    lines = ["# " + ", ".join(name for name, _ in others)]
    # A column that divides the cards as the pyramid and the stock do names them, in any words.
    parts = [
        cells
        for _, cells in others
        if sorted(Counter(filter(None, cells)).values()) == sorted([size.stock, size.places])
    ]
    area, dealt = None, []
    for i, card in enumerate(cards):
        row = [cells[i] for _, cells in others]
        labels = [cell for cell in row if area_of(cell)]
        area = area_of(labels[0]) if labels else area
        labels = labels or [f"part {cells[i]}" for cells in parts if cells[i] not in cells[:i]]
        words = ", ".join(cell for cell in row if not _NUMBER.fullmatch(cell))
        lines.append(f"{labels[0] + ':' if labels else ''} {card} # {words},")
        dealt += [(area == "stock", i, token) for token in scan(card, "").tokens[:1]]
    if len(dealt) == size.cards:
        dealt.sort(key=lambda entry: entry[:2])
        ordered = [(name, [cells[i] for _, i, _ in dealt]) for name, cells in others]
        _check_numbers(ordered, [token for _, _, token in dealt], size)
    return lines


def _check_numbers(columns: list[tuple[str, list[str]]], tokens: list[Token], size: Size) -> None:
    """Any column of numbers may be the order, unless it describes the cards or another is."""
    numbered, starts = [], (0, *accumulate(range(1, size.rows + 1)))
    smaller_part = min(size.stock, size.places)
    for name, cells in columns:
        found = [(i, _value(n)) for i, cell in enumerate(cells) if (n := _NUMBER.fullmatch(cell))]
        if len(found) >= smaller_part and (
            _ORDER.fullmatch(name) or not _by_card(found, tokens, size)
        ):
            numbered.append((name, found))
    restarts = {size.places}
    for name, found in numbered:
        if len({n for _, n in found}) < max(smaller_part, size.rows + 2) and not numbering_problems(
            name, found, starts
        ):
            restarts |= {next(run)[0] for _, run in groupby(found, lambda pair: pair[1])}
    named = [(name, found) for name, found in numbered if _ORDER.fullmatch(name)]
    settled = any(len({n for _, n in found}) >= size.places for _, found in named)
    for name, found in named if settled else numbered:
        what = f"the numbering in the {repr(name[:40]) if name else 'unnamed'} column"
        if problems := numbering_problems(what, found, restarts):
            raise refuse("deal", problems)


def _value(number: re.Match[str]) -> float:
    return int(number[1]) + int(number[2] or 0) / 100


def _by_card(numbers: list[tuple[int, float]], tokens: list[Token], size: Size) -> bool:
    """Whether numbers are the cards' values, or their places in a deck not yet shuffled."""
    ranks = sorted((number, tokens[i].rank) for i, number in numbers)
    suits = sorted((number, tokens[i].suit or str(i)) for i, number in numbers)
    return any(
        len(list(groupby(kind for _, kind in pairs))) <= most
        for pairs, most in ((ranks, size.ranks), (suits, size.suits))
        if most > 1  # any numbers at all keep a single suit together
    )
