"""Forecast: a question that the player answers before each draw, and the answers' scores."""

from __future__ import annotations

import contextlib
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from html import escape
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from ...common.plotting import axes
from ...common.proportions import percent
from ...game import IllegalMoveError, Move, View, progress, talon_of
from ...odds import Event, headline, limited, next_card, probability, values_over, words_for
from ..protocol import gesture
from ..questions import is_picked, mean_in_words, stocks_if_ready
from ..state import GETTING_READY, BoardState, Panel

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class Prediction(NamedTuple):
    """One forecast whose outcome is known."""

    question: str
    #: How many moves had been played when it was made.
    move: int
    guess: float
    exact: Fraction
    happened: bool
    #: On a deal picked as winnable, ``exact`` is an estimate, and this is a fair shuffle's chance.
    fair_shuffle: Fraction | None = None
    #: The student's name, where a room's forecasts had names.
    who: str | None = None
    #: What the forecasts that a room gave together share. One player's have none.
    poll: int | None = None


def _mean_miss(rows: Sequence[Prediction]) -> float:
    return fmean((row.guess - row.happened) ** 2 for row in rows)


class Predictions:
    """The answers to ``board.ask``. A Brier score is a mean squared error: lower is better."""

    def __init__(self, rows: Iterable[Prediction]) -> None:
        self._rows = tuple(rows)

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def table(self) -> pd.DataFrame:
        """A row a forecast: ``question``, ``move``, ``guess``, ``exact``, ``happened``, ``who``.

        On a deal picked as winnable, ``exact`` is estimated from the shuffles that can be won, and
        the column ``fair_shuffle`` has the chance had the deal not been picked.
        """
        import pandas as pd

        table = pd.DataFrame(self._rows, columns=list(Prediction._fields))
        table = table.astype({"exact": float, "fair_shuffle": float}).drop(columns="poll")
        return table if self._any_picked else table.drop(columns="fair_shuffle")

    @property
    def _any_picked(self) -> bool:
        return any(row.fair_shuffle is not None for row in self._rows)

    @property
    def _chances(self) -> str:
        return "estimated chances" if self._any_picked else "exact chances"

    def _polls(self) -> list[list[Prediction]]:
        """The forecasts that were given together. Each poll weighs alike, whatever its turnout."""
        polls = defaultdict(list)
        for index, row in enumerate(self._rows):
            polls[-index - 1 if row.poll is None else row.poll].append(row)
        return list(polls.values())

    def _brier(self, miss: Callable[[list[Prediction]], float]) -> float | None:
        return fmean(map(miss, self._polls())) if self._rows else None

    @property
    def brier(self) -> float | None:
        """The player's Brier score, or a typical student's; ``None`` before any has an outcome."""
        return self._brier(_mean_miss)

    @property
    def room_brier(self) -> float | None:
        """The Brier score of the room's mean forecast."""
        return self._brier(lambda rows: (fmean(row.guess for row in rows) - rows[0].happened) ** 2)

    @property
    def exact_brier(self) -> float | None:
        """The Brier score of always giving the exact chance, on the same draws."""
        return self._brier(lambda rows: float(rows[0].exact - rows[0].happened) ** 2)

    @property
    def leaders(self) -> list[tuple[str, int, float]]:
        """Each name, its forecasts and its Brier score, best first.

        Those who answered fewer than half as often as the keenest come last.
        """
        by_name = defaultdict(list)
        for row in self._rows:
            if row.who:
                by_name[" ".join(row.who.casefold().split())].append(row)
        most = max(map(len, by_name.values()), default=0)
        scores = [(str(rows[0].who), len(rows), _mean_miss(rows)) for rows in by_name.values()]
        return sorted(scores, key=lambda score: (2 * score[1] < most, score[2]))

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw calibration: how often it happened, against the forecast, in five bands."""
        if not self._rows:
            raise ValueError("there is nothing to plot: no forecast has an outcome yet")
        ax, counts = axes(ax), []
        ax.plot([0, 1], [0, 1], ":", color="gray", label="perfect calibration")
        whose, polls = "the room" if self._of_a_room else "you", self._polls()
        for field, rows, label, style in (
            ("guess", self._rows, f"{whose} (Brier {self.brier:.3f})", "o-"),
            (
                "exact",
                [p[0] for p in polls],
                f"{self._chances} (Brier {self.exact_brier:.3f})",
                "s--",
            ),
        ):
            bands: list[list[Prediction]] = [[] for _ in range(5)]
            for row in rows:
                bands[min(int(5 * getattr(row, field)), 4)].append(row)
            xs = [fmean(getattr(row, field) for row in band) for band in bands if band]
            ys = [fmean(row.happened for row in band) for band in bands if band]
            ax.plot(xs, ys, style, label=label)
            counts.append(map(len, bands))
        # The counts stand beneath their bands, where no two can overlap.
        beneath = [f"\nn = {guesses}, {exact}" for guesses, exact in zip(*counts, strict=True)]
        ax.set_xticks([0.1, 0.3, 0.5, 0.7, 0.9], beneath, minor=True, fontsize="small")
        ax.tick_params(which="minor", length=0)
        ax.set(xlabel=f"forecast (n counts {whose}, then the {self._chances})")
        ax.set(ylabel="share that happened", ylim=(-0.08, 1.08))
        ax.legend(frameon=False, ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
        return ax

    @property
    def _of_a_room(self) -> bool:
        return any(row.poll is not None for row in self._rows)

    def __repr__(self) -> str:
        if not self._rows:
            return "No forecast has an outcome yet."
        count, noun, whose = len(self._polls()), "forecast", f"yours {self.brier:.3f}"
        if self._of_a_room:
            noun = "poll"
            whose = f"the room's mean {self.room_brier:.3f}, a typical student {self.brier:.3f}"
        return (
            f"Brier score over {count} {noun if count == 1 else noun + 's'} (lower is better): "
            f"{whose}, the {self._chances}' {self.exact_brier:.3f}."
        )

    def _repr_html_(self) -> str:
        table = self.table.to_html(border=0, float_format="{:.3f}".format, max_rows=60, na_rep="")
        return f"<p>{escape(repr(self))}</p>{table if self._rows else ''}"


class Question(TypedDict):
    """The question. The page learns the exact chance only after the player's answer."""

    question: str
    waiting: bool
    #: Whether a room answers, in a panel of its own.
    room: bool
    #: The last forecast, and how it came out.
    news: str
    score: str


