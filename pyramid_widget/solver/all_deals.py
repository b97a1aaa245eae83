"""The best fair chance before the deal: the mean over every opening that a player can see."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from math import perm

from ..common.progress import progress_bar
from ..common.seeds import shuffled
from ..game import Game, Rules, View
from ..game.parts import STYLES
from .fair_search import COMPILED_NODES, PLAIN_NODES, Bounds, fair_search
from .many_games import is_compiled

#: With more openings than this, or more unseen cards, the searches would take minutes.
_MOST_OPENINGS, _MOST_UNSEEN = 25_000, 18
#: The share of the node limit that the searches may run ahead of an even pace.
_SLACK = 1 / 16


def _openings(
    rules: Rules, shown: int, ranks: list[int], fresh: int
) -> Iterator[tuple[list[int], int]]:
    """Each way to go on to ``shown`` ranks, and how many deals of that many cards it stands for.

    Couples of ranks can change places, as can the two ranks of one. So a couple that is not yet on
    show is always dealt as the rank ``fresh``, the lowest of them.
    """
    if len(ranks) == shown:
        yield ranks, 1
        return
    total = rules.ranks
    for rank in (total, *range(1, fresh), *range(total - fresh + 1, total)):
        if copies := rules.suits - ranks.count(rank):
            for longer, ways in _openings(rules, shown, [*ranks, rank], fresh):
                yield longer, copies * ways
    if alike := total + 1 - 2 * fresh:
        for longer, ways in _openings(rules, shown, [*ranks, fresh], fresh + 1):
            yield longer, alike * rules.suits * ways


def _view(rules: Rules, ranks: list[int]) -> View:
    rest = list(rules.size.deck)
    shown = [rest.pop([card.rank for card in rest].index(rank)) for rank in ranks]
    return Game(deal=shown + rest, rules=rules).view


def bounds_over_deals(rules: Rules, max_nodes: int | None, progress: bool) -> Bounds:
    """Bounds on the chance, which are apart if there are too many openings or they are too slow."""
    size, low, high = rules.size, Fraction(0), Fraction(1)
    shown = size.places + rules.stock_face_up if STYLES[rules.stock].turns else size.cards
    if size.cards - shown > _MOST_UNSEEN:
        return low, high
    openings = list(islice(_openings(rules, shown, [], 1), _MOST_OPENINGS + 1))
    if len(openings) > _MOST_OPENINGS:
        return low, high
    max_nodes = max_nodes or (2 * COMPILED_NODES if is_compiled() else 10 * PLAIN_NODES)
    allowed, deals = _SLACK * max_nodes, perm(size.cards, shown)
    with progress_bar("best chance", len(openings), "openings", progress) as bar:
        for ranks, ways in shuffled(openings, 0):  # so that the first few show the pace
            allowed += max_nodes / len(openings)
            search = fair_search(_view(rules, ranks), max(int(allowed), 1))
            least, most = search.bounds()
            low, high = low + least * ways / deals, high - (1 - most) * ways / deals
            if least != most:
                break
            allowed -= search.nodes
            bar.update()
    return low, high
