"""A class list, from names, a file or a table, and which of its students a name or an id is."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ..common.files import PathLike
from ..common.messages import quote, warn
from ..common.tables import Row, Table, cell_text, from_cell, read_table
from .names import as_typed, folded, id_key, spellings, tidy, words_of

if TYPE_CHECKING:
    import pandas as pd

ClassList: TypeAlias = "Iterable[str] | PathLike | pd.DataFrame"

_MAX_BYTES, _MAX_ROWS = 5_000_000, 20_000
_FILE = re.compile(r".*\.(csv|tsv|txt|xlsx?|ods)", re.IGNORECASE)
_FIRST = "(student)?(first|given|fore|vor)names?|first|given|prenom"
_LAST = "(student)?(last|family|sur|nach)names?|last|nom(defamille)?"
#: The headings that together hold a name, in order of preference.
_NAMES = (
    ("(full|students?|studentfull|vollstandiger)names?|nomcomplet|nombrecompleto",),
    (_FIRST, _LAST),
    ("names?", _LAST),
    (_FIRST, "names?"),
    ("names?",),
    ("students?",),
)
#: The headings of ids. Those that mean the same in all of a site's files come first.
_IDS = (
    "(sis)?login(id)?|username|netid",
    "email(address|adresse)?|adressedecourriel",
    "sisuserid|orgdefinedid|idnumber|student(id|number|no)|sid|userid",
    "identifier",
    "id",
    "integrationid|githubusername",
)
_NOT_A_STUDENT = re.compile(
    r"points possible|student, test|test student|.*_previewuser\b.*|(grand )?total:?|average:?"
)
_NOT_A_ROW = {"manual posting", "muted"}


@dataclass(frozen=True, eq=False)
class Student:
    """One row of a class list.

    Attributes:
        label: what keys and marks call them: the name as listed, or their value under ``by``.
        types: what they type into a notebook, which seeds their deals.
        name: the name as listed, if any.
        ids: their logins, addresses and numbers, the most lasting first.
        numbers: from a course site to the number that its files know them by.
        row: where they stand in the list.
    """

    label: str
    types: str
    name: str = ""
    ids: tuple[str, ...] = ()
    numbers: dict[str, str] = field(default_factory=dict)
    row: Row | None = None


class Roster:
    """A class list's students, to look up."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.students = list(students)
        self._index: dict[tuple[str, str], dict[Student, None]] = defaultdict(dict)
        for one in self.students:
            names = {one.types, one.label, one.name, as_typed(one.name)} - {""}
            keys = [("name", folded(name)) for name in names]
            keys += [("spelling", spelling) for name in names for spelling in spellings(name)]
            keys += [("word", word) for word in words_of(one.name)]
            keys += [("id", id_key(each)) for each in (*one.ids, one.types)]
            keys += [("mailbox", id_key(each.split("@")[0])) for each in one.ids if "@" in each]
            for key in [*keys, *one.numbers.items()]:
                self._index[key][one] = None

    def _find(self, kind: str, keys: Iterable[str]) -> list[Student]:
        return list({one: None for key in keys for one in self._index.get((kind, key), ())})

    def named(self, name: str) -> list[Student]:
        """Those with this name or, failing that, with another spelling of it."""
        return self._find("name", [folded(name)]) or self._find("spelling", sorted(spellings(name)))

    def nearly_named(self, name: str) -> list[Student]:
        """Those whose name is this one but for a middle name, or the like."""
        words = {*words_of(name)}
        alike = ((one, {*words_of(one.name)}) for one in self._find("word", sorted(words)))
        return [
            one for one, own in alike if len(words & own) > 1 and (words <= own or own <= words)
        ]

    def with_id(self, text: str) -> list[Student]:
        """Those with this login, address or number."""
        return self._find("id", [id_key(text)]) or self._find("mailbox", [id_key(text)])

    def numbered(self, site: str, number: str) -> list[Student]:
        """Those whom a site's files know by this number."""
        return self._find(site, [id_key(number)])


