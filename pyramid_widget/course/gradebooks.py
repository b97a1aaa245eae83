"""Putting marks into a course site's own export, ready to upload."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..common.files import PathLike, write_atomically
from ..common.messages import quote, warn
from ..common.tables import Row, Table, as_cell, from_cell, read_table, with_column
from .checking import as_number
from .class_lists import (
    Roster,
    Student,
    file_data,
    first_table,
    frame_rows,
    heading_key,
    id_columns,
    listed_headings,
    name_columns,
    rows_of,
    students_in,
)
from .grading import a_few
from .names import folded, id_key

if TYPE_CHECKING:
    import pandas as pd

#: What Canvas, Brightspace, Blackboard and Moodle put around an assignment's title.
_AROUND = re.compile(
    r"(?:assignment: )?(.*?)"
    r"(?: \(\d+\)| points grade(?: <.*>)?|(?: \[total pts.*\])? ?\|\d+| \(real\))?"
)
_UNPLACED = "not placed, as the export has no one row that is theirs"
_TRUTH = {"true": True, "false": False, "": False}


class _Entry(NamedTuple):
    """A row of the marks."""

    label: str
    id: str
    name: str
    #: A number, text such as "EX" that a site understands, or "" to leave the cell alone.
    score: float | str
    status: str
    rights: dict[str, bool]


def _entries(marks: pd.DataFrame | PathLike) -> list[_Entry]:
    if isinstance(marks, str | os.PathLike):
        table = read_table(file_data(marks), lambda cells: "score" in map(heading_key, cells))
        header, rows = (table.header.cells, rows_of(table)) if table else ([], [])
    else:
        frame = marks.to_frame("score") if marks.ndim == 1 else marks  # type: ignore[operator]
        frame = frame if "student" in frame else frame.reset_index(allow_duplicates=True)
        header, rows = [str(heading) for heading in frame.columns], frame_rows(frame)
    if "score" not in (keys := [heading_key(heading) for heading in header]):
        raise ValueError("must have a column 'score', as grade gives it")
    entries = []
    for line, cells in (row for row in rows if any(row.cells)):
        row = dict(zip(keys, map(from_cell, cells), strict=False))
        label, score = row.get("student", cells[0]), row["score"]
        score = "" if score == "-" else score
        number = as_number(re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", score))
        is_word = re.fullmatch(r"[^\W\d_][\w +-]{0,20}|", score)
        if (number is None and not is_word) or re.search("[/%]", score):
            raise ValueError(f"has the score {quote(score)} on line {line}: give a plain number")
        ticks = zip(header, cells[: keys.index("score")], strict=False)
        entries.append(
            _Entry(
                label,
                row.get("id", ""),
                row.get("name", ""),
                score if number is None else round(float(number), 9),
                row.get("status", "ok"),
                {title: _TRUTH[cell.lower()] for title, cell in ticks if cell.lower() in _TRUTH},
            )
        )
    return entries


def _matching(header: Sequence[str], title: str) -> list[int]:
    """The columns with that heading, or else with that title inside a site's heading."""
    headings = [folded(heading) for heading in header]
    titles = [match[1] if (match := _AROUND.fullmatch(h)) else h for h in headings]
    found = (
        [i for i, text in enumerate(texts) if text == folded(title)] for texts in (headings, titles)
    )
    return next(filter(None, found), [])


def _target(header: list[str], title: str) -> tuple[int, str | None]:
    """The column to fill, and its heading if it must be added."""
    keys = [heading_key(heading) for heading in header]
    found = _matching(header, title)
    if not found and {"identifier", "grade"} <= {*keys}:  # Moodle's worksheet, of one assignment
        found = [keys.index("grade")]
    if len(found) > 1:
        alike = listed_headings(header[i] for i in found)
        raise ValueError(
            f"has several columns for {quote(title)}: give the whole heading, of {alike}"
        )
    if found and found[0] in name_columns(header) + id_columns(header):
        raise ValueError(f"knows its students by {quote(title)}: choose an assignment's column")
    if found:
        return found[0], None
    if "availability" in keys or any(re.search(r"\|\d+$", heading) for heading in header):
        raise ValueError(
            f"has no column {quote(title)}, and Blackboard would make a new one hold text: create "
            f"it there, and download again. The headings are {listed_headings(header)}"
        )
    if "endoflineindicator" in keys:
        return keys.index("endoflineindicator"), re.sub(
            "( Points Grade)?$", " Points Grade", title, count=1
        )
    return len(header), title


def _places(entries: list[_Entry], table: Table, rows: list[Row], skip: int) -> list[list[Student]]:
    """The rows that each entry may be: by the column that holds most of their ids, or by name."""
    header, wanted = table.header.cells, {id_key(entry.id or entry.label) for entry in entries}
    for known in (id_columns(header), {*range(len(header))} - {skip, *name_columns(header)}):
        if hits := Counter(i for row in rows for i in known if id_key(row.cells[i]) in wanted):
            break
    column = hits.most_common(1)[0][0] if hits else None
    roster = Roster(students_in(header, rows, column))
    by_id = defaultdict(list)
    for one in roster.students:
        by_id[id_key(one.row.cells[column]) if one.row and column is not None else ""].append(one)
    by_id.pop("", None)

    def place(entry: _Entry) -> list[Student]:
        if "not listed" in entry.status and (entry.id and column is not None):
            return roster.with_id(entry.id)
        found = by_id.get(id_key(entry.id or entry.label)) or roster.with_id(
            entry.id or entry.label
        )
        # Where the ids work, a row with the same name and another id is only a namesake.
        named = roster.named(entry.name or entry.label)
        return found or [one for one in named if not (entry.id and by_id.get(id_key(one.label)))]

    return [place(entry) for entry in entries]


