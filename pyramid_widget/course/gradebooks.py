"""The file that takes marks to a course site.

A cell is written only from a mark of that student's own work, on the site's own scale. A row with
no such mark is left out, since some sites take a blank cell as an order to clear the grade.
"""

from __future__ import annotations

import csv
import io
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..common.files import PathLike, write_atomically
from ..common.messages import a_few, quote, warn
from ..common.tables import as_cell, from_cell, read_table
from .exercises import amount
from .grading import UNLESS_SKIPPED
from .students import (
    Roster,
    Student,
    alike,
    columns_headed,
    file_data,
    first_table,
    folded,
    frame_rows,
    heading_key,
    id_columns,
    id_key,
    listed_headings,
    name_columns,
    participant_column,
    rows_of,
    students_in,
)

if TYPE_CHECKING:
    import pandas as pd

#: What Canvas, Brightspace, Blackboard and Moodle put around an assignment's title.
_AROUND = re.compile(
    r"^assignment: |( \(\d+\)| points grade( <.*>)?|( \[total pts.*\])? ?\|\d+| \(real\))$"
)
#: How Blackboard, Brightspace and Moodle head a column that does not hold points.
_IN_WORDS = re.compile(r"(letter|text|incomplete)\]|scheme symbol|<(text|select|pass)|\(letter\)")
_STATED_MAXIMUM = re.compile(r"(?:maxpoints:|total pts:) ?([^ >\]]+)")
_NUMBER = re.compile(r"\d+([.,]\d+)*")
_SCORE = re.compile(r"\+?(\d{1,9}(\.\d*|,\d\d?)?|\.\d+)([eE][-+]?\d\d?)?")
#: The first line of a saved table of marks.
_MARKS = re.compile(rb".*\bscore\W+status\b")
_EXCUSED = ("ex", "excused", "exempt", "n/a")
#: The statuses of work that was not marked, or not all of it, or not on the question that they saw.
_UNMARKED = ("unreadable", "no key", "unrecorded", "other lab", "mismatch")
_UNPLACED = "not placed, as the export has no one row that is theirs"


class _Entry(NamedTuple):
    """A row of the marks."""

    label: str
    id: str
    name: str
    typed: str
    #: ``None`` if it is blank or excused.
    score: float | None
    excused: bool
    out_of: float | None
    statuses: list[str]
    note: str
    #: Whether the instructor changed the score, so far as its ticks can tell.
    edited: bool

    @property
    def has_a_namesake(self) -> bool:
        return "duplicate" in self.statuses and alike(self.name, self.typed)


def _score(text: str, label: str) -> float | None:
    if text in ("", "-"):
        return None
    if not _SCORE.fullmatch(text):
        raise ValueError(f"has {quote(text)} for {label}: give a plain number from 0 up, or EX")
    return float(text.replace(",", "."))


def _earned(ticks: dict[str, str], points: dict[str, float], out_of: float | None) -> float | None:
    """The score that ``grade`` gave, if that can be told. A saved table has lost its points."""
    right = [title for title, tick in ticks.items() if tick.lower() not in ("", "false", "0")]
    is_plain = all(ticks[title].lower() in ("true", "1") for title in right)
    if out_of != 0 and not ticks:
        return None
    if right and not (is_plain and (points or out_of == len(ticks))):
        return None
    return sum(points.get(title, 1) for title in right)


def _entries(marks: pd.DataFrame | PathLike) -> list[_Entry]:
    if isinstance(marks, str | os.PathLike):
        table = read_table(file_data(marks), lambda cells: "score" in map(heading_key, cells))
        header, rows = (table.header.cells, rows_of(table)) if table else ([], [])
    else:
        frame = marks.to_frame("score") if marks.ndim == 1 else marks  # type: ignore[operator]
        frame = frame if "student" in frame else frame.reset_index(allow_duplicates=True)
        header, rows = [str(heading) for heading in frame.columns], frame_rows(frame)
    keys = [heading_key(heading) for heading in header]
    if "score" not in keys:
        raise ValueError("must have a column 'score', as grade gives it")
    exercises = range(keys.index("student") + 1 if "student" in keys else 1, keys.index("score"))
    points = getattr(marks, "attrs", {}).get("points", {})
    entries = []
    for cells in (row.cells for row in rows if any(row.cells)):
        row = defaultdict(str, zip(keys, map(from_cell, cells), strict=False))
        label, excused = row.get("student", cells[0]), row["score"].upper() == "EX"
        score = None if excused else _score(row["score"], label)
        out_of = _score(row["outof"], label)
        earned = _earned({header[i]: cells[i] for i in exercises}, points, out_of)
        edited = earned is not None and abs(earned - (score or 0)) > 1e-6
        who = label, row["id"], row["name"] or label, row["typed"]
        statuses = re.split(", *", row["status"].lower())
        entries.append(_Entry(*who, score, excused, out_of, statuses, row["note"], edited))
    return entries


