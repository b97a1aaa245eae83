"""A class's hand-ins, as a table of marks."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..common.files import PathLike
from ..common.hand_ins import hand_ins
from ..common.messages import quote, warn
from ..common.tables import as_cell
from .catalog import EXERCISES, built_in, in_order
from .class_lists import ClassList, Roster, read_class
from .exercises import Exercise
from .feedback_pages import write_pages
from .marking import Sheet, mark_student
from .owners import File, Owner, Remark, find_owners
from .recorded_answers import MAX_NOTEBOOK_BYTES, read_notebook
from .uploads import GRADESCOPE_LIST, MAX_LIST_BYTES, is_the_sites_own

if TYPE_CHECKING:
    import pandas as pd

#: The columns that follow the exercises'. The last three are there only if there is a value.
_COLUMNS = ("score", "status", "typed", "file", "note", "id", "name", "uploaded")
_KINDS = {".ipynb": MAX_NOTEBOOK_BYTES, GRADESCOPE_LIST: MAX_LIST_BYTES}


def _read(folder: PathLike | Iterable[PathLike]) -> tuple[list[File], dict[str, bytes]]:
    """The hand-ins, and Gradescope's lists of who made them."""
    files, lists = [], {}
    for path, name, data, why, damaged in hand_ins(folder, _KINDS):
        if name.name == GRADESCOPE_LIST and data is not None:
            lists[path] = data
        elif data is not None:
            try:
                files.append(File(path, read_notebook(data)))
            except ValueError as error:
                files.append(File(path, None, str(error), damaged=True))
        elif damaged or not is_the_sites_own(path):
            files.append(File(path, None, why, damaged))
    return files, lists


def _table(sheets: dict[Owner, Sheet], titles: list[str], by: str | None) -> pd.DataFrame:
    import pandas as pd

    def texts(owner: Owner, sheet: Sheet) -> list[str]:
        times = [work.upload.time for work in sheet.works if work.upload and work.upload.time]
        return [
            ", ".join(sheet.statuses) or "ok",
            next((work.file.typed for work in reversed(sheet.works) if work.file.typed), ""),
            "; ".join(work.file.path for work in sheet.works),
            "; ".join(remark.words for remark in sheet.remarks),
            owner.id if by is None else "",
            owner.student.name if owner.student and by is not None else "",
            f"{max(times):%Y-%m-%d %H:%M}" if times else "",
        ]

    index = pd.Index([as_cell(owner.label) for owner in sheets], name="student")
    rights = [{title: m.right for title, m in sheet.marks.items()} for sheet in sheets.values()]
    marks = {title: [row.get(title) for row in rights] for title in titles}
    table = pd.DataFrame(marks, index=index, dtype="boolean")
    table["score"] = [sheet.score for sheet in sheets.values()]
    columns = zip(*(texts(*pair) for pair in sheets.items()), strict=True)
    for heading, cells in zip(_COLUMNS[1:], columns, strict=True):
        if any(cells) or heading not in _COLUMNS[-3:]:
            table.insert(len(table.columns), heading, [*map(as_cell, cells)], heading in titles)
    return table


def a_few(names: list[str]) -> str:
    """Names for a warning."""
    return "; ".join(names[:10]) + f", and {len(names) - 10} more" * (len(names) > 10)


def _warn_of(sheets: dict[Owner, Sheet], skipped: list[str]) -> None:
    amiss: dict[str, list[str]] = defaultdict(list)
    for owner, sheet in sheets.items():
        for status in sheet.statuses:
            amiss[status].append(owner.label)
    lines = [f"{what}: {a_few(who)}" for what, who in {**amiss, "skipped": skipped}.items() if who]
    if lines:
        warn("\n- ".join(["some hand-ins need a look; see the table's notes:", *lines]))


