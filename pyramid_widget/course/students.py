"""Students: the seeds that their names give, class lists, and which student a name or an id is."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ..common.files import PathLike
from ..common.messages import a_few, quote, warn
from ..common.seeds import as_seed
from ..common.tables import Row, Table, cell_text, from_cell, read_table

if TYPE_CHECKING:
    import pandas as pd

#: The labs' numbers. Importing ``labs`` fills this.
LABS: set[int] = set()
#: What a notebook holds until a name is typed. Its deals are for practice.
NOBODY = "your name"
NO_NAME = "Type your name between the quotes in the first cell, and run the cells again from there."

#: Marks that come along with pasted text. The joiners are left, since some scripts spell with them.
_PASTED = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2060]")
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'`\u00b4\u2018\u2019\u02bb\u02bc\u200c\u200d]")
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})
_SUFFIX = re.compile(r"(?i:[js]n?r)\.?|II|III|IV")
#: The names given to ``lab_seed``, by seed, since a seed has lost its capitals.
_typed: dict[str, str] = {}


def tidy(name: object) -> str:
    """A name without invisible marks or extra spaces."""
    return " ".join(_PASTED.sub("", str(name)).split())


def folded(name: object) -> str:
    """A name as a seed holds it. Turkish has two i's, which only the language can tell apart."""
    lower = tidy(name).casefold().replace("i\u0307", "i").replace("\u0131", "i")
    return unicodedata.normalize("NFC", lower)


def is_named(name: str | None) -> bool:
    """Whether a student has typed a name."""
    return folded(name or "") not in ("", NOBODY)


def words_of(name: str) -> list[str]:
    """A name's words, without their capitals, accents and punctuation."""
    bare = unicodedata.normalize("NFKD", folded(name).replace("\u00b4", ""))
    bare = _ACCENTS_AND_APOSTROPHES.sub("", bare).translate(_STROKES)
    return re.sub(r"[-\u2010-\u2015.,/_]", " ", bare).split()


def spellings(name: str) -> set[str]:
    """Two names share one of these if they differ only in accents, punctuation or word order."""
    words = words_of(name)
    run_together = ("".join(words[start:] + words[:start]) for start in range(len(words[:8])))
    return {*run_together, " ".join(sorted(words))}


def alike(one: str, other: str) -> bool:
    """Whether two names differ at most in their spelling."""
    return bool(one and other and spellings(one) & spellings(other))


def as_typed(listed: str) -> str:
    """A name from a list, as its owner would type it.

    >>> as_typed("Ng, Ada"), as_typed("Sam Reed, Jr."), as_typed("Reed, Jr., Sam")
    ('Ada Ng', 'Sam Reed, Jr.', 'Sam Reed Jr.')
    """
    parts = [part.strip() for part in listed.split(",")]
    names = [part for part in parts if not _SUFFIX.fullmatch(part)]
    if len(names) != 2:
        return listed
    return tidy(" ".join([names[1], names[0], *(part for part in parts if part not in names)]))


def id_key(text: str) -> str:
    """An id without what a site or a spreadsheet may add or drop: capitals, "#" and zeros."""
    key = folded(text).lstrip("#'")
    return key.lstrip("0") or key if key.isdigit() else key


def lab_title(lab: int | str) -> str:
    """What a lab's seeds start with: ``"lab1"``, or the name of an instructor's own."""
    if isinstance(lab, str) and lab.strip() and not lab.strip().isdigit():
        return unicodedata.normalize("NFC", lab.strip())
    if lab not in tuple(LABS):
        raise ValueError(f"the labs are 1 to {max(LABS)}, not {quote(lab)}")
    return f"lab{int(lab)}"


def seed_for(lab: int | str, name: object) -> str:
    """``lab_seed``, for a name that need not be the user's own."""
    if not folded(name):
        raise ValueError("type your name between the quotes")
    return str(as_seed(f"{lab_title(lab)}/{folded(name)}"))


def lab_seed(lab: int | str, name: str) -> str:
    """A student's seed for one of the labs, by its number, or for a lab of your own, named by text.

    Capitals and extra spaces in the student's name make no difference.

    >>> lab_seed(1, " Ada ")
    'lab1/ada'
    """
    seed = seed_for(lab, name)
    if not is_named(name):
        warn(f"This deal is nobody's, so work on it cannot be handed in. {NO_NAME}")
    _typed[seed] = tidy(name)
    return seed