class _ForecastFirstError(IllegalMoveError):
    leads_to = "forecast"


#: Each forecast's name, if it has one, and its chance.
Guesses = Sequence[tuple[str | None, float]]


class Open(NamedTuple):
    """A forecast, or a room's, that waits for its cards."""

    event: Event
    question: str
    view: View
    move: int
    guesses: Guesses
    by_room: bool
    exact: Fraction
    fair_shuffle: Fraction | None
    #: The chance, in words.
    truth: str

    @property
    def compared(self) -> str:
        """The forecast beside the chance."""
        mean = percent(fmean(guess for _, guess in self.guesses))
        return f"{'The room' if self.by_room else 'You'} said {mean}. {self.truth}"

    def settled(self, happened: bool, poll: int) -> Iterator[Prediction]:
        """Its rows."""
        for who, guess in self.guesses:
            made = self.question, self.move, guess, self.exact, happened, self.fair_shuffle
            yield Prediction(*made, who, poll if self.by_room else None)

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
        self._open: list[Open] = []
        self._label = self._question = self._news = ""
        self._view: View | None = None
        self._exact: Fraction | None = None
        self.by_room, self.score = False, ""
        #: Whether a room has let the next draw go by.
        self.skipped = False

    def ask(self, event: Event | None, label: str | None, room: bool = False) -> None:
        """Set the question. One that cannot be asked here is refused, unless no card is unseen."""
        if event is not None and self.state.game.view.unseen:
            with limited():
                probability(event, self.state.game.view)
        self._event, self._view, self._exact = event, None, None
        self._label, self.by_room = str(label or ""), room and event is not None
        self.follow(new_deal=False)

    def follow(self, new_deal: bool) -> None:
        """Settle what the game now shows, and see whether the question can be asked."""
        game = self.state.game
        if new_deal:
            self._open, self._news, self._view = [], "", None
        view = game.view
        if (self._event is None and not self._open) or view == self._view:
            return
        waiting, self._open, news = self._open, [], []
        for each in waiting:
            if progress(game).played < each.move:
                self._news = ""
                continue
            happened = each.outcome(view)
            if happened is None:
                self._open.append(each)
                continue
            self.rows += each.settled(happened, len(self.rows))
            is_old = progress(game).played > each.move + 1
            earlier = f"Before move {each.move + 1}: " if is_old else ""
            result = "It happened." if happened else "It did not happen."
            news.append(f"{earlier}{each.compared} {result}")
        if news:
            self._news, self.score = " ".join(news), repr(Predictions(self.rows))
        elif self._open and self._open[-1].view.turned != view.turned:
            self._news = f"{self._open[-1].compared} The cards have not settled it yet."
        self._view, self._exact, self.skipped = view, None, False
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
        return self._exact is not None and not self.skipped and not self._answered()

    def check(self, move: Move) -> None:
        """Refuse a click that would come out of turn."""
        if self._exact is None or not self._view or move not in self._view.legal_moves:
            return
        if not talon_of(self._view).reveals(move):
            if self._answered():
                raise IllegalMoveError("your forecast is for this position: draw first")
        elif self.waiting:
            whose = (
                "show the room's forecasts and the chance" if self.by_room else "give your forecast"
            )
            raise _ForecastFirstError(f"{whose} before the next card turns")

    @gesture
    def predict(self, chance: float) -> None:
        """Take the player's probability."""
        if 0 <= chance <= 1 and not self.by_room:
            self.take([(None, float(chance))])

    def take(self, guesses: Guesses) -> Open | None:
        """Set forecasts against the true chance, if they are awaited and that can be had."""
        view, event, fair = self.state.game.view, self._event, self._exact
        if event is None or fair is None or not self.waiting:
            return None
        self.state.hush()
        exact, beside, words = fair, None, f"The exact chance: {headline(fair, True)}."
        if is_picked(view) and 0 < fair < 1:
            stocks = stocks_if_ready(view)
            if stocks is None:
                self.state.say(f"{GETTING_READY} Press that again in a moment.")
                return None
            values = values_over(event, view, stocks.orders)
            if not values:
                self._exact = None
                return None
            exact, beside = Fraction(sum(map(bool, values)), len(values)), fair
            estimate = mean_in_words(values, stocks.exact, True)
            words = f"On a winnable deal: {estimate}. On a fair shuffle: {headline(fair, True)}."
        made = event, self._question, view, progress(self.state.game).played, guesses
        self._open.append(Open(*made, self.by_room, exact, beside, words))
        return self._open[-1]

    def describe(self) -> Question | None:
        """Nothing, unless there is a question."""
        if self._event is None:
            return None
        idle = "There is nothing to forecast here." if self._exact is None else ""
        news = f"{self._open[-1].compared} Now draw." if self._answered() else self._news
        return {
            "question": self._question,
            "waiting": self.waiting,
            "room": self.by_room,
            "news": f"{news} {idle}".strip(),
            "score": self.score,
        }
