"""How a change to one game joins a journal's entries, in memory and on disk alike."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from ..game import Game, Moves
from ..game.tracking import progress
from .attempts import Attempt
from .entries import OUR_NAME, Entry, new_name


class Change(NamedTuple):
    """A game as it stood after a change."""

    attempt: Attempt
    entry: Entry
    game: Game
    #: Whether there was play, which what other tries have shown may assist.
    moved: bool
    #: Whether it becomes the journal's latest game.
    goes_last: bool


def latest(entries: Mapping[str, Entry]) -> Entry | None:
    """The last in order."""
    return max(entries.values(), key=lambda entry: entry.order, default=None)


def next_place(entries: Mapping[str, Entry]) -> int:
    """The place after every game's."""
    return 1 + max([entry.place for entry in entries.values()], default=0)


def is_given_away(
    attempt: Attempt, entries: Mapping[str, Entry], ignored: Container[str] = ()
) -> bool:
    """Whether another try at the deal assists any further play of this one."""
    tries = [entry for entry in entries.values() if entry.deal == attempt.deal]
    others = (other for other in tries if other.name != attempt.name and other.name not in ignored)
    return any(other.gives_away(entries.get(attempt.name)) for other in others)


def _line(game: Game) -> Moves:
    game = game.copy()
    game.redo(progress(game).undone)
    return game.history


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
        theirs, ours = _line(load(before.name)), _line(change.game)
        if theirs[: len(ours)] == ours and before.helped >= entry.helped:
            return None
        if before.status != "playing" or ours[: len(theirs)] != theirs:
            attempt.name, before = new_name(next_place(entries)), None
    attempt.assisted |= bool(before and before.assisted)
    attempt.assisted |= change.moved and is_given_away(attempt, entries, ignored)
    return entry._replace(
        name=attempt.name,
        assisted=attempt.assisted,
        helped=entry.helped or bool(before and before.helped),
        place=next_place(entries) if change.goes_last else before.place if before else 0,
    )


def never_played(entries: Mapping[str, Entry]) -> list[str]:
    """The deals that were kept only while they were in hand, and no longer are."""
    last = latest(entries)
    idle = [e for e in entries.values() if not (e.moves or e.helped) and e is not last]
    return [entry.name for entry in idle if OUR_NAME.fullmatch(entry.name)]
