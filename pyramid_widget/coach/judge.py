"""The one judge of moves, behind the hint, the chance to win, the review and two strategies.

A move's worth is exact where a short search finds it. Otherwise a quick fair player plays the moves
out on the same reshuffles of the unseen cards, and the close ones get the most. Effort is counted
in the solver's nodes and not in time, so a view always gets the same answer.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from math import exp, factorial, hypot, pow, prod, sqrt
from typing import NamedTuple
from zlib import crc32

from .. import solver
from ..common.proportions import wilson
from ..game import DRAW, FULL, STYLES, Card, Move, Rules, View, pyramid_of, talon_of
from ..solver import Reshuffles
from .greed import IDLE, greeds_of

# Moves compete on the same reshuffles, in rounds, and those that fall behind drop out.
#
# A move scores 1 for a reshuffle that the quick fair player wins after it. The hints play better
# than that player, so a move gets some ``credit`` for a reshuffle that only the solver wins.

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
        self._most = min(_MOST_RESHUFFLES, len(reshuffles.numbers))
        self._reshuffles, self._first_round = reshuffles, min(first_round, self._most)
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
            count = self._next_count(count, max(len(behind), 1), work)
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
# Three constants are fitted. ``tests.benchmarks.coach calibration`` checks the figures that result.
#: What a reshuffle that only the solver wins is worth. With one pass and no store, asking the
#: solver would cost ten times as much and tell little.
_CREDIT = 0.8
#: The hints' log odds, from those of a move's mean score: what is added at an opening, and how
#: much steeper they are where redeals or a store let good play recover.
_LIFT, _STEEPER = 0.45, 1.5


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
    fitted = full_effort(), _CREDIT, _LIFT, _STEEPER, solver.WEIGHTS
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
        moves = self._view.legal_moves
        return [move for move in moves if self._reshuffles.is_lost(move) or self._is_short(move)]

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
        return _race_on(self._reshuffles, self._view.rules, self._effort)

    @cached_property
    def _winner(self) -> Move:
        hopeful = [move for move in self._preferred if move not in self._lost]
        return self._race.winner(hopeful or self._preferred, self._effort.work)

    def _by_reshuffles(self, moves: list[Move]) -> list[Worth]:
        lost = [move for move in moves if move in self._lost]
        hopeful = [move for move in moves if move not in lost]
        shares = self._race.shares(hopeful, self._effort.work) if hopeful else []
        found = [
            Worth(m, *_for_the_coach(self._view, s.share, s.error), s.is_behind)
            for m, s in zip(hopeful, shares, strict=True)
        ]
        return found + [
            Worth(move, Fraction(), 0, bool(found and found[0].chance)) for move in lost
        ]


def _forgives(rules: Rules) -> bool:
    return rules.passes != 1 or rules.store


def _race_on(reshuffles: solver.Reshuffles, rules: Rules, effort: Effort) -> Race:
    # With unlimited passes the quick player sees the whole stock first, as the hints do.
    credit = _CREDIT if rules.passes and _forgives(rules) else 0
    return Race(reshuffles, effort.first_round, credit, effort.reshuffle_nodes // 4)


def _for_the_coach(view: View, share: float, error: float) -> tuple[float, float]:
    """From a move's mean score to the chance by following the hints, with its margin.

    The less of the game is left, the less the hints add. That holds only on average, so half of
    what they add counts as error.
    """
    in_pyramid = sum(map(bool, pyramid_of(view).places()))
    left = sqrt(len(view.unseen) * in_pyramid / (FULL.stock * FULL.places))
    power = _STEEPER if _forgives(view.rules) else 1

    def lifted(chance: float) -> float:
        chance = min(max(chance, 0), 1)
        won = exp(_LIFT * left) * pow(chance, power)
        return won / (won + pow(1 - chance, power))

    chance = lifted(share)
    sampling = max(chance - lifted(share - error), lifted(share + error) - chance)
    return chance, hypot(sampling, (chance - share) / 2)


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
        reshuffles = solver.Reshuffles(view, effort.reshuffle_nodes, stocks.numbers)
        [share] = _race_on(reshuffles, view.rules, effort).shares([fair.move], effort.work // 2)
        return Worth(fair.move, *_for_the_coach(view, share.share, share.error))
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
