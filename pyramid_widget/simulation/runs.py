"""The results of many deals."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any

from ..common.files import PathLike
from ..common.messages import whole_number
from ..common.proportions import Interval, percent, wilson
from ..common.seeds import Seed
from ..game import Rules
from .batches import UNDECIDED, WON
from .deals import UNIFORM, Deals, about, opener, part_of
from .result_files import DETAILS, write_runs

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

#: The ``name`` of a winnability study.
SOLVER = "solver (sees the stock)"


class Rate:
    """A count of wins, and what it says about the true rate.

    Attributes:
        wins: how many deals were won, or proved winnable.
        unknown: how many the solver left undecided.
        n: how many deals there were.
        rules: the rules that they were played under.
        name: the strategy's name.
        shuffle: ``"uniform"``, or how else the deals were made, such as ``"riffle(3)"``.
    """

    shuffle = UNIFORM

    def __init__(self, name: str, rules: Rules, wins: int, unknown: int, n: int) -> None:
        self.name, self.rules, self.wins, self.unknown, self.n = name, rules, wins, unknown, n

    @property
    def win_rate(self) -> float:
        """``wins / n``."""
        return self.wins / self.n

    @property
    def interval(self) -> Interval:
        """The 95% Wilson interval, widened to allow for undecided deals going either way."""
        return Interval(
            wilson(self.wins, self.n).low, wilson(self.wins + self.unknown, self.n).high
        )

    def _lines(self) -> list[str]:
        verb = "can be won" if self.name == SOLVER else "won"
        lines = [
            f"{self.name}: {self.wins:,} of {self.n:,} deals {verb}, {percent(self.win_rate)}",
            f"95% Wilson interval: {self.interval}",
            f"rules: {self.rules}",
        ]
        if self.unknown:
            lines.append(f"{self.unknown:,} deals are undecided; the interval allows for them")
        return lines

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _repr_html_(self) -> str:
        first, *rest = map(escape, self._lines())
        return f"<div><b>{first}</b><br>{'<br>'.join(rest)}</div>"


class Runs(Rate):
    """What ``simulate`` and ``winnability`` return.

    Attributes:
        seed: the seed of the series: deal ``i`` is made from ``f"{seed}#{i}"``. For given deals it
            is only a label.
    """

    _listed = b""

    def __init__(
        self,
        name: str,
        rules: Rules,
        seed: Seed | Deals,
        outcomes: NDArray[Any],
        details: NDArray[Any] | None,
        asked: int,
    ) -> None:
        wins, unknown = (int((outcomes == kind).sum()) for kind in (WON, UNDECIDED))
        super().__init__(name, rules, wins, unknown, len(outcomes))
        if isinstance(seed, Deals):
            self.shuffle, self._listed, seed = (
                seed.shuffle,
                part_of(seed, 0, self.n).listed,
                seed.seed,
            )
        self.seed: Seed = seed
        self._outcomes, self._details, self._asked = outcomes, details, asked

    def _lines(self) -> list[str]:
        lines = super()._lines()
        lines[2] += f"; {about(self.deals)}"
        if self.n < self._asked:
            lines.append(f"interrupted after {self.n:,} of {self._asked:,} deals")
        return lines

    @property
    def deals(self) -> Deals:
        """The deals in order, each as its cards. ``deals=`` takes them, to play them again."""
        return Deals(self.seed, range(self.n), self.shuffle, self._listed, self.rules.size)

    @property
    def outcomes(self) -> NDArray[Any]:
        """A read-only array with a number a deal: 1 if won, 0 if lost, 2 if undecided."""
        outcomes = self._outcomes.view()
        outcomes.flags.writeable = False
        return outcomes

    def head(self, n: int) -> Runs:
        """The results of the first ``n`` deals alone."""
        n = whole_number("n", n)
        details = None if self._details is None else self._details[:n]
        return Runs(self.name, self.rules, self.deals, self._outcomes[:n], details, min(n, self.n))

    def to_frame(self) -> pd.DataFrame:
        """A row a deal: ``seed``, ``won`` and, if played, ``moves``, ``cards_left``, ``score``.

        For given deals or another shuffle, ``deal`` holds the cards, in place of ``seed``. So
        ``Game(row.get("seed"), deal=row.get("deal"), rules=runs.rules)`` reopens any row.
        An undecided deal's ``won`` is NA.
        """
        import pandas as pd

        frame = pd.DataFrame(opener(self.deals, range(self.n)))
        frame["won"] = self._outcomes == WON
        if self.unknown:
            frame["won"] = frame["won"].astype("boolean").mask(self._outcomes == UNDECIDED)
        if self._details is not None:
            frame[list(DETAILS)] = self._details.astype("int64")
        return frame

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the win rate as the deals accumulate, inside its 95% band."""
        from .plots import plot_running

        return plot_running(self, ax)

    def plot_cards_left(self, *, ax: Axes | None = None) -> Axes:
        """Draw how many cards were left at the end of each game."""
        from .plots import plot_cards_left

        if self._details is None:
            raise ValueError("a winnability study plays no games, so it has no cards left to plot")
        return plot_cards_left(self, self._details[:, 1], ax)

    def save(self, path: PathLike, student: str = "") -> None:
        """Write a CSV for ``pool``. With no ``student``, the file's name stands for one."""
        write_runs(self, path, student)
