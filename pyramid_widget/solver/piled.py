"""A view in the terms of the kernels over piles, and the solver's verdict on where they lead."""

from __future__ import annotations

from types import ModuleType

from ..game import Move, Rules, View, is_basic, talon_of
from .kernels import pile_verdict, piles, verdict
from .kernels.bitboard import PAUSED
from .kernels.easier_game import MEMO_SIZE
from .kernels.engine import PLAIN, Engine, Ints
from .kernels.fair_play import AT_CURSOR, IN_STORE, is_doomed
from .kernels.pile_easier_game import PILE_MEMO_SIZE
from .search import cards_in_play, pile_parameters, problem_of

#: Most endings take few nodes, and a table costs its size to clear, so small ones are tried first.
_ROOMS = 1 << 7, 1 << 11, 1 << 15, 1 << 19


class Piled:
    """A view's arrays, with its unseen cards in sorted order."""

    def __init__(self, view: View, engine: Engine) -> None:
        problem = problem_of(view, view.unseen)
        self.view, self.engine, self.cursor = view, engine, problem.cursor
        self.p, self.ranks = pile_parameters(engine, problem), engine.array(problem.ranks)

    def step(self, move: Move | None) -> int:
        """A legal move as the kernels write it, or 0 for none."""
        if move is None or not move.cards:
            return piles.TURN if move else 0
        cards, stored = cards_in_play(self.view, ()), talon_of(self.view).stored
        bits = sum(piles.HELD if card == stored else 1 << cards.index(card) for card in move.cards)
        return piles.storing(bits) if move.kind == "store" else bits


def is_plainly_lost(view: View) -> bool:
    """Whether no order of the unseen cards can win, even in an easier game."""
    piled = Piled(view, PLAIN)
    cards = piles.prepare_piles(piled.p, piled.ranks, 0)
    time = piles.first_time(piled.p, cards, piled.cursor)
    return is_doomed(piled.p, cards, time, PLAIN.zeros(PILE_MEMO_SIZE))


def verdict_kernel(rules: Rules) -> ModuleType:
    """The search that suits these rules. Both can read ``Piled.p``."""
    return verdict if is_basic(rules) else pile_verdict


class Finisher:
    """Verdicts on positions that follow from a view, with its arrays made once."""

    def __init__(self, piled: Piled) -> None:
        engine = self._engine = piled.engine
        kernel = self._kernel = verdict_kernel(piled.view.rules)
        self._decide, self._p = engine.entry(kernel.decide), engine.array(piled.p)
        self._work, self._result = engine.zeros(kernel.WORK_SIZE), engine.zeros(1)
        self._memo = engine.zeros(max(MEMO_SIZE, PILE_MEMO_SIZE))
        self._tables: dict[int, Ints] = {}
        #: The nodes of every search so far, and a few for starting each.
        self.nodes = 0

    def verdict(self, row: Ints, max_nodes: int) -> int:
        """``WON``, ``LOST`` or ``PAUSED``, for a row that ``fair_play.write_row`` made."""
        kernel, work, result = self._kernel, self._work, self._result
        self._p[piles.STORED] = row[IN_STORE]
        for room in _ROOMS:
            if room not in self._tables:
                self._tables[room] = self._engine.zeros(2 * kernel.WORDS * room)
            work[kernel.NODES] = 1  # so that the table is cleared
            arrays = work, self._tables[room], self._memo
            self._decide(self._p, row[:52], row[AT_CURSOR], *arrays, min(room, max_nodes), result)
            self.nodes += 20 + int(work[kernel.NODES])
            if result[0] != PAUSED or room >= max_nodes:
                break
        return int(result[0])
