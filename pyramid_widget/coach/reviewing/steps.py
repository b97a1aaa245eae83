"""One row of a review."""

from __future__ import annotations

from fractions import Fraction
from typing import Literal, NamedTuple

from ...game import Move, View
from . import wording
from .appraisal import Appraisal, Number


class Step(NamedTuple):
    """One move of a review. Chances run from 0 to 1."""

    move: Move
    #: The fair chance after the move, and after any cards that it turned.
    chance: float
    #: The chance before the move, less its worth before any card was turned.
    cost: float
    #: What the turned cards then added or took.
    luck: float
    #: Whether all three are exact, and not estimates.
    exact: bool
    verdict: Literal["mistake", "bad luck", ""]
    #: What to play instead of a mistake.
    better: Move | None
    remark: str


def step_of(
    move: Move, before: View, after: View, judged: Appraisal, chance: Number, losing: bool
) -> Step:
    """The row for a move that left this ``chance``, and may be the one ``losing`` the real deal."""
    cost, luck = judged.chance - judged.worth, chance - judged.worth
    unlucky = losing and not cost and bool(before.unseen)
    return Step(
        move,
        float(chance),
        float(cost),
        float(luck),
        isinstance(cost + luck, Fraction),
        "mistake" if judged.better else "bad luck" if unlucky else "",
        judged.better,
        wording.remark(before, after, judged, chance, unlucky),
    )
