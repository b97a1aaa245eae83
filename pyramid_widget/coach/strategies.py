"""Ready-made strategies. A strategy is any function from a ``View`` to one of its legal moves.

These four are fair, and each always answers a position in the same way, so that any simulated
game can be replayed from its seed.
"""

from __future__ import annotations

from ..common.seeds import mix
from ..game import Move, View, view_of
from ..game.parts import bits_of, pyramid_of, talon_of
from .greed import greeds_of
from .judge import SMALL, Judge, full_effort

__all__ = ["coach", "expert", "greedy", "random"]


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
