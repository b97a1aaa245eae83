"""What a handed-in notebook says: whose it is, and the answers that its checks recorded."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any, NamedTuple

from ..common.files import decode
from .checking import RECORD, as_number
from .names import is_named, tidy

_NAME_LINE = re.compile(r"""^name *= *(["'])(.{0,200}?)\1 *(?:#.*)?$""", re.MULTILINE)


class Record(NamedTuple):
    """One check, with ``name`` empty if it did not know one."""

    name: str
    exercise: str
    answer: Fraction | float | None


class Paper(NamedTuple):
    """A notebook's student, or ``""``, and its last answer to each exercise."""

    name: str
    records: dict[str, Record]


def _text(value: object) -> str:
    """Text that can be a seed or a cell of a table, whatever was in the file."""
    return tidy(value.encode(errors="replace").decode()[:200]) if isinstance(value, str) else ""


def _code_cells(data: bytes) -> list[tuple[str, list[dict[str, Any]]]]:
    """Each code cell's source and records."""
    import nbformat

    # Not nbformat.reads, whose validation objects to much that editors write and Jupyter opens.
    notebook = nbformat.convert(nbformat.reader.reads(decode(data)), 4)  # type: ignore[no-untyped-call]
    cells = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            shown = [output.get("data", {}) for output in cell.get("outputs", [])]
            cells.append((str(cell.source), [dict(d[RECORD]) for d in shown if RECORD in d]))
    return cells


def read_paper(data: bytes) -> Paper:
    """Read a notebook without running it, or raise ``ValueError``."""
    try:
        cells = _code_cells(data)
    except Exception as error:  # nbformat meets a malformed file with errors of many kinds
        raise ValueError("is damaged, or is not a notebook") from error
    found = [
        Record(_text(one.get("name")), _text(one.get("exercise")), as_number(one.get("answer")))
        for _, shown in cells
        for one in shown
    ]
    # A stable sort, so that an answer outranks a blank and the later outranks the earlier.
    ranked = sorted(found, key=lambda record: record.answer is not None)
    typed = [_text(match[2]) for source, _ in cells if (match := _NAME_LINE.search(source))]
    # The name at the top settles it, so that a copy of a friend's notebook is not the friend's.
    name = next(filter(is_named, [*typed[:1], *(record.name for record in ranked[::-1])]), "")
    return Paper(name, {record.exercise: record for record in ranked if record.exercise})
