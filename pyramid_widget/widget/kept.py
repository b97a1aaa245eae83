"""One deal as it is being played: its game, its clock and its file."""

from __future__ import annotations

import secrets
import threading
import time
import zlib

from ..game import Game, View, progress, this_deal
from .journal import Shelf, Stamp
from .records import Entry, entry_of, win_of

#: The clock stops this many seconds after a move, so that a closed laptop does not count.
IDLE = 120
#: One writer at a time. It is never held while waiting for a game's lock.
_writing = threading.RLock()


def deal_mark(opening: View) -> str:
    """The part of a file name that games on one deal share. It hides nothing."""
    return f"{zlib.crc32(repr(opening.pyramid).encode()):08x}"


class Kept:
    """It stays with its deal when the board's game deals again."""

    def __init__(self, game: Game) -> None:
        self.game = this_deal(game)
        self.name = self._new_name()
        self.seconds, self.played = 0.0, time.time()
        #: The save as it was read or last written.
        self.stamp: Stamp | None = None
        #: Whether it is another try with no move of its own yet, which is not worth keeping.
        self.untried = False
        self._win: Game | None = None
        self._moves = progress(game)[1]
        self._since: float | None = None
        self._changes, self._written = 1, 0

    def _new_name(self) -> str:
        mark = deal_mark(progress(self.game)[0])
        return f"{time.strftime('%Y-%m-%d-%H%M%S')}-{mark}-{secrets.token_hex(3)}.json"

    def entry(self) -> Entry:
        """Its row."""
        return entry_of(self.name, self._win or self.game, self.seconds, self.played)

    def follow(self) -> Kept | None:
        """Take note of a change in the game. If play has left a winning line, that is returned."""
        win = win_of(self.game)
        left = self._win and (not win or win.history != self._win.history)
        earlier = self._part_from(self._win) if self._win and left else None
        before, self._moves = self._moves, progress(self.game)[1]
        moved = before != self._moves and not self._win
        self.untried &= not moved
        self._win = win if self.game.status == "won" else self._win or win
        self.seconds += self._running()
        self.played = time.time() if moved else self.played
        ticking = (moved or self._since is not None) and self.game.status == "playing"
        self._since = time.monotonic() if ticking and not win else None
        self._changes += 1
        return earlier

    def _part_from(self, win: Game) -> Kept:
        """Leave the file and the clock to the win, and go on as a new game."""
        earlier = Kept(win)
        with _writing:
            earlier.name, self.name = self.name, earlier.name
            earlier.stamp, self.stamp = self.stamp, None
        earlier.seconds, earlier.played = self.seconds, self.played
        self.seconds, self._win = 0.0, None
        return earlier

    @property
    def is_unplayed(self) -> bool:
        """Whether there is nothing in it to keep."""
        return self.untried or not (any(progress(self.game)[1:3]) or self.game.assisted)

    def _running(self) -> float:
        return 0 if self._since is None else min(time.monotonic() - self._since, IDLE)

    def clock(self) -> dict[str, float]:
        """The seconds so far, and for how many more the clock will run."""
        running = self._running()
        runs = 0 if self._since is None else IDLE - running
        return {"seconds": round(self.seconds + running, 1), "runs": round(runs)}

    @property
    def is_written(self) -> bool:
        """Whether a journal has it as it now stands."""
        return self._written == self._changes

    def _is_ours(self, shelf: Shelf) -> bool:
        return shelf.stamp(self.name) in (None, self.stamp)

    def write(self, shelf: Shelf) -> None:
        """Write the save and its note. If another notebook has played on from it, keep both."""
        with self.game.lock:
            game, entry, changes = self.game.copy(), self.entry(), self._changes
        with _writing:
            if changes > self._written:
                self.name = self.name if self._is_ours(shelf) else self._new_name()
                self.stamp = stamp = shelf.write(self.name, game)
                shelf.write_note(self.name, entry._asdict() | {"size": stamp and stamp[1]})
                self._written = changes

    def discard(self, shelf: Shelf) -> None:
        """Remove its files, unless another notebook has played on from them."""
        with _writing:
            self._written = self._changes
            if self._is_ours(shelf):
                shelf.remove(self.name)