def owner(lab: int | str, seed: object) -> str | None:
    """The student whose seed for this lab it is, if anyone's."""
    name = str(seed).removeprefix(f"{lab_title(lab)}/")
    if not folded(name) or seed != seed_for(lab, name):
        return None
    derived = re.search(r"#\d+$|/", name)  # as are the seeds of a student's simulations
    return _typed.get(str(seed), None if derived else name)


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
_GROUP = "groups?|gruppe|groupe|grupp?[oa]?|groep|ryhma|группа"
#: "Participant 107", in the site's language.
_PARTICIPANT = re.compile(r"(\D{8,}|[^\0-\x7f]+ ?)(\d+)")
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
        cells: their row of the list.
        group: the group that they hand in with.
    """

    label: str
    types: str
    name: str = ""
    ids: tuple[str, ...] = ()
    numbers: dict[str, str] = field(default_factory=dict)
    cells: list[str] = field(default_factory=list)
    group: str = ""

    def bears(self, name: str) -> bool:
        """Whether the name on a site's file can be theirs. A group's number may equal theirs."""
        theirs, own = heading_key(name), self.name
        if not own and "Moodle" in self.numbers:
            # An anonymous file is named as its row is. A name under an unknown heading is next.
            if any(heading_key(one).startswith(theirs) for one in ("Participant", *self.ids)):
                return True
            own = "".join(self.cells[1:2])
        # Canvas runs the words together, and may drop each letter that has an accent.
        plain = [re.sub("[^a-z]", "", word) for word in folded(own).split()]
        forms = [word for word in words_of(own) if word.isalpha()], [*filter(None, plain)]
        found = max(sum(word in theirs for word in words) for words in forms)
        return not theirs or found >= min(2, len(forms[0]))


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
            if one.group:
                keys.append(("group", heading_key(one.group)))
            for key in [*keys, *one.numbers.items()]:
                self._index[key][one] = None

    def _find(self, kind: str, keys: Iterable[str]) -> list[Student]:
        return list({one: None for key in keys for one in self._index.get((kind, key), ())})

    def named(self, name: str) -> list[Student]:
        """Those with this name or, failing that, with another spelling of it."""
        if not name:
            return []
        return self._find("name", [folded(name)]) or self._find("spelling", sorted(spellings(name)))

    def nearly_named(self, name: str) -> list[Student]:
        """Those whose name is this one but for a middle name, or the like."""
        words = {*words_of(name)}
        near = ((one, {*words_of(one.name)}) for one in self._find("word", sorted(words)))
        return [one for one, own in near if len(words & own) > 1 and (words <= own or own <= words)]

    def with_id(self, text: str) -> list[Student]:
        """Those with this login, address or number."""
        return self._find("id", [id_key(text)]) or self._find("mailbox", [id_key(text)])

    def in_group(self, name: str) -> list[Student]:
        """The members of a group, where the list says who they are."""
        return self._find("group", [heading_key(name)])

    def numbered(self, site: str, number: str) -> list[Student]:
        """Those whom a site's files know by this number."""
        return self._find(site, [id_key(number)])


def heading_key(heading: object) -> str:
    """A heading without its capitals, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", "".join(words_of(str(heading))))


def columns_headed(header: Sequence[object], pattern: str) -> list[int]:
    """The columns whose ``heading_key`` fits a pattern."""
    return [i for i, heading in enumerate(header) if re.fullmatch(pattern, heading_key(heading))]


def name_columns(header: Sequence[object]) -> list[int]:
    """The columns that together hold a name, if any."""
    if _NOT_A_STUDENT.fullmatch(folded(", ".join(map(str, header[:2])))):
        return []
    for patterns in _NAMES:
        found = [columns_headed(header, pattern) for pattern in patterns]
        if all(found):
            return [places[0] for places in found]
    return []


def id_columns(header: Sequence[object]) -> list[int]:
    """The columns that hold logins, addresses and numbers."""
    return [column for pattern in _IDS for column in columns_headed(header, pattern)]


def listed_headings(header: Iterable[object]) -> str:
    """Headings, for a message."""
    return ", ".join(a_few([quote(heading, 60) for heading in header if heading != ""], 30))


def participant_column(header: Sequence[str], rows: Sequence[Row]) -> int | None:
    """The column of "Participant 107" and the like, if this is Moodle's grading worksheet."""
    others = {*id_columns(header)} - {*columns_headed(header, "identifier|id")}
    others |= {*name_columns(header)}
    filled = [row.cells for row in rows if any(row.cells)]
    for column in sorted({0, *id_columns(header)} - others):
        found = [_PARTICIPANT.fullmatch(cells[column]) for cells in filled]
        words = Counter(one[1] for one in found if one)
        if 2 * max(words.values(), default=0) > len(filled):
            return column
    return None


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
    rows = list(islice(table.rows, _MAX_ROWS + 1))
    if len(rows) > _MAX_ROWS:
        raise ValueError(f"has over {_MAX_ROWS:,} rows, far too many for a class")
    return rows


