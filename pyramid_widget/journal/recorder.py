"""Follows games as they are played, and keeps them: in a folder, or else in memory."""

from __future__ import annotations

import atexit
import secrets
import threading
import time
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

from ..game import (
    Game,
    Move,
    Rules,
    deal_token,
    difficulty_of,
    progress,
    replace_game,
    set_assisted,
    whole_line,
)
from .folder import OUR_NAME, Entry, Folder, deal_mark, entry_of, latest, new_name, next_place
from .practice import PuzzleLog

#: The clock stops this many seconds after a move, so that a closed laptop does not count.
IDLE = 120


class Attempt:
    """A game in this process. It is new, or carries on from its ``entry`` in a journal."""

    def __init__(self, game: Game, name: str, sitting: str, entry: Entry | None = None) -> None:
        self.name, self.token = name, deal_token(game)
        #: Shared by the games that follow one another on a board.
        self.sitting = sitting
        self.deal = entry.deal if entry else deal_mark(game)
        self.difficulty = (entry and entry.difficulty) or difficulty_of(game)
        #: The game that a new deal replaced, for a player who dealt by mistake.
        self.replaced: Attempt | None = None
        #: Whether it was once left for a new deal, from when it counts.
        self.left = bool(entry and entry.left)
        #: Whether it is known to be assisted, which the game may not have been told.
        self.assisted = entry.assisted if entry else game.assisted
        self._opened_at = entry.version if entry else None
        self._writer, self._count = secrets.token_hex(4), 0
        self._progress = progress(game)
        #: A copy of the game as it was when it last changed.
        self.game = game.copy()
        self._timed = entry.timed if entry else not self._progress.played
        self._seconds, self._played = (entry.seconds, entry.played) if entry else (0.0, time.time())
        #: When the running clock was started, by ``time.monotonic``. Only a move starts it.
        self._since: float | None = None

    @property
    def is_finished(self) -> bool:
        """Whether it has a result, which nothing changes."""
        return not self._progress.end.legal_moves

    @property
    def is_unplayed(self) -> bool:
        """Whether it has no move, not even one that was taken back."""
        return not self._progress.played + self._progress.undone

    def knows(self, entry: Entry) -> bool:
        """Whether an entry under its name is its own work, or the one that it was opened from."""
        return entry.version == self._opened_at or entry.version.startswith(self._writer)

    def has_branched(self, game: Game) -> bool:
        """Whether play has gone on from an earlier move."""
        return progress(game).branches != self._progress.branches

    def follow(self, game: Game) -> tuple[bool, bool]:
        """Take note of the game. Returns whether it has changed, and whether by a move."""
        before, now = self._progress, progress(game)
        moved = now.played != before.played or self.has_branched(game)
        if self.is_finished or not (moved or now.helped != before.helped):
            return False, False
        self._progress, self.game = now, game.copy()
        self.assisted |= game.assisted
        if moved:
            self.tick()
        return True, moved

    def tick(self) -> None:
        """Take note of a move, which keeps the clock running unless it ends the game."""
        self.stop_clock()
        self._played, self._since = time.time(), None if self.is_finished else time.monotonic()

    def _running(self) -> float:
        return 0 if self._since is None else min(time.monotonic() - self._since, IDLE)

    def stop_clock(self) -> None:
        """Stop the clock until the next move."""
        self._seconds, self._since = self._seconds + self._running(), None

    def clock(self) -> tuple[float, float]:
        """The seconds so far, and for how many more the clock will run."""
        running = self._running()
        return self._seconds + running, 0 if self._since is None else IDLE - running

    def entry(self) -> Entry:
        """Its row as it now stands, under a new version."""
        self._count += 1
        return entry_of(
            *(self.game, self.name, self._played),
            assisted=self.assisted,
            seconds=self._seconds,
            deal=self.deal,
            version=f"{self._writer}-{self._count}",
            left=self.left,
            timed=self._timed,
            difficulty=self.difficulty,
            sitting=self.sitting,
        )


class Change(NamedTuple):
    """A game as it stood after a change."""

    attempt: Attempt
    entry: Entry
    game: Game
    #: Whether there was play, which what other tries have shown may assist.
    moved: bool
    #: Whether it becomes the journal's latest game.
    goes_last: bool


def is_given_away(
    attempt: Attempt, entries: Mapping[str, Entry], ignored: Container[str] = ()
) -> bool:
    """Whether another try at the deal assists any further play of this one."""
    tries = [entry for entry in entries.values() if entry.deal == attempt.deal]
    others = (other for other in tries if other.name != attempt.name and other.name not in ignored)
    return any(other.gives_away(entries.get(attempt.name)) for other in others)


