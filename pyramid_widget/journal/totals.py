"""The record, which counts deals. The Games panel and ``Journal.summary`` both show it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..common.files import PathLike
from ..common.messages import warn
from ..common.proportions import wilson
from .folder import COLUMNS, Entry
from .recorder import recorder_for

if TYPE_CHECKING:
    import pandas as pd


class Totals(NamedTuple):
    """The deals under one rule set. The bests are of first tries that ended unassisted."""

    rules: str
    played: int
    won: int
    won_unassisted: int
    streak: int
    best_score: int | None
    best_seconds: float | None
    win_rate: float
    low: float
    high: float


def tries_by_deal(entries: Sequence[Entry]) -> list[list[Entry]]:
    """The tries at each deal under one set of rules, with the deals in order of their first."""
    deals = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.start):
        if entry.is_listed:
            deals[entry.deal, entry.rules].append(entry)
    return list(deals.values())


def totals_of(entries: Sequence[Entry]) -> list[Totals]:
    """The totals for each rule set. The newest deal counts once it has ended or been left."""
    deals = tries_by_deal(entries)
    if deals and all(entry.status == "playing" and not entry.left for entry in deals[-1]):
        deals.pop()
    by_rules = defaultdict(list)
    for tries in deals:
        by_rules[tries[0].rules].append(tries)
    return [_totals(rules, deals) for rules, deals in by_rules.items()]


def _totals(rules: str, deals: list[list[Entry]]) -> Totals:
    won = [any(entry.status == "won" for entry in tries) for tries in deals]
    # A save that is copied in has no place, and must not displace the try that was played here.
    firsts = [min(tries, key=lambda entry: entry.assisted and not entry.timed) for tries in deals]
    fair = [entry for entry in firsts if entry.status != "playing" and not entry.assisted]
    fair_wins = [entry for entry in fair if entry.status == "won"]
    return Totals(
        rules,
        len(won),
        sum(won),
        len(fair_wins),
        len(list(takewhile(bool, reversed(won)))),
        max((entry.score for entry in fair), default=None),
        min((entry.seconds for entry in fair_wins if entry.timed and entry.seconds), default=None),
        sum(won) / len(won),
        *wilson(sum(won), len(won)),
    )


def honours_of(entries: Sequence[Entry], name: str) -> list[str]:
    """What a win added to the record under its rules, as that stood when it was played."""
    win = next((entry for entry in entries if entry.name == name and entry.is_listed), None)
    if not win:
        return []
    earlier = [entry for entry in entries if entry.rules == win.rules and entry.order < win.order]
    [after], before = totals_of([*earlier, win]), next(iter(totals_of(earlier)), None)
    if not before or not before.won:
        return ["First win under these rules"]
    honours = []
    if before.best_score is not None and after.best_score != before.best_score:
        honours.append("New best score")
    if before.best_seconds is not None and after.best_seconds != before.best_seconds:
        honours.append("New best time")
    if after.streak > max(before.streak, 1):
        honours.append(f"{after.streak} wins in a row")
    return honours


class Journal:
    """The games that ``PyramidWidget(journal=folder)`` has written, each an ordinary save.

    Attributes:
        folder: where they are.
    """

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).expanduser().absolute()
        if self.folder.is_file():
            raise NotADirectoryError(f"a journal is a folder, and {folder} is a file")

    def _entries(self) -> list[Entry]:
        recorder = recorder_for(self.folder)
        recorder.flush()
        recorder.refresh()
        if recorder.trouble:
            warn(recorder.trouble)
        if damaged := recorder.folder and recorder.folder.damaged:
            warn(f"these files in the journal cannot be opened: {', '.join(damaged)}")
        return recorder.entries()

    def to_frame(self) -> pd.DataFrame:
        """A row for each try at a deal, in the order last played.

        ``Game.load(row.path)`` opens one.
        """
        import pandas as pd

        rows = [entry[: len(COLUMNS)] for entry in self._entries() if entry.is_listed]
        frame = pd.DataFrame(rows, columns=list(COLUMNS))
        frame["path"] = [self.folder / name for name in frame.pop("name")]
        frame["played"] = pd.to_datetime([datetime.fromtimestamp(t) for t in frame["played"]])
        return frame

    def summary(self) -> pd.DataFrame:
        """A row for each rule set, as on the board's Games panel. It counts deals, not tries."""
        import pandas as pd

        return pd.DataFrame(totals_of(self._entries()), columns=Totals._fields).set_index("rules")

    def __repr__(self) -> str:
        return f"Journal({str(self.folder)!r})"