def _matching(header: Sequence[str], title: str) -> list[int]:
    """The columns with that heading, or else with that title inside a site's heading."""
    title, *headings = (folded(unicodedata.normalize("NFKC", text)) for text in (title, *header))
    if title not in headings:  # "Lab1" must not make a second assignment beside "Lab 1"
        title = title.replace(" ", "")
        headings = [_AROUND.sub("", heading).replace(" ", "") for heading in headings]
    return [i for i, heading in enumerate(headings) if heading == title]


def _value(text: str) -> float:
    """A site's number, in which a mark before three digits divides the thousands."""
    return float(re.sub(r"[.,](?=\d{3}\b)(?=.*[.,])|,(?=\d{3}$)", "", text).replace(",", "."))


class _Export:
    """A site's export, and the column to fill in it.

    Attributes:
        index: the column, or ``None`` if it must be added.
        stated: its maximum as the export writes it, or ``""``.
    """

    def __init__(self, path: Path, title: str) -> None:
        data = file_data(path)
        table = first_table(data, name_columns, id_columns, lambda row: _matching(row, title), any)
        if table is None:
            raise ValueError("is empty")
        self.header, self.rows = table.header.cells, rows_of(table)
        self.encoding = "utf-8-sig" if data.startswith(b"\xef\xbb\xbf") else "utf-8"
        self.students = list(students_in(self.header, self.rows, None))
        self.identity = {*name_columns(self.header), *id_columns(self.header)}
        points = (row.cells for row in self.rows if "points possible" in map(folded, row.cells))
        self.points_row = next(points, [])
        self.is_canvas = bool(self.points_row or columns_headed(self.header, "sisloginid"))
        participants = participant_column(self.header, self.rows)
        self.is_worksheet = participants is not None
        if participants is not None or not name_columns(self.header):
            self.identity.add(participants or 0)
        self.end_of_line = columns_headed(self.header, "endoflineindicator")
        self.index = self._worksheets_column(title) if self.is_worksheet else self._column(title)
        if self.index is None:
            if self.end_of_line and not title.endswith(" Points Grade"):
                title += " Points Grade"
            self.heading, self.stated = as_cell(title), ""
            return
        self.heading = self.header[self.index]
        if self.index in self.identity:
            raise ValueError(f"knows its students by {quote(title)}: choose an assignment's column")
        if _IN_WORDS.search(folded(self.heading)):
            raise ValueError(f"has a scale of words in {quote(self.heading, 80)}: make it points")
        if self.is_canvas and {*self.cells(self.index)} == {"N/A"}:
            raise ValueError("hides this column, as Canvas does until anonymous marks are posted")
        self.stated = self._maximum(self.index)

    def cells(self, column: int) -> list[str]:
        """A column's cells, in the students' rows."""
        return [one.cells[column] for one in self.students]

    def grade_of(self, student: Student) -> str:
        """What a student's cell holds already, or ``""``."""
        return "" if self.index is None else student.cells[self.index].strip("-")

    def _column(self, title: str) -> int | None:
        found = _matching(self.header, title)
        if len(found) > 1:
            several = listed_headings(self.header[i] for i in found)
            raise ValueError(f"has several columns for {quote(title)}: give one of {several}")
        if not found and columns_headed(self.header, r"availability|.*totalpts.*\d"):
            raise ValueError(
                f"has no column {quote(title)}, and Blackboard would make a new one hold text: "
                "create it there, and download again. "
                f"The headings are {listed_headings(self.header)}"
            )
        return found[0] if found else None

    def _is_constant(self, column: int, pattern: re.Pattern[str]) -> bool:
        cells = self.cells(column) if column < len(self.header) else []
        return len({*cells}) == 1 and bool(pattern.fullmatch(cells[0]))

    def _worksheets_column(self, title: str) -> int:
        """Moodle's worksheet is of one assignment. In any language, its maximum follows it."""
        columns = [i for i in range(len(self.header)) if i not in self.identity]
        scales = columns_headed(self.header, "scale")
        found = columns_headed(self.header, "grade") or [
            i
            for i in columns
            if self._is_constant(i + 1, _NUMBER)
            and not self._is_constant(i + 2, _NUMBER)
            and all(not cell or _NUMBER.fullmatch(cell) for cell in self.cells(i))
        ]
        if not found:
            scales += [i for i in columns if self._is_constant(i, re.compile(r"(?s).+\n.+"))]
        if scales:
            words = quote(", ".join(self.cells(scales[0])[0].splitlines()), 80)
            raise ValueError(
                f"has the scale {words}, which takes no numbers: "
                "set the assignment's grade to points, and download again"
            )
        if len(found) != 1:
            found = _matching(self.header, title)
        if len(found) != 1:
            raise ValueError(
                "is a Moodle worksheet whose grade column cannot be told: pass its heading as "
                f"column=. The headings are {listed_headings(self.header)}"
            )
        return found[0]

    def _maximum(self, index: int) -> str:
        beside = columns_headed(self.header, "maximumgrade|maxpoints")
        if self.is_worksheet and self._is_constant(index + 1, _NUMBER):
            beside.append(index + 1)
        stated = _STATED_MAXIMUM.findall(folded(self.heading)) or self.points_row[index : index + 1]
        stated += [cell for column in beside for cell in self.cells(column)]
        maximum = next(filter(None, stated), "")
        if maximum and not _NUMBER.fullmatch(maximum):
            raise ValueError(f"takes no marks in {quote(self.heading)}: it says {quote(maximum)}")
        return maximum

    def decimal_mark(self) -> str:
        """That of the site's language, which its own numbers show and its delimiter does not."""
        skipped = {*self.identity, *columns_headed(self.header, "sections?|groups?")}
        columns = [i for i in range(len(self.header)) if i not in skipped]
        cells = (cell for i in columns for cell in self.cells(i))
        for text in [self.stated, *map(self.grade_of, self.students), *self.points_row, *cells]:
            if found := re.fullmatch(r"(?:\d+|\d+[.,]\d{3})([.,])(\d\d?|\d{4,5})", text):
                return found[1]
        return "."

    def upload(self, cells: dict[Student, str], maximum: str) -> str:
        """The columns that the site's importer needs, for those who have a cell."""
        before, after = sorted(self.identity), self.end_of_line
        if self.is_canvas:
            before = sorted({*before, *columns_headed(self.header, "rootaccount|section")})
        elif self.is_worksheet:  # "Last modified (grade)" guards the grades given since
            after = [i for i, text in enumerate(self.header) if re.search("[)\uff09]$", text)]
            own = [i for i in after if folded(self.heading) in folded(self.header[i])]
            after = [i for i in own or after if i not in (self.index, *before)]
        rows = [(self.header, self.heading)]
        if self.is_canvas:
            rows.append((self.points_row or ["Points Possible"] + [""] * len(self.header), maximum))
        rows += [(one.cells, cells[one]) for one in self.students if one in cells]
        names, text = name_columns(self.header), io.StringIO()
        for row, cell in rows:
            who = [as_cell(row[i]) if i in names else row[i] for i in before]
            csv.writer(text).writerow([*who, cell, *(row[i] for i in after)])
        return text.getvalue()


