"""One board's side of a game, and what its panels share. It knows nothing of ipywidgets."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from ..coach import fair_hint, judge_is_ready
from ..common.messages import quote, warn
from ..game import (
    DRAW,
    REDEAL,
    STYLES,
    Card,
    Game,
    IllegalMoveError,
    Move,
    Rules,
    View,
    card_label,
    deal_token,
    mark_helped,
    progress,
    removal,
    retry_from,
    storing,
    whole_line,
    why_unplayable,
)
from ..journal import Attempt, Recorder
from ..solver import DEFAULT_MAX_NODES, hint_by
from .protocol import Message, Show
from .worker import Once, SlowAnswer

P = TypeVar("P", bound="Panel")
_WRITE_AFTER = 0.25
#: The longest that a click may keep the solver busy, in seconds.
PATIENCE = 0.7
NOT_YET = "The solver needs longer for this one. Ask again in a moment."
GETTING_READY = "Getting ready: the coach is compiled once after installing."


class Switches(Protocol):
    """The widget's traits that panels read."""

    show_odds: Any
    show_chance: Any
    show_move_chances: Any
    winnable_only: Any
    difficulty: Any


class AskedFor(NamedTuple):
    """What a board's cell named, where it left the choice of game to the journal."""

    rules: Rules | None
    deal: Sequence[Card] | None


