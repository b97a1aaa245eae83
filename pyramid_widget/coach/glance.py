"""A position's chance at a glance, for a board."""

from __future__ import annotations

from ..game import Game, Rules, View, as_rules, view_of
from ..solver import PLAIN, chance_engine, fastest, quick_chance, quick_range, range_in_words
from .reviewing.wording import exactly


def ready_to_review(rules: Rules | str) -> bool:
    """Whether ``review`` and ``chance_in_words`` can start without waiting for a compile.

    If not, another process starts on it. Without numba they are always ready, and do less work.
    """
    return chance_engine(as_rules(rules)) is not None


def chance_in_words(view: Game | View) -> str:
    """The best fair chance: ``"11/12 ≈ 91.7%"`` if exact, and else like ``"about 55% to 68%"``."""
    view, engine = view_of(view), fastest()
    if chance := quick_chance(view, engine):
        return exactly(chance.low)
    if not view.unseen:
        return "undecided: 0% or 100%"
    rough = " (rough, without numba)" if engine is PLAIN else ""
    return range_in_words(*quick_range(view, engine)) + rough
