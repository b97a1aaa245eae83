"""A journal's files: the saves, a note with each one's row, and an index that saves time."""

from __future__ import annotations

import errno
import json
import os
import re
import secrets
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..common.files import write_atomically
from ..common.seeds import Seed
from ..game import Game, progress

#: The names that a journal gives its saves: now, and in the journal's first version.
OUR_NAME = re.compile(r"game-(\d{6,9})-[0-9a-f]{8}\.json")
FIRST_VERSION_NAME = re.compile(r"\d{4}-\d\d-\d\d-\d{6}-([0-9a-f]{8})-[0-9a-f]{6}\.json")
#: A pyramid with fewer cards than this turns up in more than one deal.
_TELLING_CARDS = 15
_END_OF_TIME = 1e10


class Entry(NamedTuple):
    """One try at a deal. ``docs/journal.md`` describes the fields."""

    name: str
    played: float
    seed: Seed | None
    rules: str
    status: str
    score: int
    assisted: bool
    moves: int
    cards_left: int
    seconds: float
    winnable_only: bool
    # The rest are the journal's own, and are left out of its table.
    size: int = 0
    deal: str = ""
    place: int = 0
    version: str = ""
    seen: int = 0
    helped: bool = False
    #: Unused. An index gives its rows' fields by their order, so it stays.
    running: bool = False
    timed: bool = True
    difficulty: str | None = None
    sitting: str = ""
    began: float | None = None
    left: bool = False
    repeat: bool = False

    @property
    def order(self) -> tuple[int, float, str]:
        """What games sort by. The time only parts those that came with no place."""
        return self.place, self.played, self.name

    @property
    def start(self) -> tuple[float, str]:
        """What tries sort by in the record. It stays as it is when one is played on."""
        if self.began is not None:
            return self.began, self.name
        # Those that came with no place go first, in order of time.
        return self.place or self.played - _END_OF_TIME, self.name

    @property
    def is_listed(self) -> bool:
        """Whether it is a try of its own: it has a move, and does not only repeat another."""
        return self.moves > 0 and not self.repeat

    @property
    def in_play(self) -> bool:
        """Whether it has been begun and not finished."""
        return self.status == "playing" and self.moves > 0

    def gives_away(self, other: Entry | None) -> bool:
        """Whether this try at a deal tells its player more than another try has shown so far."""
        seen, moves = (other.seen, other.moves) if other else (0, 0)
        return self.helped or self.status != "playing" or self.seen > seen or self.moves > moves


#: The fields that ``Journal.to_frame`` shows.
COLUMNS = Entry._fields[: Entry._fields.index("size")]
_TYPES = (
    *(str, float, Seed | None, str, str, int, bool, int, int, float, bool),
    *(int, str, int, str, int, bool, bool, bool, str | None, str, int | float | None, bool, bool),
)


def checked(row: Any) -> Entry | None:
    """The entry that a file gives as a list or by field, unless that is damaged."""
    try:
        entry = Entry(**row) if isinstance(row, dict) else Entry(*row)
    except TypeError:
        return None
    sound = (
        all(map(isinstance, entry, _TYPES))
        and entry.status in ("playing", "won", "lost")
        and 0 <= entry.played < _END_OF_TIME
        and 0 <= entry.seconds < 1e9
    )
    if sound and entry.moves and entry.began is None and not entry.timed:
        return entry._replace(assisted=True)  # it arrived with moves, which 0.2 did not count
    return entry if sound else None


def latest(entries: Mapping[str, Entry]) -> Entry | None:
    """The last in order."""
    return max(entries.values(), key=lambda entry: entry.order, default=None)


def next_place(entries: Mapping[str, Entry]) -> int:
    """The place after every game's."""
    return 1 + max([entry.place for entry in entries.values()], default=0)


def new_name(place: int) -> str:
    """A new game's identity. Its number keeps the order roughly, should all notes be lost."""
    return f"game-{place:06}-{secrets.token_hex(4)}.json"


