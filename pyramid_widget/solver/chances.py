"""The chance that the best fair player wins."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from html import escape
from importlib.util import find_spec
from math import ceil, floor
from typing import Any

from ..common.proportions import percent
from ..game import Game, Move, Rules, View, caveats, is_basic, view_of, whole_number
from .fair_search import FairSearch, fair_search, quick_nodes, within_reach as within_reach
from .fallible_play import FalliblePlayer as FalliblePlayer
from .kernels import expectimax, fair_play, pile_expectimax
from .kernels.engine import PLAIN, Engine, fastest, warm_in_background, without_waiting
from .piled import is_plainly_lost as is_plainly_lost, verdict_kernel
from .reshuffles import MOST_BATCHES as MOST_BATCHES, Reshuffles as Reshuffles, sampled_range

#: The work that an estimate may take: for a position, and for each of its moves.
_WORK, _MOVE_WORK = 1_500_000, 150_000


def range_in_words(low: float, high: float) -> str:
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
    #: The view, and perhaps the move from it, whose chance this is.
    _of: tuple[View, Move | None] | None = field(default=None, compare=False)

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
        if self.exact is not None or not self._of or not self._of[0].unseen:
            return low, high
        view, move = self._of
        sampled = sampled_range(view, move, fastest(), _MOVE_WORK if move else _WORK)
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
    return f"{range_in_words(*chance.estimate)} (estimated{proved})"


def best_chance(game: Game | View, *, max_nodes: int | None = None) -> Chance:
    """The chance to win from here with the best play that never sees the stock.

    Past ``max_nodes`` positions it gives bounds instead, and ``estimate`` gives a range. The
    default is up to half a minute, but a moment for an opening, which no search would finish.

    >>> best_chance(Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")).exact
    Fraction(11, 12)
    """
    view = view_of(game)
    limit = None if max_nodes is None else whole_number("max_nodes", max_nodes)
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


def quick_chance(view: View, engine: Engine) -> Chance | None:
    """``best_chance``, if a moment's search finds it exactly, and a move that attains it."""
    if not within_reach(view) and not is_plainly_lost(view):
        return None
    limit = quick_nodes(engine) * (1 if view.unseen else 10)
    chance = _chance_by(fair_search(view, limit, engine), view)
    attained = any(after.low == chance.high for after in chance.after.values())
    return chance if attained or not chance.after else None


def quick_range(view: View, engine: Engine) -> tuple[float, float]:
    """A rougher ``estimate`` in a fraction of the time, with no search for bounds."""
    return sampled_range(view, None, engine, _WORK // 3) if view.unseen else (0.0, 1.0)


def chance_engine(rules: Rules) -> Engine | None:
    """The fastest engine for chances, or ``None`` while another process compiles for it."""
    kernel = verdict_kernel(rules)
    entries: list[Callable[..., Any]] = [kernel.decide, fair_play.play_reshuffles]
    if is_basic(rules):
        entries.append(expectimax.evaluate)
    else:
        entries += [pile_expectimax.start, pile_expectimax.evaluate]
    cold = [entry for entry in entries if without_waiting(entry) is PLAIN]
    # numba may be missing, or here but found to be unusable.
    if not cold or not find_spec("numba") or (fastest.cache_info().currsize and fastest() is PLAIN):
        return fastest()
    warm_in_background(*cold, kernel.rehash)
    return None
