"""One board's side of a game. It knows nothing of widgets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..game import Card, Game, IllegalMoveError, Move, become, quote, token_of
from .advice import ask_for_hint, solvers_line
from .asking import Asking
from .background import Background
from .games_panel import describe_games
from .keeper import Keeper
from .selection import click_card
from .shows import ReviewShow, Show
from .table import describe_game, describe_move, describe_position
from .words import labelled


class Dealer:
    """What a board holds besides the game: its selection, its message and what it is showing."""

    def __init__(self, game: Game, keeper: Keeper, changed: Callable[[], None]) -> None:
        self.game, self.keeper = game, keeper
        self.asking = Asking()
        #: Counts the deals, so that a click meant for an earlier one can be dropped.
        self.deal = 0
        #: The page of the Games panel, while that is open.
        self.games_page: int | None = None
        self._token: object = None
        self._messages = 0
        self._review: Background[ReviewShow] = Background(changed)
        self._clear()

    def follow(self) -> None:
        """Take note that the game has changed, or that there is another."""
        token = token_of(self.game)
        if self._token is not token:
            self._token = token
            self.deal += 1
            self.asking.begin()
            self.keeper.begin(self.game)
        else:
            self.keeper.follow()
        self.asking.follow(self.game)
        self._clear()

    def sit_at(self, game: Game) -> None:
        """Follow a game."""
        self.game, self._token = game, None
        self.follow()

    def _clear(self) -> None:
        self.selected: list[Card] = []
        self.show: Show | None = None
        self._message: dict[str, Any] | None = None
        self._hint: Move | None = None
        #: A copy of the game, while its review is awaited.
        self._reviewed: Game | None = None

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

    def predict(self, chance: float) -> None:
        """Take the player's forecast."""
        self._message = None
        self.asking.answer(chance, self.game)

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
        result = solvers_line(self._finished())
        if isinstance(result, Show):
            self._clear()
            self.show = result
        else:
            self.say(result)

    def _finished(self) -> Game:
        if self.game.status == "playing":
            raise IllegalMoveError("the game is not over")
        return self.game

    def review(self) -> None:
        """Start on a finished game's review, which shows when it is ready."""
        if not self._reviewed:
            self._clear()
            self._reviewed = self._finished().copy()
            self.say("Reviewing the game… The first review after installing takes longer.")

    def _take_review(self, game: Game) -> None:
        result = self._review.get(game, partial(ReviewShow.of, game))
        if result:
            self._clear()
        if isinstance(result, str):
            self.say(result, "refusal")
        self.show = result if isinstance(result, Show) else None

    def step(self, to: int) -> None:
        """Go to a position in the line on show."""
        if self.show:
            self._message = None
            self.show.go(to)

    def retry(self) -> None:
        """Play on from the position under review, in a game of its own."""
        if not isinstance(show := self.show, ReviewShow):
            return
        if show.at == len(show.moves):
            self.say("The game ended here. Go back to an earlier move to try again.")
        else:
            self.switch_to(show.retry())
            self.keeper.kept.untried = True
            self.say("Try again from here. The game that you finished is under Games.")

    def close(self) -> None:
        """End the show, and stop any work for the board."""
        self._clear()
        self._review.drop()

    def describe(self) -> dict[str, Any]:
        """For the browser."""
        if self._reviewed:
            self._take_review(self._reviewed)
        show, keeper, page = self.show, self.keeper, self.games_page
        pointer = show.pointer() if show else self._hint
        return describe_game(self.game) | {
            "deal": self.deal,
            "position": describe_position(show.views[show.at] if show else self.game.view),
            "selected": self.selected,
            "message": self._message,
            "hint": pointer and describe_move(pointer),
            "show": show and show.describe(),
            "clock": keeper.kept.clock(),
            "journal": keeper.shelf is not None,
            "trouble": keeper.trouble,
            "games": None if page is None else describe_games(keeper, page),
            "ask": self.asking.describe(),
        }
