"""Odds: the unseen cards, the next draw, a teacher's pins and the chance to win."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import comb
from statistics import fmean
from typing import Any, NamedTuple, TypedDict

from ...coach import chance_in_words, judge_is_ready, move_chances
from ...game import (
    RANK_WORDS,
    STYLES,
    Card,
    View,
    bits_of,
    mark_helped,
    pyramid_of,
    talon_of,
)
from ...odds import headline, ranks_that_pair
from ...solver import WinnableStocks
from .. import protocol
from ..questions import IF_RESHUFFLED, Experiment, Pins, is_picked, stocks_if_ready
from ..state import BoardState, Panel
from ..table import describe_move, playable
from ..worker import SlowAnswer
from .forecast import ForecastPanel


class Chances(TypedDict):
    """The chance to win by following the hints, and each move's, best first."""

    figure: str
    moves: list[tuple[protocol.Move, str]]


class Odds(TypedDict):
    """All from the player's views alone."""

    #: How many are unseen of each rank, from the ace.
    unseen: list[int]
    rows: list[Row]
    #: A card's odds of a partner, or why it has none.
    partners: dict[str, list[Row] | str]
    pins: list[Row]
    #: The cards turned, the pairs predicted and the pairs seen so far.
    record: list[tuple[int, float, int]] | None
    #: How many cards the stock had.
    stock: int
    notes: list[str]
    chances: Chances | None


def _chances(view: View) -> Chances | None:
    """Unless that must wait for a compile. It takes a moment."""
    if not judge_is_ready(view.rules):
        return None
    moves = [(describe_move(move), words) for move, words in move_chances(view).items()]
    return {"figure": chance_in_words(view), "moves": moves}


class OddsPanel(Panel):
    """The trait ``show_odds`` opens it."""

    def __init__(self, state: BoardState) -> None:
        super().__init__(state)
        self.pins = Pins()
        self._chances: SlowAnswer[Chances] = state.slow_answer(delay=0.3)
        self._stocks: SlowAnswer[WinnableStocks] = state.slow_answer(delay=0.1)
        self._catching_up: SlowAnswer[bool] = state.slow_answer(delay=0.4)
        #: On a picked deal, the pairs predicted for each sighting that has been worked out.
        self._predicted: dict[Sighting, float] = {}

    def follow(self, new_deal: bool) -> None:
        """What was predicted belongs to one deal."""
        if new_deal:
            self._predicted = {}

    @property
    def _is_shown(self) -> bool:
        """The odds would give away the answer to a forecast."""
        state = self.state
        withheld = state.walkthrough or state.panel(ForecastPanel).waiting
        return state.switches.show_odds and not withheld

    @property
    def _shows_chances(self) -> bool:
        switches = self.state.switches
        return self._is_shown and (switches.show_chance or switches.show_move_chances)

    def prepare(self) -> None:
        """A chance that is shown during play is help."""
        if self._shows_chances or (self._is_shown and self.pins.ask_who_wins):
            mark_helped(self.state.game)
        if not self._shows_chances:
            self._chances.drop()

    def describe(self) -> Odds | None:
        """Nothing while it is closed."""
        if not self._is_shown:
            return None
        *_, view = views = self.state.game.views
        unseen, size = Counter(card.rank for card in view.unseen), view.rules.size
        experiment = self._experiment(view)
        rows, partners = next_draw_rows(experiment) if view.stock else ([], {})
        return {
            "unseen": [unseen[rank] for rank in range(1, size.ranks + 1)],
            "rows": rows,
            "partners": partners,
            "pins": self.pins.rows(experiment),
            "record": self._record(views) if STYLES[view.rules.stock].turns else None,
            "stock": size.stock,
            "notes": [*filter(None, [_about_the_stock(view), _about_the_shuffle(view)])],
            "chances": self._describe_chances(view) if self._shows_chances else None,
        }

    def _question(self, view: View) -> object:
        """Views can be equal and yet lead to other figures, so the deal and its past count too."""
        return self.state.deal, view, view.turned

    def _experiment(self, view: View) -> Experiment:
        if not is_picked(view) or view.glimpsed:
            return Experiment(view)
        stocks = self._stocks.get(self._question(view), partial(stocks_if_ready, view))
        return Experiment(view, None if isinstance(stocks, str) else stocks)

    def _record(self, views: Sequence[View]) -> list[tuple[int, float, int]]:
        """At each first sight of cards: how many have turned, the pairs predicted and seen."""
        points = []
        turned, predicted, seen = 0, 0.0, 0
        sightings = _sightings(views)
        for sighting in sightings:
            expected = self._predicted.get(sighting) if sighting.is_picked else sighting.if_fair()
            if expected is None:
                self._catching_up.get(sightings, partial(_predict, sightings, self._predicted))
                break
            turned, predicted = turned + len(sighting.cards), predicted + expected
            seen += sighting.pairs(sighting.cards)
            points.append((turned, predicted, seen))
        return points

    def _describe_chances(self, view: View) -> Chances:
        found = self._chances.get(self._question(view), partial(_chances, view)) or "working…"
        if isinstance(found, str):
            return {"figure": found, "moves": []}
        return {
            "figure": IF_RESHUFFLED + found["figure"] if view.glimpsed else found["figure"],
            "moves": found["moves"] if self.state.switches.show_move_chances else [],
        }


#: A question and its answer.
Row = tuple[str, str]
_SOON = 3
#: By stock: what the first two rows ask, how a partner arrives, and what a draw is.
_WORDS = {
    "single": ("The next card pairs", "The next card is {lone}", "comes next", ""),
    "threes": (
        "The next draw's top card pairs",
        "Its top card is {lone}",
        "tops the next draw",
        "A draw turns three cards, and only the last is exposed.",
    ),
    "spread": (
        "A card of the next draw pairs, not counting pairs within the draw",
        "The next draw has {lone}",
        "in the next draw",
        "A draw turns three cards. The plot leaves out pairs within a draw.",
    ),
}


