"""What a board, a journal or a lab needs to keep track of a game, beyond its public methods."""

# The functions here are friends of Game.
# ruff: noqa: SLF001

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..common.seeds import Seed
from .game import Game, View, seeded
from .position import talon_of
from .rules import Rules
from .timeline import Timeline


def picked_as_winnable(seed: Seed, rules: Rules, difficulty: str | None = None) -> Game:
    """A seed's game, marked as one that was chosen for being winnable, and perhaps for a grade."""
    timeline = seeded(seed, rules, winnable_only=True)
    timeline.difficulty = difficulty
    return Game._of(timeline)


def difficulty_of(game: Game) -> str | None:
    """The grade that a deal was picked for. A game that was saved and opened again has none."""
    return game._timeline.difficulty


def timeline_of(game: Game) -> Timeline[View]:
    """A game's timeline, for this package alone: it holds the hidden order."""
    return game._timeline


def first_seed(game: Game) -> Seed | None:
    """The seed that a game was made with, whatever it has been dealt since."""
    return game._first_seed


def observe_weakly(game: Game, method: Callable[[Game], object]) -> None:
    """``game.observe`` for a board's method: it hears of assistance too, and is not kept alive."""
    with game.lock:
        game._observers.add(method, board=True)


def replace_game(game: Game, other: Game) -> None:
    """Put a copy of another game in this one's place, so that boards and variables follow."""
    game._switch(other._timeline.copy())


def deal_token(game: Game) -> object:
    """An object that stays the same until the game deals again or is replaced."""
    return game._timeline.token


class Progress(NamedTuple):
    """How far a game has gone. It shows no unseen card."""

    opening: View
    #: How many moves are played, and how many more are taken back.
    played: int
    undone: int
    #: The view at the end of all those moves.
    end: View
    #: How many of the stock's cards have ever been turned up.
    seen: int
    #: Whether it had help of its own, and is not merely a second try.
    helped: bool
    #: How often play has gone on from an earlier move.
    branches: int


def progress(game: Game) -> Progress:
    """How far a game has gone."""
    timeline = game._timeline
    opening, end, at = timeline.views[0], timeline.views[-1], timeline.at
    seen = talon_of(opening).unseen.bit_count() - timeline.fewest_unseen
    undone = len(timeline.line) - at
    return Progress(opening, at, undone, end, seen, timeline.helped, timeline.branches)


def mark_helped(game: Game) -> None:
    """Count some advice as assistance, unless the game is over and is being looked back over."""
    with game.lock:
        if not game._timeline.is_finished:
            game.assisted = True


def mark_second_try(game: Game) -> None:
    """Mark a game as assisted by what its player knows of the deal. It tells no observer."""
    game._timeline.assisted = True


def retry_from(game: Game, moves: int) -> Game:
    """An assisted copy after so many of the moves, with nothing to redo."""
    timeline = (other := game.copy())._timeline
    timeline.at, timeline.assisted = moves, True
    del timeline.line[moves:], timeline.views[moves + 1 :]
    return other