def heading_key(heading: object) -> str:
    """A heading without its capitals, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", "".join(words_of(str(heading))))


def _columns(header: Sequence[object], pattern: str) -> list[int]:
    return [i for i, heading in enumerate(header) if re.fullmatch(pattern, heading_key(heading))]


def name_columns(header: Sequence[object]) -> list[int]:
    """The columns that together hold a name, if any."""
    if _NOT_A_STUDENT.fullmatch(folded(", ".join(map(str, header[:2])))):
        return []
    for patterns in _NAMES:
        if all(found := [_columns(header, pattern) for pattern in patterns]):
            return [places[0] for places in found]
    return []


def id_columns(header: Sequence[object]) -> list[int]:
    """The columns that hold logins, addresses and numbers."""
    return [column for pattern in _IDS for column in _columns(header, pattern)]


def listed_headings(header: Iterable[object]) -> str:
    """Headings, for a message."""
    headings = [quote(heading, 60) for heading in header if heading != ""]
    return ", ".join(headings[:30]) + ", …" * (len(headings) > 30)


def _unknown(header: Iterable[object], by: str | None) -> ValueError:
    if by is not None:
        return ValueError(f"has no column {quote(by)}: its headings are {listed_headings(header)}")
    return ValueError(
        f"has the headings {listed_headings(header)}, but needs a column headed 'name' or "
        "'student', or two headed 'first name' and 'last name'. Pass by= with the heading of what "
        "students type, or a DataFrame whose columns you have renamed"
    )


def rows_of(table: Table) -> list[Row]:
    """All of a list's rows, within the limit."""
    if len(rows := list(islice(table.rows, _MAX_ROWS + 1))) > _MAX_ROWS:
        raise ValueError(f"has over {_MAX_ROWS:,} rows, far too many for a class")
    return rows


def students_in(header: Sequence[str], rows: Sequence[Row], by: int | None) -> Iterator[Student]:
    """The students under a header. One with no name is known by an id, or else by any cell."""
    names, ids = name_columns(header), id_columns(header)
    numbered = {"Canvas": _columns(header, "id"), "Gradescope": _columns(header, "submissionid")}
    # A spreadsheet splits "Ng, Ada" in two, and saves the second part under no heading.
    is_split = not any(header[1:]) and all(
        re.fullmatch(r"[^\d@]+", "".join(row.cells[1:])) for row in rows if any(row.cells)
    )
    for row in rows:
        cells = [from_cell(tidy(cell)) for cell in row.cells]
        if len(header) == 1 or is_split:  # so a comma is part of the name
            cells = [", ".join(filter(None, cells)), *[""] * len(header)]
        elif any(cells[len(header) :]):
            raise ValueError(
                f"has more cells on line {row.line} than it has headings: "
                "put quotes around a name that holds a comma"
            )
        name = tidy(" ".join(cells[i] for i in names))
        known = [cells[i].removeprefix("#") for i in ([] if by is None else [by]) + ids]
        filled = [cell for cell in cells if re.search(r"\w", cell)]
        if (
            not filled
            or cells[: len(header)] == [*map(tidy, header)]  # on each page of some exports
            or _NOT_A_STUDENT.fullmatch(folded(name or filled[0]))
            or (not name and {*map(folded, filled)} & _NOT_A_ROW)
        ):
            continue
        numbers = {site: cells[i] for site, columns in numbered.items() for i in columns}
        # "Participant 107", in the site's language.
        if participant := re.fullmatch(r"\D{8,}(\d+)", cells[0]):
            numbers["Moodle"] = participant[1]
        every_id = tuple(dict.fromkeys(filter(None, known + [c for c in cells if "@" in c])))
        label = (by is not None and known[0]) or name or (every_id or filled)[0]
        types = as_typed(name) if label == name and not (by is not None and known[0]) else label
        numbers = {site: id_key(number) for site, number in numbers.items() if number}
        yield Student(label, types, name, every_id, numbers, row)


def _by_column(header: Sequence[object], by: str | None) -> int | None:
    keys = [] if by is None else [heading_key(heading) for heading in header]
    return keys.index(heading_key(by)) if heading_key(by) in keys else None


