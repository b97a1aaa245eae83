"""Winning as an event, which ``sample`` estimates and ``probability`` counts where it can."""

from __future__ import annotations

import random
import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

from ..coach import strategies
from ..common.messages import whole_number
from ..common.seeds import Seed
from ..game import Move, Rules, View, as_rules, dealt_after, first_view, talon_of
from ..odds import Event, played_event
from ..solver import DEFAULT_MAX_NODES, uniform_orders, verdicts
from .playing import Strategy, check_strategy, games_a_batch, is_compiled, name_of, play_orders

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: Up to so many orders of cards are all played, so that nothing is assumed about suits.
_FEW_ORDERS = 50_000
#: A user's strategy is tried on so many orders, or as many as fit in so many seconds.
_TRIALS, _FEWEST_TRIALS, _TRIAL_SECONDS = 300, 3, 0.7
#: A game that runs longer is played by itself, which finds out whether it cycles.
_LONG_GAME = 1000
_SEES = "The solver sees the order of the stock, so it can win where a fair player loses."


class _Referee:
    """Plays a strategy on each order of the unseen cards; with no strategy, solves each."""

    def __init__(
        self, strategy: Strategy | None, max_nodes: int, rules: Rules, view: View | None
    ) -> None:
        self.strategy, self.max_nodes, self.rules, self.view = strategy, max_nodes, rules, view
        self.cards = tuple(view.unseen) if view else rules.size.deck
        self.size = games_a_batch(strategy)
        self.notes: tuple[str, ...] = (_SEES,) if strategy is None and self.cards[1:] else ()

    def orders(self, seed: Seed, numbers: range) -> NDArray[Any]:
        return uniform_orders(len(self.cards), seed, numbers)

    def verdicts(self, orders: NDArray[Any]) -> NDArray[Any]:
        if self.strategy is None:
            return verdicts(self.view or self.rules, orders, self.max_nodes)
        return play_orders(self.strategy, self.rules, self.view, orders)

    def minds_suits(self, card_orders: int) -> bool:
        if self.strategy in (None, strategies.greedy) or type(self.strategy) is strategies.weighted:
            return False
        if any(self.strategy is getattr(strategies, name) for name in strategies.__all__):
            return True  # their dice and their ties are settled by the cards
        trials = self._trials_alike(self.strategy)
        if card_orders <= _FEW_ORDERS or not trials:
            return True
        if len({card.rank for card in self.cards}) < len(self.cards):
            alike = f"to play alike whatever the suits, as it did in {trials} trials"
            self.notes += (f"This takes {name_of(self.strategy)} {alike}.",)
        return False

    def _trials_alike(self, strategy: Strategy) -> int:
        """In how many trials it played alike when suits were swapped; 0 if ever it did not."""
        rng, stop = random.Random(0), time.monotonic() + _TRIAL_SECONDS
        indexes, alike = range(len(self.cards)), True
        for trial in range(1, _TRIALS + 1):
            order = rng.sample(indexes, len(indexes))
            swap = sorted(indexes, key=lambda index: (self.cards[index].rank, rng.random()))
            line = self._line(strategy, order)
            if line != self._line(strategy, order):
                raise ValueError(
                    f"{name_of(strategy)} does not always answer a position with the same move, "
                    "so its wins cannot be counted exactly: estimate it with sample()"
                )
            alike = alike and line == self._line(strategy, [swap[index] for index in order])
            if trial >= _FEWEST_TRIALS and time.monotonic() > stop:
                break
        return trial if alike else 0

    def _line(self, strategy: Strategy, order: list[int]) -> list[int]:
        """A strategy's moves in one game, each by its place among the legal ones."""
        import numpy as np

        choices = []

        def watched(view: View) -> Any:
            choices.append((view, strategy(view)))
            return choices[-1][1]

        watched.__name__ = name_of(strategy)
        play_orders(watched, self.rules, self.view, np.array([order], int))
        return [view.legal_moves.index(Move(choice)) for view, choice in choices]

    def shared_verdicts(self, orders: NDArray[Any]) -> NDArray[Any]:
        import numpy as np

        if self.strategy is None or is_compiled(self.strategy) or not self.cards:
            return self.verdicts(orders)
        sorting = np.lexsort(orders.T[::-1])
        rows = [tuple([self.cards[index] for index in row]) for row in orders[sorting].tolist()]
        found = np.zeros(len(rows), np.int8)
        for first, stop, won in _play_together(self.strategy, self._openings(rows), rows):
            which = sorting[first:stop]
            found[which] = self.verdicts(orders[which]) if won is None else won
        return found

    def _openings(self, rows: Sequence[Any]) -> list[tuple[View, int, int]]:
        """Each view that the rows start from, with the start and the stop of its rows."""
        if self.view:
            return [(self.view, 0, len(rows))]
        seen = len(self.cards) - len(first_view(rows[0], self.rules).unseen)
        runs = _runs(rows, 0, len(rows), seen)
        return [(first_view(rows[a], self.rules), a, b) for a, b in runs]


