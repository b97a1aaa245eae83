"""Picking the cards out of a spreadsheet that has a header and a card a row."""

from __future__ import annotations

import csv
import re
from itertools import pairwise

from ..errors import InvalidDealError

_ORDER = ("place", "position", "index", "order", "number", "row")


def card_columns(text: str) -> str:
    """Keep the ``card`` column, or ``rank`` and ``suit``, line for line, if there is one."""
    lines = text.splitlines()
    for start, line in enumerate(lines[:20]):
        for delimiter in ",;\t|":
            header = [cell.lower() for cell in _cells(line, delimiter)]
            wanted: list[str] = ["card"] if "card" in header else ["rank", "suit"]
            names = [name for name in wanted if name in header]
            if len(header) > 1 and names and names != ["suit"] and header.count(names[0]) == 1:
                rows = [
                    dict(zip(header, _cells(row, delimiter), strict=False))
                    for row in lines[start + 1 :]
                ]
                _check_order(rows)
                return "\n" * (start + 1) + "\n".join(_line(row, names) for row in rows)
    return text


def _cells(line: str, delimiter: str) -> list[str]:
    row = csv.reader([line.replace("\0", "")], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(row, [])]


def _line(row: dict[str, str], names: list[str]) -> str:
    areas = [f"{cell}:" for cell in row.values() if cell.lower() in ("pyramid", "stock")]
    return " ".join([*areas, *(row.get(name, "") for name in names)])


def _check_order(rows: list[dict[str, str]]) -> None:
    """The numbering may start again once, for the stock."""
    for name in _ORDER:
        numbers = [int(row[name]) for row in rows if re.fullmatch("[0-9]{1,4}", row.get(name, ""))]
        if sum(a > b for a, b in pairwise(numbers)) > 1:
            if name == "position" and "row" in rows[0]:
                continue  # the position within a row
            raise InvalidDealError(
                f"the rows are not in the order of their {name!r} column: sort by it and save again"
            )
