"""One deal and the line of play through it, and how a board or a journal follows that."""

# The functions that take a game are its friends.
# ruff: noqa: SLF001

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from ..common.seeds import Seed
from .areas import Cards, Layout
from .errors import IllegalMoveError
from .moves import Move
from .rules import Rules
from .view import View, dealt_after, layout_of, opening, talon_of, with_glimpse

if TYPE_CHECKING:
    from .game import Game


def replay(view: View, moves: Sequence[Move], order: Cards) -> list[View]:
    """The view after each move, checked by the rules. ``order`` ends with the unseen cards."""
    views: list[View] = []
    try:
        for move in moves:
            view = dealt_after(view, move, order)
            views.append(view)
    except IllegalMoveError as error:
        which = f"move {len(views) + 1} ({move}): " if len(moves) > 1 else ""
        raise IllegalMoveError(f"{which}{error}") from None
    return views


class Timeline:
    """The moves played and taken back, with the view before each. It holds the hidden order."""

    def __init__(self, start: View, order: Cards, seed: Seed | None = None) -> None:
        self.seed = seed
        #: The stock as dealt. It ends with any view's unseen cards, in their true order.
        self.order = order
        #: The moves played, and then those that redo would play.
        self.line: list[Move] = []
        self.views = [start]
        #: How many of the moves are played.
        self.at = 0
        #: The fewest cards that have ever been unseen, undos notwithstanding.
        self.fewest_unseen = talon_of(start).unseen.bit_count()
        #: The grade of a deal that was picked for its difficulty. No save holds it.
        self.difficulty: str | None = None
        self.assisted = False
        #: Whether this try had help of its own. A second try at a deal is assisted without any.
        self.helped = False
        #: How often play has gone on from an earlier move, replacing the rest of the line.
        self.branches = 0
        #: Stands for this timeline, and no copy of it, where the timeline itself may not go.
        self.token = object()
        self._layout: Layout | None = None

    @classmethod
    def of(
        cls,
        layout: Layout,
        rules: Rules,
        seed: Seed | None = None,
        winnable_only: bool = False,
    ) -> Timeline:
        """The start of a game."""
        timeline = cls(opening(layout, rules, winnable_only), layout.stock, seed)
        timeline._layout = layout
        return timeline

    @property
    def layout(self) -> Layout:
        """Where every card started."""
        return self._layout or layout_of(self.views[0], self.order)

    def view(self, moves: int) -> View:
        """What the player knows of the position after so many moves."""
        return with_glimpse(self.views[moves], self.fewest_unseen)

    def play(self, moves: list[Move]) -> None:
        """Play one or more moves, checked by the rules: all of them, or none."""
        at = self.at
        views = replay(self.views[at], moves, self.order)
        if at < len(self.line):
            self.assisted = self.helped = True
            self.branches += 1
            del self.line[at:], self.views[at + 1 :]
        self.line += moves
        self.views += views
        self.at = len(self.line)
        self.fewest_unseen = min(self.fewest_unseen, talon_of(views[-1]).unseen.bit_count())

    def play_advice(self, moves: list[Move]) -> None:
        """Play the solver's line. If it begins at an earlier position, say how to get there."""
        try:
            if moves:
                self.play(moves)
                self.assisted = self.helped = True
        except IllegalMoveError:
            for at in range(self.at):
                with suppress(IllegalMoveError):
                    replay(self.views[at], moves, self.order)
                    break
            else:
                raise
            back = f"game.undo({self.at - at})" if at else "game.restart()"
            raise IllegalMoveError(
                f"these moves begin at an earlier position: call {back} first"
            ) from None

    def step(self, steps: int) -> None:
        """Go forward through the moves taken back, or with a negative number, back."""
        verb, room = ("undo", self.at) if steps < 0 else ("redo", len(self.line) - self.at)
        if abs(steps) > room:
            raise IllegalMoveError(
                f"cannot {verb} {abs(steps)} moves, only {room}"
                if room
                else f"there is no move to {verb}"
            )
        self.at += steps
        if steps < 0 and not self.is_finished:
            self.assisted = self.helped = True

    @property
    def is_finished(self) -> bool:
        """Whether the line ends in a win or a loss. Looking back over such a line is no help."""
        return not self.views[-1].legal_moves

    def copy(self) -> Timeline:
        """An independent timeline."""
        other = object.__new__(Timeline)
        vars(other).update(vars(self), line=self.line.copy(), views=self.views.copy())
        other.token = object()
        return other


Callback = Callable[[Any], object]


class Observers:
    """Users' callbacks, and boards, which a game does not keep alive."""

    def __init__(self) -> None:
        self._callbacks: list[Callback] = []
        self._boards: list[weakref.WeakMethod[Callback]] = []

    def add(self, callback: Callback, board: bool = False) -> None:
        """Add a callback once. A board's is a bound method."""
        self.remove(callback)
        if board:
            self._boards = [*self._boards, weakref.WeakMethod(callback)]
        else:
            self._callbacks = [*self._callbacks, callback]

    def remove(self, callback: Callback) -> None:
        """Remove a callback, if it is there."""
        self._callbacks = [other for other in self._callbacks if other != callback]
        self._boards = [ref for ref in self._boards if ref() not in (None, callback)]

    def notify(self, game: object, boards_only: bool = False) -> None:
        """Call each, even if one raises: a failing observer must not leave a board stale."""
        if not (self._boards or self._callbacks):
            return
        failure = None
        callbacks = [ref() for ref in self._boards]
        if not boards_only:
            callbacks += self._callbacks
        for callback in callbacks:
            try:
                if callback:
                    callback(game)
            except Exception as error:
                failure = failure or error
        if failure:
            raise failure


def difficulty_of(game: Game) -> str | None:
    """The grade that a deal was picked for. A game that was saved and opened again has none."""
    return game._timeline.difficulty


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


def set_assisted(game: Game, assisted: bool) -> None:
    """Give a game the mark that a journal has for it. It tells no observer."""
    game._timeline.assisted = assisted


def look_back(game: Game, moves: int) -> None:
    """Go to the position after so many of the moves. Only playing another move there is help."""
    with game.lock:
        game._timeline.at = max(0, min(moves, len(game._timeline.line)))
        game._observers.notify(game)


def whole_line(game: Game) -> tuple[Move, ...]:
    """The moves played, and then those taken back."""
    return tuple(game._timeline.line)


def retry_from(game: Game, moves: int) -> Game:
    """An assisted copy after so many of the moves, with nothing to redo."""
    other = game.copy()
    timeline = other._timeline
    timeline.at, timeline.assisted = moves, True
    del timeline.line[moves:], timeline.views[moves + 1 :]
    return other
