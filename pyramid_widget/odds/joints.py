"""Two variables together: their joint table, and the tree from a cause to its evidence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from math import copysign, prod, sqrt
from operator import itemgetter
from typing import TYPE_CHECKING

from ..common.messages import html_lines
from ..game import FULL
from .answers import (
    Answer,
    Exact,
    Formula,
    Tabulated,
    answer_of,
    covariance_formula,
    decimal,
    headline,
    space_html,
    written,
)
from .counting import mean_of, merged
from .distributions import Distribution, shown
from .drawings import Fork, draw_tree
from .plots import plot_heat_map
from .questions import Question
from .space import Source
from .terms import NEVER, Number, limited
from .variables import Event, Variable, as_event, as_variable, combined, name_in

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_MOST_CELLS, _MOST_BRANCHES = 40_000, FULL.ranks


class _Pair:
    """Two variables' names, the chance of each pair of their values, and each one's own table."""

    def __init__(self, first: Variable, second: Variable, game: Source, given: Event | None):
        parts = as_variable(first), as_variable(second)
        question = Question(combined(Variable, "pair", *parts), game, given)
        self._space = space = question.space
        self._names = [name_in(space, part) for part in parts]
        self._given = [] if given is None else [f"given that {name_in(space, given)}"]
        self._table = {pair: Exact(chance) for pair, chance in question.table().items()}
        self._margins = []
        for side, part in enumerate(parts):
            sums = merged(self._table, itemgetter(side))
            if NEVER in sums:
                space.note_the_last_draw()
            table = dict(sorted(sums.items()))
            self._margins.append(Distribution(question.named(part), table, space, None))

    def _answer(self, kind: str, name: str, value: Number, formula: Formula) -> Answer:
        return answer_of(value, f"{kind}({', '.join([name, *self._given])})", self._space, formula)


class Joint(_Pair, Tabulated):
    """What ``joint`` returns. X is the first variable, and Y the second.

    Attributes:
        table: a dict from ``(x, y)`` to ``Fraction``, in order. ``both[x, y]`` reads it too.
        margins: the ``Distribution`` of X, and that of Y.
    """

    def __init__(self, first: Variable, second: Variable, game: Source, given: Event | None):
        super().__init__(first, second, game, given)
        down, across = self._margins
        if len(down.table) * len(across.table) > _MOST_CELLS:
            raise ValueError(f"a joint table can have at most {_MOST_CELLS:,} cells")
        self.table: Mapping[tuple[Number, Number], Fraction] = self._table
        self.margins = down, across

    def __getitem__(self, pair: tuple[Number, Number]) -> Fraction:
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise TypeError("give a value of each variable, as in both[1, 2]")
        return self.table.get(pair, Exact())

    @property
    @limited()
    def covariance(self) -> Answer:
        """E(XY) − E(X) E(Y)."""
        a, b = (margin.mean for margin in self.margins)
        product = mean_of(merged(self.table, prod))
        both = float(product) if isinstance(a, float) else product
        name = ", ".join(self._names)
        return self._answer("Cov", name, both - a * b, covariance_formula(both, a, b))

    @property
    def correlation(self) -> float:
        """The covariance over the product of the standard deviations."""
        spread = self.margins[0].variance * self.margins[1].variance
        if not spread:
            raise ValueError("there is no correlation, since one of the variables never varies")
        covariance = self.covariance
        return copysign(sqrt(covariance**2 / spread), -1 if covariance < 0 else 1)

    @property
    def conditional_means(self) -> dict[Number, Number]:
        """E(Y given X = x) for each x. For X given Y, swap the variables in ``joint``."""
        means: dict[Number, Number] = defaultdict(Exact)
        for (x, y), chance in self.table.items():
            means[x] += y * chance / self.margins[0][x]
        return dict(means)

    @property
    def independent(self) -> bool:
        """Whether every cell is exactly the product of its margins."""
        return self._dependence() is None

    def _dependence(self) -> str | None:
        down, across = self.margins
        for x, p in down.table.items():
            for y, q in across.table.items():
                if self[x, y] != p * q:
                    return f"P(X = {shown(x)} and Y = {shown(y)}) is {self[x, y]}, not {p} × {q}"
        return None

    def _grid(self) -> list[list[Fraction]]:
        down, across = self.margins
        return [[self[x, y] for y in across.table] for x in down.table]

    def to_frame(self) -> pd.DataFrame:
        """The probabilities as floats, with X down and Y across, and no margins."""
        import pandas as pd

        down, across = (
            pd.Index(margin.to_frame()["value"], name=name)
            for margin, name in zip(self.margins, self._names, strict=True)
        )
        return pd.DataFrame(self._grid(), down, across, dtype=float)

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the table as a heat map."""
        ticks = [list(map(shown, margin.table)) for margin in self.margins]
        notes = [*self._given, *self._space.notes]
        return plot_heat_map(self._grid(), ticks, self._names, notes, ax)

    def _cells(self) -> list[list[str]]:
        down, across = self.margins
        rows = [["", *(f"Y = {shown(y)}" for y in across.table), "total", "E(Y given X)"]]
        for (x, mean), row in zip(self.conditional_means.items(), self._grid(), strict=True):
            chances = map(written, [*row, down[x]])
            rows.append([f"X = {shown(x)}", *chances, "none" if mean == NEVER else written(mean)])
        return [*rows, ["total", *map(written, across.table.values()), "1", ""]]

    def _heading(self) -> list[str]:
        return [f"X is {self._names[0]}", f"Y is {self._names[1]}", *self._given]

    def _findings(self) -> list[str]:
        lines = []
        if not any(NEVER in margin.table for margin in self.margins):
            lines.append(f"covariance {headline(self.covariance, False)}")
            if all(margin.variance for margin in self.margins):
                lines[0] += f", correlation {decimal(self.correlation)}"
        if why := self._dependence():
            return [*lines, f"not independent: {why}"]
        return [*lines, "independent: every cell is the product of its margins"]

    def __repr__(self) -> str:
        cells = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        rows = ["  ".join(map(str.rjust, row, widths)).rstrip() for row in cells]
        return "\n".join([*self._heading(), *rows, *self._findings(), *self._space.notes])