def deal_mark(game: Game) -> str:
    """What all tries at one deal share, under any rules."""
    opening = progress(game).opening
    cards: object = opening.pyramid
    if sum(card is not None for row in opening.pyramid for card in row) < _TELLING_CARDS:
        cards = cards, game.deal or (opening.piles, opening.unseen)
    return f"{zlib.crc32(repr(cards).encode()):08x}"


def entry_of(game: Game, name: str, played: float, **more: Any) -> Entry:
    """A game's row. A result stands, wherever in its line the player is looking."""
    now = progress(game)
    view = game.view if now.end.legal_moves else now.end
    entry = Entry(
        *(name, played, game.seed, str(view.rules), view.status, view.score, game.assisted),
        *(now.played + now.undone, view.cards_left, 0.0, view.winnable_only),
    )
    return entry._replace(seen=now.seen, helped=now.helped)._replace(**more)


#: Reading more notes or saves than this is slow enough that the index is written at once.
_WORTH_INDEXING = 50
_LOCK_SECONDS = 5
#: What a file system with no locks answers, as on some clusters.
_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)
#: The drafts of ``write_atomically``.
_DRAFT = f".{'[0-9a-f]' * 12}.tmp"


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

    def lines(self, name: str) -> list[bytes]:
        """The lines of a note that only grows."""
        return self._bytes(f"{name}.note").splitlines()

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
            entry = known.get(name)
            if not entry or entry.size != size:
                try:
                    entry = self._entry(name, size, entry)
                except (OSError, ValueError):
                    damaged.append(name)
                    continue
                self._unindexed += 1
                if entry.in_play and not (entry.timed or entry.place):
                    strangers.append(entry)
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
        noted, old = checked(self.note(name)), FIRST_VERSION_NAME.fullmatch(name)
        if noted and not noted.deal and old:
            noted = noted._replace(deal=old[1], helped=noted.assisted)
        if noted and noted.size == size and noted.deal:
            return noted._replace(name=name)
        game, ours = self.load(name), OUR_NAME.fullmatch(name)
        entry = entry_of(game, name, 0.0, size=size, deal=deal_mark(game), version=str(size))
        if before := noted or indexed:
            kept = ["played", "seconds", "place", "timed", "difficulty", "sitting", "began", "left"]
            if (before.moves, before.score) == (entry.moves, entry.score):
                kept += ["assisted", "helped", "repeat"]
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
        self._notes.mkdir(parents=True, exist_ok=True)
        with ExitStack() as locks:
            self._lock(locks)
            if not self._index or self._bytes("index.note") != self._index:
                self.read()
            try:
                yield
            finally:
                self._write_index()

    def _lock(self, locks: ExitStack) -> None:
        """Where no lock can be had, write without one: each file is still replaced whole."""
        from filelock import FileLock, Timeout

        try:
            locks.enter_context(FileLock(self._notes / "lock", _LOCK_SECONDS))
        except Timeout:
            raise OSError("another program is holding its lock") from None
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise

    def _write_index(self) -> None:
        text = json.dumps({"version": 2, "games": list(self.entries.values())})
        write_atomically(self._notes / "index.note", text)
        self._index, self._unindexed = text.encode(), 0

    def sweep(self) -> None:
        """While ``writing``, remove the drafts that killed writers left."""
        for draft in (*self.path.glob(_DRAFT), *self._notes.glob(_DRAFT)):
            with suppress(OSError):
                draft.unlink()

    def write_note(self, name: str, note: dict[str, Any]) -> None:
        """Replace a note whole. Hold ``writing`` for one that must not be lost."""
        self._notes.mkdir(exist_ok=True)
        write_atomically(self._notes / f"{name}.note", json.dumps(note))

    def add_line(self, name: str, line: str) -> None:
        """While ``writing``, add to a note. The break is first, to end a killed writer's line."""
        with (self._notes / f"{name}.note").open("a", encoding="utf-8") as note:
            note.write(f"\n{line}")

    def write(self, entry: Entry, game: Game) -> None:
        """While ``writing``, write a game and its note."""
        save = self.path / entry.name
        game.save(save)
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
