"""Picking the cards out of a spreadsheet that has a header and a card a row."""

from __future__ import annotations

import re
from collections import Counter
from itertools import accumulate, groupby

from ...common.tables import read_table
from ..size import FULL, Size
from .labels import area_of
from .order import numbering_problems
from .scanning import Token, refuse, scan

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
