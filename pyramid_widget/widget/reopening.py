"""A saved notebook's boards, as they should look when it is opened or exported later."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .journal import Shelf
from .starting import last_game
from .still import still_pictures

WIDGET = "application/vnd.jupyter.widget-view+json"
#: The key of a board's own entry in its output's metadata.
MARK = "pyramid-widget"
_GONE = (
    "This widget's kernel has stopped. Run the cell to bring it back: click it, then Shift+Enter."
)


def mark_for(journal: Path | None) -> dict[str, Any]:
    """What a board's output records, so that ``revive`` can find its kernel and its journal."""
    inside = journal and journal.is_relative_to(Path.cwd())
    folder = journal.relative_to(Path.cwd()).as_posix() if journal and inside else None
    return {MARK: {"process": os.getpid(), "journal": folder}}


def revive(
    notebook: dict[str, Any], folder: Path, has_kernel: bool, is_running: Callable[[int], bool]
) -> None:
    """Bring boards' pictures up to their journals, and show those in place of dead widgets."""
    outputs = [
        output
        for cell in notebook.get("cells", ())
        for output in cell.get("outputs", ())
        if WIDGET in output.get("data", ()) or MARK in output.get("metadata", ())
    ]
    marks = [output.get("metadata", {}).get(MARK) for output in outputs]
    alive = [has_kernel and is_running(mark["process"]) for mark in marks if mark]
    for output, mark in zip(outputs, marks, strict=True):
        journal = mark and mark["journal"] and (folder / mark["journal"]).resolve()
        game = last_game(Shelf(journal))[0] if journal and journal.is_relative_to(folder) else None
        if game:
            advice = "Your last position. To play on, click the cell above and press Shift+Enter."
            pictures, metadata = still_pictures(game.view, advice)
            output["data"].update(pictures)
            output["metadata"].update(metadata)
        if not has_kernel or not (is_running(mark["process"]) if mark else all(alive)):
            output["data"].pop(WIDGET, None)
            if not mark:
                output["data"].pop("text/html", None)
                output["data"]["text/plain"] = _GONE