def entry_after(
    change: Change,
    entries: Mapping[str, Entry],
    load: Callable[[str], Game],
    ignored: Container[str] = (),
) -> Entry | None:
    """The entry to keep for a change, or ``None`` if it adds nothing to what another has kept.

    If another board has played on from the same game in another way, this line gets a new name.
    """
    attempt, entry = change.attempt, change.entry
    before = entries.get(attempt.name)
    if before and not attempt.knows(before):
        theirs, ours = whole_line(load(before.name)), whole_line(change.game)
        if theirs[: len(ours)] == ours and before.helped >= entry.helped:
            return None
        if before.status != "playing" or ours[: len(theirs)] != theirs:
            attempt.name, before = new_name(next_place(entries)), None
    attempt.assisted |= bool(before and before.assisted)
    attempt.assisted |= change.moved and is_given_away(attempt, entries, ignored)
    place = max(next_place(entries), entry.place)
    entry = entry._replace(
        name=attempt.name,
        assisted=attempt.assisted,
        helped=entry.helped or bool(before and before.helped),
        place=before.place if before and not change.goes_last else place,
    )
    if before and before.is_listed:
        return entry._replace(began=before.start[0], repeat=False)
    return entry._replace(began=entry.began or entry.place) if entry.is_listed else entry


def not_worth_keeping(entries: Mapping[str, Entry]) -> list[str]:
    """The tries with no move of their own that are no longer in hand.

    One that had help stays, until a listed try tells as much of its deal.
    """
    last = latest(entries)
    told = {e.deal for e in entries.values() if e.is_listed and (e.helped or not e.in_play)}
    idle = [e for e in entries.values() if not e.is_listed and (e.deal in told or not e.helped)]
    return [entry.name for entry in idle if entry is not last and OUR_NAME.fullmatch(entry.name)]


