"""How ``greedy`` ranks moves. It can never change, and ``playouts`` in the solver repeats it."""

from __future__ import annotations

from collections.abc import Iterator
from operator import itemgetter

from ..game import DRAW, REDEAL, Card, Move, View, pyramid_of, talon_of

#: The greed of storing that frees a removal, of a turn, and of other storing. A removal has more.
_FREEING, _TURNING, IDLE = -2000, -3000, -4000


def _greed(view: View, move: Move, unplaced: Card | None = None) -> int:
    if move.kind == "remove":
        place_of = pyramid_of(view).place_of
        places = [100 + place_of[c] for c in move.cards if c in place_of and c != unplaced]
        return sum(places) if len(move.cards) == 2 else 1000
    if move.kind != "store":
        return _TURNING
    if talon_of(view).reveals(move):
        return IDLE
    after = view.after(move)
    if after.status == "won":
        return 2000
    freed = {m for m in after.legal_moves if m.kind == "remove"}.difference(view.legal_moves)
    return _FREEING if freed else IDLE


def _next_pass(view: View) -> Iterator[View]:
    """The views that a redeal and then draws alone lead to."""
    view = view.after(REDEAL)
    yield view
    while DRAW in view.legal_moves:
        yield (view := view.after(DRAW))


def greeds_of(view: View, unplaced: Card | None = None) -> dict[Move, int]:
    """The legal moves, greediest first, each with its greed.

    A stored card counts as being in the place that it was dealt to, unless it is ``unplaced``.
    """
    greeds = {move: _greed(view, move, unplaced) for move in view.legal_moves}
    if view.rules.store and REDEAL in greeds and max(greeds.values()) == _TURNING:
        later = (_greed(ahead, move) for ahead in _next_pass(view) for move in ahead.legal_moves)
        if not any(greed > _TURNING for greed in later):
            greeds[REDEAL] = IDLE - 1  # only storing can change anything
    return dict(sorted(greeds.items(), key=itemgetter(1), reverse=True))
