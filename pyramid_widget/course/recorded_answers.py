"""What a handed-in notebook says: the name typed in it, and the answers that it recorded."""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from ..common.files import decode
from .checking import TICKS, Asked, as_number
from .names import is_named, tidy
from .recording import RECORD

MAX_NOTEBOOK_BYTES = 20_000_000
#: Each bracket may open a list or a dict, which takes some 20 times its size in the file.
_MAX_BRACKETS = 1_000_000
_MAX_CELLS, _MAX_RECORDS, _MAX_SOURCE = 5000, 5000, 5000
_NAME_LINE = re.compile(r"^name *=(?!=).{0,400}", re.MULTILINE)
_PRINTED = re.compile(r"✓ Right\.|✗ Not yet")


class Record(NamedTuple):
    """One check. What the release that ran it did not record is empty.

    Attributes:
        correct: the tick that the student saw, if any.
        order: when it was shown; or else its cell's count of runs, and then its place.
        source: the code of its cell.
    """

    name: str
    exercise: str
    answer: Fraction | float | None
    correct: bool | None
    asked: Asked
    order: tuple[float, ...]
    source: str


class Notebook(NamedTuple):
    """A notebook's typed name, or ``""``, and each exercise's checks from first to last.

    Attributes:
        unrecorded: whether a cell shows a tick and holds no record, as printing once left it.
    """

    name: str
    records: dict[str, list[Record]]
    unrecorded: bool


def _text(value: object) -> str:
    """Text that can be a seed or a cell of a table, whatever was in the file."""
    return tidy(value[:200].encode(errors="replace").decode()) if isinstance(value, str) else ""


def _joined(text: Any) -> str:
    """A notebook may hold any text as a list of its lines."""
    return "".join(text) if isinstance(text, list) else str(text)


def _count(value: object) -> float:
    return value if isinstance(value, int | float) and value == value else 0


def _records(cell: dict[str, Any], place: int) -> Iterator[Record]:
    source = _joined(cell.get("source", ""))[:_MAX_SOURCE].encode(errors="replace").decode()
    for output in cell.get("outputs") or ():
        if RECORD not in (data := output.get("data") or {}):
            continue
        found = data[RECORD]
        try:  # some editors save it as text, as they would any kind that they do not know
            found = found if isinstance(found, dict) else dict(json.loads(_joined(found)))
        except (ValueError, TypeError):
            found = {}
        tick = _joined(data.get("text/plain", ""))[:1]
        correct = found.get("correct", next((k for k, mark in TICKS.items() if mark == tick), None))
        yield Record(
            _text(found.get("name")),
            _text(found.get("exercise")),
            as_number(found.get("answer")),
            correct if isinstance(correct, bool) else None,
            Asked(*(_text(found.get(field)) for field in Asked._fields)),
            (_count(found.get("time")), _count(cell.get("execution_count")), place),
            source,
        )


def _shows_a_tick(cell: dict[str, Any]) -> bool:
    outputs = cell.get("outputs") or ()
    shown = (o.get("text") or (o.get("data") or {}).get("text/plain", "") for o in outputs)
    return any(_PRINTED.search(_joined(text)) for text in shown)


def _typed_name(cell: dict[str, Any]) -> str | None:
    """The text that a cell's last line ``name = ...`` gives, read as Python reads it."""
    if not (lines := _NAME_LINE.findall(_joined(cell.get("source", "")))):
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of a stray backslash
            (assignment, *_) = ast.parse(lines[-1]).body
            value = isinstance(assignment, ast.Assign) and ast.literal_eval(assignment.value)
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return None
    return _text(str(value)) if isinstance(value, str | int) else None


def read_notebook(data: bytes) -> Notebook:
    """Read a notebook without running it, or raise a ``ValueError`` that follows its name."""
    too_much = ValueError("has far more cells or outputs than a lab: clear those that it can spare")
    if data.count(b"{") + data.count(b"[") > _MAX_BRACKETS:
        raise too_much
    # Not nbformat, which objects to much that Jupyter opens, and needs 180 bytes for each one read.
    try:
        cells = [cell for cell in json.loads(decode(data))["cells"] if cell["cell_type"] == "code"]
        by_cell = [list(_records(cell, place)) for place, cell in enumerate(cells[:_MAX_CELLS])]
        unrecorded = any(
            _shows_a_tick(c) for c, own in zip(cells, by_cell, strict=False) if not own
        )
        typed = next(
            (name for name in map(_typed_name, cells[:_MAX_CELLS]) if name is not None), ""
        )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise ValueError("is damaged, or is not a notebook") from error
    found = sorted((one for own in by_cell for one in own), key=lambda one: one.order)
    if len(cells) > _MAX_CELLS or len(found) > _MAX_RECORDS:
        raise too_much
    records = defaultdict(list)
    for one in found:
        records[one.exercise].append(one)
    unrecorded |= bool(records.pop("", None))
    # The name at the top settles it, so that a copy of a friend's notebook is not the friend's.
    name = next(filter(is_named, [typed, *(one.name for one in reversed(found))]), "")
    return Notebook(name, dict(records), unrecorded)
