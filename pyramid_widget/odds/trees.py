"""A probability tree for a cause and its evidence, with total probability and Bayes' rule."""

from __future__ import annotations

from fractions import Fraction
from html import escape
from typing import TYPE_CHECKING

from ..game import FULL
from .answers import Answer, Exact, Formula, Working, headline, space_html
from .distributions import shown
from .drawings import Fork, draw_tree
from .questions import Question
from .space import Source
from .terms import NEVER, Number, limited
from .variables import Event, Variable, as_event, as_variable, name_in, note_the_last_draw, pair_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BRANCHES = FULL.ranks


class Tree:
    """What ``tree`` returns. Its dicts are by the cause's value, such as ``True`` or ``False``.

    Attributes:
        prior: the probability of each value that the cause can take.
        likelihood: the probability of the evidence, given each.
    """

    def __init__(self, cause: Variable, evidence: Event, game: Source, given: Event | None) -> None:
        parts = as_variable(cause), as_event(evidence)
        question = Question(pair_of(*parts), game, given)
        table, self._space = question.table(), question.space
        self._is_event = isinstance(cause, Event)
        values = list(dict.fromkeys(x for x, _ in table))
        if self._is_event:
            values = [bool(x) for x in reversed(values)]
        if len(values) > _MOST_BRANCHES:
            raise ValueError(
                f"a tree has at most {_MOST_BRANCHES} first branches, but "
                f"{name_in(self._space, parts[0])} takes "
                f"{len(values):,} values: compare it, as in (x >= 3), or use joint()"
            )
        if NEVER in values:
            note_the_last_draw(self._space)
        self.prior: dict[Number, Fraction] = {
            x: Exact(table.get((x, 0), 0) + table.get((x, 1), 0)) for x in values
        }
        self.likelihood: dict[Number, Fraction] = {
            x: table.get((x, 1), 0) / p for x, p in self.prior.items()
        }
        self._cause, self._evidence = (name_in(self._space, part) for part in parts)
        self._given = [] if given is None else [f"given that {name_in(self._space, given)}"]

    def _label(self, value: Number) -> str:
        return ("A" if value else "not A") if self._is_event else f"X = {shown(value)}"

    def _answer(self, name: str, value: Fraction, formula: Formula) -> Answer:
        question = f"P({', '.join([name, *self._given])})"
        return Answer(value, _working=Working(question, self._space, lambda: formula))

    def _paths(self) -> dict[Number, str]:
        return {x: f"{p} × {self.likelihood[x]}" for x, p in self.prior.items()}

    @property
    def total(self) -> Answer:
        """The probability of the evidence."""
        value = sum((p * self.likelihood[x] for x, p in self.prior.items()), Fraction())
        formula = Formula("total probability", " + ".join(self._paths().values()))
        return self._answer(self._evidence, value, formula)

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
            answers[x] = self._answer(
                f"{name}, given that {self._evidence}",
                self.prior[x] * self.likelihood[x] / total,
                Formula("Bayes' rule", f"({path}) / ({total})"),
            )
        return answers

    def _forks(self) -> list[Fork]:
        return [Fork(self._label(x), p, self.likelihood[x]) for x, p in self.prior.items()]

    def _heading(self) -> list[str]:
        cause = f"{'A' if self._is_event else 'X'}: {self._cause}"
        return [cause, f"B: {self._evidence}", *self._given]

    def _worked(self) -> list[str]:
        paths, total = self._paths(), self.total
        lines = [
            "Total probability:",
            f"  P(B) = {' + '.join(paths.values())} = {headline(total, True)}",
        ]
        if not total:
            return [*lines, "B cannot happen, so Bayes' rule has nothing to say."]
        rules = [
            f"  P({self._label(x)} given B) = ({paths[x]}) / ({total}) = {headline(p, True)}"
            for x, p in self.posterior.items()
        ]
        return [*lines, "Bayes' rule:", *rules]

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
        heading, worked = ("<br>".join(map(escape, x)) for x in (self._heading(), self._worked()))
        return (
            f"<div>{heading}</div>{draw_tree(self._forks()).html(self._outline())}"
            f'<div style="white-space:pre-wrap">{worked}</div>'
            + space_html(self._space, frozenset())
        )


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