def _places(entries: list[_Entry], export: _Export) -> list[list[Student]]:
    """Whose each entry is: one student, a group's members, or nobody if that cannot be told."""
    wanted = {id_key(entry.id or entry.label) for entry in entries}
    others = {*range(len(export.header))} - {export.index, *name_columns(export.header)}
    by_id = defaultdict(list)
    for columns in (id_columns(export.header), sorted(others)):
        hits = Counter(i for i in columns for cell in export.cells(i) if id_key(cell) in wanted)
        if hits:
            column = hits.most_common(1)[0][0]
            export.identity.add(column)
            for one in export.students:
                by_id[id_key(one.cells[column])].append(one)
            by_id.pop("", None)
            break
    roster = Roster(export.students)
    with_an_id = {one for found in by_id.values() for one in found}

    def place(entry: _Entry) -> list[Student]:
        key = entry.id or entry.label
        number = id_key(key.removeprefix("Participant "))
        found = by_id.get(id_key(key)) or roster.with_id(key)
        if key.startswith("Participant "):
            found = found or roster.numbered("Moodle", number)
        if entry.id and entry.name != entry.id and not any(o.bears(entry.name) for o in found):
            # With no class list, grade cannot tell a group's number from a student's.
            if key.startswith("Participant ") and roster.in_group(entry.name):
                return roster.in_group(entry.name)
            found = [one for one in found if number not in one.numbers.values()]
        if not found:
            # Where the ids work, a row with the same name and another id is only a namesake.
            found = [o for o in roster.named(entry.name) if not (entry.id and o in with_an_id)]
        return found if len(found) == 1 else []

    return [place(entry) for entry in entries]


