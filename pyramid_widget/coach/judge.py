"""The one judge of moves, behind the hint, the chance to win, the review and two strategies.

A move's worth is exact where a short search finds it. Otherwise a quick fair player plays the moves
out on the same reshuffles of the unseen cards, and the close ones get the most. Effort is counted
in the solver's nodes and not in time, so a view always gets the same answer.
"""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from functools import cached_property, lru_cache
from math import factorial, hypot, pow, prod, sqrt
from typing import NamedTuple

from .. import solver
from ..game import DRAW, FULL, Move, View
from ..game.parts import STYLES, pyramid_of, talon_of
from .greed import IDLE, greeds_of
from .race import Race


class Effort(NamedTuple):
    """How hard to try. Each number but the first is in the solver's nodes."""

    #: How many reshuffles every move gets at first.
    first_round: int
    #: For all the reshuffles of a position, and for the solver on one of them.
    work: int
    reshuffle_nodes: int
    #: For the search for exact chances, and for a verdict once every card has been seen.
    exact_nodes: int
    verdict_nodes: int
    #: Whether to wait for compiled kernels. The answers are the same without, but slow.
    compiled: bool = True


FULL_EFFORT = Effort(48, 90_000, 2048, 30_000, 300_000)
SMALL = Effort(16, 4000, 128, 0, 100_000)
#: About half a second of uncompiled kernels.
FIRST_GUESS = Effort(8, 1500, 128, 600, 3000, compiled=False)
#: With more orders of the unseen ranks than this, a search for exact chances seldom finishes.
_MOST_ORDERS = 10**7
#: What a reshuffle that only the solver wins is worth, by the kind of rules. With one pass and no
#: store, asking the solver would cost ten times as much and tell little.
_CREDIT = {"one pass": 0, "store": 0.75, "redeals": 0.85}
#: From an opening, the hints win as often as so many more tries at a move's mean score would.
#: ``tests.benchmarks.coach calibration`` checks the figures that result.
_EXTRA_TRIES = {"one pass": 0.5, "store": 0.3, "redeals": 0.3}


class Worth(NamedTuple):
    """A move, and the chance to win by playing it and then following the hints."""

    move: Move
    #: Exact as a ``Fraction``, and estimated as a ``float``.
    chance: Fraction | float
    error: float = 0.0
    #: Whether the best move is proved to be better, or leads by more than sampling would give.
    is_behind: bool = False

    @property
    def exact(self) -> bool:
        """Whether the chance is proved."""
        return isinstance(self.chance, Fraction)

    @property
    def is_undecided(self) -> bool:
        """Whether every card has been seen, but the solver reached its limit."""
        return self.chance == self.error == 0.5


def full_effort() -> Effort:
    """The effort behind every figure that a player sees. Without numba it has to be small."""
    return FULL_EFFORT if solver.is_compiled() else FIRST_GUESS


def harmless_move(view: View) -> Move | None:
    """A move that is as good as any with no search: a king's removal, or a draw that is free."""
    rules, turns = view.rules, STYLES[view.rules.stock].turns
    regroups = turns > 1 and view.pass_number != rules.passes
    for move in view.legal_moves:
        is_king = move.kind == "remove" and len(move.cards) == 1
        if is_king and (not regroups or move.cards[0] in pyramid_of(view)):
            return move
    comes_round = rules.passes is None and talon_of(view).unseen and len(view.waste) % turns == 0
    return DRAW if comes_round else None


def past_a_king(view: View) -> tuple[Move, View] | None:
    """A king's removal that changes no other move's worth, and the view after it."""
    move = harmless_move(view)
    if move and move.cards and move.cards[0] not in view.stock:
        after = view.after(move)
        if {*view.legal_moves} - {move} <= {*after.legal_moves} and after.legal_moves:
            return move, after
    return None


