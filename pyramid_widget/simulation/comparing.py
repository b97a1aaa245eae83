"""Two players on the same deals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING

from ..common.messages import whole_number
from ..common.proportions import Interval
from ..common.seeds import SeedLike, as_seed
from ..game import Rules, as_rules
from .batches import LOST, UNDECIDED, WON
from .deals import Deals, DealsLike, Shuffle, about, as_deals, opener, part_of
from .differences import difference, paired_difference
from .running import playing, run, solving, winnability
from .runs import Runs
from .strategy_games import Strategy

if TYPE_CHECKING:
    import pandas as pd


class Comparison:
    """What ``compare`` returns. Differences are the first's win rate minus the second's.

    Attributes:
        first: the first side's ``Runs``.
        second: the second side's.
        n: how many deals both played.
        unknown: how many of them a solver left undecided. They are outside the table, and the
            intervals allow for them going either way.
    """

    _asked = 0

    def __init__(self, first: Runs, second: Runs, asked: int = 0) -> None:
        self._asked = asked
        self.first, self.second, self.n = first, second, first.n
        a, b = first.outcomes, second.outcomes
        self.unknown = int(((a == UNDECIDED) | (b == UNDECIDED)).sum())

    def _counts(self, first_wins: tuple[int, ...], second_wins: tuple[int, ...]) -> list[int]:
        """Both, first only, second only, neither, if these outcomes count as wins."""
        import numpy as np

        a, b = (
            np.isin(self.first.outcomes, first_wins),
            np.isin(self.second.outcomes, second_wins),
        )
        return [int((x & y).sum()) for x in (a, ~a) for y in (b, ~b)]

    def _extremes(self) -> tuple[list[int], list[int]]:
        """The counts if every undecided deal goes against the first side, and if for it."""
        return self._counts((WON,), (WON, UNDECIDED)), self._counts((WON, UNDECIDED), (WON,))

    @property
    def difference(self) -> float:
        """The difference in win rates."""
        return (self.first.wins - self.second.wins) / self.n

    @property
    def paired(self) -> Interval:
        """The difference's 95% interval, using the fact that the deals were the same."""
        worst, best = (paired_difference(*counts) for counts in self._extremes())
        return Interval(worst.low, best.high)

    @property
    def unpaired(self) -> Interval:
        """The interval that the same totals would give if the deals had been different."""
        worst, best = (difference(e + f, e + g, self.n) for e, f, g, _ in self._extremes())
        return Interval(worst.low, best.high)

    def _names(self) -> tuple[str, str]:
        a, b = self.first.name, self.second.name
        return (f"{a} (first)", f"{b} (second)") if a == b else (a, b)

    @property
    def table(self) -> pd.DataFrame:
        """The two-by-two table of deals: the first side's outcome down, the second's across."""
        import pandas as pd

        a, b = self.first.outcomes, self.second.outcomes
        counts = [[int(((a == x) & (b == y)).sum()) for y in (WON, LOST)] for x in (WON, LOST)]
        down, across = ([f"{name} won", f"{name} lost"] for name in self._names())
        return pd.DataFrame(counts, index=down, columns=across)

    @property
    def differing(self) -> pd.DataFrame:
        """The deals that one side won and the other lost: ``seed`` or ``deal``, and ``winner``."""
        import pandas as pd

        a, b = self.first.outcomes, self.second.outcomes
        deals = (a + b == WON + LOST).nonzero()[0]
        names = self._names()
        return pd.DataFrame(
            {
                **opener(self.first.deals, deals),
                "winner": [names[0] if a[i] == WON else names[1] for i in deals],
            },
            index=deals,
        )

    def _lines(self) -> list[str]:
        def points(interval: Interval) -> str:
            return f"{100 * interval.low:+.2f} to {100 * interval.high:+.2f} points"

        a, b = self._names()
        lines = [
            f"{a}: {self.first.wins:,} wins, and {b}: {self.second.wins:,}, "
            f"on the same {self.n:,} deals (rules: {self.first.rules}; {about(self.first.deals)})",
            f"difference in win rate: {100 * self.difference:+.2f} percentage points",
            f"95% interval, paired: {points(self.paired)}",
            f"95% interval, as if unpaired: {points(self.unpaired)}",
        ]
        if self.unknown:
            lines.append(f"{self.unknown:,} deals are undecided; the intervals allow for them")
        if self.n < self._asked:
            lines.append(f"interrupted after {self.n:,} of {self._asked:,} deals")
        return lines

    def __repr__(self) -> str:
        return "\n".join([*self._lines(), str(self.table)])

    def _repr_html_(self) -> str:
        return f"<div>{'<br>'.join(map(escape, self._lines()))}</div>{self.table.to_html(border=0)}"


