"""Any number of players on the same deals."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from html import escape
from typing import TYPE_CHECKING

from ..common.messages import quote
from ..common.proportions import percent
from ..common.seeds import SeedLike
from ..game import Rules
from .comparing import Comparison, on_the_same_deals
from .deals import DealsLike, Shuffle, about
from .running import winnability
from .runs import SOLVER, Runs
from .strategy_games import Strategy, name_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Player = Strategy | Runs
_COLUMNS = ("wins", "win_rate", "low", "high", "difference", "difference_low", "difference_high")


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

        rows = [
            (
                f"{wins:,}",
                percent(rate),
                f"{percent(low)} to {percent(high)}",
                f"{100 * gap:+.2f}" if place else "",
                f"{100 * least:+.2f} to {100 * most:+.2f}" if place else "",
            )
            for place, (wins, rate, low, high, gap, least, most) in enumerate(
                self.table.itertuples(index=False)
            )
        ]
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
        lines = "<br>".join(map(escape, self._lines()))
        # MathJax would read a name with two dollar signs as a formula.
        table = self._shown().to_html(border=0, classes="tex2jax_ignore mathjax_ignore")
        return f"{table}<div>{lines}</div>"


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
