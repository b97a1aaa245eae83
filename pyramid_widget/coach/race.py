"""Moves compete on the same reshuffles, in rounds, and those that fall behind drop out.

A move scores 1 for a reshuffle that the quick fair player wins after it, and some credit for one
that only the solver wins. The hints play better than the one and no better than the other, so the
chance by following them lies between the two.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from math import hypot, pow, sqrt
from operator import or_, xor
from typing import NamedTuple

from ..common.proportions import wilson
from ..game import FULL, Move, View, pyramid_of
from ..solver import Reshuffles, Results

# These four are fitted, as is the curve in ``_chance``.
# ``tests.benchmarks.coach calibration`` checks the figures that result.
#: The score for a reshuffle that only the solver wins.
_CREDIT = 0.8
#: From an opening, the hints win as often as so many tries by the quick player would: with one
#: pass and no store, by the goal; and where redeals or a store let good play recover.
_FEW_TRIES, _MANY_TRIES = {"pyramid": 1.55, "deck": 2.4}, 2.6
FITTED = _CREDIT, _FEW_TRIES, _MANY_TRIES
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
#: What the hints add holds only on average, so this share of it counts as error.
_DOUBT = 0.4
#: For a careful line: how many reshuffles, and the solver's limit for one.
_ENOUGH, _CAREFUL_NODES = 480, 2048

#: From a move to where careful play then next turns a card, and its move there, if that is later.
PlayOn = Callable[[Move], tuple[View, Move] | None]


class Share(NamedTuple):
    """A move's chance by following the hints, a 95% margin, and whether it is clearly behind."""

    chance: float
    error: float
    is_behind: bool


