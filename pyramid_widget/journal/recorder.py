"""Follows games as they are played, and keeps them: in a folder, or else in memory."""

from __future__ import annotations

import atexit
import secrets
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from ..game import Game
from ..game.tracking import deal_token, mark_second_try, progress, replace_game
from .attempts import Attempt
from .changes import Change, entry_after, is_given_away, latest, never_played, next_place
from .entries import Entry, deal_mark, new_name
from .folder import Folder

_RETRY = "a try that is no game until it has a move"


class Recorder:
    """A journal as this process sees it: what is on disk, and the changes still to be written."""

    def __init__(self, path: Path | None = None) -> None:
        self.folder = Folder(path) if path else None
        #: Why the folder could not be read or written, if the last try failed.
        self.trouble: str | None = None
        #: The game that each open board shows.
        self.boards: WeakKeyDictionary[object, Game] = WeakKeyDictionary()
        self._attempts: WeakKeyDictionary[Game, Attempt] = WeakKeyDictionary()
        #: For a game that is about to be followed, the entry that it was opened from.
        self._opened: WeakKeyDictionary[Game, Entry | str] = WeakKeyDictionary()
        self._unwritten: dict[Attempt, Change] = {}
        self._switches: dict[str, Any] | None = None
        self._switches_changed = self._swept = False
        # A click waits for memory, and never for a write. Neither is held to wait for a game.
        self._memory, self._disk = threading.RLock(), threading.RLock()

    # What it holds

    def _by_name(self, bearing_on: str | None = None) -> dict[str, Entry]:
        with self._memory:
            unwritten = {change.entry.name: change.entry for change in self._unwritten.values()}
            if self.folder and bearing_on:
                return self.folder.bearing_on(bearing_on) | unwritten
            return (self.folder.entries if self.folder else {}) | unwritten

    def entries(self) -> list[Entry]:
        """Every game, in order. The last may be a deal with no move yet."""
        return sorted(self._by_name().values(), key=lambda entry: entry.order)

    def _load(self, name: str) -> Game:
        with self._memory:
            for change in reversed(self._unwritten.values()):
                if change.entry.name == name:
                    return change.game.copy()
        if not self.folder or name not in self.folder.entries:
            raise ValueError("that game is no longer in the journal")
        return self.folder.load(name)

    def refresh(self) -> None:
        """Read what other programs have written."""
        if self.folder:
            with self._disk:
                try:
                    self.folder.read()
                    self.trouble = self.trouble if self.has_work else None
                except OSError as error:
                    self.trouble = f"{self.folder.path.name} cannot be read: {_reason(error)}"
                self.folder.index_if_slow()

    def tries_at(self, game: Game) -> list[Entry]:
        """The games on the same deal and rules, in order."""
        deal, rules = deal_mark(game), str(game.rules)
        return [entry for entry in self.entries() if entry.deal == deal and entry.rules == rules]

    # Opening games

    def game_in_hand(self) -> Game | None:
        """The latest game: the very one that a board is playing, if one is."""
        last, shown = latest(self._by_name()), list(self.boards.values())
        for game in reversed(shown):
            attempt = self._attempts[game]
            if last and last.status == "playing":
                if attempt.name == last.name and attempt.knows(last):
                    return game
            elif attempt.is_unplayed:
                return game
        if self.folder and self.folder.damaged_last:
            self.folder.load(self.folder.damaged_last)
        if not last:
            return None
        game = self._at_its_end(last)
        self._opened[game] = last
        return game

    def _at_its_end(self, entry: Entry) -> Game:
        game = self._load(entry.name)
        if entry.status != "playing":
            game.redo(progress(game).undone)
        return game

    def open(self, name: str, into: Game) -> None:
        """Put one of the games in another's place. Nothing is written."""
        self._load(name)
        entry = self._by_name()[name]
        game = self._at_its_end(entry)
        self._opened[into] = entry
        replace_game(into, game)

    def open_retry(self, retry: Game, into: Game) -> None:
        """Put another try in a game's place. It is kept once it has a move of its own."""
        self._opened[into] = _RETRY
        replace_game(into, retry)

    def take_back_deal(self, game: Game) -> None:
        """Return to the game that a new deal replaced, as if that had not been dealt."""
        attempt = self._attempts[game]
        if isinstance(attempt.replaced, str):
            self.open(attempt.replaced, game)
            if self._by_name()[attempt.replaced].in_play:
                self._keep(self._attempts[game], goes_last=True)
        elif attempt.replaced:
            replace_game(game, attempt.replaced)

    # Following games

    def follow(self, game: Game) -> Attempt:
        """Take note of whatever has happened to a game, and return its present try."""
        attempt = self._attempts.get(game)
        if not attempt or attempt.token is not deal_token(game):
            attempt = self._attempts[game] = self._begin(game, attempt)
        elif attempt.is_finished and attempt.has_branched(game):
            attempt = self._attempts[game] = self._new_attempt(game, attempt)
            attempt.tick()
            self._keep(attempt, moved=True)
        elif any(news := attempt.follow(game)):
            self._keep(attempt, moved=news[0])
        if attempt.assisted:
            mark_second_try(game)
        return attempt

    def _new_attempt(self, game: Game, before: Attempt | None) -> Attempt:
        sitting = before.sitting if before else secrets.token_hex(4)
        attempt = Attempt(game, new_name(next_place(self._by_name())), sitting)
        if before and before.deal == attempt.deal:
            attempt.difficulty = attempt.difficulty or before.difficulty
        return attempt

    def _begin(self, game: Game, before: Attempt | None) -> Attempt:
        opened = self._opened.pop(game, None) or self._same_game(game)
        entries = self._by_name()
        if isinstance(opened, Entry):
            sitting = before.sitting if before else opened.sitting or secrets.token_hex(4)
            attempt = Attempt(game, opened.name, sitting, opened)
            attempt.assisted |= not attempt.is_finished and is_given_away(attempt, entries)
            return attempt
        attempt, last = self._new_attempt(game, before), latest(entries)
        attempt.assisted |= is_given_away(attempt, entries)
        if opened:
            return attempt
        # Only dealing again on a game's own board leaves it unfinished.
        leaves = not (last and last.in_play) or bool(before and last and last.name == before.name)
        if before:
            attempt.replaced = before.name if before.name in entries else before.game
            attempt.replaced = before.game if before.is_unplayed else attempt.replaced
            if before.stop_clock():
                self._keep(before)
        if not attempt.is_unplayed or progress(game).helped or (before and leaves):
            self._keep(attempt, not attempt.is_unplayed, goes_last=leaves)
        return attempt

    def _same_game(self, game: Game) -> Entry | None:
        """A game that comes with moves and no identity, as from ``Game.load``, may be one here."""
        now = progress(game)
        for entry in reversed(self.tries_at(game) if now.played + now.undone else ()):
            with suppress(OSError, ValueError):
                same = entry.moves == now.played + now.undone
                if same and self._load(entry.name).to_code() == game.to_code():
                    return entry
        return None

    def _keep(self, attempt: Attempt, moved: bool = False, goes_last: bool = False) -> None:
        change = Change(attempt, attempt.entry(), attempt.game, moved, moved or goes_last)
        with self._memory:
            entry = entry_after(change, self._by_name(attempt.deal), self._load)
            if not entry:
                return
            if earlier := self._unwritten.pop(attempt, None):
                change = change._replace(
                    moved=moved or earlier.moved, goes_last=change.goes_last or earlier.goes_last
                )
            self._unwritten[attempt] = change._replace(entry=entry)

    # Writing

    def switches(self) -> dict[str, Any]:
        """The player's switches."""
        unwritten = self._switches if self._switches_changed else None
        return unwritten or (self.folder.note("switches") if self.folder else {})

    def keep_switches(self, switches: dict[str, Any], changed: bool) -> None:
        """Have the player's switches written: with the next game, unless the player changed one."""
        self._switches = switches
        self._switches_changed |= changed

    @property
    def has_work(self) -> bool:
        """Whether ``flush`` has anything to write."""
        return bool(self.folder and (self._unwritten or self._switches_changed))

    def flush(self) -> None:
        """Write what has changed. What cannot be written stays in memory, for the next call."""
        with self._disk:
            if self.folder and self.has_work:
                try:
                    with self.folder.writing():
                        self._write(self.folder)
                    self.trouble = None
                except (OSError, ValueError) as error:
                    self.trouble = f"Not saved in {self.folder.path.name}: {_reason(error)}"

    def _write(self, folder: Folder) -> None:
        if not self._swept:
            folder.sweep()
            self._swept = True
        with self._memory:
            changes = sorted(self._unwritten.values(), key=lambda change: change.entry.order)
            idle = never_played(self._by_name())
        ours = {change.entry.name for change in changes}
        for change in changes:
            if change.entry.name not in idle and (
                entry := entry_after(change, folder.entries, folder.load, ours)
            ):
                folder.write(entry, change.game)
            with self._memory:
                if self._unwritten.get(change.attempt) is change:
                    del self._unwritten[change.attempt]
        for name in never_played(folder.entries):
            folder.remove(name)
        if changes:
            folder.bearing_on(changes[-1].entry.deal)  # ready for the next click
        if switches := self._switches:
            folder.write_note("switches", switches)
            if self._switches is switches:
                self._switches, self._switches_changed = None, False


def _reason(error: Exception) -> str:
    return f"{getattr(error, 'strerror', None) or error}."


_recorders: WeakValueDictionary[Path, Recorder] = WeakValueDictionary()


def recorder_for(path: Path | None) -> Recorder:
    """The one recorder that this process has for a folder; with none, a new one in memory."""
    return _recorders.setdefault(path.resolve(), Recorder(path)) if path else Recorder()


@atexit.register
def _flush_all() -> None:
    for recorder in list(_recorders.values()):
        recorder.flush()
