"""Drives ``fallible``, which gives the same results on either engine, and so waits for neither."""

from __future__ import annotations

from collections.abc import Sequence

from ..game import Rules, mix
from .kernels.engine import warm_in_background, without_waiting
from .kernels.fallible import MODULUS, wins_fallibly
from .kernels.piles import MOST_STEPS
from .search import Problem, pile_parameters, redeals_left

#: About half a second of uncompiled games. Only a longer search is worth a compile.
_PATIENCE = 1000


class FalliblePlayer:
    """Plays whole deals under some rules."""

    def __init__(self, rules: Rules) -> None:
        self._opening, self._games = Problem(rules, redeals_left(rules), (), 0), 0

    def wins(self, ranks: Sequence[int], attempt: int) -> bool:
        """Whether it wins a deal. Each ``attempt`` has its own slips, and attempt 0 has none."""
        if self._games % _PATIENCE == 0:
            if self._games:
                warm_in_background(wins_fallibly)
            engine = self._engine = without_waiting(wins_fallibly)
            self._p, self._scratch = (
                pile_parameters(engine, self._opening),
                engine.zeros(MOST_STEPS),
            )
        self._games += 1
        play, dice = self._engine.entry(wins_fallibly), mix(attempt) % MODULUS
        return play(self._p, self._engine.array(ranks), dice, self._scratch)
