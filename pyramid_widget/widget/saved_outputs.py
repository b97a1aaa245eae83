"""A saved notebook's boards, as they should look when it is opened or exported later."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..game import Game
from ..journal import Folder
from .still import still_pictures

_WIDGET = "application/vnd.jupyter.widget-view+json"
#: The key of a board's own entry in its output's metadata.
_MARK = "pyramid-widget"
_ADVICE = "Your last position. To play on, click the cell above and press Shift+Enter."


def mark_for(journal: Path | None, sitting: str) -> dict[str, Any]:
    """What a board's output records, so that its kernel and its games can be found again."""
    inside = journal and journal.is_relative_to(Path.cwd())
    folder = journal.relative_to(Path.cwd()).as_posix() if journal and inside else None
    return {_MARK: {"process": os.getpid(), "journal": folder, "sitting": sitting}}


def _last_game(mark: dict[str, Any], folder: Path, alone: bool) -> Game | None:
    """The latest game of a board. An output from 0.1 does not say which board it was."""
    path = mark["journal"] and (folder / mark["journal"]).resolve()
    if path and path.is_relative_to(folder):
        with suppress(OSError, ValueError):
            (journal := Folder(path)).read()
            sitting = mark.get("sitting")
            its = [e for e in journal.entries.values() if e.sitting == sitting or not sitting]
            if its and (sitting or alone):
                return journal.load(max(its, key=lambda entry: entry.order).name)
    return None


def update_outputs(
    notebook: dict[str, Any], folder: Path, is_running: Callable[[int], bool]
) -> bool:
    """Bring boards' pictures up to their journals, and show those in place of dead boards.

    No other output is touched. Returns whether the notebook has a board.
    """
    outputs = [
        output
        for cell in notebook.get("cells", ())
        for output in cell.get("outputs", ())
        if _MARK in output.get("metadata", ())
    ]
    journals = [output["metadata"][_MARK]["journal"] for output in outputs]
    for output in outputs:
        mark = output["metadata"][_MARK]
        if game := _last_game(mark, folder, journals.count(mark["journal"]) == 1):
            pictures, metadata = still_pictures(game.view, _ADVICE)
            output["data"].update(pictures)
            output["metadata"].update(metadata)
        if not is_running(mark["process"]):
            output["data"].pop(_WIDGET, None)
    return bool(outputs)
