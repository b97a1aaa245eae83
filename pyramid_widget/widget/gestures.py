"""The gestures on the table and the bar, and how any gesture reaches its method."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from ..common.messages import quote
from ..game import Card, InvalidMoveError, Move, look_back, storing
from .panels import PANELS
from .protocol import arguments_for, gesture, gestures_of
from .state import BoardState, click_stock, click_store

#: What ``controls=`` chooses from. Cards, piles, Help and full screen are always there.
CONTROLS = (
    *("undo", "redo", "restart", "hint", "solver-hint"),
    *(panel.name for panel in PANELS if panel.is_control),
)


def as_controls(controls: Iterable[str] | None) -> tuple[str, ...]:
    """Check the ``controls=`` argument."""
    if controls is None:
        return CONTROLS
    names = controls.replace(",", " ").split() if isinstance(controls, str) else controls
    chosen = {str(name).replace("_", "-") for name in names} - {"help", "fullscreen"}
    if unknown := chosen - {*CONTROLS}:
        raise ValueError(
            f"there is no control {quote(min(unknown))}: they are {', '.join(CONTROLS)}"
        )
    return tuple(name for name in CONTROLS if name in chosen)


def perform(state: BoardState, sent: dict[str, Any]) -> None:
    """Carry out a gesture. One that is malformed, or was meant for another deal, does nothing."""
    action, on_this_deal = sent.get("action"), sent.get("deal") == state.deal
    owners: list[Any] = [TableGestures(state), *state.panels]
    for owner in owners if isinstance(action, str) else ():
        if method := gestures_of(owner.__class__).get(str(action)):
            arguments = arguments_for(method, sent)
            if arguments is not None and (on_this_deal or owner.outlasts_deals):
                if owner.is_control:
                    state.require(owner.name)
                method(owner, **arguments)


class TableGestures:
    """While a line is on show, these step through it, and none touches the player's game."""

    name, is_control, outlasts_deals = "table", False, False

    def __init__(self, state: BoardState) -> None:
        self.state, self.game, self.walkthrough = state, state.game, state.walkthrough
        self._takes_moves = not self.walkthrough or self.walkthrough.takes_a_move

    def _play(self, move: Move) -> None:
        if self._takes_moves:
            self.state.play(move)

    @gesture
    def card(self, card: str) -> None:
        """A click on a card."""
        cards = _cards([card])
        if cards and self._takes_moves:
            self.state.click(*cards)

    @gesture
    def drop(self, cards: list[str]) -> None:
        """One card dragged onto another, or one that goes alone dragged away."""
        if 1 <= len(_cards(cards)) <= 2:
            self._play(Move(cards))

    @gesture
    def store(self, card: str | None = None) -> None:
        """A card dragged to the store, or with none, a click on the store."""
        if card is None and self._takes_moves:
            self._play(click_store(self.state.shown, self.state.selected))
        elif cards := _cards([card or ""]):
            self._play(storing(*cards))

    @gesture
    def stock(self) -> None:
        """A click on the stock."""
        self._play(click_stock(self.state.shown))

    @gesture
    def undo(self) -> None:
        """A step back. Straight after a new deal, it offers the game before."""
        if self.walkthrough:
            return self.step(self.walkthrough.at - 1)
        self.state.require("undo")
        if self._may_take_back_deal():
            return self.state.say("This deal has no move to undo.", leads_to="take-back-deal")
        return self.game.undo()

    def _may_take_back_deal(self) -> bool:
        attempt = self.state.attempt
        return attempt.is_unplayed and attempt.replaced is not None and "new" in self.state.controls

    @gesture
    def take_back_deal(self) -> None:
        """Return to the game that a new deal replaced."""
        self.state.require("undo")
        if self._may_take_back_deal():
            self.state.recorder.take_back_deal(self.game)
            self.state.write_soon()

    @gesture
    def redo(self) -> None:
        """A step forward."""
        if self.walkthrough:
            return self.step(self.walkthrough.at + 1)
        self.state.require("redo")
        return self.game.redo()

    @gesture
    def restart(self) -> None:
        """Back to the start."""
        if self.walkthrough:
            return self.step(0)
        self.state.require("restart")
        return self.game.restart()

    @gesture
    def step(self, to: int) -> None:
        """Go to the position after so many moves."""
        if self.walkthrough:
            self.state.hush()
            self.walkthrough.go(to)
        else:
            self.state.require("undo")
            look_back(self.game, to)

    @gesture
    def close(self) -> None:
        """Leave the line on show, for the one that led to it or for the game."""
        self.state.clear()
        self.state.walkthrough = self.walkthrough and self.walkthrough.opened_from

    @gesture
    def hint(self) -> None:
        """Ask for a fair hint."""
        self.state.require("hint")
        self.state.ask_for_hint(sees_stock=False)

    @gesture
    def solver_hint(self) -> None:
        """Ask for a hint that sees the stock."""
        self.state.require("solver-hint")
        self.state.ask_for_hint(sees_stock=True)


def _cards(names: list[str]) -> list[Card]:
    """The cards that the page has named, or none if any name is not a card's."""
    with suppress(InvalidMoveError):
        return [Card(name) for name in names]
    return []
