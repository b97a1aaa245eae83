"""The chance before each move of a game, and the move's worth, from the player's views alone.

It works back from the end. Chances are exact until a search is no longer quick, and before that
they are the fair player's wins on reshuffles. A move that turns no card is worth the chance after
it, and the chance before a move is the greatest of its worth and that of a move shown to be better.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import sqrt
from typing import NamedTuple

from ...game import Move, View
from ...solver import Chance, Engine
from ...solver.chances import MOST_BATCHES, Reshuffles, is_plainly_lost, quick_chance

#: Exact as a ``Fraction``, and estimated as a ``float``.
Number = Fraction | float

#: The work that one move's reshuffles may take.
_WORK = 250_000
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
    proved: bool = False
    #: The reshuffles that an estimated ``chance`` counts, a bit apiece.
    wins: int | None = None


def _lead(first: int, second: int) -> float:
    """By how many standard errors one set of wins leads another, on the same reshuffles."""
    return (first.bit_count() - second.bit_count()) / sqrt((first ^ second).bit_count() or 1)


class Appraiser:
    """Appraises one game."""

    def __init__(self, views: Sequence[View], moves: Sequence[Move], engine: Engine) -> None:
        self._views, self._moves, self._engine = views, moves, engine

    @cached_property
    def reshuffles(self) -> int:
        """How many an estimate uses: as many as the work allows at the opening."""
        pilot, n = Reshuffles(self._views[0], self._engine), 0
        while not n or (pilot.work < _WORK and n < MOST_BATCHES * pilot.batch):
            pilot.fair(None, n)
            n += pilot.batch
        return n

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
            return Appraisal(certain.chance, certain.chance, wins=certain.wins)
        if not view.unseen or not later or isinstance(later.chance, Fraction):
            if certain and certain.chance == 1:
                return Appraisal(certain.chance, certain.chance)
            chance = quick_chance(view, self._engine)
            if chance and (exact := _exactly(chance, move, certain)):
                return exact
        if not view.unseen:
            return Appraisal(UNDECIDED, certain.chance if certain else UNDECIDED)
        return self._estimate(view, move, certain)

    def _estimate(self, view: View, move: Move | None, certain: Appraisal | None) -> Appraisal:
        player, n = Reshuffles(view, self._engine), self.reshuffles
        starts = range(0, n, player.batch)
        wins = certain.wins if certain else None
        if wins is None:
            wins = sum(player.fair(move, start) for start in starts)
        worth = certain.chance if certain else wins.bit_count() / n
        fatal = isinstance(worth, Fraction) and not worth
        others = [other for other in view.legal_moves if move and other != move and worth < 1]
        if found := _best_of(player, others, wins, starts):
            other, theirs = found
            chance, lead = theirs.bit_count() / n, _lead(theirs, wins)
            if chance > worth and (fatal or lead >= _COUNTS):
                clear = fatal or (lead >= _CLEAR and _solver_agrees(player, other, move, starts))
                return Appraisal(chance, worth, other if clear else None, fatal, theirs)
        return Appraisal(float(worth), worth, wins=wins)


def _exactly(chance: Chance, move: Move | None, certain: Appraisal | None) -> Appraisal | None:
    worth = chance.after[move].exact if move else chance.low
    if certain and isinstance(certain.chance, Fraction):
        worth = certain.chance
    if worth is None:
        return None
    if worth == chance.low:
        return Appraisal(worth, worth)
    best = next(other for other, after in chance.after.items() if after.low == chance.low)
    return Appraisal(chance.low, worth, best, proved=True)


def _best_of(
    player: Reshuffles, moves: list[Move], to_beat: int, starts: range
) -> tuple[Move, int] | None:
    """Race some moves against a set of wins, dropping the laggards in stages."""
    wins, done = dict.fromkeys(moves, 0), 0
    for share, keep in ((8, 3), (3, 1), (1, 1)):
        stage = starts[done : -(-len(starts) // share)]
        done += len(stage)
        for move in wins:
            wins[move] += sum(player.fair(move, start) for start in stage)
        so_far = to_beat & (1 << done * player.batch) - 1
        # Where wins are rare, a move that has none yet may still be the best.
        least = so_far.bit_count() + (so_far.bit_count() > 2)
        ranked = sorted(wins.items(), key=lambda item: -item[1].bit_count())
        wins = {move: won for move, won in ranked[:keep] if won.bit_count() >= least}
    return next(iter(wins.items()), None)


def _solver_agrees(player: Reshuffles, better: Move, played: Move | None, starts: range) -> bool:
    """A lead might be the fair player's own weakness. It is not if the solver does better too."""
    ours = theirs = 0
    budget = player.work + 2 * _WORK
    for start in starts:
        ours += player.solver(played, start)
        theirs += player.solver(better, start)
        if player.work > budget or _lead(theirs, ours) >= _CLEAR:
            break
    return _lead(theirs, ours) >= _COUNTS
