"""Forecast: a question that the player answers with a probability before each draw."""

from __future__ import annotations

import contextlib
import operator
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, TypedDict

from ...common.proportions import percent
from ...game import IllegalMoveError, Move, View
from ...game.parts import talon_of
from ...game.tracking import progress
from ...odds import Event, headline, limited, next_card, probability, words_for
from ..predictions import Prediction, Predictions
from ..protocol import gesture
from ..state import BoardState
from .panel import Panel


class Question(TypedDict):
    """The question. The page learns the exact chance only after the player's answer."""

    question: str
    waiting: bool
    #: The last forecast, and how it came out.
    news: str
    score: str


class _ForecastFirstError(IllegalMoveError):
    leads_to = "forecast"


class _Open(NamedTuple):
    """A forecast that waits for its cards."""

    event: Event
    question: str
    view: View
    move: int
    guess: float
    exact: Fraction

    def outcome(self, now: View) -> bool | None:
        """Whether it happened, if the cards turned since have settled that."""
        turned = now.turned[len(self.view.turned) :]
        first = len(talon_of(self.view).stock) + 1
        shown = [next_card(rank=c.rank, suit=c.suit, at=at) for at, c in enumerate(turned, first)]
        chance = _chance(self.event, self.view, reduce(operator.and_, shown)) if shown else None
        return bool(chance) if chance in (0, 1) else None


def _chance(event: Event, view: View, given: Event | None = None) -> Fraction | None:
    """Unless it cannot be asked here, or counted in the time that a click can wait."""
    with contextlib.suppress(ValueError), limited():
        return Fraction(probability(event, view, given))
    return None


class ForecastPanel(Panel):
    """One board's standing question, and the answers so far."""

    is_control = False

    def __init__(self, state: BoardState) -> None:
        super().__init__(state)
        self.rows: list[Prediction] = []
        self._event: Event | None = None
        self._open: list[_Open] = []
        self._label = self._question = self._news = ""
        self._view: View | None = None
        self._exact: Fraction | None = None

    def ask(self, event: Event | None, label: str | None) -> None:
        """Set the question. One that cannot be asked here is refused, unless no card is unseen."""
        if event is not None and (game := self.state.game).view.unseen:
            with limited():
                probability(event, game)
        self._event, self._view = event, None
        self._label = str(label or "")
        self.follow(new_deal=False)

    def follow(self, new_deal: bool) -> None:
        """Settle what the game now shows, and see whether the question can be asked."""
        game = self.state.game
        if new_deal:
            self._open, self._news, self._view = [], "", None
        if (self._event is None and not self._open) or (view := game.view) == self._view:
            return
        waiting, self._open, scored = self._open, [], len(self.rows)
        for each in waiting:
            if progress(game).played < each.move:
                self._news = ""
                continue
            if (happened := each.outcome(view)) is None:
                self._open.append(each)
                continue
            self.rows.append(Prediction(each.question, each.move, each.guess, each.exact, happened))
            earlier = f"Before move {each.move + 1}: " * (progress(game).played > each.move + 1)
            result = "It happened." if happened else "It did not happen."
            self._news = f"{earlier}{self._compared(each)} {result}"
        if self._open and len(self.rows) == scored and self._open[-1].view.turned != view.turned:
            self._news = f"{self._compared(self._open[-1])} The cards have not settled it yet."
        self._view, self._exact = view, None
        if self._event is not None:
            usual = f"What is the chance that {words_for(self._event, view)}?"
            self._question = self._label or usual
        # A player who has seen the next card has nothing to forecast.
        if self._event is not None and view.unseen and view.legal_moves and not view.glimpsed:
            self._exact = _chance(self._event, view)

    def _answered(self) -> bool:
        view = self._view
        return any(
            view and each.view.turned == view.turned and each.question == self._question
            for each in self._open
        )

    @property
    def waiting(self) -> bool:
        """Whether the player must answer before the next card turns."""
        return self._exact is not None and not self._answered()

    def check(self, move: Move) -> None:
        """Refuse a click that would come out of turn."""
        if self._exact is None or not self._view or move not in self._view.legal_moves:
            return
        if not talon_of(self._view).reveals(move):
            if self._answered():
                raise IllegalMoveError("your forecast is for this position: draw first")
        elif self.waiting:
            raise _ForecastFirstError("give your forecast before the next card turns")

    @gesture
    def predict(self, chance: float) -> None:
        """Take the player's probability."""
        game, event, exact = self.state.game, self._event, self._exact
        if 0 <= chance <= 1 and event is not None and exact is not None and self.waiting:
            self.state.hush()
            played = progress(game).played
            self._open.append(_Open(event, self._question, game.view, played, float(chance), exact))

    @staticmethod
    def _compared(made: _Open) -> str:
        return f"You said {percent(made.guess)}. The exact chance: {headline(made.exact, True)}."

    def describe(self) -> Question | None:
        """Nothing, unless there is a question."""
        if self._event is None:
            return None
        idle = "There is nothing to forecast here." if self._exact is None else ""
        news = f"{self._compared(self._open[-1])} Now draw." if self._answered() else self._news
        return {
            "question": self._question,
            "waiting": self.waiting,
            "news": f"{news} {idle}".strip(),
            "score": repr(Predictions(self.rows)) if self.rows else "",
        }
