"""Two players, or any number, on the same deals."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import hypot, sqrt
from typing import TYPE_CHECKING

from ..common.messages import NO_MATHS, html_lines, quote
from ..common.proportions import Interval, percent, wilson
from ..common.seeds import SeedLike
from ..game import Rules, as_rules
from .deals import DealsLike, Shuffle, about, as_deals, opener, part_of
from .playing import LOST, UNDECIDED, WON, Strategy, name_of
from .runs import SOLVER, Runs, playing, run, solving, winnability

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Player = Strategy | Runs
_COLUMNS = ("wins", "win_rate", "low", "high", "difference", "difference_low", "difference_high")


def difference(first: int, second: int, n: int, correlation: float = 0.0) -> Interval:
    """Newcombe's interval for ``first / n - second / n``, made from the two Wilson intervals."""
    a, b = wilson(first, n), wilson(second, n)
    p, q = first / n, second / n

    def reach(x: float, y: float) -> float:
        return sqrt(max(hypot(x, y) ** 2 - 2 * correlation * x * y, 0))

    return Interval(p - q - reach(p - a.low, b.high - q), p - q + reach(a.high - p, q - b.low))


def paired_difference(both: int, only_first: int, only_second: int, neither: int) -> Interval:
    """The same for paired outcomes, with Newcombe's corrected correlation."""
    n = both + only_first + only_second + neither
    first, second = both + only_first, both + only_second
    cross = both * neither - only_first * only_second
    spread = sqrt(first * (n - first) * second * (n - second))
    correlation = (max(cross - n / 2, 0) if cross > 0 else cross) / spread if spread else 0.0
    return difference(first, second, n, correlation)


def _points(interval: Interval) -> str:
    return f"{100 * interval.low:+.2f} to {100 * interval.high:+.2f}"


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

    def _extremes(self) -> list[list[int]]:
        """Both, first only, second only, neither: if the undecided go against the first, or for."""
        a, b = self.first.outcomes, self.second.outcomes
        wins = (a == WON, b != LOST), (a != LOST, b == WON)
        return [[int((x & y).sum()) for x in (p, ~p) for y in (q, ~q)] for p, q in wins]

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
        first, second = self._names()
        winners = [first if a[i] == WON else second for i in deals]
        return pd.DataFrame(opener(self.first.deals, deals), deals).assign(winner=winners)

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the difference with its paired interval, above the one that ignores the pairing."""
        from .plots import plot_difference

        intervals = {"paired": self.paired, "as if unpaired": self.unpaired}
        return plot_difference(self._names(), self.first, self.difference, intervals, ax)

    def _lines(self) -> list[str]:
        a, b = self._names()
        lines = [
            f"{a}: {self.first.wins:,} wins, and {b}: {self.second.wins:,}, "
            f"on the same {self.n:,} deals (rules: {self.first.rules}; {about(self.first.deals)})",
            f"difference in win rate: {100 * self.difference:+.2f} percentage points",
            f"95% interval, paired: {_points(self.paired)} points",
            f"95% interval, as if unpaired: {_points(self.unpaired)} points",
        ]
        if self.unknown:
            lines.append(f"{self.unknown:,} deals are undecided; the intervals allow for them")
        if self.n < self._asked:
            lines.append(f"interrupted after {self.n:,} of {self._asked:,} deals")
        return lines

    def __repr__(self) -> str:
        return "\n".join([*self._lines(), str(self.table)])

    def _repr_html_(self) -> str:
        return html_lines(self._lines()) + self.table.to_html(border=0, classes=NO_MATHS)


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
    follows = finished and deals is None  # what the arguments leave open, the finished runs settle
    if follows:
        n = min(runs.n for runs in finished) if n is None else n
        seed = finished[0].seed if seed is None else seed
    chosen = as_deals(rules, n, seed, deals, shuffle)
    if follows and shuffle is None:
        theirs = part_of(finished[0].deals, 0, len(chosen))
        chosen = replace(theirs, seed=chosen.seed, numbers=chosen.numbers)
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


class Tournament:
    """What ``tournament`` returns.

    Attributes:
        runs: a dict from name to ``Runs``, most wins first. ``compare`` takes any two.
        n: how many deals all of them played.
    """

    def __init__(self, runs: Mapping[str, Runs], asked: int) -> None:
        self.runs = dict(sorted(runs.items(), key=lambda entry: -entry[1].wins))
        self._best = next(iter(self.runs.values()))
        self.n, self._asked = self._best.n, asked

    @property
    def table(self) -> pd.DataFrame:
        """A row a strategy, best first.

        ``low`` and ``high`` are the 95% interval of ``win_rate``. ``difference`` is that rate minus
        the best's, and ``difference_low`` and ``difference_high`` are its paired 95% interval.
        """
        import pandas as pd

        rows: list[tuple[float, ...]] = []
        for runs in self.runs.values():
            versus = Comparison(runs, self._best)
            paired = versus.paired if rows else (0.0, 0.0)
            rows.append((runs.wins, runs.win_rate, *runs.interval, versus.difference, *paired))
        index = pd.Index(list(self.runs), name="strategy")
        return pd.DataFrame(rows, index=index, columns=list(_COLUMNS))

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw each strategy's win rate and interval, best first."""
        from .plots import plot_ranking

        return plot_ranking(list(zip(self._names(), self.runs.values(), strict=True)), ax)

    def _names(self) -> list[str]:
        return [
            f"{name} (sees the stock)" if runs.name == SOLVER != name else name
            for name, runs in self.runs.items()
        ]

    def _shown(self) -> pd.DataFrame:
        import pandas as pd

        rows: list[list[str]] = []
        for runs in self.runs.values():
            versus = Comparison(runs, self._best)
            gap = [f"{100 * versus.difference:+.2f}", _points(versus.paired)] if rows else ["", ""]
            rows.append([f"{runs.wins:,}", percent(runs.win_rate), str(runs.interval), *gap])
        columns = ["wins", "win rate", "95% interval", "from the best", "95%, paired"]
        return pd.DataFrame(rows, index=self._names(), columns=columns)

    def _lines(self) -> list[str]:
        best = self._best
        lines = [
            f"on the same {self.n:,} deals (rules: {best.rules}; {about(best.deals)})",
            "differences are in percentage points; each interval is 95% taken alone",
        ]
        lines += [
            f"{name}: {runs.unknown:,} deals are undecided; the intervals allow for them"
            for name, runs in self.runs.items()
            if runs.unknown
        ]
        if self.n < self._asked:
            lines.append(f"interrupted after {self.n:,} of {self._asked:,} deals")
        return lines

    def __repr__(self) -> str:
        return "\n".join([self._shown().to_string(), *self._lines()])

    def _repr_html_(self) -> str:
        return self._shown().to_html(border=0, classes=NO_MATHS) + html_lines(self._lines())