def _about_the_shuffle(view: View) -> str:
    """Why the figures are not simply those of a fair shuffle, if they are not."""
    if view.glimpsed:
        return f"You have already seen the next {view.glimpsed} of the unseen cards."
    if is_picked(view):
        return "This deal was picked as winnable, so its odds count the shuffles that can be won."
    return ""


def _about_the_stock(view: View) -> str:
    """What the rows need said about this stock, if anything."""
    if not STYLES[view.rules.stock].turns:
        return "This game hides nothing: every card is face up, so nothing is left to chance."
    if not view.stock:
        return "The stock is empty."
    if not view.stock[0]:
        return _WORDS[view.rules.stock][3]
    if view.unseen:
        return "The next card is the stock's face-up top, so its odds are 0 or 1."
    return "Every card has been seen, so these odds are 0 or 1."


def _exposed_by(view: View, cards: Sequence[Any], draws: int) -> list[Any]:
    """Those of the stock's cards that lie on top after one of the next draws."""
    style = STYLES[view.rules.stock]
    batches = (cards[i * style.turns : (i + 1) * style.turns] for i in range(draws))
    return [card for batch in batches for card in batch[-style.piles :]]


def next_draw_rows(experiment: Experiment) -> tuple[list[Row], dict[str, list[Row] | str]]:
    """The chances for the next draw, and each playable card's of a partner or why it has none."""
    view = experiment.view
    unseen, lone = Counter(card.rank for card in view.unseen), view.rules.size.ranks
    stock, talon, style = view.stock, talon_of(view), STYLES[view.rules.stock]
    pairs, alone, arrives, _ = _WORDS[view.rules.stock]

    def within(draws: int, ranks: set[int]) -> str:
        """The chance of one of these ranks. A formula, since a click waits for it."""
        tops = _exposed_by(view, stock, draws)
        if any(card and card.rank in ranks for card in tops):
            return headline(Fraction(1), True)
        others = sum(count for rank, count in unseen.items() if rank not in ranks)
        drawn = tops.count(None)
        fair = 1 - Fraction(comb(others, drawn), comb(unseen.total(), drawn))

        def hits(orders: Sequence[tuple[Card, ...]]) -> list[bool]:
            stocks = (_exposed_by(view, talon.stock + order, draws) for order in orders)
            return [any(card.rank in ranks for card in cards) for cards in stocks]

        return experiment.answer(fair, hits)

    soon = min(_SOON, -(-len(stock) // style.turns))
    later = {"single": f"within {soon} cards", "threes": f"tops one of {soon} draws"}
    partners: dict[str, list[Row] | str] = {}
    for card in playable(view):
        if wanted := lone - card.rank:
            name = _a(wanted).capitalize()
            rows = [(f"{name} {arrives}", within(1, {wanted}))]
            if card in talon.stock:
                partners[card] = "It is the next card."
            elif card in pyramid_of(view) or card == talon.stored:
                words = later.get(view.rules.stock, f"within {soon} draws")
                if soon > 1:
                    rows.append((f"{name} {words}", within(soon, {wanted})))
                partners[card] = rows
            elif view.rules.stock_face_up or (view.place(card).pile or 0) > len(stock):
                partners[card] = rows
            else:
                partners[card] = "The next draw would cover it."
    first = pairs, within(1, ranks_that_pair(view))
    return [first, (alone.format(lone=_a(lone)), within(1, {lone}))], partners


def _a(rank: int) -> str:
    return f"{'an' if rank in (1, 8) else 'a'} {RANK_WORDS[rank - 1]}"


class Sighting(NamedTuple):
    """Cards seen for the first time, and the views before and after."""

    before: View
    cards: tuple[Card, ...]
    after: View

    @property
    def is_picked(self) -> bool:
        """Whether its cards were no fair draw."""
        return is_picked(self.before)

    def pairs(self, cards: Sequence[Card]) -> int:
        """How many would have had a partner, had these cards turned up."""
        wanted = ranks_that_pair(self.after)
        return sum(card.rank in wanted for card in _exposed_by(self.after, cards, 1))

    def if_fair(self) -> float:
        """The pairs to expect from a fair shuffle."""
        pool = talon_of(self.after).unseen | bits_of(self.cards)
        good = pool & sum(15 << 4 * (rank - 1) for rank in ranks_that_pair(self.after) if rank)
        return len(_exposed_by(self.after, self.cards, 1)) * good.bit_count() / pool.bit_count()


def _sightings(views: Sequence[View]) -> list[Sighting]:
    """A face-up stock's first card counts too, unless a picked deal leaves no view before it."""
    first, sightings = views[0], []
    if first.pass_number == 1 and not first.winnable_only:
        sightings.append(Sighting(first, talon_of(first).stock, first))
    for before, after in pairwise(views):
        if not talon_of(before).unseen:
            break
        sightings.append(Sighting(before, after.turned[len(before.turned) :], after))
    return [sighting for sighting in sightings if sighting.cards]


def _predict(sightings: list[Sighting], predicted: dict[Sighting, float]) -> bool | None:
    """Add the pairs to expect on a picked deal, unless that must wait for a compile."""
    for sighting in sightings:
        if sighting.is_picked and sighting not in predicted:
            stocks = stocks_if_ready(sighting.before)
            if stocks is None:
                return None
            pairs = [sighting.pairs(order[: len(sighting.cards)]) for order in stocks.orders]
            predicted[sighting] = fmean(pairs) if pairs else sighting.if_fair()
    return True