def _not_totals(entries: list[_Entry], points: dict[str, float]) -> list[str]:
    """Those whose score is not the total of their marks, if most scores are."""
    differing = [
        entry.label
        for entry in entries
        if isinstance(entry.score, float)
        and abs(sum(points.get(t, 1) for t, right in entry.rights.items() if right) - entry.score)
        > 1e-6
    ]
    return differing if points or 4 * len(differing) < len(entries) else []


def gradebook(
    marks: pd.DataFrame | PathLike, export: PathLike, upload: PathLike, *, column: str
) -> list[str]:
    """Copy a course site's export with the scores in one column, and every other cell as it was.

    Students are found by their ids, or else their names. A warning names those who could not be
    placed, and any whose score needs a look. A blank score leaves its cell alone, and so does the 0
    of a ``missing`` student whose cell is filled already.

    Args:
        marks: the table from ``grade``, as you have edited it, or a CSV or ``.xlsx`` file of that.
        export: the gradebook that the site gave you.
        upload: the file to write, which has the export's format.
        column: the assignment's title, such as ``"Lab 1"``, or its whole heading. If the export has
            no such column, one is added.

    Returns:
        The students of ``marks`` who could not be placed.
    """
    if not isinstance(column, str) or not column.strip():
        raise TypeError(f"column is the assignment's title, such as 'Lab 1', not {quote(column)}")
    source, target = Path(export).expanduser(), Path(upload).expanduser()
    if target.exists() and target.samefile(source):
        raise ValueError("give the upload another name than the export, so that you keep both")
    attrs = getattr(marks, "attrs", {})
    try:
        entries = _entries(marks)
    except ValueError as error:
        raise ValueError(f"the table of marks {error}") from None
    try:
        data = file_data(source)
        tests = name_columns, id_columns, lambda cells: _matching(cells, column), any
        if (table := first_table(data, *tests)) is None:
            raise ValueError("is empty")
        if (target.suffix.lower() == ".xlsx") == bool(table.delimiter):
            kind = "text" if table.delimiter else "a workbook"
            raise ValueError(f"is {kind}, and so the upload is: end its name {source.suffix}")
        rows = rows_of(table)
        index, heading = _target(table.header.cells, column.strip())
        places = _places(entries, table, rows, -1 if heading else index)
        if not any(places):
            headings = listed_headings(table.header.cells)
            raise ValueError(f"has none of these students' ids or names, under {headings}")
        scores, problems = _scores(entries, places, None if heading else index)
        if heading:
            scores = {row.line: "" for row in rows if any(row.cells)} | scores
            scores[table.header.line] = as_cell(heading)
            for row in rows:  # Canvas takes a new assignment's maximum from this row
                if "points possible" in map(folded, row.cells[:2]):
                    scores[row.line] = attrs.get("out_of") or ""
            problems["a new column was added"] = [heading]
        written = with_column(data, table, index, scores, insert=bool(heading))
    except ValueError as error:
        raise ValueError(f"the export {source.name} {error}") from None
    write_atomically(target, written)
    points = attrs.get("points", {})
    problems["written, though not the total of their marks"] = _not_totals(entries, points)
    if lines := [
        f"{what}: {'; '.join(names) if what == _UNPLACED else a_few(names)}"
        for what, names in problems.items()
        if names
    ]:
        warn("\n- ".join([f"look at these before you upload {target.name}:", *lines]))
    return problems[_UNPLACED]


def _scores(
    entries: list[_Entry], places: list[list[Student]], index: int | None
) -> tuple[dict[int, float | str], dict[str, list[str]]]:
    """The score for each line of the export, and who needs a look for each reason."""
    problems: dict[str, list[str]] = defaultdict(list, {_UNPLACED: []})
    claims: dict[Student, list[_Entry]] = defaultdict(list)
    for entry, found in zip(entries, places, strict=True):
        if len(found) == 1:
            claims[found[0]].append(entry)
        else:
            problems[_UNPLACED].append(entry.label)
    scores: dict[int, float | str] = {}
    for student, rivals in claims.items():
        # The row of a stranger whom the instructor has named takes the place of a missing one.
        present = [one for one in rivals if one.status != "missing" or one.score] or rivals[:1]
        listed = [one for one in present if "not listed" not in one.status]
        entry, *others = listed or present
        problems[_UNPLACED] += [one.label for one in present if others or one is not entry]
        if others or not student.row:
            continue
        filled = index is not None and student.row.cells[index] not in ("", "-")
        if entry.score == "" or (entry.status == "missing" and not entry.score and filled):
            problems["left as they were"].append(entry.label)
            continue
        scores[student.row.line] = entry.score
        if entry.status not in ("ok", ""):
            problems[f"written with the status {quote(entry.status)}"].append(entry.label)
    return scores, problems
