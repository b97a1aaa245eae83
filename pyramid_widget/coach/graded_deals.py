"""Deals that are picked from a seed's series: for their pyramid's grade, or for being winnable.

A grade never looks at the real stock, so that stays a fair shuffle.
"""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from math import inf
from pathlib import Path
from typing import NamedTuple

from .. import solver
from ..common.messages import quote
from ..common.seeds import Seed, SeedLike, as_seed, first_state, reshuffled, series_seed, shuffled
from ..game import FULL, STYLES, Card, Game, Rules, as_rules, picked_game


class Grade(NamedTuple):
    """What a pyramid must allow."""

    #: The fallible player's wins, in per cent.
    least: int
    most: int
    #: How many of ``_RESHUFFLES`` the solver must win, so that care pays.
    winnable: int
    #: How many of its cards may lack a partner within it. This only makes rare grades quick.
    unmatched: int = FULL.places


DIFFICULTIES = "easy", "medium", "hard"
_RESHUFFLES = 32
_USUAL = Grade(55, 100, 29), Grade(20, 35, 21), Grade(3, 10, 16)
_ONE_PASS = Grade(55, 100, 29, unmatched=4), *_USUAL[1:]
_THREES = Grade(30, 100, 29), Grade(10, 16, 21), Grade(2, 5, 16)
_HARSH = Grade(7, 100, 8), Grade(3, 4, 8), Grade(1, 2, 8)
#: What to give a click where a difficulty cannot be found.
_NEAREST = {"easy": ("medium", "hard"), "medium": ("easy", "hard"), "hard": ("medium", "easy")}
#: How far to look: for an easy pyramid, for a small game's, and for anything else.
_MOST_EASY, _MOST_SMALL, _MOST_DEALS = 8_000_000, 2000, 200_000
#: A click's seconds: to find a deal, to find each substitute, and to find one that is not listed.
_FINDING, _SUBSTITUTING, _BEFORE_THE_LIST = 2.5, 0.5, 0.6
#: The solver's limit for a click that has no compiled code.
_CLICK_NODES = 1500
#: By preset and difficulty, which member of its series each of the seeds 0, 1, 2… gives.
KNOWN = Path(__file__).with_name("graded_seeds.json")


def graded_game(
    rules: Rules | str = "classic", seed: SeedLike | None = None, difficulty: str = "easy"
) -> Game:
    """Deal a game whose pyramid is easy, medium or hard, and whose stock is a fair shuffle.

    It tries ``seed`` and then ``"seed#0"``, ``"seed#1"`` and so on, and the game has the seed that
    succeeded. Every figure for a fair shuffle holds for it, and it may be one that cannot be won.

    Args:
        difficulty: ``"easy"``, ``"medium"`` or ``"hard"``, by how often a greedy player, who
            slips now and then, wins the pyramid with its stock reshuffled.

    Raises:
        ValueError: if no pyramid has the grade, as under very harsh rules or in some small games.
    """
    return _pick(as_rules(rules), seed, _as_difficulty(difficulty), winnable=False)


def winnable_game(
    rules: Rules | str = "classic", seed: SeedLike | None = None, difficulty: str | None = None
) -> Game:
    """Deal a game that can be won by a player who sees the stock.

    It tries ``seed`` and then ``"seed#0"``, ``"seed#1"`` and so on. The game has the seed that
    succeeded, and ``winnable_only`` set, because such deals are not uniform.

    Args:
        difficulty: the pyramid's grade, as in ``graded_game``. With ``None``, any will do.

    Raises:
        ValueError: if there is no such deal, as under very harsh rules or in some small games.
    """
    grade = None if difficulty is None else _as_difficulty(difficulty)
    return _pick(as_rules(rules), seed, grade, winnable=True)


def quick_deal(rules: Rules, seed: Seed, difficulty: str | None, winnable_only: bool) -> Game:
    """A deal for a click. It takes a few seconds at most, so a seed may not repeat.

    Where none is found it gives the nearest, as ``difficulty_of`` and ``winnable_only`` then say.
    """
    for grade in (difficulty, *_NEAREST[difficulty], None) if difficulty else (None,):
        deadline = time.monotonic() + (_FINDING if grade == difficulty else _SUBSTITUTING)
        for game in Search(rules, grade, winnable_only, True, deadline).games(seed):
            return game
    return Game(seed=seed, rules=rules)


def _as_difficulty(difficulty: object) -> str:
    name = difficulty.strip().lower() if isinstance(difficulty, str) else ""
    if name not in DIFFICULTIES:
        raise ValueError(f"difficulty must be 'easy', 'medium' or 'hard', not {quote(difficulty)}")
    return name


def _pick(rules: Rules, seed: SeedLike | None, difficulty: str | None, winnable: bool) -> Game:
    for game in Search(rules, difficulty, winnable, seed is None, inf).games(as_seed(seed)):
        return game
    if difficulty:
        raise ValueError(
            f"no deal that was tried is {difficulty} under the rules {rules}: "
            "choose another difficulty, or other rules"
        )
    raise ValueError(f"no deal that was tried can be won under the rules {rules}: choose others")


