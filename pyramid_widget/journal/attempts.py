"""One try at a deal, as it is being played: its identity and its clock."""

from __future__ import annotations

import secrets
import time

from ..game import Game
from ..game.tracking import deal_token, difficulty_of, progress
from .entries import Entry, deal_mark, entry_of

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
        self.replaced: Game | str | None = None
        #: Whether it is known to be assisted, which the game may not have been told.
        self.assisted = bool(entry and entry.assisted) or (game.assisted and not entry)
        self._opened_at, self._writer, self._count = (
            entry and entry.version,
            secrets.token_hex(4),
            0,
        )
        self._progress = progress(game)
        #: A copy of the game as it was when it last changed.
        self.game = game.copy()
        self._timed = entry.timed if entry else not self._progress.played
        self._seconds, self._played = (entry.seconds, entry.played) if entry else (0.0, time.time())
        #: When the running clock was started, by ``time.monotonic``.
        self._since: float | None = None
        if entry and entry.running:
            self._since = time.monotonic() - max(time.time() - entry.played, 0)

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
        """Take note of the game. Returns whether it has moved, and whether it has had help."""
        before, now = self._progress, progress(game)
        moved = (now.played, now.undone) != (before.played, before.undone) or self.has_branched(
            game
        )
        if self.is_finished or not (moved or now.helped != before.helped):
            return False, False
        self._progress, self.game = now, game.copy()
        self.assisted |= game.assisted
        if moved:
            self.tick()
        return moved, now.helped

    def tick(self) -> None:
        """Take note of a move, which keeps the clock running unless it ends the game."""
        self.stop_clock()
        self._played, self._since = time.time(), None if self.is_finished else time.monotonic()

    def _running(self) -> float:
        return 0 if self._since is None else min(time.monotonic() - self._since, IDLE)

    def stop_clock(self) -> bool:
        """Stop the clock until the next move. Returns whether it was running."""
        self._seconds += self._running()
        since, self._since = self._since, None
        return since is not None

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
            running=self._since is not None,
            timed=self._timed,
            difficulty=self.difficulty,
            sitting=self.sitting,
        )