def compare(
    first: Strategy | Runs,
    second: Strategy | Runs,
    n: int | None = None,
    rules: Rules | str | None = None,
    seed: SeedLike | None = None,
    n_jobs: int = 1,
    *,
    deals: DealsLike | None = None,
    shuffle: Shuffle | None = None,
    progress: bool = True,
) -> Comparison:
    """Play two strategies on the same deals. After an interrupt, it compares those finished.

    Args:
        first: a strategy; or ``winnability``; or a finished run, which sets the rules and deals.
        second: the same.
        n: how many deals; 1000 by default.
        rules: ``classic`` by default.
        seed: names the series of deals.
        n_jobs: how many joblib workers to use; -1 for all.
        deals: play these instead, as in ``simulate``.
        shuffle: such as ``riffle(3)``, as in ``simulate``.
        progress: show a bar once the work has taken a second.
    """
    (one, other), asked = on_the_same_deals(
        [first, second], n, rules, seed, n_jobs, deals, shuffle, progress
    )
    return Comparison(one, other, asked)


def _deals_for(
    finished: Sequence[Runs],
    rules: Rules,
    n: int | None,
    seed: SeedLike | None,
    deals: DealsLike | None,
    shuffle: Shuffle | None,
) -> Deals:
    """The deals asked for. What the arguments leave open, the finished runs settle."""
    if not finished or deals is not None:
        return as_deals(rules, n, seed, deals, shuffle)
    n = min(runs.n for runs in finished) if n is None else whole_number("n", n)
    seed = finished[0].seed if seed is None else as_seed(seed)
    if shuffle is not None:
        return as_deals(rules, n, seed, None, shuffle)
    return replace(part_of(finished[0].deals, 0, n), seed=seed, numbers=range(n))


def on_the_same_deals(
    sides: Sequence[Strategy | Runs],
    n: int | None,
    rules: Rules | str | None,
    seed: SeedLike | None,
    n_jobs: int,
    deals: DealsLike | None,
    shuffle: Shuffle | None,
    progress: bool,
    names: Sequence[str] = (),
) -> tuple[list[Runs], int]:
    """Each side's results on the deals that all finished, and how many deals were asked for."""
    finished = [side for side in sides if isinstance(side, Runs)]
    if finished and rules is None:
        rules = finished[0].rules
    rules = as_rules("classic" if rules is None else rules)
    chosen = _deals_for(finished, rules, n, seed, deals, shuffle)
    n = len(chosen)
    for runs in finished:
        if runs.rules != rules or part_of(runs.deals, 0, n) != chosen:
            raise ValueError(
                f"all sides must play the same deals, but {runs.name} has (n={runs.n}; rules: "
                f"{runs.rules}; {about(runs.deals)}), which differs from (n={n}; rules: {rules}; "
                f"{about(chosen)})"
            )
    jobs = [
        solving(rules)
        if side is winnability  # type: ignore[comparison-overlap]
        else playing(side, n, rules, n_jobs, names[place] if names else None)
        for place, side in enumerate(sides)
        if not isinstance(side, Runs)
    ]
    played = run(jobs, chosen, rules, n_jobs, progress) if jobs else []
    reached = played[0].n if played else n
    return [side.head(reached) if isinstance(side, Runs) else played.pop(0) for side in sides], n
