"""Room: a lecture hall's forecasts, then the true chance over them, and then the draw."""

from __future__ import annotations

from statistics import fmean
from typing import Literal, TypedDict

from ...common.proportions import percent
from ...game import IllegalMoveError, Move
from ..polls import Poll, read_poll
from ..protocol import gesture
from ..state import BoardState, Panel
from .forecast import ForecastPanel, Guesses, Open, Predictions

_BINS, _LEADERS, _UNREAD_SHOWN = 10, 3, 30


class Histogram(TypedDict):
    """A poll that has been counted. The page learns the chance only once that is shown."""

    counts: list[int]
    mean: float
    said: str
    chance: float | None
    truth: str
    outcome: str


class Room(TypedDict):
    """What the lecturer does next, and all that is on show."""

    step: Literal["paste", "reveal", "draw", "idle"]
    #: How many forecasts the pasted text gives, and what else is to be said of it.
    understood: int
    reading: str
    histogram: Histogram | None
    scores: list[tuple[str, str]]
    leaders: list[tuple[str, str]]


class RoomPanel(Panel):
    """It shows while ``board.ask`` has ``room=True``."""

    is_control = False

    def __init__(self, state: BoardState) -> None:
        super().__init__(state)
        self._poll, self._refusal = Poll([], [], []), ""
        #: The forecasts on show, and the same once they have been set against the chance.
        self._counted: Guesses = ()
        self._given: Open | None = None
        self._standing: tuple[int, list[tuple[str, str]], list[tuple[str, str]]] = 0, [], []

    @property
    def _forecast(self) -> ForecastPanel:
        return self.state.panel(ForecastPanel)

    @property
    def _awaits_chance(self) -> bool:
        return bool(self._counted) and not self._given and self._forecast.waiting

    def follow(self, new_deal: bool) -> None:
        """Forecasts are for one position, but a settled poll stays on show until the next."""
        if new_deal or not self._given:
            self._counted, self._given = (), None

    def check(self, move: Move) -> None:
        """A move would leave the forecasts on show with nothing to be about."""
        if self._forecast.by_room and self._awaits_chance:
            raise IllegalMoveError("the room's forecasts are for this position: show the chance")

    @gesture
    def read_room(self, text: str) -> None:
        """Say what some text would give. Nothing counts yet."""
        try:
            self._poll, self._refusal = read_poll(text), ""
        except ValueError as error:
            self._poll, self._refusal = Poll([], [], []), str(error)

    @gesture
    def count_room(self, text: str) -> None:
        """Put its forecasts on show; or with no text, take them off again."""
        if self._forecast.by_room and self._forecast.waiting:
            self.read_room(text)
            self.state.hush()
            self._counted, self._given = self._poll.guesses, None

    @gesture
    def reveal(self) -> None:
        """Show the true chance. The forecasts now count."""
        if self._awaits_chance:
            self._given = self._forecast.take(self._counted)
            self.read_room("")

    @gesture
    def skip_poll(self) -> None:
        """Let the next card turn with no forecasts."""
        if self._forecast.by_room and self._forecast.waiting:
            self._forecast.skipped, self._counted, self._given = True, (), None

    def describe(self) -> Room | None:
        """Nothing, unless a room is being asked."""
        forecast = self._forecast
        if not forecast.by_room:
            return None
        step: Literal["paste", "reveal", "draw", "idle"] = "idle"
        if forecast.waiting:
            step = "reveal" if self._awaits_chance else "paste"
        elif forecast.skipped or (self._given and self._given.view == self.state.game.view):
            step = "draw"
        if self._standing[0] != len(forecast.rows):
            self._standing = len(forecast.rows), *_standing(Predictions(forecast.rows))
        return {
            "step": step,
            "understood": len(self._poll.guesses),
            "reading": self._refusal or _reading(self._poll),
            "histogram": self._histogram() if self._counted else None,
            "scores": self._standing[1],
            "leaders": self._standing[2],
        }

    def _histogram(self) -> Histogram:
        guesses, given, counts = [guess for _, guess in self._counted], self._given, [0] * _BINS
        for guess in guesses:
            counts[min(int(round(_BINS * guess, 9)), _BINS - 1)] += 1
        view, outcome = self.state.game.view, ""
        if given and len(view.turned) > len(given.view.turned):
            outcomes = {True: "It happened.", False: "It did not happen.", None: "Not settled yet."}
            outcome = outcomes[given.outcome(view)]
        return {
            "counts": counts,
            "mean": fmean(guesses),
            "said": f"The mean of {len(guesses):,}: {percent(round(fmean(guesses), 9))}.",
            "chance": float(given.exact) if given else None,
            "truth": given.truth if given else "",
            "outcome": outcome,
        }


def _reading(poll: Poll) -> str:
    """How many forecasts were understood, and which lines were not."""
    if not poll.guesses and not poll.unread:
        return ""
    named = sum(who is not None for who, _ in poll.guesses)
    words = [f"Understood: {len(poll.guesses):,}{f', {named:,} with names' if named else ''}."]
    if poll.unread:
        lines = ", ".join(f"“{line[:40]}”" for line in poll.unread[:_UNREAD_SHOWN])
        more = len(poll.unread) - _UNREAD_SHOWN
        words.append(f"Not understood: {lines}{f' and {more:,} more' if more > 0 else ''}.")
    return " ".join(words + poll.notes)


def _standing(all_so_far: Predictions) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The three Brier scores, and the leaders'."""
    scores = [
        ("Room's mean", all_so_far.room_brier),
        ("Typical student", all_so_far.brier),
        ("True chance", all_so_far.exact_brier),
    ]
    leaders = [(name, f"{score:.3f}") for name, _, score in all_so_far.leaders[:_LEADERS]]
    return [(whose, f"{score:.3f}") for whose, score in scores], leaders
