"""The chance that the best fair player wins."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape

from ..game import Game, Move, View, caveats, percent, view_of, whole_number
from .fair_search import FairSearch


@dataclass(frozen=True, repr=False)
class Chance:
    """The best fair player's chance to win, exactly or between proved bounds.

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

    @property
    def exact(self) -> Fraction | None:
        """The chance, or ``None`` if the search reached its limit with the bounds apart."""
        return self.low if self.low == self.high else None

    def _summary(self) -> str:
        if self.exact is not None:
            return f"{self.low} ({percent(self.low)})"
        low, high = self.low * 1000 // 1, -(-self.high * 1000 // 1)  # rounded outwards
        return f"between {low / 10:g}% and {high / 10:g}% (bounds only: raise max_nodes)"

    def __repr__(self) -> str:
        moves = [f"  after {move}: {chance._summary()}" for move, chance in self.after.items()]
        return "\n".join([f"Best fair chance: {self._summary()}", *moves, *self.notes])

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{move}</td><td>{chance._summary()}</td></tr>"
            for move, chance in self.after.items()
        )
        table = f"<table><tr><th>move</th><th>chance after it</th></tr>{rows}</table>"
        return (
            f"<p>The best fair player's chance to win: <b>{self._summary()}</b></p>"
            + (table if rows else "")
            + "".join(f"<p><i>{escape(note)}</i></p>" for note in self.notes)
        )


def best_chance(game: Game | View, *, max_nodes: int | None = None) -> Chance:
    """The chance to win from here with the best play that never sees the stock.

    Past ``max_nodes`` positions it gives bounds instead. The default is up to half a minute:
    30 million compiled, and 50,000 without numba or with over 20 unseen cards besides kings.

    >>> best_chance(Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")).exact
    Fraction(11, 12)
    """
    view = view_of(game)
    search = FairSearch(view, None if max_nodes is None else whole_number("max_nodes", max_nodes))
    # The position comes first, so that a poor move cannot use up the nodes.
    low, high = search.chance(view)
    after = {}
    for move in view.legal_moves:
        least = most = Fraction()
        for share, outcome in view.outcomes(move):
            bounds = search.chance(outcome)
            least, most = least + share * bounds[0], most + share * bounds[1]
        after[move] = Chance(least, min(most, high))
    if after:
        low = max(low, *(chance.low for chance in after.values()))
        high = max(chance.high for chance in after.values())
    return Chance(low, high, after, caveats(view))
