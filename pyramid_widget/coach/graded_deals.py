"""Winnable deals, graded by how often a fair and fallible player wins them."""

from __future__ import annotations

import time
from collections.abc import Sequence
from math import inf

from .. import solver
from ..game import (
    DECK,
    Game,
    Rules,
    Seed,
    SeedLike,
    as_rules,
    as_seed,
    first_state,
    member,
    picked_as_winnable,
    quote,
    shuffled,
)
from ..solver import FalliblePlayer

ATTEMPTS = 20
#: For each difficulty, how many of the attempts win.
WINS = {"easy": range(10, ATTEMPTS + 1), "medium": range(3, 10), "hard": range(3)}
DIFFICULTIES = tuple(WINS)
#: A deal that takes the solver longer than this is passed over: for a hard one, and for a click.
_HARD_NODES, _CLICK_NODES = 200, 1500
_MOST_DEALS, _CLICK_SECONDS = 50_000, 3
_RANKS = [card.rank for card in DECK]


def winnable_game(
    rules: Rules | str = "classic", seed: SeedLike | None = None, difficulty: str | None = None
) -> Game:
    """Deal a game that can be won by a player who sees the stock.

    It tries ``seed`` and then ``"seed#0"``, ``"seed#1"`` and so on. The game has the seed that
    succeeded, and ``winnable_only`` set, because such deals are not uniform.

    Args:
        difficulty: a greedy player, who never sees the stock and makes one move in six at random,
            plays the deal 20 times. It wins 10 or more if the deal is ``"easy"``, 3 to 9 if it is
            ``"medium"``, and fewer if it is ``"hard"``. With ``None``, any winnable deal will do.
    """
    if difficulty is None:
        return solver.any_winnable(rules, seed)
    return _first_graded(as_rules(rules), as_seed(seed), difficulty, inf)


def quick_winnable(
    rules: Rules | str, seed: SeedLike | None = None, difficulty: str | None = None
) -> Game:
    """``winnable_game`` for a click: it passes over deals that are slow to solve.

    Raises:
        ValueError: if a few seconds find no deal of that difficulty, as under very harsh rules.
    """
    if difficulty is None:
        return solver.first_winnable(as_rules(rules), as_seed(seed), _CLICK_NODES)
    deadline = time.monotonic() + _CLICK_SECONDS
    return _first_graded(as_rules(rules), as_seed(seed), difficulty, deadline)


def _first_graded(rules: Rules, first: Seed, difficulty: str, deadline: float) -> Game:
    name = difficulty.strip().lower() if isinstance(difficulty, str) else ""
    if name not in WINS:
        choices = ", ".join(map(repr, DIFFICULTIES))
        raise ValueError(f"difficulty must be {choices} or None, not {quote(difficulty)}")
    player, seed = FalliblePlayer(rules), first
    for tried in range(_MOST_DEALS):
        if _has_grade(player, rules, shuffled(_RANKS, first_state(seed)), WINS[name]):
            return picked_as_winnable(seed, rules)
        if time.monotonic() > deadline:
            break
        seed = member(first, tried)
    raise ValueError(
        f"none of {tried + 1:,} deals was {name} under the rules {rules}: "
        "choose another difficulty, or gentler rules"
    )


def _has_grade(player: FalliblePlayer, rules: Rules, ranks: Sequence[int], wanted: range) -> bool:
    # One game without slips sifts out most deals: it must lose a hard one, and win the others.
    hard = 0 in wanted
    if player.wins(ranks, 0) == hard:
        return False
    opening = solver.Problem(rules, solver.redeals_left(rules), ranks, 0)
    if hard and not solver.any_win(opening, _HARD_NODES, wait=False).winnable:
        return False
    wins = 0
    for attempt in range(1, ATTEMPTS + 1):
        wins += player.wins(ranks, attempt)
        if wins >= wanted.stop or wins + ATTEMPTS - attempt < wanted.start:
            return False
        if wins == attempt == 3 and ATTEMPTS not in wanted:
            return False  # it is probably easy, which would take many more games to show
    return True