def _claims(entries: list[_Entry], export: _Export) -> tuple[dict[Student, _Entry], list[_Entry]]:
    """Each student's one entry, and the entries that have no place."""
    rivals: dict[Student, list[_Entry]] = defaultdict(list)
    claims, unplaced = {}, []
    for entry, students in zip(entries, _places(entries, export), strict=True):
        if not students:
            unplaced.append(entry)
        for student in students:
            rivals[student].append(entry)
    if not rivals:
        headings = listed_headings(export.header)
        raise ValueError(f"has none of these students' ids or names, under {headings}")
    for student, own in rivals.items():
        # The row of a stranger whom the instructor has named takes the place of a missing one.
        present = [one for one in own if "missing" not in one.statuses or one.score] or own[:1]
        best = [one for one in present if "not listed" not in one.statuses] or present
        if len(best) == 1:
            claims[student] = best[0]
        unplaced += [one for one in present if one is not claims.get(student)]
    return claims, unplaced


def _contested(entries: list[_Entry]) -> list[_Entry]:
    """Those under one typed name, where nothing tells which of them did the work."""
    doubtful = [one for one in entries if "wrong name" in one.statuses or one.has_a_namesake]
    counts = Counter(folded(one.typed) for one in doubtful)
    return [one for one in doubtful if one.typed and counts[folded(one.typed)] > 1]


def _why_left(entry: _Entry, cell: str, export: _Export, contested: bool, all_placed: bool) -> str:
    """Why a student's cell must stay as it is, or ``""`` if their score goes there."""
    if cell.lower() in _EXCUSED:
        return "the site has excused them"
    if entry.excused:
        return "" if export.is_canvas else "this site cannot import EX: excuse them there"
    if entry.score is None:
        return "their score is blank"
    if entry.edited:
        return ""
    advice = "set the status to ok to write the score"
    if "missing" in entry.statuses and not entry.score:
        if cell:
            return "they are missing, and have a grade already"
        if not all_placed or UNLESS_SKIPPED in entry.note:
            return f"they are missing, but a group's or a stray upload may be theirs; {advice}"
    if {*entry.statuses} & {*_UNMARKED} or ("empty" in entry.statuses and not entry.score):
        return f"their work was not marked ({', '.join(entry.statuses)}); {advice}"
    if contested:
        return f"it cannot be told whose work it is; {advice}"
    return ""


def _top_mark(site: _Export, total: float | None, maximum: float | None) -> float:
    """What the site marks out of."""
    stated = _value(site.stated or "0")
    if stated and maximum not in (None, stated):
        raise ValueError(f"the export marks out of {stated:g}, not {maximum:g}: leave out maximum=")
    top = stated or maximum
    if site.is_canvas and site.index is None:  # the upload sets a new assignment's maximum
        top = maximum or total
    if not top:
        raise ValueError(
            f"the export does not say what the site marks {quote(site.heading, 80)} out of: "
            "look that up there, and pass it as maximum="
        )
    return top


def _scaled(entry: _Entry, total: float | None, maximum: float, export: _Export) -> float:
    """A score on the site's scale."""
    if not entry.score:
        return 0
    if not total:
        raise ValueError(
            f"the site marks out of {maximum:g}, and the table of marks does not say what its "
            "scores are out of: pass that as out_of="
        )
    if entry.score > total and (total != maximum or export.is_worksheet):
        raise ValueError(
            f"{entry.label} scores {entry.score:g} out of {total:g}, which is past the site's "
            "maximum. If you have rescaled the scores, pass their total as out_of="
        )
    return entry.score / total * maximum


