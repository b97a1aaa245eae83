"""One deal, and the line of play through it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Generic

from ..common.seeds import Seed
from .errors import IllegalMoveError
from .layout import Layout
from .moves import Move
from .position import P, dealt_after, layout_of, opening, talon_of, with_glimpse
from .rules import Rules
from .talon import Cards


def replay(view: P, moves: Sequence[Move], order: Cards) -> list[P]:
    """The view after each move, checked by the rules. ``order`` ends with the unseen cards."""
    views: list[P] = []
    try:
        for move in moves:
            views.append(view := dealt_after(view, move, order))
    except IllegalMoveError as error:
        which = f"move {len(views) + 1} ({move}): " if len(moves) > 1 else ""
        raise IllegalMoveError(f"{which}{error}") from None
    return views


class Timeline(Generic[P]):
    """The moves played and taken back, with the view before each. It holds the hidden order."""

    def __init__(self, start: P, order: Cards, seed: Seed | None = None) -> None:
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
        kind: type[P],
        layout: Layout,
        rules: Rules,
        seed: Seed | None = None,
        winnable_only: bool = False,
    ) -> Timeline[P]:
        """The start of a game, whose views are of this class."""
        timeline = cls(opening(kind, layout, rules, winnable_only), layout.stock, seed)
        timeline._layout = layout
        return timeline

    @property
    def layout(self) -> Layout:
        """Where every card started."""
        return self._layout or layout_of(self.views[0], self.order)

    def view(self, moves: int) -> P:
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
        if (unseen := talon_of(views[-1]).unseen.bit_count()) < self.fewest_unseen:
            self.fewest_unseen = unseen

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

    def copy(self) -> Timeline[P]:
        """An independent timeline."""
        other = object.__new__(Timeline)
        vars(other).update(vars(self), line=self.line.copy(), views=self.views.copy())
        other.token = object()
        return other