def _under(header: Sequence[str], rows: Sequence[Row], by: str | None) -> list[Student]:
    column = _by_column(header, by)
    if column is None and (by is not None or not name_columns(header)):
        raise _unknown(header, by)
    students = list(students_in(header, rows, column))
    blank = [
        one.label
        for one in students
        if not (one.name if column is None or not one.row else one.row.cells[column])
    ]
    if blank:
        lack = "name" if by is None else quote(by)
        warn(f"some rows of the class list have no {lack}, and are known as {quote(blank, 200)}")
    return students


def file_data(path: PathLike) -> bytes:
    """A list's bytes, within the limit."""
    with Path(path).expanduser().open("rb") as file:
        if len(data := file.read(_MAX_BYTES + 1)) > _MAX_BYTES:
            raise ValueError(f"is over {_MAX_BYTES // 10**6} MB, far too long for a class")
    return data


def first_table(data: bytes, *tests: Callable[[list[str]], object]) -> Table | None:
    """The table whose header passes the first test that any row does."""
    return next(filter(None, (read_table(data, test) for test in tests)), None)


def _from_file(path: Path, by: str | None) -> list[Student]:
    data = file_data(path)
    table = first_table(data, lambda cells: _by_column(cells, by) is not None, name_columns)
    if table:
        return _under(table.header.cells, rows_of(table), by)
    if (table := read_table(data, any)) is None:
        return []
    rows = [table.header, *rows_of(table)]
    commas_divide = path.suffix.lower() != ".txt"  # in a text file, they are part of a name
    divided = any(any(row.cells[1:]) for row in rows) and (table.delimiter != "," or commas_divide)
    is_headed = id_columns(table.header.cells) or _columns(table.header.cells, f"{_FIRST}|{_LAST}")
    if divided or by is not None or is_headed:
        raise _unknown(table.header.cells, by)
    return _under(["name"], rows, None)


def frame_rows(frame: pd.DataFrame) -> list[Row]:
    """A ``DataFrame``'s rows as a file would give them."""
    values = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return [Row(line, [*map(cell_text, row)]) for line, row in enumerate(values, 2)]


def _from_frame(frame: pd.DataFrame, by: str | None) -> list[Student]:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    header = [str(heading) for heading in frame.columns]
    if len(header) == 1 and by is None:
        header = ["name"]
    return _under(header, frame_rows(frame), by)


def read_class(students: ClassList, by: str | None = None) -> list[Student]:
    """The students on a class list, with a warning if two would get the same deals."""
    import pandas as pd

    if by is not None and not isinstance(by, str):
        raise TypeError(f"by is the heading of one of the class list's columns, not {quote(by)}")
    what = "the class list"
    try:
        if isinstance(students, os.PathLike) or (
            isinstance(students, str) and _FILE.fullmatch(students)
        ):
            what += f" {Path(students).name}"
            if not (found := _from_file(Path(students), by)):
                raise ValueError("holds no names")
        elif isinstance(students, pd.DataFrame):
            found = _from_frame(students, by)
        elif by is not None:
            raise ValueError("has no columns for by= to choose from: pass a file or a DataFrame")
        elif isinstance(students, str):
            found = [Student(students, students, students)] * bool(tidy(students))
        else:
            names = [cell_text(name) for name in students if not pd.isna(name) and tidy(name)]
            found = [
                Student(name, as_typed(name), name)
                for name in names
                if not _NOT_A_STUDENT.fullmatch(folded(name))
            ]
    except ValueError as error:
        raise ValueError(f"{what} {error}") from None
    counts = Counter(folded(one.types) for one in found)
    if shared := list(dict.fromkeys(one.label for one in found if counts[folded(one.types)] > 1)):
        advice = "Have them add an initial, here and in their notebooks, or type an id, with by="
        warn(
            f"students who share {'a name' if by is None else quote(by)} get the same deals: "
            f"{', '.join(map(quote, shared))}. {advice if by is None else 'Choose another column'}"
        )
    return found
