"""The one judge of moves, behind the hint, the chance to win, the review and two strategies.

A move's worth is exact where a short search finds it. Otherwise a quick fair player plays the moves
out on the same reshuffles of the unseen cards, and the close ones get the most. Effort is counted
in the solver's nodes and not in time, so a view always gets the same answer.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from math import factorial, prod
from typing import NamedTuple
from zlib import crc32

from .. import solver
from ..common.proportions import wilson
from ..game import DRAW, STYLES, Card, Move, View, pyramid_of, talon_of
from .greed import IDLE, greeds_of
from .race import FITTED, Race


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


FULL_EFFORT = Effort(48, 90_000, 2048, 30_000, 300_000)
SMALL = Effort(16, 4000, 128, 0, 100_000)
#: About half a second of uncompiled kernels.
PLAIN_EFFORT = Effort(8, 1500, 128, 600, 3000)
#: With more orders of the unseen ranks than this, a search for exact chances seldom finishes.
_MOST_ORDERS = 10**7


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
        """Whether nothing is known: the solver reached its limit, or found no stock that wins."""
        return self.chance == self.error == 0.5


def full_effort() -> Effort:
    """The effort behind every figure that a player sees. Without numba it has to be small."""
    return FULL_EFFORT if solver.is_compiled() else PLAIN_EFFORT


def judge_mark() -> str:
    """Text that changes with the judge, so that figures kept from another are not used."""
    fitted = full_effort(), FITTED, solver.WEIGHTS
    return f"{crc32(repr(fitted).encode()):08x}"


def is_king(move: Move) -> bool:
    """Whether a move removes a card that goes alone."""
    return move.kind == "remove" and len(move.cards) == 1


def harmless_move(view: View) -> Move | None:
    """A move that is as good as any with no search: a king's removal, or a draw that is free."""
    rules, turns = view.rules, STYLES[view.rules.stock].turns
    regroups = turns > 1 and view.pass_number != rules.passes
    for move in view.legal_moves:
        if is_king(move) and (not regroups or move.cards[0] in pyramid_of(view)):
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
        return solver.winning_move(self._view, self._effort.verdict_nodes)

    def _by_verdicts(self, moves: list[Move]) -> list[Worth]:
        winnable, effort = self._verdict[0], self._effort
        found = []
        for move in moves:
            verdict = winnable
            if winnable and move != moves[0]:
                nodes = effort.verdict_nodes // 10
                verdict = solver.winning_move(self._view.after(move), nodes)[0]
            if verdict is None and self._is_short(move):
                verdict = False
            if verdict is None:
                found.append(Worth(move, 0.5, 0.5))
            else:
                found.append(Worth(move, Fraction(verdict), 0, bool(winnable) and not verdict))
        return found

    def _is_short(self, move: Move) -> bool:
        """Whether a count of partners proves that a move loses. A small effort does not ask."""
        if not self._effort.exact_nodes or talon_of(self._view).reveals(move):
            return False
        return solver.shortage(self._view.after(move)) is not None

    # With some cards unseen

    @cached_property
    def _lost(self) -> list[Move]:
        """The moves that plainly lose, in any order of the unseen cards."""
        return [move for move in self._view.legal_moves if self._reshuffles.is_lost(move)]

    @cached_property
    def _reshuffles(self) -> solver.Reshuffles:
        return solver.Reshuffles(self._view, self._effort.reshuffle_nodes)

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
        return solver.exact_chances(view, effort.exact_nodes)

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
        return _race_on(self._view, self._reshuffles, self._effort)

    @cached_property
    def _winner(self) -> Move:
        hopeful = [move for move in self._preferred if move not in self._lost]
        winner = self._race.winner(hopeful or self._preferred, self._effort.work)
        if self._race.never_won(winner):  # a count is slow, and only now could it tell anything
            return min([winner, *hopeful, *self._greeds], key=self._is_hopeless)
        return winner

    def _is_hopeless(self, move: Move) -> bool:
        return move in self._lost or (self._race.never_won(move) and self._is_short(move))

    def play_on(self, move: Move) -> tuple[View, Move] | None:
        """Where a small effort goes after a move, up to its next move that turns a card."""
        view = self._view
        while self._effort.work > SMALL.work and not talon_of(view).reveals(move):
            view = view.after(move)
            if not view.legal_moves:
                return None
            move = Judge(view, SMALL).best_move()
        return None if view is self._view else (view, move)

    def _by_reshuffles(self, moves: list[Move]) -> list[Worth]:
        lost = list(filter(self._is_hopeless, moves))
        hopeful = [move for move in moves if move not in lost]
        shares = self._race.shares(hopeful, self._effort.work, self.play_on) if hopeful else []
        found = [Worth(move, *share) for move, share in zip(hopeful, shares, strict=True)]
        return found + [
            Worth(move, Fraction(), 0, bool(found and found[0].chance)) for move in lost
        ]


