"""Winning as an event, for ``sample``."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from ..common.messages import whole_number
from ..common.seeds import Seed
from ..game import Rules, View, as_rules
from ..odds import Event, played_event
from ..solver import DEFAULT_MAX_NODES
from .batches import games_a_batch, play_orders, solve_orders, verdicts_a_batch
from .deals import uniform_orders
from .strategy_games import Strategy, check_strategy, name_of

if TYPE_CHECKING:
    from numpy.typing import NDArray


class _Referee:
    """Plays a strategy on each order of the unseen cards; with no strategy, solves each."""

    def __init__(
        self, strategy: Strategy | None, max_nodes: int, rules: Rules, view: View | None
    ) -> None:
        self.strategy, self.max_nodes, self.rules, self.view = strategy, max_nodes, rules, view
        self.size = verdicts_a_batch() if strategy is None else games_a_batch(strategy)
        self.notes: tuple[str, ...] = ()
        if strategy is None and (not view or view.unseen[1:]):
            self.notes += (
                "The solver sees each reshuffled stock, so it can win where a fair player loses.",
            )

    def orders(self, seed: Seed, numbers: range) -> NDArray[Any]:
        return uniform_orders(
            len(self.view.unseen) if self.view else self.rules.size.cards, seed, numbers
        )

    def verdicts(self, orders: NDArray[Any]) -> NDArray[Any]:
        if self.strategy is None:
            return solve_orders(self.max_nodes, self.rules, self.view, orders)
        return play_orders(self.strategy, self.rules, self.view, orders)


def _event(text: str, strategy: Strategy | None, rules: Rules | str | None, nodes: int) -> Event:
    chosen = None if rules is None else as_rules(rules)
    text += "" if chosen is None else f" under {chosen} rules"
    referee = partial(_Referee, strategy, nodes)
    return played_event(text, (id(strategy), chosen, nodes), chosen, referee)


def wins(strategy: Strategy, rules: Rules | str | None = None) -> Event:
    """The event that a strategy wins, for ``sample``: from a game's position, or over all deals.

    ``rules`` is for all deals, and defaults to ``classic``. A game has its own.
    """
    check_strategy(strategy)
    return _event(f"{name_of(strategy)} wins", strategy, rules, 0)


def can_be_won(rules: Rules | str | None = None, *, max_nodes: int = DEFAULT_MAX_NODES) -> Event:
    """The event that the solver finds a win, *seeing each reshuffled stock*. See ``wins``.

    A game that is undecided at ``max_nodes`` counts as lost, and the sample says how many were.
    """
    return _event("the game can be won", None, rules, whole_number("max_nodes", max_nodes))
