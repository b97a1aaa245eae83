"""The chance that the best fair player wins."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from html import escape
from math import ceil, floor

from ..common.messages import whole_number
from ..common.proportions import percent
from ..game import Game, Move, Rules, View, as_rules, caveats, view_of
from .all_deals import bounds_over_deals
from .estimates import sampled_range
from .fair_search import FairSearch, fair_search
from .kernels import fair_play
from .kernels.engine import are_ready
from .problems import PILES, family_of

_TOO_LARGE = (
    "This game is too large to count over all deals. The range runs from what a quick fair "
    "player wins to what the solver wins, seeing the stock, on a sample of deals."
)


def _range_in_words(low: float, high: float) -> str:
    """An estimated range, rounded outwards, to tenths of a point where it is near 0% or 100%."""
    scale = 10 if high < 0.1 or low > 0.9 else 1
    least, most = floor(low * 100 * scale) / scale, ceil(high * 100 * scale) / scale
    return f"about {least:g}% to {most:g}%"


@dataclass(frozen=True, repr=False)
class Chance:
    """The best fair player's chance to win: exactly, or with proved bounds and an ``estimate``.

    Attributes:
        low: the chance is at least this.
        high: the chance is at most this.
        after: for each legal move, the chance after playing it.
        notes: why this position may not be the uniform one that the chance assumes.
    """

    low: Fraction
    high: Fraction
    after: Mapping[Move, Chance] = field(default_factory=dict, hash=False)
    notes: tuple[str, ...] = ()
    #: The view and perhaps the move from it, or else the rules, whose chance this is.
    _of: tuple[View | Rules, Move | None] | None = field(default=None, compare=False)

    @property
    def exact(self) -> Fraction | None:
        """The chance, or ``None`` if the search reached its limit with the bounds apart."""
        return self.low if self.low == self.high else None

    @cached_property
    def estimate(self) -> tuple[float, float]:
        """A range for the chance, within the bounds. Both ends are ``exact`` where there is one.

        Otherwise it runs from what a fair strategy wins to what the solver wins, on the same
        reshuffles of the unseen cards, widened for sampling. It is repeatable, and is no proof.
        """
        low, high = float(self.low), float(self.high)
        start, move = self._of or (None, None)
        if self.exact is not None or not start or (isinstance(start, View) and not start.unseen):
            return low, high
        sampled = sampled_range(start, move)
        least, most = (min(max(end, low), high) for end in sampled)
        return (least, most) if least < most else (low, high)

    def __repr__(self) -> str:
        moves = [f"  after {move}: {_summary(chance)}" for move, chance in self.after.items()]
        return "\n".join([f"Best fair chance: {_summary(self)}", *moves, *self.notes])

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{move}</td><td>{_summary(chance)}</td></tr>"
            for move, chance in self.after.items()
        )
        table = f"<table><tr><th>move</th><th>chance after it</th></tr>{rows}</table>"
        return (
            f"<p>The best fair player's chance to win: <b>{_summary(self)}</b></p>"
            + (table if rows else "")
            + "".join(f"<p><i>{escape(note)}</i></p>" for note in self.notes)
        )


def _summary(chance: Chance) -> str:
    if chance.exact is not None:
        return f"{chance.low} ({percent(chance.low)})"
    low, high = chance.low * 1000 // 1, -(-chance.high * 1000 // 1)  # rounded outwards
    bounds = f"between {low / 10:g}% and {high / 10:g}%"
    if chance.estimate == (float(chance.low), float(chance.high)):
        return f"{bounds} (bounds only: raise max_nodes)"
    proved = f"; the search gave bounds only, {bounds}" if chance.after else ""
    return f"{_range_in_words(*chance.estimate)} (estimated{proved})"


def best_chance(
    game: Game | View | Rules | str, *, max_nodes: int | None = None, progress: bool = True
) -> Chance:
    """The chance to win with the best play that never sees the stock: now, or before the deal.

    Past ``max_nodes`` positions it gives bounds instead, and ``estimate`` gives a range. The
    default is up to half a minute, but a moment where no search would finish, as at the opening
    of a full game.

    Args:
        game: a game or a view; or rules, for the chance over all their deals.
        progress: over all deals, show a progress bar once it has taken a second.

    >>> best_chance(Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")).exact
    Fraction(11, 12)
    >>> best_chance(Rules(rows=2, suits=2)).exact
    Fraction(14, 15)
    """
    limit = None if max_nodes is None else whole_number("max_nodes", max_nodes)
    if isinstance(game, Rules | str):
        rules = as_rules(game)
        low, high = bounds_over_deals(rules, limit, progress)
        notes = () if low == high else (_TOO_LARGE,)
        return Chance(low, high, notes=notes, _of=(rules, None))
    view = view_of(game)
    return _chance_by(fair_search(view, limit), view)


def _chance_by(search: FairSearch, view: View) -> Chance:
    # The position comes first, so that a poor move cannot use up the nodes.
    low, high = search.bounds()
    after = {}
    for move in view.legal_moves:
        least, most = search.bounds(move) if high else (high, high)
        after[move] = Chance(least, min(most, high), _of=(view, move))
    if after:
        low = max(low, *(chance.low for chance in after.values()))
        high = max(chance.high for chance in after.values())
    return Chance(low, high, after, caveats(view), (view, None))


def exact_chances(view: View, max_nodes: int, compiled: bool = True) -> dict[Move, Fraction] | None:
    """The best fair chance after each legal move, if so many nodes find them all."""
    search, found = fair_search(view, max_nodes, compiled), {}
    for move in view.legal_moves:
        found[move], high = search.bounds(move)
        if found[move] != high:
            return None
    return found


def is_ready(rules: Rules) -> bool:
    """Whether verdicts, reshuffles and exact chances can start without waiting for a compile.

    If not, another process starts on it. Without numba they are always ready.
    """
    family = family_of(rules)
    return are_ready(
        *(family.verdict.decide, family.verdict.rehash, family.expectimax.evaluate),
        *(fair_play.play_reshuffles, fair_play.rows_that_ended),
        *(fair_play.first_choice, fair_play.is_lost_after),
        *[PILES.expectimax.start] * (family is PILES),
    )
