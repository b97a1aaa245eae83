"""The odds panel's contents, from the player's views alone."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import comb
from typing import Any, NamedTuple

from .. import odds
from ..game import KING, RANK_WORDS, Card, View, caveats, talon_of
from ..odds.answers import headline
from ..odds.space import ranks_that_pair
from .table import playable

_SOON = 3


class Pin(NamedTuple):
    """A teacher's question, asked again after every move."""

    label: str
    variable: odds.Variable
    given: odds.Event | None


def describe_odds(view: View, earlier: Sequence[View], pins: Sequence[Pin]) -> dict[str, Any]:
    """The panel for a view. ``earlier`` is the game's views up to and including it."""
    return {
        **_for_position(view),
        "pins": [[pin.label, _answer(pin, view)] for pin in pins],
        "record": _record(earlier),
        "notes": [*_why_certain(view), *caveats(view)],
    }


def _why_certain(view: View) -> list[str]:
    if not view.stock or not view.stock[0]:
        return []
    if view.unseen:
        return ["The next card is the stock's face-up top, so its odds are 0 or 1."]
    return ["Every card has been seen, so these odds are 0 or 1."]


def _answer(pin: Pin, view: View) -> str:
    try:
        if isinstance(pin.variable, odds.Event):
            return odds.probability(pin.variable, view, pin.given)._headline()
        return f"mean {odds.expectation(pin.variable, view, pin.given)._headline()}"
    except ValueError as error:
        return str(error)


def _for_position(view: View) -> dict[str, Any]:
    unseen, stock = [0] * (KING + 1), view.stock
    for card in view.unseen:
        unseen[card.rank] += 1

    def within(cards: int, ranks: set[int]) -> str:
        """The chance of one of these ranks. A formula, since a click waits for it."""
        top = stock[:cards]
        if any(card and card.rank in ranks for card in top):
            return _hit_text(1, 1, 1)
        return _hit_text(sum(unseen[rank] for rank in ranks), sum(unseen), top.count(None))

    rows, partners = [], {}
    if stock:
        rows = [
            ["The next card pairs", within(1, ranks_that_pair(view))],
            ["The next card is a king", within(1, {KING})],
        ]
        soon = min(_SOON, len(stock))
        for card in map(Card, playable(view)):
            if wanted := KING - card.rank:
                name = f"{'An' if wanted in (1, 8) else 'A'} {RANK_WORDS[wanted - 1]}"
                partners[card] = [[f"{name} comes next", within(1, {wanted})]]
                if soon > 1:
                    partners[card].append([f"{name} within {soon} cards", within(soon, {wanted})])
    return {"unseen": unseen[1:], "rows": rows, "partners": partners}


@cache
def _hit_text(good: int, unseen: int, drawn: int) -> str:
    return headline(1 - Fraction(comb(unseen - good, drawn), comb(unseen, drawn)), chance=True)


def _record(views: Sequence[View]) -> list[list[float]]:
    """After each newly turned card: the pairs predicted so far, and the pairs seen."""
    points = []
    predicted, seen = 0.0, 0
    for before, after in pairwise(views):
        if not talon_of(before).unseen:
            break
        if talon_of(before).unseen != talon_of(after).unseen:
            wanted = ranks_that_pair(after)
            good = talon_of(before).unseen & sum(15 << 4 * (rank - 1) for rank in wanted if rank)
            predicted += good.bit_count() / talon_of(before).unseen.bit_count()
            seen += after.turned[-1].rank in wanted
            points.append([predicted, seen])
    return points