class Judge:
    """Judges a view that has a move. ``best_move`` does only the work that choosing takes."""

    def __init__(self, view: View, effort: Effort) -> None:
        self._view, self._effort = view, effort

    def best_move(self) -> Move:
        """The first move of ``worths``."""
        view = self._view
        if len(view.legal_moves) == 1:
            return view.legal_moves[0]
        if harmless := harmless_move(view):
            return harmless
        if not talon_of(view).unseen:
            winnable, move = self._verdict
            # Where other positions of an endless round are decided, turning could go on for ever.
            stalls = winnable is None and view.rules.passes is None
            return move or next(move for move in self._greeds if move.cards or not stalls)
        if self._exact and not any(self._exact.values()):
            return next(iter(self._greeds))
        if self._exact:
            return max(self._preferred, key=self._exact.__getitem__)
        return self._winner

    def worths(self) -> list[Worth]:
        """Every legal move, best first."""
        view, best = self._view, self.best_move()
        if past := past_a_king(view):
            later = judge(past[1], self._effort)
            others = [worth for worth in later if worth.move in view.legal_moves]
            return [later[0]._replace(move=best), *others]
        moves = list(dict.fromkeys([best, *self._greeds]))
        if not talon_of(view).unseen:
            found = self._by_verdicts(moves)
        elif self._exact:
            found = [Worth(m, self._exact[m], 0, self._exact[m] < self._exact[best]) for m in moves]
        else:
            found = self._by_reshuffles(moves)
        return sorted(found, key=lambda worth: -worth.chance)

    @cached_property
    def _greeds(self) -> dict[Move, int]:
        return greeds_of(self._view, self._view.stored)

    # With every card seen

    @cached_property
    def _verdict(self) -> tuple[bool | None, Move | None]:
        return solver.winning_move(self._view, self._effort.verdict_nodes, self._effort.compiled)

    def _by_verdicts(self, moves: list[Move]) -> list[Worth]:
        winnable, effort = self._verdict[0], self._effort
        found = []
        for move in moves:
            verdict = winnable
            if winnable and move != moves[0]:
                nodes = effort.verdict_nodes // 10
                verdict = solver.winning_move(self._view.after(move), nodes, effort.compiled)[0]
            if verdict is None:
                found.append(Worth(move, 0.5, 0.5))
            else:
                found.append(Worth(move, Fraction(verdict), 0, verdict != winnable))
        return found

    # With some cards unseen

    @cached_property
    def _reshuffles(self) -> solver.Reshuffles:
        return solver.Reshuffles(self._view, self._effort.reshuffle_nodes, self._effort.compiled)

    @cached_property
    def _exact(self) -> dict[Move, Fraction] | None:
        view, effort = self._view, self._effort
        if self._reshuffles.is_lost():
            return dict.fromkeys(view.legal_moves, Fraction())
        if not effort.exact_nodes:
            return None
        if solver.why_lost(view):
            return dict.fromkeys(view.legal_moves, Fraction())
        copies = Counter(card.rank for card in view.unseen).values()
        if factorial(sum(copies)) // prod(map(factorial, copies)) > _MOST_ORDERS:
            return None
        return solver.exact_chances(view, effort.exact_nodes, effort.compiled)

    @cached_property
    def _preferred(self) -> list[Move]:
        """The moves worth choosing among, in the order that breaks ties."""
        # Storing a card of the pyramid can wait until that frees a removal.
        pyramid = pyramid_of(self._view)
        useful = [
            m for m, greed in self._greeds.items() if greed != IDLE or m.cards[0] not in pyramid
        ]
        return list(dict.fromkeys([self._reshuffles.choice(), *useful]))

    @cached_property
    def _race(self) -> Race:
        rules, effort = self._view.rules, self._effort
        # With unlimited passes the quick player sees the whole stock first, as the hints do.
        credit = _CREDIT[solver.weights_for(rules)] if rules.passes else 0
        return Race(self._reshuffles, effort.first_round, credit, effort.reshuffle_nodes // 4)

    @cached_property
    def _winner(self) -> Move:
        hopeful = [move for move in self._preferred if not self._reshuffles.is_lost(move)]
        return self._race.winner(hopeful or self._preferred, self._effort.work)

    def _by_reshuffles(self, moves: list[Move]) -> list[Worth]:
        lost = [move for move in moves[1:] if self._reshuffles.is_lost(move)]
        hopeful = [move for move in moves if move not in lost]
        shares = self._race.shares(hopeful, self._effort.work)
        found = [
            Worth(m, *_for_the_coach(self._view, s.share, s.error), s.is_behind)
            for m, s in zip(hopeful, shares, strict=True)
        ]
        return found + [Worth(move, Fraction(), 0, found[0].chance > 0) for move in lost]


def _for_the_coach(view: View, share: float, error: float) -> tuple[float, float]:
    """From a move's mean score to the chance by following the hints, with its margin.

    The less of the game is left, the less the hints add. That holds only on average, so half of
    what they add counts as error.
    """
    in_pyramid = sum(map(bool, pyramid_of(view).places()))
    left = sqrt(len(view.unseen) * in_pyramid / (FULL.stock * FULL.places))
    tries = 1 + _EXTRA_TRIES[solver.weights_for(view.rules)] * left

    def lifted(chance: float) -> float:
        return 1 - pow(1 - min(max(chance, 0), 1), tries)

    chance = lifted(share)
    sampling = max(chance - lifted(share - error), lifted(share + error) - chance)
    return chance, hypot(sampling, (chance - share) / 2)


@lru_cache(1024)
def judge(view: View, effort: Effort) -> tuple[Worth, ...]:
    """Every legal move, best first. A hint, the chance and a review often ask about one view."""
    return tuple(Judge(view, effort).worths()) if view.legal_moves else ()
