"""Pages for students to read: their feedback, with their answers beside the right ones."""

from __future__ import annotations

import base64
import contextlib
import re
from collections.abc import Mapping, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..common.files import PathLike, write_atomically
from ..game import Game, card_label
from ..odds import Answer
from ..simulation import Comparison, Runs
from .checking import written
from .exercises import Exercise, LabExercise, Solved, UnsuitableError, solved
from .keys import NUMBERS
from .notebooks import questions, solutions

if TYPE_CHECKING:
    import jinja2

    from .grading import Sheet
    from .owners import Owner

#: How a feedback page begins, in every release.
_OUR_PAGE = re.compile(rb"(?s)<!doctype html>.*img-src data:; style-src.*<title>Feedback for ")
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)\d)\.html")


class Question(NamedTuple):
    """An exercise as one student's page shows it.

    Attributes:
        text: the wording, a paragraph at a time.
        repeats: the title of the exercise above it that shows the same position, if any.
    """

    exercise: Exercise
    title: str
    text: list[str]
    solved: Solved | None
    repeats: str
    explanation: str
    working: str


def _questions(found: Mapping[Exercise, Solved | None]) -> list[Question]:
    result, drawn = [], dict[str, str]()
    for exercise, own in found.items():
        title, text, explanation = exercise.name, [], ""
        if isinstance(exercise, LabExercise):
            solution = solutions()[exercise.name]
            title, explanation = NUMBERS[exercise.name], solution.words
            text = [*filter(None, [solution.setting, questions()[exercise.name]])]
        repeats = working = ""
        if own:
            answer = own.key.answer
            working = answer.working if isinstance(answer, Answer) else own.key.working
            if own.asked.position:
                repeats = drawn.get(own.asked.position, "")
                drawn.setdefault(own.asked.position, title)
        result.append(Question(exercise, title, text, own, repeats, explanation, working))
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

    def picture(game: Game, theme: str) -> str:
        return base64.b64encode(game.picture(theme=theme).svg.encode()).decode()

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.filters.update(prose=prose, picture=picture, written=written, card_label=card_label)
    templates.tests.update(
        game=lambda shown: isinstance(shown, Game),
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
    found: dict[Exercise, Solved | None] = {}
    for exercise in exercises:
        mark = sheet.marks.get(exercise.name)
        found[exercise] = mark.solved if mark else None
        if found[exercise] is None and answered and deals:
            with contextlib.suppress(UnsuitableError):
                found[exercise] = solved(exercise, deals[-1])
    return _render(
        "feedback.html",
        name=owner.student.name if owner.student and owner.student.name else owner.label,
        sheet=sheet,
        answered=answered,
        total=sum(exercise.points for exercise in exercises),
        questions=_questions(found),
    )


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


def _is_feedback(path: Path) -> bool:
    if path.suffix != ".html" or not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_OUR_PAGE.match(file.read(500)))


def write_feedback(
    sheets: Mapping[Owner, Sheet], exercises: Sequence[Exercise], to: PathLike
) -> None:
    """Write each student's page into a folder, in place of all that an earlier grading left."""
    folder = Path(to).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    pages = {owner: _feedback(owner, sheet, exercises) for owner, sheet in sheets.items()}
    for path in filter(_is_feedback, list(folder.iterdir())):
        path.unlink()
    taken = {path.name.casefold() for path in folder.iterdir()}
    for owner, page in pages.items():
        write_atomically(folder / _file_name(owner, taken), page)
