"""A class's marks: which of a student's checks and notebooks count, and whether each is right."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ..common.files import PathLike
from ..common.hand_ins import hand_ins
from ..common.messages import a_few, quote, warn
from ..common.tables import as_cell
from .checking import TICKS, Asked, diagnosis, written
from .exercises import Exercise, Solved, UnsuitableError, solved
from .hand_ins import (
    GRADESCOPE_LIST,
    MAX_LIST_BYTES,
    MAX_NOTEBOOK_BYTES,
    Record,
    is_the_sites_own,
    read_notebook,
)
from .keys import EXERCISES, Exercises, by_name, of_lab
from .owners import File, Owner, Remark, Work, find_owners
from .pages import write_feedback
from .students import LABS, NOBODY, ClassList, Roster, alike, folded, is_named, read_class

if TYPE_CHECKING:
    import pandas as pd


#: The columns that follow the exercises'. The last three are there only if there is a value.
_COLUMNS = ("score", "status", "out_of", "typed", "file", "note", "id", "name", "uploaded")
_KINDS = {".ipynb": MAX_NOTEBOOK_BYTES, GRADESCOPE_LIST: MAX_LIST_BYTES}
#: Ends the note of a missing student, if a file that was not read belongs to nobody.
UNLESS_SKIPPED = "unless it is among the skipped files"


class Mark(NamedTuple):
    """One exercise of one notebook: ``right`` is ``None`` if it was not answered, or has no key."""

    exercise: Exercise
    record: Record
    right: bool | None = None
    solved: Solved | None = None

    @property
    def diagnosis(self) -> str | None:
        """What went wrong with a wrong answer, if that can be told."""
        if self.solved is None or self.record.answer is None:
            return None
        return diagnosis(self.record.answer, self.solved.key, self.exercise.tolerance)


@dataclass
class Sheet:
    """The marks of a notebook, or of all that count for a student."""

    works: list[Work]
    marks: dict[str, Mark] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)

    @property
    def score(self) -> float:
        """The points of the right answers."""
        return round(sum(mark.exercise.points for mark in self.marks.values() if mark.right), 9)

    @property
    def statuses(self) -> list[str]:
        """What is amiss, in a word or two each."""
        return list(dict.fromkeys(remark.status for remark in self.remarks if remark.status))


def _differ(recorded: str, expected: str) -> bool:
    """Whether two digests disagree, so far as both are known."""
    return not (recorded.startswith(expected) or expected.startswith(recorded))


def _disagreement(mark: Mark, last: Record, asked: Asked, deal: str) -> Remark | None:
    """Why a mark may not be the tick that the student last saw."""
    record, title = mark.record, mark.exercise.name
    ticked = "" if last.correct is None else f", and showed {TICKS[last.correct]}"
    if is_named(record.name) and folded(record.name) != folded(deal):
        made = f"some checks were made as {quote(record.name)}"
        return Remark("mixed names", f"{made}, and are marked on the deal of {quote(deal)}")
    if _differ(record.asked.question, asked.question) or record.asked.lab not in ("", asked.lab):
        return Remark("mismatch", f"{title} was checked as another question or lab{ticked}")
    if _differ(record.asked.position, asked.position):
        where = "a position that is not this student's own"
        return Remark("mismatch", f"{title} was checked on {where}{ticked}")
    if last is not record and last.correct is not None and last.correct != mark.right:
        return Remark("mismatch", f"{title} was last run with no answer, so an earlier run counts")
    if last.correct is not None and last.correct != mark.right:
        why = "" if is_named(record.name) else ": it was checked without a name"
        verdict = "right" if mark.right else "wrong"
        return Remark("mismatch", f"{title} showed {TICKS[last.correct]}, but is {verdict}{why}")
    return None


def _mark(exercise: Exercise, records: list[Record], work: Work) -> tuple[Mark, Iterator[Remark]]:
    """The latest check that has an answer counts."""
    answered = [record for record in records if record.answer is not None]
    record, remarks = (answered or records)[-1], list[Remark | None]()
    deal = work.deal or NOBODY
    if work.any_spelling and folded(record.name) != folded(deal) and alike(record.name, deal):
        deal = record.name
        remarks.append(Remark("", f"some checks are on the deals of the spelling {quote(deal)}"))
    mark = Mark(exercise, record)
    if record.answer is not None and exercise.has_key:
        with suppress(UnsuitableError):  # which ``_mark_student`` reports
            own = solved(exercise, deal)
            right = own.key.accepts(record.answer, exercise.tolerance)
            mark = Mark(exercise, record, right, own)
            remarks.append(_disagreement(mark, records[-1], own.asked, deal))
        others = [one.answer for one in answered if one.answer not in (None, record.answer)]
        if others:
            tries = ", ".join(list(dict.fromkeys(written(one or 0) for one in others))[-3:])
            counts = f"the latest try, {written(record.answer)}, counts"
            remarks.append(Remark("", f"{exercise.name}: {counts}, and not {tries}"))
    return mark, filter(None, remarks)


def _mark_notebook(work: Work, exercises: Mapping[str, Exercise], all_labs: bool) -> Sheet:
    path, notebook = work.file.path, work.file.notebook
    if notebook is None:
        return Sheet([work], {}, [Remark("unreadable", f"{path} {work.file.why}")])
    sheet, unknown = Sheet([work], {}, [*work.remarks]), []
    for title, records in notebook.records.items():
        if all_labs:  # an instructor's own exercise may have the name of one of the labs'
            own = [one for one in records if one.asked.question.startswith("own")]
            if own or title not in exercises:
                unknown.append(title)
            records = [one for one in records if one not in own]
        if records and title in exercises:
            sheet.marks[title], remarks = _mark(exercises[title], records, work)
            sheet.remarks += remarks
    if notebook.unrecorded:
        words = f"{path} shows a check whose answer was not saved: have it run again"
        sheet.remarks.append(Remark("unrecorded", words))
    elif not notebook.records:
        words = f"{path} records no checks: it was not run, or saved without its outputs"
        sheet.remarks.append(Remark("empty", words))
    if unknown:
        titles = ", ".join(map(quote, sorted(unknown)[:20]))
        sheet.remarks.append(Remark("no key", f"pass exercises= to mark {titles}"))
    elif notebook.records and not sheet.marks:
        sheet.remarks.append(Remark("empty", f"{path} has none of these exercises"))
    if work.upload and work.upload.late:
        sheet.remarks.append(Remark("", "the site marks it late"))
    return sheet


def _attempt(sheet: Sheet) -> float:
    return sheet.works[0].upload.attempt if sheet.works[0].upload else 0


def _precedence(sheet: Sheet) -> tuple[float, int, str]:
    """By attempt; then the fuller notebook, ``lab (1)`` after ``lab``, and ``10`` after ``9``."""
    stem = re.sub(r"(?i)\.ipynb(\.\w+)?$", "", sheet.works[0].file.path)
    answers = sum(mark.right is not None for mark in sheet.marks.values())
    return _attempt(sheet), answers, re.sub(r"\d+", lambda d: d[0].zfill(20), stem).casefold()


def _replaces(later: Sheet, earlier: Sheet) -> bool:
    """A new attempt replaces a whole lab. Otherwise only notebooks that overlap are rivals."""
    if _attempt(later) > _attempt(earlier) > 0:
        labs = [{mark.exercise.lab for mark in one.marks.values()} for one in (later, earlier)]
        return bool(labs[0] & labs[1] or (labs[0] and not labs[1]))
    return bool(later.marks.keys() & earlier.marks.keys())


def _mark_student(owner: Owner, exercises: Mapping[str, Exercise], all_labs: bool) -> Sheet:
    """A student's notebooks as one sheet. Of two on the same exercises, only one counts."""
    whole, counted = Sheet([], {}, [*owner.remarks]), list[Sheet]()
    works = [work for work in owner.works if work.file.notebook or work.file.damaged]
    for sheet in sorted((_mark_notebook(w, exercises, all_labs) for w in works), key=_precedence):
        for earlier in [old for old in counted if _replaces(sheet, old)]:
            counted.remove(earlier)
            old, new = earlier.works[0].file.path, sheet.works[0].file.path
            if _attempt(sheet) > _attempt(earlier) > 0:
                remark = Remark("", f"the last attempt counts; {old} scores {earlier.score}")
            else:
                remark = Remark("duplicate", f"{old} scores {earlier.score}, but {new} is counted")
            whole.remarks.append(remark)
        counted.append(sheet)
    for sheet in counted:
        whole.works += sheet.works
        whole.marks |= sheet.marks
        whole.remarks += sheet.remarks
    for title, exercise in exercises.items() if whole.marks and not all_labs else ():
        if exercise.has_key and not (title in whole.marks and whole.marks[title].solved):
            try:  # nobody loses a point for leaving out a question that has no answer
                solved(exercise, whole.works[-1].deal or NOBODY)
            except UnsuitableError as error:
                whole.remarks.append(
                    Remark("no key", f"{title} has no answer on this deal: {error}")
                )
    if not works and owner.works:
        file = owner.works[-1].file
        whole.remarks.append(Remark("unreadable", f"{file.path} {file.why}, not a notebook"))
    elif not works:
        whole.remarks.append(Remark("missing", "no notebook is theirs"))
    whole.remarks = list(dict.fromkeys(whole.remarks))
    return whole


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


