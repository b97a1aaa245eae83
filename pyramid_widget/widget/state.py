"""One board's side of a game. It knows nothing of ipywidgets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar

from ..common.messages import quote
from ..game import Card, Game, IllegalMoveError, Move
from ..game.tracking import deal_token, progress
from ..journal import Attempt, Recorder
from .protocol import Message
from .selection import click_card
from .walkthroughs import Walkthrough
from .words import labelled
from .worker import Once, SlowAnswer

if TYPE_CHECKING:
    from .panels import Panel

P = TypeVar("P", bound="Panel")
_WRITE_AFTER = 0.25


class Switches(Protocol):
    """The widget's traits that panels read."""

    show_odds: Any
    show_chance: Any
    show_move_chances: Any
    winnable_only: Any
    difficulty: Any


class BoardState:
    """What a board holds besides the game: its selection, its message, and its panels."""

    attempt: Attempt

    def __init__(
        self,
        game: Game,
        recorder: Recorder,
        controls: tuple[str, ...],
        switches: Switches,
        changed: Callable[[], object],
    ) -> None:
        self.game, self.recorder, self.controls = game, recorder, controls
        self.switches, self._changed = switches, changed
        self.panels: list[Panel] = []
        #: Counts the deals, so that a click meant for an earlier one can be dropped.
        self.deal = 0
        self._position: tuple[object, ...] = (None,)
        self._messages = 0
        self._slow_answers: list[SlowAnswer[Any]] = []
        self._write = Once(_WRITE_AFTER, self._flush)
        self._trouble = recorder.trouble
        self.clear()

    def panel(self, kind: type[P]) -> P:
        """The board's panel of this class."""
        return next(panel for panel in self.panels if isinstance(panel, kind))

    # Following the game

    def follow(self) -> None:
        """Take note that the game has changed, or had help, or that there is another."""
        self.attempt = self.recorder.follow(self.game)
        self.recorder.boards[self] = self.game
        self.write_soon()
        now = progress(self.game)
        before, self._position = self._position, (deal_token(self.game), now.played, now.branches)
        if before != self._position:
            new_deal = before[0] is not self._position[0]
            self.deal += new_deal
            self.clear()
            for panel in self.panels:
                panel.follow(new_deal)

    def write_soon(self) -> None:
        """Have the journal written, if it has anything to write."""
        if self.recorder.has_work:
            self._write.request()

    def _flush(self) -> None:
        self.recorder.flush()
        if self._trouble != self.recorder.trouble:
            self._trouble = self.recorder.trouble
            self._changed()

    def slow_answer(self, delay: float = 0, tries: int = 180) -> SlowAnswer[Any]:
        """A place for answers that a click cannot wait for. The page is sent each as it comes."""
        self._slow_answers.append(SlowAnswer(self._changed, delay, tries))
        return self._slow_answers[-1]

    @property
    def is_unsettled(self) -> bool:
        """Whether the worker may yet have news for the page."""
        writing = self.recorder.has_work and not self.recorder.trouble
        return writing or any(answer.is_awaited for answer in self._slow_answers)

    def close(self) -> None:
        """Stop any work for the board, and write its journal."""
        for answer in self._slow_answers:
            answer.drop()
        self.recorder.boards.pop(self, None)
        self.recorder.flush()

    # What it says

    def clear(self) -> None:
        """Drop all that was about one position."""
        self.selected: list[Card] = []
        self.walkthrough: Walkthrough | None = None
        self.hush()

    def hush(self) -> None:
        """Drop the message, and any hint."""
        self.message: Message | None = None
        self.hint: Move | None = None
        #: The cards that the hint's reason names.
        self.named: tuple[Card, ...] = ()

    def say(
        self,
        text: str,
        tone: Literal["note", "refusal"] = "note",
        leads_to: Literal["take-back-deal", "forecast"] | None = None,
    ) -> None:
        """Put a line on the board."""
        self._messages += 1
        self.message = Message(text=text, tone=tone, id=self._messages, leads_to=leads_to)

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Put an illegal move's reason on the board."""
        try:
            yield
        except IllegalMoveError as error:
            self.selected = []
            self.hush()
            self.say(labelled(str(error)), "refusal", getattr(error, "leads_to", None))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """An exception in a handler shows in no cell, so show it here."""
        try:
            yield
        except Exception as error:
            self.say(f"Python raised {type(error).__name__}: {quote(str(error), 300)}", "refusal")

    # The player's moves

    def require(self, control: str) -> None:
        """Refuse what needs a control that this board lacks."""
        if control not in self.controls:
            raise IllegalMoveError(f"this board has no {control} control")

    def play(self, move: Move) -> None:
        """Make a move for the player."""
        for panel in self.panels:
            panel.check(move)
        self.game.play(move)

    def click(self, card: Card) -> None:
        """Select a card, put it down again, or remove it with the one selected."""
        result = click_card(self.game.view, self.selected, card)
        if isinstance(result, Move):
            self.play(result)
            return
        if not self.hint or card not in self.hint.cards:
            self.clear()
        self.selected = result
