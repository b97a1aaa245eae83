"""A journal's files: the saves, a note for each, and an index that only saves time."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..common.files import write_atomically
from ..game import Game
from .changes import latest
from .entries import FIRST_VERSION_NAME, OUR_NAME, Entry, checked, deal_mark, entry_of

#: Reading more notes or saves than this is slow enough that the index is written at once.
_WORTH_INDEXING = 50
_LOCK_SECONDS = 5


def _parsed(data: bytes) -> dict[str, Any]:
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return document if isinstance(document, dict) else {}


class Folder:
    """The games in a folder, as they were when it was last read."""

    def __init__(self, path: Path) -> None:
        self.path, self._notes = path, path / ".notes"
        self.entries: dict[str, Entry] = {}
        #: The ``.json`` files that are not saves, or no longer open.
        self.damaged: list[str] = []
        #: The name of the latest game, if that is one of them.
        self.damaged_last: str | None = None
        self._index: bytes | None = None
        self._unindexed = 0
        self._bearing: tuple[object, str, dict[str, Entry]] = None, "", {}

    def bearing_on(self, deal: str) -> dict[str, Entry]:
        """The entries that a move depends on: the tries at its deal, and the latest game.

        The answer is kept until ``entries`` is replaced, so that a click need not search them all.
        """
        entries, (searched, for_deal, found) = self.entries, self._bearing
        if searched is not entries or for_deal != deal:
            last = latest(entries)
            found = {name: e for name, e in entries.items() if e.deal == deal or e is last}
            self._bearing = entries, deal, found
        return found

    def _bytes(self, name: str) -> bytes:
        try:
            return (self._notes / name).read_bytes()
        except OSError:
            return b""

    def note(self, name: str) -> dict[str, Any]:
        """A note's fields, or none if it is missing or damaged."""
        return _parsed(self._bytes(f"{name}.note"))

    def load(self, name: str) -> Game:
        """One of the saves."""
        return Game.load(self.path / name)

    def read(self) -> None:
        """Bring ``entries`` up to date. It raises ``OSError`` if the folder cannot be listed."""
        index = self._bytes("index.note")
        rows = _parsed(index).get("games") if index != self._index else None
        indexed = map(checked, rows) if isinstance(rows, list) else self.entries.values()
        known = {entry.name: entry for entry in indexed if entry}
        entries, damaged, strangers = {}, [], []
        for name, size in self._sizes():
            if not (entry := known.get(name)) or entry.size != size:
                try:
                    entry = self._entry(name, size, entry)
                except (OSError, ValueError):
                    damaged.append(name)
                    continue
                self._unindexed += 1
                strangers += [entry] * (not entry.timed and not entry.place and entry.in_play)
            entries[name] = entry
        last = latest(known)
        _take_up(entries, strangers)
        self.entries, self.damaged, self._index = entries, sorted(damaged), index
        self.damaged_last = last.name if last and last.name in damaged else None

    def _sizes(self) -> Iterator[tuple[str, int]]:
        with suppress(FileNotFoundError), os.scandir(self.path) as files:
            for file in files:
                if file.name.endswith(".json") and not file.name.startswith("."):
                    with suppress(FileNotFoundError):
                        yield file.name, file.stat().st_size

    def _entry(self, name: str, size: int, indexed: Entry | None) -> Entry:
        """From the note, unless that is about another writing of the save."""
        note = self.note(name)
        noted, old = checked(note), FIRST_VERSION_NAME.fullmatch(name)
        if noted and not noted.deal and old:
            noted = noted._replace(deal=old[1], helped=noted.assisted)
        if noted and noted.size == size and noted.deal:
            return noted._replace(name=name)
        game, ours = self.load(name), OUR_NAME.fullmatch(name)
        game.assisted |= note.get("assisted") is True
        entry = entry_of(game, name, 0.0, size=size, deal=deal_mark(game), version=str(size))
        if before := noted or indexed:
            kept = "played", "seconds", "place", "timed", "difficulty", "sitting"
            entry = entry._replace(assisted=entry.assisted or before.assisted)
            return entry._replace(**{field: getattr(before, field) for field in kept})
        played = min(max((self.path / name).stat().st_mtime, 0.0), 9e9)
        return entry._replace(played=played, timed=False, place=int(ours[1]) if ours else 0)

    def index_if_slow(self) -> None:
        """Spare the next reader, if the last reading had to open many files."""
        if self._unindexed > _WORTH_INDEXING:
            with suppress(OSError), self.writing():
                pass

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the journal's one lock, with ``entries`` up to date, and then write the index."""
        from filelock import FileLock, Timeout

        self._notes.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self._notes / "lock", _LOCK_SECONDS):
                if not self._index or self._bytes("index.note") != self._index:
                    self.read()
                try:
                    yield
                finally:
                    self._write_index()
        except Timeout:
            raise OSError("another program is holding its lock") from None

    def _write_index(self) -> None:
        text = json.dumps({"version": 2, "games": list(self.entries.values())})
        write_atomically(self._notes / "index.note", text)
        self._index, self._unindexed = text.encode(), 0

    def sweep(self) -> None:
        """While ``writing``, remove the drafts that killed writers left."""
        for draft in (*self.path.glob(".*.tmp"), *self._notes.glob(".*.tmp")):
            with suppress(OSError):
                draft.unlink()

    def write_note(self, name: str, note: dict[str, Any]) -> None:
        """While ``writing``, write a note."""
        write_atomically(self._notes / f"{name}.note", json.dumps(note))

    def write(self, entry: Entry, game: Game) -> None:
        """While ``writing``, write a game and its note."""
        game.save(save := self.path / entry.name)
        entry = entry._replace(size=save.stat().st_size)
        self.entries = self.entries | {entry.name: entry}
        self.write_note(entry.name, entry._asdict())

    def remove(self, name: str) -> None:
        """While ``writing``, forget a game."""
        self.entries = {other: entry for other, entry in self.entries.items() if other != name}
        for path in (self.path / name, self._notes / f"{name}.note"):
            path.unlink(missing_ok=True)


def _take_up(entries: dict[str, Entry], strangers: list[Entry]) -> None:
    """Make an unfinished save that was copied in the game in hand, unless there is one."""
    strangers = [entry for entry in strangers if not FIRST_VERSION_NAME.fullmatch(entry.name)]
    last = latest(entries)
    if strangers and last and last.place and not last.in_play:
        newest = max(strangers, key=lambda entry: entry.order)
        entries[newest.name] = newest._replace(place=last.place + 1)