def _table(sheets: dict[Owner, Sheet], points: dict[str, float], by: str | None) -> pd.DataFrame:
    import pandas as pd

    def texts(owner: Owner, sheet: Sheet) -> list[str]:
        times = [work.upload.time for work in sheet.works if work.upload and work.upload.time]
        return [
            next((work.file.typed for work in reversed(sheet.works) if work.file.typed), ""),
            "; ".join(work.file.path for work in sheet.works),
            "; ".join(remark.words for remark in sheet.remarks),
            owner.id if by is None else "",
            owner.student.name if owner.student and by is not None else "",
            f"{max(times):%Y-%m-%d %H:%M}" if times else "",
        ]

    index = pd.Index([as_cell(owner.label) for owner in sheets], name="student")
    rights = [{title: m.right for title, m in sheet.marks.items()} for sheet in sheets.values()]
    marks = {title: [row.get(title) for row in rights] for title in points}
    table = pd.DataFrame(marks, index=index, dtype="boolean")
    table["score"] = [sheet.score for sheet in sheets.values()]
    table["status"] = [", ".join(sheet.statuses) or "ok" for sheet in sheets.values()]
    table["out_of"] = round(sum(points.values()), 9)
    columns = zip(*(texts(*pair) for pair in sheets.items()), strict=True)
    for heading, cells in zip(_COLUMNS[3:], columns, strict=True):
        if any(cells) or heading not in _COLUMNS[-3:]:
            table.insert(len(table.columns), heading, [*map(as_cell, cells)], heading in points)
    return table


