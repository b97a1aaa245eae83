"""The odds panel's contents, from the player's views alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import comb
from typing import Any

from ..coach import chance_in_words, ready_to_review
from ..game import KING, RANK_WORDS, STYLES, Card, View, bits_of, caveats, pyramid_of, talon_of
from ..odds import Event, Variable, expectation, headline, probability, ranks_that_pair, worded
from .table import playable

_SOON = 3
#: By stock: what the first two rows ask, how a partner arrives, and what a draw is.
_WORDS = {
    "single": ("The next card pairs", "The next card is a king", "comes next", ""),
    "threes": (
        "The next draw's top card pairs",
        "Its top card is a king",
        "tops the next draw",
        "A draw turns three cards, and only the last is exposed.",
    ),
    "spread": (
        "A card of the next draw pairs",
        "The next draw has a king",
        "in the next draw",
        "A draw turns three cards. Pairs between them are not counted here.",
    ),
}


@dataclass
class Pin:
    """A teacher's question, asked again after every move."""

    variable: Variable
    given: Event | None
    _last: tuple[View, str] | None = None

    def answer(self, view: View) -> str:
        """Its answer here, or why there is none. A pin never stops the game."""
        if not self._last or self._last[0] != view:
            try:
                if isinstance(self.variable, Event):
                    text = headline(Fraction(probability(self.variable, view, self.given)), True)
                else:
                    mean = Fraction(expectation(self.variable, view, self.given))
                    text = f"mean {headline(mean, False)}"
            except Exception as error:
                text = str(error)
            self._last = view, text
        return self._last[1]


def describe_odds(views: Sequence[View], pins: dict[str, Pin]) -> dict[str, Any]:
    """The panel for the last of a game's views."""
    view = views[-1]
    unseen = [0] * (KING + 1)
    for card in view.unseen:
        unseen[card.rank] += 1
    rows, partners = _questions(view, unseen) if view.stock else ([], {})
    return {
        "unseen": unseen[1:],
        "rows": rows,
        "partners": partners,
        "chance": None,
        "pins": [[worded(label, view), pin.answer(view)] for label, pin in pins.items()],
        "record": _record(views) if STYLES[view.rules.stock].turns else None,
        "notes": [*filter(None, [_about_the_stock(view)]), *caveats(view)],
    }


def chance_to_win(view: View) -> str | None:
    """The best fair chance in words, unless that must wait for a compile. It takes a moment."""
    return chance_in_words(view) if ready_to_review(view.rules) else None


def _about_the_stock(view: View) -> str:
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


def _questions(view: View, unseen: list[int]) -> tuple[list[list[str]], dict[Card, Any]]:
    stock, talon, style = view.stock, talon_of(view), STYLES[view.rules.stock]
    pairs, king, arrives, _ = _WORDS[view.rules.stock]

    def within(draws: int, ranks: set[int]) -> str:
        """The chance of one of these ranks. A formula, since a click waits for it."""
        tops = _exposed_by(view, stock, draws)
        if any(card and card.rank in ranks for card in tops):
            return _hit_text(1, 1, 1)
        return _hit_text(sum(unseen[rank] for rank in ranks), sum(unseen), tops.count(None))

    soon = min(_SOON, -(-len(stock) // style.turns))
    later = {"single": f"within {soon} cards", "threes": f"tops one of {soon} draws"}
    partners: dict[Card, Any] = {}
    for card in playable(view):
        if wanted := KING - card.rank:
            name = f"{'An' if wanted in (1, 8) else 'A'} {RANK_WORDS[wanted - 1]}"
            rows = [[f"{name} {arrives}", within(1, {wanted})]]
            if card in talon.stock:
                partners[card] = "It is the next card."
            elif card in pyramid_of(view) or card == talon.stored:
                words = later.get(view.rules.stock, f"within {soon} draws")
                partners[card] = rows + [[f"{name} {words}", within(soon, {wanted})]] * (soon > 1)
            elif view.rules.stock_face_up or (view.place(card).pile or 0) > len(stock):
                partners[card] = rows
            else:
                partners[card] = "The next draw would cover it."
    return [[pairs, within(1, ranks_that_pair(view))], [king, within(1, {KING})]], partners


@cache
def _hit_text(good: int, unseen: int, drawn: int) -> str:
    return headline(1 - Fraction(comb(unseen - good, drawn), comb(unseen, drawn)), chance=True)


def _record(views: Sequence[View]) -> list[list[float]]:
    """At each first sight of cards: how many have turned, the pairs predicted, the pairs seen."""
    first = views[0]
    sightings = [(talon_of(first).stock, first)] if first.pass_number == 1 else []
    for before, after in pairwise(views):
        if not talon_of(before).unseen:
            break
        sightings.append((after.turned[len(before.turned) :], after))
    points: list[list[float]] = []
    turned, predicted, seen = 0, 0.0, 0
    for cards, view in sightings:
        if cards:
            pool, wanted = talon_of(view).unseen | bits_of(cards), ranks_that_pair(view)
            good = pool & sum(15 << 4 * (rank - 1) for rank in wanted if rank)
            tops = _exposed_by(view, cards, 1)
            turned += len(cards)
            predicted += len(tops) * good.bit_count() / pool.bit_count()
            seen += sum(card.rank in wanted for card in tops)
            points.append([turned, predicted, seen])
    return points
