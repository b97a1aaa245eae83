"""Today: the deal and the puzzles that everyone gets, and the days on which they were done."""

from __future__ import annotations

from datetime import date, timedelta
from functools import partial
from typing import TypedDict

from ...coach import puzzles
from ...game import PRESETS, short_title, title_of_source
from ...journal import DAILY_PUZZLES, Day, days_of, today
from ..protocol import gesture
from ..state import Panel
from .practice import PracticePanel


class Calendar(TypedDict):
    """Today's results, and the days before."""

    date: str
    #: The rules that today's deal would have.
    rules: str
    deal: str
    marks: list[bool | None]
    #: For each day done, whether both its deal and its puzzles were.
    days: dict[str, bool]
    run: int
    #: The day's results for a friend. It names no card and no move.
    line: str
    missed: int


def _result(day: Day) -> str:
    if not day.deal:
        return ""
    words = f"{title_of_source(day.deal.rules)} {day.deal.status}, {day.deal.score} points"
    return f"{words}, assisted" if day.deal.assisted else words


def _run(done: dict[str, bool], last: date) -> int:
    """The days in a row. Today does not end a run until it is over."""
    day, count = last if str(last) in done else last - timedelta(1), 0
    while str(day - timedelta(count)) in done:
        count += 1
    return count


class TodayPanel(Panel):
    """It reads the journal only while a page has it open."""

    outlasts_deals = True
    _is_open = False

    @gesture
    def calendar(self, is_open: bool) -> None:
        """Open or close the panel."""
        if is_open:
            self.state.recorder.refresh()
        self._is_open = is_open

    @gesture
    def todays_puzzles(self) -> None:
        """Start on the day's puzzles."""
        day, rules = str(today()), PRESETS["casual"]
        find = partial(puzzles, rules, DAILY_PUZZLES, f"{day}-puzzles")
        self.state.panel(PracticePanel).fetch(find, rules, "Today's puzzles", day)

    def describe(self) -> Calendar | None:
        """Nothing while it is closed."""
        if not self._is_open:
            return None
        recorder, now = self.state.recorder, today()
        days = days_of(recorder.entries(), recorder.puzzles.tries())
        done = {name: day.is_whole for name, day in days.items() if day.is_done}
        day, run = days[str(now)], _run(done, now)
        ticks = "".join("✓" if right else "✗" for right in day.puzzles.values())
        parts = [_result(day), ticks and f"puzzles {ticks}", run > 1 and f"{run} days running"]
        told = [part for part in parts if part]
        return {
            "date": str(now),
            "rules": short_title(self.state.game.rules),
            "deal": _result(day),
            "marks": [*day.puzzles.values(), *[None] * DAILY_PUZZLES][:DAILY_PUZZLES],
            "days": done,
            "run": run,
            "line": " · ".join([f"Pyramid {now}", *told]) if day.deal or day.puzzles else "",
            "missed": len(recorder.puzzles.missed()),
        }
