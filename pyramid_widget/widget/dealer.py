"""One board's side of a game. It knows nothing of widgets."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..game import Card, Game, IllegalMoveError, Move, become, progress, quote
from .advice import Show, ask_for_hint, solvers_line
from .asking import Asking
from .games_panel import describe_games
from .keeper import Keeper
from .selection import click_card
from .table import describe_game, describe_move, describe_position
from .words import labelled


class Dealer:
    """What a board holds besides the game: its selection, its message and what it is showing."""

    def __init__(self, game: Game, keeper: Keeper) -> None:
        self.game, self.keeper = game, keeper
        self.asking = Asking()
        #: Counts the deals, so that a click meant for an earlier one can be dropped.
        self.deal = 0
        #: The page of the Games panel, while that is open.
        self.games_page: int | None = None
        self._opening: object = None
        self._messages = 0
        self._clear()

    def follow(self) -> None:
        """Take note that the game has changed, or that there is another."""
        opening = progress(self.game)[0]
        if self._opening is not opening:
            self._opening = opening
            self.deal += 1
            self.asking.begin()
            self.keeper.begin(self.game)
        else:
            self.keeper.follow(self.game)
        self.asking.follow(self.game)
        self._clear()

    def sit_at(self, game: Game) -> None:
        """Follow a game."""
        self.game, self._opening = game, None
        self.follow()

    def _clear(self) -> None:
        self.selected: list[Card] = []
        self.show: Show | None = None
        self._message: dict[str, Any] | None = None
        self._hint: Move | None = None

    def say(self, text: str, tone: str = "note") -> None:
        """Put a line on the board."""
        self._messages += 1
        self._message = {"text": text, "tone": tone, "id": self._messages}

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Put an illegal move's reason on the board."""
        try:
            yield
        except IllegalMoveError as error:
            self._clear()
            self.say(labelled(str(error)), "refusal")

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """An exception in a handler shows in no cell, so show it here."""
        try:
            yield
        except Exception as error:
            self.say(f"Python raised {type(error).__name__}: {quote(str(error), 300)}", "refusal")

    def play(self, move: Move) -> None:
        """Make a move for the player."""
        self.asking.check(move)
        self.game.play(move)

    def click(self, card: Card) -> None:
        """Select a card, put it down again, or remove it with the one selected."""
        result = click_card(self.game.view, self.selected, card)
        if isinstance(result, Move):
            self.play(result)
            return
        if not self._hint or card not in self._hint.cards:
            self._clear()
        self.selected = result

    def switch_to(self, game: Game) -> None:
        """Put another game on the board, in place. The one that was there is kept."""
        self.games_page = None
        become(self.game, game)

    def hint(self, sees_stock: bool) -> None:
        """Point at a move, and say why."""
        move, words = ask_for_hint(self.game, sees_stock)
        self._clear()
        self._hint = move
        self.say(words)

    def show_solvers_line(self) -> None:
        """Show how a finished game can be won from its start."""
        result = solvers_line(self.game)
        self._clear()
        if isinstance(result, Show):
            self.show = result
        else:
            self.say(result)

    def describe(self) -> dict[str, Any]:
        """For the browser."""
        show, keeper, page = self.show, self.keeper, self.games_page
        pointer = show.pointer() if show else self._hint
        return describe_game(self.game) | {
            "deal": self.deal,
            "position": describe_position(show.views[show.at] if show else self.game.view),
            "selected": self.selected,
            "message": self._message,
            "hint": pointer and describe_move(pointer),
            "par": None,
            "show": show and show.describe(),
            "clock": keeper.clock(),
            "journal": keeper.shelf is not None,
            "trouble": keeper.trouble,
            "games": None if page is None else describe_games(keeper, page),
            "ask": self.asking.describe(),
        }
