"""A journal as tables, for a cell."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from ..common.files import PathLike
from ..common.messages import warn
from .entries import COLUMNS, Entry
from .recorder import recorder_for
from .totalling import Totals, totals

if TYPE_CHECKING:
    import pandas as pd


class Journal:
    """The games that ``PyramidWidget(journal=folder)`` has written, each an ordinary save.

    Attributes:
        folder: where they are.
    """

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).expanduser().absolute()
        if self.folder.is_file():
            raise NotADirectoryError(f"a journal is a folder, and {folder} is a file")

    def _entries(self) -> list[Entry]:
        recorder = recorder_for(self.folder)
        recorder.flush()
        recorder.refresh()
        if recorder.trouble:
            warn(recorder.trouble)
        if damaged := recorder.folder and recorder.folder.damaged:
            warn(f"these files in the journal cannot be opened: {', '.join(damaged)}")
        return recorder.entries()

    def to_frame(self) -> pd.DataFrame:
        """A row for each game with a move, in the order last played.

        ``Game.load(row.path)`` opens one.
        """
        import pandas as pd

        rows = [entry[: len(COLUMNS)] for entry in self._entries() if entry.moves]
        frame = pd.DataFrame(rows, columns=list(COLUMNS))
        frame["path"] = [self.folder / name for name in frame.pop("name")]
        frame["played"] = pd.to_datetime([datetime.fromtimestamp(t) for t in frame["played"]])
        return frame

    def summary(self) -> pd.DataFrame:
        """A row for each rule set, as on the board's Games panel."""
        import pandas as pd

        return pd.DataFrame(totals(self._entries()), columns=Totals._fields).set_index("rules")

    def __repr__(self) -> str:
        return f"Journal({str(self.folder)!r})"
