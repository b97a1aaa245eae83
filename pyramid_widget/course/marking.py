"""One student's marks: which of their checks and notebooks count, and whether each is right."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..common.messages import quote
from .checking import TICKS, Asked, matches, written
from .exercises import Exercise, Solved, UnsuitableError
from .names import NOBODY, alike, folded, is_named
from .owners import Owner, Remark, Work
from .recorded_answers import Record


class Mark(NamedTuple):
    """One exercise of one notebook: ``right`` is ``None`` if it was not answered, or has no key."""

    exercise: Exercise
    record: Record
    right: bool | None = None
    solved: Solved | None = None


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
        return Remark("mismatch", f"{title} was last run with no number, so an earlier run counts")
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
        try:
            solved = exercise.__solved__(deal)
        except UnsuitableError as error:
            remarks.append(Remark("no key", f"{exercise.name} has no answer on this deal: {error}"))
        else:
            right = matches(record.answer, solved.key.answer, exercise.tolerance)
            mark = Mark(exercise, record, right, solved)
            asked = exercise.__asked__(solved.position)
            remarks.append(_disagreement(mark, records[-1], asked, deal))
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
            unknown += [title] * bool(own or title not in exercises)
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


def mark_student(owner: Owner, exercises: Mapping[str, Exercise], all_labs: bool) -> Sheet:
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
    if not works and owner.works:
        file = owner.works[-1].file
        whole.remarks.append(Remark("unreadable", f"{file.path} {file.why}, not a notebook"))
    elif not works:
        whole.remarks.append(Remark("missing", "no notebook is theirs"))
    whole.remarks = list(dict.fromkeys(whole.remarks))
    return whole