@limited()
def joint(
    first: Variable, second: Variable, game: Source = None, given: Event | None = None
) -> Joint:
    """Two variables' exact joint distribution. ``game`` and ``given`` are as in ``probability``.

    >>> from pyramid_widget import count
    >>> print(joint(count(rank="K", row=7), count(rank="K")).covariance)
    -672/2873
    """
    if isinstance(game, Variable):
        raise TypeError(
            "joint takes two variables, and then the game. To fix a third, pass given=(z == 1)"
        )
    return Joint(first, second, game, given)


class Tree(_Pair):
    """What ``tree`` returns. Its dicts are by the cause's value, such as ``True`` or ``False``.

    Attributes:
        prior: the probability of each value that the cause can take.
        likelihood: the probability of the evidence, given each.
    """

    def __init__(self, cause: Variable, evidence: Event, game: Source, given: Event | None) -> None:
        super().__init__(cause, as_event(evidence), game, given)
        self._cause, self._evidence = self._names
        self._is_event = isinstance(cause, Event)
        self.prior: dict[Number, Fraction] = self._margins[0].table
        if self._is_event:
            self.prior = {bool(x): p for x, p in reversed(self.prior.items())}
        if len(self.prior) > _MOST_BRANCHES:
            raise ValueError(
                f"a tree has at most {_MOST_BRANCHES} first branches, but {self._cause} takes "
                f"{len(self.prior):,} values: compare it, as in (x >= 3), or use joint()"
            )
        self.likelihood = {x: self._table.get((x, 1), 0) / p for x, p in self.prior.items()}

    def _label(self, value: Number) -> str:
        return ("A" if value else "not A") if self._is_event else f"X = {shown(value)}"

    def _paths(self) -> dict[Number, str]:
        return {x: f"{p} × {self.likelihood[x]}" for x, p in self.prior.items()}

    @property
    def total(self) -> Answer:
        """The probability of the evidence."""
        formula = Formula("total probability", " + ".join(self._paths().values()))
        return self._answer("P", self._evidence, self._margins[1][1], formula)

    @property
    def posterior(self) -> dict[Number, Answer]:
        """The probability of each value of the cause, given the evidence."""
        total = self.total
        if not total:
            raise ValueError(f"cannot condition on the impossible: P({self._evidence}) is 0 here")
        answers = {}
        for x, path in self._paths().items():
            name = f"{self._cause} is {shown(x)}"
            if self._is_event:
                name = self._cause if x else f"not ({self._cause})"
            value = self.prior[x] * self.likelihood[x] / total
            formula = Formula("Bayes' rule", f"({path}) / ({total})")
            answers[x] = self._answer("P", f"{name}, given that {self._evidence}", value, formula)
        return answers

    def _forks(self) -> list[Fork]:
        return [Fork(self._label(x), p, self.likelihood[x]) for x, p in self.prior.items()]

    def _heading(self) -> list[str]:
        cause = f"{'A' if self._is_event else 'X'}: {self._cause}"
        return [cause, f"B: {self._evidence}", *self._given]

    def _worked(self) -> list[str]:
        paths, total = self._paths(), self.total
        added = " + ".join(paths.values())
        lines = ["Total probability:", f"  P(B) = {added} = {headline(total, True)}"]
        if not total:
            return [*lines, "B cannot happen, so Bayes' rule has nothing to say."]
        lines.append("Bayes' rule:")
        for x, p in self.posterior.items():
            numbers = f"({paths[x]}) / ({total}) = {headline(p, True)}"
            lines.append(f"  P({self._label(x)} given B) = {numbers}")
        return lines

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the tree with matplotlib, as for a slide."""
        below = [*self._worked(), *self._space.notes]
        return draw_tree(self._forks()).plot(self._heading(), below, ax)

    def _outline(self) -> str:
        branches = []
        for fork in self._forks():
            branches.append(f"{fork.label}: {fork.chance}")
            for mark, (label, chance, end) in zip("├└", fork.leaves(), strict=True):
                branches.append(f"  {mark} {label}: {chance}, so {end}")
        return "\n".join(branches)

    def __repr__(self) -> str:
        return "\n".join([*self._heading(), self._outline(), *self._worked(), *self._space.notes])

    def _repr_html_(self) -> str:
        heading, worked = html_lines(self._heading()), html_lines(self._worked())
        drawing = draw_tree(self._forks()).html(self._outline())
        return heading + drawing + worked + space_html(self._space)


@limited()
def tree(cause: Variable, evidence: Event, game: Source = None, given: Event | None = None) -> Tree:
    """An exact probability tree, with total probability and Bayes' rule worked beneath it.

    The ``cause`` is an event, or a variable with a branch for each of its values.
    ``game`` and ``given`` are as in ``probability``.

    >>> from pyramid_widget import card_at, next_card
    >>> print(tree(card_at(1, 1, rank="K"), next_card(rank="K")).posterior[True])
    1/17
    """
    return Tree(cause, evidence, game, given)