def grade_of(rules: Rules, difficulty: str) -> Grade:
    """The bar is lower under rules where the fallible player hardly ever wins."""
    if STYLES[rules.stock].piles > 1 or rules.store or rules.size != FULL:
        grades = _USUAL
    elif rules.passes != 1:
        grades = _THREES if rules.stock == "threes" else _USUAL
    else:
        grades = _HARSH if rules.goal == "deck" or rules.stock == "threes" else _ONE_PASS
    return grades[DIFFICULTIES.index(difficulty)]


@cache
def _known() -> dict[str, dict[str, list[int]]]:
    return dict(json.loads(KNOWN.read_bytes()))


def _member(seed: Seed, number: int) -> Seed:
    return seed if number < 0 else series_seed(seed, number)


class Search:
    """Looks for deals. Unless it is ``hurried``, a seed gives the same ones on every machine."""

    def __init__(
        self, rules: Rules, difficulty: str | None, winnable: bool, hurried: bool, deadline: float
    ) -> None:
        self._rules, self._difficulty, self._winnable = rules, difficulty, winnable
        self._hurried, self._deadline = hurried, deadline
        self._nodes = solver.DEFAULT_MAX_NODES

    def games(self, first: Seed) -> Iterator[Game]:
        """The deals of a series that are as asked."""
        rules, difficulty = self._rules, self._difficulty
        if self._hurried and (difficulty or self._winnable) and not self._is_fast():
            self._nodes = _CLICK_NODES
        for seed in self._graded(first, difficulty) if difficulty else self._all(first):
            if not self._winnable or solver.is_winnable(rules, self._deal(seed), self._nodes):
                yield picked_game(seed, rules, self._winnable, difficulty)
            if time.monotonic() > self._deadline:
                return

    def _is_fast(self) -> bool:
        return (not self._hurried or solver.is_ready(self._rules)) and solver.is_compiled()

    def _deal(self, seed: Seed) -> list[Card]:
        return shuffled(self._rules.size.deck, first_state(seed))

    def _all(self, first: Seed) -> Iterator[Seed]:
        # Some deal of a full game can always be won. A small one may have none, and repeats itself.
        if self._rules.size == FULL:
            yield from (_member(first, number) for number in count(-1))
        tried = set()
        for seed in (_member(first, number) for number in range(-1, _MOST_DEALS // 4)):
            ranks = bytes(card.rank for card in self._deal(seed))
            if ranks not in tried:
                tried.add(ranks)
                yield seed

    def _graded(self, first: Seed, difficulty: str) -> Iterator[Seed]:
        known, start = _known().get(str(self._rules), {}).get(difficulty, []), -1
        if self._hurried and known:
            if self._is_fast():
                found = self.sift(first, difficulty, start, time.monotonic() + _BEFORE_THE_LIST)
                yield from (_member(first, number) for number in found)
            listed = shuffled(enumerate(known), first_state(first))
            yield from (_member(seed, number) for seed, number in listed)
        elif isinstance(first, int) and 0 <= first < len(known):
            yield _member(first, known[first])
            start = known[first] + 1
        found = self.sift(first, difficulty, start, self._deadline)
        yield from (_member(first, number) for number in found)

    def sift(self, first: Seed, difficulty: str, start: int, deadline: float) -> Iterator[int]:
        """The numbers of a series' graded pyramids from ``start`` on, where -1 is its own seed."""
        rules, grade, fast = self._rules, grade_of(self._rules, difficulty), self._is_fast()
        most = _MOST_EASY if difficulty == "easy" else _MOST_DEALS
        most = start + (most if rules.size == FULL else _MOST_SMALL)
        limits = grade.least, grade.most, grade.unmatched
        while start < most and time.monotonic() < deadline:
            numbers = range(start, start + (1024 if fast and start >= 0 else 1))
            for number in solver.graded_numbers(rules, first, numbers, limits, fast):
                if self._care_pays(self._deal(_member(first, number)), grade.winnable):
                    yield number
                if time.monotonic() > deadline:
                    return
            start = numbers.stop

    def _care_pays(self, deal: list[Card], least: int) -> bool:
        """Whether the solver wins so many reshuffles of a deal's stock."""
        rules, places = self._rules, self._rules.size.places
        if not STYLES[rules.stock].turns:
            return True  # nothing is hidden, and the fallible player has won it
        stock = [card for card in rules.size.deck if card not in deal[:places]]
        deals = ([*deal[:places], *reshuffled(stock, n)] for n in range(_RESHUFFLES))
        lost = (each for each in deals if not solver.is_winnable(rules, each, self._nodes))
        return next(islice(lost, _RESHUFFLES - least, None), None) is None