def _set_for_all(sheets: dict[Owner, Sheet]) -> set[str]:
    """The exercises that most hand-ins hold. One from a site that has none of them is flagged."""
    marked = [sheet for sheet in sheets.values() if sheet.marks]
    counts = Counter(title for sheet in marked for title in sheet.marks)
    usual = {title for title, count in counts.items() if 2 * count > len(marked)}
    labs = {EXERCISES[title].lab for title in usual}
    for sheet in marked:
        own = {mark.exercise.lab for mark in sheet.marks.values()}
        if labs and own - labs and all(work.upload for work in sheet.works):
            words = f"the score counts {', '.join(sorted(own - labs))}, which most did not hand in"
            sheet.remarks.append(Remark("other lab", words))
    return usual


def _by_name(exercises: Exercise | str | Iterable[Exercise | str]) -> dict[str, Exercise]:
    found: dict[str, Exercise] = {}
    for one in [exercises] if isinstance(exercises, Exercise | str) else exercises:
        one = one if isinstance(one, Exercise) else built_in(one)
        if found.setdefault(one.name, one) is not one or one.name in _COLUMNS[:-3]:
            raise ValueError(f"two columns would be called {quote(one.name)}: rename the exercise")
    return found


def grade(
    folder: PathLike | Iterable[PathLike],
    students: ClassList | None = None,
    exercises: Exercise | str | Iterable[Exercise | str] | None = None,
    *,
    by: str | None = None,
    feedback: PathLike | None = None,
) -> pd.DataFrame:
    """Mark handed-in notebooks, running none of their code and trusting none of their ticks.

    A notebook belongs to whoever uploaded it, if a course site named the file, and otherwise to the
    name typed in it. Its latest answer to each exercise is compared with that student's key. Each
    mark agrees with the tick that they saw, or the status is not ``ok`` and a warning says so.

    Args:
        folder: a folder, a zip, a notebook or a list of those, with any subfolders and zips inside.
        students: a class list, as in ``answer_key``, such as the site's own export.
        exercises: your own, or the names of the labs' to mark. The default is all of the labs'
            that the notebooks hold.
        by: the heading of the column, such as a login, that students type in place of their name.
            Their work is marked on that value's deals alone.
        feedback: a folder in which to write a page for each student, with the right answers.

    Returns:
        A row a student. Each exercise is ``True``, ``False`` or, if unanswered, ``NA``; then come
        ``score``, ``status``, the name as ``typed``, the ``file`` and a ``note``; and where they
        are known, the student's ``id`` (or with ``by``, their ``name``) and when they ``uploaded``.
    """
    if isinstance(students, Exercise) or (
        isinstance(students, list | tuple) and any(isinstance(one, Exercise) for one in students)
    ):
        raise TypeError("the class list comes second: write exercises= before the exercises")
    if by is not None and students is None:
        raise ValueError("by= names a column of the class list: pass that list too")
    if isinstance(feedback, bool):
        raise TypeError("feedback is the folder to write the pages in, such as 'pages'")
    roster = None if students is None else Roster(read_class(students, by))
    known = EXERCISES if exercises is None else _by_name(exercises)
    files, lists = _read(folder)
    skipped = [f"{f.path} {f.why}" for f in files if not (f.notebook or f.damaged)]
    owners = find_owners(files, lists, roster, by)
    if len(skipped) == len(files) or not owners:
        raise ValueError("\n- ".join(["there are no notebooks to grade", *skipped[:10]]))
    sheets = {owner: mark_student(owner, known, all_labs=exercises is None) for owner in owners}
    seen = sorted({title for sheet in sheets.values() for title in sheet.marks}, key=in_order)
    marked = [known[t] for t in (seen if exercises is None else known) if known[t].has_key]
    usual = _set_for_all(sheets) if exercises is None else {*known}
    table = _table(sheets, [one.name for one in marked], by)
    points = {one.name: one.points for one in marked}
    out_of = sum(points.get(title, 0) for title in usual)
    table.attrs |= {"skipped": skipped, "points": points, "out_of": out_of}
    if feedback is not None:
        write_pages(sheets, marked, usual, feedback)
    _warn_of(sheets, skipped)
    return table
