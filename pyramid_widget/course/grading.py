"""Marking a class's notebooks from the answers recorded in them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..common.files import PathLike
from ..game import quote, warn
from ..simulation import hand_ins
from .checking import matches
from .class_lists import ClassList, read_class
from .exercises import EXERCISES, Exercise, UnsuitableError, built_in
from .names import NOBODY, folded, is_named, spellings
from .recorded_answers import Paper, read_paper

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ("score", "status", "typed", "file", "note")


@dataclass
class _Row:
    student: str
    marks: dict[str, bool | None] = field(default_factory=dict)
    #: What is amiss, in a word, and its explanation.
    problems: list[tuple[str, str]] = field(default_factory=list)
    typed: str = ""
    files: list[str] = field(default_factory=list)

    @property
    def score(self) -> int:
        return sum(map(bool, self.marks.values()))


def _mark(path: str, paper: Paper, exercises: dict[str, Exercise], strict: bool) -> _Row:
    row = _Row(paper.name or path, typed=paper.name, files=[path])
    if not paper.name:
        row.problems.append(("unnamed", "it has no name, so it is marked on the practice deal"))
    if not paper.records:
        row.problems.append(
            ("empty", f"{path} records no checks: it was not run, or saved without its outputs")
        )
    strangers = set()
    for title, (name, _, answer) in paper.records.items():
        if title not in exercises:
            continue
        row.marks[title] = None
        if answer is None or not exercises[title].has_key:
            continue
        if not is_named(name) or not spellings(name) & spellings(paper.name):
            strangers |= {name} if is_named(name) else set()
            name = paper.name or NOBODY
        try:
            row.marks[title] = matches(answer, exercises[title].__key__(name).answer)
        except UnsuitableError as error:
            row.problems.append(("no key", f"{title} has no answer on this deal: {error}"))
    if strangers:
        names = ", ".join(map(quote, sorted(strangers)))
        row.problems.append(
            ("mixed names", f"some checks were made as {names}, and are marked on this name's deal")
        )
    if not strict and (unknown := paper.records.keys() - exercises.keys()):
        titles = ", ".join(map(quote, sorted(unknown)))
        row.problems.append(("no key", f"pass exercises= to mark {titles}"))
    elif paper.records and not row.marks:
        row.problems.append(("empty", f"{path} has none of these exercises"))
    return row


def _precedence(row: _Row) -> tuple[int, str]:
    """The fuller notebook is later, then ``lab (1)`` after ``lab``, and ``10`` after ``9``."""
    stem = re.sub(r"\d+", lambda digits: digits[0].zfill(20), row.files[0].rpartition(".")[0])
    return sum(mark is not None for mark in row.marks.values()), stem.casefold()


def _merged(student: str, rows: list[_Row]) -> _Row:
    """A student's notebooks as one row. Of two on the same exercises, only one counts."""
    whole, counted = _Row(student), list[_Row]()
    for row in sorted(rows, key=_precedence):
        for earlier in [old for old in counted if old.marks.keys() & row.marks.keys()]:
            counted.remove(earlier)
            words = f"{earlier.files[0]} scores {earlier.score}, but {row.files[0]} is counted"
            whole.problems.append(("duplicate", words))
        counted.append(row)
    for row in counted:
        whole.marks |= row.marks
        whole.problems += row.problems
        whole.files += row.files
        whole.typed = row.typed
    return whole


def _by_student(rows: list[_Row], listed: list[str] | None) -> list[_Row]:
    """The class list's rows in its order, and then the others."""
    exact: dict[str, list[str]] = defaultdict(list)
    loose: dict[str, set[str]] = defaultdict(set)
    for name in listed or ():
        exact[folded(name)].append(name)
        for spelling in spellings(name):
            loose[spelling].add(folded(name))
    groups: dict[str, list[_Row]] = defaultdict(list)
    for row in filter(lambda row: row.typed, rows):
        own = folded(row.typed)
        alike = {own} if own in exact else set().union(*map(loose.__getitem__, spellings(own)))
        if listed is not None and len(alike) != 1:
            how = "fits several names on" if alike else "is not on"
            row.problems.append(("not listed", f"{quote(row.typed)} {how} the class list"))
        groups[alike.pop() if len(alike) == 1 else own].append(row)
    result = []
    for name in listed or ():
        result.append(row := _merged(name, groups.get(folded(name), [])))
        if not row.files:
            row.problems.append(("missing", "no notebook has this name"))
        elif len(exact[folded(name)]) > 1:
            row.problems.append(("duplicate", "two students have this name: check whose this is"))
    others = [_merged(group[0].typed, group) for own, group in groups.items() if own not in exact]
    others.sort(key=lambda row: folded(row.student))
    return [*result, *others, *(row for row in rows if not row.typed)]