class BoardState:
    """What a board holds besides the game: its selection, its message, and its panels."""

    attempt: Attempt
    asked_for: AskedFor | None = None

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
        self._late_hint: SlowAnswer[Advice] = self.slow_answer()
        self.clear()

    def panel(self, kind: type[P]) -> P:
        """The board's panel of this class."""
        return next(panel for panel in self.panels if isinstance(panel, kind))

    @property
    def shown(self) -> View:
        """The position on the table."""
        walk = self.walkthrough
        return walk.views[walk.at] if walk else self.game.view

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
            if new_deal:
                self.deal += 1
                judge_is_ready(self.game.rules)  # it starts the compile, if that is needed
            self.clear()
            for panel in self.panels:
                panel.stop_waiting()
                panel.follow(new_deal)

    def prepare(self) -> None:
        """Do what must be done before the page is sent another table."""
        if game := self._awaits_hint:
            advice = self._late_hint.get(game, partial(_fair_advice, game))
            if advice:
                self._advise(advice)
        for panel in self.panels:
            panel.prepare()

    @property
    def a_rerun_resumes(self) -> bool:
        """Whether running the board's cell in a new kernel would bring this game back."""
        if not (self.asked_for and self.recorder.folder) or self.recorder.trouble:
            return False
        rules, deal = self.asked_for
        return rules in (None, self.game.rules) and (deal is None or deal == self.game.deal)

    def write_soon(self) -> None:
        """Have the journal written, if it has anything to write."""
        if self.recorder.has_work:
            self._write.request()

    def _flush(self) -> None:
        self.recorder.flush()
        if self._trouble != self.recorder.trouble:
            self._trouble = self.recorder.trouble
            self._changed()

    def slow_answer(
        self, delay: float = 0, tries: int = 900, long: bool = False
    ) -> SlowAnswer[Any]:
        """A place for answers that a click cannot wait for. The page is sent each as it comes."""
        self._slow_answers.append(SlowAnswer(self._changed, delay, tries, long))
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
        if self.recorder.has_work and self.recorder.trouble:
            warn(f"{self.recorder.trouble} Keep this game with board.game.save(...)")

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
        #: A copy of the game, while its hint waits for the compile.
        self._awaits_hint: Game | None = None
        self._late_hint.drop()

    def say(
        self,
        text: str,
        tone: Literal["note", "refusal"] = "note",
        leads_to: Literal["take-back-deal", "solver-hint", "forecast"] | None = None,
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
        """Make a move for the player: in the game, or in the puzzle on show."""
        if self.walkthrough and self.walkthrough.takes_a_move:
            self.walkthrough.play(move)
            self.selected = []
            self.hush()
            return
        for panel in self.panels:
            panel.check(move)
        played = progress(self.game).played
        if whole_line(self.game)[played : played + 1] == (move,):
            self.game.redo()  # the same move again is no new line
        else:
            self.game.play(move)

    def click(self, card: Card) -> None:
        """Select a card, put it down again, or remove it with the one selected."""
        is_puzzle = self.walkthrough and self.walkthrough.takes_a_move
        result = click_card(self.shown if is_puzzle else self.game.view, self.selected, card)
        if isinstance(result, Move):
            self.play(result)
            return
        if is_puzzle:
            self.hush()
        elif not (self._awaits_hint or (self.hint and card in self.hint.cards)):
            self.clear()
        self.selected = result

    def ask_for_hint(self, sees_stock: bool) -> None:
        """Give a hint for the position on show: now, or as soon as the coach is ready."""
        if self.walkthrough and self.walkthrough.takes_a_move:
            raise IllegalMoveError("a puzzle has no hint: try a move, and the answer follows")
        game = self.walkthrough.game() if self.walkthrough else self.game
        advice = solvers_advice(game) if sees_stock else _fair_advice(game)
        if advice:
            self._advise(advice, sees_stock)
        elif not self._awaits_hint:
            self.hush()
            self._awaits_hint = game.copy()
            self.say(
                f"{GETTING_READY} The hint follows, or you can play on.", "note", "solver-hint"
            )

    def _advise(self, advice: Advice | str, sees_stock: bool = False) -> None:
        self.hush()
        if isinstance(advice, str):
            self.say(advice, "refusal")
            return
        self.hint, self.named, self.selected = advice.move, advice.cards, []
        self.say(labelled(advice.words), leads_to=None if sees_stock else "solver-hint")
        if advice.move and not self.walkthrough:
            mark_helped(self.game)


class Panel:
    """One board's side of a panel. Its methods that are marked ``@gesture`` answer the page."""

    #: Its file's name, and its key in the table that the page gets.
    name: str
    #: Whether ``controls=`` can leave it out, which refuses its gestures too.
    is_control = True
    #: Whether its gestures mean the same on any deal.
    outlasts_deals = False

    def __init_subclass__(cls) -> None:
        cls.name = cls.__module__.rpartition(".")[2]

    def __init__(self, state: BoardState) -> None:
        self.state = state

    def describe(self) -> object:
        """Its contents. The annotation of what this returns becomes its twin's type."""
        raise NotImplementedError

    def follow(self, new_deal: bool) -> None:
        """Take note that the game has moved."""

    def stop_waiting(self) -> None:
        """Forget whatever it was going to put on the table, which now has something else."""

    def check(self, move: Move) -> None:
        """Refuse one of the player's moves, by raising ``IllegalMoveError``."""

    def prepare(self) -> None:
        """Do what must be done before the page is sent another table."""


class Walkthrough:
    """The moves of a game that nothing else will change. This one is the solver's win."""

    kind: Literal["solver", "review", "puzzle"] = "solver"

    def __init__(self, game: Game) -> None:
        self._game, self.views, self.moves, self.at = game, game.views, game.history, 0
        #: What closing this goes back to.
        self.opened_from: Walkthrough | None = None

    @property
    def takes_a_move(self) -> bool:
        """Whether it is waiting for the player to ``play``."""
        return False

    def play(self, move: Move) -> None:
        """Take the player's move."""

    def go(self, to: int) -> None:
        """Go to the position after so many moves, or as near as there is."""
        self.at = max(0, min(to, len(self.moves)))

    def game(self) -> Game:
        """Another game, at the position on show."""
        return retry_from(self._game, self.at)

    def pointer(self) -> tuple[Move | None, tuple[Card, ...]]:
        """The move to point at, and any other cards that the caption names."""
        return self.moves[self.at] if self.at < len(self.moves) else None, ()

    def caption(self) -> str:
        """What to say about the position on show."""
        move, _ = self.pointer()
        step = f"Move {self.at + 1} of {len(self.moves)}: {move}." if move else "Won."
        return f"The solver's win, seeing the stock. {step}"

    def describe(self) -> Show:
        """For the page."""
        caption = labelled(self.caption())
        return Show(kind=self.kind, at=self.at, last=len(self.moves), caption=caption)


def click_card(view: View, selected: Sequence[Card], card: Card) -> Move | list[Card]:
    """The move that a click makes, or else the selection that it leaves."""
    if reason := why_unplayable(view, card):
        raise IllegalMoveError(reason)
    if removal(card) in view.legal_moves:
        return removal(card)
    if selected and card not in selected:
        return removal(*selected, card)
    return [] if selected else [card]


def click_stock(view: View) -> Move:
    """A draw, or a redeal once the stock is empty."""
    return DRAW if view.stock else REDEAL


def click_store(view: View, selected: Sequence[Card]) -> Move:
    """The selected card's move to the store."""
    if not selected:
        advice = "choose a card first, and then the store"
        raise IllegalMoveError(advice if view.rules.store else "these rules have no store")
    return storing(selected[0])


class Advice(NamedTuple):
    """A move to point at, the cards that its reason names, and what to say."""

    move: Move | None
    cards: tuple[Card, ...]
    words: str


def _fair_advice(game: Game) -> Advice | None:
    """The coach's hint, unless that must wait for a compile."""
    if not judge_is_ready(game.rules):
        return None
    hint = fair_hint(game)
    return Advice(hint.move, hint.cards, repr(hint))


def solvers_advice(game: Game) -> Advice:
    """The solver's hint, if it comes within the time that a click can wait."""
    hint = hint_by(game, DEFAULT_MAX_NODES, time.monotonic() + PATIENCE)
    if hint.winnable is None:
        return Advice(None, (), NOT_YET)
    has_stock = STYLES[game.rules.stock].turns
    return Advice(hint.move, (), repr(hint) if has_stock else f"Solver's hint: {hint.reason}")


def labelled(text: str) -> str:
    """Name the cards in a message as their faces do: 10♥ for Th."""
    return re.sub(r"\b[A2-9TJQK][cdhs]\b", lambda name: card_label(Card(name[0])), text)
