"""Ready-made strategies. A strategy is any function from a ``View`` to one of its legal moves.

These are all fair, and each always answers a position in the same way, so that any simulated
game can be replayed from its seed.
"""

from __future__ import annotations

from fractions import Fraction
from math import ceil, isfinite, log10
from numbers import Real
from typing import TYPE_CHECKING, Any

from .. import solver
from ..common.messages import quote
from ..common.seeds import mix
from ..game import Move, Rules, View, bits_of, pyramid_of, talon_of, view_of
from .greed import greeds_of
from .judge import SMALL, Judge, full_effort

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

__all__ = ["coach", "expert", "greedy", "random", "weighted"]


#: In the order of ``solver.FEATURES``. ``tests.benchmarks.fair_player weighted`` fits them.
_DEFAULT_WEIGHTS = 100, 1.9, 0.2, 0.18, 0.4, 0.8, 0.3, -0.7, -0.15, 0.15, -9, -0.8, 2.4, 0.2, -0.3
#: Weights are played as whole numbers of up to this many digits, so that ties are exact.
_DIGITS = 13


def _unfinished(game: View) -> View:
    view = view_of(game)
    if not view.legal_moves:
        raise ValueError(f"there is no move to choose: the game is {view.status}")
    return view


def random(view: View) -> Move:
    """Any legal move, each as likely as the others. Its dice are a hash of the position."""
    view = _unfinished(view)
    _, piles, stock, _, stored, pass_number = talon_of(view)
    piled, moves = sum(piles, ()), view.legal_moves
    dice = mix(mix(bits_of(pyramid_of(view).places())) ^ bits_of((*piled, *stock, stored)))
    return moves[(mix(dice ^ (len(piled) | pass_number << 5)) >> 32) * len(moves) >> 32]


def greedy(view: View) -> Move:
    """Remove whatever can go, and draw only when nothing can.

    Kings come first, then pairs within the pyramid, then whichever reaches lowest in it. It
    stores a card only to make a removal, or when nothing else could ever change the position.
    """
    view = _unfinished(view)
    moves = view.legal_moves
    return moves[0] if len(moves) == 1 else next(iter(greeds_of(view)))


def expert(view: View) -> Move:
    """Judge the moves as ``coach`` does, but with a small effort, for studies of many deals."""
    return Judge(_unfinished(view), SMALL).best_move()


def coach(view: View) -> Move:
    """Play the fair hint: the first move of ``rank_moves``."""
    return Judge(_unfinished(view), full_effort()).best_move()


class weighted:
    """The strategy that plays the move with the best weighted sum of features.

    It has no look-ahead. A draw or a redeal scores 0, and a tie goes to the first legal move. With
    over ten passes, once every card has been seen, it draws only when it has no other move.

    Args:
        weights: by a feature's name, such as ``uncovers=2``. The others keep their defaults.

    >>> weighted(uncovers=2).weights["uncovers"]
    2
    """

    def __init__(self, **weights: float) -> None:
        for name, weight in weights.items():
            if name not in solver.FEATURES:
                raise TypeError(
                    f"there is no feature {quote(name)}: choose from {', '.join(solver.FEATURES)}"
                )
            if not isinstance(weight, Real) or not isfinite(weight):
                raise ValueError(f"the weight of {name} must be a number, not {quote(weight)}")
        self._weights = dict(zip(solver.FEATURES, _DEFAULT_WEIGHTS, strict=True)) | weights
        values = [float(weight) for weight in self._weights.values()]
        self._unit = Fraction(10) ** (ceil(log10(max(map(abs, values)) or 1)) - _DIGITS)
        self._whole = [round(Fraction(value) / self._unit) for value in values]
        given = ", ".join(f"{name}={float(weight):.3g}" for name, weight in weights.items())
        self.__name__ = f"weighted({given})" if 0 < len(given) < 40 else "weighted"

    @property
    def weights(self) -> dict[str, float]:
        """Each feature's weight, as a new dictionary."""
        return dict(self._weights)

    def __call__(self, view: View) -> Move:
        view = _unfinished(view)
        scores = self._scores(view)
        return max(scores, key=scores.__getitem__)

    def _scores(self, view: View) -> dict[Move, int]:
        """For the moves that it chooses among."""
        moves, passes = list(view.legal_moves), view.rules.passes
        if not view.unseen and (passes is None or passes > solver.MANY_PASSES):
            moves = [move for move in moves if move.cards] or moves
        return dict(zip(moves, solver.move_scores(view, moves, self._whole), strict=True))

    def features(self, view: View) -> pd.DataFrame:
        """A row for each legal move: its features, and their weighted sum as ``score``.

        A draw that it would not consider has no score.
        """
        import pandas as pd

        view, names = view_of(view), solver.FEATURES
        table = pd.DataFrame(index=pd.Index(list(view.legal_moves), dtype=object, name="move"))
        for name in names:
            alone = [int(each == name) for each in names]
            table[name] = solver.move_scores(view, view.legal_moves, alone)
        scores = {move: float(score * self._unit) for move, score in self._scores(view).items()}
        table["score"] = [scores.get(move, float("nan")) for move in view.legal_moves]
        return table

    def __repr__(self) -> str:
        return f"weighted({', '.join(f'{name}={w:g}' for name, w in self._weights.items())})"


def is_compiled(strategy: object) -> bool:
    """Whether whole games of a strategy run in a kernel."""
    return (strategy in (random, greedy) or type(strategy) is weighted) and solver.is_compiled()


def playouts(strategy: object, start: View | Rules, orders: NDArray[Any]) -> NDArray[Any]:
    """The moves, cards left and points of such a strategy in each order of the hidden cards."""
    weights = strategy._whole if isinstance(strategy, weighted) else ()  # noqa: SLF001
    return solver.playouts(start, orders, strategy is greedy, weights)
