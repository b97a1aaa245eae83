"""A class list, from names, a file or a table."""

from __future__ import annotations

import csv
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ..common.files import PathLike, decode
from ..game import quote, warn
from .names import folded, tidy

if TYPE_CHECKING:
    import pandas as pd

ClassList: TypeAlias = "Iterable[str] | PathLike | pd.DataFrame"

_MAX_BYTES = 5_000_000
_FILE = re.compile(r".*\.(csv|tsv|txt|xlsx?|ods)", re.IGNORECASE)
_FIRST, _LAST = "(first|given|fore)names?", "(last|family|sur)names?"
#: The headings that together hold a name, in order of preference.
_HEADINGS = (
    ("(full|students?)names?",),
    (_FIRST, _LAST),
    ("names?", _LAST),
    ("names?",),
    ("students?",),
)
_NEEDS = "it needs a column headed 'name' or 'student', or two headed 'first name' and 'last name'"


def _name_columns(header: Iterable[object]) -> list[int]:
    titles = [re.sub(r"[\W_]", "", folded(title)) for title in header]
    for patterns in _HEADINGS:
        found = [[i for i, t in enumerate(titles) if re.fullmatch(p, t)] for p in patterns]
        if all(found):
            return [places[0] for places in found]
    return []


def _under(header: Sequence[object], rows: Iterable[Sequence[object]]) -> list[str]:
    columns = _name_columns(header)
    names = (tidy(" ".join(str(row[i]) for i in columns if i < len(row))) for row in rows)
    # A heading repeats on each page of some exports, and Canvas has a row for the marks available.
    not_students = (folded(" ".join(str(header[i]) for i in columns)), "points possible")
    return [name for name in names if folded(name) not in not_students]


def _from_file(path: Path) -> list[str]:
    with path.expanduser().open("rb") as file:
        data = file.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise ValueError(f"is over {_MAX_BYTES // 10**6} MB, far too long for a class list")
    lines = decode(data).rstrip("\x1a\0").splitlines(keepends=True)
    tables = [list(csv.reader(lines, delimiter=d, skipinitialspace=True)) for d in ",;\t|"]
    headed = [
        (len(row), -at, rows)
        for rows in tables
        for at, row in enumerate(rows[:20])
        if _name_columns(row)
    ]
    if headed:
        _, above, rows = max(headed, key=lambda found: found[:2])
        return _under(rows[-above], rows[1 - above :])
    if path.suffix.lower() == ".txt":  # a comma is then part of a name
        tables[0] = [[line] for line in lines]
    if any(any(map(str.strip, row[1:])) for rows in tables[1:] for row in rows) or any(
        any(row[1:]) for row in tables[0]
    ):
        raise ValueError(f"has several columns, so {_NEEDS}")
    return [row[0].strip().rstrip(";") for row in tables[0] if row]


def _from_frame(frame: pd.DataFrame) -> list[str]:
    if not _name_columns(frame.columns) and _name_columns(frame.index.names):
        frame = frame.reset_index()
    rows = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    if _name_columns(frame.columns):
        return _under(list(frame.columns), rows)
    if len(frame.columns) != 1:
        raise ValueError(f"the class list has the columns {quote(list(frame.columns))}: {_NEEDS}")
    return [row[0] for row in rows]


def read_class(students: ClassList) -> list[str]:
    """The names on a class list, with a warning if two students would get the same deals."""
    import pandas as pd

    if isinstance(students, os.PathLike) or (
        isinstance(students, str) and _FILE.fullmatch(students)
    ):
        try:
            names = [tidy(name) for name in _from_file(Path(students))]
        except (ValueError, csv.Error) as error:
            raise ValueError(f"the class list {Path(students).name} {error}") from None
        if not any(names):
            raise ValueError(f"the class list {Path(students).name} holds no names")
    elif isinstance(students, pd.DataFrame):
        names = _from_frame(students)
    else:
        names = [students] if isinstance(students, str) else list(students)
    names = [str(name) for name in names if not pd.isna(name) and tidy(name)]
    counts = Counter(map(folded, names))
    if shared := list(dict.fromkeys(name for name in names if counts[folded(name)] > 1)):
        warn(
            f"students who share a name get the same deals: {', '.join(map(quote, shared))}. "
            "Have them add an initial, here and in their notebooks"
        )
    return names