def students_in(header: Sequence[str], rows: Sequence[Row], by: int | None) -> Iterator[Student]:
    """The students under a header. One with no name is known by an id, or else by any cell."""
    names, ids = name_columns(header), id_columns(header)
    numbered = {
        "Canvas": columns_headed(header, "id"),
        "Gradescope": columns_headed(header, "submissionid"),
    }
    participants, groups = participant_column(header, rows), columns_headed(header, _GROUP)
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
        participant = participants is not None and _PARTICIPANT.fullmatch(cells[participants])
        if participant:
            numbers["Moodle"] = participant[2]
            known.append(participant[0])
        every_id = tuple(dict.fromkeys(filter(None, known + [c for c in cells if "@" in c])))
        label = (by is not None and known[0]) or name or (every_id or filled)[0]
        types = as_typed(name) if label == name and not (by is not None and known[0]) else label
        numbers = {site: id_key(number) for site, number in numbers.items() if number}
        group = cells[groups[0]] if groups else ""
        yield Student(label, types, name, every_id, numbers, row.cells, group)


def _by_column(header: Sequence[object], by: str | None) -> int | None:
    keys = [] if by is None else [heading_key(heading) for heading in header]
    return keys.index(heading_key(by)) if heading_key(by) in keys else None


def _under(header: Sequence[str], rows: Sequence[Row], by: str | None) -> list[Student]:
    column = _by_column(header, by)
    if by is None and not name_columns(header) and participant_column(header, rows) is not None:
        return list(students_in(header, rows, None))  # as when marking is anonymous
    if column is None and (by is not None or not name_columns(header)):
        raise _unknown(header, by)
    students = list(students_in(header, rows, column))
    blank = [
        one.label for one in students if not (one.name if column is None else one.cells[column])
    ]
    if blank:
        lack = "name" if by is None else quote(by)
        warn(f"some rows of the class list have no {lack}, and are known as {quote(blank, 200)}")
    return students


def file_data(path: PathLike) -> bytes:
    """A list's bytes, within the limit."""
    with Path(path).expanduser().open("rb") as file:
        data = file.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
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
    table = read_table(data, any)
    if table is None:
        return []
    rows, header = [table.header, *rows_of(table)], table.header.cells
    if header[1:] and participant_column(header, rows[1:]) is not None:
        return _under(header, rows[1:], by)
    commas_divide = path.suffix.lower() != ".txt"  # in a text file, they are part of a name
    divided = any(any(row.cells[1:]) for row in rows) and (table.delimiter != "," or commas_divide)
    is_headed = id_columns(header) or columns_headed(header, f"{_FIRST}|{_LAST}")
    if divided or by is not None or is_headed:
        raise _unknown(header, by)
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


def read_class(students: ClassList, by: str | None, anonymous: bool = False) -> list[Student]:
    """The students on a class list, with a warning if two would get the same deals.

    Only a caller that can do without their names allows an ``anonymous`` list.
    """
    import pandas as pd

    if by is not None and not isinstance(by, str):
        raise TypeError(f"by is the heading of one of the class list's columns, not {quote(by)}")
    what = "the class list"
    try:
        if isinstance(students, str) and _FILE.fullmatch(students):
            students = Path(students)
        if isinstance(students, os.PathLike):
            what += f" {Path(students).name}"
            found = _from_file(Path(students), by)
            if not found:
                raise ValueError("holds no names")
        elif isinstance(students, pd.DataFrame):
            found = _from_frame(students, by)
        elif by is not None:
            raise ValueError("has no columns for by= to choose from: pass a file or a DataFrame")
        elif isinstance(students, str):
            found = [Student(students, students, students)] if tidy(students) else []
        else:
            names = [cell_text(name) for name in students if not pd.isna(name) and tidy(name)]
            real = [name for name in names if not _NOT_A_STUDENT.fullmatch(folded(name))]
            found = [Student(name, as_typed(name), name) for name in real]
        if found and by is None and not anonymous and not any(one.name for one in found):
            raise ValueError("has no column of names, which choose the deals: pass by=")
    except ValueError as error:
        raise ValueError(f"{what} {error}") from None
    counts = Counter(folded(one.types) for one in found)
    shared = dict.fromkeys(one.label for one in found if counts[folded(one.types)] > 1)
    if shared:
        advice = "Have them add an initial, here and in their notebooks, or type an id, with by="
        warn(
            f"students who share {'a name' if by is None else quote(by)} get the same deals: "
            f"{', '.join(map(quote, shared))}. {advice if by is None else 'Choose another column'}"
        )
    return found
