"""The chance before each move of a game, and the move's worth, from the player's views alone.

It works back from the end. Chances are exact until a search is no longer quick, and before that
they are estimated. A move that turns no card is worth the chance after it, and the chance before a
move is its worth, unless another move is shown to be better. So no cost is negative.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from ...game import Move, View
from ...solver import Chance, Engine, is_plainly_lost, quick_chance
from .estimates import Estimate, Estimator, affordable, lead, solver_lead

#: Exact as a ``Fraction``, and estimated as a ``float``.
Number = Fraction | float

#: By how many standard errors another move must lead for this one to have a cost, or be a mistake.
_COUNTS, _CLEAR = 2.0, 4.0
#: Stands for a verdict that the solver could not reach.
UNDECIDED = 0.5


class Appraisal(NamedTuple):
    """A position, and the move that was played there."""

    chance: Number
    #: The chance after the move, before any card is turned.
    worth: Number
    #: The move that attains ``chance``, if this one is proved or clearly worse.
    better: Move | None = None
    #: What an estimated ``chance`` rests on.
    basis: Estimate | None = None


class Appraiser:
    """Appraises one game. The move that lost the real deal, if one did, gets a closer look."""

    def __init__(
        self, views: Sequence[View], moves: Sequence[Move], engine: Engine, losing_move: int | None
    ) -> None:
        self._views, self._moves, self._engine = views, moves, engine
        self._losing_move = losing_move

    @cached_property
    def _reshuffles(self) -> int:
        return affordable(self._views[0], self._engine)

    def backwards(self) -> Iterator[Appraisal]:
        """An appraisal of each view, from the last. That one has no move."""
        views = self._views
        lost = bisect_left(views, True, key=is_plainly_lost)
        later: Appraisal | None = None
        for index in reversed(range(len(views))):
            if index >= lost:
                later = Appraisal(Fraction(), Fraction())
            else:
                later = self._appraise(index, later)
            yield later

    def _appraise(self, index: int, later: Appraisal | None) -> Appraisal:
        view, move = self._views[index], self._moves[index] if later else None
        # A move that turns no card leads to one position, which has been appraised.
        certain = later if later and view.unseen == self._views[index + 1].unseen else None
        if certain and len(view.legal_moves) == 1:
            return Appraisal(certain.chance, certain.chance, basis=certain.basis)
        if not view.unseen or not later or isinstance(later.chance, Fraction):
            if certain and certain.chance == 1:
                return Appraisal(certain.chance, certain.chance)
            chance = quick_chance(view, self._engine)
            if chance and (exact := _exactly(chance, move, certain)):
                return exact
        if not view.unseen:
            return Appraisal(UNDECIDED, certain.chance if certain else UNDECIDED)
        return self._estimate(index, move, certain)

    def _estimate(self, index: int, move: Move | None, certain: Appraisal | None) -> Appraisal:
        view = self._views[index]
        estimator = Estimator(view, self._engine, self._reshuffles)
        ours = (certain and certain.basis) or estimator.estimate(move)
        worth = certain.chance if certain else ours.chance
        others = [other for other in view.legal_moves if move and other != move and worth < 1]
        if found := estimator.best_of(others, ours.fair):
            # Where this move is proved to lose, one win by another proves that one better.
            proved, ahead = isinstance(worth, Fraction) and not worth, lead(found[1], ours.fair)
            theirs = estimator.estimate(*found) if proved or ahead >= _COUNTS else None
            if theirs and theirs.chance > worth:
                # A lead might be the fair player's own weakness, unless the solver shares it.
                clear = proved or (ahead >= _CLEAR and solver_lead(theirs, ours) >= _COUNTS)
                return Appraisal(theirs.chance, worth, found[0] if clear else None, theirs)
        if index == self._losing_move:
            # Before it is called bad luck, look for a cost that only the solver would notice.
            rivals = (estimator.estimate(other) for other in others)
            rivals = (rival for rival in rivals if solver_lead(rival, ours) >= _COUNTS)
            if (theirs := max(rivals, default=None)) and theirs.chance > worth:
                return Appraisal(theirs.chance, worth, None, theirs)
        return Appraisal(float(worth), float(worth), basis=ours)


def _exactly(chance: Chance, move: Move | None, certain: Appraisal | None) -> Appraisal | None:
    worth = chance.after[move].exact if move else chance.low
    if certain and isinstance(certain.chance, Fraction):
        worth = certain.chance
    if worth is None:
        return None
    if worth == chance.low:
        return Appraisal(worth, worth)
    best = next(other for other, after in chance.after.items() if after.low == chance.low)
    return Appraisal(chance.low, worth, best)
