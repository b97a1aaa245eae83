"""The figures of a journal's finished games, which are worked out once and kept in one note."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from pathlib import Path

from ..coach import Collection, Figures, collection_of, judge_mark
from ..game import Game, progress
from .folder import Entry, Folder
from .totals import Journal


def _finished(path: Path) -> Game:
    game = Game.load(path)
    game.redo(progress(game).undone)
    return game


def _key(entry: Entry) -> str:
    return f"{entry.name} {entry.moves} {entry.score}"


def _keep(path: Path, entries: list[Entry], figures: dict[int, Figures]) -> None:
    """They only save time, so a folder that cannot be written loses nothing."""
    games = {_key(entries[index]): each for index, each in figures.items()}
    folder = Folder(path)
    with suppress(OSError), folder.writing():
        folder.write_note("reviews", {"judge": judge_mark(), "games": games})


@collection_of.register
def _games_of(journal: Journal) -> Collection:
    entries = [e for e in journal._entries() if e.is_listed and e.status != "playing"]  # noqa: SLF001
    entries.sort(key=lambda entry: entry.start)
    note, known = Folder(journal.folder).note("reviews"), {}
    kept = note.get("games") if note.get("judge") == judge_mark() else {}
    for index, entry in enumerate(entries):
        with suppress(KeyError, TypeError):
            known[index] = Figures(*kept[_key(entry)])  # type: ignore[index]
    games = [partial(_finished, journal.folder / entry.name) for entry in entries]
    return Collection([*games], known, partial(_keep, journal.folder, entries))
