"""Pages for students to read: sheets of exercises to print, and feedback on their answers."""

from __future__ import annotations

import base64
import contextlib
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..common.files import PathLike, write_atomically
from ..game import Game, Rules, View, card_label
from ..simulation import Comparison, Runs
from .checking import Key, written
from .exercises import Exercise, LabExercise, Shown, UnsuitableError, solved, to_print, wording
from .keys import NUMBERS, Exercises, by_name
from .notebooks import questions, solutions
from .students import ClassList, read_class

if TYPE_CHECKING:
    import jinja2

    from .grading import Sheet
    from .owners import Owner

#: How each of our pages begins, in every release, as far as its title.
_OUR_PAGE = re.compile(rb"(?s)<!doctype html>.*img-src data:; style-src.*<title>(\w+)")
#: The sentences of a lab's question that make sense only in its notebook.
_ON_SCREEN = re.compile(r"(Click |Put [\w ]+ in place of the dots)[^.]*\. ")
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)\d)\.html")


class Question(NamedTuple):
    """An exercise as one student's page shows it.

    Attributes:
        text: the wording, a paragraph at a time. Only a lab's is Markdown.
        repeats: the title of the exercise above it that shows the same position, if any.
        explanation: a lab's worked solution.
    """

    exercise: Exercise
    title: str
    text: list[str]
    position: Any
    repeats: str
    key: Key | None
    explanation: str


def _questions(found: Iterable[Shown]) -> list[Question]:
    result: list[Question] = []
    for exercise, position, key in found:
        title, text, explanation = exercise.name, wording(exercise).splitlines(), ""
        if isinstance(exercise, LabExercise):
            solution = solutions()[exercise.name]
            title, explanation = NUMBERS[exercise.name], solution.words
            text = [solution.setting, _ON_SCREEN.sub("", questions()[exercise.name])]
        shown = position.view if isinstance(position, Game) else position
        same = (one.title for one in result if isinstance(shown, View) and shown == one.position)
        result.append(Question(exercise, title, text, shown, next(same, ""), key, explanation))
    return result


@cache
def _templates() -> jinja2.Environment:
    import jinja2
    from markupsafe import Markup

    def prose(text: str) -> Markup:
        """The little Markdown that questions and solutions use: `code` and *stress*."""
        parts = escape(text).split("`")
        parts[::2] = [re.sub(r"\B\*(\w[^*]*?)\b\*\B", r"<i>\1</i>", one) for one in parts[::2]]
        return Markup(re.sub("`([^`]*)`", r"<code>\1</code>", "`".join(parts)))

    def picture(view: View, theme: str) -> str:
        return base64.b64encode(view.picture(theme=theme).svg.encode()).decode()

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.filters.update(prose=prose, picture=picture, written=written, card_label=card_label)
    templates.tests.update(
        labs=lambda exercise: isinstance(exercise, LabExercise),
        view=lambda shown: isinstance(shown, View),
        rules=lambda shown: isinstance(shown, Rules),
        runs=lambda shown: isinstance(shown, Runs),
        comparison=lambda shown: isinstance(shown, Comparison),
    )
    return templates


def _render(template: str, **values: object) -> bytes:
    return _templates().get_template(template).render(values).encode(errors="replace")


def _feedback(owner: Owner, sheet: Sheet, exercises: Sequence[Exercise]) -> bytes:
    # Someone who has answered nothing may yet do so, and is shown no key.
    answered = any(mark.right is not None for mark in sheet.marks.values())
    deals = [work.deal for work in sheet.works if work.deal]
    found = []
    for exercise in exercises:
        mark = sheet.marks.get(exercise.name)
        own = mark.solved if mark else None
        if own is None and answered and deals:
            with contextlib.suppress(UnsuitableError):
                own = solved(exercise, deals[-1])
        found.append((exercise, own.position if own else None, own.key if own else None))
    name = owner.student.name if owner.student and owner.student.name else owner.label
    marks = {"sheet": sheet, "answered": answered, "total": sum(one.points for one in exercises)}
    return _render("feedback.html", name=name, questions=_questions(found), **marks)


def _file_name(owner: Owner, taken: set[str]) -> str:
    """A name that any system allows, and that differs from the others by more than capitals."""
    text = f"{owner.label} ({owner.id})" if owner.id not in ("", owner.label) else owner.label
    safe = re.sub(r'[\0-\x1f/\\:*?"<>|]', "-", text).encode(errors="replace")[:150]
    stem = safe.decode(errors="ignore").strip(". ") or "student"
    name, copy = f"{stem}.html", 1
    while name.casefold() in taken or _RESERVED.fullmatch(name):
        copy += 1
        name = f"{stem} {copy}.html"
    taken.add(name.casefold())
    return name


def _kind_of(path: Path) -> bytes:
    """The first word of a page's title, if it is one of ours."""
    if path.suffix.lower() not in (".html", ".htm") or not path.is_file():
        return b""
    with path.open("rb") as file:
        found = _OUR_PAGE.match(file.read(500))
    return found[1] if found else b""


def write_feedback(
    sheets: Mapping[Owner, Sheet], exercises: Sequence[Exercise], to: PathLike
) -> None:
    """Write each student's page into a folder, in place of all that an earlier grading left."""
    folder = Path(to).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    pages = {owner: _feedback(owner, sheet, exercises) for owner, sheet in sheets.items()}
    for path in [path for path in folder.iterdir() if _kind_of(path) == b"Feedback"]:
        path.unlink()
    taken = {path.name.casefold() for path in folder.iterdir()}
    for owner, page in pages.items():
        write_atomically(folder / _file_name(owner, taken), page)


def handout(
    exercises: Exercises,
    students: ClassList,
    path: PathLike,
    *,
    key: PathLike | None = None,
    by: str | None = None,
) -> None:
    """Write one HTML file to print, in which each student's exercises start a new page.

    A sheet has their name, their positions, the questions and room to answer. It holds no answer.

    Args:
        exercises: your own, the names of the labs', or a lab's number.
        students: a class list, as in ``answer_key``.
        path: the file of sheets.
        key: another file, for each student's answers with their working.
        by: the heading of the column, such as a login, that chooses the deals in place of names.
    """
    if isinstance(key, bool):
        raise TypeError("key is the file to write the answers in, such as 'key.html'")
    targets = [Path(one).expanduser() for one in (path, key) if one is not None]
    for target in targets:
        if target.suffix.lower() not in (".html", ".htm"):
            raise ValueError(
                f"a handout is HTML, for a browser to print: call it {target.stem}.html"
            )
        if target.exists() and _kind_of(target) not in (b"Exercises", b"Key"):
            raise ValueError(f"{target.name} is no earlier handout: choose another name")
    if len({str(target.resolve()).casefold() for target in targets}) < len(targets):
        raise ValueError("give the key another name than the sheets")
    listed = read_class(students, by)
    if not listed:
        raise ValueError("the class list holds no names")
    names = [student.types for student in listed]
    columns = [to_print(one, names, key is not None) for one in by_name(exercises).values()]
    pages = [(student, _questions(row)) for student, *row in zip(listed, *columns, strict=True)]
    for target, template in zip(targets, ("sheets.html", "key.html"), strict=False):
        write_atomically(target, _render(template, pages=pages))