def _named(strategies: Mapping[str, Player] | Iterable[Player]) -> dict[str, Player]:
    if isinstance(strategies, Mapping):
        entries = [(str(name), player) for name, player in strategies.items()]
    elif isinstance(strategies, Iterable) and not isinstance(strategies, str):
        entries = [(_own_name(player), player) for player in strategies]
    else:
        raise TypeError(
            'give the strategies by name, as in {"mine": mine, "greedy": pw.strategies.greedy}, '
            f"not {quote(strategies)}"
        )
    if not entries:
        raise ValueError("a tournament needs at least one strategy")
    named: dict[str, Player] = {}
    for name, player in entries:
        if not callable(player) and not isinstance(player, Runs):
            raise TypeError(
                f"a strategy is a function from a view to a move, but {quote(name)} is "
                f"{quote(player)}"
            )
        if name in named:
            raise ValueError(f"two strategies are called {quote(name)}: name them in a dict")
        named[name] = player
    return named


def _own_name(player: object) -> str:
    if isinstance(player, Runs):
        return player.name
    return SOLVER if player is winnability else name_of(player)


def tournament(
    strategies: Mapping[str, Player] | Iterable[Player],
    n: int | None = None,
    rules: Rules | str | None = None,
    seed: SeedLike | None = None,
    n_jobs: int = 1,
    *,
    deals: DealsLike | None = None,
    shuffle: Shuffle | None = None,
    progress: bool = True,
) -> Tournament:
    """Play strategies on the same deals, and rank them. After an interrupt, it ranks those played.

    Args:
        strategies: a dict from name to strategy, or a list if their own names differ. One may be
            ``winnability``, or a finished run, which sets the rules and the deals.
        n: how many deals; 1000 by default.
        rules: ``classic`` by default.
        seed: names the series of deals.
        n_jobs: how many joblib workers to use; -1 for all.
        deals: play these instead, as in ``simulate``.
        shuffle: such as ``riffle(3)``, as in ``simulate``.
        progress: show a bar once the work has taken a second.
    """
    named = _named(strategies)
    results, asked = on_the_same_deals(
        list(named.values()), n, rules, seed, n_jobs, deals, shuffle, progress, list(named)
    )
    return Tournament(dict(zip(named, results, strict=True)), asked)