def _check_target(target: Path, sources: list[object]) -> None:
    for source in sources:
        path = Path(source).expanduser() if isinstance(source, str | os.PathLike) else None
        if path and target.exists() and target.samefile(path):
            raise ValueError(f"give the upload another name than {path.name}, to keep both")
    if target.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise ValueError(f"the upload is CSV, which every site takes: call it {target.stem}.csv")
    if target.is_file() and (target.suffix.lower() != ".csv" or _MARKS.match(file_data(target))):
        raise ValueError(f"{target.name} is no earlier upload: choose another name, to keep both")


def gradebook(
    marks: pd.DataFrame | PathLike,
    export: PathLike,
    upload: PathLike,
    *,
    column: str,
    out_of: float | None = None,
    maximum: float | None = None,
) -> list[str]:
    """Write the CSV file that takes one assignment's marks to a course site.

    Each score is scaled to the maximum that the export states. A cell is written only from a mark
    of that student's own work. A warning says what was scaled, and who was left as they were.

    Args:
        marks: the table from ``grade``, as you have edited it, or a CSV or ``.xlsx`` file of that.
        export: the gradebook that the site gave you.
        upload: the file to write.
        column: the assignment's title, such as ``"Lab 1"``, or its whole heading. If the export has
            no such column, one is added.
        out_of: what the scores are out of, in place of the table's own column ``out_of``.
        maximum: what the site marks out of, which is needed where its export does not say.

    Returns:
        The students of ``marks`` who could not be placed.
    """
    if not isinstance(column, str) or not column.strip():
        raise TypeError(f"column is the assignment's title, such as 'Lab 1', not {quote(column)}")
    for name, value in (("out_of", out_of), ("maximum", maximum)):
        if value is not None and not amount(name, value):
            raise ValueError(f"{name} must be more than 0")
    source, target = Path(export).expanduser(), Path(upload).expanduser()
    _check_target(target, [source, marks])
    try:
        entries = _entries(marks)
    except ValueError as error:
        raise ValueError(f"the table of marks {error}") from None
    try:
        site = _Export(source, column.strip())
        claims, unplaced = _claims(entries, site)
    except ValueError as error:
        raise ValueError(f"the export {source.name} {error}") from None

    total = out_of or next((entry.out_of for entry in entries if entry.out_of), None)
    top = _top_mark(site, total, maximum)
    decimal_mark, contested = site.decimal_mark(), _contested(entries)
    all_placed = all("missing" in one.statuses for one in unplaced)
    all_placed &= not any("group" in one.statuses for one in entries)

    def written(number: float) -> str:
        return f"{number:.5f}".rstrip("0").rstrip(".").replace(".", decimal_mark)

    cells, listed = {}, defaultdict(list)
    for student, entry in claims.items():
        cell = site.grade_of(student)
        if why := _why_left(entry, cell, site, entry in contested, all_placed):
            listed[f"left as they were, as {why}"].append(entry.label)
            if site.is_canvas and cell == "EX":
                cells[student] = cell
            continue
        score = _scaled(entry, out_of or entry.out_of or total, top, site)
        cells[student] = "EX" if entry.excused else written(score)
        if entry.statuses not in (["ok"], [""]):
            listed[f"written with the status {', '.join(entry.statuses)!r}"].append(entry.label)
        elif entry.edited and not entry.excused:
            listed["written, though not the total of their marks"].append(entry.label)
    write_atomically(target, site.upload(cells, site.stated or written(top)), site.encoding)

    lines = []
    if site.index is None:
        lines.append(f"a new column was added: {site.heading}")
    if total and top != total:
        lines.append(f"scores out of {total:g} were scaled to the site's maximum of {top:g}")
    if unplaced:
        lines.append(f"{_UNPLACED}: {'; '.join(entry.label for entry in unplaced)}")
    for what, who in listed.items():
        lines.append(f"{what}: {'; '.join(who if what.startswith('left') else a_few(who))}")
    if lines:
        warn("\n- ".join([f"look at these before you upload {target.name}:", *lines]))
    return [entry.label for entry in unplaced]
