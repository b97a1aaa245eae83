"""Keeps each game that a board plays, with its clock: in a journal, or else in memory."""

from __future__ import annotations

import atexit
import contextlib
import secrets
import threading
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..game import Game, View, progress, this_deal, token_of
from .journal import WRITERS, Shelf, Stamp
from .records import Entry, entry_of
from .timers import later

#: The clock stops this many seconds after a move, so that a closed laptop does not count.
IDLE = 120
_WRITE_AFTER = 0.25
_SWITCHES = "switches"
#: One writer at a time. It is never held while waiting for a game's lock.
_writing = threading.RLock()
#: By save, the stamp that this process gave it, and the token of the game written there.
_written: dict[str, tuple[Stamp | None, object]] = {}


@dataclass
class _Kept:
    """One deal, as it is being played."""

    name: str
    game: Game
    seconds: float = 0.0
    played: float = field(default_factory=time.time)
    changes: int = 0
    #: The save as it was read or last written.
    stamp: Stamp | None = None

    def entry(self) -> Entry:
        return entry_of(self.name, self.game, self.seconds, self.played)


def _deal_mark(opening: View) -> str:
    """The part of a file name that games on one deal share. It hides nothing."""
    return f"{zlib.crc32(repr(opening.pyramid).encode()):08x}"


def _new_name(opening: View) -> str:
    return f"{time.strftime('%Y-%m-%d-%H%M%S')}-{_deal_mark(opening)}-{secrets.token_hex(3)}.json"