def _runs(rows: Sequence[Any], first: int, stop: int, seen: int) -> Iterator[tuple[int, int]]:
    """A stretch of sorted rows, divided where their first so many cards differ."""
    for _, run in groupby(rows[first:stop], lambda row: row[:seen]):
        end = first + len(list(run))
        yield first, end
        first = end


def _play_together(
    strategy: Strategy, openings: list[tuple[View, int, int]], rows: Sequence[Any]
) -> Iterator[tuple[int, int, bool | None]]:
    """Whether each stretch of rows is won. Rows share one game until a card tells them apart.

    The verdict is ``None`` where the strategy fails, so that the usual player can report it.
    """
    pending = [(*opening, 0) for opening in openings]
    while pending:
        view, first, stop, moves = pending.pop()
        if not view.legal_moves or moves > _LONG_GAME:
            yield first, stop, None if view.legal_moves else not view.cards_left
            continue
        try:
            talon, move = talon_of(view), Move(strategy(view))
            shown = talon.reveals(move)
            seen = len(rows[first]) - talon.unseen.bit_count() + shown
            runs = _runs(rows, first, stop, seen) if shown else [(first, stop)]
            pending += [(dealt_after(view, move, rows[a]), a, b, moves + 1) for a, b in runs]
        except Exception:
            yield first, stop, None


def _event(text: str, strategy: Strategy | None, rules: Rules | str | None, nodes: int) -> Event:
    chosen = None if rules is None else as_rules(rules)
    if chosen:
        text += f" under Rules({chosen})" if "=" in str(chosen) else f" under {chosen} rules"
    referee = partial(_Referee, strategy, nodes)
    return played_event(text, (id(strategy), chosen, nodes), chosen, referee)


def wins(strategy: Strategy, rules: Rules | str | None = None) -> Event:
    """The event that a strategy wins: from a game's position, or over all deals.

    ``sample`` can always estimate it. ``probability``, ``joint`` and ``tree`` count it exactly in
    an endgame or a small game, by playing every order of the cards. ``rules`` is for all deals, and
    defaults to ``classic``. A game has its own, and one in play is marked as helped.

    >>> from pyramid_widget import probability
    >>> print(probability(wins(strategies.greedy, Rules(rows=2, suits=2))))
    14/15
    """
    check_strategy(strategy)
    return _event(f"{name_of(strategy)} wins", strategy, rules, 0)


def can_be_won(rules: Rules | str | None = None, *, max_nodes: int = DEFAULT_MAX_NODES) -> Event:
    """The event that the solver finds a win, *seeing the order of the stock*. See ``wins``.

    In a sample, a game that is undecided at ``max_nodes`` counts as lost, and a note says so.
    """
    return _event("the game can be won", None, rules, whole_number("max_nodes", max_nodes))
