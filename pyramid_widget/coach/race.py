"""Moves compete on the same reshuffles, in rounds, and those that fall behind drop out.

A move scores 1 for a reshuffle that the quick fair player wins after it. The hints play better than
that player, so a move gets some ``credit`` for a reshuffle that only the solver wins.
"""

from __future__ import annotations

from collections import defaultdict
from math import hypot, sqrt
from typing import NamedTuple

from ..common.proportions import wilson
from ..game import Move
from ..solver import Reshuffles

#: A move drops out once it trails by this many standard errors, and is clearly behind by this many.
_DROPS, _CLEAR = 2.0, 3.0
#: The first move keeps its place until another leads it by this many.
_OUSTS = 0.5
#: A move also drops out once it cannot gain more than this share of the leader's score.
_NEGLIGIBLE = 0.004
_MOST_RESHUFFLES = 1 << 14
#: Where wins are rare, so few of them tell moves apart badly, and the race gets so much more work.
_FEW_WINS, _PATIENCE = 150, 3
#: A figure is good enough once its error is this small.
_FINE = 0.003
#: The credit holds only on average, so this share of what it is given for counts as error.
_DOUBT = 0.25


class Share(NamedTuple):
    """A move's mean score, with a 95% margin, and whether it is clearly behind the best."""

    share: float
    error: float
    is_behind: bool


class Race:
    """Keeps each move's results, so that no reshuffle is played twice."""

    def __init__(
        self, reshuffles: Reshuffles, first_round: int, credit: float, solver_nodes: int
    ) -> None:
        self._reshuffles, self._first_round = reshuffles, first_round
        self._credit, self._solver_nodes = credit, solver_nodes if credit else 0
        self._played: dict[Move, int] = defaultdict(int)
        #: A bit for each reshuffle. Those that were won are among the winnable.
        self._won: dict[Move, int] = defaultdict(int)
        self._winnable: dict[Move, int] = defaultdict(int)
        self._undecided: dict[Move, int] = defaultdict(int)

    def _play(self, moves: list[Move], count: int) -> None:
        for move in moves:
            if numbers := range(self._played[move], count):
                found = self._reshuffles.play(move, numbers, self._solver_nodes)
                self._played[move] = count
                self._won[move] |= found.won
                self._winnable[move] |= found.winnable
                self._undecided[move] |= found.undecided & ~found.winnable

    def _score(self, move: Move, count: int | None = None) -> float:
        """On the first so many reshuffles, or all. One that is undecided counts as half a win."""
        first = (1 << (count or self._played[move])) - 1
        won, winnable, undecided = (
            (bits[move] & first).bit_count()
            for bits in (self._won, self._winnable, self._undecided)
        )
        return won + self._credit * (winnable - won) + undecided / 2

    def _lead(self, move: Move, other: Move) -> tuple[float, float]:
        """How much more it scored on the reshuffles that both played, and the standard error."""
        count, credit = min(self._played[move], self._played[other]), self._credit
        both = (1 << count) - 1
        fair, seeing, undecided = (
            (bits[move] ^ bits[other]) & both
            for bits in (self._won, self._winnable, self._undecided)
        )
        squares = (fair & seeing).bit_count() + undecided.bit_count() / 4
        squares += (1 - credit) ** 2 * (fair & ~seeing).bit_count()
        squares += credit**2 * (seeing & ~fair).bit_count()
        return self._score(move, count) - self._score(other, count), sqrt(squares + 1 - credit)

    def _next_count(self, count: int, moves: int, work: int) -> int:
        """How many reshuffles these moves can reach, in a round that at most doubles them."""
        each = self._reshuffles.work / sum(self._played.values())
        more = min(count, int((work - self._reshuffles.work) / each / moves))
        return count + more if more > count // 8 and count < _MOST_RESHUFFLES else count

    def winner(self, moves: list[Move], work: int) -> Move:
        """The move that does best. A near tie goes to the first."""
        count, played = self._first_round, 0
        while len(moves) > 1 and played < count:
            self._play(moves, played := count)
            leader = max(moves, key=self._score)
            lead, error = self._lead(leader, moves[0])
            leader = leader if lead > _OUSTS * error else moves[0]
            negligible = _NEGLIGIBLE * (1 - self._credit) * self._score(leader)
            leads = {move: self._lead(leader, move) for move in moves if move != leader}
            moves = [leader, *(m for m, (x, e) in leads.items() if _DROPS * e - x > negligible)]
            is_rare = 0 < self._score(leader) < _FEW_WINS < count // 10
            count = self._next_count(count, len(moves), work * (_PATIENCE if is_rare else 1))
        return moves[0]

    def shares(self, moves: list[Move], work: int) -> list[Share]:
        """Each move's mean score. The first is taken to be the best, and none gets more."""
        best, count, played = moves[0], self._first_round, 0
        work = max(work, self._reshuffles.work + work // 4)
        running = moves
        while running and played < count:
            self._play([best, *running], played := count)
            running = [
                m
                for m in running
                if (self._error(m) > _FINE if m == best else self._is_open(best, m))
            ]
            behind = [m for m in running if self._played[m] <= count]
            count = self._next_count(count, len(behind), work) if behind else 2 * count
        return [self._share(best, move) for move in moves]

    def _is_open(self, best: Move, move: Move) -> bool:
        """Whether more reshuffles might yet show that a move is behind by enough to matter."""
        lead, error = self._lead(best, move)
        return lead < _CLEAR * error and lead + error > 0.01 * self._played[move]

    def _error(self, move: Move) -> float:
        score, count = self._score(move), self._played[move]
        low, high = wilson(round(score), count)
        sampling = max(score / count - low, high - score / count)
        return sampling + self._undecided[move].bit_count() / 2 / count

    def _is_behind(self, best: Move, move: Move) -> bool:
        """By more than sampling gives, and not only because the quick player goes wrong later."""
        lead, error = self._lead(best, move)
        both = (1 << min(self._played[best], self._played[move])) - 1
        ours, theirs = self._winnable[best] & both, self._winnable[move] & both
        lost_even_seeing = ours.bit_count() - theirs.bit_count()
        return lead >= _CLEAR * error and lost_even_seeing > sqrt((ours ^ theirs).bit_count())

    def _share(self, best: Move, move: Move) -> Share:
        # A ratio on shared reshuffles is not swayed by how kind those happened to be.
        both = min(self._played[best], self._played[move])
        ratio = min(self._score(move, both) / (self._score(best, both) or 1), 1)
        credited = (self._winnable[move] ^ self._won[move]).bit_count() / self._played[move]
        margin = hypot(self._error(move), _DOUBT * credited)
        share = ratio * self._score(best) / self._played[best]
        return Share(share, margin, self._is_behind(best, move))
