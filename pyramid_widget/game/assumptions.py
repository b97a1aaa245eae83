"""Why the assumption behind a probability, a fair shuffle, may not hold for a player."""

from __future__ import annotations

from .position import Position


def caveats(view: Position) -> tuple[str, ...]:
    """Why the unseen cards may not be in a uniformly random order, for this player."""
    notes = []
    if view.winnable_only and view.unseen:
        notes.append(
            "This deal was picked for being winnable, so the orders of its unseen cards are not "
            "equally likely. These odds are for an unfiltered deal."
        )
    if view.glimpsed:
        notes.append(
            f"You saw {view.glimpsed} of the unseen cards before an undo or a restart. "
            "These odds are for a player who did not."
        )
    return tuple(notes)
