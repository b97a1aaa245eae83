"""Saying a probability honestly: when its assumptions fail, and without rounding to certainty."""

from __future__ import annotations

from fractions import Fraction

from .view import View


def caveats(view: View) -> tuple[str, ...]:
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


def percent(chance: Fraction | float) -> str:
    """A percentage to three figures, which reads 0% or 100% only when it is."""
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    if chance < 1e-6:
        return "under 0.0001%"
    if chance > 0.999:
        return "over 99.9%"
    figures = 4 if chance * 10_000 % 1 == 0 else 3  # 5/16 is exactly 31.25%
    return f"{float(chance) * 100:.{figures}g}%"
