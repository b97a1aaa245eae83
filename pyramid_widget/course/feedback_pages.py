"""A page for each student, with their answers beside the right ones. It needs no other file."""

from __future__ import annotations

import base64
import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from ..common.files import PathLike, write_atomically
from ..game import Game, card_label
from ..odds import Answer
from ..simulation import Comparison, Runs
from .catalog import NUMBERS
from .checking import Value, diagnosis, written
from .exercises import Exercise, LabExercise, Solved, UnsuitableError, digest_of
from .handouts import questions, solutions
from .marking import Mark, Sheet
from .owners import Owner

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Feedback for {name}</title>
<style>
:root {{ color-scheme: light dark }}
body {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 44rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: anywhere }}
section {{ border-left: 4px solid #c9821a; margin: 2rem 0; padding-left: 1rem }}
section.right {{ border-color: #1a7f37 }}
h2 {{ font-size: 1.15rem }}
img {{ max-width: min(100%, 26rem) }}
pre {{ background: #8882; padding: .5rem .75rem; white-space: pre-wrap }}
</style>
<main>
<h1>Feedback for {name}</h1>
<p>You scored <b>{score:g} out of {total:g}</b>.</p>
{body}
</main>
</html>
"""
_VERDICTS = {True: "✓ right", False: "✗ not right", None: "not answered"}
#: What a student needs to know of each status. The instructor's notes may name other students.
_STATUSES = {
    "missing": "No notebook of yours was found.",
    "unreadable": "A file of yours could not be read as a notebook.",
    "empty": "A notebook of yours holds no answers. Run its cells, and save it, before you upload.",
    "unnamed": "Your notebook has no name in its first cell.",
    "wrong name": "The name in your notebook's first cell is not the one that was expected.",
    "mixed names": "Some checks were run under another name. They are marked as yours.",
    "mismatch": "Some checks were not about the question or the position that is marked below.",
    "unrecorded": "Your notebook shows a check whose answer was not saved with it.",
    "other lab": "You handed in another lab than most of the class did.",
    "duplicate": "You handed in more than one notebook, and only one counts.",
}
_RESERVED = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")


def _prose(text: str) -> str:
    """The little Markdown that the labs' questions and solutions use."""
    text = re.sub(
        r"`([^`]+)`", lambda code: f"<code>{code[1]}</code>".replace("*", "&#42;"), escape(text)
    )
    return "<p>" + re.sub(r"\*([^*]+)\*", r"<i>\1</i>", text) + "</p>"


def _number(value: Value) -> str:
    text, decimal = written(value), f"{float(value):.4g}"
    return f"<b>{text}</b>" + f" (about {decimal})" * ("/" in text)


def _position(position: Any) -> str:
    if isinstance(position, Runs):
        return f"<p>Your run won {position.wins:,} of {position.n:,} games.</p>"
    if isinstance(position, Comparison):
        return f"<pre>{escape(position.table.to_string())}</pre>"
    if not isinstance(position, Game):
        return ""
    picture = base64.b64encode(position.picture().svg.encode()).decode()
    unseen = position.view.unseen
    cards = " ".join(f"{card_label(card)}\ufe0e" for card in unseen)
    return (
        f'<img alt="{escape(str(position))}" src="data:image/svg+xml;base64,{picture}">'
        + f"<p>The {len(unseen)} unseen cards: {cards}</p>" * bool(unseen)
    )


def _section(
    exercise: Exercise, mark: Mark | None, solved: Solved | None, shown: str
) -> Iterator[str]:
    """An exercise's part of the page. ``shown`` is the digest of the last position drawn."""
    name, is_labs = exercise.name, isinstance(exercise, LabExercise)
    right = mark.right if mark else None
    answer = mark.record.answer if mark else None
    verdict = "not marked" if right is None and answer is not None else _VERDICTS[right]
    yield f'<section class="{"right" if right else "wrong"}">'
    title = escape(NUMBERS.get(name, name) if is_labs else name)
    points = f"{exercise.points * bool(right):g} of {exercise.points:g}"
    yield f"<h2>Exercise {title}: {verdict} ({points})</h2>"
    if is_labs and name in questions():
        yield _prose(questions()[name])
    if solved and solved.position is not None:
        same = shown and digest_of(solved.position) == shown
        yield "<p>The position is the one above.</p>" if same else _position(solved.position)
    if mark and answer is not None:
        yield f"<p>You answered {_number(answer)}, in this cell:</p>"
        yield f"<pre>{escape(mark.record.source)}</pre>"
    if solved:
        key = solved.key
        if answer is not None and not right and (why := diagnosis(answer, key, exercise.tolerance)):
            yield f"<p>What went wrong: {escape(why)}.</p>"
        yield f"<p>The right answer is {_number(key.answer)}.</p>"
        if is_labs and name in solutions():
            yield _prose(solutions()[name].words)
        if working := key.answer.working if isinstance(key.answer, Answer) else key.working:
            yield f"<pre>{escape(working)}</pre>"
    yield "</section>"


def _page(owner: Owner, sheet: Sheet, exercises: Sequence[Exercise]) -> str:
    parts = [f"<p>{_STATUSES[status]}</p>" for status in sheet.statuses if status in _STATUSES]
    deals = [work.deal for work in sheet.works if work.deal]
    shown = ""
    for exercise in exercises:
        mark = sheet.marks.get(exercise.name)
        solved = mark.solved if mark else None
        if solved is None and deals:  # someone who handed nothing in may yet do so
            with contextlib.suppress(UnsuitableError):
                solved = exercise.__solved__(deals[-1])
        parts += _section(exercise, mark, solved, shown)
        shown = digest_of(solved.position) or shown if solved else shown
    name = owner.student.name if owner.student and owner.student.name else owner.label
    total = sum(exercise.points for exercise in exercises)
    return _PAGE.format(name=escape(name), score=sheet.score, total=total, body="\n".join(parts))


def _file_name(owner: Owner, taken: set[str]) -> str:
    """A name that any system allows, and that differs from the others by more than capitals."""
    text = f"{owner.label} ({owner.id})" if owner.id not in ("", owner.label) else owner.label
    safe = re.sub(r'[\0-\x1f/\\:*?"<>|]', "-", text).encode(errors="replace")[:150]
    stem = name = safe.decode(errors="ignore").strip(". ") or "student"
    copy = 1
    while name.casefold() in taken or _RESERVED.fullmatch(name):
        name = f"{stem} {(copy := copy + 1)}"
    taken.add(name.casefold())
    return f"{name}.html"


def write_pages(
    sheets: Mapping[Owner, Sheet], exercises: Sequence[Exercise], for_all: set[str], to: PathLike
) -> None:
    """Write each student's page into a folder, in place of any that an earlier grading left.

    A page has the exercises named in ``for_all``, and any others that its student checked.
    """
    (folder := Path(to).expanduser()).mkdir(parents=True, exist_ok=True)
    taken: set[str] = set()
    for owner, sheet in sheets.items():
        own = [one for one in exercises if one.name in for_all or one.name in sheet.marks]
        page = _page(owner, sheet, own).encode(errors="replace").decode()
        write_atomically(folder / _file_name(owner, taken), page)