def _race_on(view: View, reshuffles: solver.Reshuffles, effort: Effort) -> Race:
    return Race(view, reshuffles, effort.first_round, effort.reshuffle_nodes // 4)


@lru_cache(1024)
def judge(view: View, effort: Effort) -> tuple[Worth, ...]:
    """Every legal move, best first, after a fair shuffle."""
    return tuple(Judge(view, effort).worths()) if view.legal_moves else ()


def worths_of(view: View) -> tuple[Worth, ...]:
    """The table behind every figure that a player sees, for the way that the deal was picked."""
    worths = judge(view, full_effort())
    if not (view.winnable_only and view.unseen and worths):
        return worths
    if worths[0].exact and worths[0].chance in (0, 1):
        return worths
    fair, best = worths[0], _best_if_winnable(view, view.turned, *pyramid_of(view).dealt.values())
    return tuple(_in_step(worth, fair, best) for worth in worths)


@lru_cache(1024)
def _best_if_winnable(view: View, *_dealt: Sequence[Card] | Card) -> Worth:
    """The best move's share of the reshuffles whose deal could be won from its start.

    Equal views can come from different deals, so the cards as dealt are part of the cache's key.
    """
    while past := past_a_king(view):
        view = past[1]
    effort, stocks = full_effort(), solver.winnable_stocks(view)
    fair, winnable = judge(view, effort)[0], len(stocks.numbers)
    if not winnable:
        return Worth(fair.move, 0.5, 0.5)
    if not (fair.exact or stocks.exact):
        # They are few and were costly to find, so the solver gets longer on each.
        effort = effort._replace(reshuffle_nodes=8 * effort.reshuffle_nodes)
        reshuffles = solver.Reshuffles(view, effort.reshuffle_nodes, stocks.numbers)
        race, play_on = _race_on(view, reshuffles, effort), Judge(view, effort).play_on
        [share] = race.shares([fair.move], effort.work // 2, play_on)
        return Worth(fair.move, share.chance, share.error)
    # Every win is of a deal that could be won, so the chance is the fair one over their share.
    chance = fair.chance * Fraction(stocks.tried, winnable)
    if fair.exact and stocks.exact:
        return Worth(fair.move, chance)
    if stocks.exact:
        return Worth(fair.move, min(float(chance), 1.0), fair.error * stocks.tried / winnable)
    low, high = (min(fair.chance / end, 1.0) for end in reversed(wilson(winnable, stocks.tried)))
    chance = min(float(chance), 1.0)
    return Worth(fair.move, chance, max(chance - low, high - chance))


def _in_step(worth: Worth, fair: Worth, best: Worth) -> Worth:
    """A row that keeps its ratio to the first, as that goes from ``fair`` to ``best``."""
    if worth.exact and not worth.chance:
        return worth
    if best.is_undecided or worth.chance == fair.chance:
        return worth._replace(chance=best.chance, error=best.error)
    ratio = worth.chance / fair.chance
    error = max(best.error * ratio, worth.error * best.chance / fair.chance)
    return worth._replace(chance=best.chance * ratio, error=min(float(error), 1))