def _warn_of(sheets: dict[Owner, Sheet], skipped: list[str]) -> None:
    amiss: dict[str, list[str]] = defaultdict(list)
    for owner, sheet in sheets.items():
        for status in sheet.statuses:
            amiss[status].append(owner.label)
    amiss["skipped"] = skipped
    lines = [f"{what}: {'; '.join(a_few(who))}" for what, who in amiss.items() if who]
    if lines:
        warn("\n- ".join(["some hand-ins need a look; see the table's notes:", *lines]))


def _labs_set(sheets: list[Sheet]) -> list[Exercise]:
    """All the exercises of the labs that most hand-ins hold. Work on any other is set aside."""
    held = [{mark.exercise.lab for mark in sheet.marks.values()} for sheet in sheets if sheet.marks]
    counts = Counter(lab for labs in held for lab in labs)
    if any(work.upload for sheet in sheets for work in sheet.works):
        usual = {lab for lab, count in counts.items() if 2 * count > len(held)}
    else:  # a plain folder is no one assignment, and may hold a term's labs
        usual = {lab for lab, count in counts.items() if 2 * count >= len(held)} or {*counts}
    for sheet in sheets:
        others = sorted({mark.exercise.lab for mark in sheet.marks.values()} - usual)
        if others:
            sheet.marks = {title: m for title, m in sheet.marks.items() if m.exercise.lab in usual}
            words = f"{', '.join(others)}, which most did not hand in, counts only with exercises="
            sheet.remarks.append(Remark("" if sheet.marks else "other lab", words))
    return [one for lab in sorted(LABS) for one in of_lab(lab) if one.lab in usual]


