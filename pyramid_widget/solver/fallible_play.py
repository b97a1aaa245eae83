"""Drives ``fallible``, which gives the same results on either engine, and so waits for neither."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from ..common.seeds import mix
from ..game import Card, Rules
from .kernels.engine import are_ready, fastest, without_waiting
from .kernels.fallible import MODULUS, wins_fallibly
from .kernels.piles import MOST_STEPS
from .problems import Problem, opening_of, parameters

#: About half a second of uncompiled games. Only a longer search is worth a compile.
_PATIENCE = 1000


class FalliblePlayer:
    """Plays whole deals under some rules."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._games = rules, 0

    def results(self, deal: Sequence[Card]) -> Iterator[bool]:
        """Whether it wins each attempt at a deal. It makes no slips in the first."""
        ranks = opening_of(self._rules, deal).ranks
        for attempt in count():
            if self._games % _PATIENCE == 0:
                ready = self._games and are_ready(wins_fallibly)
                self._engine = engine = fastest() if ready else without_waiting(wins_fallibly)
                self._p = parameters(engine, Problem(self._rules, ranks))
                self._scratch = engine.zeros(MOST_STEPS)
            self._games += 1
            play, dice = self._engine.entry(wins_fallibly), mix(attempt) % MODULUS
            yield play(self._p, self._engine.array(ranks), dice, self._scratch)
