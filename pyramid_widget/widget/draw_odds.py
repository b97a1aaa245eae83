"""The odds panel's standing figures, by formulas that are quick enough for a click."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import comb
from typing import Any

from ..game import RANK_WORDS, View
from ..game.parts import STYLES, bits_of, pyramid_of, talon_of
from ..odds import headline, ranks_that_pair
from .table import playable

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
                partners[card] = rows + [(f"{name} {words}", within(soon, {wanted}))] * (soon > 1)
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