class Recorder:
    """A journal as this process sees it: what is on disk, and the changes still to be written."""

    def __init__(self, path: Path | None = None) -> None:
        self.folder = Folder(path) if path else None
        self.puzzles = PuzzleLog(self.folder)
        #: The note of finished games' figures, for when there is no folder.
        self.reviews: dict[str, Any] = {}
        #: Why the folder could not be read or written, if the last try failed.
        self.trouble: str | None = None
        #: The game that each open board shows.
        self.boards: WeakKeyDictionary[object, Game] = WeakKeyDictionary()
        self._attempts: WeakKeyDictionary[Game, Attempt] = WeakKeyDictionary()
        #: For a game that is about to be followed, the entry that it was opened from.
        self._opened: WeakKeyDictionary[Game, Entry] = WeakKeyDictionary()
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

    def _tries_at(self, game: Game) -> list[Entry]:
        """Those with a move on the same deal and rules, in order."""
        deal, rules = deal_mark(game), str(game.rules)
        tries = [e for e in self._by_name(deal).values() if (e.deal, e.rules) == (deal, rules)]
        return sorted([entry for entry in tries if entry.moves], key=lambda entry: entry.order)

    def _lines_at(self, game: Game) -> Iterator[tuple[Entry, tuple[Move, ...]]]:
        """Each of those tries that has the very same cards, from the latest, with its moves."""
        for entry in reversed(self._tries_at(game)):
            with suppress(OSError, ValueError):
                other = self._load(entry.name)
                if other.deal == game.deal:
                    yield entry, whole_line(other)

    def last_try_at(self, game: Game) -> Entry | None:
        """The latest try at a game's deal, under its rules."""
        return next((entry for entry, _ in self._lines_at(game)), None)

    # Opening games

    def game_in_hand(self, rules: Rules | None) -> Game | None:
        """The latest game, or the latest under these rules. If it is over, a board's next deal."""
        entries = {n: e for n, e in self._by_name().items() if not rules or e.rules == str(rules)}
        last = latest(entries)
        if not last or last.status != "playing":
            for game in reversed(list(self.boards.values())):
                if self._attempts[game].is_unplayed and rules in (None, game.rules):
                    return game
        if self.folder and self.folder.damaged_last:
            self.folder.load(self.folder.damaged_last)
        return self.resume(last) if last else None

    def resume(self, entry: Entry) -> Game:
        """One of the games: the very one that a board is playing, if one is."""
        for game in reversed(list(self.boards.values())):
            attempt = self._attempts[game]
            if attempt.name == entry.name and attempt.knows(entry):
                return game
        game = self.as_it_was(entry)
        self._opened[game] = entry
        return game

    def as_it_was(self, entry: Entry) -> Game:
        """A copy of one of the games: at its end, if it has one."""
        game = self._load(entry.name)
        set_assisted(game, entry.assisted)
        if entry.status != "playing":
            game.redo(progress(game).undone)
        return game

    def open(self, name: str, into: Game) -> None:
        """Put one of the games in another's place. If it is unfinished, it is now in hand."""
        self._load(name)
        entry = self._by_name()[name]
        game = self.as_it_was(entry)
        self._opened[into] = entry
        replace_game(into, game)

    def take_back_deal(self, game: Game) -> None:
        """Return to the game that new deals replaced, as if they had not been dealt."""
        replaced = self._attempts[game].replaced
        if replaced and replaced.name in self._by_name():
            self.open(replaced.name, game)
            attempt = self._attempts[game]
            attempt.left = replaced.left
            if not attempt.is_finished:
                self._keep(attempt, attempt.entry())
        elif replaced:
            replace_game(game, replaced.game)

    # Following games

    def follow(self, game: Game) -> Attempt:
        """Take note of whatever has happened to a game, and return its present try."""
        attempt = self._attempts.get(game)
        if not attempt or attempt.token is not deal_token(game):
            attempt = self._attempts[game] = self._begin(game, attempt)
        elif attempt.is_finished and attempt.has_branched(game):
            attempt = self._attempts[game] = self._new_attempt(game, attempt)
            attempt.tick()
            self._keep(attempt, attempt.entry(), moved=True)
        else:
            changed, moved = attempt.follow(game)
            if changed:
                self._keep(attempt, attempt.entry(), moved)
        if attempt.assisted:
            set_assisted(game, True)
        return attempt

    def _new_attempt(self, game: Game, before: Attempt | None) -> Attempt:
        sitting = before.sitting if before else secrets.token_hex(4)
        attempt = Attempt(game, new_name(next_place(self._by_name())), sitting)
        if before and before.deal == attempt.deal:
            attempt.difficulty = attempt.difficulty or before.difficulty
        return attempt

    def _begin(self, game: Game, before: Attempt | None) -> Attempt:
        """The try for a game that a board opens on, or that takes the place of ``before``."""
        opened = self._opened.pop(game, None) or self._same_game(game)
        if opened:
            sitting = before.sitting if before else opened.sitting or secrets.token_hex(4)
            attempt = Attempt(game, opened.name, sitting, opened)
        else:
            attempt = self._new_attempt(game, before)
        if not (opened and attempt.is_finished):
            attempt.assisted |= game.assisted or is_given_away(attempt, self._by_name(attempt.deal))
        if before and before.name != attempt.name:
            self._put_down(before, for_new_deal=not self._tries_at(game))
            attempt.replaced = (before.is_unplayed and before.replaced) or before
            attempt.replaced.replaced = None
        if opened:
            if before and not attempt.is_finished:
                self._keep(attempt, attempt.entry())
        elif before or not attempt.is_unplayed or progress(game).helped:
            self._keep(attempt, attempt.entry(), moved=not attempt.is_unplayed)
        return attempt

    def _put_down(self, attempt: Attempt, for_new_deal: bool) -> None:
        if not (attempt.is_unplayed or attempt.is_finished):
            attempt.stop_clock()
            entry = attempt.entry()._replace(left=attempt.left or for_new_deal)
            self._keep(attempt, entry, goes_last=False)

    def _same_game(self, game: Game) -> Entry | None:
        """A game that comes with moves and no identity, as from ``Game.load``, may be one here."""
        line = whole_line(game)
        tries = self._lines_at(game) if line else ()
        return next((entry for entry, theirs in tries if theirs == line), None)

    def _repeats(self, attempt: Attempt) -> bool:
        """Whether a try that is not listed yet has only followed the moves of one that is."""
        own, line = self._by_name(attempt.deal).get(attempt.name), whole_line(attempt.game)
        if not line or (own and own.is_listed):
            return False
        tries = self._lines_at(attempt.game)
        return any(entry.is_listed and theirs[: len(line)] == line for entry, theirs in tries)

    def _keep(
        self, attempt: Attempt, entry: Entry, moved: bool = False, goes_last: bool = True
    ) -> None:
        entry = entry._replace(repeat=self._repeats(attempt))
        change = Change(attempt, entry, attempt.game, moved, goes_last)
        with self._memory:
            kept = entry_after(change, self._by_name(attempt.deal), self._load)
            if not kept:
                return
            if earlier := self._unwritten.pop(attempt, None):
                moved, goes_last = moved or earlier.moved, goes_last or earlier.goes_last
            self._unwritten[attempt] = Change(attempt, kept, attempt.game, moved, goes_last)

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
        changed = self._unwritten or self._switches_changed or self.puzzles.unwritten
        return bool(self.folder and changed)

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
            idle = not_worth_keeping(self._by_name())
        ours = {change.entry.name for change in changes}
        for change in changes:
            if change.entry.name not in idle:
                entry = entry_after(change, folder.entries, folder.load, ours)
                if entry:
                    folder.write(entry, change.game)
            with self._memory:
                if self._unwritten.get(change.attempt) is change:
                    del self._unwritten[change.attempt]
        for name in not_worth_keeping(folder.entries):
            folder.remove(name)
        if changes:
            folder.bearing_on(changes[-1].entry.deal)  # ready for the next click
        self.puzzles.write(folder)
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