class Keeper:
    """Follows a board's game from deal to deal."""

    def __init__(self, shelf: Shelf | None, changed: Callable[[], None]) -> None:
        self.shelf, self._changed = shelf, changed
        #: Why the last write failed, if it did.
        self.trouble: str | None = None
        #: The games that are not on the shelf as they now stand.
        self._unwritten: dict[str, _Kept] = {}
        self._switches: dict[str, Any] | None = None
        self._listing: list[Entry] | None = None
        self._since: float | None = None
        self._due = False
        if shelf:
            WRITERS.add(self)

    def begin(self, game: Game) -> None:
        """Take up a deal: as the kept game that it matches, or as a new one."""
        opening, played, _ = progress(game)
        if (left := getattr(self, "_kept", None)) and not left.entry().moves:
            self._forget(left)
        mark, code = _deal_mark(opening), game.to_code()
        kept = _Kept(_new_name(opening), this_deal(game))
        tried = False
        for name in {*self._unwritten, *(self.shelf.names() if self.shelf else ())}:
            if mark in name:
                with contextlib.suppress(OSError, ValueError):
                    tried |= self._compare(name, code, kept)
        self._kept, self._moves, self._since, self._listing = kept, played, None, None
        self._keep()
        game.assisted |= tried

    def _compare(self, name: str, code: str, kept: _Kept) -> bool:
        """Adopt a game on the same deal if it is this very one. Returns whether it gave help."""
        stamp = self.shelf.stamp(name) if self.shelf else None
        other, seconds = self.load(name)
        if other.to_code() != code:
            return any(progress(other)[1:])
        (before,) = [self._unwritten[name]] if name in self._unwritten else self._shelved([name])
        kept.name, kept.seconds, kept.played, kept.stamp = name, seconds, before.played, stamp
        return other.assisted

    def _shelved(self, names: list[str] | None = None) -> list[Entry]:
        return self.shelf.entries(names) if self.shelf else []

    def _forget(self, kept: _Kept) -> None:
        with _writing:
            if not kept.game.assisted:
                self._unwritten.pop(kept.name, None)
                if self.shelf and self._is_ours(kept):
                    self.shelf.remove(kept.name)

    def load(self, name: str) -> tuple[Game, float]:
        """A kept game, and its clock."""
        if kept := self._unwritten.get(name):
            return kept.game, kept.seconds
        if not self.shelf or name not in self.shelf.names():
            raise ValueError("that game is no longer in the journal")
        return self.shelf.load(name)

    def follow(self, game: Game) -> None:
        """Take note of a change within the deal."""
        moved, self._moves = self._moves != progress(game)[1], progress(game)[1]
        self._kept.seconds += self._running()
        self._kept.played = time.time() if moved else self._kept.played
        ticking = (moved or self._since is not None) and game.status == "playing"
        self._since = time.monotonic() if ticking else None
        self._keep()

    def _running(self) -> float:
        return 0 if self._since is None else min(time.monotonic() - self._since, IDLE)

    def clock(self) -> dict[str, float]:
        """The seconds so far, and for how many more the clock will run."""
        running = self._running()
        runs = 0 if self._since is None else IDLE - running
        return {"seconds": round(self._kept.seconds + running, 1), "runs": round(runs)}

    def entries(self, fresh: bool = False) -> list[Entry]:
        """The games in the order played, but for the one on the board, which comes last."""
        if fresh or self._listing is None:
            self._listing = self._shelved()
            for kept in list(self._unwritten.values()):
                self._listing = [entry for entry in self._listing if entry.name != kept.name]
                self._listing.append(kept.entry())
            self._listing.sort(key=lambda entry: entry.played)
        now = self._kept.entry()
        return [*(entry for entry in self._listing if entry.name != now.name), now]

    # The journal

    def switches(self) -> dict[str, Any]:
        """The player's switches, as the journal has them."""
        return self.shelf.note(_SWITCHES) if self.shelf else {}

    def keep_switches(self, switches: dict[str, Any]) -> None:
        """Write the player's switches."""
        self._switches = switches
        self._write_soon()

    def _keep(self) -> None:
        self._kept.changes += 1
        self._unwritten[self._kept.name] = self._kept
        self._write_soon()

    def _write_soon(self) -> None:
        if self.shelf and not self._due:
            self._due = True
            later(_WRITE_AFTER, self.flush)

    def flush(self) -> None:
        """Write what has changed. What cannot be written is tried again after the next move."""
        self._due, trouble = False, None
        if not (shelf := self.shelf):
            return
        try:
            for kept in sorted(self._unwritten.copy().values(), key=lambda kept: kept.played):
                self._write(shelf, kept)
            if switches := self._switches:
                shelf.write_note(_SWITCHES, switches)
                self._switches = None if self._switches is switches else self._switches
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            trouble = f"Not saved in {shelf.folder.name}: {reason}. It tries again after each move."
        if trouble != self.trouble:
            self.trouble = trouble
            self._changed()

    def _is_ours(self, kept: _Kept) -> bool:
        """Whether nobody else has written the save since this game did."""
        stamp = self.shelf.stamp(kept.name) if self.shelf else None
        writer = _written.get(kept.name)
        shared = writer and writer[0] == stamp and writer[1] is token_of(kept.game)
        return stamp in (None, kept.stamp) or bool(shared)

    def _write(self, shelf: Shelf, kept: _Kept) -> None:
        with kept.game.lock:
            game, entry, changes = kept.game.copy(), kept.entry(), kept.changes
            _writing.acquire()
        try:
            if (name := kept.name) not in self._unwritten:
                return
            if not self._is_ours(kept):  # another notebook played on from it, so both are kept
                kept.name = _new_name(progress(game)[0])
                self._unwritten[kept.name] = self._unwritten.pop(name)
            kept.stamp = shelf.write(kept.name, game)
            _written[kept.name] = kept.stamp, token_of(kept.game)
            shelf.write_note(kept.name, entry._asdict() | {"size": kept.stamp and kept.stamp[1]})
            self._unwritten.pop(kept.name, None)
            if kept.changes != changes:
                self._unwritten[kept.name] = kept
        finally:
            _writing.release()


@atexit.register
def _write_all() -> None:
    for writer in list(WRITERS):
        writer.flush()