def _as_text(text: str) -> str:
    """Guard what a spreadsheet would run as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def _table(rows: list[_Row], titles: list[str]) -> pd.DataFrame:
    import pandas as pd

    index = pd.Index([_as_text(row.student) for row in rows], name="student")
    marks = {title: [row.marks.get(title) for row in rows] for title in titles}
    table = pd.DataFrame(marks, index=index, dtype="boolean")
    table["score"] = [row.score for row in rows]
    table["status"] = [", ".join(dict(row.problems)) or "ok" for row in rows]
    table["typed"] = [_as_text(row.typed) for row in rows]
    table["file"] = [_as_text("; ".join(row.files)) for row in rows]
    table["note"] = [_as_text("; ".join(why for _, why in row.problems)) for row in rows]
    return table


def _warn_of(rows: list[_Row], skipped: list[str]) -> None:
    amiss: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        for status in dict(row.problems):
            amiss[status].append(row.student)
    lines = [
        f"{status}: {'; '.join(names[:10])}" + f", and {len(names) - 10} more" * (len(names) > 10)
        for status, names in {**amiss, "skipped": skipped}.items()
        if names
    ]
    if lines:
        warn("\n- ".join(["some hand-ins need a look; see the table's notes:", *lines]))


def _by_name(exercises: Exercise | str | Iterable[Exercise | str]) -> dict[str, Exercise]:
    found: dict[str, Exercise] = {}
    for one in [exercises] if isinstance(exercises, Exercise | str) else exercises:
        one = one if isinstance(one, Exercise) else built_in(one)
        if found.setdefault(one.name, one) is not one or one.name in _COLUMNS:
            raise ValueError(f"two columns would be called {quote(one.name)}: rename the exercise")
    return found


def grade(
    folder: PathLike | Iterable[PathLike],
    students: ClassList | None = None,
    exercises: Exercise | str | Iterable[Exercise | str] | None = None,
) -> pd.DataFrame:
    """Mark handed-in notebooks, running none of their code and trusting none of their ticks.

    Each check's recorded answer is compared with the key for the name that the student typed.
    A warning names whatever is missing, unreadable, duplicate or unnamed.

    Args:
        folder: a folder, a zip, a notebook or a list of those, with any subfolders and zips inside.
        students: a class list, as in ``answer_key``. Accents, punctuation and word order may differ
            from what the students typed.
        exercises: your own, or the names of the labs' to mark. The default is all of the labs'
            that the notebooks hold.

    Returns:
        A row a student. Each exercise is ``True``, ``False`` or, if unanswered, ``NA``; then come
        ``score``, ``status``, the name as ``typed``, the ``file`` and a ``note``.
    """
    if isinstance(students, Exercise) or (
        isinstance(students, list | tuple) and any(isinstance(one, Exercise) for one in students)
    ):
        raise TypeError("the class list comes second: write exercises= before the exercises")
    listed = None if students is None else read_class(students)
    known = EXERCISES if exercises is None else _by_name(exercises)
    rows, skipped = [], []
    for file in hand_ins(folder, {".ipynb": 20_000_000}):
        why = file.why
        if file.data is not None:
            try:
                paper = read_paper(file.data)
            except ValueError as error:
                why = str(error)
            else:
                rows.append(_mark(file.path, paper, known, strict=exercises is not None))
                continue
        if file.data is None and not file.damaged:
            skipped.append(f"{file.path} {why}")
        else:
            rows.append(_Row(file.path, {}, [("unreadable", f"it {why}")], files=[file.path]))
    if not rows:
        raise ValueError("\n- ".join(["there are no notebooks to grade", *skipped[:10]]))
    titles = sorted({t for row in rows for t in row.marks}) if exercises is None else list(known)
    table = _table(rows := _by_student(rows, listed), [t for t in titles if known[t].has_key])
    table.attrs["skipped"] = skipped
    _warn_of(rows, skipped)
    return table
