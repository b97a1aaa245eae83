"""Ready-made strategies. A strategy is any function from a ``View`` to one of its legal moves.

These three are fair, and each always answers a position in the same way, so that any simulated
game can be replayed from its seed.
"""

from __future__ import annotations

from ..game import Move, View
from ..solver import fastest
from . import choosing

__all__ = ["expert", "greedy", "random"]


def random(view: View) -> Move:
    """Any legal move, each as likely as the others. Its dice are a hash of the position."""
    view = choosing.unfinished(view)
    moves = view.legal_moves
    return moves[(choosing.position_hash(view) >> 32) * len(moves) >> 32]


def greedy(view: View) -> Move:
    """Remove whatever can go, and draw only when nothing can.

    Kings come first, then pairs within the pyramid, then whichever reaches lowest in it. It
    stores a card only to make a removal, or when nothing else could ever change the position.
    """
    view = choosing.unfinished(view)
    return choosing.by_greed(view)[0]


def expert(view: View) -> Move:
    """Try each move against trial shuffles of the unseen cards; with none unseen, solve."""
    return choosing.advise(choosing.unfinished(view), fastest())[0]
