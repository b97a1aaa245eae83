"""A player's tries at puzzles, and the days whose deal or puzzles they did."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timezone
from typing import NamedTuple

from ..coach import Puzzle
from .folder import Entry, Folder

DAILY_PUZZLES = 5
_DAILY_SEED = re.compile(r"(\d{4}-\d\d-\d\d)-[a-z]+(#\d+)?")


def today() -> date:
    """The day by the clock at Greenwich, which is the same for everyone."""
    return datetime.now(timezone.utc).date()


def code_of(puzzle: Puzzle) -> str:
    """What a puzzle is known by, and rebuilt from."""
    return puzzle.view.sample_game(0).to_code()


class PuzzleTry(NamedTuple):
    """A move that was tried before the answer was shown."""

    code: str
    tempting: str
    right: bool
    #: The day whose puzzle it is, if it is one.
    day: str


class PuzzleLog:
    """Every try, in order. Its file only grows, so that no writer can undo another's work."""

    def __init__(self, folder: Folder | None) -> None:
        self._folder = folder
        self.unwritten: list[PuzzleTry] = []

    def add(self, tried: PuzzleTry) -> None:
        """Keep a try."""
        self.unwritten.append(tried)

    def write(self, folder: Folder) -> None:
        """While the folder is ``writing``, add the new tries to its file."""
        while self.unwritten:
            folder.add_line("puzzles", json.dumps(self.unwritten[0]._asdict()))
            del self.unwritten[0]

    def tries(self) -> list[PuzzleTry]:
        """Those on disk, but for a damaged line, and then those in memory."""
        unwritten, written = list(self.unwritten), []
        for line in self._folder.lines("puzzles") if self._folder else ():
            with suppress(ValueError, TypeError):
                written.append(PuzzleTry(**json.loads(line)))
        return written + unwritten

    def first_tries(self, day: str | None = None) -> dict[str, bool]:
        """By its code, whether each puzzle's first try was right; with a day, for its puzzles."""
        tries = [each for each in self.tries() if day in (None, each.day)]
        return {each.code: each.right for each in reversed(tries)}

    def missed(self) -> list[PuzzleTry]:
        """The puzzles that no try has solved, the longest untried first."""
        tries = self.tries()
        solved = {each.code for each in tries if each.right}
        missed = {each.code: each for each in reversed(tries) if each.code not in solved}
        return list(reversed(missed.values()))


@dataclass
class Day:
    """The first try at a day's deal to end, and the first try at each of its puzzles."""

    deal: Entry | None = None
    puzzles: dict[str, bool] = field(default_factory=dict)

    @property
    def is_done(self) -> bool:
        """Whether it counts toward a run of days."""
        return self.deal is not None or len(self.puzzles) >= DAILY_PUZZLES

    @property
    def is_whole(self) -> bool:
        """Whether nothing was left to do."""
        return self.deal is not None and len(self.puzzles) >= DAILY_PUZZLES


def days_of(entries: Sequence[Entry], tries: Sequence[PuzzleTry]) -> defaultdict[str, Day]:
    """What was done on each day. A deal counts if it ended on its day, or soon after midnight."""
    days = defaultdict[str, Day](Day)
    for each in tries:
        if each.day:
            days[each.day].puzzles.setdefault(each.code, each.right)
    for entry in entries:
        named = entry.winnable_only and _DAILY_SEED.fullmatch(str(entry.seed))
        if named and entry.status != "playing" and not days[named[1]].deal:
            times = entry.played, max(entry.played - 3600, 0)
            if named[1] in (str(datetime.fromtimestamp(t, timezone.utc).date()) for t in times):
                days[named[1]].deal = entry
    return days
