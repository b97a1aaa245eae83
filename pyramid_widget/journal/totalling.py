"""The totals for each rule set, which the Games panel and ``Journal.summary`` both show."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from ..common.proportions import wilson
from .entries import Entry


class Totals(NamedTuple):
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


def totals(entries: Sequence[Entry]) -> list[Totals]:
    """From all entries in order. The last is in hand; any other that is unfinished is not won."""
    by_rules = defaultdict(list)
    for entry in entries:
        if entry.moves and not (entry is entries[-1] and entry.in_play):
            by_rules[entry.rules].append(entry)
    return [_totals(rules, games) for rules, games in by_rules.items()]


def _totals(rules: str, games: list[Entry]) -> Totals:
    fair = [game for game in games if not game.assisted]
    fair_wins = [game for game in fair if game.status == "won"]
    won = sum(game.status == "won" for game in games)
    return Totals(
        rules,
        len(games),
        won,
        len(fair_wins),
        len(list(takewhile(lambda game: game.status == "won", reversed(games)))),
        max((game.score for game in fair), default=None),
        min((game.seconds for game in fair_wins if game.timed and game.seconds), default=None),
        won / len(games),
        *wilson(won, len(games)),
    )
