"""A folder of a player's games. ``docs/formats.md`` specifies it."""

from __future__ import annotations

import atexit
import contextlib
import json
import os
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol
from weakref import WeakSet

from ..common.files import PathLike, decode, write_atomically
from ..game import Game, warn
from .records import Entry, Record, entry_of, records

if TYPE_CHECKING:
    import pandas as pd

#: What tells one writing of a file from another.
Stamp = tuple[int, int, int]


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
        flush_all()
        shelf = Shelf(self.folder)
        entries = shelf.entries()
        if shelf.damaged:
            warn(f"these files in the journal cannot be opened: {', '.join(shelf.damaged)}")
        return [entry for entry in entries if entry.moves]

    def to_frame(self) -> pd.DataFrame:
        """A row for each game with a move, in the order last played.

        ``Game.load(row.path)`` opens one.
        """
        import pandas as pd

        frame = pd.DataFrame(self._entries(), columns=list(Entry._fields))
        frame["path"] = [self.folder / name for name in frame.pop("name")]
        frame["played"] = pd.to_datetime([datetime.fromtimestamp(t) for t in frame["played"]])
        return frame

    def summary(self) -> pd.DataFrame:
        """A row for each rule set, as on the board's Games panel."""
        import pandas as pd

        return pd.DataFrame(records(self._entries()), columns=list(Record._fields)).set_index(
            "rules"
        )

    def __repr__(self) -> str:
        return f"Journal({str(self.folder)!r})"


class Writer(Protocol):
    """Something in this process that may have games still to write."""

    def flush(self) -> None:
        """Write them now."""


WRITERS: WeakSet[Writer] = WeakSet()


@atexit.register
def flush_all() -> None:
    """Write every board's latest moves now."""
    for writer in list(WRITERS):
        writer.flush()


class Shelf:
    """A journal's files. Beside each save is a note of its clock and its row in the list."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._notes = folder, folder / ".notes"
        #: The saves that the last listing could not open.
        self.damaged: list[str] = []
        self._listed: dict[str, tuple[int, Entry]] = {}

    def names(self) -> list[str]:
        """The saves' file names."""
        try:
            names = os.listdir(self.folder)
        except OSError:
            return []
        return [name for name in names if name.endswith(".json") and not name.startswith(".")]

    def stamp(self, name: str) -> Stamp | None:
        """When a save was written, its size and its inode; ``None`` if it is not there."""
        try:
            stat = os.stat(f"{self.folder}{os.sep}{name}")
        except OSError:
            return None
        return stat.st_mtime_ns, stat.st_size, stat.st_ino

    def latest(self) -> str | None:
        """The save that was written last."""
        return max(self.names(), key=lambda name: self.stamp(name) or (), default=None)

    def note(self, name: str) -> dict[str, Any]:
        """A note's fields, or none if it is missing or damaged."""
        try:
            note = json.loads(decode((self._notes / f"{name}.note").read_bytes()))
        except (OSError, ValueError):
            return {}
        return note if isinstance(note, dict) else {}

    def write_note(self, name: str, note: dict[str, Any]) -> None:
        """Write a note, making the journal's folders if need be."""
        self._notes.mkdir(parents=True, exist_ok=True)
        write_atomically(self._notes / f"{name}.note", json.dumps(note))

    def load(self, name: str) -> tuple[Game, float]:
        """A game with its assisted mark, and its clock."""
        game, note = Game.load(self.folder / name), self.note(name)
        game.assisted |= note.get("assisted") is True
        seconds = note.get("seconds")
        return game, seconds if isinstance(seconds, float) and 0 <= seconds < 1e9 else 0.0

    def write(self, name: str, game: Game) -> Stamp | None:
        """Write a save."""
        self.folder.mkdir(parents=True, exist_ok=True)
        game.save(self.folder / name)
        return self.stamp(name)

    def remove(self, name: str) -> None:
        """Forget a deal that was never played."""
        for path in (self.folder / name, self._notes / f"{name}.note"):
            with contextlib.suppress(OSError):
                path.unlink()

    def entries(self, names: Iterable[str] | None = None) -> list[Entry]:
        """A row for each save that opens, the one played last at the end."""
        self.damaged, entries = [], []
        for name in self.names() if names is None else names:
            written, size, _ = self.stamp(name) or (0, 0, 0)
            try:
                if self._listed.get(name, (None,))[0] != written:
                    self._listed[name] = written, self._entry(name, size, written / 1e9)
                entries.append(self._listed[name][1])
            except (OSError, ValueError):
                self.damaged.append(name)
        return sorted(entries, key=lambda entry: entry.played)

    def _entry(self, name: str, size: int, written: float) -> Entry:
        """From the note, unless that is about another writing of the save."""
        note = self.note(name)
        if note.pop("size", None) == size and Entry.fits(note):
            return Entry(**note)._replace(name=name)
        return entry_of(name, *self.load(name), written)
