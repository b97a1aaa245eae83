"""Odds: the unseen cards, the next draw, a teacher's pins and the chance to win."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from math import comb
from typing import Any, TypedDict

from ...coach import chance_in_words, judge_is_ready, move_chances
from ...game import RANK_WORDS, STYLES, View, bits_of, caveats, mark_helped, pyramid_of, talon_of
from ...odds import headline, ranks_that_pair
from .. import protocol
from ..pins import Pins
from ..state import BoardState, Panel, shuffle_caveat
from ..table import describe_move, playable
from ..worker import SlowAnswer
from .forecast import ForecastPanel


class Chances(TypedDict):
    """The chance to win by following the hints, and each move's, best first."""

    figure: str
    #: What the figure assumes, where this deal is otherwise.
    caveat: str | None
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
    return {"figure": chance_in_words(view), "caveat": None, "moves": moves}


class OddsPanel(Panel):
    """The trait ``show_odds`` opens it."""

    def __init__(self, state: BoardState) -> None:
        super().__init__(state)
        self.pins = Pins()
        self._chances: SlowAnswer[Chances] = state.slow_answer(delay=0.3)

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
        if self._shows_chances:
            mark_helped(self.state.game)
        else:
            self._chances.drop()

    def describe(self) -> Odds | None:
        """Nothing while it is closed."""
        if not self._is_shown:
            return None
        *_, view = views = self.state.game.views
        unseen, size = Counter(card.rank for card in view.unseen), view.rules.size
        rows, partners = next_draw_rows(view) if view.stock else ([], {})
        return {
            "unseen": [unseen[rank] for rank in range(1, size.ranks + 1)],
            "rows": rows,
            "partners": partners,
            "pins": self.pins.rows(view),
            "record": pairs_so_far(views) if STYLES[view.rules.stock].turns else None,
            "stock": size.stock,
            "notes": [*filter(None, [about_the_stock(view)]), *caveats(view)],
            "chances": self._describe_chances(view) if self._shows_chances else None,
        }

    def _describe_chances(self, view: View) -> Chances:
        found = self._chances.get(view, partial(_chances, view)) or "working…"
        if isinstance(found, str):
            return {"figure": found, "caveat": None, "moves": []}
        return {
            "figure": found["figure"],
            "caveat": shuffle_caveat(view, self.state.attempt.difficulty),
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


def about_the_stock(view: View) -> str:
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


def next_draw_rows(view: View) -> tuple[list[Row], dict[str, list[Row] | str]]:
    """The chances for the next draw, and each playable card's of a partner or why it has none."""
    unseen, lone = Counter(card.rank for card in view.unseen), view.rules.size.ranks
    stock, talon, style = view.stock, talon_of(view), STYLES[view.rules.stock]
    pairs, alone, arrives, _ = _WORDS[view.rules.stock]

    def within(draws: int, ranks: set[int]) -> str:
        """The chance of one of these ranks. A formula, since a click waits for it."""
        tops = _exposed_by(view, stock, draws)
        if any(card and card.rank in ranks for card in tops):
            return _hit_text(1, 1, 1)
        return _hit_text(sum(unseen[rank] for rank in ranks), unseen.total(), tops.count(None))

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


@cache
def _hit_text(good: int, unseen: int, drawn: int) -> str:
    return headline(1 - Fraction(comb(unseen - good, drawn), comb(unseen, drawn)), chance=True)


def pairs_so_far(views: Sequence[View]) -> list[tuple[int, float, int]]:
    """At each first sight of cards: how many have turned, the pairs predicted, the pairs seen."""
    first = views[0]
    sightings = [(talon_of(first).stock, first)] if first.pass_number == 1 else []
    for before, after in pairwise(views):
        if not talon_of(before).unseen:
            break
        sightings.append((after.turned[len(before.turned) :], after))
    points = []
    turned, predicted, seen = 0, 0.0, 0
    for cards, view in sightings:
        if cards:
            pool, wanted = talon_of(view).unseen | bits_of(cards), ranks_that_pair(view)
            good = pool & sum(15 << 4 * (rank - 1) for rank in wanted if rank)
            tops = _exposed_by(view, cards, 1)
            turned += len(cards)
            predicted += len(tops) * good.bit_count() / pool.bit_count()
            seen += sum(card.rank in wanted for card in tops)
            points.append((turned, predicted, seen))
    return points
