"""Forecast: a question that the player answers before each draw, and the answers' scores."""

from __future__ import annotations

import contextlib
import operator
from collections import defaultdict
from collections.abc import Iterable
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


class Predictions:
    """The answers to ``board.ask``. A Brier score is a mean squared error: lower is better."""

    def __init__(self, rows: Iterable[Prediction]) -> None:
        self._rows = tuple(rows)

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def table(self) -> pd.DataFrame:
        """A row a forecast: ``question``, ``move``, ``guess``, ``exact`` and ``happened``.

        On a deal picked as winnable, ``exact`` is estimated from the shuffles that can be won, and
        the column ``fair_shuffle`` has the chance had the deal not been picked.
        """
        import pandas as pd

        table = pd.DataFrame(self._rows, columns=list(Prediction._fields))
        table = table.astype({"exact": float, "fair_shuffle": float})
        return table if self._any_picked else table.drop(columns="fair_shuffle")

    @property
    def _any_picked(self) -> bool:
        return any(row.fair_shuffle is not None for row in self._rows)

    @property
    def _chances(self) -> str:
        return "estimated chances" if self._any_picked else "exact chances"

    def _brier(self, field: str) -> float | None:
        errors = [(getattr(row, field) - row.happened) ** 2 for row in self._rows]
        return fmean(errors) if errors else None

    @property
    def brier(self) -> float | None:
        """The player's Brier score; ``None`` before any forecast has an outcome."""
        return self._brier("guess")

    @property
    def exact_brier(self) -> float | None:
        """The Brier score of always giving the exact chance, on the same draws."""
        return self._brier("exact")

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw calibration: how often it happened, against the forecast, in five bands."""
        if not self._rows:
            raise ValueError("there is nothing to plot: no forecast has an outcome yet")
        ax = axes(ax)
        ax.plot([0, 1], [0, 1], ":", color="gray", label="perfect calibration")
        for field, label, style in (("guess", "you", "o-"), ("exact", self._chances, "s--")):
            bands = defaultdict(list)
            for row in self._rows:
                bands[min(int(5 * getattr(row, field)), 4)].append(row)
            points = [
                (fmean(getattr(r, field) for r in rows), fmean(r.happened for r in rows), len(rows))
                for _, rows in sorted(bands.items())
            ]
            xs, ys, _ = zip(*points, strict=True)
            (line,) = ax.plot(xs, ys, style, label=f"{label} (Brier {self._brier(field):.3f})")
            for x, y, count in points:
                offset = (6, 5) if field == "guess" else (6, -12)
                words = {"textcoords": "offset points", "color": line.get_color()}
                ax.annotate(f"n={count}", (x, y), offset, fontsize="small", **words)  # type: ignore[arg-type]
        ax.set(xlabel="forecast", ylabel="share that happened", ylim=(-0.08, 1.08))
        ax.legend(frameon=False)
        return ax

    def __repr__(self) -> str:
        if not self._rows:
            return "No forecast has an outcome yet."
        forecasts = "1 forecast" if len(self) == 1 else f"{len(self)} forecasts"
        return (
            f"Brier score over {forecasts} (lower is better): "
            f"yours {self.brier:.3f}, the {self._chances}' {self.exact_brier:.3f}."
        )

    def _repr_html_(self) -> str:
        table = self.table.to_html(border=0, float_format="{:.3f}".format) if self._rows else ""
        return f"<p>{escape(repr(self))}</p>{table}"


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
    fair_shuffle: Fraction | None
    #: The forecast beside the chance, in words.
    compared: str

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
        if event is not None and self.state.game.view.unseen:
            with limited():
                probability(event, self.state.game.view)
        self._event, self._view, self._exact = event, None, None
        self._label = str(label or "")
        self.follow(new_deal=False)

    def follow(self, new_deal: bool) -> None:
        """Settle what the game now shows, and see whether the question can be asked."""
        game = self.state.game
        if new_deal:
            self._open, self._news, self._view = [], "", None
        view = game.view
        if (self._event is None and not self._open) or view == self._view:
            return
        waiting, self._open, scored = self._open, [], len(self.rows)
        for each in waiting:
            if progress(game).played < each.move:
                self._news = ""
                continue
            happened = each.outcome(view)
            if happened is None:
                self._open.append(each)
                continue
            made = each.question, each.move, each.guess, each.exact
            self.rows.append(Prediction(*made, happened, each.fair_shuffle))
            is_old = progress(game).played > each.move + 1
            earlier = f"Before move {each.move + 1}: " if is_old else ""
            result = "It happened." if happened else "It did not happen."
            self._news = f"{earlier}{each.compared} {result}"
        if self._open and len(self.rows) == scored and self._open[-1].view.turned != view.turned:
            self._news = f"{self._open[-1].compared} The cards have not settled it yet."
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
        view, event, fair = self.state.game.view, self._event, self._exact
        if not (0 <= chance <= 1 and event is not None and fair is not None and self.waiting):
            return
        self.state.hush()
        exact, beside, words = fair, None, f"The exact chance: {headline(fair, True)}."
        if is_picked(view) and 0 < fair < 1:
            stocks = stocks_if_ready(view)
            if stocks is None:
                self.state.say(f"{GETTING_READY} Press Predict again in a moment.")
                return
            values = values_over(event, view, stocks.orders)
            if not values:
                self._exact = None
                return
            exact, beside = Fraction(sum(map(bool, values)), len(values)), fair
            estimate = mean_in_words(values, stocks.exact, True)
            words = f"On a winnable deal: {estimate}. On a fair shuffle: {headline(fair, True)}."
        made = event, self._question, view, progress(self.state.game).played, float(chance)
        self._open.append(_Open(*made, exact, beside, f"You said {percent(chance)}. {words}"))

    def describe(self) -> Question | None:
        """Nothing, unless there is a question."""
        if self._event is None:
            return None
        idle = "There is nothing to forecast here." if self._exact is None else ""
        news = f"{self._open[-1].compared} Now draw." if self._answered() else self._news
        return {
            "question": self._question,
            "waiting": self.waiting,
            "news": f"{news} {idle}".strip(),
            "score": repr(Predictions(self.rows)) if self.rows else "",
        }