def _allow_for_strays(sheets: dict[Owner, Sheet], files: list[File]) -> None:
    """A file with no owner, such as a PDF in a plain folder, may be a missing student's."""
    owned = {work.file.path for owner in sheets for work in owner.works}
    strays = [f.path for f in files if f.path not in owned and not f.notebook]
    if any(not path.lower().endswith((".csv", ".xlsx", ".xls", ".txt")) for path in strays):
        for sheet in sheets.values():
            if "missing" in sheet.statuses:
                sheet.remarks.append(Remark("", UNLESS_SKIPPED))


def grade(
    folder: PathLike | Iterable[PathLike],
    students: ClassList | None = None,
    exercises: Exercises | None = None,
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
        exercises: your own, the names of the labs', or a lab's number. The default is every
            exercise of the lab that most of the notebooks hold.
        by: the heading of the column, such as a login, that students type in place of their name.
            Their work is marked on that value's deals alone.
        feedback: a folder in which to write a page for each student, with the right answers.

    Returns:
        A row a student. Each exercise is ``True``, ``False`` or, if unanswered, ``NA``; then come
        ``score``, ``status``, the total as ``out_of``, the name as ``typed``, the ``file`` and a
        ``note``; and where they are known, the student's ``id`` (or with ``by``, their ``name``)
        and when they ``uploaded``.
    """
    second = students if isinstance(students, list | tuple) else [students]
    if any(isinstance(one, Exercise) for one in second):
        raise TypeError("the class list comes second: write exercises= before the exercises")
    if by is not None and students is None:
        raise ValueError("by= names a column of the class list: pass that list too")
    if isinstance(feedback, bool):
        raise TypeError("feedback is the folder to write the pages in, such as 'pages'")
    roster = None if students is None else Roster(read_class(students, by, anonymous=True))
    known = EXERCISES if exercises is None else by_name(exercises)
    for name in {*known} & {*_COLUMNS[:-3]}:
        raise ValueError(f"two columns would be called {quote(name)}: rename the exercise")
    files, lists = _read(folder)
    skipped = [f"{f.path} {f.why}" for f in files if not (f.notebook or f.damaged)]
    owners = find_owners(files, lists, roster, by)
    if len(skipped) == len(files) or not owners:
        raise ValueError("\n- ".join(["there are no notebooks to grade", *skipped[:10]]))
    sheets = {owner: _mark_student(owner, known, all_labs=exercises is None) for owner in owners}
    asked = _labs_set([*sheets.values()]) if exercises is None else known.values()
    marked = [one for one in asked if one.has_key]
    _allow_for_strays(sheets, files)
    points = {one.name: one.points for one in marked}
    table = _table(sheets, points, by)
    table.attrs |= {"skipped": skipped, "points": points, "out_of": sum(points.values())}
    if feedback is not None:
        write_feedback(sheets, marked, feedback)
    _warn_of(sheets, skipped)
    return table
