"""A player's games as rows, and their totals for each rule set."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from typing import Any, NamedTuple

from ..common.proportions import wilson
from ..game import Game, Seed, progress


class Entry(NamedTuple):
    """One game."""

    name: str
    #: When it was last played, in seconds since 1970.
    played: float
    seed: Seed | None
    rules: str
    status: str
    score: int
    assisted: bool
    #: The moves played, and any taken back.
    moves: int
    cards_left: int
    seconds: float
    winnable_only: bool

    @classmethod
    def fits(cls, note: dict[str, Any]) -> bool:
        """Whether a note has just these fields, each of its type."""
        return tuple(note) == cls._fields and all(map(isinstance, note.values(), _TYPES))


_TYPES = str, float, Seed | None, str, str, int, bool, int, int, float, bool


def win_of(game: Game) -> Game | None:
    """A copy at the end of its line if that is a win, even one that is being looked back over."""
    if progress(game).end.status != "won":
        return None
    won = game.copy()
    won.redo(progress(game).undone)
    return won


def entry_of(name: str, game: Game, seconds: float, played: float) -> Entry:
    """A game's row. A win stands, wherever in its line the player is looking."""
    game = win_of(game) or game
    view, (_, made, undone) = game.view, progress(game)[:3]
    result = view.status, view.score, game.assisted, made + undone, view.cards_left
    return Entry(name, played, game.seed, str(view.rules), *result, seconds, view.winnable_only)


class Record(NamedTuple):
    """The totals under one rule set. The bests are of unassisted games."""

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


def records(entries: Sequence[Entry]) -> list[Record]:
    """Totals. The last row is the game in hand; any other that is unfinished is not won."""
    by_rules = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.played):
        if entry.status != "playing" or entry is not entries[-1]:
            by_rules[entry.rules].append(entry)
    return [_record(rules, games) for rules, games in by_rules.items()]


_wilson = cache(wilson)


def _record(rules: str, games: list[Entry]) -> Record:
    fair = [game for game in games if not game.assisted]
    fair_wins = [game for game in fair if game.status == "won"]
    won = sum(game.status == "won" for game in games)
    return Record(
        rules,
        len(games),
        won,
        len(fair_wins),
        len(list(takewhile(lambda game: game.status == "won", reversed(games)))),
        max((game.score for game in fair), default=None),
        min((game.seconds for game in fair_wins if game.seconds), default=None),
        won / len(games),
        *_wilson(won, len(games)),
    )
