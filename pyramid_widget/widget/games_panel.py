"""The Games panel's contents."""

from __future__ import annotations

from typing import Any

from ..common.proportions import percent
from .keeper import Keeper
from .records import Entry, Record, records
from .words import OFFERED

_PAGE = 20


def describe_games(keeper: Keeper, page: int) -> dict[str, Any]:
    """The totals, and a page of games from the latest."""
    *earlier, now = keeper.entries()
    entries = [entry for entry in earlier if entry.moves] + [now]
    page = min(page, (len(entries) - 1) // _PAGE)
    listed = entries[::-1][page * _PAGE : (page + 1) * _PAGE]
    shelf = keeper.shelf
    notes = [
        f"They are kept in {shelf.folder.name}." if shelf else "They last as long as this board.",
        "A game left unfinished counts as not won. Bests are from unassisted games.",
    ]
    if any(entry.winnable_only for entry in entries):
        notes.append("Deals picked as winnable are counted, so the rates are not for random deals.")
    if shelf and shelf.damaged:
        notes.append(f"Cannot be opened: {', '.join(shelf.damaged[:5])}.")
    return {
        "records": [_describe_record(record) for record in records(entries)],
        "games": [_describe_entry(entry) | {"current": entry is now} for entry in listed],
        "page": page,
        "more": len(entries) > (page + 1) * _PAGE,
        "notes": notes,
    }


def _title(rules: str) -> str:
    return OFFERED.get(rules, (rules,))[0]


def _describe_record(record: Record) -> dict[str, Any]:
    interval = f"{percent(record.low)} to {percent(record.high)}"
    return {
        "title": _title(record.rules),
        "rate": f"{percent(record.win_rate)} won (95% interval {interval})",
        "played": record.played,
        "won": record.won,
        "unassisted": record.won_unassisted,
        "streak": record.streak,
        "score": record.best_score,
        "seconds": record.best_seconds,
    }


def _describe_entry(entry: Entry) -> dict[str, Any]:
    result = "unfinished" if entry.status == "playing" else entry.status
    seed = "typed deal" if entry.seed is None else f"seed {entry.seed}"
    return {
        "name": entry.name,
        "played": entry.played,
        "title": f"{_title(entry.rules)}, {seed}",
        "result": f"{result}, {entry.score} points{', assisted' * entry.assisted}",
    }