class Race:
    """Keeps each move's results, so that no reshuffle is played twice."""

    def __init__(self, view: View, reshuffles: Reshuffles, first_round: int, nodes: int) -> None:
        self._most = min(_MOST_RESHUFFLES, len(reshuffles.numbers))
        self._reshuffles, self._first_round = reshuffles, min(first_round, self._most)
        # With one pass and no store, the solver would cost ten times as much and tell little.
        forgiving = view.rules.passes != 1 or view.rules.store
        self._credit = _CREDIT if forgiving else 0.0
        self._solver_nodes = nodes if forgiving else 0
        # As the game goes on, the hints come nearer to the solver if the rules are forgiving, and
        # otherwise nearer to the quick player.
        left = len(view.unseen) * pyramid_of(view).mask.bit_count() / (FULL.stock * FULL.places)
        self._tries = 1 + (_FEW_TRIES[view.rules.goal] - 1) * sqrt(left)
        if forgiving:
            self._tries = _MANY_TRIES / max(left, 0.01)
        self._played: dict[Move, int] = defaultdict(int)
        self._results: dict[Move, Results] = defaultdict(Results)

    def _play(self, moves: list[Move], count: int) -> None:
        for move in moves:
            if self._played[move] < count:
                numbers, self._played[move] = range(self._played[move], count), count
                found = self._reshuffles.play(move, numbers, self._solver_nodes)
                self._results[move] = Results(*map(or_, self._results[move], found))

    def _counts(self, move: Move, count: int) -> list[int]:
        """How many of the first so many reshuffles had each of the ``Results``."""
        return [(bits & (1 << count) - 1).bit_count() for bits in self._results[move]]

    def _score(self, move: Move, count: int | None = None) -> float:
        """On the first so many reshuffles, or all. One that is undecided counts as half a win."""
        won, undecided, winnable, _ = self._counts(move, count or self._played[move])
        return won + self._credit * (winnable - won) + undecided / 2

    def _lead(self, move: Move, other: Move) -> tuple[float, float]:
        """How much more it scored on the reshuffles that both played, and the standard error."""
        count, credit = min(self._played[move], self._played[other]), self._credit
        differing = map(xor, self._results[move], self._results[other])
        fair, undecided, seeing, _ = (bits & (1 << count) - 1 for bits in differing)
        squares = (fair & seeing).bit_count() + undecided.bit_count() / 4
        squares += (1 - credit) ** 2 * (fair & ~seeing).bit_count()
        squares += credit**2 * (seeing & ~fair).bit_count()
        return self._score(move, count) - self._score(other, count), sqrt(squares + 1 - credit)

    def _next_count(self, count: int, moves: int, work: int) -> int:
        """How many reshuffles these moves can reach, in a round that at most doubles them."""
        each = self._reshuffles.work / sum(self._played.values())
        more = min(count, int((work - self._reshuffles.work) / each / moves))
        more = min(more, self._most - count)
        return count + more if more > count // 8 else count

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

    def shares(self, moves: list[Move], work: int, play_on: PlayOn) -> list[Share]:
        """Each move's chance. The first is taken to be the best, and none gets more."""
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
            count = self._next_count(count, max(len(behind), 1), work)
        for move in moves if not self._solver_nodes else ():
            if move == best or self._is_behind(best, move):
                self._try_instead(move, play_on(move))
        return [self._share(best, move) for move in moves]

    def _try_instead(self, move: Move, later: tuple[View, Move] | None) -> None:
        """Score a move by a careful line after it, if that does clearly better.

        Before a card is turned, the quick player goes wrong alike in every reshuffle. Where the
        solver is not asked, nothing else would show that.
        """
        if later:
            count = min(self._played[move], _ENOUGH)
            reshuffles = Reshuffles(later[0], _CAREFUL_NODES, self._reshuffles.numbers)
            found = reshuffles.play(later[1], range(count))
            own = self._results[move].won & (1 << count) - 1
            gain = found.won.bit_count() - own.bit_count()
            if gain > _CLEAR * sqrt((found.won ^ own).bit_count()):
                self._played[move], self._results[move] = count, found

    def never_won(self, move: Move) -> bool:
        """Whether no reshuffle so far has been won after a move."""
        return not self._results[move].winnable

    def _is_open(self, best: Move, move: Move) -> bool:
        """Whether more reshuffles might yet show that a move is behind by enough to matter."""
        lead, error = self._lead(best, move)
        return lead < _CLEAR * error and lead + error > 0.01 * self._played[move]

    def _error(self, move: Move) -> float:
        """From sampling alone."""
        count = self._played[move]
        chance = self._chance(move, count)
        low, high = wilson(round(chance * count), count)
        return max(chance - low, high - chance)

    def _is_behind(self, best: Move, move: Move) -> bool:
        """By more than sampling gives, and not only because the quick player goes wrong later."""
        lead, error = self._lead(best, move)
        both = (1 << min(self._played[best], self._played[move])) - 1
        ours, theirs = self._results[best].winnable & both, self._results[move].winnable & both
        lost_even_seeing = ours.bit_count() - theirs.bit_count()
        return lead >= _CLEAR * error and lost_even_seeing > sqrt((ours ^ theirs).bit_count())

    def _chance(self, move: Move, count: int) -> float:
        """By following the hints, on the first so many reshuffles. Half of the undecided count."""
        won, undecided, winnable, unproved = self._counts(move, count)
        ceiling = winnable + unproved / 2 if self._solver_nodes else count
        quick = min((won + undecided / 2) / (ceiling or 1), 1)
        # With no ceiling known, a high rate shows that few of the losses are past saving.
        tries = self._tries if self._solver_nodes else pow(self._tries, 1 + quick * quick / 2)
        return ceiling / count * (1 - pow(1 - quick, tries))

    def _share(self, best: Move, move: Move) -> Share:
        # A ratio on shared reshuffles is not swayed by how kind those happened to be.
        both, played = min(self._played[best], self._played[move]), self._played[move]
        ratio = min(self._chance(move, both) / (self._chance(best, both) or 1), 1)
        added = self._chance(move, played) - self._results[move].won.bit_count() / played
        margin = hypot(self._error(move), _DOUBT * added)
        chance = ratio * self._chance(best, self._played[best])
        return Share(chance, margin, self._is_behind(best, move))
