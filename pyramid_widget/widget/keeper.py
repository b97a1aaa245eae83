"""Keeps each game that a board plays: in a journal, or else in memory."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from ..game import Game, progress, token_of
from .journal import WRITERS, Shelf
from .kept import Kept, deal_mark
from .records import Entry
from .timers import later

_WRITE_AFTER = 0.25
_SWITCHES = "switches"
#: By journal and game, so that boards on one game share its clock and its file.
_shared: WeakValueDictionary[object, Kept] = WeakValueDictionary()


class Keeper:
    """Follows a board's game from deal to deal."""

    kept: Kept

    def __init__(self, shelf: Shelf | None, changed: Callable[[], None]) -> None:
        self.shelf, self._changed = shelf, changed
        #: Why the last write failed, if it did.
        self.trouble: str | None = None
        #: The games in memory: the board's own, and those that no journal has yet.
        self._held: list[Kept] = []
        self._switches: dict[str, Any] | None = None
        self._listing: list[Entry] | None = None
        self._due = False
        self._turn = threading.RLock()
        if shelf:
            WRITERS.add(self)

    def begin(self, game: Game) -> None:
        """Take up a deal: as the kept game that it matches, or as a new one."""
        if self._held and self.kept.is_unplayed:
            self._held = [kept for kept in self._held if kept is not self.kept]
            if self.shelf:
                self.kept.discard(self.shelf)
        key = self.shelf and self.shelf.folder, token_of(game)
        tried = False
        if not (kept := _shared.get(key)):
            kept = _shared[key] = Kept(game)
            tried = self._compare(kept)
        held = [each for each in self._held if not each.is_written and each.name != kept.name]
        self.kept, self._held, self._listing = kept, [*held, kept], None
        self.follow()
        game.assisted |= tried

    def _compare(self, kept: Kept) -> bool:
        """Carry on an earlier game if it is this very one. Returns whether any gave help."""
        mark, code, tried = deal_mark(progress(kept.game)[0]), kept.game.to_code(), False
        names = {*(each.name for each in self._held), *(self.shelf.names() if self.shelf else ())}
        for name in filter(lambda name: mark in name, names):
            with contextlib.suppress(OSError, ValueError, IndexError):
                stamp, other = self.shelf and self.shelf.stamp(name), self.load(name)
                if other.to_code() == code:
                    before = self._entries([name])[-1]
                    kept.name, kept.stamp = name, stamp or None
                    kept.seconds, kept.played = before.seconds, before.played
                    return other.assisted
                tried |= other.assisted or any(progress(other)[1:3])
        return tried

    def _unwritten(self) -> dict[str, Kept]:
        return {kept.name: kept for kept in self._held if not kept.is_written}

    def load(self, name: str) -> Game:
        """A kept game."""
        if kept := self._unwritten().get(name):
            return kept.game
        if not self.shelf or name not in self.shelf.names():
            raise ValueError("that game is no longer in the journal")
        return self.shelf.load(name)[0]

    def follow(self) -> None:
        """Take note of a change within the deal."""
        if win := self.kept.follow():
            self._held, self._listing = [win, *self._held], None
        self._write_soon()

    def _entries(self, names: list[str] | None = None) -> list[Entry]:
        held = [k.entry() for n, k in self._unwritten().items() if names is None or n in names]
        shelved = self.shelf.entries(names) if self.shelf else []
        return list({entry.name: entry for entry in shelved + held}.values())

    def entries(self, fresh: bool = False) -> list[Entry]:
        """The games in the order played, but for the one on the board, which comes last."""
        if fresh or self._listing is None:
            self._listing = sorted(self._entries(), key=lambda entry: entry.played)
        now = self.kept.entry()
        return [*(entry for entry in self._listing if entry.name != now.name), now]

    def switches(self) -> dict[str, Any]:
        """The player's switches, as the journal has them."""
        return self.shelf.note(_SWITCHES) if self.shelf else {}

    def keep_switches(self, switches: dict[str, Any]) -> None:
        """Write the player's switches."""
        self._switches = switches
        self._write_soon()

    def _write_soon(self) -> None:
        if self.shelf and not self._due:
            self._due = True
            later(_WRITE_AFTER, self._flush_in_turn)

    def _flush_in_turn(self) -> None:
        """While a slow disk holds one timer up, the next stays due, so no more are started."""
        with self._turn:
            self.flush()

    def flush(self) -> None:
        """Write what has changed. What cannot be written is tried again after the next move."""
        self._due, trouble = False, None
        if not (shelf := self.shelf):
            return
        for kept in self._unwritten().values():
            trouble = self._attempt(shelf, kept.write) or trouble
        if switches := self._switches:
            failed = self._attempt(shelf, lambda shelf: shelf.write_note(_SWITCHES, switches))
            self._switches = self._switches if failed or self._switches is not switches else None
            trouble = trouble or failed
        if trouble != self.trouble:
            self.trouble = trouble
            self._changed()

    @staticmethod
    def _attempt(shelf: Shelf, write: Callable[[Shelf], None]) -> str | None:
        try:
            write(shelf)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            return f"Not saved in {shelf.folder.name}: {reason}. It tries again after each move."
        return None
