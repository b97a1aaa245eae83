"""The figures of a journal's finished games, which are worked out once and kept in one note."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ..coach import Collection, Figures, collection_of, judge_mark
from .folder import Entry
from .recorder import Recorder, recorder_for
from .totals import Journal


def finished(entries: Sequence[Entry]) -> list[Entry]:
    """The tries that have ended, in the order begun."""
    ended = [entry for entry in entries if entry.is_listed and entry.status != "playing"]
    return sorted(ended, key=lambda entry: entry.start)


def _key(entry: Entry) -> str:
    return f"{entry.name} {entry.moves} {entry.score}"


def _kept(recorder: Recorder) -> dict[str, Any]:
    note = recorder.folder.note("reviews") if recorder.folder else recorder.reviews
    games = note.get("games")
    return games if note.get("judge") == judge_mark() and isinstance(games, dict) else {}


def _keep(recorder: Recorder, entries: list[Entry], figures: dict[int, Figures]) -> None:
    """They only save time, so they need no lock, and a failed write loses nothing."""
    games = _kept(recorder) | {_key(entries[index]): each for index, each in figures.items()}
    recorder.reviews = {"judge": judge_mark(), "games": games}
    if recorder.folder:
        with suppress(OSError):
            recorder.folder.write_note("reviews", recorder.reviews)


def games_of(recorder: Recorder, entries: list[Entry]) -> Collection:
    """Some of a journal's finished games, as ``review`` takes them."""
    kept, known = _kept(recorder), {}
    for index, entry in enumerate(entries):
        with suppress(KeyError, TypeError):
            known[index] = Figures(*kept[_key(entry)])
    games = [partial(recorder.as_it_was, entry) for entry in entries]
    return Collection([*games], known, partial(_keep, recorder, entries))


@collection_of.register
def _every_game(journal: Journal) -> Collection:
    recorder = recorder_for(journal.folder)
    return games_of(recorder, finished(journal._entries()))  # noqa: SLF001
